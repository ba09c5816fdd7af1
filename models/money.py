"""Balances and the journal that explains them."""

import enum

from peewee import BigIntegerField, Query, TextField

from models.rows import EnumField, Row, matches, refers_to, select_tuples, stream_tuples


class Account(enum.StrEnum):
    """The value is also the ledger's column."""

    LIQUID = "liquid"
    """Cash that can be spent on anything."""
    RESTRICTED = "restricted"
    """Operating credit, which pays only for the expenses of an issued ship."""
    RESERVED = "reserved"
    """Cash that is set aside, as for collateral, tariffs or medical care."""
    PRINCIPAL = "principal"
    """The debt that is secured on the captain's ships."""
    DEFERRED = "deferred"
    """The debt for rescues, and for stores bought on credit."""


class TransactionKind(enum.StrEnum):
    """The transaction class."""

    OPENING = "opening"
    FINANCING = "financing"
    FUEL = "fuel"
    PROVISIONS = "provisions"
    BERTHING = "berthing"
    TAPE = "tape"
    MEAL = "meal"
    BROKERAGE = "brokerage"
    TASK_INCOME = "task_income"
    TASK_PENALTY = "task_penalty"
    PRINCIPAL = "principal"
    INSURANCE = "insurance"
    UPKEEP = "upkeep"
    PAYROLL = "payroll"
    SALARY = "salary"
    ALLOWANCE = "allowance"
    RECEIPT = "receipt"
    MEDICAL = "medical"
    HOLD = "hold"
    RELEASE = "release"
    YARD = "yard"
    SHIP_PURCHASE = "ship_purchase"
    SHIP_SALE = "ship_sale"
    LIQUIDATION = "liquidation"
    RESCUE = "rescue"
    REPAYMENT = "repayment"
    ASSISTANCE = "assistance"
    MAIL = "mail"
    POSTAGE = "postage"
    AWARD = "award"
    CARGO_PURCHASE = "cargo_purchase"
    CARGO_SALE = "cargo_sale"
    TARIFF = "tariff"
    PERMIT = "permit"
    FINE = "fine"
    AMMUNITION = "ammunition"
    SALVAGE = "salvage"
    COMMISSION = "commission"
    PRIZE = "prize"
    CREW_SHARE = "crew_share"
    BOUNTY = "bounty"


class Ledger(Row):
    """A captain's balances in credits, one for each `Account`. `id` is the captain's."""

    liquid = BigIntegerField(default=0)
    restricted = BigIntegerField(default=0)
    reserved = BigIntegerField(default=0)
    principal = BigIntegerField(default=0)
    deferred = BigIntegerField(default=0)
    entries = BigIntegerField(default=0)
    """The number of the latest journal entry."""
    # The next audit of restricted credit looks at these three, which count from the last one.
    authorized = BigIntegerField(default=0)
    """The restricted credit that was spent properly, in credits."""
    forged = BigIntegerField(default=0)
    """The restricted credit that was drawn by forgery, in credits."""
    forgeries = BigIntegerField(default=0)
    """The number of forgeries."""


class JournalEntry(Row):
    """One change to one of a captain's balances."""

    ledger_id = BigIntegerField(constraints=refers_to("ledger"))
    number = BigIntegerField()
    """Its position in the captain's journal, counted from 1."""
    time = BigIntegerField()
    """The game second at which it was posted."""
    account = EnumField(Account)
    kind = EnumField(TransactionKind)
    amount = BigIntegerField()
    """The change in the account's balance, in credits."""
    balance = BigIntegerField()
    """The account's balance after the change, in credits."""
    ship_id = BigIntegerField(constraints=refers_to("ship"))
    memo = TextField()

    class Meta:
        indexes = ((("ledger_id", "number"), True),)


class Valuation(Row):
    """A captain's net worth as an accounting month ended."""

    ledger_id = BigIntegerField(index=True, constraints=refers_to("ledger"))
    time = BigIntegerField()
    """The game second at which it was taken."""
    amount = BigIntegerField()
    """The net worth, in credits."""


@select_tuples
def latest_valuations(ledger_id: int, most: int, /) -> Query:
    """Return the time and amount of up to `most` of a ledger's valuations, latest first."""
    mine = Valuation.select(Valuation.time, Valuation.amount)
    return mine.where(Valuation.ledger_id == ledger_id).order_by(Valuation.id.desc()).limit(most)


@select_tuples
def entries_between(  # noqa: PLR0917 (a compiled query takes no keywords)
    ledger_id: int,
    first: int,
    last: int,
    account: Account | None,
    kind: TransactionKind | None,
    ship_id: int | None,
    /,
) -> Query:
    """Return the journal entries numbered from `first` to `last`. A filter of None matches all.

    Each tuple has the number, time, account, kind, amount, balance, ship and memo.
    """
    e = JournalEntry
    columns = e.number, e.time, e.account, e.kind, e.amount, e.balance, e.ship_id, e.memo
    wanted = matches(e.account, account), matches(e.kind, kind), matches(e.ship_id, ship_id)
    mine = e.select(*columns).where(e.ledger_id == ledger_id, e.number.between(first, last))
    return mine.where(*wanted).order_by(e.number)


@stream_tuples
def postings_of(ledger_id: int, /) -> Query:
    """Yield the number, account, kind, amount and balance of each entry of a ledger, in order."""
    e = JournalEntry
    columns = e.number, e.account, e.kind, e.amount, e.balance
    mine = e.select(*columns).where(e.ledger_id == ledger_id)
    return mine.order_by(e.number)
