"""Rulebook: "Assignments must cover the positions an operation requires."

The privateer's Quillon has one pilot and two engineers. The navy's Lychgate has two and three.
"""

import pytest

from models.people import Person, ServiceTerms
from sim.crew import complement
from sim.estate import starters
from sim.ships.catalogue import all_ships
from tests.sim.advice.test_rescue import NO_FUEL, beggar, check_rescued
from tests.sim.estate.support import NEAR, load_dice
from tests.support.stranding import lose_people, put


@pytest.fixture
def game(new_game):
    game = new_game()
    game.enlist(options="--career privateer")
    return game


def leave_the_captain_alone(game):
    lose_people(game, lambda person: person.terms is not ServiceTerms.CAPTAIN, "gone")
    game.run("crew assign captain pilot,navigator,engineer")


@pytest.mark.parametrize("line", [f"go {NEAR}", "go Sol --at Neptune"])
def test_one_person_cannot_fill_two_engineers_positions(game, line):
    leave_the_captain_alone(game)
    error = game.refused(f"{line} --preview")
    assert (error["code"], error["vacancies"]) == ("short_handed", {"engineer": 1})
    assert "short of 1 engineer" in error["message"]
    assert [alert["code"] for alert in game.run("status")["alerts"]] == ["needs_crew"]


def test_anyone_can_stand_in_and_a_team_can_be_reinforced(game):
    game.set_person("engineer", strength=1)
    assert game.run("crew")["vacancies"] == {"engineer": 1}
    ways = {way["id"]: way["command"] for way in game.run("rescue")["exits"]}
    saved = game.saved()
    for way in ("assign", "reinforce"):
        game.restore(saved)
        game.run(ways[way])
        game.run(f"go {NEAR} --preview")


def test_a_casualty_under_way_costs_a_dm_and_holds_the_ship_only_at_its_next_berth(game):
    load_dice(game, "jump initiation", 6)
    load_dice(game, "jump", 6)
    game.run(f"go {NEAR} --yes")
    game.set_person("engineer", strength=1, complement=1)
    game.run("wait docked")
    (roll,) = (r for r in game.run("why 100")["rolls"] if r["rule"] == "jump_initiation")
    assert dict(roll["modifiers"])["short team"] == -1
    assert game.refused("go Sol --preview")["code"] == "short_handed"


def test_a_port_with_no_hiring_hall_asks_only_for_those_aboard(game):
    put(game, NO_FUEL)
    game.set_person("engineer", strength=1)
    assert game.refused("go Sol --preview")["code"] == "short_handed"
    leave_the_captain_alone(game)
    game.run("go Sol --preview")


@pytest.mark.parametrize("fate", ["gone", "unconscious"])
def test_rescue_frees_a_lone_captain_with_no_cash(game, fate):
    lose_people(game, lambda person: person.terms is not ServiceTerms.CAPTAIN, fate)
    game.run("crew assign captain pilot,navigator,engineer")
    beggar(game)
    assert check_rescued(game)[0] == "rescue call relief"


def test_previews_say_who_would_be_missing(game):
    assert game.run("crew discharge engineer --preview")["vacancies"] == {"engineer": 2}
    assert game.run("crew discharge marine --preview")["vacancies"] == {}
    game.set_cash(10**10)
    order = game.run("ship commission Lychgate --preview")
    assert order["vacancies"] == {"pilot": 1, "engineer": 1}


def test_every_class_can_leave_with_its_usual_crew():
    for each in all_ships():
        captains_role, others = starters.split_positions(each.spec)
        teams = [(captains_role, 1), *others.items()]
        people = [Person(duties=(role,), strength=count) for role, count in teams]
        assert complement.vacancies(each.spec, people) == {}, each.id
