"""Commands to list and act on tasks, which are the offers that a captain has claimed."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated

from msgspec import Struct

from models.trade import (
    OBLIGED,
    SOURCING,
    PassageClass,
    Task,
    TaskKind,
    TaskState,
    all_tasks,
    open_tasks,
    tasks_after,
)
from shell.commands.trade.offers import OutOfTouch, default_text, show_terms
from shell.context import Context
from shell.screen.figures import money, tons, words
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import ACTIVE, DOCKED, PART_ROWS, ListPart, Proposal, command
from shell.syntax.kinds import Flag, Private, Suggestion, Word
from shell.wording.trade import KINDS, load_text
from sim.core.units import Credits, Millitons, Seconds
from sim.money.journal import funds_of
from sim.trade import claims, custody, tasks
from sim.worlds import atlas

_ADVICE_BY_STATE = {
    TaskState.CLAIMED: "Your claim or its answer is in the mail. To withdraw: tasks cancel {id}",
    TaskState.AWARDED: "To give it up at no cost: tasks cancel {id}",
    TaskState.ABOARD: "Dock at {destination} to deliver it: go --tasks",
    TaskState.STOLEN: "Its load was lost. Your claim is in the mail, and {origin} will rule on it.",
    TaskState.DELIVERED: "Your filing must reach {origin}, and its remittance must then reach you.",
    TaskState.DEFAULTED: "If you have grounds: tasks dispute {id} GROUNDS",
}


class TaskRow(Struct, frozen=True):
    id: str
    kind: TaskKind
    state: TaskState
    disputed: bool
    ship: str
    origin: str
    destination: str
    commodity: str | None
    cargo_millitons: Millitons
    passage: PassageClass
    passengers: int
    payment_credits: Credits
    earned_credits: Credits
    collateral_credits: Credits
    penalty_credits: Credits
    liability_credits: Credits
    default_credits: Credits
    opens_at: Seconds
    deadline_at: Seconds
    grace_seconds: Seconds
    delivered_at: Seconds | None

    @property
    def load(self) -> str:
        return load_text(self.cargo_millitons, self.passengers, self.passage)


def _row(task: Task) -> TaskRow:
    return TaskRow(
        id=task.code,
        kind=task.kind,
        state=task.state,
        disputed=task.disputed,
        ship=tasks.ship_of(task).name,
        origin=atlas.system(task.origin_id).name,
        destination=atlas.system(task.destination_id).name,
        commodity=task.commodity or None,
        cargo_millitons=task.millitons,
        passage=task.passage,
        passengers=task.passengers,
        payment_credits=task.payment,
        earned_credits=task.earned,
        collateral_credits=task.collateral,
        penalty_credits=task.penalty,
        liability_credits=task.liability,
        default_credits=tasks.default_cost(task),
        opens_at=task.opens,
        deadline_at=task.deadline,
        grace_seconds=task.grace,
        delivered_at=task.delivered,
    )


class Tasks(Result, frozen=True):
    rows_field = "tasks"
    tasks: list[TaskRow]

    def show(self, page: Page) -> None:
        if not self.tasks:
            page.say("There are no tasks to show. Finished ones are under: tasks --all")
            return
        columns = (
            Column("Task"),
            Column("State"),
            Column("To", wraps=True),
            Column("Load", folds=True),
            Column("Pays Cr", right=True, folds=True),
            Column("Due", folds=True),
            Column("Kind", optional=True),
        )
        rows = (
            (
                task.id,
                task.state,
                task.destination,
                task.load,
                f"{task.payment_credits if task.delivered_at is None else task.earned_credits:,}",
                page.calendar.moment(task.deadline_at) if task.state in OBLIGED else "",
                KINDS[task.kind],
            )
            for task in self.tasks
        )
        page.table(columns, rows)


@command("tasks", topic="Trading", example="tasks")
def list_tasks(
    context: Context, *, all_: Annotated[bool, Flag("finished ones too")] = False
) -> ListPart[Tasks]:
    """List the work that you have claimed, carry or are owed for.

    Whatever is aboard in full is delivered when you dock at its destination. It stays
    "delivered" until the remittance reaches you, and is then "paid".
    """
    if all_:
        return _tasks_after(context.captain.id, 0)
    return ListPart(Tasks([_row(task) for task in open_tasks(context.captain.id)]))


def _tasks_after(captain_id: int, task_id: int) -> ListPart[Tasks]:
    found = tasks_after(captain_id, task_id, PART_ROWS)
    read_next = partial(_tasks_after, captain_id, found[-1].id) if len(found) == PART_ROWS else None
    return ListPart(Tasks([_row(task) for task in found]), read_next, uses_caches=True)


def _task_argument(*states: TaskState) -> Word:
    """Return an argument that suggests tasks in these states, or all open tasks if given none."""

    def suggest(context: Context) -> Iterator[Suggestion]:
        listed = all_tasks if TaskState.DEFAULTED in states else open_tasks
        for task in listed(context.captain.id):
            if task.state in states or not states:
                yield task.code, f"{KINDS[task.kind]} to {atlas.system(task.destination_id).name}"

    return Word("its code, from tasks", suggest=suggest, label="TASK")


class Shown(Result, frozen=True):
    task: TaskRow
    goods_aboard_millitons: Millitons | None
    """The captain's own cargo that could fill this order, or None if it is not an open order."""

    def show(self, page: Page) -> None:
        task, moment = self.task, page.calendar.moment
        page.heading(f"{task.id}: {words(task.kind)}, {task.origin} to {task.destination}")
        disputed = ", disputed" if task.disputed else ""
        page.field("State", f"{task.state}{disputed}, with {task.ship}", 9)
        if task.load:
            page.field("Load", task.load, 9)
        earned = f"; earned {money(task.earned_credits)}" if task.delivered_at is not None else ""
        page.field("Pays", money(task.payment_credits) + earned, 9)
        if task.state in OBLIGED:
            too_early = task.opens_at > page.calendar.now
            opens = f", and not before {moment(task.opens_at)}" if too_early else ""
            page.field("Due", moment(task.deadline_at) + opens, 9)
            collateral = task.collateral_credits
            held = f", with {money(collateral)} of collateral" if collateral else ""
            page.field("Default", default_text(task.default_credits) + held, 9)
            show_terms(
                page,
                task.kind,
                task.commodity if task.kind in SOURCING else None,
                task.grace_seconds,
            )
        if task.state is TaskState.AWARDED:
            page.say(self._to_do())
        if advice := _ADVICE_BY_STATE.get(task.state):
            page.say(advice.format(id=task.id, origin=task.origin, destination=task.destination))

    def _to_do(self) -> str:
        task, aboard = self.task, self.goods_aboard_millitons
        if task.kind is TaskKind.COMBAT_BOUNTY:
            return f"Its quarry is at {task.destination}."
        if aboard is None:
            return f"It comes aboard when you are docked at {task.origin}."
        if aboard < task.cargo_millitons:
            return f"You have {tons(aboard)} for it. To find more: market search"
        return (
            f"The goods are aboard, and are delivered while you are docked at {task.destination}."
        )


