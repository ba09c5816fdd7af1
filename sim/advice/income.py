"""Pay that has been earned and is still in the mail. Rulebook: Finance and title."""

from msgspec import Struct

from models.ships import FlightPlan, Phase, Ship
from models.trade import Task, TaskState, open_tasks
from sim.core.units import Seconds
from sim.trade.settlement import expected_payment
from sim.voyage.filed import last_stop


class Pending(Struct, frozen=True):
    task: Task
    expected: Seconds | None
    """By the timetable, where the ship is or is bound. None when no carrier can reach it."""


def pending_income(ship: Ship, now: Seconds) -> list[Pending]:
    delivered = [task for task in open_tasks(ship.captain_id) if task.state is TaskState.DELIVERED]
    return [Pending(task, _expected(ship, task, now)) for task in delivered]


def _expected(ship: Ship, task: Task, now: Seconds) -> Seconds | None:
    plan = FlightPlan.get_by_id(ship.id)
    assert task.delivered is not None
    bound_for = last_stop(plan) if plan.due else None
    system_id = bound_for or ship.system_id
    if system_id is None:
        return None
    carried = expected_payment(task.origin_id, task.destination_id, task.delivered, system_id)
    present = system_id == ship.system_id and ship.phase is not Phase.JUMP
    return carried and max(carried, now if present else plan.arrival or now)
