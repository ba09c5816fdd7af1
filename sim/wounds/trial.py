"""The aftermath of a trial shot, on an imaginary target with END 7."""

from collections.abc import Sequence

from msgspec import Struct

from sim.core.dice import Dice
from sim.core.resolution import TaskRoll
from sim.wounds import aftermath, shots
from sim.wounds.aftermath import WOUND_DM, Dying
from sim.wounds.hits import Hit
from sim.wounds.shots import Harm, Method, Shot


class Timer(Struct, frozen=True):
    dying: Dying
    tries: list[TaskRoll]


class Aftermath(Struct, frozen=True):
    dead: bool
    task_dm: int = 0
    timers: list[Timer] = []
    carry_on: TaskRoll | None = None
    stunned_rounds: int = 0


def follow(dice: Dice, shot: Shot, taken: Sequence[Hit], medic_dm: int) -> Aftermath:
    """Roll what follows the hits. Each fatal wound has its own timer, and must be stabilized."""
    worn_out = shots.attrition_harm(sum(hit.damage for hit in taken)) is Harm.LETHAL
    if worn_out or shot.method is Method.ATTRITION:
        return Aftermath(dead=worn_out)
    harms = [hit.harm for hit in taken]
    dm = WOUND_DM * (len(shot.wounded) + harms.count(Harm.SERIOUS))
    timers = []
    for _ in range(harms.count(Harm.LETHAL)):
        dying = aftermath.start_dying(dice, {"wounds": dm})
        timers.append(Timer(dying, aftermath.stabilize(dice, dying, {"medic": medic_dm})))
        if not aftermath.is_saved(timers[-1].tries):
            return Aftermath(dead=True, timers=timers)
    if timers:
        return Aftermath(dead=False, task_dm=dm + WOUND_DM * len(timers), timers=timers)
    stunned = aftermath.stun_rounds(dice) if Harm.STUNNED in harms else 0
    return Aftermath(
        dead=False,
        task_dm=dm,
        carry_on=aftermath.carry_on(dice, {"wounds": dm}) if dm else None,
        stunned_rounds=stunned,
    )
