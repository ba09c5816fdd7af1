"""Being paid: a filing travels to the issuing office, and its remittance travels back.

Rulebook: Carriage and tasks; Finance and title.
"""

from models.money import TransactionKind
from models.trade import Task, TaskState, tasks_under
from sim.core.facts import Notice
from sim.core.units import DAY, Credits, Seconds, ceil_div
from sim.core.universe import Universe
from sim.mail import post
from sim.mail.envelopes import Envelope, Message, Party, Role, on_mail
from sim.money import debts
from sim.players.notices import notify
from sim.trade import tasks
from sim.traffic import carriage
from sim.traffic.carriage import Timetable

LATE_PERCENT_A_DAY = 10


class SettlementFiling(Message, frozen=True, tag="settlement-filing"):
    task: str
    performed: int
    """The millitons or passengers delivered."""


class Remittance(Message, frozen=True, tag="remittance"):
    task: str
    amount_credits: Credits


class Paid(Notice):
    task: str
    office: str
    amount_credits: Credits


def earned(task: Task, performed: int, delivered: Seconds) -> Credits:
    """Return the pay for the part delivered, less a tenth of the offer for each late day begun."""
    late_days = ceil_div(max(0, delivered - task.deadline), DAY)
    deduction = ceil_div(task.payment * LATE_PERCENT_A_DAY * late_days, 100)
    return max(
        0, int(task.payment * performed // (task.millitons or task.passengers or 1) - deduction)
    )


def file(universe: Universe, task: Task) -> None:
    """Mail a delivered Task's request for payment to its office."""
    captain, office = Party(Role.CAPTAIN, task.captain_id), Party(Role.OFFICE, task.origin_id)
    filing = SettlementFiling(task.code, task.performed)
    post.send(universe, captain, office, task.destination_id, filing)


def expected_payment(
    origin_id: int, destination_id: int, delivered: Seconds, collected_at: int, known: Timetable
) -> Seconds | None:
    """Return when the timetable would bring payment to the system `collected_at`, or None.

    This is a forecast, and looks at no letter.
    """
    filed = carriage.arrival(destination_id, origin_id, delivered, known)
    return None if filed is None else carriage.arrival(origin_id, collected_at, filed, known)


def task_between(captain: Party, office: Party, code: str) -> Task | None:
    """Return the Task with this code if it is between this captain and office, or else None."""
    found = (task for task in tasks_under(captain.id, code.partition("-")[0]) if task.code == code)
    task = next(found, None) if captain.role is Role.CAPTAIN else None
    return task if task and office == Party(Role.OFFICE, task.origin_id) else None


@on_mail(SettlementFiling)
def _settle(universe: Universe, envelope: Envelope, filing: SettlementFiling) -> None:
    office, sender = envelope.addressee, envelope.sender
    task = task_between(sender, office, filing.task)
    if task is None or task.remitted is not None or not tasks.award_of(task):
        return
    if (
        envelope.origin_id == task.destination_id
        and envelope.dispatched <= task.deadline + task.grace
    ):
        task.remitted = universe.now
        remittance = Remittance(task.code, earned(task, filing.performed, envelope.dispatched))
        post.send(universe, office, sender, office.id, remittance)


@on_mail(Remittance)
def _receive_remittance(universe: Universe, envelope: Envelope, remittance: Remittance) -> None:
    office, amount = envelope.sender, remittance.amount_credits
    task = task_between(envelope.addressee, office, remittance.task)
    if task is None or task.state is not TaskState.DELIVERED:
        return
    task.state = TaskState.PAID
    debts.earn(universe, tasks.ship_of(task), TransactionKind.TASK_INCOME, amount, task.code)
    tasks.release_collateral(universe, task)
    notify(universe, task.captain_id, Paid(task.code, office.name, amount))
