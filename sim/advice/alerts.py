"""What stays on a captain's status until it is dealt with."""

from collections.abc import Iterator

from models.people import Captain, Person, Place
from models.ships import Lapse, Phase, Ship, fleet_of
from models.yards import casualty_reports
from sim.advice import runway
from sim.core.facts import Facts
from sim.core.units import Credits, Seconds
from sim.money.journal import Funds
from sim.ships import damage
from sim.yards import jobs


class Alert(Facts):
    pass


class NeedsSuccessor(Alert):
    pass


class Idle(Alert):
    pass


class InGrace(Alert):
    ship: str
    default_at: Seconds


class Impounding(Alert):
    ship: str


class BillsUncovered(Alert):
    shortfall_credits: Credits


class ReportsUnread(Alert):
    count: int


class NeedsRepair(Alert):
    pass


class RepairOnceStopped(Alert):
    pass


class NeedsReplacing(Alert):
    installation: str


def standing(captain: Captain, funds: Funds, next_bills: Credits) -> Iterator[Alert]:
    if Person.get_by_id(captain.person_id).place is Place.DEAD:
        yield NeedsSuccessor()
    lapsed = [ship for ship in fleet_of(captain.id) if ship.lapse is not Lapse.NONE]
    for ship in lapsed:
        grace = ship.lapse is Lapse.GRACE
        yield InGrace(ship.name, ship.installment_due) if grace else Impounding(ship.name)
    if captain.laid_up_at is not None:
        yield Idle()
    elif not lapsed and (shortfall := runway.shortfall(captain, funds, next_bills)):
        yield BillsUncovered(shortfall)
    if unread := casualty_reports(captain.id, False):
        yield ReportsUnread(len(unread))
    yield from _damage(Ship.get_by_id(captain.ship_id))


def _damage(ship: Ship) -> Iterator[Alert]:
    """A ship has one piece of work at a time, so there is nothing to suggest while it has one."""
    if not ship.hits or jobs.job_of(ship):
        return
    if mendable := damage.repairable(ship.hits):
        stopped = ship.phase in (Phase.DOCKED, Phase.HOLDING)
        yield NeedsRepair() if stopped else RepairOnceStopped()
    yield from (NeedsReplacing(name) for name in ship.hits if name not in mendable)
