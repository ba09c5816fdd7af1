"""The array generator against a plain reading of the rulebook, one world at a time."""

from collections import Counter, defaultdict
from functools import cache
from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.stats import chisquare

from sim.worlds import profiles
from sim.worlds.catalogue import EARTH
from sim.worlds.profiles import Profile, Profiles, roll_profiles

WORLDS = 400_000
TWO_DICE = {total: (6 - abs(total - 7)) / 36 for total in range(2, 13)}


@cache
def two_dice(dm, highest):
    chances = defaultdict(float)
    for total, chance in TWO_DICE.items():
        chances[min(max(total + dm, 0), highest)] += chance
    return list(chances.items())


def hydrographics_dm(atmosphere):
    return {0: -4, 1: -4, 10: -4, 11: -4, 12: -4, 14: -2}.get(atmosphere, 0)


def population_dm(size, atmosphere, hydrographics):
    dm = {5: 1, 6: 3, 8: 1}.get(atmosphere, 0)
    if size in (0, 1, 2):
        dm -= 1
    if atmosphere >= 10:
        dm -= 2
    if hydrographics == 0 and atmosphere < 3:
        dm -= 2
    return dm


def starport_class(total):
    return "XXXEEDDCCBBA"[min(max(total, 0), 11)]


def physical_tech_dm(size, atmosphere, hydrographics):
    return (
        {0: 2, 1: 2, 2: 1, 3: 1, 4: 1}.get(size, 0)
        + (0 if atmosphere in range(4, 10) else 1)
        + {0: 1, 9: 1, 10: 2}.get(hydrographics, 0)
    )


def social_tech_dm(starport, population, government):
    return (
        {"A": 6, "B": 4, "C": 2, "X": -4}.get(starport, 0)
        + {1: 1, 2: 1, 3: 1, 4: 1, 5: 1, 9: 1, 10: 2}.get(population, 0)
        + {0: 1, 5: 1, 7: 2, 13: -2, 14: -2}.get(government, 0)
    )


def minimum_tech_level(atmosphere, hydrographics, population):
    minimums = [0]
    if hydrographics in (0, 10) and population >= 6:
        minimums.append(4)
    if atmosphere in (4, 7, 9):
        minimums.append(5)
    if atmosphere in (0, 1, 2, 3, 10, 11, 12) or (atmosphere in (13, 14) and hydrographics == 10):
        minimums.append(7)
    return max(minimums)


def worlds():
    """Each Size, Atmosphere, Hydrographics and Population, with its chance."""
    for size, a in two_dice(-2, 10):
        for air, b in two_dice(size - 7, 15):
            seas = two_dice(size - 7 + hydrographics_dm(air), 10) if size > 1 else [(0, 1)]
            for water, c in seas:
                for people, d in two_dice(population_dm(size, air, water) - 2, 10):
                    yield size, air, water, people, a * b * c * d


def societies(population):
    """Each Starport and Government for a Population, with its chance."""
    governments = two_dice(population - 7, 15) if population else [(0, 1)]
    for (total, a), (government, b) in product(TWO_DICE.items(), governments):
        yield starport_class(total - 7 + population), government, a * b


@pytest.fixture(scope="module")
def exact():
    """For each group of fields, the chance of every combination of their values."""
    chances = defaultdict(lambda: defaultdict(float))
    tech_cases = defaultdict(float)
    for size, air, water, people, chance in worlds():
        chances["size",][size,] += chance
        chances["atmosphere",][air,] += chance
        chances["hydrographics",][water,] += chance
        chances["population",][people,] += chance
        chances["size", "atmosphere", "hydrographics", "population"][size, air, water, people] = (
            chance
        )
        minimum = minimum_tech_level(air, water, people)
        tech_cases[people, physical_tech_dm(size, air, water), minimum] += chance

    for (people, physical_dm, minimum), a in tech_cases.items():
        for starport, government, b in societies(people):
            chances["starport",][starport,] += a * b
            chances["government",][government,] += a * b
            chances["population", "starport", "government"][people, starport, government] += a * b
            dm = physical_dm + social_tech_dm(starport, people, government)
            for die in range(1, 7):
                level = max(die + dm, minimum) if people else 0
                chances["tech_level",][level,] += a * b / 6
                chances["starport", "tech_level"][starport, level] += a * b / 6

    for (government,), a in chances["government",].items():
        for law, b in two_dice(government - 7, 15) if government else [(0, 1)]:
            chances["law",][law,] += a * b
            chances["government", "law"][government, law] += a * b

    for (people,), a in chances["population",].items():
        for roll, b in two_dice(-2, 10):
            multiplier = max(roll, 1) if people else 0
            chances["population", "population_multiplier"][people, multiplier] += a * b
    return chances


