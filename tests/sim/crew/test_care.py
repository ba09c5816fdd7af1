"""Rulebook: Watches, condition, and morale; Capacity and stores.

The steward has STR 6, DEX 7 and END 8. The best medic is the captain: EDU 9, Medicine 1.
"""

import pytest

from models.people import PersonPlace
from sim.core import events
from sim.core.units import DAY, HOUR, MINUTE
from sim.people import health
from sim.people.daily_check import CrewDay
from sim.ships import consumption
from tests.support import fighting

SERIOUS = {"STR": 3, "DEX": 3, "END": 2}


def lost(game, who="steward"):
    return health.points_lost(game.person(who))


def checked_tonight(game):
    return events.due_time(CrewDay, game.ship().captain_id) is not None


def empty_the_larder(game):
    game.set_ship(provisions=0)
    game.do(lambda universe: consumption.recount_aboard(universe, game.ship()))


def test_recovery_is_daily_and_faster_at_rest(game, load):
    load("rest", 4)
    game.set_person("steward", wounds={"END": 2, "DEX": 4})
    game.advance(DAY - 1)
    assert lost(game) == 6
    game.advance(1)
    assert lost(game) == 5
    game.run("crew rest steward")
    game.advance(DAY)
    assert lost(game) == 1
    game.advance(DAY)
    assert (lost(game), checked_tonight(game)) == (0, False)
    assert "healed" in game.codes()


def test_a_serious_wound_stays_on_duty_and_can_kill_at_rest(game):
    game.injure("steward", 14)
    game.advance(2 * DAY)
    assert (lost(game), checked_tonight(game)) == (14, False)
    steward = game.person("steward")
    game.run("crew rest steward")
    game.advance(DAY)
    assert lost(game) == 17
    assert game.refused("crew aid steward")["code"] == "too_late_for_aid"
    game.advance(2 * DAY)
    assert (steward.place, game.ship().souls) == (PersonPlace.DEAD, 4)
    assert "died" in game.codes()


def test_a_death_in_a_team_is_not_a_recovery(game):
    game.set_person("steward", strength=2, complement=2)
    game.injure("steward", 20)
    game.advance(DAY)
    assert game.codes() == ["worsened", "team_loss"]


@pytest.mark.parametrize(("delay", "points"), [(5 * MINUTE, 4), (5 * MINUTE + 1, 2), (HOUR, 2)])
def test_first_aid_works_once_within_the_hour(game, load, delay, points):
    load("first aid", 4)  # 8, with EDU +1 and Medicine 1, is Effect 2
    game.injure("steward", 7)
    game.advance(delay)
    game.run("crew aid steward")
    assert lost(game) == 7 - points
    assert game.refused("crew aid steward")["code"] == "too_late_for_aid"


def test_first_aid_need_not_wait_for_a_fight_to_end(game, load):
    load("first aid", 4)
    fighting.put_at(game)
    fighting.challenge(game)
    game.injure("steward", 7)
    game.injure("navigator", 5)
    game.run("crew aid navigator")
    game.run("respond fight --yes")
    game.run("crew aid steward")
    assert (lost(game, "navigator"), lost(game)) == (5 - 4, 7 - 4)  # Effect 2, doubled


@pytest.mark.parametrize(("house_rules", "ways"), [(True, 26), (False, 21)])
def test_a_sickbay_helps_first_aid_under_house_rules(game, house_rules, ways):
    # EDU +1 and Medicine 1, for an Effect of 1 or more.
    game.set_rules(house_rules=house_rules)
    game.injure("steward", 3)
    game.become("quillon")
    assert game.run("crew aid steward")["chance"] == pytest.approx(ways / 36)


def test_first_aid_is_refused_after_the_hour_and_spent_by_a_failure(game, load):
    load("first aid", 1)
    assert game.refused("crew aid steward")["code"] == "unhurt"
    game.injure("steward", 3)
    game.injure("engineer", 3)
    game.run("crew aid engineer")
    assert lost(game, "engineer") == 3
    assert game.refused("crew aid engineer")["code"] == "too_late_for_aid"
    game.advance(HOUR + 1)
    assert game.refused("crew aid steward")["code"] == "too_late_for_aid"


def test_first_aid_can_start_a_stalled_wound_healing(game, load):
    load("first aid", 4)
    game.injure("steward", 6)
    assert not checked_tonight(game)
    game.run("crew aid steward")
    game.advance(2 * DAY)
    assert lost(game) == 0


def test_hospital_charges_5000_for_each_point_actually_restored(game, spent):
    game.injure("steward", 6)
    game.run("crew hospital steward --yes")
    game.advance(DAY)
    assert (lost(game), spent("medical")) == (4, 10_000)  # 2 - 2 + (3 - 1)
    game.advance(2 * DAY)
    assert (lost(game), spent("medical")) == (0, 30_000)  # 3, then 1 of 4
    assert game.person("steward").place is PersonPlace.ABOARD


@pytest.mark.parametrize("admitted", [0, 1, DAY - 1])
def test_a_stay_has_as_many_days_of_care_as_were_booked(game, admitted):
    game.advance(admitted)
    game.set_person("steward", wounds={"STR": 5, "DEX": 6})
    game.run("crew hospital steward 2 --yes")
    game.advance(2 * DAY + 1)
    steward = game.person("steward")
    assert (steward.place, steward.care_hold) == (PersonPlace.ABOARD, 0)
    assert [entry["amount_credits"] for entry in game.journal(kind="medical")] == [-20_000] * 2


