"""A backup: one ZIP file that holds the database, the keys and the settings."""

import errno
import re
import shutil
import zipfile
import zlib
from datetime import UTC, datetime
from pathlib import Path

from keys.vault import MASTER_KEY_BYTES, fingerprint
from models import files
from server.errors import BadFile
from server.storage import checks, disk, paths

CHUNK_BYTES = 1024 * 1024
"""A chunk is large, since the thread must win the GIL back from a busy server after each."""
STAMP = "%Y%m%dT%H%M%SZ"
"""How the time is written at the end of an automatic backup's name."""
# zipfile raises the last three for damaged flags, methods and names.
DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError, ValueError
_UNREADABLE = OSError, KeyError, *DAMAGE
_KEPT = re.compile(
    "|".join([*map(re.escape, (paths.MASTER_KEY, paths.SETTINGS)), "host_key_[a-z0-9]+"])
)


def write(
    folder: Path, file: Path, *, label: str = "", pause: files.Pause = files.no_pause
) -> None:
    """Write a backup that restores: whole, on disk and for its owner alone, or not at all.

    Raise `BadFile` if the folder is at fault. Any other error is the destination's.
    """
    checks.check_other_files(folder, checks.check_database(folder))
    with disk.scratch_in(file.parent) as scratch:
        members = _copy_checked(folder, scratch, pause)
        draft = scratch / "draft"
        draft.touch(0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.comment = label.encode()
            for path in members:
                with (
                    path.open("rb") as source,
                    archive.open(path.name, "w", force_zip64=True) as target,
                ):
                    while chunk := source.read(CHUNK_BYTES):
                        pause()
                        target.write(chunk)
        if not is_intact(draft, pause):
            raise OSError("it does not read back as it was written")
        disk.put_in_place(draft, file)


def _copy_checked(folder: Path, scratch: Path, pause: files.Pause) -> list[Path]:
    """Copy the files and check the copies, which cannot change before they are packed."""
    names = [path.name for path in folder.iterdir() if _KEPT.fullmatch(path.name)]
    for name in names:
        shutil.copyfile(folder / name, scratch / name)
    try:
        files.copy(folder / paths.DATABASE, scratch / paths.DATABASE, pause)
        checks.check_copy(scratch, pause)
    except files.Damaged as error:
        raise checks.damaged(folder / paths.DATABASE, error) from None
    except BadFile as fault:
        raise fault.at(folder) from None
    return [scratch / name for name in sorted([*names, paths.DATABASE])]


def unpack(file: Path, scratch: Path) -> list[str]:
    """Unpack and check a backup, and return its files' names. Raise `BadFile` or `DAMAGE`."""
    with zipfile.ZipFile(file) as archive:
        found = set(archive.namelist())
        if missing := {paths.DATABASE, paths.MASTER_KEY} - found:
            raise zipfile.BadZipFile(f"it has no {min(missing)}")
        names = sorted([paths.DATABASE, *filter(_KEPT.fullmatch, found)])
        try:
            archive.extractall(scratch, names)
        except OSError as error:
            # A damaged offset or compression method is reported as if the disk had failed.
            if error.errno in (None, errno.EINVAL):
                raise zipfile.BadZipFile("its index is wrong") from None
            raise
    checks.check_copy(scratch)
    return names


def is_intact(file: Path, pause: files.Pause = files.no_pause) -> bool:
    """Say whether every file in an archive still matches its checksum."""
    try:
        with zipfile.ZipFile(file) as archive:
            for name in archive.namelist():
                with archive.open(name) as member:
                    while member.read(CHUNK_BYTES):
                        pause()
    except _UNREADABLE:
        return False
    return True


def is_backup(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return {paths.DATABASE, paths.MASTER_KEY} <= set(archive.namelist())
    except _UNREADABLE:
        return False


def key_fingerprint(file: Path) -> str | None:
    """Say which universe a backup is of, by its master key. Return None if that is unreadable."""
    try:
        with zipfile.ZipFile(file) as archive, archive.open(paths.MASTER_KEY) as member:
            key = member.read(MASTER_KEY_BYTES + 1)
    except _UNREADABLE:
        return None
    return fingerprint(key) if len(key) == MASTER_KEY_BYTES else None


def made_at(file: Path) -> float:
    """Return the Unix time of a backup. A time in its name outlasts copying the folder."""
    written = file.stat().st_mtime
    try:
        named = datetime.strptime(file.stem.rpartition("-")[2], STAMP)
    except ValueError:
        return written
    return min(named.replace(tzinfo=UTC).timestamp(), written)


def label_of(file: Path) -> str:
    """Return the label that an archive was written with, if it has one and can be read."""
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.comment.decode()
    except _UNREADABLE:
        return ""
