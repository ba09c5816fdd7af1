"""The operator's commands for parked events, which have failed, and for the log of actions."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated

from msgspec import Struct

from models.core import ScheduledEvent, parked_events
from models.players import actions_between, count_of_actions
from shell.context import Context
from shell.screen.figures import game_time, plural
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import ALWAYS, ListPart, Proposal, in_parts, operator_command
from shell.syntax.kinds import Count, Unpaged
from shell.wording.sentences import worded
from sim.core import events
from sim.core.facts import Refusal
from sim.core.units import Seconds
from sim.players.moderation import OPERATOR, record

LOG_PAGE = 20


@worded
class NotParked(Refusal):
    """There is no such parked event. For the list, run: parked"""


class ParkedRow(Struct, frozen=True):
    id: int
    kind: str
    subject: int
    due_at: Seconds
    reference: str
    """The reference under which server.log records the failure."""


def _parked_row(event: ScheduledEvent) -> ParkedRow:
    return ParkedRow(event.id, event.kind, event.subject, event.due, event.fault or "")


class Parked(Result, frozen=True):
    rows_field = "events"
    events: list[ParkedRow]

    def show(self, page: Page) -> None:
        if not self.events:
            return page.say("No event is parked.")
        page.table(
            [Column("Id", right=True), *map(Column, ("Kind", "Subject", "Due", "Reference"))],
            (
                (str(e.id), e.kind, str(e.subject), game_time(e.due_at), e.reference)
                for e in self.events
            ),
        )
        return page.say("Find each reference in server.log. Once the cause is mended: retry")


@operator_command("parked", topic="Operating", when=ALWAYS, example="parked")
def parked(context: Context) -> Parked:
    """List the events that failed, and wait to be retried."""
    return Parked([_parked_row(event) for event in parked_events()])


class Retried(Result, frozen=True):
    events: list[ParkedRow]

    def show(self, page: Page) -> None:
        page.say(f"This would retry {plural(len(self.events), 'event')}.")

    def done(self, page: Page) -> None:
        page.say(f"Retrying {plural(len(self.events), 'event')}. One that fails is parked again.")
        page.next("parked")


@operator_command("retry", topic="Operating", when=ALWAYS, example="retry")
def retry(
    context: Context,
    id: Annotated[int | None, Count("one event; by default, all", 1, 10**15)] = None,
) -> Proposal[Retried]:
    """Run parked events again, at the present game time."""
    if not (chosen := [event for event in parked_events() if id in (None, event.id)]):
        raise NotParked

    def commit() -> None:
        for event in chosen:
            note = f"{event.kind} {event.subject}, fault {event.fault}"
            record(context.universe, OPERATOR, "retry", note=note)
            events.retry(context.universe, event)

    return Proposal(Retried([_parked_row(event) for event in chosen]), commit)


class ActionRow(Struct, frozen=True):
    utc: str
    time: Seconds
    actor: str
    action: str
    subject: str
    note: str


class Actions(Result, frozen=True):
    rows_field = "actions"
    actions: list[ActionRow]
    more: bool

    def show(self, page: Page) -> None:
        if not self.actions:
            page.say("Nothing has been done yet.")
        if self.more:
            page.say("There are older ones (log --all).")
        for row in self.actions:
            action = " ".join(filter(None, (row.action, row.subject)))
            when = row.utc[:16].replace("T", " ")
            note = f" ({row.note})" if row.note else ""
            page.bullet("-", f"{when} UTC, {row.actor}: {action}{note}")


@operator_command("log", topic="Operating", when=ALWAYS, example="log")
def show_log(
    context: Context,
    *,
    all_: Annotated[bool, Unpaged(f"every one, not the last {LOG_PAGE}")] = False,
) -> ListPart[Actions]:
    """List what the operator and the sysops have done, oldest first."""
    ((last,),) = count_of_actions()
    first = 1 if all_ else max(1, last - LOG_PAGE + 1)

    def read(ids: Sequence[int]) -> Actions:
        rows = [
            ActionRow(
                utc=datetime.fromtimestamp(each.unix_time, UTC).isoformat(),
                time=each.time,
                actor=each.actor,
                action=each.action,
                subject=each.subject,
                note=each.note,
            )
            for each in (actions_between(ids[0], ids[-1]) if ids else ())
        ]
        return Actions(rows, more=first > 1)

    return in_parts(range(first, last + 1), read)
