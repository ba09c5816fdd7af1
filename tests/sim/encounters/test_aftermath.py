"""Answering a mayday, and coming too late. Rulebook: Interception and response."""

import math

import pytest

from models.careers import Goods
from models.encounters import Fight, Purpose, VesselRole
from models.flight import Station, StationSide
from models.ships import Peril
from models.traffic import wrecks_in
from sim.combat.vessel import Order, Status
from sim.core import events
from sim.core.units import DAY, HOUR, KILOSECOND
from sim.encounters import fights, scan
from sim.flight.stations import DEPARTURE
from sim.ships.fitting import cargo_aboard
from tests.sim.encounters.support import (
    bounties,
    file,
    fix_streams,
    fly_to_peril,
    plan_of,
    set_upon,
    stop,
    told,
    vessel,
)
from tests.sim.flight_plans.support import load
from tests.sim.trade.support import TON, facts, give_lot
from tests.support import fighting

LIGHT_KM_PER_SECOND = 299_792.458
POLICE = vessel(VesselRole.POLICE, "wicket", code="POLICE", name="Vigil")


def fight_of(game, player="ada"):
    return Fight.get_by_id(fighting.captain(game, player).fight_id)


def post_bob(game, km, orders="assist"):
    """Stop ada with a pirate at the departure locus, and put bob this far beyond her."""
    stop(game)
    x, y, z = scan.place_of(game.ship(), game.now).offset_km
    fighting.put_at(game, Station(StationSide.PRIVATE, offset_km=(x + km, y, z)), "bob")
    game.run(f"orders set distress {orders}", "bob")


def decide(game, index, status, coming=()):
    """End the fight at its next turn, with one of its two vessels out of it."""

    def end(universe):
        fight = fight_of(game)
        battle = fights.battle_of(fight)
        battle.vessels[index].status, battle.vessels[index].victor = status, 1 - index
        battle.vessels[1 - index].order = Order(index)
        fights.store(fight, battle)
        fight.coming = coming

    load(game, wreck=[6])
    game.do(end)
    game.advance_to(fight_of(game).due)


def test_a_ship_with_orders_to_assist_hears_flies_and_joins(rivals):
    """It hears after the light delay, and flies from rest to rest at its 4 G."""
    game, km = rivals, 400_000
    post_bob(game, km)
    game.run("orders set hostile --fight always", "bob")
    game.run("respond fight")
    game.advance(1)
    assert plan_of(game, "bob").due is None
    game.advance(1)
    flight = 2 * math.sqrt(1000 * km / (4 * 9.81)) + km / LIGHT_KM_PER_SECOND
    assert plan_of(game, "bob").due == pytest.approx(flight, rel=0.02)
    game.do(lambda u: events.schedule(u, fights.FightTurn(fight_of(game).id), DAY))
    fly_to_peril(game, "bob")
    assert [each.side for each in fights.battle_of(fight_of(game, "bob")).vessels] == [0, 1, 1]
    assert (
        bounties(game, "bob") == [] and scan.km_apart(game.ship(), game.ship("bob"), game.now) < 1
    )


@pytest.mark.parametrize(
    ("km", "orders", "fuel"),
    [(1000, "report", 50 * TON), (10**8, "assist", 50 * TON), (10**6, "assist", 10)],
)
def test_a_ship_stays_without_the_orders_the_time_or_the_fuel(rivals, km, orders, fuel):
    game = rivals
    post_bob(game, km, orders)
    game.set_ship("bob", refined=fuel)
    game.run("respond fight")
    game.advance(KILOSECOND - 1)
    assert "distress_heard" in told(game, "bob") and plan_of(game, "bob").due is None


def test_a_responder_judges_the_odds_by_its_own_sensors(rivals):
    game = rivals
    post_bob(game, 100)
    fix_streams(game, sensors=[1])
    game.run("respond fight")
    game.advance(KILOSECOND - 1)
    assert "stood_off" in told(game, "bob") and game.ship("bob").peril is Peril.NONE


def test_a_late_player_rescues_salvages_and_goes_on_with_the_plan(rivals):
    game = rivals
    give_lot(game)
    post_bob(game, 400_000)
    file(game, "go port", "bob")
    game.run("respond fight")
    decide(game, 1, Status.DESTROYED)
    game.run("loss accept")
    game.run("wait docked", "bob")
    (rescue,) = facts(game, "picked_up")
    assert cargo_aboard(game.ship("bob")) == 5 * TON and wrecks_in(game.ship("bob").system_id) == []
    assert rescue["ready_at"] == pytest.approx(7 * DAY, abs=2 * HOUR)
    game.advance_to(rescue["ready_at"])
    assert game.ship().peril is Peril.NONE and game.faults() == []


