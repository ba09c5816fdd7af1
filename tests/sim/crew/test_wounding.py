"""Located wounds, from the hit through to the sickbay and succession."""

import pytest

from models.people import PersonPlace, people_aboard
from sim.core.units import DAY, HOUR
from sim.crew.wounding import Losses, Toll
from sim.people import duty
from sim.wounds.hits import Hit
from sim.wounds.shots import Harm, Method

GRAZE, SERIOUS, LETHAL = (Hit(harm, "thorax") for harm in (Harm.GRAZE, Harm.SERIOUS, Harm.LETHAL))
OUT_COLD = 1, 1
"""The END throw of someone who is dying."""


@pytest.fixture
def strike(game, load):
    """`strike((who, member, hit), ..., faces=...)` lands hits in one exchange."""

    def strike(*blows, faces=(1,)):
        load("hit", *faces)
        people = [game.person(who) for who, _, _ in blows]

        def land(universe):
            toll = Toll(universe, universe.dice("hit", 0), game.ship())
            for person, (_, member, hit) in zip(people, blows, strict=True):
                toll.take(person, member, [hit], Method.LOCATED)
            return toll.settle()

        losses = game.do(land)
        assert game.faults() == []
        return losses

    return strike


def sheet(game, who):
    return game.run(f"crew {who}")["crew"][0]


def to_heal(game, who):
    return [(each["severity"], each["points"]) for each in sheet(game, who)["injuries"]]


def modifiers(game, who):
    return duty.assignment(game.person(who), "EDU", "admin").modifiers


def test_each_serious_wound_is_minus_two_and_a_graze_is_nothing(game, strike):
    assert strike(("navigator", 0, GRAZE)) == Losses()
    assert "wounds" not in modifiers(game, "navigator")
    assert sheet(game, "navigator")["condition"] == "grazed"
    for dm in -2, -4:
        assert strike(("navigator", 0, SERIOUS)) == Losses(1, 0, (game.person("navigator").name,))
        assert modifiers(game, "navigator")["wounds"] == dm
    assert "thorax (serious, 6 to heal)" in " ".join(game.screen("crew navigator"))
    assert game.codes() == ["serious_wound"] * 2


def test_a_wound_reaches_a_real_roll(game, strike, fly, rolls):
    strike(("engineer", 0, SERIOUS))
    fly("Alpha Centauri A")
    assert rolls("jump_initiation")[0]["modifiers"]["wounds"] == -2


def test_a_graze_heals_on_duty_and_a_serious_wound_only_at_rest(game, strike):
    strike(("steward", 0, GRAZE), ("steward", 0, SERIOUS))
    game.advance(3 * DAY)
    assert to_heal(game, "steward") == [("serious", 6)]
    game.run("crew rest steward")
    game.advance(5 * DAY)
    assert to_heal(game, "steward") == [("serious", 1)]
    game.advance(DAY)
    assert sheet(game, "steward")["condition"] == "fit" and game.codes()[-1] == "healed"


@pytest.mark.parametrize(("face", "left"), [(4, 2), (6, 1)])
def test_first_aid_helps_but_cannot_close_a_serious_wound(game, strike, load, face, left):
    strike(("navigator", 0, SERIOUS))
    load("first aid", face)  # the steward's EDU 8 and Medicine 1, doubled for promptness
    game.teach("steward", medicine=1)
    game.set_person("steward", characteristics=game.person("steward").characteristics | {"EDU": 9})
    game.run("crew aid navigator")
    assert to_heal(game, "navigator") == [("serious", left)]


def test_hospital_heals_a_wound_at_the_usual_price(game, strike, spent):
    strike(("navigator", 0, SERIOUS))
    game.run("crew hospital navigator --yes")
    game.advance(DAY)
    assert to_heal(game, "navigator") == [("serious", 2)]  # 2 + END DM 0 + (Medical 3 - 1)
    game.advance(DAY)
    assert (sheet(game, "navigator")["place"], spent("medical")) == ("aboard", 30_000)


def test_the_stabilized_are_down_until_surgery_rouses_them(game, strike, load, rolls, spent):
    game.teach("engineer", medicine=4)
    strike(("navigator", 0, LETHAL), faces=(3, *OUT_COLD, 1, 1, 3, 3))
    assert game.codes() == ["stabilized"]
    assert rolls("stabilize")[0]["actor"] == game.person("engineer").name
    assert sheet(game, "navigator")["condition"] == "unconscious"
    assert not duty.is_fit(game.person("navigator"))

    load("surgery", 4)  # 8, with Medicine 4, EDU +1 and equipment, is Effect 6
    game.run("crew surgery navigator --yes")
    game.advance(6 * HOUR)
    assert (sheet(game, "navigator")["condition"], spent("medical")) == ("fit", 60_000)


def test_the_stabilized_come_round_with_no_care_at_all(game, strike):
    strike(("navigator", 0, LETHAL), faces=(2, *OUT_COLD, 6, 6))
    game.advance(5 * DAY)
    assert to_heal(game, "navigator") == [("critical", 7)]
    game.advance(DAY)
    assert to_heal(game, "navigator") == [("serious", 6)]


def test_a_medic_who_is_down_helps_only_themselves_and_only_while_conscious(game, strike, rolls):
    game.teach("steward", medicine=12)
    losses = strike(
        ("navigator", 0, LETHAL), ("steward", 0, LETHAL), faces=(2, *OUT_COLD, 1, 1, 2, 5, 5, 1, 1)
    )
    assert (losses.wounded, losses.killed) == (1, 1)
    assert game.codes() == ["not_saved", "died", "stabilized"]


def test_a_second_patient_is_minus_two(game, strike, rolls):
    game.teach("steward", medicine=12)
    strike(("navigator", 0, LETHAL), ("engineer", 0, LETHAL), faces=(2, *OUT_COLD, 1, 1))
    assert {roll["modifiers"].get("other patients") for roll in rolls("stabilize")} == {None, -2}


@pytest.mark.parametrize(("timer", "code"), [(1, "killed_outright"), (2, "not_saved")])
def test_a_captains_death_leads_to_succession(game, strike, timer, code):
    assert strike(("captain", 0, LETHAL), faces=(timer, 1, 1, 1, 1)) == Losses(0, 1, ("ada",))
    assert game.codes() == [code, "captain_died"]
    game.run("captain succeed Bo Quill --yes")
    assert (sheet(game, "captain")["name"], to_heal(game, "captain")) == ("Bo Quill", [])
    assert game.faults() == []


def test_a_team_loses_only_the_members_who_are_hit(game, strike):
    game.set_person("steward", strength=4, complement=4)
    losses = strike(("steward", 1, LETHAL), ("steward", 3, SERIOUS))
    team = game.person("steward")
    assert losses == Losses(1, 1, (team.name,)) and game.codes() == ["team_casualties"]
    assert (team.strength, [injury.member for injury in team.injuries]) == (3, [2])
    assert modifiers(game, "steward").keys() & {"wounds", "short team"} == {"short team"}
    game.advance(6 * DAY)
    assert to_heal(game, "steward") == []

    strike(*(("steward", member, SERIOUS) for member in range(3)))
    assert modifiers(game, "steward")["wounds"] == -2
    team = game.person("steward")
    assert strike(*(("steward", member, LETHAL) for member in range(3))).killed == 3
    assert game.codes()[-1] == "died" and type(team).get_by_id(team.id).place is PersonPlace.DEAD
    assert len(people_aboard(game.ship().id)) == 4
