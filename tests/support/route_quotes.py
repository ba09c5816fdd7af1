"""The full quote of every short course between two systems, found without the route search."""

import math
from itertools import product

from sim.charting import known
from sim.core.facts import Refusal
from sim.flight.routes import Aim, Hop, Route
from sim.flight_plans.cautions import MayGoHungry, MayRunDry
from sim.flight_plans.items import Supply
from sim.flight_plans.planning import Planner, RouteOptions

CHEAPEST = RouteOptions(Aim.CHEAPEST, tapes=False, supply=Supply.CHEAP)


def courses(ship, now, goal, most_jumps):
    """Yield each course of single Jumps through surveyed systems, docking or collecting at each."""
    chart = known.chart_of(ship.captain_id, now)
    rating = Planner(ship, now).present.spec.jump

    def paths(path):
        left = most_jumps - len(path) + 1
        if path[-1].id == goal.id:
            yield path[1:]
        elif math.dist(path[-1].position_pc, goal.position_pc) <= left * rating:
            for system, _ in chart.neighbours(path[-1].id, rating) if left else ():
                if system.surveyed and system not in path:
                    yield from paths((*path, system))

    def stops(system):
        wild = not system.sells_fuel and system.approaches.source_km is not None
        return [Hop(system), Hop(system, collects=True)] if wild else [Hop(system)]

    for path in paths((chart.entries[ship.system_id],)):
        for hops in product(*map(stops, path[:-1])):
            yield Route((*hops, Hop(goal)), seconds=0, fuel=0)


def costs(ship, now, goal, most_jumps, options=CHEAPEST):
    """Return the cost of each such course that has fuel and food for every delay."""
    planner, found = Planner(ship, now, options).regardless_of_cash(), []
    for course in courses(ship, now, goal, most_jumps):
        try:
            quote = planner.quote(planner.items_of(course))
        except Refusal:
            continue
        if not any(isinstance(caution, (MayRunDry, MayGoHungry)) for _, caution in quote.found):
            found.append(sum(quote.costs.values()))
    return found
