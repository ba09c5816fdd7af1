"""Who aboard takes on a task, and with what modifiers. Rulebook: Tasks."""

from msgspec import Struct

from models.people import Person, people_aboard
from sim.core.facts import Refusal
from sim.core.resolution import characteristic_dm, skill_dm
from sim.people.health import current, is_conscious
from sim.people.traits import JACK, SKILL_NAMES


class NobodyFit(Refusal):
    skill: str


class Assignment(Struct, frozen=True):
    name: str
    modifiers: dict[str, int]

    @property
    def dm(self) -> int:
        return sum(self.modifiers.values())


def assignment(person: Person, characteristic: str, skill: str) -> Assignment:
    level = skill_dm(person.skills.get(skill), person.skills.get(JACK, 0))
    score = current(person, characteristic)
    return Assignment(
        person.name, {characteristic: characteristic_dm(score), SKILL_NAMES[skill]: level}
    )


def best_aboard(ship_id: int, characteristic: str, skill: str) -> Assignment:
    able = [assignment(p, characteristic, skill) for p in people_aboard(ship_id) if is_conscious(p)]
    if not able:
        raise NobodyFit(SKILL_NAMES[skill])
    return max(able, key=lambda candidate: candidate.dm)
