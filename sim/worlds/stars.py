"""The stars of an array of systems, and the zones in which they let planets orbit."""

from itertools import count, product

import numpy as np
from msgspec import Struct

from sim.core.tables import read_table
from sim.worlds.catalogue import CATALOGUE
from sim.worlds.orbits import KM_PER_AU, STABLE_SHARE_OF_PERIAPSIS, Orbits, roll_orbits
from sim.worlds.seeds import Flags, Floats, Ints, SeededDice, enumerate_counts

_SUN_DIAMETER_KM = 1_392_700
_SUN_KELVIN = 5778
_SUBTYPES = 10


class StarType(Struct, frozen=True):
    spectral_type: str
    mass_solar: float
    luminosity_solar: float
    radius_solar: float

    @property
    def diameter_km(self) -> int:
        return round(self.radius_solar * _SUN_DIAMETER_KM)


class Companions(Struct, frozen=True, eq=False):
    system: Ints
    """The row of each one's system in the batch."""
    star_type: Ints
    orbits: Orbits


class Zones(Struct, frozen=True, eq=False):
    """Distances from each system's main star."""

    inner_limit_au: Floats
    habitable_from_au: Floats
    habitable_to_au: Floats
    snow_line_au: Floats
    outer_limit_au: Floats

    def mid_habitable_au(self) -> Floats:
        return (self.habitable_from_au + self.habitable_to_au) / 2


class Stars(Struct, frozen=True, eq=False):
    star_type: Ints
    """The index into `STAR_TYPES` of each system's main star."""
    companions: Companions
    zones: Zones

    def mass_solar(self) -> Floats:
        return _MASS[self.star_type]


class _SpectralClass(Struct):
    letter: str
    percent: int
    single_percent: int
    double_percent: int


class _Kind(Struct):
    percent: int
    sequence: str
    luminosity_factor: int
    notation: str


class _Anchor(Struct):
    """A star with known figures, from which the types near it are interpolated."""

    sequence: str
    step: int
    """The count of subtypes from the sequence's start. On the main one, O0 is 0 and M9 is 69."""
    kelvin: float
    mass_solar: float
    luminosity_solar: float


class _CompanionOrbit(Struct):
    percent: int
    min_au: float
    max_au: float


_CLASSES = read_table(__file__, "spectral_classes", _SpectralClass)
_KINDS = read_table(__file__, "star_kinds", _Kind)
_ANCHORS = read_table(__file__, "star_sequences", _Anchor)
_COMPANION_ORBITS = read_table(__file__, "companion_orbits", _CompanionOrbit)


def _types_of(kind: _Kind) -> list[StarType]:
    """Return a type for each class and subtype, interpolated geometrically between anchors."""
    anchors = [anchor for anchor in _ANCHORS if anchor.sequence == kind.sequence]
    known = [anchor.step for anchor in anchors]
    # A dwarf's sequence is only ten subtypes long, so it repeats for every class.
    steps = np.arange(len(_CLASSES) * _SUBTYPES) % (known[-1] + 1)
    logs = np.log([(a.kelvin, a.mass_solar, a.luminosity_solar) for a in anchors])
    kelvin, mass, luminosity = (np.exp(np.interp(steps, known, column)) for column in logs.T)
    luminosity *= kind.luminosity_factor
    radius = np.sqrt(luminosity) * (_SUN_KELVIN / kelvin) ** 2
    names = [
        kind.notation.format(letter=row.letter, subtype=subtype)
        for row, subtype in product(_CLASSES, range(_SUBTYPES))
    ]
    return list(
        map(StarType, names, mass.tolist(), luminosity.tolist(), radius.tolist(), strict=True)
    )


CATALOGUE_TYPES = tuple(
    StarType(star.spectral_type, star.mass_solar, star.luminosity(), star.radius())
    for star in CATALOGUE
)
STAR_TYPES = (*(star_type for kind in _KINDS for star_type in _types_of(kind)), *CATALOGUE_TYPES)
"""Every star that can be rolled, by kind, class and subtype; then the catalogue's, by id."""

_FIRST_CATALOGUE_TYPE = len(STAR_TYPES) - len(CATALOGUE)
_MASS = np.array([star.mass_solar for star in STAR_TYPES])
_LUMINOSITY = np.array([star.luminosity_solar for star in STAR_TYPES])
_DIAMETER_AU = np.array([star.diameter_km / KM_PER_AU for star in STAR_TYPES])
_SINGLE_PERCENT = np.array([row.single_percent for row in _CLASSES])
_DOUBLE_PERCENT = np.array([row.double_percent for row in _CLASSES])
_COMPANION_MIN_AU = np.array([row.min_au for row in _COMPANION_ORBITS])
_COMPANION_MAX_AU = np.array([row.max_au for row in _COMPANION_ORBITS])


