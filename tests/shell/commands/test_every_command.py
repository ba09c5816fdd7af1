"""What must hold for every command. `stage.py` says how a new one joins."""

import json

import msgspec
import pytest

from models.players import CredentialKind, Retry, player_named
from shell.console.encoding import encode
from shell.dispatch import State
from shell.display import Charset
from shell.screen.figures import Calendar
from shell.session.replies import DONE, REFUSED
from shell.syntax import parser
from shell.syntax.declaration import Situation, command
from shell.syntax.kinds import Unpaged
from sim.players import logins, retries
from tests.shell import stage, stage_boards
from tests.shell.stage import CASES, check_fits, every, rows_written, screen
from tests.support.game import caller
from tests.support.rows import count_of

KEEP_A_MARK = {
    "work",
    "digest",
    "market",
    "crew market",
    "ship market",
    "mail",
    "mail list",
    "mail read",
    "mail sent",
    "news",
    "contacts",
}
"""Reads that store a listing or a read mark, unless previewed or sent with a read-only key."""
MOVE_THE_CLOCK = {"wait", "admin advance"}


def data(reply):
    return json.loads(reply.envelope(Calendar()))["data"]


def test_every_set_up_belongs_to_a_command():
    assert stage.SET_UPS.keys() <= {case.name for case in CASES}


@every()
def test_the_example_runs_and_fits_every_screen(case, new_game):
    game = new_game()
    line = case.set_up(game)
    reply = game.reply(f"{line} --yes", case.player)

    assert reply.status == DONE, screen(reply)
    assert line.startswith(case.command.name)
    assert msgspec.json.decode(json.dumps(data(reply)), type=case.command.result) is not None
    assert game.faults() == []
    check_fits(reply, (40, 80, 200))
    assert any(screen(reply, rate=None))
    for text in screen(reply):
        assert encode(text, Charset.ASCII).count(b"?") == text.count("?"), text


@pytest.mark.parametrize(
    ("situation", "set_up"),
    [*stage.SITUATIONS.items(), (Situation.DOCKED, stage.veteran)],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_every_example_answers_in_every_situation(situation, set_up, new_game):
    game = new_game()
    set_up(game)
    # Last, since waiting changes the situation.
    for declared in sorted(command.commands.values(), key=lambda c: c.name in MOVE_THE_CLOCK):
        reply = game.reply(f"{declared.example} --preview")
        allowed = (DONE, REFUSED) if situation in declared.when else (REFUSED,)
        assert reply.status in allowed, (declared.name, screen(reply))
        check_fits(reply)


@every(lambda case: case.name not in MOVE_THE_CLOCK)
def test_only_a_committed_change_writes(case, new_game):
    game = new_game()
    line = case.set_up(game)
    before = rows_written()

    preview = game.reply(f"{line} --yes --preview", case.player)
    assert preview.status == DONE
    check_fits(preview)
    if case.command.confirm:
        error = game.refused(line, case.player)
        assert (error["code"], error["revision"]) == ("confirm", preview.answer.revision)
        assert error["preview"] == data(preview)
    if case.command.changes:
        assert game.refused(f"{line} --yes --revision 0", case.player)["code"] == "stale"
    elif case.name not in KEEP_A_MARK:
        game.run(line, case.player)
    assert rows_written() == before

    if case.command.changes:
        done = game.reply(f"{line} --yes --revision {preview.answer.revision}", case.player)
        assert done.answer.state is State.COMMITTED


@every(lambda case: case.player == "ada" and case.name not in {"register", *MOVE_THE_CLOCK})
def test_a_read_only_key_writes_nothing(case, new_game):
    game = new_game()
    line = case.set_up(game)
    reader = msgspec.structs.replace(caller("ada"), fingerprint="SHA256:reader")
    game.do(
        lambda _: logins.add_credential(
            player_named("ada"), CredentialKind.KEY, reader.fingerprint, read_only=True
        )
    )
    before = rows_written()

    envelope = game.envelope(f"{line} --yes --once k", reader)

    assert envelope.get("error", {}).get("code") == ("read_only" if case.command.changes else None)
    assert rows_written() == before


@every(lambda case: case.player == "ada" and case.command.changes)
def test_once_returns_the_first_success(case, new_game):
    game = new_game()
    line = case.set_up(game) + " --yes --once first"
    first = game.reply(line)
    game.advance(3600)
    before = rows_written()

    again = game.reply(line)

    assert first.status == DONE
    assert (data(again), again.answer.time) == (data(first), first.answer.time)
    assert screen(msgspec.structs.replace(again, time=first.time)) == screen(first)
    assert game.refused("set timezone Tokyo --once first")["code"] == "key_reused"
    assert rows_written() == before


def test_only_a_players_latest_keys_are_kept(game, monkeypatch):
    monkeypatch.setattr(retries, "MOST_KEYS", 3)
    game.run("register --once k0", "bob")
    for number in range(5):
        game.run(f"ship rename n{number} --once k{number}")
    game.restart()

    assert count_of(Retry) == 4
    assert game.run("register --once k0", "bob")
    assert game.run("ship rename n2 --once k2")["old_name"] == "n1"
    assert game.run("ship rename n1 --once k1")["old_name"] == "n4"


@every()
def test_help_describes_every_argument_and_result(case, new_game):
    game, declared = new_game(), case.command
    if open_office := stage_boards.USUAL_SET_UPS.get(case.player):
        open_office(game)
    listed = game.run("help", case.player)["commands"]
    about = next(each for each in listed if each["name"] == declared.name)

    assert about["summary"] and about["example"] == declared.example
    arguments = {argument["name"]: argument for argument in about["arguments"]}
    assert {parameter.name.rstrip("_") for parameter in declared.parameters} <= arguments.keys()
    assert all(each["help"] and each["kind"] and each["syntax"] for each in arguments.values())
    schema = about["result"]
    fields = schema["$defs"][schema["$ref"].rpartition("/")[2]]["properties"]
    assert tuple(fields) == declared.result.__struct_fields__
    page = game.reply(f"{declared.name} --help", case.player)
    assert about in data(page)["commands"]
    check_fits(page)


@every(lambda case: case.command.result.rows_field)
def test_a_list_exports_the_rows_of_its_json(case, new_game):
    game = new_game()
    line = case.set_up(game)
    unpaged = "".join(
        f" {p.option}" for p in case.command.parameters if isinstance(p.kind, Unpaged)
    )
    listed = game.run(line + unpaged, case.player)[case.command.result.rows_field]
    header, *lines = game.screen(f"{line} --csv", case.player)

    assert len(lines) == len(listed)
    assert all(list(row) == header.split(",") for row in listed)


def test_a_greedy_argument_comes_last():
    for case in CASES:
        assert not any(parameter.kind.greedy for parameter in case.command.positionals[:-1])


def test_no_argument_takes_the_name_of_a_common_option():
    common = set(parser.Invocation.__struct_fields__) - {"command", "arguments"} | {"help"}
    for case in CASES:
        assert not common & {parameter.name for parameter in case.command.parameters}, case.name
