"""Game time. Rulebook: Time and persistence."""

import time
from collections.abc import Callable

from sim.core.units import Seconds

STANDARD_RATE = 28
CEILING_LEAD_REAL_SECONDS = 2


class Clock:
    """A clock that turns real seconds into game seconds.

    If `rate` is None, it moves only by skips.
    """

    def __init__(
        self, start: Seconds, rate: float | None, real: Callable[[], float] = time.monotonic
    ) -> None:
        self.rate = rate
        self._real = real
        self._start = start
        self._started = real()

    def reading(self) -> Seconds:
        if self.rate is None:
            return self._start
        return self._start + int((self._real() - self._started) * self.rate)

    def skip_to(self, second: Seconds) -> None:
        self._start += max(0, second - self.reading())

    def hold_at(self, second: Seconds) -> None:
        """Set the clock back to a second, if it has passed it.

        No later time may have been reported to anyone.
        """
        self._start -= max(0, self.reading() - second)

    @property
    def lead(self) -> Seconds:
        """Return how far ahead of the clock the ceiling is stored.

        The ceiling is the stored limit on game time. With a lead, reading the time seldom needs a
        write.
        """
        return int((self.rate or 0) * CEILING_LEAD_REAL_SECONDS)

    def real_seconds_until(self, second: Seconds) -> float:
        gap = second - self._start
        if self.rate is None:
            return 0 if gap <= 0 else float("inf")
        return max(0, gap / self.rate - (self._real() - self._started))
