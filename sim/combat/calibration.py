"""From what three rounds of projection say to the chance over a whole fight.

A logistic regression for each objective, which `python -m bench fit` fits to duels.
"""

import math

from msgspec import Struct
from msgspec.structs import astuple

from sim.combat.vessel import Objective
from sim.core.tables import read_table

_SUREST = 0.99


class Signs(Struct, frozen=True):
    """What an estimate rests on. A projected chance is given as its log odds."""

    base: float
    projected: float
    """Of the objective itself."""
    beaten: float
    lost: float
    unidentified: float
    projected_claimed: float
    """`projected` again, where the enemy is taken at its word."""
    projected_blind: float
    """And where it is only a guess."""
    ambushed: float
    """It is only a guess, and it chose this fight."""
    mauled: float
    """The logarithm of the hits taken so far over those that such an enemy should have landed."""
    enemy_runs: float
    prey: float
    """It is unarmored, and is running or expected to."""
    enemy_yields: float
    power: float
    """The logarithm of one side's combat power over the other's."""
    skill: float
    """The astrogator's chance."""
    gunnery: float
    band: float
    chase: float
    """The band again, if the enemy is running."""


class _Weights(Signs, frozen=True):
    objective: Objective


WEIGHTS = {
    row.objective: astuple(row)[:-1] for row in read_table(__file__, "calibration", _Weights)
}


def log_odds(chance: float) -> float:
    chance = min(_SUREST, max(1 - _SUREST, chance))
    return math.log(chance / (1 - chance))


def chance_of(objective: Objective, signs: Signs) -> float:
    total = sum(w * x for w, x in zip(WEIGHTS[objective], astuple(signs), strict=True))
    return min(_SUREST, max(1 - _SUREST, 1 / (1 + math.exp(-total))))
