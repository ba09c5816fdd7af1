"""The people aboard."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct

from models.people import Career, Person, people_aboard
from shell.bridge import Bridge
from shell.screen.figures import money, words
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import command
from shell.syntax.kinds import Suggestion, Text
from shell.syntax.matching import choose
from sim.core.units import Credits
from sim.people import health
from sim.people.traits import CHARACTERISTICS, SKILL_NAMES
from sim.worlds import atlas


class PersonRow(Struct, frozen=True):
    name: str
    role: str
    positions: int
    characteristics: dict[str, int]
    skills: dict[str, int]
    training: str
    salary_credits: Credits = 0
    condition: str = "fit"


def _skills(person: PersonRow, level: int) -> str:
    return ", ".join(sorted(SKILL_NAMES[s] for s, held in person.skills.items() if held == level))


def show_person(page: Page, person: PersonRow) -> None:
    page.field("Scores", ", ".join(f"{c} {person.characteristics[c]}" for c in CHARACTERISTICS))
    for place, level in enumerate(sorted(set(person.skills.values()), reverse=True)):
        page.field("" if place else "Skills", f"{level}: {_skills(person, level)}")
    page.field("Course", SKILL_NAMES[person.training])


def _row(person: Person) -> PersonRow:
    conditions = {
        "dead": not health.is_alive(person),
        "unconscious": not health.is_conscious(person),
        "hungry": person.hungry_days > 0,
        "wounded": any(person.wounds.values()),
    }
    return PersonRow(
        name=person.name,
        role=person.role,
        positions=person.strength,
        characteristics={name: health.current(person, name) for name in CHARACTERISTICS},
        skills=person.skills,
        training=person.course,
        salary_credits=person.salary,
        condition=next((name for name, holds in conditions.items() if holds), "fit"),
    )


class CaptainSheet(Result, frozen=True):
    career: Career
    home: str
    ship_name: str
    captain: PersonRow

    def show(self, page: Page) -> None:
        page.heading(f"Captain {self.captain.name} of the {self.ship_name}")
        page.field("Career", f"{self.career}, out of {self.home}; {self.captain.condition}")
        show_person(page, self.captain)


@command("captain", topic="Ship", example="captain")
def captain(bridge: Bridge) -> CaptainSheet:
    """Show your captain's scores and skills."""
    record = bridge.captain
    person = _row(Person.get_by_id(record.person_id))
    return CaptainSheet(record.career, atlas.system(record.home_id).name, bridge.ship.name, person)


class Crew(Result, frozen=True):
    rows_field = "crew"
    crew: list[PersonRow]

    def show(self, page: Page) -> None:
        if len(self.crew) == 1:
            person = self.crew[0]
            page.heading(f"{person.name}, {_post(person)}, {person.condition}")
            show_person(page, person)
            page.field("Salary", f"{money(person.salary_credits)} a month")
            return
        columns = (
            Column("Name"),
            Column("Post"),
            Column("State"),
            Column("Level 2 in", wraps=True, optional=True),
        )
        page.table(columns, ((p.name, _post(p), p.condition, _skills(p, 2)) for p in self.crew))


def _post(person: PersonRow) -> str:
    return words(person.role) + (f" x{person.positions}" if person.positions > 1 else "")


def _hands(bridge: Bridge) -> Iterator[Suggestion]:
    return ((person.name, words(person.role)) for person in people_aboard(bridge.ship.id))


@command("crew", topic="Ship", example="crew navigator")
def crew(
    bridge: Bridge,
    who: Annotated[str | None, Text("a name or a post, for one sheet", suggest=_hands)] = None,
) -> Crew:
    """List everyone aboard, or show one of them.

    Whoever aboard is best at a task takes it on. A post marked x3 is a team of three, led
    by the person named.
    """
    aboard = people_aboard(bridge.ship.id)
    if who is not None:
        named = {words(p.role): p for p in aboard} | {p.name: p for p in aboard}
        aboard = [choose("crew member", who, named)]
    return Crew([_row(person) for person in aboard])
