"""House rule: a docked lay-up, with no bills and no new income."""

import pytest

from sim.core.units import DAY, MONTH, WEEK, YEAR
from tests.sim.estate.support import MONTHLY, NEAR, ledger, postings


@pytest.mark.parametrize("career", ["trader", "privateer", "navy"])
def test_a_lay_up_only_moves_the_dates(new_game, career):
    def books(away):
        game = new_game()
        game.enlist(options=f"--career {career}")
        game.advance(10 * DAY)
        if away:
            game.run("layup")
            game.advance(away)
            game.restart()
            assert game.refused(f"go {NEAR} --yes")["code"] == "laid_up"
            assert game.run("layup end")["bills_at"] == MONTH + away
        game.advance(50 * DAY)
        assert game.faults() == []
        dates = [entry["time"] - away for entry in game.journal() if entry["time"]]
        return (
            postings(game),
            dates,
            game.run("ship")["berthing_due_credits"],
            game.run("status")["provisions_days"],
        )

    assert books(YEAR) == books(0)


def test_nothing_may_be_running_or_overdue(game):
    game.run("refit --yes")
    assert game.refused("layup")["code"] == "work_in_hand"
    game.run("yard cancel --yes")
    game.run("crew leave steward 2")
    assert game.refused("layup")["code"] == "booked_ashore"
    game.set_cash(MONTHLY - 1)
    game.advance(MONTH)
    assert game.refused("layup")["code"] == "in_arrears"


def test_pay_in_the_mail_still_arrives(game):
    game.run(f"take {game.one_hop()['number']} --yes")
    game.run("wait docked")
    before = game.run("accounts")
    game.run("layup")
    game.advance(3 * MONTH)
    assert ledger(game).liquid == before["cash_credits"] + before["pending_credits"]


def test_a_hull_delivered_meanwhile_is_billed_a_month_after_the_end(game):
    game.set_cash(10**8)
    game.run("ship commission dulse --name Petrel --yes")
    game.run("layup")
    game.advance(40 * WEEK)
    game.run("layup end")
    game.advance(MONTH)
    billed = game.run("journal --all --ship Petrel --kind upkeep")["entries"]
    assert [entry["time"] for entry in billed] == [40 * WEEK + MONTH]
