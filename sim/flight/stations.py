"""The places that a ship flies between within a system. Rulebook: Jump range and fuel."""

import math
from functools import lru_cache, partial

from models.flight import Station, StationSide, Trajectory, Vector
from sim.core.dice import Dice
from sim.core.units import DAY, Seconds
from sim.flight.intercept import intercept, travel_km, travel_seconds
from sim.flight.jump import random_direction
from sim.worlds import atlas
from sim.worlds.atlas import StarSystem
from sim.worlds.charts import ChartedSystem
from sim.worlds.ephemeris import ORIGIN, SOUTH, Motion, along, ephemeris, leave_zones, unit

PORT = Station()
DEPARTURE = Station(StationSide.NORTH)
ARRIVAL = Station(StationSide.SOUTH)
LOCI = StationSide.NORTH, StationSide.SOUTH
NEAREST_LOCUS: Seconds = DAY // 2
"""The least flight time from a port to its published loci, at the ship's rated thrust."""
_USUAL_STANDOFF = 2.75
"""The mean distance of a private emergence, which is 1 + 1D6/2 times the standard distance."""


def locus_km(clearance_km: float, rated_thrust: int) -> float:
    """Return the distance from a port to its published loci."""
    return max(clearance_km, travel_km(NEAREST_LOCUS, rated_thrust))


def standoff_km(system: ChartedSystem, station: Station, rated_thrust: int) -> float:
    """Return a station's distance from its body, erring long for an emergence still to come."""
    if station.offset_km:
        return math.hypot(*station.offset_km)
    if station.side is StationSide.AT:
        return 0
    if station.body:
        clear = ephemeris(atlas.system(system.id)).clearance_km(station.body)
    else:
        clear = system.approaches.locus_km
    if station.side in LOCI and not station.body:
        return locus_km(clear, rated_thrust)
    return clear * (_USUAL_STANDOFF if station.side is StationSide.PRIVATE else 1)


def offset_of(system: ChartedSystem, station: Station, rated_thrust: int) -> Vector:
    """Return a station's position relative to its body, in kilometres."""
    sign = -1 if station.side is StationSide.NORTH else 1
    distance = standoff_km(system, station, rated_thrust)
    return station.offset_km or along(ORIGIN, SOUTH, sign * distance)


def motion_at(system: StarSystem, body: str, offset: Vector, second: Seconds) -> Motion:
    """Return the position and velocity of a point that keeps a fixed offset from a body."""
    position, velocity = ephemeris(system).motion(body, second)
    return Motion(along(position, offset), velocity)


@lru_cache(256)
def flight_to(
    system: StarSystem, start: Motion, body: str, *, offset: Vector, thrust: float, now: Seconds
) -> Trajectory:
    """Return the quickest trajectory from `start` to a point at a fixed offset from a body."""
    target_acceleration = ephemeris(system).most_acceleration(body)
    return intercept(
        start, partial(motion_at, system, body, offset), target_acceleration, thrust, now
    )


def emerge(system: ChartedSystem, wanted: Station, dice: Dice, now: Seconds) -> Station:
    """Return the station where an accurate Jump comes out, rolling for a private emergence."""
    if wanted.side in LOCI:
        return wanted
    orbits = ephemeris(atlas.system(system.id))
    offset = orbits.nearest_clear(wanted.body, now)
    if wanted.side is StationSide.PRIVATE:
        distance = math.hypot(*offset) * (1 + dice.roll() / 2)
        offset = _clear_along(system, wanted.body, random_direction(dice), distance, now)
    return Station(wanted.side, wanted.body, offset)


def off_course(
    system: ChartedSystem, aimed: Vector, body: str, *, thrust: float, delay: Seconds, now: Seconds
) -> Vector:
    """Return the offset of an inaccurate emergence, from which the flight in is `delay` longer."""
    distance = travel_km(travel_seconds(math.hypot(*aimed), thrust) + delay, thrust)
    return _clear_along(system, body, unit(aimed), distance, now)


def _clear_along(
    system: ChartedSystem, body: str, direction: Vector, least_km: float, now: Seconds
) -> Vector:
    """Return the nearest offset in a direction that is clear to Jump, at `least_km` or more."""
    orbits = ephemeris(atlas.system(system.id))
    start = orbits.motion(body, now).position
    return along(ORIGIN, direction, leave_zones(orbits.zones(now), start, direction, least_km))
