"""The Belt Cycle: one step of many spells, which always ends by flying on.

Rulebook: Belt prospecting and mining.
"""

import enum
from contextlib import suppress

from msgspec.structs import replace

from models.flight import Progress
from models.mining import Lode
from models.people import people_aboard
from models.ships import FlightPlan, Phase, Ship
from sim.core.facts import Notice, Refusal
from sim.core.resolution import TaskRoll, throw
from sim.core.units import DAY, HOUR, WEEK, Millitons, Seconds, ceil_div
from sim.core.universe import Universe
from sim.flight import legs
from sim.flight_plans.fuel_steps import NoProcessor
from sim.flight_plans.projection import ProjectedShip
from sim.flight_plans.step import Step, StepResult
from sim.mining import lodes, rules
from sim.people.duty import Assignment, NobodyFit, assignment, in_emergency, is_fit
from sim.players.notices import notify, record_roll
from sim.ships import consumption, equipment
from sim.ships.stores import Grade
from sim.trade.commodities import COMMODITIES
from sim.worlds.planets import BodyKind
from sim.yards import jobs

PROSPECTOR = "trade_prospector"
_OPENING: Seconds = 2 * rules.WATCH
"""Prospecting and the survey."""


class Stage(enum.StrEnum):
    PROSPECTING = "prospecting"
    SURVEY = "survey"
    MINING = "mining"
    REFINING = "refining"
    FIELD_RECOVERY = "field_recovery"


class Ending(enum.StrEnum):
    NOTHING_FOUND = "nothing_found"
    WORKED_OUT = "worked_out"
    HOLD_FULL = "hold_full"
    FUEL_RESERVE = "fuel_reserve"
    FOOD_RESERVE = "food_reserve"
    BREAKDOWN = "breakdown"
    NO_PROSPECTOR = "no_prospector"
    AS_ORDERED = "as_ordered"


class NoDrones(Refusal):
    pass


class NoRefinery(Refusal):
    pass


class NoProspector(Refusal):
    pass


class NotABelt(Refusal):
    body: str


class HoldFull(Refusal):
    pass


class LodeSurveyed(Notice):
    lode: str
    belt: str
    kind: str
    grade_percent: int
    remaining_millitons: Millitons


class CycleEnded(Notice):
    ship: str
    belt: str
    ending: str
    days: int


def _prospector(ship: Ship) -> Assignment:
    able = (p for p in people_aboard(ship.id) if PROSPECTOR in p.skills and p.duties and is_fit(p))
    best = max((assignment(p, "INT", PROSPECTOR) for p in able), key=lambda a: a.dm, default=None)
    if best is None:
        raise NoProspector
    return best


