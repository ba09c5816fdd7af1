"""Commands to show balances and coming bills, pay liens, and forge naval receipts."""

from collections import Counter
from itertools import groupby
from typing import Annotated

from msgspec import Struct

from models.money import Ledger, TransactionKind, latest_valuations
from models.people import claimants_of
from models.ships import PaymentStatus, Ship
from shell.arguments.ships import find_ship, ship_argument
from shell.context import Context
from shell.screen.chart import show_chart
from shell.screen.figures import money
from shell.screen.page import Page, Style
from shell.screen.result import Change, Result
from shell.syntax.declaration import ACTIVE, Proposal, command
from shell.syntax.kinds import Money
from sim.advice.income import pending_income
from sim.advice.runway import HORIZON, forecast, next_bills, shortfall
from sim.core.units import DAY, MONTH, Credits, Seconds
from sim.estate import accounting, bills, mortgage, navy
from sim.estate.starters import LIEUTENANT_SALARY
from sim.money.journal import Charge, funds_of
from sim.ships import berth, consumption
from sim.worlds import atlas

CHART_MONTHS = 59
_LABEL_WIDTH = 11


class PendingPay(Struct, frozen=True):
    task: str
    office: str
    amount_credits: Credits
    expected_at: Seconds | None


class BillRow(Struct, frozen=True):
    due_at: Seconds
    kind: TransactionKind
    ship_name: str
    amount_credits: Credits
    covered: bool


class OverdueRow(Struct, frozen=True):
    ship_name: str
    lapse: PaymentStatus
    amount_credits: Credits


class Worth(Struct, frozen=True):
    time: Seconds
    amount_credits: Credits


class Accounts(Result, frozen=True):
    rows_field = "bills"
    cash_credits: Credits
    restricted_credits: Credits
    reserved_credits: Credits
    principal_credits: Credits
    deferred_credits: Credits
    arrears_credits: Credits
    pending_credits: Credits
    pending: list[PendingPay]
    bills: list[BillRow]
    """The bills of the next 30 days."""
    salary_at: Seconds | None
    """The navy's next payday, or None if the captain has no naval command."""
    overdue: list[OverdueRow]
    laid_up: bool
    cash_ends_at: Seconds | None
    """When a bill first goes unpaid, with no new work. None if not within five years."""
    default_at: Seconds | None
    fuel_ends_at: Seconds | None
    food_ends_at: Seconds | None
    net_worth_credits: Credits
    history: list[Worth]

    def show(self, page: Page) -> None:
        self._show_verdict(page)
        page.field("Cash", money(self.cash_credits), _LABEL_WIDTH)
        for label, amount, meaning in (
            ("Restricted", self.restricted_credits, "for ship's expenses"),
            ("Reserved", self.reserved_credits, "for collateral, tariff or treatment"),
            ("Principal", self.principal_credits, "on lien"),
            ("Deferred", self.deferred_credits, "on credit, repaid from half your income"),
            ("Arrears", self.arrears_credits, "of wages"),
        ):
            if amount:
                page.field(label, f"{money(amount)} {meaning}", _LABEL_WIDTH)
        self._show_dates(page)
        self._show_stores(page)
        page.field("Net worth", money(self.net_worth_credits), _LABEL_WIDTH)
        if len(self.history) > 1:
            page.blank()
            amounts = [each.amount_credits for each in self.history] + [self.net_worth_credits]
            first = self.history[1 - show_chart(page, amounts, money)]
            page.say(f"Net worth each month since day {first.time // DAY}, and now.")

    def _show_verdict(self, page: Page) -> None:
        moment = page.calendar.moment
        for each in self.overdue:
            remedy = "accounts pay" + (
                ", or bankruptcy" if each.lapse is PaymentStatus.DEFAULT else ""
            )
            owed = f"{money(each.amount_credits)} overdue"
            page.warn(f"{each.ship_name} is in {each.lapse}, with {owed}. See: {remedy}")
        if self.laid_up:
            page.say("You are laid up. These dates are as if you ended that now.")
        if self.cash_ends_at is None:
            return page.say(
                f"Your funds cover the bills for {HORIZON // MONTH} months.", Style.GOOD
            )
        outcomes = [f"miss a payment {moment(self.cash_ends_at)}"]
        if self.default_at:
            if self.default_at <= self.cash_ends_at:
                outcomes.clear()
            outcomes.append(f"default {moment(self.default_at)}")
        if all(bill.covered for bill in self.bills):
            return page.say(f"Left idle, you {', and '.join(outcomes)}.")
        return page.warn(f"As things stand you {', and '.join(outcomes)}.")

    def _show_dates(self, page: Page) -> None:
        """Show pay in the mail, salary and bills, in order of date."""
        moment, lines = page.calendar.moment, []
        for (due, office), total in _totals(self.pending).items():
            when = f"about {moment(due)}" if due else "once a carrier can reach you"
            lines.append((due or 0, "Pending", f"{money(total)} from {office}, {when}"))
        if self.salary_at:
            salary = f"{money(LIEUTENANT_SALARY)} {moment(self.salary_at)}"
            lines.append((self.salary_at, "Salary", f"{salary}, with the ship's credit made up"))
        for due, group in groupby(self.bills, lambda bill: bill.due_at):
            due_together = list(group)
            total = sum(bill.amount_credits for bill in due_together)
            met, short = (
                ", ".join(
                    dict.fromkeys(bill.kind for bill in due_together if bill.covered is covered)
                )
                for covered in (True, False)
            )
            kinds = "; ".join(filter(None, (met, short and f"too little for {short}")))
            lines.append((due, "Bills", f"{money(total)} due {moment(due)}: {kinds}"))
        for _, label, text in sorted(lines, key=lambda line: line[0]):
            page.field(label, text, _LABEL_WIDTH)

    def _show_stores(self, page: Page) -> None:
        moment, fuel, food = page.calendar.moment, self.fuel_ends_at, self.food_ends_at
        page.field("Fuel", f"to {moment(fuel)}" if fuel else "none is being burnt", _LABEL_WIDTH)
        # A ship that burns no fuel is at a berth, where the crew eat ashore.
        ashore = "" if fuel else ", while the crew eat ashore"
        page.field(
            "Food", f"to {moment(food)}{ashore}" if food else "none is being eaten", _LABEL_WIDTH
        )


