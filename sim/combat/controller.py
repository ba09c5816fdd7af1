"""The controller, which chooses a vessel's orders. Rulebook: Default and automated control.

It reads another vessel only through `beliefs.as_seen`, apart from what all in the fight can see.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product

import numpy as np
from msgspec import Struct

from sim.combat import beliefs, calibration, lineup, orders, projection, rules
from sim.combat.beliefs import USUAL_DM
from sim.combat.calibration import Features, log_odds
from sim.combat.projection import Conduct, ProjectedSide, mean_hits
from sim.combat.rules import ADJACENT, DISTANT, TARGET, Action
from sim.combat.vessel import Battle, Decision, Objective, Order, Vessel
from sim.core.dice import sum_odds
from sim.core.resolution import success_chance

MOST_TESTED, MOST_RUNS = 8, 3
OUTGUNNED = 2
"""An enemy is expected to run from a side with this many times its own combat power."""
SPARING = 2.5
"""A fleeing prize is spared when this many volleys would be likely to destroy it."""
_RUNS = DISTANT + 1
"""The goal of a side that is running: one range band beyond Distant."""
_CHOICES = (
    (Action.ACCEPT_SURRENDER,),
    (Action.ATTACK,),
    (Action.OPEN_RANGE, Action.PREPARE_JUMP, Action.CLOSE_RANGE, None),
    (Action.BREAK_PURSUIT, Action.LINE_UP_SHOT, Action.EVASIVE_MANEUVERS),
    (Action.SENSOR_TARGETING, Action.ELECTRONIC_WARFARE, None),
    (Action.COORDINATE,),
    (Action.DAMAGE_CONTROL,),
)
"""The choices at each station, with first call on the captain first. They make 36 orders."""


class Appraisal(Struct, frozen=True):
    """The best order for each objective, and the inputs from which its chance is estimated."""

    orders: dict[Objective, Order]
    signs: dict[Objective, Features]
    spares: bool
    """Whether boarding would do more for the vessel's objective than gunfire."""


class _Figures(Struct, frozen=True):
    """One order's row of a `Conduct`."""

    close: float
    opens: float
    attack_dm: float
    evasion: float
    fires: float
    jumps: float
    steers: float
    goal: int


_chance = cache(success_chance)


@cache
def _mean(reward: Callable[[int], int], dm: int) -> float:
    """Return the mean reward of a task at this DM, given the reward for each Effect."""
    return sum(p * reward(total + dm - TARGET) for total, p in sum_odds(2).items())


def candidates(battle: Battle, index: int, target: int) -> Iterator[Order]:
    """Yield the orders worth considering against a target. Some may be repeated."""
    legal = {a for a in Action if not orders.obstacle_to(battle, index, target, a)}
    if not battle.house_rules:
        legal -= {Action.PREPARE_JUMP, Action.ELECTRONIC_WARFARE}
    for wanted in dict.fromkeys(
        tuple(a for a in each if a and a in legal) for each in product(*_CHOICES)
    ):
        if not {Action.CLOSE_RANGE, Action.BREAK_PURSUIT} <= set(wanted):
            yield Order(target, orders.manned(battle.vessels[index], wanted))


def projected_side(
    vessel: Vessel, against: Vessel, house_rules: bool, weight: float = 1
) -> ProjectedSide:
    """Return a vessel's figures for a projection."""
    tons = vessel.build.tons
    outside = rules.location_odds(
        rules.column_for(tons, hull_left=1, meson=False, house_rules=house_rules)
    )
    if not vessel.left("armor"):
        outside = outside + Counter(hull=outside["armor"])
    return ProjectedSide(
        volley=projection.volley(
            beliefs.weapons_of(vessel), against.left("armor"), against.build.fittings.reflec
        ),
        weight=weight,
        hull=vessel.left("hull"),
        structure=vessel.left("structure"),
        mount_hits_left=sum(vessel.hits_to_stop(mount) for mount, _ in vessel.usable_mounts()),
        drive_hits_left=vessel.hits_to_strand(),
        power_hits_left=vessel.hits_to_stop("power_plant"),
        outside=outside,
        inside=rules.location_odds(
            rules.column_for(tons, hull_left=0, meson=False, house_rules=house_rules)
        ),
        repairs=vessel.auto_repair_level * _mean(rules.repairs_for, vessel.drones_dm),
    )


