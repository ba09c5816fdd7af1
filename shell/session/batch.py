"""Commands with nobody at a terminal: one, or a line each."""

import asyncio
import time
from collections import deque
from collections.abc import Sequence
from itertools import islice, takewhile
from typing import NamedTuple, Protocol

from shell.display import Display
from shell.screen.figures import plural
from shell.screen.page import Page
from shell.session.lines import Lines
from shell.session.replies import DONE, Reply
from shell.session.session import Session
from shell.syntax import misuse, parser
from shell.syntax.matching import near_misses
from shell.syntax.parser import Invocation, Token
from shell.views.farewell import Farewell
from sim.core.facts import Refusal
from sim.players.bbs import SHUT_OUT

SLICE = 32
"""The most lines sent to the scheduler at once, so that a script cannot starve a person."""
TURN_SECONDS = 0.001
"""A batch gives way on the event loop after parsing or wording replies for this long."""
_LONG_ANSWER = 16 * 1024
"""Answers of more bytes than this are not joined into one write, which every layer would copy."""
_OPTIONS = ("--json", "--keep-going")


class Streams(Protocol):
    def write(self, data: bytes) -> None: ...

    def write_error(self, data: bytes) -> None: ...

    async def drain(self) -> None: ...


class _Line(NamedTuple):
    number: int
    parsed: Invocation | Reply


def is_batch(request: str) -> bool:
    return request.lower().split()[:1] == ["batch"]


class Batch:
    def __init__(self, session: Session, streams: Streams, columns: int = 80) -> None:
        self._session = session
        self._streams = streams
        self._columns = columns
        self._output: list[bytes] = []
        self._status = DONE
        self._done = 0
        self._keep_going = self._stopped = False

    async def run_one(self, line: str) -> int:
        """Run a single command, and return its exit status."""
        await self._session.take_turn()
        await self._run_alone(_Line(0, self._parse(line, json=False)))
        return self._status

    async def run_lines(self, request: str, lines: Lines) -> int:
        """Run `batch` with its options, and return the worst exit status."""
        options = request.lower().split()[1:]
        json, self._keep_going = (option in options for option in _OPTIONS)
        if unknown := next((option for option in options if option not in _OPTIONS), None):
            usage = "batch [--json] [--keep-going] < FILE"
            error = misuse.UnknownOption(
                misuse.quoted(unknown), near_misses(unknown, _OPTIONS), usage
            )
            await self._run_alone(_Line(0, self._session.refuse(error, json)))
            return self._status
        waiting: deque[_Line] = deque()
        while not self._stopped and (waiting or await lines.more()):
            await self._session.take_turn()
            deadline = time.monotonic() + TURN_SECONDS
            while len(waiting) < SLICE and (text := lines.take()) is not None:
                # An overlong line has lost its end, so its start must not pass for all of it.
                overlong = len(text) > parser.MAX_LINE
                text = text if overlong else text.lstrip("\N{BYTE ORDER MARK}")
                if (first := text.lstrip()[:1]) != "#" and (first or overlong):
                    waiting.append(_Line(lines.number, self._parse(text, json)))
                if time.monotonic() > deadline:
                    break
            if shared := list(takewhile(self._can_share, islice(waiting, SLICE))):
                await self._run_together(shared, waiting)
            else:
                # Blank lines and errors need no scheduler, and must not hold the loop.
                await asyncio.sleep(0)
                if waiting:
                    await self._run_alone(waiting.popleft())
        return self._status

    def _parse(self, text: str, json: bool) -> Invocation | Reply:
        try:
            tokens: Sequence[Token] = parser.tokenize(text)
            return parser.parse(self._session.table, tokens, json)
        except Refusal as refusal:
            return self._session.refuse(refusal, json or parser.wants_json(text))

    def _can_share(self, line: _Line) -> bool:
        parsed = line.parsed
        return isinstance(parsed, Invocation) and not self._session.command(parsed).runs_alone

    async def _run_together(self, lines: Sequence[_Line], waiting: deque[_Line]) -> None:
        calls = [line.parsed for line in lines if isinstance(line.parsed, Invocation)]
        replies = await self._session.run_slice(calls, self._keep_going)
        deadline = time.monotonic() + TURN_SECONDS
        for reply in replies:
            self._record(waiting.popleft().number, reply)
            if self._output and len(self._output[-1]) > _LONG_ANSWER:
                await self._flush()
            if time.monotonic() > deadline:
                await asyncio.sleep(0)
                await self._session.take_turn()
                deadline = time.monotonic() + TURN_SECONDS
        await self._flush()

    async def _run_alone(self, line: _Line) -> None:
        reply = line.parsed
        if isinstance(reply, Invocation):
            reply = await self._session.run(reply, self._stream)
            if rest := reply.rest:
                while not reply.ends:
                    await self._stream(reply)
                    reply = await anext(rest)
        else:
            reply = Reply(self._session.scheduler_client.now, None, reply.refusal, reply.json)
        self._record(line.number, reply)
        self._stopped |= bool(reply.answer and isinstance(reply.answer.result, Farewell))
        await self._flush()

    async def _stream(self, reply: Reply) -> None:
        self._write(0, reply)
        await self._flush()

    def _record(self, number: int, reply: Reply) -> None:
        self._write(number, reply)
        if reply.refusal:
            self._status = max(self._status, reply.status)
            self._stopped = not self._keep_going or reply.refusal.code in SHUT_OUT
        else:
            self._done += 1

    def _write(self, number: int, reply: Reply) -> None:
        calendar = self._session.calendar
        if reply.json:
            where = {"line": number, "committed": self._done} if number and reply.refusal else {}
            envelope = reply.envelope(calendar, **where)
            self._output.append(envelope + b"\n" if reply.ends else envelope)
            return
        columns = self._session.prompt_state.preferences.columns or self._columns
        page = Page(Display(columns), calendar)
        reply.show_result(page)
        if page.lines:
            self._output.append("\n".join([*page.lines, ""]).encode())
        if reply.refusal or reply.cut_short:
            page.lines = []
            reply.show_refusal(page, f"Line {number}: " if number else "")
            if number and reply.refusal and not self._keep_going:
                before = plural(self._done, "command")
                page.say(f"The batch stopped there, with {before} before it done and committed.")
            self._send()
            self._streams.write_error("\n".join([*page.lines, ""]).encode())

    def _send(self) -> None:
        if self._output:
            self._streams.write(b"".join(self._output))
            self._output = []

    async def _flush(self) -> None:
        self._send()
        await self._streams.drain()
