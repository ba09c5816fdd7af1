"""Balances and the journal that explains them."""

import enum

from peewee import BigIntegerField, Query, TextField

from models.rows import EnumField, Row, matches, refers_to, select_tuples, stream_tuples


class Account(enum.StrEnum):
    """The value is also the ledger's column."""

    LIQUID = "liquid"
    RESTRICTED = "restricted"
    RESERVED = "reserved"
    PRINCIPAL = "principal"
    DEFERRED = "deferred"
    """Owed for rescues and stores had on credit."""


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
    """A captain's balances. `id` is the captain's."""

    liquid = BigIntegerField(default=0)
    restricted = BigIntegerField(default=0)
    reserved = BigIntegerField(default=0)
    principal = BigIntegerField(default=0)
    deferred = BigIntegerField(default=0)
    entries = BigIntegerField(default=0)
    # What the next audit of restricted credit will look at.
    authorized = BigIntegerField(default=0)
    forged = BigIntegerField(default=0)
    forgeries = BigIntegerField(default=0)


class JournalEntry(Row):
    ledger_id = BigIntegerField(constraints=refers_to("ledger"))
    number = BigIntegerField()
    time = BigIntegerField()
    account = EnumField(Account)
    kind = EnumField(TransactionKind)
    amount = BigIntegerField()
    balance = BigIntegerField()
    ship_id = BigIntegerField(constraints=refers_to("ship"))
    memo = TextField()

    class Meta:
        indexes = ((("ledger_id", "number"), True),)


class Valuation(Row):
    """A captain's net worth as an accounting month ended."""

    ledger_id = BigIntegerField(index=True, constraints=refers_to("ledger"))
    time = BigIntegerField()
    amount = BigIntegerField()


@select_tuples
def latest_valuations(ledger_id: int, most: int, /) -> Query:
    mine = Valuation.select(Valuation.time, Valuation.amount)
    return mine.where(Valuation.ledger_id == ledger_id).order_by(Valuation.id.desc()).limit(most)


@select_tuples
def entries_between(
    ledger_id: int,
    first: int,
    last: int,
    account: Account | None,
    kind: TransactionKind | None,
    ship_id: int | None,
    /,
) -> Query:
    e = JournalEntry
    columns = e.number, e.time, e.account, e.kind, e.amount, e.balance, e.ship_id, e.memo
    wanted = matches(e.account, account), matches(e.kind, kind), matches(e.ship_id, ship_id)
    mine = e.select(*columns).where(e.ledger_id == ledger_id, e.number.between(first, last))
    return mine.where(*wanted).order_by(e.number)


@stream_tuples
def postings_of(ledger_id: int, /) -> Query:
    e = JournalEntry
    columns = e.number, e.account, e.kind, e.amount, e.balance
    mine = e.select(*columns).where(e.ledger_id == ledger_id)
    return mine.order_by(e.number)
