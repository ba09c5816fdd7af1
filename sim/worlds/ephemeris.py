"""Where a system's bodies are at any second, and where a ship is clear of them to Jump.

Distances are kilometres from the main star, with the ecliptic's north as +z. These are
functions of an immutable `StarSystem`, so no rollback can falsify their caches.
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
"""So that rounding cannot leave a point inside a zone."""
_KEPLER_TURNS = 4
"""Of Newton's method, which is ample for an eccentricity of 0.25."""


class Motion(NamedTuple):
    position: Vector
    velocity: Vector


class Zone(NamedTuple):
    centre: Vector
    radius_km: float


class Approaches(NamedTuple):
    """How far a ship must fly between clear space and what it comes for."""

    locus_km: int
    source_km: int | None
    """For the best source of frontier fuel, if there is one."""


def along(start: Vector, way: Vector, times: float = 1) -> Vector:
    return start[0] + way[0] * times, start[1] + way[1] * times, start[2] + way[2] * times


def unit(way: Vector) -> Vector:
    length = math.hypot(*way)
    return along(ORIGIN, way, 1 / length) if length else SOUTH


def orbital_motion(orbit: Orbiting, second: float) -> Motion:
    """About whatever it circles."""
    if not orbit.orbit_km:
        return Motion(ORIGIN, ORIGIN)
    size, e, rate = orbit.orbit_km, orbit.eccentricity, math.tau / (orbit.period_days * DAY)
    anomaly = mean = (math.radians(orbit.phase) + rate * second) % math.tau
    for _ in range(_KEPLER_TURNS if e else 0):
        anomaly -= (anomaly - e * math.sin(anomaly) - mean) / (1 - e * math.cos(anomaly))
    cos, sin, minor = math.cos(anomaly), math.sin(anomaly), size * math.sqrt(1 - e * e)
    pace, tilt = rate / (1 - e * cos), math.radians(orbit.inclination)
    flat, up, y, vy = math.cos(tilt), math.sin(tilt), minor * sin, minor * cos * pace
    return Motion((size * (cos - e), y * flat, y * up), (-size * sin * pace, vy * flat, vy * up))


class Ephemeris:
    """Bodies are named as stations name them: the empty name is the primary world."""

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
        """Of a body along its path, in kilometres a second, each second."""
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
        """How far due north or south of a body a ship is outside every zone, on any day."""
        if name not in self._clearances:
            heights = (_height(self._chains[name], other) for other in self._all)
            self._clearances[name] = math.ceil(max(heights))
        return self._clearances[name]

    def nearest_clear(self, name: str, second: float) -> Vector:
        """From a body to the nearest point outside every zone. South wins a tie."""
        start, zones = self.motion(name, second).position, self.zones(second)
        south = leave_zones(zones, start, SOUTH)
        about = (Zone(along(centre, start, -1), radius) for centre, radius in zones)
        near = [zone for zone in about if math.hypot(*zone.centre) < zone.radius_km + south]
        near = [zone for zone in near if not any(_encloses(other, zone) for other in near)]
        points = _extremes([Zone(centre, radius + _MARGIN_KM) for centre, radius in near])
        clear = (p for p in points if all(math.dist(p, centre) > r for centre, r in near))
        return min([along(ORIGIN, SOUTH, south), *clear], key=lambda p: round(math.hypot(*p)))

    def nearest_planet(self, position: Vector, second: float) -> Body:
        planets = (b for b in self.contents.bodies if b.is_primary or b.kind is not BodyKind.MOON)
        return min(planets, key=lambda b: math.dist(self.motion(b.name, second).position, position))

    def sources(self) -> Iterator[Body]:
        """Where frontier fuel may lawfully be taken."""
        return (
            b for b in self.contents.bodies if b.wilderness_fuel or b.kind is BodyKind.GAS_GIANT
        )

    def best_source(self) -> Body | None:
        """Water or ice before a giant, since skimming wears the ship; then the easiest to leave."""

        def effort(body: Body) -> tuple[bool, int]:
            return body.kind is BodyKind.GAS_GIANT, self.clearance_km(body.name)

        return min(self.sources(), key=effort, default=None)


