"""The journal, through which every movement of money passes. Rulebook: Finance and title."""

import functools

from msgspec import Struct

from models.money import Account, JournalEntry, Ledger, TransactionKind
from models.ships import ISSUED_TITLES, Ship
from sim.core.facts import Refusal
from sim.core.units import Credits
from sim.core.universe import Universe

SHIP_EXPENSES = frozenset(
    {
        TransactionKind.FUEL,
        TransactionKind.PROVISIONS,
        TransactionKind.BERTHING,
        TransactionKind.TAPE,
        TransactionKind.INSURANCE,
        TransactionKind.UPKEEP,
        TransactionKind.PAYROLL,
        TransactionKind.MEDICAL,
        TransactionKind.YARD,
        TransactionKind.RESCUE,
        TransactionKind.AMMUNITION,
    }
)
"""The expenses that restricted operating credit may pay. It is spent on them before cash."""


class InsufficientFunds(Refusal):
    kind: str
    needed_credits: Credits
    available_credits: Credits
    shortfall_credits: Credits


class Charge(Struct, frozen=True):
    kind: TransactionKind
    amount_credits: Credits


class Funds(Struct, frozen=True):
    """The cash and restricted credit that can be spent. Pending income is never included."""

    liquid: Credits
    restricted: Credits

    def available(self, kind: TransactionKind) -> Credits:
        return self.liquid + (self.restricted if kind in SHIP_EXPENSES else 0)

    def covers(self, *charges: Charge) -> bool:
        try:
            functools.reduce(Funds.after, charges, self)
        except InsufficientFunds:
            return False
        return True

    def defers(self, charge: Charge) -> bool:
        """Return whether a charge is put on credit in full.

        House rule: that applies to brokerage beyond the cash, or a penniless captain could never
        earn.
        """
        return charge.kind is TransactionKind.BROKERAGE and charge.amount_credits > self.liquid

    def after(self, charge: Charge) -> Funds:
        """Return the funds left after a charge, or raise `InsufficientFunds`."""
        amount = charge.amount_credits
        assert amount >= 0
        available = self.available(charge.kind)
        if self.defers(charge):
            return self
        if amount > available:
            raise InsufficientFunds(charge.kind, amount, available, amount - available)
        drawn = min(amount, available - self.liquid)
        return Funds(self.liquid - (amount - drawn), self.restricted - drawn)


def funds_of(captain_id: int) -> Funds:
    ledger = Ledger.get_by_id(captain_id)
    return Funds(ledger.liquid, ledger.restricted)


def funds_for(ship: Ship) -> Funds:
    """Return the funds that can be spent on a ship.

    They include restricted credit only for a sponsor's or navy's ship.
    """
    ledger = Ledger.get_by_id(ship.captain_id)
    return Funds(ledger.liquid, ledger.restricted if ship.title in ISSUED_TITLES else 0)


def pay(universe: Universe, ship: Ship, charge: Charge, memo: str) -> None:
    """Pay a charge from any restricted credit that applies, and then from cash."""
    before = funds_for(ship)
    assert not before.defers(charge)
    after = before.after(charge)
    kind = charge.kind
    if drawn := before.restricted - after.restricted:
        Ledger.get_by_id(ship.captain_id).authorized += drawn
        post(universe, ship, Account.RESTRICTED, kind=kind, amount=-drawn, memo=memo)
    post(universe, ship, Account.LIQUID, kind=kind, amount=after.liquid - before.liquid, memo=memo)


def move(
    universe: Universe,
    ship: Ship,
    accounts: tuple[Account, Account],
    *,
    kind: TransactionKind,
    amount: Credits,
    memo: str,
) -> None:
    """Move credits from one of a captain's accounts to another."""
    post(universe, ship, accounts[0], kind=kind, amount=-amount, memo=memo)
    post(universe, ship, accounts[1], kind=kind, amount=amount, memo=memo)


def post(
    universe: Universe,
    ship: Ship,
    account: Account,
    *,
    kind: TransactionKind,
    amount: Credits,
    memo: str,
) -> None:
    """Change one balance of the ship's captain, and record the change with its result."""
    if amount == 0:
        return
    ledger = Ledger.get_by_id(ship.captain_id)
    balance = getattr(ledger, account) + amount
    assert balance >= 0
    setattr(ledger, account, balance)
    ledger.entries += 1
    JournalEntry.create(
        ledger_id=ledger.id,
        number=ledger.entries,
        time=universe.now,
        account=account,
        kind=kind,
        amount=amount,
        balance=balance,
        ship_id=ship.id,
        memo=memo,
    )
