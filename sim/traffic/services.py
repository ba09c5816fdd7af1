"""Opening scheduled services, losing their vessels, and recording players' passages.

Rulebook: Where traffic exists. New services open in the future, so the past never changes.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise, product

from msgspec import Struct

from models.ships import Ship
from models.traffic import Loss, Passage, Service
from sim.core.units import DAY, HOUR, MONTH, Seconds, ceil_div
from sim.core.universe import Universe
from sim.ships.names import vessel_name
from sim.traffic.lanes import LANE_PARSECS, MOST_HOPS, daily_flows
from sim.traffic.network import LEG, STOPOVER, Gap, ServiceLine, network
from sim.worlds import atlas

ROUND_TRIP: Seconds = 2 * (LEG + STOPOVER)
FEWEST_VESSELS = 2
"""The fewest vessels on a link, even between empty systems, so that mail can cross it."""
LONGEST_WAIT: Seconds = ROUND_TRIP // FEWEST_VESSELS
LONG_RANGE_PERIOD: Seconds = MONTH
REPLACEMENT: Seconds = 2 * MONTH
IN_SIGHT: Seconds = HOUR


class Sighting(Struct, frozen=True):
    """A scheduled vessel that can be seen arriving in a system or leaving it."""

    vessel: str
    inbound: bool
    other_id: int
    edge: Seconds
    """When the vessel emerges, if inbound, or else Jumps."""
    place: str
    sailing: tuple[int, int, Seconds]
    """The origin, destination and departure time of its flight."""


def open_services(universe: Universe, system_ids: Iterable[int], opens: Seconds) -> None:
    """Open a service on every link of newly visited systems, sized to the link's traffic."""
    flows: dict[tuple[int, int], float] = defaultdict(float)
    # Size services by an older map, or they would reveal a recent first visit elsewhere.
    links, as_of = set(), atlas.era(universe.now - MOST_HOPS * LEG)
    for system_id in system_ids:
        links |= {_link(system_id, other) for other, _ in atlas.neighbours(system_id, LANE_PARSECS)}
        for lane, daily in daily_flows(system_id, as_of):
            for ends in pairwise(lane.stops):
                flows[_link(*ends)] += daily
    for ends in sorted(links):
        # A vessel makes two departures a round trip.
        vessels = max(FEWEST_VESSELS, round(flows[ends] * ROUND_TRIP / DAY / 2))
        _open(universe, ends, vessels, ceil_div(ROUND_TRIP, vessels), opens)


def open_long_range(universe: Universe, opens: Seconds) -> None:
    """Open a monthly service across the shortest gap to each cut-off group of visited systems."""
    while beyond := set(atlas.visited_ids()) - (served := _served_from(atlas.SOL)):
        ends = min(product(sorted(served), sorted(beyond)), key=_parsecs)
        _open(universe, _link(*ends), 1, LONG_RANGE_PERIOD, opens)


def _parsecs(ends: tuple[int, int]) -> float:
    return atlas.distance_pc(atlas.system(ends[0]).position_pc, atlas.system(ends[1]).position_pc)


def _served_from(system_id: int) -> set[int]:
    found, outermost = set(), {system_id}
    while outermost:
        found |= outermost
        outermost = {line.destination_id for each in outermost for line in departures(each)} - found
    return found


def _link(one: int, other: int) -> tuple[int, int]:
    return min(one, other), max(one, other)


def _open(
    universe: Universe, ends: tuple[int, int], vessels: int, period: Seconds, opens: Seconds
) -> None:
    carriers, phase = network(), universe.stream("service", *ends).below(period)
    row = Service.create(
        home_id=ends[0], away_id=ends[1], vessels=vessels, period=period, phase=phase, opens=opens
    )
    carriers.add_service(row.id, *ends, vessels=vessels, period=period, phase=phase, opens=opens)


def departures(system_id: int) -> list[ServiceLine]:
    """Return the scheduled lines that leave a system."""
    return [link.line for link in network().outward.get(system_id, ()) if link.line]


def vessel_of(universe: Universe, line: ServiceLine, departure: Seconds) -> str:
    """Return the name of the vessel that makes a departure. A replacement keeps the name."""
    ends = _link(line.origin_id, line.destination_id)
    return vessel_name(universe.stream("vessel", *ends, line.vessel_number(departure)))


def lose_vessel(universe: Universe, line: ServiceLine, departure: Seconds, system_id: int) -> Gap:
    """Record the loss of a scheduled vessel, and return the gap until it is replaced.

    It delivers nothing that it has not yet landed.
    """
    carriers, now = network(), universe.now
    gap = Gap(line.service_id, line.vessel_number(departure), system_id, now, now + REPLACEMENT)
    Loss.create(**gap._asdict())
    carriers.add_gap(gap)
    return gap


def land_passage(universe: Universe, ship: Ship, origin_id: int, departed: Seconds) -> bool:
    """Record a player's mailbag if it brought anything new, and return whether it did."""
    assert ship.system_id is not None
    carriers = network()
    link = carriers.find(origin_id, ship.system_id)
    latest = link.last_to_arrive(universe.now) if link else None
    if origin_id == ship.system_id or (latest is not None and latest >= departed):
        return False
    row = Passage.create(
        origin_id=origin_id,
        destination_id=ship.system_id,
        departed=departed,
        arrived=universe.now,
        captain_id=ship.captain_id,
        ship_name=ship.name,
    )
    carriers.add_passage(row.id, origin_id, ship.system_id, departed, universe.now)
    return True


def in_sight(universe: Universe, system_id: int) -> Iterator[Sighting]:
    """Yield the scheduled vessels that emerge in a system or Jump from it within an hour of now."""
    carriers, now = network(), universe.now
    for link in (*carriers.outward.get(system_id, ()), *carriers.inward.get(system_id, ())):
        if (line := link.line) is None:
            continue
        inbound = line.destination_id == system_id
        flown, other = (LEG, line.origin_id) if inbound else (0, line.destination_id)
        departs = line.next_departure(now - IN_SIGHT - flown, link.gaps)
        while (edge := departs + flown) <= now + IN_SIGHT:
            place = "arrival locus" if inbound else "departure locus"
            yield Sighting(
                vessel=vessel_of(universe, line, departs),
                inbound=inbound,
                other_id=other,
                edge=edge,
                place=place,
                sailing=(line.origin_id, line.destination_id, departs),
            )
            departs = line.next_departure(departs + 1, link.gaps)
