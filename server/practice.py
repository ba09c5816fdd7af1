"""`cepheus play`: a private universe in this terminal, gone when you leave."""

import asyncio
import os
import shutil
import signal
import sys
import tempfile
import termios
import tty
from pathlib import Path

from models.players import CredentialKind
from server.storage import folder
from shell.console.detect import clamp_size, detect_display
from shell.context import ServerOptions
from shell.session.batch import Batch
from shell.session.lines import Lines
from shell.session.prompt import Prompt
from shell.session.requests import Run
from shell.session.scheduler_client import SchedulerClient
from shell.session.session import Session
from shell.syntax.parser import Invocation
from sim.core.universe import Rules
from sim.players.logins import Caller

_READ_BYTES = 32 * 1024
_CALLER = Caller("Cadet", CredentialKind.KEY, "practice")


class _Stdio:
    """The local terminal or pipes, as a wire."""

    def __init__(self) -> None:
        self.reading = asyncio.Event()
        self.reading.set()

    def write(self, data: bytes) -> None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()

    def write_error(self, data: bytes) -> None:
        sys.stderr.buffer.write(data)
        sys.stderr.buffer.flush()

    async def drain(self) -> None:
        pass

    async def take_turn(self) -> None:
        pass

    def pause_input(self) -> None:
        self.reading.clear()

    def resume_input(self) -> None:
        self.reading.set()

    async def read(self) -> bytes:
        await self.reading.wait()
        loop, readable = asyncio.get_running_loop(), asyncio.Event()
        try:
            loop.add_reader(0, readable.set)
        except PermissionError:  # a file, which is always ready
            await asyncio.sleep(0)
        else:
            try:
                await readable.wait()
            finally:
                loop.remove_reader(0)
        return os.read(0, _READ_BYTES)


def run(seed: int | None) -> int:
    with tempfile.TemporaryDirectory(prefix="cepheus-") as scratch:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            return asyncio.run(_play(Path(scratch), seed, terminal=False))
        cooked = termios.tcgetattr(0)
        tty.setraw(0, termios.TCSANOW)
        try:
            return asyncio.run(_play(Path(scratch), seed, terminal=True))
        finally:
            termios.tcsetattr(0, termios.TCSADRAIN, cooked)


async def _play(data: Path, seed: int | None, terminal: bool) -> int:
    scheduler_client = SchedulerClient(
        *folder.open_folder(data, seed, None, Rules()), ServerOptions(None, practice=True)
    )
    session, wire, loop = Session(scheduler_client, _CALLER), _Stdio(), asyncio.get_running_loop()
    if terminal:
        display = detect_display(os.environ.get("TERM", ""), *shutil.get_terminal_size(), "")
        prompt = Prompt(session, wire, display)
        loop.add_signal_handler(
            signal.SIGWINCH, lambda: prompt.resize(*clamp_size(*os.get_terminal_size()))
        )
        feed, feed_eof, work = prompt.console.feed, prompt.console.feed_eof, prompt.run()
    else:
        lines = Lines(wire)
        feed, feed_eof = lines.feed, lines.feed_eof
        work = Batch(session, wire).run_lines("batch", lines)

    async def pump() -> None:
        while data := await wire.read():
            feed(data)
        feed_eof()

    pumping = asyncio.create_task(pump())
    try:
        await scheduler_client.ask(Run(_CALLER, Invocation("register", {})))
        return await work
    finally:
        pumping.cancel()
        await scheduler_client.stop()
