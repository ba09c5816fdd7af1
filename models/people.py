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
    starter_id = TextField()
    """The catalogue class of the first command."""
    # Ships and people refer to their captain, so these two are set once they exist.
    ship_id = BigIntegerField(default=0)
    person_id = BigIntegerField(default=0)
    payday = BigIntegerField()
    """The end of the accounting month."""
    laid_up_at = BigIntegerField(null=True)
    assisted_until = BigIntegerField(default=0)
    """The end of a destination-assistance policy that has not been called on."""
    heat = IntegerField(default=0)
    underworld = IntegerField(default=0)
    """Standing."""
    pressure = IntegerField(default=0)
    """From a pirate's crew."""
    points = IntegerField(default=0)
    grade = IntegerField(default=0)
    months_served = IntegerField(default=0)
    career_revision = IntegerField(default=0)
    fight_id = BigIntegerField(null=True)
    """The latest."""
    # The last number given to each, so that no identifier counts another captain's things.
    ships = IntegerField(default=0)
    people = IntegerField(default=0)
    casualties = IntegerField(default=0)


class ServiceTerms(enum.StrEnum):
    CAPTAIN = "captain"
    SALARIED = "salaried"
    SUPPLIED = "supplied"
    """By the institution that owns the ship."""


class PersonPlace(enum.StrEnum):
    ABOARD = "aboard"
    LEAVE = "leave"
    HOSPITAL = "hospital"
    SURGERY = "surgery"
    ASHORE = "ashore"
    """Waiting for the ship."""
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
    severity: Severity
    points: int
    """Of healing that it still needs."""
    member: int = 0
    """Which of a team has it."""


class Person(Row):
    """One named person, who leads a position team when `complement` is above one."""

    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    number = IntegerField()
    ship_id = BigIntegerField(index=True, constraints=refers_to("ship"))
    name = TextField()
    role = TextField()
    duties = PackedField(tuple[str, ...])
    strength = IntegerField()
    complement = IntegerField()

    characteristics = PackedField(Mapping[str, int])
    skills = PackedField(Mapping[str, int])
    course = TextField(null=True)
    course_began = BigIntegerField(default=0)

    wounds = PackedField(Mapping[str, int], default=dict)
    """Points lost from each physical characteristic."""
    injuries = PackedField(tuple[Injury, ...], default=())
    untended_since = BigIntegerField(null=True)
    """The time of the latest injury, until first aid has been tried for it."""
    fatigue = IntegerField(default=0)
    hungry_days = IntegerField(default=0)
    starved_points = IntegerField(default=0)
    """The part of the wounds that hunger did, which cannot heal until a meal."""

    terms = EnumField(ServiceTerms)
    signed_on = BigIntegerField()
    salary = BigIntegerField()
    """Monthly, for each position."""
    arrears = BigIntegerField(default=0)
    prize_share_percent = IntegerField()
    morale = IntegerField()
    loyalty = IntegerField()
    risk_tolerance = IntegerField()

    place = EnumField(PersonPlace, default=PersonPlace.ABOARD)
    ashore_id = BigIntegerField(null=True, constraints=refers_to("system"))
    booked_until = BigIntegerField(null=True)
    care_hold = BigIntegerField(default=0)
    """Reserved credits for treatment in hand."""
    left_day = IntegerField(null=True)
    """The day the captain jumped away. The days since are played out when they meet again."""
    morale_since = PackedField(tuple[tuple[int, int], ...], default=())
    """The day and size of each change in morale since then, to be played out with them."""


@select_rows
def people_aboard(ship_id: int, /) -> Select[Person]:
    aboard = Person.select().where(Person.ship_id == ship_id, Person.place == PersonPlace.ABOARD)
    return aboard.order_by(Person.id)


@select_rows
def people_of(captain_id: int, /) -> Select[Person]:
    """Everyone in a captain's service."""
    serving = Person.place.not_in(OUT_OF_SERVICE)
    return Person.select().where(Person.captain_id == captain_id, serving).order_by(Person.id)


@select_rows
def claimants_of(captain_id: int, /) -> Select[Person]:
    """Everyone who is earning wages or is still owed them."""
    earning = Person.place.not_in(OUT_OF_SERVICE) & (Person.salary > 0)
    owed = earning | (Person.arrears > 0)
    return Person.select().where(Person.captain_id == captain_id, owed).order_by(Person.id)


@select_rows
def all_captains() -> Select[Captain]:
    return Captain.select().order_by(Captain.id)


@select_tuples
def captain_ids() -> Query:
    return Captain.select(Captain.id).order_by(Captain.id)