@command("tasks show", topic="Trading", example="tasks show K7M2QXD")
def show(context: Context, task: Annotated[str, _task_argument()]) -> Shown:
    """Show a task's terms, and what comes next."""
    found = tasks.find(context.captain.id, task)
    needs_goods = found.kind in SOURCING and found.state in OBLIGED
    return Shown(
        _row(found), custody.in_stock(tasks.ship_of(found), found) if needs_goods else None
    )


class Acted(Result, frozen=True):
    task: str
    outcome: str
    """What happens to the task, worded to follow "would be" or "has been"."""
    amount_credits: Credits = 0

    def show(self, page: Page) -> None:
        page.say(f"{self.task} would be {self.outcome}.")

    def done(self, page: Page) -> None:
        page.say(f"{self.task} has been {self.outcome}.")


def _propose(
    task: Task, outcome: str, commit: Callable[[], object], amount: Credits = 0
) -> Proposal[Acted]:
    return Proposal(Acted(task.code, outcome, amount), commit)


_UNLOADED = TaskState.CLAIMED, TaskState.AWARDED


@command("tasks cancel", topic="Trading", when=ACTIVE, confirm=True, example="tasks cancel K7M2QXD")
def cancel(context: Context, task: Annotated[str, _task_argument(*_UNLOADED)]) -> Proposal[Acted]:
    """Withdraw a claim, or give up a task before anything is loaded.

    It costs nothing, but you cannot claim that offer again.
    """
    found = tasks.find(context.captain.id, task, *_UNLOADED)
    parts = ", along with every part not yet delivered" if found.code != found.offer else ""
    outcome = f"given up at no cost{parts}"
    return _propose(found, outcome, lambda: claims.cancel(context.universe, context.ship, found))


