"""The steps that are taken at a berth, and the checkpoint where a plan waits for its captain."""

from models.flight import Vector
from models.money import TransactionKind
from models.ships import FlightPlan, Phase, Ship
from models.trade import Routine
from sim.careers import commissions, prizes
from sim.core import events
from sim.core.facts import Notice, Refusal
from sim.core.units import Credits, Millitons, Seconds
from sim.core.universe import Universe
from sim.crew import day
from sim.estate import bills, fleet
from sim.flight import jump
from sim.flight_plans.projection import ProjectedShip
from sim.flight_plans.step import Step
from sim.law import enforcement
from sim.money import journal
from sim.money.journal import Charge
from sim.players.notices import notify
from sim.ships import berth, consumption, damage, stores, upkeep, wear
from sim.ships.stores import Grade, Tank
from sim.trade import cargo, custody, declarations, errands, tasks
from sim.worlds import atlas
from sim.yards import jobs


class ProvisionsShort(Refusal):
    needed: int
    aboard: int


class TapeNotSold(Refusal):
    system: str


class AwaitsWatch(Refusal):
    pass


class Docked(Notice):
    ship: str
    system: str


class RoutineDue(events.Event, frozen=True, tag="routine_due"):
    """The event that runs the captain's standing orders for a berth."""


class BuyFuel(Step, frozen=True, tag="buy_fuel"):
    """A step that buys fuel. No amount means full tanks, and no grade means the best on sale."""

    grade: Grade | None
    amount: Millitons | None = None
    drain: bool = False
    """Whether to empty the tanks first if any fuel is unrefined, since grades do not separate."""

    def project(self, projected: ProjectedShip) -> None:
        port = projected.port
        if self.drain:
            projected.burn_to(_drained(projected.tank))
        if projected.tank.room or self.amount:
            quote = stores.quote_fuel(port, projected.tank, self.grade, self.amount)
            projected.pay(TransactionKind.FUEL, quote.price)
            projected.tank = projected.tank.plus(quote.grade, quote.amount)

    def project_with_overrun(self, projected: ProjectedShip) -> Seconds:
        return 0

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        if self.drain:
            consumption.set_tank(ship, _drained(consumption.tank_at(ship, universe.now)))
        if consumption.tank_at(ship, universe.now).room:
            port = ProjectedShip(ship, universe.now).port
            quote = berth.quote_fuel(ship, universe.now, self.grade, self.amount, port)
            berth.buy_fuel(universe, ship, quote)
        return 0


def _drained(tank: Tank) -> Tank:
    return tank.less(tank.fuel) if tank.unrefined else tank


class BuyProvisions(Step, frozen=True, tag="buy_provisions"):
    """A step that buys this many packages of provisions, or as many as there is room for."""

    packages: int

    def project(self, projected: ProjectedShip) -> None:
        port = projected.port
        if packages := self._wanted(projected):
            quote = stores.quote_provisions(port, projected.spec, projected.provisions, packages)
            projected.pay(TransactionKind.PROVISIONS, quote.price)
            projected.provisions += quote.person_days

    def project_with_overrun(self, projected: ProjectedShip) -> Seconds:
        return 0

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        if packages := self._wanted(ProjectedShip(ship, universe.now)):
            quote = berth.quote_provisions(ship, universe.now, packages)
            berth.buy_provisions(universe, ship, quote)
        return 0

    def _wanted(self, projected: ProjectedShip) -> int:
        return min(self.packages, stores.larder_room(projected.spec, projected.provisions))


class Undock(Step, frozen=True, tag="undock"):
    """A step that leaves the berth, paying its fee and buying any tapes for the Jumps ahead."""

    tapes: tuple[tuple[Vector, int], ...] = ()
    """The destination and Jump number of each tape."""
    taped_for_id: int | None = None
    """The system that the tapes lead to, or None if there are none."""
    jumps: bool = False
    """Whether the ship is leaving to Jump, and so needs a working Jump drive and an engineer."""
    # The fuel and days of food that the leg needs. A ship without them is held at its berth,
    # which is safer than being held at the locus.
    least_fuel: Millitons = 0
    least_days: int = 0

    @property
    def tape_price(self) -> Credits:
        return sum(jump.tape_price(number) for _, number in self.tapes)

    def project(self, projected: ProjectedShip) -> None:
        if self.jumps:
            damage.check_working(projected.hits, "jump_drive", "bridge", "fuel")
            projected.assignment_for("engineer", "EDU", "engineer_jump")
        projected.check_can_fly()
        fleet.check_captain(projected.ship.captain_id)
        jobs.check_free_to_leave(projected.ship)
        if projected.ship.phase is Phase.DOCKED and projected.system_id == projected.ship.system_id:
            enforcement.check_free(projected.ship, projected.began)
        projected.assignment_for("pilot", "DEX", "pilot_spacecraft")
        projected.check_complement()
        projected.check_fuel(self.least_fuel)
        if projected.provisions < projected.souls * self.least_days:
            raise ProvisionsShort(projected.souls * self.least_days, projected.provisions)
        if self.taped_for_id and not jump.tape_sold(
            projected.port, projected.charted(self.taped_for_id)
        ):
            raise TapeNotSold(projected.charted(self.taped_for_id).name)
        fee = stores.berthing_charge(projected.port, projected.now - projected.berthed_at)
        projected.pay(TransactionKind.BERTHING, max(0, fee - projected.berth_paid))
        projected.pay(TransactionKind.TAPE, self.tape_price)
        projected.docked = projected.bad_plot = False
        projected.courses = tuple(to for to, _ in self.tapes)

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        jobs.cancel(ship)
        errands.abandon(ship.captain_id)
        cargo.collect_tariffs(universe, ship)
        berth.undock(universe, ship)
        wear.manifest(universe, ship, "departure")
        if self.taped_for_id:
            memo = atlas.system(self.taped_for_id).name
            journal.pay(universe, ship, Charge(TransactionKind.TAPE, self.tape_price), memo)
        plan.courses, plan.bad_plot = tuple(to for to, _ in self.tapes), False
        return 0


class Checkpoint(Step, frozen=True, tag="checkpoint"):
    """A step that holds the plan until the captain takes the arrival watch (Hold authority).

    A preview assumes that the captain does so at once.
    """

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Refusal:
        return AwaitsWatch()


class Dock(Step, frozen=True, tag="dock"):
    system_id: int

    def project(self, projected: ProjectedShip) -> None:
        assert projected.here.id == self.system_id
        projected.docked, projected.berthed_at, projected.berth_paid = True, projected.now, 0

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        berth.dock(universe, ship)
        declarations.note_docking(ship.captain_id, self.system_id)
        tasks.unload_closed(universe, ship)
        notify(universe, ship.captain_id, Docked(ship.name, berth.docked_at(ship).name))
        if berth.docked_at(ship).profile.law >= cargo.CLEARANCE_LAW:
            cargo.inspect(universe, ship)
        day.meet_again(universe, ship)
        for other in bills.in_service(ship.captain_id):
            if other.system_id == self.system_id:
                upkeep.check_neglect(universe, other)
        commissions.report(universe, ship)
        prizes.lodge(universe, ship)
        enforcement.check_warrants(universe, ship)
        return 0


class Deliver(Step, frozen=True, tag="deliver"):
    """A step that delivers the Tasks due at this port, and prompts any standing orders."""

    system_id: int

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        custody.deliver(universe, ship)
        if Routine.find(ship.captain_id):
            events.schedule(universe, RoutineDue(ship.captain_id), universe.now)
        return 0
