"""The steps that move a ship: transfers, plots and Jumps.

Rulebook: Flight plans; Jump range and fuel.
"""

from contextlib import suppress

from msgspec.structs import replace

from models.flight import Progress, Station, StationSide, Trajectory, Vector
from models.ships import FlightPlan, Phase, Ship
from sim.core.dice import Dice
from sim.core.facts import Notice, Refusal
from sim.core.resolution import roll_task
from sim.core.units import DAY, KILOSECOND, Position, Seconds, jump_number
from sim.core.universe import Universe
from sim.crew import day
from sim.estate import accounting
from sim.flight import jump, legs, stations, survey
from sim.flight.jump import Emergence
from sim.flight_plans.projection import Adrift, ProjectedShip
from sim.flight_plans.step import Step, StepResult
from sim.mail import mailbags, post
from sim.people.duty import Assignment
from sim.players.notices import notify, record_roll
from sim.ships import casualties, consumption, damage
from sim.worlds import atlas
from sim.yards import jobs

EMPTY_SPACE = "empty space"


class OutOfRange(Refusal):
    system: str
    needed: int
    rating: int


class PlotsFailed(Refusal):
    navigator: str
    system: str


class PlotFailed(Notice):
    navigator: str
    system: str


class Jumped(Notice):
    ship: str
    system: str
    emerges_at: Seconds


class Emerged(Notice):
    ship: str
    system: str


class EmergedOffCourse(casualties.Casualty):
    origin: str
    system: str
    delay_seconds: Seconds


class Misjumped(casualties.Casualty):
    origin: str
    system: str
    parsecs: float


def system_name(system_id: int | None) -> str:
    return EMPTY_SPACE if system_id is None else atlas.system(system_id).name


def start_flight(ship: Ship, plan: FlightPlan, to: Station, path: Trajectory) -> Seconds:
    """Put the ship on a trajectory that ends at a station, and return how long it takes."""
    jobs.cancel(ship)
    ship.phase, ship.station, plan.trajectory = Phase.TRANSFER, to, (path,)
    ship.use = replace(ship.use, maneuvers=ship.use.maneuvers + 1)
    return path.seconds


class Transfer(Step, frozen=True, tag="transfer"):
    """A flight to a station in the same system."""

    to: Station
    outbound: bool = False
    """Whether it leads to a Jump. Any other transfer ends in a stop, which makes a tape stale."""

    def project(self, projected: ProjectedShip) -> None:
        if not projected.is_at(self.to):
            projected.check_can_fly()
        seconds = projected.seconds_to(self.to)
        projected.assignment_for("pilot", "DEX", "pilot_spacecraft")
        projected.check_fuel(legs.power_fuel(projected.spec, seconds))
        self._arrive(projected, seconds)

    def project_rest(self, projected: ProjectedShip, plan: FlightPlan) -> None:
        self._arrive(projected, projected.due - projected.now)

    def _arrive(self, projected: ProjectedShip, seconds: Seconds) -> None:
        projected.pass_time(seconds)
        projected.station, projected.trajectory = self.to, None
        projected.courses = self._courses_kept(projected.courses, projected.bad_plot)

    def _courses_kept(self, courses: tuple[Vector, ...], bad_plot: bool) -> tuple[Vector, ...]:
        return courses if self.outbound and not bad_plot else ()

    def project_with_overrun(self, projected: ProjectedShip) -> Seconds:
        began = projected.now
        self.project(projected)
        return int((projected.now - began) * (legs.SLOW_TRANSFER - 1))

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        projected = ProjectedShip(ship, universe.now)
        if projected.is_at(self.to):
            return 0
        return start_flight(ship, plan, self.to, projected.flight_to(self.to))

    def finish(self, universe: Universe, ship: Ship, plan: FlightPlan) -> StepResult:
        plan.trajectory, plan.courses = (), self._courses_kept(plan.courses, plan.bad_plot)
        return StepResult.DONE


class Turnaround(Step, frozen=True, tag="turnaround"):
    """A wait for the day that must pass between two Jumps in empty space."""

    def project(self, projected: ProjectedShip) -> None:
        projected.pass_time(max(0, projected.turnaround_at - projected.now))

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        if seconds := max(0, ship.turnaround_at - universe.now):
            ship.phase = Phase.PLOTTING
        return seconds


