"""Transfers, plots and Jumps. Rulebook: Flight plans; Jump range and fuel."""

from contextlib import suppress

from msgspec.structs import replace

from models.flight import Progress, Side, Station, Vector
from models.ships import FlightPlan, Phase, Ship
from sim.core.dice import Dice
from sim.core.facts import Notice, Refusal
from sim.core.resolution import throw
from sim.core.units import DAY, KILOSECOND, Position, Seconds, jump_number
from sim.core.universe import Universe
from sim.crew import day
from sim.estate import accounting
from sim.flight import jump, legs, stations, survey
from sim.flight.jump import Emergence
from sim.flight_plans.projection import Adrift, Reckoning
from sim.flight_plans.step import Step, Then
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


def name_of(system_id: int | None) -> str:
    return EMPTY_SPACE if system_id is None else atlas.system(system_id).name


class Transfer(Step, frozen=True, tag="transfer"):
    to: Station
    outbound: bool = False
    """On the way to a Jump. Any other transfer ends in a stop, which leaves a tape stale."""

    def reckon(self, reckoning: Reckoning) -> None:
        if not reckoning.is_at(self.to):
            reckoning.check_can_fly()
        seconds = reckoning.seconds_to(self.to)
        reckoning.hand("pilot", "DEX", "pilot_spacecraft")
        reckoning.need_fuel(legs.power_fuel(reckoning.spec, seconds))
        self._arrive(reckoning, seconds)

    def reckon_rest(self, reckoning: Reckoning, plan: FlightPlan) -> None:
        self._arrive(reckoning, reckoning.due - reckoning.now)

    def _arrive(self, r: Reckoning, seconds: Seconds) -> None:
        r.pass_time(seconds)
        r.station, r.trajectory = self.to, None
        r.courses = self._courses_kept(r.courses, r.bad_plot)

    def _courses_kept(self, courses: tuple[Vector, ...], bad_plot: bool) -> tuple[Vector, ...]:
        return courses if self.outbound and not bad_plot else ()

    def allow(self, scout: Reckoning) -> Seconds:
        began = scout.now
        self.reckon(scout)
        return int((scout.now - began) * (legs.SLOW_TRANSFER - 1))

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        r = Reckoning(ship, universe.now)
        if r.is_at(self.to):
            return 0
        jobs.cancel(ship)
        path = r.flight_to(self.to)
        ship.phase, ship.station, plan.trajectory = Phase.TRANSFER, self.to, (path,)
        ship.use = replace(ship.use, maneuvers=ship.use.maneuvers + 1)
        return path.seconds

    def finish(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Then:
        plan.trajectory, plan.courses = (), self._courses_kept(plan.courses, plan.bad_plot)
        return Then.DONE


class Turnaround(Step, frozen=True, tag="turnaround"):
    """The day that must pass between two Jumps in empty space."""

    def reckon(self, reckoning: Reckoning) -> None:
        reckoning.pass_time(max(0, reckoning.turnaround_at - reckoning.now))

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        if seconds := max(0, ship.turnaround_at - universe.now):
            ship.phase = Phase.PLOTTING
        return seconds


class Plot(Step, frozen=True, tag="plot"):
    """Plot the Jump aboard."""

    destination_id: int | None
    position: Position
    accept_bad: bool = False
    """The captain's authority to fly a failed plot, which always misjumps."""

    def reckon(self, reckoning: Reckoning) -> None:
        _navigator(reckoning)
        reckoning.pass_time(legs.USUAL_PLOT)
        reckoning.courses, reckoning.bad_plot = (self.position,), False

    def reckon_rest(self, reckoning: Reckoning, plan: FlightPlan) -> None:
        super().reckon_rest(reckoning, plan)
        reckoning.courses, reckoning.bad_plot = (self.position,), False

    def allow(self, scout: Reckoning) -> Seconds:
        self.reckon(scout)
        return legs.LONGEST_PLOTS - legs.USUAL_PLOT

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        ship.phase = Phase.PLOTTING
        return universe.dice("plot time", ship.id).time(KILOSECOND)

    def finish(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Then | Refusal:
        try:
            navigator = _navigator(Reckoning(ship, universe.now))
        except Refusal as refusal:
            return refusal
        computer = {"equipment": jump.plot_equipment_dm(_number(ship.position, self.position))}
        plot = throw(universe.dice("plot", ship.id), navigator.modifiers | computer)
        record_roll(universe, ship.captain_id, "jump_plot", navigator.name, plot)
        if plot.succeeded or self.accept_bad:
            plan.courses, plan.bad_plot = (self.position,), not plot.succeeded
            return Then.DONE
        plan.progress = Progress(count=plan.progress.count + 1)
        if plan.progress.count >= legs.MOST_PLOTS:
            return PlotsFailed(navigator.name, name_of(self.destination_id))
        notify(universe, ship.captain_id, PlotFailed(navigator.name, name_of(self.destination_id)))
        return Then.AGAIN


class Jump(Step, frozen=True, tag="jump"):
    binding = True

    destination_id: int | None
    position: Position
    emergence: Station = Station(Side.EMERGED)

    def reckon(self, reckoning: Reckoning) -> None:
        r = reckoning
        damage.check_working(r.hits, "jump_drive", "bridge", "power_plant", "fuel")
        number = _number(r.position, self.position)
        if number > r.spec.jump:
            raise OutOfRange(name_of(self.destination_id), number, r.spec.jump)
        assert r.system_id is None or r.station.side in stations.LOCI
        fuel = jump.jump_fuel(r.spec.loaded_tons, number)
        r.need_fuel(fuel + legs.power_fuel(r.spec, jump.USUAL_DURATION))
        left = r.tank.less(fuel)
        r.burns_unrefined = left.unrefined < r.tank.unrefined
        dms = jump.success_dms(r.hits.get("jump_drive", 0), r.burns_unrefined)
        odds = jump.emergence_odds(_engineer(r).dm, dms)
        r.misjump_chances += (1 if r.bad_plot else odds[Emergence.MISJUMP],)
        r.delay_chances += (odds[Emergence.INACCURATE],)
        r.burn_to(left)
        self._arrive(r, jump.USUAL_DURATION)

    def reckon_rest(self, reckoning: Reckoning, plan: FlightPlan) -> None:
        self._arrive(reckoning, reckoning.due - reckoning.now)

    def _arrive(self, r: Reckoning, seconds: Seconds) -> None:
        r.pass_time(seconds)
        r.system_id, r.position, r.station = self.destination_id, self.position, self.emergence
        r.exact, r.turnaround_at, r.bad_plot = False, r.now + legs.TURNAROUND, False
        r.courses = self._later(r.courses)

    def _later(self, courses: tuple[Vector, ...]) -> tuple[Vector, ...]:
        """Only a tape for the next stage outlasts a Jump."""
        return courses[1:] if self.destination_id is None else ()

    def allow(self, scout: Reckoning) -> Seconds:
        self.reckon(scout)
        return legs.LONGEST_JUMP - jump.USUAL_DURATION

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        jobs.cancel(ship)
        r = Reckoning(ship, universe.now)
        engineer, dice = _engineer(r), universe.dice("jump initiation", ship.id)
        initiation = throw(dice, engineer.modifiers)
        record_roll(universe, ship.captain_id, "jump_initiation", engineer.name, initiation)
        seconds = dice.time(jump.INITIATION_UNIT) + jump.duration(dice)

        consumption.settle(ship, universe.now)
        left = r.tank.less(jump.jump_fuel(r.spec.loaded_tons, _number(r.position, self.position)))
        consumption.set_tank(ship, left)
        dms = jump.success_dms(ship.hits.get("jump_drive", 0), left.unrefined < r.tank.unrefined)
        plan.jump_dms = (("initiation Effect", initiation.effect), *dms.items())
        plan.jumped_from_id = ship.system_id
        ship.use = replace(ship.use, jumps=ship.use.jumps + 1)
        accounting.file_standing(universe, ship)
        mailbags.take(universe, ship, self.destination_id)
        post.leave_beacon(universe, ship.captain_id)
        day.leave_behind(universe, ship)
        ship.phase, ship.system_id = Phase.JUMP, None
        jumped = Jumped(ship.name, name_of(self.destination_id), universe.now + seconds)
        notify(universe, ship.captain_id, jumped)
        return seconds

    def finish(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Then | Refusal:
        # Rolled only now, so that no row holds a result the captain cannot yet know.
        dice, result = universe.dice("jump", ship.id), Emergence.MISJUMP
        if not plan.bad_plot:
            success = throw(dice, dict(plan.jump_dms), jump.ACCURATE_TOTAL)
            result = jump.emergence(success.total)
            record_roll(universe, ship.captain_id, "jump_success", ship.name, success, result)
        route = {"origin": name_of(plan.jumped_from_id), "system": name_of(self.destination_id)}
        plan.courses, plan.bad_plot = self._later(plan.courses), False
        ship.turnaround_at, ship.station = universe.now + legs.TURNAROUND, stations.PORT
        if result is Emergence.MISJUMP:
            ship.position, plan.courses = jump.misjump_position(ship.position, dice), ()
            astray = round(atlas.distance_pc(ship.position, self.position), 1)
            casualties.suffer(universe, ship, dice, 1, Misjumped, **route, parsecs=astray)
            survey.look_around(universe, ship)
            return Adrift()
        ship.system_id, ship.position, delay = self.destination_id, self.position, 0
        if result is Emergence.INACCURATE:
            delay = dice.time(DAY)
            ship.turnaround_at += delay
            casualties.suffer(
                universe, ship, dice, 1, EmergedOffCourse, **route, delay_seconds=delay
            )
        else:
            notify(universe, ship.captain_id, Emerged(ship.name, route["system"]))
        survey.look_around(universe, ship)
        if self.destination_id is not None:
            ship.station = self._emergence_point(Reckoning(ship, universe.now), dice, delay)
            mailbags.hand_over(universe, ship)
            post.collect(universe, ship.captain_id)
        return Then.DONE

    def _emergence_point(self, r: Reckoning, dice: Dice, delay: Seconds) -> Station:
        station = stations.emerge(r.here, self.emergence, dice, r.now)
        if not delay:
            return station
        thrust: float = r.spec.thrust
        with suppress(damage.Disabled):
            thrust = r.thrust
        aimed = stations.offset_of(r.here, station, r.spec.thrust)
        offset = stations.off_course(r.here, aimed, station.body, thrust, delay, r.now)
        return Station(Side.EMERGED, station.body, offset)


def _number(start: Position, end: Position) -> int:
    return jump_number(atlas.distance_pc(start, end))


def _navigator(reckoning: Reckoning) -> Assignment:
    return reckoning.hand("navigator", "EDU", "astrogation")


def _engineer(reckoning: Reckoning) -> Assignment:
    return reckoning.hand("engineer", "EDU", "engineer_jump")
