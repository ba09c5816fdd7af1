"""`status` and `ship rename` at 50 connections, beside the peer's `look` and `setdesc`."""

import time
from tempfile import TemporaryDirectory

from bench import ours, peer
from bench.load import measure, typed, whole
from bench.ours import PROMPT

CONNECTIONS = peer.PLAYERS
SECONDS = 5
BATCH_LINES = 50_000


async def beside_peer() -> None:
    with peer.serving() as evennia:
        clients = [await evennia.shell(number) for number in range(CONNECTIONS)]
        read = await measure(clients, whole("look\r", peer.ROOM), SECONDS, evennia.processes)
        print(f"Evennia look: {read.rate:,.0f}/s, {read}")
        setdesc = whole("setdesc d{n}\r", "You set your description")
        write = await measure(clients, setdesc, SECONDS, evennia.processes)
        print(f"Evennia setdesc: {write.rate:,.0f}/s, {write}")
        keys = await measure(clients, typed("look", peer.ROOM), SECONDS, evennia.processes)
        print(f"Evennia key echo: {keys}")
    await alone(read.rate, write.rate)


async def alone(peer_reads: float = 0, peer_writes: float = 0) -> None:
    """Time our server.

    Compare it with the peer's rates, in commands a second, if they are given.
    """
    with TemporaryDirectory() as data, ours.serving(data) as server:
        await server.enlist(CONNECTIONS)
        shells = [await server.shell(number) for number in range(CONNECTIONS)]
        batches = [await server.batch(number, "--json") for number in range(CONNECTIONS)]
        for name, clients, turn, peer_rate in (
            ("status at the prompt", shells, whole("status\r", "food", PROMPT), peer_reads),
            ("status in a batch", batches, whole("status\n", '"ok":true', "\n"), peer_reads),
            (
                "rename at the prompt",
                shells,
                whole("ship rename n{n}\r", "now", PROMPT),
                peer_writes,
            ),
            (
                "rename in a batch",
                batches,
                whole("ship rename n{n}\n", '"ok":true', "\n"),
                peer_writes,
            ),
        ):
            timings = await measure(clients, turn, SECONDS, server.processes)
            ratio = f" ({timings.rate / peer_rate:.1f} x the peer)" if peer_rate else ""
            print(f"{name}: {timings.rate:,.0f}/s{ratio}, {timings}")
        keys = await measure(shells, typed("status", "food", PROMPT), SECONDS, server.processes)
        print(f"key echo: {keys}")


async def long_batch() -> None:
    with TemporaryDirectory() as data, ours.serving(data) as server:
        await server.enlist(1)
        for options in ("", "--json"):
            client = await server.batch(0, options)
            lines = "".join(f"ship rename n{number}\n" for number in range(BATCH_LINES))
            began = time.perf_counter()
            await client.exchange(lines + "quit --json\n", '"data":{"status"')
            rate = BATCH_LINES / (time.perf_counter() - began)
            print(f"one batch {options} of {BATCH_LINES:,} writes: {rate:,.0f}/s")
