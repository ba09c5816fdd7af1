"""Future events, stored as rows. A subject has at most one event of each kind."""

from models.core import ScheduledEvent, event_for
from sim.core.payloads import Handlers, Payload
from sim.core.units import Seconds
from sim.core.universe import Universe


class Event(Payload, frozen=True):
    subject: int
    """The id of the ship, Task, letter or other row that the event concerns."""


on_event: Handlers[Event] = Handlers()
"""The decorator that registers `handler(universe, event)` for a type of event."""


def schedule(universe: Universe, event: Event, due: Seconds) -> None:
    """Schedule an event, in place of the subject's earlier one of that kind."""
    assert due >= universe.now
    cancel(type(event), event.subject)
    ScheduledEvent.create(due=due, kind=event.kind(), subject=event.subject, payload=event.pack())


def cancel(event_type: type[Event], subject: int) -> None:
    if row := event_for(event_type.kind(), subject):
        row.delete_instance()


def due_time(event_type: type[Event], subject: int) -> Seconds | None:
    """Return when the subject's event of this type is due, or None if it is absent or parked."""
    row = event_for(event_type.kind(), subject)
    return row.due if row and row.fault is None else None


def retry(universe: Universe, parked: ScheduledEvent) -> None:
    """Reschedule an event that was parked after a fault. It runs late if its time has passed."""
    parked.fault, parked.due = None, max(parked.due, universe.now)
