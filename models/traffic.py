"""Traffic: the scheduled services, lost vessels and their wrecks, and players with mailbags."""

from peewee import BigIntegerField, BooleanField, IntegerField, Query, TextField

from models.careers import Goods
from models.encounters import Contact
from models.rows import PackedField, Row, Select, refers_to, select_rows, select_tuples


class Service(Row):
    """Vessels that shuttle between two systems. A row is never changed once it opens."""

    home_id = BigIntegerField(constraints=refers_to("system"))
    away_id = BigIntegerField(constraints=refers_to("system"))
    vessels = IntegerField()
    """The number of vessels on the service."""
    period = BigIntegerField()
    """The seconds between one departure from an end and the next."""
    phase = BigIntegerField()
    """The seconds from `opens` to the first departure from home."""
    opens = BigIntegerField()
    """The game second at which the service opens."""


class Loss(Row):
    """The loss of a service's vessel.

    It cancels the vessel's sailings, the one under way included, until the vessel is replaced.
    """

    service_id = BigIntegerField(constraints=refers_to("service"))
    vessel = IntegerField()
    """The vessel's index within its service, counted from 0."""
    system_id = BigIntegerField(constraints=refers_to("system"))
    lost = BigIntegerField()
    """The game second at which the vessel was lost."""
    replaced = BigIntegerField()
    """The game second at which the vessel is replaced."""


class Passage(Row):
    """A mailbag that a player delivered ahead of every other carrier between two systems."""

    origin_id = BigIntegerField(constraints=refers_to("system"))
    destination_id = BigIntegerField(constraints=refers_to("system"))
    departed = BigIntegerField()
    """The game second at which the bag left its origin."""
    arrived = BigIntegerField()
    """The game second at which the bag was delivered."""
    captain_id = BigIntegerField(constraints=refers_to("captain"))
    ship_name = TextField()


@select_tuples
def all_services() -> Query:
    s = Service
    return s.select(s.id, s.home_id, s.away_id, s.vessels, s.period, s.phase, s.opens).order_by(
        s.id
    )


@select_tuples
def all_losses() -> Query:
    columns = Loss.service_id, Loss.vessel, Loss.system_id, Loss.lost, Loss.replaced
    return Loss.select(*columns).order_by(Loss.id)


@select_tuples
def all_passages() -> Query:
    p = Passage
    return p.select(p.id, p.origin_id, p.destination_id, p.departed, p.arrived).order_by(p.id)


class Wreck(Row):
    """A lost vessel's survivors and loose cargo. It is deleted once both are picked up."""

    system_id = BigIntegerField(constraints=refers_to("system"), index=True)
    contact = PackedField(Contact)
    """The wreck as `contacts` lists it, with the lost vessel's code and name."""
    time = BigIntegerField()
    """The game second at which the vessel was lost."""
    victor = TextField()
    """The code of the vessel that it was lost to."""
    captain_id = BigIntegerField(null=True)
    """The captain of a player's ship. None for a background vessel."""
    has_survivors = BooleanField()
    cargo = PackedField(tuple[Goods, ...], default=())


@select_rows
def wrecks_in(system_id: int, /) -> Select[Wreck]:
    """Return a system's wrecks, oldest first."""
    return Wreck.select().where(Wreck.system_id == system_id).order_by(Wreck.id)
