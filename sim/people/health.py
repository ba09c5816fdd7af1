"""Physical damage, healing and hunger.

Rulebook: Watches, condition, and morale; Capacity and stores.
"""

from models.people import Person, PersonPlace, ServiceTerms, Severity
from sim.core.dice import Dice
from sim.core.facts import Notice
from sim.core.resolution import Difficulty, TaskRoll, characteristic_dm, roll_task
from sim.core.units import HOUR, MINUTE, Seconds
from sim.core.universe import Universe
from sim.people import injuries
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
    """Return a characteristic's score after damage."""
    return person.characteristics[characteristic] - person.wounds.get(characteristic, 0)


def is_conscious(person: Person) -> bool:
    """Return whether a person, or any member of a team, is conscious."""
    return members_up(person) > 0


def members_down(person: Person) -> set[int]:
    """Return the numbers of a team's unconscious members. A lone person is member 0."""
    down = injuries.members_down(person)
    return down | {0} if person.wounds and _scores_at_zero(person) >= 2 else down


def members_up(person: Person) -> int:
    """Return how many of a team are conscious."""
    hurt = person.wounds or person.injuries
    return max(0, int(person.strength) - (len(members_down(person)) if hurt else 0))


def _scores_at_zero(person: Person) -> int:
    return sum(current(person, name) == 0 for name in PHYSICAL)


def is_seriously_wounded(person: Person) -> bool:
    """Return whether all three physical characteristics are damaged."""
    return all(person.wounds.get(name) for name in PHYSICAL)


def is_hurt(person: Person) -> bool:
    return bool(person.wounds or person.injuries)


def is_operable(person: Person) -> bool:
    return is_seriously_wounded(person) or bool(injuries.serious(person))


def is_exhausted(person: Person) -> bool:
    return person.fatigue >= EXHAUSTED_AT


def is_at_full_rest(person: Person) -> bool:
    working = person.place is PersonPlace.ABOARD and person.duties
    return not working or is_exhausted(person) or not is_conscious(person)


def heals_at_resting_rate(person: Person, resting: bool) -> bool:
    """Return whether damaged characteristics heal at the resting rate.

    They do if the team member who bears the damage is down, even though the others work.
    """
    return resting or 0 in members_down(person)


def points_lost(person: Person) -> int:
    return sum(person.wounds.values()) + injuries.points(person)


def healable_points(person: Person) -> int:
    return int(points_lost(person) - person.starved_points)


def endurance_dm(person: Person) -> int:
    return characteristic_dm(current(person, "END"))


def endurance_modifiers(person: Person) -> dict[str, int]:
    wounds = injuries.task_dm(person)
    return {"END": endurance_dm(person)} | ({"wounds": wounds} if wounds else {})


def hurt(person: Person, damage: int) -> bool:
    """Apply damage, and return whether it killed the person or a member of their team."""
    if killed := reduce_scores(person, damage):
        lose_members(person, {0})
    return killed


def reduce_scores(person: Person, damage: int) -> bool:
    """Take damage from END first, then evenly from STR and DEX, the odd point from the higher.

    Return whether all three are now zero.
    """
    left = {name: current(person, name) for name in PHYSICAL}

    def priority(name: str) -> tuple[bool, int, int]:
        return name != "END", person.characteristics[name] - left[name], -left[name]

    for _ in range(min(damage, sum(left.values()))):
        left[min((name for name in PHYSICAL if left[name]), key=priority)] -= 1
    _set_scores(person, left)
    return not any(left.values())


def lose_members(person: Person, dead: set[int]) -> None:
    """Remove the dead from a team. Its named leader dies only when every member has."""
    if len(dead) == person.strength:
        person.place, person.course = PersonPlace.DEAD, None
    else:
        injuries.drop_members(person, dead)
        if 0 in dead:
            person.wounds, person.starved_points = {}, 0
    person.strength -= len(dead)
    if not (person.strength and is_hurt(person)):
        person.untended_since = None


def heal(person: Person, points: int, closing: bool = True) -> int:
    """Heal up to this many points, the worst harm first, and return how many were used.

    If `closing` is false, a serious wound keeps its last point.
    """
    left = points = max(0, points)
    left -= injuries.treat(person, left, Severity.CRITICAL)
    left -= injuries.treat(person, left, Severity.SERIOUS, closing)
    left -= restore_scores(person, left)
    left -= injuries.treat(person, left, Severity.GRAZE)
    return points - left


