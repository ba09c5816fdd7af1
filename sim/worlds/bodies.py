"""The planets, belts and moons of an array of systems, fitted to their profiles."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from sim.core.tables import read_table
from sim.worlds.codes import DIAMETER_KM_BY_SIZE
from sim.worlds.orbits import KM_PER_AU, STABLE_SHARE_OF_PERIAPSIS, Orbits, roll_orbits
from sim.worlds.profiles import Profiles
from sim.worlds.seeds import Flags, Floats, Ints, SeededDice, enumerate_counts
from sim.worlds.stars import Stars, Zones, fit_stars

_EARTH_DIAMETER_KM = 12_742
_JUPITER_DIAMETER_KM = 142_838
_EARTH_MASS_SOLAR = 1 / 332_946
_JUPITER_MASS_SOLAR = 317.8 * _EARTH_MASS_SOLAR
_MOST_OTHER_ROCKY_PLANETS = 6
_COLONISING_TECH_LEVEL = 10


class Bodies(Struct, frozen=True, eq=False):
    """Arrays with one entry for each body. A body that is neither a belt nor a giant is rocky."""

    parent: Ints
    """The row in the batch of a planet's or belt's system, or the row of a moon's planet."""
    is_primary: Flags
    is_belt: Flags
    is_giant: Flags
    diameter_km: Floats
    orbits: Orbits
    size: Ints
    hydrographics: Ints
    population: Ints
    icy: Flags


class PlanetarySystems(Struct, frozen=True, eq=False):
    stars: Stars
    planets: Bodies
    """The planets and the belts."""
    moons: Bodies


class _Role(IntEnum):
    PRIMARY = 0
    ROCKY = 1
    GIANT = 2
    BELT = 3


class _Places(NamedTuple):
    system: Ints
    number: Ints
    """The body's index among those of the same role in its system."""
    radius_au: Floats


class _Climate(NamedTuple):
    """The conditions at each body's orbit. A moon shares its planet's."""

    zone: Ints
    """The orbit's zone: 0 is inner, 1 is habitable and 2 is outer."""
    frozen: Flags
    colonised: Flags


class _RockyRadius(Struct):
    size_min: int
    min_earths: float
    max_earths: float


_HABITABLE, _OUTER = 1, 2
_SMALLEST_SIZE_BY_ZONE = np.array([2, 7, 0])
_LARGEST_SIZE_BY_ZONE = np.array([3, 9, 3])
_POPULATION_DM_BY_ZONE = np.array([-2, -1, -3])
_BELT_POPULATION_DM = -3

_RADII = read_table(__file__, "rocky_radii", _RockyRadius)
_RADIUS_SIZES = np.array([row.size_min for row in _RADII])
_MIN_EARTHS = np.array([row.min_earths for row in _RADII])
_MAX_EARTHS = np.array([row.max_earths for row in _RADII])
_PRIMARY_DIAMETER_KM = np.array(DIAMETER_KM_BY_SIZE)


def roll_planetary_systems(system_ids: Ints, seeds: Ints, profiles: Profiles) -> PlanetarySystems:
    """Roll stars and bodies to fit each profile. The ids serve only to find catalogue stars."""
    dice = SeededDice.of(seeds)
    giants = np.maximum(dice.roll("giants") - 2, 1) * (dice.roll("any giants", 2) >= 5)
    belts = np.maximum(dice.roll("belts") - 3, 1)
    # A Size 0 primary world is itself one of the belts, so there is always at least that one.
    belts = np.where(profiles.size == 0, belts - 1, belts * (dice.roll("any belts", 2) >= 4))
    stars = fit_stars(dice, system_ids, giants > 0)

    role, (system, number, radius_au) = _place_planets(dice, stars.zones, giants, belts)
    planet_dice = dice.fork("planet", system, number * len(_Role) + role)
    climate = _Climate(
        zone=1 * (radius_au >= stars.zones.habitable_from_au[system])
        + (radius_au > stars.zones.habitable_to_au[system]),
        frozen=radius_au >= stars.zones.snow_line_au[system],
        colonised=profiles.tech_level[system] >= _COLONISING_TECH_LEVEL,
    )
    orbits = roll_orbits(planet_dice, radius_au, stars.mass_solar()[system])
    planets = _roll_planets(
        planet_dice, system, role, orbits=orbits, climate=climate, profiles=profiles
    )
    return PlanetarySystems(stars, planets, _roll_moons(planet_dice, planets, climate))


