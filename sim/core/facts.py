"""Refusals and notices carry facts; the shell words them.

Class names and fact names are stored and are part of the JSON, so they must never change.

The last word of a fact's name decides how `shell.wording.sentences` formats it:

    credits, millitons, seconds     A quantity in that unit
    at                              A game second
    reason                          A `Report`, which is worded in its turn
    faults, suggestions             A list of sentences, or of names that were perhaps meant
    outcome, ending, hitch, ground, A key of the table of that name in `shell.wording`
    upset, symptom
    vacancies                       A number of people for each duty
    effect                          The name of a hit's effect
    installation, duty, work, kind, An identifier, shown with spaces for its underscores
    location, gear, band, paper,
    evidence

A whole name that is in `PHRASES` there has a format of its own, and so has `meeting`.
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
    """The base of refusals and notices.

    Each subclass is a dataclass, and its code is its name in snake case.
    """

    code: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls.code = re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()
        dataclass(eq=False)(cls)

    def report(self) -> Report:
        return Report(self.code, dict(vars(self)))


class Refusal(Facts, Exception):
    """The rules forbid what was asked. Raising one undoes the whole command."""


class Notice(Facts):
    """Something that a player is told without asking."""
