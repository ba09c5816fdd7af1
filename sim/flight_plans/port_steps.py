"""Steps taken at a berth, and the checkpoint before one."""

from models.flight import Vector
from models.money import Kind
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
from sim.flight_plans.projection import Reckoning
from sim.flight_plans.step import Step
from sim.law import enforcement
from sim.money import journal
from sim.money.journal import Charge
from sim.players.notices import notify
from sim.ships import berth, consumption, damage, stores, upkeep, wear
from sim.ships.stores import Grade, Tank
from sim.trade import cargo, custody, errands, tasks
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
    """Time to follow the captain's standing orders for a berth."""


class BuyFuel(Step, frozen=True, tag="buy_fuel"):
    """With no amount, fill the tanks."""

    grade: Grade | None
    amount: Millitons | None = None
    drain: bool = False
    """Empty them first, since a mixture cannot be parted."""

    def reckon(self, reckoning: Reckoning) -> None:
        r, port = reckoning, reckoning.port
        if self.drain:
            r.burn_to(_drained(r.tank))
        if r.tank.room or self.amount:
            quote = stores.quote_fuel(port, r.tank, self.grade, self.amount)
            r.pay(Kind.FUEL, quote.price)
            r.tank = r.tank.plus(quote.grade, quote.amount)

    def allow(self, scout: Reckoning) -> Seconds:
        return 0

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        if self.drain:
            consumption.set_tank(ship, _drained(consumption.tank_at(ship, universe.now)))
        if consumption.tank_at(ship, universe.now).room:
            quote = berth.quote_fuel(ship, universe.now, self.grade, self.amount)
            berth.buy_fuel(universe, ship, quote)
        return 0


def _drained(tank: Tank) -> Tank:
    return tank.less(tank.fuel) if tank.unrefined else tank


class BuyProvisions(Step, frozen=True, tag="buy_provisions"):
    """So many packages, or as many of them as there is room for."""

    packages: int

    def reckon(self, reckoning: Reckoning) -> None:
        r, port = reckoning, reckoning.port
        if packages := self._wanted(r):
            quote = stores.quote_provisions(port, r.spec, r.provisions, packages)
            r.pay(Kind.PROVISIONS, quote.price)
            r.provisions += quote.person_days

    def allow(self, scout: Reckoning) -> Seconds:
        return 0

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        if packages := self._wanted(Reckoning(ship, universe.now)):
            quote = berth.quote_provisions(ship, universe.now, packages)
            berth.buy_provisions(universe, ship, quote)
        return 0

    def _wanted(self, r: Reckoning) -> int:
        return min(self.packages, stores.larder_room(r.spec, r.provisions))


class Undock(Step, frozen=True, tag="undock"):
    """Clear the berth, with the tapes for the Jump ahead or for each stage of it."""

    tapes: tuple[tuple[Vector, int], ...] = ()
    """The destination and Jump number of each."""
    taped_for_id: int | None = None
    jumps: bool = False
    # A ship that cannot make the leg is better held here than at the locus.
    least_fuel: Millitons = 0
    least_days: int = 0

    @property
    def tape_price(self) -> Credits:
        return sum(jump.tape_price(number) for _, number in self.tapes)

    def reckon(self, reckoning: Reckoning) -> None:
        r = reckoning
        if self.jumps:
            damage.check_working(r.hits, "jump_drive", "bridge", "fuel")
            r.hand("engineer", "EDU", "engineer_jump")
        r.check_can_fly()
        fleet.check_captain(r.ship.captain_id)
        jobs.check_free_to_leave(r.ship)
        if r.ship.phase is Phase.DOCKED and r.system_id == r.ship.system_id:
            enforcement.check_free(r.ship, r.began)
        r.hand("pilot", "DEX", "pilot_spacecraft")
        r.need_fuel(self.least_fuel)
        if r.provisions < r.souls * self.least_days:
            raise ProvisionsShort(r.souls * self.least_days, r.provisions)
        if self.taped_for_id and not jump.tape_sold(r.port, r.charted(self.taped_for_id)):
            raise TapeNotSold(r.charted(self.taped_for_id).name)
        fee = stores.berthing_charge(r.port, r.now - r.berthed_at)
        r.pay(Kind.BERTHING, max(0, fee - r.berth_paid))
        r.pay(Kind.TAPE, self.tape_price)
        r.docked, r.courses, r.bad_plot = False, tuple(to for to, _ in self.tapes), False

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        jobs.cancel(ship)
        errands.abandon(ship.captain_id)
        cargo.collect_tariffs(universe, ship)
        berth.undock(universe, ship)
        wear.manifest(universe, ship, "departure")
        if self.taped_for_id:
            memo = atlas.system(self.taped_for_id).name
            journal.pay(universe, ship, Charge(Kind.TAPE, self.tape_price), memo)
        plan.courses, plan.bad_plot = tuple(to for to, _ in self.tapes), False
        return 0


class Checkpoint(Step, frozen=True, tag="checkpoint"):
    """Hold authority: wait for the captain's arrival watch. A preview takes it as kept."""

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Refusal:
        return AwaitsWatch()


class Dock(Step, frozen=True, tag="dock"):
    system_id: int

    def reckon(self, reckoning: Reckoning) -> None:
        assert reckoning.here.id == self.system_id
        reckoning.docked, reckoning.berthed_at, reckoning.berth_paid = True, reckoning.now, 0

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        berth.dock(universe, ship)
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
        enforcement.look(universe, ship)
        return 0


class Deliver(Step, frozen=True, tag="deliver"):
    system_id: int

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        custody.deliver(universe, ship)
        if Routine.find(ship.captain_id):
            events.schedule(universe, RoutineDue(ship.captain_id), universe.now)
        return 0
