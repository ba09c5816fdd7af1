"""Command latency while 100 fights go on, with the clock running."""

import asyncio
import random
import time
from tempfile import TemporaryDirectory

from bench import ours
from bench.load import Client, measure

FIGHTS = 100
TURN_SECONDS = 1000 / 28
THINKING_SECONDS = 1
"""The mean time between one player's commands, which is far less than a person takes."""


async def _ask(client: Client, line: str) -> None:
    await client.exchange(f"{line}\n", '"ok"', "\n")


async def _start(attacker: Client, victim: Client, number: int, delay: float) -> None:
    await asyncio.sleep(delay)
    await _ask(attacker, f"intercept Ship{number}x --to attack --ack 1 --yes")
    await _ask(victim, "go departure --yes")


async def main() -> None:
    with TemporaryDirectory() as data, ours.serving(data, "--seed", "1") as server:
        clients = [await server.batch(n, "--json --keep-going") for n in range(2 * FIGHTS)]
        for number, client in enumerate(clients):
            await _ask(client, "register")
            await _ask(client, f"captain create --career privateer --ship Ship{number}x --yes")
        # Spread the starts over one turn, since in play the fights would not begin together.
        await asyncio.gather(
            *(
                _start(*clients[2 * n : 2 * n + 2], 2 * n + 1, n * TURN_SECONDS / FIGHTS)
                for n in range(FIGHTS)
            )
        )

        async def play(client: Client, number: int, latencies: list[float]) -> None:
            await asyncio.sleep(random.uniform(0, 2 * THINKING_SECONDS))
            began = time.perf_counter()
            await _ask(client, ("combat", "act hold fire evade", "status")[number % 3])
            latencies.append(time.perf_counter() - began)

        timings = await measure(clients, play, TURN_SECONDS, server.processes)
        # A player who is no longer fighting is refused, and this times out.
        async with asyncio.timeout(TURN_SECONDS):
            for client in clients:
                await client.exchange("combat\n", '"controller_order"', "\n")
        print(f"{FIGHTS} fights, {timings.rate:.0f} commands/s for one turn: {timings}")
