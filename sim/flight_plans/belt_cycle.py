"""The Belt Cycle: one step that prospects and mines in stages, until it has a reason to stop.

The plan always flies on afterwards. Rulebook: Belt prospecting and mining.
"""

import enum
from contextlib import suppress

from msgspec.structs import replace

from models.flight import Progress
from models.mining import Lode
from models.people import people_aboard
from models.ships import FlightPlan, Phase, Ship
from sim.core.facts import Notice, Refusal
from sim.core.resolution import TaskRoll, roll_task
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
_PREPARATION: Seconds = 2 * rules.WATCH
"""The time that prospecting and the survey take, before mining starts."""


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
    """A known lode to work without prospecting, or None."""
    ice_for_fuel: bool = False
    # The fuel and the days of food that the cycle must leave for the rest of the plan.
    reserve: Millitons = 0
    reserve_days: int = 0

    def project(self, projected: ProjectedShip) -> None:
        self._check(projected)
        projected.check_fuel(self.reserve + legs.power_fuel(projected.spec, _PREPARATION + DAY))
        projected.pass_time(_PREPARATION)
        self._project_work(projected, self.days)

    def project_rest(self, projected: ProjectedShip, plan: FlightPlan) -> None:
        super().project_rest(projected, plan)
        if not plan.progress.recalled:
            self._project_work(projected, self.days and self.days - plan.progress.count)

    def project_with_overrun(self, projected: ProjectedShip) -> Seconds:
        """Project only the shortest cycle, since a longer one stops before it uses the reserve."""
        self._check(projected)
        projected.pass_time(_PREPARATION + DAY)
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
        """Project the days of mining, assuming an ordinary lode that does not run out."""
        plant = rules.plant_of(projected.spec)
        daily, seconds_per_batch = plant.drone_sets * rules.USUAL_YIELD, DAY
        if plant.daily_output:
            daily = min(rules.refined(daily, rules.USUAL_GRADE_PERCENT), plant.daily_output)
            seconds_per_batch += daily * DAY // plant.daily_output
        days = min(
            ceil_div(projected.room, daily), self._spare_seconds(projected) // seconds_per_batch
        )
        days = max(0, days if most_days is None else min(days, most_days))
        projected.pass_time(days * seconds_per_batch)
        projected.room = max(0, projected.room - days * daily)

    def _spare_seconds(self, projected: ProjectedShip) -> Seconds:
        return min(self._fuel_seconds(projected), self._food_seconds(projected))

    def _fuel_seconds(self, projected: ProjectedShip) -> Seconds:
        # Leave out one milliton, most of which the power plant may already have burnt.
        spare = projected.tank.fuel - self.reserve - 1
        return spare * WEEK // projected.spec.power_millitons_per_week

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
        finishers = {
            Stage.PROSPECTING: self._prospect,
            Stage.SURVEY: self._survey,
            Stage.MINING: self._mine,
            Stage.REFINING: self._refine,
            Stage.FIELD_RECOVERY: self._recover,
        }
        outcome: Stage | Ending
        try:
            outcome = finishers[Stage(plan.progress.stage)](
                universe, ProjectedShip(ship, universe.now), plan
            )
        except NoProspector:
            outcome = Ending.NO_PROSPECTOR
        projected = ProjectedShip(ship, universe.now)
        if outcome is Stage.MINING:
            outcome = self._reason_to_stop(projected, plan.progress) or outcome
        if isinstance(outcome, Stage):
            plan.progress = replace(plan.progress, stage=outcome)
            return StepResult.AGAIN
        ended = CycleEnded(ship.name, projected.body(self.body).name, outcome, plan.progress.count)
        notify(universe, ship.captain_id, ended)
        return StepResult.DONE

    def _reason_to_stop(self, projected: ProjectedShip, progress: Progress) -> Ending | None:
        lode = _lode(progress)
        # Allow for a day's mining, and then for refining its yield or recovering the drones.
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
        """Return whether this lode's yield goes into the fuel tanks before the hold."""
        return self.ice_for_fuel and lode.kind == rules.ICE

    def _prospect(
        self, universe: Universe, projected: ProjectedShip, plan: FlightPlan
    ) -> Stage | Ending:
        ship, belt = projected.ship, projected.body(self.body)
        prospector = _prospector(ship)
        dice = universe.dice("prospecting", ship.id)
        roll = roll_task(dice, prospector.modifiers | equipment.task_dms(ship, "prospecting"))
        record_roll(universe, ship.captain_id, "prospecting", prospector.name, roll)
        lode: Lode | None
        if roll.succeeded:
            lode = lodes.strike(universe, ship, belt, dice, roll.effect)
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
        prospector, dice = _prospector(ship), universe.dice("mining", ship.id)
        roll = roll_task(dice, prospector.modifiers | equipment.task_dms(ship, "mining"))
        record_roll(universe, ship.captain_id, "mining", prospector.name, roll)
        plan.progress = replace(plan.progress, count=plan.progress.count + 1)
        if not (handled := rules.days_yield(dice.roll(plant.drone_sets), roll.effect)):
            return Stage.FIELD_RECOVERY
        # Ore that there is no room for stays in the lode.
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
            mechanic = in_emergency(people_aboard(projected.ship.id), "EDU", "mechanic")
            dms = mechanic.modifiers | equipment.recovery_dms(universe, projected.ship)
            attempt = roll_task(universe.dice("drone recovery", projected.ship.id), dms)
            record_roll(
                universe, projected.ship.captain_id, "drone_recovery", mechanic.name, attempt
            )
        return Stage.MINING if attempt and attempt.succeeded else Ending.BREAKDOWN


def _lode(progress: Progress) -> Lode:
    assert progress.lode_id is not None
    return Lode.get_by_id(progress.lode_id)


def recall(plan: FlightPlan) -> None:
    """Order the Belt Cycle under way to stop before its next day of mining."""
    plan.progress = replace(plan.progress, recalled=True)


def _stow(ship: Ship, lode: Lode, commodity: str, amount: Millitons) -> None:
    lodes.stow(ship, lode, commodity, amount, COMMODITIES[commodity].base_credits_per_ton)