class Plot(Step, frozen=True, tag="plot"):
    """A step in which the navigator plots the next Jump, for a ship with no tape."""

    destination_id: int | None
    position: Position
    accept_bad: bool = False
    """Whether the captain allows a failed plot to be flown, which always misjumps."""

    def project(self, projected: ProjectedShip) -> None:
        _navigator(projected)
        projected.pass_time(legs.USUAL_PLOT)
        projected.courses, projected.bad_plot = (self.position,), False

    def project_rest(self, projected: ProjectedShip, plan: FlightPlan) -> None:
        super().project_rest(projected, plan)
        projected.courses, projected.bad_plot = (self.position,), False

    def project_with_overrun(self, projected: ProjectedShip) -> Seconds:
        self.project(projected)
        return legs.LONGEST_PLOTS - legs.USUAL_PLOT

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        ship.phase = Phase.PLOTTING
        return universe.dice("plot time", ship.id).time(KILOSECOND)

    def finish(self, universe: Universe, ship: Ship, plan: FlightPlan) -> StepResult | Refusal:
        try:
            navigator = _navigator(ProjectedShip(ship, universe.now))
        except Refusal as refusal:
            return refusal
        computer = {
            "equipment": jump.plot_equipment_dm(_jump_number_between(ship.position, self.position))
        }
        plot = roll_task(universe.dice("plot", ship.id), navigator.modifiers | computer)
        record_roll(universe, ship.captain_id, "jump_plot", navigator.name, plot)
        if plot.succeeded or self.accept_bad:
            plan.courses, plan.bad_plot = (self.position,), not plot.succeeded
            return StepResult.DONE
        plan.progress = Progress(count=plan.progress.count + 1)
        if plan.progress.count >= legs.MOST_PLOTS:
            return PlotsFailed(navigator.name, system_name(self.destination_id))
        notify(
            universe, ship.captain_id, PlotFailed(navigator.name, system_name(self.destination_id))
        )
        return StepResult.AGAIN


