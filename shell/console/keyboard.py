"""The input side of a wire: a bounded backlog, read a stroke or a whole line at a time."""

import asyncio
import codecs
from collections.abc import Callable
from time import monotonic

from shell.console.strokes import (
    CTRL_C,
    ENTER,
    IGNORED,
    NOT_TYPED,
    PASTE_END,
    PASTE_START,
    TOKEN,
    WHOLE_LINE,
    Stroke,
    key_stroke,
)
from shell.console.text import printable
from shell.display import Charset, Display, Wire

PAUSE_ABOVE_CHARACTERS = 65_536
RESUME_BELOW_CHARACTERS = 16_384
TURN_SECONDS = 0.001
ESCAPE_SECONDS = 0.15
# A burst of typing or a paste counts as over after this long with no input.
KEY_SILENCE_SECONDS = 0.1
PASTE_SILENCE_SECONDS = 0.5


class Keyboard:
    def __init__(self, wire: Wire, display: Display) -> None:
        self.ended = False
        self.pasting = False
        self.silent_at = 0.0
        """The monotonic time from which no more of the latest input is expected."""
        self.on_interrupt: Callable[[], None] | None = None
        self._wire = wire
        self._backlog = ""
        self._position = 0
        self._paused = False
        self._needs_input = True
        self._after_return = False
        self._escape_was_key = False
        self._skipping_paste = False
        self._turn_ends = 0.0
        self._waiter: asyncio.Future[None] | None = None
        self._display = display
        self._decoder = _decoder(display.charset)

    def set_display(self, display: Display) -> None:
        if display.charset is not self._display.charset:
            self._decoder = _decoder(display.charset)
        self._display = display

    def feed(self, data: bytes) -> None:
        if self.ended or not (text := self._one_return_per_enter(self._decoder.decode(data))):
            return
        unread = self._backlog[self._position :]
        if self._escape_was_key:
            self._escape_was_key = False
            if not text.startswith("["):
                unread = unread.removesuffix("\x1b")
        interrupt = text.rfind("\x03")
        if interrupt >= 0 and (self._waiter is None or self._waiter.done()):
            # Nobody is waiting for keys, so Ctrl-C discards what was typed ahead, as on a tty.
            unread, text = "", text[interrupt:]
        self._backlog, self._position = unread + text, 0

        self.expect_more(PASTE_SILENCE_SECONDS if text.count("\r") > 1 else KEY_SILENCE_SECONDS)
        self._pause_or_resume()
        self._needs_input = False
        self._wake()
        if interrupt >= 0 and self.on_interrupt is not None:
            self.on_interrupt()

    def end(self) -> None:
        """Mark the end of input. What is already in the backlog can still be read."""
        self.ended = True
        self._wake()

    def close(self) -> None:
        """Drop the backlog, end the input, and interrupt any wait."""
        self._backlog, self._position = "", 0
        self.end()
        if self.on_interrupt is not None:
            self.on_interrupt()

    def take_line(self) -> str | None:
        """Take the next line if all of it is here, and it holds no keys but its Enter."""
        line = WHOLE_LINE.match(self._backlog, self._position)
        if line is None or self._skipping_paste:
            return None
        self._advance(line.end())
        return printable(line[1])

    def take_stroke(self) -> Stroke | None:
        """Take the next stroke, or return None if more input is needed first."""
        token = TOKEN.match(self._backlog, self._position)
        if token is None or token["unfinished"]:
            self._needs_input = True
            return None
        self._advance(token.end())
        if token[0] in (PASTE_START, PASTE_END):
            self.pasting, self._skipping_paste = token[0] == PASTE_START, False
            return IGNORED
        if token[0] == "\x03":
            # This is also the way out of a paste whose end never comes.
            self.pasting = self._skipping_paste = False
            return CTRL_C
        if self._skipping_paste:
            return IGNORED
        if token["text"] or (self.pasting and token[0] == "\t"):
            return Stroke(text=printable(token[0]))
        stroke = key_stroke(token, bbs_keys=self._display.bbs_keys)
        return IGNORED if self.pasting and stroke != ENTER else stroke

    def put_back(self, text: str) -> None:
        self._backlog, self._position = text + self._backlog[self._position :], 0

    def skip_paste(self) -> None:
        """Ignore the rest of the bracketed paste being read, however late it comes."""
        self._skipping_paste = self.pasting

    def drop_through_interrupt(self) -> None:
        """Forget the latest Ctrl-C, now acted upon, and all that was typed before it."""
        self.pasting = self._skipping_paste = False
        self._advance(max(self._backlog.rfind("\x03") + 1, self._position))

    def expect_more(self, seconds: float) -> None:
        """Treat the latest input as unfinished for at least this many more seconds."""
        self.silent_at = max(self.silent_at, monotonic() + seconds)

    @property
    def interrupt_waiting(self) -> bool:
        return self._backlog.find("\x03", self._position) >= 0

    @property
    def typed_ahead(self) -> bool:
        return self.pasting or not NOT_TYPED.fullmatch(self._backlog, self._position)

    def turn_is_over(self) -> bool:
        """Return whether to let other tasks run before reading on. If so, start the next turn."""
        if not self._backlog or (now := monotonic()) < self._turn_ends:
            return False
        self._turn_ends = now + TURN_SECONDS
        return True

    async def wait(self, seconds: float | None = None) -> None:
        """Wait for input after `take_stroke` found none, for at most `seconds` if that is given."""
        if self.ended or not self._needs_input:
            return
        loop = asyncio.get_running_loop()
        timer = None
        if seconds is not None:
            timer = loop.call_later(seconds, self._wake)
        elif self._backlog.endswith("\x1b") and not self._escape_was_key:
            timer = loop.call_later(ESCAPE_SECONDS, self._take_escape_as_key)
        self._waiter = loop.create_future()
        try:
            await self._waiter
        finally:
            self._waiter = None
            if timer is not None:
                timer.cancel()
        await self._wire.take_turn()
        self._turn_ends = monotonic() + TURN_SECONDS

    def _take_escape_as_key(self) -> None:
        if self._needs_input:
            # One Escape is read as the key. The other stays, in case a sequence was only slow.
            self._backlog += "\x1b"
            self._escape_was_key = True
            self._wake()

    def _wake(self) -> None:
        if self._waiter is not None and not self._waiter.done():
            self._waiter.set_result(None)

    def _one_return_per_enter(self, text: str) -> str:
        if not text:
            return text
        continued = self._after_return and text[0] in "\n\0"
        self._after_return = text[-1] == "\r"
        text = text[1:] if continued else text
        return text.replace("\r\n", "\r").replace("\r\0", "\r").replace("\n", "\r")

    def _advance(self, position: int) -> None:
        if position == len(self._backlog):
            self._backlog, position = "", 0
        self._position = position
        if self._paused:
            self._pause_or_resume()

    def _pause_or_resume(self) -> None:
        unread = len(self._backlog) - self._position
        if not self._paused and unread > PAUSE_ABOVE_CHARACTERS:
            self._paused = True
            self._wire.pause_input()
        elif self._paused and unread < RESUME_BELOW_CHARACTERS:
            self._paused = False
            self.expect_more(PASTE_SILENCE_SECONDS)
            # This may call `feed` before it returns.
            self._wire.resume_input()


def _decoder(charset: Charset) -> codecs.IncrementalDecoder:
    # A terminal that is shown only ASCII may still send UTF-8, for example in a password.
    codec = Charset.UTF8 if charset is Charset.ASCII else charset
    return codecs.getincrementaldecoder(codec)(errors="replace")
