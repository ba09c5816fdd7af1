"""Rulebook: Range and missiles; Ship and weapon reference."""

import pytest
from msgspec.structs import replace

from sim.combat import orders, rules
from sim.combat.rules import Action, Reaction
from sim.combat.vessel import Missile, Order
from tests.sim.combat.support import (
    ADJACENT,
    DISTANT,
    HIT,
    HULL,
    LONG,
    MEDIUM,
    MISS,
    SHORT,
    VERY_LONG,
    battle_of,
    hand,
    happened,
    play,
    vessel,
)

_ = None
LASER, PULSE = (-2, -2, -2, 0, -2, -2, -2), (-2, -2, 0, -2, -2, -4, _)
PARTICLE, MESON = (-4, -2, -2, -2, 0, -2, -2), (-4, -4, -2, -2, 0, -2, -2)
RAIL, GUIDED = (-2, -2, 0, -2, -4, _, _), (_, _, 0, 0, 0, 0, 0)
APPENDIX = {
    # dice, plus, DMs from Adjacent out, traits, ammunition
    "beam_laser": (1, 0, LASER, "beam", _),
    "pulse_laser": (2, 0, PULSE, "beam", _),
    "particle_beam": (3, 0, PARTICLE, "beam radiation", _),
    "sandcaster": (0, 1, (2, 0, -2, _, _, _, _), "sand", "sandcaster_canister"),
    "missile_rack": (1, 0, GUIDED, "missile", "standard_missile"),
    "turret_plasma_gun": (2, 4, LASER, "beam radiation", _),
    "turret_railgun": (1, 0, RAIL, "", "turret_railgun_basic"),
    "particle_beam_barbette": (4, 0, PARTICLE, "beam radiation", _),
    "plasma_barbette": (4, 0, LASER, "beam radiation", _),
    "railgun_barbette": (3, 0, RAIL, "", "railgun_basic"),
    "missile_bank": (1, 0, GUIDED, "missile bay", "standard_missile"),
    "particle_beam_bay": (6, 0, PARTICLE, "beam radiation bay", _),
    "fusion_gun_bay": (5, 0, LASER, "beam radiation bay", _),
    "meson_gun_bay": (5, 0, MESON, "beam radiation meson bay", _),
    "torpedo_bay_50": (4, 0, GUIDED, "missile bay", "torpedo_basic"),
    "railgun_bay_50": (3, 0, RAIL, "bay", "railgun_basic"),
    "torpedo_bay_100": (4, 0, GUIDED, "missile bay", "torpedo_basic"),
    "meson_gun_bay_100": (7, 0, MESON, "beam radiation meson bay", _),
    "particle_beam_bay_100": (7, 0, PARTICLE, "beam radiation bay", _),
    "fusion_gun_bay_100": (7, 0, LASER, "beam radiation bay", _),
    "railgun_bay_100": (4, 0, RAIL, "bay", "railgun_basic"),
}
FIRE = [Action.ATTACK]


def armed(weapon, band, **foe):
    """Its gunner has no DM with the right skill, and cannot hit with the other."""
    *_, traits, kind = APPENDIX[weapon]
    skill = "attack_bay" if "bay" in traits else "attack_turret"
    me = vessel(weapon, hands=[hand("gunner", -20, **{skill: 0})])
    me.ammunition = {kind: 2} if kind else {}
    return battle_of(me, vessel(**foe), band=band)


def test_there_are_21_weapons():
    assert list(rules.WEAPONS) == list(APPENDIX)
    assert len(APPENDIX) == 21


@pytest.mark.parametrize("weapon", APPENDIX)
def test_range_dms(weapon):
    dice, _, dms, traits, _ = APPENDIX[weapon]
    for band, dm in enumerate(dms):
        hit, missed = armed(weapon, band, armor=50), armed(weapon, band)
        assert orders.obstacle_to(hit, 0, 1, Action.ATTACK) == ("no_weapon" if dm is None else None)
        if dm is None:
            continue
        play(missed, FIRE, rolls=[7 - dm])
        if "missile" in traits:
            play(hit, FIRE, rolls=[8 - dm])
            assert (hit.missiles[0].needs, missed.missiles[0].needs) == (8, 10)
        else:
            damage = [(dice, dice)] if dice > 0 else []
            places = [HULL, HULL] if "meson" in traits else []
            play(hit, FIRE, rolls=[8 - dm, *damage, *places])
            assert happened(hit, "glanced") + happened(hit, "penetrated") == 1


