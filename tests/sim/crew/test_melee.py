import pytest

from models.people import people_aboard
from server.errors import Failure
from server.storage import settings
from sim.core.dice import Dice
from sim.core.universe import WoundRules
from sim.crew import melee
from sim.crew.melee import ComputerCrew, Losses


def heads(game, player="ada"):
    return sum(person.strength for person in people_aboard(game.ship(player).id))


def rounds(game, attackers, defenders, count=300):
    """The mean casualties of each side, when each wins half of the rounds."""
    results = [
        melee.boarding_round(game.universe, Dice(b"", n), attackers, defenders, n % 2 == 0)
        for n in range(count)
    ]
    return [sum(x.wounded + x.killed for x in side) / count for side in zip(*results, strict=True)]


def test_a_round_hurts_a_few_however_many_fight(game):
    for mean in rounds(game, ComputerCrew(500, 1, "pirate"), ComputerCrew(500, 1, "merchant")):
        assert 1 < mean < 3


def test_skill_and_kit_tell(game):
    green, veteran = rounds(game, ComputerCrew(9, 0, "pirate"), ComputerCrew(9, 3, "pirate"))
    assert green > 1.5 * veteran
    merchant, navy = rounds(game, ComputerCrew(9, 1, "merchant"), ComputerCrew(9, 1, "navy"))
    assert merchant > 1.2 * navy


def test_nobody_is_hurt_where_one_side_has_nobody(game):
    assert rounds(game, ComputerCrew(9, 3, "police"), ComputerCrew(0, 3, "navy"), 4) == [0, 0]
    assert melee.fighters(ComputerCrew(3, 0, "navy").after(Losses(1, 1))) == 1


def test_the_three_skills_count_by_a_house_rule(game):
    scores = dict.fromkeys(("STR", "DEX", "END", "INT", "EDU", "CHA"), 7) | {"STR": 9}
    game.set_person("steward", characteristics=scores, skills={"gun_combat": 5, "melee": 2})

    def dms():
        line = game.run("locker")["front_line"]
        assert line[-1]["name"] == "ada"
        return next((f["gun_dm"], f["melee_dm"]) for f in line if f["name"] == name)

    name = game.person("steward").name
    assert dms() == (5 - 2, 2 + 1 - 2)
    game.teach("steward", vacc_suit=0)
    assert dms() == (5, 2 + 1)
    game.set_rules(house_rules=False)
    assert dms() == (0, 1)


@pytest.mark.parametrize("rules", WoundRules)
def test_a_long_fight_between_players_accounts_for_everyone(game, rules):
    game.set_rules(wounds=rules)
    game.enlist("bob", "--career navy")
    located = False
    for turn in range(30):

        def fight(universe, turn=turn):
            dice, ours, theirs = universe.dice("fight", 0), game.ship(), game.ship("bob")
            hit = melee.crew_hit(universe, dice, theirs, radiation=turn % 3 == 0)
            return hit, *melee.boarding_round(universe, dice, ours, theirs, turn % 4 > 0)

        before = heads(game), heads(game, "bob")
        hit, ours, theirs = game.do(fight)
        after = heads(game) + ours.killed, heads(game, "bob") + theirs.killed + hit.killed
        assert after == before
        assert melee.fighters(game.ship("bob")) <= heads(game, "bob")
        assert bool(ours.names) == bool(ours.wounded + ours.killed)
        located |= any(person.injuries for person in people_aboard(game.ship("bob").id))
    assert located is (rules is not WoundRules.ATTRITION)
    game.advance(30 * 86400)
    assert game.faults() == []


def hit_crew(game, load, *faces, radiation=False):
    load("hit", *faces)
    return game.do(lambda u: melee.crew_hit(u, u.dice("hit", 0), game.ship(), radiation))


def points_lost(game):
    return [sum(person["wounds"].values()) for person in game.run("crew")["crew"]]


def test_a_crew_hit_is_attrition_by_default(game, load):
    assert hit_crew(game, load, 2, 2) == Losses()
    assert hit_crew(game, load, 2, 3, 1, 1, 4, 5) == Losses(1, 0, ("ada",))
    assert points_lost(game) == [9, 0, 0, 0, 0] and game.codes() == ["took_damage"]
    assert hit_crew(game, load, 5, 6, *[1] * 15).wounded == 5
    assert points_lost(game) == [11, 2, 2, 2, 2]
    assert not any(person["injuries"] for person in game.run("crew")["crew"])


@pytest.mark.parametrize("rules", [WoundRules.DEFAULT, WoundRules.LOCATED])
def test_radiation_has_no_location(game, load, rules):
    game.set_rules(wounds=rules)
    hit_crew(game, load, 6, radiation=True)
    assert points_lost(game) == [12] * 5
    assert {notice.report.facts["rads"] for notice in game.notices} == {240}


def test_the_setting_gives_a_crew_hit_a_location(game, load):
    game.set_rules(wounds=WoundRules.LOCATED)
    hit_crew(game, load, 2, 3, 1, 1, 36, 2, 2)
    (wound,) = game.run("captain")["captain"]["injuries"]
    assert (wound["location"], wound["severity"], sum(points_lost(game))) == ("skull", "serious", 0)


def test_the_setting_is_read_and_checked(tmp_path):
    path, template = tmp_path / "settings.toml", settings.TEMPLATE.read_text()
    path.write_text(template.replace('#wounds = "default"', 'wounds = "add_on"'))
    assert settings.read_settings(path).wounds is WoundRules.ADD_ON
    path.write_text('wounds = "gory"')
    with pytest.raises(Failure):
        settings.read_settings(path)
