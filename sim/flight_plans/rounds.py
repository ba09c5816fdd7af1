"""The port calls that a ship's Tasks need, and the orders in which they can be made."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from models.ships import Ship
from models.trade import CARRIAGE, Task
from sim.flight_plans.cautions import Caution, StepQuote, TaskLate, TaskLeftBehind
from sim.flight_plans.port_steps import Dock
from sim.flight_plans.space_steps import system_name
from sim.ships.fitting import obligations


class Call(NamedTuple):
    """A stop at a port, to collect or deliver carriage."""

    system_id: int
    after_id: int | None = None
    """The system where this call's carriage must first be collected, or None."""


def is_awaited(task: Task) -> bool:
    return task.kind in CARRIAGE and not task.loaded


def awaited(ship: Ship) -> list[Task]:
    """Return the ship's carriage that was claimed by mail, and is still at its origin."""
    return [task for task in obligations(ship) if is_awaited(task)]


def delivery_of(task: Task) -> Call:
    return Call(task.destination_id, task.origin_id if is_awaited(task) else None)


def calls_for(collected: Sequence[Task], delivered: Sequence[Task]) -> list[Call]:
    """Return the calls for these Tasks by deadline, with each collection before its delivery."""
    calls: list[Call] = []
    for task in sorted({*collected, *delivered}, key=lambda task: (task.deadline, task.id)):
        if task in collected:
            calls.append(Call(task.origin_id))
        if task in delivered:
            calls.append(delivery_of(task))
    return list(dict.fromkeys(calls))


def possible_orders(calls: Sequence[Call]) -> Iterator[tuple[Call, ...]]:
    """Yield every order of these calls in which each collection comes before its delivery."""
    for order in permutations(calls):
        if all(c.after_id is None or Call(c.after_id) in order[:n] for n, c in enumerate(order)):
            yield order


def docking_for(task: Task, steps: Sequence[StepQuote]) -> StepQuote | None:
    """Return the docking at which a plan delivers awaited carriage after collecting it, or None."""
    collected = False
    for quoted in steps:
        if isinstance(quoted.step, Dock):
            if collected and quoted.step.system_id == task.destination_id:
                return quoted
            collected |= quoted.step.system_id == task.origin_id
    return None


def warnings(ship: Ship, steps: Sequence[StepQuote]) -> Iterator[tuple[int | None, Caution]]:
    """Yield warnings of awaited carriage that a plan would not collect, or would deliver late."""
    docks = {quoted.step.system_id for quoted in steps if isinstance(quoted.step, Dock)}
    for task in awaited(ship):
        loss = task.collateral + task.penalty
        if task.origin_id not in docks:
            yield (
                None,
                TaskLeftBehind([task.code], system_name(task.origin_id), task.deadline, loss),
            )
        elif (docking := docking_for(task, steps)) and docking.after.now > task.deadline:
            there = system_name(task.destination_id)
            yield docking.item, TaskLate([task.code], there, task.deadline, loss + task.liability)
