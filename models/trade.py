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
"""The kinds of Task whose load passes into the ship's custody at their origin."""
SOURCING = TaskKind.PURCHASE_ORDER, TaskKind.FORWARD_SALE, TaskKind.SUPPLY_COMMITMENT
"""The kinds of Task for which the captain must find the goods."""


class PassageClass(enum.StrEnum):
    NONE = "none"
    HIGH = "high"
    MIDDLE = "middle"
    STEERAGE = "steerage"
    LOW = "low"


# The progress of a Task. Players see the docstring, in `help --json`.
class TaskState(enum.StrEnum):
    """The state of a Task, as far as the captain knows."""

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
"""The states of a Task that the captain has yet to perform."""


class Task(Row):
    """An offer that a captain has claimed, or one performance of a supply commitment."""

    code = TextField()
    """The offer's code. A supply commitment adds the number of the performance."""
    offer = TextField()
    """The code of the offer that was claimed."""
    kind = EnumField(TaskKind)
    captain_id = BigIntegerField(constraints=refers_to("captain"))
    ship_id = BigIntegerField(constraints=refers_to("ship"))
    origin_id = BigIntegerField(constraints=refers_to("system"))
    destination_id = BigIntegerField(constraints=refers_to("system"))
    issued = BigIntegerField()
    """The game second at which the offer was issued."""
    opens = BigIntegerField()
    """The game second from which a delivery is accepted."""
    deadline = BigIntegerField()
    """The game second after which a delivery is late."""
    grace = BigIntegerField()
    """The seconds after the deadline for which a late delivery is still accepted."""
    commodity = TextField()
    millitons = BigIntegerField()
    passage = EnumField(PassageClass)
    passengers = IntegerField()
    starved = IntegerField(default=0)
    """The number of its passengers who died of hunger."""
    payment = BigIntegerField()
    """The pay for a full delivery on time, in credits."""
    brokerage = BigIntegerField()
    """The broker's fee for the load, in credits."""
    collateral = BigIntegerField()
    """The credits that are reserved while the Task is open, and forfeited on default."""
    penalty = BigIntegerField()
    """The credits that a default costs, besides the collateral."""
    liability = BigIntegerField()
    """The further credits that a default costs, unless it is carriage that was never loaded."""

    state = EnumField(TaskState)
    loaded = BooleanField(default=False)
    """Whether its load has been taken aboard."""
    disputed = BooleanField(default=False)
    delivered = BigIntegerField(null=True)
    """The game second of the delivery. None until then."""
    performed = BigIntegerField(default=0)
    """The millitons, or the number of passengers, that were delivered."""
    earned = BigIntegerField(default=0)
    """The pay that the delivery earned, in credits, less any deduction for lateness."""
    charged = BigIntegerField(default=0)
    """The credits that its default cost, which a dispute may win back."""
    remitted = BigIntegerField(null=True)
    """The game second at which the issuing office sent the pay. None until then.

    The captain cannot see this.
    """

    class Meta:
        indexes = tuple((("captain_id", column), False) for column in ("offer", "state", "issued"))


class Award(Row):
    """An office's record of whom it gave an offer to. Others learn of it as news."""

    origin_id = BigIntegerField(constraints=refers_to("system"))
    issued = BigIntegerField()
    """The game second at which the offer was issued."""
    offer = TextField()
    """The offer's code."""
    captain_id = BigIntegerField(constraints=refers_to("captain"))
    awarded = BigIntegerField()
    """The game second at which the office made the award."""
    released = BigIntegerField(null=True)
    """The game second at which the office released the award. None while it stands."""

    class Meta:
        indexes = ((("origin_id", "issued"), False),)


class MarketSide(enum.StrEnum):
    SUPPLIER = "supplier"
    BUYER = "buyer"


