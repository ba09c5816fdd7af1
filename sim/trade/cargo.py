"""The captain's own cargo, its export tariff, and customs.

Rulebook: Markets and negotiation; Law, legality, and services.
"""

from models.money import Account, TransactionKind
from models.people import people_aboard
from models.ships import CargoLot, Ship, lots_aboard
from sim.core.facts import Notice, Refusal
from sim.core.resolution import roll_task
from sim.core.units import Credits, Millitons, ceil_div
from sim.core.universe import Universe
from sim.legal_orders import filing
from sim.money import journal
from sim.money.journal import Charge
from sim.people.duty import Assignment, best_of
from sim.players.notices import notify, record_roll
from sim.ships import berth, equipment
from sim.trade import prices, stowage
from sim.trade.commodities import GOODS, Legality, legality
from sim.worlds import atlas
from sim.worlds.atlas import StarSystem

CLEARANCE_LAW = 8
"""The lowest Law Level at which every ship that docks is inspected."""
LOT_CODE_LENGTH = 5
COMPARTMENT_FOUND = 10
"""The least roll of 2D6 on which customs find a concealed compartment."""


class NoPermitNeeded(Refusal):
    goods: str


class NoAuthority(Refusal):
    pass


class PermitRefusedHere(Refusal):
    pass


class PermitGranted(Notice):
    lot: str


class PermitRefused(Notice):
    lot: str


class Confiscated(Notice):
    system: str
    goods: str
    cargo_millitons: Millitons
    fine_credits: Credits


class CompartmentFound(Notice):
    system: str


class CompartmentMissed(Notice):
    system: str
    cargo_millitons: Millitons


class FinedForPermit(Notice):
    system: str
    goods: str
    fine_credits: Credits


def own_lots(ship: Ship) -> list[CargoLot]:
    """Return the lots aboard that the captain owns, leaving out freight carried for a Task."""
    return [lot for lot in lots_aboard(ship.id) if lot.task_id is None]


def may_leave_at(lot: CargoLot, system_id: int) -> bool:
    """Return whether a lot may be sold or delivered in a system: not where it was bought."""
    return not lot.purchased or lot.origin_id != system_id


def take_from(universe: Universe, lot: CargoLot, amount: Millitons) -> None:
    """Remove some of a lot, with its share of the cost, and refund its uncollected tariff."""
    assert 0 < amount <= lot.millitons
    tariff = lot.tariff - ceil_div(lot.tariff * (lot.millitons - amount), lot.millitons)
    ship, accounts = Ship.get_by_id(lot.ship_id), (Account.RESERVED, Account.LIQUID)
    journal.move(
        universe, ship, accounts, kind=TransactionKind.RELEASE, amount=tariff, memo=lot.code
    )
    lot.tariff, lot.cost = lot.tariff - tariff, lot.cost - lot.cost * amount // lot.millitons
    lot.millitons -= amount
    if not lot.millitons:
        lot.delete_instance()


def collect_tariffs(universe: Universe, ship: Ship) -> None:
    """Pay the export tariffs that were reserved at purchase. Call this as the ship undocks."""
    for lot in own_lots(ship):
        if lot.tariff:
            journal.post(
                universe,
                ship,
                Account.RESERVED,
                kind=TransactionKind.TARIFF,
                amount=-lot.tariff,
                memo=lot.code,
            )
            lot.tariff = 0


def fine_for(lot: CargoLot, hidden: Millitons = 0) -> Credits:
    return prices.value_rounded_up(lot.unit_price, lot.millitons - hidden, prices.FINE_PERCENT)


def _search_compartment(universe: Universe, ship: Ship, system: StarSystem) -> dict[int, Millitons]:
    """Roll the inspectors' search for any hidden goods, and return those that they miss."""
    if not (hidden := stowage.hidden_from_customs(ship, system.profile.law)):
        return {}
    search = roll_task(universe.dice("customs search", ship.id), {}, COMPARTMENT_FOUND)
    outcome = "found" if search.succeeded else "missed"
    record_roll(universe, ship.captain_id, "customs_search", "Customs", search, outcome=outcome)
    if search.succeeded:
        notify(universe, ship.captain_id, CompartmentFound(system.name))
        return {}
    notify(universe, ship.captain_id, CompartmentMissed(system.name, sum(hidden.values())))
    return hidden


def inspect(universe: Universe, ship: Ship) -> None:
    """Run a customs inspection that the captain submits to.

    Prohibited goods are confiscated and fined, and restricted goods without a permit are fined. A
    fine that cannot be paid becomes a warrant.
    """
    assert ship.system_id is not None
    system, unpaid = atlas.system(ship.system_id), 0
    missed = _search_compartment(universe, ship, system)
    for lot in own_lots(ship):
        hidden = missed.get(lot.id, 0)
        status, fine = legality(lot.commodity, system.profile.law), fine_for(lot, hidden)
        goods, amount = GOODS[lot.commodity].name, lot.millitons - hidden
        if not amount:
            continue
        if status is Legality.PROHIBITED:
            take_from(universe, lot, amount)
            notify(universe, ship.captain_id, Confiscated(system.name, goods, amount, fine))
        elif status is Legality.RESTRICTED and lot.needs_permit:
            notify(universe, ship.captain_id, FinedForPermit(system.name, goods, fine))
        else:
            continue
        paid = min(fine, journal.funds_for(ship).liquid)
        journal.pay(universe, ship, Charge(TransactionKind.FINE, paid), lot.code)
        unpaid += fine - paid
    if unpaid:
        filing.file_warrant(
            universe,
            ship,
            "an unpaid customs fine",
            unpaid,
            complainant=f"{system.name} customs",
            office_id=system.id,
        )


def quote_permit(ship: Ship, lot: CargoLot) -> tuple[Credits, Assignment]:
    """Return the fee for a lot's permit, and who would apply for it.

    House rule: a permit covers one lot wherever it is restricted but not prohibited.
    """
    if not lot.needs_permit:
        raise NoPermitNeeded(GOODS[lot.commodity].name)
    if not berth.port_of(ship).authority:
        raise NoAuthority
    if lot.permit_refused_id == ship.system_id:
        raise PermitRefusedHere
    fee = prices.value_rounded_up(lot.unit_price, lot.millitons, prices.PERMIT_PERCENT)
    journal.funds_for(ship).after(Charge(TransactionKind.PERMIT, fee))
    clerk = best_of(people_aboard(ship.id), "EDU", "admin")
    return fee, Assignment(clerk.name, clerk.modifiers | equipment.task_dms(ship, "permit"))


def apply_for_permit(universe: Universe, ship: Ship, lot: CargoLot) -> None:
    fee, clerk = quote_permit(ship, lot)
    roll = roll_task(universe.dice("permit", ship.captain_id), clerk.modifiers)
    record_roll(universe, ship.captain_id, "permit", clerk.name, roll)
    if roll.succeeded:
        journal.pay(universe, ship, Charge(TransactionKind.PERMIT, fee), lot.code)
        lot.needs_permit, lot.cost = False, lot.cost + fee
    else:
        lot.permit_refused_id = ship.system_id
    notify(
        universe, ship.captain_id, (PermitGranted if roll.succeeded else PermitRefused)(lot.code)
    )
