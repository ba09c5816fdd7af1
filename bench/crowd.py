"""1,000 connected players, 100 of them typing, with the clock running."""

import asyncio
import resource
from tempfile import TemporaryDirectory

from bench import ours
from bench.load import measure, typed
from bench.ours import PROMPT

PLAYERS, TYPISTS = 1000, 100
SECONDS = 15


async def main() -> None:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65536), most_files))
    with TemporaryDirectory() as data, ours.serving(data) as server:
        await server.enlist(PLAYERS)
        before = server.processes[0].memory_info().rss
        shells = [await server.shell(number) for number in range(PLAYERS)]
        # Everyone has typed once, so that each holds a full line editor.
        for first in range(0, PLAYERS, TYPISTS):
            some = shells[first : first + TYPISTS]
            await asyncio.gather(*(typed("plan", PROMPT, gap=0.02)(each, 0, []) for each in some))
        for line, mark in (("status", "food"), ("work", "Next")):
            keys = await measure(
                shells[:TYPISTS], typed(line, mark, PROMPT), SECONDS, server.processes
            )
            print(f"{PLAYERS:,} players, {TYPISTS} typing {line}: {keys.rate:.0f} keys/s, {keys}")
        each = (server.processes[0].memory_info().rss - before) / PLAYERS / 1000
        print(f"memory for each connected player: {each:.0f} KB")
