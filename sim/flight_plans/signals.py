"""What the pilot tells the encounter rules, which stand above it."""

from models.encounters import Purpose
from models.ships import Ship
from sim.core.payloads import Handlers, Payload
from sim.core.universe import Universe


class Word(Payload, frozen=True):
    pass


class Undocked(Word, frozen=True, tag="undocked"):
    pass


class Reached(Word, frozen=True, tag="reached"):
    """A checkpoint."""

    emerged: bool
    wrong_lane: bool
    """Against the flow at a published locus."""
    held: bool
    """Whether an encounter there waits for the captain."""


class Closed(Word, frozen=True, tag="closed"):
    """With where a target should be. The ship is in peril afterwards if it was there."""

    code: str
    """Empty for whoever comes."""
    purpose: Purpose
    lawful: bool
    """As it was when the plan was filed."""
    last_look: bool
    ship_id: int
    """Of a player's vessel."""


on_word: Handlers[Word] = Handlers()
"""Decorates `handler(universe, ship, word)`."""


def tell(universe: Universe, ship: Ship, word: Word) -> None:
    on_word.run(word.kind(), word.pack(), universe, ship)
