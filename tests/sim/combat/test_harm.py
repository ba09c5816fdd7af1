"""Rulebook: Damage, capture, and loss. The stages of each system are the Cepheus Engine's."""

import pytest

from sim.combat import harm, orders, rules
from sim.combat.rules import Action
from sim.combat.vessel import Status, build_of_class
from sim.core.resolution import TaskRoll
from tests.sim.combat.support import ADJACENT, ARMOR, HULL, Totals, battle_of, hand, play, vessel

EXTERNAL = "hull sensors drive mount hull armor hull fuel drive sensors hull"
INTERNAL = "structure power jump mount structure crew structure hold jump power crew"
SMALL = "hull power drive fuel hull armor hull mount drive structure hull"
SRD_INTERNAL = "structure power jump mount structure crew structure hold jump power bridge"
SRD_SMALL = "hull power hold fuel hull armor hull mount drive crew bridge"
PLACES = {
    "drive": "maneuver_drive",
    "power": "power_plant",
    "jump": "jump_drive",
    "mount": "weapon_mount_1",
}


def struck(target, damage, *rolls, weapon="pulse_laser", house_rules=True):
    record = harm.TurnRecord(battle_of(vessel(), target, house_rules=house_rules), Totals(*rolls))
    harm.strike(record, 0, 1, weapon, TaskRoll((damage,), {}, 0), radiation=False)
    assert record.dice.left == []
    return record


def hit(target, place, times=1, *rolls):
    record = harm.TurnRecord(battle_of(vessel(), target), Totals(*rolls))
    for _ in range(times):
        harm.hit(record, 0, 1, place)
    return record.losses[1]


@pytest.mark.parametrize(
    ("least", "most", "groups"),
    [
        (-9, 0, []),
        (1, 4, [1]),
        (5, 8, [1, 1]),
        (9, 12, [2]),
        (13, 16, [1, 1, 1]),
        (17, 20, [1, 1, 2]),
        (21, 24, [2, 2]),
        (25, 28, [3]),
        (29, 32, [1, 3]),
        (33, 36, [2, 3]),
        (37, 40, [1, 2, 3]),
        (41, 46, [3, 3]),
        (47, 49, [1, 3, 3]),
        (50, 52, [2, 3, 3]),
        (53, 55, [1, 2, 3, 3]),
    ],
)
def test_hit_groups(least, most, groups):
    assert rules.hit_groups(least) == rules.hit_groups(most) == groups


@pytest.mark.parametrize(
    ("column", "fields", "weapon", "house_rules"),
    [
        (EXTERNAL, {"tons": 100}, "pulse_laser", False),
        (EXTERNAL, {"tons": 100}, "pulse_laser", True),
        (INTERNAL, {"hull": 0}, "pulse_laser", False),
        (SRD_INTERNAL, {"hull": 0}, "pulse_laser", True),
        (SMALL, {"tons": 99}, "pulse_laser", False),
        (SRD_SMALL, {"tons": 99}, "pulse_laser", True),
        (INTERNAL, {"tons": 99, "hull": 0}, "pulse_laser", False),
        (INTERNAL, {}, "meson_gun_bay", False),
        (SRD_INTERNAL, {"tons": 99}, "meson_gun_bay", True),
    ],
)
def test_hit_locations(column, fields, weapon, house_rules):
    for roll, place in enumerate(column.split(), 2):
        target = vessel("beam_laser", armor=1, **fields)
        rolls = [roll, 1] if place == "hold" else [roll]
        record = struck(target, 2, *rolls, weapon=weapon, house_rules=house_rules)
        assert record.log_entries()[1].detail == PLACES.get(place, place)


def test_a_group_lands_in_one_place_and_armor_is_taken_off_first():
    struck(target := vessel(armor=4), 4 + 33, 3, 4)
    assert target.hits == {"sensors": 2, "maneuver_drive": 3}


def test_armor_hits_weaken_it_and_then_reach_the_hull():
    target = vessel(armor=1)
    struck(target, 10, ARMOR)
    assert target.hits == {"armor": 1, "hull": 1}
    struck(target, 1, HULL)
    assert target.hits["hull"] == 2


def test_the_column_changes_as_the_hull_goes():
    struck(target := vessel(hull=1), 5, HULL, 3)
    assert target.hits == {"hull": 1, "power_plant": 1}


def test_no_structure_is_destruction():
    hit(target := vessel(hull=1, structure=2), "hull", 2)
    assert target.is_fighting
    hit(target, "hull", 2)
    assert (target.status, target.hits) == (Status.DESTROYED, {"hull": 1, "structure": 2})


