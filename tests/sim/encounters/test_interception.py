"""Closing with a vessel, watches, and calls for help. Rulebook: Interception and response."""

import math

import pytest

from models.encounters import Fight, Purpose, VesselRole
from models.flight import Station, StationSide
from models.ships import Peril, Phase
from sim.combat.vessel import Status
from sim.core.units import DAY, HOUR, KILOSECOND
from sim.encounters import fights, scan
from sim.flight.stations import ARRIVAL, DEPARTURE, PORT
from sim.flight_plans import pilot
from sim.flight_plans.chase_steps import Pursue
from sim.flight_plans.items import Stop
from sim.people.duty import NobodyFit
from sim.ships.fitting import cargo_aboard
from tests.sim.encounters.support import (
    bounties,
    file,
    fix_streams,
    fly_to_peril,
    plan_of,
    populate,
    set_upon,
    stop,
    told,
    vessel,
)
from tests.sim.flight_plans.support import NEAR, load
from tests.sim.trade.support import TON, give_lot
from tests.support import fighting

LIGHT_KM_PER_SECOND = 299_792.458


def test_an_intercept_is_a_real_flight(game, monkeypatch):
    populate(monkeypatch, vessel())
    fix_streams(game, sensors=[6])
    flight, fuel = game.run("go departure --preview")["arrives_at"], game.ship().refined
    file(game, "intercept GANNET")
    fly_to_peril(game)
    assert (game.now, game.ship().station) == (flight, DEPARTURE)
    game.run("wait docked")
    assert "identified" in told(game) and game.ship().refined < fuel
    assert bounties(game) == []


@pytest.mark.parametrize(
    ("facts", "purpose", "code"),
    [
        ({"station": PORT, "berthed": True}, "attack", "at_a_berth"),
        ({}, "arrest", "no_warrant"),
        ({}, "escort", "not_ordered"),
        ({"leaves": HOUR}, "hail", "would_be_gone"),
    ],
)
def test_what_cannot_be_intercepted(game, monkeypatch, facts, purpose, code):
    populate(monkeypatch, vessel(**facts))
    assert game.refused(f"intercept GANNET --to {purpose} --yes")["code"] == code
    assert game.ship().phase is Phase.DOCKED


def test_a_target_that_has_gone_is_missed(game, monkeypatch):
    populate(monkeypatch, vessel())
    file(game, "intercept GANNET --to attack --then dock")
    populate(monkeypatch)
    game.run("wait docked")
    assert "intercept_failed" in told(game) and bounties(game) == []


@pytest.mark.parametrize(("class_id", "yields"), [("dulse", True), ("samphire", False)])
def test_an_unlawful_demand_is_met_if_backed_by_half_as_much_power_again(
    game, monkeypatch, class_id, yields
):
    populate(monkeypatch, vessel(class_id=class_id))
    assert not game.envelope("intercept GANNET --to demand --yes")["ok"]
    file(game, "intercept GANNET --to demand")
    fly_to_peril(game)
    game.advance(KILOSECOND)
    assert (cargo_aboard(game.ship()) > 0, game.ship().peril is Peril.COMBAT) == (
        yields,
        not yields,
    )
    captain = fighting.captain(game)
    assert (captain.heat, captain.career, len(bounties(game))) == (10, "pirate", 1)


def test_a_faster_ship_catches_another_in_flight(rivals):
    game = rivals
    file(game, "go Jupiter")
    due = plan_of(game).due
    game.advance(HOUR)
    file(game, "intercept Hare --to demand", "bob")
    fly_to_peril(game, "bob")
    assert HOUR < game.now < due and game.ship().peril is Peril.ENCOUNTER
    assert scan.km_apart(game.ship(), game.ship("bob"), game.now) < 1


