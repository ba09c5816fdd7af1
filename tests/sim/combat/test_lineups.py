"""The odds in a fight of several ships. `python -m bench lineups` has the full figures."""

import pytest

from sim.combat import controller, lineup
from sim.combat.rules import Action
from sim.combat.vessel import Objective, Order, build_of_class, computer_vessel
from tests.support import lineups


def line_up(ours, theirs, objective=Objective.DEFEAT):
    return lineups.LineUp(
        ours=ours, theirs=theirs, side=1, place=0, skill=1, initiative=7, objective=objective
    )


def test_each_friend_raises_the_odds_and_each_enemy_lowers_them():
    shapes = (1, 3), (1, 2), (2, 2), (2, 1)
    odds = [lineups.shown(line_up(("quillon",) * a, ("quillon",) * b)) for a, b in shapes]
    assert odds == sorted(odds)
    assert odds[0] < 0.1 < 0.9 < odds[-1]


def test_a_warship_is_more_help_than_a_merchant():
    merchant, warship = (
        lineups.shown(line_up(("quillon", friend), ("quillon", "quillon")))
        for friend in ("samphire", "fauchard")
    )
    assert merchant + 0.3 < warship


def test_the_odds_use_nothing_that_the_captain_cannot_know():
    plain, secretive = (lineups.opened(line_up(("quillon",), ("orache",) * 2), 0) for _ in range(2))
    for battle in (plain, secretive):
        battle.vessels[0].sensed[2] = 0
    for foe in secretive.vessels[1:]:
        foe.hands, foe.initiative = computer_vessel("", 0, "orache", 4).hands, 13
        foe.order, foe.objective = Order(0, (Action.BOARD,)), Objective.CAPTURE
        foe.sensed, foe.programs_down = {}, 1
    secretive.vessels[2].build = build_of_class("ricasso")
    assert (lineup.features(plain, 0) == lineup.features(secretive, 0)).all()
    assert controller.decide(plain, 0, 1) == controller.decide(secretive, 0, 1)


@pytest.mark.parametrize("theirs", [("skean",), ("fauchard", "fauchard")])
def test_the_odds_come_true(theirs):
    fight = line_up(("quillon", "quillon"), theirs)
    assert lineups.success_rate(fight, 12) == pytest.approx(lineups.shown(fight), abs=0.2)
