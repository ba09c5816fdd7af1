"""The bills ahead, and how long the money lasts if the captain earns nothing more."""

import heapq
from collections.abc import Iterator, Sequence

from msgspec import Struct

from models.money import Ledger, TransactionKind
from models.people import OUT_OF_SERVICE, Captain, Person, PersonPlace, claimants_of
from models.rows import until_written
from models.ships import ISSUED_TITLES, PaymentStatus, Phase, Ship, ShipState, fleet_of
from sim.advice.income import Pending
from sim.core.units import DAY, MONTH, Credits, Seconds
from sim.crew import payroll
from sim.estate import bills, navy
from sim.estate.starters import LIEUTENANT_SALARY
from sim.money import debts, finance, journal
from sim.money.journal import Charge, Funds
from sim.ships import consumption, stores, upkeep
from sim.ships.fitting import fitting
from sim.yards import jobs

HORIZON: Seconds = 60 * MONTH
_INCOME, _NAVY_PAY, _UPKEEP, _PAYROLL, _INSTALLMENT, _MEAL = range(6)
"""The kinds of entry in a forecast, in the order in which those of one second are settled."""


class Bill(Struct, frozen=True):
    due: Seconds
    ship: Ship
    charge: Charge
    covered: bool


class Runway(Struct, frozen=True):
    bills: list[Bill]
    """The bills of the next month."""
    short_at: Seconds | None
    """When a bill first goes unpaid, or None if none does within `HORIZON`."""
    default_at: Seconds | None
    """When a ship's loan first goes into default, or None if none does within `HORIZON`."""


def _falling_due(captain: Captain, due: Seconds) -> Iterator[tuple[int, Credits]]:
    """Yield the ship's id and the amount of each bill that falls due at this time."""
    for ship in bills.in_service(captain.id):
        if ship.upkeep_due == due:
            yield ship.id, finance.monthly_upkeep(ship.price)
        if ship.installment_due == due:
            insurance, principal = bills.installment(ship)
            yield ship.id, insurance.amount_credits + principal.amount_credits
    if captain.payday == due:
        for person in claimants_of(captain.id):
            yield person.ship_id, person.arrears + payroll.earned(person, due)


@until_written(Captain, Ship, Person)
def next_bills(captain: Captain, /) -> tuple[Seconds, Credits]:
    """Return the next date on which any bill falls due, and the total due then."""
    due = bills.next_due(captain)
    if total := sum(amount for _, amount in _falling_due(captain, due)):
        return due, total
    # Skip a payday on which there are no wages to pay.
    due = min(min(ship.upkeep_due, ship.installment_due) for ship in bills.in_service(captain.id))
    return due, sum(amount for _, amount in _falling_due(captain, due))


def daily_bills(captain: Captain) -> Credits:
    """Return one game day's share of upkeep, installments and wages."""
    ships = bills.in_service(captain.id)
    month = sum(finance.monthly_upkeep(ship.price) for ship in ships)
    month += sum(each.amount_credits for ship in ships for each in bills.installment(ship))
    people = (p for p in claimants_of(captain.id) if p.place not in OUT_OF_SERVICE)
    return (month + sum(person.salary * person.strength for person in people)) * DAY // MONTH


def shortfall(captain: Captain, funds: Funds, total: Credits) -> Credits:
    """Return how far these funds and any navy pay fall short of the `total` from `next_bills`."""
    if total <= funds.liquid:
        return 0
    due, _ = next_bills(captain)
    if captain.payday <= due and (issued := navy.issued_command(captain)):
        funds = navy.after_payday(issued, funds)
    allowed = sum(amount for ship_id, amount in _falling_due(captain, due) if _is_issued(ship_id))
    return max(0, total - funds.liquid - min(funds.restricted, allowed))


def _is_issued(ship_id: int) -> bool:
    return Ship.get_by_id(ship_id).title in ISSUED_TITLES


