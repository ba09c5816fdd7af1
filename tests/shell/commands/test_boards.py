"""Who a caller is, and how far a sysop and a coordinator reach."""

import pytest

from models.players import actions_between
from shell.commands.admin import bbs
from shell.context import ServerOptions
from sim.core.units import DAY
from sim.players.logins import Registration
from tests.shell.stage_boards import COORDINATOR, SYSOP, call, enrolled, enrolling, key, office

_with_far = []


@pytest.fixture
def game(new_game):
    """EMBER is in a league, and FAR is not. Each has a captain, and ada plays directly."""
    game = new_game()
    if _with_far:
        game.restore(*_with_far)
    else:
        enrolled(game, (enrolling("FAR"), None))
        game.enlist()
        game.run("captain create --yes --ship Heirloom", void(game))
        game.run("captain create --yes", call(game, "FAR", "Moth", "42"))
        _with_far.append(game.saved())
    yield game
    assert game.faults() == []


def void(game):
    return call(game, "EMBER", "Void Runner", "42")


def ship_of(game, caller):
    answer = game.envelope("status", caller)
    return answer["data"]["ship_name"] if answer["ok"] else answer["error"]["code"]


def test_a_caller_begins_at_the_boards_capital_under_their_alias(game):
    assert game.run("status", void(game))["system"] == game.run("board", SYSOP)["capital"] != "Sol"
    assert game.run("crew captain", void(game))["crew"][0]["name"] == "Void Runner"


def test_a_reused_number_inherits_nothing(game):
    old = void(game)
    assert call(game, "EMBER", "VOID  RUNNER", "042") == old
    assert call(game, "EMBER", "Newcomer", "42") == "number_reused"
    game.run("set timezone Tokyo --once first", old)

    game.run("retire Void_Runner --yes", SYSOP)

    assert ship_of(game, call(game, "EMBER", "Newcomer", "42")) == "no_captain"
    namesake = call(game, "EMBER", "Void Runner", "43")
    assert (namesake.name, ship_of(game, namesake)) == (old.name, "no_captain")
    assert game.run("set timezone Paris --once first", namesake)
    assert ship_of(game, old) == "entry_changed"


@pytest.mark.parametrize("user", ["7", None])
def test_a_known_alias_with_another_number_waits_for_the_sysop(game, user):
    assert call(game, "EMBER", "void runner", user) == "number_changed"
    game.run(f'renumber "Void Runner" {user}', SYSOP)
    assert ship_of(game, call(game, "EMBER", "void runner", user)) == "Heirloom"
    assert void(game) == "number_changed"


def test_aliases_that_make_one_name_stay_two_players(game):
    twin = call(game, "EMBER", "Void_Runner", "43")
    assert (twin.name, ship_of(game, twin)) == ("[EMBER]Void_Runner.2", "no_captain")
    assert game.refused("rename Void_Runner.2 void runner", SYSOP)["code"] == "alias_held"
    assert game.refused("renumber Void_Runner.2 42", SYSOP)["code"] == "number_held"
    assert call(game, "EMBER", "\x1b\x07", "44") == "unusable_alias"
    assert game.run("captain create --yes", call(game, "EMBER", "-=*=-", "44"))


def test_a_name_is_found_however_its_accents_are_typed(game):
    assert call(game, "EMBER", "Jörmun नील", "1").name == "[EMBER]Jörmun_नील"
    for typed in ("jo\u0308rmun_नील", '"JO\u0308RMUN नील"'):
        assert game.run(f"mute {typed}", SYSOP)["player"] == "[EMBER]Jörmun_नील"


def test_a_rename_keeps_the_captain_and_the_mail_on_its_way(game):
    game.run("mail send ada Sent under my old name --weeks 52 --yes", void(game))
    game.run("rename [ember]void_runner Star Drifter", SYSOP)

    assert void(game) == "number_reused"
    assert ship_of(game, call(game, "EMBER", "Star Drifter", "42")) == "Heirloom"
    while not (letters := game.run("mail list --where sender~ember")["messages"]):
        assert game.now < 364 * DAY
        game.advance(28 * DAY)
    assert letters[0]["sender"] == "[EMBER]Star_Drifter"
    assert game.run(f"trace {letters[0]['id']}")["verifies"]


