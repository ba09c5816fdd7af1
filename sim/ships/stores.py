"""The pure rules for fuel, provisions and berthing. Rulebook: Capacity and stores."""

import enum

from msgspec import Struct

from sim.core.facts import Refusal
from sim.core.units import DAY, MILLITONS_PER_TON, WEEK, Credits, Millitons, Seconds, ceil_div
from sim.ships.construction.calculator import Specification
from sim.worlds.ports import Port


class Grade(enum.StrEnum):
    REFINED = "refined"
    UNREFINED = "unrefined"


FUEL_CREDITS_PER_TON = {Grade.REFINED: 500, Grade.UNREFINED: 100}
PACKAGE_DAYS = 30
MOST_STORED_DAYS = 180
BERTH_CREDITS = 100
BERTH_FIRST_PERIOD = 6 * DAY


class FuelNotSold(Refusal):
    grade: str
    sold: list[str]


class TankFull(Refusal):
    pass


class TankTooSmall(Refusal):
    room_millitons: Millitons


class NoChandlery(Refusal):
    pass


class LarderTooSmall(Refusal):
    room_packages: int


class Tank(Struct, frozen=True):
    capacity: Millitons
    refined: Millitons
    unrefined: Millitons
    remainder: int = 0
    """The fraction of a milliton that the power plant has burned, multiplied by `WEEK`."""

    @property
    def fuel(self) -> Millitons:
        return self.refined + self.unrefined

    @property
    def room(self) -> Millitons:
        return self.capacity - self.fuel

    def plus(self, grade: Grade, amount: Millitons) -> Tank:
        unrefined = amount if grade is Grade.UNREFINED else 0
        return self._with(amount - unrefined, unrefined, self.remainder)

    def less(self, amount: Millitons) -> Tank:
        """Return the tank after burning `amount`, taken from each grade in proportion."""
        assert amount <= self.fuel
        return self._burn(amount, self.remainder)

    def after_running(self, weekly: Millitons, seconds: Seconds) -> Tank:
        """Return the tank after the power plant has run for `seconds`, or has emptied it."""
        amount, remainder = divmod(self.remainder + weekly * seconds, WEEK)
        return self._burn(min(amount, self.fuel), remainder)

    def _burn(self, amount: Millitons, remainder: int) -> Tank:
        unrefined = amount and amount * self.unrefined // self.fuel
        return self._with(unrefined - amount, -unrefined, remainder)

    def _with(self, refined: Millitons, unrefined: Millitons, remainder: int) -> Tank:
        return Tank(self.capacity, self.refined + refined, self.unrefined + unrefined, remainder)


class FuelQuote(Struct, frozen=True):
    grade: Grade
    amount: Millitons
    price: Credits


class ProvisionsQuote(Struct, frozen=True):
    packages: int
    person_days: int
    price: Credits


def grades_sold(port: Port) -> list[Grade]:
    """Return the grades of fuel that a port sells, best first."""
    offered = (Grade.REFINED, port.refined_fuel), (Grade.UNREFINED, port.unrefined_fuel)
    return [grade for grade, sold in offered if sold]


def fuel_price(grade: Grade, amount: Millitons) -> Credits:
    # Round up, or many tiny purchases would undercut one large one.
    return ceil_div(amount * FUEL_CREDITS_PER_TON[grade], MILLITONS_PER_TON)


def quote_fuel(port: Port, tank: Tank, grade: Grade | None, wanted: Millitons | None) -> FuelQuote:
    """Price dockside fuel: by default the best grade sold, and an exact fill."""
    assert wanted is None or wanted > 0
    sold = grades_sold(port)
    grade = grade or next(iter(sold), Grade.REFINED)
    if grade not in sold:
        raise FuelNotSold(grade, list(sold))
    if tank.room == 0:
        raise TankFull
    amount = wanted or tank.room
    if amount > tank.room:
        raise TankTooSmall(tank.room)
    return FuelQuote(grade, amount, fuel_price(grade, amount))


def package_person_days(spec: Specification) -> int:
    return PACKAGE_DAYS * spec.awake_places


def provisions_value(spec: Specification, person_days: int) -> Credits:
    """Return the value of so many person-days of food, at the price of a full package."""
    package = max(1, package_person_days(spec))
    return ceil_div(person_days * spec.monthly_provisions_credits, package)


def ashore_meal_price(spec: Specification) -> Credits:
    return provisions_value(spec, 2)


def larder_room(spec: Specification, stored: int) -> int:
    """Return how many more packages of provisions fit, given the person-days stored."""
    return (MOST_STORED_DAYS * spec.awake_places - stored) // max(1, package_person_days(spec))


def quote_provisions(
    port: Port, spec: Specification, stored: int, packages: int
) -> ProvisionsQuote:
    assert packages > 0
    if not port.chandlery:
        raise NoChandlery
    room = larder_room(spec, stored)
    if packages > room:
        raise LarderTooSmall(room)
    return ProvisionsQuote(
        packages, packages * package_person_days(spec), packages * spec.monthly_provisions_credits
    )


def berthing_charge(port: Port, stay: Seconds) -> Credits:
    if not port.has_berth:
        return 0
    return BERTH_CREDITS * (1 + ceil_div(max(0, stay - BERTH_FIRST_PERIOD), DAY))
