"""The search of a captain's chart for routes that the tanks allow, with their fuel stops."""

import enum
import heapq
import math
from collections import Counter
from collections.abc import Iterator
from itertools import count

from msgspec import Struct

from sim.core.units import DAY, Credits, Millitons, Position, Seconds, jump_number
from sim.flight import frontier_fuel, jump, legs
from sim.flight.fuel_costs import FuelAccount, Stock, grade_to_buy
from sim.flight.intercept import travel_seconds
from sim.flight.stations import locus_km
from sim.ships import stores
from sim.ships.construction.calculator import Specification
from sim.ships.stores import Grade
from sim.worlds.charts import Chart, ChartedSystem


class Aim(enum.StrEnum):
    """What a route search minimises: time, cost or hazard."""

    FASTEST = "fastest"
    CHEAPEST = "cheapest"
    SAFEST = "safest"


class Hop(Struct, frozen=True):
    """One stop on a route. The first may be in the system where the route starts."""

    system: ChartedSystem
    collects: bool = False
    """Whether the stop is to collect frontier fuel, and not at the port."""
    midpoint: Position | None = None
    """The point in empty space between the two Jumps, if one Jump cannot reach the system."""


class Start(Struct, frozen=True):
    """The ship, its place and its fuel at the start of a route."""

    spec: Specification
    thrust: float
    refines: bool
    position: Position
    system: ChartedSystem | None
    docked: bool
    fuel: Millitons
    seconds_to_clear: Seconds
    """The time until the ship can Jump: its flight to a locus, or the rest of its turnaround."""
    detours: tuple[tuple[Hop, Seconds], ...] = ()
    """The sources of fuel in the starting system, each with the time to reach it."""
    stock: Stock | None = None
    """The fuel aboard, with its worth. Only a search for the cheapest route needs it."""
    buys_unrefined: bool = False
    """Whether the ship buys unrefined fuel even where refined is sold."""
    souls: int = 0
    """The number of people to feed."""


class Route(Struct, frozen=True):
    hops: tuple[Hop, ...]
    seconds: Seconds
    fuel: Millitons
    """The fuel left at the end, at worst, if the tanks are filled wherever they can be."""

    @property
    def end(self) -> ChartedSystem:
        return self.hops[-1].system


class _Stop(Struct, frozen=True):
    """One way to stop in a system: at its port, or at its source of frontier fuel."""

    collects: bool
    seconds_in: float
    seconds_out: float
    fills: bool
    hazard: float
    grade: Grade | None = None
    """The grade of fuel that the ship would buy here, or None if it would buy none."""
    fee: Credits = 0


class _Label(Struct, frozen=True):
    """A partial route in the search: its last stop, its totals so far, and the label before it."""

    system: ChartedSystem | None
    stop: _Stop
    midpoint: Position | None
    cost: float
    seconds: float
    fuel: Millitons
    before: _Label | None
    account: FuelAccount | None = None
    """The cost of its fuel, which `cost` leaves out. None unless the aim is the least cost."""

    @property
    def total(self) -> float:
        return self.cost + (self.account.settled.spent_credits if self.account else 0)

    @property
    def key(self) -> _StopKey:
        return self.system.id if self.system and self.before else None, self.stop.collects

    def repeats(self) -> bool:
        """Return whether the route has made this stop before, with as much fuel."""
        earlier = self.before
        while earlier and (earlier.key != self.key or earlier.fuel < self.fuel):
            earlier = earlier.before
        return earlier is not None


type _StopKey = tuple[int | None, bool]
"""A system's id (None for the ship's starting place), and whether the stop is to collect fuel."""
_UNREFINED_HAZARD = 3.5
"""A Jump on unrefined fuel misjumps about 4.5 times as often."""
_CONTACT_HAZARD = 3.0
_FRONTIER_HAZARD = 0.5
"""The hazard of a midpoint or a stop to collect fuel, where no help is near."""
_SECONDS_PER_HAZARD: Seconds = 2 * DAY
"""The time that each point of hazard counts as, when the aim is speed."""
_CHEAP_ARRIVALS = 3
"""How many arrivals at each stop the search for the cheapest route follows.

The cheapest way to a stop may leave dearer fuel in the tanks, and so not begin the best way on.
"""
_RIVAL_FACTOR = 1.2
"""How much costlier than the best a route may seem, and still turn out cheaper in a full quote."""


