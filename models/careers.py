"""Orders and commissions, prizes, cruises, and a captain's history."""

import enum
from collections.abc import Mapping

from msgspec import Struct
from peewee import BigIntegerField, BooleanField, IntegerField, TextField

from models.encounters import Contact
from models.people import Career
from models.rows import EnumField, PackedField, Row, Select, refers_to, select_row, select_rows
from models.ships import Quirk, Renewal, Use


class Mission(enum.StrEnum):
    """The objective of an order or a commission."""

    PATROL = "patrol"
    INSPECT = "inspect"
    ESCORT = "escort"
    INTERCEPT = "intercept"
    CAPTURE = "capture"
    SEIZE_CARGO = "seize_cargo"


class CommissionKind(enum.StrEnum):
    NAVAL_ORDER = "naval_order"
    PRIVATEER_COMMISSION = "privateer_commission"
    PIRATE_COMMISSION = "pirate_commission"
    PIRATE_LEAD = "pirate_lead"


class Stage(enum.StrEnum):
    """As the captain knows it."""

    ACCEPTED = "accepted"
    EVIDENCED = "evidenced"
    REPORTED = "reported"
    SETTLED = "settled"
    FAILED = "failed"


class Commission(Row):
    code = TextField()
    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    paper = EnumField(CommissionKind)
    mission = EnumField(Mission)
    office_id = BigIntegerField(constraints=refers_to("system"))
    target = PackedField(Contact)
    reward = BigIntegerField()
    points = IntegerField()
    expires = BigIntegerField()
    stage = EnumField(Stage, default=Stage.ACCEPTED)
    judged = BooleanField(default=False)
    """The issuing office's record, which the captain cannot see."""


class Goods(Struct, frozen=True):
    commodity: str
    millitons: int
    unit_price: int
    basis_percent: int = 100


class PrizeState(enum.StrEnum):
    CUSTODY = "custody"
    """With a prize crew, in company with its captor."""
    FILED = "filed"
    ADJUDICATED = "adjudicated"
    SOLD = "sold"
    KEPT = "kept"
    FENCED = "fenced"
    LAUNDERED = "laundered"
    LOST = "lost"


UNSETTLED = PrizeState.CUSTODY, PrizeState.FILED, PrizeState.ADJUDICATED


class Particulars(Struct, frozen=True):
    """A prize's service and stores when it was taken, each named as in `Ship`."""

    built_at: int
    ammunition: dict[str, int]
    endurance_refit: bool = False
    use: Use = Use()
    renewals: dict[str, Renewal] = {}
    quirks: tuple[Quirk, ...] = ()
    refined: int = 0
    unrefined: int = 0
    provisions: int = 0


class Prize(Row):
    code = TextField()
    """The vessel's, as a contact."""
    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    name = TextField()
    class_name = TextField()
    design = TextField()
    hits = PackedField(Mapping[str, int])
    cargo = PackedField(tuple[Goods, ...])
    particulars = PackedField(Particulars)
    gross = BigIntegerField()
    realizable = BigIntegerField()
    most = BigIntegerField()
    """The most that can be had for it. Of a player's ship, lenders claim the rest."""
    career = EnumField(Career)
    """The captor's, when it was taken."""
    lawful = BooleanField()
    share_percent = IntegerField()
    court_id = BigIntegerField(constraints=refers_to("system"))
    lodged_id = BigIntegerField(null=True, constraints=refers_to("system"))
    advance = BigIntegerField(default=0)
    state = EnumField(PrizeState, default=PrizeState.CUSTODY)


class Cruise(Row):
    """A pirate's articles. `id` is the captain's."""

    system_id = BigIntegerField(constraints=refers_to("system"))
    ends = BigIntegerField()
    crew_percent = IntegerField()
    fund_percent = IntegerField()
    spared = PackedField(tuple[str, ...])
    month_ends = BigIntegerField()
    prizes = IntegerField(default=0)
    prizes_this_month = IntegerField(default=0)


class Milestone(Row):
    """An entry in a captain's career, which outlasts any one person."""

    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    time = BigIntegerField()
    code = TextField()
    facts = PackedField(Mapping[str, str | int])


@select_rows
def commissions_of(captain_id: int, most: int, /) -> Select[Commission]:
    """Latest first."""
    own = Commission.select().where(Commission.captain_id == captain_id)
    return own.order_by(Commission.id.desc()).limit(most)


@select_row
def commission_coded(captain_id: int, code: str, /) -> Select[Commission]:
    return Commission.select().where(Commission.captain_id == captain_id, Commission.code == code)


@select_rows
def prizes_of(captain_id: int, /) -> Select[Prize]:
    """Those that are not yet settled."""
    own = Prize.select().where(Prize.captain_id == captain_id, Prize.state.in_(UNSETTLED))
    return own.order_by(Prize.id)


@select_rows
def milestones_of(captain_id: int, most: int, /) -> Select[Milestone]:
    own = Milestone.select().where(Milestone.captain_id == captain_id)
    return own.order_by(Milestone.id.desc()).limit(most)
