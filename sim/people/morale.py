"""Morale, and what follows from it. Rulebook: Watches, condition, and morale."""

import enum

from models.people import Person, Terms

UNPAID_MONTH = -10
ARREARS_CLEARED = 5
LEAVE_COMPLETED = 5
CAROUSING = 2
RECALLED_EARLY = -5
QUITS_BELOW = 20


class Mood(enum.StrEnum):
    STEADY = "steady"
    UNEASY = "uneasy"
    DISAFFECTED = "disaffected"
    DEFIANT = "defiant"
    BROKEN = "broken"


_LEAST = {Mood.STEADY: 60, Mood.UNEASY: 40, Mood.DISAFFECTED: 20, Mood.DEFIANT: 1, Mood.BROKEN: 0}
_DMS = {Mood.DISAFFECTED: -1, Mood.DEFIANT: -2, Mood.BROKEN: -2}


def mood(morale: int) -> Mood:
    return next(band for band, least in _LEAST.items() if morale >= least)


def morale_dm(morale: int) -> int:
    """On discretionary tasks."""
    return _DMS.get(mood(morale), 0)


def shift(person: Person, change: int) -> None:
    person.morale = max(0, min(person.morale + change, 100))


def quit_chance(person: Person, house_rules: bool) -> int:
    """For each day at a port, in hundredths of a percent."""
    if person.terms is not Terms.SALARIED:
        return 0
    return max(0, QUITS_BELOW - person.morale) * (150 - person.loyalty if house_rules else 100)
