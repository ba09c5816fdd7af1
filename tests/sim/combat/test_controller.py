"""Rulebook: Default and automated control. `python -m bench duels` has the full figures."""

import pytest

from models.ships import USUAL_THRESHOLD
from sim.combat import beliefs, controller, orders, projection
from sim.combat.rules import Action
from sim.combat.vessel import (
    IDENTIFIED,
    USUAL_HOPE,
    Objective,
    Order,
    Status,
    computer_vessel,
)
from tests.support import duels

RUNNING = {Action.OPEN_RANGE, Action.BREAK_PURSUIT}


def facing(own, *others, sensed=IDENTIFIED, house_rules=True, **fields):
    """A player's ship, which was attacked."""
    me = computer_vessel("Us", 1, own, 1)
    foes = [computer_vessel("Them", 0, each, 1) for each in others]
    battle = duels.new_battle(0, me, *foes, house_rules=house_rules)
    me.sensed = dict.fromkeys(me.sensed, sensed)
    for field in ({"threshold": USUAL_THRESHOLD, "least_hope": USUAL_HOPE} | fields).items():
        setattr(me, *field)
    return battle


def decided(battle):
    return controller.decide(battle, 0, seed=1)


def test_it_tests_eight_of_at_most_64_orders_against_256_plays_of_three_rounds(monkeypatch):
    battle, shapes = facing("quillon", "skean", jump_number=1, hits={"hold": 1}), []
    take = projection._State.take
    monkeypatch.setattr(
        projection._State, "take", lambda *args: shapes.append(args[1].shape) or take(*args)
    )
    decided(battle)
    assert 8 < len(set(controller.candidates(battle, 0, 1))) <= 64
    assert shapes == [(8, 256)] * 3 * 2


def test_it_pursues_at_its_threshold_and_withdraws_below_it():
    chance = round(100 * decided(facing("quillon", "quillon")).win)
    bold, wary = (decided(facing("quillon", "quillon", threshold=chance + n)) for n in (0, 1))
    assert (bold.pursues, wary.pursues) == (True, False)
    assert Action.ATTACK in bold.order.actions
    assert Action.BREAK_PURSUIT not in bold.order.actions
    assert {*wary.order.actions} >= RUNNING


def test_told_to_escape_it_runs_from_anything():
    assert {
        *decided(facing("fauchard", "dulse", objective=Objective.ESCAPE)).order.actions
    } & RUNNING


def test_it_surrenders_only_when_escape_is_infeasible_and_abandons_if_that_is_ignored():
    assert Action.OFFER_SURRENDER not in decided(facing("samphire", "quillon")).order.actions
    wreck = {"maneuver_drive": 3, "hull": 4}
    offer = decided(facing("samphire", "fauchard", hits=wreck)).order.actions
    assert Action.OFFER_SURRENDER in offer
    assert Action.ATTACK not in offer
    ignored = decided(facing("samphire", "fauchard", hits=wreck, offered_surrender=2))
    assert Action.LAUNCH_ESCAPE_CRAFT in ignored.order.actions


def test_it_does_not_yield_to_a_stranger_that_has_yet_to_hit_it():
    bluffed, hit = (
        facing("samphire", "orache", sensed=0, least_hope=100, struck=n) for n in (0, 1)
    )
    assert Action.OFFER_SURRENDER not in decided(bluffed).order.actions
    assert Action.OFFER_SURRENDER in decided(hit).order.actions


@pytest.mark.parametrize("objective", Objective)
def test_it_takes_a_surrender_whatever_it_fights_for(objective):
    battle = facing("samphire", "quillon", objective=objective)
    battle.vessels[1].offered_surrender = 1
    assert Action.ACCEPT_SURRENDER in decided(battle).order.actions


def test_a_second_enemy_lowers_its_chances():
    one, two = decided(facing("quillon", "skean")), decided(facing("quillon", "skean", "skean"))
    assert two.win < one.win


