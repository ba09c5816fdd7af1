"""What the fuel burnt along a route costs, as a route search estimates it.

The estimate follows a plan's preview: fuel costs the mean price of what is in the tanks when it
burns, and the tanks are filled at a port only if they would not last to the next source.
"""

from msgspec import Struct

from sim.core.units import Millitons
from sim.ships import stores
from sim.ships.stores import Grade, Tank
from sim.worlds.ports import Port


class Stock(Struct, frozen=True):
    """The fuel aboard at some point of a route, and the cost of what has been burnt so far."""

    usual: Millitons
    worst: Millitons
    """The fuel left if every delay has happened."""
    worth_credits: float
    has_unrefined: bool
    spent_credits: float = 0

    def after_burning(self, usual: Millitons, worst: Millitons) -> Stock:
        used = self.worth_credits * usual / max(self.usual, usual, 1)
        return Stock(
            usual=max(0, self.usual - usual),
            worst=self.worst - worst,
            worth_credits=self.worth_credits - used,
            has_unrefined=self.has_unrefined,
            spent_credits=self.spent_credits + used,
        )

    def filled(self, full: Millitons, grade: Grade | None, refines: bool) -> Stock:
        """Return the stock after filling the tanks. No grade means fuel that is collected free."""
        drains = self.has_unrefined and grade is Grade.REFINED and not refines
        kept = self.after_burning(self.usual, self.worst) if drains else self
        price = stores.fuel_price(grade, full - kept.usual) if grade else 0
        return Stock(
            usual=full,
            worst=full,
            worth_credits=kept.worth_credits + price,
            has_unrefined=grade is not Grade.REFINED and not refines,
            spent_credits=kept.spent_credits,
        )


class FuelAccount(Struct, frozen=True):
    """The fuel along a route, both with and without a purchase at the last port that sold any.

    Which of the two happens is known only at the next source of fuel.
    """

    bought: Stock
    unbought: Stock | None = None
    """The stock if nothing was bought, or None if that would not have lasted so far."""

    @property
    def settled(self) -> Stock:
        """Return the stock as it is if the ship can refuel here."""
        return self.unbought or self.bought

    def after_burning(self, usual: Millitons, worst: Millitons) -> FuelAccount:
        unbought = self.unbought and self.unbought.after_burning(usual, worst)
        lasts = unbought is not None and unbought.worst >= 0
        return FuelAccount(self.bought.after_burning(usual, worst), unbought if lasts else None)

    def at_source(self, full: Millitons, grade: Grade | None, refines: bool) -> FuelAccount:
        """Return the account at a port that sells `grade`, or with None at a stop to collect."""
        return FuelAccount(
            self.settled.filled(full, grade, refines), self.settled if grade else None
        )


def grade_to_buy(port: Port, buys_unrefined: bool) -> Grade:
    """Return the grade that a plan buys at a port that sells fuel: the best, or the cheapest."""
    return stores.grades_sold(port)[-1 if buys_unrefined else 0]


def worth_of(tank: Tank) -> int:
    """Return what the fuel in a tank would cost at a port."""
    refined = stores.fuel_price(Grade.REFINED, tank.refined)
    return refined + stores.fuel_price(Grade.UNREFINED, tank.unrefined)


def stock_of(tank: Tank, worst: Millitons) -> Stock:
    return Stock(tank.fuel, worst, worth_of(tank), has_unrefined=tank.unrefined > 0)
