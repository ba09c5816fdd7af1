"""Noticing that a data folder has lost its universe, and saying how to get it back."""

import shlex
import shutil
import sys
from pathlib import Path

from peewee import DatabaseError

from keys.vault import MASTER_KEY_BYTES, fingerprint
from models import files
from server.errors import BadFile, Failure
from server.storage import backup, disk, paths, settings


def has_held_universe(folder: Path, contents: files.Contents) -> bool:
    """Say whether a folder whose database holds no universe shows signs of having had one."""
    log = folder / paths.LOG
    logged = log.read_bytes() if log.exists() else None
    if not contents.blank or b'"message": "started"' in (logged or b""):
        return True
    if any(folder.glob(f"{paths.LOG}.*")):
        return True
    if any(file.is_relative_to(folder) for file in _backups(folder)):
        return True
    # Version 0.1 wrote the master key first. If it was cut short, it left a database with no
    # rows and a log with no lines.
    cut_short = logged == b"" and files.size_on_disk(folder / paths.DATABASE) > 0
    key_file = folder / paths.MASTER_KEY
    return key_file.exists() and not (cut_short and key_file.stat().st_size == MASTER_KEY_BYTES)


def with_advice(folder: Path, fault: BadFile) -> Failure:
    """Add to a lost or damaged database the command that restores it, and the way to start anew."""
    newest = _newest_backup(folder)
    command = [program(), "restore", str(newest or "FILE"), "--data", str(folder), "--replace"]
    if newest:
        found = f"The newest backup is {newest}. To restore it, which deletes nothing, run:"
    else:
        found = "No usable backup was found. If you have one elsewhere, run this with its name:"
    lines = [
        f"{fault.path} {fault.problem}. This folder has held a universe, so no new one is made.",
        found,
        f"  {shlex.join(command)}",
        "To start a new universe on purpose, move this folder aside, or choose another --data.",
    ]
    return Failure(fault.code, "\n".join(lines))


def program() -> str:
    """Name the `cepheus` command so that a shell finds it. Its environment may be off the PATH."""
    running, found = Path(sys.argv[0]).absolute(), shutil.which("cepheus")
    if running.name != "cepheus" or (found and running.resolve() == Path(found).resolve()):
        return "cepheus"
    return str(running)


def _backups(folder: Path) -> list[Path]:
    chosen = settings.read_settings(folder / paths.SETTINGS).backups.folder_for(folder)
    places = {folder, folder / paths.BACKUPS, chosen}
    return [file for place in places for file in place.glob("*.zip") if backup.is_backup(file)]


def _newest_backup(folder: Path) -> Path | None:
    """Find the newest backup that would restore. A folder elsewhere may hold other universes'."""
    key_file, found = folder / paths.MASTER_KEY, _backups(folder)
    inside = [file for file in found if file.is_relative_to(folder)]
    if files.size_on_disk(key_file) == MASTER_KEY_BYTES:
        ours = fingerprint(key_file.read_bytes())
        found = [file for file in found if backup.key_fingerprint(file) == ours] or inside
    elif len({backup.key_fingerprint(file) for file in found} - {None}) > 1:
        found = inside
    found.sort(key=backup.made_at, reverse=True)
    return next((file for file in found if _would_restore(file, folder)), None)


def _would_restore(file: Path, folder: Path) -> bool:
    try:
        with disk.scratch_in(folder) as scratch:
            backup.unpack(file, scratch)
    except (BadFile, *backup.DAMAGE):
        return False
    except OSError, DatabaseError:
        return backup.is_intact(file)  # there is no room to unpack it
    return True