def _figures(
    me: Vessel, order: Order, goal: int, guns: tuple[float, float], *, held: bool
) -> _Figures:
    dms = orders.dms_of(me, order.actions)
    chance = Counter(
        {action: _chance(dm + orders.grappling_dm(action, held=held)) for action, dm in dms.items()}
    )
    bonus = Counter({action: _mean(rules.bonus_for, dm) for action, dm in dms.items()})
    plot = dms.get(Action.PREPARE_JUMP)
    jumps = 0 if plot is None else _chance(plot + rules.jump_plot_dm(me.jump_number))
    opens = chance[Action.OPEN_RANGE] + chance[Action.BREAK_PURSUIT]
    # The pilot breaks off only to run. An astrogator alone may be seeking a better range.
    runs = jumps or Action.BREAK_PURSUIT in dms or (opens and goal <= me.ranges[order.target])
    aids = chance[Action.COORDINATE] + bonus[Action.LINE_UP_SHOT] + bonus[Action.SENSOR_TARGETING]
    steering = me.best_dm(Action.CLOSE_RANGE, "astrogator")
    return _Figures(
        close=chance[Action.CLOSE_RANGE],
        opens=opens,
        attack_dm=guns[0] + aids,
        evasion=bonus[Action.EVASIVE_MANEUVERS] + me.evade_level,
        fires=guns[1] if Action.ATTACK in order.actions or not runs else 0.0,
        jumps=jumps,
        steers=0 if steering is None else _chance(steering),
        goal=_RUNS if runs else goal,
    )


def _guns(me: Vessel) -> tuple[float, float]:
    """Return the mean DM of an attack's shots, and the share of working weapons that fire."""
    gunners = orders.assign_crew(me, orders.manned(me, [Action.ATTACK])).gunners
    shots = orders.shots_of(me, gunners)
    total = sum(sum(shot.dms.values()) + me.mount_dm(shot.mount) for shot in shots)
    working = sum(len(weapons) for _, weapons in me.usable_mounts())
    return total / max(1, len(shots)), len(shots) / max(1, working)


def _enemy_figures(foe: Vessel, runs: bool, goal: int, *, chased: bool, held: bool) -> _Figures:
    """Return what the enemy is expected to do: run, or else fight and give chase."""
    chance, bonus = _chance(USUAL_DM), _mean(rules.bonus_for, USUAL_DM)
    if runs:
        return _Figures(
            close=0,
            opens=2 * _chance(USUAL_DM + orders.grappling_dm(Action.OPEN_RANGE, held=held)),
            attack_dm=beliefs.attack_dm_of(foe),
            evasion=foe.evade_level,
            fires=1,
            jumps=0,
            steers=chance,
            goal=_RUNS,
        )
    return _Figures(
        close=chance if chased else 0.0,
        opens=0,
        attack_dm=beliefs.attack_dm_of(foe) + bonus,
        evasion=bonus / 2 + foe.evade_level,
        fires=1,
        jumps=0,
        steers=chance,
        goal=ADJACENT if chased else goal,
    )


def _conduct(rows: list[_Figures]) -> Conduct:
    columns = (np.array([[getattr(r, name)] for r in rows]) for name in _Figures.__struct_fields__)
    return Conduct(*columns)


def _shortlist(
    figures: dict[Order, _Figures],
    sides: tuple[ProjectedSide, ProjectedSide],
    foe: Vessel,
    band: int,
    goal: int,
) -> list[Order]:
    """Return the orders to project: the fastest that run, then those that trade hits best."""
    every = _conduct(list(figures.values()))
    dealt = every.fires * mean_hits(sides[0].volley, band, every.attack_dm - foe.evade_level)
    taken = mean_hits(sides[1].volley, band, beliefs.attack_dm_of(foe) - every.evasion)
    nearer = np.sign(goal - band) * (every.opens - every.close) - (goal == band) * every.close
    merit = dict(zip(figures, (dealt - taken + 2 * nearer)[:, 0], strict=True))
    runs = sorted(
        (order for order, each in figures.items() if each.goal == _RUNS),
        key=lambda o: (-figures[o].opens - 3 * figures[o].jumps, -merit[o]),
    )
    stays = sorted((o for o in figures if o not in runs), key=lambda o: -merit[o])
    return (runs[:MOST_RUNS] + stays)[:MOST_TESTED]


