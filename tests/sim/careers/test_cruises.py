"""A pirate's articles. Rulebook: Orders, commissions, and evidence."""

import pytest

from sim.core.units import MONTH, YEAR
from tests.support import fighting
from tests.support.justice import only_vessel


def record(game):
    career = game.run("career")
    return career["crew_pressure"], career["underworld_standing"]


def test_the_default_articles(start):
    articles = start("pirate").run("cruise begin --yes")
    assert (articles["system"], articles["crew_percent"], articles["fund_percent"]) == (
        "Sol",
        50,
        20,
    )
    assert articles["spared"] == ["hospital", "rescue", "surrendering"]


@pytest.mark.parametrize(
    ("career", "pressure", "options", "refusal"),
    [
        ("pirate", 99, f"--crew 80 --fund 20 --for {YEAR}s", None),
        ("pirate", 0, "--crew 81", "shares_too_large"),
        ("pirate", 100, "", "crew_refuses"),
        ("pirate", 0, f"--for {YEAR + 1}s", "cruise_too_long"),
        ("privateer", 0, "", "not_a_pirate"),
    ],
)
def test_what_a_cruise_needs(start, career, pressure, options, refusal):
    game = start(career)
    fighting.set_captain(game, pressure=pressure)
    assert game.envelope(f"cruise begin {options} --yes").get("error", {}).get("code") == refusal


def test_a_month_with_a_prize_removes_20_and_one_without_adds_10(start):
    game = start("pirate")
    fighting.set_captain(game, pressure=50)
    game.run("cruise begin --for 60d --yes")
    fighting.take_prize(game, lawful=False)
    game.advance(MONTH)
    assert record(game) == (30, 0)
    game.advance(MONTH)
    assert (record(game), game.run("career")["cruise"]) == ((40, 0), None)


@pytest.mark.parametrize(
    "ending", ["wait 15d", "cruise end --yes", "career change privateer --yes"]
)
def test_a_cruise_with_no_prey_adds_15_more_and_costs_standing(start, ending):
    game = start("pirate")
    game.run("cruise begin --for 45d --yes")
    game.advance(MONTH)
    game.run(ending)
    assert record(game) == (25, -1)


@pytest.mark.parametrize(("spare", "refusal"), [("", "against_articles"), ("--spare none", None)])
def test_the_articles_spare_a_hospital_ship(start, monkeypatch, spare, refusal):
    game = start("pirate")
    only_vessel(game, monkeypatch, hospital=True)
    game.run(f"cruise begin {spare} --yes")
    answer = game.envelope("intercept Red Gannet --to capture --preview")
    assert answer.get("error", {}).get("code") == refusal
