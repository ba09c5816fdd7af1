import math

import numpy as np
import pytest

from models.database import begin, connected, rollback, use_file
from models.worlds import System
from sim.core.cache import forget_derived
from sim.flight import survey
from sim.worlds import atlas
from sim.worlds.atlas import SOL
from sim.worlds.profiles import roll_profiles
from tests.support.rows import rows_of


@pytest.fixture
def empty(tmp_path):
    use_file(tmp_path / "worlds.db")
    with connected():
        System.create_table()
        forget_derived()
        yield
    forget_derived()


@pytest.fixture
def catalogue(empty):
    begin()
    atlas.found_catalogue(b"secret")


def founded_with(secret):
    """Leaves the universe founded until the next call."""
    rollback()
    begin()
    atlas.found_catalogue(secret)
    return [atlas.system(system_id) for system_id in atlas.visited_ids()]


def network_of(system_id):
    reached = [system_id]
    for here in reached:
        reached += [other for other, _ in atlas.neighbours(here, 2) if other not in reached]
    return set(reached)


def add_system(position, visited_at):
    seeds, public = np.array([7]), np.array([False])
    profiles = roll_profiles(seeds)
    atlas.add_systems(
        44,
        ["Far"],
        positions_pc=np.array([position]),
        seeds=seeds,
        profiles=profiles,
        public=public,
        visited_at=visited_at,
    )


def test_the_catalogue_is_43_systems_visited_from_the_start(catalogue):
    assert atlas.visited_ids() == tuple(range(1, 44))
    assert {row.visited_at for row in rows_of(System.select())} == {0}


def test_earth(catalogue):
    sol = atlas.system(SOL)
    assert (sol.name, sol.position_pc, sol.profile.uwp) == ("Sol", (0, 0, 0), "A867945-D")
    assert sol.profile.inhabitants == 8_000_000_000
    assert atlas.port(SOL).refined_fuel


def test_positions_are_not_rounded(catalogue):
    assert atlas.system(5).position_pc == (1.519055691, 0.914524887, 0.444931404)


def test_90_pairs_are_within_jump_2(catalogue):
    assert sum(len(atlas.neighbours(each, 2)) for each in atlas.visited_ids()) == 2 * 90


def test_jump_2_leaves_an_island_of_seven(catalogue):
    island = network_of(16)
    assert len(network_of(SOL)) == 36
    assert island == {16, 23, 24, 27, 28, 29, 30}
    shortest = next(pc for other, pc in atlas.neighbours(5, 3) if other in island)
    assert shortest == pytest.approx(2.858, abs=0.0005)


def test_neighbours_come_nearest_first_with_ties_by_id(catalogue):
    assert [other for other, _ in atlas.neighbours(SOL, 2)] == [4, 2, 3, 5, 6, 7]
    assert atlas.neighbours(21, 1)[:2] == ((20, 0), (22, 0))


@pytest.mark.parametrize("parsecs", [1, 2, 3, 6])
def test_neighbours_match_a_plain_search(catalogue, parsecs):
    places = {each: atlas.system(each).position_pc for each in atlas.visited_ids()}
    for here in places:
        distances = {other: math.dist(places[here], places[other]) for other in places}
        expected = {other: pc for other, pc in distances.items() if other != here and pc <= parsecs}
        assert dict(atlas.neighbours(here, parsecs)) == expected


def test_range_includes_its_limit_and_nothing_beyond(catalogue):
    assert (SOL, 2.0) in atlas.near((0.0, 0.0, 2.0), 2)
    assert SOL not in dict(atlas.near((0.0, 0.0, 2.000000001), 2))
    assert atlas.near((0.0, 0.0, 0.0), 1) == ((SOL, 0),)
    assert atlas.near((50.0, 0.0, 0.0), 2) == ()


def test_an_unvisited_system_has_neighbours_but_is_nobodys(catalogue):
    add_system((0.0, 0.0, 0.5), visited_at=None)
    assert 44 not in atlas.visited_ids()
    assert atlas.neighbours(SOL, 1) == ()
    assert atlas.neighbours(44, 1) == ((SOL, 0.5),)


def test_a_new_visited_system_is_seen_at_once(game):
    contact = atlas.system(atlas.within((0.0, 0.0, 0.0), 6)[-1])
    assert contact.id not in dict(atlas.neighbours(SOL, 6))
    game.set_ship(system_id=contact.id, position=contact.position_pc)
    game.do(lambda universe: survey.survey_surroundings(universe, game.ship()))
    assert contact.id in dict(atlas.neighbours(SOL, 6))


def test_nothing_is_near_in_an_empty_universe(empty):
    assert atlas.near((0.0, 0.0, 0.0), 2) == ()


def test_the_secret_decides_the_universe(empty):
    first = founded_with(b"one")
    assert founded_with(b"one") == first
    assert not {each.seed for each in founded_with(b"two")} & {each.seed for each in first}


def test_each_profile_but_earths_is_the_one_its_seed_rolls(empty):
    _, *others = founded_with(b"one")
    seeds = np.array([each.seed for each in others])
    assert [each.profile for each in others] == list(roll_profiles(seeds))


def test_a_stored_profile_is_never_rerolled(catalogue):
    System.get_by_id(2).tech_level = 20
    forget_derived()
    assert atlas.system(2).profile.tech_level == 20


def test_a_new_trader_always_has_two_places_to_go(empty):
    # About one first draw in ten falls short, so these secrets include several redraws.
    for secret in range(80):
        founded_with(bytes([secret]))
        nearby = [atlas.system(other).profile for other, _ in atlas.neighbours(SOL, 2)]
        assert sum(world.population > 0 and world.starport in "ABCD" for world in nearby) >= 2
