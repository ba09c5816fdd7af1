"""Working out the steps that fly a plan's items. Rulebook: Flight plans.

The ship is first projected with unlimited stores, to find the loci and tapes that each item needs
and how much each step could use. `provisioning` then adds the purchases.
"""

import math
from collections.abc import Iterator, Sequence

from msgspec import Struct

from models.flight import Station, StationSide
from models.ships import FlightPlan
from sim.core.facts import Refusal
from sim.core.units import Millitons, Position, Seconds, jump_number
from sim.flight import jump, legs
from sim.flight.stations import LOCI, PORT
from sim.flight_plans import items
from sim.flight_plans.belt_cycle import Belt
from sim.flight_plans.chase_steps import Engage, Pursue
from sim.flight_plans.fuel_steps import Collect, Refine
from sim.flight_plans.items import CoordinatesItem, Crossing, Leg, PlanItem
from sim.flight_plans.port_steps import BuyFuel, BuyProvisions, Checkpoint, Deliver, Dock, Undock
from sim.flight_plans.projection import ProjectedShip
from sim.flight_plans.space_steps import Jump, Plot, Transfer, Turnaround, system_name
from sim.flight_plans.step import Step
from sim.money.journal import Funds
from sim.ships.stores import Tank
from sim.worlds import charts
from sim.worlds.frontier import SURVEY_PC

UNLIMITED = 10**15
"""An amount of food or money that no plan can use up."""


class Detached(Refusal):
    """An operation at a body would come when the ship is in another system."""

    body: str
    system: str


class StillMoving(Refusal):
    pass


class NoBerthYet(Refusal):
    pass


class Unsurveyed(Refusal):
    pass


class NoEgress(Refusal):
    pass


class TimedStep(Struct, frozen=True):
    """A step, with the time and fuel that it usually takes."""

    item: int
    """The index of the item that the step belongs to."""
    step: Step
    system_id: int | None
    """The system where the step ends, or None for empty space."""
    seconds: Seconds
    fuel: Millitons
    overrun: Seconds = 0
    """How much longer the step could take at worst."""


class CurrentItem:
    """The index of the item that is being worked out, so that a refusal can name its item."""

    index = 0