@pytest.mark.parametrize("weapon", APPENDIX)
def test_damage_traits_and_ammunition(weapon):
    """One point gets through, and none with a point more armor. A meson gun ignores it."""
    dice, plus, dms, traits, kind = APPENDIX[weapon]
    for through in (0, 1):
        battle = armed(weapon, dms.index(0), armor=dice + plus - through)
        damage = [(dice, dice)] if dice > 0 else []
        groups = 2 if "meson" in traits else through
        if "missile" in traits:
            play(battle, FIRE, rolls=[HIT])
        actions = [] if "missile" in traits else FIRE
        record = play(battle, actions, rolls=[HIT, *damage, *[2] * groups])
        place = "structure" if "meson" in traits else "hull"
        assert battle.vessels[1].hits == ({place: groups} if groups else {})
        assert record.losses[1].crew_hits == (
            [True] if groups > 0 and "radiation" in traits else []
        )
        assert battle.vessels[0].ammunition == ({kind: 1} if kind else {})


def test_each_weapon_of_a_mount_fires_once_while_its_rounds_last():
    mount = "pulse_laser", "turret_railgun", "turret_railgun", "turret_railgun"
    battle = battle_of(vessel(mount, ammunition={"turret_railgun_basic": 2}), vessel())
    play(battle, FIRE, rolls=[MISS] * 3)
    play(battle, FIRE, rolls=[MISS])
    assert battle.vessels[0].ammunition == {"turret_railgun_basic": 0}


def test_the_gunners_dm_counts():
    battle = battle_of(vessel("pulse_laser", dm=3), vessel())
    play(battle, FIRE, rolls=(5, 2, HULL))
    play(battle, FIRE, rolls=[4])
    assert battle.vessels[1].hits == {"hull": 1}


@pytest.mark.parametrize(
    ("hits", "cover", "total"),
    [
        ({"weapon_mount_1": 1}, {}, 10),
        ({"weapon_mount_1": 1}, {"weapon_mount_1": 1}, 8),
        ({"weapon_mount_1": 2}, {"weapon_mount_1": 1}, 10),
        ({"bridge": 2}, {}, 10),
    ],
)
def test_uncovered_hits_spoil_the_aim(hits, cover, total):
    battle = battle_of(vessel("pulse_laser", hits=hits, cover=cover), vessel())
    play(battle, FIRE, rolls=[total - 1])
    play(battle, FIRE, rolls=(total, 2, HULL))
    assert battle.vessels[1].hits == {"hull": 1}


def test_a_mount_with_two_hits_is_disabled():
    battle = battle_of(vessel("pulse_laser", "pulse_laser", hits={"weapon_mount_1": 2}), vessel())
    play(battle, FIRE, rolls=[MISS])
    assert happened(battle, "fired") == 1


@pytest.mark.parametrize(
    ("effect", "needs"), [(-7, 11), (-6, 11), (-5, 10), (-1, 10), (0, 8), (1, 7), (5, 7), (6, 6)]
)
def test_launch_effect_sets_the_missiles_target(effect, needs):
    assert rules.missile_target(effect) == needs


@pytest.mark.parametrize(
    ("band", "turns"), [(SHORT, 1), (MEDIUM, 1), (LONG, 1), (VERY_LONG, 2), (DISTANT, 2)]
)
def test_missile_flight(band, turns):
    battle = armed("missile_rack", band)
    play(battle, FIRE, rolls=[9])
    for _ in range(turns - 1):
        play(battle)
    play(battle, rolls=(7, 1, HULL))
    assert (battle.vessels[1].hits, battle.missiles) == ({"hull": 1}, [])


def incoming(count=1, kind="standard_missile", house_rules=True, **fields):
    battle = battle_of(vessel(), vessel("beam_laser", **fields), house_rules=house_rules)
    missile = Missile(source=0, target=1, weapon="missile_rack", round=kind, needs=8, strikes=1)
    battle.missiles = [missile] * count
    return battle


@pytest.mark.parametrize("house_rules", [True, False])
def test_point_defense_spends_a_reaction_on_each_missile(house_rules):
    battle = incoming(3, house_rules=house_rules)
    play(battle, rolls=(8, 7, MISS, HIT, 1, HULL), reactions=[Reaction.POINT_DEFENSE])
    assert (happened(battle, Reaction.POINT_DEFENSE), battle.vessels[1].hits) == (1, {"hull": 1})


def test_point_defense_needs_a_working_laser():
    battle = incoming(hits={"weapon_mount_1": 2})
    play(battle, rolls=[MISS], reactions=[Reaction.POINT_DEFENSE])
    assert battle.missiles == []


