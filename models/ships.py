"""Ships, their cargo and their flight plans."""

import enum
from collections.abc import Mapping

from msgspec import Struct
from peewee import BigIntegerField, BooleanField, IntegerField, TextField

from models.flight import Orders, Progress, Station, Trajectory, Vector
from models.rows import EnumField, PackedField, Row, Select, refers_to, select_rows

USUAL_THRESHOLD = 70
"""The combat threshold that a new ship starts with, in percent. See `Ship.threshold`."""


class Title(enum.StrEnum):
    OWNED_WITH_LIEN = "owned_with_lien"
    OWNED_CLEAR = "owned_clear"
    SPONSOR_OWNED = "sponsor_owned"
    INSTITUTION_OWNED = "institution_owned"
    STOLEN_REGISTRY = "stolen_registry"


ISSUED_TITLES = Title.SPONSOR_OWNED, Title.INSTITUTION_OWNED, Title.STOLEN_REGISTRY
"""The titles of ships that the captain has no equity in, and cannot sell."""


class ShipState(enum.StrEnum):
    BUILDING = "building"
    IN_SERVICE = "in_service"
    GONE = "gone"
    """The ship was sold, handed back or lost. Its row stays, since the journal refers to it."""


class PaymentStatus(enum.StrEnum):
    """How the ship's installments stand."""

    NONE = "none"
    GRACE = "grace"
    DEFAULT = "default"


class Use(Struct, frozen=True, omit_defaults=True):
    """The running totals of a ship's use, from which its wear is worked out."""

    operating_seconds: int = 0
    jumps: int = 0
    maneuvers: int = 0
    skims: int = 0


class Renewal(Struct, frozen=True):
    """The replacement of an installation, from which its own age and use are counted."""

    fitted_at: int
    """The game second at which the replacement was fitted."""
    ship_use: Use
    """The ship's use at that time."""
    warranty_until: int
    """The game second at which its warranty ends."""


class Quirk(Struct, frozen=True):
    """A latent fault in one of a ship's installations."""

    id: str
    installation: str
    manifested: bool = False
    """Whether the quirk has shown itself. Until it has, nothing may reveal it to the player."""


class Hunger(Struct, frozen=True):
    """One passenger's days without food, and the points of damage that they have done."""

    days: int = 0
    damage: int = 0


class Phase(enum.StrEnum):
    DOCKED = "docked"
    TRANSFER = "transfer"
    PLOTTING = "plotting"
    JUMP = "jump"
    WORKING = "working"
    """The ship is collecting fuel, refining it or mining."""
    RESCUE = "rescue"
    HOLDING = "holding"


class Peril(enum.StrEnum):
    """What holds a ship apart from its flight plan."""

    NONE = "none"
    ENCOUNTER = "encounter"
    COMBAT = "combat"
    LOST = "lost"
    """The ship is lost. Its row remains the captain's command until they have a new one."""


class Ship(Row):
    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    number = IntegerField()
    """The ship's number among those that its captain has had, counted from 1."""
    name = TextField()
    class_name = TextField()
    design = TextField()
    """The design as built, in JSON, so that a change to the catalogue alters no ship."""
    endurance_refit = BooleanField()
    title = EnumField(Title)
    standing = EnumField(ShipState, default=ShipState.BUILDING)
    ammunition = PackedField(Mapping[str, int], default=dict)
    """The amount aboard of each kind of ammunition."""

    price = BigIntegerField()
    """The ship's price in credits, on which its upkeep and installments are based."""
    principal = BigIntegerField(default=0)
    """The debt that is still secured on the ship, in credits."""
    installment_due = BigIntegerField(default=0)
    """The game second at which the next installment is due."""
    lapse = EnumField(PaymentStatus, default=PaymentStatus.NONE)
    upkeep_due = BigIntegerField(default=0)
    """The game second at which the next upkeep is due."""
    missed_upkeep = IntegerField(default=0)
    """The number of upkeep cycles in a row that have been missed."""
    neglect_owed = PackedField(tuple[int, ...], default=())
    """The value of `missed_upkeep` for each neglect check that awaits the captain's return."""

    built_at = BigIntegerField(default=0)
    """The game second from which the ship's age is counted. It may be negative for a used ship."""
    advertised_percent = IntegerField(default=100)
    """The condition in which the ship was acquired, in percent. It caps the ship's appraisal."""
    use = PackedField(Use, default=Use())
    renewals = PackedField(Mapping[str, Renewal], default=dict)
    """The latest replacement of each installation that has had one."""
    quirks = PackedField(tuple[Quirk, ...], default=())
    hits = PackedField(Mapping[str, int], default=dict)
    """The number of hits on each damaged part."""

    phase = EnumField(Phase, default=Phase.DOCKED)
    system_id = BigIntegerField(null=True, index=True, constraints=refers_to("system"))
    """The system that the ship is in. None in Jump and in empty space."""
    position = PackedField(tuple[float, float, float])
    """The ship's position, in parsecs from Sol."""
    station = PackedField(Station, default=Station())
    """The place in its system where the ship is, or is flying to."""
    turnaround_at = BigIntegerField(default=0)
    """The game second from which a ship in empty space may Jump again."""
    orders = PackedField(Orders, default=Orders())
    peril = EnumField(Peril, default=Peril.NONE)
    objective = TextField(default="defeat")
    """The aim of the ship's combat controller: the value of an `Objective`."""
    threshold = IntegerField(default=USUAL_THRESHOLD)
    """The least chance of its objective, in percent, at which its controller fights on."""
    berthed_at = BigIntegerField(default=0)
    """The game second at which its latest stay in port began. A lay-up moves it later."""
    berth_paid = BigIntegerField(default=0)
    """The berthing fees already paid for that stay, in credits."""

    # The stores below are as of `settled_at`. What has been used since is computed when needed.
    settled_at = BigIntegerField(default=0)
    """The game second at which the stores were last brought up to date."""
    refined = BigIntegerField(default=0)
    """The refined fuel in the tank, in millitons."""
    unrefined = BigIntegerField(default=0)
    """The unrefined fuel in the tank, in millitons."""
    feedstock = BigIntegerField(default=0)
    """The unrefined fuel in the processor, in millitons. The power plant cannot burn it."""
    burn_remainder = BigIntegerField(default=0)
    """The part of a milliton that the power plant has burnt but not yet taken from the tank.

    Its unit is one milliton divided by the number of seconds in a week.
    """
    provisions = IntegerField(default=0)
    """The food in store, in person-days."""
    fed_day = IntegerField(default=0)
    """The last game day whose meals have been taken from `provisions`."""
    passengers = IntegerField(default=0)
    """The number of passengers who are awake."""
    passenger_hunger = PackedField(tuple[Hunger, ...], default=())
    """The hunger of each passenger who is awake. Empty unless the food has run short."""
    souls = IntegerField(default=0)
    """The number of living people aboard who are awake, passengers included."""
    mouths = IntegerField(default=0)
    """The number of people aboard who eat from the ship's provisions."""


