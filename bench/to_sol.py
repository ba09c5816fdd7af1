"""Preview `go Sol` for the starter ships of many polities, and fly some of the voyages.

Run from the root: python -m bench.to_sol [FIRST_SEED [SEEDS [POLITIES]]]
"""

import statistics
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from sim.core.units import DAY
from tests.support import polities
from tests.support.game import Game

CAREERS = "trader", "privateer", "navy"
NOTED = "stops_short", "waits_for_payday", "may_run_dry", "may_go_hungry"
MOST_HALTS = 20


def fly(game: Game, player: str) -> str:
    """Fly to Sol, typing `go Sol` again whenever the ship halts, and say how it ended."""
    halts: list[str] = []
    while len(halts) < MOST_HALTS:
        if not (filed := game.envelope("go Sol --yes", player))["ok"]:
            return f"refused as {filed['error']['code']}, after {halts}"
        halt = polities.fly_plan(game, player)
        if halt is None and game.run("status", player)["system"] == "Sol":
            return "arrived, with halts" if halts else "arrived"
        halts.append(halt or "end of a stage")
        if game.envelope("repair --yes", player)["ok"]:
            while game.run("status", player)["work"]:
                game.advance(DAY)
    return f"still on the way, after {halts}"


def main(first_seed: int = 101, seeds: int = 10, count: int = 12) -> None:
    previews, flights, jumps = Counter[str](), Counter[str](), list[int]()
    for seed in range(first_seed, first_seed + seeds):
        with TemporaryDirectory() as folder:
            game = Game(Path(folder) / "to_sol.db", seed)
            for number in range(count):
                trade, order = divmod((seed + number) % 9, 3)
                home = polities.found(
                    game, f"Polity {number}", trade_combat=50 * trade, chaos_order=50 * order
                )
                for career in CAREERS:
                    polities.enlist(game, home, player := f"{career}{number}", f"--career {career}")
                    preview = game.envelope("go Sol --preview", player)
                    game.run("layup --yes", player)
                    if not preview["ok"]:
                        previews[f"{career} refused as {preview['error']['code']}"] += 1
                        continue
                    codes = {caution["code"] for caution in preview["data"]["cautions"]}
                    previews.update(["planned", *codes.intersection(NOTED)])
                    jumps.append(preview["data"]["hops"])
            start = game.saved()
            for career in CAREERS:
                game.restore(start)
                polities.enlist(game, 1 + seed % count, "flier", f"--career {career}")
                flights[f"{career} {fly(game, 'flier')}"] += 1
            game.close()
    print(f"Jumps: {min(jumps)} to {max(jumps)}, median {statistics.median(jumps):.0f}")
    for outcome, times in (*sorted(previews.items()), *sorted(flights.items())):
        print(f"{times:5} {outcome}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
