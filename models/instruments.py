"""Warrants and impound orders."""

import enum

from peewee import BigIntegerField, TextField

from models.rows import EnumField, NamedRow, Select, refers_to, select_rows


class Writ(enum.StrEnum):
    IMPOUND_ORDER = "impound_order"
    WARRANT = "warrant"


class Instrument(NamedRow):
    """`id` is its code. It is in force wherever its letter has arrived, until it is lifted."""

    writ = EnumField(Writ)
    cause = TextField()
    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    ship_id = BigIntegerField(constraints=refers_to("ship"))
    office_id = BigIntegerField(constraints=refers_to("system"))
    amount = BigIntegerField()
    """A warrant's bounty, or the installment that an impound order is for."""
    letter_id = BigIntegerField(null=True, constraints=refers_to("letter"))
    issued = BigIntegerField()
    served = BigIntegerField(null=True)
    """When it reached the captain."""
    lifted = BigIntegerField(null=True)


@select_rows
def instruments_against(captain_id: int) -> Select[Instrument]:
    mine = Instrument.select().where(Instrument.captain_id == captain_id)
    return mine.order_by(Instrument.issued, Instrument.id)
