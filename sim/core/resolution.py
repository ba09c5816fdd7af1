"""Task rolls. Rulebook: Core resolution."""

import enum
from collections.abc import Mapping

from msgspec import Struct

from sim.core.dice import Dice, sum_odds
from sim.core.tables import read_table

UNTRAINED_DM = -3
MAX_JACK_RELIEF = 2
EXTRA_ACTION_DM = -2


class Difficulty(enum.IntEnum):
    """A task's difficulty, whose value is the target number."""

    ROUTINE = 6
    AVERAGE = 8
    DIFFICULT = 10
    VERY_DIFFICULT = 12
    FORMIDABLE = 14


class _Band(Struct):
    score_min: int
    dm: int


_BANDS = read_table(__file__, "characteristic_dms", _Band)


class TaskRoll(Struct, frozen=True):
    """A roll of 2D6, with named modifiers, against a target number."""

    faces: tuple[int, ...]
    modifiers: dict[str, int]
    target: int

    @property
    def total(self) -> int:
        return sum(self.faces) + sum(self.modifiers.values())

    @property
    def effect(self) -> int:
        return self.total - self.target

    @property
    def succeeded(self) -> bool:
        return self.effect >= 0


def characteristic_dm(score: int) -> int:
    return max(band.dm for band in _BANDS if score >= band.score_min)


def skill_dm(level: int | None, jack_of_all_trades: int = 0) -> int:
    """Return the DM for a skill level, where None means untrained."""
    if level is None:
        return UNTRAINED_DM + min(jack_of_all_trades, MAX_JACK_RELIEF)
    return level


def concurrent_dm(actions: int) -> int:
    """Return the DM on every task of one person who takes this many actions at once."""
    return EXTRA_ACTION_DM * (actions - 1)


def roll_task(
    dice: Dice, modifiers: Mapping[str, int], target: int = Difficulty.AVERAGE
) -> TaskRoll:
    """Roll 2D6 for a task."""
    return TaskRoll(dice.faces(2), dict(modifiers), int(target))


def success_chance(dm: int, target: int = Difficulty.AVERAGE) -> float:
    return sum(chance for total, chance in sum_odds(2).items() if total + dm >= target)
