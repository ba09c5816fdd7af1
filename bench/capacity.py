"""The rate at which one server answers an ordinary mix of commands.

Run from the root: python -m bench capacity
"""

import time
from tempfile import TemporaryDirectory

from bench import ours
from bench.load import Client, measure

CONNECTIONS = 50
SECONDS = 10
MIX = (
    "status", "status", "digest", "accounts", "work", "take 1 --preview", "cargo", "tasks",
    "news", "mail list", "contacts", "crew", "systems", "map", "go Barnard's Star --preview",
    "market", "journal", "plan", "ship", "ship rename Petrel",
)  # fmt: skip
SECONDS_BETWEEN = 10
"""The assumed time between one active player's commands."""


async def _turn(client: Client, number: int, latencies: list[float]) -> None:
    began = time.perf_counter()
    await client.exchange(f"{MIX[number % len(MIX)]}\n", '{"ok":', "\n")
    latencies.append(time.perf_counter() - began)


async def main() -> None:
    with TemporaryDirectory() as data, ours.serving(data) as server:
        await server.enlist(CONNECTIONS)
        clients = [await server.batch(n, "--json --keep-going") for n in range(CONNECTIONS)]
        for client in clients:
            await client.exchange("work\n", "\n")
        timings = await measure(clients, _turn, SECONDS, server.processes)
        print(f"{timings.rate:,.0f} commands/s, {timings}")
        print(
            f"that is {timings.rate * SECONDS_BETWEEN:,.0f} players, each giving one every "
            f"{SECONDS_BETWEEN} s"
        )
