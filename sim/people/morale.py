"""Morale, and what follows from it. Rulebook: Watches, condition, and morale."""

import enum

from models.people import OUT_OF_SERVICE, Person, ServiceTerms
from sim.core.units import DAY, Seconds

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
    """Return morale's DM on discretionary tasks."""
    return _DMS.get(mood(morale), 0)


def shift(person: Person, change: int) -> None:
    """Change a person's morale, keeping it from 0 to 100."""
    person.morale = max(0, min(person.morale + change, 100))


def shift_when_met(person: Person, change: int, now: Seconds) -> None:
    """Change a person's morale now or, if they were left behind, record the change.

    A recorded change is applied on its own day when their missed days are played out.
    """
    if person.left_day is None or person.place in OUT_OF_SERVICE:
        shift(person, change)
    else:
        person.morale_since = (*person.morale_since, (now // DAY, change))


def quit_chance(person: Person, house_rules: bool) -> int:
    """Return the chance of quitting on each day at a port, in hundredths of a percent."""
    if person.terms is not ServiceTerms.SALARIED:
        return 0
    return max(0, QUITS_BELOW - person.morale) * (150 - person.loyalty if house_rules else 100)
