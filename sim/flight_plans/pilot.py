"""Flying a filed plan, one step at a time. Rulebook: Flight plans."""

from collections.abc import Sequence
from contextlib import suppress

import msgspec

from models.flight import Orders, Progress
from models.people import Captain
from models.ships import FlightPlan, Peril, Phase, Ship, ShipState
from sim.core import events
from sim.core.facts import Notice, Refusal, Report
from sim.core.units import KILOSECOND, Seconds
from sim.core.universe import Universe
from sim.flight.stations import ARRIVAL, DEPARTURE
from sim.flight_plans import signals
from sim.flight_plans.chase_steps import open_space
from sim.flight_plans.filed import ItemWithSteps, current_step, filed, hold_of, pack
from sim.flight_plans.port_steps import Checkpoint, Undock
from sim.flight_plans.projection import ProjectedShip, next_naval_payday
from sim.flight_plans.space_steps import Jump, Transfer
from sim.flight_plans.step import Step, StepResult
from sim.money.journal import InsufficientFunds
from sim.people.duty import Exhausted
from sim.players.notices import notify
from sim.ships import consumption, damage
from sim.yards import jobs


class StepEnds(events.Event, frozen=True, tag="step_ends"):
    pass


class PlanResumes(events.Event, frozen=True, tag="plan_resumes"):
    """The event that retries a held plan, after sleep, a day of repairs or a naval payday."""


class Engaged(Refusal):
    """The plan is held until an encounter or a fight is over."""


class PlanHeld(Notice):
    ship: str
    reason: Report


class HoldingBurnsFuel(Notice):
    ship: str
    dry_at: Seconds


def file_plan(
    universe: Universe,
    ship: Ship,
    lines: Sequence[ItemWithSteps],
    *,
    cursor: int = 0,
    orders: Orders | None = None,
    carries_on: bool = False,
) -> None:
    """Replace a ship's plan, discard its draft, and fly it from the step at `cursor`.

    Pass `carries_on` if that step is already under way, so that it is not begun again.
    """
    plan = FlightPlan.get_by_id(ship.id)
    plan.route, plan.cursor, plan.hold, plan.draft = pack(lines), cursor, None, None
    plan.orders = orders or ship.orders
    plan.revision += 1
    events.cancel(PlanResumes, ship.id)
    if carries_on:
        return estimate_arrival(ship, plan, universe.now)
    events.cancel(StepEnds, ship.id)
    _come_to_rest(ship, plan)
    plan.progress = Progress()
    return _fly(universe, ship, plan)


def _come_to_rest(ship: Ship, plan: FlightPlan) -> None:
    plan.due = plan.arrival = None
    if ship.phase not in (Phase.DOCKED, Phase.RESCUE):
        ship.phase = Phase.HOLDING


@events.on_event(StepEnds)
def _end_step(universe: Universe, event: StepEnds) -> None:
    ship, plan = Ship.get_by_id(event.subject), FlightPlan.get_by_id(event.subject)
    if ship.peril is not Peril.NONE:
        plan.due = universe.now + KILOSECOND
        return events.schedule(universe, event, plan.due)
    _come_to_rest(ship, plan)
    step, revision = filed(plan).steps[plan.cursor], plan.revision
    result = step.finish(universe, ship, plan)
    if isinstance(result, Refusal):
        return _hold(universe, ship, plan, result)
    if result is StepResult.DONE:
        _advance(plan)
        _signal_checkpoint(universe, ship, plan, step)
    # An encounter may have given the ship another plan, which is already being flown.
    return _fly(universe, ship, plan) if plan.revision == revision else None


def _signal_checkpoint(universe: Universe, ship: Ship, plan: FlightPlan, flown: Step) -> None:
    """Tell the encounter rules if the step just flown ended at a checkpoint in a system.

    Hold authority applies at the emergence and at the stop, but not on the way out to a Jump.
    """
    if isinstance(flown, (Jump, Transfer)) and ship.system_id is not None:
        emerged, route = isinstance(flown, Jump), filed(plan)
        item, _ = route.lines[route.item_at(plan.cursor - 1)]
        held = item.hold if emerged else isinstance(current_step(plan), Checkpoint)
        wrong_lane = emerged and ship.station == DEPARTURE
        signals.send(universe, ship, signals.Reached(emerged, wrong_lane, held))


def _is_stopped_in_the_wrong_lane(universe: Universe, ship: Ship, plan: FlightPlan) -> bool:
    """Check for an encounter before a Jump from the arrival locus. Return whether one stops it.

    Such a Jump has no flight out to end in the usual check, so it gets one here, only once.
    """
    if ship.station != ARRIVAL or plan.progress.count:
        return False
    plan.progress, revision = Progress(count=1), plan.revision
    signals.send(universe, ship, signals.Reached(emerged=False, wrong_lane=True, held=False))
    if plan.revision == revision and ship.peril is not Peril.NONE:
        _hold_for_peril(plan)
    return plan.revision != revision or ship.peril is not Peril.NONE


def suspend(universe: Universe, ship: Ship, peril: Peril) -> None:
    """Put the ship in peril, stop it where it is, and hold its plan. A binding step goes on."""
    plan, ship.peril = FlightPlan.get_by_id(ship.id), peril
    if ship.phase is not Phase.DOCKED:
        jobs.cancel(ship)
    if plan.due and (step := current_step(plan)) and not step.binding:
        if plan.trajectory:
            position = ProjectedShip(ship, universe.now).motion.position
            ship.station, plan.trajectory = open_space(ship, position, universe.now), ()
        events.cancel(StepEnds, ship.id)
        _come_to_rest(ship, plan)
        _hold_for_peril(plan)


