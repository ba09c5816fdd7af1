"""Describe a fight of several ships in numbers, as one captain knows it, for `calibration`."""

import math
from collections import Counter
from functools import lru_cache

import numpy as np
from msgspec import Struct

from sim.combat import beliefs, projection, rules
from sim.combat.beliefs import USUAL_DM
from sim.combat.projection import Array
from sim.combat.rules import BANDS, DISTANT, WEAPONS, Action
from sim.combat.vessel import Battle, Objective, Vessel

_MISSILES_STOPPED = 1.3
"""The mean number of missiles that point defense destroys in a turn."""
_LEAST_HARM = 0.004
"""A share of a ship's endurance a turn that is as good as nothing in the length of a fight."""
_FIGHTING_BANDS = slice(1, DISTANT - 1)
_OUTSIDE, _INSIDE = rules.location_odds("external"), rules.location_odds("internal")
SHIP_FEATURES = 21


@lru_cache(4096)
def _mean_fire(
    weapons: tuple[str, ...], dm: float, armor: int, reflec: int, *, point_defense: bool
) -> list[float]:
    """Return the mean hits that the weapons land in a turn, by range band."""
    missiles = sum("missile" in WEAPONS[weapon].traits for weapon in weapons)
    through = max(0.35, 1 - _MISSILES_STOPPED / missiles) if point_defense and missiles else 1
    total, low = np.zeros(len(BANDS)), math.floor(dm)
    for weapon, count in Counter(weapons).items():
        below, above = (projection.mean_of_shot(weapon, armor, reflec, low + n) for n in (0, 1))
        share = through if "missile" in WEAPONS[weapon].traits else 1
        total += count * share * (below + (above - below) * (dm - low))
    return list(map(float, total))


class _Ship(Struct):
    """A vessel in the fight, as the observer believes it to be."""

    seen: Vessel
    weapons: tuple[str, ...]
    attack_dm: float
    evade: int
    point_defense: bool
    endurance: float
    """The mean number of hits that would destroy it or stop its power plant."""
    ranges: dict[int, int]
    """The band to each enemy that is still fighting, nearest first."""
    harm: dict[int, list[float]] = {}
    """The share of each enemy's endurance that its fire would take in a turn, by band."""

    @property
    def target(self) -> int:
        return next(iter(self.ranges))

    @property
    def stays(self) -> bool:
        """Return whether it seems to mean to fight."""
        seen = self.seen
        return not (seen.fleeing or seen.offered_surrender or seen.objective is Objective.ESCAPE)


def _endurance(vessel: Vessel) -> float:
    to_hull = _OUTSIDE["hull"] + (0 if vessel.left("armor") else _OUTSIDE["armor"])
    within = min(
        vessel.left("structure") / _INSIDE["structure"],
        max(0, 3 - vessel.uncovered("power_plant")) / _INSIDE["power_plant"],
    )
    return 1 + 36 * (vessel.left("hull") / to_hull + within)


def _ships(battle: Battle, index: int) -> dict[int, _Ship]:
    me, ships = battle.vessels[index], {}
    for number, vessel in enumerate(battle.vessels):
        if not vessel.is_fighting:
            continue
        seen = me if number == index else beliefs.as_seen(battle, index, number)
        weapons, dm = beliefs.weapons_of(seen), beliefs.attack_dm_of(seen)
        if number == index:
            dm += (me.best_dm("attack_turret", "gunner") or 0) + me.attack_dm - USUAL_DM
        ships[number] = _Ship(
            seen=seen,
            weapons=weapons,
            attack_dm=dm,
            evade=seen.evade_level,
            point_defense=any("beam" in WEAPONS[weapon].traits for weapon in weapons),
            endurance=_endurance(seen),
            ranges={other: vessel.ranges[other] for other in battle.enemies(number)},
        )
    for ship in ships.values():
        ship.harm = {other: _harm(ship, ships[other]) for other in ship.ranges}
    return ships


def _harm(ship: _Ship, foe: _Ship) -> list[float]:
    hits = _mean_fire(
        ship.weapons,
        ship.attack_dm + 1 - foe.evade,
        foe.seen.left("armor"),
        foe.seen.build.fittings.reflec,
        point_defense=foe.point_defense,
    )
    return [each / foe.endurance for each in hits]


def _scaled(harm: float) -> float:
    return math.log(harm + _LEAST_HARM) / 2 + 1.5


def _mean(by_band: list[float]) -> float:
    return sum(by_band[_FIGHTING_BANDS]) / len(by_band[_FIGHTING_BANDS])


