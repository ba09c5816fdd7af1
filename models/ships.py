"""Ships, their cargo and their flight plans."""

import enum

from peewee import BigIntegerField, BooleanField, IntegerField, TextField

from models.rows import EnumField, PackedField, Row, Select, refers_to, select_rows


class Title(enum.StrEnum):
    OWNED_WITH_LIEN = "owned_with_lien"
    SPONSOR_OWNED = "sponsor_owned"
    INSTITUTION_OWNED = "institution_owned"


class Phase(enum.StrEnum):
    DOCKED = "docked"
    TRANSFER = "transfer"
    PLOTTING = "plotting"
    JUMP = "jump"
    HOLDING = "holding"


class Ship(Row):
    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    name = TextField()
    class_name = TextField()
    design = TextField()
    """The design as built, in JSON, so that a change to the catalogue alters no ship."""
    endurance_refit = BooleanField()
    title = EnumField(Title)
    price = BigIntegerField()
    hits = PackedField(dict[str, int], default=dict)
    ammunition = PackedField(dict[str, int])

    phase = EnumField(Phase, default=Phase.DOCKED)
    system_id = BigIntegerField(null=True, constraints=refers_to("system"))
    """None in Jump and in empty space."""
    position = PackedField(tuple[float, float, float])
    off_course_seconds = BigIntegerField(default=0)
    """What an inaccurate emergence adds to the next transfer."""
    berthed_at = BigIntegerField()
    berth_paid = BigIntegerField(default=0)

    # Stores are as of `settled_at`; what has been used since is arithmetic.
    settled_at = BigIntegerField()
    refined = BigIntegerField()
    unrefined = BigIntegerField(default=0)
    burn_remainder = BigIntegerField(default=0)
    provisions = IntegerField()
    """Person-days."""
    fed_day = IntegerField()
    """The last game day whose meals have been taken from `provisions`."""
    souls = IntegerField(default=0)
    """Living people aboard who are awake."""


class CargoLot(Row):
    ship_id = BigIntegerField(index=True, constraints=refers_to("ship"))
    commodity = TextField()
    millitons = BigIntegerField()
    origin_id = BigIntegerField(constraints=refers_to("system"))
    task_id = BigIntegerField(index=True, constraints=refers_to("task"))
    """The Task whose principal owns the lot."""


class FlightPlan(Row):
    """`id` is the ship's."""

    revision = IntegerField(default=0)
    steps = TextField(default="[]")
    """Typed steps, in JSON."""
    cursor = IntegerField(default=0)
    """The step under way or held; past the last when the plan is done."""
    due = BigIntegerField(null=True)
    """When the step under way ends."""
    arrival = BigIntegerField(null=True)
    """When the last step is expected to end."""
    hold = TextField(null=True)
    """The refusal that stopped the plan, in JSON."""
    jump_dms = PackedField(tuple[tuple[str, int], ...], default=())
    """Fixed as a Jump begins, for its success roll at emergence."""


@select_rows
def lots_aboard(ship_id: int) -> Select[CargoLot]:
    return CargoLot.select().where(CargoLot.ship_id == ship_id).order_by(CargoLot.id)


@select_rows
def ships_of(captain_id: int) -> Select[Ship]:
    return Ship.select().where(Ship.captain_id == captain_id).order_by(Ship.id)
