"""Personal weapons and armor, and how much of one gets through the other."""

import enum
from collections.abc import Iterable

from msgspec import Struct

from sim.core.tables import read_table
from sim.core.units import ceil_div
from sim.wounds.body import LOCATIONS, Location

POINTS_PER_DIE = 6
WHOLE_BODY = "torso", "arm", "leg", "head"


class Blow(enum.StrEnum):
    THRUSTING = "thrusting"
    """Pierces soft armor by 1."""
    MASSIVE = "massive"
    """Can be felt through flexible armor."""
    MODERN = "modern"
    """Ignores archaic armor."""
    BLAST = "blast"


class Make(enum.StrEnum):
    FLEXIBLE = "flexible"
    SOFT = "soft"
    """Cloth, leather or mail."""
    ARCHAIC = "archaic"


class Weapon(Struct, frozen=True, cache_hash=True):
    id: str
    dice: int
    """None at all is a punch or a fall."""
    pips: int = 0
    """They count only where damage is added up."""
    piercing: int = 0
    traits: tuple[Blow, ...] = ()


class Armor(Struct, frozen=True, cache_hash=True):
    id: str
    points: int
    covers: tuple[str, ...] = WHOLE_BODY
    """Areas and locations. One written `thorax:4` has an AR of its own."""
    traits: tuple[Make, ...] = ()

    @property
    def rating(self) -> int:
        return dice_for(self.points)

    def rating_at(self, location: Location) -> int:
        ratings = dict(entry.partition(":")[::2] for entry in self.covers)
        name = next((name for name in location.names if name in ratings), None)
        return 0 if name is None else int(ratings[name] or self.rating)


class Barrier(Struct, frozen=True):
    """What a hit meets, after piercing."""

    rating: int = 0
    rigid: bool = False


WEAPONS = {weapon.id: weapon for weapon in read_table(__file__, "weapons", Weapon)}
ARMOR = {armor.id: armor for armor in read_table(__file__, "armor", Armor)}


def dice_for(points: int) -> int:
    """Points of armor as an AR, or points of damage as lethality dice."""
    return ceil_div(points, POINTS_PER_DIE)


def piercing(weapon: Weapon, armor: Armor) -> int:
    return weapon.piercing + (Blow.THRUSTING in weapon.traits and Make.SOFT in armor.traits)


def _of_use(weapon: Weapon, worn: Iterable[Armor]) -> list[Armor]:
    return [a for a in worn if not (Blow.MODERN in weapon.traits and Make.ARCHAIC in a.traits)]


def _body_armor(weapon: Weapon, worn: Iterable[Armor]) -> list[Armor]:
    """A helmet alone gives no general rating."""
    return [armor for armor in _of_use(weapon, worn) if armor.rating_at(LOCATIONS["thorax"])]


def barrier(weapon: Weapon, worn: Iterable[Armor], location: Location | None) -> Barrier:
    """The best layer, since layers do not add up. With no location, by the general rating."""
    if location is None:
        layers = [(armor.rating, armor) for armor in _body_armor(weapon, worn)]
    else:
        layers = [(armor.rating_at(location), armor) for armor in _of_use(weapon, worn)]
    left = [(ar - piercing(weapon, a), Make.FLEXIBLE not in a.traits) for ar, a in layers]
    return Barrier(*max((layer for layer in left if layer[0] > 0), default=(0, False)))


def points_stopped(weapon: Weapon, worn: Iterable[Armor]) -> int:
    """Where damage is added up. Each point of piercing takes a die's worth away."""
    left = (a.points - POINTS_PER_DIE * piercing(weapon, a) for a in _body_armor(weapon, worn))
    return max([0, *left])
