"""A naval captain's grade, salary, service funds and false receipts.

Rulebook: Finance and title; Career status and naval service.
"""

from msgspec import Struct

from models.money import Account, Ledger, TransactionKind
from models.people import Captain, Career
from models.ships import Ship, Title, fleet_of
from sim.core.facts import Notice, Refusal
from sim.core.tables import read_table
from sim.core.units import MONTH, Credits, Seconds
from sim.core.universe import Universe
from sim.estate.history import record
from sim.estate.starters import operating_month
from sim.legal_orders import filing
from sim.money import debts, finance, journal
from sim.money.journal import Funds
from sim.ships.fitting import fitting

LEAST_BOUNTY = 100
MONTHS_BETWEEN_BOARDS = 6


class Grade(Struct, frozen=True):
    grade: int
    name: str
    points_min: int
    monthly_salary_cr: Credits
    command_max_tons: int | None = None


GRADES = read_table(__file__, "naval_grades", Grade)


class Promoted(Notice):
    grade: str
    salary_credits: Credits


class NotInNavy(Refusal):
    pass


class BeyondServiceFunds(Refusal):
    available_credits: Credits


class ForgeryQuote(Struct, frozen=True):
    ship: Ship
    amount: Credits
    forged: Credits
    """The total forged in this accounting month, including this receipt."""
    detection_percent: int
    """The chance that the audit detects it, if the month's accounts change no further."""


def issued_command(captain: Captain) -> Ship | None:
    """Return the ship that the navy has issued to a captain, or None."""
    if captain.career is not Career.NAVY:
        return None
    return next((s for s in fleet_of(captain.id) if s.title is Title.INSTITUTION_OWNED), None)


def service_balance(ship: Ship) -> Credits:
    """Return the level to which the navy tops up a ship's restricted credit each month."""
    return operating_month(fitting(ship), insured=False, payroll=0)


def after_payday(ship: Ship, funds: Funds) -> Funds:
    """Return what `funds` would be after the next salary and top-up."""
    salary = GRADES[Captain.get_by_id(ship.captain_id).grade].monthly_salary_cr
    return Funds(funds.liquid + salary, max(funds.restricted, service_balance(ship)))


def bounty(forged: Credits) -> Credits:
    return max(2 * forged, LEAST_BOUNTY)


def quote_forgery(captain: Captain, amount: Credits) -> ForgeryQuote:
    assert amount > 0
    ship, ledger = issued_command(captain), Ledger.get_by_id(captain.id)
    if ship is None:
        raise NotInNavy
    if amount > ledger.restricted:
        raise BeyondServiceFunds(ledger.restricted)
    forged = ledger.forged + amount
    percent = finance.detection_percent(forged, ledger.forgeries + 1, ledger.authorized)
    return ForgeryQuote(ship, amount, forged, percent)


def forge(universe: Universe, quote: ForgeryQuote) -> None:
    ledger = Ledger.get_by_id(quote.ship.captain_id)
    accounts = Account.RESTRICTED, Account.LIQUID
    journal.move(
        universe,
        quote.ship,
        accounts,
        kind=TransactionKind.RECEIPT,
        amount=quote.amount,
        memo="false receipt",
    )
    ledger.forged, ledger.forgeries = quote.forged, ledger.forgeries + 1


def audit_receipts(universe: Universe, captain: Captain) -> None:
    """Roll the monthly audit, file a warrant if it finds forgery, and reset the month's totals.

    The captain is not told, and learns of it only if the warrant reaches them.
    """
    ledger = Ledger.get_by_id(captain.id)
    if ledger.forged:
        percent = finance.detection_percent(ledger.forged, ledger.forgeries, ledger.authorized)
        if universe.dice("audit", captain.id).below(100) < percent:
            ship = Ship.get_by_id(captain.ship_id)
            filing.file_warrant(
                universe, ship, "forgery", bounty(ledger.forged), complainant="the navy's auditor"
            )
    ledger.forged = ledger.forgeries = ledger.authorized = 0


def pay_month(universe: Universe, captain: Captain) -> None:
    if ship := issued_command(captain):
        grade = GRADES[captain.grade]
        debts.earn(universe, ship, TransactionKind.SALARY, grade.monthly_salary_cr, grade.name)
        top_up(universe, ship)
        captain.months_served += 1
        if captain.months_served % MONTHS_BETWEEN_BOARDS == 0:
            _hold_promotion_board(universe, captain)


def eligible_grade(points: int) -> Grade:
    return [grade for grade in GRADES if points >= grade.points_min][-1]


def next_board(captain: Captain) -> Seconds:
    """Return when the captain's next promotion board meets."""
    return int(captain.payday + (-1 - captain.months_served) % MONTHS_BETWEEN_BOARDS * MONTH)


def _hold_promotion_board(universe: Universe, captain: Captain) -> None:
    if (grade := eligible_grade(captain.points)).grade > captain.grade:
        captain.grade = grade.grade
        record(universe, captain.id, Promoted(grade.name, grade.monthly_salary_cr))


def top_up(universe: Universe, ship: Ship) -> None:
    spent = service_balance(ship) - journal.funds_of(ship.captain_id).restricted
    journal.post(
        universe,
        ship,
        Account.RESTRICTED,
        kind=TransactionKind.ALLOWANCE,
        amount=max(0, spent),
        memo=ship.name,
    )
