"""The route search, against trying every way over small random charts."""

import math
import random
from itertools import product

import pytest

from sim.core.units import DAY, HOUR, WEEK
from sim.flight.routes import Aim, Search, Start
from sim.ships.catalogue import catalogue_ship
from sim.worlds.charts import Chart, ChartedSystem
from sim.worlds.ephemeris import Approaches
from sim.worlds.ports import port_of_class

G = 9.80665e-3
JUMP = 169 * HOUR + 35
SLOWEST_JUMP = 184 * HOUR + 60 + 6 * DAY + 3 * 6000


def random_chart(chance, size):
    def entry(number):
        position = tuple(chance.uniform(0, size * share) for share in (1, 0.5, 0.2))
        source = chance.choice((None, int(10 ** chance.uniform(5, 8))))
        approaches = Approaches(int(10 ** chance.uniform(6, 8.5)), source)
        if number > 1 and chance.random() < 0.1:
            return ChartedSystem(number, "contact", position)
        port = port_of_class(chance.choice("ABCDEXX") if number > 1 else "A", inhabited=True)
        return ChartedSystem(
            id=number,
            name="system",
            position_pc=position,
            port=port,
            inhabited=True,
            measured=approaches,
        )

    return Chart({number: entry(number) for number in range(1, 8)})


class Brute:
    """The costs of docs/play/flight.md, over every way that calls at no stop twice."""

    def __init__(self, spec, refines, chart):
        self.spec, self.refines, self.chart = spec, refines, chart
        self.ways = {}
        self.visit(chart.entries[1], DAY // 2, spec.fuel_millitons, (0, 0, 0, 0), ())

    def flight(self, km):
        return math.ceil(2 * math.sqrt(km / (self.spec.thrust * G)))

    def stops(self, system):
        """Whether it collects, the seconds in and out, whether it fills, and its hazard."""
        spec, (clear_km, source_km) = self.spec, system.approaches
        refining = math.ceil(spec.fuel_millitons * DAY / (20_000 * spec.processor_tons))
        refining, crude = (refining, 0) if self.refines else (0, 3.5)
        inward, outward = self.flight(clear_km), max(DAY // 2, self.flight(clear_km))
        if not system.sells_fuel:
            yield False, inward, outward, False, 0 if system.surveyed else 3
            if source_km:
                work = max(math.ceil(spec.fuel_millitons * 6 * HOUR / 40_000), 2 * refining)
                yield True, self.flight(source_km) + work, self.flight(source_km), True, crude + 0.5
        elif system.port.refined_fuel:
            yield False, inward, outward, True, 0
        else:
            yield False, inward, outward + refining, True, crude

    def visit(self, here, leaving, fuel, totals, way):
        spec = self.spec
        for system in self.chart.entries.values():
            number = max(1, math.ceil(math.dist(here.position_pc, system.position_pc)))
            jumps = math.ceil(number / spec.jump)
            if system is here or system.id == 1 or jumps > 2:
                continue
            for collects, inward, outward, fills, hazard in self.stops(system):
                flying = leaving + inward + (jumps - 1) * DAY
                running = (1.5 * flying + jumps * SLOWEST_JUMP) * spec.power_millitons_per_week
                left = fuel - 100 * spec.loaded_tons * number - math.ceil(running / WEEK)
                if left < 0 or (system.id, collects) in way:
                    continue
                more = flying + jumps * JUMP, number, jumps, hazard + (jumps - 1) / 2
                sums = tuple(a + b for a, b in zip(totals, more, strict=True))
                onward = (*way, (system.id, collects))
                self.ways[onward] = sums
                if len(onward) < 5:
                    self.visit(
                        system, outward, spec.fuel_millitons if fills else left, sums, onward
                    )

    def cost(self, way, aim):
        seconds, parsecs, jumps, hazard = self.ways[way]
        if aim is Aim.SAFEST:
            return jumps + hazard + seconds / 1e8
        return seconds + 2 * DAY * hazard + parsecs


@pytest.mark.parametrize("design", ["samphire", "orache", "alidade", "nocturnal"])
def test_the_fastest_and_the_safest_are_the_best_of_all_ways(design):
    spec, chance, found = catalogue_ship(design).spec, random.Random(design), 0
    for trial in range(12):
        chart = random_chart(chance, (4 if design == "nocturnal" else 2.5) * spec.jump)
        home, brute = chart.entries[1], Brute(spec, trial % 2, chart)
        start = Start(
            spec=spec,
            thrust=spec.thrust,
            refines=trial % 2,
            position=home.position_pc,
            system=home,
            docked=True,
            fuel=0,
            seconds_to_clear=DAY // 2,
        )
        for aim, goal in product((Aim.FASTEST, Aim.SAFEST), list(chart.entries.values())[1:]):
            routes = Search(start, chart, aim).routes(goal.position_pc)
            route = next((route for route in routes if route.end is goal), None)
            costs = [brute.cost(way, aim) for way in brute.ways if way[-1] == (goal.id, False)]
            if route is None or len(route.hops) > 5:
                assert route or not costs
                continue
            way = tuple((hop.system.id, hop.collects) for hop in route.hops)
            assert brute.cost(way, aim) == pytest.approx(min(costs), rel=1e-5)
            assert route.seconds == pytest.approx(brute.ways[way][0], abs=10)
            found += len(way) > 1
    assert found > 10
