"""The risk-directed controller. Rulebook: Default and automated control.

It reads an enemy only through `beliefs.as_seen`.
"""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np
from msgspec import Struct

from sim.combat import beliefs, calibration, orders, projection, rules
from sim.combat.calibration import Signs, log_odds
from sim.combat.projection import Conduct, Fighter, mean_hits
from sim.combat.rules import ADJACENT, DISTANT, TARGET, Action
from sim.combat.vessel import IDENTIFIED, Battle, Decision, Objective, Order, Vessel
from sim.core.dice import sum_odds
from sim.core.resolution import success_chance

MOST_TESTED, MOST_RUNS = 8, 3
USUAL_DM = 1
"""What an enemy's crew is taken to have."""
OUTGUNNED = 2
"""An enemy is expected to run from so many times its own power."""
SPARING = 2.5
"""A fleeing prize is spared when this many volleys would be likely to destroy it."""
_RUNS = DISTANT + 1
_CHOICES = (
    (Action.ACCEPT_SURRENDER,),
    (Action.ATTACK,),
    (Action.OPEN_RANGE, Action.PREPARE_JUMP, Action.CLOSE_RANGE, None),
    (Action.BREAK_PURSUIT, Action.LINE_UP_SHOT, Action.EVASIVE_MANEUVERS),
    (Action.SENSOR_TARGETING, Action.ELECTRONIC_WARFARE, None),
    (Action.COORDINATE,),
    (Action.DAMAGE_CONTROL,),
)
"""By station, in the order in which they claim the captain's help. That is 36 orders at most."""


class Appraisal(Struct, frozen=True):
    """The best order for each objective, and the signs of how it will do."""

    orders: dict[Objective, Order]
    signs: dict[Objective, Signs]
    foe: Vessel
    spares: bool
    """Whether boarders would do more for its objective than guns."""


class _Figures(Struct, frozen=True):
    """One row of a `Conduct`."""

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
def _edge(dm: int) -> float:
    return sum(p * rules.edge_for(total + dm - TARGET) for total, p in sum_odds(2).items())


def candidates(battle: Battle, index: int, target: int) -> Iterator[Order]:
    legal = {a for a in Action if not orders.hitch_in(battle, index, target, a)}
    if not battle.house_rules:
        legal -= {Action.PREPARE_JUMP, Action.ELECTRONIC_WARFARE}
    for wanted in dict.fromkeys(
        tuple(a for a in each if a and a in legal) for each in product(*_CHOICES)
    ):
        if not {Action.CLOSE_RANGE, Action.BREAK_PURSUIT} <= set(wanted):
            yield Order(target, orders.manned(battle.vessels[index], wanted))


def fighter(vessel: Vessel, against: Vessel, house_rules: bool, weight: float = 1) -> Fighter:
    """An enemy has no hands that can be seen, and is taken never to run out of ammunition."""
    mounts = dict(vessel.usable_mounts())
    loaded = {
        weapon: not vessel.hands or vessel.round_for(weapon) is not None
        for weapon in set().union(*mounts.values())
    }
    weapons = (w for own in mounts.values() for w in own if loaded[w] and vessel.works("sensors"))
    tons = vessel.build.tons
    outside = rules.location_odds(rules.column_for(tons, 1, False, house_rules))
    if not vessel.left("armor"):
        outside = outside + Counter(hull=outside["armor"])
    return Fighter(
        volley=projection.volley(tuple(sorted(weapons)), against.left("armor")),
        weight=weight,
        hull=vessel.left("hull"),
        structure=vessel.left("structure"),
        mount_hits_left=sum(map(vessel.hits_to_stop, mounts)),
        drive_hits_left=vessel.hits_to_strand(),
        power_hits_left=vessel.hits_to_stop("power_plant"),
        outside=outside,
        inside=rules.location_odds(rules.column_for(tons, 0, False, house_rules)),
    )


def _figures(me: Vessel, order: Order, goal: int, guns: tuple[float, float]) -> _Figures:
    dms = orders.dms_of(me, order.actions)
    chance = Counter({action: _chance(dm) for action, dm in dms.items()})
    edge = Counter({action: _edge(dm) for action, dm in dms.items()})
    plot = dms.get(Action.PREPARE_JUMP)
    jumps = 0 if plot is None else _chance(plot + rules.jump_plot_dm(me.jump_number))
    opens = chance[Action.OPEN_RANGE] + chance[Action.BREAK_PURSUIT]
    # The pilot breaks off only to run. An astrogator alone may be seeking a better range.
    runs = jumps or Action.BREAK_PURSUIT in dms or (opens and goal <= me.ranges[order.target])
    aids = chance[Action.COORDINATE] + edge[Action.LINE_UP_SHOT] + edge[Action.SENSOR_TARGETING]
    steering = me.best_dm(Action.CLOSE_RANGE, "astrogator")
    return _Figures(
        close=chance[Action.CLOSE_RANGE],
        opens=opens,
        attack_dm=guns[0] + aids,
        evasion=edge[Action.EVASIVE_MANEUVERS],
        fires=guns[1] * (Action.ATTACK in order.actions or not runs),
        jumps=jumps,
        steers=0 if steering is None else _chance(steering),
        goal=_RUNS if runs else goal,
    )


