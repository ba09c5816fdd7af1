"""Naming a member of the crew."""

from collections.abc import Callable, Iterator

from models.people import Person, ServiceTerms, people_of
from shell.arguments.rows import find_numbered
from shell.context import Context
from shell.screen.figures import words
from shell.syntax.kinds import Suggestion, Text, Word


def _people(context: Context) -> Iterator[Suggestion]:
    return ((person.name, words(person.role)) for person in people_of(context.captain.id))


WHO = Text("a name, a post or a number from crew", suggest=_people, label="WHO")
WHO_FIRST = Word(WHO.help, suggest=_people, label="WHO")


def find_person(context: Context, typed: str) -> Person:
    """Return the crew member meant by a number, a name, a surname, a role or a first duty."""
    people = {person.number: person for person in people_of(context.captain.id)}
    namings: list[Callable[[Person], str]] = [
        lambda person: person.name,
        lambda person: person.name.rpartition(" ")[2],
        lambda person: "captain" if person.terms is ServiceTerms.CAPTAIN else person.role,
        lambda person: next(iter(person.duties), ""),
    ]
    return find_numbered("crew member", typed, people, *namings)
