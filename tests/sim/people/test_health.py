"""Rulebook: Watches, condition, and morale."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from models.people import PersonPlace
from sim.people import health


def scores(person):
    return tuple(health.current(person, name) for name in ("STR", "DEX", "END"))


@pytest.mark.parametrize(
    ("damage", "left", "serious", "conscious"),
    [
        (1, (6, 10, 7), False, True),
        (8, (6, 10, 0), False, True),
        (9, (6, 9, 0), False, True),
        (10, (5, 9, 0), True, True),
        (19, (1, 4, 0), True, True),
        (20, (0, 4, 0), True, False),
        (23, (0, 1, 0), True, False),
    ],
)
def test_damage_takes_end_first_and_is_then_spread(someone, damage, left, serious, conscious):
    person = someone()
    assert not health.hurt(person, damage)
    assert scores(person) == left
    assert (health.is_seriously_wounded(person), health.is_conscious(person)) == (
        serious,
        conscious,
    )


@pytest.mark.parametrize("damage", [24, 99])
def test_all_three_at_zero_is_death(someone, damage):
    person = someone(course="admin")
    assert health.hurt(person, damage)
    assert (person.place, person.strength, person.course) == (PersonPlace.DEAD, 0, None)


def test_a_team_loses_strength_and_keeps_its_name_and_complement(someone):
    team = someone(strength=2, complement=2)
    assert health.hurt(team, 24)
    assert (team.place, team.strength, team.complement, team.wounds) == (
        PersonPlace.ABOARD,
        1,
        2,
        {},
    )
    assert health.hurt(team, 24)
    assert team.place is PersonPlace.DEAD


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 23), st.integers(0, 23), st.integers(0, 30))
def test_points_are_neither_made_nor_lost(someone, damage, first, points):
    whole, split, first = someone(), someone(), min(first, damage)
    health.hurt(whole, damage)
    health.hurt(split, first)
    health.hurt(split, damage - first)
    assert scores(whole) == scores(split)
    assert health.heal(whole, points) == min(points, damage)
    assert sum(scores(whole)) == min(24, 24 - damage + points)


def test_only_the_damage_that_hunger_did_waits_for_a_meal(someone):
    person = someone(wounds={"END": 7}, hungry_days=5, starved_points=4)
    assert health.heal(person, 6) == 3
    assert not health.may_change_overnight(person)
    health.feed(person)
    assert health.heal(person, 6) == 4


@pytest.mark.parametrize(
    ("serious", "resting", "end_dm", "die", "points"),
    [
        (False, True, 0, 1, 1),
        (False, True, 1, 6, 7),
        (False, True, -3, 2, 0),
        (False, False, 0, 6, 1),
        (False, False, 1, 6, 2),
        (False, False, -1, 6, 0),
        (False, False, -2, 6, 0),
        (True, False, 1, 6, 0),
        (True, False, -3, 6, 0),
        (True, True, 1, 6, 1),
        (True, True, 0, 6, 0),
        (True, True, -3, 6, -3),
    ],
)
def test_natural_recovery(serious, resting, end_dm, die, points):
    assert health.natural_recovery(serious, resting, end_dm, die) == points


def test_facility_care_is_2_plus_end_dm_plus_rating_less_1():
    assert [health.facility_recovery(0, rating) for rating in (1, 2, 3)] == [2, 3, 4]
    assert [health.facility_recovery(-3, rating) for rating in (1, 2, 3)] == [0, 0, 1]


def test_first_aid_restores_its_effect_and_twice_that_within_five_minutes():
    assert [health.first_aid_points(effect, 301) for effect in (-1, 0, 1, 3)] == [0, 0, 1, 3]
    assert [health.first_aid_points(effect, 300) for effect in (-1, 0, 1, 3)] == [0, 0, 2, 6]


def test_surgery_restores_twice_its_effect_and_at_least_two():
    assert [health.surgery_points(effect) for effect in (-4, -1, 0, 1, 2)] == [-4, -1, 2, 2, 4]
