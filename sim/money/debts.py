"""Help on credit. House rule: what a captain cannot pay for is repaid from later income."""

from models.money import Account, Ledger, TransactionKind
from models.ships import Ship
from sim.core.units import Credits, ceil_div
from sim.core.universe import Universe
from sim.money import journal
from sim.money.journal import Charge

SURCHARGE_PERCENT = 25
"""The surcharge on an advance, which keeps credit from ever being cheaper than cash."""


def with_surcharge(amount: Credits) -> Credits:
    return amount + ceil_div(amount * SURCHARGE_PERCENT, 100)


def advance(universe: Universe, ship: Ship, amount: Credits, memo: str) -> None:
    """Lend the captain cash, and record the debt with its surcharge.

    The caller must spend the cash at once.
    """
    journal.post(
        universe,
        ship,
        Account.DEFERRED,
        kind=TransactionKind.FINANCING,
        amount=with_surcharge(amount),
        memo=memo,
    )
    journal.post(
        universe, ship, Account.LIQUID, kind=TransactionKind.FINANCING, amount=amount, memo=memo
    )


def debt_for(ship: Ship, price: Credits) -> Credits:
    """Return the debt, with surcharge, for the part of an expense that cannot be paid now."""
    return with_surcharge(_shortfall(ship, price))


def _shortfall(ship: Ship, price: Credits) -> Credits:
    return max(0, price - journal.funds_for(ship).available(TransactionKind.RESCUE))


def cover(universe: Universe, ship: Ship, price: Credits, memo: str) -> None:
    """Lend the captain the part of an expense that their funds do not cover."""
    advance(universe, ship, _shortfall(ship, price), memo)


def pay(universe: Universe, ship: Ship, charge: Charge, memo: str) -> None:
    """Pay a charge, borrowing any shortfall."""
    cover(universe, ship, charge.amount_credits, memo)
    journal.pay(universe, ship, charge, memo)


def withheld(income: Credits, owed: Credits) -> Credits:
    """Return the part of some income that goes to repay a debt: half, up to what is owed."""
    return min(owed, ceil_div(income, 2))


def earn(universe: Universe, ship: Ship, kind: TransactionKind, amount: Credits, memo: str) -> None:
    """Post income, half of which goes to any deferred charges."""
    journal.post(universe, ship, Account.LIQUID, kind=kind, amount=amount, memo=memo)
    repaid = withheld(amount, Ledger.get_by_id(ship.captain_id).deferred)
    for account in (Account.LIQUID, Account.DEFERRED):
        journal.post(
            universe, ship, account, kind=TransactionKind.REPAYMENT, amount=-repaid, memo=memo
        )
