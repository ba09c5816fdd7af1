"""Roll a shot: the attack, the location and the wound."""

from collections.abc import Iterable

from msgspec import Struct

from sim.core.dice import Dice
from sim.core.resolution import TaskRoll, roll_task
from sim.wounds import body, gear, shots
from sim.wounds.shots import Harm, Method, Shot

_ORDER = list(Harm)


class Hit(Struct, frozen=True):
    harm: Harm
    location: str | None = None
    dice: int = 0
    """The number of damage dice, before armor."""
    armor: int = 0
    """The armor left after piercing: a rating, or points in methods that add up damage."""
    faces: tuple[int, ...] = ()
    """The lethality dice, or the blunt trauma die."""
    damage: int = 0
    """The points taken off the target's characteristics."""
    blunt: bool = False
    third_wound: bool = False


class Attack(Struct, frozen=True):
    throw: TaskRoll | None
    """The attack roll, or None if none was needed or the target was in total cover."""
    hits: tuple[Hit, ...]


def worst(hits: Iterable[Hit]) -> Harm:
    return max((hit.harm for hit in hits), key=_ORDER.index, default=Harm.MISSED)


def fire(dice: Dice, shot: Shot) -> list[Attack]:
    """Roll a separate attack for each round that is fired."""
    wounded = list(shot.wounded)
    return [_attack(dice, shot, wounded) for _ in range(shot.shots)]


def _attack(dice: Dice, shot: Shot, wounded: list[str]) -> Attack:
    if shot.cover >= body.TOTAL_COVER:
        return Attack(throw=None, hits=())
    check = None if shot.dm is None else roll_task(dice, shots.attack_modifiers(shot))
    effect = check.effect if check else shot.effect
    if effect < 0:
        return Attack(check, ())
    count = shots.damage_dice(shot, effect)
    shares = shots.blast_shares(count, dice.roll()) if shots.is_split(shot) else [count]
    return Attack(check, tuple(_strike(dice, shot, share, effect, wounded) for share in shares))


def _strike(dice: Dice, shot: Shot, count: int, effect: int, wounded: list[str]) -> Hit:
    spot = dice.pick(shots.spots(shot))
    if not body.is_exposed(spot, shot.cover):
        return Hit(Harm.MISSED, spot.id, count)
    if shot.method.adds_damage:
        count, armor = shots.summed_dice(shot), gear.points_stopped(shot.weapon, shot.worn)
        damage = max(0, dice.roll(count) + shots.damage_bonus(shot, effect))
        if shot.method is Method.ATTRITION:
            return Hit(shots.attrition_harm(damage), spot.id, count, armor, damage=damage)
        through = gear.dice_for(damage)
    else:
        met = shots.barrier(shot, spot)
        armor, damage, through = met.rating, 0, count - met.rating
        if shots.is_blunt(shot, count, met):
            die = dice.roll()
            return Hit(
                harm=shots.blunt_harm(die),
                location=spot.id,
                dice=count,
                armor=armor,
                faces=(die,),
                blunt=True,
            )
    if through <= 0:
        return Hit(Harm.STOPPED, spot.id, count, armor)
    faces = dice.faces(through)
    harm, third = shots.harm_of(shot, spot, max(faces)), False
    if harm is Harm.SERIOUS and shot.method.has_locations:
        wounded.append(spot.id)
        third = wounded.count(spot.id) >= shots.FATAL_COUNT
    return Hit(
        harm=Harm.LETHAL if third else harm,
        location=spot.id,
        dice=count,
        armor=armor,
        faces=faces,
        damage=damage,
        third_wound=third,
    )
