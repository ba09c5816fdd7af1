"""Values that say where a ship is within a system, and how its flight plan stands."""

import enum
from collections.abc import Mapping

from msgspec import Struct

type Vector = tuple[float, float, float]


class StationSide(enum.StrEnum):
    """The position of a station relative to its body."""

    AT = "at"
    NORTH = "north"
    """North of the body and clear to Jump. The primary world's is the published departure locus."""
    SOUTH = "south"
    """South of the body and clear to Jump. The primary world's is the published arrival locus."""
    EMERGED = "emerged"
    """The point at which the ship came out of Jump."""
    PRIVATE = "private"
    """A point away from the published loci."""


class Station(Struct, frozen=True, omit_defaults=True):
    """A place in a system that moves with one of its bodies."""

    side: StationSide = StationSide.AT
    body: str = ""
    """The body's name. Empty for the primary world, where the port is."""
    offset_km: Vector | None = None
    """The ship's actual offset from the body, in kilometres, as after it emerges from Jump.

    None if `side` alone gives the place. A plan cannot know the offset beforehand.
    """


class Trajectory(Struct, frozen=True):
    """A flight of two burns. Vectors are in kilometres and seconds, from the system's main star."""

    began: int
    """The game second at which the first burn began."""
    seconds: int
    """The length of the whole flight, in seconds."""
    turnover: float
    """The seconds from the start of the flight to the second burn."""
    position: Vector
    velocity: Vector
    first_burn: Vector
    second_burn: Vector


class Progress(Struct, frozen=True, omit_defaults=True):
    """The progress of the current step of a plan, for a step that has several timed parts."""

    stage: str = ""
    """The name of the part that is under way. Empty for a step whose parts have no names."""
    count: int = 0
    """A tally that the step keeps, such as plots failed or days mined."""
    millitons: int = 0
    """The fuel or feedstock that the step is handling."""
    mishap: bool = False
    """Whether refining the fuel will end in a mishap."""
    lode_id: int | None = None
    """The lode that is being surveyed or mined. None if there is none yet."""
    recalled: bool = False
    """Whether the captain has ordered the mining to end."""


class Orders(Struct, frozen=True, omit_defaults=True):
    """Standing orders, where they differ from the rulebook's defaults."""

    responses: Mapping[str, str] = {}
    """The response to give to each kind of encounter."""
    fight_at: Mapping[str, int] = {}
    """The least combat outlook, in percent, at which to fight. 0 is always."""
    fallbacks: tuple[str, ...] = ("surrender",)
    """The responses to fall back on in a hostile encounter, in order."""
