"""A person's characteristics and skills."""

from msgspec import Struct

from shell.screen.page import Page
from shell.wording.crew import head_count
from sim.core.units import Seconds
from sim.people.traits import CHARACTERISTICS, ROLES, SKILL_NAMES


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


def uncovered(vacancies: dict[str, int]) -> list[str]:
    """Return the duties that have empty positions, in the order of a crew list."""
    return [role for role in ROLES if role in vacancies]


def warn_of_vacancies(page: Page, vacancies: dict[str, int]) -> None:
    if vacancies:
        cures = "crew assign, crew reinforce, or crew market"
        page.warn(f"For flight, the ship is short of {head_count(vacancies)}. See: {cures}")
