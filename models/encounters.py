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
    """A player's ship."""


class Contact(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A vessel as it really is. A captain sees only what their sensors make of it."""

    code: str
    name: str
    calling: VesselRole
    class_id: str = ""
    declared: str = ""
    """The name of the class that it claims to be. Empty for a vessel that claims none."""
    station: Station = Station()
    berthed: bool = False
    leaves: int = 0
    """The game second at which a background vessel leaves the system's local traffic."""
    skill: int = 1
    """The skill level of a background vessel's crew."""
    ship_id: int = 0
    """The id of a player's ship, which has no `class_id`. 0 for a background vessel."""
    sailing: tuple[int, int, int] | None = None
    """The origin, destination and departure time of a scheduled vessel. None for any other."""
    runner: bool = False
    """Whether the authorities want it stopped."""
    hospital: bool = False
    fugitive: str = ""
    """The name of a wanted person aboard. Empty if there is none."""
    task_id: int = 0
    """The id of the combat bounty Task that names it, or 0."""
    wrecked: bool = False
    """Whether it is only a wreck, which has no `class_id` or `ship_id`."""


# The kinds of encounter.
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
    """An encounter that the captain sought."""


class Purpose(enum.StrEnum):
    """The reasons for which one vessel approaches another."""

    HAIL = "hail"
    INSPECT = "inspect"
    ESCORT = "escort"
    PATROL = "patrol"
    ARREST = "arrest"
    DEMAND = "demand"
    ATTACK = "attack"
    CAPTURE = "capture"
    ASSIST = "assist"


ARMED = Purpose.DEMAND, Purpose.ATTACK, Purpose.CAPTURE


class Encounter(Row):
    """The encounter that is holding up a ship. `id` is the ship's. It is deleted when it ends."""

    meeting = EnumField(Meeting)
    contact = PackedField(Contact)
    purpose = EnumField(Purpose, default=Purpose.HAIL)
    response = TextField(default="")
    """The response that the captain or a standing order has chosen. Empty until then."""
    turn = IntegerField(default=0)
    """The number of turns that have been played."""
    due = BigIntegerField(null=True)
    """The game second at which the current turn ends. None while it waits for a captain."""
    demand_percent = IntegerField(default=0)
    """The share of the cargo that is demanded, in percent."""
    orders = PackedField(Orders, default=Orders())
    """The standing orders in force when it began. The plan that held them may since have ended."""
    lawful = BooleanField(default=False)
    """Whether a captain who made a demand had the authority for it."""


class Combatant(Struct, frozen=True):
    """One vessel's part in a fight."""

    contact: Contact
    lawful: bool
    """Whether it has the authority to fight."""
    objective: str = ""
    """Its objective. If empty, a player's ship uses its own, and any other that of its role."""
    arresting: bool = False
    """Whether it is fighting to make an arrest."""
    settled: bool = False
    """Whether its outcome, such as capture or escape, has been applied to the universe."""
    captain_id: int = 0
    """The captain of a player's ship, once it has entered the fight. Otherwise 0."""


class Fight(Row):
    system_id = BigIntegerField(constraints=refers_to("system"))
    began = BigIntegerField()
    """The game second at which the fight began."""
    due = BigIntegerField(null=True)
    """The game second at which the current turn ends. None once the fight is over."""
    battle = TextField()
    """The state of every vessel in the fight: a `Battle`, in JSON."""
    combatants = PackedField(tuple[Combatant, ...], default=())
    """One combatant for each of the battle's vessels, in the same order."""
    coming = PackedField(tuple[tuple[int, Contact], ...], default=())
    """The vessels that are answering a distress call, each after the game second of its arrival."""
    drill = BooleanField(default=False)
    """Whether the fight is only for practice."""


class RemovedVessel(NamedRow):
    """A background vessel that has been taken out of traffic. `id` is its code."""

    fight_id = BigIntegerField(null=True)
    """The fight that the vessel is in. None once it is gone for good."""

    class Meta:
        table_name = "fate"


# The ways in which a captain can lose a command.
class Cause(enum.StrEnum):
    DESTROYED = "destroyed"
    ABANDONED = "abandoned"
    SURRENDERED = "surrendered"
    CAPTURED = "captured"


class LossReport(Row):
    """A Command Loss Report. `id` is the captain's."""

    cause = EnumField(Cause)
    opponent = TextField()
    """The name of the vessel that the command was lost to."""
    system_id = BigIntegerField(constraints=refers_to("system"))
    time = BigIntegerField()
    """The game second at which the command was lost."""
    captain_lives = BooleanField()
    dead = IntegerField()
    """The number of people who died in the loss."""
    survivors = IntegerField()
    cargo = BigIntegerField()
    """The cargo that was aboard, in millitons."""
    tasks = IntegerField()
    """The number of Tasks that the ship had yet to perform."""
    recovers = BigIntegerField()
    """The game second from which the captain can have a new command."""
    acknowledged = BooleanField(default=False)
    successor = TextField(null=True)
    """The name of the captain's successor. None unless one was named on acknowledging the loss."""


def _player_ships(system_id: int) -> Any:
    """Build the query for the ships in a system that are their captains' current commands."""
    facts = Ship.name, Ship.class_name, Ship.phase, Ship.peril, Ship.station
    ships = Ship.select(Ship.id, *facts, FlightPlan.trajectory)
    ships = ships.join(Captain, on=(Captain.id == Ship.captain_id) & (Captain.ship_id == Ship.id))
    ships = ships.join_from(Ship, FlightPlan, on=FlightPlan.id == Ship.id)
    return ships.where(Ship.system_id == system_id).order_by(Ship.id)


@select_tuples
def player_ships_in_space(system_id: int, /) -> Query:
    """Return the players' ships in a system that are neither docked nor being rescued.

    Each tuple has the id, name, class, phase, peril, station and trajectory, as stored.
    """
    query: Query = _player_ships(system_id).where(Ship.phase.not_in([Phase.DOCKED, Phase.RESCUE]))
    return query


@select_tuples
def player_ships_berthed(system_id: int, /) -> Query:
    """Return the players' ships docked in a system, with the columns of `player_ships_in_space`."""
    query: Query = _player_ships(system_id).where(Ship.phase == Phase.DOCKED)
    return query
