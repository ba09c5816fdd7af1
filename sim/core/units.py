"""Units of measure. Credits, millitons and game seconds are whole numbers."""

import math

type Credits = int
type Millitons = int
type Seconds = int
type Position = tuple[float, float, float]
"""A position in parsecs from Sol: coreward, spinward and north."""

MILLITONS_PER_TON = 1000

MINUTE = 60
KILOSECOND = 1000
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY
MONTH = 30 * DAY
YEAR = 365 * DAY


def ceil_div(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


def jump_number(parsecs: float) -> int:
    """Return the Jump number that a distance needs.

    It is at least 1, even between companion stars that share a position.
    """
    return max(1, math.ceil(parsecs))
