"""The risk-directed controller. Rulebook: Default and automated control."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice, product

import numpy as np
from msgspec import Struct

from sim.combat import beliefs, orders, projection, rules
from sim.combat.projection import LEAST_DM, MOST_DM, Conduct, Fighter
from sim.combat.rules import DISTANT, TARGET, Action
from sim.combat.vessel import Battle, Objective, Order, Vessel
from sim.core.dice import sum_odds
from sim.ships.damage import DESTROYED_AT

MOST_ORDERS, MOST_TESTED = 64, 8
USUAL_DM = 1
"""What an enemy's crew is taken to have."""
HOPELESS = 0.25
"""A chance of escape below this, with loss more likely than not, is no way out."""
_ALWAYS = Action.ACCEPT_SURRENDER, Action.DAMAGE_CONTROL
_CHOICES = (
    (Action.ATTACK,),
    (Action.OPEN_RANGE, Action.CLOSE_RANGE, None),
    (Action.BREAK_PURSUIT, Action.LINE_UP_SHOT, Action.EVASIVE_MANEUVERS, None),
    (Action.SENSOR_TARGETING, Action.ELECTRONIC_WARFARE),
    (Action.COORDINATE,),
)


class Decision(Struct, frozen=True):
    order: Order
    success: float
    """The best chance of its objective."""
    escape: float
    pursues: bool


@cache
def _chance(dm: int) -> float:
    return sum(p for total, p in sum_odds(2).items() if total + dm >= TARGET)


@cache
def _edge(dm: int) -> float:
    return sum(p * rules.edge_for(total + dm - TARGET) for total, p in sum_odds(2).items())


def _figures(me: Vessel, order: Order) -> tuple[float, ...]:
    """In the order of `Conduct`."""
    watch = orders.man(me, order.actions)
    chance = Counter({action: _chance(dm) for action, dm in watch.dms.items()})
    edge = Counter({action: _edge(dm) for action, dm in watch.dms.items()})
    guns, mounts = list(watch.gunners.values()), sum(1 for _ in me.usable_mounts())
    dm = sum(guns) / max(1, len(guns)) + me.attack_dm + chance[Action.COORDINATE]
    return (
        chance[Action.CLOSE_RANGE],
        chance[Action.OPEN_RANGE] + chance[Action.BREAK_PURSUIT],
        dm + edge[Action.LINE_UP_SHOT] + edge[Action.SENSOR_TARGETING],
        edge[Action.EVASIVE_MANEUVERS],
        len(guns) / max(1, mounts),
    )


def _candidates(battle: Battle, index: int, target: int) -> Iterator[Order]:
    legal = {a for a in Action if not orders.hitch_in(battle, index, target, a)}
    spare = orders.as_far_as_legal(battle, index, target, _ALWAYS).actions
    for wanted in dict.fromkeys(
        tuple(a for a in each if a in legal) for each in product(*_CHOICES)
    ):
        if not {Action.CLOSE_RANGE, Action.BREAK_PURSUIT} <= set(wanted):
            actions = orders.manned(
                battle.vessels[index], (*spare[:1], *filter(None, wanted), *spare[1:])
            )
            yield Order(target, actions)


def _fighter(
    vessel: Vessel, against: Vessel, own: bool, house_rules: bool, weight: float
) -> Fighter:
    mounts = [weapons for _, weapons in vessel.usable_mounts()]
    loaded = (w for each in mounts for w in each if not own or vessel.round_for(w) is not None)
    weapons = tuple(sorted(loaded)) if vessel.works("sensors") else ()
    tons, taken = vessel.build.tons, vessel.uncovered("maneuver_drive")
    outside = rules.location_odds(rules.column_for(tons, 1, False, house_rules))
    if not vessel.left("armor"):
        outside = outside + Counter(hull=outside["armor"])
    return Fighter(
        projection.volley(weapons, against.left("armor")),
        *(weight, vessel.left("hull"), vessel.left("structure"), len(mounts)),
        drive_hits_left=(DESTROYED_AT - taken if vessel.build.thrust > 1 else 1)
        if vessel.thrust
        else 0,
        power_hits_left=DESTROYED_AT - vessel.uncovered("power_plant"),
        outside=outside,
        inside=rules.location_odds(rules.column_for(tons, 0, False, house_rules)),
    )


def _conduct(rows: list[tuple[float, ...]]) -> Conduct:
    return Conduct(*np.array(rows, dtype=np.float64).T[..., None])


