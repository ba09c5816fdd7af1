"""A prisoner takes up real room. Rulebook: Capacity and stores."""

import pytest

from sim.crew import roster
from sim.law import hunting
from sim.ships.fitting import fitting


def take(game):
    def seize(universe):
        hunting.check_cell(game.ship())
        hunting.take(universe, game.ship(), "Vesper Quill", 10_000)

    return game.attempt(seize).refusal


def test_prisoners_fill_the_low_berths_and_then_the_crew_places(game):
    places = roster.free_places(game.ship())
    assert [take(game) for _ in range(4)] == [None] * 4
    assert game.run("ship")["free_berths"].get("low", 0) == 0
    assert roster.free_places(game.ship()) == places

    assert [take(game) for _ in range(places)] == [None] * places
    assert take(game).code == "no_cell"
    assert not any(game.run("ship")["free_berths"].values())
    game.run("crew market")
    assert game.refused("crew hire 1 --yes")["code"] == "no_quarters"


@pytest.mark.parametrize("beyond", [0, 1])
def test_cells_are_filled_first(game, beyond):
    game.become("quillon")
    cells = fitting(game.ship()).count_of("brig_cell")
    assert cells
    for _ in range(cells + beyond):
        take(game)
    assert game.run("ship")["free_berths"]["low"] == 4 - beyond