class Search:
    """A best-first search for routes from one start.

    With `margins`, a route keeps fuel for slow transfers, failed plots and the worst inaccurate
    emergence. Without, it allows only for the slowest Jump.
    """

    def __init__(self, start: Start, chart: Chart, aim: Aim, margins: bool = True) -> None:
        self._start, self._chart = start, chart
        spec = self._spec = start.spec
        self._slow = legs.SLOW_TRANSFER if margins else 1
        self._jump_seconds = (
            legs.LONGEST_JUMP + legs.LONGEST_PLOTS if margins else jump.LONGEST_DURATION
        )
        self._parsec_fuel = jump.jump_fuel(spec.loaded_tons, 1)
        self._reach = min(2 * spec.jump, spec.fuel_millitons // self._parsec_fuel)
        self._stops: dict[int, list[_Stop]] = {}
        self._priced = aim is Aim.CHEAPEST
        meal = spec.monthly_provisions_credits / max(1, stores.package_person_days(spec))
        # The cost of a second, a Jump number, a Jump, and a point of hazard.
        self._weights: tuple[float, float, float, float] = {
            Aim.FASTEST: (1, 1, 0, _SECONDS_PER_HAZARD),
            Aim.CHEAPEST: (start.souls * meal / DAY, 0, 0, 1),
            Aim.SAFEST: (1e-8, 0, 1, 1),
        }[aim]

    def routes(self, goal: Position | None = None) -> Iterator[Route]:
        """Yield the best route to each port in reach, best first.

        With a `goal`, the search heads for that position, and so yields its route sooner.
        """
        reached = {self._start.system.id} if self._start.system else set()
        for label in self._labels(goal):
            if label.system and label.system.id not in reached and not label.stop.collects:
                reached.add(label.system.id)
                yield _route(label)

    def rivals(self, goal: ChartedSystem) -> Iterator[Route]:
        """Yield the best route to a port, and then those that seem nearly as good."""
        most = math.inf
        for label in self._labels(goal.position_pc):
            if label.total > most:
                return
            if label.key == (goal.id, False):
                most = min(most, label.total * _RIVAL_FACTOR)
                yield _route(label)

    def _labels(self, goal: Position | None) -> Iterator[_Label]:
        """Yield every partial route that the search considers, most promising first."""
        by_second, by_number, by_jump, _ = self._weights
        jump_cost = by_second * jump.USUAL_DURATION + by_jump
        rating, order = self._spec.jump, count()
        queue = [(label.total, 0, next(order), label) for label in self._first_labels()]
        heapq.heapify(queue)
        # A costlier arrival at the same stop is worth following only if it leaves more fuel.
        most_fuel: dict[_StopKey, Millitons] = {}
        followed = Counter[_StopKey]()
        while queue:
            yield (label := heapq.heappop(queue)[-1])
            key = label.key
            if label.fuel <= most_fuel.get(key, -1) or (self._priced and label.repeats()):
                continue
            followed[key] += 1
            if not self._priced or followed[key] >= _CHEAP_ARRIVALS:
                most_fuel[key] = label.fuel
            for onward in self._onward(label, most_fuel):
                assert onward.system
                parsecs = math.dist(onward.system.position_pc, goal) if goal else 0
                ahead = jump_cost * math.ceil(parsecs / rating) + by_number * math.ceil(parsecs)
                heapq.heappush(queue, (onward.total + ahead, -onward.fuel, next(order), onward))

    def seconds_to_leave(self, system: ChartedSystem) -> float:
        """Return the time from a system's berth to a Jump, with any fuel refined or fetched."""
        port, *frontier = self._stops_at(system)
        if system.sells_fuel or not frontier:
            return port.seconds_out
        return frontier[0].seconds_in + frontier[0].seconds_out

    def _first_labels(self) -> Iterator[_Label]:
        start, full = self._start, self._spec.fuel_millitons
        by_second, _, _, by_hazard = self._weights
        fills = start.docked and start.system is not None and start.system.sells_fuel
        stay = _Stop(
            collects=False,
            seconds_in=0,
            seconds_out=start.seconds_to_clear,
            fills=fills,
            hazard=0,
            grade=self._grade_at(start.system) if fills and start.system else None,
        )
        aboard = FuelAccount(start.stock) if self._priced and start.stock else None
        here = _Label(
            system=start.system,
            stop=stay,
            midpoint=None,
            cost=0,
            seconds=0,
            fuel=full if fills else start.fuel,
            before=None,
            account=aboard and self._account_at(stay, aboard, 0, 0),
        )
        yield here
        for hop, seconds in start.detours:
            stop = next(s for s in self._stops_at(hop.system) if s.collects == hop.collects)
            seconds += int(stop.seconds_in)
            if (worst := legs.power_fuel(self._spec, seconds * self._slow)) <= start.fuel:
                cost = by_second * seconds + by_hazard * stop.hazard + stop.fee
                usual = legs.power_fuel(self._spec, seconds)
                yield _Label(
                    system=hop.system,
                    stop=stop,
                    midpoint=None,
                    cost=cost,
                    seconds=seconds,
                    fuel=full,
                    before=here,
                    account=aboard and self._account_at(stop, aboard, usual, worst),
                )

    def _account_at(
        self, stop: _Stop, before: FuelAccount, usual: Millitons, worst: Millitons
    ) -> FuelAccount:
        """Return the account at a stop that takes this much fuel to reach, usually and at worst."""
        account = before.after_burning(usual, worst)
        if not stop.fills:
            return account
        return account.at_source(self._spec.fuel_millitons, stop.grade, self._start.refines)

    def _grade_at(self, system: ChartedSystem) -> Grade | None:
        if not (system.port and system.sells_fuel):
            return None
        return grade_to_buy(system.port, self._start.buys_unrefined)

    def _onward(self, label: _Label, most_fuel: dict[_StopKey, Millitons]) -> Iterator[_Label]:
        spec, here = self._spec, label.system
        by_second, by_number, by_jump, by_hazard = self._weights
        origin = here.position_pc if here else self._start.position
        full = spec.fuel_millitons
        reach = min(self._reach, label.fuel // self._parsec_fuel)
        if not reach:
            return
        nearby = self._chart.neighbours(here.id, reach) if here else self._chart.near(origin, reach)
        for system, parsecs in nearby:
            if most_fuel.get((system.id, False)) == full:
                continue
            number = jump_number(parsecs)
            jumps = 1 if number <= spec.jump else 2
            # Where the port sells fuel, do not consider collecting it.
            for stop in self._stops_at(system)[: 1 if system.sells_fuel else None]:
                if stop.collects and (system.id, True) in most_fuel:
                    continue
                flying = label.stop.seconds_out + stop.seconds_in + (jumps - 1) * legs.TURNAROUND
                longest = flying * self._slow + jumps * self._jump_seconds
                left = label.fuel - number * self._parsec_fuel - legs.power_fuel(spec, longest)
                if left < 0:
                    continue
                seconds = flying + jumps * jump.USUAL_DURATION
                hazard = stop.hazard + (jumps - 1) * _FRONTIER_HAZARD
                cost = by_second * seconds + by_number * number + by_jump * jumps
                account = midpoint = None
                if label.account:
                    usual = number * self._parsec_fuel + legs.power_fuel(spec, seconds)
                    account = self._account_at(stop, label.account, usual, label.fuel - left)
                if jumps > 1:
                    midpoint = _between(origin, system.position_pc, spec.jump / number)
                yield _Label(
                    system=system,
                    stop=stop,
                    midpoint=midpoint,
                    cost=label.cost + cost + by_hazard * hazard + stop.fee,
                    seconds=label.seconds + seconds,
                    fuel=full if stop.fills else left,
                    before=label,
                    account=account,
                )

    def _stops_at(self, system: ChartedSystem) -> list[_Stop]:
        if system.id in self._stops:
            return self._stops[system.id]
        spec, thrust, refines = self._spec, self._start.thrust, self._start.refines
        clear_km, source_km = system.approaches
        fuel_hazard = 0 if refines else _UNREFINED_HAZARD
        refining = 0
        if refines:
            refining = frontier_fuel.refining_seconds(spec.fuel_millitons, spec.processor_tons)
        hazard, out = 0.0, travel_seconds(locus_km(clear_km, spec.thrust), thrust)
        if system.port is None:
            hazard = _CONTACT_HAZARD
        elif system.sells_fuel and not system.port.refined_fuel:
            hazard, out = fuel_hazard, out + refining
        stops = [
            _Stop(
                collects=False,
                seconds_in=travel_seconds(clear_km, thrust),
                seconds_out=out,
                fills=system.sells_fuel,
                hazard=hazard,
                grade=self._grade_at(system),
                fee=self._fee_at(system) if self._priced else 0,
            )
        ]
        if spec.has_scoops and source_km is not None:
            flight = travel_seconds(source_km, thrust)
            scooping = frontier_fuel.skim_seconds(spec.fuel_millitons, frontier_fuel.SLOWEST_DIE)
            work = max(scooping, frontier_fuel.FAILURE_FACTOR * refining)
            stops.append(
                _Stop(
                    collects=True,
                    seconds_in=flight + work,
                    seconds_out=flight,
                    fills=True,
                    hazard=fuel_hazard + _FRONTIER_HAZARD,
                )
            )
        self._stops[system.id] = stops
        return stops

    def _fee_at(self, system: ChartedSystem) -> Credits:
        """Return a berth's fee. An unsurveyed system's costs are unknown, so they count as high."""
        if system.port is None:
            return stores.fuel_price(Grade.REFINED, self._parsec_fuel)
        return stores.berthing_charge(system.port, stay=0)


def _between(start: Position, end: Position, share: float) -> Position:
    x, y, z = (a + (b - a) * share for a, b in zip(start, end, strict=True))
    return x, y, z


def _route(last: _Label) -> Route:
    hops, label = [], last
    while label.before:
        assert label.system
        hops.append(Hop(label.system, label.stop.collects, label.midpoint))
        label = label.before
    return Route(tuple(hops[::-1]), int(last.seconds), last.fuel)
