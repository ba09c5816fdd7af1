"""Installments, grace, default and impound. Rulebook: Finance and title."""

from models.money import Account, TransactionKind
from models.ships import PaymentStatus, Ship, Title
from sim.core.facts import Notice, Refusal
from sim.core.units import MONTH, Credits, Seconds
from sim.core.universe import Universe
from sim.estate import bills
from sim.legal_orders import filing
from sim.money import journal
from sim.money.journal import Charge
from sim.players.notices import notify


class NothingOverdue(Refusal):
    pass


class NoLien(Refusal):
    ship: str


class MoreThanOwed(Refusal):
    principal_credits: Credits


class InstallmentMissed(Notice):
    ship: str
    amount_credits: Credits
    default_at: Seconds


class InDefault(Notice):
    ship: str
    amount_credits: Credits


class LienCleared(Notice):
    ship: str


def installment_total(ship: Ship) -> Credits:
    return sum(charge.amount_credits for charge in bills.installment(ship))


def can_pay(ship: Ship) -> bool:
    return journal.funds_for(ship).covers(*bills.installment(ship))


def pass_boundary(universe: Universe, ship: Ship) -> None:
    """Pay the installments that are due, or else move the ship into grace or default."""
    ship.installment_due += MONTH
    lapse = ship.lapse
    if lapse is not PaymentStatus.NONE and not can_pay(ship):
        if lapse is PaymentStatus.GRACE:
            _default(universe, ship)
        return
    if lapse is not PaymentStatus.NONE:
        _pay_installment(universe, ship)
    # Clearing a default puts the next installment a month off; clearing grace does not.
    if lapse is PaymentStatus.DEFAULT:
        return
    if can_pay(ship):
        _pay_installment(universe, ship)
    else:
        ship.lapse = PaymentStatus.GRACE
        missed = InstallmentMissed(ship.name, installment_total(ship), ship.installment_due)
        notify(universe, ship.captain_id, missed)


def _default(universe: Universe, ship: Ship) -> None:
    ship.lapse = PaymentStatus.DEFAULT
    overdue = installment_total(ship)
    notify(universe, ship.captain_id, InDefault(ship.name, overdue))
    filing.file_impound(universe, ship, overdue)


def quote_overdue(ship: Ship, now: Seconds) -> Seconds:
    """Check that the overdue installment can be paid, and return the next one's date."""
    if ship.lapse is PaymentStatus.NONE:
        raise NothingOverdue
    insurance, principal = bills.installment(ship)
    funds = journal.funds_for(ship)
    if not funds.covers(insurance, principal):
        available = funds.liquid + min(funds.restricted, insurance.amount_credits)
        needed = installment_total(ship)
        raise journal.InsufficientFunds("the installment", needed, available, needed - available)
    return int(now + MONTH if ship.lapse is PaymentStatus.DEFAULT else ship.installment_due)


def post_overdue(universe: Universe, ship: Ship, next_due: Seconds) -> None:
    """Pay the overdue installment, and set the next one's date."""
    _pay_installment(universe, ship)
    ship.installment_due = next_due
    bills.reschedule(universe, ship.captain_id)


def _pay_installment(universe: Universe, ship: Ship) -> None:
    insurance, principal = bills.installment(ship)
    journal.pay(universe, ship, insurance, ship.name)
    repay(universe, ship, principal.amount_credits)
    if ship.lapse is not PaymentStatus.NONE:
        ship.lapse = PaymentStatus.NONE
        filing.lift_impound(universe, ship)


def check_repayment(ship: Ship, amount: Credits) -> None:
    if not ship.principal:
        raise NoLien(ship.name)
    if not 0 < amount <= ship.principal:
        raise MoreThanOwed(ship.principal)
    journal.funds_for(ship).after(Charge(TransactionKind.PRINCIPAL, amount))


def repay(universe: Universe, ship: Ship, amount: Credits) -> None:
    if not amount:
        return
    journal.pay(universe, ship, Charge(TransactionKind.PRINCIPAL, amount), ship.name)
    change_lien(universe, ship, TransactionKind.PRINCIPAL, -amount)
    if not ship.principal:
        ship.title = Title.OWNED_CLEAR
        notify(universe, ship.captain_id, LienCleared(ship.name))


def change_lien(universe: Universe, ship: Ship, kind: TransactionKind, amount: Credits) -> None:
    """Add `amount`, which may be negative, to a ship's principal. No cash moves."""
    ship.principal += amount
    journal.post(
        universe, ship, Account.PRINCIPAL, kind=kind, amount=amount, memo=f"lien on {ship.name}"
    )
