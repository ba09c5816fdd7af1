"""Found polities while a captain plays, and check every condition of each.

Run from the root: python -m bench polities
"""

import asyncio
import gc
import statistics
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bench import worlds
from server.serve import SWITCH_INTERVAL
from shell.session.requests import Run
from shell.session.scheduler_client import SchedulerClient
from shell.syntax import parser
from shell.syntax.declaration import command
from sim.core.universe import Universe
from sim.polities import founding
from sim.worlds.sites import Site
from tests.support import polity_conditions
from tests.support.game import Call, Game, caller

SEEDS, POLITIES = 20, 20
BETWEEN_COMMANDS = 0.005


class Timing(NamedTuple):
    wall: float
    cpu: float
    commit_cpu: float
    stops: int
    waits: list[float]
    """The seconds taken by each `status` sent during the founding, and by the one after it."""


async def play(scheduler_client: SchedulerClient, waits: list[float], done: asyncio.Event) -> None:
    status = Run(caller("ada"), parser.parse(command, parser.tokenize("status")))
    while True:
        last, sent = done.is_set(), time.perf_counter()
        assert (await scheduler_client.ask(status)).refusal is None
        waits.append(time.perf_counter() - sent)
        if last:
            return
        await asyncio.sleep(BETWEEN_COMMANDS)


def commit(site: Site, name: str, universe: Universe) -> tuple[int, float]:
    began, terms = time.thread_time(), founding.draw_up(universe, site, name, board=name)
    assert terms
    return founding.found(universe, terms).id, time.thread_time() - began


async def found_one(scheduler_client: SchedulerClient, universe: Universe, name: str) -> Timing:
    before = (await scheduler_client.read_on_snapshot(polity_conditions.sky)).answer
    waits, done = list[float](), asyncio.Event()
    player = asyncio.create_task(play(scheduler_client, waits, done))
    wall, cpu = time.perf_counter(), time.process_time()
    site = (
        searched := await scheduler_client.read_on_snapshot(founding.search_for(universe))
    ).answer
    assert isinstance(site, Site), searched.refusal
    polity_id, commit_cpu = (
        await scheduler_client.ask(Call(None, partial(commit, site, name)))
    ).answer
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    done.set()
    await player
    checked = await scheduler_client.read_on_snapshot(
        partial(polity_conditions.check_founding, polity_id, before)
    )
    assert checked.refusal is None, f"{name} breaks a condition"
    return Timing(wall, cpu, commit_cpu, len(site.route), waits)


async def found_many(game: Game, count: int) -> list[Timing]:
    """Found polities one after another, with the scheduler on its own thread as in a server."""
    scheduler_client = SchedulerClient(game.universe, game.clock, game.options)
    try:
        return [
            await found_one(scheduler_client, game.universe, f"Polity {n}") for n in range(count)
        ]
    finally:
        await scheduler_client.stop()


def report(what: str, timings: list[Timing]) -> None:
    walls, cpus, commits, stops, each = zip(*timings, strict=True)
    waits = sorted(wait for waits in each for wait in waits)
    print(f"{what}: {len(timings)} founded, and each meets every condition")
    for label, values in ("wall", walls), ("CPU", cpus), ("scheduler's CPU", commits):
        median, most = 1000 * statistics.median(values), 1000 * max(values)
        print(f"  {label}: median {median:,.0f} ms, longest {most:,.0f} ms")
    p99 = waits[len(waits) * 99 // 100]
    print(f"  status meanwhile: p99 {1000 * p99:.0f} ms, longest {1000 * waits[-1]:.0f} ms")
    print(f"  stops to Sol: {min(stops)} to {max(stops)}, median {statistics.median(stops):.0f}")


def in_new_universe(seed: int, count: int, large: bool = False) -> list[Timing]:
    with TemporaryDirectory() as folder:
        game = Game(Path(folder) / "polities.db", seed)
        if large:
            worlds.generate(game)
        game.enlist()
        game.close()
        return asyncio.run(found_many(game, count))


def main() -> None:
    sys.setswitchinterval(SWITCH_INTERVAL)  # as a server does
    gc.freeze()
    timings = [each for seed in range(1, SEEDS + 1) for each in in_new_universe(seed, POLITIES)]
    report(f"{SEEDS} seeds", timings)
    report("The largest universe", in_new_universe(1, 1, large=True))


if __name__ == "__main__":
    main()
