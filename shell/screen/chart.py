"""A small column chart, in characters that every terminal has."""

from collections.abc import Callable, Sequence

from shell.screen.page import Page

_HEIGHT = 4
_HALVES = " .:"


def show_chart(page: Page, values: Sequence[int], label: Callable[[int], str]) -> int:
    """Draw the latest values that fit, scaled from lowest to highest. Return how many fitted."""
    margin = max(len(label(value)) for value in values)
    room = min(page.width - margin - 2, 60)
    values = values[-room:]
    low, high, step = min(values), max(values), min(room // len(values), 3)
    # Each row has two levels, and the lowest value still shows one.
    levels = [1 + round((2 * _HEIGHT - 1) * (value - low) / (high - low or 1)) for value in values]
    labels = {_HEIGHT - 1: label(high), 0: label(low)}
    for row in reversed(range(_HEIGHT if high > low else 1)):
        bars = "".join(_HALVES[max(0, min(level - 2 * row, 2))] * step for level in levels)
        page.lines.append(f"{labels.get(row, ''):>{margin}} |{bars}".rstrip())
    return len(values)
