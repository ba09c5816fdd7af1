"""The times and risks of skimming and refining fuel, as pure functions.

Rulebook: Staged Jump and frontier fuel.
"""

from collections.abc import Collection, Mapping

from sim.core.dice import sum_odds
from sim.core.resolution import Difficulty
from sim.core.units import DAY, HOUR, MILLITONS_PER_TON, Millitons, Seconds, ceil_div
from sim.ships.damage import DESTROYED_AT

SKIM_BATCH: Millitons = 40 * MILLITONS_PER_TON
DAILY_PER_PROCESSOR_TON: Millitons = 20 * MILLITONS_PER_TON
FAILURE_FACTOR = 2
MISHAP_EFFECT = -6
USUAL_DIE, SLOWEST_DIE = 3.5, 6
_MISHAP_TARGETS = ("jump_drive", "maneuver_drive", "fuel")


def skim_seconds(amount: Millitons, die: float) -> Seconds:
    """Return how long skimming takes, at `die` hours (a 1D6 roll) for each 40 tons."""
    return ceil_div(int(amount * die * HOUR), SKIM_BATCH)


def refining_seconds(amount: Millitons, processor_tons: int, succeeded: bool = True) -> Seconds:
    seconds = ceil_div(amount * DAY, processor_tons * DAILY_PER_PROCESSOR_TON)
    return seconds if succeeded else FAILURE_FACTOR * seconds


def mishap_chance(engineer_dm: int) -> float:
    """Return the chance that a refining roll fails badly enough to damage the ship."""
    worst = Difficulty.AVERAGE + MISHAP_EFFECT - engineer_dm
    return sum(chance for total, chance in sum_odds(2).items() if total <= worst)


def mishap_target(installations: Collection[str], hits: Mapping[str, int]) -> str | None:
    """Return the installation that a refining mishap damages, or None if none is left to hit."""
    fitted = (name for name in _MISHAP_TARGETS if name in installations)
    return next((name for name in fitted if hits.get(name, 0) < DESTROYED_AT), None)
