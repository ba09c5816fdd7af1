"""Physical damage, healing and hunger.

Rulebook: Watches, condition, and morale; Capacity and stores.
"""

from models.people import Person, Place, Terms
from sim.core.facts import Notice
from sim.core.resolution import Difficulty, characteristic_dm, throw
from sim.core.units import HOUR, MINUTE, Seconds
from sim.core.universe import Universe
from sim.people.traits import PHYSICAL
from sim.players.notices import notify, record_roll

DAYS_WITHOUT_FOOD = 3
EXHAUSTED_AT = 2
FATIGUE_DM = -2
FIRST_AID_WINDOW = HOUR
PROMPT_AID = 5 * MINUTE


class Starving(Notice):
    name: str
    damage: int


class Died(Notice):
    name: str


class CaptainDied(Notice):
    name: str


class TeamLoss(Notice):
    name: str
    strength: int


def current(person: Person, characteristic: str) -> int:
    return person.characteristics[characteristic] - person.wounds.get(characteristic, 0)


def is_conscious(person: Person) -> bool:
    return _zeroes(person) < 2


def _zeroes(person: Person) -> int:
    return sum(current(person, name) == 0 for name in PHYSICAL)


def is_seriously_wounded(person: Person) -> bool:
    return all(person.wounds.get(name) for name in PHYSICAL)


def is_exhausted(person: Person) -> bool:
    return person.fatigue >= EXHAUSTED_AT


def is_at_full_rest(person: Person) -> bool:
    working = person.place is Place.ABOARD and person.duties
    return not working or is_exhausted(person) or not is_conscious(person)


def points_lost(person: Person) -> int:
    return sum(person.wounds.values())


def healable_points(person: Person) -> int:
    return int(points_lost(person) - person.starved_points)


def endurance_dm(person: Person) -> int:
    return characteristic_dm(current(person, "END"))


def hurt(person: Person, damage: int) -> bool:
    """Take damage from END first, then evenly from STR and DEX, the odd point from the higher.

    Returns whether it killed. A team loses a position, and its named leader falls last.
    """
    left = {name: current(person, name) for name in PHYSICAL}

    def turn(name: str) -> tuple[bool, int, int]:
        return name != "END", person.characteristics[name] - left[name], -left[name]

    for _ in range(min(damage, sum(left.values()))):
        left[min((name for name in PHYSICAL if left[name]), key=turn)] -= 1
    _set_scores(person, left)
    if any(left.values()):
        return False
    person.strength -= 1
    if person.strength:
        person.wounds, person.starved_points = {}, 0
    else:
        person.place, person.course = Place.DEAD, None
    return True


def heal(person: Person, points: int) -> int:
    """Restore points to whichever wounded score is lowest. Returns how many were needed."""
    left = {name: current(person, name) for name in PHYSICAL}
    restored = max(0, min(points, healable_points(person)))
    for _ in range(restored):
        wounded = (name for name in PHYSICAL if left[name] < person.characteristics[name])
        left[min(wounded, key=left.__getitem__)] += 1
    _set_scores(person, left)
    return restored


def _set_scores(person: Person, scores: dict[str, int]) -> None:
    lost = {name: person.characteristics[name] - score for name, score in scores.items()}
    person.wounds = {name: points for name, points in lost.items() if points}


def natural_recovery(serious: bool, resting: bool, end_dm: int, die: int) -> int:
    """A day's healing. Only a serious wound can get worse."""
    if serious:
        return end_dm if resting else 0
    return max(0, (die if resting else 1) + end_dm)


def may_change_overnight(person: Person) -> bool:
    """Whether a day's recovery could heal or worsen a wound."""
    if not person.wounds or person.place is Place.SURGERY:
        return False
    if person.place is Place.HOSPITAL:
        return True
    serious, resting = is_seriously_wounded(person), is_at_full_rest(person)
    best = natural_recovery(serious, resting, endurance_dm(person), die=6)
    return best < 0 or min(best, healable_points(person)) > 0


def facility_recovery(end_dm: int, medical_rating: int) -> int:
    return max(0, 2 + end_dm + medical_rating - 1)


def first_aid_points(effect: int, delay: Seconds) -> int:
    return max(0, effect) * (2 if delay <= PROMPT_AID else 1)


def surgery_points(effect: int) -> int:
    """Points restored or, below zero, the damage done."""
    return max(2, 2 * effect) if effect >= 0 else effect


def injure(universe: Universe, person: Person, damage: int) -> None:
    """Wound someone and tell the captain. The caller musters the ship afterwards."""
    person.untended_since = universe.now
    if not hurt(person, damage):
        return
    person.untended_since = None
    if person.strength:
        notify(universe, person.captain_id, TeamLoss(person.name, person.strength))
    elif person.terms is Terms.CAPTAIN:
        notify(universe, person.captain_id, CaptainDied(person.name))
    else:
        notify(universe, person.captain_id, Died(person.name))


def feed(person: Person) -> None:
    if person.hungry_days:
        person.hungry_days = person.starved_points = 0


def go_hungry(universe: Universe, person: Person) -> None:
    """Pass a day without food."""
    person.hungry_days += 1
    prior_checks = person.hungry_days - DAYS_WITHOUT_FOOD - 1
    if prior_checks < 0:
        return
    dice = universe.dice("hunger", person.id)
    modifiers = {"END": endurance_dm(person), "prior checks": -prior_checks}
    if person.fatigue:
        modifiers["fatigue"] = FATIGUE_DM
    check = throw(dice, modifiers, Difficulty.ROUTINE)
    record_roll(universe, person.captain_id, "hunger", person.name, check)
    if not check.succeeded:
        damage = dice.roll()
        notify(universe, person.captain_id, Starving(person.name, damage))
        person.starved_points += damage
        injure(universe, person, damage)
