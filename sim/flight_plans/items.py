"""The items of a flight plan, as a captain reads and edits them. Rulebook: Flight plans.

An item says where to go or what to do. Its steps are worked out from wherever the ship will be,
so an edit rebuilds the loci, tapes and purchases that depend on it.
"""

import enum

from models.encounters import Purpose
from models.flight import Station, StationSide
from sim.core.payloads import Payload
from sim.core.units import Millitons, Position
from sim.flight.stations import PORT
from sim.ships.stores import Grade


class Supply(enum.StrEnum):
    """What a plan buys automatically when it leaves a berth for an item."""

    BEST = "best"
    CHEAP = "cheap"
    """Buy unrefined fuel, if the ship can refine it."""
    RAW = "raw"
    """Buy the best fuel that is sold, and do not refine it."""
    NONE = "none"


class PlanItem(Payload, frozen=True, kw_only=True, tag_field="item", omit_defaults=True):
    hold: bool = False
    """Whether the item has Hold authority, and so waits at its checkpoint for the captain."""
    supply: Supply = Supply.BEST


class Crossing(PlanItem, frozen=True, kw_only=True):
    """An item that begins with a Jump."""

    tape: bool = True
    """Whether to buy a Jump tape where one is sold, instead of plotting aboard."""
    bad_plot: bool = False
    """Whether to fly a failed plot, which always misjumps."""


class Leg(Crossing, frozen=True, tag="leg"):
    """A Jump to a charted system, and the flight to the first stop there."""

    system_id: int
    station: Station = PORT
    emergence: StationSide = StationSide.EMERGED


class CoordinatesItem(Crossing, frozen=True, tag="coordinates"):
    """A Jump to a point in empty space."""

    position: Position


class Stop(PlanItem, frozen=True, tag="stop"):
    """A flight to a station in the system where the ship already is."""

    station: Station
    system_id: int | None = None
    """The system of the station's body, or None for a port or locus, which every system has."""


class Chase(PlanItem, frozen=True, kw_only=True, tag="intercept"):
    """A flight to where a vessel is, or is bound, to intercept it."""

    system_id: int
    station: Station
    purpose: Purpose
    lawful: bool
    code: str = ""
    """The target's contact code, or empty to watch for any vessel that comes."""
    name: str = ""
    ship_id: int = 0
    """The target's id if it is a player's ship, or else 0."""
    hours: int = 0
    """How long to watch for a target that is not there."""


class OperationItem(PlanItem, frozen=True, kw_only=True):
    """An operation at a body."""

    system_id: int
    body: str


class CollectItem(OperationItem, frozen=True, tag="collect"):
    amount: Millitons | None = None
    refine: bool = False


class Mine(OperationItem, frozen=True, tag="belt_cycle"):
    days: int | None = None
    lode_id: int | None = None
    ice_for_fuel: bool = False


class PortItem(PlanItem, frozen=True, kw_only=True):
    """Work that is done where the ship already is."""


class RefineItem(PortItem, frozen=True, tag="refine"):
    amount: Millitons | None = None


class FuelItem(PortItem, frozen=True, tag="buy_fuel"):
    grade: Grade | None = None
    amount: Millitons | None = None


class ProvisionsItem(PortItem, frozen=True, tag="buy_provisions"):
    packages: int


class RescueItem(PlanItem, frozen=True, tag="rescue"):
    """A wait for help. A captain cannot add one by editing the plan."""

    exit: str
