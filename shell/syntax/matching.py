"""Finding a name from what was typed: in any letter case, and by any unique prefix."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Mapping
from functools import lru_cache

from shell.syntax.misuse import quoted
from sim.core.facts import Refusal
from sim.core.names import JOINERS

MOST_SUGGESTIONS = 3
MOST_CHOICES = 8
_SEPARATORS = re.compile(r"[\s_()-]+")
_IGNORED = str.maketrans("", "", "'\N{RIGHT SINGLE QUOTATION MARK}" + JOINERS)


class UnknownName(Refusal):
    kind: str
    typed: str
    suggestions: list[str]


class AmbiguousName(Refusal):
    typed: str
    choices: list[str]


@lru_cache(4096)
def key(name: str) -> str:
    """Return the form in which names are compared, without case, apostrophes or odd separators."""
    folded = unicodedata.normalize("NFC", name).casefold().translate(_IGNORED)
    return _SEPARATORS.sub(" ", folded).strip()


def matches(typed: str, names: Collection[str]) -> list[str]:
    """Return the names that equal what was typed or, failing any, all that begin with it."""
    wanted = key(typed)
    begun = [name for name in names if wanted and key(name).startswith(wanted)]
    return [name for name in begun if key(name) == wanted] or begun


def near_misses(typed: str, names: Collection[str]) -> list[str]:
    """Return a few names that contain or resemble what was typed, to suggest in its place."""
    wanted, by_key = key(typed)[:60], {key(name): name for name in names}
    inside = [name for name in by_key if len(wanted) > 2 and wanted in name]
    close = difflib.get_close_matches(wanted, by_key, MOST_SUGGESTIONS)
    return [by_key[name] for name in dict.fromkeys(inside + close)][:MOST_SUGGESTIONS]


def choose[T](kind: str, typed: str, named: Mapping[str, T]) -> T:
    """Return the one value of `named` whose name matches what was typed, or refuse."""
    found = matches(typed, named)
    if not found:
        raise UnknownName(kind, quoted(typed), near_misses(typed, named))
    if len(found) > 1:
        raise AmbiguousName(quoted(typed), found[:MOST_CHOICES])
    return named[found[0]]
