import pytest

from tests.sim.flight_plans.support import load


@pytest.fixture
def game(game):
    """Return a game with a 200-ton Jump-2 ship, and dice that make its Jumps and plots succeed.

    The ship makes 2 G, and has 48 tons of fuel and a 3-ton processor.
    """
    load(game)
    return game
