"""Rulebook: Belt prospecting and mining.

The Kibble has one set of drones, a 72 t hold, a refinery for 5 t a day, and burns 2 t a week.
"""

import msgspec
import pytest

from models.flight import Station
from models.mining import Lode
from models.people import people_aboard
from models.ships import FlightPlan, Phase
from sim.core.units import DAY, HOUR, WEEK
from sim.flight_plans.belt_cycle import Belt
from sim.flight_plans.filed import filed
from sim.mining import lodes, rules
from sim.ships import consumption
from sim.ships.catalogue import catalogue_ship
from tests.sim.estate.support import Loaded, load_dice
from tests.support.game import acknowledging
from tests.support.stranding import lose_people, put, stock

BELT = "Main Belt"
TON = 1000


def outfit(game, player="ada", refinery=True):
    """At the belt, with a captain whose Prospector and Mechanic tasks have no other DM."""
    design = catalogue_ship("kibble").design
    if not refinery:
        parts = {name: n for name, n in design.components.items() if "refinery" not in name}
        design = msgspec.structs.replace(design, components=parts)
    game.become(design, player)
    game.set_cash(10**8, player)

    def teach(_):
        for person in people_aboard(game.ship(player).id):
            person.characteristics |= {"INT": 7, "EDU": 7}
            person.skills = {k: v for k, v in person.skills.items() if k != "mechanic"}
        own = people_aboard(game.ship(player).id)[0]
        own.skills = own.skills | {"trade_prospector": 0, "mechanic": 1}

    game.do(teach)
    put(game, "Sol", player, station=Station(body=BELT))
    stock(game, player, provisions=100 * game.ship(player).souls)


def known_lode(game, kind="metal", grade=50, tons=10_000, players=("ada",)):
    def find(universe):
        place = {"code": "TEST1", "system_id": 1, "belt": BELT, "kind": kind}
        lode = Lode.create(**place, grade_percent=grade, extent=tons * TON, remaining=tons * TON)
        for player in players:
            lodes.observe(game.ship(player).captain_id, lode, universe.now)

    game.do(find)


def file(game, line, player="ada"):
    game.run(f"{line} --yes{acknowledging(game.envelope(f'{line} --preview', player))}", player)


def facts(game, code):
    return [(n.time, n.report.facts) for n in game.notices if n.report.code == code]


def mine(game, options="--lode TEST1"):
    """Returns the ending and how long the work took, once the ship is back in port."""
    began = game.now
    file(game, f"mine {options}")
    game.run("wait docked")
    assert game.ship().phase is Phase.DOCKED
    time, ended = facts(game, "cycle_ended")[-1]
    return ended["ending"], time - began


def hold(game, player="ada"):
    return {lot["commodity"]: lot["cargo_millitons"] for lot in game.run("cargo", player)["lots"]}


@pytest.fixture
def miner(game):
    outfit(game)
    return game


@pytest.fixture
def digger(game):
    outfit(game, refinery=False)
    return game


def test_the_commonest_mixes():
    rocky, icy = rules.composition(icy=False, roll=7), rules.composition(icy=True, roll=7)
    assert (rocky["carbonaceous"], rocky["silicate"], rocky["metal"]) == (75, 17, 8)
    assert (icy["silicate"], icy["water_ice"], icy["hydrocarbons"]) == (40, 10, 50)
    for roll in range(2, 13):
        assert {sum(rules.composition(ice, roll).values()) for ice in (False, True)} == {100}


