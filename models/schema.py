"""Checks of a database's format, and the upgrade to the current one.

Migrations are the numbered scripts in `migrations/`, each with frozen copies of the tables it
makes. The list is append-only once a format has been released.
"""

import functools
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from peewee import SqliteDatabase
from playhouse.migrations import Runner

from models.database import database

MIGRATIONS = Path(__file__).parent / "migrations"
HISTORY_TABLE = "schema_migration"

type Layout = dict[str, dict[str, str]]
"""A description of each part of each table, by table and then by a name such as `column id`."""

# The text of each CREATE statement would be simpler, but it varies with peewee's version.
_PARTS = """
    SELECT t.name, 'column ' || c.name, json_array(upper(c.type), c."notnull", c.pk)
    FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.rootpage
    UNION ALL
    SELECT t.name, iif(i."unique", 'unique index ', 'index ') || i.name,
        (SELECT json_group_array(name) FROM pragma_index_info(i.name)) || i.partial
    FROM sqlite_master t, pragma_index_list(t.name) i WHERE t.type = 'table' AND t.rootpage
"""


class NewerFormat(Exception):
    """The database was written by a later version."""


class UnknownFormat(Exception):
    """No released version wrote the database. The argument says how it differs."""


def upgrades(db: SqliteDatabase = database) -> list[str]:
    """Check a database's format, and return the names of the migrations that it lacks.

    The list is empty for a new database, which has no data to upgrade.
    """
    found = _layout(db)
    history = found.pop(HISTORY_TABLE, None)
    if history is not None and not {"column id", "column name", "column applied"} <= set(history):
        raise UnknownFormat(f"its table {HISTORY_TABLE} is another program's")
    status = Runner(db, str(MIGRATIONS), HISTORY_TABLE).status()
    if any(migration.path is None for migration in status):
        raise NewerFormat
    applied = [migration.name for migration in status if migration.applied]
    if not applied:
        if found:
            raise UnknownFormat("its tables are another program's")
        return []
    _compare(found, _built_by(MIGRATIONS, applied[-1]))
    return [migration.name for migration in status if not migration.applied]


def migrate(keyed_digest: Callable[[str], bytes] | None = None) -> None:
    """Check the connected database's format, and run the migrations that it lacks.

    A migration that must vouch for old rows calls `keyed_digest` as a function of SQL.
    """
    upgrades()
    if keyed_digest:
        database.connection().create_function("keyed_digest", 1, keyed_digest)
    Runner(database, str(MIGRATIONS), HISTORY_TABLE).up()


def _layout(db: SqliteDatabase) -> Layout:
    layout: Layout = defaultdict(dict)
    for table, part, description in db.execute_sql(_PARTS):
        layout[table][part] = description
    return dict(layout)


@functools.cache
def _built_by(migrations: Path, last: str) -> Layout:
    """Run the migrations up to this one in memory, and return what they build."""
    db = SqliteDatabase(":memory:")
    with db.connection_context():
        Runner(db, str(migrations), HISTORY_TABLE).up(last)
        return {table: parts for table, parts in _layout(db).items() if table != HISTORY_TABLE}


def _compare(found: Layout, expected: Layout) -> None:
    # An operator's tools may add tables and plain indexes, which change nothing for the game.
    for table, parts in expected.items():
        if table not in found:
            raise UnknownFormat(f"it has no table {table}")
        for part, description in parts.items():
            if part not in found[table]:
                raise UnknownFormat(f"its table {table} has no {part}")
            if found[table][part] != description:
                raise UnknownFormat(f"its table {table} has a different {part}")
        for part in found[table]:
            if part not in parts and not part.startswith("index "):
                raise UnknownFormat(f"its table {table} has an extra {part}")
