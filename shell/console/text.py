"""Measuring, cutting and cleaning text that may hold SGR colour codes."""

import os.path
import re

from wcwidth import wcwidth

from sim.core.names import is_text

RESET = "\x1b[0m"

_SGR = r"\x1b\[[0-9;]*m"
_CONTROL = r"[\x00-\x09\x0b-\x1f\x7f-\x9f]"
_COLOUR_CODE = re.compile(_SGR)
_COLOUR_CODE_OR_CHARACTER = re.compile(f"{_SGR}|.")
_COLOUR_CODE_OR_CONTROL = re.compile(f"{_SGR}|{_CONTROL}")
_OTHER_CONTROL = re.compile(f"{_CONTROL}(?!(?<=\x1b)\\[[0-9;]*m)")


def printable(text: str) -> str:
    """Keep only what may enter a line. Any kind of blank becomes a plain space."""
    if text.isprintable():
        return text
    return "".join(c if is_text(c) else " " if c.isspace() else "" for c in text)


def without_controls(text: str, *, keep_colour: bool) -> str:
    """Remove every control character but newline, so that no text can steer a terminal."""
    return (_OTHER_CONTROL if keep_colour else _COLOUR_CODE_OR_CONTROL).sub("", text)


def width_of(text: str) -> int:
    """Return the number of columns that the text fills, ignoring colour codes."""
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    return len(text) if text.isascii() else sum(map(wcwidth, text))


def shared_length(texts: list[str]) -> int:
    """Return the length of the prefix that all the texts share."""
    return len(os.path.commonprefix(texts))  # noqa: RUF071 (these are not paths)


def fold(text: str, width: int) -> list[str]:
    """Break text into full rows, as a terminal of that width would."""
    if width_of(text) <= width:
        return [text]
    if text.isascii() and "\x1b" not in text:
        return [text[start : start + width] for start in range(0, len(text), width)]
    rows, used = [""], 0
    for piece in _COLOUR_CODE_OR_CHARACTER.findall(text):
        columns = wcwidth(piece) if len(piece) == 1 else 0
        if used + columns > width:
            rows.append("")
            used = 0
        rows[-1] += piece
        used += columns
    return rows


def cut(text: str, width: int) -> str:
    """Return as much as fits in one row, with no colour left switched on."""
    row = fold(text, width)[0]
    return row + RESET if "\x1b" in row and not row.endswith(RESET) else row
