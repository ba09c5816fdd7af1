"""Claims and disputes, which go to the issuing office by mail. Rulebook: Carriage and tasks."""

from models.money import Account, TransactionKind
from models.people import people_aboard
from models.ships import Ship
from models.trade import OBLIGED, Task, TaskState, awards_of, tasks_under
from sim.core.facts import Notice, Refusal
from sim.core.resolution import TaskRoll, roll_task
from sim.core.units import Credits, Seconds
from sim.core.universe import Universe
from sim.mail import post
from sim.mail.envelopes import Envelope, Message, Party, Role, on_mail
from sim.money import journal
from sim.money.journal import Charge
from sim.people.duty import best_of
from sim.players.notices import notify, record_roll
from sim.trade import custody, offers, tasks
from sim.trade.offers import Offer
from sim.trade.settlement import task_between


class AlreadyDisputed(Refusal):
    task: str


class _Answered(Notice):
    task: str
    office: str


class TaskDeclined(_Answered):
    pass


class TaskWon(_Answered):
    pass


class DisputeWon(Notice):
    task: str
    refund_credits: Credits


class DisputeLost(Notice):
    task: str


class TaskClaim(Message, frozen=True, tag="task-claim"):
    offer: str
    issued: Seconds


class Withdrawal(TaskClaim, frozen=True, tag="task-withdrawal"):
    pass


class TaskAward(Message, frozen=True, tag="task-award"):
    offer: str


class Decline(TaskAward, frozen=True, tag="task-decline"):
    pass


class Dispute(Message, frozen=True, tag="dispute"):
    sealed = True

    task: str
    grounds: str
    pleas: tuple[tuple[str, dict[str, int]], ...]
    """The author and the modifiers of each argument. The office rolls each and takes the best."""


class Ruling(Message, frozen=True, tag="dispute-ruling"):
    task: str
    verdict: str
    actor: str
    throw: TaskRoll


def _to_office(universe: Universe, ship: Ship, office_id: int, message: Message) -> None:
    parties = Party(Role.CAPTAIN, ship.captain_id), Party(Role.OFFICE, office_id)
    post.send(universe, *parties, ship.system_id, message)


def check_claim(universe: Universe, ship: Ship, offer: Offer) -> None:
    tasks.check_capacity(universe, ship, [offer])
    journal.funds_for(ship).after(Charge(TransactionKind.HOLD, offer.collateral))


def claim(universe: Universe, ship: Ship, offer: Offer) -> None:
    """Enter an offer as claimed, and mail the claim to its office.

    If the ship is in that office's system, the answer comes at once.
    """
    tasks.enter(universe, ship, offer, TaskState.CLAIMED)
    _to_office(universe, ship, offer.origin_id, TaskClaim(offer.code, offer.issued))


def cancel(universe: Universe, flagship: Ship, task: Task) -> None:
    """Cancel a Task, with every performance of its offer that is still to come.

    This costs nothing before custody passes. If none was performed, the office is told, and reopens
    the offer.
    """
    performances = tasks_under(task.captain_id, task.offer)
    for each in performances:
        if each.state in OBLIGED:
            tasks.close(universe, each, TaskState.CANCELLED)
    if all(each.state is TaskState.CANCELLED for each in performances):
        _to_office(universe, flagship, task.origin_id, Withdrawal(task.offer, task.issued))


@on_mail(TaskClaim)
def _decide_claim(universe: Universe, envelope: Envelope, filing: TaskClaim) -> None:
    office, captain = envelope.addressee, envelope.sender
    if (office.role, captain.role) != (Role.OFFICE, Role.CAPTAIN):
        return
    withdrawn = any(
        award.captain_id == captain.id
        for award in awards_of(office.id, filing.issued, filing.offer)
    )
    won = not withdrawn and offers.is_open(universe, office.id, filing.issued, filing.offer)
    if won:
        tasks.record_award(universe, office.id, filing.issued, filing.offer, captain.id)
    post.send(universe, office, captain, office.id, (TaskAward if won else Decline)(filing.offer))