def test_without_house_rules_it_wastes_no_hand_on_what_has_no_effect():
    battle = facing("samphire", "quillon", house_rules=False, jump_number=1)
    wanted = {action for order in controller.candidates(battle, 0, 1) for action in order.actions}
    assert not wanted & {Action.PREPARE_JUMP, Action.ELECTRONIC_WARFARE}


def test_it_cannot_see_an_enemys_crew_stores_repairs_or_order():
    plain, secretive = facing("quillon", "skean"), facing("quillon", "skean")
    foe = secretive.vessels[1]
    foe.hands, foe.ammunition, foe.casualties = computer_vessel("", 0, "skean", 4).hands, {}, 3
    foe.order, foe.threshold, foe.cover = Order(0, (Action.BOARD,)), 0, {"hold": 1}
    assert decided(plain) == decided(secretive)


@pytest.mark.parametrize("sensed", [0, beliefs.APPROXIMATE])
def test_it_cannot_tell_unidentified_enemies_apart(sensed):
    weak, strong = (facing("quillon", each, sensed=sensed) for each in ("orache", "ricasso"))
    strong.vessels[1].hits = {"power_plant": 2}
    assert decided(weak) == decided(strong)


def test_an_unknown_attacker_is_taken_to_be_no_weaker():
    battle = facing("quillon", "orache", sensed=0)
    assert beliefs.as_seen(battle, 0, 1).build.power >= battle.vessels[0].build.power


@pytest.mark.parametrize("house_rules", [True, False])
def test_every_order_is_legal_in_a_fight_of_five(house_rules, monkeypatch):
    resolve, checked = duels.turn.resolve, []

    def checking(battle, dice):
        fighting = (i for i, each in enumerate(battle.vessels) if each.is_fighting)
        checked.extend(orders.check(battle, i, battle.vessels[i].order) for i in fighting)
        return resolve(battle, dice)

    monkeypatch.setattr(duels.turn, "resolve", checking)
    names = "enceinte", "acropolis", "gannet", "tenaille", "samphire"
    vessels = (computer_vessel(name, n % 2, name, 1) for n, name in enumerate(names))
    duels.fought(duels.new_battle(1, *vessels, house_rules=house_rules), 1)
    assert len(checked) > len(names)


def test_it_beats_the_conservative_order():
    def score(conservative):
        battles = (duels.matched(seed, Objective.DEFEAT, USUAL_THRESHOLD) for seed in range(20))
        fought = [duels.fought(each, seed, conservative) for seed, each in enumerate(battles)]
        return sum(each.won for each in fought), sum(each.kept for each in fought)

    won, kept = score(conservative=False)
    won_by_default, kept_by_default = score(conservative=True)
    assert won > won_by_default
    assert won + kept > won_by_default + kept_by_default


def test_its_estimates_come_true():
    fought = [duels.to_the_end(seed, Objective.DEFEAT) for seed in range(40)]
    unlikely, likely = duels.reliability(fought, bins=2).values()
    for _, said, came_true in (unlikely, likely):
        assert came_true == pytest.approx(said, abs=0.15)


def test_a_well_armed_ship_usually_takes_a_merchant():
    ends = [duels.fought(duels.raid(seed), seed).battle.vessels[1].status for seed in range(15)]
    assert ends.count(Status.SURRENDERED) + ends.count(Status.CAPTURED) > len(ends) / 2


@pytest.mark.parametrize(("sign", "value"), [("fleeing", True), ("offered_surrender", 1)])
def test_one_enemy_that_gives_up_is_not_the_whole_side(sign, value):
    battle = facing("quillon", "quillon", "quillon")
    battle.turn = 3
    first, second = (battle.vessels[each] for each in battle.enemies(0))
    setattr(first, sign, value)
    one = controller.decide(battle, 0, 1).win
    setattr(second, sign, value)
    assert one < controller.decide(battle, 0, 1).win
