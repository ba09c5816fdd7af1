"""A ship's figures carried forward step by step, touching no row.

A preview reckons the whole plan, and the pilot reckons each step just before flying it, so
the two cannot disagree about a price or a refusal.
"""

from models.money import Kind
from models.ships import Phase, Ship
from sim.core.facts import Refusal
from sim.core.units import DAY, Millitons, Seconds
from sim.money.journal import Charge, funds_for
from sim.people.duty import Assignment, on_duty
from sim.ships import consumption, damage
from sim.ships.fitting import fitting
from sim.ships.stores import Tank
from sim.worlds import atlas
from sim.worlds.ports import Port


class Adrift(Refusal):
    """The ship is in empty space, and the step needs a system."""


class FuelShort(Refusal):
    needed_millitons: Millitons
    aboard_millitons: Millitons
    shortfall_millitons: Millitons


class Reckoning:
    def __init__(self, ship: Ship, now: Seconds) -> None:
        self.ship = ship
        self.began = now
        self.spec = fitting(ship)
        self.hits = ship.hits
        self.souls = ship.souls
        self.now = now
        self.system_id = ship.system_id
        self.position = ship.position
        self.docked = ship.phase is Phase.DOCKED
        self.off_course_seconds = ship.off_course_seconds
        self.berthed_at = ship.berthed_at
        self.berth_paid = ship.berth_paid
        self.tank = consumption.tank_at(ship, now)
        self.provisions = consumption.provisions_at(ship, now)
        self.funds = funds_for(ship)
        self.charges: list[Charge] = []
        self.refined_burnt: Millitons = 0
        self.unrefined_burnt: Millitons = 0
        self.meals = 0
        self.misjump_chances: list[float] = []
        self.delay_chances: list[float] = []

    @property
    def here(self) -> int:
        if self.system_id is None:
            raise Adrift
        return self.system_id

    @property
    def port(self) -> Port:
        return atlas.port(self.here)

    @property
    def thrust(self) -> float:
        return damage.effective_thrust(self.spec.thrust, self.hits)

    def hand(self, duty: str, characteristic: str, skill: str) -> Assignment:
        """Whoever stands a duty as the reckoning begins."""
        return on_duty(self.ship.id, duty, characteristic, skill, self.began)

    def pay(self, kind: Kind, amount: int) -> None:
        if amount:
            self.funds = self.funds.after(Charge(kind, amount))
            self.charges.append(Charge(kind, amount))

    def need_fuel(self, amount: Millitons) -> None:
        if amount > self.tank.fuel:
            raise FuelShort(amount, self.tank.fuel, amount - self.tank.fuel)

    def burn_to(self, tank: Tank) -> None:
        self.refined_burnt += self.tank.refined - tank.refined
        self.unrefined_burnt += self.tank.unrefined - tank.unrefined
        self.tank = tank

    def fly(self, seconds: Seconds) -> None:
        """Pass time away from a berth."""
        self.burn_to(self.tank.after_running(self.spec.power_millitons_per_week, seconds))
        meals = min(self.provisions, self.souls * ((self.now + seconds) // DAY - self.now // DAY))
        self.meals += meals
        self.provisions -= meals
        self.now += seconds
