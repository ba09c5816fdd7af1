"""Where a system's bodies are at any second, and where a ship is clear of them to Jump.

Distances are kilometres from the main star, with the ecliptic's north as +z. These are
functions of an immutable `StarSystem`, so their caches stay valid after a rollback.
Rulebook: Jump range and fuel.
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from operator import mul
from typing import NamedTuple

from models.flight import Vector
from sim.core.units import DAY
from sim.worlds.atlas import StarSystem
from sim.worlds.planets import Body, BodyKind, Orbiting, planetary_system

EXCLUSION_DIAMETERS = 100
ORIGIN: Vector = (0.0, 0.0, 0.0)
SOUTH: Vector = (0.0, 0.0, -1.0)
_MARGIN_KM = 1
"""The distance added so that rounding cannot leave a point inside a zone."""
_KEPLER_ITERATIONS = 4
"""The iterations of Newton's method. Four are ample for an eccentricity of 0.25."""


class Motion(NamedTuple):
    position: Vector
    velocity: Vector


class Zone(NamedTuple):
    """The sphere around a star or body inside which a ship may not Jump."""

    centre: Vector
    radius_km: float


class Approaches(NamedTuple):
    """The distances that a ship must fly between clear space and its destinations in a system."""

    locus_km: int
    """The distance for the primary world."""
    source_km: int | None
    """The distance for the best source of frontier fuel, or None if there is no source."""


def along(start: Vector, way: Vector, times: float = 1) -> Vector:
    """Return `start + way * times`."""
    return start[0] + way[0] * times, start[1] + way[1] * times, start[2] + way[2] * times


def unit(way: Vector) -> Vector:
    """Return the unit vector in the same direction, or `SOUTH` for a zero vector."""
    length = math.hypot(*way)
    return along(ORIGIN, way, 1 / length) if length else SOUTH


def orbital_motion(orbit: Orbiting, second: float) -> Motion:
    """Return the position and velocity at a time, relative to whatever the body orbits."""
    if not orbit.orbit_km:
        return Motion(ORIGIN, ORIGIN)
    size, e, rate = orbit.orbit_km, orbit.eccentricity, math.tau / (orbit.period_days * DAY)
    anomaly = mean = (math.radians(orbit.phase) + rate * second) % math.tau
    for _ in range(_KEPLER_ITERATIONS if e else 0):
        anomaly -= (anomaly - e * math.sin(anomaly) - mean) / (1 - e * math.cos(anomaly))
    cos, sin, minor = math.cos(anomaly), math.sin(anomaly), size * math.sqrt(1 - e * e)
    pace, tilt = rate / (1 - e * cos), math.radians(orbit.inclination)
    flat, up, y, vy = math.cos(tilt), math.sin(tilt), minor * sin, minor * cos * pace
    return Motion((size * (cos - e), y * flat, y * up), (-size * sin * pace, vy * flat, vy * up))


class Ephemeris:
    """The motions and zones of one system's bodies. The empty name means the primary world."""

    def __init__(self, system: StarSystem) -> None:
        self.contents = contents = planetary_system(system)
        self._chains: dict[str, tuple[Orbiting, ...]] = {s.name: (s,) for s in contents.stars}
        for body in contents.bodies:
            planet = self._chains[body.parent] if body.kind is BodyKind.MOON else ()
            self._chains[body.name] = (*planet, body)
        self._all = tuple(self._chains.values())
        self._chains[""] = self._chains[contents.primary_world.name]
        self._clearances: dict[str, int] = {}

    def body(self, name: str) -> Body:
        body = self._chains[name][-1]
        assert isinstance(body, Body)
        return body

    def motion(self, name: str, second: float) -> Motion:
        planet, *moon = self._chains[name]
        motion = orbital_motion(planet, second)
        if not moon:
            return motion
        own = orbital_motion(moon[0], second)
        return Motion(along(motion.position, own.position), along(motion.velocity, own.velocity))

    def most_acceleration(self, name: str) -> float:
        """Return an upper bound on a body's acceleration, in kilometres per second squared."""
        orbits = (orbit for orbit in self._chains[name] if orbit.orbit_km)
        return sum(
            o.orbit_km * (math.tau / (o.period_days * DAY) / (1 - o.eccentricity)) ** 2
            for o in orbits
        )

    def zones(self, second: float) -> list[Zone]:
        return [
            Zone(self.motion(each.name, second).position, EXCLUSION_DIAMETERS * each.diameter_km)
            for *_, each in self._all
        ]

    def clearance_km(self, name: str) -> int:
        """Return a distance due north or south of a body that is always outside every zone."""
        if name not in self._clearances:
            heights = (_clearing_height(self._chains[name], other) for other in self._all)
            self._clearances[name] = math.ceil(max(heights))
        return self._clearances[name]

    def nearest_clear(self, name: str, second: float) -> Vector:
        """Return the offset from a body to the nearest point outside every zone.

        South wins a tie.
        """
        start, zones = self.motion(name, second).position, self.zones(second)
        south = leave_zones(zones, start, SOUTH)
        about = (Zone(along(centre, start, -1), radius) for centre, radius in zones)
        near = [zone for zone in about if math.hypot(*zone.centre) < zone.radius_km + south]
        near = [zone for zone in near if not any(_encloses(other, zone) for other in near)]
        points = _nearest_candidates([Zone(centre, radius + _MARGIN_KM) for centre, radius in near])
        clear = (p for p in points if all(math.dist(p, centre) > r for centre, r in near))
        return min([along(ORIGIN, SOUTH, south), *clear], key=lambda p: round(math.hypot(*p)))

    def nearest_planet(self, position: Vector, second: float) -> Body:
        planets = (b for b in self.contents.bodies if b.is_primary or b.kind is not BodyKind.MOON)
        return min(planets, key=lambda b: math.dist(self.motion(b.name, second).position, position))

    def sources(self) -> Iterator[Body]:
        """Yield the bodies from which frontier fuel may lawfully be taken."""
        return (
            b for b in self.contents.bodies if b.wilderness_fuel or b.kind is BodyKind.GAS_GIANT
        )

    def best_source(self) -> Body | None:
        """Return the fuel source with the least clearance, or None if there is no source.

        Any water or ice is preferred to a gas giant, since skimming wears the ship.
        """

        def effort(body: Body) -> tuple[bool, int]:
            return body.kind is BodyKind.GAS_GIANT, self.clearance_km(body.name)

        return min(self.sources(), key=effort, default=None)


