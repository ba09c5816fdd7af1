"""Showing many lines, a screenful at a time for a player who is watching."""

from collections.abc import Sequence
from itertools import batched

from prompt_toolkit.keys import Keys

from shell.console.keyboard import Keyboard
from shell.console.screen import LiveRow, Screen
from shell.console.strokes import CTRL_C, CTRL_D, ENTER, ESCAPE
from shell.console.terminal import Terminal
from shell.console.text import RESET

LINES_PER_TURN = 200
_REVERSE = "\x1b[7m"


async def page(
    lines: Sequence[str], terminal: Terminal, keyboard: Keyboard, screen: Screen
) -> None:
    """Show the lines, pausing whenever the screen is full."""
    shown, wanted = 0, terminal.display.rows - 1

    def prompt() -> str:
        # A notice would break up the text, but it may be of an attack with seconds to answer.
        if screen.notices_waiting:
            return f"{_REVERSE}! Notice waiting. Space: more, q: read{RESET}"
        return f"{_REVERSE}-- {shown * 100 // len(lines)}% -- Space: more, q: stop{RESET}"

    while wanted:
        await pour(lines[shown : shown + wanted], terminal)
        shown += wanted
        if shown >= len(lines):
            return
        screen.replace_live(LiveRow(terminal, prompt))
        screen.paint()
        try:
            wanted = await _lines_wanted(terminal, keyboard, rest=len(lines) - shown)
        finally:
            screen.replace_live(None)


async def pour(lines: Sequence[str], terminal: Terminal) -> None:
    """Show the lines as fast as the client takes them."""
    for turn, batch in enumerate(batched(lines, LINES_PER_TURN, strict=False)):
        if turn:
            await terminal.give_way()
        terminal.write_lines(batch)


async def _lines_wanted(terminal: Terminal, keyboard: Keyboard, rest: int) -> int:
    while True:
        if keyboard.turn_is_over():
            await terminal.give_way()
        stroke = keyboard.take_stroke()
        if stroke is None:
            if keyboard.ended:
                return rest
            terminal.flush()
            await terminal.drain()
            await keyboard.wait()
        elif keyboard.pasting:
            keyboard.put_back(stroke.text)
            return rest
        elif stroke.text.startswith(" ") or stroke.keys == (Keys.PageDown,):
            keyboard.put_back(stroke.text[1:])
            return terminal.display.rows - 1
        elif stroke == ENTER or stroke.keys == (Keys.Down,):
            return 1
        elif stroke.text in ("q", "Q") or stroke in (CTRL_C, CTRL_D, ESCAPE):
            return 0
        elif stroke.text:
            keyboard.put_back(stroke.text)
            return rest
