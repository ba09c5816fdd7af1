"""After a failure at any point of a flush or a commit, memory equals the database."""

import sqlite3
from itertools import count

import pytest

from models import database
from models.money import Account, TransactionKind
from models.rows import EnumField, PackedField, all_models
from sim.core import scheduler
from sim.money import journal

FULL = sqlite3.OperationalError("database or disk is full")
FULL.sqlite_errorcode = sqlite3.SQLITE_FULL
POINTS = {
    "write": [(database.SqliteDatabase, "execute_sql")],
    "encoding": [(EnumField, "db_value"), (PackedField, "db_value")],
}


def stored_rows():
    return {(m, key): values for m in all_models() for key, values, _ in m.scan()}


def check_memory_equals(stored):
    assert not database.work.changed
    for (model, key), row in database.work.rows.items():
        assert not row._dirty
        assert {name: getattr(row, name) for name in stored[model, key]} == stored[model, key]


def fail_once(patch, points, doomed, error):
    """Make one call fail, counting through all the calls at these points."""
    calls = count()

    def wrapped(real):
        def call(self, value, *rest):
            reads = isinstance(value, str) and value.startswith(("SELECT", "PRAGMA", "BEGIN"))
            if not reads and next(calls) == doomed:
                raise error
            return real(self, value, *rest)

        return call

    for owner, name in points:
        patch.setattr(owner, name, wrapped(getattr(owner, name)))


@pytest.mark.parametrize(
    ("point", "error"), [("write", FULL), ("write", OverflowError()), ("encoding", TypeError())]
)
@pytest.mark.parametrize("line", ["take 1 --yes --once k", "mail send ada Hello --yes"])
def test_each_failure_in_turn_changes_nothing(game, monkeypatch, line, point, error):
    monkeypatch.setattr(scheduler, "STORAGE_RETRY", 0)
    game.run("work")
    before, status, entries = stored_rows(), game.run("status"), game.journal()

    for doomed in count():
        with monkeypatch.context() as patch:
            fail_once(patch, POINTS[point], doomed, error)
            envelope = game.envelope(line)
        if envelope["ok"]:
            break
        assert envelope["error"]["code"] in ("storage_failed", "internal")
        check_memory_equals(before)
        assert game.run("status") == status
        assert game.journal() == entries

    assert doomed >= 2
    check_memory_equals(stored_rows())


def test_a_value_that_cannot_be_stored_undoes_the_payment_beside_it(game):
    cash = game.run("status")["cash_credits"]

    def spoil(universe):
        ship = game.ship()
        ship.hits = {"x": object()}
        journal.post(
            universe, ship, Account.LIQUID, kind=TransactionKind.OPENING, amount=1000, memo="test"
        )

    assert game.attempt(spoil).refusal.code == "internal"
    assert game.run("status")["cash_credits"] == cash
    game.run("accounts repay 500 --yes")
    game.restart()
    assert game.run("status")["cash_credits"] == cash - 500


@pytest.mark.parametrize("suffix", ["", "-wal"])
def test_nothing_is_acknowledged_once_a_file_of_the_database_is_gone(new_game, suffix):
    game = new_game()
    name = game.enlist()["ship_name"]
    game.path.with_name(game.path.name + suffix).unlink()

    assert game.refused("ship rename Ghost")["code"] == "storage_failed"
    assert game.run("status")["ship_name"] == name
