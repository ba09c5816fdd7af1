"""A console whose wire ends in an emulated screen."""

import asyncio

import pyte
import pytest
from msgspec.structs import replace

from shell.console import keyboard, questions, screen, terminal
from shell.console.console import Candidate, Console
from shell.display import Display

XTERM = Display(colour=True, cursor=True)
WORDS = {
    "status": "The ship at a glance",
    "ship": "Your ship and its fittings",
    "shipyard": "Hulls for sale at this port, with their prices and delivery dates",
    "Barnard's Star": "1.8 pc",
    "Barnard's Loop": "440 pc",
    **{f"world{number:02}": f"Port {number}" for number in range(60)},
}


class Rig:
    """The wire, the terminal at its far end, and a session that collects lines."""

    def __init__(self, *, emulate=True, **settings):
        display = replace(XTERM, **settings)
        self.writes = []
        self.paused = False
        self.reading = asyncio.Event()
        self.reading.set()
        self.completer_ready = asyncio.Event()
        self.completer_ready.set()
        self.completed = []
        self.lines = []
        self.screen = pyte.HistoryScreen(display.columns, display.rows) if emulate else None
        self.stream = pyte.Stream(self.screen) if emulate else None
        self.console = Console(self, display, self.complete)

    def write(self, data):
        self.writes.append(data)
        if self.stream:
            self.stream.feed(data.decode(self.console.display.charset))

    async def drain(self):
        await self.reading.wait()

    async def take_turn(self):
        pass

    def pause_input(self):
        self.paused = True

    def resume_input(self):
        self.paused = False

    async def complete(self, before):
        self.completed.append(before)
        await self.completer_ready.wait()
        word = before.rpartition(" ")[2].lower()
        return [
            Candidate(*each, len(word))
            for each in WORDS.items()
            if each[0].lower().startswith(word)
        ]

    async def start(self, coroutine):
        self.task = asyncio.create_task(coroutine)
        await self.settle()
        return self.task

    async def serve(self, prompt="> "):
        async def session():
            while (line := await self.console.read_line(prompt)) is not None:
                self.lines.append(line)

        await self.start(session())
        return self

    async def send(self, *packets):
        for packet in packets:
            self.console.feed(packet if isinstance(packet, bytes) else packet.encode())
            await self.settle()

    async def pour(self, data):
        """Send a lot, as SSH would: in packets, and not while input is paused."""
        for start in range(0, len(data), 32_768):
            while self.paused:
                await asyncio.sleep(0)
            self.console.feed(data[start : start + 32_768])
            await asyncio.sleep(0)

    async def settle(self):
        for _ in range(40):
            await asyncio.sleep(0)

    async def until(self, condition):
        async with asyncio.timeout(30):
            while not condition():
                await asyncio.sleep(0.001)

    async def sees(self, text):
        await self.until(lambda: text.encode() in self.output)

    @property
    def output(self):
        return b"".join(self.writes)

    @property
    def rows(self):
        """The screen down to its last used row."""
        return "\n".join(row.rstrip() for row in self.screen.display).rstrip().split("\n")

    @property
    def cursor(self):
        return self.screen.cursor.x, self.screen.cursor.y


@pytest.fixture(scope="session")
def make_rig():
    return Rig


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    monkeypatch.setattr(keyboard, "ESCAPE_SECONDS", 3600)
    monkeypatch.setattr(keyboard, "KEY_SILENCE_SECONDS", 0.005)
    monkeypatch.setattr(keyboard, "PASTE_SILENCE_SECONDS", 0.01)
    monkeypatch.setattr(questions, "PASTE_SILENCE_SECONDS", 0.01)
    monkeypatch.setattr(screen, "PROGRESS_SECONDS", 0.005)


@pytest.fixture
def patient(monkeypatch):
    """No timer or clock will send output, or end a turn, however slow the machine."""
    monkeypatch.setattr(terminal, "HOLD_SECONDS", 3600)
    monkeypatch.setattr(keyboard, "TURN_SECONDS", 3600)
