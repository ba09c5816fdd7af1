"""A flight plan as it is stored: each item with its steps, and how far it has got."""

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
    lines: tuple[ItemWithSteps, ...]
    steps: tuple[Step, ...]
    ends: tuple[int, ...]
    """For each item, the count of steps up to its last."""

    def item_at(self, cursor: int) -> int:
        """The index of the item in hand, or their count when all are done."""
        return bisect_right(self.ends, cursor)

    def done_of(self, cursor: int) -> tuple[Step, ...]:
        """The finished steps of the item in hand."""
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


def step_in_hand(plan: FlightPlan) -> Step | None:
    return next(iter(filed(plan).steps[plan.cursor :]), None)


def hold_of(plan: FlightPlan) -> Report | None:
    return msgspec.json.decode(plan.hold, type=Report) if plan.hold else None


def last_stop(plan: FlightPlan) -> int | None:
    """The last system that the rest of the plan docks at or Jumps to."""
    for step in reversed(filed(plan).steps[plan.cursor :]):
        if isinstance(step, (Dock, Jump)):
            return step.system_id if isinstance(step, Dock) else step.destination_id
    return None


def next_beacon(ship: Ship, now: Seconds) -> tuple[int, Seconds] | None:
    """Where and when mail written now could be posted, as far as the captain can tell."""
    if ship.system_id is not None:
        return ship.system_id, now
    plan = FlightPlan.get_by_id(ship.id)
    steps = (s for s in filed(plan).steps[plan.cursor :] if isinstance(s, (Jump, AwaitHelp)))
    bound_for = next((step.destination_id for step in steps if step.destination_id), None)
    return (bound_for, plan.due) if bound_for and plan.due else None
