"""What to allow for the parts of a leg, usually and at worst.

Rulebook: Flight plans; Jump range and fuel.
"""

from sim.core.units import DAY, KILOSECOND, WEEK, Millitons, Seconds, ceil_div
from sim.flight import jump
from sim.ships.construction.calculator import Specification

USUAL_PLOT: Seconds = 3500
MOST_PLOTS = 3
"""A failed plot is worked again at once. So many failures in a row hold the plan."""
LONGEST_PLOTS: Seconds = MOST_PLOTS * 6 * KILOSECOND
LONGEST_JUMP: Seconds = jump.LONGEST_DURATION + jump.LONGEST_INACCURACY
TURNAROUND: Seconds = DAY
SLOW_TRANSFER = 1.5
"""Allows for a hit that halves the thrust, and for where the planets will have got to."""


def power_fuel(spec: Specification, seconds: float) -> Millitons:
    return ceil_div(int(seconds) * spec.power_millitons_per_week, WEEK)
