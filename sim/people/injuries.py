"""Located wounds, which have a place on the body and take no points off a characteristic.

Each needs some points of healing, so that the rulebook's care treats both kinds of harm. In a team
each wound is one member's, and member 0 also bears the points off the characteristics.
"""

from collections import Counter

from msgspec.structs import replace

from models.people import Injury, Person, Severity
from sim.wounds.aftermath import WOUND_DM

POINTS = {Severity.GRAZE: 1, Severity.SERIOUS: 6, Severity.CRITICAL: 12}
"""The points of healing that a new wound needs.

A critical wound becomes serious once it needs no more than a new serious one.
"""
BLUNT = "blunt_trauma"
"""The location that is recorded for blunt trauma, which has no place on the body."""


def fresh(location: str, severity: Severity, member: int = 0) -> Injury:
    """Return a new wound, which has not begun to heal."""
    return Injury(location, severity, POINTS[severity], member)


def serious(person: Person) -> list[Injury]:
    """Return a person's serious and critical wounds."""
    return [injury for injury in person.injuries if injury.severity is not Severity.GRAZE]


def wound_counts(person: Person) -> Counter[int]:
    """Return the number of serious and critical wounds that each member has."""
    return Counter(injury.member for injury in serious(person))


def members_down(person: Person) -> set[int]:
    return {injury.member for injury in person.injuries if injury.severity is Severity.CRITICAL}


def task_dm(person: Person) -> int:
    """Return the DM on tasks for wounds. A team uses its least hurt conscious member."""
    if not person.injuries:
        return 0
    counts, down = wound_counts(person), members_down(person)
    up = [member for member in range(person.strength) if member not in down]
    return WOUND_DM * min((counts[member] for member in up or counts), default=0)


def points(person: Person) -> int:
    """Return the points of healing that all of a person's located wounds need."""
    return sum(injury.points for injury in person.injuries)


def _healed(injury: Injury, points: int) -> Injury:
    left = injury.points - points
    now_serious = injury.severity is Severity.CRITICAL and left <= POINTS[Severity.SERIOUS]
    return replace(
        injury, points=left, severity=Severity.SERIOUS if now_serious else injury.severity
    )


def treat(person: Person, points: int, severity: Severity, closing: bool = True) -> int:
    """Spend points on wounds of one severity, nearest to healed first. Return the points used.

    If `closing` is false, a serious wound keeps its last point.
    """
    kept = {Severity.CRITICAL: POINTS[Severity.SERIOUS], Severity.SERIOUS: int(not closing)}
    after, left = list(person.injuries), points
    for index, injury in sorted(enumerate(after), key=lambda each: each[1].points):
        if injury.severity is severity:
            spent = min(left, injury.points - kept.get(severity, 0))
            after[index], left = _healed(injury, spent), left - spent
    if left < points:
        person.injuries = tuple(injury for injury in after if injury.points)
    return points - left


def _off_watch(person: Person) -> set[int]:
    """Return the members who rest: all the wounded, if anyone else can stand the watch.

    Otherwise only those who are down rest.
    """
    wounded = set(wound_counts(person))
    return wounded if len(wounded) < person.strength else members_down(person)


def may_mend(person: Person, resting: bool) -> bool:
    if not person.injuries or person.hungry_days:
        return False
    return resting or bool(_off_watch(person)) or len(serious(person)) < len(person.injuries)


def mend(person: Person, resting: bool, end_dm: int) -> None:
    """Apply a day's recovery to every wound at once. Only a graze heals on duty."""
    if not may_mend(person, resting):
        return
    relieved, rate = _off_watch(person), max(1, 1 + end_dm)
    after = (
        _healed(injury, rate)
        if resting or injury.member in relieved or injury.severity is Severity.GRAZE
        else injury
        for injury in person.injuries
    )
    person.injuries = tuple(injury for injury in after if injury.points > 0)


def drop_members(person: Person, dead: set[int]) -> None:
    """Forget the wounds of dead members, and renumber the living."""
    living = (member for member in range(person.strength) if member not in dead)
    numbers = {member: index for index, member in enumerate(living)}
    person.injuries = tuple(
        replace(injury, member=numbers[injury.member])
        for injury in person.injuries
        if injury.member in numbers
    )
