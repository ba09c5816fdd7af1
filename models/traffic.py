"""Scheduled services."""

from peewee import BigIntegerField, IntegerField

from models.rows import Row, Select, refers_to, select_rows


class Service(Row):
    """Vessels that shuttle between two systems. A row is never changed once it opens."""

    home_id = BigIntegerField(index=True, constraints=refers_to("system"))
    away_id = BigIntegerField(index=True, constraints=refers_to("system"))
    vessels = IntegerField()
    period = BigIntegerField()
    phase = BigIntegerField()
    opens = BigIntegerField()


@select_rows
def services_calling_at(system_id: int) -> Select[Service]:
    calls = (Service.home_id == system_id) | (Service.away_id == system_id)
    return Service.select().where(calls).order_by(Service.id)
