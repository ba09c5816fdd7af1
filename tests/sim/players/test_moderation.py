"""Mutes, suspensions, recovery and notices, as plain functions of whoever acts."""

from functools import partial

import msgspec
import pytest

from models.players import actions_between, all_players, player_named
from sim.players import moderation
from sim.players.moderation import OPERATOR
from tests.support.game import caller

SYSOP = "Sysop[DEN]"


def act(game, function, actor, *arguments, player="ada"):
    """The code of the refusal, if there is one."""
    outcome = game.attempt(lambda u: function(u, actor, player_named(player), *arguments))
    return outcome.refusal and outcome.refusal.code


@pytest.mark.parametrize("line", ["mail send bo Hello --yes", "radio send Hello"])
def test_a_mute_stops_one_players_words_until_it_is_lifted(game, line):
    game.enlist("bo")
    act(game, moderation.mute, SYSOP, "spam")
    game.restart()
    error = game.refused(line)
    assert (error["code"], error["by"], error["why"]) == ("muted", SYSOP, "spam")
    game.run(line, "bo")
    game.run("work")
    act(game, moderation.unmute, SYSOP)
    game.run(line)


def test_a_suspension_refuses_every_command_and_keeps_the_name(game):
    act(game, moderation.suspend, OPERATOR)
    assert {game.refused(line)["code"] for line in ("status", "help", "register")} == {"suspended"}
    stranger = msgspec.structs.replace(caller("ada"), fingerprint="SHA256:other")
    assert game.refused("register", stranger)["code"] == "name_taken"
    act(game, moderation.unsuspend, OPERATOR)
    codes = [event["code"] for event in game.run("events")["events"]]
    assert codes == ["suspension_imposed", "sanction_lifted"]


@pytest.mark.parametrize(
    ("impose", "lift"),
    [(moderation.mute, moderation.unmute), (moderation.suspend, moderation.unsuspend)],
)
def test_only_the_operator_can_undo_the_operators_sanction(game, impose, lift):
    assert act(game, lift, OPERATOR) == "no_sanction"
    assert act(game, impose, SYSOP) is act(game, impose, OPERATOR) is None
    assert act(game, impose, SYSOP) == act(game, lift, SYSOP) == "operators_sanction"
    assert act(game, lift, OPERATOR) is None
    assert [action.actor for action in actions_between(1, 9)] == [SYSOP, OPERATOR, OPERATOR]


@pytest.mark.parametrize("only", [False, True])
def test_recovery_adds_a_key_and_can_remove_the_rest(game, only):
    act(game, partial(moderation.recover_key, only=only), OPERATOR, "SHA256:new", "laptop")
    new = msgspec.structs.replace(caller("ada"), fingerprint="SHA256:new")
    assert "SHA256:new" in game.run("digest", new)["events"][0]["message"]
    assert game.envelope("status")["ok"] is not only


def test_a_notice_waits_for_those_who_are_away(game):
    game.run("register", "bo")
    game.do(lambda universe: moderation.announce(universe, OPERATOR, all_players(), "Back at {9}"))
    for name in ("ada", "bo"):
        (event,) = game.run("digest", name)["events"]
        assert event["message"] == "Notice from the operator: Back at {9}"
