"""The search, on skies small enough to work out by hand."""

import math

import numpy as np
import pytest

from sim.worlds.siting import CAPITAL, MEMBERS, StarMap, find_placement

ARM = [(1.9 * step, 0.0, 0.0) for step in range(4)]
"""From Sol to 5.7 pc, just inside the resolved sphere."""
OTHER_ARM = [(-x, y, z) for x, y, z in ARM[1:]]


def plot(stars, visited=(0,), may_join=(), target=(0, 0, 0), radius=6, key=1):
    rows = np.arange(len(stars))
    flags = np.isin(rows, visited), np.isin(rows, may_join)
    star_map = StarMap(np.array(stars), *flags, np.array([(0, 0, 0, radius)]), np.array([target]))
    return find_placement(star_map, key)


@pytest.mark.parametrize("key", range(5))
def test_the_layout_keeps_its_shape_within_the_jitter(key):
    found = plot(ARM, key=key)
    members, capital = found.positions_pc[:MEMBERS], found.positions_pc[CAPITAL]
    plain = [1.75, 3.25, 4.5, *[math.hypot(4.5, 0.75)] * 2, *[math.hypot(5, 1.5, 0.5)] * 2]
    plain += [*[math.hypot(5, 1.5)] * 2, math.hypot(7, 1.5)]

    assert found.route == [3, 2, 1, 0] and not found.anchor_joins
    assert [math.dist(at, ARM[-1]) for at in members] == pytest.approx(plain, abs=0.25)
    assert [math.dist(at, capital) for at in members[3:5]] == pytest.approx([0.75, 0.75])
    assert min(np.linalg.norm(found.positions_pc, axis=1)) > 6


def test_the_capital_goes_nearest_the_target():
    for target, anchor in ((30, 0, 0), 3), ((-30, 0, 0), 6):
        found = plot(ARM + OTHER_ARM, target=target)
        assert found.route[0] == anchor
        assert math.dist(found.positions_pc[CAPITAL], target) == pytest.approx(19.8, abs=0.25)


def test_an_inhabited_anchor_joins_when_that_is_nearer():
    found = plot(ARM, may_join=[3])
    assert found.anchor_joins and tuple(found.positions_pc[0]) == ARM[-1]


def test_an_anchor_does_not_join_with_a_visited_gateway():
    assert not plot(ARM, visited=[0, 1, 2], may_join=[3]).anchor_joins


def test_the_route_takes_the_fewest_new_links():
    detour = [(0.0, 1.9, 0.0), (1.9, 1.9, 0.0), (3.8, 1.9, 0.0)]
    assert plot(ARM + detour, visited=[0, 4, 5, 6]).route == [3, 2, 6, 5, 4, 0]


@pytest.mark.parametrize(
    "star_map",
    [
        {"stars": [*ARM[:2], ARM[3]]},
        {"stars": ARM, "radius": 8},
        {"stars": ARM, "visited": range(4)},
    ],
    ids=["cut off from Sol", "too deep in resolved space", "the anchor is visited"],
)
def test_there_may_be_no_site(star_map):
    assert plot(**star_map) is None


def test_a_trail_leads_out_of_the_space_that_the_founding_surveys():
    found = plot(ARM).positions_pc
    members, onward = found[:MEMBERS], found[MEMBERS - 1 :]
    assert max(np.linalg.norm(np.diff(onward, axis=0), axis=1)) <= 2
    assert min(np.linalg.norm(members - onward[-1], axis=1)) > 6
