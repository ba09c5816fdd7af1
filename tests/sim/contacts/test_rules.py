"""Sensors, security and hostile turns. Rulebook: Traffic and encounters."""

import pytest
from msgspec.structs import replace

from sim.combat.vessel import build_of_class
from sim.contacts import sensors, standoff
from sim.contacts.security import Policing
from sim.contacts.standoff import Standoff

FLIGHT = Standoff("flee", skill=2, law=5, hull=40, structure=40, fallbacks=("surrender",))
TURN_WON = 721 / 1296
"""At skill 2, fleeing: 2D6 + 4 beats 2D6 + 2 by 2 whenever the dice tie or better."""


def of_power(power):
    bare = replace(build_of_class("dulse"), thrust=0, armor=0, mounts=())
    return replace(bare, tons=10 * power)


def test_size_dm():
    tons = 99, 100, 999, 1000, 4999, 5000
    assert [sensors.size_dm(each) for each in tons] == [-1, 0, 0, 1, 1, 2]


def test_confidence():
    expected = {0: 25, 5: 25, 6: 45, 7: 55, 9: 75, 10: 80, 11: 85, 14: 100, 17: 100}
    assert {total: sensors.confidence(total) for total in expected} == expected


@pytest.mark.parametrize(
    ("theirs", "assessment", "percent"),
    [
        (39, "favorable", 70),
        (40, "comparable", 50),
        (59, "comparable", 50),
        (60, "dangerous", 33),
        (74, "dangerous", 33),
        (75, "overwhelming", 12),
    ],
)
def test_outlook_by_share_of_power(theirs, assessment, percent):
    outlook = sensors.outlook(of_power(100 - theirs), of_power(theirs), sensed=10)
    assert (outlook.assessment, outlook.outlook_percent) == (assessment, percent)


def test_outlook_is_limited_by_the_sensors():
    own, unarmed, warship = map(build_of_class, ("samphire", "dulse", "embrasure"))
    assert sensors.outlook(own, warship, 5).outlook_percent is None
    assert sensors.outlook(own, unarmed, 9) == sensors.outlook(own, warship, 9)
    assert sensors.outlook(own, unarmed, 10) != sensors.outlook(own, warship, 10)


def test_a_pirate_asks_by_its_share_and_gives_up_when_outmatched_or_blind():
    expected = {49: None, 50: 10, 59: 10, 60: 25, 70: 40, 80: 55, 89: 55, 90: 75}
    assert {n: sensors.demand_of(of_power(n), of_power(100 - n), 10) for n in expected} == expected
    assert sensors.demand_of(of_power(99), of_power(1), 5) is None


@pytest.mark.parametrize(
    ("law", "order", "security", "inspection", "arrival", "giant", "port"),
    [
        (0, 48, 24, 0, 58, 0, 58),
        (0, 50, 25, 0, 57, 0, 0),
        (0, 0, 0, 0, 60, 0, 60),
        (2, 50, 35, 0, 47, 47, 0),
        (4, 50, 45, 0, 0, 37, 0),
        (7, 50, 60, 20, 0, 22, 0),
        (9, 50, 70, 30, 0, 0, 0),
        (15, 100, 100, 55, 0, 0, 0),
    ],
)
def test_security_and_pickets(law, order, security, inspection, arrival, giant, port):
    here = Policing(law, combat=50, order=order, aligned=True)
    assert (here.security, here.inspection_percent) == (security, inspection)
    assert (here.pirates_at_arrival(11), here.pirates_at_arrival(12)) == (arrival, 0)
    assert (here.pirates_at_giant, here.pirates_at_port) == (giant, port)


def test_encounter_weights():
    kinds = "routine hostile traffic_control inspection military derelict distress debris"
    aligned, unaligned = Policing(5, combat=80, order=30, aligned=True), Policing(5)
    assert [aligned.weights()[kind] for kind in kinds.split()] == [24, 28, 13, 8, 16, 11, 8, 8]
    assert [unaligned.weights()[kind] for kind in kinds.split()] == [4, 2, 1, 1, 1, 1, 1, 1]


def test_the_best_of_three_skills_counts():
    assert standoff.best_skill({"pilot_spacecraft": 1, "gunner_turrets": 3, "broker": 4}) == 3
    assert standoff.best_skill({"broker": 4}) == -3


def test_a_lost_turn_costs_a_hit_and_another_for_each_three_points():
    hits = [40 - FLIGHT.lost_by(lead)[0].hull for lead in (-1, 0, 2, 3, 5, 6)]
    assert hits == [1, 1, 1, 2, 2, 3]
    after, ending = replace(FLIGHT, hull=1, structure=4).lost_by(6)
    assert (after.hull, after.structure, ending) == (0, 2, None)
    assert after.lost_by(3)[1] == "destroyed"


def test_odds_of_a_flight():
    all_lost = (1 - TURN_WON) ** 4
    odds = standoff.odds(FLIGHT)
    assert (odds.success, odds.loss) == pytest.approx((1 - all_lost, all_lost))
    assert standoff.odds(replace(FLIGHT, fallbacks=())).loss == 0
    jettison = standoff.odds(replace(FLIGHT, fallbacks=("jettison", "surrender")))
    assert (jettison.success, jettison.loss) == pytest.approx((TURN_WON, 0))
    assert standoff.odds(replace(FLIGHT, posture="board", skill=3)) == odds


def test_the_law_comes_one_time_in_four_from_turn_two_at_law_6():
    lost, lost_with_help = 1 - TURN_WON, 206 / 1296
    later = 0.75 * lost + 0.25 * lost_with_help
    assert standoff.odds(replace(FLIGHT, law=6)).loss == pytest.approx(lost * later**3)
