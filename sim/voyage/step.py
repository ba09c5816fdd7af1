"""What every step of a flight plan does. Rulebook: Flight plans."""

from models.ships import Ship
from sim.core.payloads import Payload
from sim.core.units import Seconds
from sim.core.universe import Universe
from sim.voyage.reckoning import Reckoning


class Step(Payload, frozen=True, tag_field="step"):
    def reckon(self, reckoning: Reckoning) -> None:
        """Carry the figures past this step at its usual pace, or refuse.

        Every refusal belongs here: the pilot calls this first, and holds the plan on one.
        """

    def begin(self, universe: Universe, ship: Ship) -> Seconds:
        """Start the step, and return how long it takes. At 0 it is already complete."""
        raise NotImplementedError

    def finish(self, universe: Universe, ship: Ship) -> bool:
        """End a step that took time. False has it flown again."""
        return True
