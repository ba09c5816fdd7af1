"""Figures are the Cepheus Engine's (Ship Design), or the rulings in docs/play/combat.md."""

import pytest
from msgspec.structs import replace

from sim.combat import beliefs, controller, orders, projection
from sim.combat.fittings import Fittings
from sim.combat.rules import Action
from sim.combat.vessel import Objective, Status, build_of_class
from sim.ships.construction import parts
from tests.sim.combat.support import (
    ADJACENT,
    CLOSE,
    HIT,
    HULL,
    LONG,
    MEDIUM,
    battle_of,
    hand,
    happened,
    play,
    vessel,
)
from tests.sim.combat.test_controller import facing

FIRE, FUEL, STRUCTURE = [Action.ATTACK], 9, 6


def fitted(*mounts, fields=(), **fittings):
    return vessel(*mounts, fittings=Fittings(**fittings), **dict(fields))


def shots(ship):
    gunners = orders.assign_crew(ship, (Action.ATTACK,)).gunners
    return [(shot.weapon, sum(shot.dms.values())) for shot in orders.shots_of(ship, gunners)]


def test_every_fitting_is_a_part_and_catalogue_ships_have_theirs():
    tables = parts.HULL_OPTIONS, parts.COMPUTER_OPTIONS, parts.COMPONENTS, parts.SCALED_COMPONENTS
    assert set(Fittings.__struct_fields__) <= set(parts.SOFTWARE).union(*tables)
    warship = build_of_class("acropolis").fittings
    assert all((warship.self_sealing, warship.fib, warship.evade, warship.repair_drones))
    assert warship.armory and warship.initiative_dm == 1


@pytest.mark.parametrize(
    ("weapon", "damage", "hits"),
    [("pulse_laser", 3, 0), ("pulse_laser", 4, 1), ("turret_railgun", 3, 1)],
)
def test_reflec_is_three_armor_against_lasers_only(weapon, damage, hits):
    battle = battle_of(vessel(weapon, ammunition={"turret_railgun_basic": 1}), fitted(reflec=1))
    play(battle, FIRE, rolls=[HIT, damage, *[HULL] * hits])
    assert battle.vessels[1].struck == hits
    assert happened(battle, "reflected") == 1 - hits


def test_a_self_sealing_hull_leaks_no_fuel():
    battle = battle_of(vessel("pulse_laser"), fitted(self_sealing=1))
    record = play(battle, FIRE, rolls=[HIT, 2, FUEL])
    assert (battle.vessels[1].hits, record.losses[1].fuel_leaked) == ({"fuel": 1}, 0)
    assert happened(battle, "sealed")


@pytest.mark.parametrize(
    ("weapon", "damage", "places", "crew_hits"),
    [("particle_beam", 3, 1, []), ("meson_gun_bay", 5, 2, [True])],
)
def test_shielding_stops_all_radiation_but_a_meson_guns(weapon, damage, places, crew_hits):
    battle = battle_of(vessel(weapon), fitted(radiation_shielding=1), band=LONG)
    record = play(battle, FIRE, rolls=[HIT, damage, *[STRUCTURE] * places])
    assert record.losses[1].crew_hits == crew_hits


@pytest.mark.parametrize(("fib", "levels"), [(0, [0, 1]), (1, [1, 1])])
def test_radiation_stops_programs_for_the_next_turn_unless_hardened(fib, levels):
    battle = battle_of(vessel("particle_beam"), target := fitted(evade=1, fib=fib), band=LONG)
    play(battle, FIRE, rolls=[HIT + 1, 3, HULL])
    next_turn = target.evade_level
    play(battle)
    assert [next_turn, target.evade_level] == levels


@pytest.mark.parametrize("level", [1, 2, 3])
def test_evade_takes_one_a_level_from_attacks(level):
    battle = battle_of(vessel("pulse_laser"), target := fitted(evade=level))
    play(battle, FIRE, rolls=[HIT + level - 1])
    assert happened(battle, "program_evaded")
    play(battle, FIRE, rolls=[HIT + level, 2, HULL])
    assert target.struck == 1
    target.hits["maneuver_drive"] = 3
    assert target.evade_level == 0


@pytest.mark.parametrize(
    ("level", "gunner", "dms"),
    [(0, 1, [1]), (1, 1, [0, 1]), (2, 1, [0, 2]), (3, 1, [1, 2]), (2, -3, [0, 0])],
)
def test_a_level_of_fire_control_fires_a_weapon_or_adds_one(level, gunner, dms):
    crew = {"hands": [hand("gunner", gunner)]}
    ship = fitted("beam_laser", "pulse_laser", fire_control=level, fields=crew)
    assert [dm for _, dm in shots(ship)] == dms


