"""Personal weapons and armor, and how much of a weapon's damage gets through armor."""

import enum
from collections.abc import Iterable

from msgspec import Struct

from sim.core.tables import read_table
from sim.core.units import ceil_div
from sim.wounds.body import LOCATIONS, Location

POINTS_PER_DIE = 6
WHOLE_BODY = "torso", "arm", "leg", "head"


class WeaponTrait(enum.StrEnum):
    """A trait of a weapon."""

    THRUSTING = "thrusting"
    """The weapon has 1 more piercing against soft armor."""
    MASSIVE = "massive"
    """The weapon can cause blunt trauma through flexible armor."""
    MODERN = "modern"
    """The weapon ignores archaic armor."""
    BLAST = "blast"


class ArmorTrait(enum.StrEnum):
    """A trait of armor."""

    FLEXIBLE = "flexible"
    SOFT = "soft"
    """The armor is cloth, leather or mail."""
    ARCHAIC = "archaic"


class Weapon(Struct, frozen=True, cache_hash=True):
    id: str
    dice: int
    """The number of damage dice, which is 0 for a punch or a fall."""
    pips: int = 0
    """The points added to the dice, which count only in methods that add up damage."""
    piercing: int = 0
    traits: tuple[WeaponTrait, ...] = ()


class Armor(Struct, frozen=True, cache_hash=True):
    id: str
    points: int
    covers: tuple[str, ...] = WHOLE_BODY
    """The areas and locations covered. An entry like `thorax:4` has its own armor rating."""
    traits: tuple[ArmorTrait, ...] = ()

    @property
    def rating(self) -> int:
        return dice_for(self.points)

    def rating_at(self, location: Location) -> int:
        ratings = dict(entry.partition(":")[::2] for entry in self.covers)
        name = next((name for name in location.names if name in ratings), None)
        return 0 if name is None else int(ratings[name] or self.rating)


class Barrier(Struct, frozen=True):
    """The armor that a hit meets, after piercing."""

    rating: int = 0
    rigid: bool = False


WEAPONS = {weapon.id: weapon for weapon in read_table(__file__, "weapons", Weapon)}
ARMOR = {armor.id: armor for armor in read_table(__file__, "armor", Armor)}


def dice_for(points: int) -> int:
    """Convert points of armor to an armor rating (AR), or points of damage to lethality dice."""
    return ceil_div(points, POINTS_PER_DIE)


def piercing(weapon: Weapon, armor: Armor) -> int:
    return weapon.piercing + (
        WeaponTrait.THRUSTING in weapon.traits and ArmorTrait.SOFT in armor.traits
    )


def _of_use(weapon: Weapon, worn: Iterable[Armor]) -> list[Armor]:
    return [
        a
        for a in worn
        if not (WeaponTrait.MODERN in weapon.traits and ArmorTrait.ARCHAIC in a.traits)
    ]


def _body_armor(weapon: Weapon, worn: Iterable[Armor]) -> list[Armor]:
    """Return the useful armor that covers the thorax. A helmet gives no general rating."""
    return [armor for armor in _of_use(weapon, worn) if armor.rating_at(LOCATIONS["thorax"])]


def barrier(weapon: Weapon, worn: Iterable[Armor], location: Location | None) -> Barrier:
    """Return the best layer at a location, or by general rating if None. Layers do not add up."""
    if location is None:
        layers = [(armor.rating, armor) for armor in _body_armor(weapon, worn)]
    else:
        layers = [(armor.rating_at(location), armor) for armor in _of_use(weapon, worn)]
    left = [(ar - piercing(weapon, a), ArmorTrait.FLEXIBLE not in a.traits) for ar, a in layers]
    return Barrier(*max((layer for layer in left if layer[0] > 0), default=(0, False)))


def points_stopped(weapon: Weapon, worn: Iterable[Armor]) -> int:
    """Return the points that the best armor stops, in methods that add up damage.

    Each point of piercing takes away one die's worth of the armor's points.
    """
    left = (a.points - POINTS_PER_DIE * piercing(weapon, a) for a in _body_armor(weapon, worn))
    return max([0, *left])