def _totals(pending: list[PendingPay]) -> Counter[tuple[Seconds | None, str]]:
    """Total the pay in the mail for each pair of expected time and paying office."""
    totals: Counter[tuple[Seconds | None, str]] = Counter()
    for each in pending:
        totals[each.expected_at, each.office] += each.amount_credits
    return totals


@command("accounts", topic="Money", example="accounts")
def accounts(context: Context) -> Accounts:
    """Show your bills, your pay in the mail, and how long you can last.

    Bills are paid by themselves, every 30 game days. The dates count on pay in the mail, by
    the carriers' timetable, and on no new work. Net worth counts ships at cost.
    """
    captain, ship, now = context.captain, context.ship, context.now
    ledger = Ledger.get_by_id(captain.id)
    pending = pending_income(ship, now)
    projected = forecast(captain, now, pending)
    payday = _payday(context)
    return Accounts(
        cash_credits=ledger.liquid,
        restricted_credits=ledger.restricted,
        reserved_credits=ledger.reserved,
        principal_credits=ledger.principal,
        deferred_credits=ledger.deferred,
        arrears_credits=sum(person.arrears for person in claimants_of(captain.id)),
        pending_credits=sum(each.task.earned for each in pending),
        pending=[
            PendingPay(p.task.code, atlas.system(p.task.origin_id).name, p.task.earned, p.expected)
            for p in pending
        ],
        bills=[
            BillRow(b.due, b.charge.kind, b.ship.name, b.charge.amount_credits, b.covered)
            for b in projected.bills
        ],
        salary_at=payday if navy.issued_command(captain) else None,
        overdue=[
            OverdueRow(each.name, each.lapse, mortgage.installment_total(each))
            for each in _overdue_ships(context)
        ],
        laid_up=captain.laid_up_at is not None,
        cash_ends_at=projected.short_at,
        default_at=projected.default_at,
        fuel_ends_at=consumption.fuel_ends(ship, now),
        food_ends_at=consumption.food_ends(ship),
        net_worth_credits=accounting.net_worth(captain.id),
        history=[Worth(*row) for row in reversed(latest_valuations(captain.id, CHART_MONTHS))],
    )


def _payday(context: Context) -> Seconds:
    """Return the captain's next payday, put off by the time spent laid up so far."""
    captain, now = context.captain, context.now
    return int(captain.payday + now - berth.billing_time(captain.id, now))