class Layout:
    """The steps of a route, with their times and fuel, before any purchases are added.

    `under_way` is a binding step that has already begun. `ends_item` says that it completes the
    route's first item, which then needs no more steps.
    """

    def __init__(
        self,
        start: ProjectedShip,
        route: Sequence[PlanItem],
        under_way: Step | None,
        ends_item: bool,
        current: CurrentItem,
    ) -> None:
        self.projected = start.copy()
        self.timed_steps: list[TimedStep] = []
        self._route, self._current = route, current
        self._at_rest = under_way is None
        """Whether the ship has yet to move. Until then, its captain is already on watch."""
        if under_way:
            self._add(under_way, FlightPlan.get_by_id(start.ship.id))
        for self._current.index, item in enumerate(route):
            if self._current.index or not ends_item:
                for step in self._steps(item):
                    self._add(step)
            self._at_rest = False

    def check_egress(self) -> None:
        """Raise `NoEgress` if the plan does not dock after its last Belt Cycle."""
        last = next((s for s in self.timed_steps[::-1] if isinstance(s.step, (Belt, Dock))), None)
        if last and isinstance(last.step, Belt):
            self._current.index = last.item
            raise NoEgress

    def _add(self, step: Step, begun: FlightPlan | None = None) -> None:
        """Project a step and record what it uses. `begun` is the plan, if the step is under way."""
        projected = self.projected
        full, began, overrun = projected.spec.fuel_millitons, projected.now, 0
        projected.tank = Tank(capacity=full, refined=full, unrefined=0)
        projected.provisions = UNLIMITED
        projected.funds = Funds(liquid=UNLIMITED, restricted=0)
        burnt = projected.refined_burnt
        if isinstance(step, Belt) and begun:
            projected.pass_time(projected.due - projected.now)
        elif begun:
            step.project_rest(projected, begun)
            overrun = jump.LONGEST_INACCURACY if isinstance(step, Jump) else 0
        else:
            overrun = step.project_with_overrun(projected)
        self._at_rest &= projected.now == began
        timed = TimedStep(
            item=self._current.index,
            step=step,
            system_id=projected.system_id,
            seconds=projected.now - began,
            fuel=projected.refined_burnt - burnt,
            overrun=overrun,
        )
        self.timed_steps.append(timed)

    def _steps(self, item: PlanItem) -> Iterator[Step]:
        """Yield an item's steps. The caller must project each one before asking for the next."""
        projected = self.projected
        match item:
            case Leg(system_id=system_id, station=station):
                if projected.system_id != system_id:
                    yield from self._cross(item, _emergence(item))
                yield from self._stop_at(item, station)
            case CoordinatesItem(position=position):
                if projected.system_id is not None or projected.position != position:
                    # A ship surveys the space around it wherever it emerges.
                    seen = math.dist(projected.position, position) <= SURVEY_PC
                    if not (seen or charts.is_surveyed_space(projected.ship.captain_id, position)):
                        raise Unsurveyed
                    yield from self._cross(item, PORT)
                yield from self._checkpoint(item)
            case items.Stop(station=station):
                self._check_system(item.system_id, station.body)
                yield from self._stop_at(item, station)
            case items.Chase():
                self._check_system(item.system_id, item.name)
                if projected.docked:
                    yield Undock()
                if item.ship_id:
                    yield Pursue(item.station, ship_id=item.ship_id)
                else:
                    yield from self._fly_to(item.station)
                yield engagement_of(item)
            case items.OperationItem():
                self._check_system(item.system_id, item.body)
                yield from self._fly_to(Station(body=item.body))
                yield from self._checkpoint(item)
                yield operation_of(item)
            case _:
                if projected.trajectory:
                    raise StillMoving
                if not projected.docked and not isinstance(item, items.RefineItem):
                    raise NoBerthYet
                yield from self._checkpoint(item)
                yield operation_of(item)

    def _check_system(self, system_id: int | None, body: str) -> None:
        if system_id not in (None, self.projected.system_id):
            raise Detached(body or "its primary world", system_name(system_id))

    def _checkpoint(self, item: PlanItem) -> Iterator[Step]:
        if item.hold and not self._at_rest:
            yield Checkpoint()

    def _fly_to(self, station: Station) -> Iterator[Step]:
        if self.projected.docked:
            yield Undock()
        if self._follows(Jump, Engage) or not self.projected.is_at(station):
            yield Transfer(station)

    def _follows(self, *kinds: type[Step]) -> bool:
        """Return whether the last move was one of these kinds of step.

        A Jump or a chase may end far from where it was aimed, so a transfer must follow it even
        if the projected ship is already in place.
        """
        moves = (
            s.step for s in self.timed_steps[::-1] if isinstance(s.step, (Jump, Transfer, Engage))
        )
        return isinstance(next(moves, None), kinds)

    def _stop_at(self, item: PlanItem, station: Station) -> Iterator[Step]:
        projected = self.projected
        if station == PORT and projected.docked:
            return
        yield from self._fly_to(station)
        yield from self._checkpoint(item)
        if station == PORT:
            yield from (Dock(projected.here.id), Deliver(projected.here.id))

    def _cross(self, item: Crossing, emergence: Station) -> Iterator[Step]:
        """Yield the steps from where the ship is to the end of an item's Jump."""
        projected = self.projected
        system_id, position = self._end_of(item)
        if projected.docked:
            yield self._undock_with_tapes()
        if projected.system_id is None:
            # Add the wait even if other work should fill the day, since that work may end early.
            if projected.turnaround_at > projected.began:
                yield Turnaround()
        elif not projected.is_at(locus := projected.jump_locus) or self._follows(Engage):
            yield Transfer(locus, outbound=True)
        if projected.courses[:1] != (position,) or (projected.bad_plot and not item.bad_plot):
            yield Plot(system_id, position, item.bad_plot)
        yield Jump(system_id, position, emergence)

    def _end_of(self, item: PlanItem) -> tuple[int | None, Position]:
        if isinstance(item, Leg):
            return item.system_id, self.projected.charted(item.system_id).position_pc
        assert isinstance(item, CoordinatesItem)
        return None, item.position

    def _undock_with_tapes(self) -> Undock:
        """Return an `Undock` with a tape for each Jump to the next system, if they are sold."""
        projected, tapes = self.projected, []
        start = projected.position
        for item in self._route[self._current.index :]:
            if not (isinstance(item, Crossing) and item.tape):
                break
            system_id, end = self._end_of(item)
            tapes.append((end, jump_number(math.dist(start, end))))
            start = end
            if system_id is not None:
                if jump.tape_sold(projected.port, projected.charted(system_id)):
                    return Undock(tuple(tapes), system_id, jumps=True)
                break
        return Undock(jumps=True)


def _emergence(leg: Leg) -> Station:
    if leg.emergence is StationSide.EMERGED and leg.station.side in LOCI:
        return leg.station  # a locus is its own nearest safe point
    return Station(leg.emergence, "" if leg.emergence in LOCI else leg.station.body)


def worst_fuel(projected: ProjectedShip, timed: TimedStep) -> Millitons:
    """Return the fuel that a step burns if it takes its longest."""
    # One more milliton covers the fraction that the power plant has already burnt.
    return timed.fuel + legs.power_fuel(projected.spec, timed.overrun) + (1 if timed.fuel else 0)


def engagement_of(item: items.Chase) -> Engage:
    return Engage(
        code=item.code,
        name=item.name,
        purpose=item.purpose,
        lawful=item.lawful,
        hours=item.hours,
        ship_id=item.ship_id,
    )


def operation_of(item: PlanItem) -> Step:
    """Return the step that does the work of an `OperationItem` or a `PortItem`."""
    match item:
        case items.CollectItem():
            return Collect(item.body, item.amount, item.refine)
        case items.Mine():
            return Belt(item.body, item.days, item.lode_id, item.ice_for_fuel)
        case items.RefineItem():
            return Refine(item.amount)
        case items.FuelItem():
            return BuyFuel(item.grade, item.amount)
    assert isinstance(item, items.ProvisionsItem)
    return BuyProvisions(item.packages)
