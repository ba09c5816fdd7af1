"""Choosing the plan items that reach a destination, with fuel stops on the way."""

import copy
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate, islice, pairwise, permutations

from msgspec import Struct
from msgspec.structs import replace

from models.flight import Station, StationSide
from models.money import TransactionKind
from models.ships import FlightPlan, Ship
from models.trade import Task, TaskState
from sim.charting import known
from sim.core.facts import Refusal
from sim.core.units import Millitons, Seconds
from sim.flight.fuel_costs import stock_of
from sim.flight.intercept import travel_seconds
from sim.flight.routes import Aim, Hop, Route, Search, Start
from sim.flight.stations import PORT, locus_km
from sim.flight_plans import cautions, rounds
from sim.flight_plans.filed import filed
from sim.flight_plans.items import (
    CollectItem,
    CoordinatesItem,
    Crossing,
    Leg,
    PlanItem,
    Stop,
    Supply,
)
from sim.flight_plans.layout import UNLIMITED
from sim.flight_plans.projection import ProjectedShip
from sim.flight_plans.quote import PlanQuote, PlanQuoter, binding_step, bound_item, with_boarders
from sim.flight_plans.space_steps import Jump, system_name
from sim.money.journal import Funds, InsufficientFunds
from sim.ships import damage
from sim.trade import custody
from sim.trade.offers import Offer
from sim.trade.tasks import default_cost
from sim.worlds import atlas
from sim.worlds.charts import ChartedSystem
from sim.worlds.ephemeris import ephemeris
from sim.worlds.planets import Body, BodyKind

MOST_ORDERED_STOPS = 6
"""The most stops for which every order is tried. More than this are taken in order of deadline."""
_MOST_RIVALS = 4
"""How many routes are quoted besides the one that the search thinks cheapest."""
_MOST_RIVAL_STOPS = 40
"""The most stops in all of those routes, since a long one is slow to quote."""


class AlreadyThere(Refusal):
    system: str


class NoRoute(Refusal):
    system: str
    rating: int


class NoTasksAboard(Refusal):
    pass


class RouteOptions(Struct, frozen=True):
    aim: Aim = Aim.FASTEST
    tapes: bool = True
    hold: bool = False
    supply: Supply = Supply.BEST
    emergence: StationSide = StationSide.EMERGED
    """Where to emerge from the route's last Jump."""


def station_body_name(body: Body) -> str:
    """Return the name that a `Station` uses for a body, which is empty for the primary world."""
    return "" if body.is_primary else body.name


def nearest_source(projected: ProjectedShip) -> tuple[Body, Seconds] | None:
    """Return the system's nearest source of frontier fuel and the time to reach it, or None.

    A gas giant counts as a quarter farther than it is, since it must be skimmed.
    """
    if projected.system_id is None or not projected.here.surveyed:
        return None
    orbits = ephemeris(atlas.system(projected.system_id))

    def weighted_km(body: Body) -> float:
        weight = 1.25 if body.kind is BodyKind.GAS_GIANT else 1
        return weight * math.dist(
            orbits.motion(body.name, projected.now).position, projected.motion.position
        )

    body = min(orbits.sources(), key=weighted_km, default=None)
    return (body, projected.seconds_to(Station(body=station_body_name(body)))) if body else None


def start_from(projected: ProjectedShip, fuel: Millitons, route_options: RouteOptions) -> Start:
    """Return the start of a route search, for a projected ship with this much fuel."""
    here = None if projected.system_id is None else projected.here
    detours = []
    if here and here.sells_fuel and not projected.docked:
        detours.append((Hop(here), projected.seconds_to(PORT)))
    if here and projected.spec.has_scoops and not (here.sells_fuel and projected.docked):
        source = nearest_source(projected)
        detours += [(Hop(here, collects=True), source[1])] if source else []
    clear = (
        projected.seconds_to(projected.jump_locus)
        if here
        else max(0, projected.turnaround_at - projected.now)
    )
    refines = projected.refines_safely and route_options.supply is not Supply.RAW
    return Start(
        spec=projected.spec,
        thrust=projected.thrust,
        refines=refines,
        position=projected.position,
        system=here,
        docked=projected.docked,
        fuel=fuel,
        seconds_to_clear=clear,
        detours=tuple(detours),
        stock=stock_of(projected.tank, fuel),
        buys_unrefined=refines and route_options.supply is Supply.CHEAP,
        souls=projected.souls,
    )


