"""A captain's own design."""

from contextlib import suppress

import pytest

from sim.core.facts import Refusal
from sim.core.units import WEEK
from sim.ships import drafting
from sim.ships.catalogue import all_ships, catalogue_ship
from sim.ships.construction.calculator import work_out


def figures(game, line):
    return game.run(line)["figures"]


def test_a_draft_has_no_discount_and_no_fee(game):
    assert game.refused("draft")["code"] == "no_draft"
    # Parts of Cr58,810,000 and Cr10,000 of sand.
    assert figures(game, "draft new samphire --yes")["price_credits"] == 58_820_000


def test_an_illegal_draft_is_kept_and_explained_but_not_built(game):
    game.set_cash(10**9)
    game.run("draft new samphire --yes")
    problems = figures(game, "draft fit stateroom 26")["problems"]  # 84 t more, in 83 t
    assert [problem["code"] for problem in problems] == ["hull_overfilled"]
    assert game.refused("draft commission --yes")["code"] == "illegal_design"
    assert figures(game, "draft fit stateroom 25")["cargo_tons"] == 3
    game.run("draft commission --yes")


def test_the_ship_is_built_as_it_was_ordered(game):
    game.set_cash(10**9)
    for line in ("new samphire --name Sprat --yes", "set jumps 2", "unmount 1"):
        game.run(f"draft {line}")
    game.run("draft fit sandcaster_canister 0")
    # Less the turret, its two weapons and the sand.
    assert game.run("draft commission --name Petrel --yes")["price_credits"] == 57_560_000
    game.run("draft set jumps 1")
    game.advance(44 * WEEK)
    game.run("fleet command Petrel --yes")
    status = game.run("status")
    assert (status["fuel_millitons"], status["cargo_capacity_millitons"]) == (88_000, 45_000)
    assert game.ship().class_name == "Sprat"


def test_every_catalogue_class_makes_a_legal_draft():
    assert not any(work_out(drafting.copy_of(each.design)).problems for each in all_ships())


def test_a_ship_cannot_be_redrawn_as_a_small_craft(game):
    game.run("draft new dulse --yes")
    assert game.refused("draft set hull_tons 95")["code"] == "other_size_class"


@pytest.mark.parametrize("start", ["samphire", "pipit"])
def test_every_choice_gives_figures_or_a_refusal(start):
    design = drafting.copy_of(catalogue_ship(start).design)
    for setting, values in drafting.SETTINGS.items():
        for value in values[:50]:
            with suppress(Refusal):
                drafting.with_setting(design, setting, value)
    for name in drafting.fittings():
        for count in (0, 1, 200_000):
            with suppress(Refusal):
                drafting.with_fitting(design, name, count)
