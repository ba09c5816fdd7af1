"""The output side of a wire. Each write is an SSH packet, so output is gathered first."""

import asyncio
from collections.abc import Sequence
from time import monotonic

from shell.console.encoding import encode
from shell.console.text import cut, without_controls
from shell.display import Charset, Display, Wire

HOLD_SECONDS = 0.05
MAX_HELD_CHARACTERS = 16_384

_MARK_PASTES = "\x1b[?2004h"
_STOP_MARKING_PASTES = "\x1b[?2004l"


class Terminal:
    def __init__(self, wire: Wire, display: Display) -> None:
        self.display = display
        self.closed = False
        self.drain = wire.drain
        self._wire = wire
        self._held: list[str] = []
        self._held_characters = 0
        self._due: float | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._marking_pastes = False

    @property
    def colour(self) -> bool:
        return self.display.colour and self.display.cursor

    @property
    def grey(self) -> str:
        """The SGR code for quiet text. BBS terminals reach grey only as bold black."""
        if not self.colour:
            return ""
        return "\x1b[1;30m" if self.display.charset is Charset.CP437 else "\x1b[90m"

    def clean(self, text: str) -> str:
        """Remove every control but newlines, and colour codes unless the display shows colour."""
        return text if text.isprintable() else without_controls(text, keep_colour=self.colour)

    def one_row(self, text: str) -> str:
        """Return the text cleaned, and cut to fit one row."""
        return cut(self.clean(text).replace("\n", " "), self.display.width)

    def write(self, text: str) -> None:
        """Hold text until `flush` or `flush_soon`."""
        self._held.append(text)
        self._held_characters += len(text)

    def write_lines(self, lines: Sequence[str]) -> None:
        if "".join(lines).isprintable():
            self.write("\r\n".join([*lines, ""]))
        else:
            self.write(self.clean("\n".join([*lines, ""])).replace("\n", "\r\n"))

    def blank_row(self, columns: int) -> None:
        """Erase the cursor's row, in which that many columns are used, and go to its start."""
        self.write("\r\x1b[K" if self.display.cursor else f"\r{' ' * columns}\r")

    def mark_pastes(self, wanted: bool) -> None:
        """Switch bracketed paste on or off.

        It stays on between prompts, when pastes also arrive.
        """
        if wanted != self._marking_pastes:
            self._marking_pastes = wanted
            self.write(_MARK_PASTES if wanted else _STOP_MARKING_PASTES)

    def flush(self) -> None:
        text = "".join(self._held)
        self._held.clear()
        self._held_characters = 0
        self._due = None
        if text and not self.closed:
            self._wire.write(encode(text, self.display.charset))

    def flush_soon(self) -> None:
        """Send what is held shortly, unless a flush has sent it by then.

        A flush leaves the timer running, so a stream of quick commands shares one.
        """
        if self._held_characters > MAX_HELD_CHARACTERS or self.closed:
            self.flush()
        elif self._due is None:
            self._due = monotonic() + HOLD_SECONDS
            if self._timer is None:
                self._start_timer(HOLD_SECONDS)

    async def give_way(self) -> None:
        """Flush, wait for the client to catch up, and let other players' tasks run."""
        self.flush()
        await self.drain()
        await asyncio.sleep(0)
        await self._wire.take_turn()

    def close(self) -> None:
        self.mark_pastes(wanted=False)
        self.flush()
        self.closed = True
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def _start_timer(self, seconds: float) -> None:
        self._timer = asyncio.get_running_loop().call_later(seconds, self._flush_if_due)

    def _flush_if_due(self) -> None:
        self._timer = None
        if self._due is None:
            return
        early_seconds = self._due - monotonic()
        # uvloop's timers count whole milliseconds.
        if early_seconds > 0.002:
            self._start_timer(early_seconds)
        else:
            self.flush()
