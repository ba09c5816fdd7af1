"""The lines a player has entered, each kept once, as in fish."""

from collections.abc import Sequence

from prompt_toolkit.history import DummyHistory

from shell.console.strokes import MAX_LINE
from shell.console.text import printable

MAX_LINES = 500
MAX_CHARACTERS = 20_000


class History(DummyHistory):
    """A bounded history. prompt_toolkit's are unbounded, and need a task to load for every line."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: dict[str, None] = {}  # An ordered set, oldest first.
        self._characters = 0

    def add(self, line: str) -> None:
        if len(line) > MAX_LINE or not (line := printable(line)).strip():
            return
        if line in self._lines:
            self._forget(line)
        self._lines[line] = None
        self._characters += len(line)
        while len(self._lines) > MAX_LINES or self._characters > MAX_CHARACTERS:
            self._forget(next(iter(self._lines)))

    def clear(self) -> None:
        self._lines.clear()
        self._characters = 0

    def get_strings(self) -> list[str]:
        return list(self._lines)

    def suggestion(self, text: str) -> str:
        """Return the rest of the latest line that continues the text, or ""."""
        if text:
            for line in reversed(self._lines):
                if line.startswith(text) and line != text:
                    return line[len(text) :]
        return ""

    def starting_with(self, text: str) -> list[str]:
        """Return the other lines that begin with the text, in any letter case, latest first."""
        prefix = text.casefold()
        lines = reversed(self._lines)
        return [line for line in lines if line.casefold().startswith(prefix) and line != text]

    def containing(self, text: str) -> list[str]:
        """Return the lines that hold the text, in any letter case, latest first."""
        part = text.casefold()
        return [line for line in reversed(self._lines) if part in line.casefold()]

    def _forget(self, line: str) -> None:
        del self._lines[line]
        self._characters -= len(line)


class HistoryWalk:
    """A position among the matching lines of history. Depth 0 is what the player had typed."""

    def __init__(self, typed: str, matches: Sequence[str]) -> None:
        self.typed = typed
        self.matches = matches
        self.depth = 0

    @property
    def line(self) -> str:
        return self.matches[self.depth - 1] if self.depth else self.typed

    def go_back(self, steps: int) -> None:
        self.depth = min(max(self.depth + steps, 0), len(self.matches))
