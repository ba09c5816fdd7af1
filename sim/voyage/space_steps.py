"""Steps taken under way. Rulebook: Jump range and fuel."""

import enum

from msgspec.structs import replace

from models.ships import FlightPlan, Phase, Ship
from sim.core.facts import Notice, Refusal
from sim.core.resolution import throw
from sim.core.units import DAY, KILOSECOND, WEEK, Position, Seconds, ceil_div, jump_number
from sim.core.universe import Universe
from sim.crew import day
from sim.flight import jump, legs
from sim.flight.jump import Emergence
from sim.mail import post
from sim.people.duty import Assignment, on_duty
from sim.players.notices import notify, record_roll
from sim.ships import casualties, consumption, damage
from sim.ships.fitting import fitting
from sim.voyage.reckoning import Reckoning
from sim.voyage.step import Step
from sim.worlds import atlas


class OutOfRange(Refusal):
    system: str
    needed: int
    rating: int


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


class Locus(enum.StrEnum):
    PORT = "port"
    DEPARTURE = "departure"


class Transfer(Step, frozen=True, tag="transfer"):
    to: Locus

    def reckon(self, reckoning: Reckoning) -> None:
        seconds = self._seconds(reckoning)
        reckoning.hand("pilot", "DEX", "pilot_spacecraft")
        reckoning.need_fuel(ceil_div(seconds * reckoning.spec.power_millitons_per_week, WEEK))
        reckoning.fly(seconds)
        reckoning.off_course_seconds = 0

    def begin(self, universe: Universe, ship: Ship) -> Seconds:
        seconds = self._seconds(Reckoning(ship, universe.now))
        ship.phase, ship.off_course_seconds = Phase.TRANSFER, 0
        ship.use = replace(ship.use, maneuvers=ship.use.maneuvers + 1)
        return seconds

    @staticmethod
    def _seconds(r: Reckoning) -> Seconds:
        return legs.transfer_seconds(r.here, r.thrust) + r.off_course_seconds


class Plot(Step, frozen=True, tag="plot"):
    """Plot the Jump aboard. A failed plot is worked again, never flown."""

    destination_id: int

    def reckon(self, reckoning: Reckoning) -> None:
        _navigator(reckoning.ship, reckoning.began)
        reckoning.fly(legs.USUAL_PLOT)

    def begin(self, universe: Universe, ship: Ship) -> Seconds:
        ship.phase = Phase.PLOTTING
        return universe.dice("plot time", ship.id).time(KILOSECOND)

    def finish(self, universe: Universe, ship: Ship) -> bool:
        navigator = _navigator(ship, universe.now)
        computer = {
            "equipment": jump.plot_equipment_dm(_number(ship.position, self.destination_id))
        }
        plot = throw(universe.dice("plot", ship.id), navigator.modifiers | computer)
        record_roll(universe, ship.captain_id, "jump_plot", navigator.name, plot)
        if not plot.succeeded:
            destination = atlas.system(self.destination_id).name
            notify(universe, ship.captain_id, PlotFailed(navigator.name, destination))
        return plot.succeeded


class Jump(Step, frozen=True, tag="jump"):
    destination_id: int

    def reckon(self, reckoning: Reckoning) -> None:
        r, destination = reckoning, atlas.system(self.destination_id)
        damage.check_working(r.hits, "jump_drive", "bridge", "power_plant")
        number = _number(r.position, destination.id)
        if number > r.spec.jump:
            raise OutOfRange(destination.name, number, r.spec.jump)
        fuel = jump.jump_fuel(r.spec.loaded_tons, number)
        r.need_fuel(fuel)
        left = r.tank.less(fuel)
        dms = jump.success_dms(r.hits.get("jump_drive", 0), left.unrefined < r.tank.unrefined)
        odds = jump.emergence_odds(_engineer(r.ship, r.began).dm, dms)
        r.misjump_chances.append(odds[Emergence.MISJUMP])
        r.delay_chances.append(odds[Emergence.INACCURATE])
        r.burn_to(left)
        r.fly(jump.USUAL_DURATION)
        r.system_id, r.position, r.off_course_seconds = destination.id, destination.position_pc, 0

    def begin(self, universe: Universe, ship: Ship) -> Seconds:
        engineer, dice = _engineer(ship, universe.now), universe.dice("jump initiation", ship.id)
        initiation = throw(dice, engineer.modifiers)
        record_roll(universe, ship.captain_id, "jump_initiation", engineer.name, initiation)
        seconds = dice.time(jump.INITIATION_UNIT) + jump.duration(dice)

        consumption.settle(ship, universe.now)
        tank = consumption.tank_at(ship, universe.now)
        number = _number(ship.position, self.destination_id)
        left = tank.less(jump.jump_fuel(fitting(ship).loaded_tons, number))
        consumption.set_tank(ship, left)
        dms = jump.success_dms(ship.hits.get("jump_drive", 0), left.unrefined < tank.unrefined)
        plan = FlightPlan.get_by_id(ship.id)
        plan.jump_dms = (("initiation Effect", initiation.effect), *dms.items())

        plan.jumped_from_id = ship.system_id
        ship.use = replace(ship.use, jumps=ship.use.jumps + 1)
        post.leave_beacon(universe, ship.captain_id)
        day.leave_behind(universe, ship)
        ship.phase, ship.system_id, ship.off_course_seconds = Phase.JUMP, None, 0
        destination = atlas.system(self.destination_id).name
        notify(universe, ship.captain_id, Jumped(ship.name, destination, universe.now + seconds))
        return seconds

    def finish(self, universe: Universe, ship: Ship) -> bool:
        # Rolled only now, so that no row holds a result the captain cannot yet know.
        dice, target = universe.dice("jump", ship.id), atlas.system(self.destination_id)
        plan = FlightPlan.get_by_id(ship.id)
        success = throw(dice, dict(plan.jump_dms), jump.ACCURATE_TOTAL)
        result = jump.emergence(success.total)
        record_roll(universe, ship.captain_id, "jump_success", ship.name, success, result)
        origin = atlas.system(plan.jumped_from_id).name if plan.jumped_from_id else "empty space"
        route = {"origin": origin, "system": target.name}
        if result is Emergence.MISJUMP:
            ship.position = jump.misjump_position(ship.position, dice)
            astray = round(atlas.distance_pc(ship.position, target.position_pc), 1)
            casualties.suffer(universe, ship, dice, 1, Misjumped, **route, parsecs=astray)
            return True
        ship.system_id, ship.position = target.id, target.position_pc
        if result is Emergence.INACCURATE:
            ship.off_course_seconds = delay = dice.time(DAY)
            casualties.suffer(
                universe, ship, dice, 1, EmergedOffCourse, **route, delay_seconds=delay
            )
        else:
            notify(universe, ship.captain_id, Emerged(ship.name, target.name))
        post.collect(universe, ship.captain_id)
        return True


def _number(start: Position, destination_id: int) -> int:
    return jump_number(atlas.distance_pc(start, atlas.system(destination_id).position_pc))


def _navigator(ship: Ship, now: Seconds) -> Assignment:
    return on_duty(ship.id, "navigator", "EDU", "astrogation", now)


def _engineer(ship: Ship, now: Seconds) -> Assignment:
    return on_duty(ship.id, "engineer", "EDU", "engineer_jump", now)
