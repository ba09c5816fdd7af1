"""Work in hand on a ship, reports of damage, and designs on the drawing board."""

from collections.abc import Mapping
from typing import Any

from peewee import BigIntegerField, BooleanField, IntegerField, TextField

from models.rows import PackedField, Row, Select, refers_to, select_rows


class YardJob(Row):
    """`id` is the ship's, since a ship has one at a time."""

    system_id = BigIntegerField(null=True, index=True, constraints=refers_to("system"))
    tons = IntegerField()
    """The yard capacity that it reserves there."""
    kind = TextField()
    work = TextField()
    ends = BigIntegerField()


class CasualtyReport(Row):
    captain_id = BigIntegerField(constraints=refers_to("captain"))
    number = IntegerField()
    time = BigIntegerField()
    code = TextField()
    facts = PackedField(Mapping[str, Any])
    acknowledged = BooleanField(default=False)

    class Meta:
        indexes = ((("captain_id", "acknowledged"), False),)


class Draft(Row):
    """`id` is the captain's."""

    name = TextField()
    design = TextField()


@select_rows
def jobs_at(system_id: int, /) -> Select[YardJob]:
    return YardJob.select().where(YardJob.system_id == system_id).order_by(YardJob.id)


@select_rows
def casualty_reports(captain_id: int, acknowledged: bool, /) -> Select[CasualtyReport]:
    report = CasualtyReport
    mine = report.select().where(report.captain_id == captain_id)
    return mine.where(report.acknowledged == acknowledged).order_by(report.id)
