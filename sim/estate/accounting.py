"""The monthly accounts. Rulebook: Finance and title.

Of bills that fall in the same second, the small ones go first: a missed installment has a
month's grace, and neglect and unpaid wages have none.
"""

from models.money import Ledger, Valuation
from models.people import Captain, claimants_of
from models.ships import ISSUED_TITLES, Peril, Ship, fleet_of, lots_aboard
from models.trade import TaskState, open_tasks
from sim.core import events
from sim.core.units import MONTH, Credits
from sim.core.universe import Universe
from sim.crew import payroll
from sim.estate import bills, mortgage, navy
from sim.news import standings
from sim.ships import upkeep


def net_worth(captain_id: int) -> Credits:
    """Return cash, pay in the mail, and owned ships and cargo at cost, less all that is owed."""
    ledger = Ledger.get_by_id(captain_id)
    ships = sum(ship.price for ship in fleet_of(captain_id) if ship.title not in ISSUED_TITLES)
    pending = sum(t.earned for t in open_tasks(captain_id) if t.state is TaskState.DELIVERED)
    # Tariff that is still reserved is in the ledger.
    goods = sum(
        lot.cost - lot.tariff for ship in fleet_of(captain_id) for lot in lots_aboard(ship.id)
    )
    arrears = sum(person.arrears for person in claimants_of(captain_id))
    owed = ledger.principal + ledger.deferred + arrears
    return int(ledger.liquid + ledger.reserved + pending + ships + goods - owed)


def record_worth(universe: Universe, captain_id: int) -> None:
    Valuation.create(ledger_id=captain_id, time=universe.now, amount=net_worth(captain_id))


def file_standing(universe: Universe, ship: Ship) -> None:
    """Report the captain's net worth for the standings, if it is due and they are in a system."""
    if ship.system_id is not None and standings.is_due(ship.captain_id, universe.now):
        standings.file(universe, ship, net_worth(ship.captain_id))


@events.on_event(bills.AccountsDue)
def _settle(universe: Universe, event: bills.AccountsDue) -> None:
    captain, now = Captain.get_by_id(event.subject), universe.now
    ships, payday = bills.in_service(captain.id), captain.payday <= now
    if payday:
        navy.audit_receipts(universe, captain)
        navy.pay_month(universe, captain)
    for ship in ships:
        if ship.upkeep_due <= now and ship.peril is Peril.LOST:
            ship.upkeep_due += MONTH  # there is no hull to maintain, or to neglect
        elif ship.upkeep_due <= now:
            upkeep.pass_boundary(universe, ship)
    if payday:
        payroll.pass_payday(universe, captain)
        captain.payday += MONTH
    for ship in ships:
        if ship.installment_due <= now:
            mortgage.pass_boundary(universe, ship)
    if payday:
        record_worth(universe, captain.id)
        file_standing(universe, Ship.get_by_id(captain.ship_id))
    bills.reschedule(universe, captain.id)
