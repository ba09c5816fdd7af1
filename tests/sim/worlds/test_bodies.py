import numpy as np
import pytest
from msgspec import Struct
from msgspec.structs import astuple

from sim.worlds.bodies import roll_planetary_systems
from sim.worlds.profiles import roll_profiles
from sim.worlds.stars import STAR_TYPES

SYSTEMS = 30_000
SEEDS = np.arange(SYSTEMS)
KM_PER_AU = 149_597_871
EARTH_KM = 12_742


def roll(seeds):
    return roll_planetary_systems(np.full(len(seeds), 100), seeds, roll_profiles(seeds))


class Survey:
    """A large batch, with the figures that the rules are stated in."""

    def __init__(self):
        self.profiles = roll_profiles(SEEDS)
        self.stars, self.planets, self.moons = astuple(roll(SEEDS))
        planets = self.planets
        types = [STAR_TYPES[index] for index in self.stars.star_type]
        self.mass = np.array([star.mass_solar for star in types])[planets.parent]
        brightness = np.sqrt([star.luminosity_solar for star in types])
        self.au = planets.orbits.radius_au
        self.scaled_au = self.au / brightness[planets.parent]
        self.rocky = ~(planets.is_belt | planets.is_giant | planets.is_primary)
        self.inner, self.outer = self.scaled_au < 0.95, self.scaled_au > 1.3
        self.habitable = ~self.inner & ~self.outer
        # Where neither limit is close enough to drop anything.
        self.roomy = self.stars.zones.outer_limit_au > 10 * brightness
        self.moon_counts = np.bincount(self.moons.parent, minlength=len(self.au))

    def count(self, flags):
        return np.bincount(self.planets.parent[flags], minlength=SYSTEMS)


@pytest.fixture(scope="module")
def survey():
    return Survey()


def assert_distribution(values, weights):
    assert set(values.tolist()) <= set(weights)
    for value, weight in weights.items():
        chance = weight / sum(weights.values())
        assert abs((values == value).mean() - chance) <= 4 * np.sqrt(chance / len(values))


def two_dice(outcome, sides=6):
    faces = range(1, sides + 1)
    outcomes = [outcome(a + b) for a in faces for b in faces]
    return {value: outcomes.count(value) for value in outcomes}


def test_each_system_has_one_primary_world_true_to_its_profile(survey):
    planets, profiles = survey.planets, survey.profiles
    primary = planets.is_primary
    assert planets.parent[primary].tolist() == list(range(SYSTEMS))
    for code in ("size", "hydrographics", "population"):
        assert (getattr(planets, code)[primary] == getattr(profiles, code)).all()
    assert (planets.is_belt[primary] == (profiles.size == 0)).all()
    assert (planets.diameter_km[primary] == np.maximum(1600 * profiles.size, 800)).all()
    assert np.allclose(survey.scaled_au[primary], (0.95 + 1.30) / 2)


def test_everything_orbits_within_the_limits(survey):
    assert (survey.au >= 0.2 * survey.mass).all()
    assert (survey.au <= survey.stars.zones.outer_limit_au[survey.planets.parent]).all()


def test_giants(survey):
    giant = survey.planets.is_giant
    assert_distribution(survey.count(giant), {0: 6, 1: 15, 2: 5, 3: 5, 4: 5})
    assert survey.scaled_au[giant].min() == pytest.approx(5)
    small = two_dice(lambda total: 20 + 5 * total)
    large = two_dice(lambda total: 40 + 10 * total, sides=10)
    both = {km: small.get(km, 0) / 36 + large.get(km, 0) / 100 for km in small | large}
    assert_distribution(survey.planets.diameter_km[giant] / 1000, both)


def test_belts(survey):
    belt = survey.planets.is_belt
    counts, size_0 = survey.count(belt), survey.profiles.size == 0
    assert_distribution(counts[survey.roomy & ~size_0], {0: 3, 1: 22, 2: 5.5, 3: 5.5})
    assert_distribution(counts[survey.roomy & size_0], {1: 4, 2: 1, 3: 1})
    assert (survey.planets.icy[belt] == (survey.scaled_au[belt] >= 5)).all()
    assert survey.scaled_au[belt & ~survey.planets.is_primary].min() == pytest.approx(6.125 / 2)


def test_rocky_planets_alternate_inward_and_outward(survey):
    outward = survey.count(survey.rocky & (survey.scaled_au > 1.125))
    inward = survey.count(survey.rocky & (survey.scaled_au < 1.125))
    assert_distribution(outward[survey.roomy], {0: 1, 1: 2, 2: 2, 3: 1})
    assert (inward <= outward + 1)[survey.roomy].all()

    chain = survey.rocky | survey.planets.is_primary
    order = np.lexsort((survey.au[chain], survey.planets.parent[chain]))
    au, system = survey.au[chain][order], survey.planets.parent[chain][order]
    ratios = (au[1:] / au[:-1])[system[1:] == system[:-1]]
    assert (ratios.min(), ratios.max()) == pytest.approx((1.1, 2.0), abs=0.001)


def test_rocky_sizes_by_zone(survey):
    size = survey.planets.size
    assert_distribution(size[survey.rocky & survey.inner], {2: 1, 3: 1})
    assert_distribution(size[survey.rocky & survey.habitable], {7: 1, 8: 1, 9: 1})
    assert_distribution(size[survey.rocky & survey.outer], {0: 1, 1: 1, 2: 1, 3: 1})


