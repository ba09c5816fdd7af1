"""The standings. House rule: each captain files a monthly return, which spreads as news does."""

from collections import defaultdict

from msgspec import Struct

from models.mail import Letter, StandingFiling, last_standing, newest_standing, standings_since
from models.ships import Ship
from sim.charting import discoveries
from sim.core.cache import derived
from sim.core.units import DAY, MONTH, Credits, Seconds
from sim.core.universe import Universe
from sim.mail import knowledge, post
from sim.mail.envelopes import Message, Party, Role

LIFE: Seconds = 180 * DAY
_Rank = tuple[Credits, Seconds, int, int]
"""A sort key: the negated worth, the date, the captain's id and the filing's id."""


class Commissioned(Message, frozen=True, tag="new-command"):
    captain: str
    ship: str
    career: str


class Bankrupted(Message, frozen=True, tag="bankruptcy"):
    captain: str
    ship: str


class Ranking(Struct, frozen=True):
    rank: int
    filing_id: int

    @property
    def filing(self) -> StandingFiling:
        return StandingFiling.get_by_id(self.filing_id)


def announce(universe: Universe, system_id: int, message: Message) -> Letter:
    """Broadcast a message from a system's office."""
    return post.broadcast(universe, Party(Role.OFFICE, system_id), system_id, message)


def is_due(captain_id: int, now: Seconds) -> bool:
    """Return whether the captain has filed no return in the past month."""
    return all(time <= now - MONTH for (time,) in last_standing(captain_id))


def file(universe: Universe, ship: Ship, worth: Credits) -> None:
    StandingFiling.create(
        captain_id=ship.captain_id,
        origin_id=ship.system_id,
        dispatched=universe.now,
        ship_name=ship.name,
        worth=worth,
        discoveries=discoveries.count_awards(ship.captain_id),
    )


@derived(1)
def _returns(since: Seconds, _newest: object) -> dict[int, list[tuple[int, Seconds, _Rank]]]:
    """Return each captain's returns, latest first.

    `_newest` is only part of the cache's key, so that readers share the result until another is
    filed.
    """
    found = defaultdict(list)
    for id, captain, origin, time, worth in reversed(standings_since(since)):
        found[captain].append((origin, time, (-worth, time, captain, id)))
    return found


def as_heard_by(captain_id: int, now: Seconds, most: int) -> list[Ranking]:
    """Return the `most` richest captains, by the latest returns that have reached this one.

    The reader's own ranking is included even if it is lower.
    """
    since = (now - LIFE) // DAY * DAY
    marks, latest = knowledge.view_of(captain_id, now).horizon(since, now), []
    for returns in _returns(since, tuple(newest_standing())).values():
        for origin, time, ranked in returns:
            if marks.get(origin, time - 1) >= time >= now - LIFE:
                latest.append(ranked)
                break
    return [
        Ranking(rank, id)
        for rank, (*_, captain, id) in enumerate(sorted(latest), 1)
        if rank <= most or captain == captain_id
    ]
