"""Warrants and impound orders, and those who are held under them."""

import enum

from msgspec import Struct
from peewee import BigIntegerField, BooleanField, IntegerField, Query, TextField

from models.rows import (
    EnumField,
    NamedRow,
    PackedField,
    Row,
    Select,
    refers_to,
    select_rows,
    select_tuples,
)


class LegalOrderKind(enum.StrEnum):
    IMPOUND_ORDER = "impound_order"
    WARRANT = "warrant"


class Dispatch(Struct, frozen=True, array_like=True):
    """The facts of a letter that tell how far it has travelled, without loading it."""

    letter_id: int
    origin_id: int
    time: int


class Instrument(NamedRow):
    """The court's notes on a warrant or an impound order. `id` is its code.

    The order itself is its signed letter, so read it by `sim.legal_orders.orders.read`.
    """

    writ = EnumField(LegalOrderKind)
    vessel = TextField()
    """The ship's name, for a warrant whose letter does not give it. Otherwise it is empty."""
    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    ship_id = BigIntegerField(constraints=refers_to("ship"))
    office_id = BigIntegerField(constraints=refers_to("system"))
    """The system whose office issued it."""
    amount = BigIntegerField()
    """A warrant's bounty, which only sorts the list of those who are wanted."""
    letter_id = BigIntegerField(null=True, constraints=refers_to("letter"))
    """The signed letter that carries it. None only while it is being filed."""
    issued = BigIntegerField(index=True)
    """The game second at which it was issued."""
    served = BigIntegerField(null=True)
    """The game second at which it reached the captain. None until then."""
    lifted = BigIntegerField(null=True)
    """The game second at which the captain learnt that it was settled. None until then."""
    severity = IntegerField(default=1)
    """A warrant's severity, which only sorts the list of those who are wanted."""
    resolutions = PackedField(tuple[Dispatch, ...], default=())
    """The letters that resolve a warrant.

    It is no longer enforced where one of them has arrived.
    """
    appealed = BooleanField(default=False)
    collected = BigIntegerField(default=0)
    """The credits that the courts have collected towards a warrant's assessment."""
    evaded_at = BigIntegerField(null=True)
    """The `Ship.berthed_at` of the latest stay in port in which the captain fought off arrest.

    None if there has been no such stay.
    """


class Detention(Row):
    """A captain's time under arrest, in which none of their ships may leave. `id` is theirs."""

    warrant_id = TextField()
    system_id = BigIntegerField(constraints=refers_to("system"))
    until = BigIntegerField()
    """The game second at which the detention ends."""


class Prisoner(Row):
    """A wanted person who is held aboard a ship, to be delivered for a bounty."""

    ship_id = BigIntegerField(index=True, constraints=refers_to("ship"))
    name = TextField()
    bounty = BigIntegerField()
    """The pay for delivering the prisoner, in credits."""
    warrant_id = TextField(null=True)
    """The code of the warrant against a player's captain. None for any other prisoner."""


@select_rows
def prisoners_aboard(ship_id: int, /) -> Select[Prisoner]:
    return Prisoner.select().where(Prisoner.ship_id == ship_id).order_by(Prisoner.id)


@select_tuples
def warrants_since(issued: int, /) -> Query:
    """Return the code, captain, office and issue time of each recent warrant, gravest first."""
    columns = Instrument.id, Instrument.captain_id, Instrument.office_id, Instrument.issued
    recent = Instrument.select(*columns).where(
        Instrument.issued >= issued, Instrument.writ == LegalOrderKind.WARRANT
    )
    return recent.order_by(Instrument.severity.desc(), Instrument.amount.desc(), Instrument.id)


@select_rows
def instruments_against(captain_id: int, /) -> Select[Instrument]:
    mine = Instrument.select().where(Instrument.captain_id == captain_id)
    return mine.order_by(Instrument.issued, Instrument.id)
