"""Expected values are from the Lethal Hits article and the tables that complete it."""

import pytest

from sim.wounds import aftermath, body, gear, hits, shipboard, shots
from sim.wounds.aftermath import Dying
from sim.wounds.gear import ARMOR, WEAPONS, Armor, ArmorTrait, Weapon
from sim.wounds.shots import Harm, Method, Shot

THORAX, SKULL, RIGHT_FOOT = (4, 4), (6, 6), (1, 1)
ONE_DIE = Weapon("", 1)


def shot(weapon, *worn, **terms):
    weapon = WEAPONS[weapon] if isinstance(weapon, str) else weapon
    return Shot(weapon, tuple(ARMOR[a] if isinstance(a, str) else a for a in worn), **terms)


def landed(dice, fired):
    return [hit for attack in hits.fire(dice, fired) for hit in attack.hits]


def harms(dice, fired):
    return [hit.harm for hit in landed(dice, fired)]


def test_johann_shoots_grady(showing):
    dice = showing(*THORAX, 3, 5, 2, 1, 1)
    (hit,) = landed(dice, shot("blaster", "ablative_vest"))
    assert (hit.location, hit.armor, hit.faces, hit.harm) == ("thorax", 1, (3, 5), Harm.LETHAL)
    assert aftermath.start_dying(dice, {}).rounds == 2


LEG = "foot 6, lower_leg 6, lower_leg 6, knee 6, thigh 6, thigh 6"
ARM = "hand 6, forearm 6, forearm 6, upper_arm 6, upper_arm 6, shoulder 6"
AREAS = (
    ("right_", LEG),
    ("left_", LEG),
    ("right_", ARM),
    ("", "groin 5, abdomen 5, abdomen 5, thorax 4, thorax 4, thorax 4"),
    ("left_", ARM),
    ("", "neck 4, face 4, face 4, skull 3, skull 3, skull 3"),
)


def test_every_cell_of_the_lethality_table_with_every_die(showing):
    for area, (side, cells) in enumerate(AREAS, 1):
        for place, cell in enumerate(cells.split(", "), 1):
            name, lethal_on = cell.split()
            for die in range(1, 7):
                (hit,) = landed(showing(area, place, die), shot(ONE_DIE))
                harm = "graze" if die == 1 else "lethal" if die >= int(lethal_on) else "serious"
                assert (hit.location, hit.harm) == (side + name, harm)


@pytest.mark.parametrize(
    ("points", "dice"), [(0, 0), (1, 1), (6, 1), (7, 2), (12, 2), (13, 3), (18, 3), (19, 4)]
)
def test_six_points_make_a_die(points, dice):
    assert gear.dice_for(points) == dice


@pytest.mark.parametrize(
    ("weapon", "worn", "location", "rating"),
    [
        ("saber", ["mail_shirt"], "left_upper_arm", 2),
        ("saber", ["mail_shirt"], "left_forearm", 0),
        ("dagger", ["mail_shirt"], "thorax", 1),
        ("dagger", ["leather_vest"], "thorax", 0),
        ("dagger", ["plate"], "thorax", 3),
        ("flintlock", ["plate"], "thorax", 3),
        ("pistol", ["plate"], "thorax", 0),
        ("pistol", ["plate", "light_vest"], "thorax", 1),
        ("pistol", ["tactical_armor", "light_vest"], "thorax", 2),
        ("pistol", ["tactical_inserts"], "thorax", 4),
        ("pistol", ["tactical_inserts"], "groin", 3),
        ("pistol", ["tactical_helmet"], "skull", 2),
        ("pistol", ["tactical_helmet"], "face", 0),
        ("gauss_rifle", ["combat_armor"], "face", 3),
    ],
)
def test_armor_by_location_and_piercing(weapon, worn, location, rating):
    met = gear.barrier(WEAPONS[weapon], [ARMOR[name] for name in worn], body.LOCATIONS[location])
    assert met.rating == rating


def test_the_third_serious_wound_to_one_location_is_fatal(showing):
    twice = shot(ONE_DIE, wounded=("right_foot", "right_foot"))
    assert harms(showing(*RIGHT_FOOT, 2), twice) == ["lethal"]
    assert harms(showing(*RIGHT_FOOT, 1), twice) == ["graze"]
    assert harms(showing(1, 4, 2), twice) == ["serious"]  # the same leg's knee
    assert harms(showing(2, 1, 2), twice) == ["serious"]  # the other foot
    burst = harms(showing(*(*RIGHT_FOOT, 2) * 4), shot(ONE_DIE, shots=4))
    assert burst == ["serious", "serious", "lethal", "lethal"]


@pytest.mark.parametrize(
    ("die", "harm"), [(1, "graze"), (3, "graze"), (4, "stunned"), (5, "stunned"), (6, "serious")]
)
def test_blunt_trauma(showing, die, harm):
    assert harms(showing(*THORAX, die), shot("pistol", "tactical_armor")) == [harm]
    assert harms(showing(*SKULL, die), shot("fists")) == [harm]


@pytest.mark.parametrize(
    "fired",
    [
        shot("light_pistol", "tactical_armor"),
        shot("saber", "mail_shirt"),
        shot("longsword", "plate"),
        shot("fists", "plate"),
    ],
)
def test_blunt_trauma_needs_mass_flexible_armor_and_no_dice_to_spare(showing, fired):
    assert harms(showing(*THORAX), fired) == ["stopped"]


