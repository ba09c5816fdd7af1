"""Closures, booms and slumps at a port. They are derived from system and week, and not stored.

Rulebook: Starport class and baseline services; Carriage and tasks.
"""

import enum
from collections.abc import Iterator

from msgspec import Struct

from sim.core.cache import derived
from sim.core.facts import Refusal
from sim.core.units import DAY, WEEK, Seconds
from sim.core.universe import Universe
from sim.worlds import atlas

ONE_WEEK_IN = 10
SHORTEST_DAYS, LONGEST_DAYS = 3, 10
QUIET_START: Seconds = 2 * WEEK
"""The time before which no event begins, so that the first captains find every port open."""


class LocalEventKind(enum.StrEnum):
    EXCHANGE_CLOSED = "exchange_closed"
    HALL_CLOSED = "hall_closed"
    BOOM = "boom"
    SLUMP = "slump"


PAY_PERCENT = {LocalEventKind.BOOM: 125, LocalEventKind.SLUMP: 85}


class FacilityClosed(Refusal):
    upset: str
    ready_at: Seconds


class LocalEvent(Struct, frozen=True):
    system_id: int
    upset: LocalEventKind
    began: Seconds
    ends: Seconds


@derived()
def _of_week(universe: Universe, system_id: int, week: int) -> LocalEvent | None:
    dice, port = universe.stream("local event", system_id, week), atlas.port(system_id)
    if week * WEEK < QUIET_START or not port.authority or dice.below(ONE_WEEK_IN):
        return None
    kind = dice.pick(
        [
            each
            for each in LocalEventKind
            if each is not LocalEventKind.HALL_CLOSED or port.personnel
        ]
    )
    began = week * WEEK + dice.below(7) * DAY
    return LocalEvent(
        system_id, kind, began, began + dice.between(SHORTEST_DAYS, LONGEST_DAYS) * DAY
    )


def begun(universe: Universe, system_id: int, since: Seconds, by: Seconds) -> Iterator[LocalEvent]:
    """Yield the events that began between two times, inclusive, latest first."""
    for week in range(by // WEEK, since // WEEK - 1, -1):
        if (event := _of_week(universe, system_id, week)) and since <= event.began <= by:
            yield event


def in_force(universe: Universe, system_id: int, time: Seconds) -> list[LocalEvent]:
    return [e for e in begun(universe, system_id, time - LONGEST_DAYS * DAY, time) if time < e.ends]


def pay_percent(universe: Universe, system_id: int, time: Seconds) -> int:
    """Return the percentage of usual pay for work posted at a time. The latest event decides."""
    events = in_force(universe, system_id, time)
    return next((PAY_PERCENT[e.upset] for e in events if e.upset in PAY_PERCENT), 100)


def check_open(universe: Universe, system_id: int, closure: LocalEventKind) -> None:
    """Raise `FacilityClosed` if this kind of closure is in force now."""
    if ends := [e.ends for e in in_force(universe, system_id, universe.now) if e.upset is closure]:
        raise FacilityClosed(closure, max(ends))