@pytest.mark.parametrize(
    ("sizes", "earths"),
    [((1,), (0.03, 0.18)), ((2, 3), (0.2, 0.4)), ((4, 5, 6), (0.5, 0.7)), ((7,), (0.8, 1.1))],
)
def test_rocky_diameters_by_size(survey, sizes, earths):
    moons = survey.moons
    km = moons.diameter_km[survey.planets.is_giant[moons.parent] & np.isin(moons.size, sizes)]
    assert (km.min() / EARTH_KM, km.max() / EARTH_KM) == pytest.approx(earths, abs=0.001)


def test_orbits(survey):
    orbits = survey.planets.orbits
    assert np.allclose(orbits.period_days / 365.25, np.sqrt(survey.au**3 / survey.mass))
    assert_distribution(orbits.eccentricity == 0, {True: 1, False: 1})
    eccentric = np.quantile(orbits.eccentricity[orbits.eccentricity > 0], [0, 0.5, 1])
    assert eccentric == pytest.approx([0.002, 0.02, 0.25], rel=0.05)
    assert np.quantile(orbits.inclination, [0, 0.5, 1]) == pytest.approx([0, 4, 8], abs=0.05)
    assert np.quantile(orbits.phase, [0, 0.5, 1]) == pytest.approx([0, 180, 360], abs=2)


def test_moon_counts(survey):
    planets, counts = survey.planets, survey.moon_counts
    giant, rocky = planets.is_giant & (survey.au > 0.2), ~planets.is_giant & (survey.au > 0.02)
    small, large = giant & (planets.diameter_km < 60_000), giant & (planets.diameter_km > 80_000)
    assert_distribution(counts[small], two_dice(lambda total: max(total - 4, 0)))
    assert_distribution(counts[large], two_dice(lambda total: total + 4))
    assert_distribution(counts[rocky & np.isin(planets.size, (1, 2, 3))], {0: 4, 1: 1, 2: 1})
    assert_distribution(counts[rocky & np.isin(planets.size, (4, 5, 6))], {0: 3, 1: 1, 2: 1, 3: 1})
    assert_distribution(counts[rocky & (planets.size >= 7)], {0: 2, 1: 1, 2: 1, 3: 1, 4: 1})
    assert not counts[planets.is_belt].any()


def test_moon_sizes_and_orbits(survey):
    moons = survey.moons
    of_giant = survey.planets.is_giant[moons.parent]
    planet_km = survey.planets.diameter_km[moons.parent]
    radii = np.round(moons.orbits.radius_au * KM_PER_AU / (planet_km / 2), 6)
    assert_distribution(radii[of_giant], dict.fromkeys(range(5, 31, 5), 1))
    assert_distribution(radii[~of_giant], two_dice(lambda total: 2 * total, sides=10))
    assert_distribution(moons.size[of_giant & (planet_km < 60_000)], dict.fromkeys(range(1, 7), 1))
    assert_distribution(moons.size[of_giant & (planet_km > 80_000)], dict.fromkeys(range(2, 8), 1))
    assert (moons.diameter_km <= planet_km / 2).all()


def test_hydrographics(survey):
    planets = survey.planets
    icy = planets.hydrographics[survey.rocky & survey.outer & (planets.size > 1)]
    assert_distribution(icy, dict.fromkeys(range(0, 11, 2), 1))
    assert not planets.hydrographics[survey.rocky & survey.inner].any()
    assert not planets.hydrographics[planets.size <= 1].any()
    assert not survey.moons.hydrographics[survey.moons.size <= 1].any()


def test_secondary_populations_need_tl_10(survey):
    planets, people = survey.planets, survey.planets.population
    tech_level = survey.profiles.tech_level[planets.parent]
    rocky, belt = survey.rocky, planets.is_belt & ~planets.is_primary
    assert not people[(tech_level < 10) & ~planets.is_primary].any()
    assert not survey.moons.population[tech_level[survey.moons.parent] < 10].any()
    assert not people[planets.is_giant].any()

    able = tech_level == 10
    assert_distribution(people[able & rocky & survey.habitable], dict.fromkeys(range(6), 1))
    assert_distribution(people[able & rocky & survey.inner], {0: 2, 1: 1, 2: 1, 3: 1, 4: 1})
    assert_distribution(people[able & rocky & survey.outer], {0: 3, 1: 1, 2: 1, 3: 1})
    assert_distribution(people[able & belt], {0: 3, 1: 1, 2: 1, 3: 1})


def columns(arrays):
    for column in astuple(arrays):
        yield from columns(column) if isinstance(column, Struct) else [column]


def contents(rolled, row):
    """Everything about one system, less the row numbers, which come first in each group."""
    planets = rolled.planets.parent == row
    groups = [
        (rolled.stars.companions, rolled.stars.companions.system == row),
        (rolled.planets, planets),
        (rolled.moons, planets[rolled.moons.parent]),
    ]
    values = [[column[own].tolist() for column in columns(group)][1:] for group, own in groups]
    return rolled.stars.star_type[row], values


def test_a_seed_gives_the_same_system_in_any_batch():
    seeds = np.random.default_rng(1).integers(-(2**63), 2**63, 100)
    together, backwards = roll(seeds), roll(seeds[::-1])
    for row, seed in enumerate(seeds):
        alone = contents(roll(np.array([seed])), 0)
        assert alone == contents(together, row) == contents(backwards, len(seeds) - 1 - row)
