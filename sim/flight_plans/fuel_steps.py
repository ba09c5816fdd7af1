"""Collecting and refining fuel. Rulebook: Staged Jump and frontier fuel."""

from msgspec.structs import replace

from models.flight import Progress
from models.ships import FlightPlan, Phase, Ship
from sim.core.facts import Notice, Refusal
from sim.core.resolution import throw
from sim.core.units import Millitons, Seconds
from sim.core.universe import Universe
from sim.flight import frontier_fuel, legs
from sim.flight.frontier_fuel import SLOWEST_DIE, USUAL_DIE, refining_seconds, skim_seconds
from sim.flight_plans.projection import Reckoning
from sim.flight_plans.space_steps import name_of
from sim.flight_plans.step import Step, Then
from sim.players.notices import notify, record_roll
from sim.ships import casualties, consumption, damage
from sim.ships.fitting import fitting
from sim.ships.stores import Grade, Tank
from sim.worlds.planets import BodyKind
from sim.yards import jobs


class NoScoops(Refusal):
    pass


class NoProcessor(Refusal):
    pass


class NotASource(Refusal):
    body: str


class TooLittleFeedstock(Refusal):
    unrefined_millitons: Millitons


class FuelTaken(Notice):
    ship: str
    amount_millitons: Millitons
    grade: str


class FuelRefined(Notice):
    ship: str
    amount_millitons: Millitons


class RefiningMishap(casualties.Casualty):
    system: str
    delay_seconds: Seconds


def _check_processor(r: Reckoning) -> None:
    if not r.spec.processor_tons:
        raise NoProcessor
    damage.check_working(r.hits, "power_plant")
    r.hand("engineer", "EDU", "engineer_power")


def _start_processor(universe: Universe, r: Reckoning, plan: FlightPlan, amount: Millitons) -> int:
    """Make the engineer's roll, and give the time that the batch takes."""
    ship, engineer = r.ship, r.refiner
    task = throw(universe.dice("refining", ship.id), engineer.modifiers)
    record_roll(universe, ship.captain_id, "refining", engineer.name, task)
    plan.progress = Progress(millitons=amount, mishap=task.effect <= frontier_fuel.MISHAP_EFFECT)
    return refining_seconds(amount, r.spec.processor_tons, task.succeeded)


def _suffer_mishap(universe: Universe, ship: Ship, progress: Progress, place: str) -> None:
    spec = fitting(ship)
    if progress.mishap and (struck := frontier_fuel.mishap_target(spec.installations, ship.hits)):
        delay = refining_seconds(progress.millitons, spec.processor_tons)
        casualties.suffer_at(
            universe, ship, struck, 1, RefiningMishap, system=place, delay_seconds=delay
        )


