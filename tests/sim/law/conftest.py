import pytest

from tests.sim.estate.support import load_dice


@pytest.fixture
def watchful(game):
    """Ada is rich, and every port that looks for her finds her."""
    game.set_cash(10**8)
    load_dice(game, "manhunt", 6)
    return game
