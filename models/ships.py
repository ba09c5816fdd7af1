"""Ships, their cargo and their flight plans."""

import enum
from collections.abc import Mapping

from msgspec import Struct
from peewee import BigIntegerField, BooleanField, IntegerField, TextField

from models.flight import Orders, Progress, Station, Trajectory, Vector
from models.rows import EnumField, PackedField, Row, Select, refers_to, select_rows


class Title(enum.StrEnum):
    OWNED_WITH_LIEN = "owned_with_lien"
    OWNED_CLEAR = "owned_clear"
    SPONSOR_OWNED = "sponsor_owned"
    INSTITUTION_OWNED = "institution_owned"
    STOLEN_REGISTRY = "stolen_registry"


ISSUED_TITLES = Title.SPONSOR_OWNED, Title.INSTITUTION_OWNED, Title.STOLEN_REGISTRY
"""The captain has no equity in these, and cannot sell one."""


class ShipState(enum.StrEnum):
    BUILDING = "building"
    IN_SERVICE = "in_service"
    GONE = "gone"
    """Sold, handed back or lost. The row stays, since the journal names it."""


class PaymentStatus(enum.StrEnum):
    """How the ship's installments stand."""

    NONE = "none"
    GRACE = "grace"
    DEFAULT = "default"


class Use(Struct, frozen=True, omit_defaults=True):
    operating_seconds: int = 0
    jumps: int = 0
    maneuvers: int = 0
    skims: int = 0


class Renewal(Struct, frozen=True):
    """A replaced installation, whose own age and use count from here."""

    fitted_at: int
    ship_use: Use
    warranty_until: int


class Quirk(Struct, frozen=True):
    id: str
    installation: str
    manifested: bool = False
    """Until then it is hidden, and nothing may show it."""


class Hunger(Struct, frozen=True):
    days: int = 0
    damage: int = 0


class Phase(enum.StrEnum):
    DOCKED = "docked"
    TRANSFER = "transfer"
    PLOTTING = "plotting"
    JUMP = "jump"
    WORKING = "working"
    """Collecting fuel, refining it or mining."""
    RESCUE = "rescue"
    HOLDING = "holding"


class Peril(enum.StrEnum):
    """What holds a ship apart from its flight plan."""

    NONE = "none"
    ENCOUNTER = "encounter"
    COMBAT = "combat"
    LOST = "lost"
    """The row stands in for the command until its captain has a new one."""


class Ship(Row):
    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    number = IntegerField()
    name = TextField()
    class_name = TextField()
    design = TextField()
    """The design as built, in JSON, so that a change to the catalogue alters no ship."""
    endurance_refit = BooleanField()
    title = EnumField(Title)
    standing = EnumField(ShipState, default=ShipState.BUILDING)
    ammunition = PackedField(Mapping[str, int], default=dict)

    price = BigIntegerField()
    principal = BigIntegerField(default=0)
    installment_due = BigIntegerField(default=0)
    lapse = EnumField(PaymentStatus, default=PaymentStatus.NONE)
    upkeep_due = BigIntegerField(default=0)
    missed_upkeep = IntegerField(default=0)
    """Consecutive cycles."""
    neglect_owed = PackedField(tuple[int, ...], default=())
    """The DM of each neglect check that waits for the captain to come back."""

    built_at = BigIntegerField(default=0)
    advertised_percent = IntegerField(default=100)
    use = PackedField(Use, default=Use())
    renewals = PackedField(Mapping[str, Renewal], default=dict)
    quirks = PackedField(tuple[Quirk, ...], default=())
    hits = PackedField(Mapping[str, int], default=dict)

    phase = EnumField(Phase, default=Phase.DOCKED)
    system_id = BigIntegerField(null=True, index=True, constraints=refers_to("system"))
    """None in Jump and in empty space."""
    position = PackedField(tuple[float, float, float])
    station = PackedField(Station, default=Station())
    """Where in its system it is, or is bound."""
    turnaround_at = BigIntegerField(default=0)
    """In empty space, when it may Jump again."""
    orders = PackedField(Orders, default=Orders())
    peril = EnumField(Peril, default=Peril.NONE)
    objective = TextField(default="defeat")
    threshold = IntegerField(default=70)
    """The least chance of its objective, in percent, at which its controller fights on."""
    berthed_at = BigIntegerField(default=0)
    berth_paid = BigIntegerField(default=0)

    # Stores are as of `settled_at`; what has been used since is arithmetic.
    settled_at = BigIntegerField(default=0)
    refined = BigIntegerField(default=0)
    unrefined = BigIntegerField(default=0)
    feedstock = BigIntegerField(default=0)
    """Unrefined fuel in the processor, where the power plant cannot burn it."""
    burn_remainder = BigIntegerField(default=0)
    provisions = IntegerField(default=0)
    """Person-days."""
    fed_day = IntegerField(default=0)
    """The last game day whose meals have been taken from `provisions`."""
    passengers = IntegerField(default=0)
    """Those who are awake."""
    passenger_hunger = PackedField(tuple[Hunger, ...], default=())
    """Of each of them, once the stores have run short."""
    souls = IntegerField(default=0)
    """Living people aboard who are awake, passengers included."""
    mouths = IntegerField(default=0)
    """Those of them who eat from the stores."""


