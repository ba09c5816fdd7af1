"""A batch's input, as numbered lines."""

import asyncio
import codecs
import re
from collections import deque

from shell.display import Wire
from shell.syntax.parser import MAX_LINE

MAX_BACKLOG = 64 * 1024
"""Characters read ahead of the command being run. Past this, the sender waits."""
_LINE_END = re.compile(r"\r[\n\0]?|\n")


class Lines:
    def __init__(self, wire: Wire) -> None:
        self.number = 0
        """The number of the line last taken."""
        self._wire = wire
        # Bytes that are not UTF-8 survive as surrogates, which the parser refuses.
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")
        self._blocks: deque[str] = deque()
        """Whole lines, which are split only when their turn comes."""
        self._ready: deque[str] = deque()
        self._partial = ""
        self._backlog = 0
        self._paused = self._ended = self._after_return = False
        self._arrived = asyncio.Event()

    def feed(self, data: bytes, final: bool = False) -> None:
        if self._ended or not (text := self._decoder.decode(data, final)):
            return
        # A CR ends its line at once, since the sender may be waiting for the answer.
        continued = self._after_return and text[0] in "\n\0"
        self._after_return = text[-1] == "\r"
        text = self._partial + (text[1:] if continued else text)
        last_end = _LINE_END.search(text, max(0, text.rfind("\n"), text.rfind("\r")))
        cut = last_end.end() if last_end else 0
        # One character too many is enough for the parser to refuse the line.
        self._partial = text[cut : cut + MAX_LINE + 1]
        if cut:
            self._blocks.append(text[:cut])
            self._backlog += cut
        if self._backlog > MAX_BACKLOG and not self._paused:
            self._paused = True
            self._wire.pause_input()
        self._arrived.set()

    def feed_eof(self) -> None:
        """End the input, and with it a last line that has no line end."""
        self.feed(b"\n", final=True)
        self._ended = True

    def take(self) -> str | None:
        if not self._ready:
            if not self._blocks:
                return None
            block = self._blocks.popleft()
            self._ready += _LINE_END.split(block)[:-1]
            self._backlog -= len(block) - sum(map(len, self._ready)) - len(self._ready)
        line = self._ready.popleft()
        self.number += 1
        self._backlog -= len(line) + 1
        if self._paused and self._backlog < MAX_BACKLOG // 4:
            self._paused = False
            self._wire.resume_input()
        return line

    async def more(self) -> bool:
        """Wait for a line. False at the end of the input."""
        while not (self._ready or self._blocks or self._ended):
            self._arrived.clear()
            await self._arrived.wait()
        return bool(self._ready or self._blocks)
