"""The named stars and bodies of one system.

These are functions of an immutable `StarSystem`, so their caches stay valid after a rollback.
"""

from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from string import ascii_lowercase

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from sim.core.tables import read_table
from sim.worlds.atlas import SOL, StarSystem
from sim.worlds.bodies import Bodies, PlanetarySystems, roll_planetary_systems
from sim.worlds.orbits import KM_PER_AU, Orbits
from sim.worlds.profiles import Profiles
from sim.worlds.stars import CATALOGUE_TYPES, STAR_TYPES, StarType

_NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI")


class BodyKind(StrEnum):
    PLANET = "planet"
    DWARF_PLANET = "dwarf_planet"
    GAS_GIANT = "gas_giant"
    BELT = "belt"
    MOON = "moon"


class Orbiting(Struct, frozen=True, kw_only=True):
    """The fields that stars and bodies share. The main star is the centre, with an orbit of 0."""

    name: str
    diameter_km: float
    """The diameter. A belt has that of its largest rock."""
    orbit_km: int = 0
    """The semi-major axis."""
    period_days: float = 0.0
    eccentricity: float = 0.0
    inclination: float = 0.0
    """The orbit's tilt from the ecliptic, in degrees."""
    phase: float = 0.0
    """The mean anomaly on day 0, in degrees."""


class Star(Orbiting, frozen=True, kw_only=True):
    spectral_type: str
    mass_solar: float
    luminosity_solar: float


class Body(Orbiting, frozen=True, kw_only=True):
    kind: BodyKind
    parent: str
    """The name of the star or planet it orbits."""
    size: int = 0
    """The Size code; 0 for belts and gas giants."""
    hydrographics: int = 0
    population: int = 0
    icy: bool = False
    is_primary: bool = False

    @property
    def wilderness_fuel(self) -> bool:
        """Whether water or ice may be collected here as fuel. Skimming a giant does not count."""
        if self.kind is BodyKind.BELT:
            return self.icy
        return self.hydrographics > 0 and self.population == 0


class PlanetarySystem(Struct, frozen=True):
    stars: tuple[Star, ...]
    """The main star, then its companions outward."""
    bodies: tuple[Body, ...]
    """The planets and belts outward from the main star, each followed by its moons."""

    @property
    def primary_world(self) -> Body:
        return next(body for body in self.bodies if body.is_primary)


@lru_cache(512)
def planetary_system(system: StarSystem) -> PlanetarySystem:
    if system.id == SOL:
        sun = _star("Sun", CATALOGUE_TYPES[0])
        return PlanetarySystem((sun,), tuple(read_table(__file__, "sol", Body)))
    rolled = roll_planetary_systems(
        np.array([system.id]), np.array([system.seed]), Profiles.of([system.profile])
    )
    return PlanetarySystem(tuple(_stars(system.name, rolled)), tuple(_bodies(system.name, rolled)))


def _stars(name: str, rolled: PlanetarySystems) -> Iterator[Star]:
    yield _star(name, STAR_TYPES[rolled.stars.star_type[0]])
    companions = rolled.stars.companions
    for letter, row in zip("BC", companions.orbits.radius_au.argsort(kind="stable"), strict=False):
        star = _star(f"{name} {letter}", STAR_TYPES[companions.star_type[row]])
        yield replace(star, **_orbit(companions.orbits, row))


def _star(name: str, star_type: StarType) -> Star:
    return Star(
        name=name,
        diameter_km=star_type.diameter_km,
        spectral_type=star_type.spectral_type,
        mass_solar=star_type.mass_solar,
        luminosity_solar=star_type.luminosity_solar,
    )


def _bodies(star: str, rolled: PlanetarySystems) -> Iterator[Body]:
    """Yield the named bodies. Planets and belts are numbered separately, and moons lettered."""
    planets, moons = rolled.planets, rolled.moons
    planet_numerals, belt_numerals = iter(_NUMERALS), iter(_NUMERALS)
    moons_outward = moons.orbits.radius_au.argsort(kind="stable")
    for row in planets.orbits.radius_au.argsort(kind="stable"):
        if planets.is_belt[row]:
            name, kind = f"{star} Belt {next(belt_numerals)}", BodyKind.BELT
        else:
            name = f"{star} {next(planet_numerals)}"
            kind = BodyKind.GAS_GIANT if planets.is_giant[row] else BodyKind.PLANET
        yield _body(name, kind, star, planets, row)
        own_moons = moons_outward[moons.parent[moons_outward] == row]
        for letter, moon in zip(ascii_lowercase, own_moons, strict=False):
            yield _body(f"{name}-{letter}", BodyKind.MOON, name, moons, moon)


def _body(name: str, kind: BodyKind, parent: str, bodies: Bodies, row: int) -> Body:
    body = Body(
        name=name,
        kind=kind,
        parent=parent,
        diameter_km=round(bodies.diameter_km.item(row)),
        size=bodies.size.item(row),
        hydrographics=bodies.hydrographics.item(row),
        population=bodies.population.item(row),
        icy=bodies.icy.item(row),
        is_primary=bodies.is_primary.item(row),
    )
    return replace(body, **_orbit(bodies.orbits, row))


def _orbit(orbits: Orbits, row: int) -> dict[str, float]:
    return {
        "orbit_km": round(orbits.radius_au.item(row) * KM_PER_AU),
        "period_days": orbits.period_days.item(row),
        "eccentricity": orbits.eccentricity.item(row),
        "inclination": orbits.inclination.item(row),
        "phase": orbits.phase.item(row),
    }
