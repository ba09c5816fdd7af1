"""The alerts that stay on a captain's status until they are dealt with."""

from collections.abc import Iterator

from models.careers import prizes_of
from models.encounters import Encounter, LossReport, Meeting, Purpose
from models.legal_orders import Detention
from models.people import Captain, Person, PersonPlace
from models.ships import PaymentStatus, Peril, Phase, Ship, fleet_of
from models.yards import casualty_reports
from sim.advice import runway
from sim.core.facts import Facts
from sim.core.units import Credits, Seconds
from sim.crew import complement
from sim.law import warrants
from sim.money.journal import Funds
from sim.ships import damage
from sim.yards import jobs

_PEACEFUL = Purpose.HAIL, Purpose.INSPECT, Purpose.ESCORT, Purpose.PATROL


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


class NeedsCrew(Alert):
    vacancies: dict[str, int]


class NeedsRepair(Alert):
    pass


class RepairOnceStopped(Alert):
    pass


class NeedsReplacing(Alert):
    installation: str


class InEncounter(Alert):
    pass


class Alongside(Alert):
    """The ship is in a peaceful encounter that its captain sought, which ends by itself."""

    work: str
    vessel: str
    ready_at: Seconds


class InCombat(Alert):
    pass


class LossUnread(Alert):
    pass


class GoingHome(Alert):
    ready_at: Seconds


class UnderArrest(Alert):
    ready_at: Seconds


class Wanted(Alert):
    count: int


class PrizesWaiting(Alert):
    count: int


def alongside(ship: Ship) -> Alongside | None:
    met = Encounter.find(ship.id) if ship.peril is Peril.ENCOUNTER else None
    if met and met.due and met.meeting is Meeting.INTERCEPT and met.purpose in _PEACEFUL:
        return Alongside(met.purpose, met.contact.name, met.due)
    return None


def peril_of(ship: Ship) -> Alert | None:
    """Return the alert for the ship's encounter, fight or loss, or None if it is in no peril."""
    if peaceful := alongside(ship):
        return peaceful
    if ship.peril is Peril.LOST:
        report = LossReport.get_by_id(ship.captain_id)
        return GoingHome(report.recovers) if report.acknowledged else LossUnread()
    return {Peril.ENCOUNTER: InEncounter(), Peril.COMBAT: InCombat()}.get(ship.peril)


def _legal_alerts(captain: Captain) -> Iterator[Alert]:
    count = warrants.count_open(captain.id)
    if held := Detention.find(captain.id):
        yield UnderArrest(held.until)
    elif count:
        yield Wanted(count)
    if prizes := prizes_of(captain.id):
        yield PrizesWaiting(len(prizes))


def current_alerts(captain: Captain, funds: Funds, next_bills: Credits) -> Iterator[Alert]:
    """Yield a captain's current alerts.

    While the ship is in peril that is the only one, except that debts still lapse after a loss.
    """
    flagship = Ship.get_by_id(captain.ship_id)
    if peril := peril_of(flagship):
        yield peril
        if flagship.peril is Peril.LOST:
            yield from _lapse_alerts(captain)
        return
    yield from _legal_alerts(captain)
    if Person.get_by_id(captain.person_id).place is PersonPlace.DEAD:
        yield NeedsSuccessor()
    elif empty := complement.departure_vacancies(flagship):
        yield NeedsCrew(empty)
    yield from (lapsed := _lapse_alerts(captain))
    if captain.laid_up_at is not None:
        yield Idle()
    elif not lapsed and (shortfall := runway.shortfall(captain, funds, next_bills)):
        yield BillsUncovered(shortfall)
    if unread := casualty_reports(captain.id, False):  # those not yet acknowledged
        yield ReportsUnread(len(unread))
    yield from _damage_alerts(flagship)


def _lapse_alerts(captain: Captain) -> list[Alert]:
    return [
        InGrace(ship.name, ship.installment_due)
        if ship.lapse is PaymentStatus.GRACE
        else Impounding(ship.name)
        for ship in fleet_of(captain.id)
        if ship.lapse is not PaymentStatus.NONE
    ]


def _damage_alerts(ship: Ship) -> Iterator[Alert]:
    """Yield alerts about damage, unless the ship is already busy with a yard or repair job."""
    if not ship.hits or jobs.job_of(ship):
        return
    if mendable := damage.repairable(ship.hits):
        stopped = ship.phase in (Phase.DOCKED, Phase.HOLDING)
        yield NeedsRepair() if stopped else RepairOnceStopped()
    yield from (NeedsReplacing(name) for name in ship.hits if name not in mendable)
