"""Rulebook: Career status and naval service."""

import pytest

from models.ships import Title
from sim.core.units import DAY, MONTH
from tests.sim.estate.support import buy_second, fleet, ledger
from tests.sim.trade.support import total
from tests.support import fighting
from tests.support.fighting import accuse, set_captain
from tests.support.justice import LAX, cash, commit, history, only_vessel
from tests.support.stranding import put, settled_contact


def refusal(game, line):
    return game.refused(f"{line} --yes")["code"]


def own_a_ship(game):
    buy_second(game)
    game.run("fleet command Petrel --alone --yes")


def test_a_change_is_filed_docked_against_the_current_revision(game):
    reviewed = game.reply("career change pirate --preview").answer.revision
    for career in ("privateer", "Independent"):
        game.run(f"career change {career} --yes")
    assert refusal(game, f"career change pirate --revision {reviewed}") == "stale"
    assert refusal(game, "career change trader") == "same_career"
    fighting.put_at(game)
    assert refusal(game, "career change pirate") == "not_docked"


@pytest.mark.parametrize(("port", "ok"), [("Wolf 359", True), ("Ross 248", False), (None, False)])
def test_a_privateer_needs_a_polity_with_law_4(game, port, ok):
    put(game, port or settled_contact(game).id)
    answer = game.envelope("career change privateer --yes")
    assert answer.get("error", {}).get("code") == (None if ok else "no_letters_of_marque")


def test_the_navy_needs_an_issued_ship_and_no_local_warrant(game):
    assert refusal(game, "career change navy") == "no_issued_command"
    accuse(game, 1000)
    assert refusal(game, "career command postern") == "wanted_here"
    put(game, LAX)
    game.run("career command postern --yes")
    assert (game.run("career")["grade"], game.ship().title) == ("Lieutenant", "institution_owned")


@pytest.mark.parametrize("career", ["navy", "privateer"])
def test_leaving_a_service_needs_a_private_ship_and_returns_theirs(start, career):
    game = start(career)
    issued = game.ship().name
    assert refusal(game, "career change trader") == "needs_private_vessel"
    buy_second(game)
    game.run("fleet command Petrel --yes")
    assert game.run("career change trader --yes")["handed_back"] == [issued]
    assert ([ship.name for ship in fleet(game)], ledger(game).restricted) == (["Petrel"], 0)


def test_orders_are_given_only_aboard_the_navys_ship(start):
    game = start("navy")
    own_a_ship(game)
    game.run("crew assign captain pilot,engineer --yes")
    listing = game.run("work")
    assert not any(option["duty"] for option in listing["options"])
    assert "aboard a navy ship" in listing["no_jobs"]


def test_a_sponsors_ship_can_be_bought(start):
    game = start("privateer")
    price = game.ship().price
    assert refusal(game, "ship buyout") == "insufficient_funds"
    game.set_cash(price // 5)
    game.run("ship buyout --yes")

    assert (game.ship().title, game.ship().principal) == (Title.OWNED_WITH_LIEN, price * 4 // 5)
    assert (cash(game), ledger(game).restricted) == (0, 0)
    assert refusal(game, "ship buyout") == "not_sponsored"
    game.run("career change trader --yes")
    game.set_cash(10**7)
    game.advance(MONTH)
    assert game.ship().principal == price * 4 // 5 + price // -240


def test_mutiny_steals_the_ship_and_files_a_warrant(start):
    game = start("navy")
    game.run("career change pirate --yes")
    (filed,), record = game.run("warrants")["instruments"], game.run("career")

    assert (game.ship().title, record["heat"]) == (Title.STOLEN_REGISTRY, 50)
    assert (filed["cause"], filed["severity"]) == ("mutiny and theft", 10)
    assert filed["amount_credits"] == game.ship().price // 10
    game.advance(MONTH)
    assert (total(game, "salary"), ledger(game).restricted) == (0, 0)


@pytest.mark.parametrize(("career", "after"), [("trader", "pirate"), ("navy", "navy")])
@pytest.mark.parametrize("force", ["attack", "capture", "demand"])
def test_unauthorized_force_brings_heat_and_a_warrant(start, monkeypatch, career, after, force):
    game = start(career)
    only_vessel(game, monkeypatch)
    fighting.put_at(game)
    commit(game, f"intercept Red Gannet --to {force}")
    (filed,), record = game.run("warrants")["instruments"], game.run("career")
    assert (record["career"], record["heat"]) == (after, 10)
    assert (filed["severity"], filed["evidence_percent"]) == (6, 75)
    assert filed["amount_credits"] == 3_970_425  # of a Samphire's Cr52,939,000


@pytest.mark.parametrize(
    ("points", "grade", "salary"),
    [
        (9, "Lieutenant", 6000),
        (10, "Lieutenant Commander", 8000),
        (25, "Commander", 10_000),
        (69, "Captain", 12_000),
        (70, "Commodore", 14_000),
    ],
)
def test_promotion_waits_for_the_board_and_salary_for_promotion(start, points, grade, salary):
    game = start("navy")
    game.set_cash(10**6)
    set_captain(game, points=points)
    game.advance(180 * DAY - 1)
    record = game.run("career")
    assert (record["grade"], record["eligible_grade"]) == ("Lieutenant", grade)
    assert record["board_at"] == 180 * DAY

    game.advance(1)
    assert (game.run("career")["grade"], game.run("career")["board_at"]) == (grade, 360 * DAY)
    game.advance(MONTH)
    assert total(game, "salary") == 6 * 6000 + salary


@pytest.mark.parametrize(
    ("grade", "largest", "too_large"), [(1, "bartizan", "tenaille"), (2, "donjon", "martello")]
)
def test_a_grade_opens_larger_commands(start, grade, largest, too_large):
    game = start("navy")
    assert refusal(game, "career command ravelin") == "beyond_grade"
    assert refusal(game, "career command merlon") == "not_larger"
    set_captain(game, grade=grade)
    assert refusal(game, f"career command {too_large}") == "beyond_grade"
    assert refusal(game, "career command medlar") == "not_a_warship"

    game.run(f"career command {largest} --yes")
    assert [ship.class_name.lower() for ship in fleet(game)] == [largest]
    game.run("work")
    game.run("take 1 --preview")


def test_career_warrants_and_history_survive_a_succession(start):
    game = start("navy")
    set_captain(game, points=12, heat=10)
    code = accuse(game, 1000)
    game.run("work")
    game.run("take 1 --yes")
    game.run("wait docked")
    before = game.run("career")
    game.injure("captain", 99)
    game.run("captain succeed Bo Quill --yes")

    after = game.run("career")
    assert after | {"history": []} == before | {"history": []}
    assert history(game) == ["order_carried_out", "succeeded"]
    assert after["history"][-1]["text"] == "Bo Quill succeeded ada as captain."
    assert [row["id"] for row in game.run("warrants")["instruments"]] == [code]


def test_a_change_made_with_yes_is_told_once_and_as_done(game):
    lines = [str(line) for line in game.screen("career change pirate --yes")]
    assert [line for line in lines if "Your career" in line] == ["Your career will be: pirate."]