def _place_planets(
    dice: SeededDice, zones: Zones, giants: Ints, belts: Ints
) -> tuple[Ints, _Places]:
    """Return the role and orbit of everything that circles a main star."""
    world_au = zones.mid_habitable_au()
    by_role = (
        _Places(*enumerate_counts(np.ones_like(giants)), world_au),
        _place_rocky_planets(dice, zones),
        _space_out(giants, zones.snow_line_au, zones.outer_limit_au),
        _space_out(belts, (world_au + zones.snow_line_au) / 2, zones.outer_limit_au),
    )
    role = np.repeat(np.arange(len(_Role)), [len(places.system) for places in by_role])
    return role, _Places(
        np.concatenate([places.system for places in by_role]),
        np.concatenate([places.number for places in by_role]),
        np.concatenate([places.radius_au for places in by_role]),
    )


def _place_rocky_planets(dice: SeededDice, zones: Zones) -> _Places:
    """Place 1D6 planets alternately inward and outward, and drop any that pass the limits."""
    system, number = enumerate_counts(dice.roll("rocky planets"))
    # Each system's ratios are laid out as steps from its world, on the inner and outer side.
    step, side = np.divmod(number, 2)
    ratios = np.ones((len(dice), _MOST_OTHER_ROCKY_PLANETS // 2, 2))
    ratios[system, step, side] = dice.fork("spacing", system, number).between("ratio", 1.1, 2.0)
    spread = ratios.cumprod(axis=1)[system, step, side]
    radius_au = zones.mid_habitable_au()[system] * np.where(side, spread, 1 / spread)
    kept = (radius_au >= zones.inner_limit_au[system]) & (radius_au <= zones.outer_limit_au[system])
    return _Places(system[kept], number[kept], radius_au[kept])


def _space_out(counts: Ints, first_au: Floats, limit_au: Floats) -> _Places:
    """Space orbits in equal ratios from `first_au`, so that one more would lie at `limit_au`."""
    system, number = enumerate_counts(counts * (first_au <= limit_au))
    span = (limit_au / first_au)[system]
    return _Places(system, number, first_au[system] * span ** (number / counts[system]))


def _roll_planets(
    dice: SeededDice,
    system: Ints,
    role: Ints,
    *,
    orbits: Orbits,
    climate: _Climate,
    profiles: Profiles,
) -> Bodies:
    is_primary, is_giant = role == _Role.PRIMARY, role == _Role.GIANT
    smallest, largest = _SMALLEST_SIZE_BY_ZONE[climate.zone], _LARGEST_SIZE_BY_ZONE[climate.zone]
    size = smallest + (dice.uniform("size") * (largest - smallest + 1)).astype(np.int64)
    size = np.where(is_primary, profiles.size[system], size * (role == _Role.ROCKY))
    is_belt = (role == _Role.BELT) | (is_primary & (size == 0))

    giant_km = 1000 * np.where(
        _is_large_giant(dice),
        40 + 10 * dice.roll("large giant", 2, sides=10),
        20 + 5 * dice.roll("small giant", 2),
    )
    diameter_km = np.where(is_giant, giant_km, _roll_rocky_diameters(dice, size))
    hydrographics = _roll_hydrographics(dice, size, climate)
    population_dm = np.where(is_belt, _BELT_POPULATION_DM, _POPULATION_DM_BY_ZONE[climate.zone])
    population = _roll_populations(dice, population_dm, climate) * ~is_giant
    return Bodies(
        parent=system,
        is_primary=is_primary,
        is_belt=is_belt,
        is_giant=is_giant,
        # The primary world must measure what its profile says.
        diameter_km=np.where(is_primary, _PRIMARY_DIAMETER_KM[size], diameter_km),
        orbits=orbits,
        size=size,
        hydrographics=np.where(is_primary, profiles.hydrographics[system], hydrographics),
        population=np.where(is_primary, profiles.population[system], population),
        icy=climate.frozen & (is_belt | (hydrographics > 0)),
    )


def _roll_moons(planet_dice: SeededDice, planets: Bodies, planet_climate: _Climate) -> Bodies:
    large_giant = _is_large_giant(planet_dice)
    planet, number = enumerate_counts(_roll_moon_counts(planet_dice, planets, large_giant))
    dice = planet_dice.fork("moon", planet, number)
    radii = np.where(
        planets.is_giant[planet], 5 * dice.roll("radii"), 2 * dice.roll("radii", 2, sides=10)
    )
    radius_au = radii * planets.diameter_km[planet] / (2 * KM_PER_AU)
    # A faint dwarf's planets orbit so close that a wide moon's orbit would cross the star.
    kept = radius_au <= STABLE_SHARE_OF_PERIAPSIS * planets.orbits.periapsis_au()[planet]
    planet, radius_au = planet[kept], radius_au[kept]
    dice = planet_dice.fork("moon", planet, number[kept])

    climate = _Climate._make(column[planet] for column in planet_climate)
    # A rocky planet's moon has at most a third of its Size and half of its diameter.
    size = np.where(
        planets.is_giant[planet],
        dice.roll("size") + large_giant[planet],
        (dice.uniform("size") * (planets.size[planet] // 3 + 1)).astype(np.int64),
    )
    hydrographics = _roll_hydrographics(dice, size, climate)
    never = np.zeros(len(dice), dtype=np.bool_)
    return Bodies(
        parent=planet,
        is_primary=never,
        is_belt=never,
        is_giant=never,
        diameter_km=np.minimum(_roll_rocky_diameters(dice, size), planets.diameter_km[planet] / 2),
        orbits=roll_orbits(dice, radius_au, _masses_solar(planets)[planet]),
        size=size,
        hydrographics=hydrographics,
        population=_roll_populations(dice, _POPULATION_DM_BY_ZONE[climate.zone], climate),
        icy=climate.frozen & (hydrographics > 0),
    )


def _is_large_giant(dice: SeededDice) -> Flags:
    return dice.uniform("kind of giant") < 0.5


def _roll_moon_counts(dice: SeededDice, planets: Bodies, large_giant: Flags) -> Ints:
    size = planets.size
    of_giant = dice.roll("moons", 2) + np.where(large_giant, 4, -4)
    of_rocky = (dice.roll("moons") - 4 + (size >= 4) + (size >= 7)) * (size > 0)
    return np.where(planets.is_giant, of_giant, of_rocky).clip(min=0)


def _masses_solar(planets: Bodies) -> Floats:
    """Return the masses, taking giants to be as dense as Jupiter and the rest as Earth."""
    density: Floats = np.where(
        planets.is_giant,
        _JUPITER_MASS_SOLAR / _JUPITER_DIAMETER_KM**3,
        _EARTH_MASS_SOLAR / _EARTH_DIAMETER_KM**3,
    )
    return density * planets.diameter_km**3


def _roll_rocky_diameters(dice: SeededDice, size: Ints) -> Floats:
    band = _RADIUS_SIZES.searchsorted(size, side="right") - 1
    return _EARTH_DIAMETER_KM * dice.between("diameter", _MIN_EARTHS[band], _MAX_EARTHS[band])


def _roll_hydrographics(dice: SeededDice, size: Ints, climate: _Climate) -> Ints:
    """Roll Hydrographics: none in the inner zone, seas in the habitable and ice in the outer."""
    liquid = np.clip(dice.roll("seas", 2) - 7 + size, 0, 10) * (climate.zone == _HABITABLE)
    ice = 2 * (dice.roll("ice") - 1)
    return np.where(climate.zone == _OUTER, ice, liquid) * (size > 1)


def _roll_populations(dice: SeededDice, dm: Ints, climate: _Climate) -> Ints:
    return np.where(climate.colonised, np.maximum(dice.roll("population") + dm, 0), 0)
