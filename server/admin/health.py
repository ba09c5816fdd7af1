"""The running server, as the operator's commands see it. They call it off the event loop."""

import asyncio
import os
import shutil
import time
from collections.abc import Sized
from pathlib import Path

from peewee import DatabaseError

from models import database, files
from models.core import next_event
from models.database import KEPT_LOG_BYTES
from server.errors import BadFile
from server.storage import backup, disk
from server.storage.backup_schedule import Schedule, Stopping
from server.storage.checks import ServedFolder
from shell.commands.admin.operator_backup import BackupFailed, FileExists, NotABackup, OtherUniverse
from shell.commands.admin.operator_health import Unhealthy, Vitals
from shell.context import Context
from shell.session.requests import Request
from shell.session.scheduler_client import SchedulerClient
from sim.core.units import DAY
from sim.players.moderation import OPERATOR, record

GROWTH_AFTER = 600
"""Real seconds of running before growth is put as a daily rate."""


class _BackedUp(Request, frozen=True):
    file: str

    def serve(self, context: Context) -> None:
        record(context.universe, OPERATOR, "backup", note=self.file)


def _not_backed_up(file: object, fault: BadFile) -> BackupFailed:
    return BackupFailed(str(file), f"{fault.path} {fault.problem}", fault.message)


class Monitor:
    def __init__(
        self,
        served: ServedFolder,
        schedule: Schedule,
        scheduler_client: SchedulerClient,
        connections: Sized,
    ) -> None:
        self.folder, self.scheduler_client = served.path, scheduler_client
        self._served, self._schedule = served, schedule
        self._connections = connections
        self._loop = asyncio.get_running_loop()
        self._started = time.monotonic()
        with database.snapshot():
            self._first_size = files.size()

    def check_database(self, backup_file: Path | None) -> None:
        """Refuse, in plain words, a command that could not even connect to a lost database."""
        try:
            self._served.check_database()
        except BadFile as fault:
            if backup_file:
                raise _not_backed_up(backup_file, fault) from None
            raise Unhealthy([fault.message]) from None

    def vitals(self) -> Vitals:
        scheduler, uptime = self.scheduler_client.scheduler, time.monotonic() - self._started
        clock, upcoming = scheduler.clock, next_event()
        overdue = max(0, clock.reading() - upcoming.due) if upcoming else 0
        waits = sorted(scheduler.latencies.copy()) or [0]
        size = files.size()
        wal = files.size_on_disk(files.wal_of(self._served.database))
        # The log's ordinary size is reused, and as a daily rate it would raise a false alarm.
        grown = max(0, size - self._first_size) + max(0, wal - KEPT_LOG_BYTES)
        return Vitals(
            uptime_seconds=int(uptime),
            clock_rate=clock.rate,
            clock_lag_seconds=round(overdue / clock.rate, 3) if clock.rate else 0,
            queue_depth=scheduler.queue_depth,
            latency_p50_ms=round(1000 * waits[len(waits) // 2], 1),
            latency_p99_ms=round(1000 * waits[len(waits) * 99 // 100], 1),
            connections=len(self._connections),
            players_online=len(self.scheduler_client.online),
            storage_failing=scheduler.storage_failing,
            database_bytes=size,
            grown_bytes=grown,
            growth_bytes_a_day=int(grown * DAY / uptime) if uptime >= GROWTH_AFTER else None,
            free_bytes=shutil.disk_usage(self.folder).free,
            wal_bytes=wal,
            damage_reference=scheduler.damage_reference,
            file_fault=self._file_fault(),
            backup=self._schedule.state(),
        )

    def _file_fault(self) -> str | None:
        try:
            self._served.check_other_files()
        except BadFile as fault:
            return fault.message
        return None

    def back_up(self, file: Path, replace: bool, preview: bool) -> int | None:
        try:
            self._check_target(file, replace)
            self._served.check()
            if preview:
                return None
            backup.write(self.folder, file, pause=self._schedule.pause)
            size = file.stat().st_size
        except BadFile as fault:
            raise _not_backed_up(file, fault) from None
        except Stopping:
            raise BackupFailed(str(file), "stopping", "The server is stopping.") from None
        except (OSError, DatabaseError) as error:
            cause = disk.cause(error)
            explanation = f"{file} cannot be written: {cause}. Choose another place."
            raise BackupFailed(str(file), cause, explanation) from None
        # Not awaited: a backup is worth having even when the universe's own disk is full.
        self._loop.call_soon_threadsafe(self.scheduler_client.send, [_BackedUp(None, str(file))])
        return size

    def _check_target(self, file: Path, replace: bool) -> None:
        # Merely opening the database here would make this process lose its locks on it.
        real, live = Path(os.path.realpath(file)), self._served.database
        if real.parent.samefile(self.folder) and real.suffix != ".zip":
            raise NotABackup(str(file))
        if file.exists() and live.exists() and file.samefile(live):
            raise NotABackup(str(file))
        if file.is_file() and backup.is_backup(file):
            if not replace:
                raise FileExists(str(file))
            if backup.key_fingerprint(file) not in (None, self._served.key_fingerprint):
                raise OtherUniverse(str(file))
        # An empty file, as mktemp makes, has nothing to lose.
        elif file.exists() and (not file.is_file() or file.stat().st_size):
            raise NotABackup(str(file))
