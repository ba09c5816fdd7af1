"""A pirate's cruise, its articles and crew pressure.

Rulebook: Orders, commissions, and evidence.
"""

from models.careers import Cruise
from models.people import Captain, Career
from sim.core import events
from sim.core.facts import Notice, Refusal
from sim.core.units import MONTH, YEAR, Seconds
from sim.core.universe import Universe
from sim.estate.history import record
from sim.players.notices import notify

CREW_PERCENT, FUND_PERCENT = 50, 20
SPARED = "hospital", "rescue", "surrendering"
MOST_PRESSURE = 100
LONGEST: Seconds = YEAR
GOOD_MONTH, LEAN_MONTH, EMPTY_CRUISE, FENCED = -20, 10, 15, -25
"""The changes in crew pressure that these events cause."""


class NotAPirate(Refusal):
    pass


class AlreadyCruising(Refusal):
    ready_at: Seconds


class NoCruise(Refusal):
    pass


class SharesTooLarge(Refusal):
    total: int


class CruiseTooLong(Refusal):
    most_seconds: Seconds


class CrewRefuses(Refusal):
    pressure: int


class AgainstArticles(Refusal):
    kind: str


class LeanMonth(Notice):
    pressure: int


class CruiseEnded(Notice):
    prizes: int
    pressure: int


class CruiseDue(events.Event, frozen=True, tag="cruise_due"):
    pass


def change_pressure(captain: Captain, change: int) -> None:
    captain.pressure = max(0, captain.pressure + change)


def check(captain: Captain, span: Seconds, crew_percent: int, fund_percent: int) -> None:
    if captain.career is not Career.PIRATE:
        raise NotAPirate
    if cruise := Cruise.find(captain.id):
        raise AlreadyCruising(cruise.ends)
    if span > LONGEST:
        raise CruiseTooLong(LONGEST)
    if crew_percent + fund_percent > 100:
        raise SharesTooLarge(crew_percent + fund_percent)
    if captain.pressure >= MOST_PRESSURE:
        raise CrewRefuses(captain.pressure)


def begin(universe: Universe, captain: Captain, **articles: object) -> None:
    cruise = Cruise.create(id=captain.id, month_ends=universe.now + MONTH, **articles)
    events.schedule(universe, CruiseDue(cruise.id), min(cruise.month_ends, cruise.ends))


def check_target(captain_id: int, kind: str) -> None:
    """Refuse an attack on a kind of vessel that the cruise's articles spare."""
    if (cruise := Cruise.find(captain_id)) and kind in cruise.spared:
        raise AgainstArticles(kind)


def crew_percent(captain_id: int) -> int:
    """Return the crew's share of a prize: that in the articles, or else the usual one."""
    return int(cruise.crew_percent) if (cruise := Cruise.find(captain_id)) else CREW_PERCENT


def count_prize(captain_id: int) -> None:
    if cruise := Cruise.find(captain_id):
        cruise.prizes += 1
        cruise.prizes_this_month += 1


@events.on_event(CruiseDue)
def _pass_month(universe: Universe, event: CruiseDue) -> None:
    cruise, captain = Cruise.get_by_id(event.subject), Captain.get_by_id(event.subject)
    if universe.now >= cruise.month_ends:
        change_pressure(captain, GOOD_MONTH if cruise.prizes_this_month else LEAN_MONTH)
        if not cruise.prizes_this_month:
            notify(universe, captain.id, LeanMonth(captain.pressure))
        cruise.month_ends, cruise.prizes_this_month = cruise.month_ends + MONTH, 0
    if universe.now >= cruise.ends:
        return end(universe, cruise)
    return events.schedule(universe, event, min(cruise.month_ends, cruise.ends))


def end(universe: Universe, cruise: Cruise) -> None:
    captain = Captain.get_by_id(cruise.id)
    if not cruise.prizes:
        change_pressure(captain, EMPTY_CRUISE)
        captain.underworld -= 1
    events.cancel(CruiseDue, cruise.id)
    cruise.delete_instance()
    record(universe, captain.id, CruiseEnded(cruise.prizes, captain.pressure))