def test_care_stops_where_the_money_does(game, spent):
    game.set_person("steward", wounds={"STR": 5, "DEX": 6})
    game.set_cash(4_999)
    assert game.refused("crew hospital steward --yes")["shortfall_credits"] == 1
    game.set_cash(14_999)
    game.run("crew hospital steward --yes")
    game.run("wait crew")
    assert (lost(game), spent("medical"), game.run("status")["cash_credits"]) == (9, 10_000, 4_999)


@pytest.mark.parametrize("command", ["crew leave steward", "crew hospital steward --yes"])
def test_bookings_are_for_1_to_30_days(game, command):
    game.injure("steward", 1)
    booked = [game.envelope(f"{command} {days} --preview")["ok"] for days in (0, 1, 30, 31)]
    assert booked == [False, True, True, False]


@pytest.mark.parametrize(("faces", "change"), [((1, 1), -3), ((2, 2), -1), ((2, 3), 2), ((4,), 6)])
def test_surgery_takes_1d6_hours_and_charges_only_for_points_restored(
    game, load, spent, faces, change
):
    load("surgery time", 3)
    load("surgery", *faces)  # with Medicine 2 and equipment +1
    game.set_person("steward", wounds=SERIOUS)
    game.run("crew surgery steward --yes")
    game.advance(3 * HOUR - 1)
    assert game.refused("crew recall steward")["code"] == "in_surgery"
    game.advance(1)
    assert (lost(game), spent("medical")) == (8 - change, 5000 * max(0, change))
    assert game.person("steward").place is PersonPlace.ABOARD


def test_surgery_needs_a_serious_wound_and_medical_3(game, fly):
    game.injure("steward", 9)
    assert game.refused("crew surgery steward --yes")["code"] == "not_seriously_wounded"
    game.injure("steward", 1)
    assert game.envelope("crew surgery steward --preview")["ok"]
    fly("Luhman 16 B")
    assert game.refused("crew surgery steward --yes")["code"] == "no_hospital"
    assert game.envelope("crew hospital steward --preview")["ok"]


def test_a_medic_who_sails_does_not_operate(game, load, rolls):
    load("surgery time", 2)
    game.set_person("engineer", skills={"engineer_jump": 2, "medicine": 3})
    game.set_person("steward", wounds=SERIOUS)
    assert game.run("crew surgery steward --yes")["surgeon"] == game.person("engineer").name
    game.run("go barnard --yes")
    game.advance(2 * HOUR)
    assert [roll["actor"] for roll in rolls("surgery")] == ["the port's surgeon"]


def test_hunger_hurts_from_the_fourth_day_and_heals_only_after_a_meal(game, load):
    load("hunger", 1, 1, 2)
    game.set_cash(0)
    empty_the_larder(game)
    game.advance(3 * DAY)
    assert lost(game, "captain") == 0
    game.advance(DAY)
    assert lost(game, "captain") == 2
    assert game.refused("crew aid captain")["code"] == "unfed"
    load("hunger", 6)
    game.advance(2 * DAY)
    assert (lost(game, "captain"), lost(game)) == (2, 0)
    game.set_cash(1000)
    game.advance(3 * DAY)
    assert lost(game, "captain") == 0


def test_other_wounds_heal_during_hunger(game):
    game.set_cash(0)
    empty_the_larder(game)
    game.injure("captain", 3)
    game.advance(3 * DAY)
    assert lost(game, "captain") == 0


@pytest.mark.parametrize(("fatigue", "total", "hurt"), [(0, 5, False), (0, 4, True), (1, 6, True)])
def test_the_hunger_check_is_routine_endurance(game, load, fatigue, total, hurt):
    load("hunger", 3, total - 3, 1)  # END 9 is +1, and the target is 6
    game.set_cash(0)
    empty_the_larder(game)
    game.advance(3 * DAY)
    game.set_person("captain", fatigue=fatigue)
    game.advance(DAY)
    assert lost(game, "captain") == hurt


def test_doubled_duties_tire_under_way_and_rest_clears_it(game, load):
    load("fatigue", 4, 3)
    game.run("crew assign steward steward,medic")
    game.advance(DAY)
    game.run("go barnard --yes")
    seen = []
    for _ in range(3):
        game.advance(DAY)
        seen.append(game.person("steward").fatigue)
    load("fatigue", 4)
    game.advance(DAY)
    assert [*seen, game.person("steward").fatigue] == [1, 2, 0, 0]


def test_without_house_rules_nobody_tires(game, load, rolls):
    game.set_rules(house_rules=False)
    game.run("crew assign steward steward,medic")
    game.run("go barnard --yes")
    game.advance(3 * DAY)
    assert rolls("fatigue") == []


def test_a_night_on_one_duty_clears_the_fatigue_of_a_fight(game):
    game.run("go barnard --yes")
    game.set_person("engineer", fatigue=1)
    game.advance(DAY)
    assert (game.person("engineer").fatigue, checked_tonight(game)) == (0, False)


def test_without_house_rules_fatigue_lasts_until_full_rest_and_costs_no_events(game):
    game.set_rules(house_rules=False)
    game.set_person("steward", fatigue=1)
    game.advance(2 * DAY)
    assert (game.person("steward").fatigue, checked_tonight(game)) == (1, False)
    game.run("crew rest steward")
    game.advance(DAY)
    assert game.person("steward").fatigue == 0