def _best_band(mine: ProjectedSide, theirs: ProjectedSide, near: int) -> int:
    """Return the range band, up to Long, where an exchange of fire most favours `mine`.

    A fight is not won from farther out. Ties go to the band that is closest to `near`.
    """
    bands = np.arange(DISTANT - 1.0)
    dealt, taken = (mean_hits(side.volley, bands, USUAL_DM + 1.0) for side in (mine, theirs))
    return int(((dealt + 0.01) / np.sqrt(taken + 0.2) - 1e-4 * abs(bands - near)).argmax())


def appraise(battle: Battle, index: int, seed: int) -> Appraisal:
    """Project the most promising orders against the nearest enemy, and pick the best."""
    me, enemies = battle.vessels[index], battle.enemies(index)
    seen = [beliefs.as_seen(battle, index, i) for i in enemies]
    foe, target, band = seen[0], enemies[0], me.ranges[enemies[0]]
    friends = sum(v.is_fighting and v.side == me.side for v in battle.vessels)
    enemy_power = sum(each.build.power for each in seen)
    sides = (
        projected_side(me, foe, battle.house_rules, friends),
        projected_side(foe, me, battle.house_rules, enemy_power / foe.build.power),
    )
    goal, their_goal = _best_band(*sides, band), _best_band(*sides[::-1], band)
    odds = friends * me.build.power / enemy_power
    # A side is beaten only when all of it is: one ship may run while its consort fights on.
    fleeing = all(each.fleeing for each in seen)
    routed = fleeing or (battle.turn == 1 and odds >= OUTGUNNED)
    if routed or me.objective is Objective.CAPTURE:
        goal = min(goal, rules.SHORT - 1 if routed else rules.SHORT)
    guns = _guns(me)
    held, holding = (band == ADJACENT and orders.has_hold(each) for each in (foe, me))
    figures = {
        order: _figures(me, order, goal, guns, held=held)
        for order in dict.fromkeys(candidates(battle, index, target))
    }
    tested = _shortlist(figures, sides, foe, band, goal)
    running = np.array([figures[order].goal == _RUNS for order in tested])
    conducts = (
        _conduct([figures[order] for order in tested]),
        _conduct(
            [
                _enemy_figures(foe, routed, their_goal, chased=bool(runs), held=holding)
                for runs in running
            ]
        ),
    )
    found = projection.project(sides, conducts, band, rules.MOST_TURNS - battle.turn + 1, seed)
    chances = {
        Objective.DEFEAT: found.beaten + found.driven_off,
        Objective.CAPTURE: found.beaten,
        Objective.ESCAPE: 1 - found.lost,
    }
    # A small penalty for rank in the shortlist breaks ties between the projections.
    rank = np.arange(len(tested)) / 200
    blind = not me.has_identified(target)
    fights = found.beaten + found.driven_off / 2 - found.lost / 2 - 9 * running - rank
    escapes = found.escaped - found.lost + 9 * running - rank
    dealt = mean_hits(sides[0].volley, band, guns[0] + 1 - foe.evade_level) * guns[1]
    their_dm = beliefs.attack_dm_of(foe) - me.evade_level
    expected_hits = mean_hits(sides[1].volley, rules.SHORT, their_dm) * (battle.turn - me.joined)
    fragile = routed and sides[1].hits_to_destroy < SPARING * float(dealt)
    futile = not (foe.works("power_plant") and sides[0].volley.mean.any())
    spares = futile or (fragile and me.objective is Objective.CAPTURE)
    appraisal = Appraisal(orders={}, signs={}, spares=spares)
    for objective, chance in chances.items():
        best = int((escapes if objective is Objective.ESCAPE else fights).argmax())
        appraisal.orders[objective] = tested[best]
        appraisal.signs[objective] = Features(
            base=1,
            projected=log_odds(chance[best]),
            beaten=log_odds(found.beaten[best]),
            lost=log_odds(found.lost[best]),
            unidentified=blind,
            projected_claimed=log_odds(chance[best]) if foe.claims else 0.0,
            projected_blind=log_odds(chance[best]) if blind and not foe.claims else 0.0,
            ambushed=blind and foe.is_aggressor,
            mauled=math.log((me.struck + 2) / (expected_hits + 2)),
            enemy_runs=fleeing,
            prey=routed and not foe.build.armor,
            enemy_yields=all(each.offered_surrender for each in seen),
            power=math.log(odds),
            skill=figures[tested[best]].steers,
            gunnery=guns[0],
            band=band,
            chase=band if fleeing else 0,
        )
    return appraisal