def _ship_features(ships: dict[int, _Ship], number: int | None, me: Vessel) -> list[float]:
    """Describe one ship and its place in the fight, or return zeros if there is no such ship."""
    if number is None:
        return [0.0] * SHIP_FEATURES
    ship = ships[number]
    seen, band, dealt = ship.seen, ship.ranges[ship.target], ship.harm[ship.target]
    threats = [(ships[other], ships[other].harm[number], at) for other, at in ship.ranges.items()]
    return [
        1,
        math.log(seen.build.power / 1500),
        math.log(ship.endurance / 20),
        seen.left("hull") / seen.build.hull,
        min(seen.left("armor"), 8) / 4,
        min(seen.thrust, 3) / 2,
        bool(seen.thrust),
        _scaled(dealt[band]),
        _scaled(_mean(dealt)),
        _scaled(max(dealt[rules.SHORT :])),
        _scaled(sum(harm[at] for foe, harm, at in threats if foe.target == number)),
        _scaled(sum(_mean(harm) for foe, harm, _ in threats if foe.stays)),
        _scaled(sum(sum(harm[at:]) for _, harm, at in threats) / 4),
        band / 3 - 1,
        seen.fleeing,
        bool(seen.offered_surrender),
        seen.objective is Objective.ESCAPE,
        seen.objective is Objective.CAPTURE,
        seen is not me and not me.has_identified(number),
        bool(seen.claims),
        seen.build.sensor_dm / 3,
    ]


def _time_to_beat(ships: dict[int, _Ship], side: list[int], foes: list[int]) -> float:
    """Return the logarithm of the turns that these ships would take to disable those foes."""
    rates = (sum(_mean(ships[own].harm[foe]) for own in side) for foe in foes)
    return math.log(1 + sum(1 / (rate + _LEAST_HARM) for rate in rates)) / 2 - 1


def _side_features(ships: dict[int, _Ship], ours: list[int], theirs: list[int]) -> list[float]:
    """Compare the two sides: whole, and then without the ships that do not mean to fight."""
    # The observer comes first in `ours`, and stays, since the odds of winning assume that it does.
    staying = (
        [ours[0], *(n for n in ours[1:] if ships[n].stays)],
        [n for n in theirs if ships[n].stays],
    )
    found = []
    for own, foes in ((ours, theirs), staying):
        powers = [300 + sum(ships[n].seen.build.power for n in side) for side in (own, foes)]
        found += [
            math.log(len(own)),
            math.log(1 + len(foes)),
            math.log(powers[0] / powers[1]),
            _time_to_beat(ships, own, foes),
            _time_to_beat(ships, foes, own),
        ]
    return found


def features(battle: Battle, index: int) -> Array:
    """Describe a fight to the vessel at `index`.

    Four ships are described in full: the vessel, its strongest friend, its target and the
    strongest other enemy. The rest count in their sides' totals.
    """
    me, ships = battle.vessels[index], _ships(battle, index)
    theirs = list(ships[index].ranges)
    ours = [index, *(n for n in ships if n != index and n not in theirs)]
    friend, other = (
        max(side[1:], key=lambda n: (ships[n].stays, ships[n].seen.build.power), default=None)
        for side in (ours, theirs)
    )
    # An enemy that has not identified the vessel takes it for what it claims, or for its size.
    guessed = beliefs.typical(beliefs.size_class(me.build.tons))
    situation = [
        me.is_aggressor,
        battle.turn == 1,
        math.log(battle.turn) / 2,
        (battle.turn / rules.MOST_TURNS) ** 2,
        min(me.initiative, 13) / 4 - 2,
        (me.best_dm(Action.OPEN_RANGE, "astrogator") or 0) / 2,
        (me.best_dm(Action.BREAK_PURSUIT, "pilot") or 0) / 2,
        me.casualties / max(1, me.complement),
        math.log(1 + me.struck / (1 + battle.turn - me.joined)),
        math.log(1 + sum(missile.target == index for missile in battle.missiles)),
        me.jump_number > 0,
        battle.is_grappled(index),
        math.log(guessed.power / me.build.power),
        all(ships[n].seen.fleeing for n in theirs),
        sum(not me.has_identified(n) for n in theirs) / len(theirs),
        max(ships[index].ranges.values()) / 3 - 1,
    ]
    described = (_ship_features(ships, n, me) for n in (index, friend, theirs[0], other))
    return np.concatenate([situation, _side_features(ships, ours, theirs), *described], dtype=float)
