"""The same seed and commands give the same universe."""

from models import database
from sim.core.units import DAY

# Keys never derive from the seed, and so neither do signatures.
UNSEEDED = {"signature"}


def contents():
    db, found = database.database, {}
    for table in db.get_tables():
        if "migrat" not in table:
            columns = ", ".join(
                f'"{c.name}"' for c in db.get_columns(table) if c.name not in UNSEEDED
            )
            found[table] = db.execute_sql(f'SELECT {columns} FROM "{table}"').fetchall()
    # A seal has a random key of its own.
    found["letter"] = [
        row
        for row in found["letter"]
        if not any(b'"sealed"' in cell for cell in row if isinstance(cell, bytes))
    ]
    return found


def play(game, between):
    careers = {"ada": "trader", "bo": "privateer", "cy": "trader"}
    for player, career in careers.items():
        game.enlist(player, f"--career {career}")
    for _ in range(12):
        for player in careers:
            for line in ("repair", "work", "take 1 --yes", "provisions buy --preview"):
                game.envelope(line, player)
            between(game)
        game.advance(6 * DAY + 1234)
    assert game.faults() == []
    return contents()


def test_restarts_and_reading_change_nothing(new_game):
    def disturb(game):
        game.restart()
        game.envelope("go barnard --preview")
        game.run("status")

    plain = play(new_game(7), lambda _: None)
    assert any(entry[5] == "task_income" for entry in plain["journal_entry"])
    assert play(new_game(7), disturb) == plain
    assert play(new_game(8), lambda _: None)["system"] != plain["system"]
