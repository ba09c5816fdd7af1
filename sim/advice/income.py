"""Pay that has been earned and is still in the mail. Rulebook: Finance and title."""

from msgspec import Struct

from models.ships import FlightPlan, Ship
from models.trade import Task, TaskState, open_tasks
from sim.charting import known
from sim.core.units import DAY, Seconds
from sim.flight_plans.filed import last_stop
from sim.mail.acceptance import takes_bags
from sim.trade.settlement import expected_payment
from sim.traffic.carriage import Timetable


class Pending(Struct, frozen=True):
    """A delivered Task whose pay has not yet arrived."""

    task: Task
    expected: Seconds | None
    """When the pay should reach the ship's system or destination, or None if no carrier can."""


def pending_income(ship: Ship, now: Seconds) -> list[Pending]:
    delivered = [task for task in open_tasks(ship.captain_id) if task.state is TaskState.DELIVERED]
    if not delivered:
        return []
    timetable = known.timetable_of(ship.captain_id, now)
    return [Pending(task, _expected(ship, task, now, timetable)) for task in delivered]


def _expected(ship: Ship, task: Task, now: Seconds, timetable: Timetable) -> Seconds | None:
    plan = FlightPlan.get_by_id(ship.id)
    assert task.delivered is not None
    bound_for = last_stop(plan) if plan.due else None
    system_id = bound_for or ship.system_id
    if system_id is None:
        return None
    there_at = now if system_id == ship.system_id else plan.arrival or now
    if system_id == task.origin_id != ship.system_id and takes_bags(ship.captain_id):
        return there_at  # the ship itself carries the proof of delivery to the payer
    route = task.origin_id, task.destination_id, task.delivered, system_id
    if (carried := expected_payment(*route, timetable)) is None:
        return None
    # Overdue pay was delayed by something that the captain has not heard of, so guess tomorrow.
    return max(carried, there_at) if max(carried, there_at) > now else now + DAY