class Belt(Step, frozen=True, tag="belt_cycle"):
    binding = True

    body: str
    days: int | None = None
    lode_id: int | None = None
    """A known lode, to work without prospecting."""
    ice_for_fuel: bool = False
    # What the filed way out needs, and the cycle must leave.
    reserve: Millitons = 0
    reserve_days: int = 0

    def project(self, reckoning: ProjectedShip) -> None:
        projected = reckoning
        self._check(projected)
        projected.need_fuel(self.reserve + legs.power_fuel(projected.spec, _OPENING + DAY))
        projected.pass_time(_OPENING)
        self._project_work(projected, self.days)

    def project_rest(self, reckoning: ProjectedShip, plan: FlightPlan) -> None:
        super().project_rest(reckoning, plan)
        if not plan.progress.recalled:
            self._project_work(reckoning, self.days and self.days - plan.progress.count)

    def allow(self, scout: ProjectedShip) -> Seconds:
        """Only the least: the cycle itself keeps the reserve."""
        self._check(scout)
        scout.pass_time(_OPENING + DAY)
        return 0

    def _check(self, projected: ProjectedShip) -> None:
        if (belt := projected.body(self.body)).kind is not BodyKind.BELT:
            raise NotABelt(belt.name)
        if not rules.plant_of(projected.spec).drone_sets:
            raise NoDrones
        if self.ice_for_fuel and not rules.plant_of(projected.spec).daily_output:
            raise NoRefinery
        if self.ice_for_fuel and not projected.spec.processor_tons:
            raise NoProcessor
        if not projected.room and not self.ice_for_fuel:
            raise HoldFull
        _prospector(projected.ship)

    def _project_work(self, projected: ProjectedShip, most_days: int | None) -> None:
        """As if an ordinary lode were found, and lasted."""
        plant = rules.plant_of(projected.spec)
        daily, timed = plant.drone_sets * rules.USUAL_YIELD, DAY
        if plant.daily_output:
            daily = min(rules.refined(daily, rules.USUAL_GRADE_PERCENT), plant.daily_output)
            timed += daily * DAY // plant.daily_output
        days = min(ceil_div(projected.room, daily), self._spare_seconds(projected) // timed)
        days = max(0, days if most_days is None else min(days, most_days))
        projected.pass_time(days * timed)
        projected.room = max(0, projected.room - days * daily)

    def _spare_seconds(self, projected: ProjectedShip) -> Seconds:
        return min(self._fuel_seconds(projected), self._food_seconds(projected))

    def _fuel_seconds(self, projected: ProjectedShip) -> Seconds:
        # Less the milliton that the plant may have all but burnt.
        return (
            (projected.tank.fuel - self.reserve - 1)
            * WEEK
            // projected.spec.power_millitons_per_week
        )

    def _food_seconds(self, projected: ProjectedShip) -> Seconds:
        return (projected.provisions // max(1, projected.souls) - self.reserve_days) * DAY

    def begin(self, universe: Universe, ship: Ship, plan: FlightPlan) -> Seconds:
        jobs.cancel(ship)
        ship.phase = Phase.WORKING
        if not plan.progress.stage:
            first = Stage.SURVEY if self.lode_id else Stage.PROSPECTING
            plan.progress = Progress(first, lode_id=self.lode_id)
        match plan.progress.stage:
            case Stage.MINING:
                return DAY
            case Stage.REFINING:
                capacity = rules.plant_of(ProjectedShip(ship, universe.now).spec).daily_output
                return ceil_div(plan.progress.millitons * DAY, capacity)
            case Stage.FIELD_RECOVERY:
                return universe.dice("drone recovery time", ship.id).time(HOUR)
        return rules.WATCH

    def finish(self, universe: Universe, ship: Ship, plan: FlightPlan) -> StepResult:
        consumption.settle(ship, universe.now)
        timed_steps = {
            Stage.PROSPECTING: self._prospect,
            Stage.SURVEY: self._survey,
            Stage.MINING: self._mine,
            Stage.REFINING: self._refine,
            Stage.FIELD_RECOVERY: self._recover,
        }
        then: Stage | Ending
        try:
            then = timed_steps[Stage(plan.progress.stage)](
                universe, ProjectedShip(ship, universe.now), plan
            )
        except NoProspector:
            then = Ending.NO_PROSPECTOR
        projected = ProjectedShip(ship, universe.now)
        if then is Stage.MINING:
            then = self._reason_to_stop(projected, plan.progress) or then
        if isinstance(then, Stage):
            plan.progress = replace(plan.progress, stage=then)
            return StepResult.AGAIN
        ended = CycleEnded(ship.name, projected.body(self.body).name, then, plan.progress.count)
        notify(universe, ship.captain_id, ended)
        return StepResult.DONE

    def _reason_to_stop(self, projected: ProjectedShip, progress: Progress) -> Ending | None:
        lode = _lode(progress)
        # A day's mining, and then its refining or a recovery.
        longest = DAY + (DAY if rules.plant_of(projected.spec).daily_output else 6 * HOUR)
        reasons = {
            Ending.WORKED_OUT: not lode.remaining,
            Ending.HOLD_FULL: not projected.room,
            Ending.AS_ORDERED: progress.recalled or progress.count == self.days,
            Ending.FUEL_RESERVE: self._fuel_seconds(projected) < longest,
            Ending.FOOD_RESERVE: self._food_seconds(projected) < longest,
        }
        if self._tops_up(lode) and projected.tank.room > legs.power_fuel(projected.spec, longest):
            del reasons[Ending.HOLD_FULL]
        return next((ending for ending, holds in reasons.items() if holds), None)

    def _tops_up(self, lode: Lode) -> bool:
        return self.ice_for_fuel and lode.kind == rules.ICE

    def _prospect(
        self, universe: Universe, projected: ProjectedShip, plan: FlightPlan
    ) -> Stage | Ending:
        ship, belt, hand = projected.ship, projected.body(self.body), _prospector(projected.ship)
        dice = universe.dice("prospecting", ship.id)
        watch = throw(dice, hand.modifiers)
        record_roll(universe, ship.captain_id, "prospecting", hand.name, watch)
        lode: Lode | None
        if watch.succeeded:
            lode = lodes.strike(universe, ship, belt, dice, watch.effect)
        elif not (lode := lodes.best_known(ship.captain_id, projected.here.id, belt.name)):
            return Ending.NOTHING_FOUND
        plan.progress = replace(plan.progress, lode_id=lode.id)
        return Stage.SURVEY

    def _survey(self, universe: Universe, projected: ProjectedShip, plan: FlightPlan) -> Stage:
        lode = _lode(plan.progress)
        lodes.observe(projected.ship.captain_id, lode, projected.now)
        found = LodeSurveyed(lode.code, lode.belt, lode.kind, lode.grade_percent, lode.remaining)
        notify(universe, projected.ship.captain_id, found)
        return Stage.MINING

    def _mine(self, universe: Universe, projected: ProjectedShip, plan: FlightPlan) -> Stage:
        ship, lode, plant = projected.ship, _lode(plan.progress), rules.plant_of(projected.spec)
        hand, dice = _prospector(ship), universe.dice("mining", ship.id)
        task = throw(dice, hand.modifiers)
        record_roll(universe, ship.captain_id, "mining", hand.name, task)
        plan.progress = replace(plan.progress, count=plan.progress.count + 1)
        if not (handled := rules.days_yield(dice.roll(plant.drone_sets), task.effect)):
            return Stage.FIELD_RECOVERY
        # What could not be kept is left in the lode.
        room = projected.room + (projected.tank.room if self._tops_up(lode) else 0)
        if plant.daily_output:
            room = rules.feedstock_for(min(room, plant.daily_output), lode.grade_percent)
        taken = min(handled, lode.remaining, room)
        lode.remaining -= taken
        lodes.observe(ship.captain_id, lode, projected.now)
        if plant.daily_output and (output := rules.refined(taken, lode.grade_percent)):
            plan.progress = replace(plan.progress, millitons=output)
            return Stage.REFINING
        if not plant.daily_output:
            _stow(ship, lode, rules.ORE, taken)
        return Stage.MINING

    def _refine(self, universe: Universe, projected: ProjectedShip, plan: FlightPlan) -> Stage:
        lode, amount = _lode(plan.progress), plan.progress.millitons
        fuel = min(amount, projected.tank.room) if self._tops_up(lode) else 0
        consumption.set_tank(projected.ship, projected.tank.plus(Grade.UNREFINED, fuel))
        _stow(
            projected.ship,
            lode,
            rules.KINDS[lode.kind].refined_commodity,
            min(amount - fuel, projected.room),
        )
        return Stage.MINING

    def _recover(
        self, universe: Universe, projected: ProjectedShip, plan: FlightPlan
    ) -> Stage | Ending:
        attempt: TaskRoll | None = None
        with suppress(NobodyFit):
            hand = in_emergency(people_aboard(projected.ship.id), "EDU", "mechanic")
            dms = hand.modifiers | equipment.recovery_dms(universe, projected.ship)
            attempt = throw(universe.dice("drone recovery", projected.ship.id), dms)
            record_roll(universe, projected.ship.captain_id, "drone_recovery", hand.name, attempt)
        return Stage.MINING if attempt and attempt.succeeded else Ending.BREAKDOWN


def _lode(progress: Progress) -> Lode:
    assert progress.lode_id is not None
    return Lode.get_by_id(progress.lode_id)


def recall(plan: FlightPlan) -> None:
    plan.progress = replace(plan.progress, recalled=True)


def _stow(ship: Ship, lode: Lode, commodity: str, amount: Millitons) -> None:
    lodes.stow(ship, lode, commodity, amount, COMMODITIES[commodity].base_credits_per_ton)
