"""Flying a filed plan, one step at a time. Rulebook: Flight plans."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TypeAlias

import msgspec

from models.people import Captain
from models.ships import FlightPlan, Phase, Ship
from sim.core import events
from sim.core.facts import Notice, Refusal, Report
from sim.core.universe import Universe
from sim.people.duty import Exhausted
from sim.players.notices import notify
from sim.voyage.port_steps import BuyFuel, BuyProvisions, Deliver, Dock, Undock
from sim.voyage.reckoning import Reckoning
from sim.voyage.space_steps import Jump, Plot, Transfer
from sim.yards import jobs

AnyStep: TypeAlias = BuyFuel | BuyProvisions | Undock | Transfer | Plot | Jump | Dock | Deliver


class StepEnds(events.Event, frozen=True, tag="step_ends"):
    pass


class PlanResumes(events.Event, frozen=True, tag="plan_resumes"):
    """Someone whom the plan was waiting for has slept."""


class PlanHeld(Notice):
    ship: str
    reason: Report


@lru_cache(4096)
def _unpack(steps: str) -> tuple[AnyStep, ...]:
    return msgspec.json.decode(steps, type=tuple[AnyStep, ...])


def steps_of(plan: FlightPlan) -> tuple[AnyStep, ...]:
    return _unpack(plan.steps)


def hold_of(plan: FlightPlan) -> Report | None:
    return msgspec.json.decode(plan.hold, type=Report) if plan.hold else None


def next_stop(plan: FlightPlan) -> int | None:
    return next((s.system_id for s in steps_of(plan)[plan.cursor :] if isinstance(s, Dock)), None)


def last_stop(plan: FlightPlan) -> int | None:
    ahead = steps_of(plan)[plan.cursor :]
    return next((s.system_id for s in reversed(ahead) if isinstance(s, Dock)), None)


def file_plan(universe: Universe, ship: Ship, steps: Sequence[AnyStep]) -> None:
    """Replace the plan of a ship that is docked or holding, and start flying it."""
    plan = FlightPlan.get_by_id(ship.id)
    assert plan.due is None
    plan.steps, plan.cursor, plan.hold = msgspec.json.encode(steps).decode(), 0, None
    plan.revision += 1
    events.cancel(PlanResumes, ship.id)
    jobs.cancel(ship)
    _fly(universe, ship, plan)


@events.on_event(StepEnds)
def _end_step(universe: Universe, event: StepEnds) -> None:
    ship, plan = Ship.get_by_id(event.subject), FlightPlan.get_by_id(event.subject)
    ship.phase, plan.due, plan.arrival = Phase.HOLDING, None, None
    # A step that can no longer be finished is begun again, which holds the plan and says why.
    with suppress(Refusal):
        plan.cursor += steps_of(plan)[plan.cursor].finish(universe, ship)
    _fly(universe, ship, plan)


@events.on_event(PlanResumes)
def _resume(universe: Universe, event: PlanResumes) -> None:
    ship, plan = Ship.get_by_id(event.subject), FlightPlan.get_by_id(event.subject)
    captain = Captain.get_by_id(ship.captain_id)
    # The captain may have found something else for the ship to do meanwhile.
    if captain.ship_id == ship.id and captain.laid_up_at is None and not jobs.job_of(ship):
        plan.hold = None
        _fly(universe, ship, plan)


def _fly(universe: Universe, ship: Ship, plan: FlightPlan) -> None:
    """Run steps until one takes time, one is no longer valid, or the plan ends."""
    steps = steps_of(plan)
    for step in steps[plan.cursor :]:
        reckoning = Reckoning(ship, universe.now)
        try:
            step.reckon(reckoning)
        except Refusal as refusal:
            plan.hold = msgspec.json.encode(refusal.report()).decode()
            notify(universe, ship.captain_id, PlanHeld(ship.name, refusal.report()))
            if isinstance(refusal, Exhausted):
                events.schedule(universe, PlanResumes(ship.id), refusal.ready_at)
            return
        if seconds := step.begin(universe, ship):
            plan.due = reckoning.now = universe.now + seconds
            events.schedule(universe, StepEnds(ship.id), plan.due)
            plan.arrival = _arrival(reckoning, steps[plan.cursor + 1 :])
            return
        plan.cursor += 1


def _arrival(reckoning: Reckoning, ahead: Sequence[AnyStep]) -> int:
    """When the plan will end or, as things stand, hold."""
    with suppress(Refusal):
        for step in ahead:
            step.reckon(reckoning)
    return reckoning.now