@command("tasks return", topic="Trading", when=DOCKED, confirm=True, example="tasks return K7M2QXD")
def return_(
    context: Context, task: Annotated[str, _task_argument(TaskState.ABOARD)]
) -> Proposal[Acted]:
    """Hand back freight or passengers, at the port where they came aboard.

    This ends the task with no penalty.
    """
    found = tasks.find(context.captain.id, task, TaskState.ABOARD)
    custody.check_at_origin(context.ship, found)
    outcome = "put back ashore"
    if found.brokerage:
        outcome += ", and its brokerage is not refunded"
    return _propose(
        found, outcome, lambda: tasks.close(context.universe, found, TaskState.RETURNED)
    )


@command("tasks load", topic="Trading", when=DOCKED, example="tasks load K7M2QXD")
def load(
    context: Context, task: Annotated[str, _task_argument(TaskState.AWARDED)]
) -> Proposal[Acted]:
    """Take aboard what you have been awarded.

    That happens by itself at its origin, unless you lacked the staff for its passengers then.
    """
    ship, found = context.ship, tasks.find(context.captain.id, task, TaskState.AWARDED)
    custody.check_loading(context.universe, ship, found)
    outcome = "taken aboard"
    if found.brokerage:
        outcome += f", for {money(found.brokerage)} in brokerage"
    return _propose(
        found, outcome, lambda: custody.take_aboard(context.universe, ship, found), found.brokerage
    )


@command(
    "tasks deliver", topic="Trading", when=DOCKED, confirm=True, example="tasks deliver K7M2QXD"
)
def deliver(
    context: Context, task: Annotated[str, _task_argument(TaskState.AWARDED)]
) -> Proposal[Acted]:
    """Fill an order from your own cargo, with as much as you have.

    A part delivery is paid in proportion, and closes the task with no penalty.
    """
    ship, found = context.ship, tasks.find(context.captain.id, task, TaskState.AWARDED)
    amount, pay = custody.quote_delivery(ship, found, context.now)
    outcome = f"closed with {tons(amount)} of {tons(found.millitons)}, for {money(pay)} by mail"
    return _propose(found, outcome, lambda: custody.complete(context.universe, ship, found), pay)


@command(
    "tasks default", topic="Trading", when=ACTIVE, confirm=True, example="tasks default K7M2QXD"
)
def default(
    context: Context, task: Annotated[str, _task_argument(TaskState.ABOARD)]
) -> Proposal[Acted]:
    """Fail a task now, to free the room that it takes.

    You lose its collateral, and pay its penalty and liability as far as your cash goes.
    """
    found = tasks.find(context.captain.id, task, TaskState.ABOARD)
    cost = min(tasks.default_cost(found), found.collateral + funds_of(found.captain_id).liquid)
    outcome = f"put in default, at a cost of {money(cost)}"
    return _propose(found, outcome, lambda: tasks.default(context.universe, found), cost)


_DISPUTABLE = TaskState.AWARDED, TaskState.ABOARD, TaskState.DEFAULTED


@command(
    "tasks dispute",
    topic="Trading",
    when=ACTIVE,
    confirm=True,
    example="tasks dispute K7M2QXD The crates were empty",
)
def dispute(
    context: Context,
    task: Annotated[str, _task_argument(*_DISPUTABLE)],
    grounds: Annotated[str, Private("why you should be excused")],
) -> Proposal[Acted]:
    """Ask the issuing office to excuse a task, or to refund its default.

    The sealed filing goes by mail, and you stay bound until the ruling comes back. The office
    rolls your crew's Admin and Advocate against 8, and keeps the better.
    """
    ship, found = context.ship, tasks.find(context.captain.id, task, *_DISPUTABLE)
    if ship.system_id is None:
        raise OutOfTouch
    filing = claims.draw_up_dispute(ship, found, grounds)
    outcome = f"put to the office at {atlas.system(found.origin_id).name}, by mail"
    return _propose(found, outcome, lambda: claims.dispute(context.universe, ship, found, filing))
