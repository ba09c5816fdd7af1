"""Work that has been taken on."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct

from models.trade import Task, TaskState, all_tasks, open_tasks
from shell.bridge import Bridge
from shell.screen.figures import tonnage, tons
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import DOCKED, Proposal, command
from shell.syntax.kinds import Flag, Suggestion, Word
from sim.core.units import Credits, Millitons, Seconds
from sim.trade import custody
from sim.trade.commodities import COMMODITIES
from sim.worlds import atlas


class TaskRow(Struct, frozen=True):
    id: str
    state: TaskState
    origin: str
    destination: str
    commodity: str
    cargo_millitons: Millitons
    payment_credits: Credits
    penalty_credits: Credits
    liability_credits: Credits
    deadline_at: Seconds
    delivered_at: Seconds | None


def _row(task: Task) -> TaskRow:
    return TaskRow(
        id=task.code,
        state=task.state,
        origin=atlas.system(task.origin_id).name,
        destination=atlas.system(task.destination_id).name,
        commodity=task.commodity,
        cargo_millitons=task.millitons,
        payment_credits=task.payment,
        penalty_credits=task.penalty,
        liability_credits=task.liability,
        deadline_at=task.deadline,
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
            Column("To"),
            Column("Tons", right=True),
            Column("Pays Cr", right=True),
            Column("Deliver by"),
            Column("Goods", optional=True),
        )
        rows = (
            (
                task.id,
                task.state,
                task.destination,
                tonnage(task.cargo_millitons),
                f"{task.payment_credits:,}",
                page.calendar.moment(task.deadline_at) if task.state is TaskState.ABOARD else "",
                COMMODITIES[task.commodity].name,
            )
            for task in self.tasks
        )
        page.table(columns, rows)


@command("tasks", topic="Trading", example="tasks")
def tasks(bridge: Bridge, *, all_: Annotated[bool, Flag("finished ones too")] = False) -> Tasks:
    """List the freight you carry or are owed for.

    Freight is delivered when you dock at its destination. It stays "delivered" until the
    remittance reaches you, and is then "paid".
    """
    return Tasks([_row(task) for task in (all_tasks if all_ else open_tasks)(bridge.captain.id)])


class Returned(Result, frozen=True):
    task: TaskRow

    def show(self, page: Page) -> None:
        page.say(f"{self._lot} would go back to its shipper. Brokerage is not refunded.")

    def done(self, page: Page) -> None:
        page.say(f"{self._lot} is back with its shipper.")

    @property
    def _lot(self) -> str:
        return f"{self.task.id}, {tons(self.task.cargo_millitons)} for {self.task.destination},"


def _aboard(bridge: Bridge) -> Iterator[Suggestion]:
    for task in custody.tasks_aboard(bridge.ship):
        yield task.code, f"{tons(task.millitons)} for {atlas.system(task.destination_id).name}"


@command("tasks return", topic="Trading", when=DOCKED, asks=True, example="tasks return K7M2QXD")
def return_task(
    bridge: Bridge, task: Annotated[str, Word("its identifier", suggest=_aboard)]
) -> Proposal[Returned]:
    """Hand freight back, at the port where it was loaded.

    This ends the task with no penalty.
    """
    found = custody.returnable(bridge.ship, task)
    return Proposal(Returned(_row(found)), lambda: custody.give_back(bridge.ship, found))
