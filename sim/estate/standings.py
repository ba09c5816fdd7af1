"""House rule: each captain's monthly return, which spreads as news does."""

from msgspec import Struct

from models.mail import Letter, StandingFiling, last_standing, standings_since
from models.ships import Ship
from sim.charting import discoveries
from sim.core.units import DAY, MONTH, Credits, Seconds
from sim.core.universe import Universe
from sim.mail import knowledge, post
from sim.mail.envelopes import Message, Party, Role

LIFE: Seconds = 180 * DAY


class Commissioned(Message, frozen=True, tag="new-command"):
    captain: str
    ship: str
    career: str


class Bankrupted(Message, frozen=True, tag="bankruptcy"):
    captain: str
    ship: str


class Place(Struct, frozen=True):
    rank: int
    filing: StandingFiling


def announce(universe: Universe, system_id: int, message: Message) -> Letter:
    return post.broadcast(universe, Party(Role.OFFICE, system_id), system_id, message)


def is_due(captain_id: int, now: Seconds) -> bool:
    return all(time <= now - MONTH for (time,) in last_standing(captain_id))


def file(universe: Universe, ship: Ship, worth: Credits) -> None:
    StandingFiling.create(
        captain_id=ship.captain_id,
        origin_id=ship.system_id,
        dispatched=universe.now,
        ship_name=ship.name,
        worth=worth,
        discoveries=discoveries.count_for(ship.captain_id),
    )


def as_heard_by(captain_id: int, now: Seconds, most: int) -> list[Place]:
    """The richest first, by the latest return of each that has arrived, and the reader's own."""
    since = (now - LIFE) // DAY * DAY  # so that all of a day's readers share one query
    marks = knowledge.view_of(captain_id, now).marks(since, now)
    latest = {
        captain: (-worth, time, captain, id)
        for id, captain, origin, time, worth in standings_since(since)
        if marks.get(origin, time - 1) >= time >= now - LIFE
    }
    return [
        Place(rank, StandingFiling.get_by_id(id))
        for rank, (*_, captain, id) in enumerate(sorted(latest.values()), 1)
        if rank <= most or captain == captain_id
    ]
