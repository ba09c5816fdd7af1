"""Asking an ANSI terminal what it is, since most drop files do not say."""

import asyncio
import contextlib
import re

from server.door.line import CallerLine
from server.door.protocol import CharsetName

ANSWER_WAIT_SECONDS = 0.25
MOST_TYPED_AHEAD = 64 * 1024
# These ask which terminal it is, how far a UTF-8 character moves the cursor, and where the bottom
# right corner is.
# A BBS that translates for its caller is measured along with the terminal, as it should be.
QUESTIONS = "\x1b[c\r\u2500\x1b[6n\x1b[255B\x1b[255C\x1b[6n\x1b[2J\x1b[H".encode()
_ANSWER = re.compile(rb"\x1b\[(?:(\d{1,4});(\d{1,4})R|([?=][\d;]*)c)")
_SYNCTERM = b"=67;84;101;114;109"


class Probe:
    """A terminal's answers to `QUESTIONS`. The size and character set are None until it answers."""

    def __init__(self) -> None:
        self.charset: CharsetName | None = None
        self.size: tuple[int, int] | None = None
        """The terminal's columns and rows."""
        self.syncterm = False
        self.waiting = False
        self._deadline = 0.0

    async def ask(self, line: CallerLine) -> None:
        await line.write(QUESTIONS)
        self.waiting = True
        self._deadline = asyncio.get_running_loop().time() + ANSWER_WAIT_SECONDS

    async def listen(self, line: CallerLine) -> None:
        """Wait a moment for the answers. What was typed meanwhile stays on the line."""
        typed = b""
        # The answers may be here already, though connecting used up the time.
        deadline = max(self._deadline, asyncio.get_running_loop().time() + 0.02)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout_at(deadline):
                while self.waiting and len(typed) < MOST_TYPED_AHEAD:
                    if not (data := await line.read()):
                        break
                    typed = self.take_answers(typed + data)
        line.put_back(typed)

    def take_answers(self, data: bytes) -> bytes:
        """Record any answers in some input, and return the input without them."""
        return _ANSWER.sub(self._record_answer, data) if self.waiting else data

    def _record_answer(self, answer: re.Match[bytes]) -> bytes:
        if answer[3]:
            self.syncterm = answer[3].startswith(_SYNCTERM)
        elif self.charset is None:
            self.charset = "utf-8" if int(answer[2]) == 2 else "cp437"
        else:
            self.size, self.waiting = (int(answer[2]), int(answer[1])), False
        return b""
