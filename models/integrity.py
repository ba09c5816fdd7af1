"""Finding the damaged pages and records of the connected database."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from peewee import DatabaseError

from models.database import database
from models.rows import Row, all_models

READ_ERRORS = (DatabaseError, sqlite3.DatabaseError)

type Reader = Callable[[dict[str, Any]], object]
"""Decodes a column that is stored as plain text, given its row's values."""


def damaged_tables() -> list[str]:
    """Return the tables that have a damaged page or index. An empty name is the file itself."""
    if _is_intact("PRAGMA integrity_check(1)"):
        return []
    tables = sorted(model._meta.table_name for model in all_models())
    return [name for name in tables if not _is_intact(f'PRAGMA integrity_check("{name}")')] or [""]


def _is_intact(check: str) -> bool:
    try:
        return bool(database.execute_sql(check).fetchall() == [("ok",)])
    except READ_ERRORS:
        return False


def damaged_values(
    model: type[Row], readers: Mapping[str, Reader]
) -> Iterator[tuple[int | str, str]]:
    """Yield the id and column of each value in a table that cannot be read."""
    assert readers.keys() <= model._meta.fields.keys()
    for key, values, damaged in model.scan():
        for column, read in readers.items():
            try:
                if values.get(column):
                    read(values)
            except ValueError, LookupError:
                damaged.append(column)
        for column in dict.fromkeys(damaged):
            yield key, column


def missing_rows(model: type[Row]) -> set[str]:
    """Return the tables that lack a row to which this one refers."""
    check = f'PRAGMA foreign_key_check("{model._meta.table_name}")'
    return {parent for _, _, parent, _ in database.execute_sql(check)}
