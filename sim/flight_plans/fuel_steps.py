"""The steps that collect and refine fuel. Rulebook: Staged Jump and frontier fuel."""

from msgspec.structs import replace

from models.flight import Progress
from models.ships import FlightPlan, Phase, Ship
from sim.core.facts import Notice, Refusal
from sim.core.resolution import roll_task
from sim.core.units import Millitons, Seconds
from sim.core.universe import Universe
from sim.flight import frontier_fuel, legs
from sim.flight.frontier_fuel import SLOWEST_DIE, USUAL_DIE, refining_seconds, skim_seconds
from sim.flight_plans.projection import ProjectedShip
from sim.flight_plans.space_steps import system_name
from sim.flight_plans.step import Step, StepResult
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


def _check_processor(projected: ProjectedShip) -> None:
    if not projected.spec.processor_tons:
        raise NoProcessor
    damage.check_working(projected.hits, "power_plant")
    projected.assignment_for("engineer", "EDU", "engineer_power")


def _start_processor(
    universe: Universe, projected: ProjectedShip, plan: FlightPlan, amount: Millitons
) -> int:
    """Make the engineer's roll, store it in the plan's progress, and return the time to refine."""
    ship, engineer = projected.ship, projected.refiner
    roll = roll_task(universe.dice("refining", ship.id), engineer.modifiers)
    record_roll(universe, ship.captain_id, "refining", engineer.name, roll)
    plan.progress = Progress(millitons=amount, mishap=roll.effect <= frontier_fuel.MISHAP_EFFECT)
    return refining_seconds(amount, projected.spec.processor_tons, roll.succeeded)


def _suffer_mishap(universe: Universe, ship: Ship, progress: Progress, place: str) -> None:
    spec = fitting(ship)
    if progress.mishap and (struck := frontier_fuel.mishap_target(spec.installations, ship.hits)):
        delay = refining_seconds(progress.millitons, spec.processor_tons)
        casualties.damage_installation(
            universe, ship, struck, hits=1, cause=RefiningMishap, system=place, delay_seconds=delay
        )


class Collect(Step, frozen=True, tag="collect"):
    """A step that skims a gas giant, or takes on water or ice. No amount means full tanks."""

    binding = True

    body: str
    amount: Millitons | None
    refine: bool

    @property
    def grade(self) -> Grade:
        return Grade.REFINED if self.refine else Grade.UNREFINED

    def skims(self, projected: ProjectedShip) -> bool:
        return projected.body(self.body).kind is BodyKind.GAS_GIANT

    def project(self, projected: ProjectedShip) -> None:
        body = projected.body(self.body)
        if not projected.spec.has_scoops:
            raise NoScoops
        damage.check_working(projected.hits, "fuel")
        if not (self.skims(projected) or body.wilderness_fuel):
            raise NotASource(body.name)
        projected.assignment_for("pilot", "DEX", "pilot_spacecraft")
        if self.refine:
            _check_processor(projected)
        batch = self._batch(projected.tank)
        longest = self._seconds(projected, batch, SLOWEST_DIE, succeeds=False)
        projected.check_fuel(legs.power_fuel(projected.spec, longest))
        projected.pass_time(self._seconds(projected, batch, USUAL_DIE, succeeds=True))
        projected.tank = self._filled(projected.tank, batch)

    def project_rest(self, projected: ProjectedShip, plan: FlightPlan) -> None:
        super().project_rest(projected, plan)
        projected.tank = self._filled(projected.tank, plan.progress.millitons)

    def project_with_overrun(self, projected: ProjectedShip) -> Seconds:
        self.project(projected.copy())
        most = self.amount or projected.tank.capacity
        usual = self._seconds(projected, most, USUAL_DIE, succeeds=True)
        projected.pass_time(usual)
        return self._seconds(projected, most, SLOWEST_DIE, succeeds=False) - usual

    def _batch(self, tank: Tank) -> Millitons:
        return min(self.amount or tank.room, tank.room)

    def _filled(self, tank: Tank, batch: Millitons) -> Tank:
        """Return the tank after collecting. Filling up also replaces what was burnt meanwhile."""
        return tank.plus(self.grade, min(batch, tank.room) if self.amount else tank.room)

    def _seconds(
        self, projected: ProjectedShip, batch: Millitons, die: float, succeeds: bool
    ) -> Seconds:
        # The processor works as the fuel comes in, so the longer of the two counts.
        refining = (
            refining_seconds(batch, projected.spec.processor_tons, succeeds) if self.refine else 0
        )
        return max(refining, skim_seconds(batch, die) if self.skims(projected) else 0)

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        projected = ProjectedShip(ship, universe.now)
        if not (batch := self._batch(projected.tank)):
            return 0
        jobs.cancel(ship)
        plan.progress = Progress(millitons=batch)
        seconds = _start_processor(universe, projected, plan, batch) if self.refine else 0
        if self.skims(projected):
            ship.use = replace(ship.use, skims=ship.use.skims + 1)
            seconds = max(seconds, skim_seconds(batch, universe.dice("skim", ship.id).roll()))
        if seconds:
            ship.phase = Phase.WORKING
        else:
            self.finish(universe, ship, plan)
        return seconds

    def finish(self, universe: Universe, ship: Ship, plan: FlightPlan) -> StepResult:
        consumption.settle(ship, universe.now)
        projected = ProjectedShip(ship, universe.now)
        tank = self._filled(projected.tank, plan.progress.millitons)
        consumption.set_tank(ship, tank)
        notify(
            universe,
            ship.captain_id,
            FuelTaken(ship.name, tank.fuel - projected.tank.fuel, self.grade),
        )
        _suffer_mishap(universe, ship, plan.progress, projected.body(self.body).name)
        return StepResult.DONE


