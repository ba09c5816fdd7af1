"""Rulebook: Turns, initiative, and orders."""

import pytest

from sim.combat import orders, rules
from sim.combat.rules import Action
from sim.combat.vessel import Order, Status, computer_vessel
from tests.sim.combat.support import (
    ADJACENT,
    DISTANT,
    HIT,
    HULL,
    MEDIUM,
    MISS,
    SHORT,
    battle_of,
    hand,
    happened,
    play,
    vessel,
)

LASER = "pulse_laser"
LANDS = 2, HULL
"""The rolls after a hit by it: the least damage, and where."""


def needs(total, build, *given, before=()):
    """That the first shot hits on this total, and not on one less."""
    hit, missed = build(), build()
    play(hit, *given, rolls=(*before, total, *LANDS))
    play(missed, *given, rolls=(*before, total - 1))
    assert (happened(hit, "damaged"), happened(missed, "damaged")) == (1, 0)


@pytest.mark.parametrize(
    ("initiative", "reactions"),
    [(0, 1), (4, 1), (5, 2), (8, 2), (9, 3), (12, 3), (13, 4), (20, 4)],
)
def test_reactions_follow_initiative(initiative, reactions):
    assert rules.reactions_for(initiative) == reactions


@pytest.mark.parametrize(
    ("first", "second"),
    [({"initiative": 9, "thrust": 1}, {"initiative": 8}), ({"initiative": 9}, {"thrust": 2})],
)
def test_higher_initiative_and_then_higher_thrust_acts_first(first, second):
    frail = {"hull": 0, "structure": 1, "initiative": 9}
    battle = battle_of(vessel(LASER, **frail | second), vessel(LASER, **frail | first))
    play(battle, [Action.ATTACK], [Action.ATTACK], rolls=(HIT, *LANDS))
    assert [each.status for each in battle.vessels] == [Status.DESTROYED, Status.FIGHTING]


def test_a_full_tie_acts_together():
    battle = battle_of(*(vessel(LASER, hull=0, structure=1, initiative=9) for _ in range(2)))
    play(battle, [Action.ATTACK], [Action.ATTACK], rolls=(HIT, *LANDS) * 2)
    assert [each.status for each in battle.vessels] == [Status.DESTROYED] * 2


@pytest.mark.parametrize(("roll", "gain"), [(3, 0), (8, 0), (11, 3)])
def test_increase_initiative_adds_its_positive_effect_for_good(roll, gain):
    battle = battle_of(vessel(initiative=5), vessel())
    play(battle, [Action.INCREASE_INITIATIVE], rolls=[roll])
    play(battle)
    assert battle.vessels[0].initiative == 5 + gain


@pytest.mark.parametrize(
    ("action", "effect", "bonus"),
    [
        *(
            (a, *row)
            for a in (Action.LINE_UP_SHOT, Action.SENSOR_TARGETING)
            for row in ((-1, 0), (0, 1))
        ),
        *(
            (a, *row)
            for a in (Action.LINE_UP_SHOT, Action.SENSOR_TARGETING)
            for row in ((5, 1), (6, 2))
        ),
        *((Action.COORDINATE, *row) for row in ((-1, 0), (0, 1), (6, 1))),
    ],
)
def test_aids_to_an_attack(action, effect, bonus):
    def build():
        hands = [hand("gunner"), hand(rules.station_of(action), 2)]
        return battle_of(vessel(LASER, hands=hands), vessel())

    needs(8 - bonus, build, [Action.ATTACK, action], before=[6 + effect])


def test_the_aids_add_up_and_last_one_turn():
    battle = battle_of(vessel(LASER), vessel())
    aided = [Action.ATTACK, Action.COORDINATE, Action.LINE_UP_SHOT, Action.SENSOR_TARGETING]
    play(battle, aided, rolls=(8, 8, 8, 5, *LANDS))
    play(battle, [Action.ATTACK], rolls=[MISS])
    assert battle.vessels[1].hits == {"hull": 1}


@pytest.mark.parametrize(("effect", "penalty"), [(-1, 0), (0, 1), (5, 1), (6, 2)])
def test_evasive_maneuvers(effect, penalty):
    def build():
        return battle_of(vessel(dm=2), vessel(LASER))

    needs(8 + penalty, build, [Action.EVASIVE_MANEUVERS], [Action.ATTACK], before=[6 + effect])


@pytest.mark.parametrize(
    ("action", "bands"),
    [(Action.CLOSE_RANGE, -1), (Action.OPEN_RANGE, 1), (Action.BREAK_PURSUIT, 1)],
)
@pytest.mark.parametrize("roll", [7, 8, 12])
def test_a_move_is_one_band_on_success(action, bands, roll):
    battle = battle_of(vessel(), vessel())
    play(battle, [action], rolls=[roll])
    expected = SHORT + bands if roll > 7 else SHORT
    assert battle.vessels[0].ranges[1] == battle.vessels[1].ranges[0] == expected


