"""Lodes, which are shared, and each captain's observations of them."""

from peewee import BigIntegerField, IntegerField, TextField

from models.rows import Row, Select, refers_to, select_rows


class Lode(Row):
    """A deposit in an asteroid belt. Every captain who mines it draws on the same `remaining`."""

    code = TextField()
    system_id = BigIntegerField(constraints=refers_to("system"))
    belt = TextField()
    """The name of the belt that it is in."""
    kind = TextField()
    grade_percent = IntegerField()
    """The share of the feedstock that refining yields, in percent."""
    extent = BigIntegerField()
    """The feedstock that it held when it was found, in millitons."""
    remaining = BigIntegerField()
    """The feedstock that is left, in millitons."""

    class Meta:
        indexes = ((("system_id", "belt"), False),)


class LodeObservation(Row):
    """A captain's latest knowledge of a lode."""

    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    lode_id = BigIntegerField(constraints=refers_to("lode"))
    remaining = BigIntegerField()
    """The feedstock that was then left, in millitons."""
    time = BigIntegerField()
    """The game second at which the captain last saw the lode."""

    class Meta:
        table_name = "sighting"


@select_rows
def lodes_in(system_id: int, belt: str, /) -> Select[Lode]:
    """Return the lodes in a belt that are not exhausted."""
    here = Lode.select().where(Lode.system_id == system_id, Lode.belt == belt)
    return here.where(Lode.remaining > 0).order_by(Lode.id)


@select_rows
def lode_observations_of(captain_id: int, /) -> Select[LodeObservation]:
    return (
        LodeObservation.select()
        .where(LodeObservation.captain_id == captain_id)
        .order_by(LodeObservation.id)
    )
