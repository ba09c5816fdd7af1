"""A game year of 50 active captains, among as many systems as the original's largest universe.

Run from the root: python -m bench year
"""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import worlds
from models.database import database
from sim.core.units import DAY, YEAR
from tests.support.game import Game

CAREERS = ("trader",) * 3 + ("privateer", "navy")
CAPTAINS = 50
BETWEEN_VISITS = 7 * DAY
"""The game time between a captain's visits, which makes four visits a real day."""
VISIT = "digest", "loss accept", "prizes sell --yes", "status", "work", "take 1 --then 3 --yes"


def size(game: Game) -> int:
    database.pragma("wal_checkpoint(truncate)")
    return game.path.stat().st_size


def main() -> None:
    with TemporaryDirectory() as folder:
        game = Game(Path(folder) / "year.db", encounters=True)
        worlds.generate(game)
        before, names = size(game), [f"p{number}" for number in range(CAPTAINS)]
        with worlds.timed(f"A year of {CAPTAINS} captains"):
            for number, name in enumerate(names):
                game.enlist(name, f"--career {CAREERS[number % len(CAREERS)]}")
            while game.now < YEAR:
                for name in names:
                    for line in VISIT:
                        game.envelope(line, name)
                    game.advance(BETWEEN_VISITS // CAPTAINS)
        notices = Counter(game.codes())
        print(
            f"  {notices['jumped']:,} Jumps, {notices['combat_ended']:,} fights, "
            f"{(size(game) - before) / 1e6:.0f} MB of growth"
        )
        assert game.faults() == []
        game.close()
