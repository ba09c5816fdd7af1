"""An order's authority and reward, and a prize's award, are those that an office signed."""

import pytest
from msgspec.structs import replace

from models.careers import CommissionKind, Mission, Prize, PrizeState, commissions_of, prizes_of
from sim.careers import commissions
from sim.core.units import WEEK
from tests.support import fighting
from tests.support.justice import commit, offer_job

CHANGES = {
    "code": lambda held: "ANOTHER",
    "paper": lambda held: CommissionKind.PIRATE_LEAD,
    "mission": lambda held: Mission.CAPTURE,
    "office_id": lambda held: 2,
    "target": lambda held: replace(held.target, code="ANOTHER"),
    "reward": lambda held: held.reward + 1,
    "points": lambda held: held.points + 1,
    "expires": lambda held: held.expires + 1,
    "letter_id": lambda held: None,
}


def test_an_order_with_any_term_altered_is_no_order(new_game, monkeypatch):
    game = new_game()
    game.enlist(options="--career navy")
    opening = offer_job(game, monkeypatch, Mission.INTERCEPT)
    game.do(lambda universe: commissions.accept(universe, game.ship(), opening))

    def store(column, value):
        game.do(lambda _: setattr(commissions_of(1, 1)[0], column, value))

    def is_lawful():
        return game.do(lambda _: commissions.authorizes_force(1, commissions_of(1, 1)[0].target))

    for column, change in CHANGES.items():
        held = commissions_of(1, 1)[0]
        signed = getattr(held, column)
        store(column, change(held))
        assert not is_lawful() and game.run("career")["commissions"] == [], column
        assert "table commission" in game.refused("audit", None)["faults"][0]
        store(column, signed)
        assert is_lawful()


@pytest.fixture
def captor(new_game):
    game = new_game()
    game.enlist(options="--career privateer")
    fighting.put_at(game)
    fighting.take_prize(game)
    return game


def change_prize(game, **columns):
    game.do(lambda _: [setattr(Prize.get_by_id(1), *each) for each in columns.items()])


def test_a_prize_is_not_paid_for_without_the_courts_signed_award(captor):
    change_prize(captor, state=PrizeState.ADJUDICATED, lodged_id=1)
    commit(captor, "go Sol")
    captor.run("wait docked")
    assert captor.refused(f"prizes sell {prizes_of(1)[0].code}")["code"] == "not_yet_adjudicated"
    assert captor.refused(f"prizes advance {prizes_of(1)[0].code}")["code"] == "beyond_advance"
    assert "table prize" in captor.refused("audit", None)["faults"][0]


def test_a_prize_pays_what_the_court_signed(captor):
    commit(captor, "go Sol")
    captor.run("wait docked")
    captor.advance(WEEK)
    (before,) = captor.run("prizes")["prizes"]
    change_prize(captor, share_percent=100)
    assert captor.run("prizes")["prizes"][0]["settlement_credits"] == before["settlement_credits"]
