"""The mail of everyone who is not a player. It follows from the system and day, with no rows."""

import enum
from collections.abc import Container, Iterator

from msgspec import Struct

from sim.core.cache import derived
from sim.core.units import DAY, Seconds
from sim.core.universe import Universe
from sim.traffic.lanes import daily_departures
from sim.traffic.network import network
from sim.worlds import atlas
from sim.worlds.polities import polity_members
from sim.worlds.profiles import Profile

_FRACTION = 10_000


class MailKind(enum.StrEnum):
    NEWS = "news"
    NOTICE = "notice"
    """A public service notice."""
    OFFER = "offer"
    TRAFFIC = "traffic"
    PRIVATE = "private"


LIFE: dict[MailKind, Seconds] = {
    MailKind.NEWS: 120 * DAY,
    MailKind.NOTICE: 180 * DAY,
    MailKind.OFFER: 21 * DAY,
    MailKind.TRAFFIC: 14 * DAY,
    MailKind.PRIVATE: 60 * DAY,
}
"""How long after its dispatch each kind of mail expires."""
HOPS = {MailKind.OFFER: 2, MailKind.TRAFFIC: 1}
"""The most hops that these kinds travel. The other kinds go throughout the polity."""


class Edition(Struct, frozen=True):
    """The background mail that a system dispatches on one day, all at the same moment."""

    system_id: int
    day: int
    dispatched: Seconds
    counts: dict[MailKind, int]


def daily_rates(profile: Profile) -> dict[MailKind, float]:
    population, departures = profile.population, daily_departures(profile)
    return {
        MailKind.NEWS: 0.12 * population,
        MailKind.NOTICE: 0.08 if population >= 6 else 0.01,
        MailKind.OFFER: 0.2 * max(population - 3, 0),
        MailKind.TRAFFIC: 0.25 * departures,
        MailKind.PRIVATE: 0.2 + 0.35 * departures,
    }


@derived()
def _rates(system_id: int) -> tuple[tuple[MailKind, int], ...]:
    rates = daily_rates(atlas.system(system_id).profile)
    return tuple((kind, round(rate * _FRACTION)) for kind, rate in rates.items())


@derived()
def edition(universe: Universe, system_id: int, day: int) -> Edition:
    dice = universe.stream("edition", system_id, day)
    # A rate's fraction is the chance of one more.
    counts = {kind: (rate + dice.below(_FRACTION)) // _FRACTION for kind, rate in _rates(system_id)}
    return Edition(system_id, day, day * DAY + dice.below(DAY), counts)


def editions_back(
    universe: Universe, system_id: int, mark: Seconds, since: Seconds
) -> Iterator[Edition]:
    """Yield a system's editions that were dispatched from `since` to `mark`, latest first."""
    for day in range(mark // DAY, since // DAY - 1, -1):
        if since <= (each := edition(universe, system_id, day)).dispatched <= mark:
            yield each


def hops_from(
    system_id: int, most: int | None = None, among: Container[int] | None = None
) -> dict[int, int]:
    """Return the fewest scheduled hops to each system, counting this one as 0.

    The search goes at most `most` hops, and only through the systems `among`.
    """
    found, outermost, outward = {system_id: 0}, [system_id], network().outward
    while outermost and found[outermost[0]] != most:
        hops = found[outermost[0]] + 1
        onward = (
            link.destination_id for id in outermost for link in outward.get(id, ()) if link.line
        )
        outermost = [
            id for id in dict.fromkeys(onward) if id not in found and (among is None or id in among)
        ]
        found |= dict.fromkeys(outermost, hops)
    return found


@derived()
def _polity_hops(system_id: int) -> dict[int, int]:
    return hops_from(system_id, among=polity_members(system_id))


def envelopes_of(universe: Universe, issue: Edition) -> Iterator[tuple[MailKind, int]]:
    """Yield the kind and destination of each copy of an edition's mail that leaves its system.

    An unaligned system's mail stays there.
    """
    reach = {id: hops for id, hops in _polity_hops(issue.system_id).items() if hops}
    everywhere, dice = list(reach), universe.stream("addressees", issue.system_id, issue.day)
    for kind, count in issue.counts.items() if reach else ():
        if kind is MailKind.PRIVATE:
            yield from ((kind, dice.pick(everywhere)) for _ in range(count))
        elif count:
            scope = [(kind, id) for id, hops in reach.items() if hops <= HOPS.get(kind, hops)]
            yield from scope * count
