"""Every carrier between every two systems, held in memory and added to as rows are."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Container
from typing import NamedTuple

from msgspec import Struct

from models.traffic import Loss, Passage, Service, all_losses, all_passages, all_services
from sim.core.cache import until_rollback
from sim.core.units import DAY, Seconds

LEG: Seconds = 7 * DAY
STOPOVER: Seconds = DAY
CARRIERS = Service, Loss, Passage


class Gap(NamedTuple):
    """The sailings that a lost vessel does not make."""

    service_id: int
    vessel: int
    system_id: int
    lost: Seconds
    replaced: Seconds


class ServiceLine(Struct, frozen=True):
    """One direction of a service. Where a vessel is, is arithmetic."""

    service_id: int
    origin_id: int
    destination_id: int
    first: Seconds
    period: Seconds
    vessels: int
    opens: Seconds

    def vessel_number(self, departure: Seconds) -> int:
        return (departure - self.first) // self.period % self.vessels

    def next_departure(self, time: Seconds, gaps: Collection[Gap] = ()) -> Seconds:
        departure = max(self.first, time + (self.first - time) % self.period)
        while gaps and self._cancelled(departure, gaps):
            departure += self.period
        return departure

    def last_departure(self, time: Seconds, gaps: Collection[Gap] = ()) -> Seconds | None:
        departure = time - (time - self.first) % self.period
        while gaps and self._cancelled(departure, gaps):
            departure -= self.period
        return departure if departure >= self.first else None

    def _cancelled(self, departure: Seconds, gaps: Collection[Gap]) -> bool:
        vessel = self.service_id, self.vessel_number(departure)
        return any(g[:2] == vessel and g.lost - LEG < departure < g.replaced for g in gaps)


class Hop(Struct, frozen=True):
    origin_id: int
    destination_id: int
    departs: Seconds
    arrives: Seconds
    line: ServiceLine | None = None
    passage_id: int | None = None


class TrafficLink:
    """From one system to another. Passages are in order of both departure and arrival."""

    __slots__ = ("arrivals", "departures", "destination_id", "gaps", "line", "origin_id", "rows")

    def __init__(self, origin_id: int, destination_id: int) -> None:
        self.origin_id, self.destination_id = origin_id, destination_id
        self.line: ServiceLine | None = None
        self.gaps: list[Gap] = []
        self.departures: list[Seconds] = []
        self.arrivals: list[Seconds] = []
        self.rows: list[int] = []

    def last_to_arrive(self, by: Seconds) -> Seconds | None:
        """The latest departure that has arrived."""
        latest = self.line.last_departure(by - LEG, self.gaps) if self.line else None
        if flown := bisect_right(self.arrivals, by):
            departure = self.departures[flown - 1]
            return departure if latest is None or departure > latest else latest
        return latest

    def sailing(self, ready: Seconds, heard_of: Container[Gap] | None = None) -> Hop | None:
        """The next scheduled one, allowing for the losses heard of: by default, all."""
        if self.line is None:
            return None
        gaps = self.gaps
        if gaps and heard_of is not None:
            gaps = [gap for gap in gaps if gap in heard_of]
        departs = self.line.next_departure(ready, gaps)
        return Hop(self.origin_id, self.destination_id, departs, departs + LEG, self.line)

    def first_to_arrive(self, ready: Seconds) -> Hop | None:
        """Of the carriers that leave no sooner. A player counts only once they have landed."""
        hop, index = self.sailing(ready), bisect_left(self.departures, ready)
        if index < len(self.rows) and (hop is None or self.arrivals[index] < hop.arrives):
            times = self.departures[index], self.arrivals[index]
            return Hop(self.origin_id, self.destination_id, *times, passage_id=self.rows[index])
        return hop


class Network:
    def __init__(self) -> None:
        self.outward: dict[int, list[TrafficLink]] = defaultdict(list)
        self.inward: dict[int, list[TrafficLink]] = defaultdict(list)
        self.gaps: list[Gap] = []
        self.version = 0
        """Changes with every carrier added or lost, for the keys of caches."""
        self._links: dict[tuple[int, int], TrafficLink] = {}
        self._of_service: dict[int, tuple[TrafficLink, TrafficLink]] = {}
        for service in all_services():
            self.add_service(*service)
        for loss in all_losses():
            self.add_gap(Gap(*loss))
        for passage in all_passages():
            self.add_passage(*passage)

    def find(self, origin_id: int, destination_id: int) -> TrafficLink | None:
        return self._links.get((origin_id, destination_id))

    def _link(self, origin_id: int, destination_id: int) -> TrafficLink:
        self.version += 1
        if (link := self.find(origin_id, destination_id)) is None:
            link = self._links[origin_id, destination_id] = TrafficLink(origin_id, destination_id)
            self.outward[origin_id].append(link)
            self.inward[destination_id].append(link)
        return link

    def add_service(
        self, id: int, home_id: int, away_id: int, vessels: int, period: int, phase: int, opens: int
    ) -> None:
        out, back = self._of_service[id] = (
            self._link(home_id, away_id),
            self._link(away_id, home_id),
        )
        terms = period, vessels, opens
        out.line = ServiceLine(id, home_id, away_id, opens + phase, *terms)
        back.line = ServiceLine(id, away_id, home_id, opens + phase + LEG + STOPOVER, *terms)

    def add_gap(self, gap: Gap) -> None:
        self.version += 1
        self.gaps.append(gap)
        for link in self._of_service[gap.service_id]:
            link.gaps.append(gap)

    def add_passage(
        self, id: int, origin_id: int, destination_id: int, departed: int, arrived: int
    ) -> None:
        link = self._link(origin_id, destination_id)
        link.departures.append(departed)
        link.arrivals.append(arrived)
        link.rows.append(id)


@until_rollback(CARRIERS)
def network() -> Network:
    """Whoever adds a row of traffic must get this first, and then add to it."""
    return Network()
