import re

import numpy as np
import pytest

from sim.worlds.seeds import SeededDice
from sim.worlds.stars import CATALOGUE_TYPES, STAR_TYPES, fit_stars, roll_stars

SYSTEMS = 100_000
DICE = SeededDice.of(np.arange(SYSTEMS))
MASS = np.array([star.mass_solar for star in STAR_TYPES])
LUMINOSITY = np.array([star.luminosity_solar for star in STAR_TYPES])


@pytest.fixture(scope="module")
def first_rolls():
    return roll_stars(DICE)


def typed(stars, pattern):
    matches = np.array([bool(re.fullmatch(pattern, star.spectral_type)) for star in STAR_TYPES])
    return matches[stars.star_type]


def assert_percent(flags, percent):
    chance = percent / 100
    assert abs(flags.mean() - chance) < 4 * np.sqrt(chance * (1 - chance) / len(flags))


def star_type(name):
    return next(star for star in STAR_TYPES if star.spectral_type == name)


def test_kinds_of_star(first_rolls):
    for pattern, percent in {r".\dV": 90, r".\dIV": 4, r".\dIII": 3, r"D\d": 2, r"T\d": 1}.items():
        assert_percent(typed(first_rolls, pattern), percent)


def test_spectral_classes_and_subtypes(first_rolls):
    main_sequence = typed(first_rolls, r".\dV")
    for letter, percent in zip("MKGFABO", (80, 8, 6, 3, 1, 1, 1), strict=True):
        assert_percent(typed(first_rolls, f"{letter}.*")[main_sequence], percent)
    for subtype in range(10):
        assert_percent(typed(first_rolls, f".{subtype}.*"), 10)


@pytest.mark.parametrize(
    ("letters", "percents"), [("M", (69, 29, 2)), ("FGK", (45, 54, 1)), ("OBA", (10, 80, 10))]
)
def test_companion_counts(first_rolls, letters, percents):
    counts = np.bincount(first_rolls.companions.system, minlength=SYSTEMS)
    counts = counts[typed(first_rolls, f"[{letters}].*")]
    for companions, percent in enumerate(percents):
        assert_percent(counts == companions, percent)


def test_companion_orbits(first_rolls):
    companions = first_rolls.companions
    au = companions.orbits.radius_au[typed(first_rolls, r"M\dV")[companions.system]]
    for low, high, percent in [(0, 0.4, 10), (0.5, 5.5, 20), (10, 100, 20), (100, 550, 30)]:
        assert_percent((au >= low) & (au < high), percent)
    assert_percent((au >= 600) & (au <= 6000), 20)
    assert (MASS[companions.star_type] <= MASS[first_rolls.star_type][companions.system]).all()


@pytest.mark.parametrize(
    ("name", "kelvin", "mass", "luminosity"),
    [
        ("O0V", 50_000, 100, 1_240_000),
        ("G0V", 6000, 1.1, 1.72),
        ("G0IV", 6000, 1.1, 1.72 * 3),
        ("G0III", 6000, 1.1, 1.72 * 100),
        ("G5V", (6000 * 4900) ** 0.5, (1.1 * 0.8) ** 0.5, (1.72 * 0.54) ** 0.5),
        ("M5V", 2667, 0.2, 0.00624),
        ("M9V", 2000, 0.1, 0.00315),
        ("D0", 100_000, 1.1, 6.91),
        ("D9", 5600, 0.1, 0.000067),
    ],
)
def test_the_star_table(name, kelvin, mass, luminosity):
    star = star_type(name)
    radius = luminosity**0.5 * (5778 / kelvin) ** 2
    found = (star.mass_solar, star.luminosity_solar, star.radius_solar)
    assert found == pytest.approx((mass, luminosity, radius))


@pytest.mark.parametrize(
    ("system_id", "radius", "luminosity"),
    [
        (2, 1.22, 1.519),
        (6, 0.10, 0.00001),
        (8, 0.09, 0.00001),
        (21, 1.15 * 0.115, 0.23 * 0.115**2.3),
        (26, 0.0123, 0.0005),
    ],
)
def test_catalogue_blanks_are_estimated(system_id, radius, luminosity):
    star = CATALOGUE_TYPES[system_id - 1]
    assert (star.radius_solar, star.luminosity_solar) == pytest.approx((radius, luminosity))


def test_fitted_stars_leave_room_for_the_world_and_any_giants():
    has_giants = np.arange(SYSTEMS) % 2 == 0
    stars = fit_stars(DICE, np.arange(SYSTEMS) + 44, has_giants)
    mass, brightness = MASS[stars.star_type], np.sqrt(LUMINOSITY[stars.star_type])
    limit = 40 * mass
    orbits = stars.companions.orbits
    periapses = orbits.radius_au * (1 - orbits.eccentricity)
    for system, periapsis in zip(stars.companions.system, periapses, strict=True):
        limit[system] = min(limit[system], 0.3 * periapsis)

    assert np.allclose(stars.zones.outer_limit_au, limit)
    assert (0.2 * mass <= 1.125 * brightness).all()
    assert (1.125 * brightness <= limit).all()
    assert (5 * brightness <= limit)[has_giants].all()
    assert not (5 * brightness <= limit)[~has_giants].all()
