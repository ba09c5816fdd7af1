"""Measures of how well the combat controller fights and predicts, and its calibration's fit."""

import csv
import statistics
import time
from collections import Counter
from pathlib import Path

import numpy as np
from msgspec.structs import astuple
from scipy.optimize import minimize
from scipy.special import expit

from models.ships import USUAL_THRESHOLD
from sim.combat import calibration, controller
from sim.combat.vessel import Objective, computer_vessel
from tests.support import duels, lineups

DUELS, FITTED_DUELS, FIT_PASSES = 1000, 700, 2
_FIRST_FITTING_SEED = 1_000_000
"""The first seed used for fitting, so that no figure is measured on a duel that was fitted."""
_RIDGE = 0.5


def main(duels_each: str = str(DUELS)) -> None:
    count = int(duels_each)
    _against_the_conservative_order(count)
    _raids(count)
    for objective in Objective:
        _calibration(objective, count)


def _against_the_conservative_order(count: int) -> None:
    for name, conservative in (("controller", False), ("conservative order", True)):
        battles = (duels.matched(s, Objective.DEFEAT, USUAL_THRESHOLD) for s in range(count))
        fought = [duels.fought(battle, s, conservative) for s, battle in enumerate(battles)]
        won, kept = sum(d.won for d in fought), sum(d.kept for d in fought)
        print(f"{name}, {count:,} duels: won {won}, parted {kept - won}, lost {count - kept}")


def _raids(count: int) -> None:
    ends = Counter(duels.fought(duels.raid(s), s).battle.vessels[1].status for s in range(count))
    print(f"merchants in {count:,} raids:", ", ".join(f"{n} {e}" for e, n in ends.most_common()))


def _calibration(objective: Objective, count: int) -> None:
    fought = [duels.to_the_end(seed, objective) for seed in range(count)]
    rows = duels.reliability(fought).values()
    error = sum(n * abs(predicted - observed) for n, predicted, observed in rows) / count
    brier = statistics.fmean(
        statistics.fmean((each - d.succeeded) ** 2 for each in d.estimates) for d in fought
    )
    base = statistics.fmean(d.succeeded for d in fought)
    print(f"{objective}: error {error:.1%}, Brier {brier:.3f}, constant {base * (1 - base):.3f}")
    for n, predicted, observed in rows:
        print(f"  said {predicted:.0%}, came true {observed:.0%}, weight {n:.0f}", flush=True)


def decisions() -> None:
    """Time the controller's decisions. The first of each pairing finds no table in the cache."""
    battles = [duels.matched(seed, Objective.DEFEAT, USUAL_THRESHOLD) for seed in range(300)]
    largest = [computer_vessel("", side, "acropolis", 1) for side in (0, 1)]
    kinds = {
        "to 1,000 t": battles,
        "5,000 t": [duels.new_battle(0, *largest)] * 100,
        "3 to 5 ships": [lineups.opened(lineups.drawn(seed), seed) for seed in range(300)],
    }
    for name, some in kinds.items():
        times = []
        for seed, battle in enumerate(some):
            began = time.thread_time()
            controller.decide(battle, 0, seed)
            times.append(1000 * (time.thread_time() - began))
        cuts = statistics.quantiles(times, n=100, method="inclusive")
        print(f"one decision, {name}: p50 {cuts[49]:.1f} ms, p99 {cuts[98]:.1f} ms of CPU")


def fit() -> None:
    """Rewrite the weights. The enemy acts on them too, so they are fitted more than once."""
    for each in range(FIT_PASSES):
        first = _FIRST_FITTING_SEED + each * FITTED_DUELS
        for objective in Objective:
            fought = [duels.to_the_end(s, objective) for s in range(first, first + FITTED_DUELS)]
            calibration.WEIGHTS[objective] = _regression(fought)
    with (Path(calibration.__file__).parent / "data/calibration.csv").open("w") as file:
        rows = [(objective, *weights) for objective, weights in calibration.WEIGHTS.items()]
        header = "objective", *calibration.Features.__struct_fields__
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def _regression(fought: list[duels.Duel]) -> tuple[float, ...]:
    signs = np.array([astuple(each) for d in fought for each in d.signs], dtype=float)
    succeeded, weight = np.array(
        [(d.succeeded, 1 / len(d.signs)) for d in fought for _ in d.signs]
    ).T

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        total = signs @ w
        value = weight @ (np.logaddexp(0, total) - succeeded * total) + _RIDGE * w @ w / 2
        return value, signs.T @ (weight * (expit(total) - succeeded)) + _RIDGE * w

    # A computer crew has one skill for every task, so the duels alone cannot tell these two apart.
    helps = ("skill", "gunnery")
    bounds = [
        (0 if name in helps else None, None) for name in calibration.Features.__struct_fields__
    ]
    fitted = minimize(loss, np.zeros(signs.shape[1]), jac=True, bounds=bounds)
    return tuple(fitted.x.round(3).tolist())