def _restorable(person: Person) -> int:
    return int(sum(person.wounds.values()) - person.starved_points)


def restore_scores(person: Person, points: int) -> int:
    """Restore points to whichever damaged score is lowest, and return how many were used."""
    left = {name: current(person, name) for name in PHYSICAL}
    restored = max(0, min(points, _restorable(person)))
    for _ in range(restored):
        wounded = (name for name in PHYSICAL if left[name] < person.characteristics[name])
        left[min(wounded, key=left.__getitem__)] += 1
    _set_scores(person, left)
    return restored


def _set_scores(person: Person, scores: dict[str, int]) -> None:
    lost = {name: person.characteristics[name] - score for name, score in scores.items()}
    person.wounds = {name: points for name, points in lost.items() if points}


def natural_recovery(serious: bool, resting: bool, end_dm: int, die: int) -> int:
    """Return the points that a day heals. Only a serious wound can give a negative number."""
    if serious:
        return end_dm if resting else 0
    return max(0, (die if resting else 1) + end_dm)


def may_change_overnight(person: Person) -> bool:
    """Return whether a day's recovery could heal or worsen a wound."""
    if not is_hurt(person) or person.place is PersonPlace.SURGERY:
        return False
    if person.place is PersonPlace.HOSPITAL:
        return True
    serious, resting = is_seriously_wounded(person), is_at_full_rest(person)
    best = natural_recovery(
        serious, heals_at_resting_rate(person, resting), endurance_dm(person), die=6
    )
    return best < 0 or min(best, _restorable(person)) > 0 or injuries.may_mend(person, resting)


def bed_patients(person: Person) -> int:
    """Return how many of a team a sickbay could nurse. Someone alone must be at full rest."""
    if person.place is not PersonPlace.ABOARD or person.hungry_days or not is_hurt(person):
        return 0
    if person.strength == 1 and not is_at_full_rest(person):
        return 0
    return len({injury.member for injury in person.injuries} | ({0} if person.wounds else set()))


def facility_recovery(end_dm: int, medical_rating: int) -> int:
    """Return the points that a day in hospital heals."""
    return max(0, 2 + end_dm + medical_rating - 1)


def first_aid_points(effect: int, delay: Seconds) -> int:
    return max(0, effect) * (2 if delay <= PROMPT_AID else 1)


def surgery_points(effect: int) -> int:
    """Return the points that surgery restores or, as a negative number, the damage it does."""
    return max(2, 2 * effect) if effect >= 0 else effect


def injure(universe: Universe, person: Person, damage: int) -> None:
    """Wound someone, and tell the captain of any death.

    The caller must call `consumption.recount_aboard` afterwards.
    """
    person.untended_since = universe.now
    if hurt(person, damage):
        announce_death(universe, person)


def announce_death(universe: Universe, person: Person) -> None:
    if person.strength:
        notify(universe, person.captain_id, TeamLoss(person.name, person.strength))
    elif person.terms is ServiceTerms.CAPTAIN:
        notify(universe, person.captain_id, CaptainDied(person.name))
    else:
        notify(universe, person.captain_id, Died(person.name))


def feed(person: Person) -> None:
    if person.hungry_days:
        person.hungry_days = person.starved_points = 0


def hunger_check(dice: Dice, days: int, modifiers: dict[str, int]) -> TaskRoll:
    """Roll the check for a day of hunger. `days` must be more than `DAYS_WITHOUT_FOOD`."""
    prior_checks = days - DAYS_WITHOUT_FOOD - 1
    return roll_task(dice, modifiers | {"prior checks": -prior_checks}, Difficulty.ROUTINE)


def go_hungry(universe: Universe, person: Person) -> None:
    """Pass a day without food."""
    person.hungry_days += 1
    if person.hungry_days <= DAYS_WITHOUT_FOOD:
        return
    dice, modifiers = universe.dice("hunger", person.id), endurance_modifiers(person)
    if person.fatigue:
        modifiers["fatigue"] = FATIGUE_DM
    check = hunger_check(dice, person.hungry_days, modifiers)
    record_roll(universe, person.captain_id, "hunger", person.name, check)
    if not check.succeeded:
        damage = dice.roll()
        notify(universe, person.captain_id, Starving(person.name, damage))
        person.starved_points += damage
        injure(universe, person, damage)
