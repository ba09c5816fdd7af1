"""The bots of `python -m bench bots` still play."""

import pytest

from bench import bots
from sim.core.units import DAY, WEEK
from tests.support.stranding import put


def test_a_daily_visitor_stays_solvent_for_a_year():
    year = bots.play(bots.Visitor, seed=2)
    assert (year.solvent, year.faults) == (True, [])
    assert year.notices["took_work"] > 30 and year.commands < 13 * 10


def test_the_speculator_buys_and_sells(new_game):
    game = new_game()
    assert bots.Speculator(game).play(50 * DAY).faults == []
    assert game.journal(kind="cargo_purchase") and game.journal(kind="cargo_sale")


def weeks_of(bot, weeks):
    outcome = bot.play(weeks * WEEK)
    assert (outcome.solvent, outcome.faults) == (True, [])
    return outcome


def staked(kind):
    """With the cash that it would otherwise serve as a privateer for."""

    class Staked(kind):
        def prepare(self):
            self.game.set_cash(13_000_000)
            super().prepare()

    return Staked


def test_the_naval_captain_earns_points(new_game):
    game = new_game(encounters=True)
    assert weeks_of(bots.Navy(game), 1).notices["order_carried_out"]
    assert game.run("career")["service_points"]


def test_the_privateer_sells_a_prize(new_game):
    income = weeks_of(bots.Privateer(new_game(3, encounters=True)), 2).income
    assert income["commission"] and income["prize"]


def test_the_pirate_buys_off_a_warrant_and_fences_a_prize(new_game):
    outcome = weeks_of(staked(bots.Pirate)(new_game(encounters=True)), 2)
    assert outcome.notices["warrant_resolved"] and outcome.income["prize"]


def test_the_miner_buys_a_ship_and_sells_what_it_mines(new_game):
    outcome = weeks_of(staked(bots.Miner)(new_game(encounters=True)), 7)
    assert outcome.notices["cycle_ended"] and outcome.income["cargo_sale"]


def test_the_explorer_is_paid_for_a_claim(new_game):
    outcome = weeks_of(bots.Explorer(new_game(encounters=True)), 16)
    assert outcome.income["award"] == 218_000 * outcome.notices["claim_awarded"] > 0


@pytest.mark.parametrize("kind", [bots.Visitor, bots.Hauler, bots.Speculator])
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
