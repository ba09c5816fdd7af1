"""Who is met, and what standing orders make of them. Rulebook: Traffic and encounters."""

import pytest

from models.encounters import Encounter, Meeting, VesselRole
from models.flight import Station, StationSide
from models.ships import Peril
from sim.core.units import KILOSECOND, WEEK
from sim.encounters import checkpoints, responses
from sim.flight.stations import ARRIVAL, DEPARTURE
from sim.flight_plans import signals
from tests.sim.encounters.support import (
    WON,
    file,
    fix_streams,
    fly_to_peril,
    plan_of,
    populate,
    script,
    told,
    vessel,
)
from tests.sim.flight_plans.support import NEAR, cautions, load
from tests.sim.trade.support import facts, set_law
from tests.support import fighting


def arrivals(game, monkeypatch, times, station=DEPARTURE, emerged=False, wrong_lane=False):
    """The type of each encounter in so many."""
    met = []
    monkeypatch.setattr(
        responses, "meet", lambda universe, ship, meeting, *_, **__: met.append(meeting)
    )
    fighting.put_at(game, station)
    fix_streams(game, sensors=[6])
    game.set_rules(encounters=True)
    word = signals.Reached(emerged, wrong_lane, held=False)
    game.do(lambda universe: [signals.send(universe, game.ship(), word) for _ in range(times)])
    return met


@pytest.mark.parametrize(
    ("near", "wrong_lane", "checks"), [(0, False, 0), (1, False, 1), (4, False, 4), (2, True, 4)]
)
def test_each_vessel_near_is_a_chance_of_one_in_six(game, monkeypatch, near, wrong_lane, checks):
    far = vessel(station=ARRIVAL)
    populate(monkeypatch, far, *(vessel(code=f"CODE{n}") for n in range(near)))
    met = arrivals(game, monkeypatch, 500, wrong_lane=wrong_lane)
    assert len(met) / 500 == pytest.approx(1 - (5 / 6) ** checks, abs=0.05)


@pytest.mark.parametrize(
    ("contact", "law", "kinds"),
    [
        (vessel(), 5, "distress derelict debris"),
        (vessel(berthed=True), 5, ""),
        (vessel(VesselRole.POLICE), 5, "inspection traffic_control"),
        (vessel(VesselRole.NAVY), 5, "military"),
        (vessel(VesselRole.PIRATE, "bodkin"), 8, "hostile"),
        (vessel(VesselRole.PIRATE, "bodkin"), 9, ""),
        (vessel(VesselRole.PIRATE, "dulse"), 5, ""),
    ],
)
def test_a_type_of_encounter_needs_its_vessel(game, monkeypatch, contact, law, kinds):
    monkeypatch.setattr(checkpoints, "ONE_CANDIDATE_IN", 1)
    set_law(monkeypatch, game, "Sol", law)
    populate(monkeypatch, contact)
    assert set(arrivals(game, monkeypatch, 80)) == {"routine", *kinds.split()}


def test_a_player_at_the_same_locus_is_traffic(game, monkeypatch):
    game.enlist("bob")
    populate(monkeypatch)
    fighting.put_at(game, DEPARTURE, "bob")
    assert set(arrivals(game, monkeypatch, 40)) == {"routine"}


@pytest.mark.parametrize(
    ("calling", "class_id", "side", "emerged", "met"),
    [
        (VesselRole.POLICE, "wicket", StationSide.EMERGED, True, ["inspection"]),
        (VesselRole.POLICE, "wicket", StationSide.SOUTH, False, []),
        (VesselRole.PIRATE, "bodkin", StationSide.EMERGED, True, ["hostile"]),
        (VesselRole.PIRATE, "bodkin", StationSide.PRIVATE, True, []),
    ],
)
def test_a_picket_stops_a_standard_emergence(
    game, monkeypatch, calling, class_id, side, emerged, met
):
    monkeypatch.setattr(checkpoints, "_candidate", lambda *_: None)
    populate(monkeypatch, picket=vessel(calling, class_id, ARRIVAL))
    assert arrivals(game, monkeypatch, 1, Station(side), emerged) == met


