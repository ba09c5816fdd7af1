"""The bills ahead, and how long the money lasts if the captain earns nothing more."""

import heapq
from collections.abc import Sequence

from msgspec import Struct

from models.money import Kind
from models.people import OUT_OF_SERVICE, Captain, claimants_of
from models.ships import ISSUED_TITLES, Lapse, Ship
from sim.advice.income import Pending
from sim.core.units import MONTH, Credits, Seconds
from sim.crew import payroll
from sim.estate import bills, navy
from sim.estate.starters import LIEUTENANT_SALARY
from sim.money import journal
from sim.money.journal import Charge, Funds
from sim.ships import upkeep

HORIZON: Seconds = 60 * MONTH
_INCOME, _NAVY_PAY, _UPKEEP, _PAYROLL, _INSTALLMENT = range(5)
"""The order in which the accounts take things that fall in one second."""


class Bill(Struct, frozen=True):
    due: Seconds
    ship: Ship
    charge: Charge
    covered: bool


class Runway(Struct, frozen=True):
    bills: list[Bill]
    """The next of each."""
    short_at: Seconds | None
    """When a bill first goes unpaid."""
    default_at: Seconds | None


def next_bills(captain: Captain) -> tuple[Seconds, Credits]:
    """The next date on which anything falls due, and the total."""
    due, total = bills.next_due(captain), 0
    for ship in bills.in_service(captain.id):
        if ship.upkeep_due == due:
            total += upkeep.charge(ship).amount_credits
        if ship.installment_due == due:
            insurance, principal = bills.installment(ship)
            total += insurance.amount_credits + principal.amount_credits
    if captain.payday == due:
        total += sum(p.arrears + payroll.earned(p, due) for p in claimants_of(captain.id))
    return due, total


def forecast(captain: Captain, now: Seconds, pending: Sequence[Pending]) -> Runway:
    """Play the accounts forward. Berths and meals are small, and are left out."""
    books = _Books(captain)
    queue = [(captain.payday, _NAVY_PAY, 0), (captain.payday, _PAYROLL, 0)]
    for index, ship in enumerate(books.ships):
        queue += [(ship.upkeep_due, _UPKEEP, index), (ship.installment_due, _INSTALLMENT, index)]
    # During a lay-up the dates stand still, so they are given as if it ended now.
    away = 0 if captain.laid_up_at is None else now - captain.laid_up_at
    queue = [(due + away, *rest) for due, *rest in queue]  # type: ignore[misc]
    queue += [(each.expected, _INCOME, each.task.payment) for each in pending if each.expected]
    heapq.heapify(queue)
    while queue[0][0] <= now + HORIZON and not (books.default_at and queue[0][0] > now + MONTH):
        due, what, subject = heapq.heappop(queue)
        books.take(due, what, subject, listed=due <= now + MONTH)
        if what != _INCOME:
            heapq.heappush(queue, (due + MONTH, what, subject))
    return Runway(books.bills, books.short_at, books.default_at)


class _Books:
    def __init__(self, captain: Captain) -> None:
        self.ships = bills.in_service(captain.id)
        self.flagship = Ship.get_by_id(captain.ship_id)
        self.issued = navy.issued_command(captain)
        self.funds = journal.funds_of(captain.id)
        self.owed = [ship.principal for ship in self.ships]
        self.lapses = [ship.lapse for ship in self.ships]
        people = claimants_of(captain.id)
        self.wages = sum(p.arrears + payroll.earned(p, captain.payday) for p in people)
        self.monthly_wages = sum(
            p.salary * p.strength for p in people if p.place not in OUT_OF_SERVICE
        )
        self.bills: list[Bill] = []
        self.short_at: Seconds | None = None
        self.default_at: Seconds | None = None

    def take(self, due: Seconds, what: int, subject: int, listed: bool) -> None:
        funds = self.funds
        if what == _INCOME:
            self.funds = Funds(funds.liquid + subject, funds.restricted)
        elif what == _NAVY_PAY and self.issued:
            allowance = max(funds.restricted, navy.service_balance(self.issued))
            self.funds = Funds(funds.liquid + LIEUTENANT_SALARY, allowance)
        elif what == _UPKEEP:
            self._bill(due, self.ships[subject], listed, upkeep.charge(self.ships[subject]))
        elif what == _PAYROLL:
            wages, self.wages = Charge(Kind.PAYROLL, self.wages), self.monthly_wages
            if not self._bill(due, self.flagship, listed, wages):
                spent = self._usable(self.flagship).available(Kind.PAYROLL)
                self._pay(self.flagship, Charge(Kind.PAYROLL, spent))
                self.wages += wages.amount_credits - spent
        elif what == _INSTALLMENT:
            self._installments(due, subject, listed)

    def _installments(self, due: Seconds, index: int, listed: bool) -> None:
        lapse = self.lapses[index]
        if lapse is not Lapse.NONE and not self._installment(due, index, listed):
            self.lapses[index] = Lapse.DEFAULT
            if lapse is Lapse.GRACE:
                self.default_at = self.default_at or due
        elif lapse is Lapse.DEFAULT or self._installment(due, index, listed):
            self.lapses[index] = Lapse.NONE
        else:
            self.lapses[index] = Lapse.GRACE

    def _installment(self, due: Seconds, index: int, listed: bool) -> bool:
        insurance, principal = bills.installment(self.ships[index], self.owed[index])
        paid = self._bill(due, self.ships[index], listed, insurance, principal)
        self.owed[index] -= principal.amount_credits * paid
        return paid

    def _bill(self, due: Seconds, ship: Ship, listed: bool, *charges: Charge) -> bool:
        covered = self._usable(ship).covers(*charges)
        for charge in charges:
            if covered:
                self._pay(ship, charge)
            if listed and charge.amount_credits:
                self.bills.append(Bill(due, ship, charge, covered))
        if not covered:
            self.short_at = self.short_at or due
        return covered

    def _usable(self, ship: Ship) -> Funds:
        return self.funds if ship.title in ISSUED_TITLES else Funds(self.funds.liquid, 0)

    def _pay(self, ship: Ship, charge: Charge) -> None:
        before = self._usable(ship)
        after = before.after(charge)
        drawn = before.restricted - after.restricted
        self.funds = Funds(after.liquid, self.funds.restricted - drawn)