@pytest.mark.parametrize(
    ("effect", "draws", "find"),
    [
        (0, (75, 1, 1, 1, 1), ("carbonaceous", 10, 10)),
        (3, (76, 3, 4, 3, 4), ("silicate", 35, 3000)),
        (0, (93, 6, 6, 6, 6), ("metal", 60, 1_000_000)),
        (4, (1, 1, 6, 1, 2), ("crystals", 12, 30)),
        (4, (1, 2, 1, 2, 2), ("precious_metals", 2, 100)),
        (4, (1, 3, 5, 2, 3), ("radioactives", 5, 300)),
        (4, (1, 4, 2, 2, 5, 6), ("carbonaceous", 20, 300_000)),
    ],
)
def test_a_finds_kind_grade_and_extent(effect, draws, find):
    found = rules.roll_find(Loaded(draws), rules.composition(icy=False, roll=7), effect)
    assert (found.kind, found.grade_percent, found.extent // TON) == find


def test_prospecting_and_the_survey_are_a_watch_each(digger):
    load_dice(digger, "prospecting", 4, 4, 6, 1, 3)
    load_dice(digger, "mining", 4, 4, 2)
    assert mine(digger, "--days 1") == ("as_ordered", 12 * HOUR + DAY)
    ((time, lode),) = facts(digger, "lode_surveyed")
    assert (time, lode["grade_percent"], lode["remaining_millitons"]) == (12 * HOUR, 30, 1000 * TON)
    (lot,) = digger.run("cargo")["lots"]
    assert (lot["id"], lot["origin"], lot["belt"]) == (lode["lode"], "Sol", BELT)


def test_one_failed_watch_ends_the_cycle_unless_a_lode_is_known(digger):
    load_dice(digger, "prospecting", 3, 3)  # 7, with the probe drones
    assert mine(digger, "") == ("nothing_found", 6 * HOUR)
    known_lode(digger, tons=10)
    load_dice(digger, "mining", 6)
    assert mine(digger, "")[0] == "worked_out"
    assert hold(digger) == {"basic_unrefined_ore": 10 * TON}


@pytest.mark.parametrize(("dice", "tons"), [((4, 4, 1), 10), ((6, 6, 6), 60), ((3, 4, 5), 25)])
def test_a_day_yields_1d6_tens_of_tons_or_half_at_effect_minus_one(digger, dice, tons):
    known_lode(digger)
    load_dice(digger, "mining", *dice)
    mine(digger, "--lode TEST1 --days 1")
    assert hold(digger) == {"basic_unrefined_ore": tons * TON}
    assert digger.run("lodes")["lodes"][0]["remaining_millitons"] == (10_000 - tons) * TON


@pytest.mark.parametrize(
    ("recovery", "ended"),
    [((4, 4), ("as_ordered", 2 * (DAY + 5 * HOUR))), ((3, 4), ("breakdown", DAY + 5 * HOUR))],
)
def test_effect_minus_two_starts_a_recovery_of_1d6_hours(digger, recovery, ended):
    known_lode(digger)
    load_dice(digger, "mining", 3)
    load_dice(digger, "drone recovery time", 5)
    load_dice(digger, "drone recovery", *recovery)
    ending, seconds = mine(digger, "--lode TEST1 --days 2")
    assert ((ending, seconds - 6 * HOUR), hold(digger)) == (ended, {})


@pytest.mark.parametrize(
    ("kind", "goods"),
    [
        ("silicate", "basic_raw_materials"),
        ("carbonaceous", "basic_raw_materials"),
        ("metal", "raw_materials"),
        ("hydrocarbons", "petrochemicals"),
        ("crystals", "crystals_and_gems"),
        ("precious_metals", "precious_metals"),
        ("radioactives", "radioactive_ore"),
    ],
)
def test_a_refinery_keeps_the_grade_and_no_tailings(miner, kind, goods):
    known_lode(miner, kind, grade=10)
    load_dice(miner, "mining", 4)
    assert mine(miner, "--lode TEST1 --days 1")[1] == 6 * HOUR + DAY + DAY * 4 // 5
    assert (hold(miner), miner.run("cargo")["room_millitons"]) == ({goods: 4 * TON}, 68 * TON)


def test_work_stops_with_the_hold_exactly_full(miner):
    known_lode(miner, grade=50)
    load_dice(miner, "mining", 6)
    assert mine(miner)[0] == "hold_full"
    assert facts(miner, "cycle_ended")[0][1]["days"] == 15  # at the refinery's 5 t a day
    assert (hold(miner), Lode.get_by_id(1).remaining) == ({"raw_materials": 72 * TON}, 9856 * TON)
    assert miner.refused("mine --yes")["code"] == "hold_full"
    miner.run("cargo dump TEST1 2 --yes")
    assert hold(miner) == {"raw_materials": 70 * TON}


def test_icy_output_can_go_in_the_tanks(miner):
    known_lode(miner, "water_ice", grade=10)
    stock(miner, refined=20 * TON)
    load_dice(miner, "mining", 4)
    file(miner, "mine --lode TEST1 --days 1 --ice-for-fuel")
    miner.advance(6 * HOUR + DAY + DAY * 4 // 5)
    assert (miner.ship().unrefined, hold(miner)) == (4 * TON, {})


def test_ice_is_only_ore_without_a_refinery(digger):
    assert digger.refused("mine --ice-for-fuel --yes")["code"] == "no_refinery"


def test_it_needs_drones_a_prospector_a_belt_and_a_port_afterwards(game):
    assert game.refused("mine --yes")["code"] == "no_drones"
    game.become("kibble")
    assert game.refused("mine --yes")["code"] == "no_prospector"
    outfit(game)
    assert game.refused("mine Mars --yes")["code"] == "not_a_belt"
    file(game, "mine")
    game.run("plan delete 2")
    assert game.refused("plan file --yes")["code"] == "no_egress"


def belt_step(game):
    steps = filed(FlightPlan.get_by_id(game.ship().id)).steps
    return next(step for step in steps if isinstance(step, Belt))


@pytest.mark.parametrize("dice", [(4,), (1,)])
def test_the_way_back_and_a_day_more_are_protected(miner, dice):
    known_lode(miner, grade=10)
    stock(miner, refined=4 * TON)
    load_dice(miner, "mining", *dice)
    load_dice(miner, "drone recovery", 6)
    assert mine(miner)[0] == "fuel_reserve"
    assert 2 * TON // 7 <= miner.ship().refined < 2 * TON


def test_the_reserve_allows_184_hours_for_a_jump(miner):
    known_lode(miner, grade=1)
    load_dice(miner, "mining", 4)
    stock(miner, refined=48 * TON)
    miner.run("plan mine --lode TEST1")
    miner.run("plan add Alpha Centauri A")
    file(miner, "plan file")
    power = 2 * TON * (184 * HOUR + DAY) // WEEK
    assert 40 * TON + power <= (reserve := belt_step(miner).reserve) < 40 * TON + power + TON
    while not facts(miner, "cycle_ended"):
        miner.advance_to(FlightPlan.get_by_id(1).due)
    assert facts(miner, "cycle_ended")[0][1]["ending"] == "fuel_reserve"
    assert consumption.tank_at(miner.ship(), miner.now).fuel >= reserve


def test_food_is_kept_for_the_way_back(miner):
    known_lode(miner, grade=10)
    stock(miner, provisions=12 * miner.ship().souls)
    load_dice(miner, "mining", 4)
    assert mine(miner)[0] == "food_reserve"
    assert "out_of_food" not in miner.codes()


def test_a_recall_or_the_loss_of_the_prospector_brings_the_ship_home(miner):
    known_lode(miner, grade=10)
    load_dice(miner, "mining", 4)
    assert miner.refused("mine stop")["code"] == "not_mining"
    miner.teach("steward", trade_prospector=0)
    miner.set_person("captain", skills={"pilot_spacecraft": 1})
    for ending in ("as_ordered", "no_prospector"):
        file(miner, "mine --lode TEST1")
        while FlightPlan.get_by_id(1).progress.stage != "mining":
            miner.advance(HOUR * 6)
        miner.restart()
        assert miner.run("status")["belt_stage"] == miner.run("ship")["belt_stage"] == "mining"
        load_dice(miner, "mining", 4)
        if ending == "as_ordered":
            miner.run("mine stop")
        else:
            lose_people(miner, lambda person: person.role == "steward", "dead")
        miner.run("wait docked")
        assert facts(miner, "cycle_ended")[-1][1]["ending"] == ending
    assert hold(miner) == {"raw_materials": 4 * TON}


def test_a_find_is_private_but_another_crew_can_make_it_too(digger):
    digger.enlist("bo")
    outfit(digger, "bo", refinery=False)
    known_lode(digger, tons=100)
    assert digger.run("lodes", "bo")["lodes"] == []
    assert digger.refused("mine --lode TEST1 --yes", "bo")["code"] == "unknown_name"
    load_dice(digger, "prospecting", 4, 4, 2, 1)
    load_dice(digger, "mining", 4)
    file(digger, "mine", "bo")
    file(digger, "mine --lode TEST1")
    digger.run("wait docked")
    digger.run("wait docked", "bo")
    ada, bo = (hold(digger, player)["basic_unrefined_ore"] for player in ("ada", "bo"))
    assert (ada, bo, Lode.get_by_id(1).remaining) == (60 * TON, 40 * TON, 0)


def test_a_captain_sees_a_lode_only_as_last_seen(digger):
    digger.enlist("bo")
    known_lode(digger, tons=30, players=("ada", "bo"))
    load_dice(digger, "mining", 6)
    assert mine(digger)[0] == "worked_out"
    assert digger.run("lodes", "bo")["lodes"][0]["remaining_millitons"] == 30 * TON
