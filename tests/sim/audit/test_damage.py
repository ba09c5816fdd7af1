"""A damaged page or record is named by the audit, and stops only what needs it."""

import sqlite3
from contextlib import closing

import pytest

from models.mail import Transmission
from models.rows import PackedField, all_models
from shell.syntax.declaration import command
from sim.core.scheduler import Job
from sim.core.units import DAY, HOUR
from tests.support.game import Call

NEAR = "Alpha Centauri A"
BO = {
    "player": "id = 2",
    "mailbox": "id = 2",
    "listing": "id = 2",
    "ship": "captain_id = 2",
    "person": "captain_id = 2",
    "notice": "player_id = 2",
    "flight_plan": "id IN (SELECT id FROM ship WHERE captain_id = 2)",
}
"""Which rows of each table are the second player's."""


def tamper(game, *statements):
    game.close()
    with closing(sqlite3.connect(game.path)) as connection, connection:
        for statement in statements:
            assert connection.execute(statement).rowcount, statement
    game.open()


def zero_root_page(game, table):
    game.close()
    with closing(sqlite3.connect(game.path)) as connection:
        query = "SELECT rootpage FROM sqlite_schema WHERE name = ?"
        ((page,),) = connection.execute(query, (table,))
        ((size,),) = connection.execute("PRAGMA page_size")
    with game.path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))
    game.open()


def audit_faults(game):
    error = game.refused("audit", player=None)
    assert error["code"] == "audit_failed"
    return error["faults"]


@pytest.fixture
def two(new_game):
    game = new_game(encounters=True)
    game.enlist()
    game.enlist("bo")
    game.run("work", "bo")
    game.run("mail send bo Hello --yes")
    return game


@pytest.mark.parametrize(
    ("table", "line"),
    [
        ("retry", "accounts repay 1 --yes --once z"),
        ("journal_entry", "accounts repay 1 --yes"),
        ("letter", "mail send bo Again --yes"),
        ("transmission", "radio send Hello"),
        ("cargo_lot", f"take {NEAR} --yes"),
    ],
)
def test_a_damaged_page_stops_only_the_commands_that_need_it(two, caplog, table, line):
    zero_root_page(two, table)

    error = two.refused(line)
    assert error["code"] == "internal" and error["reference"] in caplog.text
    assert two.scheduler.damage_reference == error["reference"]
    assert two.run("ship rename Kestrel", "bo")["ship_name"] == "Kestrel"
    assert f"Table {table} has a damaged page. Restore a backup." in audit_faults(two)


def test_a_read_on_a_snapshot_that_meets_a_damaged_page_is_remembered_for_health(two):
    zero_root_page(two, "transmission")
    outcome = two.on_snapshot(lambda: Transmission.find(1))
    assert two.scheduler.damage_reference == outcome.refusal.facts["reference"]


def test_the_rest_of_a_turn_that_meets_a_damaged_page_happens_once(two):
    zero_root_page(two, "transmission")

    def rename(letter):
        return Call(
            caller=None, function=lambda _: setattr(two.ship(), "name", two.ship().name + letter)
        )

    name = two.ship().name
    damaged = Call(caller=None, function=lambda _: Transmission.find(1))
    two.scheduler.submit([Job(1, [rename("a")]), Job(2, [damaged]), Job(3, [rename("b")])])
    finished = []
    while two.scheduler.queue_depth:
        finished += two.turn().jobs

    refused = {job.ticket: job.outcomes[0].refusal is not None for job in finished}
    assert (len(finished), refused) == (3, {1: False, 2: True, 3: False})
    two.restart()
    assert two.ship().name == name + "ab"


def test_an_event_that_meets_a_damaged_page_is_parked_and_time_goes_on(two):
    two.run("radio send Hello")
    zero_root_page(two, "transmission")
    two.run("advance 8d", player=None)
    assert two.now == 8 * DAY
    assert [event["kind"] for event in two.run("parked", player=None)["events"]] == ["radio_wave"]


@pytest.mark.parametrize(
    ("table", "column", "value"),
    [
        ("ship", "position", "'{'"),
        ("ship", "phase", "'adrift'"),
        ("ship", "design", "'{'"),
        ("ledger", "liquid", "'plenty'"),
        ("player", "preferences", "'[1]'"),
        ("flight_plan", "route", "'[[{}]]'"),
        ("scheduled_event", "payload", "'{'"),
    ],
)
def test_the_audit_names_a_damaged_record(two, table, column, value):
    tamper(two, f"UPDATE {table} SET {column} = {value} WHERE id = (SELECT MAX(id) FROM {table})")
    assert any(f"of table {table} has a damaged {column}." in f for f in audit_faults(two))


def test_the_audit_names_a_damaged_search(two):
    two.run("market search --yes")
    tamper(two, "UPDATE errand SET terms = '{'")
    assert any("of table errand has a damaged terms." in fault for fault in audit_faults(two))


def test_the_audit_names_a_missing_record(two):
    tamper(two, "DELETE FROM ship WHERE captain_id = 2")
    assert "Table ship lacks a record that table person refers to." in audit_faults(two)


@pytest.mark.parametrize("under_way", [False, True])
@pytest.mark.parametrize("spared", ["", "station"])
def test_one_captains_damaged_records_stop_no_other(two, under_way, spared):
    if under_way:
        two.run(f"go {NEAR} --yes", "bo")
        two.advance(HOUR)
    columns = [
        (model._meta.table_name, name)
        for model in all_models()
        for name, field in model._meta.fields.items()
        if isinstance(field, PackedField) and model._meta.table_name in BO and name != spared
    ]
    columns += [("ship", "design"), ("flight_plan", "route")]
    spoil = """UPDATE {} SET "{}" = '{{' WHERE {}"""
    tamper(two, *(spoil.format(table, name, BO[table]) for table, name in columns))

    assert two.refused("status", "bo")["code"] == "internal"
    for declared in command.commands.values():
        if declared.name != "wait":
            envelope = two.envelope(f"{declared.example} --preview")
            assert envelope.get("error", {}).get("code") != "internal", declared.name
    two.run("radio send Anyone there?")
    two.run("notice Hello", player=None)
    players = two.run("players", player=None)["players"]
    assert [(each["name"], each["damaged"]) for each in players] == [("ada", False), ("bo", True)]
    two.set_rules(encounters=False)
    two.run(f"take {NEAR} --yes")
    two.run("wait paid")
    assert two.journal(kind="task_income")