@on_mail(Withdrawal)
def _reopen_offer(universe: Universe, envelope: Envelope, filing: Withdrawal) -> None:
    office, captain = envelope.addressee, envelope.sender
    for task in tasks_under(captain.id, filing.offer)[:1]:
        if (office, captain.role) == (Party(Role.OFFICE, task.origin_id), Role.CAPTAIN):
            # A withdrawal may be read before its claim in the same mailbag, so leave a record.
            award = tasks.award_of(task) or tasks.record_award(
                universe, office.id, task.issued, task.offer, captain.id
            )
            award.released = universe.now


def _claimed(envelope: Envelope, offer: str) -> list[Task]:
    own = tasks_under(envelope.addressee.id, offer)
    return [
        t
        for t in own
        if t.state is TaskState.CLAIMED and envelope.sender == Party(Role.OFFICE, t.origin_id)
    ]


@on_mail(TaskAward)
def _receive_award(universe: Universe, envelope: Envelope, award: TaskAward) -> None:
    if won := _claimed(envelope, award.offer):
        for task in won:
            task.state = TaskState.AWARDED
        notify(universe, won[0].captain_id, TaskWon(award.offer, envelope.sender.name))
        custody.attend(universe, won[0])


@on_mail(Decline)
def _receive_decline(universe: Universe, envelope: Envelope, decline: Decline) -> None:
    if lost := _claimed(envelope, decline.offer):
        for task in lost:
            tasks.close(universe, task, TaskState.DECLINED)
        notify(universe, lost[0].captain_id, TaskDeclined(decline.offer, envelope.sender.name))


def draw_up_dispute(ship: Ship, task: Task, grounds: str) -> Dispute:
    """Return a dispute over a Task, argued by the best aboard at Admin and at Advocate."""
    if task.disputed:
        raise AlreadyDisputed(task.code)
    delivered = any(each.delivered is not None for each in tasks_under(task.captain_id, task.offer))
    record = {"cargo loaded": task.loaded, "a delivery made": delivered, "award known": True}
    bonuses = {name: 1 for name, holds in record.items() if holds}
    authors = (best_of(people_aboard(ship.id), "EDU", skill) for skill in ("admin", "advocate"))
    pleas = tuple((author.name, author.modifiers | bonuses) for author in authors)
    return Dispute(task.code, grounds, pleas)


def dispute(universe: Universe, ship: Ship, task: Task, filing: Dispute) -> None:
    """Mail a dispute to the office. An open Task stays an obligation until the ruling returns."""
    task.disputed = True
    _to_office(universe, ship, task.origin_id, filing)


@on_mail(Dispute)
def _rule_on_dispute(universe: Universe, envelope: Envelope, filing: Dispute) -> None:
    office, captain = envelope.addressee, envelope.sender
    if task := task_between(captain, office, filing.task):
        dice = universe.dice("dispute", task.id)
        heard = ((actor, roll_task(dice, modifiers)) for actor, modifiers in filing.pleas)
        actor, best = max(heard, key=lambda plea: plea[1].total)
        verdict = "excused" if best.succeeded else "upheld"
        post.send(universe, office, captain, office.id, Ruling(task.code, verdict, actor, best))


@on_mail(Ruling)
def _receive_ruling(universe: Universe, envelope: Envelope, ruling: Ruling) -> None:
    if (task := task_between(envelope.addressee, envelope.sender, ruling.task)) is None:
        return
    record_roll(universe, task.captain_id, "dispute", ruling.actor, ruling.throw)
    if not ruling.throw.succeeded:
        notify(universe, task.captain_id, DisputeLost(task.code))
        if task.state is TaskState.STOLEN:
            tasks.default(universe, task)
    elif task.state in (*OBLIGED, TaskState.STOLEN):
        tasks.close(universe, task, TaskState.EXCUSED)
        notify(universe, task.captain_id, DisputeWon(task.code, task.collateral))
    elif task.state is TaskState.DEFAULTED:
        task.state, ship = TaskState.EXCUSED, tasks.ship_of(task)
        journal.post(
            universe,
            ship,
            Account.LIQUID,
            kind=TransactionKind.TASK_PENALTY,
            amount=task.charged,
            memo=task.code,
        )
        notify(universe, task.captain_id, DisputeWon(task.code, task.charged))
