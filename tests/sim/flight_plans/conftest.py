import pytest

from tests.sim.flight_plans.support import load


@pytest.fixture
def game(game):
    """A 200-ton Jump-2 ship at 2 G, with 48 tons of fuel and a 3-ton processor, and kind dice."""
    load(game)
    return game
