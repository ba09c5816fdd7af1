"""How soon carriers can bring anything from one system to another.

Rulebook: Light and carriage. A beacon gives every carrier a copy of all that it holds, so
nothing is stored for an envelope on its way. `spread` looks forward from a dispatch and
`horizon` looks back from a place; they agree, because both ride the same carriers.
"""

import heapq
from bisect import bisect_right
from collections.abc import Collection, Container, Iterator
from itertools import islice
from typing import NamedTuple

from sim.core.cache import derived
from sim.core.units import Seconds
from sim.traffic.network import CARRIERS, LEG, Gap, Hop, network

type Horizon = dict[int, Seconds]
"""For each origin, the latest dispatch that has arrived."""
type Contact = tuple[int, Seconds]
"""A system's beacon, as it stood at some time."""
_NEVER, _FOR_EVER = -(2**62), 2**62


class Timetable(NamedTuple):
    """The part of the schedule that someone knows of. It counts on no player."""

    systems: Container[int]
    gaps: frozenset[Gap] = frozenset()


def spread(
    origin_id: int, dispatched: Seconds, known: Timetable | None = None
) -> Iterator[tuple[Seconds, int, Hop | None]]:
    """Each system that a dispatch reaches, soonest first, with the hop that brings it."""
    # To know that a system has services is to know that someone has been there.
    outward = network().outward if known is None or origin_id in known.systems else {}
    best = {origin_id: dispatched}
    queue: list[tuple[Seconds, int, int, Hop | None]] = [(dispatched, origin_id, 0, None)]
    while queue:
        time, system_id, _, hop = heapq.heappop(queue)
        if time > best[system_id]:
            continue
        yield time, system_id, hop
        for link in outward.get(system_id, ()):
            soonest = best.get(onward := link.destination_id, _FOR_EVER)
            # Only a player can cross in less than a leg.
            if soonest <= (time if link.rows else time + LEG):
                continue
            if known is None:
                hop = link.first_to_arrive(time)
            else:
                hop = link.sailing(time, known.gaps) if onward in known.systems else None
            if hop and hop.arrives < soonest:
                best[onward] = hop.arrives
                heapq.heappush(queue, (hop.arrives, onward, system_id, hop))


def quickest(
    origin_id: int, destination_id: int, dispatched: Seconds, known: Timetable | None = None
) -> tuple[Hop, ...] | None:
    """The carriers that arrive first, or None when none connects the two."""
    return _quickest(origin_id, destination_id, dispatched, known, network().version)


@derived()
def _quickest(
    origin_id: int, destination_id: int, dispatched: Seconds, known: Timetable | None, _: int
) -> tuple[Hop, ...] | None:
    brought: dict[int, Hop | None] = {}
    for _time, system_id, hop in spread(origin_id, dispatched, known):
        brought[system_id] = hop
        if system_id == destination_id:
            hops = []
            while hop:
                hops.append(hop)
                hop = brought[hop.origin_id]
            return tuple(hops[::-1])
    return None


def arrival(
    origin_id: int, destination_id: int, dispatched: Seconds, known: Timetable | None = None
) -> Seconds | None:
    hops = quickest(origin_id, destination_id, dispatched, known)
    if hops is None:
        return None
    return hops[-1].arrives if hops else dispatched


def arrivals(origin_id: int, bound: Collection[int], dispatched: Seconds) -> dict[int, Seconds]:
    """At each of several systems that a carrier connects, in one search."""
    reached = ((id, time) for time, id, _ in spread(origin_id, dispatched) if id in bound)
    return dict(islice(reached, len(bound)))


def arrival_by(origin_id: int, destination_id: int, dispatched: Seconds, by: Seconds) -> Seconds:
    """Its arrival, or `by` if that is sooner. The search goes no further than it must."""
    for time, system_id, _ in spread(origin_id, dispatched):
        if time >= by or system_id == destination_id:
            return min(time, by)
    return by


def horizon(contacts: tuple[Contact, ...], since: Seconds) -> Horizon:
    """What has reached any of these beacons, of the dispatches from `since` on."""
    return _horizon(contacts, since, bags_landed(contacts)) if contacts else {}


def bags_landed(contacts: tuple[Contact, ...]) -> int:
    """The past never changes, but another bag can land in the second of a contact."""
    inward = network().inward
    links = ((link, time) for system_id, time in contacts for link in inward.get(system_id, ()))
    return sum(bisect_right(link.arrivals, time) for link, time in links if link.rows)


@derived(256, lasting=True, rests_on=CARRIERS)
def _checkpoint(earlier: tuple[Contact, ...], system_id: int, since: Seconds) -> Horizon:
    """The latest horizon worked out at a place, so that the next carrier costs only its news."""
    return {}


@derived(256, lasting=True, rests_on=CARRIERS)
def _horizon(contacts: tuple[Contact, ...], since: Seconds, _: int) -> Horizon:
    *earlier, (here, until) = contacts
    checkpoint = _checkpoint(tuple(earlier), here, since)
    if checkpoint.get(here, _NEVER) > until:
        return _advanced({}, contacts, since)
    checkpoint |= (marks := _advanced(dict(checkpoint), contacts, since))
    return marks


def _advanced(marks: Horizon, contacts: tuple[Contact, ...], since: Seconds) -> Horizon:
    inward = network().inward
    for system_id, time in contacts:
        marks[system_id] = max(time, marks.get(system_id, _NEVER))
    queue = sorted((-time, system_id) for system_id, time in contacts)
    while queue:
        negated, place = heapq.heappop(queue)
        if (time := -negated) < marks[place]:
            continue
        for link in inward.get(place, ()):
            mark = marks.get(link.origin_id, _NEVER)
            if mark >= (time if link.rows else time - LEG):
                continue
            departs = link.last_to_arrive(time)
            if departs is not None and departs > mark and departs >= since:
                marks[link.origin_id] = departs
                heapq.heappush(queue, (-departs, link.origin_id))
    return marks


def last_landing(system_id: int, by: Seconds) -> Seconds:
    """A place hears nothing from outside between one carrier and the next."""
    latest = _NEVER
    for link in network().inward.get(system_id, ()):
        if link.line and (departs := link.line.last_departure(by - LEG)) is not None:
            latest = max(latest, departs + LEG)
        if flown := bisect_right(link.arrivals, by):
            latest = max(latest, link.arrivals[flown - 1])
    return latest