def _hold_for_peril(plan: FlightPlan) -> None:
    plan.hold = msgspec.json.encode(Engaged().report()).decode() if current_step(plan) else None


def end_watch(ship: Ship) -> None:
    """Finish the `Engage` step of a ship that has been suspended because its target came."""
    _advance(plan := FlightPlan.get_by_id(ship.id))
    _hold_for_peril(plan)


def resume_after_peril(universe: Universe, ship: Ship) -> None:
    """Resume a plan that `suspend` held, if the ship is no longer in peril."""
    plan = FlightPlan.get_by_id(ship.id)
    if ship.peril is Peril.NONE and (hold := hold_of(plan)) and hold.code == Engaged.code:
        plan.hold = None
        _fly(universe, ship, plan)


def abort(universe: Universe, ship: Ship, lines: Sequence[ItemWithSteps] = ()) -> None:
    """Break off even a binding step, and replace the plan with `lines`, by default an empty one."""
    consumption.settle(ship, universe.now)
    ship.unrefined, ship.feedstock = ship.unrefined + ship.feedstock, 0
    FlightPlan.get_by_id(ship.id).trajectory = ()
    file_plan(universe, ship, lines)


def resume_once_mended(universe: Universe, ship: Ship) -> None:
    """Schedule a retry of a plan that is held by damage, for when the repair job ends."""
    hold, job = hold_of(FlightPlan.get_by_id(ship.id)), jobs.job_of(ship)
    if hold and hold.code == damage.Disabled.code:
        events.schedule(universe, PlanResumes(ship.id), job.ends if job else universe.now)


def _is_mended(ship: Ship, plan: FlightPlan, now: Seconds) -> bool:
    hold, step = hold_of(plan), current_step(plan)
    if not (hold and step and hold.code == damage.Disabled.code):
        return False
    with suppress(Refusal):
        step.project(ProjectedShip(ship, now))
        return True
    return False


@events.on_event(PlanResumes)
def _resume(universe: Universe, event: PlanResumes) -> None:
    ship, plan = Ship.get_by_id(event.subject), FlightPlan.get_by_id(event.subject)
    captain = Captain.get_by_id(ship.captain_id)
    # The captain may have found something else for the ship to do meanwhile.
    if captain.ship_id != ship.id or captain.laid_up_at is not None:
        return None
    if jobs.job_of(ship) and not _is_mended(ship, plan, universe.now):
        return resume_once_mended(universe, ship)
    plan.hold = None
    return _fly(universe, ship, plan)


def _advance(plan: FlightPlan) -> None:
    plan.cursor, plan.progress = plan.cursor + 1, Progress()


def _fly(universe: Universe, ship: Ship, plan: FlightPlan) -> None:
    """Run steps until one takes time, one is no longer valid, or the plan ends."""
    for step in filed(plan).steps[plan.cursor :]:
        if ship.peril is not Peril.NONE:
            return _hold_for_peril(plan)
        try:
            # A step that is between stages is not checked again: it decides when to stop.
            if not plan.progress.stage:
                step.project(ProjectedShip(ship, universe.now))
        except Refusal as refusal:
            return _hold(universe, ship, plan, refusal)
        if isinstance(step, Jump) and _is_stopped_in_the_wrong_lane(universe, ship, plan):
            return None
        begun = step.begin(universe, ship, plan)
        if isinstance(begun, Refusal):
            return _hold(universe, ship, plan, begun)
        if begun:
            plan.due = universe.now + begun
            events.schedule(universe, StepEnds(ship.id), plan.due)
            return estimate_arrival(ship, plan, universe.now)
        _advance(plan)
        if isinstance(step, Undock):
            signals.send(universe, ship, signals.Undocked())
    return _warn_of_burn(universe, ship)


def _hold(universe: Universe, ship: Ship, plan: FlightPlan, refusal: Refusal) -> None:
    plan.hold = msgspec.json.encode(refusal.report()).decode()
    notify(universe, ship.captain_id, PlanHeld(ship.name, refusal.report()))
    if isinstance(refusal, Exhausted):
        events.schedule(universe, PlanResumes(ship.id), refusal.ready_at)
        return
    # A preview counts on the navy's next top-up, which a quick Jump can outrun.
    if isinstance(refusal, InsufficientFunds) and (payday := next_naval_payday(ship)):
        events.schedule(universe, PlanResumes(ship.id), payday + 1)
    _warn_of_burn(universe, ship)


def _warn_of_burn(universe: Universe, ship: Ship) -> None:
    dry_at = consumption.fuel_ends(ship, universe.now)
    if dry_at and ship.standing is ShipState.IN_SERVICE and ship.peril is Peril.NONE:
        notify(universe, ship.captain_id, HoldingBurnsFuel(ship.name, dry_at))


def estimate_arrival(ship: Ship, plan: FlightPlan, now: Seconds) -> None:
    """Set `plan.arrival` to when the plan is expected to end, or to be held by a refusal."""
    active, *ahead = filed(plan).steps[plan.cursor :]
    projected = ProjectedShip(ship, now)
    active.project_rest(projected, plan)
    with suppress(Refusal):
        for step in ahead:
            step.project(projected)
    plan.arrival = projected.now
