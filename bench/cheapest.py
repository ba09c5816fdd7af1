"""Compare `go --by cheapest` with the full quote of every short course.

Run from the root: python -m bench.cheapest [FIRST_SEED [SEEDS]]
"""

import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from sim.charting import known
from sim.worlds.catalogue import CATALOGUE
from tests.support import route_quotes
from tests.support.game import Game

MOST_JUMPS = 4


def compare(game: Game, career: str) -> Iterator[tuple[float, float]]:
    """Yield each choice's cost over that of the best course, and the CPU seconds that it took."""
    game.enlist(career, f"--career {career}")
    game.set_cash(10**8, career)
    chart = known.chart_of(game.ship(career).captain_id, game.now)
    for star in CATALOGUE[1:]:
        costs = route_quotes.costs(game.ship(career), game.now, chart.entries[star.id], MOST_JUMPS)
        if len(costs) > 1:
            began = time.process_time()
            preview = game.run(f"go {star.name} --by cheapest --preview", career)
            yield sum(preview["costs_credits"].values()) / min(costs), time.process_time() - began


def main(first_seed: int = 101, seeds: int = 6) -> None:
    found: list[tuple[float, float]] = []
    for seed in range(first_seed, first_seed + seeds):
        with TemporaryDirectory() as folder:
            game = Game(Path(folder) / "cheapest.db", seed)
            for career in "trader", "navy":
                found += compare(game, career)
            game.close()
    ratios, cpus = zip(*found, strict=True)
    dearer = sum(ratio > 1 for ratio in ratios)
    print(
        f"{dearer} of {len(ratios)} cost more than the best course, by up to {max(ratios) - 1:.1%}"
    )
    print(f"CPU: median {1000 * statistics.median(cpus):.0f} ms, longest {1000 * max(cpus):.0f} ms")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
