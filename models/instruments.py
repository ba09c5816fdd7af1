"""Warrants and impound orders, and those who are held under them."""

import enum

from peewee import BigIntegerField, BooleanField, IntegerField, TextField

from models.rows import EnumField, NamedRow, Row, Select, refers_to, select_rows


class Writ(enum.StrEnum):
    IMPOUND_ORDER = "impound_order"
    WARRANT = "warrant"


class Instrument(NamedRow):
    """`id` is its code. It is in force wherever its letter has arrived."""

    writ = EnumField(Writ)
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
    resolution_id = BigIntegerField(null=True, constraints=refers_to("letter"))
    """A warrant is enforced wherever its letter has arrived and this one has not."""
    appealed = BooleanField(default=False)
    collected = BigIntegerField(default=0)
    """What courts and hunters have had from the captain."""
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
def prisoners_aboard(ship_id: int) -> Select[Prisoner]:
    return Prisoner.select().where(Prisoner.ship_id == ship_id).order_by(Prisoner.id)


@select_rows
def warrants_since(issued: int) -> Select[Instrument]:
    """Latest first."""
    recent = Instrument.select().where(Instrument.issued >= issued, Instrument.writ == Writ.WARRANT)
    return recent.order_by(Instrument.issued.desc(), Instrument.id)


@select_rows
def instruments_against(captain_id: int) -> Select[Instrument]:
    mine = Instrument.select().where(Instrument.captain_id == captain_id)
    return mine.order_by(Instrument.issued, Instrument.id)
