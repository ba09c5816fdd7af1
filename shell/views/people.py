"""A person's characteristics and skills."""

from msgspec import Struct

from shell.screen.page import Page
from sim.core.units import Seconds
from sim.people.traits import CHARACTERISTICS, SKILL_NAMES


class Sheet(Struct, frozen=True):
    name: str
    role: str
    positions: int
    characteristics: dict[str, int]
    """The current scores, reduced by any wounds."""
    skills: dict[str, int]
    training: str | None


def _skills(person: Sheet, level: int) -> str:
    return ", ".join(sorted(SKILL_NAMES[s] for s, held in person.skills.items() if held == level))


def show_person(page: Page, person: Sheet, ends: Seconds | None = None) -> None:
    """Show a person's scores, skills and training course. `ends` is when the course finishes."""
    page.items("Scores", (f"{name} {person.characteristics[name]}" for name in CHARACTERISTICS))
    for place, level in enumerate(sorted(set(person.skills.values()), reverse=True)):
        page.field("" if place else "Skills", f"{level}: {_skills(person, level)}")
    until = f", until {page.calendar.moment(ends)}" if ends else ""
    page.field("Course", SKILL_NAMES[person.training] + until if person.training else "none")
