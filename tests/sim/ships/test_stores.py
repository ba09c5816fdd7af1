"""Rulebook: Capacity and stores."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from sim.core.units import DAY, WEEK
from sim.ships import consumption, stores
from sim.ships.stores import Grade, Tank
from sim.worlds.catalogue import EARTH
from sim.worlds.ports import baseline_port

# The starter trader has five staterooms, one crew berth and four low berths.
PACKAGE = 5 * 2000 + 3000 + 4 * 100


def port(starport):
    return baseline_port(replace(EARTH, starport=starport))


def test_fuel_prices_round_up():
    assert [stores.fuel_price(Grade.REFINED, n) for n in (1, 2, 3, 1000)] == [1, 1, 2, 500]
    assert [stores.fuel_price(Grade.UNREFINED, n) for n in (1, 10, 11, 1000)] == [1, 1, 2, 100]


@given(st.sampled_from(Grade), st.lists(st.integers(1, 50_000), min_size=1))
def test_splitting_a_purchase_cannot_cheapen_it(grade, parts):
    assert sum(stores.fuel_price(grade, n) for n in parts) >= stores.fuel_price(grade, sum(parts))


def test_grades_follow_the_port():
    sold = {starport: len(stores.grades_sold(port(starport))) for starport in "ABCDEX"}
    assert sold == {"A": 2, "B": 2, "C": 1, "D": 1, "E": 0, "X": 0}
    assert stores.grades_sold(port("C")) == [Grade.UNREFINED]


def test_a_burn_draws_each_grade_in_proportion():
    left = Tank(50_000, 30_000, 10_000).less(8_000)
    assert (left.refined, left.unrefined) == (24_000, 8_000)


@given(st.lists(st.integers(0, DAY), max_size=20))
def test_power_burn_is_exact_however_often_it_is_settled(timed_steps):
    tank = Tank(50_000, 50_000, 0)
    for seconds in timed_steps:
        tank = tank.after_running(2000, seconds)
    assert tank.fuel == 50_000 - 2000 * sum(timed_steps) // WEEK


@pytest.mark.parametrize(
    ("stay", "charge"),
    [(0, 100), (6 * DAY, 100), (6 * DAY + 1, 200), (7 * DAY, 200), (7 * DAY + 1, 300)],
)
def test_berthing(stay, charge):
    assert stores.berthing_charge(port("A"), stay) == charge


def test_fuel_can_be_bought_to_an_exact_fill(game):
    assert game.refused("fuel buy")["code"] == "tank_full"
    game.set_ship(refined=game.ship().refined - 1_001)
    assert game.refused("fuel buy refined 1.002")["room_millitons"] == 1_001
    assert game.run("fuel buy unrefined 0.001")["price_credits"] == 1
    assert game.run("fuel buy")["price_credits"] == 500
    status = game.run("status")
    assert status["fuel_millitons"] == status["fuel_capacity_millitons"]
    assert status["unrefined_millitons"] == 1


def test_stores_begin_at_30_days_a_place_and_stop_at_180(game):
    month = game.run("ship")["provisions_person_days"]
    assert game.refused("provisions buy 6")["room_packages"] == 5
    bought = game.run("provisions buy 5")
    assert (bought["price_credits"], bought["provisions_person_days"]) == (5 * PACKAGE, 6 * month)


def test_only_the_captain_eats_at_a_berth_and_everyone_away_from_it(game):
    def stored():
        return consumption.provisions_at(game.ship(), game.now)

    before = stored()
    game.advance(3 * DAY)
    assert stored() == before - 3
    game.run("go barnard --yes")
    game.advance(2 * DAY)
    assert stored() == before - 3 - 2 * 5


def test_with_empty_stores_the_captain_eats_ashore_at_twice_the_price(game):
    month = game.ship().provisions
    game.set_ship(provisions=0)
    game.do(lambda universe: consumption.recount_aboard(universe, game.ship()))
    game.advance(2 * DAY)
    meals = [entry["amount_credits"] for entry in game.journal(kind="meal")]
    assert meals == [-2 * PACKAGE // month] * 2


def test_hunger_is_checked_from_the_fourth_day_at_a_growing_penalty(game):
    game.run("go barnard --yes")
    game.set_ship(provisions=0)
    game.do(lambda universe: consumption.recount_aboard(universe, game.ship()))

    def checks():
        rolls = game.run("why 100")["rolls"]
        return [roll for roll in rolls if (roll["rule"], roll["actor"]) == ("hunger", "ada")]

    game.advance(3 * DAY)
    assert checks() == []
    game.advance(3 * DAY)
    assert [(c["target"], c["modifiers"]["prior checks"]) for c in checks()] == [
        (6, 0),
        (6, -1),
        (6, -2),
    ]
    assert "out_of_food" in game.codes()


def test_departure_rejects_a_shortage_it_cannot_buy_its_way_out_of(game):
    game.set_cash(0)
    error = game.refused("go barnard --yes")
    assert (error["code"], error["kind"]) == ("insufficient_funds", "berthing")
    assert game.run("status")["phase"] == "docked"
