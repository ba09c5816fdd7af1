"""Whether the cash left by a voyage meets the bills that fall before its pay."""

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
    """The first that cash would not meet, or else the first."""
    amount_credits: Credits
    """All that falls due up to then, or up to the pay if cash meets it all."""
    shortfall_credits: Credits


def bills_before(quote: PlanQuote, paid_at: Seconds) -> BillsBeforePay | None:
    """It counts pay already in the mail, and no new work. Later months repeat the next."""
    ship, now = quote.start.ship, quote.start.began
    pending = pending_income(ship, now)
    owed: dict[Seconds, Credits] = {}
    for bill in runway.forecast(Captain.get_by_id(ship.captain_id), now, pending).bills:
        # Restricted credit, which a voyage's pay is no part of, meets an issued ship's bills.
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
    return BillsBeforePay(min(owed), total, 0) if owed else None


def _cash_at(quote: PlanQuote, time: Seconds) -> Credits:
    done = (quoted.after for quoted in reversed(quote.steps) if quoted.after.now <= time)
    return next(done, quote.start).funds.liquid
