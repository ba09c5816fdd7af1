"""Work under way on a ship, reports of damage, and draft designs."""

from collections.abc import Mapping
from typing import Any

from peewee import BigIntegerField, BooleanField, IntegerField, TextField

from models.rows import PackedField, Row, Select, refers_to, select_rows


class YardJob(Row):
    """The work under way on a ship. `id` is the ship's, since a ship has one job at a time."""

    system_id = BigIntegerField(null=True, index=True, constraints=refers_to("system"))
    """The system where the work began. None if the ship was not in a system."""
    tons = IntegerField()
    """The tons of yard capacity that it reserves. 0 for work that needs no yard."""
    kind = TextField()
    """The tag of the class in `work`."""
    work = TextField()
    """The details of the work, in JSON."""
    ends = BigIntegerField()
    """The game second at which the work ends."""


class CasualtyReport(Row):
    """A report of damage to a ship, for its captain to acknowledge."""

    captain_id = BigIntegerField(constraints=refers_to("captain"))
    number = IntegerField()
    """Its position among the captain's casualty reports, counted from 1."""
    time = BigIntegerField()
    """The game second at which it was filed."""
    code = TextField()
    """The code of the report's class. `facts` holds its fields."""
    facts = PackedField(Mapping[str, Any])
    acknowledged = BooleanField(default=False)

    class Meta:
        indexes = ((("captain_id", "acknowledged"), False),)


class Draft(Row):
    """The ship design that a captain is working on. `id` is the captain's."""

    name = TextField()
    design = TextField()
    """The design, in JSON."""


@select_rows
def jobs_at(system_id: int, /) -> Select[YardJob]:
    return YardJob.select().where(YardJob.system_id == system_id).order_by(YardJob.id)


@select_rows
def casualty_reports(captain_id: int, acknowledged: bool, /) -> Select[CasualtyReport]:
    report = CasualtyReport
    mine = report.select().where(report.captain_id == captain_id)
    return mine.where(report.acknowledged == acknowledged).order_by(report.id)
