"""Writing files so that no crash leaves one half written, or leaves litter for good."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

SCRATCH_PREFIX = ".cepheus-scratch-"


def kept(path: Path, make: Callable[[], bytes]) -> bytes:
    """Return a file's contents, making it the first time."""
    if not path.exists():
        draft = path.with_suffix(".new")
        draft.write_bytes(make())
        put_in_place(draft, path)
    return path.read_bytes()


def put_in_place(draft: Path, path: Path) -> None:
    """Rename a finished file, so that no crash can leave it half written."""
    _sync(draft)
    draft.replace(path)
    _sync(path.parent)


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """Make a private folder for unfinished work, locked so that nobody takes it for litter."""
    remove_old_scratch(folder)
    with tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=folder) as name, _locked(name):
        yield Path(name)


def remove_old_scratch(folder: Path) -> None:
    """Remove the scratch folders of processes that were killed."""
    for scratch in folder.glob(f"{SCRATCH_PREFIX}*"):
        with suppress(OSError), _locked(scratch):
            shutil.rmtree(scratch)


@contextmanager
def _locked(folder: Path | str) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


def cause(error: Exception) -> str:
    """Give the system's reason for an error, without its number or file name."""
    return str(getattr(error, "strerror", None) or error)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
