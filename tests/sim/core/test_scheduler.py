import sqlite3
from unittest.mock import Mock

import pytest

from models import database
from models.core import UniverseRow, parked_events
from sim.core import events, scheduler
from sim.core.clock import Clock
from sim.core.scheduler import Job
from sim.core.units import DAY
from sim.players.notices import notify
from sim.yards.repair import NothingToRepair, Repaired
from tests.support.game import Call

ran = []


class Tick(events.Event, frozen=True, tag="test_tick"):
    fails: bool = False


@events.on_event(Tick)
def _tick(universe, event):
    ran.append((universe.now, event.subject))
    assert not event.fails


@pytest.fixture(autouse=True)
def _no_ticks():
    ran.clear()


def schedule(game, *ticks):
    game.do(lambda universe: [events.schedule(universe, tick, due) for tick, due in ticks])


def test_events_run_at_their_own_second_in_the_order_accepted(game):
    schedule(game, (Tick(3), 20), (Tick(2), 10), (Tick(1), 10), (Tick(4), DAY + 1))
    game.restart()
    game.advance(DAY)
    assert ran == [(10, 2), (10, 1), (20, 3)]


def test_a_failed_event_is_parked_and_stops_no_other(new_game, caplog):
    game = new_game()
    schedule(game, (Tick(1, fails=True), 10), (Tick(2), 10))
    game.advance(DAY)
    (parked,) = parked_events()
    assert ran == [(10, 1), (10, 2)]
    assert parked.fault in caplog.text
    assert [fault.code for fault in game.faults()] == ["event_parked"]


@pytest.mark.parametrize(
    ("error", "code"), [(NothingToRepair(), "nothing_to_repair"), (KeyError(), "internal")]
)
def test_a_failure_undoes_its_own_command_and_no_other(game, error, code):
    def half_done(universe):
        game.ship().name = "Lost"
        notify(universe, 1, Repaired("Lost"))
        universe.dice("test", 1)
        raise error

    first = Call(caller=None, function=lambda _: setattr(game.ship(), "name", "Kept"))
    game.scheduler.submit([Job(1, [first]), Job(2, [Call(caller=None, function=half_done)])])
    finished = []
    while len(finished) < 2:
        finished += game.turn().jobs
    assert finished[1].outcomes[0].refusal.code == code
    assert (game.run("status")["ship_name"], game.notices) == ("Kept", [])
    game.restart()
    assert (game.run("status")["ship_name"], game.run("events")["events"]) == ("Kept", [])


def test_a_refused_attempt_cannot_reroll(game):
    seen = []

    def peek(universe):
        seen.append(universe.dice("test", 1).faces(20))
        raise NothingToRepair

    game.attempt(peek)
    committed = [game.do(lambda universe: universe.dice("test", 1).faces(20)) for _ in range(2)]
    assert seen[0] == committed[0] != committed[1]


def test_a_full_disk_refuses_the_command_and_keeps_the_books(game):
    pages = database.database.pragma("page_count")
    database.database.pragma("max_page_count", pages)
    codes = set()
    for number in range(200):
        before = game.run("status")["ship_name"]
        envelope = game.envelope(f"ship rename n{number} --once {number:x<90}")
        if not envelope["ok"]:
            codes.add(envelope["error"]["code"])
            break
    assert codes == {"storage_failed"}
    assert game.run("status")["ship_name"] == before
    database.database.pragma("max_page_count", 10 * pages)
    assert game.run("ship rename Again")["old_name"] == before


def test_every_failed_write_of_a_departure_leaves_nothing_behind(game, monkeypatch):
    monkeypatch.setattr(scheduler, "STORAGE_RETRY", 0)
    game.run("work")
    before = game.run("status"), game.journal()
    real = database.SqliteDatabase.execute_sql
    failure = sqlite3.OperationalError("disk I/O error")
    failure.sqlite_errorcode = sqlite3.SQLITE_IOERR

    for doomed in range(500):
        writes = iter(range(500))

        def execute(db, sql, params=None, doomed=doomed, writes=writes):
            if sql.startswith(("INSERT", "UPDATE", "DELETE", "COMMIT")) and next(writes) == doomed:
                raise failure
            return real(db, sql, params)

        with monkeypatch.context() as patch:
            patch.setattr(database.SqliteDatabase, "execute_sql", execute)
            envelope = game.envelope("take 1 --yes")
        if envelope["ok"]:
            break
        assert envelope["error"]["code"] == "storage_failed"
        assert (game.run("status"), game.journal()) == before
    assert envelope["ok"]
    assert doomed > 10


def test_no_time_is_reported_past_the_stored_ceiling(game):
    real = [0.0]
    game.scheduler.clock = Clock(0, 28, lambda: real[0])
    for real[0] in (0.5, 1, 3, 3.1, 100):
        reported = game.turn().time
        database.forget()
        assert reported == int(28 * real[0]) <= UniverseRow.only().ceiling
    game.restart()
    assert game.turn().time >= reported


def test_a_job_stops_at_its_first_refusal_unless_told_otherwise(game):
    def refuse(_):
        raise NothingToRepair

    requests = [Call(caller=None, function=refuse), Call(caller=None, function=lambda _: "second")]
    game.scheduler.submit([Job(1, requests)])
    assert [outcome.answer for outcome in game.turn().jobs[0].outcomes] == [None]


def test_no_game_time_passes_while_the_disk_is_full(game, monkeypatch):
    monkeypatch.setattr(scheduler, "STORAGE_RETRY", 0)
    real, commit = [0.0], database.commit
    game.scheduler.clock = Clock(0, 28, lambda: real[0])
    schedule(game, (Tick(1), 1000))
    full = sqlite3.OperationalError("database or disk is full")
    full.sqlite_errorcode = sqlite3.SQLITE_FULL
    monkeypatch.setattr(database, "commit", Mock(side_effect=full))
    for real[0] in (100, 200, 3600):
        assert game.envelope("status")["time"] == 0
    ran.clear()

    monkeypatch.setattr(database, "commit", commit)
    real[0] += 1

    assert (game.turn().time, ran) == (28, [])


def test_a_skip_that_was_cut_short_does_not_resume_after_a_restart(game):
    schedule(game, (Tick(1), DAY))
    game.do(lambda universe: universe.skip_to(1000 * DAY))
    game.restart()
    assert game.run("advance 1s", player=None)["time"] <= DAY + 1
