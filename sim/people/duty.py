"""Who aboard takes on a task, and with what modifiers.

Rulebook: Tasks; Watches, condition, and morale.
"""

from collections.abc import Iterable

from msgspec import Struct

from models.people import Person, people_aboard
from sim.core.facts import Refusal
from sim.core.resolution import characteristic_dm, skill_dm
from sim.core.units import DAY, Seconds
from sim.people import injuries
from sim.people.health import FATIGUE_DM, current, is_conscious, is_exhausted, members_down
from sim.people.morale import morale_dm
from sim.people.traits import JACK, SKILL_NAMES

SHORT_TEAM = "short team"


class NobodyFit(Refusal):
    skill: str


class DutyUncovered(Refusal):
    duty: str


class Exhausted(Refusal):
    name: str
    duty: str
    ready_at: Seconds


class Assignment(Struct, frozen=True):
    """The person who takes on a task, and their named modifiers for it."""

    name: str
    modifiers: dict[str, int]

    @property
    def dm(self) -> int:
        return sum(self.modifiers.values())


def team_dm(strength: int, complement: int) -> int:
    """Return the DM for an understrength team: -1, or -2 below half strength.

    The rulebook gives no figure, so these are ours.
    """
    return 0 if strength >= complement else -1 if 2 * strength >= complement else -2


def members_at_work(person: Person) -> int:
    """Return how many of a team are working, which is at least one.

    Members who are down or seriously wounded do not count.
    """
    if person.complement == 1:
        return 1
    return max(
        1, int(person.strength) - len(members_down(person).union(injuries.wound_counts(person)))
    )


def assignment(
    person: Person, characteristic: str, skill: str, discretionary: bool = True
) -> Assignment:
    """Return a person's modifiers for a task. Morale counts only if it is `discretionary`."""
    level = skill_dm(person.skills.get(skill), person.skills.get(JACK, 0))
    score = current(person, characteristic)
    modifiers = {characteristic: characteristic_dm(score), SKILL_NAMES[skill]: level}
    if person.fatigue:
        modifiers["fatigue"] = FATIGUE_DM
    if dm := injuries.task_dm(person):
        modifiers["wounds"] = dm
    if discretionary and (dm := morale_dm(person.morale)):
        modifiers["morale"] = dm
    if dm := team_dm(members_at_work(person), person.complement):
        modifiers[SHORT_TEAM] = dm
    return Assignment(person.name, modifiers)


def is_fit(person: Person) -> bool:
    return is_conscious(person) and not is_exhausted(person)


def on_duty(ship_id: int, duty: str, characteristic: str, skill: str, now: Seconds) -> Assignment:
    """Return the best fit person who has a duty, or refuse if there is none."""
    standing = [p for p in people_aboard(ship_id) if duty in p.duties and is_conscious(p)]
    if not standing:
        raise DutyUncovered(duty)
    if all(map(is_exhausted, standing)):
        # Just after the daily recovery, which is at midnight.
        raise Exhausted(standing[0].name, duty, (now // DAY + 1) * DAY + 1)
    return _best(assignment(p, characteristic, skill) for p in standing if is_fit(p))


def in_emergency(people: Iterable[Person], characteristic: str, *skills: str) -> Assignment:
    """Return the best fit person at any of these skills, on watch or off.

    Morale does not count, since the task is to save a life or the ship.
    """
    able = [
        assignment(person, characteristic, skill, discretionary=False)
        for person in people
        if is_fit(person)
        for skill in skills
    ]
    if not able:
        raise NobodyFit(SKILL_NAMES[skills[0]])
    return _best(able)


def best_of(people: Iterable[Person], characteristic: str, skill: str) -> Assignment:
    """Return the best fit person for a task that belongs to no duty, or raise `NobodyFit`."""
    if not (able := [assignment(p, characteristic, skill) for p in people if is_fit(p)]):
        raise NobodyFit(SKILL_NAMES[skill])
    return _best(able)


def _best(candidates: Iterable[Assignment]) -> Assignment:
    return max(candidates, key=lambda candidate: candidate.dm)
