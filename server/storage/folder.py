"""Claiming a data folder, and opening the universe in it."""

import fcntl
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from peewee import DatabaseError

from keys.vault import new_master_key
from models import database, files
from server.errors import BadFile, Failure
from server.storage import backup, checks, disk, paths, recovery
from shell.wording.sentences import sentence
from sim.core.clock import Clock
from sim.core.facts import Refusal
from sim.core.universe import Rules, Universe
from sim.game import open_universe, warm

log = logging.getLogger(__name__)


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Make the folder if need be, and keep every other server out of it."""
    os.umask(0o077)
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / paths.LOCK).open("a") as lock:
        try:
            # The system lets go of this however the process ends.
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            message = f"Another server is using {folder}. Stop it, or choose another --data."
            raise Failure("locked", message) from None
        yield


def examine(folder: Path) -> files.Contents:
    """Refuse a folder that cannot be served, changing nothing, or say what its database holds."""
    try:
        contents = checks.read_database(folder)
        if contents.master_key_fingerprint:
            key_file = _key_file(folder)
            if not key_file.exists():
                key_file = folder / paths.MASTER_KEY
            checks.read_master_key(key_file, contents.master_key_fingerprint)
        elif recovery.has_held_universe(folder, contents):
            raise checks.no_universe(folder)
    except BadFile as fault:
        if fault.remedy == checks.RESTORE:
            raise recovery.with_advice(folder, fault) from None
        raise
    except DatabaseError as error:
        raise _cannot_open(folder, error) from None
    return contents


def open_folder(
    folder: Path, seed: int | None, rate: float | None, rules: Rules
) -> tuple[Universe, Clock]:
    """Open the folder's universe, or found one if it has never held any."""
    contents, key_file = examine(folder), _key_file(folder)
    master_key = disk.kept(key_file, new_master_key)
    if contents.upgrades:
        _settle_key(folder)
        _back_up_before(folder, contents.upgrades[0])
    database.use_file(folder / paths.DATABASE)
    try:
        with database.connected():
            opened = open_universe(master_key, seed, rate, rules)
            _settle_key(folder)
            warm()
            return opened
    except Refusal as refusal:
        raise Failure(refusal.code, sentence(refusal.report())) from None
    except DatabaseError as error:
        if contents.blank or contents.upgrades or database.is_storage_failure(error):
            raise _cannot_open(folder, error) from None
        raise recovery.with_advice(folder, checks.damaged(folder / paths.DATABASE, error)) from None


def _key_file(folder: Path) -> Path:
    """Name the file that has the master key, or is to have it.

    A key is pending until its universe is stored. So `master.key` proves that there has been a
    universe, and a first start that was cut short leaves no such proof.
    """
    final, pending = folder / paths.MASTER_KEY, folder / paths.PENDING_KEY
    return final if final.exists() else pending


def _settle_key(folder: Path) -> None:
    if not (folder / paths.MASTER_KEY).exists():
        disk.put_in_place(folder / paths.PENDING_KEY, folder / paths.MASTER_KEY)


def _cannot_open(folder: Path, error: DatabaseError) -> Failure:
    message = (
        f"{folder / paths.DATABASE} cannot be opened: {error}. "
        "Check its owner, and its disk for space, or restore a backup."
    )
    return Failure("storage_failed", message)


def _back_up_before(folder: Path, migration: str) -> None:
    # One name for each format, so that a start which keeps failing cannot fill the disk.
    file = folder / paths.BACKUPS / f"before-{migration}.zip"
    try:
        file.parent.mkdir(exist_ok=True)
        backup.write(folder, file)
    except BadFile as fault:
        message = f"The universe needs upgrading, and is unchanged because {fault.message}"
        raise Failure("backup_failed", message) from None
    except (OSError, DatabaseError) as error:
        message = (
            f"The universe needs upgrading, and is unchanged because {file} cannot be written: "
            f"{disk.cause(error)}. Mend that, and start again."
        )
        raise Failure("backup_failed", message) from None
    log.warning("upgrading the universe, which is backed up in %s", file)