def _nearest_candidates(zones: list[Zone]) -> Iterator[Vector]:
    """Yield the points on one, two or three zones' surfaces that may be nearest the origin."""
    for centre, radius in zones:
        yield along(centre, unit(along(ORIGIN, centre, -1)), radius)
    for (_, one), (index, other) in combinations(enumerate(zones), 2):
        apart = math.dist(one.centre, other.centre)
        if not abs(one.radius_km - other.radius_km) < apart < one.radius_km + other.radius_km:
            continue
        axis = unit(along(other.centre, one.centre, -1))
        depth = (apart**2 + one.radius_km**2 - other.radius_km**2) / (2 * apart)
        hub, rim = along(one.centre, axis, depth), math.sqrt(abs(one.radius_km**2 - depth**2))
        inward = _perpendicular(along(ORIGIN, hub, -1), axis)
        # If the origin is on the axis, the whole circle is equally near, so prefer south.
        yield along(
            hub, unit(inward if math.hypot(*inward) > 1 else _perpendicular(SOUTH, axis)), rim
        )
        for centre, radius in zones[index + 1 :]:
            toward = _perpendicular(along(centre, hub, -1), axis)
            reach = 2 * math.hypot(*toward)
            ahead = (math.dist(centre, hub) ** 2 + rim**2 - radius**2) / reach if reach else rim
            if abs(ahead) < rim:
                (x, y, z), (i, j, k) = unit(toward), axis
                foot = along(hub, (x, y, z), ahead)
                sideways = (y * k - z * j, z * i - x * k, x * j - y * i)
                half_chord_squared = rim**2 - ahead**2
                yield from (
                    along(foot, sideways, way * math.sqrt(half_chord_squared)) for way in (1, -1)
                )


def _perpendicular(way: Vector, axis: Vector) -> Vector:
    """Return the component of `way` that is perpendicular to the unit vector `axis`."""
    return along(way, axis, -sum(map(mul, way, axis, strict=True)))


def _encloses(outer: Zone, inner: Zone) -> bool:
    return math.dist(outer.centre, inner.centre) + inner.radius_km < outer.radius_km


def leave_zones(zones: list[Zone], start: Vector, way: Vector, least_km: float = 0) -> float:
    """Return the distance along a line to its first clear point at or beyond `least_km`."""
    spans = []
    for centre, radius in zones:
        x, y, z = along(centre, start, -1)
        middle = x * way[0] + y * way[1] + z * way[2]
        half_squared = radius**2 - (x * x + y * y + z * z - middle**2)
        if half_squared > 0:
            spans.append((middle - math.sqrt(half_squared), middle + math.sqrt(half_squared)))
    for enters, leaves in sorted(spans):
        if enters <= least_km <= leaves:
            least_km = leaves + _MARGIN_KM
    return least_km


def _clearing_height(body: tuple[Orbiting, ...], other: tuple[Orbiting, ...]) -> float:
    """Return the height above one body that clears another's zone, however near they come."""
    radius = EXCLUSION_DIAMETERS * other[-1].diameter_km
    if body == other:
        return radius
    if body[0] is other[0]:
        body, other = body[1:], other[1:]
    (low, high, rise), (other_low, other_high, other_rise) = (
        _orbit_bounds(body),
        _orbit_bounds(other),
    )
    gap = max(0, low - other_high, other_low - high)
    return rise + other_rise + math.sqrt(radius**2 - gap**2) if gap < radius else 0


@lru_cache(4096)
def _orbit_bounds(chain: tuple[Orbiting, ...]) -> tuple[float, float, float]:
    """Return a body's least and greatest distance in the ecliptic, and its greatest height."""
    if not chain:
        return 0, 0, 0
    orbit, (_, moon_high, moon_rise) = chain[0], _orbit_bounds(chain[1:])
    tilt, high = math.radians(orbit.inclination), orbit.orbit_km * (1 + orbit.eccentricity)
    low = orbit.orbit_km * (1 - orbit.eccentricity) * math.cos(tilt)
    return low - moon_high, high + moon_high, high * math.sin(tilt) + moon_rise


@lru_cache(512)
def ephemeris(system: StarSystem) -> Ephemeris:
    return Ephemeris(system)


@lru_cache(4096)
def approaches(system: StarSystem) -> Approaches:
    bodies = ephemeris(system)
    source = bodies.best_source()
    return Approaches(bodies.clearance_km(""), bodies.clearance_km(source.name) if source else None)
