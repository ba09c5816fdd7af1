"""The exact odds of the worst harm that a shot does."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from math import prod

from msgspec import Struct
from msgspec.structs import replace

from sim.core.dice import sum_odds
from sim.core.resolution import Difficulty
from sim.wounds import body, gear, shots
from sim.wounds.body import Location
from sim.wounds.gear import WeaponTrait
from sim.wounds.shots import Harm, Method, Shot

_FACES = range(1, 7)
_PLACES = 14
"""The decimal places to round to, which drops floating-point error so that a certainty is 1."""
_sum_odds = cache(sum_odds)

type _Outcome = tuple[str | None, Harm]
"""The location that a harm counts against for the third wound, or None, and the harm."""
type _Strike = dict[_Outcome, float]


class Odds(Struct, frozen=True):
    """The chance that each harm is the worst one done. The chances add up to 1."""

    lethal: float
    serious: float
    stunned: float
    graze: float
    stopped: float
    missed: float


def odds(shot: Shot) -> Odds:
    total = dict.fromkeys(Harm, 0.0)
    for chance, strikes in _cases(shot):
        for harm, share in _worst_of(strikes, shot.wounded).items():
            total[harm] += chance * share
    return Odds(**{harm.value: abs(round(chance, _PLACES)) for harm, chance in total.items()})


@lru_cache(4096)
def best_aim(shot: Shot) -> str | None:
    """Return the called shot that is likeliest to wound, or None if an unaimed shot is as good."""
    if shot.method is not Method.LOCATED or WeaponTrait.BLAST in shot.weapon.traits:
        return None
    exposed = shots.spots(replace(shot, aim=None))
    # Locations with the same armor and lethality are as good as each other.
    unlike = {(spot.lethal_on, shots.barrier(shot, spot)): spot.id for spot in exposed}
    areas = dict.fromkeys(spot.names[-1] for spot in exposed)

    def worth(aim: str | None) -> tuple[float, float]:
        chances = odds(replace(shot, aim=aim))
        return round(chances.lethal + chances.serious, 9), chances.lethal

    return max((None, *areas, *unlike.values()), key=worth)


def _effects(shot: Shot) -> dict[int, float]:
    """Return the chance of each Effect that makes a difference. A miss is -1."""
    if shot.cover >= body.TOTAL_COVER:
        return {-1: 1.0}
    if shot.dm is None:
        return {shot.effect: 1.0}
    needed = Difficulty.AVERAGE - sum(shots.attack_modifiers(shot).values())
    chances: dict[int, float] = defaultdict(float)
    for total, chance in _sum_odds(2).items():
        effect = max(-1, total - needed)
        if effect > 0 and not shot.method.adds_damage:
            effect = shots.BONUS_EFFECT if effect >= shots.BONUS_EFFECT else 0
        chances[effect] += chance
    return chances


def _cases(shot: Shot) -> Iterable[tuple[float, list[_Strike]]]:
    """Yield each set of independent strikes that the shot could make, with its chance."""
    missed: _Strike = {(None, Harm.MISSED): 1.0}
    mixed: _Strike = defaultdict(float)
    for effect, chance in _effects(shot).items():
        count = shots.damage_dice(shot, effect)
        if not shots.is_split(shot):
            for outcome, share in (missed if effect < 0 else _strike(shot, count, effect)).items():
                mixed[outcome] += chance * share
        elif effect < 0:
            yield chance, [missed]
        else:
            splits = Counter(tuple(shots.blast_shares(count, die)) for die in _FACES)
            for shares, ways in splits.items():
                yield chance * ways / 6, [_strike(shot, share, effect) for share in shares]
    if mixed:
        yield 1.0, [mixed] * shot.shots


def _strike(shot: Shot, count: int, effect: int) -> _Strike:
    spots = shots.spots(shot)
    summed = _summed(shot, effect) if shot.method.adds_damage else {}
    strike: _Strike = defaultdict(float)
    for spot, ways in Counter(spots).items():
        for outcome, chance in _strike_at(shot, spot, count, summed):
            strike[outcome] += chance * ways / len(spots)
    return strike


def _summed(shot: Shot, effect: int) -> dict[int, float]:
    """Return the chance of each damage that gets through or, for `ADD_ON`, each number of dice."""
    bonus = shots.damage_bonus(shot, effect)
    chances: dict[int, float] = defaultdict(float)
    for total, chance in _sum_odds(shots.summed_dice(shot)).items():
        damage = max(0, total + bonus)
        chances[gear.dice_for(damage) if shot.method is Method.ADD_ON else damage] += chance
    return chances


def _strike_at(
    shot: Shot, spot: Location, count: int, summed: dict[int, float]
) -> Iterable[tuple[_Outcome, float]]:
    if not body.is_exposed(spot, shot.cover):
        return [((None, Harm.MISSED), 1.0)]
    if shot.method is Method.ATTRITION:
        return [((None, shots.attrition_harm(points)), p) for points, p in summed.items()]
    through = summed
    if shot.method is not Method.ADD_ON:
        met = shots.barrier(shot, spot)
        if shots.is_blunt(shot, count, met):
            return [((None, shots.blunt_harm(die)), 1 / 6) for die in _FACES]
        through = {max(0, count - met.rating): 1.0}
    counted = spot.id if shot.method.has_locations else None
    outcomes: list[tuple[_Outcome, float]] = [((None, Harm.STOPPED), through.get(0, 0.0))]
    for highest, chance in _highest(tuple(through.items())):
        harm = shots.harm_of(shot, spot, highest)
        outcomes.append(((counted if harm is Harm.SERIOUS else None, harm), chance))
    return outcomes


@lru_cache(256)
def _highest(through: tuple[tuple[int, float], ...]) -> list[tuple[int, float]]:
    """Return the chance of each highest face, given the chance of each number of dice."""
    return [
        (face, sum(p * (face**n - (face - 1) ** n) / 6**n for n, p in through if n))
        for face in _FACES
    ]


def _worst_of(strikes: Sequence[_Strike], wounded: Sequence[str]) -> dict[Harm, float]:
    each, below, worst = [0.0] * len(strikes), 0.0, {}
    for harm in Harm:
        for place, strike in enumerate(strikes):
            each[place] += sum(chance for (_, h), chance in strike.items() if h is harm)
        at_most = _not_fatal(strikes, wounded) if harm is Harm.SERIOUS else prod(each)
        worst[harm], below = at_most - below, at_most
    return worst


def _not_fatal(strikes: Sequence[_Strike], wounded: Sequence[str]) -> float:
    """Return the chance that no strike is lethal, and that none is a location's third wound.

    It assigns the strikes to one location at a time. A bit mask holds those assigned so far.
    """
    masks = range(1 << len(strikes))

    def together(chances: Sequence[float]) -> list[float]:
        return [prod(p for bit, p in enumerate(chances) if mask >> bit & 1) for mask in masks]

    assigned = together(
        [sum(p for (at, h), p in s.items() if not at and h is not Harm.LETHAL) for s in strikes]
    )
    for location in sorted({at for strike in strikes for at, _ in strike if at}):
        room = max(0, shots.FATAL_COUNT - 1 - wounded.count(location))
        here = together([strike.get((location, Harm.SERIOUS), 0.0) for strike in strikes])
        fitting = [mask for mask in masks if mask.bit_count() <= room]
        assigned = [
            sum(here[m] * assigned[mask ^ m] for m in fitting if m & mask == m) for mask in masks
        ]
    return assigned[-1]