class Jump(Step, frozen=True, tag="jump"):
    binding = True

    destination_id: int | None
    position: Position
    emergence: Station = Station(StationSide.EMERGED)

    def project(self, projected: ProjectedShip) -> None:
        damage.check_working(projected.hits, "jump_drive", "bridge", "power_plant", "fuel")
        number = _jump_number_between(projected.position, self.position)
        if number > projected.spec.jump:
            raise OutOfRange(system_name(self.destination_id), number, projected.spec.jump)
        assert projected.system_id is None or projected.station.side in stations.LOCI
        fuel = jump.jump_fuel(projected.spec.loaded_tons, number)
        projected.check_fuel(fuel + legs.power_fuel(projected.spec, jump.USUAL_DURATION))
        left = projected.tank.less(fuel)
        projected.burns_unrefined = left.unrefined < projected.tank.unrefined
        dms = jump.success_dms(projected.hits.get("jump_drive", 0), projected.burns_unrefined)
        odds = jump.emergence_odds(_engineer(projected).dm, dms)
        projected.misjump_chances += (1 if projected.bad_plot else odds[Emergence.MISJUMP],)
        projected.delay_chances += (odds[Emergence.INACCURATE],)
        projected.burn_to(left)
        self._arrive(projected, jump.USUAL_DURATION)

    def project_rest(self, projected: ProjectedShip, plan: FlightPlan) -> None:
        self._arrive(projected, projected.due - projected.now)

    def _arrive(self, projected: ProjectedShip, seconds: Seconds) -> None:
        projected.pass_time(seconds)
        projected.system_id = self.destination_id
        projected.position = self.position
        projected.station = self.emergence
        projected.exact = projected.bad_plot = False
        projected.turnaround_at = projected.now + legs.TURNAROUND
        projected.courses = self._courses_left(projected.courses)

    def _courses_left(self, courses: tuple[Vector, ...]) -> tuple[Vector, ...]:
        """Return the courses left after this Jump. None are, unless it ends in empty space."""
        return courses[1:] if self.destination_id is None else ()

    def project_with_overrun(self, projected: ProjectedShip) -> Seconds:
        self.project(projected)
        return legs.LONGEST_JUMP - jump.USUAL_DURATION

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        jobs.cancel(ship)
        projected = ProjectedShip(ship, universe.now)
        engineer, dice = _engineer(projected), universe.dice("jump initiation", ship.id)
        initiation = roll_task(dice, engineer.modifiers)
        record_roll(universe, ship.captain_id, "jump_initiation", engineer.name, initiation)
        seconds = dice.time(jump.INITIATION_UNIT) + jump.duration(dice)

        consumption.settle(ship, universe.now)
        left = projected.tank.less(
            jump.jump_fuel(
                projected.spec.loaded_tons, _jump_number_between(projected.position, self.position)
            )
        )
        consumption.set_tank(ship, left)
        dms = jump.success_dms(
            ship.hits.get("jump_drive", 0), left.unrefined < projected.tank.unrefined
        )
        plan.jump_dms = (("initiation Effect", initiation.effect), *dms.items())
        plan.jumped_from_id = ship.system_id
        ship.use = replace(ship.use, jumps=ship.use.jumps + 1)
        accounting.file_standing(universe, ship)
        mailbags.take(universe, ship, self.destination_id)
        post.leave_beacon(universe, ship.captain_id)
        day.leave_behind(universe, ship)
        day.spend_jump(universe, ship, seconds)
        ship.phase, ship.system_id = Phase.JUMP, None
        jumped = Jumped(ship.name, system_name(self.destination_id), universe.now + seconds)
        notify(universe, ship.captain_id, jumped)
        return seconds

    def finish(self, universe: Universe, ship: Ship, plan: FlightPlan) -> StepResult | Refusal:
        # Roll only on emerging, so that the database never holds a result ahead of time.
        dice, result = universe.dice("jump", ship.id), Emergence.MISJUMP
        if not plan.bad_plot:
            success = roll_task(dice, dict(plan.jump_dms), jump.ACCURATE_TOTAL)
            result = jump.emergence(success.total)
            record_roll(
                universe, ship.captain_id, "jump_success", ship.name, success, outcome=result
            )
        route = {
            "origin": system_name(plan.jumped_from_id),
            "system": system_name(self.destination_id),
        }
        plan.courses, plan.bad_plot = self._courses_left(plan.courses), False
        ship.turnaround_at, ship.station = universe.now + legs.TURNAROUND, stations.PORT
        if result is Emergence.MISJUMP:
            ship.position, plan.courses = jump.misjump_position(ship.position, dice), ()
            astray = round(atlas.distance_pc(ship.position, self.position), 1)
            casualties.damage_at_random(
                universe, ship, dice, hits=1, cause=Misjumped, **route, parsecs=astray
            )
            survey.survey_surroundings(universe, ship)
            return Adrift()
        ship.system_id, ship.position, delay = self.destination_id, self.position, 0
        if result is Emergence.INACCURATE:
            delay = dice.time(DAY)
            ship.turnaround_at += delay
            casualties.damage_at_random(
                universe, ship, dice, hits=1, cause=EmergedOffCourse, **route, delay_seconds=delay
            )
        else:
            notify(universe, ship.captain_id, Emerged(ship.name, route["system"]))
        survey.survey_surroundings(universe, ship)
        if self.destination_id is not None:
            ship.station = self._emergence_point(ProjectedShip(ship, universe.now), dice, delay)
            mailbags.hand_over(universe, ship)
            post.collect(universe, ship.captain_id)
        return StepResult.DONE

    def _emergence_point(self, projected: ProjectedShip, dice: Dice, delay: Seconds) -> Station:
        station = stations.emerge(projected.here, self.emergence, dice, projected.now)
        if not delay:
            return station
        thrust: float = projected.spec.thrust
        with suppress(damage.Disabled):
            thrust = projected.thrust
        aimed = stations.offset_of(projected.here, station, projected.spec.thrust)
        offset = stations.off_course(
            projected.here, aimed, station.body, thrust=thrust, delay=delay, now=projected.now
        )
        # It is days from the published arrival, whichever emergence was filed.
        return Station(StationSide.PRIVATE, station.body, offset)


def _jump_number_between(start: Position, end: Position) -> int:
    return jump_number(atlas.distance_pc(start, end))


def _navigator(projected: ProjectedShip) -> Assignment:
    return projected.assignment_for("navigator", "EDU", "astrogation")


def _engineer(projected: ProjectedShip) -> Assignment:
    return projected.assignment_for("engineer", "EDU", "engineer_jump")
