"""One player sends the costliest lines on 100 channels, while another times `status`."""

import asyncio
import multiprocessing
import time
from tempfile import TemporaryDirectory
from typing import NamedTuple

import asyncssh
import uvloop

from bench import ours
from bench.load import Timings, connect

CONNECTIONS, CHANNELS_EACH = 10, 10
SECONDS = 6
REPAYMENTS = 100_000
PASSWORD = "a-long-password"
_LONG_PLAN = " / ".join(["Barnard's Star", "Sol"] * 50)


class Load(NamedTuple):
    line: str
    terminal: bool = False
    read: bool = True
    """Whether the hog reads what it is sent."""
    seconds: float = 3600
    """How long it stays before it drops its connections and comes back."""
    password: bool = False
    """Whether it only logs in by password, again and again."""


LOADS = {
    "nothing": Load("wait 1d"),
    "work": Load("work --all --preview"),
    "plan": Load(f"plan import {_LONG_PLAN} --preview"),
    "journal": Load("journal --all"),
    "journal-json": Load("journal --all --json"),
    "journal-unread": Load("journal --all --json", read=False),
    "journal-prompt": Load("journal --all", terminal=True),
    "filter": Load("journal --where " + ",".join(["id~"] * 19 + ["id=0"])),
    "help": Load("help --json"),
    "help-unread": Load("help --json", read=False),
    "help-reconnect": Load("help --json", read=False, seconds=0.5),
    "password-set": Load(f"password set {PASSWORD} --yes"),
    "password-login": Load("", password=True),
    "news": Load("news stories --all --preview"),
    "odds": Load("wounds odds --dice 20 --armor 1 --shots 4 --blast"),
    "misspelt": Load("statsu " + "x " * 2000),
    "typing": Load("s\tt\t\x03", terminal=True),
}


class _Sink(asyncssh.SSHClientSession[bytes]):
    def data_received(self, data: bytes, datatype: int | None) -> None:
        pass


async def _log_in_again_and_again(server: ours.Ours) -> None:
    while True:
        client = await connect(server.port, "p0", "quit", password=PASSWORD)
        client.connection.abort()


async def _hog(server: ours.Ours, load: Load) -> None:
    if load.password:
        await asyncio.gather(*(_log_in_again_and_again(server) for _ in range(CONNECTIONS)))
    while True:
        await _flood(server, load)


async def _flood(server: ours.Ours, load: Load) -> None:
    options = {"term_type": "xterm"} if load.terminal else {"command": "batch --keep-going"}
    channels, connections = [], []
    for _ in range(CONNECTIONS):
        first = await server.batch(0)
        first.close()
        connections.append(first.connection)
        await asyncio.sleep(0.05)
        for _ in range(CHANNELS_EACH):
            channel, _ = await first.connection.create_session(_Sink, encoding=None, **options)
            channels.append(channel)
    line = f"{load.line}\r".encode()
    for channel in channels:
        if not load.read:
            channel.pause_reading()
        channel.write(line * (64 * 1024 // len(line)))
    await asyncio.sleep(load.seconds)
    for connection in connections:
        connection.abort()


def _run_hog(server: ours.Ours, load: Load) -> None:
    uvloop.run(_hog(server, load))


async def main(*names: str) -> None:
    with TemporaryDirectory() as data, ours.serving(data, "--seed", "1") as server:
        await server.enlist(2)
        hog = await server.batch(0, "--json")
        await hog.exchange(f"password set {PASSWORD} --yes\n", "\n")
        await hog.exchange("accounts repay 1 --yes\n" * REPAYMENTS + "quit\n", '"data":{"status"')
        neighbour = await server.shell(1)
        for name in names or LOADS:
            # Forked, so that it has the same key, and a process of its own for its own work.
            process = multiprocessing.get_context("fork").Process(
                target=_run_hog, args=(server, LOADS[name])
            )
            process.start()
            latencies, memory, ends = [], 0, time.perf_counter() + SECONDS
            while (began := time.perf_counter()) < ends:
                await neighbour.exchange("status\r", "food", ours.PROMPT)
                latencies.append(time.perf_counter() - began)
                memory = max(memory, server.processes[0].memory_info().rss)
                await asyncio.sleep(0.01)
            assert process.is_alive()
            process.kill()
            process.join()
            timings = Timings(latencies, SECONDS, 0)
            print(
                f"{name}: status p50 {timings.ms(0.5):.1f} ms, p99 {timings.ms(0.99):.1f} ms, "
                f"worst {1000 * max(latencies):.0f} ms; {memory / 1e6:.0f} MB",
                flush=True,
            )
            await asyncio.sleep(3)  # for what the hog had queued
