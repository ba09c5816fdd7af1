"""The database as a file: copying it, checking it and measuring it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from peewee import DatabaseError

from models.database import database


def copy(source: Path, target: Path) -> None:
    """Copy one consistent state of a database that may be in use, and check the copy."""
    try:
        with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(target)) as copied:
            live.backup(copied)
    except sqlite3.Error as error:
        raise DatabaseError(str(error)) from error
    check_intact(target)


def check_intact(path: Path) -> None:
    try:
        with closing(sqlite3.connect(path)) as connection:
            (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        raise DatabaseError(verdict)


def size() -> int:
    """In bytes, counting pages that are still only in the write-ahead log."""
    return int(database.pragma("page_count") * database.pragma("page_size"))
