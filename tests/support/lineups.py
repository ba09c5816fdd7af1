"""Seeded fights of several catalogue ships, with no universe. For the benchmarks and the tests."""

from msgspec import Struct
from msgspec.structs import replace

from sim.combat import beliefs, calibration, controller, lineup, orders, turn
from sim.combat.rules import Action
from sim.combat.vessel import (
    IDENTIFIED,
    USUAL_HOPE,
    Objective,
    Status,
    build_of_class,
    computer_vessel,
)
from sim.ships.catalogue import catalogue_ship
from tests.support import duels

SHAPES = (2, 1), (1, 2), (2, 2), (1, 3), (3, 1), (2, 3)
"""The number of ships on the captain's side, and against it."""
MOST_ODDS = 3
_ALWAYS = Action.ACCEPT_SURRENDER, Action.DAMAGE_CONTROL


class LineUp(Struct, frozen=True):
    """What a captain knows as a fight opens. Their own class comes first in `ours`."""

    ours: tuple[str, ...]
    theirs: tuple[str, ...]
    side: int
    place: int
    """The captain's index in the battle, which decides whom the enemy fires on first."""
    skill: int
    initiative: int
    objective: Objective

    def __str__(self):
        verb = "attacked by" if self.side else "attacking"
        return f"{'+'.join(self.ours)} {verb} {'+'.join(self.theirs)}, to {self.objective}"


def drawn(seed):
    """Return a line-up in which each ship is within a factor of three of the captain's power.

    The attacking side has only fighting ships, unless the captain's is an armed merchant.
    """
    dice, (friends, enemies) = duels.dice_for("line-up", seed), SHAPES[seed % len(SHAPES)]
    objective, side = dice.pick(list(Objective)), dice.below(2)
    unarmed_too = side and objective is Objective.ESCAPE
    own = dice.pick([s for s in duels.SHIPS if unarmed_too or build_of_class(s.id).mounts])
    power = build_of_class(own.id).power
    near = [
        s for s in duels.SHIPS if 1 / MOST_ODDS <= build_of_class(s.id).power / power <= MOST_ODDS
    ]
    fighting = [s for s in near if s.line in duels.AIMS] or near
    ours = [dice.pick(dice.pick((near, fighting)) if side else fighting) for _ in range(1, friends)]
    theirs = [dice.pick(fighting if side else dice.pick((near, fighting))) for _ in range(enemies)]
    return LineUp(
        ours=tuple(ship.id for ship in (own, *ours)),
        theirs=tuple(ship.id for ship in theirs),
        side=side,
        place=dice.below(friends),
        skill=dice.between(0, 3),
        initiative=dice.roll(2),
        objective=objective,
    )


def _background(class_id, side, dice):
    """Return a ship whose crew's skill and objective are drawn as the game's traffic draws them."""
    aim = duels.AIMS.get(catalogue_ship(class_id).line, Objective.ESCAPE)
    vessel = computer_vessel(class_id, side, class_id, dice.below(2) + (aim is Objective.DEFEAT))
    vessel.objective = aim if side or aim is not Objective.ESCAPE else Objective.DEFEAT
    vessel.claims = class_id if side and aim is not Objective.CAPTURE else ""
    return vessel


def opened(line_up, seed, identified=True):
    """Return the battle, with all that the captain cannot know drawn afresh from the seed.

    That is the other crews' skill, their initiative and what their sensors show.
    """
    dice, side = duels.dice_for("hidden", seed), line_up.side
    me = computer_vessel("Us", side, line_up.ours[0], line_up.skill)
    me.objective, me.threshold, me.least_hope = line_up.objective, 0, USUAL_HOPE
    me.claims = line_up.ours[0] if side else ""
    ours = [_background(each, side, dice) for each in line_up.ours[1:]]
    ours.insert(line_up.place, me)
    theirs = [_background(each, 1 - side, dice) for each in line_up.theirs]
    battle = duels.new_battle(seed, *ours, *theirs)
    me.initiative = line_up.initiative
    if identified:
        me.sensed = dict.fromkeys(me.sensed, IDENTIFIED)
    return battle


def succeeded(battle, index, objective):
    """Return whether a vessel gained an objective, in a battle that it has finished."""
    me = battle.vessels[index]
    won = me.is_fighting and not battle.enemies(index)
    took = won and any(battle.vessels[other].status in duels.TAKEN for other in me.ranges)
    kept = me.status in (Status.FIGHTING, Status.WITHDRAWN)
    return {Objective.DEFEAT: won, Objective.CAPTURE: took, Objective.ESCAPE: kept}[objective]


def _appraisal(battle, index, seed, earlier):
    """Return the controller's appraisal, or one in `earlier` from a like position.

    Projecting orders is most of a fight's cost. The odds, and so the choice between fighting,
    running and yielding, are never reused.
    """
    luck = duels.dice_for("projection", seed, battle.turn, index).below(2**63)
    if earlier is None:
        return controller.appraise(battle, index, luck)
    me, enemies = battle.vessels[index], battle.enemies(index)
    target, foe = enemies[0], beliefs.as_seen(battle, index, enemies[0])
    possible = (Action.ATTACK, Action.OPEN_RANGE, Action.SENSOR_TARGETING)
    position = (
        index,
        foe.build,
        me.ranges[target],
        all(battle.vessels[each].fleeing for each in enemies),
        foe.works("power_plant"),
        me.objective is Objective.CAPTURE and -(-foe.left("hull") // 2) + 1,
        *(orders.obstacle_to(battle, index, target, action) for action in possible),
    )
    if position not in earlier:
        earlier[position] = controller.appraise(battle, index, luck)
        return earlier[position]
    best = earlier[position].orders
    again = {
        aim: orders.as_far_as_legal(
            battle, index, target, (_ALWAYS[0], *best[aim].actions, _ALWAYS[1])
        )
        for aim in (Objective.DEFEAT, Objective.ESCAPE)
    }
    return replace(earlier[position], orders=again | {Objective.CAPTURE: again[Objective.DEFEAT]})


def play_turn(battle, seed, captain, earlier=None):
    """Play a turn under the controllers, and return each vessel's features and decision.

    The vessel at index `captain` keeps to its objective at any odds, as the odds shown assume.
    """
    decided = {}
    for index, vessel in enumerate(battle.vessels):
        if vessel.is_fighting:
            appraisal, seen = (
                _appraisal(battle, index, seed, earlier),
                lineup.features(battle, index),
            )
            chances = calibration.lineup_chances(seen)
            decision = controller.choose(battle, index, appraisal, chances)
            if index == captain and vessel.objective is Objective.ESCAPE:
                decision = replace(decision, order=appraisal.orders[Objective.ESCAPE])
            vessel.order, decided[index] = decision.order, (seen, decision)
    turn.resolve(battle, duels.dice_for("turn", seed, battle.turn))
    return decided


def shown(line_up):
    """Return the chance of its objective that the captain's screen shows in the first turn."""
    decision = controller.decide(opened(line_up, 0), line_up.place, seed=0)
    chances = {Objective.DEFEAT: decision.win, Objective.CAPTURE: decision.capture}
    return chances.get(line_up.objective, decision.escape)


def success_rate(line_up, fights, reuse=True):
    """Fight a line-up many times, and return the share in which the objective is gained."""
    successes, earlier, index = 0, {} if reuse else None, line_up.place
    for number in range(fights):
        battle = opened(line_up, seed := f"{line_up} {number}")
        while battle.vessels[index].is_fighting and not battle.is_over:
            play_turn(battle, seed, index, earlier)
        successes += succeeded(battle, index, line_up.objective)
    return successes / fights
