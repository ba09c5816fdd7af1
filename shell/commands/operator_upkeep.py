"""The operator's view of the server: health, backups, parked events and the log of actions."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Protocol

from msgspec import Struct

from models.core import ScheduledEvent, count_of_events, parked_events
from models.players import actions_between, count_of_actions
from shell.bridge import Bridge
from shell.screen.figures import game_time, plural, span
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import ALWAYS, Part, Proposal, in_parts, operator_command
from shell.syntax.kinds import Count, Flag, Kind, Unpaged, Unreadable
from shell.wording.sentences import worded
from sim.core import events
from sim.core.facts import Refusal
from sim.core.units import Seconds
from sim.players.moderation import OPERATOR, record

LAGGING_SECONDS = 5
SLOW_MS = 1000
LEAST_FREE_BYTES = 100 * 1024**2
LEAST_DAYS_OF_DISK = 7
LOG_PAGE = 20


@worded
class Unhealthy(Refusal):
    """The server needs attention. {faults}"""

    faults: list[str]


@worded
class BackupFailed(Refusal):
    """No backup was made, because {file} cannot be written: {cause}. Choose another place."""

    file: str
    cause: str


@worded
class FileExists(Refusal):
    """{file} is an earlier backup. Choose another name, or add --replace."""

    file: str


@worded
class NotABackup(Refusal):
    """{file} is no place for a backup: it holds something else, or is the server's. Name a
    new .zip file."""

    file: str


@worded
class NotParked(Refusal):
    """There is no such parked event. For the list, run: parked"""


class Vitals(Struct, frozen=True):
    uptime_seconds: int
    clock_rate: float | None
    clock_lag_seconds: float
    """How long ago, in real time, the next event should have run."""
    queue_depth: int
    latency_p50_ms: float
    latency_p99_ms: float
    connections: int
    players_online: int
    storage_failing: bool
    database_bytes: int
    grown_bytes: int
    growth_bytes_a_day: int | None
    free_bytes: int


class Host(Protocol):
    """The server itself. The operator's socket gives it to a command as `_host`."""

    def vitals(self) -> Vitals: ...

    def back_up(self, file: Path, replace: bool, preview: bool) -> int | None:
        """Returns the file's size, unless this is a preview."""


def size_text(size: int) -> str:
    power = next((power for power in (3, 2) if size >= 1024**power), 1)
    return f"{size / 1024**power:,.{power > 1:d}f} {' KMG'[power]}iB"


class Health(Result, frozen=True):
    server: Vitals
    scheduled_events: int
    parked_events: int
    warnings: list[str]

    def show(self, page: Page) -> None:
        it = self.server
        clock = f"rate {it.clock_rate:g}" if it.clock_rate else "manual"
        daily = it.growth_bytes_a_day
        growth = f"{size_text(it.grown_bytes)} since the start"
        fields = {
            "Up": [span(it.uptime_seconds)],
            "Online": [plural(it.players_online, "player"), plural(it.connections, "connection")],
            "Clock": [game_time(page.calendar.now), clock, f"lag {it.clock_lag_seconds:.1f} s"],
            "Queue": [f"{it.queue_depth:,} waiting"],
            "Latency": [f"median {it.latency_p50_ms:g} ms", f"p99 {it.latency_p99_ms:g} ms"],
            "Events": [f"{self.scheduled_events:,} scheduled", f"{self.parked_events:,} parked"],
            "Disk": [f"{size_text(it.database_bytes)} used", f"{size_text(it.free_bytes)} free"],
            "Growth": [growth] if daily is None else [growth, f"{size_text(daily)} a day"],
        }
        for label, items in fields.items():
            page.items(label, items, 9)
        for warning in self.warnings:
            page.warn(warning)


def _warnings(it: Vitals, parked: int) -> Iterator[str]:
    daily = it.growth_bytes_a_day or 0
    if it.storage_failing:
        yield "The last write failed, so changes are refused. Free some disk space."
    elif it.free_bytes < max(LEAST_FREE_BYTES, it.database_bytes):
        yield f"The disk has only {size_text(it.free_bytes)} free."
    elif it.free_bytes < daily * LEAST_DAYS_OF_DISK:
        yield f"At this rate the disk is full in {it.free_bytes / daily:.1f} days."
    if parked:
        yield f"{plural(parked, 'event')} failed. See: parked"
    if it.clock_lag_seconds > LAGGING_SECONDS:
        yield f"Events are running {span(it.clock_lag_seconds)} late. Try a slower clock."
    if it.latency_p99_ms > SLOW_MS:
        yield f"Some commands have waited over {SLOW_MS:,} ms."


@operator_command("health", topic="Operating", when=ALWAYS, aside=True, example="health")
def health(
    bridge: Bridge,
    *,
    check: Annotated[bool, Flag("exit 1 if there is a warning, for a monitor")] = False,
    _host: Host,
) -> Health:
    """Show clock lag, queue depth, latency, disk growth and parked events.

    It does not join the queue, so it answers however busy the server is.
    """
    vitals, parked = _host.vitals(), len(parked_events())
    warnings = list(_warnings(vitals, parked))
    if check and warnings:
        raise Unhealthy(warnings)
    return Health(vitals, count_of_events()[0][0] - parked, parked, warnings)


class _File(Kind):
    name = "path"

    def read(self, text: str) -> Path:
        if not text.strip() or text.endswith("/") or text == "-":
            raise Unreadable("the name of a file, such as universe.zip")
        return Path(text)


class BackedUp(Result, frozen=True):
    file: str
    size_bytes: int | None
    """None in a preview."""

    def show(self, page: Page) -> None:
        if self.size_bytes is None:
            return page.say(f"This would write {self.file}.")
        page.say(f"Wrote {self.file} ({size_text(self.size_bytes)}).")
        return page.say("It holds the master key and the host keys, so keep it private.")


@operator_command(
    "backup", topic="Operating", when=ALWAYS, aside=True, example="backup universe.zip"
)
def backup(
    bridge: Bridge,
    file: Annotated[Path, _File("where to write it")],
    *,
    replace: Annotated[bool, Flag("write over an earlier backup")] = False,
    _host: Host,
) -> BackedUp:
    """Save the database, keys and settings in one file, while play goes on.

    Only its owner can read the file. `cepheus restore` unpacks it.
    """
    return BackedUp(str(file), _host.back_up(file, replace, bridge.leaves_no_trace))


class ParkedRow(Struct, frozen=True):
    id: int
    kind: str
    subject: int
    due_at: Seconds
    reference: str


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
def parked(bridge: Bridge) -> Parked:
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
    bridge: Bridge,
    id: Annotated[int | None, Count("one event; by default, all", 1, 10**15)] = None,
) -> Proposal[Retried]:
    """Run parked events again, at the present game time."""
    if not (chosen := [event for event in parked_events() if id in (None, event.id)]):
        raise NotParked

    def commit() -> None:
        for event in chosen:
            note = f"{event.kind} {event.subject}, fault {event.fault}"
            record(bridge.universe, OPERATOR, "retry", note=note)
            events.retry(bridge.universe, event)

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
            did = " ".join(filter(None, (row.action, row.subject)))
            when = row.utc[:16].replace("T", " ")
            page.bullet("-", f"{when} UTC, {row.actor}: {did}{f' ({row.note})' * bool(row.note)}")


@operator_command("log", topic="Operating", when=ALWAYS, example="log")
def show_log(
    bridge: Bridge,
    *,
    all_: Annotated[bool, Unpaged(f"every one, not the last {LOG_PAGE}")] = False,
) -> Part[Actions]:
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
