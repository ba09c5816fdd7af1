"""What the pilot tells the encounter rules, which stand above it."""

from models.encounters import Purpose
from models.ships import Ship
from sim.core.payloads import Handlers, Payload
from sim.core.universe import Universe


class PilotSignal(Payload, frozen=True):
    pass


class Undocked(PilotSignal, frozen=True, tag="undocked"):
    pass


class Reached(PilotSignal, frozen=True, tag="reached"):
    """A checkpoint."""

    emerged: bool
    wrong_lane: bool
    """Against the flow at a published locus."""
    held: bool
    """Whether an encounter there waits for the captain."""


class Closed(PilotSignal, frozen=True, tag="closed"):
    """With where a target should be. The ship is in peril afterwards if it was there."""

    code: str
    """Empty for whoever comes."""
    purpose: Purpose
    lawful: bool
    """As it was when the plan was filed."""
    last_look: bool
    ship_id: int
    """Of a player's vessel."""


on_signal: Handlers[PilotSignal] = Handlers()
"""Decorates `handler(universe, ship, word)`."""


def send(universe: Universe, ship: Ship, signal: PilotSignal) -> None:
    on_signal.run(signal.kind(), signal.pack(), universe, ship)
