from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from msgspec.structs import asdict

from sim.core.dice import Dice
from sim.wounds import hits, odds
from sim.wounds.gear import ARMOR, WEAPONS, Armor, Weapon, WeaponTrait
from sim.wounds.shots import Harm, Method, Shot


class Walked(Dice):
    """Follows one path through the tree of rolls, and notes the turnings that it passes."""

    def __init__(self, path, waiting):
        self.path, self.waiting, self.depth, self.chance = path, waiting, 0, Fraction(1)

    def below(self, bound):
        return self.pick(range(bound))

    def pick(self, choices):
        ways = list(Counter(choices).items())
        if self.depth == len(self.path):
            self.waiting += [(*self.path, other) for other in range(1, len(ways))]
            self.path += (0,)
        choice, count = ways[self.path[self.depth]]
        self.depth, self.chance = self.depth + 1, self.chance * count / len(choices)
        return choice


def enumerated(shot):
    """By really firing it, in every way that the dice can fall."""
    found, waiting = dict.fromkeys(Harm, 0), [()]
    while waiting:
        dice = Walked(waiting.pop(), waiting)
        harm = hits.worst(hit for attack in hits.fire(dice, shot) for hit in attack.hits)
        found[harm] += dice.chance
    return found


ONE, TWO = Weapon("", 1), Weapon("", 2)
VEST = (ARMOR["light_vest"],)
SHOTS = [
    Shot(WEAPONS["pistol"], (ARMOR["tactical_armor"], ARMOR["tactical_helmet"])),
    Shot(WEAPONS["fists"], (ARMOR["great_helm"],)),
    Shot(WEAPONS["dagger"], VEST, aim="torso", dm=6, effect_die=True),
    Shot(ONE, dm=0, cover=4),
    Shot(ONE, cover=2, risks_cover=True, wounded=("neck", "neck", "left_hand")),
    Shot(ONE, aim="torso", shots=3, wounded=("thorax",)),
    Shot(ONE, aim="thorax", shots=4),
    Shot(Weapon("", 2, traits=(WeaponTrait.BLAST,)), cover=4, wounded=("face", "left_hand")),
    Shot(Weapon("", 3, traits=(WeaponTrait.BLAST, WeaponTrait.MASSIVE)), VEST, Method.QUICK),
    Shot(TWO, method=Method.BEAST, size=1, dm=1),
    Shot(Weapon("", 1, pips=3), VEST, Method.ADD_ON, aim="thorax", dm=4),
    Shot(Weapon("", 3, pips=2), VEST, Method.ATTRITION, effect=7),
    Shot(TWO, cover=5),
]


@pytest.mark.parametrize("shot", SHOTS)
def test_the_odds_are_those_of_every_way_to_roll_it(shot):
    assert asdict(odds.odds(shot)) == pytest.approx(enumerated(shot), abs=1e-12)


def test_the_articles_example_is_lethal_three_times_in_four(game):
    found = game.run("wounds odds --dice 3 --armor 1 --location thorax", "guest")
    assert (found["lethal"], found["stopped"]) == (0.75, 0)
    assert (found["serious"], found["graze"]) == pytest.approx((8 / 36, 1 / 36), abs=1e-12)


def test_plain_odds_against_a_count_of_the_faces(game):
    for (name, lethal_on), dice, armor in product(
        (("skull", 3), ("thorax", 4), ("groin", 5), ("hand", 6)), range(1, 5), range(3)
    ):
        found = game.run(f"wounds odds --dice {dice} --armor {armor} --location {name}")
        tops = [
            max(faces, default=0) for faces in product(range(1, 7), repeat=max(0, dice - armor))
        ]
        counts = sum(top >= lethal_on for top in tops), sum(1 < top < lethal_on for top in tops)
        expected = [count / len(tops) for count in (*counts, tops.count(1), tops.count(0))]
        assert [found[k] for k in ("lethal", "serious", "graze", "stopped")] == pytest.approx(
            expected
        )


@pytest.mark.parametrize("method", [Method.LOCATED, Method.QUICK])
def test_one_die_kills_ten_times_in_36(method):
    assert odds.odds(Shot(ONE, method=method)).lethal == pytest.approx(10 / 36)


def test_a_shot_is_called_only_to_get_past_armor():
    assert odds.best_aim(Shot(TWO, dm=0)) is None
    visored = (Armor("", 24, ("torso", "arm", "leg", "skull", "neck")),)
    assert odds.best_aim(Shot(TWO, visored, dm=2)) == "face"


def test_a_trial_roll_repeats_by_its_seed_and_leaves_the_games_dice_alone(game):
    game.universe.dice = game.universe.stream = game.universe.secret = None
    first = game.run("wounds roll --weapon grenade")
    assert game.run(f"wounds roll --weapon grenade --seed {first['seed']}") == first


@pytest.mark.parametrize("variant", Method)
def test_every_result_of_a_trial_can_be_shown(game, variant):
    for seed, options in product(range(12), ("--dice 0", "--weapon grenade --dm +2 --medic 2")):
        lines = game.screen(f"wounds roll --variant {variant} {options} --seed {seed}")
        assert lines[-1].endswith(f"--seed {seed}")


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ("--variant quick --location head", "needs_locations"),
        ("--cover half --location leg", "aim_behind_cover"),
        ("--cover full --crouching --location face", "aim_behind_cover"),
        ("--blast --location head", "blast_unaimed"),
        ("--weapon grenade --shots 2", "one_shot_only"),
        ("--size 1", "only_for_beasts"),
        ("--dm -1 --effect 2", "effect_is_rolled"),
        ("--armor 0 --wearing plate", "armor_given_twice"),
    ],
)
def test_terms_that_contradict_each_other_are_refused(game, options, code):
    assert game.refused(f"wounds odds {options}")["code"] == code
    assert game.refused(f"wounds roll {options}")["code"] == code