def _enemy_figures(foe: Vessel, chased: bool) -> tuple[float, ...]:
    """One that has been running goes on running. Any other fights, and follows."""
    chance, edge = _chance(USUAL_DM), _edge(USUAL_DM)
    if foe.fleeing:
        return 0, 2 * chance, USUAL_DM, 0, 1
    return chance * chased, 0, USUAL_DM + edge, edge / 2, 1


def _merit(
    figures: tuple[float, ...], sides: tuple[Fighter, Fighter], band: int, chases: bool
) -> float:
    """The balance of one round's hits."""
    close, opens, dm, evasion, fires = figures

    def hits(fighter: Fighter, at: int, dm: float) -> float:
        row = fighter.volley.mean[min(DISTANT, max(0, at))]
        low = int(min(MOST_DM - 1, max(LEAST_DM, dm)) - LEAST_DM)
        return float(row[low] + (row[low + 1] - row[low]) * (dm % 1))

    at = band + round(opens - close)
    balance = fires * hits(sides[0], at, dm) - hits(sides[1], at, USUAL_DM - evasion)
    return balance + 2 * (close - opens) * chases


def decide(battle: Battle, index: int, seed: int) -> Decision:
    me, enemies = battle.vessels[index], battle.enemies(index)
    seen = {i: beliefs.as_seen(battle, index, i) for i in enemies}
    foe, target, band = seen[enemies[0]], enemies[0], me.ranges[enemies[0]]
    friends = sum(v.is_fighting and v.side == me.side for v in battle.vessels)
    host = sum(each.build.power for each in seen.values()) / foe.build.power
    sides = (
        _fighter(me, foe, True, battle.house_rules, friends),
        _fighter(foe, me, False, battle.house_rules, host),
    )
    figures = {
        o: _figures(me, o)
        for o in islice(dict.fromkeys(_candidates(battle, index, target)), MOST_ORDERS)
    }
    chases = foe.fleeing or me.objective is Objective.CAPTURE
    runs = sorted(
        figures,
        key=lambda o: (-figures[o][1] + figures[o][0], -_merit(figures[o], sides, band, False)),
    )[:2]
    stays = (order for order in figures if order not in runs)
    tested = (
        runs
        + sorted(stays, key=lambda o: -_merit(figures[o], sides, band, chases))[: MOST_TESTED - 2]
    )
    conducts = (
        _conduct([figures[order] for order in tested]),
        _conduct([_enemy_figures(foe, chased=figures[order][1] > 0) for order in tested]),
    )
    found = projection.project(sides, conducts, band, rules.MOST_TURNS - battle.turn + 1, seed)
    success = {
        Objective.DEFEAT: found.beaten + found.driven_off,
        Objective.CAPTURE: found.beaten,
        Objective.ESCAPE: found.escaped * 0,
    }[me.objective]
    best, safest = int((success + found.beaten / 10).argmax()), int(found.escaped.argmax())
    chances = float(min(1, success[best])), float(min(1, found.escaped[safest]))
    if me.objective is not Objective.ESCAPE and chances[0] * 100 >= me.threshold:
        return Decision(_pressed(battle, index, tested[best], foe), *chances, pursues=True)
    if chances[1] >= HOPELESS:
        return Decision(_with_jump(battle, index, tested[safest]), *chances, pursues=False)
    if found.lost.min() <= 0.5:
        return Decision(tested[int(found.lost.argmin())], *chances, pursues=False)
    # An offer that has gone unanswered for two turns leaves only the boats.
    doomed = me.offered_surrender >= 2 and not me.left("hull")
    last = Action.LAUNCH_ESCAPE_CRAFT if doomed else Action.OFFER_SURRENDER
    wanted = last, Action.EVASIVE_MANEUVERS, Action.DAMAGE_CONTROL
    return Decision(orders.as_far_as_legal(battle, index, target, wanted), *chances, pursues=False)


def _pressed(battle: Battle, index: int, order: Order, foe: Vessel) -> Order:
    """A helpless or yielding enemy is worth more whole."""
    if not foe.offered_surrender and foe.works("power_plant"):
        return order
    wanted = Action.ACCEPT_SURRENDER, Action.BOARD, Action.CLOSE_RANGE, Action.DAMAGE_CONTROL
    return orders.as_far_as_legal(battle, index, order.target, wanted)


def _with_jump(battle: Battle, index: int, order: Order) -> Order:
    far = battle.vessels[index].ranges[order.target] >= DISTANT - 1
    if far or not battle.house_rules:
        return order
    return orders.as_far_as_legal(
        battle, index, order.target, (Action.PREPARE_JUMP, *order.actions)
    )