def test_a_smart_missile_comes_round_again_until_it_is_jammed():
    battle = incoming(3, "smart_missile")
    play(battle, (), [Action.ELECTRONIC_WARFARE], rolls=(MISS, MISS, MISS, 8))
    # Difficult, then 1 harder, and no more tries after a failure.
    play(battle, rolls=(10, 10, MISS, MISS))
    assert (happened(battle, "jammed"), len(battle.missiles)) == (1, 2)


def test_standard_missiles_are_fired_before_dearer_ones():
    me = vessel("missile_rack", ammunition={"nuclear_missile": 1, "standard_missile": 1})
    battle = battle_of(me, vessel(), band=DISTANT)
    for _ in range(2):
        play(battle, FIRE, rolls=[8])
    assert [each.round for each in battle.missiles] == ["standard_missile", "nuclear_missile"]


@pytest.mark.parametrize(("rolls", "dosed"), [((7, HULL), [True]), ((8, (2, 2), HULL), [])])
def test_a_damper_cancels_a_nuclear_missiles_radiation(rolls, dosed):
    battle = incoming(kind="nuclear_missile", screens=("nuclear_damper",))
    record = play(battle, rolls=(HIT, (2, 4), *rolls), reactions=[Reaction.TRIGGER_NUCLEAR_DAMPER])
    assert record.losses[1].crew_hits == dosed


@pytest.mark.parametrize(
    ("rolls", "struck"), [((9, 8), False), ((9, 7, 2, HULL), True), ((10, 2, HULL), True)]
)
def test_a_dodge_is_worth_two_and_is_kept_for_when_that_matters(rolls, struck):
    battle = armed("pulse_laser", SHORT)
    play(battle, FIRE, rolls=rolls, reactions=[Reaction.DODGE])
    assert bool(battle.vessels[1].hits) == struck


def sanded(*mounts, band=SHORT, **options):
    foe = vessel("sandcaster", ammunition={"sandcaster_canister": 5})
    me = vessel(*mounts, ammunition={"turret_railgun_basic": 1})
    return battle_of(me, foe, band=band, **options)


def test_one_canister_takes_a_die_off_each_beam_of_a_mount():
    battle = sanded(("pulse_laser", "pulse_laser", "turret_railgun"))
    rolls = HIT, 8, 6, (1, 6), HIT, 6, (1, 5), HULL, HIT, 1, HULL
    play(battle, FIRE, rolls=rolls, reactions=[Reaction.FIRE_SAND])
    assert battle.vessels[1].hits == {"hull": 2}
    assert battle.vessels[1].ammunition == {"sandcaster_canister": 4}


@pytest.mark.parametrize(("roll", "after"), [(8, ()), (7, (2, 12))])
def test_sand_stops_boarders_in_transit(roll, after):
    battle = sanded(band=ADJACENT)
    play(battle, [Action.BOARD], rolls=(roll, *after), reactions=[Reaction.FIRE_SAND])
    assert happened(battle, Action.BOARD) == (roll < 8)


@pytest.mark.parametrize(
    ("weapon", "band", "screen"),
    [("fusion_gun_bay", MEDIUM, "nuclear_damper"), ("meson_gun_bay", LONG, "meson_screen")],
)
def test_a_screen_stops_two_dice_and_its_operators_skill(weapon, band, screen):
    operator = replace(hand("screens"), screens=2)
    battle = armed(weapon, band, screens=(screen,), hands=[operator])
    play(battle, FIRE, rolls=(HIT, 8, 14, (2, 12)), reactions=list(Reaction)[-2:])
    play(battle, FIRE, rolls=(HIT, 8, 15, (2, 12), 2), reactions=list(Reaction)[-2:])
    assert sum(battle.vessels[1].hits.values()) == 1


def test_reactions_go_by_priority_and_run_out():
    for priorities, spent in (
        ((Reaction.FIRE_SAND, Reaction.DODGE), 1),
        ((Reaction.DODGE, Reaction.FIRE_SAND), 0),
    ):
        battle = sanded("pulse_laser")
        battle.vessels[1].initiative = 4
        play(battle, FIRE, Order(0, (), priorities), rolls=(HIT, 7, 2, HULL))
        assert battle.vessels[1].ammunition == {"sandcaster_canister": 5 - spent}


@pytest.mark.parametrize(("weapon", "band"), [("fusion_gun_bay", MEDIUM), ("meson_gun_bay", LONG)])
def test_without_house_rules_only_point_defense_is_resolved(weapon, band):
    battle = sanded(weapon, band=band, house_rules=False)
    foe = battle.vessels[1]
    foe.build = replace(foe.build, screens=("nuclear_damper", "meson_screen"))
    play(battle, FIRE, rolls=(HIT, 5, 2, 2), reactions=list(Reaction))
    assert (sum(foe.hits.values()), foe.ammunition) == (2, {"sandcaster_canister": 5})