def test_fire_control_frees_a_lone_captain():
    ship = fitted("pulse_laser", fire_control=1, fields={"hands": [hand("captain")]})
    battle = battle_of(ship, vessel())
    play(battle, [Action.ATTACK, Action.EVASIVE_MANEUVERS], rolls=[HIT, HIT, 2, HULL])
    assert (ship.evasion, battle.vessels[1].struck, happened(battle, "computer_fired")) == (1, 1, 1)


def test_a_fire_control_station_fires_one_more_mount_at_minus_two():
    mounts, crew = ("particle_beam", "beam_laser", "pulse_laser"), {"hands": [hand("gunner", 1)]}
    ship = fitted(*mounts, fire_control_station=1, fields=crew)
    assert shots(ship) == [("particle_beam", 1), ("pulse_laser", -1)]


@pytest.mark.parametrize(("drones", "rolls", "cover"), [(0, [], {}), (1, [6, 7], {"hold": 1})])
def test_auto_repair_tries_once_a_level_with_drones(drones, rolls, cover):
    ship = fitted(auto_repair=2, repair_drones=drones, fields={"hits": {"hold": 2}})
    play(battle_of(ship, vessel()), rolls=rolls)
    assert ship.cover == cover


def test_drones_help_an_engineer():
    ship = fitted(repair_drones=1, fields={"hits": {"hold": 2}})
    play(battle_of(ship, vessel()), [Action.DAMAGE_CONTROL], rolls=[7])
    assert ship.cover == {"hold": 1}


@pytest.mark.parametrize(
    ("ours", "theirs", "dm"),
    [
        ({"armory": 2}, {}, 1),
        ({}, {"armory": 1}, -1),
        ({"briefing_room": 1}, {}, 1),
        ({}, {"briefing_room": 1}, 0),
        ({"breaching_tube": 1}, {}, 2),
    ],
)
def test_fittings_in_a_boarding(ours, theirs, dm):
    for lead, status in ((6, Status.CAPTURED), (5, Status.FIGHTING)):
        battle = battle_of(fitted(**ours), fitted(**theirs), band=ADJACENT)
        play(battle, [Action.BOARD], rolls=[2 + lead - dm, 2])
        assert battle.vessels[1].status is status


def test_sand_cannot_stop_boarders_in_a_tube():
    defender = vessel("sandcaster", ammunition={"sandcaster_canister": 1})
    battle = battle_of(fitted(breaching_tube=1), defender, band=ADJACENT)
    play(battle, [Action.BOARD], rolls=[7, 7], reactions=["fire_sand"])
    assert battle.boardings


@pytest.mark.parametrize(
    ("band", "roll", "moved"), [(ADJACENT, 9, 0), (ADJACENT, 10, 1), (CLOSE, 8, 1)]
)
def test_a_grappling_arm_holds_an_adjacent_enemy(band, roll, moved):
    battle = battle_of(ship := vessel(), fitted(grappling_arm=1), band=band)
    play(battle, [Action.OPEN_RANGE], rolls=[roll])
    assert (ship.ranges[1] - band, happened(battle, "held")) == (moved, 1 - moved)


@pytest.mark.parametrize(("roll", "targeting"), [(11, 0), (12, 1)])
def test_stealth_takes_four_from_a_lock(roll, targeting):
    battle = battle_of(ship := vessel(), fitted(stealth=1))
    play(battle, [Action.SENSOR_TARGETING], rolls=[roll])
    assert ship.targeting == targeting


def test_the_projection_counts_reflec():
    """A beam laser hits on 8 (15 in 36), and only a 4, 5 or 6 gets a hit past 3 armor."""
    fire = projection.volley(("beam_laser",), 0, 1)
    assert projection.mean_hits(fire, MEDIUM, 0.0) == pytest.approx(15 / 36 / 2, abs=1e-5)


@pytest.mark.parametrize(
    "fittings",
    [{"evade": 2}, {"fire_control": 5}, {"reflec": 1}, {"auto_repair": 2, "repair_drones": 1}],
)
def test_the_projection_favours_whichever_side_has_a_fitting(fittings):
    def lost(owner):
        battle = facing("fauchard", "fauchard")
        for index, each in enumerate(battle.vessels):
            own = Fittings(**fittings) if index == owner else Fittings()
            each.build = replace(each.build, fittings=own)
        return controller.appraise(battle, 0, seed=1).signs[Objective.DEFEAT].lost

    assert lost(owner=0) < lost(owner=None) < lost(owner=1)


def test_an_unidentified_enemys_fittings_are_not_known():
    battle = facing("quillon", "orache", sensed=0)
    foe = battle.vessels[1]
    foe.build = replace(foe.build, fittings=Fittings(reflec=1))
    assert not beliefs.as_seen(battle, 0, 1).build.fittings.reflec