class Lead(Row):
    """A supplier or a buyer that one captain has found."""

    code = TextField()
    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    system_id = BigIntegerField(constraints=refers_to("system"))
    side = EnumField(MarketSide)
    commodity = TextField()
    unit_price = BigIntegerField()
    """The catalogue price, in credits a ton."""
    millitons = BigIntegerField()
    lot = TextField(default="")
    """The code of the cargo lot that a buyer wants. Empty for a supplier."""
    expires = BigIntegerField()
    """The game second at which the lead expires."""
    percent = IntegerField(null=True)
    """The quoted price, as a percentage. None until it has been negotiated."""
    harder_until = BigIntegerField(default=0)
    """The game second until which haggling is harder, because a quote was rejected."""


class SearchCount(NamedRow):
    """The number of searches of one kind that a captain has made in one market and month."""

    count = IntegerField(default=0)

    class Meta:
        table_name = "canvass"


class MarketJob(Row):
    """A search or a negotiation that is under way."""

    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    system_id = BigIntegerField(constraints=refers_to("system"))
    kind = TextField()
    """The tag of the class in `terms`."""
    terms = TextField()
    """The details of the search or negotiation, in JSON."""
    actor = TextField()
    """The name of the person who is doing it."""
    modifiers = PackedField(tuple[tuple[str, int], ...])
    """The name and value of each DM for its roll."""
    target = IntegerField()
    """The total that its roll must reach."""
    ends = BigIntegerField()
    """The game second at which it ends."""

    class Meta:
        table_name = "errand"


class Routine(Row):
    """A captain's standing orders for what to do on docking. `id` is the captain's."""

    voyages = IntegerField(default=0)
    """The number of further voyages that the ship may take on by itself."""
    refuel = BooleanField(default=False)
    """Whether to fill the tank with refined fuel, if the ship is staying."""
    seek_buyers = BooleanField(default=False)
    """Whether to start a search for buyers, if the ship is staying."""
    idle_since = BigIntegerField(null=True)
    """The game second since which the ship has found no voyage to take. None if it is not idle."""


class Declaration(Row):
    """A captain's standing declaration of what to carry to one port. `id` is the captain's."""

    destination_id = BigIntegerField(constraints=refers_to("system"))
    most_millitons = BigIntegerField(null=True)
    """The most freight to carry there. None for all that fits."""
    most_passengers = IntegerField(null=True)
    """The most passengers to carry there. None for all that have berths."""
    takes_bags = BooleanField(null=True)
    """Whether to carry mailbags on the way there. None to do as on any other voyage."""
    under_way = BooleanField(default=False)
    """Whether the filed plan has yet to dock at the destination."""


@select_tuples
def awards_since(origin_id: int, issued: int, /) -> Query:
    """Return the offer, award time and release time of each award of an office's recent offers."""
    columns = Award.offer, Award.awarded, Award.released
    return Award.select(*columns).where(Award.origin_id == origin_id, Award.issued >= issued)


@select_rows
def awards_of(origin_id: int, issued: int, offer: str, /) -> Select[Award]:
    issue = Award.select().where(Award.origin_id == origin_id, Award.issued == issued)
    return issue.where(Award.offer == offer).order_by(Award.id)


@select_rows
def tasks_under(captain_id: int, offer: str, /) -> Select[Task]:
    """Return a captain's Tasks that came from one offer."""
    return Task.select().where(Task.captain_id == captain_id, Task.offer == offer).order_by(Task.id)


@select_tuples
def offers_claimed(captain_id: int, issued: int, /) -> Query:
    """Return the offer code of each of a captain's Tasks that was issued from a game second on."""
    return Task.select(Task.offer).where(Task.captain_id == captain_id, Task.issued >= issued)


@select_rows
def open_tasks(captain_id: int, /) -> Select[Task]:
    """Return a captain's Tasks that await delivery, pay or the ruling on a theft."""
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
def market_jobs_of(captain_id: int, /) -> Select[MarketJob]:
    return MarketJob.select().where(MarketJob.captain_id == captain_id).order_by(MarketJob.id)