def decide(battle: Battle, index: int, seed: int) -> Decision:
    appraisal = appraise(battle, index, seed)
    return choose(battle, index, appraisal, chances_of(battle, index, appraisal))


def chances_of(battle: Battle, index: int, appraisal: Appraisal) -> dict[Objective, float]:
    """Estimate the chance of each objective. A projection of two ships can do so only in a duel."""
    if len(battle.vessels) > 2:
        return calibration.lineup_chances(lineup.features(battle, index))
    return {each: calibration.chance_of(each, signs) for each, signs in appraisal.signs.items()}


def choose(
    battle: Battle, index: int, appraisal: Appraisal, chance: dict[Objective, float]
) -> Decision:
    """Decide whether to fight, run or surrender, from the chances and the vessel's settings."""
    me, best, target = battle.vessels[index], appraisal.orders, battle.enemies(index)[0]
    win, escape = chance[Objective.DEFEAT], chance[Objective.ESCAPE]
    pursues = me.objective is not Objective.ESCAPE and round(win * 100) >= me.threshold
    # Never yield to an unidentified enemy that has landed no hit: it may be unarmed and bluffing.
    unproven = not me.has_identified(target) and not me.struck
    if pursues:
        order = _boarding_order(battle, index) if appraisal.spares else best[me.objective]
    elif escape * 100 >= me.least_hope or unproven or battle.vessels[target].offered_surrender:
        order = best[Objective.ESCAPE]
    elif win * 100 >= me.least_hope:
        order = best[Objective.DEFEAT]
    else:
        order = _surrender_order(battle, index, best[Objective.ESCAPE])
    capture = min(win, chance[Objective.CAPTURE])
    return Decision(_with_inspection(battle, index, order), win, capture, escape, pursues)


def _boarding_order(battle: Battle, index: int) -> Order:
    wanted = (
        Action.ACCEPT_SURRENDER,
        Action.BOARD,
        Action.CLOSE_RANGE,
        Action.EVASIVE_MANEUVERS,
        Action.DAMAGE_CONTROL,
    )
    return orders.as_far_as_legal(battle, index, battle.enemies(index)[0], wanted)


def _surrender_order(battle: Battle, index: int, flight: Order) -> Order:
    """Return an order to offer surrender, hold fire and go on trying to leave.

    The crew abandon ship instead if two offers have been ignored and the hull is gone.
    """
    me = battle.vessels[index]
    doomed = me.offered_surrender >= 2 and not me.left("hull")
    last = Action.LAUNCH_ESCAPE_CRAFT if doomed else Action.OFFER_SURRENDER
    rest = (action for action in flight.actions if action is not Action.ATTACK)
    return orders.as_far_as_legal(battle, index, flight.target, (last, *rest))


def _with_inspection(battle: Battle, index: int, order: Order) -> Order:
    """Add an inspection of an unidentified target, if the sensors have a DM of 0 or more.

    Knowing the enemy's class is worth more than the small bonus that the inspection displaces.
    """
    me, aids = battle.vessels[index], ("sensors", "captain")
    dm = me.best_dm(Action.INSPECT_CONTACT, "sensors")
    if me.has_identified(order.target) or dm is None or dm < 0:
        return order
    vital = (
        a for a in order.actions if rules.station_of(a) not in aids or not rules.TASKS[a].skill
    )
    wanted = *vital, Action.INSPECT_CONTACT, *order.actions
    return orders.as_far_as_legal(battle, index, order.target, wanted)
