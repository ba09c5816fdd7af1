"""Showing many lines, a screenful at a time for a player who is watching."""

from collections.abc import Sequence

from prompt_toolkit.keys import Keys

from shell.console.keyboard import Keyboard
from shell.console.strokes import CTRL_C, CTRL_D, ENTER, ESCAPE
from shell.console.terminal import Terminal
from shell.console.text import RESET, width_of

LINES_PER_TURN = 200


async def page(lines: Sequence[str], terminal: Terminal, keyboard: Keyboard) -> None:
    """Show the lines, pausing whenever the screen is full."""
    shown, wanted = 0, terminal.display.rows - 1
    while wanted:
        await pour(lines[shown : shown + wanted], terminal)
        shown += wanted
        if shown >= len(lines):
            return
        prompt = f"-- {shown * 100 // len(lines)}% -- Space: more, q: stop"
        prompt = terminal.one_row(f"\x1b[7m{prompt}{RESET}")
        terminal.write(prompt)
        try:
            wanted = await _lines_wanted(terminal, keyboard, rest=len(lines) - shown)
        finally:
            terminal.blank_row(width_of(prompt))


async def pour(lines: Sequence[str], terminal: Terminal) -> None:
    """Show the lines as fast as the client takes them."""
    for start in range(0, len(lines), LINES_PER_TURN):
        if start:
            await terminal.give_way()
        terminal.write_lines(lines[start : start + LINES_PER_TURN])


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
