"""The check that a captain's cash will meet the bills that fall due before a voyage's pay."""

from msgspec import Struct

from models.money import Ledger
from models.people import Captain
from models.ships import ISSUED_TITLES
from sim.advice import runway
from sim.advice.income import pending_income
from sim.core.units import MONTH, Credits, Seconds
from sim.flight_plans.quote import PlanQuote
from sim.money import debts


class BillsBeforePay(Struct, frozen=True):
    due_at: Seconds
    """The date of the first bill that cash would not meet, or else of the first bill."""
    amount_credits: Credits
    """The total due up to that date or, if cash meets it all, up to the pay."""
    shortfall_credits: Credits


def bills_before(quote: PlanQuote, paid_at: Seconds) -> BillsBeforePay | None:
    """Return the bills that fall due before `paid_at` and any shortfall, or None if none do.

    Pay that is already in the mail counts as income, but new work does not. Later months are
    assumed to repeat the next month's bills.
    """
    ship, now = quote.start.ship, quote.start.began
    pending = pending_income(ship, now)
    owed: dict[Seconds, Credits] = {}
    for bill in runway.forecast(Captain.get_by_id(ship.captain_id), now, pending).bills:
        # An issued ship's bills are met from restricted credit, and not from a voyage's pay.
        if not (bill.covered and bill.ship.title in ISSUED_TITLES):
            for due in range(bill.due, paid_at, MONTH):
                owed[due] = owed.get(due, 0) + bill.charge.amount_credits
    deferred, total = Ledger.get_by_id(ship.captain_id).deferred, 0
    for due, amount in sorted(owed.items()):
        total += amount
        income = sum(p.task.earned for p in pending if p.expected and p.expected <= due)
        cash = _cash_at(quote, due) + income - debts.withheld(income, deferred)
        if total > cash:
            return BillsBeforePay(due, total, total - cash)
    return BillsBeforePay(min(owed), total, shortfall_credits=0) if owed else None


def _cash_at(quote: PlanQuote, time: Seconds) -> Credits:
    done = (quoted.after for quoted in reversed(quote.steps) if quoted.after.now <= time)
    return next(done, quote.start).funds.liquid
