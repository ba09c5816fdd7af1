"""A scratch server of ours, with the clock running."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import asyncssh
import psutil

from bench.load import Client, connect

CEPHEUS = Path(sys.executable).with_name("cepheus")
PROMPT = "> "
_KEY = asyncssh.generate_private_key("ssh-ed25519")


@dataclass
class Ours:
    port: int
    processes: list[psutil.Process]

    async def enlist(self, players: int) -> None:
        """Register this many players, named p0 onward, and create a captain for each."""
        for number in range(players):
            client = await self.batch(number)
            await client.exchange("register\ncaptain create --yes\n", "is yours")
            client.connection.close()

    async def batch(self, number: int, options: str = "") -> Client:
        return await connect(self.port, f"p{number}", f"batch {options}", client_keys=[_KEY])

    async def shell(self, number: int) -> Client:
        client = await connect(self.port, f"p{number}", client_keys=[_KEY])
        await client.exchange("", "Cash", PROMPT)
        return client


@contextmanager
def serving(data: str, *options: str) -> Iterator[Ours]:
    command = [CEPHEUS, "serve", "--data", data, "--listen", "127.0.0.1:0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            ready = next(filter(None, (re.search(r"-p (\d+)", line) for line in process.stdout)))
            yield Ours(int(ready[1]), [psutil.Process(process.pid)])
        finally:
            process.terminate()
