"""Showing many lines, a screenful at a time for a player who is watching."""

import sys
from collections.abc import Sequence
from itertools import batched

from prompt_toolkit.keys import Keys

from shell.console.keyboard import Keyboard
from shell.console.screen import LiveRow, Screen
from shell.console.strokes import CTRL_C, CTRL_D, ENTER, ESCAPE
from shell.console.terminal import Terminal
from shell.console.text import RESET

LINES_PER_TURN = 200
_ALL_THE_REST = sys.maxsize
_REVERSE = "\x1b[7m"


class Pager:
    """Pauses whenever the screen is full. `total` is the number of lines, if that is known."""

    def __init__(
        self, terminal: Terminal, keyboard: Keyboard, screen: Screen, total: int | None = None
    ) -> None:
        self._terminal, self._keyboard, self._screen = terminal, keyboard, screen
        self._total = total
        self._shown, self._wanted = 0, terminal.display.rows - 1

    async def show(self, lines: Sequence[str]) -> bool:
        """Show some more lines. Returns False if the player has asked for no more."""
        start = 0
        while start < len(lines):
            self._wanted = self._wanted or await self._ask()
            if not self._wanted:
                return False
            some = lines[start : start + self._wanted]
            await pour(some, self._terminal)
            start += len(some)
            self._shown += len(some)
            self._wanted -= len(some)
        return True

    async def _ask(self) -> int:
        self._screen.replace_live(LiveRow(self._terminal, self._prompt))
        self._screen.paint()
        try:
            return await _lines_wanted(self._terminal, self._keyboard)
        finally:
            self._screen.replace_live(None)

    def _prompt(self) -> str:
        # A notice would break up the text, but it may be of an attack with seconds to answer.
        if self._screen.notices_waiting:
            return f"{_REVERSE}! Notice waiting. Space: more, q: read{RESET}"
        place = f"{self._shown * 100 // self._total}%" if self._total else f"line {self._shown:,}"
        return f"{_REVERSE}-- {place} -- Space: more, q: stop{RESET}"


async def pour(lines: Sequence[str], terminal: Terminal) -> None:
    """Show the lines as fast as the client takes them."""
    for turn, batch in enumerate(batched(lines, LINES_PER_TURN, strict=False)):
        if turn:
            await terminal.give_way()
        terminal.write_lines(batch)


async def _lines_wanted(terminal: Terminal, keyboard: Keyboard) -> int:
    while True:
        if keyboard.turn_is_over():
            await terminal.give_way()
        stroke = keyboard.take_stroke()
        if stroke is None:
            if keyboard.ended:
                return _ALL_THE_REST
            terminal.flush()
            await terminal.drain()
            await keyboard.wait()
        elif keyboard.pasting:
            keyboard.put_back(stroke.text)
            return _ALL_THE_REST
        elif stroke.text.startswith(" ") or stroke.keys == (Keys.PageDown,):
            keyboard.put_back(stroke.text[1:])
            return terminal.display.rows - 1
        elif stroke == ENTER or stroke.keys == (Keys.Down,):
            return 1
        elif stroke.text in ("q", "Q") or stroke in (CTRL_C, CTRL_D, ESCAPE):
            return 0
        elif stroke.text:
            keyboard.put_back(stroke.text)
            return _ALL_THE_REST
