"""`cepheus restore`. Nothing in the folder changes until all of the backup has been checked."""

import json
import os
import shlex
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from peewee import DatabaseError

from server.errors import BadFile, Failure
from server.storage import backup, disk, paths
from server.storage.folder import claimed
from server.storage.recovery import program

_IGNORED = {paths.LOCK, "lost+found"}
# The database leaves first. Without its write-ahead log, it would open and seem whole.
_DATABASE_FILES = [paths.DATABASE + ending for ending in ("", "-wal", "-shm", "-journal")]


class Restored(NamedTuple):
    names: list[str]
    set_aside: Path | None
    """The folder that now holds the files that were replaced."""


def run(file: Path, folder: Path, replace: bool, as_json: bool) -> None:
    names, aside = restore(file, folder, replace)
    if as_json:
        data = {"folder": str(folder), "files": names, "set_aside": str(aside) if aside else None}
        print(json.dumps({"ok": True, "data": data}))
        return
    print(f"Restored {', '.join(names)}.")
    if aside:
        print(f"The files that they replace are in {aside}.")
    print(f"Next: {shlex.join([program(), 'serve', '--data', str(folder)])}")


def restore(file: Path, folder: Path, replace: bool = False) -> Restored:
    """Restore a backup. A refusal leaves the folder as it was."""
    file.open("rb").close()  # a missing file is not a damaged one
    new, had_lock = not folder.exists(), (folder / paths.LOCK).exists()
    if not replace:
        _check_empty(folder)
    with claimed(folder):
        try:
            if not replace:
                _check_empty(folder)  # a server may have come and gone meanwhile
            with disk.scratch_in(folder) as scratch:
                return _move_in(scratch, backup.unpack(file, scratch), folder)
        except BadFile as fault:
            raise _unfit(file, fault) from None
        except backup.DAMAGE as error:
            message = f"{file} is damaged, or is not a backup: {error}. Try another."
            raise Failure("bad_backup", message) from None
        except (OSError, DatabaseError) as error:
            message = f"{file} cannot be unpacked in {folder}: {disk.cause(error)}."
            raise Failure("storage_failed", message) from None
        finally:
            if not had_lock:
                (folder / paths.LOCK).unlink()
            if new and not any(folder.iterdir()):
                folder.rmdir()


def _check_empty(folder: Path) -> None:
    names = {path.name for path in folder.iterdir()} if folder.exists() else set()
    if any(not name.startswith(disk.SCRATCH_PREFIX) for name in names - _IGNORED):
        message = (
            f"{folder} is not empty. Choose a new --data, or add --replace to set its "
            "universe aside."
        )
        raise Failure("not_empty", message)


def _unfit(file: Path, fault: BadFile) -> Failure:
    code, remedy = "bad_backup", "try another"
    if fault.code == "newer_format":
        code, remedy = fault.code, "upgrade cepheus-shell to restore it"
    elif fault.code == "unknown_format":
        code = fault.code
    elif fault.path.name not in (paths.DATABASE, paths.MASTER_KEY):
        remedy = "try another, or delete that file from a copy of the archive"
    return Failure(code, f"In {file}, {fault.path.name} {fault.problem}; {remedy}.")


def _move_in(scratch: Path, names: list[str], folder: Path) -> Restored:
    aside = _set_aside(folder, [*_DATABASE_FILES, *names])
    # The master key goes last. If this is cut short, a server refuses to start without it.
    for name in sorted(names, key=lambda name: (name != paths.DATABASE, name == paths.MASTER_KEY)):
        _give_to_owner(scratch / name, folder)
        disk.put_in_place(scratch / name, folder / name)
    return Restored(names, aside)


def _set_aside(folder: Path, names: list[str]) -> Path | None:
    present = [name for name in dict.fromkeys(names) if (folder / name).exists()]
    if not present:
        return None
    prefix = f"replaced-{datetime.now(UTC):%Y%m%d}-"
    aside = Path(tempfile.mkdtemp(prefix=prefix, dir=folder))
    _give_to_owner(aside, folder)
    for name in present:
        (folder / name).rename(aside / name)
    return aside


def _give_to_owner(path: Path, folder: Path) -> None:
    """Keep what root restores readable by the user who serves the folder."""
    if os.geteuid() == 0:
        owner = folder.stat()
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)
