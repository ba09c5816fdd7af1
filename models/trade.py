"""Tasks, which are offers that a captain has claimed, and the speculator's leads."""

import enum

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


class TaskKind(enum.StrEnum):
    FREIGHT = "freight"
    PASSAGE = "passage"
    PURCHASE_ORDER = "purchase_order"
    FORWARD_SALE = "forward_sale"
    SUPPLY_COMMITMENT = "supply_commitment"
    CHARTER = "charter"
    COURIER = "courier"
    COMBAT_BOUNTY = "combat_bounty"


CARRIAGE = TaskKind.FREIGHT, TaskKind.PASSAGE, TaskKind.CHARTER, TaskKind.COURIER
"""Custody of these passes to the ship at their origin."""
SOURCING = TaskKind.PURCHASE_ORDER, TaskKind.FORWARD_SALE, TaskKind.SUPPLY_COMMITMENT
"""The captain finds the goods for these."""


class PassageClass(enum.StrEnum):
    NONE = "none"
    HIGH = "high"
    MIDDLE = "middle"
    STEERAGE = "steerage"
    LOW = "low"


class TaskState(enum.StrEnum):
    """As the captain knows it."""

    CLAIMED = "claimed"
    AWARDED = "awarded"
    ABOARD = "aboard"
    STOLEN = "stolen"
    """Its load was lost to force, and a claim for that is in the mail."""
    DELIVERED = "delivered"
    PAID = "paid"
    DECLINED = "declined"
    CANCELLED = "cancelled"
    RETURNED = "returned"
    DEFAULTED = "defaulted"
    EXCUSED = "excused"


OBLIGED = TaskState.CLAIMED, TaskState.AWARDED, TaskState.ABOARD


class Task(Row):
    code = TextField()
    """The offer's identifier, and for a supply commitment the performance's number."""
    offer = TextField()
    kind = EnumField(TaskKind)
    captain_id = BigIntegerField(constraints=refers_to("captain"))
    ship_id = BigIntegerField(constraints=refers_to("ship"))
    origin_id = BigIntegerField(constraints=refers_to("system"))
    destination_id = BigIntegerField(constraints=refers_to("system"))
    issued = BigIntegerField()
    opens = BigIntegerField()
    """No delivery is taken before this."""
    deadline = BigIntegerField()
    grace = BigIntegerField()
    commodity = TextField()
    millitons = BigIntegerField()
    passage = EnumField(PassageClass)
    passengers = IntegerField()
    starved = IntegerField(default=0)
    """Those of them who died of hunger."""
    payment = BigIntegerField()
    brokerage = BigIntegerField()
    collateral = BigIntegerField()
    penalty = BigIntegerField()
    liability = BigIntegerField()

    state = EnumField(TaskState)
    loaded = BooleanField(default=False)
    disputed = BooleanField(default=False)
    delivered = BigIntegerField(null=True)
    performed = BigIntegerField(default=0)
    """Millitons or passengers delivered."""
    earned = BigIntegerField(default=0)
    charged = BigIntegerField(default=0)
    """What its default cost, which a dispute may win back."""
    remitted = BigIntegerField(null=True)
    """The issuing office's record, which the captain cannot see."""

    class Meta:
        indexes = tuple((("captain_id", column), False) for column in ("offer", "state", "issued"))


class Award(Row):
    """An office's record of whom it gave an offer to. Others learn of it as news."""

    origin_id = BigIntegerField(constraints=refers_to("system"))
    issued = BigIntegerField()
    offer = TextField()
    captain_id = BigIntegerField(constraints=refers_to("captain"))
    awarded = BigIntegerField()
    released = BigIntegerField(null=True)

    class Meta:
        indexes = ((("origin_id", "issued"), False),)


class MarketSide(enum.StrEnum):
    SUPPLIER = "supplier"
    BUYER = "buyer"


class Lead(Row):
    """A counterparty that one captain has found."""

    code = TextField()
    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    system_id = BigIntegerField(constraints=refers_to("system"))
    side = EnumField(MarketSide)
    commodity = TextField()
    unit_price = BigIntegerField()
    """The catalogue's, for a ton."""
    millitons = BigIntegerField()
    lot = TextField(default="")
    """The code of the cargo that a buyer wants."""
    expires = BigIntegerField()
    percent = IntegerField(null=True)
    """The quote, once it has been negotiated."""
    harder_until = BigIntegerField(default=0)


class SearchCount(NamedRow):
    """How often a captain has searched one side of a market in a month."""

    count = IntegerField(default=0)

    class Meta:
        table_name = "canvass"


class MarketJob(Row):
    """A search or a negotiation in hand."""

    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    system_id = BigIntegerField(constraints=refers_to("system"))
    kind = TextField()
    terms = TextField()
    actor = TextField()
    modifiers = PackedField(tuple[tuple[str, int], ...])
    target = IntegerField()
    ends = BigIntegerField()

    class Meta:
        table_name = "errand"


class Routine(Row):
    """Standing orders for a berth. `id` is the captain's."""

    voyages = IntegerField(default=0)
    """How many more the ship may take on by itself."""
    refuel = BooleanField(default=False)
    seek_buyers = BooleanField(default=False)
    idle_since = BigIntegerField(null=True)


@select_tuples
def awards_since(origin_id: int, issued: int, /) -> Query:
    """The offer, award and release of each."""
    columns = Award.offer, Award.awarded, Award.released
    return Award.select(*columns).where(Award.origin_id == origin_id, Award.issued >= issued)


@select_rows
def awards_of(origin_id: int, issued: int, offer: str, /) -> Select[Award]:
    issue = Award.select().where(Award.origin_id == origin_id, Award.issued == issued)
    return issue.where(Award.offer == offer).order_by(Award.id)


@select_rows
def tasks_under(captain_id: int, offer: str, /) -> Select[Task]:
    return Task.select().where(Task.captain_id == captain_id, Task.offer == offer).order_by(Task.id)


@select_tuples
def offers_claimed(captain_id: int, issued: int, /) -> Query:
    return Task.select(Task.offer).where(Task.captain_id == captain_id, Task.issued >= issued)


@select_rows
def open_tasks(captain_id: int, /) -> Select[Task]:
    is_open = Task.state.in_([*OBLIGED, TaskState.STOLEN, TaskState.DELIVERED])
    return Task.select().where(Task.captain_id == captain_id, is_open).order_by(Task.id)


@select_rows
def all_tasks(captain_id: int, /) -> Select[Task]:
    return Task.select().where(Task.captain_id == captain_id).order_by(Task.id)


@select_rows
def tasks_after(captain_id: int, task_id: int, most: int, /) -> Select[Task]:
    later = Task.select().where(Task.captain_id == captain_id, Task.id > task_id)
    return later.order_by(Task.id).limit(most)


@select_rows
def leads_of(captain_id: int, /) -> Select[Lead]:
    return Lead.select().where(Lead.captain_id == captain_id).order_by(Lead.id)


@select_rows
def errands_of(captain_id: int, /) -> Select[MarketJob]:
    return MarketJob.select().where(MarketJob.captain_id == captain_id).order_by(MarketJob.id)
