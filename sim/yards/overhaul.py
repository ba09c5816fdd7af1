"""Refit and replacement. Rulebook: Damage, repair, refit, and replacement."""

from fractions import Fraction
from math import ceil

import msgspec
from msgspec import Struct

from models.money import TransactionKind
from models.ships import Renewal, Ship
from sim.core.facts import Notice, Refusal
from sim.core.tables import read_table
from sim.core.units import MILLITONS_PER_TON, WEEK, YEAR, Credits, Millitons, Seconds, ceil_div
from sim.core.universe import Universe
from sim.money import finance, journal
from sim.money.journal import Charge
from sim.players.notices import notify
from sim.ships import berth, damage, wear
from sim.ships.construction import parts
from sim.ships.construction.design import Design
from sim.ships.fitting import fitting
from sim.yards import jobs

REFIT_PAYMENTS = 4
REFIT_MOST_TONS = {"C": 800, "B": 2000}
WARRANTY = {False: 5 * YEAR, True: YEAR}
"""The length of the warranty on a replacement part, by whether it is reconditioned."""


class _Cost(Struct):
    installation: str
    new_percent_of_component_price: int
    reconditioned_percent_of_new: int
    fixed_weeks: int = 0
    tons_per_week: int = 0


_COSTS = {row.installation: row for row in read_table(__file__, "replacement_costs", _Cost)}


class StillServiceable(Refusal):
    installation: str


class Refitted(Notice):
    ship: str


class Replaced(Notice):
    ship: str
    installation: str


class Refit(jobs.YardWork, frozen=True, tag="refit"):
    pass


class Replacement(jobs.YardWork, frozen=True, tag="replacement"):
    installation: str
    reconditioned: bool


class OverhaulQuote(Struct, frozen=True):
    work: Refit | Replacement
    price: Credits
    weeks: int
    berthing: Credits


class Component(Struct, frozen=True):
    """The list price and size of an installation. `kind` names its row of the costs table."""

    kind: str
    price: Credits
    millitons: Millitons


def refit_weeks(hull_tons: int) -> int:
    """Return the weeks that a refit takes: four to six, by the class of yard the hull needs."""
    return 4 + sum(hull_tons > most for most in REFIT_MOST_TONS.values())


def quote_refit(ship: Ship, now: Seconds) -> OverhaulQuote:
    price = REFIT_PAYMENTS * finance.monthly_upkeep(ship.price)
    return _quote(ship, now, Refit(), price, refit_weeks(fitting(ship).hull_tons))


def replacement_terms(component: Component, reconditioned: bool) -> tuple[Credits, int]:
    """Return the price of replacing a component, and the weeks of work."""
    cost = _COSTS.get(component.kind, _COSTS["other"])
    price = Fraction(component.price * cost.new_percent_of_component_price, 100)
    if reconditioned:
        price *= Fraction(cost.reconditioned_percent_of_new, 100)
    weekly = cost.tons_per_week * MILLITONS_PER_TON
    return ceil(price), cost.fixed_weeks or max(1, ceil_div(component.millitons, weekly))


def needs_replacing(ship: Ship, installation: str, now: Seconds) -> bool:
    return (
        ship.hits.get(installation, 0) >= damage.DESTROYED_AT
        or wear.is_worn_out(ship, installation, now)
        or any(quirk.installation == installation for quirk in wear.symptoms(ship))
    )


def quote_replacement(ship: Ship, now: Seconds, work: Replacement) -> OverhaulQuote:
    if not needs_replacing(ship, work.installation, now):
        raise StillServiceable(work.installation)
    terms = replacement_terms(component_of(ship, work.installation), work.reconditioned)
    return _quote(ship, now, work, *terms)


def repair_would_do(ship: Ship, work: Refit | Replacement, now: Seconds) -> bool:
    """Return whether ordinary repair would fix all the known faults that this work would."""
    faults = wear.symptoms(ship)
    uncovered = [q for q in faults if wear.warranty_until(ship, q.installation, now) is None]
    if isinstance(work, Refit):
        return not any(wear.QUIRKS[quirk.id].minor for quirk in uncovered)
    name = work.installation
    spent = ship.hits.get(name, 0) >= damage.DESTROYED_AT or wear.is_worn_out(ship, name, now)
    return not spent and all(quirk.installation != name for quirk in uncovered)