@pytest.mark.parametrize("action", [Action.OPEN_RANGE, Action.BREAK_PURSUIT])
def test_opening_from_distant_withdraws(action):
    battle = battle_of(vessel(), vessel(), band=DISTANT - 1)
    for roll in (8, 7):
        play(battle, [action], rolls=[roll])
    assert not battle.is_over
    play(battle, [action], rolls=[8])
    assert battle.is_over
    assert battle.vessels[0].status is Status.WITHDRAWN


@pytest.mark.parametrize(("roll", "evidence"), [(7, []), (8, [1])])
def test_inspection_gives_evidence_only_on_success(roll, evidence):
    battle = battle_of(vessel(), vessel())
    play(battle, [Action.INSPECT_CONTACT], rolls=[roll])
    assert battle.vessels[0].inspected == evidence


@pytest.mark.parametrize(
    ("house_rules", "jamming", "total"), [(True, 10, 8), (True, 9, 7), (False, 12, 7)]
)
def test_electronic_warfare_breaks_a_lock_only_by_house_rule(house_rules, jamming, total):
    def build():
        return battle_of(vessel(), vessel(LASER), house_rules=house_rules)

    given = [Action.ELECTRONIC_WARFARE], [Action.SENSOR_TARGETING, Action.ATTACK]
    needs(total, build, *given, before=(jamming, 9))


@pytest.mark.parametrize(
    ("house_rules", "number", "roll", "gone"),
    [
        (True, 1, 6, True),
        (True, 2, 6, False),
        (True, 2, 7, True),
        (True, 4, 8, False),
        (False, 1, 12, False),
    ],
)
def test_a_prepared_jump_leaves_next_turn_only_by_house_rule(house_rules, number, roll, gone):
    battle = battle_of(vessel(jump_number=number), vessel(), house_rules=house_rules)
    play(battle, [Action.PREPARE_JUMP], rolls=[roll])
    assert not battle.is_over
    play(battle)
    assert (battle.vessels[0].status is Status.WITHDRAWN) == gone


def test_a_plot_is_no_use_once_the_jump_drive_is_disabled():
    battle = battle_of(vessel(jump_number=1), vessel())
    play(battle, [Action.PREPARE_JUMP], rolls=[12])
    battle.vessels[0].hits = {"jump_drive": 2}
    play(battle)
    assert not battle.is_over


@pytest.mark.parametrize(("effect", "repairs"), [(-1, 0), (0, 1), (2, 1), (3, 2), (5, 2), (6, 3)])
def test_damage_control_by_effect(effect, repairs):
    battle = battle_of(vessel(dm=2, hits={"power_plant": 2, "hold": 2}), vessel())
    play(battle, [Action.DAMAGE_CONTROL], rolls=[6 + effect])
    assert sum(battle.vessels[0].cover.values()) == repairs


def test_coverage_goes_in_the_rulebooks_order_and_removes_no_hit():
    names = "power_plant", "maneuver_drive", "jump_drive", "bridge", "sensors", "fuel", "hold"
    names += ("weapon_mount_1",)
    hits = dict.fromkeys(("hull", *reversed(names)), 1)
    battle = battle_of(me := vessel(LASER, hits=dict(hits)), vessel())
    for number in range(len(names)):
        leak = [1] if number < names.index("fuel") else []
        play(battle, [Action.DAMAGE_CONTROL], rolls=(8, *leak))
    assert (tuple(me.cover), me.hits) == (names, hits)
    assert orders.obstacle_to(battle, 0, 1, Action.DAMAGE_CONTROL) == "no_damage"


def test_escape_craft_abandon_the_command():
    battle = battle_of(vessel(), vessel())
    play(battle, [Action.LAUNCH_ESCAPE_CRAFT])
    assert (battle.vessels[0].status, battle.vessels[0].victor) == (Status.ABANDONED, 1)


def test_a_surrender_completes_only_when_it_is_accepted():
    battle = battle_of(vessel(), vessel())
    for _ in range(2):
        play(battle, [Action.OFFER_SURRENDER])
    assert not battle.is_over
    play(battle, [Action.OFFER_SURRENDER], [Action.ACCEPT_SURRENDER])
    assert (battle.vessels[0].status, battle.vessels[0].victor) == (Status.SURRENDERED, 1)


def test_an_offer_binds_for_one_turn():
    taken, lapsed = (battle_of(vessel(LASER), vessel()) for _ in range(2))
    for battle in (taken, lapsed):
        play(battle, [Action.OFFER_SURRENDER])
    play(taken, [Action.ATTACK, Action.OPEN_RANGE], [Action.ACCEPT_SURRENDER])
    assert taken.vessels[0].status is Status.SURRENDERED
    play(lapsed)
    assert orders.obstacle_to(lapsed, 1, 0, Action.ACCEPT_SURRENDER) == "no_offer"