@pytest.mark.parametrize("other", ["ada", "Moth", "[FAR]Moth", "nobody"])
def test_a_sysop_reaches_only_their_own_callers(game, other):
    lines = "mute {}", "unmute {}", "suspend {}", "unsuspend {}", "retire {}", "notice Hi --to {}"
    for line in (*lines, "rename {} X", "renumber {} 9"):
        error = game.refused(line.format(other) + " --yes", SYSOP)
        assert (error["code"], error["suggestions"]) == ("no_such_player", [])


def test_a_sysops_list_and_notice_cover_only_their_own_callers(game):
    assert [row["name"] for row in game.run("players", SYSOP)["players"]] == [void(game).name]
    game.notices.clear()
    game.run("notice Down on Sunday", SYSOP)
    assert [notice.report.facts["by"] for notice in game.notices] == ["the sysop of EMBER"]
    logged = game.do(lambda _: actions_between(1, 100))[-1]
    assert (logged.actor, logged.subject) == ("the sysop of EMBER", "EMBER")


def test_a_sysop_cannot_undo_the_operator(game):
    game.run("suspend [EMBER]Void_Runner", None)
    for line in ("unsuspend Void_Runner", "retire Void_Runner --yes"):
        assert game.refused(line, SYSOP)["code"] == "operators_sanction"
    game.run("rename Void_Runner Other", SYSOP)
    assert call(game, "EMBER", "Other", "42") == "suspended"


def test_not_even_the_operator_gives_a_caller_a_login(game):
    line = "recover password [EMBER]Void_Runner long-enough"
    assert game.refused(line, None)["code"] == "vouched_for"


def test_a_coordinator_reaches_only_member_boards_and_no_player(game):
    assert [row["tag"] for row in game.run("boards", COORDINATOR)["boards"]] == ["EMBER"]
    for line in ("board disable FAR", "board enable FAR"):
        assert game.refused(line, COORDINATOR)["code"] == "unknown_name"
    assert game.refused(enrolling("FAR"), COORDINATOR)["code"] == "tag_taken"
    for line in ("players", "suspend [EMBER]Void_Runner", "board set EMBER --nodes 1", "status"):
        assert game.refused(line, COORDINATOR)["code"] == "unknown_command"

    game.run("board disable EMBER", None)
    for line in ("board disable EMBER", "board enable EMBER"):
        assert game.refused(line, COORDINATOR)["code"] == "operator_disabled"
    assert void(game) == game.refused("players", SYSOP)["code"] == "board_disabled"
    game.run("board enable EMBER", None)
    assert ship_of(game, void(game)) == "Heirloom"


def test_names_and_leanings_change_only_ones_own(game):
    game.run("league rename Far Rim", COORDINATOR)
    game.run('polity set --name "Ember Reach" --order 90', SYSOP)
    ember, far = game.run("board", SYSOP), game.run("board", office("sysop", "FAR"))
    assert (ember["board"]["polity"], ember["board"]["league"]) == ("Ember Reach", "Far Rim")
    assert (ember["trade_combat"], ember["chaos_order"], far["chaos_order"]) == (50, 90, 50)


def test_what_an_enrolment_refuses(game, monkeypatch):
    one, two = key("a", "b"), key("c", "d")
    monkeypatch.setattr(bbs, "MOST_LEAGUE_BOARDS", 1)
    for line, code in {
        f"board add ember {one} {two} New": "tag_taken",
        f"board add a]b {one} {two} New": "bad_tag",
        f"board add NEW {one} {one} New": "key_shared",
        f"board add NEW {one} {two} The FAR": "polity_name_taken",
        f"board add NEW {one} {two} New --league RIM": "league_full",
        f"board set FAR --door-key {key('sysop', 'FAR')}": "key_shared",
    }.items():
        assert game.refused(f"{line} --yes", None)["code"] == code


def test_a_board_needs_no_invitation_but_closed_is_closed(new_game):
    enrolled(game := new_game(options=ServerOptions(None, Registration.INVITE)))
    assert call(game, "EMBER", "New", "1").name == "[EMBER]New"
    enrolled(game := new_game(options=ServerOptions(None, Registration.CLOSED)))
    assert call(game, "EMBER", "New", "1") == "registration_closed"
    assert void(game).name == "[EMBER]Void_Runner"
