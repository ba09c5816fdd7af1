"""Lodes, which are shared, and each captain's observations of them."""

from peewee import BigIntegerField, IntegerField, TextField

from models.rows import Row, Select, refers_to, select_rows


class Lode(Row):
    code = TextField()
    system_id = BigIntegerField(constraints=refers_to("system"))
    belt = TextField()
    kind = TextField()
    grade_percent = IntegerField()
    extent = BigIntegerField()
    """Millitons of feedstock when it was found."""
    remaining = BigIntegerField()

    class Meta:
        indexes = ((("system_id", "belt"), False),)


class LodeObservation(Row):
    """What a captain last saw of a lode."""

    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    lode_id = BigIntegerField(constraints=refers_to("lode"))
    remaining = BigIntegerField()
    time = BigIntegerField()

    class Meta:
        table_name = "sighting"


@select_rows
def lodes_in(system_id: int, belt: str, /) -> Select[Lode]:
    here = Lode.select().where(Lode.system_id == system_id, Lode.belt == belt)
    return here.where(Lode.remaining > 0).order_by(Lode.id)


@select_rows
def lode_observations_of(captain_id: int, /) -> Select[LodeObservation]:
    return (
        LodeObservation.select()
        .where(LodeObservation.captain_id == captain_id)
        .order_by(LodeObservation.id)
    )
