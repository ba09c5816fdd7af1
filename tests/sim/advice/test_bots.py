"""The bots of `python -m bench bots` still play."""

import pytest

from bench import bots
from sim.core.units import DAY
from tests.support.stranding import put


def test_a_daily_visitor_stays_solvent_for_a_year():
    year = bots.play(bots.Visitor, seed=2)
    assert (year.solvent, year.faults) == (True, [])
    assert year.notices["took_work"] > 30 and year.commands < 13 * 10


def test_the_speculator_buys_and_sells(new_game):
    game = new_game()
    assert bots.Speculator(game).play(50 * DAY).faults == []
    assert game.journal(kind="cargo_purchase") and game.journal(kind="cargo_sale")


@pytest.mark.parametrize("kind", bots.BOTS)
def test_a_bot_that_loses_its_ship_goes_back_to_work(new_game, kind):
    game, stranded = new_game(), []

    class Unlucky(kind):
        def turn(self):
            if not stranded:
                stranded.append(put(game, (30.0, 0.0, 0.0)))
            super().turn()

    outcome = Unlucky(game).play(45 * DAY)
    assert outcome.notices["came_home"] and outcome.notices["delivered"]
    assert outcome.faults == []
