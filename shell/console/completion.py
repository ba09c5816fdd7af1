"""The text that Tab inserts, and the layout of the remaining candidates."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from shell.console.text import cut, printable, shared_length, width_of

MAX_CANDIDATES = 200

_MARGIN = 2
"""The columns left before a name, for the selection's marker, and before a description."""
_MIN_DESCRIPTION_COLUMNS = 8


class Candidate(NamedTuple):
    text: str
    description: str
    replaces: int
    """The number of characters before the cursor that `text` replaces."""


type Completer = Callable[[str], Awaitable[Sequence[Candidate]]]


class Completed(NamedTuple):
    before_cursor: str
    choices: list[Candidate]
    """The candidates left to choose from. Each `replaces` counts back from the new cursor."""


def complete(before_cursor: str, candidates: Sequence[Candidate]) -> Completed:
    """Insert the only candidate and a space, or else all that the candidates agree on."""
    starts = [max(len(before_cursor) - each.replaces, 0) for each in candidates]
    texts = [printable(each.text) for each in candidates]
    outcomes = [before_cursor[:start] + text for start, text in zip(starts, texts, strict=True)]
    if len(set(outcomes)) == 1:
        return Completed(outcomes[0].removesuffix(" ") + " ", [])

    agreed = shared_length([outcome.lower() for outcome in outcomes])
    if agreed > len(before_cursor):
        before_cursor = outcomes[0][:agreed]
    choices = [
        Candidate(text, printable(each.description), len(before_cursor) - start)
        for each, start, text in zip(candidates[:MAX_CANDIDATES], starts, texts, strict=False)
    ]
    return Completed(before_cursor, choices)


class MenuEntry(NamedTuple):
    """One choice in a menu. Both parts are padded to their column."""

    number: int
    name: str
    description: str


class Menu:
    """A layout of choices in columns that read downwards, and in pages if they do not all fit."""

    def __init__(self, choices: Sequence[Candidate], width: int, max_rows: int) -> None:
        self._choices = choices
        longest_name = max(width_of(choice.text) for choice in choices)
        longest_description = max(width_of(choice.description) for choice in choices)
        self._name_width = min(longest_name, width - _MARGIN)
        room = width - self._name_width - 2 * _MARGIN
        if room < min(longest_description, _MIN_DESCRIPTION_COLUMNS) or not longest_description:
            self._description_width = 0
        else:
            self._description_width = _MARGIN + min(longest_description, room)

        fitting = width // (_MARGIN + self._name_width + self._description_width)
        # One column is the easiest to read, so use no more than the choices need.
        self.columns = min(fitting, -(-len(choices) // max_rows))
        self.rows = min(max_rows, -(-len(choices) // self.columns))

    def page(self, selected: int | None) -> list[list[MenuEntry]]:
        """Return the rows of the page that holds the selected choice, or of the first page."""
        shown = self._shown(selected)
        rows = (shown[row :: self.rows] for row in range(self.rows))
        return [[self._entry(number) for number in row] for row in rows if row]

    def footer(self, selected: int | None) -> str:
        """Return the row that says which choices are shown, or "" if all of them are."""
        shown = self._shown(selected)
        if len(shown) == len(self._choices):
            return ""
        or_more = "+" if len(self._choices) == MAX_CANDIDATES else ""
        return f"  {shown.start + 1}-{shown.stop} of {len(self._choices)}{or_more}"

    def _shown(self, selected: int | None) -> range:
        size = self.rows * self.columns
        first = (selected or 0) // size * size
        return range(first, min(first + size, len(self._choices)))

    def _entry(self, number: int) -> MenuEntry:
        name, description, _ = self._choices[number]
        if not self._description_width:
            return MenuEntry(number, _fit(name, self._name_width), "")
        description = _fit(" " * _MARGIN + description, self._description_width)
        return MenuEntry(number, _fit(name, self._name_width), description)


def _fit(text: str, width: int) -> str:
    if width_of(text) > width:
        text = cut(text, width - 3).rstrip() + "..."
    return text + " " * (width - width_of(text))
