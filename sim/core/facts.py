"""Refusals and notices carry facts; the shell words them.

A fact's name ends in its unit (`_credits`, `_millitons`, `_seconds`, `_at` for a game
second), which is how the shell knows to format it. Names and codes are part of the JSON.
"""

import re
from dataclasses import dataclass
from typing import Any, ClassVar, dataclass_transform

from msgspec import Struct


class Report(Struct, frozen=True):
    """A refusal or notice as plain data, fit to store or to send between threads."""

    code: str
    facts: dict[str, Any]


@dataclass_transform(eq_default=False)
class Facts:
    """Subclasses are dataclasses whose code is the class name in snake case."""

    code: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls.code = re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()
        dataclass(eq=False)(cls)

    def report(self) -> Report:
        return Report(self.code, dict(vars(self)))


class Refusal(Facts, Exception):
    """The rules forbid what was asked. Raising one undoes the whole command."""


class Notice(Facts):
    """Something a player is told without asking."""
