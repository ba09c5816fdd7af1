"""Names that players give to ships and people, and what counts as text."""

import re
import unicodedata

from sim.core.facts import Refusal

MAX_NAME_LENGTH = 30
JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
"""The joiners that Persian, the Indic scripts and many emoji need."""
_TAGS = "\U000e0020-\U000e007f"
# Python calls these unprintable: joiners, a flag's tags, and emoji newer than its tables.
_ALSO_TEXT = re.compile(f"[{JOINERS}{_TAGS}\U0001f000-\U0001faff]")
# A joiner among ASCII and a tag outside a flag are invisible, so they could disguise a name.
_INVISIBLE = re.compile(
    f"(?P<flag>\N{WAVING BLACK FLAG}[\U000e0030-\U000e007a]{{3,6}}\N{CANCEL TAG})|[{_TAGS}]"
    f"|(?<![^ -~])[{JOINERS}]++(?![^ -~])"
)


class BadName(Refusal):
    most: int


def is_text(typed: str) -> bool:
    """Return whether a string has no controls or direction marks, which could steer a terminal."""
    return typed.isprintable() or _ALSO_TEXT.sub("", typed).isprintable()


def clean_name(typed: str) -> str:
    """Return a name with its spacing and Unicode normalized, so that it is safe on any screen.

    Refuse one that is too long, has no letter or digit, or holds controls or direction marks.
    """
    spaced = " ".join(unicodedata.normalize("NFC", typed).split())
    name = " ".join(_INVISIBLE.sub(r"\g<flag>", spaced).split())
    if len(name) > MAX_NAME_LENGTH or not is_text(name) or not any(map(str.isalnum, name)):
        raise BadName(MAX_NAME_LENGTH)
    return name
