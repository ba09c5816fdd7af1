"""The items of a route, as a captain reads and edits them. Rulebook: Flight plans.

Each says where to go or what to do. The steps that do it are laid out from wherever the
ship will be, so an edit rebuilds the loci, tapes and purchases that depend on it.
"""

import enum

from models.encounters import Purpose
from models.flight import Station, StationSide
from sim.core.payloads import Payload
from sim.core.units import Millitons, Position
from sim.flight.stations import PORT
from sim.ships.stores import Grade


class Supply(enum.StrEnum):
    """What a plan buys by itself as it leaves a berth for an item."""

    BEST = "best"
    CHEAP = "cheap"
    """Unrefined fuel, if the ship can refine it."""
    RAW = "raw"
    """The best that is sold, without refining it."""
    NONE = "none"


class PlanItem(Payload, frozen=True, kw_only=True, tag_field="item", omit_defaults=True):
    hold: bool = False
    """Hold authority, in place of Through."""
    supply: Supply = Supply.BEST


class Crossing(PlanItem, frozen=True, kw_only=True):
    """An item that begins with a Jump."""

    tape: bool = True
    bad_plot: bool = False


class Leg(Crossing, frozen=True, tag="leg"):
    """A charted leg: the Jump, and the first maneuver after it."""

    system_id: int
    station: Station = PORT
    emergence: StationSide = StationSide.EMERGED


class CoordinatesItem(Crossing, frozen=True, tag="coordinates"):
    position: Position


class Stop(PlanItem, frozen=True, tag="stop"):
    station: Station
    system_id: int | None = None
    """Only a named body ties a stop to its system. Every system has a port and loci."""


class Chase(PlanItem, frozen=True, kw_only=True, tag="intercept"):
    """Fly to where a vessel is, or is bound, and close with it."""

    system_id: int
    station: Station
    purpose: Purpose
    lawful: bool
    code: str = ""
    """Empty to watch for whoever comes."""
    name: str = ""
    ship_id: int = 0
    hours: int = 0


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
    """Something done where the ship already is."""


class RefineItem(PortItem, frozen=True, tag="refine"):
    amount: Millitons | None = None


class FuelItem(PortItem, frozen=True, tag="buy_fuel"):
    grade: Grade | None = None
    amount: Millitons | None = None


class ProvisionsItem(PortItem, frozen=True, tag="buy_provisions"):
    packages: int


class RescueItem(PlanItem, frozen=True, tag="rescue"):
    """Waiting for help. Only `rescue` files one."""

    exit: str
