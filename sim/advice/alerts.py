"""What stays on a captain's status until it is dealt with."""

from collections.abc import Iterator

from models.people import Captain, Person, Place
from models.ships import Lapse, fleet_of
from models.yards import casualty_reports
from sim.core.facts import Facts
from sim.core.units import Credits, Seconds
from sim.money.journal import Funds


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


def standing(captain: Captain, funds: Funds, next_bills: Credits) -> Iterator[Alert]:
    if Person.get_by_id(captain.person_id).place is Place.DEAD:
        yield NeedsSuccessor()
    lapsed = [ship for ship in fleet_of(captain.id) if ship.lapse is not Lapse.NONE]
    for ship in lapsed:
        grace = ship.lapse is Lapse.GRACE
        yield InGrace(ship.name, ship.installment_due) if grace else Impounding(ship.name)
    if captain.laid_up_at is not None:
        yield Idle()
    elif not lapsed and (shortfall := next_bills - funds.liquid - funds.restricted) > 0:
        yield BillsUncovered(shortfall)
    if unread := casualty_reports(captain.id, False):
        yield ReportsUnread(len(unread))
