"""Point each record at its signed letter, drop the unsigned copies, and stamp unsent letters."""

import hashlib
import json
from typing import Any

_SIGNED = ("commission", "commission", "order"), ("prize", "adjudication", "prize")
"""Each table, the kind of its letter, and the field of that letter which holds the row's code."""
_LETTER_NAMING = """
    SELECT MAX(id) FROM letter
    WHERE addressee = 'captain:' || {table}.captain_id AND kind = '{kind}'
        AND json_valid(CAST(envelope AS TEXT))
        AND json_extract(CAST(envelope AS TEXT), '$.body.{field}') = {table}.code
"""


def up(migrator: Any, db: Any) -> None:
    for table, kind, field in _SIGNED:
        db.execute_sql(
            f'ALTER TABLE {table} ADD COLUMN letter_id INTEGER REFERENCES "letter" ("id")'
        )
        letter = _LETTER_NAMING.format(table=table, kind=kind, field=field)
        db.execute_sql(f"UPDATE {table} SET letter_id = ({letter})")
    # An award that is still in the mail must not be known yet.
    db.execute_sql("UPDATE prize SET letter_id = NULL WHERE state = 'filed'")
    db.execute_sql("ALTER TABLE instrument DROP COLUMN cause")
    db.execute_sql("ALTER TABLE instrument DROP COLUMN evidence")
    _stamp_unsent_letters(db)


def _stamp_unsent_letters(db: Any) -> None:
    unsent = db.execute_sql(
        "SELECT id, CAST(envelope AS BLOB), code, kind, sender, addressee, written, life,"
        " held_at_id FROM letter WHERE dispatched IS NULL"
    )
    for letter_id, envelope, *columns in unsent.fetchall():
        text = json.dumps(["unsent", *columns, hashlib.sha256(envelope).hexdigest()], default=repr)
        db.execute_sql(
            "UPDATE letter SET signature = keyed_digest(?) WHERE id = ?", (text, letter_id)
        )
