"""The bottom of the screen, where one thing is redrawn in place and notices appear above it."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from typing import Protocol

from shell.console.terminal import Terminal
from shell.console.text import RESET, width_of

MAX_NOTICE_LINES = 100
PROGRESS_SECONDS = 1.0


class Live(Protocol):
    """Something drawn in place, which has to make way for other output."""

    def paint(self, status: str) -> None:
        """Bring the screen up to date."""

    def hide(self) -> None:
        """Leave the cursor at the start of an empty row, until the next `paint`."""


class Screen:
    def __init__(self, terminal: Terminal) -> None:
        self.live: Live | None = None
        self.paging = False
        self._terminal = terminal
        self._notices: deque[str] = deque(maxlen=MAX_NOTICE_LINES)
        self._lost_notice_lines = 0
        self._status: str | Callable[[], str] = ""
        self._status_row: str | None = None
        self._refresh: asyncio.Task[None] | None = None

    def replace_live(self, live: Live | None) -> Live | None:
        """Make something else live, and return what was."""
        previous = self.live
        if previous is not None:
            previous.hide()
        self.live = live
        self._status_row = None
        return previous

    def restore_live(self, live: Live | None) -> None:
        """Make something live again, and have it and any waiting notices painted soon."""
        self.replace_live(live)
        if live is not None or self._notices:
            self.refresh_soon()

    def notice(self, lines: Sequence[str]) -> None:
        self._lost_notice_lines += max(len(self._notices) + len(lines) - MAX_NOTICE_LINES, 0)
        self._notices.extend(lines)
        self.refresh_soon()

    @property
    def notices_waiting(self) -> bool:
        return bool(self._notices)

    def set_status(self, status: str | Callable[[], str]) -> None:
        self._status = status
        if self.live is not None and (row := self._read_status()) != self._status_row:
            self._status_row = row
            self.refresh_soon()

    def write_notices(self) -> None:
        if not self._notices or self.paging:
            return
        if self.live is not None:
            self.live.hide()
        if self._lost_notice_lines:
            lost = f"({self._lost_notice_lines:,} lines of notices skipped)"
            self._terminal.write_lines([self._terminal.one_row(lost)])
        self._terminal.write_lines(self._notices)
        self._notices.clear()
        self._lost_notice_lines = 0

    def paint(self) -> None:
        self.write_notices()
        if self.live is not None:
            if self._status_row is None:
                self._status_row = self._read_status()
            self.live.paint(self._status_row)

    def refresh_soon(self) -> None:
        """Paint once the client is reading, so that nothing piles up for one that is not."""
        if self._refresh is None and not self._terminal.closed:
            self._refresh = asyncio.create_task(self._paint_when_drained())

    def close(self) -> None:
        self.replace_live(None)
        self.paging = False
        self.write_notices()
        self._status = ""
        if self._refresh is not None:
            self._refresh.cancel()
            self._refresh = None

    async def _paint_when_drained(self) -> None:
        try:
            await self._terminal.drain()
        finally:
            self._refresh = None
        self.paint()
        if self.live is None:
            self._terminal.flush_soon()
        else:
            self._terminal.flush()

    def _read_status(self) -> str:
        terminal = self._terminal
        if not (terminal.display.cursor and terminal.display.status_line):
            return ""
        row = terminal.one_row(self._status if isinstance(self._status, str) else self._status())
        if row and "\x1b" not in row and (grey := terminal.grey):
            return grey + row + RESET
        return row


class LiveRow:
    """One row whose text comes from calling `describe` at each paint."""

    def __init__(self, terminal: Terminal, describe: Callable[[], str]) -> None:
        self._terminal = terminal
        self._describe = describe
        self._shown = ""

    def paint(self, status: str) -> None:
        row = self._terminal.one_row(self._describe())
        if row != self._shown:
            self.hide()
            self._terminal.write(row)
            self._shown = row

    def hide(self) -> None:
        if self._shown:
            self._terminal.blank_row(width_of(self._shown))
            self._shown = ""


class Progress(LiveRow):
    """A row that shows how a wait is going, and is repainted every second."""

    def __init__(self, terminal: Terminal, screen: Screen, describe: Callable[[], str]) -> None:
        super().__init__(terminal, describe)
        self._screen = screen
        self._timer: asyncio.TimerHandle | None = None

    def paint(self, status: str) -> None:
        super().paint(status)
        self._stop_timer()
        loop = asyncio.get_running_loop()
        self._timer = loop.call_later(PROGRESS_SECONDS, self._screen.refresh_soon)

    def hide(self) -> None:
        self._stop_timer()
        super().hide()

    def _stop_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
