"""The quickest routes that a ship's tanks allow, docking at every stop."""

import heapq
from collections.abc import Collection, Iterator

from msgspec import Struct

from sim.core.units import Millitons, Position, Seconds
from sim.flight.legs import Leg, leg
from sim.ships.construction.calculator import Specification
from sim.worlds import atlas


class Start(Struct, frozen=True):
    spec: Specification
    thrust: float
    position: Position
    system_id: int | None
    docked: bool
    fuel: Millitons


class Route(Struct, frozen=True):
    destination_id: int
    legs: tuple[Leg, ...]
    fuel_left: Millitons
    """At worst, having filled the tanks wherever fuel is sold."""


def sells_fuel(system_id: int) -> bool:
    return atlas.port(system_id).sells_fuel


def routes(start: Start, charted: Collection[int]) -> Iterator[Route]:
    """The best route to each charted system in reach, quickest first."""
    spec = start.spec
    # A slower arrival is worth following only if it leaves more in the tanks.
    most_fuel: dict[int | None, Millitons] = {}
    queue: list[tuple[Seconds, Millitons, tuple[int, ...], tuple[Leg, ...]]]
    queue = [(0, -start.fuel, (), ())]
    while queue:
        seconds, negated_fuel, stops, legs = heapq.heappop(queue)
        here, fuel = stops[-1] if stops else start.system_id, -negated_fuel
        if legs and here not in most_fuel:
            yield Route(stops[-1], legs, fuel)
        berth_id = here if legs or start.docked else None
        if berth_id is not None and sells_fuel(berth_id):
            fuel = spec.fuel_millitons
        if fuel <= most_fuel.get(here, -1):
            continue
        most_fuel[here] = fuel
        if here is None:
            position, nearby = start.position, atlas.near(start.position, spec.jump)
        else:
            position, nearby = atlas.system(here).position_pc, atlas.neighbours(here, spec.jump)
        for system_id, _ in nearby:
            if system_id not in charted or most_fuel.get(system_id) == spec.fuel_millitons:
                continue
            onward = leg(spec, start.thrust, position, berth_id, system_id)
            if onward.fuel <= fuel:
                arrival = seconds + onward.usual_seconds
                entry = arrival, onward.fuel - fuel, (*stops, system_id), (*legs, onward)
                heapq.heappush(queue, entry)


def is_dead_end(start: Start, route: Route, charted: Collection[int]) -> bool:
    """Whether the ship could be left at the route's end with no way to reach more fuel."""
    end = atlas.system(route.destination_id)
    if sells_fuel(end.id):
        return False
    onward = Start(start.spec, start.thrust, end.position_pc, end.id, True, route.fuel_left)
    return not any(sells_fuel(way.destination_id) for way in routes(onward, charted))
