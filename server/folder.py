"""Claiming a data folder, and opening the universe in it."""

import fcntl
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from peewee import DatabaseError

from keys.vault import MASTER_KEY_BYTES, new_master_key
from models import database
from models.schema import NewerFormat, upgrades
from server import backup, paths
from server.errors import Failure
from shell.wording.sentences import sentence
from sim.core.clock import Clock
from sim.core.facts import Refusal
from sim.core.universe import Universe, WoundRules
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


def kept(path: Path, make: Callable[[], bytes]) -> bytes:
    """A file's contents, made the first time. No crash can leave it half written."""
    if not path.exists():
        draft = path.with_suffix(".new")
        draft.write_bytes(make())
        backup.put_in_place(draft, path)
    return path.read_bytes()


def open_folder(
    folder: Path,
    seed: int | None,
    rate: float | None,
    house_rules: bool = True,
    wounds: WoundRules = WoundRules.DEFAULT,
) -> tuple[Universe, Clock]:
    key_file, store = folder / paths.MASTER_KEY, folder / paths.DATABASE
    master_key = b"" if store.exists() and not key_file.exists() else kept(key_file, new_master_key)
    if len(master_key) != MASTER_KEY_BYTES:
        message = f"{key_file} is missing or damaged, and the universe needs it. Put it back."
        raise Failure("wrong_master_key", message)
    database.use_file(store)
    try:
        with database.connected():
            if pending := upgrades():
                _back_up_before(folder, pending[0])
            opened = open_universe(master_key, seed, rate, house_rules, wounds)
            warm()
            return opened
    except Refusal as refusal:
        raise Failure(refusal.code, sentence(refusal.report())) from None
    except NewerFormat:
        message = f"{store} was written by a later version. Upgrade cepheus-shell to open it."
        raise Failure("newer_format", message) from None
    except DatabaseError as error:
        message = (
            f"{store} cannot be opened: {error}. Check its disk for space, or restore a backup."
        )
        raise Failure("storage_failed", message) from None


def _back_up_before(folder: Path, migration: str) -> None:
    # One name for each format, so that a start which keeps failing cannot fill the disk.
    file = folder / paths.BACKUPS / f"before-{migration}.zip"
    try:
        file.parent.mkdir(exist_ok=True)
        backup.write(folder, file)
    except (OSError, DatabaseError) as error:
        message = (
            f"The universe needs upgrading, and is unchanged because {file} cannot be written: "
            f"{backup.cause(error)}. Mend that, and start again."
        )
        raise Failure("backup_failed", message) from None
    log.warning("upgrading the universe, which is backed up in %s", file)
