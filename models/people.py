"""Captains and crew."""

import enum

from peewee import BigIntegerField, IntegerField, TextField

from models.rows import EnumField, PackedField, Row, Select, refers_to, select_rows


class Career(enum.StrEnum):
    TRADER = "trader"
    PRIVATEER = "privateer"
    NAVY = "navy"


class Captain(Row):
    """A player's command. `id` is the player's; a successor changes only `person_id`."""

    career = EnumField(Career)
    home_id = BigIntegerField(constraints=refers_to("system"))
    # Ships and people refer to their captain, so these two are set once they exist.
    ship_id = BigIntegerField(default=0)
    person_id = BigIntegerField(default=0)


class Person(Row):
    """One named person, who leads a position team when `complement` is above one."""

    captain_id = BigIntegerField(constraints=refers_to("captain"))
    ship_id = BigIntegerField(index=True, constraints=refers_to("ship"))
    name = TextField()
    role = TextField()
    strength = IntegerField()
    complement = IntegerField()
    characteristics = PackedField(dict[str, int])
    wounds = PackedField(dict[str, int], default=dict)
    """Points lost from each physical characteristic."""
    skills = PackedField(dict[str, int])
    course = TextField()
    course_began = BigIntegerField()
    salary = BigIntegerField()
    """Monthly, for the whole team."""
    prize_share_percent = IntegerField()
    morale = IntegerField()
    loyalty = IntegerField()
    risk_tolerance = IntegerField()
    hungry_days = IntegerField(default=0)


@select_rows
def people_aboard(ship_id: int) -> Select[Person]:
    return Person.select().where(Person.ship_id == ship_id).order_by(Person.id)


@select_rows
def all_captains() -> Select[Captain]:
    return Captain.select().order_by(Captain.id)