@pytest.mark.parametrize(("name", "points"), [("pipit", 1), ("gannet", 1), ("samphire", 4)])
def test_a_point_of_hull_and_structure_for_fifty_tons(name, points):
    assert (build_of_class(name).hull, build_of_class(name).structure) == (points, points)


@pytest.mark.parametrize(
    ("place", "overflow"),
    [
        *((name, "hull") for name in ("weapon_mount_1", "maneuver_drive", "sensors")),
        *((name, "structure") for name in ("weapon_mount_2", "jump_drive", "power_plant")),
        *((name, "structure") for name in ("bridge", "fuel", "hold")),
    ],
)
def test_a_fourth_hit_overflows(place, overflow):
    hit(target := vessel("beam_laser", "fusion_gun_bay"), place, 4, 1, 1)
    assert target.hits == {place: 3, overflow: 1}


def test_a_mount_hit_on_an_unarmed_ship_is_a_hull_hit():
    struck(target := vessel(), 1, 5)
    assert target.hits == {"hull": 1}


def test_maneuver_hits_take_one_g_then_half_then_all():
    assert [vessel(thrust=4, hits={"maneuver_drive": n}).thrust for n in range(4)] == [4, 3, 1.5, 0]


def test_damaged_sensors_give_minus_two():
    crew_dms = orders.assign_crew(
        vessel(hits={"sensors": 1}), (Action.SENSOR_TARGETING, Action.OPEN_RANGE)
    )
    assert crew_dms.dms == {Action.SENSOR_TARGETING: -2, Action.OPEN_RANGE: 0}


def test_bridge_and_power_plant_hits_reach_the_crew():
    assert [hit(vessel(), "bridge", n).crew_hits for n in (1, 3)] == [[False], [False]]
    assert [hit(vessel(), "power_plant", n).crew_hits for n in (1, 2, 3)] == [[], [True], [True]]


def test_fuel_and_cargo_are_lost_by_stages():
    assert hit(vessel(), "fuel", 3, 4).fuel_lost_percents == [40, 100]
    assert hit(vessel(), "hold", 3, 2, 6).cargo_lost_percents == [20, 60, 100]


def test_a_holed_tank_leaks_a_die_of_tons_an_hour():
    record = play(battle_of(vessel(hits={"fuel": 1}), vessel()), rolls=[(1, 6)])
    assert record.losses[0].fuel_leaked == 1666


class TestBoarding:
    def boarded(self, *rolls, house_rules=False, dm=0, **fields):
        battle = battle_of(vessel(dm=dm), vessel(**fields), band=ADJACENT, house_rules=house_rules)
        play(battle, [Action.BOARD], rolls=rolls)
        return battle, battle.vessels[1]

    def test_effect_six_captures(self):
        battle, foe = self.boarded(10, 4)
        assert (foe.status, foe.victor, foe.hits, battle.boardings) == (Status.CAPTURED, 0, {}, [])

    def test_effect_minus_six_drives_them_off(self):
        battle, foe = self.boarded(4, 10)
        assert (foe.is_fighting, foe.hits, battle.boardings) == (True, {}, [])

    @pytest.mark.parametrize("first", [(9, 4), (7, 7)])
    def test_any_other_costs_structure_and_gives_the_winner_two(self, first):
        battle, foe = self.boarded(*first)
        play(battle, rolls=(8, 5))
        assert (foe.is_fighting, foe.hits) == (True, {"structure": 2})
        play(battle, rolls=(8, 4))
        assert foe.status is Status.CAPTURED

    def test_the_defender_gains_two_as_well(self):
        battle, _ = self.boarded(4, 9)
        play(battle, rolls=(4, 8))
        assert battle.boardings == []

    def test_it_can_destroy_the_prize(self):
        assert self.boarded(7, 7, structure=1)[1].status is Status.DESTROYED

    @pytest.mark.parametrize("house_rules", [True, False])
    def test_tactics_count_only_by_house_rule(self, house_rules):
        _, foe = self.boarded(10, 6, house_rules=house_rules, dm=3, hands=[hand("marine", 1)])
        assert (foe.status is Status.CAPTURED) == house_rules

    def test_grappled_ships_cannot_part(self):
        battle, _ = self.boarded(7, 7)
        assert orders.obstacle_to(battle, 1, 0, Action.OPEN_RANGE) == "grappled"
