"""The operator's `health` command."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Protocol

from msgspec import Struct

from models.core import count_of_events, parked_events
from models.database import KEPT_LOG_BYTES
from shell.context import Context
from shell.screen.figures import game_time, plural, span
from shell.screen.page import Page
from shell.screen.result import Result
from shell.syntax.declaration import ALWAYS, operator_command
from shell.syntax.kinds import Flag
from shell.wording.sentences import worded
from sim.core.facts import Refusal

LAGGING_SECONDS = 5
SLOW_MS = 1000
LEAST_FREE_BYTES = 100 * 1024**2
LEAST_DAYS_OF_DISK = 7
LONG_WAL_BYTES = 2 * KEPT_LOG_BYTES


@worded
class Unhealthy(Refusal):
    """The server needs attention. {faults}"""

    faults: list[str]


class BackupState(Struct, frozen=True):
    automatic: bool
    newest: str | None
    """The path of the newest automatic backup."""
    age_seconds: int | None
    stale: bool
    failure: str | None
    """Why the last attempt failed, if it did."""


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
    wal_bytes: int
    """The write-ahead log, which `database_bytes` leaves out."""
    damage_reference: str | None
    """The log's reference for the latest action that met a damaged page."""
    file_fault: str | None
    """What is wrong with a key or the settings on disk."""
    backup: BackupState


class Host(Protocol):
    """The running server. The operator's socket gives it to a command as `_host`."""

    def vitals(self) -> Vitals: ...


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
            "Disk": [
                f"{size_text(it.database_bytes + it.wal_bytes)} used",
                f"{size_text(it.wal_bytes)} of it write-ahead log",
                f"{size_text(it.free_bytes)} free",
            ],
            "Growth": [growth] if daily is None else [growth, f"{size_text(daily)} a day"],
            "Backup": _backup_items(it.backup),
        }
        for label, items in fields.items():
            page.items(label, items, 9)
        for warning in self.warnings:
            page.warn(warning)


def _backup_items(backup: BackupState) -> list[str]:
    if not backup.automatic:
        return ["automatic backups are off"]
    if backup.newest is None:
        return ["none yet"]
    return [f"{span(backup.age_seconds or 0)} ago", Path(backup.newest).name]


def _warnings(it: Vitals, parked: int) -> Iterator[str]:
    if it.damage_reference:
        yield (
            f"The database has a damaged page (fault {it.damage_reference} in the log). Run audit "
            "to find it, and restore a backup."
        )
    if it.file_fault:
        yield it.file_fault
    if it.backup.failure:
        yield f"The last automatic backup failed. {it.backup.failure}"
    if it.backup.stale:
        yield f"The newest automatic backup is {span(it.backup.age_seconds or 0)} old."
    if it.wal_bytes > LONG_WAL_BYTES:
        yield (
            f"The write-ahead log has grown to {size_text(it.wal_bytes)}. It is cut back once "
            "no other program is reading universe.db."
        )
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


@operator_command("health", topic="Operating", when=ALWAYS, on_snapshot=True, example="health")
def health(
    context: Context,
    *,
    check: Annotated[bool, Flag("exit 1 if there is a warning, for a monitor")] = False,
    _host: Host,
) -> Health:
    """Show clock lag, queue depth, latency, disk growth, backups and parked events.

    It does not join the queue, so it answers however busy the server is.
    """
    vitals, parked = _host.vitals(), len(parked_events())
    warnings = list(_warnings(vitals, parked))
    if check and warnings:
        raise Unhealthy(warnings)
    return Health(vitals, count_of_events()[0][0] - parked, parked, warnings)