class CargoLot(Row):
    """An amount of one commodity in a ship's hold."""

    code = TextField()
    ship_id = BigIntegerField(index=True, constraints=refers_to("ship"))
    commodity = TextField()
    millitons = BigIntegerField()
    origin_id = BigIntegerField(constraints=refers_to("system"))
    """The system where the lot was bought, loaded, mined or seized."""
    task_id = BigIntegerField(null=True, index=True, constraints=refers_to("task"))
    """The Task whose principal owns the lot. None if the captain owns it."""
    lode_id = BigIntegerField(null=True, constraints=refers_to("lode"))
    """The lode that the lot was mined from. None if the captain did not mine it."""
    unit_price = BigIntegerField()
    """The catalogue price, in credits a ton."""
    purchased = BooleanField(default=False)
    """Whether the lot was bought or seized, so that it cannot be sold at its origin."""
    basis_percent = IntegerField(default=100)
    """The price that it was bought at, as a percentage of `unit_price`.

    A buyer's offer is worked out from this.
    """
    cost = BigIntegerField(default=0)
    """The credits that the lot has cost the captain, fees and tariff included."""
    tariff = BigIntegerField(default=0)
    """The credits reserved for the lot's tariff, which is paid when the ship clears its berth."""
    needs_permit = BooleanField(default=False)
    """Whether the lot needs a permit wherever its commodity is restricted. This is a house rule."""
    permit_refused_id = BigIntegerField(null=True, constraints=refers_to("system"))
    """The system that last refused a permit for the lot. None if none has."""


class FlightPlan(Row):
    """A ship's filed plan, and how far it has been flown. `id` is the ship's."""

    revision = IntegerField(default=0)
    """A count that rises each time a plan is filed."""
    route = TextField(default="[]")
    """The plan's items, each with its steps, in JSON."""
    orders = PackedField(Orders, default=Orders())
    draft = TextField(null=True)
    """The changes that have not been filed, in JSON. None if there are none."""
    cursor = IntegerField(default=0)
    """The index of the step that is under way or held.

    It is past the last once the plan is done.
    """
    due = BigIntegerField(null=True)
    """The game second at which the step under way ends. None if no step is under way."""
    arrival = BigIntegerField(null=True)
    """The game second at which the last step is expected to end. None while the ship is at rest."""
    hold = TextField(null=True)
    """The refusal that stopped the plan, in JSON. None if the plan is not held."""
    progress = PackedField(Progress, default=Progress())
    trajectory = PackedField(tuple[Trajectory, ...], default=())
    """The trajectory that is being flown. Empty if there is none."""
    courses = PackedField(tuple[Vector, ...], default=())
    """The destinations of the Jump tapes or the plot that the ship holds, in parsecs from Sol."""
    bad_plot = BooleanField(default=False)
    """Whether the plot that the ship holds failed its roll, and was accepted anyway."""
    jumped_from_id = BigIntegerField(null=True, constraints=refers_to("system"))
    """The system where the latest Jump began. None if it began in empty space, or none has."""
    jump_dms = PackedField(tuple[tuple[str, int], ...], default=())
    """The name and value of each DM for the success roll at emergence, fixed as the Jump begins."""


@select_rows
def lots_aboard(ship_id: int, /) -> Select[CargoLot]:
    return CargoLot.select().where(CargoLot.ship_id == ship_id).order_by(CargoLot.id)


@select_rows
def ships_of(captain_id: int, /) -> Select[Ship]:
    """Return every ship that a captain has had, including those that are gone."""
    return Ship.select().where(Ship.captain_id == captain_id).order_by(Ship.id)


@select_rows
def fleet_of(captain_id: int, /) -> Select[Ship]:
    """Return a captain's ships that are in service or being built."""
    held = Ship.select().where(Ship.captain_id == captain_id, Ship.standing != ShipState.GONE)
    return held.order_by(Ship.id)
