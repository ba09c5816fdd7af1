"""The door's start, and commands timed through it beside the same ones over plain SSH."""

import asyncio
import re
import shlex
import statistics
import subprocess
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import ours
from bench.ours import CEPHEUS, PROMPT

STARTS = 20
COMMANDS = 500
_COMMANDS = {"status": ("status\r", "food"), "rename": ("ship rename n{}\r", "now")}
_QUESTIONS_END = b"\x1b[H"
_ANSWERS = b"\x1b[?1;0c\x1b[1;4R\x1b[24;80R"


def _cepheus(*words: str | Path) -> str:
    return subprocess.run([CEPHEUS, *words], stdout=subprocess.PIPE, text=True, check=True).stdout


class _Call:
    """A caller on pipes, timed from the door's launch to the first prompt."""

    async def open(self, folder: Path, answers: bool = True) -> float:
        """Launch a door, and return the seconds until its first prompt.

        `answers` is whether the terminal answers the door's probe.
        """
        pipe = subprocess.PIPE
        began = time.perf_counter()
        words = "door", "run", folder / "DOOR32.SYS", "--data", folder
        self._door = await asyncio.create_subprocess_exec(CEPHEUS, *words, stdin=pipe, stdout=pipe)
        assert self._door.stdin and self._door.stdout
        self._typed, self._shown = self._door.stdin, self._door.stdout
        await self._shown.readuntil(_QUESTIONS_END)
        self._typed.write(_ANSWERS if answers else b"")
        await self._shown.readuntil(PROMPT.encode())
        return time.perf_counter() - began

    async def exchange(self, typed: str, *awaited: str) -> None:
        self._typed.write(typed.encode())
        for text in awaited:
            await self._shown.readuntil(text.encode())

    async def close(self) -> None:
        await self._door.communicate(b"quit\r")


def _summary(seconds: list[float], digits: int) -> str:
    middle, worst = statistics.median(seconds) * 1000, max(seconds) * 1000
    return f"median {middle:.{digits}f} ms, worst of {len(seconds)} {worst:.{digits}f} ms"


async def _timed(exchange: Callable[..., Awaitable[object]], typed: str, *awaited: str) -> str:
    seconds = []
    for number in range(COMMANDS):
        began = time.perf_counter()
        await exchange(typed.format(number), *awaited)
        seconds.append(time.perf_counter() - began)
    return _summary(seconds, 2)


async def main() -> None:
    with TemporaryDirectory() as data, ours.serving(data) as server:
        folder = Path(data) / "door"
        printed = _cepheus("door", "setup", f"127.0.0.1:{server.port}", "BENCH", "--data", folder)
        _cepheus("admin", "--data", data, *shlex.split(re.findall("board add.*", printed)[0]))
        (folder / "DOOR32.SYS").write_text("0\n-1\n38400\nBench\n1\nAda\nAda\n50\n60\n1\n1\n")
        await (call := _Call()).open(folder)
        await call.exchange("captain create --yes\r", "is yours", PROMPT)

        for terminal, answers in ("answers", True), ("is silent", False):
            seconds = []
            for _ in range(STARTS):
                seconds.append(await (another := _Call()).open(folder, answers))
                await another.close()
            print(f"launch to the prompt, if the terminal {terminal}: {_summary(seconds, 0)}")

        await server.enlist(1)
        for name, client in ("through the door", call), ("over SSH", await server.shell(0)):
            for title, (typed, awaited) in _COMMANDS.items():
                timings = await _timed(client.exchange, typed, awaited, PROMPT)
                print(f"{title} {name}: {timings}")
        await call.close()
