"""A short run of the whole-game simulation. For a long one: python -m bench soak"""

import pytest

from sim.core.units import DAY
from tests.support.game import Game
from tests.support.soak import Soak


@pytest.mark.parametrize("seed", [1, 2])
def test_the_whole_game_holds_together(tmp_path, seed):
    game = Game(tmp_path / "soak.db", seed, encounters=True)
    try:
        soak = Soak(game, seed)
        soak.run(50 * DAY)
    finally:
        game.close()
    assert {"take", "docked", "resent", "failed writes"} <= soak.done.keys()
