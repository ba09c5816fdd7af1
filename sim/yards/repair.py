"""Proper repair at a shop, and field recovery away from one.

Rulebook: Damage, repair, refit, and replacement.
"""

from collections.abc import Mapping
from contextlib import suppress

from msgspec import Struct

from models.money import TransactionKind
from models.people import people_aboard
from models.ships import Phase, Ship
from sim.core.facts import Notice, Refusal
from sim.core.resolution import roll_task
from sim.core.units import DAY, Credits, Seconds
from sim.core.universe import Universe
from sim.money.journal import Charge, funds_for
from sim.people.duty import Assignment, NobodyFit, in_emergency
from sim.players.notices import notify, record_roll
from sim.ships import berth, damage, equipment, wear
from sim.ships.fitting import fitting
from sim.yards import jobs

RECOVERY_ORDER = (
    "power_plant",
    "life_support",
    "bridge",
    "fuel",
    "maneuver_drive",
    "jump_drive",
    "sensors",
    "weapon_mount",
    "hold",
    *damage.PLATING,
)
"""The order of field recovery: life support, maneuver, Jump, then weapons.

Each comes after the installations that it depends on.
"""
SPECIALISTS = {
    "life_support": "engineer_life_support",
    "power_plant": "engineer_power",
    "maneuver_drive": "engineer_maneuver",
    "jump_drive": "engineer_jump",
}
"""House rule: an engineer may use their own specialty in place of Mechanic."""


class NothingToRepair(Refusal):
    pass


class Repaired(Notice):
    ship: str


class Recovered(Notice):
    name: str
    installation: str
    hits: int


class RecoveryStopped(Notice):
    ship: str


class ProperRepair(jobs.YardWork, frozen=True, tag="repair"):
    in_yard = False
    hits: dict[str, int]
    defects: tuple[str, ...]
    """The installations with a quirk that the warranty covers."""


class FieldRecovery(jobs.YardWork, frozen=True, tag="field_recovery"):
    """One day's attempt by the crew to remove a hit."""

    in_yard = False


class RepairQuote(Struct, frozen=True):
    work: ProperRepair
    seconds: Seconds
    berthing: Credits


def has_shop(ship: Ship) -> bool:
    """Return whether a ship is docked at a repair shop of at least its own TL."""
    if ship.phase is not Phase.DOCKED or not berth.port_of(ship).repair_shop:
        return False
    return berth.docked_at(ship).profile.tech_level >= fitting(ship).tech_level


def quote_repair(ship: Ship, now: Seconds) -> RepairQuote:
    assert has_shop(ship)
    jobs.check_idle(ship)
    hits = damage.repairable(ship.hits)
    shown = (q.installation for q in wear.symptoms(ship))
    defects = tuple(name for name in shown if wear.warranty_until(ship, name, now) is not None)
    if not hits and not defects:
        raise NothingToRepair
    berthing = berth.berthing_due(ship, now)
    funds_for(ship).after(Charge(TransactionKind.BERTHING, berthing))
    days = sum(hits.values()) + len(defects)
    return RepairQuote(ProperRepair(hits, defects), days * DAY, berthing)


def begin_repair(universe: Universe, ship: Ship, quote: RepairQuote) -> None:
    berth.pay_berthing(universe, ship)
    jobs.begin(universe, ship, quote.work, quote.seconds)


@jobs.on_finish(ProperRepair)
def _finish_repair(universe: Universe, ship: Ship, work: ProperRepair) -> None:
    damage.remove_hits(ship, work.hits)
    wear.remove_quirks(ship, work.defects)
    notify(universe, ship.captain_id, Repaired(ship.name))


def recovery_order(hits: Mapping[str, int]) -> list[str]:
    names = sorted(damage.repairable(hits), key=lambda name: (len(name), name))
    return sorted(names, key=lambda name: RECOVERY_ORDER.index(damage.kind_of(name)))


def next_attempt(universe: Universe, ship: Ship) -> tuple[str, Assignment]:
    """Return the installation that field recovery would work on next, and who would do it."""
    if not (order := recovery_order(ship.hits)):
        raise NothingToRepair
    skills = ["mechanic"]
    if universe.rules.house_rules and order[0] in SPECIALISTS:
        skills.append(SPECIALISTS[order[0]])
    qualified = (person for person in people_aboard(ship.id) if person.skills.keys() & skills)
    best = in_emergency(qualified, "EDU", *skills)
    return order[0], Assignment(best.name, best.modifiers | equipment.recovery_dms(universe, ship))


def begin_recovery(universe: Universe, ship: Ship) -> None:
    jobs.begin(universe, ship, FieldRecovery(), DAY)


@jobs.on_finish(FieldRecovery)
def _attempt(universe: Universe, ship: Ship, work: FieldRecovery) -> None:
    with suppress(NothingToRepair):
        try:
            installation, worker = next_attempt(universe, ship)
        except NobodyFit:
            return notify(universe, ship.captain_id, RecoveryStopped(ship.name))
        attempt = roll_task(universe.dice("field recovery", ship.id), worker.modifiers)
        record_roll(universe, ship.captain_id, "field_recovery", worker.name, attempt)
        if attempt.succeeded:
            damage.remove_hits(ship, {installation: 1})
            left = ship.hits.get(installation, 0)
            notify(universe, ship.captain_id, Recovered(worker.name, installation, left))
    if damage.repairable(ship.hits):
        return begin_recovery(universe, ship)
    return notify(universe, ship.captain_id, Repaired(ship.name))