class Refine(Step, frozen=True, tag="refine"):
    """A step that refines fuel that is aboard. No amount means all that can be spared."""

    binding = True

    amount: Millitons | None = None

    def project(self, projected: ProjectedShip) -> None:
        _check_processor(projected)
        batch = self._batch(projected)
        if batch > projected.tank.unrefined:
            raise TooLittleFeedstock(projected.tank.unrefined)
        projected.check_fuel(batch + self._power_reserve(projected, batch))
        projected.tank = projected.tank.plus(Grade.UNREFINED, -batch)
        projected.pass_time(refining_seconds(batch, projected.spec.processor_tons))
        projected.tank = projected.tank.plus(Grade.REFINED, batch)

    def project_rest(self, projected: ProjectedShip, plan: FlightPlan) -> None:
        super().project_rest(projected, plan)
        projected.tank = projected.tank.plus(Grade.REFINED, projected.ship.feedstock)

    def project_with_overrun(self, projected: ProjectedShip) -> Seconds:
        _check_processor(projected)
        usual = refining_seconds(
            self.amount or projected.tank.capacity, projected.spec.processor_tons
        )
        projected.pass_time(usual)
        return usual

    def _batch(self, projected: ProjectedShip) -> Millitons:
        spare = projected.tank.fuel - self._power_reserve(projected, projected.tank.unrefined)
        return self.amount or max(0, min(projected.tank.unrefined, spare))

    @staticmethod
    def _power_reserve(projected: ProjectedShip, batch: Millitons) -> Millitons:
        """Return the fuel that the power plant burns while a batch is refined at its slowest."""
        longest = refining_seconds(batch, projected.spec.processor_tons, succeeded=False)
        return 0 if projected.docked else legs.power_fuel(projected.spec, longest)

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        projected = ProjectedShip(ship, universe.now)
        if not (batch := self._batch(projected)):
            return 0
        consumption.settle(ship, universe.now)
        ship.unrefined, ship.feedstock = ship.unrefined - batch, batch
        if not projected.docked:
            ship.phase = Phase.WORKING
        return _start_processor(universe, projected, plan, batch)

    def finish(self, universe: Universe, ship: Ship, plan: FlightPlan) -> StepResult:
        consumption.settle(ship, universe.now)
        notify(universe, ship.captain_id, FuelRefined(ship.name, ship.feedstock))
        ship.refined, ship.feedstock = ship.refined + ship.feedstock, 0
        _suffer_mishap(universe, ship, plan.progress, system_name(ship.system_id))
        return StepResult.DONE