class Planner:
    """A planner of routes over a captain's chart, which start where the items in `before` end.

    By default `before` is the item under way, if no new plan can stop it. `present` is the ship
    as it is now, and `outset` is the ship as it will be after `before`.
    """

    def __init__(
        self,
        ship: Ship,
        now: Seconds,
        route_options: RouteOptions = RouteOptions(),  # noqa: B008  (immutable)
        before: Sequence[PlanItem] | None = None,
    ) -> None:
        self.ship, self.now, self.route_options = ship, now, route_options
        self.plan = FlightPlan.get_by_id(ship.id)
        if before is None:
            before = [bound] if (bound := bound_item(ship)) else []
        self.before = tuple(before)
        self.present = self.outset = ProjectedShip(ship, now)
        self._fuel = self.present.tank.fuel + ship.feedstock
        if before:
            quoter = PlanQuoter(self.present, before, amends=True)
            self.outset, self._fuel = quoter.projected, quoter.provisioning.fuel
        self._quoters: dict[tuple[tuple[PlanItem, ...], int], PlanQuoter] = {}
        self._in_jump_to: PlanItem | None = None
        self._found: dict[int, Route] = {}
        self._searched: Seconds = 0

    def regardless_of_cash(self) -> Planner:
        """Give this planner unlimited funds, to find what a plan would cost, and return it."""
        self.present.funds = Funds(liquid=UNLIMITED, restricted=0)
        return self

    def copy(self) -> Planner:
        """Return a planner whose `present` can be changed without affecting this one."""
        planner = copy.copy(self)
        planner.present, planner._quoters = self.present.copy(), {}
        return planner

    def redirected(self, system: ChartedSystem | None) -> Planner:
        """Return a planner that can change the first stop of a Jump under way to `system`.

        If the ship is not in Jump to that system, return this planner.
        """
        step = binding_step(self.ship)
        if system and isinstance(step, Jump) and step.destination_id == system.id:
            planner = self.copy()
            planner.before, planner._in_jump_to = (), bound_item(self.ship)
            return planner
        return self

    @cached_property
    def _start(self) -> Start:
        damage.check_working(self.ship.hits, "jump_drive", "bridge", "fuel")
        return start_from(self.outset, self._fuel, self.route_options)

    def _search(self, start: Start, margins: bool = True, aim: Aim | None = None) -> Search:
        chart = known.chart_of(self.ship.captain_id, self.now)
        return Search(start, chart, aim or self.route_options.aim, margins)

    def outward(self) -> Iterator[Route]:
        """Yield the best route to every system in reach, best first."""
        return self._search(self._start).routes()

    @cached_property
    def _outward(self) -> Iterator[Route]:
        return self.outward()

    def is_near(self, system_id: int, seconds: float) -> bool:
        """Return whether a system's route takes at most `seconds`. Raise `NoRoute` if it has none.

        All calls share one search, which goes no further than the first route that takes longer.
        It may therefore return False for a system that has no route.
        """
        while system_id not in self._found and self._searched <= seconds:
            if (route := next(self._outward, None)) is None:
                raise NoRoute(system_name(system_id), self.present.spec.jump)
            self._found[route.end.id], self._searched = route, route.seconds
        return system_id in self._found and self._found[system_id].seconds <= seconds

    def nearby_route(self, system_id: int) -> Route:
        """Return a route with fuel for every delay, from the search that `is_near` shares."""
        self.is_near(system_id, math.inf)
        return self._found[system_id]

    def route_to(self, system: ChartedSystem, start: Start | None = None) -> Route:
        """Return the best route to a system, with fuel for every delay if that is possible.

        Otherwise return one without that margin, which the preview warns of, or raise `NoRoute`.
        """
        for margins in (True, False):
            rivals = self._search(start or self._start, margins).rivals(system)
            if (best := next(rivals, None)) is None:
                continue
            if start or self.route_options.aim is not Aim.CHEAPEST:
                return best
            # The search only estimates costs, so the full quotes of its best routes decide.
            routes = [best, *islice(rivals, min(_MOST_RIVALS, _MOST_RIVAL_STOPS // len(best.hops)))]
            for aim in Aim.FASTEST, Aim.SAFEST:
                routes += islice(self._search(self._start, margins, aim).rivals(system), 1)
            return min({route.hops: route for route in routes}.values(), key=self._full_cost)
        raise NoRoute(system.name, self.present.spec.jump)

    def _full_cost(self, route: Route) -> tuple[bool, float]:
        """Return whether a route might run out of food, and then what its preview would cost."""
        with suppress(Refusal):
            quote = self.copy().regardless_of_cash().quote(self.items_of(route))
            hungry = any(isinstance(caution, cautions.MayGoHungry) for _, caution in quote.found)
            return hungry, sum(quote.costs.values())
        return True, math.inf

    def seconds_to_leave(self, system: ChartedSystem) -> float:
        """Return the time from a system's berth to a Jump, with any fuel refined or fetched."""
        return self._search(self._start).seconds_to_leave(system)

    def route_to_fuel(self) -> Route | None:
        """Return the route to the nearest other port that sells fuel, or None."""
        searches = (self._search(self._start, margins).routes() for margins in (True, False))
        return next(
            (route for routes in searches for route in routes if route.end.sells_fuel),
            None,
        )

    def items_to(self, system: ChartedSystem, station: Station = PORT) -> list[PlanItem]:
        """Return the items that take the ship to a station in a system."""
        projected = self.outset
        if isinstance(leg := self._in_jump_to, Leg):
            return [replace(leg, station=station, hold=self.route_options.hold)]
        if system.id != projected.system_id:
            return self.items_of(self.route_to(system), station)
        if projected.is_at(station) and (projected.docked or station != PORT):
            raise AlreadyThere(station.body or system.name)
        return [self._stop(system, station)]

    def _stop(self, system: ChartedSystem, station: Station) -> Stop:
        bound = system.id if station.body else None
        return Stop(station, bound, hold=self.route_options.hold, supply=self.route_options.supply)

    def items_of(self, route: Route, station: Station = PORT) -> list[PlanItem]:
        """Return the items that fly a route, and end at `station` in its last system."""
        route_options, at = self.route_options, self.outset.system_id
        items: list[PlanItem] = []
        hold, supply, tape = route_options.hold, route_options.supply, route_options.tapes
        for hop in route.hops:
            system, last = hop.system, hop is route.hops[-1]
            to = Station(body=self._source(hop, first=not items)) if hop.collects else PORT
            if hop.midpoint:
                items += [CoordinatesItem(hop.midpoint, hold=hold, supply=supply, tape=tape)]
            if system.id != at:
                arrival = (station, route_options.emergence) if last else (to, StationSide.EMERGED)
                items += [Leg(system.id, *arrival, hold=hold, supply=supply, tape=tape)]
            elif not hop.collects:
                items += [self._stop(system, PORT)]
            if hop.collects:
                collect = CollectItem(
                    amount=None, refine=self._start.refines, system_id=system.id, body=to.body
                )
                # One checkpoint at the body is enough, and a leg that ends there has it.
                items += [replace(collect, hold=hold and system.id == at, supply=supply)]
            at = system.id
        return items

    def _source(self, hop: Hop, first: bool) -> str:
        if first and hop.system.id == self.outset.system_id:
            body = (found := nearest_source(self.outset)) and found[0]
        else:
            body = ephemeris(atlas.system(hop.system.id)).best_source()
        assert body
        return station_body_name(body)

    def items_for_tasks(self, include_unanswered: bool = True) -> list[PlanItem]:
        """Return the items that collect and deliver all of the ship's carriage.

        The order of stops is the one that loses least to deadlines, and then ends soonest.
        Without `include_unanswered`, a claim that has no answer yet is followed only as far as
        its origin.
        """
        awaited = rounds.awaited(self.ship)
        tasks = custody.tasks_aboard(self.ship)
        tasks += [task for task in awaited if include_unanswered or task.state is TaskState.AWARDED]
        if not (calls := rounds.calls_for(awaited, tasks)):
            raise NoTasksAboard
        stops = {call.system_id: self.present.charted(call.system_id) for call in calls}
        seconds = {
            (0, id): self._seconds_from(origin=None, stop=stop) for id, stop in stops.items()
        }
        if len(calls) <= MOST_ORDERED_STOPS:
            pairs = permutations(stops.values(), 2)
            seconds |= {(a.id, b.id): self._seconds_from(a, b) for a, b in pairs}
            due = [(task, rounds.delivery_of(task)) for task in tasks]

            def outcome(order: Sequence[rounds.Call]) -> tuple[bool, int, float]:
                legs = pairwise([0, *(call.system_id for call in order)])
                times = accumulate(seconds[a, b] if a != b else 0 for a, b in legs)
                docks = {c: self.outset.now + time for c, time in zip(order, times, strict=True)}
                loss = sum(t.payment + default_cost(t) for t, c in due if docks[c] > t.deadline)
                return math.isinf(docks[order[-1]]), loss, docks[order[-1]]

            calls = list(min(rounds.possible_orders(calls), key=outcome))
        items: list[PlanItem] = []
        for call in calls:
            ports = [i.system_id for i in items if isinstance(i, Leg) and i.station == PORT]
            since = ports.index(call.after_id) if call.after_id in ports else 0
            called = call.system_id in ports[since:]
            with suppress(AlreadyThere):
                onward = Planner(self.ship, self.now, self.route_options, [*self.before, *items])
                items += [] if called else onward.items_to(stops[call.system_id])
        return items

    def uncollected(self) -> list[Task]:
        """Return the claimed carriage that still waits at the port where the ship is docked."""
        here = self.ship.system_id if self.present.docked else None
        return [task for task in rounds.awaited(self.ship) if task.origin_id == here]

    def _seconds_from(self, origin: ChartedSystem | None, stop: ChartedSystem) -> float:
        """Return the travel time from `origin`, or from the outset if that is None, to `stop`.

        It is infinite if there is no route, so a port with no fuel to leave on is visited last.
        """
        if origin is None and stop.id == self.outset.system_id:
            return 0
        start = self._start
        if origin:
            spec = start.spec
            clear = travel_seconds(locus_km(origin.approaches.locus_km, spec.thrust), start.thrust)
            # If the ship cannot refuel at the origin, it has only the fuel that it arrives with.
            fuel = spec.fuel_millitons
            if not origin.sells_fuel and not spec.has_scoops:
                fuel = self._fuel_at(origin)
            start = Start(
                spec=spec,
                thrust=start.thrust,
                refines=start.refines,
                position=origin.position_pc,
                system=origin,
                docked=True,
                fuel=fuel,
                seconds_to_clear=clear,
            )
        with suppress(NoRoute):
            return self.route_to(stop, start).seconds
        return math.inf

    def _fuel_at(self, system: ChartedSystem) -> Millitons:
        return self._fuel if system.id == self.outset.system_id else self.route_to(system).fuel

    def quote(self, items: Sequence[PlanItem], offers: Sequence[Offer] = ()) -> PlanQuote:
        """Return the preview of a plan that replaces the filed one, and loads `offers`.

        If the captain cannot afford the tapes, the Jumps are plotted aboard instead.
        """
        try:
            return self._quote((*self.before, *items), offers)
        except InsufficientFunds as short:
            if short.kind != TransactionKind.TAPE:
                raise
        untaped = (replace(i, tape=False) if isinstance(i, Crossing) else i for i in items)
        return self._quote((*self.before, *untaped), offers)

    def _quote(self, route: tuple[PlanItem, ...], offers: Sequence[Offer]) -> PlanQuote:
        # Food for those who board on the way is counted from the start.
        calls = {item.system_id for item in route if isinstance(item, Leg)}
        met = (task for task in rounds.awaited(self.ship) if task.origin_id in calls)
        present = with_boarders(self.present, [*offers, *met])
        if (key := (route, present.souls)) not in self._quoters:
            self._quoters[key] = PlanQuoter(present, route, amends=self.plan.due is not None)
        quote = self._quoters[key].quote(offers)
        found = *quote.found, *rounds.warnings(self.ship, quote.steps)
        return replace(
            quote, found=(*found, *((None, c) for c in self._replacement_warnings(route)))
        )

    def _replacement_warnings(self, route: Sequence[PlanItem]) -> Iterator[cautions.Caution]:
        """Yield warnings that filing would drop later items of the filed plan, or a draft."""
        plan, flown = self.plan, filed(self.plan)
        # The captain plainly means to redirect the item under way, so it needs no warning.
        first = flown.item_at(plan.cursor) + (0 if plan.due is None else 1)
        ahead = flown.lines[first:]
        if dropped := sum(item not in route for item, _ in ahead):
            yield cautions.ReplacesItems(dropped)
        if plan.draft:
            yield cautions.DropsDraft()


def is_dead_end(quote: PlanQuote) -> bool:
    """Return whether the plan could leave the ship with no known way to more fuel."""
    end = quote.end
    if end.system_id is not None and end.here.sells_fuel:
        return False
    chart = known.chart_of(end.ship.captain_id, end.began)
    with suppress(Refusal):
        start = start_from(end, quote.worst_fuel, RouteOptions())
        return not any(route.end.sells_fuel for route in Search(start, chart, Aim.FASTEST).routes())
    return True


def with_dead_end(quote: PlanQuote) -> PlanQuote:
    """Return the quote with a `DeadEnd` warning added, if it needs one."""
    if not quote.steps or not is_dead_end(quote):
        return quote
    warning = len(quote.route) - 1, cautions.DeadEnd(system_name(quote.end.system_id))
    return replace(quote, found=(warning, *quote.found))
