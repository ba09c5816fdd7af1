"""Courses of training. Each needs only one event, at its end. Rulebook: Skill training."""

from collections.abc import Mapping

from models.people import OUT_OF_SERVICE, Person
from sim.core import events
from sim.core.facts import Notice, Refusal
from sim.core.units import WEEK, Seconds
from sim.core.universe import Universe
from sim.people.traits import JACK, SKILL_NAMES
from sim.players.notices import notify


class JackUntrainable(Refusal):
    pass


class AlreadyTraining(Refusal):
    name: str
    skill: str
    ready_at: Seconds


class Trained(Notice):
    name: str
    skill: str
    level: int


class CourseEnds(events.Event, frozen=True, tag="course_ends"):
    pass


def next_level(skills: Mapping[str, int], skill: str) -> int:
    return skills.get(skill, -1) + 1


def training_weeks(skills: Mapping[str, int], skill: str) -> int:
    """Return a course's length: the Skill Total plus the desired level, and at least a week."""
    return max(1, sum(skills.values()) + next_level(skills, skill))


def course_ends(person: Person) -> Seconds | None:
    if person.course is None:
        return None
    return int(person.course_began + training_weeks(person.skills, person.course) * WEEK)


def check_course(person: Person, skill: str) -> None:
    if skill == JACK:
        raise JackUntrainable
    if skill == person.course:
        raise AlreadyTraining(person.name, SKILL_NAMES[skill], course_ends(person) or 0)


def begin_course(universe: Universe, person: Person, skill: str) -> None:
    """Start a person on a course. Any progress on another course is lost."""
    person.course, person.course_began = skill, universe.now
    ends = universe.now + training_weeks(person.skills, skill) * WEEK
    events.schedule(universe, CourseEnds(person.id), ends)


def study_twice_as_fast(universe: Universe, person: Person, seconds: Seconds) -> None:
    """Bring the end of a person's course forward, for the next `seconds` at double speed."""
    if ends := course_ends(person):
        gained = min(seconds, (ends - universe.now) // 2)
        person.course_began -= gained
        events.schedule(universe, CourseEnds(person.id), max(universe.now, ends - gained))


@events.on_event(CourseEnds)
def _end_course(universe: Universe, event: CourseEnds) -> None:
    person = Person.get_by_id(event.subject)
    skill, person.course = person.course, None
    if skill and person.place not in OUT_OF_SERVICE:
        level = next_level(person.skills, skill)
        person.skills = dict(person.skills) | {skill: level}
        notify(universe, person.captain_id, Trained(person.name, SKILL_NAMES[skill], level))
