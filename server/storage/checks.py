"""Whether a server could start from a folder. `serve`, `backup`, `restore` and `health` all ask."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from peewee import DatabaseError

from keys.vault import MASTER_KEY_BYTES, fingerprint
from models import files
from models.schema import NewerFormat, UnknownFormat
from server.errors import BadFile, Failure
from server.storage import disk, host_keys, paths, settings

RESTORE = "restore a backup"


def check_copy(folder: Path, pause: files.Pause = files.no_pause) -> None:
    """Check the files of a backup, down to every page. Raise `BadFile` at the first fault."""
    check_other_files(folder, check_database(folder))
    with _blaming(folder / paths.DATABASE):
        files.check_intact(folder / paths.DATABASE, pause)


def check_database(folder: Path) -> str:
    """Check that the database holds a universe, and return its master key's fingerprint."""
    if (found := read_database(folder).master_key_fingerprint) is None:
        raise no_universe(folder)
    return found


def read_database(folder: Path) -> files.Contents:
    """Check the database's format, changing nothing, and say what it holds."""
    with _blaming(folder / paths.DATABASE):
        return files.inspect(folder / paths.DATABASE)


def no_universe(folder: Path) -> BadFile:
    """Describe a database that should hold a universe, and does not."""
    path = folder / paths.DATABASE
    problem = "holds no universe" if path.exists() else "is missing"
    return BadFile("universe_lost", path, problem, RESTORE)


def damaged(path: Path, error: Exception) -> BadFile:
    """Describe a database that SQLite found to be damaged."""
    return BadFile("storage_failed", path, f"is damaged ({error})", RESTORE)


def check_other_files(folder: Path, key_fingerprint: str) -> None:
    """Check the master key, the host keys and the settings."""
    try:
        read_master_key(folder / paths.MASTER_KEY, key_fingerprint)
        host_keys.read(folder)
        _check_settings(folder / paths.SETTINGS)
    except OSError as error:
        problem = f"cannot be read ({disk.cause(error)})"
        path = Path(error.filename or folder)
        raise BadFile("unavailable", path, problem, "check its owner and its disk") from None


def read_master_key(path: Path, key_fingerprint: str) -> bytes:
    """Return the master key, if it is the one with this fingerprint."""
    key = path.read_bytes() if path.exists() else b""
    if fingerprint(key) == key_fingerprint:
        return key
    problem = "is missing or damaged"
    if len(key) == MASTER_KEY_BYTES:
        problem = "is not the key that this universe was made with"
    raise BadFile("wrong_master_key", path, problem, "put the right one back from any backup")


def _check_settings(path: Path) -> None:
    try:
        settings.read_settings(path)
    except Failure as failure:
        mistake = failure.message.removeprefix(f"{path}: ").split(". ")[0]
        raise BadFile(failure.code, path, f"has a mistake ({mistake})", "correct it") from None


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except NewerFormat:
        remedy = "upgrade cepheus-shell to open it"
        raise BadFile("newer_format", path, "was written by a later version", remedy) from None
    except UnknownFormat as error:
        problem = f"is in a format that this version does not know ({error})"
        remedy = "open it with the program that made it, or choose another --data"
        raise BadFile("unknown_format", path, problem, remedy) from None
    except files.Damaged as error:
        raise damaged(path, error) from None


class ServedFolder:
    """The data folder of a running server, whose files may be spoilt under it."""

    def __init__(self, path: Path) -> None:
        self.path, self.database = path, path / paths.DATABASE
        self.key_fingerprint = check_database(path)
        self._opened = self.database.stat()

    def check_database(self) -> None:
        """Check that the database is still the file that the server opened, with its universe."""
        remedy = f"stop the server, and {RESTORE}"
        now = self.database.stat() if self.database.exists() else None
        if not now or (now.st_dev, now.st_ino) != (self._opened.st_dev, self._opened.st_ino):
            raise BadFile("universe_lost", self.database, "has been deleted or replaced", remedy)
        try:
            check_database(self.path)
        except DatabaseError as error:
            problem = f"cannot be read ({error})"
            raise BadFile("storage_failed", self.database, problem, "check its disk") from None

    def check_other_files(self) -> None:
        check_other_files(self.path, self.key_fingerprint)

    def check(self) -> None:
        """Make every check that is quick."""
        self.check_database()
        self.check_other_files()
