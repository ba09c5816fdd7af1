"""The usual and the longest times to allow for each part of a leg.

Rulebook: Flight plans; Jump range and fuel.
"""

from sim.core.units import DAY, KILOSECOND, WEEK, Millitons, Seconds, ceil_div
from sim.flight import jump
from sim.ships.construction.calculator import Specification

USUAL_PLOT: Seconds = 3500
MOST_PLOTS = 3
"""The number of failed plots in a row that holds the plan. Until then, each is retried at once."""
LONGEST_PLOTS: Seconds = MOST_PLOTS * 6 * KILOSECOND
LONGEST_JUMP: Seconds = jump.LONGEST_DURATION + jump.LONGEST_INACCURACY
TURNAROUND: Seconds = DAY
SLOW_TRANSFER = 1.5
"""The worst-case factor on a transfer's time, to allow for halved thrust and moving planets."""


def power_fuel(spec: Specification, seconds: float) -> Millitons:
    """Return the fuel that the power plant burns in this time, rounded up."""
    return ceil_div(int(seconds) * spec.power_millitons_per_week, WEEK)
