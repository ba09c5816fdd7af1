"""Rulebook: Staged Jump and frontier fuel. The processor does 60 tons a day."""

import msgspec
import pytest

from sim.core.units import DAY, HOUR
from sim.flight.frontier_fuel import mishap_target
from sim.ships.catalogue import catalogue_ship
from tests.sim.flight_plans.support import NEAR, cautions, fly_until, load, plan_of, rolls, steps


def work_time(game, step):
    fly_until(game, step)
    return plan_of(game).due - game.now


def tanks(game):
    return game.ship().refined, game.ship().unrefined


def without_processor(game):
    design = catalogue_ship("samphire").design
    fitted = {name: n for name, n in design.components.items() if name != "fuel_processor"}
    game.become(msgspec.structs.replace(design, components=fitted))


@pytest.mark.parametrize(
    ("options", "skim", "refining", "hours"),
    [
        ("Jupiter --raw", 4, 6, 2),  # 1D6 hours for 40 tons
        ("Jupiter", 4, 6, 8),  # the longer of the two counts
        ("Europa", 6, 6, 8),
        ("Europa", 6, 2, 16),  # failure doubles it
    ],
)
def test_collecting_twenty_tons(game, options, skim, refining, hours):
    load(game, skim=[skim], refining=[refining])
    game.set_ship(refined=20_000)
    warned = cautions(game.run(f"fuel collect {options} --tons 20 --stay --yes"))
    assert work_time(game, "collect") == hours * HOUR
    game.run("wait")
    assert tanks(game)[1] == (20_000 if "--raw" in options else 0)
    assert sum(tanks(game)) == 40_000 - 2000 * game.now // (7 * DAY)
    assert game.ship().use.skims == ("voids_warranty" in warned) == ("Jupiter" in options)


def test_a_scoop_needs_no_processor_and_ice_takes_no_time(game):
    without_processor(game)
    game.set_ship(refined=20_000)
    voyage = game.run("fuel collect Europa --stay --yes")
    game.run("wait")
    assert game.now == next(s["done_at"] for s in voyage["steps"] if s["step"] == "transfer")
    assert sum(tanks(game)) == 48_000 > tanks(game)[1] > 28_000
    assert game.refused("fuel refine --yes")["code"] == "no_processor"


def test_water_on_an_inhabited_world_is_not_for_the_taking(game):
    for body in "Earth", "Mars":
        assert game.refused(f"fuel collect {body} --yes")["code"] == "not_a_source"


def test_refining_at_a_berth_works_to_the_milliton(game):
    load(game, refining=[6])
    game.set_ship(refined=0, unrefined=30_000)
    assert game.refused("fuel refine 30.001 --yes")["code"] == "too_little_feedstock"
    game.run("fuel refine 15.001 --yes")
    assert game.refused("fuel buy")["code"]
    game.run("wait")
    assert (tanks(game), game.now) == ((15_001, 14_999), 6 * HOUR + 2)
    (roll,) = rolls(game, "refining")
    assert (roll["target"], set(roll["modifiers"])) == (8, {"EDU", "Engineer (Power)"})


def test_in_space_the_feedstock_is_protected_and_other_fuel_must_cover_a_failure(game):
    load(game, refining=[2])
    game.run("go Moon --yes")
    game.run("wait")
    # 30 tons could take a day, in which the plant burns 2/7 of a ton.
    game.do(lambda universe: setattr(game.ship(), "settled_at", universe.now))
    game.set_ship(refined=285, unrefined=30_000, burn_remainder=0)
    assert game.refused("fuel refine 30 --yes")["code"] == "fuel_short"
    game.set_ship(refined=286)
    game.run("fuel refine 30 --yes")
    assert work_time(game, "refine") == DAY
    game.run("wait")
    assert tanks(game) == (30_001, 0)


@pytest.mark.parametrize(("faces", "hits"), [([1, 1], {"jump_drive": 1}), ([1, 2], {})])
def test_failing_by_six_hits_the_jump_drive_and_is_reported(game, faces, hits):
    load(game, refining=faces)
    game.teach("engineer", engineer_power=0)
    game.set_person(
        "engineer", characteristics=game.person("engineer").characteristics | {"EDU": 7}
    )
    game.set_ship(refined=0, unrefined=30_000)
    risk = cautions(game.run("fuel refine --yes"))["refining_risk"]
    game.run("wait")
    assert (risk["facts"]["risk_percent"], game.now, tanks(game)) == (3, DAY, (30_000, 0))
    assert (game.ship().hits, len(game.run("reports")["reports"])) == (hits, len(hits))


def test_the_hit_falls_back_to_the_maneuver_drive_and_then_the_fuel():
    fitted = "fuel", "maneuver_drive", "jump_drive"
    assert mishap_target(fitted, {"jump_drive": 3}) == "maneuver_drive"
    assert mishap_target(fitted[:2], {"maneuver_drive": 3}) == "fuel"


def test_a_plan_refines_a_mixture_if_it_can_and_drains_it_if_not(game):
    game.set_ship(refined=10_000, unrefined=1000)
    assert steps(game.run(f"go {NEAR} --preview"))[:3] == ["buy_fuel", "refine", "undock"]
    without_processor(game)
    game.set_ship(refined=10_000, unrefined=1000)
    game.run(f"go {NEAR} --yes")
    assert (tanks(game), game.journal(kind="fuel")[0]["amount_credits"]) == ((48_000, 0), -24_000)