def test_a_ship_with_no_drive_cannot_chase_one_that_is_coming_its_way(rivals):
    """As after a fight on the way. The plan must hold, and not fail as the step begins."""
    game = rivals
    file(game, "go departure", "bob")
    game.advance(DAY)
    file(game, "go departure")
    game.set_ship("bob", hits={"maneuver_drive": 3})
    chase = Pursue(DEPARTURE, ship_id=game.ship().id)
    game.do(lambda u: pilot.file_plan(u, game.ship("bob"), [(Stop(DEPARTURE), (chase,))]))
    assert pilot.hold_of(plan_of(game, "bob")).code == "disabled"


def test_a_slower_ship_can_only_follow(rivals):
    game = rivals
    file(game, "go departure", "bob")
    game.advance(HOUR)
    file(game, "intercept Hound")
    fly_to_peril(game)
    assert game.ship().station.side is StationSide.NORTH and plan_of(game, "bob").due is None
    assert scan.km_apart(game.ship(), game.ship("bob"), game.now) < 1


def test_a_berthed_player_is_watched_for_as_they_leave(rivals):
    game = rivals
    give_lot(game)
    file(game, "intercept Hare --to demand", "bob")
    game.advance(5 * HOUR)
    assert (game.ship().peril, bounties(game, "bob")) == (Peril.NONE, [])
    file(game, f"go {NEAR}")
    assert game.run("encounter")["contact"]["name"] == "Hound"
    taken = game.run("encounter")["demand_millitons"]
    game.run("respond meet_demand")
    assert (cargo_aboard(game.ship()), cargo_aboard(game.ship("bob"))) == (10 * TON - taken, taken)
    assert taken and plan_of(game).due and len(bounties(game, "bob")) == 1


@pytest.mark.parametrize(
    ("player", "response"), [("ada", "meet_demand"), ("ada", "surrender"), ("bob", "leave")]
)
def test_a_demand_ends_for_both_at_once(rivals, player, response):
    fighting.put_at(rivals)
    set_upon(rivals, Purpose.DEMAND)
    rivals.run(f"respond {response} --yes", player)
    assert Peril.ENCOUNTER not in (rivals.ship().peril, rivals.ship("bob").peril)


@pytest.mark.parametrize(("place", "caught"), [("departure", True), ("arrival", False)])
def test_a_watch_catches_only_what_comes_to_its_locus(rivals, place, caught):
    game = rivals
    load(game)
    file(game, f"watch {place} --for 2d --to demand --then dock", "bob")
    game.advance(DAY)
    file(game, f"go {NEAR}")
    fly_to_peril(game, "bob")
    assert (game.ship().peril is Peril.ENCOUNTER) == caught
    assert ("intercept_failed" in told(game, "bob")) != caught


@pytest.mark.parametrize("line", ["intercept Hare", "watch departure --for 2d"])
def test_a_fight_that_cannot_be_started_is_not_left_half_made(rivals, monkeypatch, line):
    def refuse(*_):
        raise NobodyFit("gunnery")

    game = rivals
    with monkeypatch.context() as broken:
        broken.setattr(fights, "start", refuse)
        file(game, "go departure")
        game.advance(DAY)
        file(game, f"{line} --to attack", "bob")
        game.advance(DAY)
    assert bounties(game, "bob") == []
    game.run("retry", player=None)
    game.advance(1)
    assert game.ship().peril is Peril.COMBAT and len(bounties(game, "bob")) == 1