def _quote(
    ship: Ship, now: Seconds, work: Refit | Replacement, price: Credits, weeks: int
) -> OverhaulQuote:
    jobs.check_idle(ship)
    here, spec = berth.docked_at(ship), fitting(ship)
    # The rulebook limits a refit by tonnage alone. A new part must be made at the ship's TL.
    tech_level = spec.tech_level if isinstance(work, Replacement) else 0
    jobs.check_yard(here.id, spec.hull_tons, tech_level, REFIT_MOST_TONS.get(here.profile.starport))
    berthing = berth.berthing_due(ship, now)
    journal.funds_for(ship).after(Charge(TransactionKind.YARD, price + berthing))
    return OverhaulQuote(work, price, weeks, berthing)


def begin(universe: Universe, ship: Ship, quote: OverhaulQuote) -> None:
    berth.pay_berthing(universe, ship)
    journal.pay(universe, ship, Charge(TransactionKind.YARD, quote.price), quote.work.kind())
    jobs.begin(universe, ship, quote.work, quote.weeks * WEEK)


@jobs.on_finish(Refit)
def _finish_refit(universe: Universe, ship: Ship, work: Refit) -> None:
    damage.remove_hits(ship, ship.hits)
    ship.neglect_owed = ()
    wear.remove_quirks(ship, [q.installation for q in ship.quirks if wear.QUIRKS[q.id].minor])
    notify(universe, ship.captain_id, Refitted(ship.name))


@jobs.on_finish(Replacement)
def _finish_replacement(universe: Universe, ship: Ship, work: Replacement) -> None:
    name, now = work.installation, universe.now
    ship.hits = {other: taken for other, taken in ship.hits.items() if other != name}
    wear.remove_quirks(ship, [name])
    renewal = Renewal(now, ship.use, now + WARRANTY[work.reconditioned])
    ship.renewals = dict(ship.renewals) | {name: renewal}
    notify(universe, ship.captain_id, Replaced(ship.name, name))


def component_of(ship: Ship, installation: str) -> Component:
    design = msgspec.json.decode(ship.design, type=Design)
    spec = fitting(ship)
    if damage.kind_of(installation) == "weapon_mount":
        return _mounts(design)[int(installation.rpartition("_")[2]) - 1]
    if installation in ("fuel", "hold"):
        # Tanks and holds are free in the tables, so they cost their share of the hull.
        room = spec.fuel_millitons if installation == "fuel" else spec.cargo_millitons
        share = ceil_div(spec.items[0].price_credits * room, spec.hull_tons * MILLITONS_PER_TON)
        # Carried craft share the hold's hits, and so are lost with it.
        craft = design.carried_craft if installation == "hold" else ()
        return Component(installation, share + sum(c.unit_price_cr * c.count for c in craft), room)
    ids = {
        "sensors": [f"{design.electronics}_electronics"],
        "life_support": list(design.accommodation),
        "bridge": ["bridge", design.controls or ""],
    }.get(installation, [installation])
    items = [item for item in spec.items if item.id in ids]
    price, room = sum(i.price_credits for i in items), sum(i.millitons for i in items)
    return Component(installation, price, room)


def _mounts(design: Design) -> list[Component]:
    """Return a component for each armed mount and bay, in the order of their numbers."""
    found = []
    for fitted in design.mounts:
        weapons = sum(parts.WEAPONS[name].price_cr for name in fitted.weapons)
        turret = Component("turret", parts.MOUNTS[fitted.id].price_cr + weapons, 0)
        if fitted.weapons:
            found += [turret] * fitted.count
    for name, count in design.bays.items():
        found += [Component(parts.BAYS[name].kind, parts.BAYS[name].price_cr, 0)] * count
    return found
