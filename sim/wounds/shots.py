"""The terms of a shot, and the rules that both rolling it and working out its odds use."""

import enum
from functools import cache, lru_cache

from msgspec import Struct

from sim.core.facts import Refusal
from sim.core.tables import read_table
from sim.core.units import ceil_div
from sim.wounds import body, gear
from sim.wounds.body import Location
from sim.wounds.gear import Armor, Barrier, Weapon, WeaponTrait

BONUS_EFFECT = 6
FATAL_COUNT = 3
"""The number of serious wounds to one location that is fatal, whatever the dice show."""
MOST_SHOTS = 4
AVERAGE_SCORE = 7


class Method(enum.StrEnum):
    LOCATED = "located"
    ADD_ON = "add_on"
    QUICK = "quick"
    BEAST = "beast"
    ATTRITION = "attrition"

    @property
    def has_locations(self) -> bool:
        return self in (Method.LOCATED, Method.ADD_ON)

    @property
    def adds_damage(self) -> bool:
        return self in (Method.ADD_ON, Method.ATTRITION)


class Harm(enum.StrEnum):
    """The results of a hit, from least to worst."""

    MISSED = "missed"
    STOPPED = "stopped"
    GRAZE = "graze"
    STUNNED = "stunned"
    SERIOUS = "serious"
    LETHAL = "lethal"


class NeedsLocations(Refusal):
    variant: str


class AimBehindCover(Refusal):
    location: str


class BlastUnaimed(Refusal):
    pass


class OneShotOnly(Refusal):
    pass


class OnlyForBeasts(Refusal):
    pass


class Shot(Struct, frozen=True):
    weapon: Weapon
    worn: tuple[Armor, ...] = ()
    method: Method = Method.LOCATED
    aim: str | None = None
    cover: int = 0
    """The step of cover, as an index into `body.COVERS`."""
    risks_cover: bool = False
    """Whether to take no penalty for cover, and waste any hit that lands on it."""
    dm: int | None = None
    """The attacker's DM, before aim and cover. With None the attack succeeds, by `effect`."""
    effect: int = 0
    effect_die: bool = False
    """Whether an Effect of 6 or more adds a damage die."""
    size: int = 0
    """The amount taken from the highest die against a large beast."""
    wounded: tuple[str, ...] = ()
    """The location of each serious wound that the target already has."""
    shots: int = 1


class _Band(Struct):
    result: str
    roll_min: int | None = None
    highest_die_min: int | None = None

    @property
    def harm(self) -> Harm:
        return Harm(self.result.removesuffix("_wound"))


_BLUNT = read_table(__file__, "blunt_trauma", _Band)
_BEASTS = read_table(__file__, "beasts", _Band)
_ANYWHERE = Location("body", 0)


def check(shot: Shot) -> None:
    """Refuse terms that contradict each other."""
    if (shot.aim or shot.risks_cover or shot.wounded) and not shot.method.has_locations:
        raise NeedsLocations(shot.method)
    if shot.size and shot.method is not Method.BEAST:
        raise OnlyForBeasts
    blast = WeaponTrait.BLAST in shot.weapon.traits
    if blast and shot.aim:
        raise BlastUnaimed
    if shot.shots > 1 and (blast or shot.method is Method.ATTRITION):
        raise OneShotOnly
    if shot.aim and not any(body.is_exposed(spot, shot.cover) for spot in _aimed_at(shot.aim)):
        raise AimBehindCover(shot.aim)


def attack_modifiers(shot: Shot) -> dict[str, int]:
    """Return the attack's DMs. A called shot takes the DM for its aim, and none for cover."""
    modifiers = {"attacker": shot.dm or 0}
    if shot.aim:
        modifiers["called shot"] = body.AIMS[shot.aim]
    elif shot.cover and not shot.risks_cover:
        modifiers["cover"] = body.COVERS[shot.cover].attack_dm
    return modifiers


@cache
def _aimed_at(aim: str | None) -> tuple[Location, ...]:
    return tuple(spot for spot in body.TABLE.values() if aim is None or aim in spot.names)


def spots(shot: Shot) -> tuple[Location, ...]:
    """Return the locations where a hit may land. Each entry is equally likely."""
    if not shot.method.has_locations:
        return body.ZONES if shot.method is Method.QUICK else (_ANYWHERE,)
    avoided = 0 if shot.risks_cover and not shot.aim else shot.cover
    return _exposed(shot.aim, avoided if shot.cover < body.TOTAL_COVER else 0)


@cache
def _exposed(aim: str | None, cover: int) -> tuple[Location, ...]:
    return tuple(spot for spot in _aimed_at(aim) if body.is_exposed(spot, cover))


def damage_dice(shot: Shot, effect: int) -> int:
    """Return the weapon's dice, plus the Effect die if the method does not add up damage."""
    bonus = shot.effect_die and effect >= BONUS_EFFECT and not shot.method.adds_damage
    return shot.weapon.dice + bonus


def is_split(shot: Shot) -> bool:
    """Return whether the shot is a blast whose dice are shared among locations."""
    return WeaponTrait.BLAST in shot.weapon.traits and not shot.method.adds_damage


def blast_shares(dice: int, die: int) -> list[int]:
    """Share a blast's dice as evenly as possible among `die` / 2 locations, rounded up."""
    count = max(1, min(dice, ceil_div(die, 2)))
    return [(dice + place) // count for place in range(count)]


def barrier(shot: Shot, spot: Location) -> Barrier:
    return _barrier(shot.weapon, shot.worn, spot if shot.method is Method.LOCATED else None)


_barrier = lru_cache(4096)(gear.barrier)


def is_blunt(shot: Shot, dice: int, met: Barrier) -> bool:
    """Return whether a hit that gets no dice through causes blunt trauma."""
    felt = dice == 0 or (dice == met.rating and WeaponTrait.MASSIVE in shot.weapon.traits)
    return felt and not met.rigid


def summed_dice(shot: Shot) -> int:
    """Return the dice to roll in methods that add up damage, where a punch does 1D6."""
    return max(1, shot.weapon.dice)


def damage_bonus(shot: Shot, effect: int) -> int:
    """Return what is added to the sum of the dice: pips and Effect, less armor."""
    return shot.weapon.pips + effect - gear.points_stopped(shot.weapon, shot.worn)


def harm_of(shot: Shot, spot: Location, highest: int) -> Harm:
    if shot.method is Method.BEAST:
        score = highest - shot.size
        return [b.harm for b in _BEASTS if score >= (b.highest_die_min or score)][-1]
    if highest >= spot.lethal_on:
        return Harm.LETHAL
    return Harm.SERIOUS if highest > 1 else Harm.GRAZE


def blunt_harm(die: int) -> Harm:
    return [band.harm for band in _BLUNT if die >= (band.roll_min or die)][-1]


def attrition_harm(damage: int) -> Harm:
    """Return what this much damage does to an unhurt person with 7 in STR, DEX and END."""
    if damage >= 3 * AVERAGE_SCORE:
        return Harm.LETHAL
    if damage >= AVERAGE_SCORE + 2:
        return Harm.SERIOUS
    return Harm.GRAZE if damage > 0 else Harm.STOPPED
