"""How soon carriers can bring anything from one system to another.

Rulebook: Light and carriage. `quickest` looks forward from a dispatch and `horizon` looks
back from a place; they agree, because both ride the same timetable.
"""

import heapq

from msgspec import Struct

from sim.core.cache import derived
from sim.core.units import Seconds
from sim.traffic.services import LEG, Line, arrivals, departures

Horizon = dict[int, Seconds]
"""For each origin, the latest dispatch that has arrived."""


class Hop(Struct, frozen=True):
    line: Line
    departs: Seconds

    @property
    def arrives(self) -> Seconds:
        return self.departs + LEG


@derived()
def quickest(origin_id: int, destination_id: int, dispatched: Seconds) -> tuple[Hop, ...] | None:
    """The sailings that arrive first, or None when no service connects the two."""
    settled = set()
    queue: list[tuple[Seconds, int, tuple[Hop, ...]]] = [(dispatched, origin_id, ())]
    best = {origin_id: dispatched}
    while queue:
        time, system_id, hops = heapq.heappop(queue)
        if system_id == destination_id:
            return hops
        if system_id in settled:
            continue
        settled.add(system_id)
        for line in departures(system_id):
            hop, onward = Hop(line, line.next_departure(time)), line.destination_id
            if onward not in best or hop.arrives < best[onward]:
                best[onward] = hop.arrives
                heapq.heappush(queue, (hop.arrives, onward, (*hops, hop)))
    return None


def arrival(origin_id: int, destination_id: int, dispatched: Seconds) -> Seconds | None:
    hops = quickest(origin_id, destination_id, dispatched)
    if hops is None:
        return None
    return hops[-1].arrives if hops else dispatched


def horizon(system_id: int, now: Seconds) -> Horizon:
    """What has reached a place."""
    marks: Horizon = {}
    queue = [(-now, system_id)]
    while queue:
        negated, place = heapq.heappop(queue)
        if place in marks:
            continue
        marks[place] = -negated
        for line in arrivals(place):
            if line.origin_id in marks:
                continue
            departs = line.last_departure(-negated - LEG)
            # Nothing was dispatched before the universe began.
            if departs is not None and departs >= 0:
                heapq.heappush(queue, (-departs, line.origin_id))
    return marks


def merged(one: Horizon, other: Horizon) -> Horizon:
    return one | {origin: max(mark, one.get(origin, mark)) for origin, mark in other.items()}
