"""Names that players give to ships and people."""

import unicodedata

from sim.core.facts import Refusal

MAX_NAME_LENGTH = 30


class BadName(Refusal):
    most: int


def clean_name(typed: str) -> str:
    """A name that is safe on anyone's screen: no controls, direction marks or blank names."""
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if len(name) > MAX_NAME_LENGTH or not name.isprintable() or not any(map(str.isalnum, name)):
        raise BadName(MAX_NAME_LENGTH)
    return name
