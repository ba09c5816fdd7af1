"""Values that say where a ship is within a system, and how its flight plan stands."""

import enum
from collections.abc import Mapping

from msgspec import Struct

type Vector = tuple[float, float, float]


class StationSide(enum.StrEnum):
    """Where a station lies from its body."""

    AT = "at"
    NORTH = "north"
    """Clear to Jump. From the primary world, the published departure locus."""
    SOUTH = "south"
    """From the primary world, the published arrival locus."""
    EMERGED = "emerged"
    PRIVATE = "private"


class Station(Struct, frozen=True, omit_defaults=True):
    """A place that keeps pace with a body."""

    side: StationSide = StationSide.AT
    body: str = ""
    """Empty for the primary world, where the port is."""
    offset_km: Vector | None = None
    """Where a ship really emerged. A plan cannot know it beforehand."""


class Trajectory(Struct, frozen=True):
    """Two burns, in kilometres and seconds from the system's main star."""

    began: int
    seconds: int
    turnover: float
    """Seconds from the start to the second burn."""
    position: Vector
    velocity: Vector
    first_burn: Vector
    second_burn: Vector


class Progress(Struct, frozen=True, omit_defaults=True):
    """How far the step in hand has got, for one that has several spells."""

    stage: str = ""
    count: int = 0
    """Plots failed, or days mined."""
    millitons: int = 0
    mishap: bool = False
    lode_id: int | None = None
    recalled: bool = False


class Orders(Struct, frozen=True, omit_defaults=True):
    """Standing orders, where they differ from the rulebook's defaults."""

    responses: Mapping[str, str] = {}
    fight_at: Mapping[str, int] = {}
    """The least combat outlook, in percent, at which to fight. 0 is always."""
    fallbacks: tuple[str, ...] = ("surrender",)
