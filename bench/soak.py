"""The whole-game simulation, at length. Run from the root: python -m bench soak [SEEDS] [FIRST]"""

import logging
import time
import traceback
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from sim.core.units import YEAR
from tests.support.game import Game
from tests.support.soak import CAPTAINS, Soak


def main(seeds: str = "3", first: str = "1") -> None:
    """Run the simulation for a game year on each of `seeds` seeds, from `first` up."""
    # The simulation makes writes fail on purpose, so their log lines are only noise.
    logging.getLogger("sim.core.scheduler").addFilter(lambda r: "storage" not in r.getMessage())
    done: Counter[str] = Counter()
    failed, began = [], time.process_time()
    for seed in range(int(first), int(first) + int(seeds)):
        with TemporaryDirectory() as folder:
            game = Game(Path(folder) / "soak.db", seed, encounters=True)
            soak = Soak(game, seed)
            try:
                soak.run(YEAR)
            except Exception:
                failed.append(seed)
                print(f"Seed {seed} failed:\n{traceback.format_exc()}", flush=True)
            done += soak.done + Counter(lines=len(soak.log))
            game.close()
    years = (int(seeds) - len(failed)) * len(CAPTAINS)
    print(f"{years} clean captain-years in {time.process_time() - began:.0f} s; failed: {failed}")
    print(", ".join(f"{what} {count:,}" for what, count in done.most_common()))
