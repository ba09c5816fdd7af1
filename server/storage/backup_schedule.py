"""The backups that a server makes by itself, and which of them it keeps."""

import asyncio
import hashlib
import logging
import os
import shutil
import threading
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from peewee import DatabaseError

from models import files
from server.errors import BadFile
from server.storage import backup, disk
from server.storage.checks import ServedFolder
from server.storage.settings import Backups
from shell.commands.admin.operator_health import LEAST_FREE_BYTES, BackupState, size_text
from sim.core.scheduler import fault

FIRST_SECONDS = 15
"""The wait after the start, so that the first backup does not compete with returning players."""
POLL_SECONDS = 60
RETRY_SECONDS = 600
GRACE_SECONDS = 3600
"""How long a backup may be overdue before the newest counts as stale."""

log = logging.getLogger(__name__)


class Stopping(Exception):
    """The server is stopping, so the backup in hand is abandoned."""


class Made(NamedTuple):
    at: float
    file: Path


def worth_keeping(made: list[Made], latest: int, weekly: int) -> set[Made]:
    """Choose the latest backups, and the first of each of the latest weeks before them."""
    newest_first = sorted(made, reverse=True)
    first_of_week = {
        datetime.fromtimestamp(each.at, UTC).isocalendar()[:2]: each
        for each in newest_first[latest:]
    }
    return {*newest_first[:latest], *list(first_of_week.values())[:weekly]}


class Schedule:
    def __init__(self, served: ServedFolder, settings: Backups) -> None:
        self._served, self._settings = served, settings
        self.folder = settings.folder_for(served.path)
        self._interval = settings.every_hours * 3600
        # A restored copy has the same key and settings. Where it is served from sets it apart,
        # so that it leaves the original's backups alone.
        place = os.path.relpath(served.path.resolve(), self.folder.resolve())
        owner = hashlib.sha256(os.fsencode(served.key_fingerprint + place)).hexdigest()[:8]
        self._prefix = f"auto-{owner}-"
        self._failure: str | None = None
        self._stopping = threading.Event()

    async def run(self) -> None:
        """Make each backup as it falls due, until cancelled. That ends any backup in hand."""
        try:
            for folder in {self.folder, self._served.path}:
                await asyncio.to_thread(disk.remove_old_scratch, folder)
            await asyncio.sleep(FIRST_SECONDS)
            while True:
                await asyncio.to_thread(self.back_up_if_due)
                await asyncio.sleep(RETRY_SECONDS if self._failure else POLL_SECONDS)
        finally:
            self._stopping.set()

    def pause(self) -> None:
        """End a backup between two of its steps, if the server is stopping."""
        if self._stopping.is_set():
            raise Stopping

    def state(self) -> BackupState:
        """Describe the newest backup and the last attempt, for `health`."""
        newest = max(self._made(), default=None)
        age = int(time.time() - newest.at) if newest else None
        automatic = self._settings.automatic
        return BackupState(
            automatic=automatic,
            newest=str(newest.file) if newest else None,
            age_seconds=age,
            stale=automatic and (age or 0) > self._interval + GRACE_SECONDS,
            failure=self._failure,
        )

    def back_up_if_due(self) -> None:
        """Make a backup unless the newest is recent. Remember and log a failure."""
        if not self._settings.automatic:
            return
        try:
            if all(time.time() - each.at >= self._interval for each in self._made()):
                self._back_up()
                self._drop_old()
        except Stopping:
            return
        except BadFile as bad:
            self._fail(bad.message)
        except (OSError, DatabaseError) as error:
            remedy = "Mend that, or change `folder` under [backups] in the settings."
            self._fail(f"{self.folder} cannot be written: {disk.cause(error)}. {remedy}")
        except Exception:
            self._fail(f"Find {fault('a backup').facts['reference']} in server.log.")
        else:
            self._failure = None

    def _fail(self, failure: str) -> None:
        if failure != self._failure:
            log.warning("the automatic backup failed. %s", failure)
        self._failure = failure

    def _back_up(self) -> None:
        self._served.check()
        self.folder.mkdir(parents=True, exist_ok=True)
        self._check_room()
        name = f"{self._prefix}{datetime.fromtimestamp(time.time(), UTC):{backup.STAMP}}.zip"
        backup.write(self._served.path, self.folder / name, label=name, pause=self.pause)
        log.info("backed up", extra={"file": self.folder / name})

    def _check_room(self) -> None:
        database = self._served.database
        size = files.size_on_disk(database) + files.size_on_disk(files.wal_of(database))
        # The copy and the archive exist together, and play must go on meanwhile.
        needed = 2 * size + LEAST_FREE_BYTES
        if shutil.disk_usage(self.folder).free < needed:
            raise OSError(f"its disk has less than the {size_text(needed)} free that is needed")

    def _drop_old(self) -> None:
        """Delete what is not worth keeping, once every backup that stays has been read through."""
        made, intact = self._made(), set[Made]()
        while True:
            keep = worth_keeping(made, self._settings.keep_latest, self._settings.keep_weekly)
            if len(keep) == len(made):
                return
            intact |= {each for each in keep - intact if backup.is_intact(each.file, self.pause)}
            if keep <= intact:
                break
            for each in keep - intact:
                log.warning("%s is damaged, so an older backup stays. Delete it.", each.file)
                made.remove(each)
        for each in set(made) - keep:
            each.file.unlink(missing_ok=True)

    def _made(self) -> list[Made]:
        """List this schedule's own backups. Each has its name inside it, as no copy of it does."""
        made = []
        for file in self.folder.glob(f"{self._prefix}*.zip"):
            try:
                at = backup.made_at(file)
            except OSError:
                continue
            # One from the future, made while the clock was wrong, must not put off the next.
            if at <= time.time() and backup.label_of(file) == file.name:
                made.append(Made(at, file))
        return made
