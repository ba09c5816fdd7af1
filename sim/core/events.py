"""The future is rows. A subject has at most one event of each kind."""

from models.core import ScheduledEvent, event_for
from sim.core.payloads import Handlers, Payload
from sim.core.units import Seconds
from sim.core.universe import Universe


class Event(Payload, frozen=True):
    subject: int
    """The id of the ship, task or letter that it happens to."""


on_event: Handlers[Event] = Handlers()
"""Decorates `handler(universe, event)`."""


def schedule(universe: Universe, event: Event, due: Seconds) -> None:
    """Schedule an event, in place of the subject's earlier one of that kind."""
    assert due >= universe.now
    cancel(type(event), event.subject)
    ScheduledEvent.create(due=due, kind=event.kind(), subject=event.subject, payload=event.pack())


def cancel(event_type: type[Event], subject: int) -> None:
    if row := event_for(event_type.kind(), subject):
        row.delete_instance()


def due_time(event_type: type[Event], subject: int) -> Seconds | None:
    row = event_for(event_type.kind(), subject)
    return row.due if row and row.fault is None else None


def retry(universe: Universe, parked: ScheduledEvent) -> None:
    """Have a parked event run next. The clock never runs backwards, so it runs late."""
    parked.fault, parked.due = None, max(parked.due, universe.now)
