"""An in-memory copy of every carrier between every two systems, updated as rows are added."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Container
from functools import partial
from typing import NamedTuple

from msgspec import Struct

from models.traffic import Loss, Passage, Service, all_losses, all_passages, all_services
from sim.core.cache import until_rollback
from sim.core.units import DAY, Seconds

LEG: Seconds = 7 * DAY
"""The time that a scheduled vessel takes from one system to the next."""
STOPOVER: Seconds = DAY
CARRIERS = Service, Loss, Passage
"""The tables from which the network is built."""


class Gap(NamedTuple):
    """The period in which a lost vessel makes no sailings."""

    service_id: int
    vessel: int
    system_id: int
    lost: Seconds
    replaced: Seconds


class ServiceLine(Struct, frozen=True):
    """One direction of a scheduled service. Its departures are calculated, not stored."""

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
    """One flight between two systems, by a scheduled `line` or by a player's passage."""

    origin_id: int
    destination_id: int
    departs: Seconds
    arrives: Seconds
    line: ServiceLine | None = None
    passage_id: int | None = None


class TrafficLink:
    """The carriers from one system to another: a scheduled line, and players' passages.

    The passages are in order of both departure and arrival.
    """

    __slots__ = (
        "arrivals",
        "departures",
        "destination_id",
        "gaps",
        "line",
        "origin_id",
        "passage_ids",
    )

    def __init__(self, origin_id: int, destination_id: int) -> None:
        self.origin_id, self.destination_id = origin_id, destination_id
        self.line: ServiceLine | None = None
        self.gaps: list[Gap] = []
        self.departures: list[Seconds] = []
        self.arrivals: list[Seconds] = []
        self.passage_ids: list[int] = []

    def last_to_arrive(self, by: Seconds) -> Seconds | None:
        """Return the latest departure time of any carrier that has arrived by then, or None."""
        latest = self.line.last_departure(by - LEG, self.gaps) if self.line else None
        if flown := bisect_right(self.arrivals, by):
            departure = self.departures[flown - 1]
            return departure if latest is None or departure > latest else latest
        return latest

    def sailing(self, ready: Seconds, heard_of: Container[Gap] | None = None) -> Hop | None:
        """Return the next scheduled hop, or None if this link has no service.

        It allows for the losses in `heard_of`, or by default for all of them.
        """
        if self.line is None:
            return None
        gaps = self.gaps
        if gaps and heard_of is not None:
            gaps = [gap for gap in gaps if gap in heard_of]
        departs = self.line.next_departure(ready, gaps)
        return Hop(self.origin_id, self.destination_id, departs, departs + LEG, self.line)

    def first_to_arrive(self, ready: Seconds) -> Hop | None:
        """Return the hop that arrives first, of those that leave at `ready` or later, or None.

        A player's passage counts only once it has landed.
        """
        hop, index = self.sailing(ready), bisect_left(self.departures, ready)
        if index < len(self.passage_ids) and (hop is None or self.arrivals[index] < hop.arrives):
            times = self.departures[index], self.arrivals[index]
            return Hop(
                self.origin_id, self.destination_id, *times, passage_id=self.passage_ids[index]
            )
        return hop


class Network:
    def __init__(self) -> None:
        self.outward: dict[int, list[TrafficLink]] = defaultdict(list)
        self.inward: dict[int, list[TrafficLink]] = defaultdict(list)
        self.gaps: list[Gap] = []
        self.version = 0
        """A number that changes with every carrier added or lost, for the keys of caches."""
        self._links: dict[tuple[int, int], TrafficLink] = {}
        self._of_service: dict[int, tuple[TrafficLink, TrafficLink]] = {}
        for id, home_id, away_id, vessels, period, phase, opens in all_services():
            self.add_service(
                id, home_id, away_id, vessels=vessels, period=period, phase=phase, opens=opens
            )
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
        self,
        id: int,
        home_id: int,
        away_id: int,
        *,
        vessels: int,
        period: int,
        phase: int,
        opens: int,
    ) -> None:
        out, back = self._of_service[id] = (
            self._link(home_id, away_id),
            self._link(away_id, home_id),
        )
        line = partial(ServiceLine, service_id=id, period=period, vessels=vessels, opens=opens)
        out.line = line(origin_id=home_id, destination_id=away_id, first=opens + phase)
        back.line = line(
            origin_id=away_id, destination_id=home_id, first=opens + phase + LEG + STOPOVER
        )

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
        link.passage_ids.append(id)


@until_rollback(CARRIERS)
def network() -> Network:
    """Return the cached network.

    Call this before inserting a traffic row, then add the row to it. Otherwise the row may be
    counted twice.
    """
    return Network()
