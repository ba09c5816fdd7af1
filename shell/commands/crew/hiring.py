"""Hiring crew at a port's hiring hall."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct

from shell.arguments.people import WHO, find_person
from shell.arguments.rows import find_row, remember_rows
from shell.context import Context
from shell.screen.figures import money, plural, words
from shell.screen.page import Column, Page
from shell.screen.result import Change, Result
from shell.syntax.declaration import DOCKED, Proposal, command
from shell.syntax.kinds import Suggestion, Word
from sim.core.units import Credits
from sim.crew import hiring, roster
from sim.crew.hiring import Candidate
from sim.people.traits import SKILL_NAMES

_LISTING = "crew market"


class CandidateRow(Struct, frozen=True):
    number: int
    id: str
    name: str
    role: str
    skill: str
    level: int
    salary_credits: Credits


class Candidates(Result, frozen=True):
    rows_field = "candidates"
    candidates: list[CandidateRow]
    free_places: int

    def show(self, page: Page) -> None:
        if not self.candidates:
            return page.say("Everyone here has been hired. More come each game day.")
        columns = (
            Column("#", right=True),
            Column("Post"),
            Column("Level", right=True),
            Column("Cr/month", right=True),
            Column("Name", optional=True),
            Column("Skill", optional=True),
        )
        rows = (
            (
                str(each.number),
                words(each.role),
                str(each.level),
                f"{each.salary_credits:,}",
                each.name,
                SKILL_NAMES[each.skill],
            )
            for each in self.candidates
        )
        page.table(columns, rows)
        page.say(f"There is room aboard for {self.free_places} more.")
        return page.next("crew hire ROW")


@command(_LISTING, topic="Crew", when=DOCKED, example="crew market")
def market(context: Context) -> Candidates:
    """List who is for hire here today.

    Ports of class A to C have six candidates a game day, shared by every captain. Each has
    one skill, and STR 8, DEX 9, END 8, INT 10, EDU 7 and CHA 6.
    """
    found = hiring.candidates(context.universe, context.ship)
    remember_rows(context, _LISTING, (each.code for each in found))
    rows = [
        CandidateRow(
            number=number,
            id=each.code,
            name=each.name,
            role=each.role,
            skill=each.skill,
            level=each.level,
            salary_credits=each.salary,
        )
        for number, each in enumerate(found, 1)
    ]
    return Candidates(rows, roster.free_places(context.ship))


class Hired(Result, frozen=True):
    name: str
    role: str
    skill: str
    level: int
    salary_credits: Credits

    def show(self, page: Page) -> None:
        skill = f"{SKILL_NAMES[self.skill]} {self.level}"
        page.say(f"{self.name}, with {skill}, asks {money(self.salary_credits)} a month.")

    def done(self, page: Page) -> None:
        page.say(f"{self.name} is aboard, on duty as {words(self.role)}.")


def _on_offer(context: Context) -> dict[str, Candidate]:
    return {each.code: each for each in hiring.candidates(context.universe, context.ship)}


def _codes(context: Context) -> Iterator[Suggestion]:
    return ((code, f"{words(c.role)} {c.level}") for code, c in _on_offer(context).items())


@command("crew hire", topic="Crew", when=DOCKED, confirm=True, example="crew hire 1")
def hire(
    context: Context, row: Annotated[str, Word("a row of crew market, or its id", suggest=_codes)]
) -> Proposal[Hired]:
    """Sign on one of today's candidates.

    The salary is Cr1,000 times the square of one more than their level, paid with the rest
    of the payroll.
    """
    found = find_row(context, _LISTING, row, _on_offer(context))
    hiring.check_hire(context.ship)
    result = Hired(found.name, found.role, found.skill, found.level, found.salary)
    return Proposal(result, lambda: hiring.hire(context.universe, context.ship, found))


class Reinforced(Change, frozen=True):
    name: str
    positions: int
    salary_credits: Credits

    def describe(self, page: Page, will: str) -> None:
        cost = f", for {money(self.salary_credits)} a month" if self.salary_credits else ""
        page.say(f"{self.name}'s team {will} fill {plural(self.positions, 'position')}{cost}.")


@command("crew reinforce", topic="Crew", when=DOCKED, example="crew reinforce engineer")
def reinforce(context: Context, who: Annotated[str, WHO]) -> Proposal[Reinforced]:
    """Bring a team back to its complement.

    A team that is short is -1 on its tasks, or -2 below half strength.
    """
    person = find_person(context, who)
    missing = hiring.quote_reinforcement(context.universe, context.ship, person)
    result = Reinforced(person.name, missing, missing * person.salary)
    return Proposal(result, lambda: hiring.reinforce(context.universe, person))
