"""From a destination to the steps that reach it, buying what the way needs."""

from collections.abc import Callable, Iterator, Sequence

from models.ships import FlightPlan, Phase, Ship
from sim.core.facts import Refusal
from sim.core.units import Seconds, ceil_div
from sim.flight import jump
from sim.flight.legs import Leg
from sim.flight.routes import Route, Start, routes
from sim.ships import damage, stores
from sim.voyage.pilot import AnyStep
from sim.voyage.port_steps import BuyFuel, BuyProvisions, Deliver, Dock, Undock
from sim.voyage.reckoning import Reckoning
from sim.voyage.space_steps import Jump, Locus, Plot, Transfer
from sim.worlds import atlas, charts
from sim.worlds.ports import Port


class UnderWay(Refusal):
    ready_at: Seconds


class AlreadyThere(Refusal):
    system: str


class NoRoute(Refusal):
    system: str
    rating: int


class Planner:
    """Routes from where a ship is now, over its captain's charts."""

    def __init__(self, ship: Ship, now: Seconds, tapes: bool = True) -> None:
        if ship.phase not in (Phase.DOCKED, Phase.HOLDING):
            raise UnderWay(FlightPlan.get_by_id(ship.id).arrival or now)
        self.ship, self.now, self.tapes = ship, now, tapes
        self.charted = {system.id for system in charts.known_systems(ship.captain_id)}
        self._present = r = Reckoning(ship, now)
        self.start = Start(r.spec, r.thrust, r.position, r.system_id, r.docked, r.tank.fuel)
        self._search = routes(self.start, self.charted)
        self._found: dict[int, Route] = {}

    def route_to(self, destination_id: int) -> Route:
        name = atlas.system(destination_id).name
        if destination_id == self.start.system_id:
            if self.start.docked:
                raise AlreadyThere(name)
            return Route(destination_id, (), self.start.fuel)
        damage.check_working(self.ship.hits, "jump_drive", "bridge")
        while destination_id not in self._found:
            route = next(self._search, None)
            if route is None:
                raise NoRoute(name, self.start.spec.jump)
            self._found[route.destination_id] = route
        return self._found[destination_id]

    def steps(self, route: Route) -> tuple[AnyStep, ...]:
        return tuple(self._steps(route.legs) if route.legs else _arrive(route.destination_id))

    def _steps(self, legs: Sequence[Leg]) -> Iterator[AnyStep]:
        spec, souls = self.start.spec, self._present.souls
        # What is left at worst, which is what decides each purchase.
        fuel, food = self.start.fuel, self._present.provisions
        berth_id = self.start.system_id if self.start.docked else None
        for index, leg in enumerate(legs):
            taped = False
            if berth_id is not None:
                port = atlas.port(berth_id)
                dry, refuels = _until(legs[index:], lambda port: port.sells_fuel)
                # Where the route ends without fuel, arrive with all there is room for.
                wanted = sum(each.fuel for each in dry) if refuels else spec.fuel_millitons
                if port.sells_fuel and fuel < wanted:
                    fuel = spec.fuel_millitons
                    yield BuyFuel(stores.grades_sold(port)[0])
                hungry, restocks = _until(legs[index:], lambda port: port.chandlery)
                days = sum(each.days for each in hungry) * (1 if restocks else 2)
                packages = ceil_div(days * souls - food, stores.package_person_days(spec))
                if port.chandlery and packages > 0:
                    food += packages * stores.package_person_days(spec)
                    yield BuyProvisions(packages)
                taped = self.tapes and jump.tape_sold(port, atlas.system(leg.destination_id))
                yield Undock(leg.destination_id, leg.jump_number if taped else 0)
                yield Transfer(Locus.DEPARTURE)
            if not taped:
                yield Plot(leg.destination_id)
            yield Jump(leg.destination_id)
            yield from _arrive(leg.destination_id)
            fuel, food, berth_id = fuel - leg.fuel, food - leg.days * souls, leg.destination_id


def _arrive(system_id: int) -> tuple[AnyStep, ...]:
    return Transfer(Locus.PORT), Dock(system_id), Deliver(system_id)


def _until(legs: Sequence[Leg], supplies: Callable[[Port], bool]) -> tuple[Sequence[Leg], bool]:
    """The legs up to the next port that supplies something, and whether the route has one."""
    for index, leg in enumerate(legs):
        if supplies(atlas.port(leg.destination_id)):
            return legs[: index + 1], True
    return legs, False