@pytest.mark.parametrize(("player", "reward"), [("bob", 12_000), ("ada", 0)])
def test_a_wreck_is_listed_and_can_be_flown_to(rivals, player, reward):
    game = rivals
    post_bob(game, 400_000, "report")
    game.run("respond fight")
    decide(game, 0, Status.DESTROYED)
    game.advance(2)
    load(game, rescue_reward=[6])
    assert "Red Gannet (wreck)" in " ".join(game.screen("contacts", player))
    assert game.refused("intercept GANNET --to attack --yes", player)["code"] == "only_a_wreck"
    file(game, "intercept GANNET", player)
    game.run("wait docked", player)
    assert {"rescued_survivors", "salvaged"} <= set(told(game, player))
    assert sum(each["amount_credits"] for each in game.journal(player, "salvage")) == reward


def test_a_wreck_that_nobody_reaches_is_gone_in_three_days(rivals):
    game = rivals
    stop(game)
    game.run("respond fight")
    decide(game, 0, Status.DESTROYED)
    game.advance(3 * DAY - 1)
    assert "GANNET" in str(game.run("contacts"))
    game.advance(1)
    assert "GANNET" not in str(game.run("contacts"))


def test_an_abandoned_ship_that_is_taken_leaves_no_wreck(rivals):
    stop(rivals)
    rivals.run("respond fight")
    decide(rivals, 0, Status.ABANDONED)
    assert len(rivals.run("prizes")["prizes"]) == 1 and wrecks_in(rivals.ship().system_id) == []


def test_what_does_not_fit_stays_in_the_wreck_and_the_rescue_is_paid_once(rivals):
    game = rivals
    post_bob(game, 400_000, "report")
    game.run("respond fight")
    decide(game, 0, Status.DESTROYED)
    game.advance(2)
    heavy = (Goods("textiles", 1000 * TON, 3000),)
    game.do(lambda _: setattr(wrecks_in(game.ship().system_id)[0], "cargo", heavy))
    for _ in range(2):
        file(game, "intercept GANNET", "bob")
        game.run("wait docked", "bob")
    (wreck,) = wrecks_in(game.ship().system_id)
    assert wreck.cargo[0].millitons + cargo_aboard(game.ship("bob")) == 1000 * TON
    assert len(game.journal("bob", "salvage")) == 1


def test_only_a_ship_that_has_called_can_be_assisted(rivals):
    assert rivals.refused("intercept Hare --to assist --yes", "bob")["code"] == "needs_no_help"


@pytest.mark.parametrize("house_rules", [True, False])
def test_late_police_pick_up_the_survivors(rivals, house_rules):
    game = rivals
    game.set_rules(house_rules=house_rules)
    stop(game)
    game.run("respond fight")
    game.injure("captain", 2)
    decide(game, 1, Status.DESTROYED, coming=((HOUR, POLICE),))
    game.advance_to(HOUR)
    due = KILOSECOND + 14 * DAY
    assert game.run("loss")["recovers_at"] == ((due + HOUR) // 2 if house_rules else due)
    assert not game.person("captain").wounds


@pytest.mark.parametrize("turns_away", [False, True])
def test_late_police_pursue_a_wanted_ship(rivals, turns_away):
    game = rivals
    stop(game)
    game.run("respond fight")
    decide(game, 0, Status.WITHDRAWN, coming=((HOUR, POLICE),))
    fighting.accuse(game)
    file(game, "go arrival")
    game.advance_to(HOUR)
    (pursuit,) = facts(game, "pursued")
    if turns_away:
        file(game, "go Jupiter")
    game.advance_to(pursuit["arrives_at"])
    assert (game.ship().peril is Peril.ENCOUNTER) != turns_away
    assert turns_away or game.envelope("respond fight --preview")["ok"]


def test_a_late_player_arrests_an_attacker_who_stayed(rivals):
    game = rivals
    game.enlist("cy", "--career privateer")
    fighting.put_at(game, DEPARTURE)
    fighting.put_at(game, Station(StationSide.PRIVATE, offset_km=(0, 0, 100_000)), "cy")
    game.run("orders set distress assist", "cy")
    game.run("orders set hostile --fight always", "cy")
    set_upon(game, Purpose.ATTACK)
    decide(game, 1, Status.DESTROYED)
    fly_to_peril(game, "cy")
    assert game.run("encounter", "bob")["meeting"] == "arrest"
