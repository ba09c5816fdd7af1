"""Bots that play a game year through ordinary commands and their JSON, each in its own universe.

Run from the root: python -m bench bots [SEEDS] [BOT...]

For another bot, subclass `Regular`, set `captain`, write `in_port`, and add it to `BOTS`.
"""

import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.bots.bot import DAY, Bot, Outcome
from bench.bots.fighters import Navy, Pirate, Privateer
from bench.bots.frontier import Explorer, Miner
from bench.bots.traders import Hauler, Speculator, Visitor
from tests.support.game import Game

BOTS = Visitor, Hauler, Speculator, Navy, Privateer, Pirate, Miner, Explorer
YEAR = 364 * DAY
"""The game time for which each bot plays, which is thirteen real days on a server."""
USUAL_SEEDS = 10
MILESTONES = (
    "misjumped", "came_home", "defaulted", "routine_stopped", "installment_missed",
    "command_lost", "went_bankrupt", "arrested", "prize_taken", "promoted", "claim_awarded",
)  # fmt: skip
"""The notices that the report counts."""


def play(kind: type[Bot], seed: int, seconds: int = YEAR) -> Outcome:
    with TemporaryDirectory() as folder:
        game = Game(Path(folder) / "bot.db", seed, encounters=True)
        try:
            return kind(game).play(seconds)
        finally:
            game.close()


def _listed(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts) or "none"


def report(name: str, outcomes: dict[int, Outcome]) -> None:
    years = list(outcomes.values())
    # A bankrupt's successor is given equity in a new ship, which nobody earned.
    gains = sorted(year.gain / 1e6 for year in years if year.solvent) or [0]
    failed = [seed for seed, year in outcomes.items() if not year.makes_a_living]
    print(
        f"{name}: solvent on {sum(year.solvent for year in years)} of {len(years)}, "
        f"a living on {len(years) - len(failed)}; not on {failed}"
    )
    print(
        f"  gain in MCr, if solvent: least {gains[0]:.2f}, "
        f"tenth percentile {gains[len(gains) // 10]:.2f}, "
        f"median {statistics.median(gains):.2f}, mean {statistics.mean(gains):.2f}, "
        f"most {gains[-1]:.2f}"
    )
    income = sum((year.income for year in years), Counter[str]()).most_common()
    print(f"  mean income in Cr: {_listed((kind, total // len(years)) for kind, total in income)}")
    if any(days := sorted(year.began // DAY for year in years)):
        print(f"  days to equip: {days[0]} to {days[-1]}, median {statistics.median(days):.0f}")
    print(f"  commands a year: {statistics.mean(year.commands for year in years):,.0f}")
    seen = Counter(code for year in years for code in MILESTONES if code in year.notices)
    print(f"  years with: {_listed(seen.items())}")
    print(f"  in all: {_listed((code, sum(y.notices[code] for y in years)) for code in seen)}")
    print(f"  refusals: {_listed(sum((y.refusals for y in years), Counter()).most_common())}")
    for seed, year in outcomes.items():
        for fault in year.faults:
            print(f"  FAULT on seed {seed}: {fault}")


def main(*words: str) -> None:
    """Play the bots and print their reports. Each word is a number of seeds or a bot's name."""
    named = {kind.__name__.lower(): kind for kind in BOTS}
    counts = [int(word) for word in words if word.isdecimal() and int(word)]
    if len(counts) > 1 or sum(word in named for word in words) + len(counts) < len(words):
        sys.exit(f"Give one number of seeds above 0, and any of: {', '.join(named)}")
    seeds = counts[0] if counts else USUAL_SEEDS
    results = {}
    for kind in [named[word] for word in words if word in named] or BOTS:
        began = time.process_time()
        results[kind] = {seed: play(kind, seed) for seed in range(1, seeds + 1)}
        report(kind.__name__, results[kind])
        print(f"  {(time.process_time() - began) / seeds:.1f} s CPU a year", flush=True)
    if {Speculator, Hauler} <= results.keys():
        wins = sum(results[Speculator][s].gain > year.gain for s, year in results[Hauler].items())
        print(f"The speculator beats the hauler on {wins} of {seeds} seeds")
