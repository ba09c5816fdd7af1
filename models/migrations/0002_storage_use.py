"""Count what each player has made the server store, so that it can be limited."""

from typing import Any

from peewee import BigIntegerField, Model, TextField

_SHORT_ANSWER_BYTES = 200


class StorageUse(Model):
    id = TextField(primary_key=True)
    added_bytes = BigIntegerField()
    counted_at = BigIntegerField()
    answer_bytes = BigIntegerField()
    answers_dropped_through = BigIntegerField()

    class Meta:
        legacy_table_names = False


def up(migrator: Any, db: Any) -> None:
    with db.bind_ctx([StorageUse]):
        StorageUse.create_table()
    db.execute_sql(
        """
        INSERT INTO storage_use
        SELECT folded_name, 0, 0, SUM(LENGTH(result)), 0
        FROM retry JOIN player ON player.id = retry.player_id
        WHERE LENGTH(result) > ? GROUP BY folded_name
        """,
        (_SHORT_ANSWER_BYTES,),
    )
