"""Warrants and impound orders, and those who are held under them."""

import enum

from msgspec import Struct
from peewee import BigIntegerField, BooleanField, IntegerField, Query, TextField, fn

from models.rows import (
    EnumField,
    NamedRow,
    PackedField,
    Row,
    Select,
    refers_to,
    select_rows,
    select_tuples,
    until_written,
)


class LegalOrderKind(enum.StrEnum):
    IMPOUND_ORDER = "impound_order"
    WARRANT = "warrant"


class Dispatch(Struct, frozen=True, array_like=True):
    """Enough of a letter to tell where it has got to, without loading it."""

    letter_id: int
    origin_id: int
    time: int


class Instrument(NamedRow):
    """`id` is its code. It is in force wherever its letter has arrived."""

    writ = EnumField(LegalOrderKind)
    cause = TextField()
    vessel = TextField()
    """The ship's name when it was filed."""
    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    ship_id = BigIntegerField(constraints=refers_to("ship"))
    office_id = BigIntegerField(constraints=refers_to("system"))
    amount = BigIntegerField()
    """A warrant's bounty, or the installment that an impound order is for."""
    letter_id = BigIntegerField(null=True, constraints=refers_to("letter"))
    issued = BigIntegerField(index=True)
    served = BigIntegerField(null=True)
    """When it reached the captain."""
    lifted = BigIntegerField(null=True)
    """When the captain learnt that it was settled."""
    severity = IntegerField(default=1)
    evidence = IntegerField(default=100)
    """In percent."""
    resolutions = PackedField(tuple[Dispatch, ...], default=())
    """A warrant is enforced wherever its letter has arrived and none of these has."""
    appealed = BooleanField(default=False)
    collected = BigIntegerField(default=0)
    """What the courts have had towards its assessment."""
    evaded_at = BigIntegerField(null=True)
    """The start of a stay in port in which the captain fought off arrest."""


class Detention(Row):
    """`id` is the captain's. No ship of theirs may leave."""

    warrant_id = TextField()
    system_id = BigIntegerField(constraints=refers_to("system"))
    until = BigIntegerField()


class Prisoner(Row):
    ship_id = BigIntegerField(index=True, constraints=refers_to("ship"))
    name = TextField()
    bounty = BigIntegerField()
    warrant_id = TextField(null=True)
    """If it is a player's captain."""


@select_rows
def prisoners_aboard(ship_id: int, /) -> Select[Prisoner]:
    return Prisoner.select().where(Prisoner.ship_id == ship_id).order_by(Prisoner.id)


@select_tuples
def warrants_since(issued: int, /) -> Query:
    """The code, captain, office and date of each, the gravest first."""
    columns = Instrument.id, Instrument.captain_id, Instrument.office_id, Instrument.issued
    recent = Instrument.select(*columns).where(
        Instrument.issued >= issued, Instrument.writ == LegalOrderKind.WARRANT
    )
    return recent.order_by(Instrument.severity.desc(), Instrument.amount.desc(), Instrument.id)


@until_written(Instrument)
@select_tuples
def count_open_warrants(captain_id: int, /) -> Query:
    """Those that a captain knows of, and does not know to be resolved."""
    known = Instrument.served.is_null(False) & Instrument.lifted.is_null()
    return Instrument.select(fn.COUNT(Instrument.id)).where(
        Instrument.captain_id == captain_id, Instrument.writ == LegalOrderKind.WARRANT, known
    )


@select_rows
def instruments_against(captain_id: int, /) -> Select[Instrument]:
    mine = Instrument.select().where(Instrument.captain_id == captain_id)
    return mine.order_by(Instrument.issued, Instrument.id)
