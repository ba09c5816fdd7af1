"""Bringing a database up to the current format.

Migrations are the numbered scripts in `migrations/`, each with frozen copies of the
tables it makes. The list is append-only once a format has been released.
"""

from pathlib import Path

from playhouse.migrations import Runner

from models.database import database


class NewerFormat(Exception):
    """The database was written by a later version."""


def migrate() -> None:
    runner = Runner(database, str(Path(__file__).parent / "migrations"))
    if any(migration.path is None for migration in runner.status()):
        raise NewerFormat
    runner.up()
