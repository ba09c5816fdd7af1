"""One leg, from a berth or a locus to the next berth: its time, fuel and food.

Rulebook: Flight plans; Jump range and fuel.
"""

import math

from msgspec import Struct

from sim.core.units import (
    DAY,
    KILOSECOND,
    WEEK,
    Millitons,
    Position,
    Seconds,
    ceil_div,
    jump_number,
)
from sim.flight import jump
from sim.ships.construction.calculator import Specification
from sim.worlds import atlas
from sim.worlds.planets import locus_distance_km

STANDARD_GRAVITY = 9.80665
SHORTEST_TRANSFER: Seconds = DAY // 2
USUAL_PLOT: Seconds = 3500
PLOT_ALLOWANCE: Seconds = 18 * KILOSECOND
"""Three plots at their slowest."""


def travel_seconds(metres: float, thrust: float) -> Seconds:
    """Accelerating to the midpoint and braking after it."""
    return math.ceil(2 * math.sqrt(metres / (thrust * STANDARD_GRAVITY)))


def transfer_seconds(system_id: int, thrust: float) -> Seconds:
    """Between the primary port and either Jump locus."""
    metres = locus_distance_km(atlas.system(system_id)) * 1000
    return max(SHORTEST_TRANSFER, travel_seconds(metres, thrust))


class Leg(Struct, frozen=True):
    destination_id: int
    jump_number: int
    usual_seconds: Seconds
    fuel: Millitons
    """Enough for the slowest Jump and the worst inaccurate emergence, as is `days`."""
    days: int


def leg(
    spec: Specification, thrust: float, start: Position, berth_id: int | None, destination_id: int
) -> Leg:
    """`berth_id` is the system where the leg starts docked, or None from open space."""
    number = jump_number(atlas.distance_pc(start, atlas.system(destination_id).position_pc))
    transfers = transfer_seconds(destination_id, thrust)
    if berth_id is not None:
        transfers += transfer_seconds(berth_id, thrust)
    longest = transfers + PLOT_ALLOWANCE + jump.LONGEST_DURATION + jump.LONGEST_INACCURACY
    power = ceil_div(longest * spec.power_millitons_per_week, WEEK)
    fuel = jump.jump_fuel(spec.loaded_tons, number) + power
    return Leg(
        destination_id, number, transfers + jump.USUAL_DURATION, fuel, ceil_div(longest, DAY)
    )
