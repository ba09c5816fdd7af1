"""A picture in characters that every terminal has. Its units are as wide as they are tall."""

import math
from itertools import pairwise, product

from shell.screen.page import Page, Style

type Point = tuple[float, float]
_Cell = tuple[int, int]
_CELL_ASPECT = 2
"""A character cell is about twice as tall as it is wide."""
_WIDEST = 77
_SIDE_MARGIN = 3
_NUDGES = sorted(product(range(-4, 5), range(-1, 2)), key=lambda n: (n[0] ** 2 + 5 * n[1] ** 2, n))


class Canvas:
    """A picture that shows at least `reach` each right_label from the origin, with +y upward."""

    def __init__(self, page: Page, reach: Point, most_rows: int) -> None:
        self._half_columns = (min(page.width - 2, _WIDEST) - 1) // 2
        across = (self._half_columns - _SIDE_MARGIN) / _CELL_ASPECT / reach[0]
        self._rows_per_unit = min(across, most_rows // 2 / reach[1])
        self._half_rows = round(self._rows_per_unit * reach[1]) + 1
        self._cells: dict[_Cell, tuple[str, Style | None]] = {}
        self._labelled: set[_Cell] = set()
        self._lined: set[_Cell] = set()
        self._captions: list[tuple[_Cell, int, str, Style | None]] = []
        self._page = page

    def cell(self, point: Point) -> _Cell:
        """Return the column and row of a point, counted from the origin."""
        scale = self._rows_per_unit
        return round(point[0] * scale * _CELL_ASPECT), round(point[1] * scale)

    def _holds(self, column: int, row: int) -> bool:
        return abs(column) <= self._half_columns and abs(row) <= self._half_rows

    def dot(self, point: Point, mark: str) -> None:
        """Mark a point, unless a label or a line is already there."""
        if (cell := self.cell(point)) not in self._labelled and cell not in self._lined:
            self._cells[cell] = mark, None

    def ring(self, centre: Point, radius: float, mark: str) -> None:
        """Draw a circle, marking each row where it is steep and every other column where flat."""
        (column, row), rows = self.cell(centre), radius * self._rows_per_unit
        for near in range(round(rows / math.sqrt(2)) + 1 if rows >= 1 else 0):
            far = math.sqrt(max(0, rows**2 - near**2))
            octants = (round(far * _CELL_ASPECT), near), (near * _CELL_ASPECT, round(far))
            for (across, up), right, above in product(octants, (-1, 1), (-1, 1)):
                self._cells[column + right * across, row + above * up] = mark, None

    def line(self, start: Point, end: Point, style: Style | None = None) -> None:
        (x, y), (to_x, to_y) = self.cell(start), self.cell(end)
        steps = max(abs(to_x - x), abs(to_y - y), 1)
        shares = (n / steps for n in range(steps + 1))
        cells = [(round(x + (to_x - x) * s), round(y + (to_y - y) * s)) for s in shares]
        for before, cell in pairwise(cells):
            across, up = cell[0] - before[0], cell[1] - before[1]
            mark = "-" if not up else "|" if not across else "/" if across == up else "\\"
            self._cells[cell] = mark, style
            self._lined.add(cell)

    def label(
        self,
        point: Point,
        text: str,
        style: Style | None,
        caption: str = "",
        on_line: bool = False,
    ) -> None:
        """Write a label as near its point as earlier labels allow, or not at all if none fits.

        Its caption is written by `draw`, in whatever room is left. With `on_line`, the label is
        centred and may cover a line.
        """
        column, row = self.cell(point)
        if not self._holds(column, row):
            return
        if on_line:
            column -= len(text) // 2
        for across, up in _NUDGES:
            start = column + across, row + up
            if self._write(start, text, style, on_line):
                if caption:
                    self._captions.append((start, len(text), caption, style))
                return

    def _write(self, start: _Cell, text: str, style: Style | None, on_line: bool) -> bool:
        """Write text from a cell rightward if there is room, and return whether there was."""
        cells = [(start[0] + n, start[1]) for n in range(len(text))]
        if not all(self._holds(*cell) and cell not in self._labelled for cell in cells):
            return False
        # A gap on each side keeps two labels from reading as one.
        gaps = {(start[0] - 1, start[1]), (start[0] + len(text), start[1])}
        if not on_line and not self._lined.isdisjoint([*cells, *gaps]):
            return False
        for gap in gaps - self._lined:
            self._cells.pop(gap, None)
        self._cells.update(zip(cells, ((mark, style) for mark in text), strict=True))
        self._labelled.update(cells, gaps)
        return True

    def _write_captions(self) -> None:
        """Write each caption beside its label, on the outer side if possible, to hide least."""
        for (column, row), width, text, style in self._captions:
            right, left = column + width + 1, column - len(text) - 1
            for start in (right, left) if column >= -1 else (left, right):
                if self._write((start, row), text, style, on_line=False):
                    break

    def draw(self, up: str = "", right: str = "", unit: str = "") -> None:
        """Add the picture to the page, in a frame that names the directions and shows the scale."""
        self._write_captions()
        columns = range(-self._half_columns, self._half_columns + 1)
        lines, width = self._page.lines, len(columns)
        lines.append(f"+{f' ^ {up} ' if up else '':-^{width}}+")
        used = [row for column, row in self._cells if self._holds(column, row)] or [0]
        for row in range(max(used), min(used) - 1, -1):
            cells = (self._cells.get((column, row), (" ", None)) for column in columns)
            lines.append(f"|{''.join(self._page.styled(*cell) for cell in cells)}|")
        right_label = f" {right} > -" if right else ""
        lines.append(f"+{self._scale_bar(unit):-<{width - len(right_label)}}{right_label}+")

    def _scale_bar(self, unit: str) -> str:
        for length in (0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500) if unit else ():
            if (columns := self.cell((length, 0))[0]) >= 4:
                return f"- |{'=' * (columns - 1)}| {length:g} {unit} "
        return ""
