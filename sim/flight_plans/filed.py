"""A flight plan as it is stored: each item with its steps, and how far the ship has got."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import msgspec
from msgspec import Struct

from models.ships import FlightPlan, Ship
from sim.core.facts import Report
from sim.core.units import Seconds
from sim.flight_plans import items
from sim.flight_plans.belt_cycle import Belt
from sim.flight_plans.chase_steps import Engage, Pursue
from sim.flight_plans.fuel_steps import Collect, Refine
from sim.flight_plans.port_steps import BuyFuel, BuyProvisions, Checkpoint, Deliver, Dock, Undock
from sim.flight_plans.rescue_steps import AwaitHelp
from sim.flight_plans.space_steps import Jump, Plot, Transfer, Turnaround
from sim.flight_plans.step import Step

type AnyItem = (
    items.Leg
    | items.CoordinatesItem
    | items.Stop
    | items.CollectItem
    | items.Mine
    | items.RefineItem
    | items.FuelItem
    | items.ProvisionsItem
    | items.RescueItem
    | items.Chase
)
type _AnyStep = (
    BuyFuel
    | BuyProvisions
    | Undock
    | Transfer
    | Turnaround
    | Plot
    | Jump
    | Collect
    | Refine
    | Belt
    | Checkpoint
    | Dock
    | Deliver
    | AwaitHelp
    | Pursue
    | Engage
)
type ItemWithSteps = tuple[items.PlanItem, tuple[Step, ...]]


class Filed(Struct, frozen=True):
    """A filed plan's route, decoded. A cursor is an index into `steps`."""

    lines: tuple[ItemWithSteps, ...]
    steps: tuple[Step, ...]
    ends: tuple[int, ...]
    """The index in `steps` just past each item's last step."""

    def item_at(self, cursor: int) -> int:
        """Return the index of the item at a cursor, or the number of items if all are done."""
        return bisect_right(self.ends, cursor)

    def done_of(self, cursor: int) -> tuple[Step, ...]:
        """Return the finished steps of the item at a cursor."""
        index = self.item_at(cursor)
        return self.steps[self.ends[index - 1] if index else 0 : cursor]


@lru_cache(4096)
def unpack(route: str) -> Filed:
    lines = msgspec.json.decode(route, type=tuple[tuple[AnyItem, tuple[_AnyStep, ...]], ...])
    steps = tuple(step for _, own in lines for step in own)
    return Filed(lines, steps, tuple(accumulate(len(own) for _, own in lines)))


def filed(plan: FlightPlan) -> Filed:
    return unpack(plan.route)


def pack(lines: Sequence[ItemWithSteps]) -> str:
    return msgspec.json.encode(lines).decode()


def current_step(plan: FlightPlan) -> Step | None:
    """Return the step that is under way or held, or None if the plan is done."""
    return next(iter(filed(plan).steps[plan.cursor :]), None)


def hold_of(plan: FlightPlan) -> Report | None:
    """Return the refusal that is holding the plan, or None."""
    return msgspec.json.decode(plan.hold, type=Report) if plan.hold else None


def last_stop(plan: FlightPlan) -> int | None:
    """Return the id of the last system that the rest of the plan docks at or Jumps to.

    Return None if it does neither, or ends with a Jump to empty space.
    """
    for step in reversed(filed(plan).steps[plan.cursor :]):
        if isinstance(step, (Dock, Jump)):
            return step.system_id if isinstance(step, Dock) else step.destination_id
    return None


def docks_ahead(plan: FlightPlan, system_id: int) -> bool:
    """Return whether the rest of the plan docks in a system."""
    return Dock(system_id) in filed(plan).steps[plan.cursor :]


def next_beacon(ship: Ship, now: Seconds) -> tuple[int, Seconds] | None:
    """Return the system and the expected time at which the ship can next post mail, or None."""
    if ship.system_id is not None:
        return ship.system_id, now
    plan = FlightPlan.get_by_id(ship.id)
    steps = (s for s in filed(plan).steps[plan.cursor :] if isinstance(s, (Jump, AwaitHelp)))
    bound_for = next((step.destination_id for step in steps if step.destination_id), None)
    return (bound_for, plan.due) if bound_for and plan.due else None
