"""Give the worlds of each polity their own Law back, and store declarations of carriage."""

from typing import Any

from peewee import SQL, BigAutoField, BigIntegerField, BooleanField, IntegerField, Model


class Declaration(Model):
    id = BigAutoField()
    destination_id = BigIntegerField(constraints=[SQL('REFERENCES "system" ("id")')])
    most_millitons = BigIntegerField(null=True)
    most_passengers = IntegerField(null=True)
    takes_bags = BooleanField(null=True)
    under_way = BooleanField()

    class Meta:
        legacy_table_names = False


def up(migrator: Any, db: Any) -> None:
    # No signed chart or claim holds a shifted Law, since nobody can have a survey of a member.
    db.execute_sql("UPDATE system SET law = m.rolled_law FROM membership m WHERE m.id = system.id")
    db.execute_sql("ALTER TABLE membership DROP COLUMN rolled_law")
    with db.bind_ctx([Declaration]):
        Declaration.create_table()
