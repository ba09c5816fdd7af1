"""The steps that intercept or watch for another vessel. Rulebook: Interception and response."""

import math
from functools import partial

from models.encounters import Purpose
from models.flight import Progress, Station, StationSide, Trajectory, Vector
from models.ships import FlightPlan, Peril, Phase, Ship
from sim.core.units import HOUR, KILOSECOND, Seconds, ceil_div
from sim.core.universe import Universe
from sim.flight import intercept, legs, stations
from sim.flight_plans import signals
from sim.flight_plans.projection import ProjectedShip
from sim.flight_plans.space_steps import Transfer, start_flight
from sim.flight_plans.step import Step, StepResult
from sim.worlds import atlas
from sim.worlds.ephemeris import ORIGIN, Motion, along

USUAL_ACTION: Seconds = 3 * KILOSECOND


def open_space(ship: Ship, position: Vector, when: Seconds) -> Station:
    """Return a station that is at `position` at `when`, and moves with the ship's current body."""
    assert ship.system_id is not None
    body = stations.motion_at(atlas.system(ship.system_id), ship.station.body, ORIGIN, when)
    return Station(StationSide.PRIVATE, ship.station.body, along(position, body.position, -1))


def catch(start: Motion, thrust: float, theirs: Trajectory, now: Seconds) -> Trajectory | None:
    """Return the flight that meets another before it ends, or None if the thrust is too low."""
    acceleration = max(math.hypot(*theirs.first_burn), math.hypot(*theirs.second_burn))
    path = intercept.intercept(
        start, partial(intercept.motion_on, theirs), acceleration, thrust, now
    )
    return path if now + path.seconds < theirs.began + theirs.seconds else None


def meeting_place(ship: Ship, path: Trajectory) -> Station:
    """Return a station that is where a trajectory ends, when it ends."""
    ends = path.began + path.seconds
    return open_space(ship, intercept.motion_on(path, ends).position, ends)


class Pursue(Transfer, frozen=True, tag="pursue"):
    """A flight that catches a ship in flight if it can, and otherwise goes to its destination."""

    ship_id: int = 0

    def project(self, projected: ProjectedShip) -> None:
        # Even a ship that is already at the target's destination may fly out to meet it.
        projected.check_can_fly()
        super().project(projected)

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        projected, now = ProjectedShip(ship, universe.now), universe.now
        here = Ship.get_by_id(self.ship_id).system_id == ship.system_id
        for theirs in FlightPlan.get_by_id(self.ship_id).trajectory if here else ():
            if path := catch(projected.motion, projected.thrust, theirs, now):
                return start_flight(ship, plan, meeting_place(ship, path), path)
        return super().begin(universe, ship, plan)


class Engage(Step, frozen=True, tag="engage"):
    """A meeting with the target, after watching for it an hour at a time if it is not there.

    At each look, the encounter rules may put the ship on a trajectory to its target, or use up
    the watch if nothing is left to wait for.
    """

    code: str
    name: str
    purpose: Purpose
    lawful: bool
    hours: int = 0
    """How long to watch for a target that is not there."""
    ship_id: int = 0

    def project(self, projected: ProjectedShip) -> None:
        self._watch(projected, self.hours)

    def project_rest(self, projected: ProjectedShip, plan: FlightPlan) -> None:
        self._watch(projected, self.hours - plan.progress.count)
        projected.trajectory = None

    def _watch(self, projected: ProjectedShip, hours: int) -> None:
        seconds = hours * HOUR + USUAL_ACTION
        projected.check_fuel(legs.power_fuel(projected.spec, seconds))
        projected.pass_time(seconds)

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        last = plan.progress.count >= self.hours
        closed = signals.Closed(self.code, self.purpose, self.lawful, last, self.ship_id)
        signals.send(universe, ship, closed)
        if plan.progress.count >= self.hours or ship.peril is not Peril.NONE:
            return 0
        for path in plan.trajectory:
            return int(path.seconds)
        ship.phase = Phase.WORKING
        return HOUR

    def finish(self, universe: Universe, ship: Ship, plan: FlightPlan) -> StepResult:
        hours = sum(ceil_div(path.seconds, HOUR) for path in plan.trajectory) or 1
        plan.progress, plan.trajectory = Progress("watching", plan.progress.count + hours), ()
        return StepResult.AGAIN
