"""Signals from the pilot to the encounter rules, which this package may not import."""

from models.encounters import Purpose
from models.ships import Ship
from sim.core.payloads import Handlers, Payload
from sim.core.universe import Universe


class PilotSignal(Payload, frozen=True):
    pass


class Undocked(PilotSignal, frozen=True, tag="undocked"):
    pass


class Reached(PilotSignal, frozen=True, tag="reached"):
    """The ship has reached a checkpoint, where it may meet another vessel."""

    emerged: bool
    """Whether the ship has just come out of Jump."""
    wrong_lane: bool
    """Whether the ship is going against the flow of traffic at a published locus."""
    held: bool
    """Whether an encounter there waits for the captain."""


class Closed(PilotSignal, frozen=True, tag="closed"):
    """The ship has reached where its target should be. If the target is there, the two meet."""

    code: str
    """The target's contact code, or empty for any vessel that comes."""
    purpose: Purpose
    lawful: bool
    """Whether the interception was lawful when the plan was filed."""
    last_look: bool
    """Whether the ship gives up if the target is not there now."""
    ship_id: int
    """The target's id if it is a player's ship, or else 0."""


on_signal: Handlers[PilotSignal] = Handlers()
"""The decorator that registers a `handler(universe, ship, signal)`."""


def send(universe: Universe, ship: Ship, signal: PilotSignal) -> None:
    on_signal.run(signal.kind(), signal.pack(), universe, ship)
