"""Rulebook: Creating a command."""

from collections import Counter

import pytest

from sim.estate import choices
from sim.people.traits import JACK, ROLES, SKILL_NAMES
from sim.ships.construction import crew

CAREERS = ["trader", "privateer", "navy"]


@pytest.fixture
def guest(new_game):
    game = new_game()
    game.run("register")
    return game


@pytest.mark.parametrize("career", CAREERS)
def test_the_defaults_are_legal_choices(guest, career):
    captain = guest.run(f"captain create --career {career} --yes")["captain"]
    scores = captain["characteristics"].values()
    assert (len(scores), sum(scores)) == (6, 54)
    assert all(2 <= score <= 12 for score in scores)
    assert Counter(captain["skills"].values()) == {2: 3, 1: 6, 0: 3}
    assert captain["training"] in captain["skills"].keys() - {"jack_of_all_trades"}
    assert guest.faults() == []


def test_every_choice_can_be_made(guest):
    guest.run(
        "captain create Ada Quill --ship Kestrel --endurance --scores 2,12,12,12,12,4 "
        "--level2 broker,jack,admin --level1 melee,recon,stealth,advocate,carouse,medicine "
        "--level0 mechanic,persuade,computer --train melee "
        '--crew "navigator=Bo Li" --crew-train navigator=recon --yes'
    )
    captain = guest.run("captain")["captain"]
    assert list(captain["characteristics"].values()) == [2, 12, 12, 12, 12, 4]
    assert (captain["name"], captain["training"]) == ("Ada Quill", "melee")
    assert (captain["skills"]["jack_of_all_trades"], captain["skills"]["computer"]) == (2, 0)
    (navigator,) = guest.run("crew Bo Li")["crew"]
    assert (navigator["role"], navigator["training"]) == ("navigator", "recon")


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ("--scores 9,9,9,9,9,8", "bad_characteristics"),
        ("--scores 9,9,9,9,9,10", "bad_characteristics"),
        ("--scores 12,12,12,12,6", "bad_characteristics"),
        ("--scores 13,9,9,9,9,5", "bad_value"),
        ("--scores 1,12,12,12,12,5", "bad_value"),
        ("--level2 broker,admin", "wrong_skill_count"),
        ("--level2 broker,admin,melee --level0 broker,recon,stealth", "skill_repeated"),
        ("--level0 jack,recon,stealth", "jack_at_level_zero"),
        ("--level2 jack,admin,melee --train jack", "cannot_train"),
        ("--train gunner_screens", "cannot_train"),
        ("--crew-train navigator=melee", "cannot_train"),
        ("--crew marine=Bo", "no_such_position"),
        ("--ship ...", "bad_name"),
    ],
)
def test_an_illegal_choice_creates_nothing(guest, options, code):
    assert guest.refused(f"captain create --yes {options}")["code"] == code
    assert guest.refused("status")["code"] == "no_captain"


def test_nothing_exists_before_the_final_confirmation(guest):
    assert guest.refused("captain create")["code"] == "confirm"
    assert guest.refused("status")["code"] == "no_captain"


def test_the_endurance_refit_moves_ten_tons_from_hold_to_tanks(guest):
    plain = guest.run("captain create --preview")["offer"]
    guest.run("captain create --endurance --yes")
    status = guest.run("status")
    assert status["cargo_capacity_millitons"] == plain["cargo_millitons"] - 10_000
    assert status["fuel_millitons"] == plain["fuel_millitons"] + 10_000


def test_every_role_has_a_package_of_the_stated_shape():
    assert set(ROLES) == set(crew.ROLES)
    for package in ROLES.values():
        assert sorted(package.characteristics.values()) == [6, 7, 8, 8, 9, 10]
        assert Counter(package.skills.values()) == {2: 2, 1: 4, 0: 3}
        assert package.skills.keys() <= SKILL_NAMES.keys()


@pytest.mark.parametrize(
    ("career", "salary", "share"), [("trader", 1000, 0), ("privateer", 1000, 5), ("navy", 0, 0)]
)
def test_crew_terms_follow_the_career(guest, career, salary, share):
    offer = guest.run(f"captain create --career {career} --yes")["offer"]
    _, *hands = guest.run("crew")["crew"]
    assert [hand["salary_credits"] for hand in hands] == [salary * h["positions"] for h in hands]
    assert offer["crew_prize_share_percent"] == share
    assert 1 + sum(hand["positions"] for hand in hands) == offer["positions"]


def test_a_trader_begins_with_a_fifth_of_the_ship(guest):
    offer = guest.run("captain create --yes")["offer"]
    assert guest.run("accounts")["principal_credits"] * 5 == offer["price_credits"] * 4


@pytest.mark.parametrize("career", CAREERS)
@pytest.mark.parametrize("level", choices.SKILLS_AT_LEVEL)
def test_any_number_of_the_usual_skills_at_one_level(career, level):
    usual = [skill for skill in choices.skills(career, {}) if skill != JACK]
    for count in range(1, len(usual) + 1):
        if count == choices.SKILLS_AT_LEVEL[level]:
            assert len(choices.skills(career, {level: usual[:count]})) == 12
        else:
            with pytest.raises(choices.WrongSkillCount):
                choices.skills(career, {level: usual[:count]})