@pytest.mark.parametrize(
    ("die", "shares"),
    [(1, [4]), (2, [4]), (3, [2, 2]), (4, [2, 2]), (5, [1, 1, 2]), (6, [1, 1, 2])],
)
def test_a_grenade_splits_its_dice_before_armor(showing, die, shares):
    found = landed(showing(die, *THORAX * len(shares)), shot("grenade", "combat_armor"))
    assert [(hit.dice, hit.harm) for hit in found] == [(share, "stopped") for share in shares]


@pytest.mark.parametrize(("size", "results"), [(0, "gsssll"), (1, "ggsssl"), (2, "gggsss")])
def test_beasts(showing, size, results):
    fired = shot(ONE_DIE, method=Method.BEAST, size=size)
    assert "".join(harms(showing(die), fired)[0][0] for die in range(1, 7)) == results


@pytest.mark.parametrize(
    ("zone", "die", "harm"),
    [(4, 5, "serious"), (4, 6, "lethal"), (5, 3, "serious"), (5, 4, "lethal")],
)
def test_the_quick_variant_uses_a_general_rating(showing, zone, die, harm):
    fired = shot("pistol", "light_vest", "tactical_helmet", method=Method.QUICK)
    assert harms(showing(zone, die), fired) == [harm]


@pytest.mark.parametrize(("damage", "count"), [(0, 0), (1, 1), (6, 1), (7, 2), (12, 2), (13, 3)])
def test_the_add_on_rolls_a_die_for_each_six_points_through(showing, damage, count):
    fired = shot(Weapon("", 1, pips=2), Armor("", 5), method=Method.ADD_ON, effect=damage)
    (hit,) = landed(showing(*THORAX, 3, *[2] * count), fired)
    assert (hit.damage, len(hit.faces)) == (damage, count)


@pytest.mark.parametrize(
    ("effect", "optional", "count"), [(5, True, 2), (6, True, 3), (12, True, 3), (6, False, 2)]
)
def test_neither_pips_nor_effect_add_damage_but_for_the_optional_die(
    showing, effect, optional, count
):
    (hit,) = landed(showing(*THORAX, *[1] * count), shot("axe", effect=effect, effect_die=optional))
    assert (hit.dice, hit.harm) == (count, "graze")


@pytest.mark.parametrize(
    ("terms", "dm"),
    [
        ({"aim": "head"}, -2),
        ({"aim": "left_leg"}, -2),
        ({"aim": "face"}, -3),
        ({"aim": "face", "cover": 4}, -3),
        *(({"cover": step}, dm) for step, dm in enumerate((0, 0, -1, -2, -4))),
        ({"cover": body.cover_step("half", crouching=True)}, -2),
        ({"cover": 4, "risks_cover": True}, 0),
    ],
)
def test_called_shots_and_cover(terms, dm):
    assert sum(shots.attack_modifiers(shot("pistol", dm=0, **terms)).values()) == dm


def test_a_hit_on_cover_is_wasted_and_crouching_in_full_cover_is_safe(showing):
    assert harms(showing(*RIGHT_FOOT), shot("pistol", cover=1, risks_cover=True)) == ["missed"]
    assert (
        harms(showing(), shot("pistol", dm=20, cover=body.cover_step("full", crouching=True))) == []
    )


def test_an_attack_needs_eight(showing):
    flexible = Armor("", 30, traits=(ArmorTrait.FLEXIBLE,))
    assert harms(showing(3, 3), shot("pistol", flexible, dm=1)) == []
    assert harms(showing(3, 4, *SKULL), shot("pistol", flexible, dm=1)) == ["stopped"]


def test_the_death_timer_and_the_endurance_throws(showing):
    assert aftermath.start_dying(showing(1), {}) == Dying(0, conscious=False)
    assert aftermath.start_dying(showing(2, 4, 4), {"END": 1}) == Dying(2, conscious=False)
    assert aftermath.start_dying(showing(6, 4, 5), {"END": 1}) == Dying(6, conscious=True)
    assert not aftermath.carry_on(showing(2, 3), {}).succeeded
    assert aftermath.carry_on(showing(3, 3), {}).succeeded


def test_stabilizing_is_difficult_and_ends_with_the_timer(showing):
    assert aftermath.stabilize(showing(), Dying(0, conscious=False), {"medic": 20}) == []
    assert not aftermath.is_saved(
        aftermath.stabilize(showing(4, 5, 4, 5), Dying(3, conscious=False), {})
    )
    assert aftermath.is_saved(
        aftermath.stabilize(showing(4, 5, 5, 5), Dying(6, conscious=False), {})
    )
    assert aftermath.survival_chance(8) == pytest.approx(5 / 6)
    assert aftermath.survival_chance(-3) == 0


def test_every_roll_of_the_crew_hit_table():
    rows = [shipboard.crew_hit_for(roll) for roll in range(2, 13)]
    expected = [("none", 0)] * 3 + [("one", 2)] * 4 + [("one", 4)] * 2 + [("all", 2), ("all", 4)]
    assert [(row.victims, row.damage_dice) for row in rows] == expected
    assert [(row.victims, row.radiation_dice_x10_rads) for row in rows] == expected
