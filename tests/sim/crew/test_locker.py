import pytest
from msgspec.structs import replace

from sim.crew import locker
from sim.crew.locker import GOODS
from sim.ships import berth
from sim.worlds.ports import port_of_class


def stock(game, player="ada"):
    return {each["item"]: each["held"] for each in game.run("locker", player)["stock"]}


def test_the_first_stock_follows_the_role_and_the_designs_crew(game):
    first = {"pistol": 5, "dagger": 5, "light_vest": 5}
    assert stock(game) == first
    game.run("crew discharge steward --yes")
    assert stock(game) == first
    game.enlist("bob", "--career navy")
    assert stock(game, "bob")["tactical_helmet"] == game.run("locker", "bob")["fighters"]
    game.enlist("cy", "--career privateer")
    assert "shotgun" in stock(game, "cy")


def test_a_purchase_is_paid_for_kept_and_handed_to_the_best(game, spent):
    game.teach("steward", gun_combat=2)
    game.run("locker buy shotgun 1 --yes")
    game.run("locker buy tactical_helmet --yes")
    game.restart()
    assert stock(game).items() >= {"shotgun": 1, "pistol": 5, "tactical_helmet": 5}.items()
    first, second, *_ = game.run("locker")["front_line"]
    assert (first["name"], first["kit"][0]) == (game.person("steward").name, "shotgun")
    assert second["kit"][0] == "pistol"
    assert spent("yard") == 600 + 5 * 200 and game.faults() == []


def test_piercing_rounds_arm_one_gun_each_and_an_empty_locker_leaves_fists():
    kits = locker.hand_out({"pistol": 2, "piercing_rounds": 1})
    assert [next(kits).gun.piercing for _ in range(2)] == [1, 0]
    last = next(kits)
    assert (last.gun, last.blade.id, last.worn) == (None, "fists", ())


@pytest.mark.parametrize(
    ("tech_level", "law", "code"),
    [(12, 2, None), (11, 2, "gear_too_advanced"), (12, 3, "gear_banned")],
)
def test_a_sale_is_within_tech_level_and_law(game, tech_level, law, code):
    world = replace(berth.docked_at(game.ship()).profile, tech_level=tech_level, law=law)
    assert getattr(locker.sale_refusal(GOODS["gauss_rifle"], world), "code", None) == code


def test_what_cannot_be_bought(game, monkeypatch):
    assert game.refused("locker buy combat_armor --yes")["code"] == "gear_banned"
    assert game.refused("locker buy dagger --yes")["code"] == "locker_full"
    assert game.refused("locker buy saber 1000 --yes")["code"] == "locker_full"
    game.set_cash(99)
    assert game.refused("locker buy saber 1 --yes")["code"] == "insufficient_funds"
    monkeypatch.setattr(berth, "port_of", lambda ship: port_of_class("E", inhabited=True))
    assert game.refused("locker buy saber 1 --yes")["code"] == "no_outfitter"
