"""What every step of a flight plan does. Rulebook: Flight plans."""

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
    """Begin the step again, for its next spell."""


class Step(Payload, frozen=True, tag_field="step"):
    binding: ClassVar[bool] = False
    """Whether, once begun, it runs to its end whatever is filed."""

    def project(self, reckoning: ProjectedShip) -> None:
        """Carry the figures past this step at its usual pace, or refuse.

        Every refusal belongs here: the pilot calls this first, and holds the plan on one.
        """

    def project_rest(self, reckoning: ProjectedShip, plan: FlightPlan) -> None:
        """Carry the figures past what is left of this step, which is under way."""
        reckoning.pass_time(reckoning.due - reckoning.now)

    def allow(self, scout: ProjectedShip) -> Seconds:
        """Carry a scout past this step, and give how much longer it could take at worst.

        A scout has all the stores and money it needs: it is finding out how much that is.
        """
        self.project(scout)
        return 0

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds | Refusal:
        """Start the step, and return how long it takes. At 0 it is already complete.

        A refusal, returned from here or from `finish`, holds the plan and undoes nothing.
        """
        raise NotImplementedError

    def finish(self, universe: Universe, ship: Ship, plan: FlightPlan) -> StepResult | Refusal:
        """End a spell that took time."""
        return StepResult.DONE
