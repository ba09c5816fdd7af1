"""The universe's own row, its future events and its counts of dice attempts."""

from peewee import BigIntegerField, BlobField, Query, TextField, fn

from models.rows import NamedRow, Row, Select, select_row, select_rows, select_tuples


class UniverseRow(Row):
    """The one row that says which universe this is and what time it has reached."""

    secret = BlobField()
    master_key_fingerprint = TextField()
    ceiling = BigIntegerField(default=0)
    """No later time has been reported to anyone. The clock resumes here."""
    floor = BigIntegerField(default=0)
    """The clock has been told to skip at least this far."""

    class Meta:
        table_name = "epoch"

    @classmethod
    def only(cls) -> UniverseRow:
        return cls.get_by_id(1)


class ScheduledEvent(Row):
    """`id` is the sequence number that orders events due in the same second."""

    due = BigIntegerField()
    kind = TextField()
    subject = BigIntegerField()
    payload = TextField()
    fault = TextField(null=True)
    """The log reference of the failure that parked it."""

    class Meta:
        indexes = ((("fault", "due", "id"), False), (("kind", "subject"), True))


class Attempts(NamedRow):
    """How many rolls have been committed for one purpose and subject."""

    count = BigIntegerField(default=0)


class TakenOffer(NamedRow):
    """An offer on a daily market that somebody has taken. `id` is the offer's code."""

    class Meta:
        table_name = "claim"


@select_row
def next_event() -> Select[ScheduledEvent]:
    event = ScheduledEvent
    return event.select().where(event.fault.is_null()).order_by(event.due, event.id).limit(1)


@select_row
def event_for(kind: str, subject: int, /) -> Select[ScheduledEvent]:
    event = ScheduledEvent
    return event.select().where(event.kind == kind, event.subject == subject)


@select_rows
def parked_events() -> Select[ScheduledEvent]:
    event = ScheduledEvent
    return event.select().where(event.fault.is_null(False)).order_by(event.due, event.id)


@select_tuples
def count_of_events() -> Query:
    return ScheduledEvent.select(fn.COUNT(ScheduledEvent.id))
