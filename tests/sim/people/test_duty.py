"""Rulebook: Tasks; Watches, condition, and morale; Skill training."""

import pytest

from models.people import ServiceTerms
from sim.people import duty, morale, training


def piloting(person):
    return duty.assignment(person, "DEX", "pilot_spacecraft").dm


def test_injury_changes_the_characteristic_and_fatigue_is_a_further_minus_2(someone):
    assert [piloting(someone(wounds={"DEX": lost})) for lost in (1, 2, 5)] == [3, 2, 1]
    assert piloting(someone(wounds={"DEX": 2}, fatigue=1)) == 0


def test_fatigue_2_incapacitates(someone):
    assert [duty.is_fit(someone(fatigue=n)) for n in (0, 1, 2)] == [True, True, False]


def test_a_short_team_is_minus_1_and_minus_2_below_half(someone):
    assert [piloting(someone(strength=n, complement=4)) for n in (4, 3, 2, 1)] == [3, 2, 2, 1]


@pytest.mark.parametrize(
    ("levels", "mood", "dm"),
    [
        ((100, 60), "steady", 0),
        ((59, 40), "uneasy", 0),
        ((39, 20), "disaffected", -1),
        ((19, 1), "defiant", -2),
        ((0,), "broken", -2),
    ],
)
def test_morale_bands(someone, levels, mood, dm):
    for level in levels:
        assert (morale.mood(level), piloting(someone(morale=level))) == (mood, 3 + dm)


def test_an_emergency_takes_the_best_fit_person_whatever_their_morale(someone):
    people = [
        someone(name="Spent", skills={"medicine": 4}, fatigue=2),
        someone(name="Out", skills={"medicine": 4}, wounds={"END": 8, "STR": 6}),
        someone(name="Sour", skills={"medicine": 1}, morale=0, duties=()),
        someone(name="Keen", skills={"medicine": 0}),
    ]
    best = duty.in_emergency(people, "EDU", "medicine")
    assert (best.name, best.dm) == ("Sour", 2)
    with pytest.raises(duty.NobodyFit):
        duty.in_emergency(people[:2], "EDU", "medicine")


def test_morale_stays_within_0_and_100(someone):
    low, high = someone(morale=4), someone(morale=98)
    morale.shift(low, -10)
    morale.shift(high, 5)
    assert (low.morale, high.morale) == (0, 100)


def test_the_chance_to_quit_is_20_less_morale_percent(someone):
    percents = [
        morale.quit_chance(someone(morale=n, loyalty=0), house_rules=False) / 100
        for n in (20, 19, 0)
    ]
    assert percents == [0, 1, 20]
    for terms in ServiceTerms.SUPPLIED, ServiceTerms.CAPTAIN:
        assert morale.quit_chance(someone(morale=0, terms=terms), house_rules=False) == 0


def test_by_house_rule_loyalty_scales_the_chance_to_quit(someone):
    percents = [
        morale.quit_chance(someone(morale=10, loyalty=n), house_rules=True) / 100
        for n in (0, 50, 100)
    ]
    assert percents == [15, 10, 5]


def test_training_takes_skill_total_plus_the_desired_level_in_weeks():
    skills = {"admin": 2, "broker": 1, "jack_of_all_trades": 1, "recon": 0}
    weeks = [training.training_weeks(skills, s) for s in ("admin", "broker", "recon", "melee")]
    assert weeks == [7, 6, 5, 4]
    assert training.training_weeks({"recon": 0}, "melee") == 1
