"""What a captain is told of a fight: its dice in `why`, and its log in time order."""

import pytest

from shell.display import Display
from shell.wording import combat_log
from shell.wording.rolls import RULES
from sim.combat.fittings import Fittings
from sim.combat.rules import TASKS, Action
from sim.combat.vessel import IDENTIFIED, ROLLS_KEPT, computer_vessel
from tests.sim.combat.support import HIT, HULL, MISS, battle_of, play, vessel

FIRE = [Action.ATTACK]


def told(battle, index):
    return [f"{row.vessel} {row.text}" for row in combat_log.whole_log(battle, index)]


def test_the_log_follows_the_order_of_initiative():
    battle = battle_of(vessel("pulse_laser", name="Hawk"), vessel("pulse_laser"))
    play(battle, FIRE, [Action.EVASIVE_MANEUVERS, *FIRE], rolls=[HIT, 2, HULL, HIT, HIT, 2, HULL])
    assert told(battle, 1) == [
        "Hawk fired 1 shot",
        "You took 1 hit (hull), evaded, fired 1 shot",
        "Hawk took 1 hit",
    ]


def test_a_ship_is_destroyed_after_the_shot_and_its_hits():
    wreck = vessel(name="Hulk", structure=1, hits={"hull": 20})
    battle = battle_of(vessel("pulse_laser"), wreck)
    play(battle, [Action.LINE_UP_SHOT, *FIRE], rolls=[HIT, HIT, 2, HULL])
    assert told(battle, 0) == ["You lined up, fired 1 shot", "Hulk took 1 hit, was destroyed"]


@pytest.mark.parametrize(
    ("sensed", "attack", "damage"),
    [
        (0, {"crew": 1, "evasion": -1}, {}),
        (IDENTIFIED, {"crew": 1, "Evade program": -1}, {"armor": -2, "reflec": -3}),
    ],
)
def test_each_captain_keeps_only_their_own_side_of_a_shot(sensed, attack, damage):
    me = vessel("pulse_laser", dm=1, sensed={1: sensed})
    foe = vessel(armor=2, fittings=Fittings(evade=1, reflec=1))
    play(battle_of(me, foe), FIRE, rolls=[HIT, 6, HULL])
    assert [(roll.rule, sum(roll.faces), roll.modifiers) for roll in me.rolls] == [
        ("attack", HIT, attack),
        ("damage_dealt", 6, damage),
    ]
    assert [(roll.rule, roll.modifiers, roll.outcome) for roll in foe.rolls] == [
        ("damage_taken", {"armor": -2, "reflec": -3}, "1 hit"),
        ("hit_location", {}, "hull"),
    ]


def test_only_a_players_latest_rolls_are_kept():
    me, foe = vessel(*["pulse_laser"] * 60), computer_vessel("", 1, "samphire", 0)
    battle = battle_of(me, foe)
    for _ in range(2):
        play(battle, FIRE, [Action.COORDINATE], rolls=[MISS] * 61)
    assert (len(me.rolls), me.rolls[-1].turn, foe.rolls) == (ROLLS_KEPT, 2, [])


def test_every_task_of_a_fight_is_explained():
    rolled = {name for name, task in TASKS.items() if task.skill}
    assert rolled - RULES.keys() == {"attack_turret", "attack_bay", "board"}


def test_why_shows_the_last_turn_of_a_fight(game):
    game.run("drill bodkin")
    (first,) = game.run("why")["rolls"]
    assert (first["rule"], first["total"]) == ("initiative", game.run("combat")["initiative"])
    for _ in range(2):
        game.run("act hold fire evade close")
        game.run("wait")
    turn, everything = game.run("why")["rolls"], game.run("why 100")["rolls"]
    assert {"evasive_maneuvers", "close_range", "attack"} <= {roll["rule"] for roll in turn}
    assert len({roll["time"] for roll in turn}) == 1
    assert everything[-len(turn) :] == turn != everything
    assert game.run("why 1")["rolls"] == turn[-1:]
    assert max(map(len, game.screen("why 100", "ada", Display(columns=40)))) < 40
