"""How soon carriers can bring anything from one system to another.

Rulebook: Light and carriage. A beacon gives every carrier a copy of all that it holds, so
nothing is stored for an envelope on its way. `spread` looks forward from a dispatch and
`horizon` looks back from a place; they agree, because both use the same carriers.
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
"""The time of the latest dispatch that has arrived from each origin, by the origin's id."""
type Contact = tuple[int, Seconds]
"""A system's id, and the time at which its beacon was read."""
_NEVER, _FOR_EVER = -(2**62), 2**62


class Timetable(NamedTuple):
    """The part of the schedule that someone knows of. It includes no player's mailbag."""

    systems: Container[int]
    gaps: frozenset[Gap] = frozenset()


def spread(
    origin_id: int, dispatched: Seconds, known: Timetable | None = None
) -> Iterator[tuple[Seconds, int, Hop | None]]:
    """Yield the time, system and last hop of each arrival of a dispatch, soonest first.

    The origin comes first, with no hop. With `known`, only that timetable's services are used.
    """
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
            if soonest <= (time if link.passage_ids else time + LEG):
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
    """Return the hops that arrive soonest, or None if no carriers connect the two systems."""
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
    """Return when a dispatch arrives, or None if no carriers connect the two systems."""
    hops = quickest(origin_id, destination_id, dispatched, known)
    if hops is None:
        return None
    return hops[-1].arrives if hops else dispatched


def arrivals(origin_id: int, bound: Collection[int], dispatched: Seconds) -> dict[int, Seconds]:
    """Return when a dispatch reaches each system in `bound` that it can, by one search."""
    reached = ((id, time) for time, id, _ in spread(origin_id, dispatched) if id in bound)
    return dict(islice(reached, len(bound)))


def arrival_by(origin_id: int, destination_id: int, dispatched: Seconds, by: Seconds) -> Seconds:
    """Return when a dispatch arrives, or `by` if that is sooner. The search stops there."""
    for time, system_id, _ in spread(origin_id, dispatched):
        if time >= by or system_id == destination_id:
            return min(time, by)
    return by


def horizon(contacts: tuple[Contact, ...], since: Seconds) -> Horizon:
    """Return the latest dispatch of each origin, from `since` on, that these beacons had."""
    return _horizon(contacts, since, bags_landed(contacts)) if contacts else {}


def bags_landed(contacts: tuple[Contact, ...]) -> int:
    """Count the players' mailbags that had landed at these beacons, for the key of a cache.

    The past never changes, but another bag can land in the same second as a contact.
    """
    inward = network().inward
    links = ((link, time) for system_id, time in contacts for link in inward.get(system_id, ()))
    return sum(bisect_right(link.arrivals, time) for link, time in links if link.passage_ids)


@derived(256, lasting=True, rests_on=CARRIERS)
def _checkpoint(earlier: tuple[Contact, ...], system_id: int, since: Seconds) -> Horizon:
    """Return the latest horizon worked out at a place, which the caller updates in place.

    The next search starts from it, and so covers only what has arrived since.
    """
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
    """Update `marks` with everything that these beacons had, and return it."""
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
            if mark >= (time if link.passage_ids else time - LEG):
                continue
            departs = link.last_to_arrive(time)
            if departs is not None and departs > mark and departs >= since:
                marks[link.origin_id] = departs
                heapq.heappush(queue, (-departs, link.origin_id))
    return marks


def last_landing(system_id: int, by: Seconds) -> Seconds:
    """Return when a carrier last landed in a system, up to a time.

    The system hears nothing from outside until the next one.
    """
    latest = _NEVER
    for link in network().inward.get(system_id, ()):
        if link.line and (departs := link.line.last_departure(by - LEG)) is not None:
            latest = max(latest, departs + LEG)
        if flown := bisect_right(link.arrivals, by):
            latest = max(latest, link.arrivals[flown - 1])
    return latest