class CargoLot(Row):
    code = TextField()
    ship_id = BigIntegerField(index=True, constraints=refers_to("ship"))
    commodity = TextField()
    millitons = BigIntegerField()
    origin_id = BigIntegerField(constraints=refers_to("system"))
    task_id = BigIntegerField(null=True, index=True, constraints=refers_to("task"))
    """The Task whose principal owns the lot. None for the captain's own."""
    lode_id = BigIntegerField(null=True, constraints=refers_to("lode"))
    unit_price = BigIntegerField()
    """The catalogue's, for a ton."""
    purchased = BooleanField(default=False)
    basis_percent = IntegerField(default=100)
    """Of `unit_price`: what it was bought at, which is what a buyer's offer is reckoned on."""
    cost = BigIntegerField(default=0)
    """All that it has cost the captain, fees and tariff included."""
    tariff = BigIntegerField(default=0)
    """Reserved, until the ship clears its berth."""
    needs_permit = BooleanField(default=False)
    """Wherever it is restricted. That is a house rule."""
    permit_refused_id = BigIntegerField(null=True, constraints=refers_to("system"))


class FlightPlan(Row):
    """`id` is the ship's."""

    revision = IntegerField(default=0)
    route = TextField(default="[]")
    """Each item with its typed steps, in JSON."""
    orders = PackedField(Orders, default=Orders())
    draft = TextField(null=True)
    """Changes that have not been filed, in JSON."""
    cursor = IntegerField(default=0)
    """The step under way or held; past the last when the plan is done."""
    due = BigIntegerField(null=True)
    """When the step under way ends."""
    arrival = BigIntegerField(null=True)
    """When the last step is expected to end."""
    hold = TextField(null=True)
    """The refusal that stopped the plan, in JSON."""
    progress = PackedField(Progress, default=Progress())
    trajectory = PackedField(tuple[Trajectory, ...], default=())
    """The one being flown, if any."""
    courses = PackedField(tuple[Vector, ...], default=())
    """The destinations of the tapes or the plot in hand."""
    bad_plot = BooleanField(default=False)
    jumped_from_id = BigIntegerField(null=True, constraints=refers_to("system"))
    jump_dms = PackedField(tuple[tuple[str, int], ...], default=())
    """Fixed as a Jump begins, for its success roll at emergence."""


@select_rows
def lots_aboard(ship_id: int, /) -> Select[CargoLot]:
    return CargoLot.select().where(CargoLot.ship_id == ship_id).order_by(CargoLot.id)


@select_rows
def ships_of(captain_id: int, /) -> Select[Ship]:
    return Ship.select().where(Ship.captain_id == captain_id).order_by(Ship.id)


@select_rows
def fleet_of(captain_id: int, /) -> Select[Ship]:
    held = Ship.select().where(Ship.captain_id == captain_id, Ship.standing != ShipState.GONE)
    return held.order_by(Ship.id)
