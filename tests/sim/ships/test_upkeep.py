"""Rulebook: Routine upkeep, wear, and warranty; Jump range and fuel (the reports)."""

import pytest

from sim.core.units import MONTH
from sim.ships.fitting import fitting
from tests.sim.estate.support import UPKEEP, buy_second, fleet, load_dice, sail


def miss(game, *draws):
    """Two dice for the check, one for the hits, then which installation."""
    load_dice(game, "neglect", *draws)
    game.set_cash(0)
    game.advance(MONTH)


@pytest.mark.parametrize(("cash", "paid", "missed"), [(UPKEEP, [-UPKEEP], 0), (UPKEEP - 1, [], 1)])
def test_upkeep_is_paid_whole_or_missed(game, cash, paid, missed):
    game.set_cash(cash)
    game.advance(MONTH)
    assert [entry["amount_credits"] for entry in game.journal(kind="upkeep")] == paid
    assert game.run("ship condition")["missed_upkeep"] == missed


@pytest.mark.parametrize(("die", "hits"), [(1, 1), (3, 1), (4, 2), (5, 2), (6, 3)])
def test_neglect_on_eight_does_one_to_three_hits_and_files_one_report(game, die, hits):
    miss(game, 3, 4, die, 1)
    assert game.ship().hits == {"jump_drive": hits}
    (report,) = game.run("reports")["reports"]
    assert (report["facts"]["installation"], report["facts"]["hits"]) == ("jump_drive", hits)


def test_missed_cycles_add_up_until_one_is_paid(game):
    miss(game, 3, 3, 1)  # 6 + 1
    assert game.ship().hits == {}
    miss(game, 3, 3, 1)  # 6 + 2
    assert game.ship().hits == {"jump_drive": 1}
    load_dice(game, "neglect", 6)
    game.set_cash(UPKEEP)
    game.advance(MONTH)
    assert (game.ship().hits, game.ship().missed_upkeep) == ({"jump_drive": 1}, 0)
    miss(game, 3, 3, 1)
    assert game.ship().hits == {"jump_drive": 1}


def test_neglect_passes_over_what_is_destroyed(game):
    wreck = dict.fromkeys(fitting(game.ship()).installations, 3)
    game.set_ship(hits=wreck | {"hold": 2})
    miss(game, 6, 6, 6, 1)
    miss(game, 6, 6, 6, 1)
    assert (game.ship().hits, len(game.run("reports")["reports"])) == (wreck, 1)


def test_a_report_stays_until_it_is_acknowledged(game):
    miss(game, 6, 6, 1)
    miss(game, 6, 6, 1)
    game.restart()
    game.run("reports")
    game.run("digest")
    assert {"code": "reports_unread", "facts": {"count": 2}} in game.run("status")["alerts"]
    game.run("reports ack 1")
    assert game.refused("reports ack 1")["code"] == "no_such_report"
    assert [report["id"] for report in game.run("reports")["reports"]] == [2]
    assert [r["acknowledged"] for r in game.run("reports --all")["reports"]] == [True, False]


def test_a_far_ships_neglect_is_learnt_on_coming_back(game):
    buy_second(game)
    sail(game)
    miss(game, 3, 4, 1, 5)
    assert [ship.hits for ship in fleet(game)] == [{"sensors": 1}, {}]
    game.set_cash(10**9)
    game.run("fuel buy")
    sail(game, "Sol")
    assert fleet(game)[1].hits == {"sensors": 1}