class Collect(Step, frozen=True, tag="collect"):
    """Skim a gas giant, or take on water or ice. With no amount, fill the tanks."""

    binding = True

    body: str
    amount: Millitons | None
    refine: bool

    @property
    def grade(self) -> Grade:
        return Grade.REFINED if self.refine else Grade.UNREFINED

    def skims(self, r: Reckoning) -> bool:
        return r.body(self.body).kind is BodyKind.GAS_GIANT

    def reckon(self, reckoning: Reckoning) -> None:
        r, body = reckoning, reckoning.body(self.body)
        if not r.spec.has_scoops:
            raise NoScoops
        damage.check_working(r.hits, "fuel")
        if not (self.skims(r) or body.wilderness_fuel):
            raise NotASource(body.name)
        r.hand("pilot", "DEX", "pilot_spacecraft")
        if self.refine:
            _check_processor(r)
        batch = self._batch(r.tank)
        r.need_fuel(legs.power_fuel(r.spec, self._seconds(r, batch, SLOWEST_DIE, False)))
        r.pass_time(self._seconds(r, batch, USUAL_DIE, True))
        r.tank = self._filled(r.tank, batch)

    def reckon_rest(self, reckoning: Reckoning, plan: FlightPlan) -> None:
        super().reckon_rest(reckoning, plan)
        reckoning.tank = self._filled(reckoning.tank, plan.progress.millitons)

    def allow(self, scout: Reckoning) -> Seconds:
        self.reckon(scout.copy())
        most = self.amount or scout.tank.capacity
        usual = self._seconds(scout, most, USUAL_DIE, True)
        scout.pass_time(usual)
        return self._seconds(scout, most, SLOWEST_DIE, False) - usual

    def _batch(self, tank: Tank) -> Millitons:
        return min(self.amount or tank.room, tank.room)

    def _filled(self, tank: Tank, batch: Millitons) -> Tank:
        """A fill also makes up what the plant burnt meanwhile."""
        return tank.plus(self.grade, min(batch, tank.room) if self.amount else tank.room)

    def _seconds(self, r: Reckoning, batch: Millitons, die: float, succeeds: bool) -> Seconds:
        # The processor works as the fuel comes in, so the longer of the two counts.
        refining = refining_seconds(batch, r.spec.processor_tons, succeeds) if self.refine else 0
        return max(refining, skim_seconds(batch, die) if self.skims(r) else 0)

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        r = Reckoning(ship, universe.now)
        if not (batch := self._batch(r.tank)):
            return 0
        jobs.cancel(ship)
        plan.progress = Progress(millitons=batch)
        seconds = _start_processor(universe, r, plan, batch) if self.refine else 0
        if self.skims(r):
            ship.use = replace(ship.use, skims=ship.use.skims + 1)
            seconds = max(seconds, skim_seconds(batch, universe.dice("skim", ship.id).roll()))
        if seconds:
            ship.phase = Phase.WORKING
        else:
            self.finish(universe, ship, plan)
        return seconds

    def finish(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Then:
        consumption.settle(ship, universe.now)
        r = Reckoning(ship, universe.now)
        tank = self._filled(r.tank, plan.progress.millitons)
        consumption.set_tank(ship, tank)
        notify(universe, ship.captain_id, FuelTaken(ship.name, tank.fuel - r.tank.fuel, self.grade))
        _suffer_mishap(universe, ship, plan.progress, r.body(self.body).name)
        return Then.DONE


class Refine(Step, frozen=True, tag="refine"):
    """Process unrefined fuel that is aboard. With no amount, all that can be spared."""

    binding = True

    amount: Millitons | None = None

    def reckon(self, reckoning: Reckoning) -> None:
        r = reckoning
        _check_processor(r)
        batch = self._batch(r)
        if batch > r.tank.unrefined:
            raise TooLittleFeedstock(r.tank.unrefined)
        r.need_fuel(batch + self._cover(r, batch))
        r.tank = r.tank.plus(Grade.UNREFINED, -batch)
        r.pass_time(refining_seconds(batch, r.spec.processor_tons))
        r.tank = r.tank.plus(Grade.REFINED, batch)

    def reckon_rest(self, reckoning: Reckoning, plan: FlightPlan) -> None:
        super().reckon_rest(reckoning, plan)
        reckoning.tank = reckoning.tank.plus(Grade.REFINED, reckoning.ship.feedstock)

    def allow(self, scout: Reckoning) -> Seconds:
        _check_processor(scout)
        usual = refining_seconds(self.amount or scout.tank.capacity, scout.spec.processor_tons)
        scout.pass_time(usual)
        return usual

    def _batch(self, r: Reckoning) -> Millitons:
        spare = r.tank.fuel - self._cover(r, r.tank.unrefined)
        return self.amount or max(0, min(r.tank.unrefined, spare))

    @staticmethod
    def _cover(r: Reckoning, batch: Millitons) -> Millitons:
        """The other fuel that the plant would burn if the work took twice as long."""
        longest = refining_seconds(batch, r.spec.processor_tons, succeeded=False)
        return 0 if r.docked else legs.power_fuel(r.spec, longest)

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        r = Reckoning(ship, universe.now)
        if not (batch := self._batch(r)):
            return 0
        consumption.settle(ship, universe.now)
        ship.unrefined, ship.feedstock = ship.unrefined - batch, batch
        if not r.docked:
            ship.phase = Phase.WORKING
        return _start_processor(universe, r, plan, batch)

    def finish(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Then:
        consumption.settle(ship, universe.now)
        notify(universe, ship.captain_id, FuelRefined(ship.name, ship.feedstock))
        ship.refined, ship.feedstock = ship.refined + ship.feedstock, 0
        _suffer_mishap(universe, ship, plan.progress, name_of(ship.system_id))
        return Then.DONE
