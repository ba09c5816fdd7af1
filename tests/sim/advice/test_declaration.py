"""Rulebook: Carriage and tasks."""

import pytest

from models.mail import Mailbag
from shell.display import Display
from sim.core.units import DAY
from tests.shell import stage

THERE = "Alpha Centauri A"
DECLARE = f"routine set --declare {THERE} --max 30 --passengers 3"


@pytest.fixture
def game(new_game):
    game = new_game()
    game.enlist()
    return game


def aboard(game):
    return {task["id"] for task in game.run("tasks")["tasks"]}


def load_of(preview):
    return preview["cargo_millitons"], preview["passengers"]


def test_with_nothing_declared_go_loads_nothing(game):
    preview = game.run(f"go {THERE} --yes")
    assert (preview["offers"], preview["declaration"], aboard(game)) == ([], None, set())


@pytest.mark.parametrize(
    "lines",
    [
        [f"go {THERE}"],
        [f"take {THERE}"],
        [f"plan add {THERE}", "plan add Sol", "plan file"],
    ],
)
def test_a_departure_loads_exactly_what_it_previews(game, lines):
    game.run(DECLARE)
    assert game.run("status")["phase"] == "docked"
    *drafting, departure = lines
    drafts = [game.run(line)["preview"] for line in drafting]
    preview = game.run(f"{departure} --preview")
    millitons, passengers = load_of(preview)
    assert 0 < millitons <= 30_000 and 0 < passengers <= 3
    assert all(draft["offers"] == preview["offers"] for draft in drafts[-1:])
    stage.check_fits(game.reply(f"{departure} --preview"))

    game.run(f"{departure} --yes")
    assert aboard(game) == {offer["id"] for offer in preview["offers"]}
    paid = -sum(entry["amount_credits"] for entry in game.journal(kind="brokerage"))
    assert paid == preview["costs_credits"]["brokerage"]
    assert 100 * millitons <= 1000 * paid <= 300 * millitons
    assert game.faults() == []


def test_a_manifest_that_has_changed_is_refused(game):
    game.enlist("bo")
    game.run(DECLARE)
    seen = game.refused(f"go {THERE}")
    game.run(f"claim {game.run(f'go {THERE} --preview')['offers'][0]['id']} --yes", "bo")
    assert game.refused(f"go {THERE} --yes --revision {seen['revision']}")["code"] == "stale"
    assert aboard(game) == set()


def test_it_concerns_one_destination_and_stands_until_changed(game):
    before = {row["id"]: row for row in game.run("work")["options"]}
    game.run(DECLARE)
    assert game.refused("take 1 --yes")["code"] == "stale"
    after = {row["id"]: row for row in game.run("work")["options"]}
    assert after[THERE]["cargo_millitons"] <= 30_000 < before[THERE]["cargo_millitons"]
    assert all(after[name]["offers"] == before[name]["offers"] for name in after.keys() - {THERE})
    assert game.run("go Barnard's Star --preview")["offers"] == []
    assert game.run(f"take {THERE} --max 60 --preview")["cargo_millitons"] > 30_000

    game.run("routine set --max 0")
    game.restart()
    assert "no freight, up to 3 passengers" in " ".join(
        game.screen("routine", display=Display(200))
    )
    assert load_of(game.run(f"go {THERE} --preview"))[0] == 0
    game.run("routine set --withdraw")
    assert game.run(f"go {THERE} --preview")["offers"] == []
    assert game.refused("routine set --max 5")["code"] == "nothing_declared"


def test_carriage_already_owed_there_counts_against_the_limits(game):
    game.run(DECLARE)
    for offer in game.run(f"go {THERE} --preview")["offers"]:
        game.run(f"claim {offer['id']} --yes")
    assert game.run("go --tasks --preview")["offers"] == []


def test_standing_orders_keep_to_it(game):
    best = game.run("work")["options"][0]
    assert best["passengers"]
    game.run(f"routine set --declare {best['id']} --passengers {best['passengers'] - 1}")
    listed = game.run("work")["options"][0]
    game.run("routine set --voyages 1")
    game.advance(1)
    assert aboard(game) == set(listed["offers"]) != set(best["offers"])


@pytest.mark.parametrize(("usual", "declared"), [("on", "off"), ("off", "on")])
def test_the_choice_of_mail_holds_only_on_the_way_there(game, usual, declared):
    game.run(f"mail carry {usual}")
    game.run(f"routine set --declare {THERE} --mail {declared}")
    game.run(f"plan add {THERE}")
    game.run("plan add Sol")
    assert game.run("plan file --yes")["carries_mail"] is (declared == "on")
    for jumps, choice in enumerate((declared, usual), 1):
        while game.codes().count("jumped") < jumps:
            game.advance(DAY)
        assert (Mailbag.find(game.ship().id) is not None) is (choice == "on")
