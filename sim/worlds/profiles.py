"""The Universal World Profile, and rolling it for an array of seeds.

Rulebook: Universal World Profile, through Technology Level.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from sim.core.tables import read_table
from sim.worlds.seeds import Flags, Ints, SeededDice, Texts

# Only TL passes F. By tradition the digits skip I, which looks like 1.
_DIGITS = "0123456789ABCDEFGHJKLMN"


class Profile(Struct, frozen=True):
    starport: str
    size: int
    atmosphere: int
    hydrographics: int
    population: int
    government: int
    law: int
    tech_level: int
    population_multiplier: int

    @property
    def uwp(self) -> str:
        """The compact notation, such as A867945-D."""
        physical = (self.size, self.atmosphere, self.hydrographics)
        social = (self.population, self.government, self.law)
        codes = "".join(_DIGITS[code] for code in physical + social)
        return f"{self.starport}{codes}-{_DIGITS[self.tech_level]}"

    @property
    def inhabitants(self) -> int:
        return int(self.population_multiplier * 10**self.population)


class Profiles(Struct, frozen=True, eq=False):
    """Many profiles, as one array for each field of `Profile`."""

    starport: Texts
    size: Ints
    atmosphere: Ints
    hydrographics: Ints
    population: Ints
    government: Ints
    law: Ints
    tech_level: Ints
    population_multiplier: Ints

    @classmethod
    def of(cls, profiles: Sequence[Profile]) -> Profiles:
        return cls(*map(np.array, zip(*map(astuple, profiles), strict=True)))

    def columns(self) -> list[list[Any]]:
        """Return each field's values as a list of plain Python objects."""
        return [column.tolist() for column in astuple(self)]

    def __iter__(self) -> Iterator[Profile]:
        return map(Profile, *self.columns(), strict=True)


class _StarportRoll(Struct):
    starport: str
    roll_min: int | None = None


_WORST_FIRST = read_table(__file__, "starports", _StarportRoll)[::-1]
_STARPORTS = np.array([row.starport for row in _WORST_FIRST])
_STARPORT_THRESHOLDS = np.array([row.roll_min for row in _WORST_FIRST[1:]])


def roll_profiles(seeds: Ints, unsettled: Flags | bool = False) -> Profiles:
    """Roll the primary world of each seed's system. An unsettled one has Population 0."""
    dice = SeededDice.of(seeds)
    size = dice.roll("size", 2) - 2
    atmosphere = np.clip(dice.roll("atmosphere", 2) - 7 + size, 0, 15)
    hydrographics = dice.roll("hydrographics", 2) - 7 + size + hydrographics_dm(atmosphere)
    hydrographics = np.clip(hydrographics, 0, 10) * (size > 1)
    population = dice.roll("population", 2) - 2 + population_dm(size, atmosphere, hydrographics)
    population = np.where(unsettled, 0, np.clip(population, 0, 10))
    inhabited = population > 0

    starport = starport_class(dice.roll("starport", 2) - 7 + population)
    government = np.clip(dice.roll("government", 2) - 7 + population, 0, 15) * inhabited
    law = np.clip(dice.roll("law", 2) - 7 + government, 0, 15) * (government > 0)
    tech_level = np.maximum(
        dice.roll("tech level")
        + tech_level_dm(
            starport,
            size=size,
            atmosphere=atmosphere,
            hydrographics=hydrographics,
            population=population,
            government=government,
        ),
        minimum_tech_level(atmosphere, hydrographics, population),
    )
    # The rulebook gives only the range; the roll is the Cepheus Engine SRD's.
    multiplier = np.maximum(dice.roll("population multiplier", 2) - 2, 1)
    return Profiles(
        starport=starport,
        size=size,
        atmosphere=atmosphere,
        hydrographics=hydrographics,
        population=population,
        government=government,
        law=law,
        tech_level=tech_level * inhabited,
        population_multiplier=multiplier * inhabited,
    )


def hydrographics_dm(atmosphere: Ints) -> Ints:
    return np.select([atmosphere <= 1, _within(atmosphere, 10, 12), atmosphere == 14], [-4, -4, -2])


def population_dm(size: Ints, atmosphere: Ints, hydrographics: Ints) -> Ints:
    dm: Ints = (
        -1 * (size <= 2)
        - 2 * (atmosphere >= 10)
        + 3 * (atmosphere == 6)
        + 1 * ((atmosphere == 5) | (atmosphere == 8))
        - 2 * ((hydrographics == 0) & (atmosphere < 3))
    )
    return dm


def starport_class(total: Ints) -> Texts:
    classes: Texts = _STARPORTS[_STARPORT_THRESHOLDS.searchsorted(total, side="right")]
    return classes


def tech_level_dm(
    starport: Texts,
    *,
    size: Ints,
    atmosphere: Ints,
    hydrographics: Ints,
    population: Ints,
    government: Ints,
) -> Ints:
    dm: Ints = (
        6 * (starport == "A")
        + 4 * (starport == "B")
        + 2 * (starport == "C")
        - 4 * (starport == "X")
        + 2 * (size <= 1)
        + 1 * _within(size, 2, 4)
        + 1 * ((atmosphere <= 3) | (atmosphere >= 10))
        + 1 * ((hydrographics == 0) | (hydrographics == 9))
        + 2 * (hydrographics == 10)
        + 1 * (_within(population, 1, 5) | (population == 9))
        + 2 * (population == 10)
        + 1 * ((government == 0) | (government == 5))
        + 2 * (government == 7)
        - 2 * _within(government, 13, 14)
    )
    return dm


def minimum_tech_level(atmosphere: Ints, hydrographics: Ints, population: Ints) -> Ints:
    """Return the least TL that keeps an inhabited world's people alive."""
    unbreathable = (
        (atmosphere <= 3)
        | _within(atmosphere, 10, 12)
        | (_within(atmosphere, 13, 14) & (hydrographics == 10))
    )
    tainted = (atmosphere == 4) | (atmosphere == 7) | (atmosphere == 9)
    crowded_desert_or_ocean = ((hydrographics == 0) | (hydrographics == 10)) & (population >= 6)
    return np.select([unbreathable, tainted, crowded_desert_or_ocean], [7, 5, 4], 0)


def _within(codes: Ints, low: int, high: int) -> Flags:
    return (codes >= low) & (codes <= high)
