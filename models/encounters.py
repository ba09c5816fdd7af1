"""Other vessels, meeting and fighting them, and the loss of a command."""

import enum
from typing import Any

from msgspec import Struct
from peewee import BigIntegerField, BooleanField, IntegerField, Query, TextField

from models.flight import Orders, Station
from models.people import Captain
from models.rows import EnumField, NamedRow, PackedField, Row, refers_to, select_tuples
from models.ships import FlightPlan, Phase, Ship


class VesselRole(enum.StrEnum):
    MERCHANT = "merchant"
    PIRATE = "pirate"
    NAVY = "navy"
    POLICE = "police"
    CAPTAIN = "captain"
    """A player."""


class Contact(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A vessel as it really is. A captain sees only what their sensors make of it."""

    code: str
    name: str
    calling: VesselRole
    class_id: str = ""
    declared: str = ""
    """The class that it claims. A dark vessel claims none."""
    station: Station = Station()
    berthed: bool = False
    leaves: int = 0
    skill: int = 1
    ship_id: int = 0
    """Of a player's vessel, which has no `class_id`."""
    sailing: tuple[int, int, int] | None = None
    """The origin, destination and departure of a scheduled vessel."""
    runner: bool = False
    """The authorities want it stopped."""
    hospital: bool = False
    fugitive: str = ""
    """The name of a wanted person aboard."""
    task_id: int = 0
    """The combat bounty that names it."""


class Meeting(enum.StrEnum):
    ROUTINE = "routine"
    TRAFFIC_CONTROL = "traffic_control"
    INSPECTION = "inspection"
    MILITARY = "military"
    DISTRESS = "distress"
    DERELICT = "derelict"
    DEBRIS = "debris"
    HOSTILE = "hostile"
    ARREST = "arrest"
    INTERCEPT = "intercept"
    """One that the captain sought."""


class Purpose(enum.StrEnum):
    HAIL = "hail"
    INSPECT = "inspect"
    ESCORT = "escort"
    PATROL = "patrol"
    ARREST = "arrest"
    DEMAND = "demand"
    ATTACK = "attack"
    CAPTURE = "capture"


ARMED = Purpose.DEMAND, Purpose.ATTACK, Purpose.CAPTURE


class Encounter(Row):
    """`id` is the ship's. The row lasts for as long as the ship is held by it."""

    meeting = EnumField(Meeting)
    contact = PackedField(Contact)
    purpose = EnumField(Purpose, default=Purpose.HAIL)
    response = TextField(default="")
    """Empty until the captain, or a standing order, has chosen."""
    turn = IntegerField(default=0)
    due = BigIntegerField(null=True)
    """None while it waits for a captain."""
    demand_percent = IntegerField(default=0)
    orders = PackedField(Orders, default=Orders())
    """Those in force as it began, since the plan that they belong to may have ended."""
    lawful = BooleanField(default=False)
    """Whether a captain who made a demand had the authority for it."""


class Combatant(Struct, frozen=True):
    contact: Contact
    lawful: bool
    objective: str = ""
    """By default, that of its ship's controller or its calling."""
    arresting: bool = False
    settled: bool = False
    """Whether what became of it has been acted on."""
    captain_id: int = 0
    """Of a player's vessel, once it has entered."""


class Fight(Row):
    system_id = BigIntegerField(constraints=refers_to("system"))
    began = BigIntegerField()
    due = BigIntegerField(null=True)
    """The end of the turn in hand. None once it is over."""
    battle = TextField()
    combatants = PackedField(tuple[Combatant, ...], default=())
    """In the order of the battle's vessels."""
    coming = PackedField(tuple[tuple[int, Contact], ...], default=())
    """When each responder will arrive."""
    drill = BooleanField(default=False)


class RemovedVessel(NamedRow):
    """A background vessel that is no longer about its business. `id` is its code."""

    fight_id = BigIntegerField(null=True)
    """While it is still fighting. Otherwise it has gone."""

    class Meta:
        table_name = "fate"


class Cause(enum.StrEnum):
    DESTROYED = "destroyed"
    ABANDONED = "abandoned"
    SURRENDERED = "surrendered"
    CAPTURED = "captured"


class LossReport(Row):
    """A Command Loss Report. `id` is the captain's."""

    cause = EnumField(Cause)
    opponent = TextField()
    system_id = BigIntegerField(constraints=refers_to("system"))
    time = BigIntegerField()
    captain_lives = BooleanField()
    dead = IntegerField()
    survivors = IntegerField()
    cargo = BigIntegerField()
    tasks = IntegerField()
    recovers = BigIntegerField()
    acknowledged = BooleanField(default=False)
    successor = TextField(null=True)


def _commands(system_id: int) -> Any:
    facts = Ship.name, Ship.class_name, Ship.phase, Ship.peril, Ship.station
    ships = Ship.select(Ship.id, *facts, FlightPlan.trajectory)
    ships = ships.join(Captain, on=(Captain.id == Ship.captain_id) & (Captain.ship_id == Ship.id))
    ships = ships.join_from(Ship, FlightPlan, on=FlightPlan.id == Ship.id)
    return ships.where(Ship.system_id == system_id).order_by(Ship.id)


@select_tuples
def player_ships_in_space(system_id: int, /) -> Query:
    """The id, name, class, phase, peril, station and trajectory of each, as stored."""
    query: Query = _commands(system_id).where(Ship.phase.not_in([Phase.DOCKED, Phase.RESCUE]))
    return query


@select_tuples
def player_ships_berthed(system_id: int, /) -> Query:
    query: Query = _commands(system_id).where(Ship.phase == Phase.DOCKED)
    return query
