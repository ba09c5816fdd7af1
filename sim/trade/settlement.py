"""Being paid: a filing travels to the issuing office, and its remittance travels back.

Rulebook: Carriage and tasks; Finance and title.
"""

from models.money import Kind
from models.ships import Ship
from models.trade import Task, TaskState, task_issued
from sim.core.facts import Notice
from sim.core.units import Credits, Seconds
from sim.core.universe import Universe
from sim.mail import post
from sim.mail.envelopes import Envelope, Message, Party, Role, on_mail
from sim.money import debts
from sim.players.notices import notify
from sim.traffic import carriage
from sim.traffic.carriage import Timetable
from sim.worlds import atlas


class SettlementFiling(Message, frozen=True, tag="settlement-filing"):
    task: str
    issued: Seconds


class Remittance(Message, frozen=True, tag="remittance"):
    task: str
    issued: Seconds
    amount_credits: Credits


class Paid(Notice):
    task: str
    office: str
    amount_credits: Credits


def file(universe: Universe, task: Task) -> None:
    captain, office = Party(Role.CAPTAIN, task.captain_id), Party(Role.OFFICE, task.origin_id)
    filing = SettlementFiling(task.code, task.issued)
    post.send(universe, captain, office, task.destination_id, filing)


def expected_payment(
    origin_id: int, destination_id: int, delivered: Seconds, collected_at: int, known: Timetable
) -> Seconds | None:
    """When the timetable would bring the money to a system. It looks at no letter."""
    filed = carriage.arrival(destination_id, origin_id, delivered, known)
    return None if filed is None else carriage.arrival(origin_id, collected_at, filed, known)


@on_mail(SettlementFiling)
def _settle(universe: Universe, envelope: Envelope, filing: SettlementFiling) -> None:
    office, sender = envelope.addressee, envelope.sender
    task = task_issued(office.id, filing.issued, filing.task)
    if task is None or task.remitted is not None or sender != Party(Role.CAPTAIN, task.captain_id):
        return
    if envelope.origin_id == task.destination_id and envelope.dispatched <= task.deadline:
        task.remitted = universe.now
        remittance = Remittance(task.code, task.issued, task.payment)
        post.send(universe, office, sender, office.id, remittance)


@on_mail(Remittance)
def _bank(universe: Universe, envelope: Envelope, remittance: Remittance) -> None:
    office, amount = envelope.sender, remittance.amount_credits
    task = task_issued(office.id, remittance.issued, remittance.task)
    if office.role is not Role.OFFICE or task is None or task.state is not TaskState.DELIVERED:
        return
    task.state = TaskState.PAID
    ship = Ship.get_by_id(task.ship_id)
    debts.earn(universe, ship, Kind.TASK_INCOME, amount, task.code)
    notify(universe, task.captain_id, Paid(task.code, atlas.system(office.id).name, amount))
