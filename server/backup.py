"""A backup: one ZIP file that holds the database, the keys and the settings."""

import os
import re
import shutil
import tempfile
import zipfile
from pathlib import Path

from models import files
from server import paths

CHUNK_BYTES = 1024 * 1024
"""Large, since the thread must win the GIL back from a busy server after each."""
_KEPT = re.compile(
    "|".join([*map(re.escape, (paths.MASTER_KEY, paths.SETTINGS)), "host_key_[a-z0-9]+"])
)


def is_member(name: str) -> bool:
    """Whether a file of the data folder belongs in a backup."""
    return name == paths.DATABASE or bool(_KEPT.fullmatch(name))


def is_backup(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return {paths.DATABASE, paths.MASTER_KEY} <= set(archive.namelist())
    except OSError, zipfile.BadZipFile:
        return False


def write(folder: Path, file: Path) -> None:
    """The file appears whole, on disk and for its owner alone, or not at all."""
    with tempfile.TemporaryDirectory(prefix=".cepheus-", dir=file.parent) as scratch:
        copy, draft = Path(scratch, paths.DATABASE), Path(scratch, "draft")
        files.copy(folder / paths.DATABASE, copy)
        # The master key is named, so that a missing one is an error.
        found = (path for path in folder.iterdir() if _KEPT.fullmatch(path.name))
        draft.touch(0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for path in sorted({copy, folder / paths.MASTER_KEY, *found}):
                with (
                    path.open("rb") as source,
                    archive.open(path.name, "w", force_zip64=True) as to,
                ):
                    shutil.copyfileobj(source, to, CHUNK_BYTES)
        put_in_place(draft, file)


def put_in_place(draft: Path, path: Path) -> None:
    """Rename a finished file, so that no crash can leave it half written."""
    _sync(draft)
    draft.replace(path)
    _sync(path.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)
