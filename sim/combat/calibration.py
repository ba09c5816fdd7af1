"""Turn a projection of three rounds into the chance of an objective over a whole fight.

Each objective has a logistic regression, which `python -m bench fit` fits to duels.
"""

import math

from msgspec import Struct
from msgspec.structs import astuple

from sim.combat.vessel import Objective
from sim.core.tables import read_table

_MAX_CHANCE = 0.99


class Features(Struct, frozen=True):
    """The inputs of the regression. A projected chance is given as its log odds."""

    base: float
    """The constant term, which is always 1."""
    projected: float
    """The projected chance of the objective itself."""
    beaten: float
    lost: float
    unidentified: float
    projected_claimed: float
    """`projected` if the enemy is taken to be the class that it claims, and otherwise 0."""
    projected_blind: float
    """`projected` if the enemy's class is only a guess, and otherwise 0."""
    ambushed: float
    """Whether the enemy is unidentified and began the fight."""
    mauled: float
    """The logarithm of the hits taken so far over those that such an enemy should have landed."""
    enemy_runs: float
    prey: float
    """Whether the enemy is unarmored, and is running or expected to run."""
    enemy_yields: float
    power: float
    """The logarithm of one side's combat power over the other's."""
    skill: float
    """The astrogator's chance of changing the range."""
    gunnery: float
    band: float
    chase: float
    """`band` if the enemy is running, and otherwise 0."""


class _Weights(Features, frozen=True):
    objective: Objective


WEIGHTS = {
    row.objective: astuple(row)[:-1] for row in read_table(__file__, "calibration", _Weights)
}


def log_odds(chance: float) -> float:
    chance = min(_MAX_CHANCE, max(1 - _MAX_CHANCE, chance))
    return math.log(chance / (1 - chance))


def chance_of(objective: Objective, signs: Features) -> float:
    total = sum(w * x for w, x in zip(WEIGHTS[objective], astuple(signs), strict=True))
    return min(_MAX_CHANCE, max(1 - _MAX_CHANCE, 1 / (1 + math.exp(-total))))
