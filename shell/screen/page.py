"""A screen of text, wrapped to one terminal's width."""

import enum
from collections.abc import Iterable, Sequence

from msgspec import Struct
from wcwidth import wcswidth, wrap

from shell.display import Display
from shell.screen.figures import Calendar

WIDEST_PROSE = 99
_GAP = "  "
_NARROWEST_WRAP = 16


class Style(enum.StrEnum):
    """SGR parameters, within the 16 colours that every colour terminal has."""

    HEADING = "1"
    LABEL = "36"
    GOOD = "32"
    WARNING = "33"
    BAD = "1;31"


class Column(Struct, frozen=True):
    title: str
    right: bool = False
    """Whether its cells are aligned to the right."""
    optional: bool = False
    """Whether it may be left out of a table that is too wide. The last such column goes first."""
    folds: bool = False
    """Whether it may move under its row, if leaving out optional columns is not enough."""
    wraps: bool = False
    """Whether its cells may be wrapped to make the table fit. Only the first such column is."""
    note: str = ""
    """A note that is shown under the table, unless the column is left out."""


def width_of(text: str) -> int:
    return len(text) if text.isascii() else wcswidth(text)


def wrapped(text: str, width: int) -> list[str]:
    if width_of(text) <= width:
        return [text]
    if not text.isascii():
        return list(wrap(text, width, break_on_hyphens=False))
    # The library's general case costs more than the rest of a `status` together.
    lines = []
    while len(text) > width:
        cut = text.rfind(" ", 1, width + 1)
        cut = cut if cut > 0 else width
        lines.append(text[:cut].rstrip())
        text = text[cut:].lstrip()
    return [*lines, text] if text else lines


class Page:
    def __init__(self, display: Display, calendar: Calendar) -> None:
        self.width = display.width
        self.rows = display.rows
        self.calendar = calendar
        self.lines: list[str] = []
        self._colour = display.colour
        self._prose_width = min(self.width, WIDEST_PROSE)

    def say(self, text: str, style: Style | None = None) -> None:
        """Add a paragraph, wrapped to the page."""
        self._add_hanging("", text, style=style)

    def heading(self, text: str) -> None:
        self.say(text, Style.HEADING)

    def blank(self) -> None:
        """Add a blank line, unless the page is empty or already ends with one."""
        if self.lines and self.lines[-1]:
            self.lines.append("")

    def field(self, label: str, text: str, width: int = 7) -> None:
        """Add a label padded to `width` columns, and then text that wraps under itself."""
        self._add_hanging(label.ljust(width - 1) + " ", text, lead_style=Style.LABEL)

    def items(self, label: str, items: Iterable[str], width: int = 7) -> None:
        """Add a field that lists items, and break its lines only between them."""
        line = ""
        for item in items:
            if line and width_of(f"{line}, {item},") > self._prose_width - width:
                self.field(label, f"{line},", width)
                label = line = ""
            line = f"{line}, {item}" if line else item
        self.field(label, line, width)

    def bullet(self, mark: str, text: str, style: Style | None = None) -> None:
        self._add_hanging(f"{mark} ", text, style, style)

    def warn(self, text: str) -> None:
        self.bullet("!", text, Style.WARNING)

    def next(self, commands: str) -> None:
        """Add a line that suggests which commands to wrap_savings next."""
        self._add_hanging("Next: ", commands, Style.LABEL, Style.HEADING)

    def table(self, columns: Sequence[Column], rows: Iterable[Sequence[str]]) -> None:
        """Add a table that fits the page.

        If it is too wide, leave out optional columns, then fold others, then wrap one. If that is
        not enough, show each row as a record.
        """
        body = list(rows)
        titles = [column.title for column in columns]
        widths = [max(map(width_of, cells)) for cells in zip(titles, *body, strict=True)]
        shown = list(range(len(columns)))

        def excess() -> int:
            return sum(widths[i] + len(_GAP) for i in shown) - len(_GAP) - self.width

        wrapping = next((i for i in shown if columns[i].wraps), None)
        wrap_savings = 0 if wrapping is None else max(0, widths[wrapping] - _NARROWEST_WRAP)
        last_first = shown[::-1]
        for index in last_first:
            if columns[index].optional and excess() > wrap_savings:
                shown.remove(index)
        folded: list[int] = []
        for index in last_first:
            # Once rows have a second line, moving more cells to it is better than wrapping.
            if columns[index].folds and excess() > (0 if folded else wrap_savings):
                shown.remove(index)
                folded.insert(0, index)
        if excess() > wrap_savings:
            self._records(titles, body)
            return self._notes(columns)
        if wrapping is not None and excess() > 0:
            widths[wrapping] -= excess()
        layout = [(i, widths[i], columns[i].right) for i in shown]
        if any(titles):
            self._row(layout, titles, Style.LABEL)
        # Folded cells are indented past the column of row numbers, so that those stand out.
        indent = len(_GAP) + (widths[0] if titles[0] == "#" else 0)
        for row in body:
            self._row(layout, row, style=None)
            self._details(((titles[index], row[index]) for index in folded), indent)
        return self._notes(columns[index] for index in sorted(shown + folded))

    def _notes(self, columns: Iterable[Column]) -> None:
        if notes := [column.note for column in columns if column.note]:
            self.say(" ".join(notes))

    def _row(
        self, layout: Sequence[tuple[int, int, bool]], row: Sequence[str], style: Style | None
    ) -> None:
        cells = [(wrapped(row[index], width), width, right) for index, width, right in layout]
        for depth in range(max(len(lines) for lines, _, _ in cells)):
            parts = []
            for lines, width, right in cells:
                text = lines[depth] if depth < len(lines) else ""
                padding = " " * (width - width_of(text))
                parts.append(padding + text if right else text + padding)
            self.lines.append(self.styled(_GAP.join(parts).rstrip(), style))

    def _records(self, titles: Sequence[str], body: Sequence[Sequence[str]]) -> None:
        """Show each row as a heading followed by its other cells, in place of a table."""
        lead = 2 if titles[0] == "#" else 1
        for row in body:
            self.heading(_GAP.join(row[:lead]))
            self._details(zip(titles[lead:], row[lead:], strict=True))

    def _details(self, pairs: Iterable[tuple[str, str]], indent: int = 2) -> None:
        line, margin = "", " " * indent
        # A title stays on the same line as its value.
        for detail in (f"{title} {cell}".strip() for title, cell in pairs if cell):
            if line and width_of(f"{line}; {detail}") > self.width - indent:
                self._add_hanging(margin, line)
                line = ""
            line = f"{line}; {detail}" if line else detail
        if line:
            self._add_hanging(margin, line)

    def _add_hanging(
        self, lead: str, text: str, lead_style: Style | None = None, style: Style | None = None
    ) -> None:
        """Add `lead` and then the text, with its later lines indented to the width of `lead`."""
        indent = len(lead)
        margin = self.styled(lead, lead_style)
        for line in wrapped(text, self._prose_width - indent):
            self.lines.append(margin + self.styled(line, style))
            margin = " " * indent

    def styled(self, text: str, style: Style | None) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if style and text and self._colour else text