def _overdue_ships(context: Context) -> list[Ship]:
    return [
        ship
        for ship in bills.in_service(context.captain.id)
        if ship.lapse is not PaymentStatus.NONE
    ]


class Installment(Change, frozen=True):
    ship_name: str
    amount_credits: Credits
    next_due_at: Seconds

    def describe(self, page: Page, will: str) -> None:
        page.say(
            f"{money(self.amount_credits)} {will} bring {self.ship_name} up to date. "
            f"The next installment is due {page.calendar.moment(self.next_due_at)}."
        )


@command("accounts pay", topic="Money", example="accounts pay")
def pay(
    context: Context,
    ship: Annotated[str | None, ship_argument("by default, the first that is overdue")] = None,
) -> Proposal[Installment]:
    """Post an overdue installment.

    A missed one has a month's grace; then the ship is in default, and the lender files to
    impound it. One installment clears that, and the next is due a month later.
    """
    owing = find_ship(context, ship) if ship else next(iter(_overdue_ships(context)), context.ship)
    due = mortgage.quote_overdue(owing, context.now)
    result = Installment(owing.name, mortgage.installment_total(owing), due)
    terms = owing.id, owing.lapse, result.amount_credits
    return Proposal(result, lambda: mortgage.post_overdue(context.universe, owing, due), terms)


class Repayment(Result, frozen=True):
    ship_name: str
    amount_credits: Credits
    principal_credits: Credits
    shortfall_credits: Credits
    """How far the funds that are left would fall short of the next bills."""

    def show(self, page: Page) -> None:
        left = f"a lien of {money(self.principal_credits)}" if self.principal_credits else "no lien"
        page.say(f"Paying {money(self.amount_credits)} leaves {left} on {self.ship_name}.")
        page.say("It cannot be drawn again, and does not put off the next installment.")
        if self.shortfall_credits:
            page.warn(f"That leaves you {money(self.shortfall_credits)} short of your next bills.")

    def done(self, page: Page) -> None:
        page.say("Paid.")


@command("accounts repay", topic="Money", confirm=True, example="accounts repay 50,000")
def repay(
    context: Context,
    amount: Annotated[Credits, Money("from your cash")],
    ship: Annotated[str | None, ship_argument("by default, the one you command")] = None,
) -> Proposal[Repayment]:
    """Pay down a lien ahead of time.

    The monthly principal stays the same, and ends sooner.
    """
    owing = find_ship(context, ship)
    mortgage.check_repayment(owing, amount)
    captain, left = context.captain, owing.principal - amount
    funds = funds_of(captain.id)
    due, total = next_bills(captain)
    if owing.installment_due == due:
        before, after = (bills.installment(owing, owed)[1] for owed in (owing.principal, left))
        total -= before.amount_credits - after.amount_credits
    short = shortfall(captain, funds.after(Charge(TransactionKind.PRINCIPAL, amount)), total)
    result = Repayment(owing.name, amount, left, short)
    terms = owing.id, amount, left
    return Proposal(result, lambda: mortgage.repay(context.universe, owing, amount), terms)


class Forgery(Result, frozen=True):
    amount_credits: Credits
    forged_credits: Credits
    detection_percent: int
    bounty_credits: Credits
    audit_at: Seconds

    def show(self, page: Page) -> None:
        page.say(f"This moves {money(self.amount_credits)} of the navy's money into your cash.")
        page.warn(
            f"As the books stand, the audit {page.calendar.moment(self.audit_at)} has a "
            f"{self.detection_percent}% chance of finding your {money(self.forged_credits)} of "
            f"false receipts, and filing a warrant with a bounty of {money(self.bounty_credits)}."
        )

    def done(self, page: Page) -> None:
        page.say("The receipt is filed.")


@command("accounts forge", topic="Money", when=ACTIVE, confirm=True, example="accounts forge 500")
def forge(
    context: Context, amount: Annotated[Credits, Money("up to the service balance")]
) -> Proposal[Forgery]:
    """Forge a naval expense receipt, and pocket it.

    The month's audit is likelier to find more receipts, larger ones, and those that few real
    expenses cover. You learn of a warrant only when it reaches you.
    """
    quote = navy.quote_forgery(context.captain, amount)
    bounty, audit = navy.bounty(quote.forged), context.captain.payday
    result = Forgery(amount, quote.forged, quote.detection_percent, bounty, audit)
    return Proposal(result, lambda: navy.forge(context.universe, quote))
