"""Fit the network that gives the odds in a fight of several ships.

Every ship acts on those odds, so playing and fitting alternate, from the weights that are there.
"""

import csv
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from msgspec import Struct
from scipy.special import expit

from sim.combat import calibration
from sim.combat.calibration import Network
from sim.combat.rules import Action
from sim.combat.vessel import Objective
from tests.support import duels, lineups

PASSES, LINE_UPS_A_PASS, FIGHTS_A_LINE_UP = 50, 100, 4
_WORKERS = 2
_FIRST_SEED = 1_000_000
"""The first seed used for fitting, so that no figure is measured on a line-up that was fitted."""
_TRUST = 0.7
"""The share of a turn's target that comes from what followed, and not from the next estimate."""
_FORGETTING = 0.985
"""The weight that a pass keeps at each later one. Its ships acted on older odds."""
_STEPS, _BATCH, _RATE, _DECAY = 1500, 256, 0.003, 0.02
_LAST_STEPS = 25_000
_YIELDS = {Action.OFFER_SURRENDER, Action.LAUNCH_ESCAPE_CRAFT}


class Samples(Struct):
    """Each vessel's turns in order, one vessel after another. Columns follow `Objective`."""

    features: np.ndarray
    pursued: np.ndarray
    """Whether that turn's order was the one that the objective's odds assume."""
    outcome: np.ndarray
    turns_left: np.ndarray
    weight: np.ndarray


def _fight(line_up: lineups.LineUp, seed: str, earlier: dict) -> list[tuple]:
    """Fight once, and return a row of `Samples` for each turn of each vessel."""
    dice = duels.dice_for("fit", seed)
    battle = lineups.opened(line_up, seed, identified=dice.below(3) > 0)
    if dice.below(8) == 0:
        battle.vessels[line_up.place].jump_number = 2
    turns, rows = [], []
    while not battle.is_over:
        turns.append(lineups.play_turn(battle, seed, line_up.place, earlier))
    for index, vessel in enumerate(battle.vessels):
        own = [each[index] for each in turns if index in each]
        outcome = [lineups.succeeded(battle, index, each) for each in Objective]
        for number, (seen, decision) in enumerate(own):
            fights, actions = decision.pursues, {*decision.order.actions}
            runs = not (fights or actions & _YIELDS) and (
                index == line_up.place or decision.escape * 100 >= vessel.least_hope
            )
            pursued = fights, fights and vessel.objective is Objective.CAPTURE, runs
            # Early turns count for more, so that long stalemates do not swamp the rest.
            rows.append((seen, pursued, outcome, len(own) - 1 - number, 1 / (2 + number)))
    return rows


def play(network: Network, seeds: range) -> Samples:
    calibration.NETWORK, rows = network, []
    for seed in seeds:
        line_up, earlier = lineups.drawn(seed), {}
        for number in range(FIGHTS_A_LINE_UP):
            rows += _fight(line_up, f"{seed} {number}", earlier)
    return Samples(*(np.array(column, dtype=np.float32) for column in zip(*rows, strict=True)))


def _targets(samples: Samples, network: Network) -> np.ndarray:
    """Return each turn's target: the outcome, blended with the estimates on the way to it.

    Where a vessel turned from an objective, its estimate at that turn stands for the outcome.
    """
    estimates, targets = expit(network.log_odds(samples.features)), samples.outcome.copy()
    for left in range(1, int(samples.turns_left.max()) + 1):
        rows = np.flatnonzero(samples.turns_left == left)
        trust = _TRUST * samples.pursued[rows + 1]
        targets[rows] = trust * targets[rows + 1] + (1 - trust) * estimates[rows + 1]
    return targets


def train(network: Network, passes: list[Samples], steps: int) -> None:
    """Improve the weights in place by AdamW, on the cross-entropy of the pursued objectives."""
    rng = np.random.default_rng(len(passes))
    features = np.concatenate([each.features for each in passes])
    pursued = np.concatenate([each.pursued for each in passes])
    targets = np.concatenate([_targets(each, network) for each in passes])
    weight = np.concatenate([each.weight * _FORGETTING**-n for n, each in enumerate(passes)])
    weight = weight.astype(float) * pursued.any(axis=1)
    batches = rng.choice(len(weight), (steps, _BATCH), p=weight / weight.sum())
    layers = network.hidden, network.output
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    for step, rows in enumerate(batches, 1):
        inputs = calibration.with_constant(features[rows])
        units = np.tanh(inputs @ network.hidden)
        both = np.hstack([inputs, units])
        error = (expit(both @ network.output) - targets[rows]) * pursued[rows] / _BATCH
        back = error @ network.output[inputs.shape[1] :].T * (1 - units**2)
        rate = _RATE * min(step / 100, 1 - step / steps)
        for layer, slope, mean, square in zip(
            layers, (inputs.T @ back, both.T @ error), means, squares, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += max(0.005, 1 / step) * (slope**2 - square)
            layer -= rate * (mean / (np.sqrt(square) + 1e-8) + _DECAY * layer)


def save(network: Network) -> None:
    units = [(name, *column) for name, column in zip(Objective, network.output.T, strict=True)]
    units += [("hidden", *column) for column in network.hidden.T]
    rows = [(name, ";".join(f"{weight:.3f}" for weight in weights)) for name, *weights in units]
    with (Path(calibration.__file__).parent / "data/lineup_weights.csv").open("w") as file:
        csv.writer(file, lineterminator="\n").writerows([("unit", "weights"), *rows])


def fitted(count: int) -> Iterator[list[Samples]]:
    """Play and fit `count` times, and yield all the samples so far after saving each fit."""
    passes, network = [], calibration.NETWORK
    with ProcessPoolExecutor(_WORKERS, mp_context=get_context("fork")) as pool:
        for number in range(count):
            first = _FIRST_SEED + number * LINE_UPS_A_PASS
            seeds, share = range(first, first + LINE_UPS_A_PASS), LINE_UPS_A_PASS // _WORKERS
            shares = [seeds[start : start + share] for start in range(0, len(seeds), share)]
            passes += pool.map(play, [network] * len(shares), shares)
            train(network, passes, _LAST_STEPS if number == count - 1 else _STEPS)
            save(network)
            yield passes


def main(count: str = str(PASSES)) -> None:
    for number, _ in enumerate(fitted(int(count)), 1):
        print(f"pass {number} of {count}", flush=True)
