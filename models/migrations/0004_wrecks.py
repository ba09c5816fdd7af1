"""Keep the wrecks of lost vessels, so that a late responder can rescue and salvage."""

from typing import Any

from peewee import SQL, BigAutoField, BigIntegerField, BooleanField, Model, TextField


class Wreck(Model):
    id = BigAutoField()
    system_id = BigIntegerField(constraints=[SQL('REFERENCES "system" ("id")')], index=True)
    contact = TextField()
    time = BigIntegerField()
    victor = TextField()
    captain_id = BigIntegerField(null=True)
    has_survivors = BooleanField()
    cargo = TextField()

    class Meta:
        legacy_table_names = False


def up(migrator: Any, db: Any) -> None:
    with db.bind_ctx([Wreck]):
        Wreck.create_table()
