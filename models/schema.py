"""Bringing a database up to the current format.

Migrations are the numbered scripts in `migrations/`, each with frozen copies of the
tables it makes. The list is append-only once a format has been released.
"""

from pathlib import Path

from playhouse.migrations import Runner

from models.database import database

MIGRATIONS = Path(__file__).parent / "migrations"


class NewerFormat(Exception):
    """The database was written by a later version."""


def upgrades() -> list[str]:
    """The migrations that a database in use lacks. A new one has nothing to lose, and gets none."""
    status = Runner(database, str(MIGRATIONS)).status()
    if any(migration.path is None for migration in status):
        raise NewerFormat
    pending = [migration.name for migration in status if not migration.applied]
    return pending if len(pending) < len(status) else []


def migrate() -> None:
    upgrades()
    Runner(database, str(MIGRATIONS)).up()
