"""Captains and crew. Nobody's row is ever deleted."""

import enum
from collections.abc import Mapping

from msgspec import Struct
from peewee import BigIntegerField, IntegerField, Query, TextField

from models.rows import EnumField, PackedField, Row, Select, refers_to, select_rows, select_tuples


class Career(enum.StrEnum):
    TRADER = "trader"
    """The rulebook's Independent."""
    PRIVATEER = "privateer"
    NAVY = "navy"
    PIRATE = "pirate"


STARTING_CAREERS = Career.TRADER, Career.PRIVATEER, Career.NAVY


class Captain(Row):
    """A player's command. `id` is the player's; a successor changes only `person_id`."""

    career = EnumField(Career)
    home_id = BigIntegerField(constraints=refers_to("system"))
    """The system where the captain began."""
    starter_id = TextField()
    """The catalogue class of the first command."""
    # Ships and people refer to their captain, so these two are set once they exist.
    ship_id = BigIntegerField(default=0)
    """The ship that the captain commands now."""
    person_id = BigIntegerField(default=0)
    """The person who is the captain now."""
    payday = BigIntegerField()
    """The game second at which the current accounting month ends."""
    laid_up_at = BigIntegerField(null=True)
    """The game second at which the current lay-up began. None if the captain is not laid up."""
    assisted_until = BigIntegerField(default=0)
    """The game second at which a destination-assistance policy ends. 0 if unbought or used."""
    heat = IntegerField(default=0)
    """The notice that the captain's crimes have attracted, in points."""
    underworld = IntegerField(default=0)
    """The captain's standing in the underworld, in points."""
    pressure = IntegerField(default=0)
    """The discontent of a pirate's crew, in points. At its limit, the crew refuses."""
    points = IntegerField(default=0)
    """The naval service points earned by carrying out orders."""
    grade = IntegerField(default=0)
    """The captain's naval grade, as an index into `navy.GRADES`."""
    months_served = IntegerField(default=0)
    """The months of naval service, which decide when a promotion board meets."""
    career_revision = IntegerField(default=0)
    """The number of changes of career, so that a preview made before one goes stale."""
    fight_id = BigIntegerField(null=True)
    """The captain's latest fight, which may be over. None if there has been none."""
    # The last number given to a ship, a person and a casualty report. Each captain has their own
    # counts, so that no identifier reveals how many another captain has.
    ships = IntegerField(default=0)
    people = IntegerField(default=0)
    casualties = IntegerField(default=0)


class ServiceTerms(enum.StrEnum):
    CAPTAIN = "captain"
    SALARIED = "salaried"
    SUPPLIED = "supplied"
    """The person is supplied by the institution that owns the ship."""


class PersonPlace(enum.StrEnum):
    ABOARD = "aboard"
    LEAVE = "leave"
    HOSPITAL = "hospital"
    SURGERY = "surgery"
    ASHORE = "ashore"
    """The person is waiting in a port for the ship."""
    DEPARTED = "departed"
    DEAD = "dead"


OUT_OF_SERVICE = PersonPlace.DEPARTED, PersonPlace.DEAD


class Severity(enum.StrEnum):
    GRAZE = "graze"
    SERIOUS = "serious"
    CRITICAL = "critical"
    """A fatal wound that was stabilized."""


class Injury(Struct, frozen=True):
    location: str
    """The part of the body that was hit."""
    severity: Severity
    points: int
    """The points of healing that it still needs."""
    member: int = 0
    """The index of the team's member who has it, counted from 0."""


class Person(Row):
    """One named person, who leads a position team when `complement` is above one."""

    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    number = IntegerField()
    """The person's number among the captain's people, counted from 1."""
    ship_id = BigIntegerField(index=True, constraints=refers_to("ship"))
    name = TextField()
    role = TextField()
    """The role that the person was hired for."""
    duties = PackedField(tuple[str, ...])
    """The roles that the person is assigned to now."""
    strength = IntegerField()
    """The number of the team's positions that are filled. It is not the characteristic."""
    complement = IntegerField()
    """The number of positions in the full team."""

    characteristics = PackedField(Mapping[str, int])
    skills = PackedField(Mapping[str, int])
    course = TextField(null=True)
    """The skill that the person is training in. None if they are not training."""
    course_began = BigIntegerField(default=0)
    """The game second at which that training began."""

    wounds = PackedField(Mapping[str, int], default=dict)
    """The points lost from each physical characteristic."""
    injuries = PackedField(tuple[Injury, ...], default=())
    untended_since = BigIntegerField(null=True)
    """The game second of the latest injury. None if there is none that awaits first aid."""
    fatigue = IntegerField(default=0)
    """The points of fatigue from failed Endurance checks."""
    hungry_days = IntegerField(default=0)
    """The number of days in a row without food."""
    starved_points = IntegerField(default=0)
    """The points of `wounds` that hunger caused, which cannot heal until a meal."""

    terms = EnumField(ServiceTerms)
    signed_on = BigIntegerField()
    """The game second from which wages are earned. A team has the mean of its members'."""
    salary = BigIntegerField()
    """The monthly pay for each position, in credits."""
    arrears = BigIntegerField(default=0)
    """The wages that are overdue, in credits."""
    prize_share_percent = IntegerField()
    morale = IntegerField()
    """The person's morale, from 0 to 100."""
    loyalty = IntegerField()
    """The person's loyalty, up to 100. It makes them less likely to quit."""
    risk_tolerance = IntegerField()
    """The chance of losing a fight that the person accepts, in percent."""

    place = EnumField(PersonPlace, default=PersonPlace.ABOARD)
    ashore_id = BigIntegerField(null=True, constraints=refers_to("system"))
    """The system where the person went ashore. None while they are aboard."""
    booked_until = BigIntegerField(null=True)
    """The game second at which leave or treatment ends. None if none is booked."""
    care_hold = BigIntegerField(default=0)
    """The credits reserved for the treatment that is under way."""
    left_day = IntegerField(null=True)
    """The game day on which the captain jumped away. None while the two are in contact.

    The days since then are played out when they meet again.
    """
    morale_since = PackedField(tuple[tuple[int, int], ...], default=())
    """The game day and size of each change in morale since `left_day`, to be played out then."""


@select_rows
def people_aboard(ship_id: int, /) -> Select[Person]:
    aboard = Person.select().where(Person.ship_id == ship_id, Person.place == PersonPlace.ABOARD)
    return aboard.order_by(Person.id)


@select_rows
def people_of(captain_id: int, /) -> Select[Person]:
    """Return everyone in a captain's service, whether aboard or ashore."""
    serving = Person.place.not_in(OUT_OF_SERVICE)
    return Person.select().where(Person.captain_id == captain_id, serving).order_by(Person.id)


@select_rows
def claimants_of(captain_id: int, /) -> Select[Person]:
    """Return everyone who is earning wages from a captain or is still owed them."""
    earning = Person.place.not_in(OUT_OF_SERVICE) & (Person.salary > 0)
    owed = earning | (Person.arrears > 0)
    return Person.select().where(Person.captain_id == captain_id, owed).order_by(Person.id)


@select_rows
def all_captains() -> Select[Captain]:
    return Captain.select().order_by(Captain.id)


@select_tuples
def captain_ids() -> Query:
    return Captain.select(Captain.id).order_by(Captain.id)
