"""Characteristics, skills and the packages that crew start with.

Rulebook: Characteristics; Tasks; Creating a command.
"""

from collections.abc import Iterator

from msgspec import Struct, field

from sim.core.dice import Dice
from sim.core.tables import read_table, read_toml

CHARACTERISTICS = ("STR", "DEX", "END", "INT", "EDU", "CHA")
PHYSICAL = CHARACTERISTICS[:3]
JACK = "jack_of_all_trades"


class _Skill(Struct):
    id: str
    name: str


class RolePackage(Struct, frozen=True):
    id: str
    strength: int = field(name="str")
    dexterity: int = field(name="dex")
    endurance: int = field(name="end")
    intelligence: int = field(name="int")
    education: int = field(name="edu")
    charisma: int = field(name="cha")
    skills_level_2: tuple[str, ...]
    skills_level_1: tuple[str, ...]
    skills_level_0: tuple[str, ...]

    @property
    def characteristics(self) -> dict[str, int]:
        physical = self.strength, self.dexterity, self.endurance
        scores = *physical, self.intelligence, self.education, self.charisma
        return dict(zip(CHARACTERISTICS, scores, strict=True))

    @property
    def skills(self) -> dict[str, int]:
        levels = self.skills_level_2, self.skills_level_1, self.skills_level_0
        return {skill: 2 - n for n, skills in enumerate(levels) for skill in skills}


class ServiceRecord(Struct, frozen=True):
    origin: str
    morale: int
    loyalty: int
    risk_tolerance: int


SKILL_NAMES = {skill.id: skill.name for skill in read_table(__file__, "skills", _Skill)}
ROLES = {role.id: role for role in read_table(__file__, "crew_roles", RolePackage)}
STARTING_RECORDS = {
    record.origin: record for record in read_table(__file__, "crew_starting_values", ServiceRecord)
}
_NAMES = read_toml(__file__, "names", dict[str, list[str]])


def person_names(dice: Dice) -> Iterator[str]:
    """Yield random full names, of which no two share a given or family name."""
    given, family = list(_NAMES["given"]), list(_NAMES["family"])
    while True:
        yield " ".join(names.pop(dice.below(len(names))) for names in (given, family))
