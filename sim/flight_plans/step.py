"""The base class of a flight plan's steps. Rulebook: Flight plans."""

import enum
from typing import ClassVar

from models.ships import FlightPlan, Ship
from sim.core.facts import Refusal
from sim.core.payloads import Payload
from sim.core.units import Seconds
from sim.core.universe import Universe
from sim.flight_plans.projection import ProjectedShip


class StepResult(enum.Enum):
    DONE = enum.auto()
    AGAIN = enum.auto()
    """The step has another stage or attempt to run, so `begin` is called again."""


class Step(Payload, frozen=True, tag_field="step"):
    """One action of a plan, such as a Jump, which can be projected for a preview or flown."""

    binding: ClassVar[bool] = False
    """Whether the step, once begun, runs to its end even if another plan is filed."""

    def project(self, projected: ProjectedShip) -> None:
        """Advance the projected ship past this step at its usual pace, or raise a refusal.

        Every refusal belongs here: the pilot calls this before `begin`, and holds the plan if it
        raises one.
        """

    def project_rest(self, projected: ProjectedShip, plan: FlightPlan) -> None:
        """Advance the projected ship past what is left of this step, which is under way."""
        projected.pass_time(projected.due - projected.now)

    def project_with_overrun(self, projected: ProjectedShip) -> Seconds:
        """Advance the projected ship past this step, and return how much longer it could take.

        This is used to find out what a plan must buy, so the ship is given full tanks and
        unlimited food and money.
        """
        self.project(projected)
        return 0

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds | Refusal:
        """Start the step, and return how long it takes, or 0 if it is already complete.

        A refusal that is returned from here or from `finish` holds the plan and undoes nothing.
        """
        raise NotImplementedError

    def finish(self, universe: Universe, ship: Ship, plan: FlightPlan) -> StepResult | Refusal:
        """Apply the step's results, once the time that `begin` returned has passed."""
        return StepResult.DONE
