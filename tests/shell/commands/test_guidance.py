"""Help, aliases, the digest and `why`."""

import pytest

from shell.commands.player.preferences import MAX_ALIASES
from shell.context import ServerOptions
from shell.display import Display
from shell.reference import reference
from shell.syntax.declaration import command
from shell.wording.sentences import WEIGHTS
from sim.core.units import DAY
from tests.shell import stage


def text(game, line, player="ada"):
    return " ".join(" ".join(game.screen(line, player)).split())


def test_the_index_sets_apart_what_must_wait(game):
    first = text(game, "help", "guest")
    assert "register" in first and "status" not in first and "help start" in first
    assert text(game, "help").startswith("Most days status, work")
    assert "register" not in text(game, "help")
    game.run(f"go {stage.NEAR} --yes")
    now, _, later = text(game, "help").partition("Starting")[2].partition("While docked:")
    assert "take" not in now and "take" in later


def test_the_index_never_splits_a_name(game):
    lines = game.screen("help", display=Display(40))
    for name in ("ship rename", "provisions buy", "password remove"):
        assert any(name in line for line in lines)


def test_help_leads_to_a_commands_relatives(game):
    relatives = text(game, "help ship").partition("See also ")[2].split(", ")
    assert set(relatives) == {name for name in command.commands if name.startswith("ship ")}
    assert {"work", "take"} <= {each["name"] for each in game.run("help trading")["commands"]}
    assert game.run("help batch")["subject"] == "scripting"
    assert game.run("help pirate")["subject"] == "service"
    assert "set timezone" in text(game, "help set")
    assert game.refused("help frieght")["suggestions"][0] == "freight"


def test_help_gives_ranges_choices_and_defaults(game):
    arguments = game.run("help work")["commands"][0]["arguments"]
    risk = next(each for each in arguments if each["name"] == "risk")
    assert (risk["range"], risk["default"]) == ([0, 99], 2)
    grade = game.run("help fuel buy")["commands"][0]["arguments"][0]
    assert grade["choices"] == ["refined", "unrefined"]


def test_a_command_that_does_not_apply_says_when_it_would(game):
    assert game.refused("status", "guest")["message"].endswith("register")
    arrival = game.run(f"go {stage.NEAR} --yes")["arrives_at"]
    error = game.refused("work")
    assert (error["code"], error["ready_at"]) == ("under_way", arrival)


def test_a_next_step_is_suggested_whenever_the_ship_is_idle(new_game):
    game, line = new_game(), "register"
    for expected in ("captain create", "work", "take 1 --then 3"):
        line = game.screen(f"{line} --yes")[-1].removeprefix("Next: ")
        assert line == expected
    assert "Next: work" in game.screen("status")
    game.run(f"{line} --yes")
    assert "Next" not in text(game, "status")
    game.run("routine set --voyages 0")
    game.run("wait docked")
    game.set_ship(hits={})
    game.reply("reports ack")
    assert "Next: work" in game.screen("status")


def test_aliases_are_personal_and_kept(game):
    game.enlist("bob")
    game.run('alias W "work --all"')
    game.restart()
    assert game.run("alias")["aliases"] == {"w": "work --all"}
    assert game.run("alias", "bob")["aliases"] == {}
    assert game.run("unalias w")["aliases"] == {}


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("alias status work", "bad_alias"),
        ("alias y work", "bad_alias"),
        ("alias a/b work", "bad_alias"),
        ("alias p password set hunter2hunter2", "bad_alias"),
        (f"alias r ship rename {'x' * 200}", "bad_alias"),
        ("alias loop loop", "unknown_command"),
        ("unalias never", "unknown_name"),
    ],
    ids=lambda value: value[:20],
)
def test_aliases_that_are_refused(game, line, code):
    assert game.refused(line)["code"] == code


def test_aliases_are_bounded(game):
    for number in range(MAX_ALIASES):
        game.run(f"alias a{number} status")
    assert game.refused("alias more status")["code"] == "too_many_aliases"
    assert game.run("alias a0 work")["aliases"]["a0"] == "work"


@pytest.fixture
def absence(game):
    """A voyage paid for, then one whose plan is held until its freight defaults."""
    for line in (f"take {stage.NEAR} --yes", "wait paid", "work", "take 1 --yes"):
        game.run(line)
    game.set_ship(hits={"jump_drive": 2})
    game.advance(40 * DAY)
    return game


def test_the_digest_puts_decisions_first_and_tells_each_thing_once(absence):
    previewed = absence.run("digest --preview")
    assert absence.run("digest") == previewed
    weights = [WEIGHTS[event["code"]] for event in previewed["events"]]
    assert weights == sorted(weights) and len(set(weights)) == 4
    assert absence.run("digest")["events"] == []


@pytest.mark.parametrize("columns", [40, 80])
def test_the_digest_fits_one_screen(absence, columns):
    digest = absence.screen("digest", display=Display(columns, 10))
    assert "is holding" in " ".join(digest[:3])
    assert digest[-1].endswith("more events: events --since 0")
    assert len(digest) <= 8


def test_events_carry_on_from_a_cursor(absence):
    everything = absence.run("events --since 0")
    assert [e["cursor"] for e in everything["events"]] == list(range(1, everything["cursor"] + 1))
    assert absence.run("events --since 3")["events"] == everything["events"][3:]
    assert absence.run(f"events --since {everything['cursor']}")["events"] == []


def test_waiting_on_a_held_plan_is_refused_with_the_reason(absence):
    error = absence.refused("wait docked")
    assert (error["code"], error["reason"]["code"]) == ("held", "disabled")


def test_why_shows_only_rolls_whose_results_the_captain_knows(game):
    game.enlist("bob")
    game.run(f"go {stage.NEAR} --yes")
    game.advance(2 * DAY)
    assert [roll["rule"] for roll in game.run("why")["rolls"]] == ["jump_initiation"]
    game.run("wait docked")

    initiation, jump = game.run("why")["rolls"]
    assert jump["total"] == sum(jump["dice"]) + sum(jump["modifiers"].values())
    assert jump["modifiers"].get("initiation Effect", 0) == initiation["effect"]
    shown = text(game, "why 1")
    assert "dice {}+{}".format(*jump["dice"]) in shown and jump["explanation"] in shown
    assert game.run("why", "bob")["rolls"] == []


@pytest.mark.parametrize(
    ("options", "time", "start"),
    [
        (ServerOptions(28), "28 times real time, so a game day takes 51m", "here is 6h of real"),
        (
            ServerOptions(1440),
            "1,440 times real time, so a game day takes 1m",
            "here is 7m of real",
        ),
        (ServerOptions(None), "when the operator advances it", "a game week. "),
        (ServerOptions(None, practice=True), "when you use wait", "a game week. "),
    ],
)
def test_help_gives_this_servers_own_times(new_game, options, time, start):
    game = new_game(options=options)
    assert time in text(game, "help time")
    assert start in text(game, "help start") and "with: repair" in text(game, "help start")
    assert ("of real time" in text(game, "help money")) == bool(options.rate)


def test_a_default_is_stated_once(game):
    assert not [line for line in reference().splitlines() if line.count("by default") > 1]
    assert text(game, "help work").count("2") == 1


def test_the_ways_out_of_a_career_are_not_orders(game):
    assert text(game, "careers").count("Exit You may ") == 3
