"""What follows a wound: carrying on, the death timer and stabilizing."""

from collections.abc import Mapping

from msgspec import Struct

from sim.core.dice import Dice
from sim.core.resolution import Difficulty, TaskRoll, roll_task, success_chance

WOUND_DM = -2
"""The DM on every task for each serious wound."""
STUN_DM = -2
CARRY_ON = 6
STAY_CONSCIOUS = 10
STABILIZE = Difficulty.DIFFICULT


class Dying(Struct, frozen=True):
    rounds: int
    """The rounds, of about six seconds each, until death. 0 is instant death."""
    conscious: bool
    """Whether the victim stays conscious for those rounds. Saved or not, they then collapse."""


def carry_on(dice: Dice, endurance: Mapping[str, int]) -> TaskRoll:
    """Roll for a seriously wounded person to act, as each round begins."""
    return roll_task(dice, endurance, CARRY_ON)


def stun_rounds(dice: Dice) -> int:
    return dice.roll()


def start_dying(dice: Dice, endurance: Mapping[str, int]) -> Dying:
    if (rounds := dice.roll()) == 1:
        return Dying(rounds=0, conscious=False)
    return Dying(rounds, roll_task(dice, endurance, STAY_CONSCIOUS).succeeded)


def stabilize(dice: Dice, dying: Dying, medic: Mapping[str, int]) -> list[TaskRoll]:
    """Roll a medic's tries until one succeeds: one a round, after a round to reach the patient."""
    tries: list[TaskRoll] = []
    while len(tries) < dying.rounds - 1 and not is_saved(tries):
        tries.append(roll_task(dice, medic, STABILIZE))
    return tries


def is_saved(tries: list[TaskRoll]) -> bool:
    return bool(tries) and tries[-1].succeeded


def survival_chance(medic_dm: int) -> float:
    """Return the chance of surviving a fatal wound, with a medic of this DM."""
    failure = 1 - success_chance(medic_dm, STABILIZE)
    return sum(1 - failure ** (timer - 1) for timer in range(1, 7)) / 6