def _guns(me: Vessel) -> tuple[float, float]:
    """The mean DM at the mounts that can be manned, and their share of those that work."""
    gunners = orders.man(me, orders.manned(me, [Action.ATTACK])).gunners
    total = sum(dm + me.mount_dm(mount) for mount, dm in gunners.items())
    return total / max(1, len(gunners)), len(gunners) / max(1, len(list(me.usable_mounts())))


def _enemy_figures(runs: bool, goal: int, chased: bool) -> _Figures:
    """One that does not run fights, and follows."""
    chance, edge = _chance(USUAL_DM), _edge(USUAL_DM)
    if runs:
        return _Figures(0, 2 * chance, USUAL_DM, 0, 1, 0, chance, _RUNS)
    goal = ADJACENT if chased else goal
    return _Figures(chance * chased, 0, USUAL_DM + edge, edge / 2, 1, 0, chance, goal)


def _conduct(rows: list[_Figures]) -> Conduct:
    columns = (np.array([[getattr(r, name)] for r in rows]) for name in _Figures.__struct_fields__)
    return Conduct(*columns)


def _shortlist(
    figures: dict[Order, _Figures], sides: tuple[Fighter, Fighter], band: int, goal: int
) -> list[Order]:
    """The fastest of those that run, and those that stay with the best balance of hits."""
    every = _conduct(list(figures.values()))
    dealt = every.fires * mean_hits(sides[0].volley, band, every.attack_dm)
    taken = mean_hits(sides[1].volley, band, USUAL_DM - every.evasion)
    nearer = np.sign(goal - band) * (every.opens - every.close) - (goal == band) * every.close
    merit = dict(zip(figures, (dealt - taken + 2 * nearer)[:, 0], strict=True))
    runs = sorted(
        (order for order, each in figures.items() if each.goal == _RUNS),
        key=lambda o: (-figures[o].opens - 3 * figures[o].jumps, -merit[o]),
    )
    stays = sorted((o for o in figures if o not in runs), key=lambda o: -merit[o])
    return (runs[:MOST_RUNS] + stays)[:MOST_TESTED]


def _best_band(mine: Fighter, theirs: Fighter, near: int) -> int:
    """Where the exchange of fire favours a side most. A fight is not won from the edge of it."""
    bands = np.arange(DISTANT - 1.0)
    dealt, taken = (mean_hits(side.volley, bands, USUAL_DM + 1.0) for side in (mine, theirs))
    return int(((dealt + 0.01) / np.sqrt(taken + 0.2) - 1e-4 * abs(bands - near)).argmax())


