"""Background traffic as a timetable: where a vessel is, is arithmetic."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from msgspec import Struct

from models.traffic import Service, services_calling_at
from sim.core.cache import derived, forget_derived
from sim.core.units import DAY, Seconds, ceil_div
from sim.core.universe import Universe
from sim.ships.names import vessel_name
from sim.traffic.lanes import LANE_PARSECS, daily_flows
from sim.worlds import atlas

LEG: Seconds = 7 * DAY
STOPOVER: Seconds = DAY
ROUND_TRIP: Seconds = 2 * (LEG + STOPOVER)
FEWEST_VESSELS = 2
"""Even a link between empty systems has these, so that mail crosses it."""


class Line(Struct, frozen=True):
    """One direction of a service."""

    service_id: int
    origin_id: int
    destination_id: int
    first: Seconds
    period: Seconds
    vessels: int

    def next_departure(self, time: Seconds) -> Seconds:
        return self.first + max(0, ceil_div(time - self.first, self.period)) * self.period

    def last_departure(self, time: Seconds) -> Seconds | None:
        return None if time < self.first else time - (time - self.first) % self.period

    def vessel(self, universe: Universe, departure: Seconds) -> str:
        number = (departure - self.first) // self.period % self.vessels
        return vessel_name(universe.stream("vessel", self.service_id, number))


def open_services(universe: Universe, system_ids: Iterable[int], opens: Seconds) -> None:
    """Serve every link of newly visited systems, as busily as the traffic that crosses it."""
    flows: dict[tuple[int, int], float] = defaultdict(float)
    links = set()
    for system_id in system_ids:
        links |= {_link(system_id, other) for other, _ in atlas.neighbours(system_id, LANE_PARSECS)}
        for lane, daily in daily_flows(system_id):
            for ends in pairwise(lane.stops):
                flows[_link(*ends)] += daily
    for home_id, away_id in sorted(links):
        # A vessel makes two departures a round trip.
        vessels = max(FEWEST_VESSELS, round(flows[home_id, away_id] * ROUND_TRIP / DAY / 2))
        period = ceil_div(ROUND_TRIP, vessels)
        phase = universe.stream("service", home_id, away_id).below(period)
        Service.create(
            home_id=home_id,
            away_id=away_id,
            vessels=vessels,
            period=period,
            phase=phase,
            opens=opens,
        )
    forget_derived()


def _link(one: int, other: int) -> tuple[int, int]:
    return min(one, other), max(one, other)


@derived()
def departures(system_id: int) -> tuple[Line, ...]:
    return tuple(_line(s, s.home_id == system_id) for s in services_calling_at(system_id))


@derived()
def arrivals(system_id: int) -> tuple[Line, ...]:
    return tuple(_line(s, s.away_id == system_id) for s in services_calling_at(system_id))


def _line(service: Service, outward: bool) -> Line:
    ends = (service.home_id, service.away_id)[:: 1 if outward else -1]
    first = service.opens + service.phase + (0 if outward else LEG + STOPOVER)
    return Line(service.id, ends[0], ends[1], first, service.period, service.vessels)