@pytest.mark.parametrize(
    ("action", "fields", "band", "hitch"),
    [
        (Action.BOARD, {}, ADJACENT + 1, "not_adjacent"),
        (Action.CLOSE_RANGE, {}, ADJACENT, "adjacent"),
        (Action.ATTACK, {}, DISTANT, "no_weapon"),
        (Action.ACCEPT_SURRENDER, {}, SHORT, "no_offer"),
        (Action.PREPARE_JUMP, {}, SHORT, "no_jump"),
        (Action.OPEN_RANGE, {"maneuver_drive": 3}, SHORT, "thrust"),
        (Action.EVASIVE_MANEUVERS, {"power_plant": 3}, SHORT, "thrust"),
        (Action.ATTACK, {"power_plant": 3}, SHORT, "no_weapon"),
        (Action.LINE_UP_SHOT, {"bridge": 2}, SHORT, "bridge"),
        (Action.INSPECT_CONTACT, {"bridge": 2}, SHORT, "bridge"),
        (Action.SENSOR_TARGETING, {"sensors": 2}, SHORT, "sensors"),
        (Action.ATTACK, {"sensors": 2}, ADJACENT + 1, "no_weapon"),
    ],
)
def test_an_illegal_action_is_refused(action, fields, band, hitch):
    battle = battle_of(vessel(LASER, hits=fields), vessel(), band=band)
    with pytest.raises(orders.CannotNow) as refusal:
        orders.check(battle, 0, Order(1, (action,)))
    assert refusal.value.hitch == hitch


def test_each_hand_has_one_action_and_the_captain_fills_one_post():
    battle = battle_of(vessel(hands=[hand("captain", 3), hand("pilot", 1)]), vessel())
    watch = orders.check(battle, 0, Order(1, (Action.EVASIVE_MANEUVERS, Action.OPEN_RANGE)))
    assert watch.dms == {Action.EVASIVE_MANEUVERS: 1, Action.OPEN_RANGE: 3}
    with pytest.raises(orders.NoHandFree):
        orders.check(battle, 0, Order(1, (Action.OPEN_RANGE, Action.COORDINATE)))


def test_a_mount_needs_its_own_gunner():
    battle = battle_of(vessel("beam_laser", LASER, hands=[hand("gunner")]), vessel(), band=MEDIUM)
    assert orders.check(battle, 0, Order(1, (Action.ATTACK,))).gunners == {"weapon_mount_2": 0}


def test_the_conservative_order_withdraws_and_holds_its_fire():
    battle = battle_of(vessel(LASER, hits={"hold": 1}), vessel(), band=ADJACENT)
    assert {*orders.conservative(battle, 0).actions} == {
        Action.OPEN_RANGE,
        Action.EVASIVE_MANEUVERS,
        Action.ELECTRONIC_WARFARE,
        Action.DAMAGE_CONTROL,
    }
    battle.vessels[0].hits = {"maneuver_drive": 3}
    assert Action.ATTACK in orders.conservative(battle, 0).actions


def test_forty_turns_part_the_ships():
    battle = battle_of(computer_vessel("", 0, "orache", 0), vessel())
    while not battle.is_over:
        play(battle)
    assert battle.turn == 41


class TestThreeVessels:
    def test_closing_is_with_one_enemy_and_opening_is_from_all(self):
        battle = battle_of(me := vessel(), vessel(), vessel())
        play(battle, Order(2, (Action.CLOSE_RANGE,)), rolls=[8])
        assert me.ranges == {1: SHORT, 2: SHORT - 1}
        play(battle, [Action.OPEN_RANGE], rolls=[8])
        assert me.ranges == {1: SHORT + 1, 2: SHORT}

    def test_one_near_enemy_prevents_withdrawal(self):
        battle = battle_of(me := vessel(), vessel(), vessel(), band=DISTANT)
        play(battle, (), (), [Action.CLOSE_RANGE], rolls=[8])
        play(battle, [Action.OPEN_RANGE], rolls=[8])
        assert me.is_fighting

    def test_the_fight_outlasts_one_of_a_side(self):
        battle = battle_of(vessel(LASER), vessel(hull=0, structure=1), other := vessel())
        play(battle, [Action.ATTACK], rolls=(HIT, *LANDS))
        assert (battle.is_over, battle.enemies(0), other.hits) == (False, [2], {})

    def test_fire_passes_to_the_next_enemy_if_its_target_has_gone(self):
        battle = battle_of(vessel(LASER, initiative=2), vessel(), other := vessel())
        play(battle, Order(1, (Action.ATTACK,)), [Action.LAUNCH_ESCAPE_CRAFT], rolls=(HIT, *LANDS))
        assert other.hits == {"hull": 1}

    def test_a_late_arrival_opens_at_short_with_initiative_seven(self):
        battle = battle_of(vessel(), vessel(), band=DISTANT)
        battle.join(late := vessel(side=1))
        assert (late.initiative, late.ranges) == (7, {0: SHORT})