def _extremes(zones: list[Zone]) -> Iterator[Vector]:
    """Wherever the zones' surface could be nearest the origin: on one, two or three of them."""
    for centre, radius in zones:
        yield along(centre, unit(along(ORIGIN, centre, -1)), radius)
    for (_, one), (index, other) in combinations(enumerate(zones), 2):
        apart = math.dist(one.centre, other.centre)
        if not abs(one.radius_km - other.radius_km) < apart < one.radius_km + other.radius_km:
            continue
        axis = unit(along(other.centre, one.centre, -1))
        depth = (apart**2 + one.radius_km**2 - other.radius_km**2) / (2 * apart)
        hub, rim = along(one.centre, axis, depth), math.sqrt(abs(one.radius_km**2 - depth**2))
        inward = _across(along(ORIGIN, hub, -1), axis)
        # From the axis, the whole circle where the two meet is as near.
        yield along(hub, unit(inward if math.hypot(*inward) > 1 else _across(SOUTH, axis)), rim)
        for centre, radius in zones[index + 1 :]:
            toward = _across(along(centre, hub, -1), axis)
            reach = 2 * math.hypot(*toward)
            ahead = (math.dist(centre, hub) ** 2 + rim**2 - radius**2) / reach if reach else rim
            if abs(ahead) < rim:
                (x, y, z), (i, j, k) = unit(toward), axis
                foot = along(hub, (x, y, z), ahead)
                aside, half = (y * k - z * j, z * i - x * k, x * j - y * i), rim**2 - ahead**2
                yield from (along(foot, aside, way * math.sqrt(half)) for way in (1, -1))


def _across(way: Vector, axis: Vector) -> Vector:
    return along(way, axis, -sum(map(mul, way, axis, strict=True)))


def _encloses(outer: Zone, inner: Zone) -> bool:
    return math.dist(outer.centre, inner.centre) + inner.radius_km < outer.radius_km


def leave_zones(zones: list[Zone], start: Vector, way: Vector, least_km: float = 0) -> float:
    """How far along a line the first clear point lies, at or beyond `least_km`."""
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


def _height(body: tuple[Orbiting, ...], other: tuple[Orbiting, ...]) -> float:
    """The height above one body that clears another's zone, however near their orbits come."""
    radius = EXCLUSION_DIAMETERS * other[-1].diameter_km
    if body == other:
        return radius
    if body[0] is other[0]:
        body, other = body[1:], other[1:]
    (low, high, rise), (other_low, other_high, other_rise) = _sweep(body), _sweep(other)
    gap = max(0, low - other_high, other_low - high)
    return rise + other_rise + math.sqrt(radius**2 - gap**2) if gap < radius else 0


@lru_cache(4096)
def _sweep(chain: tuple[Orbiting, ...]) -> tuple[float, float, float]:
    """The least and most that it strays from the centre across the ecliptic, and out of it."""
    if not chain:
        return 0, 0, 0
    orbit, (_, moon_high, moon_rise) = chain[0], _sweep(chain[1:])
    tilt, high = math.radians(orbit.inclination), orbit.orbit_km * (1 + orbit.eccentricity)
    low = orbit.orbit_km * (1 - orbit.eccentricity) * math.cos(tilt)
    return low - moon_high, high + moon_high, high * math.sin(tilt) + moon_rise


@lru_cache(512)
def ephemeris(system: StarSystem) -> Ephemeris:
    return Ephemeris(system)


@lru_cache(4096)
def approaches(system: StarSystem) -> Approaches:
    sky = ephemeris(system)
    source = sky.best_source()
    return Approaches(sky.clearance_km(""), sky.clearance_km(source.name) if source else None)
