"""What a plan must buy, and keep in hand, to come through its worst delays."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from sim.core.units import DAY, WEEK, Millitons, ceil_div
from sim.flight import jump, legs
from sim.flight_plans.belt_cycle import Belt
from sim.flight_plans.fuel_steps import Collect, Refine
from sim.flight_plans.items import Item, Supply
from sim.flight_plans.layout import Spell, worst_fuel
from sim.flight_plans.port_steps import BuyFuel, BuyProvisions, Dock, Undock
from sim.flight_plans.projection import Reckoning
from sim.flight_plans.space_steps import Jump
from sim.flight_plans.step import Step
from sim.mining.rules import RESERVE_PER_JUMP
from sim.ships import stores
from sim.ships.stores import Grade
from sim.worlds.ports import Port


class Provisioning:
    """`fuel` and `food` are what is left at worst, which is what decides each purchase."""

    def __init__(self, start: Reckoning, route: Sequence[Item], spells: Sequence[Spell]) -> None:
        self._r = r = start
        self.fuel = r.tank.fuel + r.ship.feedstock
        self.food = r.provisions
        self._crude = r.tank.unrefined > 0
        self._docked = r.docked
        self._unfed = 0
        self.steps: list[list[Step]] = [[] for _ in route]
        self.may_run_dry: list[int] = []
        """The items during which the tanks could empty."""
        self.may_go_hungry: list[int] = []
        for index, spell in enumerate(spells):
            step, ahead = spell.step, spells[index + 1 :]
            if isinstance(step, Undock):
                assert spell.system_id is not None
                port, supply = r.charted(spell.system_id).port, route[spell.item].supply
                if port and supply is not Supply.NONE:
                    self.steps[spell.item] += self._buy(port, supply, ahead)
                step = self._with_minimums(step, ahead)
            elif isinstance(step, Belt) and ahead:
                step = self._with_reserves(step, ahead)
            self.steps[spell.item].append(step)
            self._use(spell, step)

    def _use(self, spell: Spell, step: Step) -> None:
        r = self._r
        self.fuel -= worst_fuel(r, spell)
        self.food -= 0 if self._docked else r.souls * _days([spell])
        if self.fuel < 0:
            self.fuel = 0
            self.may_run_dry.append(spell.item)
        # A hop of some hours needs no meal, but several in a row do.
        self._unfed = 0 if self._docked else self._unfed + spell.seconds * (self.food < 0)
        if self.food < 0 and self._unfed > DAY:
            self.may_go_hungry.append(spell.item)
        self.food = max(0, self.food)
        match step:
            case Dock() | Undock():
                self._docked = isinstance(step, Dock)
            case BuyFuel() | Collect():
                self._take_fuel(step.amount, step.grade is Grade.UNREFINED)
            case Refine(amount=None):
                self._crude = False
            case BuyProvisions():
                self.food += step.packages * stores.package_person_days(r.spec)
            case Belt() if step.reserve:
                self.fuel = min(self.fuel, step.reserve)
                self.food = min(self.food, step.reserve_days * r.souls)

    def _take_fuel(self, amount: Millitons | None, crude: bool) -> None:
        full = self._r.spec.fuel_millitons
        self.fuel, self._crude = min(full, self.fuel + (amount or full)), self._crude or crude

    def _buy(self, port: Port, supply: Supply, ahead: Sequence[Spell]) -> Iterator[Step]:
        r = self._r
        dry, refuels = self._until(ahead, self._refuels)
        wanted = sum(worst_fuel(r, spell) for spell in dry)
        # Where the route ends without fuel, arrive with all there is room for.
        # The room that a captain means to collect fuel into is left for that.
        kinds = {type(spell.step) for spell in dry}
        if Belt in kinds or not (refuels or Collect in kinds):
            wanted = r.spec.fuel_millitons
        jumps = any(isinstance(spell.step, Jump) for spell in dry)
        refines = jumps and supply is not Supply.RAW and r.refines_safely
        if port.sells_fuel and self.fuel < min(wanted, r.spec.fuel_millitons):
            cheap = refines and supply is Supply.CHEAP
            grade = stores.grades_sold(port)[-1 if cheap else 0]
            # Refined fuel is wasted on a mixture, since any unrefined in a burn is -2.
            drain = self._crude and grade is Grade.REFINED and jumps and not refines
            self._crude &= not drain
            self._take_fuel(None, grade is Grade.UNREFINED)
            yield BuyFuel(grade, drain=drain)
        if self._crude and refines:
            self._crude = False
            yield Refine()
        hungry, restocks = self._until(ahead, self._restocks)
        days = self._food_days(hungry) * (1 if restocks else 2)
        package = stores.package_person_days(r.spec)
        packages = ceil_div(days * r.souls - self.food, package)
        packages = min(packages, stores.larder_room(r.spec, self.food))
        if port.chandlery and packages > 0:
            self.food += packages * package
            yield BuyProvisions(packages)

    def _food_days(self, spells: Sequence[Spell]) -> int:
        spec = self._r.spec
        endurance = spec.fuel_millitons * WEEK // spec.power_millitons_per_week // DAY
        belts = (spell.step for spell in spells if isinstance(spell.step, Belt))
        mining = sum(min(2 * (belt.days or _USUAL_CYCLE_DAYS), endurance) for belt in belts)
        # One more for the captain's meals while the processor runs.
        return sum(_days([spell]) for spell in spells) + mining + 1

    def _with_minimums(self, step: Undock, ahead: Sequence[Spell]) -> Undock:
        """The leg's worst case if the plan provides for it; its usual one if that was warned of."""
        r = self._r
        leg, _ = self._until(ahead, lambda spell: isinstance(spell.step, (Dock, Collect, Belt)))
        fuel, days = sum(worst_fuel(r, spell) for spell in leg), _days(leg)
        if fuel > self.fuel:
            fuel = sum(spell.fuel for spell in leg)
        if days * r.souls >= self.food:
            days = sum(spell.seconds for spell in leg) // DAY
        return replace(step, least_fuel=fuel, least_days=days)

    def _with_reserves(self, step: Belt, ahead: Sequence[Spell]) -> Belt:
        """The filed way to more fuel, at 184 hours a Jump, and one more day."""
        r, reserve = self._r, legs.power_fuel(self._r.spec, DAY)
        for spell in self._until(ahead, self._refuels)[0]:
            slowest = RESERVE_PER_JUMP - jump.USUAL_DURATION
            timed = replace(spell, overrun=slowest) if isinstance(spell.step, Jump) else spell
            reserve += worst_fuel(r, timed)
        days = sum(_days([spell]) for spell in self._until(ahead, self._restocks)[0]) + 1
        return replace(step, reserve=reserve, reserve_days=days)

    def _port(self, spell: Spell) -> Port | None:
        step = spell.step
        return self._r.charted(step.system_id).port if isinstance(step, Dock) else None

    def _refuels(self, spell: Spell) -> bool:
        port = self._port(spell)
        fills = isinstance(spell.step, Collect) and spell.step.amount is None
        return fills or (port is not None and port.sells_fuel)

    def _restocks(self, spell: Spell) -> bool:
        return (port := self._port(spell)) is not None and port.chandlery

    @staticmethod
    def _until(
        spells: Sequence[Spell], ends: Callable[[Spell], bool]
    ) -> tuple[Sequence[Spell], bool]:
        """The spells up to the first of some kind, and whether there is one."""
        for index, spell in enumerate(spells):
            if ends(spell):
                return spells[: index + 1], True
        return spells, False


_USUAL_CYCLE_DAYS = 20


def _days(spells: Sequence[Spell]) -> int:
    return ceil_div(sum(spell.seconds + spell.overrun for spell in spells), DAY)