@pytest.fixture(scope="module")
def rolled():
    # Consecutive seeds are the hardest case for the hash.
    return roll_profiles(np.arange(WORLDS))


@pytest.mark.parametrize(
    "fields",
    [
        "size",
        "atmosphere",
        "hydrographics",
        "population",
        "starport",
        "government",
        "law",
        "tech_level",
        "size atmosphere hydrographics population",
        "population starport government",
        "government law",
        "starport tech_level",
        "population population_multiplier",
    ],
)
def test_codes_follow_the_exact_dice_distribution(exact, rolled, fields):
    names = tuple(fields.split())
    chances = exact[names]
    seen = Counter(zip(*(getattr(rolled, name).tolist() for name in names), strict=True))
    assert sum(chances.values()) == pytest.approx(1)
    assert set(seen) <= set(chances)

    # Chi-square needs rare outcomes pooled.
    observed, expected = Counter(), Counter()
    for outcome, chance in chances.items():
        cell = outcome if chance * WORLDS >= 10 else "rare"
        observed[cell] += seen[outcome]
        expected[cell] += chance * WORLDS
    assert chisquare(list(observed.values()), list(expected.values())).pvalue > 0.001


def assert_agrees(on_arrays, on_values, *ranges):
    cases = list(product(*ranges))
    columns = map(np.array, zip(*cases, strict=True))
    assert on_arrays(*columns).tolist() == [on_values(*case) for case in cases]


def test_hydrographics_modifier_for_every_atmosphere():
    assert_agrees(profiles.hydrographics_dm, hydrographics_dm, range(16))


def test_population_modifier_for_every_world():
    assert_agrees(profiles.population_dm, population_dm, range(11), range(16), range(11))


def test_starport_class_for_every_total():
    assert_agrees(profiles.starport_class, starport_class, range(-5, 16))


def test_tech_level_modifier_for_every_code():
    def plain(starport, size, air, water, people, government):
        return physical_tech_dm(size, air, water) + social_tech_dm(starport, people, government)

    def on_arrays(starport, size, air, water, people, government):
        return profiles.tech_level_dm(
            starport,
            size=size,
            atmosphere=air,
            hydrographics=water,
            population=people,
            government=government,
        )

    every_physical_code = "D", range(11), range(16), range(11), [6], [1]
    every_social_code = "ABCDEX", [8], [6], [7], range(1, 11), range(16)
    assert_agrees(on_arrays, plain, *every_physical_code)
    assert_agrees(on_arrays, plain, *every_social_code)


def test_minimum_tech_level_for_every_environment():
    assert_agrees(
        profiles.minimum_tech_level, minimum_tech_level, range(16), range(11), range(1, 11)
    )


def test_uninhabited_worlds_have_no_society(rolled):
    empty = rolled.population == 0
    assert empty.any()
    for codes in (rolled.government, rolled.law, rolled.tech_level, rolled.population_multiplier):
        assert not codes[empty].any()


def test_a_seed_gives_the_same_profile_in_any_batch():
    seeds = np.random.default_rng(1).integers(-(2**63), 2**63, 100)
    together = list(roll_profiles(seeds))
    assert list(roll_profiles(seeds[::-1])) == together[::-1]
    assert list(roll_profiles(seeds[3::7])) == together[3::7]
    assert [next(iter(roll_profiles(np.array([seed])))) for seed in seeds] == together
    assert list(Profiles.of(together)) == together


@pytest.mark.parametrize(
    ("codes", "uwp"),
    [
        (("A", 8, 6, 7, 9, 4, 5, 12, 1), "A867945-C"),
        (("X", 0, 0, 0, 0, 0, 0, 0, 0), "X000000-0"),
        (("B", 10, 15, 10, 10, 14, 11, 16, 1), "BAFAAEB-G"),
        (("A", 1, 0, 0, 10, 7, 7, 20, 1), "A100A77-L"),
    ],
)
def test_compact_notation(codes, uwp):
    assert Profile(*codes).uwp == uwp


def test_inhabitants():
    assert replace(EARTH, population=8, population_multiplier=4).inhabitants == 400_000_000
    assert replace(EARTH, population=0, population_multiplier=0).inhabitants == 0
