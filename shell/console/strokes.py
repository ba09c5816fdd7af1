"""The meaning of the characters from a terminal: runs of text, keys, and replies to ignore.

prompt_toolkit's table of sequences is used, but not its parser, which types out sequences it
does not know, holds a whole paste in memory, and caches every prefix for the whole process.
"""

import re
from typing import NamedTuple

from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES
from prompt_toolkit.keys import Keys

MAX_LINE = 4096

PASTE_START, PASTE_END = "\x1b[200~", "\x1b[201~"


class Stroke(NamedTuple):
    """One key or one run of printable text. A key pressed with Alt is Escape and then that key."""

    keys: tuple[Keys | str, ...] = ()
    text: str = ""


IGNORED = Stroke()
ENTER = Stroke((Keys.ControlM,))
TAB = Stroke((Keys.ControlI,))
BACKSPACE = Stroke((Keys.ControlH,))
ESCAPE = Stroke((Keys.Escape,))
CTRL_C = Stroke((Keys.ControlC,))
CTRL_D = Stroke((Keys.ControlD,))

_TEXT = r"[^\x00-\x1f\x7f-\x9f]"
WHOLE_LINE = re.compile(rf"({_TEXT}{{0,{MAX_LINE}}}+)\r")
TOKEN = re.compile(
    rf"""
      (?P<text> {_TEXT}{{1,{MAX_LINE}}} )
    | (?P<unfinished> \x1b (?: O | \[\[ | \[ [ -?]{{0,128}}+ )? \Z )
    | \x1b \[\[ [A-E]                                      # Linux console function keys
    | \x1b \[ [ -?]{{0,128}}+ [@-~]?
    | \x1b O [@-~]
    | \x1b [P\]] {_TEXT}{{0,256}}+ (?: \x07 | \x1b\\ )     # replies that hold a string
    | \x1b (?P<alt> [ -\x7f\x08] )
    | .
    """,
    re.VERBOSE | re.DOTALL,
)
# Cursor reports, device attributes, and the end of a paste: input, but nothing the player typed.
NOT_TYPED = re.compile(r"(?:\x1b\[[0-?]{0,128}+[Rcn]|\x1b\[201~){0,16}")

_STROKES = {
    sequence: Stroke(keys if isinstance(keys, tuple) else (keys,))
    for sequence, keys in ANSI_SEQUENCES.items()
    # Some cursor reports look like a shifted F3.
    if keys is not Keys.Ignore and not NOT_TYPED.fullmatch(sequence) and sequence != "\x00"
}
_BBS_STROKES = _STROKES | {
    "\x7f": Stroke((Keys.Delete,)),
    "\x1b[K": Stroke((Keys.End,)),
    "\x1b[V": Stroke((Keys.PageUp,)),
    "\x1b[U": Stroke((Keys.PageDown,)),
}


def key_stroke(token: re.Match[str], *, bbs_keys: bool) -> Stroke:
    """Return the stroke for a match of TOKEN that is not text, or IGNORED if it is unknown."""
    strokes = _BBS_STROKES if bbs_keys else _STROKES
    if alt := token["alt"]:
        return Stroke((Keys.Escape, *(strokes[alt].keys if alt in strokes else alt)))
    return strokes.get(token[0], IGNORED)
