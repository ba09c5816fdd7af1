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
from server import backup
from shell.bridge import Bridge
from shell.commands.operator_upkeep import BackupFailed, FileExists, NotABackup, Vitals
from shell.session.link import Link
from shell.session.requests import Request
from sim.core.units import DAY
from sim.players.moderation import OPERATOR, record

GROWTH_AFTER = 600
"""Real seconds of running before growth is put as a daily rate."""


class _BackedUp(Request, frozen=True):
    file: str

    def serve(self, bridge: Bridge) -> None:
        record(bridge.universe, OPERATOR, "backup", note=self.file)


class Monitor:
    def __init__(self, folder: Path, link: Link, connections: Sized) -> None:
        self.folder, self.link = folder, link
        self._connections = connections
        self._loop = asyncio.get_running_loop()
        self._started = time.monotonic()
        with database.snapshot():
            self._first_size = files.size()

    def vitals(self) -> Vitals:
        scheduler, uptime = self.link.scheduler, time.monotonic() - self._started
        clock, upcoming = scheduler.clock, next_event()
        overdue = max(0, clock.reading() - upcoming.due) if upcoming else 0
        waits = sorted(scheduler.latencies.copy()) or [0]
        size = files.size()
        grown = size - self._first_size
        return Vitals(
            uptime_seconds=int(uptime),
            clock_rate=clock.rate,
            clock_lag_seconds=round(overdue / clock.rate, 3) if clock.rate else 0,
            queue_depth=scheduler.queue_depth,
            latency_p50_ms=round(1000 * waits[len(waits) // 2], 1),
            latency_p99_ms=round(1000 * waits[len(waits) * 99 // 100], 1),
            connections=len(self._connections),
            players_online=len(self.link.online),
            storage_failing=scheduler.storage_failing,
            database_bytes=size,
            grown_bytes=grown,
            growth_bytes_a_day=int(grown * DAY / uptime) if uptime >= GROWTH_AFTER else None,
            free_bytes=shutil.disk_usage(self.folder).free,
        )

    def back_up(self, file: Path, replace: bool, preview: bool) -> int | None:
        try:
            self._check_target(file, replace)
            if preview:
                return None
            backup.write(self.folder, file)
            size = file.stat().st_size
        except (OSError, DatabaseError) as error:
            raise BackupFailed(str(file), backup.cause(error)) from None
        # Not awaited: a backup is worth having even when the universe's own disk is full.
        self._loop.call_soon_threadsafe(self.link.send, [_BackedUp(None, str(file))])
        return size

    def _check_target(self, file: Path, replace: bool) -> None:
        # Merely opening the database here would make this process lose its locks on it.
        real = Path(os.path.realpath(file))
        if real.parent.samefile(self.folder) and real.suffix != ".zip":
            raise NotABackup(str(file))
        if file.is_file() and backup.is_backup(file):
            if not replace:
                raise FileExists(str(file))
        # An empty file, as mktemp makes, has nothing to lose.
        elif file.exists() and (not file.is_file() or file.stat().st_size):
            raise NotABackup(str(file))
