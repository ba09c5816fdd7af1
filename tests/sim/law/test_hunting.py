"""Arrest searches, prisoners and bounties. Rulebook: Prizes and warrants."""

import pytest

from models.legal_orders import Prisoner
from models.people import people_aboard
from sim.core.units import DAY, HOUR
from tests.sim.estate.support import load_dice
from tests.sim.trade.support import total
from tests.support import fighting
from tests.support.justice import NEAR, cash, commit, is_held, only_vessel
from tests.support.stranding import put

BOUNTY = 3_750_000


@pytest.fixture
def chase(game):
    """Ada is wanted, and beside Bo at the departure locus."""
    game.enlist("bo", "--career privateer")
    for player in ("ada", "bo"):
        fighting.put_at(game, player=player)
    fighting.accuse(game)
    game.run("ship rename Vixen")
    load_dice(game, "arrest search", 6)
    return game


def arrest(game):
    commit(game, "intercept Vixen --to arrest", "bo")
    game.advance(2 * DAY)
    return game.run("prisoners", "bo")["prisoners"]


@pytest.mark.parametrize(("dice", "found"), [((3, 2), True), ((2, 2), False)])
def test_a_search_is_skill_and_numbers_against_concealment(chase, dice, found):
    assert sum(person.strength for person in people_aboard(chase.ship("bo").id)) == 14
    chase.teach("captain", stealth=2)
    load_dice(chase, "manhunt", 1)
    load_dice(chase, "arrest search", *dice)  # + Investigate 1 + 3, against 7 + 2
    assert bool(arrest(chase)) == found == is_held(chase)


def test_a_captain_who_can_pay_is_worth_the_whole_bounty(chase):
    chase.set_cash(10**7)
    assert arrest(chase) == [{"name": "ada", "bounty_credits": BOUNTY}]
    assert total(chase, "bounty", player="bo") == 0

    chase.run("prisoners deliver", "bo")
    assert total(chase, "bounty", player="bo") == BOUNTY
    assert total(chase, "fine") == -BOUNTY - BOUNTY // 2
    assert not is_held(chase)


def test_a_captain_who_cannot_is_held_until_the_time_is_served(chase):
    chase.set_cash(300)
    assert arrest(chase)[0]["bounty_credits"] == 200
    chase.run("prisoners deliver", "bo")
    assert is_held(chase)
    assert chase.run("warrants")["instruments"][0]["assessment_credits"] == BOUNTY // 2 - 100


def test_an_office_behind_the_news_pays_no_second_bounty(chase):
    chase.set_cash(10**8)
    chase.advance(14 * DAY)
    arrest(chase)
    chase.run("prisoners deliver", "bo")
    before = cash(chase), cash(chase, "bo")
    for player in ("ada", "bo"):
        put(chase, NEAR, player, docked=False)
        fighting.put_at(chase, player=player)

    assert arrest(chase) == [{"name": "ada", "bounty_credits": 0}]
    chase.run("prisoners deliver", "bo")
    assert (cash(chase), cash(chase, "bo")) <= before
    assert total(chase, "fine") == -BOUNTY - BOUNTY // 2


def test_a_fugitive_is_paid_for_only_when_delivered_to_an_authority(new_game, monkeypatch):
    game = new_game()
    game.enlist(options="--career privateer")
    game.teach("captain", investigate=9, tactics_military=20)
    only_vessel(game, monkeypatch, fugitive="Bo Quill")
    (poster,) = game.run("wanted")["wanted"]
    game.run("intercept Red Gannet --to arrest --then stay --yes")
    game.advance(DAY)
    assert game.refused("prisoners deliver")["code"] == "not_docked"
    put(game, "Proxima Centauri")
    assert game.refused("prisoners deliver")["code"] == "no_authority"

    put(game, "Sol")
    game.run("prisoners deliver")
    assert total(game, "bounty") == poster["bounty_credits"]
    assert game.run("wanted")["wanted"] == []
    assert game.run("career")["heat"] == 0


def test_an_arrest_needs_a_warrant(game, monkeypatch):
    only_vessel(game, monkeypatch)
    assert game.refused("intercept Red Gannet --to arrest --yes")["code"] == "no_warrant"


def test_a_ship_is_not_traded_in_with_a_prisoner_aboard(game):
    game.set_cash(10**11)
    game.advance(HOUR)
    game.do(lambda _: Prisoner.create(ship_id=game.ship().id, name="Bo Quill", bounty=1))
    game.run("ship market")
    assert game.refused("ship buy 1 --trade-in --yes")["code"] == "still_committed"