def appraise(battle: Battle, index: int, seed: int) -> Appraisal:
    me, enemies = battle.vessels[index], battle.enemies(index)
    seen = [beliefs.as_seen(battle, index, i) for i in enemies]
    foe, target, band = seen[0], enemies[0], me.ranges[enemies[0]]
    friends = sum(v.is_fighting and v.side == me.side for v in battle.vessels)
    host = sum(each.build.power for each in seen)
    sides = (
        fighter(me, foe, battle.house_rules, friends),
        fighter(foe, me, battle.house_rules, host / foe.build.power),
    )
    goal, their_goal = _best_band(*sides, band), _best_band(*sides[::-1], band)
    odds = friends * me.build.power / host
    # A side is beaten only when all of it is: one ship may run while its consort fights on.
    fleeing = all(each.fleeing for each in seen)
    routed = fleeing or (battle.turn == 1 and odds >= OUTGUNNED)
    if routed or me.objective is Objective.CAPTURE:
        goal = min(goal, rules.SHORT - routed)
    guns = _guns(me)
    figures = {
        order: _figures(me, order, goal, guns)
        for order in dict.fromkeys(candidates(battle, index, target))
    }
    tested = _shortlist(figures, sides, band, goal)
    running = np.array([figures[order].goal == _RUNS for order in tested])
    conducts = (
        _conduct([figures[order] for order in tested]),
        _conduct([_enemy_figures(routed, their_goal, bool(runs)) for runs in running]),
    )
    found = projection.project(sides, conducts, band, rules.MOST_TURNS - battle.turn + 1, seed)
    chances = {
        Objective.DEFEAT: found.beaten + found.driven_off,
        Objective.CAPTURE: found.beaten,
        Objective.ESCAPE: 1 - found.lost,
    }
    # The shortlist's own order settles what the plays cannot tell apart.
    rank, blind = np.arange(len(tested)) / 200, me.sensed.get(target, 0) < IDENTIFIED
    fights = found.beaten + found.driven_off / 2 - found.lost / 2 - 9 * running - rank
    flies = found.escaped - found.lost + 9 * running - rank
    dealt = mean_hits(sides[0].volley, band, guns[0] + 1) * guns[1]
    due = mean_hits(sides[1].volley, rules.SHORT, float(USUAL_DM)) * (battle.turn - me.joined)
    fragile = routed and sides[1].hits_to_destroy < SPARING * float(dealt)
    futile = not (foe.works("power_plant") and sides[0].volley.mean.any())
    appraisal = Appraisal({}, {}, foe, futile or (fragile and me.objective is Objective.CAPTURE))
    for objective, chance in chances.items():
        best = int((flies if objective is Objective.ESCAPE else fights).argmax())
        appraisal.orders[objective] = tested[best]
        appraisal.signs[objective] = Signs(
            base=1,
            projected=log_odds(chance[best]),
            beaten=log_odds(found.beaten[best]),
            lost=log_odds(found.lost[best]),
            unidentified=blind,
            projected_claimed=bool(foe.claims) * log_odds(chance[best]),
            projected_blind=(blind and not foe.claims) * log_odds(chance[best]),
            ambushed=blind and foe.is_aggressor,
            mauled=math.log((me.struck + 2) / (due + 2)),
            enemy_runs=fleeing,
            prey=routed and not foe.build.armor,
            enemy_yields=all(each.offered_surrender for each in seen),
            power=math.log(odds),
            skill=figures[tested[best]].steers,
            gunnery=guns[0],
            band=band,
            chase=band * fleeing,
        )
    return appraisal


def decide(battle: Battle, index: int, seed: int) -> Decision:
    return choose(battle, index, appraise(battle, index, seed))


def choose(battle: Battle, index: int, appraisal: Appraisal) -> Decision:
    me, best = battle.vessels[index], appraisal.orders
    chance = {each: calibration.chance_of(each, signs) for each, signs in appraisal.signs.items()}
    win, escape = chance[Objective.DEFEAT], chance[Objective.ESCAPE]
    pursues = me.objective is not Objective.ESCAPE and round(win * 100) >= me.threshold
    # Or an unarmed ship that ran dark could take a prize by bluff.
    unproven = appraisal.signs[Objective.ESCAPE].unidentified and not me.struck
    if pursues:
        order = _boarding(battle, index) if appraisal.spares else best[me.objective]
    elif escape * 100 >= me.least_hope or unproven or appraisal.foe.offered_surrender:
        order = best[Objective.ESCAPE]
    elif win * 100 >= me.least_hope:
        order = best[Objective.DEFEAT]
    else:
        order = _yielding(battle, index, best[Objective.ESCAPE])
    capture = min(win, chance[Objective.CAPTURE])
    return Decision(_inquiring(battle, index, order), win, capture, escape, pursues)


def _boarding(battle: Battle, index: int) -> Order:
    wanted = (
        *(Action.ACCEPT_SURRENDER, Action.BOARD, Action.CLOSE_RANGE),
        *(Action.EVASIVE_MANEUVERS, Action.DAMAGE_CONTROL),
    )
    return orders.as_far_as_legal(battle, index, battle.enemies(index)[0], wanted)


def _yielding(battle: Battle, index: int, flight: Order) -> Order:
    """It holds its fire and goes on trying to leave. An offer ignored leaves only the boats."""
    me = battle.vessels[index]
    doomed = me.offered_surrender >= 2 and not me.left("hull")
    last = Action.LAUNCH_ESCAPE_CRAFT if doomed else Action.OFFER_SURRENDER
    rest = (action for action in flight.actions if action is not Action.ATTACK)
    return orders.as_far_as_legal(battle, index, flight.target, (last, *rest))


def _inquiring(battle: Battle, index: int, order: Order) -> Order:
    """Knowing what the enemy is beats a small bonus, if the sensors have a fair chance of it."""
    me, aids = battle.vessels[index], ("sensors", "captain")
    dm = me.best_dm(Action.INSPECT_CONTACT, "sensors")
    if me.sensed.get(order.target, 0) >= IDENTIFIED or dm is None or dm < 0:
        return order
    vital = (
        a for a in order.actions if rules.station_of(a) not in aids or not rules.TASKS[a].skill
    )
    wanted = *vital, Action.INSPECT_CONTACT, *order.actions
    return orders.as_far_as_legal(battle, index, order.target, wanted)
