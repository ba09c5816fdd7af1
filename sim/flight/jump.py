"""The rules of Jump, as pure functions. Rulebook: Jump range and fuel."""

import enum
import math
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from sim.core.dice import Dice, sum_odds
from sim.core.resolution import Difficulty
from sim.core.units import DAY, HOUR, MILLITONS_PER_TON, Credits, Millitons, Position, Seconds
from sim.worlds.charts import ChartedSystem
from sim.worlds.ephemeris import along
from sim.worlds.ports import Port

TAPE_CREDITS_PER_JUMP_NUMBER = 1000
INITIATION_UNIT: Seconds = 10
ACCURATE_TOTAL = 8
_BASE_HOURS, _HOURS_DICE, _MEAN_HOURS = 148, 6, 21
USUAL_DURATION: Seconds = (_BASE_HOURS + _MEAN_HOURS) * HOUR + 35
LONGEST_DURATION: Seconds = (_BASE_HOURS + 6 * _HOURS_DICE) * HOUR + 6 * INITIATION_UNIT
LONGEST_INACCURACY: Seconds = 6 * DAY
_DIRECTIONS = 2**32


class Emergence(enum.StrEnum):
    ACCURATE = "accurate"
    INACCURATE = "inaccurate"
    MISJUMP = "misjump"


def jump_fuel(hull_tons: int, number: int) -> Millitons:
    return hull_tons * number * MILLITONS_PER_TON // 10


def tape_price(number: int) -> Credits:
    return TAPE_CREDITS_PER_JUMP_NUMBER * number


def tape_sold(origin: Port, destination: ChartedSystem) -> bool:
    return origin.sells_tapes and destination.inhabited


def plot_equipment_dm(number: int) -> int:
    return 4 - number


def duration(dice: Dice) -> Seconds:
    """Roll how long a Jump lasts."""
    return (_BASE_HOURS + dice.roll(_HOURS_DICE)) * HOUR


def success_dms(drive_hits: int, burns_unrefined: bool) -> dict[str, int]:
    """Return the DMs, by name, that a Jump's success roll adds to 2D6 and the initiation Effect."""
    dms = {"Jump-drive hits": -2 * drive_hits, "unrefined fuel": -2 if burns_unrefined else 0}
    return {name: dm for name, dm in dms.items() if dm}


def emergence(total: int) -> Emergence:
    if total >= ACCURATE_TOTAL:
        return Emergence.ACCURATE
    return Emergence.INACCURATE if total > 0 else Emergence.MISJUMP


def emergence_odds(engineer_dm: int, dms: Mapping[str, int]) -> dict[Emergence, float]:
    return _odds_at(engineer_dm - Difficulty.AVERAGE + sum(dms.values())).copy()


@lru_cache(64)
def _odds_at(shift: int) -> dict[Emergence, float]:
    odds = dict.fromkeys(Emergence, 0.0)
    for total, chance in _FOUR_DICE.items():  # the initiation's two, and the Jump's two
        odds[emergence(total + shift)] += chance
    return odds


@lru_cache(256)
def _overruns(delay_chances: tuple[float, ...]) -> tuple[float, ...]:
    """Return the chance, for each whole number of hours, that the Jumps' dice add more than that.

    `delay_chances` holds each Jump's chance of an inaccurate emergence, which adds 1D6 days.
    """
    rolled = np.zeros(6 * _HOURS_DICE + 1)
    for hours, chance in sum_odds(_HOURS_DICE).items():
        rolled[hours] = chance
    total = np.ones(1)
    for chance in delay_chances:
        delay = np.zeros(LONGEST_INACCURACY // HOUR + 1)
        delay[0], delay[24::24] = 1 - chance, chance / 6
        total = np.convolve(total, np.convolve(rolled, delay))
    return tuple(np.cumsum(total[:0:-1])[::-1].tolist())


def late_chance(delay_chances: tuple[float, ...], slack: Seconds) -> float:
    """Return the chance that slow Jumps and inaccurate emergences use up `slack`.

    `delay_chances` holds each Jump's chance of an inaccurate emergence.
    """
    hours = _MEAN_HOURS * len(delay_chances) + slack // HOUR
    overruns = _overruns(delay_chances)
    return 1 if hours < 0 else overruns[hours] if hours < len(overruns) else 0


def random_direction(dice: Dice) -> Position:
    north = 2 * dice.below(_DIRECTIONS) / _DIRECTIONS - 1
    bearing, flat = math.tau * dice.below(_DIRECTIONS) / _DIRECTIONS, math.sqrt(1 - north**2)
    return flat * math.cos(bearing), flat * math.sin(bearing), north


def misjump_position(origin: Position, dice: Dice) -> Position:
    """Roll where a misjump ends: 1D6 x 1D6 parsecs from its origin, in any direction."""
    parsecs = dice.roll() * dice.roll()
    return along(origin, random_direction(dice), parsecs)


_FOUR_DICE = sum_odds(4)
