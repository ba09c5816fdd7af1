"""The database as a file: copying it, checking it and measuring it.

Everything here goes through SQLite. Opening and closing a live database in any other way
would make the process lose its locks on it.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from msgspec import Struct
from peewee import DatabaseError, SqliteDatabase

from models import schema
from models.database import database, is_storage_failure

PAGES_AT_ONCE = 1024
STEPS_AT_ONCE = 100_000

type Pause = Callable[[], None]
"""A function called between the steps of long work. It may raise an exception to end the work."""


class Damaged(DatabaseError):
    """The file's contents are at fault, and not the disk."""


class Contents(Struct, frozen=True):
    """A summary of what a database file holds."""

    master_key_fingerprint: str | None = None
    """The fingerprint of the universe's master key. None if the database holds no universe."""
    blank: bool = True
    """Whether all of the game's tables are empty."""
    upgrades: list[str] = []
    """The names of the migrations that the database lacks."""


def no_pause() -> None:
    """Do nothing. This is the `Pause` that lets long work run to its end."""


@contextmanager
def _opened(path: Path) -> Iterator[SqliteDatabase]:
    """Connect to a file without creating it or changing its journal mode."""
    db = SqliteDatabase(f"{path.absolute().as_uri()}?mode=rw", uri=True)
    try:
        with db.connection_context():
            yield db
    except (sqlite3.Error, DatabaseError, UnicodeDecodeError) as error:
        kind = DatabaseError if is_storage_failure(error) else Damaged
        raise kind(str(error)) from error


def inspect(path: Path) -> Contents:
    """Check a database's format, and say what it holds. A missing one holds nothing."""
    # SQLite would delete the write-ahead log of an empty file.
    if not path.exists() or not path.stat().st_size:
        return Contents()
    with _opened(path) as db:
        upgrades = schema.upgrades(db)
        tables = set(db.get_tables()) - {schema.HISTORY_TABLE}
        # Select only this column, which every format has.
        query = "SELECT master_key_fingerprint FROM epoch WHERE id = 1"
        if "epoch" in tables and (row := db.execute_sql(query).fetchone()):
            return Contents(row[0], blank=False, upgrades=upgrades)
        rows = (db.execute_sql(f'SELECT 1 FROM "{table}" LIMIT 1').fetchone() for table in tables)
        return Contents(blank=not any(rows))


def copy(source: Path, target: Path, pause: Pause = no_pause) -> None:
    """Copy one consistent state of a database that may be in use."""
    with _opened(source) as live, closing(sqlite3.connect(target)) as copied:
        # The copy is scratch, and syncing it would hold up the writer's own syncs.
        copied.execute("PRAGMA synchronous = off")
        # Without one read across all the steps, each commit would start the copy again.
        live.execute_sql("BEGIN")
        live.get_tables()
        live.connection().backup(copied, pages=PAGES_AT_ONCE, progress=lambda *_: pause())


def check_intact(path: Path, pause: Pause = no_pause) -> None:
    """Read every page, and raise `Damaged` at the first bad one."""
    try:
        with _opened(path) as db:
            db.connection().set_progress_handler(pause, STEPS_AT_ONCE)
            (verdict,) = db.execute_sql("PRAGMA quick_check(1)").fetchone()
    except Damaged:
        pause()  # SQLite swallows the handler's exception, and reports an interruption
        raise
    if verdict != "ok":
        raise Damaged(verdict.splitlines()[-1])


def size() -> int:
    """Return the open database's size in bytes, with pages that are only in the write-ahead log."""
    return int(database.pragma("page_count") * database.pragma("page_size"))


def size_on_disk(path: Path) -> int:
    """Return a file's size, or 0 if there is none."""
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def wal_of(path: Path) -> Path:
    """Return the path of a database's write-ahead log."""
    return path.with_name(f"{path.name}-wal")


def checkpoint(path: Path) -> bool:
    """Copy the write-ahead log into the database. Return False if a reader held some of it back."""
    # The stronger modes take the write lock, and the writer's transaction would then fail.
    with _opened(path) as db:
        busy, frames, copied = db.execute_sql("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
    return bool(not busy and frames == copied)


def rewrite_header() -> None:
    """Write a page without changing it. SQLite cuts back its log only when it next writes."""
    database.pragma("user_version", database.pragma("user_version"))