def fit_stars(dice: SeededDice, system_ids: Ints, has_giants: Flags) -> Stars:
    """Give each system stars with room for its primary world, and for its giants if any.

    A catalogue system keeps its real star, alone. Any other is rerolled until it fits.
    """
    listed = system_ids <= len(CATALOGUE)
    attempts = np.zeros(len(dice), dtype=np.int64)
    unfit = np.flatnonzero(~listed)
    for attempt in count():
        if not len(unfit):
            break
        attempts[unfit] = attempt
        zones = roll_stars(dice.fork("stars", unfit, attempt)).zones
        world_au = zones.mid_habitable_au()
        farthest_au = np.where(has_giants[unfit], zones.snow_line_au, world_au)
        unfit = unfit[(world_au < zones.inner_limit_au) | (farthest_au > zones.outer_limit_au)]

    # Rolling the accepted attempts again is simpler than splicing them together.
    accepted = dice.fork("stars", np.arange(len(dice)), attempts)
    star_type, companion_counts = _roll_main_stars(accepted)
    star_type[listed] = _FIRST_CATALOGUE_TYPE + system_ids[listed] - 1
    stars = _with_companions(accepted, star_type, companion_counts * ~listed)
    # The faintest real dwarfs are habitable only inside the usual limit, so move the limit in.
    zones = stars.zones
    zones.inner_limit_au[listed] = np.minimum(zones.inner_limit_au, zones.habitable_from_au)[listed]
    return stars


def roll_stars(dice: SeededDice) -> Stars:
    """Roll each system's stars once, whether or not they leave room for planets."""
    return _with_companions(dice, *_roll_main_stars(dice))


def _roll_main_stars(dice: SeededDice) -> tuple[Ints, Ints]:
    """Roll each main star's type and its number of companions."""
    star_type, spectral_class = _roll_types(dice)
    percentile = dice.between("companions", 0, 100) - _SINGLE_PERCENT[spectral_class]
    return star_type, 1 * (percentile >= 0) + (percentile >= _DOUBLE_PERCENT[spectral_class])


def _roll_types(dice: SeededDice) -> tuple[Ints, Ints]:
    """Roll each star's type, and return it with the index of its spectral class."""
    kind = dice.choose("kind", [row.percent for row in _KINDS])
    spectral_class = dice.choose("class", [row.percent for row in _CLASSES])
    subtype = dice.roll("subtype", sides=_SUBTYPES) - 1
    return (kind * len(_CLASSES) + spectral_class) * _SUBTYPES + subtype, spectral_class


def _with_companions(dice: SeededDice, star_type: Ints, counts: Ints) -> Stars:
    system, number = enumerate_counts(counts)
    companions = _roll_companions(dice.fork("companion", system, number), system, star_type[system])
    mass, brightness = _MASS[star_type], np.sqrt(_LUMINOSITY[star_type])
    outer_limit_au = 40 * mass
    stable_au = STABLE_SHARE_OF_PERIAPSIS * companions.orbits.periapsis_au()
    np.minimum.at(outer_limit_au, system, stable_au)
    zones = Zones(0.2 * mass, 0.95 * brightness, 1.3 * brightness, 5 * brightness, outer_limit_au)
    return Stars(star_type, companions, zones)


def _roll_companions(dice: SeededDice, system: Ints, main_type: Ints) -> Companions:
    rolled, _ = _roll_types(dice)
    # The main star is the heaviest: a companion that would outweigh it is its twin instead.
    star_type = np.where(_MASS[rolled] > _MASS[main_type], main_type, rolled)
    band = dice.choose("distance", [row.percent for row in _COMPANION_ORBITS])
    radius_au = dice.between("orbit", _COMPANION_MIN_AU[band], _COMPANION_MAX_AU[band])
    # A giant star can be wider than the orbit rolled.
    radius_au = np.maximum(radius_au, _DIAMETER_AU[main_type] + _DIAMETER_AU[star_type])
    orbits = roll_orbits(dice, radius_au, _MASS[main_type] + _MASS[star_type])
    return Companions(system, star_type, orbits)
