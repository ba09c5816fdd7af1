"""Kinds of argument. Each reads its own text, and says what it expects."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, ClassVar

from shell.syntax.matching import MOST_CHOICES, matches, near_misses
from sim.core.units import DAY, HOUR, MILLITONS_PER_TON, MINUTE, WEEK, Credits, Millitons, Seconds

type Suggestion = tuple[str, str]
"""A candidate for completion, and a few words about it."""

_WHOLE = r"(?:[0-9]{1,15}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4})"
_TONS = re.compile(rf"({_WHOLE}(?:\.[0-9]{{1,3}}0*)?|\.[0-9]{{1,3}}0*) ?(?:t|tons?)?", re.I)
_SPAN_PART = re.compile(rf"({_WHOLE}(?:\.[0-9]{{1,3}})?) ?([a-z]+) ?", re.I)
_UNITS = {"seconds": 1, "minutes": MINUTE, "hours": HOUR, "days": DAY, "weeks": WEEK}
MOST_TESTS = 20
LONGEST_SPAN = 100 * 365 * DAY


class Unreadable(Exception):
    """The text is not a value of this kind. The argument says what was expected."""


@dataclass(frozen=True, eq=False)
class ArgumentKind:
    help: str
    suggest: Callable[[Any], Iterable[Suggestion]] | None = field(default=None, kw_only=True)
    """A function that returns candidates from the game, given the command's context.

    They must come from what the captain knows. None if the kind has only `fixed` candidates.
    """
    label: str = field(default="", kw_only=True)
    """The word for it in a usage line, when the parameter's own name will not do."""

    name: ClassVar[str]
    greedy: ClassVar[bool] = False
    """Whether it takes all the words that are left, so that names need no quotes."""
    secret: ClassVar[bool] = False
    """Whether to keep the line out of history, and the value out of refusals and retry records."""
    hardens: ClassVar[bool] = False
    """Whether the game gets only the result of `harden`, and never the secret itself."""

    def read(self, text: str) -> Any:
        """Return the value that the text stands for, or raise `Unreadable`."""
        return text

    def runs_on(self, text: str) -> bool:
        """Return whether these words begin one value, and so need no quotes after an option."""
        return False

    def harden(self, secret: str) -> str:
        """Return what the game gets in place of a secret, such as a password's hash.

        This may be slow, so it is run off the event loop before the request is sent.
        """
        return secret

    def fixed(self) -> Iterable[Suggestion]:
        """Return the candidates for completion that never change."""
        return ()


class Flag(ArgumentKind):
    name = "flag"


class Unpaged(Flag):
    """A flag that lifts a list's page limit. `--where` and `--csv` imply it, to miss no rows."""


class Word(ArgumentKind):
    name = "word"

    def read(self, text: str) -> str:
        if not 0 < len(text) <= 100:
            raise Unreadable("from 1 to 100 characters")
        return text


class Text(ArgumentKind):
    name = "text"
    greedy = True


class Private(Text):
    """Text for a sealed letter."""

    secret = True

    def read(self, text: str) -> str:
        if not text.strip():
            raise Unreadable("some text")
        return text


@dataclass(frozen=True, eq=False)
class Count(ArgumentKind):
    name = "whole number"
    least: int = 1
    most: int = 1_000_000

    def read(self, text: str) -> int:
        number = int(text.replace(",", "")) if re.fullmatch(_WHOLE, text) else None
        if number is None or not self.least <= number <= self.most:
            raise Unreadable(f"a whole number from {self.least:,} to {self.most:,}")
        return number


class Money(ArgumentKind):
    name = "credits"

    def read(self, text: str) -> Credits:
        found = re.fullmatch(rf"(?:cr)?({_WHOLE})", text, re.I)
        if not (amount := int(found[1].replace(",", "")) if found else 0):
            raise Unreadable("whole credits above zero, as in 25,000")
        return amount


class Tons(ArgumentKind):
    name = "tons"
    greedy = True

    def read(self, text: str) -> Millitons:
        found = _TONS.fullmatch(text)
        amount = int(Decimal(found[1].replace(",", "")) * MILLITONS_PER_TON) if found else 0
        if not amount:
            raise Unreadable(
                "tons above zero, with at most three decimals after a point, as in 12.5"
            )
        return amount


class Span(ArgumentKind):
    name = "duration"
    greedy = True

    def read(self, text: str) -> Seconds:
        seconds, position = Decimal(0), 0
        while part := _SPAN_PART.match(text, position):
            unit = matches(part[2].lower().removesuffix("s") or "s", _UNITS)
            if not unit:
                break
            seconds += Decimal(part[1].replace(",", "")) * _UNITS[unit[0]]
            position = part.end()
        if position < len(text) or not 1 <= seconds <= LONGEST_SPAN:
            raise Unreadable(
                "a duration with its unit, such as 90s, 30m, 6h, 2d or 1w, up to 100 years"
            )
        return int(seconds)


@dataclass(frozen=True, eq=False)
class Choice(ArgumentKind):
    """One of a fixed set. `values` may map each to a few words about it."""

    name = "choice"
    values: Iterable[str] = ()

    def read(self, text: str) -> str:
        values = list(self.values)
        found = matches(text, values)
        if len(found) == 1:
            return found[0]
        if not found and len(values) > MOST_CHOICES:
            found = near_misses(text, values)
        raise Unreadable("one of: " + ", ".join(found or values))

    def fixed(self) -> Iterable[Suggestion]:
        about = self.values if isinstance(self.values, Mapping) else {}
        return [(str(value), about.get(value, "")) for value in self.values]


@dataclass(frozen=True, eq=False)
class Several(ArgumentKind):
    """Values of one kind, separated by commas."""

    name = "list"
    each: ArgumentKind

    def read(self, text: str) -> list[Any]:
        return [self.each.read(part.strip()) for part in text.split(",")]

    def fixed(self) -> Iterable[Suggestion]:
        return self.each.fixed()


class Tests(ArgumentKind):
    """Tests of a list's columns. A comma within a number, as in 1,000, separates nothing."""

    name = "list"

    def read(self, text: str) -> list[str]:
        parts = re.split(r",(?![0-9])", text)
        if len(parts) > MOST_TESTS:
            raise Unreadable(f"at most {MOST_TESTS} tests")
        return [Word("").read(part.strip()) for part in parts]


@dataclass(frozen=True, eq=False)
class Pairs(ArgumentKind):
    """`key=value`, separated by commas."""

    name = "pairs"
    keys: ArgumentKind
    each: ArgumentKind

    def read(self, text: str) -> dict[str, Any]:
        parts = [part.partition("=") for part in text.split(",")]
        if not all(equals for _, equals, _ in parts):
            raise Unreadable(f"{self.label}, with commas between pairs")
        pairs = {self.keys.read(k.strip()): self.each.read(v.strip()) for k, _, v in parts}
        if len(pairs) < len(parts):
            raise Unreadable("each key once")
        return pairs

    def fixed(self) -> Iterable[Suggestion]:
        return [(f"{key}=", about) for key, about in self.keys.fixed()]
