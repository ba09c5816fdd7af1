"""Closed-loop SSH clients, for servers on this machine."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

import asyncssh
import psutil

# The peer has no faster cipher, so both sides get this one.
CIPHER = "aes256-ctr"
WARM_UP = 0.5


class Client(asyncssh.SSHClientSession[bytes]):
    """An SSH session that sends text, and waits for the output to show some marks in order."""

    connection: asyncssh.SSHClientConnection

    def __init__(self) -> None:
        self._seen = b""
        self._marks: list[bytes] = []
        self._waiter: asyncio.Future[None] | None = None

    def connection_made(self, chan: asyncssh.SSHClientChannel[bytes]) -> None:
        self._channel = chan

    def data_received(self, data: bytes, datatype: int | None) -> None:
        self._seen += data
        self._match()

    def close(self) -> None:
        self._channel.close()

    def _match(self) -> None:
        while self._marks and (at := self._seen.find(self._marks[0])) >= 0:
            self._seen = self._seen[at + len(self._marks.pop(0)) :]
        if self._waiter and not self._marks:
            self._waiter.set_result(None)
            self._waiter = None

    def exchange(self, text: str, *marks: str) -> asyncio.Future[None]:
        """Send text, and return a future that is done once the output has shown each mark."""
        waiter = self._waiter = asyncio.get_running_loop().create_future()
        self._marks = [mark.encode() for mark in marks]
        if text:
            self._seen = b""
            self._channel.write(text.encode())
        else:
            self._match()
        return waiter


async def connect(port: int, user: str, command: str | None = None, **login: Any) -> Client:
    """Open a session that runs a command or, with no command, one that has a terminal."""
    connection = await asyncssh.connect(
        "127.0.0.1",
        port,
        username=user,
        known_hosts=None,
        agent_path=None,
        config=None,
        encryption_algs=[CIPHER],
        compression_algs=None,
        **{"client_keys": None, **login},
    )
    terminal = {} if command else {"term_type": "xterm-256color", "term_size": (80, 24)}
    _, client = await connection.create_session(Client, command, encoding=None, **terminal)
    client.connection = connection
    return client


def cpu_seconds(processes: Sequence[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


@dataclass
class Timings:
    """The latencies of one run, its length and the servers' CPU time, all in seconds."""

    latencies: list[float]
    seconds: float
    cpu: float

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.seconds

    def ms(self, quantile: float) -> float:
        """Return a quantile of the latencies, in milliseconds."""
        return sorted(self.latencies)[int(quantile * len(self.latencies))] * 1000

    def __str__(self) -> str:
        cpu = self.cpu * 1000 / len(self.latencies)
        return f"p50 {self.ms(0.5):.1f} ms, p99 {self.ms(0.99):.1f} ms, {cpu:.3f} ms CPU each"


Turn = Callable[[Client, int, list[float]], Awaitable[None]]
"""One round for a client, given a number that differs each time. It records its latencies."""


async def measure(
    clients: Sequence[Client], turn: Turn, seconds: float, servers: Sequence[psutil.Process]
) -> Timings:
    """Run `turn` in a loop on every client for `seconds`, after a warm-up that is not counted."""

    async def loop(client: Client, until: float, latencies: list[float]) -> None:
        while time.perf_counter() < until:
            await turn(client, random.randrange(10**9), latencies)

    for length in (WARM_UP, seconds):
        latencies: list[float] = []
        cpu, began = cpu_seconds(servers), time.perf_counter()
        async with asyncio.timeout(length + 60):
            await asyncio.gather(*(loop(client, began + length, latencies) for client in clients))
    return Timings(latencies, time.perf_counter() - began, cpu_seconds(servers) - cpu)


def whole(line: str, *marks: str) -> Turn:
    """Return a turn that sends a line in one packet. `{n}` in the line is the round's number."""

    async def turn(client: Client, number: int, latencies: list[float]) -> None:
        began = time.perf_counter()
        await client.exchange(line.format(n=number), *marks)
        latencies.append(time.perf_counter() - began)

    return turn


def typed(line: str, *marks: str, gap: float = 0.15) -> Turn:
    """Return a turn that types a line a key at a time, and records the latency of each echo."""

    async def turn(client: Client, number: int, latencies: list[float]) -> None:
        for key in line:
            await asyncio.sleep(random.uniform(0.5, 1.5) * gap)
            began = time.perf_counter()
            await client.exchange(key, "")
            latencies.append(time.perf_counter() - began)
        await client.exchange("\r", *marks)

    return turn
