"""Estimate the chance of each objective over a whole fight.

In a duel, a logistic regression corrects the projection of three rounds. `python -m bench fit`
fits it. In a fight of several ships, a small neural network reads `lineup.features`.
`python -m bench fit-lineups` fits that.
"""

import math

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from sim.combat.projection import Array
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


class _Unit(Struct, frozen=True):
    unit: str
    """An objective, or "hidden"."""
    weights: tuple[float, ...]


class Network(Struct, frozen=True):
    """A network with one hidden layer. Each array has a column of weights for each unit."""

    hidden: Array
    output: Array
    """The weights of each objective, on the inputs and then on the hidden units."""

    def log_odds(self, features: Array) -> Array:
        """Return the log odds of each objective, for each row of features."""
        inputs = with_constant(features)
        return np.asarray(np.hstack([inputs, np.tanh(inputs @ self.hidden)]) @ self.output)


def with_constant(features: Array) -> Array:
    return np.hstack([np.ones((len(features), 1), features.dtype), features])


def _read_network() -> Network:
    units = read_table(__file__, "lineup_weights", _Unit)
    outputs = {each.unit: each.weights for each in units}
    return Network(
        hidden=np.array([each.weights for each in units if each.unit == "hidden"]).T,
        output=np.array([outputs[objective] for objective in Objective]).T,
    )


NETWORK = _read_network()


def _short_of_certain(chance: float) -> float:
    return min(_MAX_CHANCE, max(1 - _MAX_CHANCE, chance))


def _chance(log_odds: float) -> float:
    return _short_of_certain((1 + math.tanh(log_odds / 2)) / 2)


def log_odds(chance: float) -> float:
    chance = _short_of_certain(chance)
    return math.log(chance / (1 - chance))


def chance_of(objective: Objective, signs: Features) -> float:
    return _chance(sum(w * x for w, x in zip(WEIGHTS[objective], astuple(signs), strict=True)))


def lineup_chances(features: Array) -> dict[Objective, float]:
    return dict(zip(Objective, map(_chance, NETWORK.log_odds(features[None])[0]), strict=True))
