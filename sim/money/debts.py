"""House rule: help that a captain cannot pay for is had on credit, and repaid from income."""

from models.money import Account, Ledger, TransactionKind
from models.ships import Ship
from sim.core.units import Credits, ceil_div
from sim.core.universe import Universe
from sim.money import journal
from sim.money.journal import Charge

SURCHARGE_PERCENT = 25
"""So that credit is never the cheaper way."""


def with_surcharge(amount: Credits) -> Credits:
    return amount + ceil_div(amount * SURCHARGE_PERCENT, 100)


def advance(universe: Universe, ship: Ship, amount: Credits, memo: str) -> None:
    """The caller spends it at once."""
    journal.post(
        universe, ship, Account.DEFERRED, TransactionKind.FINANCING, with_surcharge(amount), memo
    )
    journal.post(universe, ship, Account.LIQUID, TransactionKind.FINANCING, amount, memo)


def debt_for(ship: Ship, price: Credits) -> Credits:
    """What would be owed for the part of a ship's expense that cannot be paid now."""
    return with_surcharge(_shortfall(ship, price))


def _shortfall(ship: Ship, price: Credits) -> Credits:
    return max(0, price - journal.funds_for(ship).available(TransactionKind.RESCUE))


def cover(universe: Universe, ship: Ship, price: Credits, memo: str) -> None:
    """Advance what is lacking for an expense."""
    advance(universe, ship, _shortfall(ship, price), memo)


def pay(universe: Universe, ship: Ship, charge: Charge, memo: str) -> None:
    cover(universe, ship, charge.amount_credits, memo)
    journal.pay(universe, ship, charge, memo)


def withheld(income: Credits, owed: Credits) -> Credits:
    return min(owed, ceil_div(income, 2))


def earn(universe: Universe, ship: Ship, kind: TransactionKind, amount: Credits, memo: str) -> None:
    """Post income, half of which goes to any deferred charges."""
    journal.post(universe, ship, Account.LIQUID, kind, amount, memo)
    repaid = withheld(amount, Ledger.get_by_id(ship.captain_id).deferred)
    for account in (Account.LIQUID, Account.DEFERRED):
        journal.post(universe, ship, account, TransactionKind.REPAYMENT, -repaid, memo)