@pytest.mark.parametrize(
    ("meeting", "response"),
    [
        ("traffic_control", "follow"),
        ("inspection", "comply"),
        ("military", "comply"),
        ("distress", "report"),
        ("derelict", "report"),
        ("debris", "avoid"),
    ],
)
def test_default_orders_settle_a_peaceful_meeting_with_no_delay(
    game, monkeypatch, meeting, response
):
    script(monkeypatch, game, Meeting(meeting))
    file(game, "go departure")
    game.advance_to(plan_of(game).due)
    assert [each["work"] for each in facts(game, "passed")] == [response]
    assert (game.ship().peril, plan_of(game).hold) == (Peril.NONE, None)


def test_by_default_a_hostile_is_fled_after_a_kilosecond(game, monkeypatch):
    script(monkeypatch, game, Meeting.HOSTILE)
    load(game, hostile=WON)
    file(game, f"go {NEAR}")
    fly_to_peril(game)
    view = game.run("encounter")
    assert (view["standing_response"], view["fallbacks"]) == ("flee", ["surrender"])
    game.advance(KILOSECOND - 1)
    assert game.ship().peril is Peril.ENCOUNTER
    game.advance(1)
    assert "outran" in told(game) and plan_of(game).due


def test_a_hold_checkpoint_waits_for_the_captain(game, monkeypatch):
    script(monkeypatch, game, Meeting.INSPECTION)
    file(game, "go departure --authority hold")
    fly_to_peril(game)
    before = game.run("encounter")
    game.advance(WEEK)
    assert (game.run("encounter")["due_at"], before["due_at"]) == (None, None)
    assert game.refused("wait")["code"] == "awaits_you"
    game.run("respond comply")
    assert Encounter.get_by_id(game.ship().id).due == game.now + KILOSECOND


@pytest.mark.parametrize(
    ("condition", "faces", "fights"),
    [
        ("33", [6], True),
        ("34", [6], False),
        ("never", [6], False),
        ("1", [1], False),
        ("always", [1], True),
    ],
)
def test_a_fight_condition(game, monkeypatch, condition, faces, fights):
    """Identified, the pirate is Dangerous: 33%. On a sensor roll of 2 it is Unknown."""
    script(monkeypatch, game, Meeting.HOSTILE)
    fix_streams(game, sensors=faces)
    game.run(f"orders set hostile --fight {condition}")
    file(game, "go departure")
    fly_to_peril(game)
    load(game, hostile=WON)
    game.advance(KILOSECOND)
    assert game.ship().peril is (Peril.COMBAT if fights else Peril.NONE)
    assert fighting.captain(game).heat == 0


def test_a_filed_plan_keeps_its_own_orders(game, monkeypatch):
    script(monkeypatch, game, Meeting.TRAFFIC_CONTROL)
    game.run("orders set traffic_control decline")
    file(game, "go departure")
    game.run("orders set traffic_control follow")
    game.advance_to(plan_of(game).due)
    assert [each["work"] for each in facts(game, "passed")] == ["decline"]


def test_orders_that_attack_first_need_acknowledging_and_are_a_crime(game, monkeypatch):
    script(monkeypatch, game, Meeting.ROUTINE)
    game.run("orders set routine --fight always")
    assert any(each["needs_ack"] for each in cautions(game.run("go departure --preview")).values())
    file(game, "go departure")
    fly_to_peril(game)
    assert (game.ship().peril, fighting.captain(game).career) == (Peril.COMBAT, "pirate")


def test_the_preview_gives_the_risk_of_surrender(game):
    """Four turns lost at skill 2, or a little more for the hits that a small hull cannot take."""
    risk = game.run("go Jupiter --preview")["piracy"]
    assert risk["system"] == "Sol" and 0.038 < risk["loss_chance"] < 0.045
    assert game.run("go departure --preview")["piracy"] == risk | {"system": None}
    game.run("orders fallbacks none")
    assert game.run("go Jupiter --preview")["piracy"] is None
