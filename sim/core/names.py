"""Names that players give to ships and people, and what counts as text."""

import re
import unicodedata

from sim.core.facts import Refusal

MAX_NAME_LENGTH = 30
JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
"""Persian and the Indic scripts are spelt with these, and many emoji are built with them."""
_TAGS = "\U000e0020-\U000e007f"
# Python calls these unprintable: joiners, a flag's tags, and emoji newer than its tables.
_ALSO_TEXT = re.compile(f"[{JOINERS}{_TAGS}\U0001f000-\U0001faff]")
# Among ASCII a joiner does nothing, nor does a tag outside a flag, but let two names look alike.
_IDLE = re.compile(
    f"(?P<flag>\N{WAVING BLACK FLAG}[\U000e0030-\U000e007a]{{3,6}}\N{CANCEL TAG})|[{_TAGS}]"
    f"|(?<![^ -~])[{JOINERS}]++(?![^ -~])"
)


class BadName(Refusal):
    most: int


def is_text(typed: str) -> bool:
    """Whether it is free of controls and direction marks, which could steer a terminal."""
    return typed.isprintable() or _ALSO_TEXT.sub("", typed).isprintable()


def clean_name(typed: str) -> str:
    """A name that is safe on anyone's screen: no controls, direction marks or blank names."""
    spaced = " ".join(unicodedata.normalize("NFC", typed).split())
    name = " ".join(_IDLE.sub(r"\g<flag>", spaced).split())
    if len(name) > MAX_NAME_LENGTH or not is_text(name) or not any(map(str.isalnum, name)):
        raise BadName(MAX_NAME_LENGTH)
    return name
