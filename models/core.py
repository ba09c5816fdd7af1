"""The universe's own row, its future events and its counts of dice attempts."""

from peewee import BigIntegerField, BlobField, Query, TextField, fn

from models.rows import NamedRow, Row, Select, select_row, select_rows, select_tuples


class UniverseRow(Row):
    """The one row that says which universe this is and what time it has reached."""

    secret = BlobField()
    """The bytes from which all of the universe's dice are derived."""
    master_key_fingerprint = TextField()
    """The fingerprint of the master key that the universe was founded with."""
    ceiling = BigIntegerField(default=0)
    """The game second at which the clock resumes. No later time has been reported to anyone."""
    floor = BigIntegerField(default=0)
    """The latest game second that the clock has been told to skip to."""

    class Meta:
        table_name = "epoch"

    @classmethod
    def only(cls) -> UniverseRow:
        return cls.get_by_id(1)


class ScheduledEvent(Row):
    """An event that has yet to run. Events due in the same second run in order of `id`."""

    due = BigIntegerField()
    """The game second at which it runs."""
    kind = TextField()
    """The tag of the event's class."""
    subject = BigIntegerField()
    """The id of the ship, Task, letter or other row that it happens to."""
    payload = TextField()
    """The event itself, in JSON."""
    fault = TextField(null=True)
    """The log reference of the failure that parked the event. None unless it is parked."""

    class Meta:
        indexes = ((("fault", "due", "id"), False), (("kind", "subject"), True))


class Attempts(NamedRow):
    """The number of attempts rolled for one purpose and subject. `id` is `purpose:subject`."""

    count = BigIntegerField(default=0)


class TakenOffer(NamedRow):
    """An offer on a daily market that somebody has taken. `id` is the offer's code."""

    class Meta:
        table_name = "claim"


@select_row
def next_event() -> Select[ScheduledEvent]:
    """Return the earliest event that is not parked, or None."""
    event = ScheduledEvent
    return event.select().where(event.fault.is_null()).order_by(event.due, event.id).limit(1)


@select_row
def event_for(kind: str, subject: int, /) -> Select[ScheduledEvent]:
    event = ScheduledEvent
    return event.select().where(event.kind == kind, event.subject == subject)


@select_rows
def parked_events() -> Select[ScheduledEvent]:
    """Return the events that were set aside because they failed, earliest first."""
    event = ScheduledEvent
    return event.select().where(event.fault.is_null(False)).order_by(event.due, event.id)


@select_tuples
def count_of_events() -> Query:
    return ScheduledEvent.select(fn.COUNT(ScheduledEvent.id))
