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
    """The value is the target number."""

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
    """2D6 and named modifiers against a target."""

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
    """A level of None is untrained."""
    if level is None:
        return UNTRAINED_DM + min(jack_of_all_trades, MAX_JACK_RELIEF)
    return level


def concurrent_dm(actions: int) -> int:
    """The DM on every task of one person who takes so many actions at once."""
    return EXTRA_ACTION_DM * (actions - 1)


def throw(dice: Dice, modifiers: Mapping[str, int], target: int = Difficulty.AVERAGE) -> TaskRoll:
    return TaskRoll(dice.faces(2), dict(modifiers), int(target))


def success_chance(dm: int, target: int = Difficulty.AVERAGE) -> float:
    return sum(chance for total, chance in sum_odds(2).items() if total + dm >= target)
