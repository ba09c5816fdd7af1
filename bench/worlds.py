"""Generate and store as many systems as the original's largest published universe.

Run from the root: python -m bench.worlds
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from models.database import begin, commit, connected, use_file
from models.worlds import System
from sim.worlds.atlas import add_systems
from sim.worlds.bodies import roll_planetary_systems
from sim.worlds.profiles import roll_profiles
from sim.worlds.seeds import Ints

SYSTEMS = 238_812
EXTENT_PC = 87.0
# Small enough for a batch's moons to stay in the processor's cache.
BATCH = 4096


@contextmanager
def timed(work: str) -> Iterator[None]:
    cpu, wall = time.process_time(), time.perf_counter()
    yield
    print(f"{work}: {time.process_time() - cpu:.2f} s CPU, {time.perf_counter() - wall:.2f} s wall")


def store(path: Path, random: np.random.Generator) -> Ints:
    """Time everything up to the checkpoint that closing makes. Return the seeds."""
    use_file(path)
    with timed(f"Generate and store {SYSTEMS:,} systems"), connected():
        System.create_table()
        seeds = random.integers(-(2**63), 2**63, SYSTEMS)
        positions_pc = random.uniform(-EXTENT_PC, EXTENT_PC, (SYSTEMS, 3))
        names = [f"System {number}" for number in range(1, SYSTEMS + 1)]
        begin()
        add_systems(1, names, positions_pc, seeds, roll_profiles(seeds), visited_at=None)
        commit()
    return seeds


def derive_bodies(seeds: Ints) -> None:
    ids = np.arange(1, len(seeds) + 1)
    stars = bodies = 0
    with timed("Derive their stars and bodies"):
        for start in range(0, len(seeds), BATCH):
            rows = slice(start, start + BATCH)
            rolled = roll_planetary_systems(ids[rows], seeds[rows], roll_profiles(seeds[rows]))
            stars += len(rolled.stars.star_type) + len(rolled.stars.companions.star_type)
            bodies += len(rolled.planets.parent) + len(rolled.moons.parent)
    print(f"  {stars:,} stars, {bodies:,} bodies")


def main() -> None:
    with TemporaryDirectory() as folder:
        seeds = store(Path(folder) / "worlds.db", np.random.default_rng(1))
        stored_bytes = sum(file.stat().st_size for file in Path(folder).iterdir())
        print(f"  {stored_bytes / 1e6:.1f} MB")
    derive_bodies(seeds)


if __name__ == "__main__":
    main()
