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


# The progress of a commission. Players see the docstring, in `help --json`.
class Stage(enum.StrEnum):
    """How far a career job has got, as far as the captain knows."""

    ACCEPTED = "accepted"
    EVIDENCED = "evidenced"
    REPORTED = "reported"
    SETTLED = "settled"
    FAILED = "failed"


class Commission(Row):
    """A naval order, commission or pirate's lead that a captain has accepted."""

    code = TextField()
    """The identifier of the offer that was accepted."""
    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    paper = EnumField(CommissionKind)
    mission = EnumField(Mission)
    office_id = BigIntegerField(constraints=refers_to("system"))
    """The system whose office issued it."""
    target = PackedField(Contact)
    """The vessel that the mission concerns."""
    reward = BigIntegerField()
    """The pay for carrying it out, in credits."""
    points = IntegerField()
    """The naval service points for carrying it out."""
    expires = BigIntegerField()
    """The game second at which it expires."""
    stage = EnumField(Stage, default=Stage.ACCEPTED)
    judged = BooleanField(default=False)
    """Whether the issuing office has ruled on the captain's report. The captain cannot see this."""
    letter_id = BigIntegerField(null=True, constraints=refers_to("letter"))
    """The signed letter that issued it. None only while it is being issued."""


class Goods(Struct, frozen=True):
    """An amount of one commodity that is not in a player's hold, such as a prize's cargo."""

    commodity: str
    millitons: int
    unit_price: int
    """The catalogue price, in credits a ton."""
    basis_percent: int = 100
    """The price that it was bought at, as a percentage of `unit_price`."""


class PrizeState(enum.StrEnum):
    CUSTODY = "custody"
    """A prize crew is aboard, and the prize travels with its captor."""
    FILED = "filed"
    ADJUDICATED = "adjudicated"
    SOLD = "sold"
    KEPT = "kept"
    FENCED = "fenced"
    LAUNDERED = "laundered"
    LOST = "lost"


UNSETTLED = PrizeState.CUSTODY, PrizeState.FILED, PrizeState.ADJUDICATED
"""The states of a prize that its captor has yet to dispose of."""
AWARDED = PrizeState.ADJUDICATED, PrizeState.SOLD, PrizeState.KEPT
"""The states of a prize whose court's award has reached its captor."""


class Particulars(Struct, frozen=True):
    """A prize's service record and stores when it was taken. Each field is as in `Ship`."""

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
    """A vessel that a captain has captured."""

    code = TextField()
    """The code that the vessel had as a contact."""
    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    name = TextField()
    class_name = TextField()
    design = TextField()
    """The vessel's design, in JSON."""
    hits = PackedField(Mapping[str, int])
    """The number of hits on each damaged part."""
    cargo = PackedField(tuple[Goods, ...])
    particulars = PackedField(Particulars)
    gross = BigIntegerField()
    """The price of its design when new, in credits."""
    realizable = BigIntegerField()
    """Its value in the condition in which it was taken, in credits."""
    most = BigIntegerField()
    """The most credits that the captor can get for it.

    Lenders claim the rest of a player's ship.
    """
    career = EnumField(Career)
    """The captor's career when the prize was taken."""
    lawful = BooleanField()
    """Whether the captor had the authority to take it."""
    share_percent = IntegerField()
    """The captor's share, as a percentage of `realizable`."""
    court_id = BigIntegerField(constraints=refers_to("system"))
    """The system whose prize court judges it."""
    lodged_id = BigIntegerField(null=True, constraints=refers_to("system"))
    """The system where the captor filed the claim. None until it is filed."""
    letter_id = BigIntegerField(null=True, constraints=refers_to("letter"))
    """The court's signed award. None until that has reached the captor."""
    advance = BigIntegerField(default=0)
    """The credits that the captor has drawn ahead of the settlement."""
    state = EnumField(PrizeState, default=PrizeState.CUSTODY)


class Cruise(Row):
    """The articles that a pirate's crew sails under. `id` is the captain's."""

    system_id = BigIntegerField(constraints=refers_to("system"))
    ends = BigIntegerField()
    """The game second at which the cruise ends."""
    crew_percent = IntegerField()
    """The crew's share of the takings, in percent."""
    fund_percent = IntegerField()
    """The ship's share of the takings, in percent."""
    spared = PackedField(tuple[str, ...])
    """The kinds of target that the articles forbid attacking, such as `hospital`."""
    month_ends = BigIntegerField()
    """The game second at which the current month of the cruise ends."""
    prizes = IntegerField(default=0)
    """The number of prizes taken on the whole cruise."""
    prizes_this_month = IntegerField(default=0)


class Milestone(Row):
    """An entry in a captain's career, which outlasts any one person."""

    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    time = BigIntegerField()
    """The game second at which it happened."""
    code = TextField()
    """The code of the report that describes it. `facts` holds that report's fields."""
    facts = PackedField(Mapping[str, str | int])


@select_rows
def commissions_of(captain_id: int, most: int, /) -> Select[Commission]:
    """Return up to `most` of a captain's commissions, latest first."""
    own = Commission.select().where(Commission.captain_id == captain_id)
    return own.order_by(Commission.id.desc()).limit(most)


@select_row
def commission_coded(captain_id: int, code: str, /) -> Select[Commission]:
    return Commission.select().where(Commission.captain_id == captain_id, Commission.code == code)


@select_rows
def prizes_of(captain_id: int, /) -> Select[Prize]:
    """Return a captain's prizes that are not yet settled, oldest first."""
    own = Prize.select().where(Prize.captain_id == captain_id, Prize.state.in_(UNSETTLED))
    return own.order_by(Prize.id)


@select_rows
def milestones_of(captain_id: int, most: int, /) -> Select[Milestone]:
    """Return up to `most` of a captain's milestones, latest first."""
    own = Milestone.select().where(Milestone.captain_id == captain_id)
    return own.order_by(Milestone.id.desc()).limit(most)