def forecast(captain: Captain, now: Seconds, pending: Sequence[Pending]) -> Runway:
    """Project a captain's accounts forward. Berths are paid only on leaving, so are left out."""
    # During a lay-up the dates stand still, so they are given as if it ended now.
    away = 0 if captain.laid_up_at is None else now - captain.laid_up_at
    accounts = _Accounts(captain, away, listed_until=now + MONTH)
    queue = [(captain.payday + away, _NAVY_PAY, 0), (captain.payday + away, _PAYROLL, 0)]
    for index, ship in enumerate(accounts.ships):
        upkeep_due, installment_due = ship.upkeep_due + away, ship.installment_due + away
        if ship.standing is ShipState.BUILDING and (job := jobs.job_of(ship)):
            upkeep_due = installment_due = job.ends + MONTH
        queue += [(upkeep_due, _UPKEEP, index), (installment_due, _INSTALLMENT, index)]
    queue += [(each.expected, _INCOME, each.task.earned) for each in pending if each.expected]
    aboard = Person.get_by_id(captain.person_id).place is PersonPlace.ABOARD
    if aboard and accounts.flagship.phase is Phase.DOCKED:
        larder_days = consumption.provisions_at(accounts.flagship, now)
        queue.append(((now // DAY + larder_days + 1) * DAY, _MEAL, 0))
    heapq.heapify(queue)
    while queue[0][0] <= (accounts.listed_until if accounts.default_at else now + HORIZON):
        due, kind, subject = heapq.heappop(queue)
        if again := accounts.settle(due, kind, subject):
            heapq.heappush(queue, (due + again, kind, subject))
    return Runway(accounts.bills, accounts.short_at, accounts.default_at)


class _Accounts:
    """A copy of a captain's accounts, which a forecast settles entry by entry."""

    def __init__(self, captain: Captain, away: Seconds, listed_until: Seconds) -> None:
        self.listed_until = listed_until
        self.ships = fleet_of(captain.id)
        self.flagship = Ship.get_by_id(captain.ship_id)
        self.berthed_at = self.flagship.berthed_at + away
        self.meal_price = stores.ashore_meal_price(fitting(self.flagship))
        self.issued = navy.issued_command(captain)
        self.funds = journal.funds_of(captain.id)
        self.deferred = Ledger.get_by_id(captain.id).deferred
        self.owed = [ship.principal for ship in self.ships]
        self.lapses = [ship.lapse for ship in self.ships]
        # Both are indexed by whether the ship is issued, since restricted credit can pay those.
        self.wages, self.monthly_wages = [0, 0], [0, 0]
        for person in claimants_of(captain.id):
            issued = _is_issued(person.ship_id)
            self.wages[issued] += person.arrears + payroll.earned(person, captain.payday)
            if person.place not in OUT_OF_SERVICE:
                self.monthly_wages[issued] += person.salary * person.strength
        self.bills: list[Bill] = []
        self.short_at: Seconds | None = None
        self.default_at: Seconds | None = None

    def settle(self, due: Seconds, kind: int, subject: int) -> Seconds | None:
        """Settle one entry, and return the time until it recurs, or None if it does not.

        `subject` is the amount for income, and the ship's index for upkeep or an installment.
        """
        if kind == _INCOME:
            self.funds = Funds(self.funds.liquid + subject, self.funds.restricted)
            self._withhold(subject)
            return None
        if kind == _MEAL:
            return self._meals(due)
        if kind == _NAVY_PAY and self.issued:
            self.funds = navy.after_payday(self.issued, self.funds)
            self._withhold(LIEUTENANT_SALARY)
        elif kind == _UPKEEP:
            self._bill(due, self.ships[subject], upkeep.charge(self.ships[subject]))
        elif kind == _PAYROLL:
            self._payroll(due)
        elif kind == _INSTALLMENT:
            self._installments(due, subject)
        return MONTH

    def _withhold(self, income: Credits) -> None:
        repaid = debts.withheld(income, self.deferred)
        self.funds = Funds(self.funds.liquid - repaid, self.funds.restricted)
        self.deferred -= repaid

    def _meals(self, due: Seconds) -> Seconds | None:
        cash, price, batch = self.funds.liquid, self.meal_price, consumption.IDLE_MEALS
        if cash < price:
            return None
        meals = batch if due - self.berthed_at > MONTH and cash >= batch * price else 1
        self.funds = Funds(cash - meals * price, self.funds.restricted)
        return meals * DAY

    def _payroll(self, due: Seconds) -> None:
        total, funds = sum(self.wages), self.funds
        drawn = min(funds.restricted, self.wages[True])
        rest = self.wages[False], self.wages[True] - drawn
        paid = finance.shares(funds.liquid, rest)
        self.funds = Funds(funds.liquid - sum(paid), funds.restricted - drawn)
        self.wages = [self.monthly_wages[i] + rest[i] - paid[i] for i in range(2)]
        self._note(
            due, self.flagship, sum(paid) == sum(rest), Charge(TransactionKind.PAYROLL, total)
        )

    def _installments(self, due: Seconds, index: int) -> None:
        lapse = self.lapses[index]
        if lapse is not PaymentStatus.NONE and not self._installment(due, index):
            self.lapses[index] = PaymentStatus.DEFAULT
            if lapse is PaymentStatus.GRACE:
                self.default_at = self.default_at or due
        elif lapse is PaymentStatus.DEFAULT or self._installment(due, index):
            self.lapses[index] = PaymentStatus.NONE
        else:
            self.lapses[index] = PaymentStatus.GRACE

    def _installment(self, due: Seconds, index: int) -> bool:
        insurance, principal = bills.installment(self.ships[index], self.owed[index])
        paid = self._bill(due, self.ships[index], insurance, principal)
        if paid:
            self.owed[index] -= principal.amount_credits
        return paid

    def _bill(self, due: Seconds, ship: Ship, *charges: Charge) -> bool:
        """Pay all of these charges or none, and return whether they were paid."""
        barred = 0 if ship.title in ISSUED_TITLES else self.funds.restricted
        usable = Funds(self.funds.liquid, self.funds.restricted - barred)
        if covered := usable.covers(*charges):
            for charge in charges:
                usable = usable.after(charge)
            self.funds = Funds(usable.liquid, usable.restricted + barred)
        self._note(due, ship, covered, *charges)
        return covered

    def _note(self, due: Seconds, ship: Ship, covered: bool, *charges: Charge) -> None:
        if due <= self.listed_until:
            self.bills += [
                Bill(due, ship, each, covered) for each in charges if each.amount_credits
            ]
        if not covered:
            self.short_at = self.short_at or due
