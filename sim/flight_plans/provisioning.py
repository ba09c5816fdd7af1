"""The fuel and food that a plan must buy, and keep in reserve, to survive its worst delays."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from sim.core.units import DAY, WEEK, Millitons, ceil_div
from sim.flight import jump, legs
from sim.flight.fuel_costs import grade_to_buy
from sim.flight_plans.belt_cycle import Belt
from sim.flight_plans.fuel_steps import Collect, Refine
from sim.flight_plans.items import PlanItem, Supply
from sim.flight_plans.layout import TimedStep, worst_fuel
from sim.flight_plans.port_steps import BuyFuel, BuyProvisions, Dock, Undock
from sim.flight_plans.projection import ProjectedShip
from sim.flight_plans.space_steps import Jump
from sim.flight_plans.step import Step
from sim.mining.rules import RESERVE_PER_JUMP
from sim.ships import stores
from sim.ships.stores import Grade
from sim.worlds.ports import Port


class Provisioning:
    """The steps of each item, with the purchases and reserves that they need added.

    `fuel` and `food` track what is left in the worst case, which decides each purchase.
    """

    def __init__(
        self, start: ProjectedShip, route: Sequence[PlanItem], timed_steps: Sequence[TimedStep]
    ) -> None:
        self._projected = projected = start
        self.fuel = projected.tank.fuel + projected.ship.feedstock
        self.food = projected.provisions
        self._has_unrefined = projected.tank.unrefined > 0
        self._docked = projected.docked
        self._unfed_seconds = 0
        self.steps: list[list[Step]] = [[] for _ in route]
        self.may_run_dry: list[int] = []
        """The indexes of the items during which the tanks could empty."""
        self.may_go_hungry: list[int] = []
        for index, timed in enumerate(timed_steps):
            step, ahead = timed.step, timed_steps[index + 1 :]
            if isinstance(step, Undock):
                assert timed.system_id is not None
                port, supply = projected.charted(timed.system_id).port, route[timed.item].supply
                if port and supply is not Supply.NONE:
                    self.steps[timed.item] += self._buy(port, supply, ahead)
                step = self._with_minimums(step, ahead)
            elif isinstance(step, Belt) and ahead:
                step = self._with_reserves(step, ahead)
            self.steps[timed.item].append(step)
            self._use(timed, step)

    def _use(self, timed: TimedStep, step: Step) -> None:
        """Update the worst-case fuel and food for one step, and note any shortage."""
        projected = self._projected
        self.fuel -= worst_fuel(projected, timed)
        self.food -= 0 if self._docked else projected.souls * _days([timed])
        if self.fuel < 0:
            self.fuel = 0
            self.may_run_dry.append(timed.item)
        # A flight of a few hours needs no meal, but several in a row do.
        if self._docked:
            self._unfed_seconds = 0
        elif self.food < 0:
            self._unfed_seconds += timed.seconds
        if self.food < 0 and self._unfed_seconds > DAY:
            self.may_go_hungry.append(timed.item)
        self.food = max(0, self.food)
        match step:
            case Dock() | Undock():
                self._docked = isinstance(step, Dock)
            case BuyFuel() | Collect():
                self._take_fuel(step.amount, unrefined=step.grade is Grade.UNREFINED)
            case Refine(amount=None):
                self._has_unrefined = False
            case BuyProvisions():
                self.food += step.packages * stores.package_person_days(projected.spec)
            case Belt() if step.reserve:
                self.fuel = min(self.fuel, step.reserve)
                self.food = min(self.food, step.reserve_days * projected.souls)

    def _take_fuel(self, amount: Millitons | None, unrefined: bool) -> None:
        full = self._projected.spec.fuel_millitons
        self.fuel = min(full, self.fuel + (amount or full))
        self._has_unrefined = self._has_unrefined or unrefined

    def _buy(self, port: Port, supply: Supply, ahead: Sequence[TimedStep]) -> Iterator[Step]:
        """Yield the steps that buy and refine what is needed to reach the next supply."""
        projected = self._projected
        until_fuel, refuels = self._until(ahead, self._refuels)
        wanted = sum(worst_fuel(projected, timed) for timed in until_fuel)
        # Fill up before mining, or if the plan never refuels, unless it collects some fuel on
        # the way and so needs room in the tanks.
        kinds = {type(timed.step) for timed in until_fuel}
        if Belt in kinds or not (refuels or Collect in kinds):
            wanted = projected.spec.fuel_millitons
        jumps = any(isinstance(timed.step, Jump) for timed in until_fuel)
        refines = jumps and supply is not Supply.RAW and projected.refines_safely
        if port.sells_fuel and self.fuel < min(wanted, projected.spec.fuel_millitons):
            grade = grade_to_buy(port, refines and supply is Supply.CHEAP)
            # Any unrefined fuel in a Jump gives DM -2, so mixing in refined fuel would waste it.
            drain = self._has_unrefined and grade is Grade.REFINED and jumps and not refines
            self._has_unrefined &= not drain
            self._take_fuel(amount=None, unrefined=grade is Grade.UNREFINED)
            yield BuyFuel(grade, drain=drain)
        if self._has_unrefined and refines:
            self._has_unrefined = False
            yield Refine()
        until_food, restocks = self._until(ahead, self._restocks)
        days = self._food_days(until_food) * (1 if restocks else 2)
        package = stores.package_person_days(projected.spec)
        packages = ceil_div(days * projected.souls - self.food, package)
        packages = min(packages, stores.larder_room(projected.spec, self.food))
        if port.chandlery and packages > 0:
            self.food += packages * package
            yield BuyProvisions(packages)

    def _food_days(self, timed_steps: Sequence[TimedStep]) -> int:
        spec = self._projected.spec
        endurance = spec.fuel_millitons * WEEK // spec.power_millitons_per_week // DAY
        belts = (timed.step for timed in timed_steps if isinstance(timed.step, Belt))
        mining = sum(min(2 * (belt.days or _USUAL_CYCLE_DAYS), endurance) for belt in belts)
        # Add a day for the captain's meals while the processor runs.
        return sum(_days([timed]) for timed in timed_steps) + mining + 1

    def _with_minimums(self, step: Undock, ahead: Sequence[TimedStep]) -> Undock:
        """Set the fuel and food that the ship must have to undock.

        These are the leg's worst case if the plan provides for it. Otherwise the preview has
        warned of a shortage, and they are the leg's usual needs.
        """
        projected = self._projected
        leg, _ = self._until(ahead, lambda timed: isinstance(timed.step, (Dock, Collect, Belt)))
        fuel, days = sum(worst_fuel(projected, timed) for timed in leg), _days(leg)
        if fuel > self.fuel:
            fuel = sum(timed.fuel for timed in leg)
        if days * projected.souls >= self.food:
            days = sum(timed.seconds for timed in leg) // DAY
        return replace(step, least_fuel=fuel, least_days=days)

    def _with_reserves(self, step: Belt, ahead: Sequence[TimedStep]) -> Belt:
        """Set the fuel and food that mining must leave for the rest of the plan.

        They are enough to reach the next supply, plus a day. Fuel allows 184 hours a Jump.
        """
        projected = self._projected
        reserve = legs.power_fuel(projected.spec, DAY)
        for timed in self._until(ahead, self._refuels)[0]:
            slowest = RESERVE_PER_JUMP - jump.USUAL_DURATION
            timed = replace(timed, overrun=slowest) if isinstance(timed.step, Jump) else timed
            reserve += worst_fuel(projected, timed)
        days = sum(_days([timed]) for timed in self._until(ahead, self._restocks)[0]) + 1
        return replace(step, reserve=reserve, reserve_days=days)

    def _port(self, timed: TimedStep) -> Port | None:
        step = timed.step
        return self._projected.charted(step.system_id).port if isinstance(step, Dock) else None

    def _refuels(self, timed: TimedStep) -> bool:
        port = self._port(timed)
        fills = isinstance(timed.step, Collect) and timed.step.amount is None
        return fills or (port is not None and port.sells_fuel)

    def _restocks(self, timed: TimedStep) -> bool:
        return (port := self._port(timed)) is not None and port.chandlery

    @staticmethod
    def _until(
        timed_steps: Sequence[TimedStep], ends: Callable[[TimedStep], bool]
    ) -> tuple[Sequence[TimedStep], bool]:
        """Return the steps through the first that `ends` accepts, and whether any was accepted."""
        for index, timed in enumerate(timed_steps):
            if ends(timed):
                return timed_steps[: index + 1], True
        return timed_steps, False


_USUAL_CYCLE_DAYS = 20


def _days(timed_steps: Sequence[TimedStep]) -> int:
    return ceil_div(sum(timed.seconds + timed.overrun for timed in timed_steps), DAY)
