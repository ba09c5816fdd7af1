"""The connection, and the unit of work that each thread keeps on it.

Rows loaded through `models.rows` are shared: one object for each row, until a rollback.
Assigning to a field is enough to store it; changes are written before the next query and
when the savepoint ends.
"""

import re
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from peewee import Model, SqliteDatabase

MAX_SHARED_ROWS = 50_000
KEPT_LOG_BYTES = 8 * 1024**2
"""The write-ahead log is cut back to this size once no reader needs what is in it."""
_STORAGE_CODES = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
}
_DAMAGE_CODES = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
_TABLE = re.compile(r'(?:INTO|UPDATE|FROM|JOIN) "(\w+)"')


class _Work(threading.local):
    def __init__(self) -> None:
        self.rows: dict[tuple[type, Any], Any] = {}
        self.selections: dict[type, dict[tuple[Any, ...], Any]] = defaultdict(dict)
        """What each query for a model's rows last gave, until that table is written."""
        self.changed: list[Model] = []
        self.savepoint_owed = False
        self.writes: set[str] = set()
        """The statements that have written, or set out to, since the savepoint."""
        self.snapshot_caches: dict[object, Any] | None = None
        """The caches that a snapshot uses in place of the writer's, or None off a snapshot."""
        self.bytes_added = 0
        """A running estimate of the size of the rows created, less those deleted."""


work = _Work()


def flush() -> None:
    """Write every changed row."""
    changed, work.changed = work.changed, []
    try:
        for row in changed:
            row._flush()  # type: ignore[attr-defined]
    except BaseException:
        # `undo` must still see them, or it would keep rows that are ahead of the disk.
        work.changed = changed
        raise


def forget() -> None:
    """Drop every shared row and query result, and any change that is not yet written."""
    work.rows.clear()
    work.selections.clear()
    for row in work.changed:
        row._dirty.clear()  # so that a later change to it is noticed, and refused
    work.changed.clear()


def tables_in(sql: str) -> set[str]:
    return set(_TABLE.findall(sql))


class _Database(SqliteDatabase):
    def execute(self, query: Any, **options: Any) -> Any:
        """Refuse a query on a `Row`, which would make private copies or leave shared ones stale."""
        if hasattr(getattr(query, "model", None), "_flush"):
            raise TypeError("Declare this query with one of the decorators in models.rows.")
        return super().execute(query, **options)  # type: ignore[no-untyped-call]

    def execute_sql(self, sql: str, params: Sequence[Any] | None = None) -> Any:
        if work.changed:
            flush()
        if not sql.startswith("SELECT"):
            work.writes.add(sql)
            if work.savepoint_owed:
                work.savepoint_owed = False
                SqliteDatabase.execute_sql(self, "SAVEPOINT action")
        return SqliteDatabase.execute_sql(self, sql, params)


database = _Database(None, autoconnect=False)


def use_file(path: Path) -> None:
    """Name the database that this process's threads connect to."""
    database.init(
        str(path),
        pragmas={
            "journal_mode": "wal",
            "synchronous": "full",
            "foreign_keys": 1,
            "journal_size_limit": KEPT_LOG_BYTES,
        },
        cached_statements=512,
    )


@contextmanager
def connected() -> Iterator[None]:
    """Give the calling thread its own connection."""
    database.connect()
    try:
        yield
    finally:
        forget()
        database.close()


@contextmanager
def snapshot() -> Iterator[None]:
    """Read one consistent state, on a thread other than the writer's."""
    work.snapshot_caches = {}
    try:
        with connected(), reading_only():
            yield
    finally:
        work.snapshot_caches = None


@contextmanager
def reading_only() -> Iterator[None]:
    """Open a transaction in which every write is a storage failure."""
    database.pragma("query_only", 1)
    try:
        begin()
        yield
    finally:
        rollback()
        database.pragma("query_only", 0)


def rows_written() -> int:
    """Return the rows that this thread's connection has written, kept or not."""
    return int(database.connection().total_changes)


def begin() -> None:
    if len(work.rows) + sum(map(len, work.selections.values())) > MAX_SHARED_ROWS:
        forget()
    database.execute_sql("BEGIN")


def commit() -> None:
    database.execute_sql("COMMIT")


class FileGone(OSError):
    """The database was deleted, emptied or replaced while it was open."""


@cache
def _files_of(name: str) -> tuple[Path, Path]:
    return Path(name), Path(f"{name}-wal")


def check_files(known: object = None) -> object:
    """Return what identifies the database's files, which must be the `known` ones if given.

    SQLite goes on writing to a deleted file, and all of that is lost when it is closed.
    """
    try:
        main, log = (path.stat() for path in _files_of(database.database))
    except FileNotFoundError as error:
        raise FileGone(f"{error.filename} has been deleted. Restore a backup.") from None
    found = main.st_ino, log.st_ino
    if not main.st_size or known not in (None, found):
        raise FileGone(f"{database.database} has been emptied or replaced. Restore a backup.")
    return found


def rollback() -> None:
    forget()
    work.savepoint_owed = False
    # SQLite ends the transaction itself after some storage failures.
    if database.connection().in_transaction:
        database.execute_sql("ROLLBACK")


def savepoint() -> None:
    """Open a savepoint. Most commands only read, so it waits for the first write."""
    work.savepoint_owed = True
    work.writes.clear()


def release() -> None:
    """Write the changed rows, and close the savepoint."""
    if work.changed:
        flush()
    if work.savepoint_owed:
        work.savepoint_owed = False
    else:
        database.execute_sql("RELEASE action")


def undo() -> set[str]:
    """Roll back to the savepoint and release it. Returns the tables that had been changed."""
    written = not work.savepoint_owed
    changed = {table for sql in work.writes for table in tables_in(sql)}
    changed |= {row._meta.table_name for row in work.changed}
    if written or changed:
        forget()
    if written:
        database.execute_sql("ROLLBACK TO action")
    release()
    return changed


def is_storage_failure(error: BaseException) -> bool:
    """Return whether the disk, and not our code, is at fault."""
    return isinstance(error, FileGone) or _code_of(error) in _STORAGE_CODES


def is_damaged_page(error: BaseException) -> bool:
    """Return whether SQLite met a damaged page, after which the transaction cannot commit."""
    return _code_of(error) in _DAMAGE_CODES


def _code_of(error: BaseException) -> int:
    code: int = getattr(getattr(error, "orig", error), "sqlite_errorcode", 0)
    return code & 0xFF
