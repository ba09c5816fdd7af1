"""A picture in characters that every terminal has. Its units are as wide as they are tall."""

import math
from itertools import product

from shell.screen.page import Page, Style

Point = tuple[float, float]
_CELL_ASPECT = 2
"""A character cell is about twice as tall as it is wide."""
_NUDGES = sorted(product(range(-6, 7), range(-3, 4)), key=lambda n: (n[0] ** 2 + 5 * n[1] ** 2, n))


class Canvas:
    """It shows at least `radius` around the origin, with +y upward."""

    def __init__(self, page: Page, radius: float, most_rows: int) -> None:
        self._half_rows = max(3, min(most_rows // 2, (page.width - 5) // (2 * _CELL_ASPECT)))
        self._half_columns = min(page.width - 3, 2 * _CELL_ASPECT * self._half_rows + 17) // 2
        self._rows_per_unit = self._half_rows / radius
        self._cells: dict[tuple[int, int], tuple[str, Style | None]] = {}
        self._labelled: set[tuple[int, int]] = set()
        self._page = page

    def _cell(self, point: Point) -> tuple[int, int]:
        scale = self._rows_per_unit
        return round(point[0] * scale * _CELL_ASPECT), round(point[1] * scale)

    def _holds(self, column: int, row: int) -> bool:
        return abs(column) <= self._half_columns and abs(row) <= self._half_rows

    def dot(self, point: Point, mark: str, style: Style | None = None) -> None:
        if self._holds(*(cell := self._cell(point))) and cell not in self._labelled:
            self._cells[cell] = mark, style

    def ring(self, centre: Point, radius: float, mark: str) -> None:
        dots = max(8, min(round(6 * radius * self._rows_per_unit), 120))
        for angle in (math.tau * n / dots for n in range(dots)):
            self.dot(
                (centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)), mark
            )

    def line(self, start: Point, end: Point, style: Style | None = None) -> None:
        (x, y), (to_x, to_y) = start, end
        mark = "-/|\\"[round(math.atan2(to_y - y, to_x - x) / (math.pi / 4)) % 4]
        (left, low), (right, high) = self._cell(start), self._cell(end)
        steps = max(abs(right - left) if mark == "-" else 0, abs(high - low), 1)
        for share in (n / steps for n in range(steps + 1)):
            self.dot((x + (to_x - x) * share, y + (to_y - y) * share), mark, style)

    def label(self, point: Point, text: str, style: Style | None = None) -> None:
        """As near its point as earlier labels allow."""
        column, row = self._cell(point)
        for across, up in _NUDGES:
            cells = [(column + across + n, row + up) for n in range(len(text))]
            if all(self._holds(*cell) and cell not in self._labelled for cell in cells):
                self._cells.update(zip(cells, ((mark, style) for mark in text), strict=True))
                # A gap on each side keeps two labels from reading as one.
                self._labelled.update(cells, [(c + way, r) for c, r in cells for way in (-1, 1)])
                return

    def draw(self) -> None:
        columns = range(-self._half_columns, self._half_columns + 1)
        edge = "+" + "-" * len(columns) + "+"
        self._page.lines.append(edge)
        for row in range(self._half_rows, -self._half_rows - 1, -1):
            cells = (self._cells.get((column, row), (" ", None)) for column in columns)
            self._page.lines.append(f"|{''.join(self._page.styled(*cell) for cell in cells)}|")
        self._page.lines.append(edge)
