"""Rulebook: Reading the rules; Core resolution."""

from collections import Counter

import pytest

from sim.core.dice import Dice, sum_odds
from sim.core.resolution import Difficulty, TaskRoll, characteristic_dm, concurrent_dm, skill_dm
from sim.core.units import jump_number


def test_two_dice_fall_as_real_ones_do():
    dice = Dice(b"secret", "test")
    counts = Counter(dice.roll(2) for _ in range(36_000))
    for total in range(2, 13):
        ways = 6 - abs(total - 7)
        assert counts[total] == pytest.approx(1000 * ways, rel=0.1)
        assert sum_odds(2)[total] == pytest.approx(ways / 36)


def test_d66_is_a_code_and_not_a_sum():
    dice = Dice(b"secret", "test")
    codes = {10 * tens + units for tens in range(1, 7) for units in range(1, 7)}
    assert {dice.d66() for _ in range(1000)} == codes


def test_a_time_is_rolled_once_in_its_unit():
    dice = Dice(b"secret", "test")
    assert {dice.time(1000) for _ in range(200)} == {1000, 2000, 3000, 4000, 5000, 6000}


def test_dice_follow_the_secret_and_the_whole_key():
    keys = [(b"a", "x", 1), (b"b", "x", 1), (b"a", "y", 1), (b"a", "x", 2), (b"a", "x1")]
    assert len({Dice(*key).faces(30) for key in keys}) == len(keys)
    assert Dice(*keys[0]).faces(30) == Dice(*keys[0]).faces(30)


def test_characteristic_dms():
    expected = [-3, -2, -2, -1, -1, -1, 0, 0, 0, 1, 1, 1, 2, 2, 2, 3]
    assert [characteristic_dm(score) for score in range(16)] == expected


@pytest.mark.parametrize(
    ("level", "jack", "dm"),
    [(None, 0, -3), (None, 1, -2), (None, 2, -1), (None, 3, -1), (0, 2, 0), (2, 2, 2)],
)
def test_jack_of_all_trades_eases_only_the_untrained_penalty(level, jack, dm):
    assert skill_dm(level, jack) == dm


def test_targets_effect_and_concurrent_actions():
    assert list(Difficulty) == [6, 8, 10, 12, 14]
    level, short = TaskRoll((3, 4), {"skill": 1}, 8), TaskRoll((3, 4), {}, 8)
    assert (level.effect, level.succeeded, short.effect, short.succeeded) == (0, True, -1, False)
    assert [concurrent_dm(actions) for actions in (1, 2, 3)] == [0, -2, -4]


def test_distances_round_up_to_a_jump_number():
    assert [jump_number(pc) for pc in (0, 0.01, 1, 1.001, 2)] == [1, 1, 1, 2, 2]
