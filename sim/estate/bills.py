"""What falls due, and when. Rulebook: Finance and title.

Each ship's dates run from its delivery, and the payroll's from the captain's creation. One
event for each captain waits for the earliest.
"""

from models.money import TransactionKind
from models.people import Captain
from models.ships import Ship, ShipState, Title, fleet_of
from sim.core import events
from sim.core.units import Seconds
from sim.core.universe import Universe
from sim.money import finance
from sim.money.journal import Charge


class AccountsDue(events.Event, frozen=True, tag="accounts_due"):
    pass


def in_service(captain_id: int) -> list[Ship]:
    return [ship for ship in fleet_of(captain_id) if ship.standing is ShipState.IN_SERVICE]


def installment(ship: Ship, owed: int | None = None) -> tuple[Charge, Charge]:
    """Return a month's insurance and principal, which are paid together or not at all.

    `owed` stands in for the ship's outstanding principal, if it is given.
    """
    price, insured = ship.price, ship.title is not Title.INSTITUTION_OWNED
    principal = finance.installment_principal(price, ship.principal if owed is None else owed)
    insurance = finance.monthly_insurance(price) if insured else 0
    return (
        Charge(TransactionKind.INSURANCE, insurance),
        Charge(TransactionKind.PRINCIPAL, principal),
    )


def next_due(captain: Captain) -> Seconds:
    ships = in_service(captain.id)
    return int(min(captain.payday, *(min(s.upkeep_due, s.installment_due) for s in ships)))


def reschedule(universe: Universe, captain_id: int) -> None:
    """Schedule the captain's next bill. Call this after changing a due date or the fleet."""
    captain = Captain.get_by_id(captain_id)
    if captain.laid_up_at is None:
        events.schedule(universe, AccountsDue(captain_id), next_due(captain))
    else:
        events.cancel(AccountsDue, captain_id)
