"""The layout of the full editor as rows of cells, for prompt_toolkit's renderer to draw.

Its own containers and menus cost a few milliseconds a key; this costs a tenth of one.
"""

import functools
from typing import NamedTuple

from prompt_toolkit.data_structures import Point
from prompt_toolkit.formatted_text import ANSI, to_formatted_text
from prompt_toolkit.layout.screen import Char

from shell.console.line import LineBuffer
from shell.console.terminal import Terminal
from shell.console.text import cut, width_of

# Drawing costs time for every cell, so a very long line scrolls within about this many.
MAX_LINE_CELLS = 640
_MAX_CHARACTERS_IN_CELL = 4

Row = list[Char]

_cell = functools.lru_cache(maxsize=4096)(Char)
_RIGHT_HALF = Char("")


class Frame(NamedTuple):
    rows: list[Row]
    cursor: Point


def editing_frame(terminal: Terminal, prompt: str, line: LineBuffer, status: str) -> Frame:
    """Lay out the line, then the menu or search if one is open, then the status."""
    width, height = terminal.display.width, terminal.display.rows
    grey = _style_of(terminal.grey)
    below = []
    if line.complete_state:
        below = _menu_rows(terminal, line, line.complete_state.complete_index)
    elif line.query is not None:
        label = "search: " if line.walk.matches else "no match: "
        below = [_cells(label, grey) + _cells(cut(line.query, width - len(label) - 1))]
    if status:
        below.append(_coloured_cells(status))

    head = _coloured_cells(terminal.clean(prompt)) + _cells(line.document.text_before_cursor)
    tail = _cells(line.document.text_after_cursor) or [_cell(" ")]
    if suggested := line.suggested:
        tail = _cells(cut(suggested, width), grey) or tail
    rows = _fold(head + tail, width)
    x, y = len(head), 0
    while x >= len(rows[y]):
        x, y = x - len(rows[y]), y + 1

    room = max(min(height - len(below), max(MAX_LINE_CELLS // width, 2)), 1)
    top = max(y + 1 - room, 0)
    visible = rows[top : top + room]
    cursor = Point(x, y - top) if line.query is None else Point(len(below[0]), len(visible))
    return Frame(visible + below, cursor)


def finished_frame(terminal: Terminal, prompt: str, text: str) -> Frame:
    """Lay out an accepted line with its prompt, as it is to stay in the scrollback."""
    rows = _fold(_coloured_cells(prompt) + _cells(text), terminal.display.width)
    return Frame(rows, Point(0, len(rows) - 1))


def _menu_rows(terminal: Terminal, line: LineBuffer, selected: int | None) -> list[Row]:
    menu, grey = line.menu(), _style_of(terminal.grey)
    highlight = "reverse" if terminal.colour else ""
    rows = []
    for entries in menu.page(selected):
        row = []
        for number, name, description in entries:
            if number == selected:
                row += _cells(f"> {name}{description}", highlight)
            else:
                row += _cells(f"  {name}") + _cells(description, grey)
        rows.append(row)
    if footer := menu.footer(selected):
        rows.append(_cells(footer, grey))
    return rows


def _cells(text: str, style: str = "") -> Row:
    """Return one cell for each column that the text fills."""
    if text.isascii():
        return [_cell(char, style) for char in text]
    row: Row = []
    for char in text:
        if columns := width_of(char):
            row += [_cell(char, style), _RIGHT_HALF][:columns]
        elif row and 0 < len(row[-1].char) < _MAX_CHARACTERS_IN_CELL:
            # Set the accent afterwards, or prompt_toolkit would cache every combination for ever.
            accented = Char(row[-1].char[0], style)
            accented.char = row[-1].char + char
            row[-1] = accented
    return row


def _coloured_cells(text: str) -> Row:
    return list(_parsed_cells(text)) if "\x1b" in text else _cells(text)


@functools.lru_cache(maxsize=1024)
def _parsed_cells(text: str) -> tuple[Char, ...]:
    fragments = to_formatted_text(ANSI(text))
    return tuple(cell for style, part, *_ in fragments for cell in _cells(part, style))


def _style_of(colour_code: str) -> str:
    return _parsed_cells(colour_code + " ")[0].style


def _fold(cells: Row, width: int) -> list[Row]:
    rows, start = [], 0
    while len(cells) - start > width:
        end = start + width
        if cells[end] is _RIGHT_HALF:  # keep a wide character on one row
            end -= 1
        rows.append(cells[start:end])
        start = end
    return [*rows, cells[start:]]