def test_a_watch_for_the_wanted_lets_the_innocent_pass(rivals):
    game = rivals
    file(game, "watch departure --for 3d --to arrest", "bob")
    game.advance(DAY // 2)
    file(game, "go departure")
    fly_to_peril(game)
    assert game.ship().peril is Peril.NONE
    fighting.accuse(game)
    fly_to_peril(game, "bob")
    assert game.run("encounter")["meeting"] == "arrest"


def test_a_mayday_travels_at_the_speed_of_light(rivals):
    game = rivals
    fighting.put_at(game, Station(body="Saturn"), "bob")
    stop(game)
    delay = scan.km_apart(game.ship(), game.ship("bob"), game.now) / LIGHT_KM_PER_SECOND
    game.run("respond fight")
    game.advance(int(delay) - 2)
    assert "distress_heard" not in told(game, "bob")
    game.advance(4)
    assert "distress_heard" in told(game, "bob")


def test_responders_must_fly_there(game, monkeypatch):
    """Each comes from rest to rest at its 4 G. Saturn is too far, and a berthed ship stays."""
    near = Station(StationSide.PRIVATE, offset_km=(0, 0, 100_000))
    posts = {"HERE": DEPARTURE, "NEAR": near, "FAR": Station(body="Saturn")}
    patrols = [vessel(VesselRole.POLICE, "wicket", post, code) for code, post in posts.items()]
    populate(monkeypatch, *patrols, vessel(VesselRole.NAVY, "wicket", PORT, "MOORED", berthed=True))
    stop(game)
    positions = scan.Positions(game.ship(), game.now)
    km = math.dist(positions.own, positions.of_station(near))
    flight = 2 * math.sqrt(1000 * km / (4 * 9.81)) + km / LIGHT_KM_PER_SECOND
    game.run("respond fight")
    fight = Fight.get_by_id(fighting.captain(game).fight_id)
    coming = {contact.code: time for time, contact in fight.coming}
    assert coming == pytest.approx({"HERE": KILOSECOND, "NEAR": flight}, rel=0.02)
    game.advance(KILOSECOND)
    sides = [each.side for each in fights.battle_of(Fight.get_by_id(fight.id)).vessels]
    assert sides == [0, 1, 1]


def end_the_fight(game):
    """The enemy gets away, before the police have come."""
    near = Station(StationSide.PRIVATE, offset_km=(0, 0, 100_000))

    def escape(universe):
        fight = Fight.get_by_id(fighting.captain(game).fight_id)
        battle = fights.battle_of(fight)
        battle.vessels[0].status = Status.WITHDRAWN
        fights.store(fight, battle)
        fight.coming = ((HOUR, vessel(VesselRole.POLICE, "wicket", near, "POLICE")),)

    stop(game)
    game.run("respond fight")
    game.do(escape)
    game.advance(KILOSECOND)
    assert game.ship().peril is Peril.NONE


@pytest.mark.parametrize("stays", [True, False])
def test_a_late_responder_challenges_a_wanted_ship_that_stayed(game, monkeypatch, stays):
    populate(monkeypatch)
    end_the_fight(game)
    fighting.accuse(game)
    if not stays:
        file(game, "go arrival")
    game.advance_to(HOUR)
    assert (game.ship().peril is Peril.ENCOUNTER) == stays


def test_a_late_responder_mends_a_hit_on_a_ship_that_called(game, monkeypatch):
    populate(monkeypatch)
    end_the_fight(game)
    game.set_ship(hits={"maneuver_drive": 2, "sensors": 1})
    game.advance_to(HOUR)
    assert game.ship().hits == {"maneuver_drive": 1, "sensors": 1}


def test_nobody_comes_to_help_an_outlaw(game, monkeypatch):
    populate(monkeypatch, vessel(VesselRole.POLICE, "wicket", code="POLICE"), vessel())
    file(game, "intercept GANNET --to attack")
    fly_to_peril(game)
    game.advance(KILOSECOND)
    battle = fights.battle_of(Fight.get_by_id(fighting.captain(game).fight_id))
    assert [each.side for each in battle.vessels] == [0, 1, 1]


def test_defending_a_ship_under_attack_is_lawful(rivals):
    game = rivals
    game.enlist("cy", "--career privateer")
    fighting.put_at(game, ARRIVAL)
    set_upon(game, Purpose.ATTACK)
    set_upon(game, Purpose.ATTACK, by="cy", prey="bob")
    assert (len(bounties(game, "bob")), bounties(game, "cy")) == (1, [])
    assert fighting.captain(game, "cy").fight_id == fighting.captain(game).fight_id
