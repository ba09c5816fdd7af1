"""Amounts and times, in words."""

from datetime import datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

from msgspec import Struct

from sim.core.units import DAY, HOUR, MILLITONS_PER_TON, MINUTE, Credits, Millitons, Seconds

_FARTHEST_DATE = 50 * 365 * DAY


def money(amount: Credits) -> str:
    return f"-Cr{-amount:,}" if amount < 0 else f"Cr{amount:,}"


def megacredits(amount: Credits) -> str:
    """Format an amount in millions of credits with no unit, for a table's column."""
    return f"{amount / 1_000_000:,.1f}"


def tonnage(amount: Millitons) -> str:
    """Format an amount in tons with no unit, exact to the milliton."""
    whole, part = divmod(abs(amount), MILLITONS_PER_TON)
    sign = "-" if amount < 0 else ""
    return f"{sign}{whole:,}.{part:03}".rstrip("0") if part else f"{sign}{whole:,}"


def tons(amount: Millitons) -> str:
    return f"{tonnage(amount)} t"


def percent(chance: float) -> str:
    if 0 < chance < 0.001:
        return "<0.1%"
    return f"{chance:.1%}" if 0 < chance < 0.1 else f"{chance:.0%}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def words(identifier: str) -> str:
    """Turn an identifier such as `jump_drive` into words for a player."""
    return identifier.replace("_", " ").replace("jump", "Jump")


def span(seconds: float) -> str:
    """Format a length of time in at most two units, such as `3d 4h`."""
    days, rest = divmod(int(seconds), DAY)
    hours, rest = divmod(rest, HOUR)
    minutes, rest = divmod(rest, MINUTE)
    if days:
        return f"{days}d {hours}h" if hours else f"{days}d"
    if hours:
        return f"{hours}h {minutes}m" if minutes else f"{hours}h"
    return f"{minutes}m" if minutes else f"{rest}s"


def game_time(second: Seconds) -> str:
    day, rest = divmod(second, DAY)
    return f"day {day} {rest // HOUR:02}:{rest % HOUR // MINUTE:02}"


@lru_cache(4096)
def _clock_face(minute: int, timezone: str, this_week: bool) -> str:
    moment = datetime.fromtimestamp(minute * MINUTE, ZoneInfo(timezone))
    return moment.strftime("%a %H:%M" if this_week else "%d %b %H:%M")


class Calendar(Struct, frozen=True):
    """A converter from game seconds to a player's real time."""

    now: Seconds = 0
    rate: float | None = None
    """The game seconds that pass in a real second. None if there is only game time."""
    real_now: float = 0
    """The Unix time that corresponds to `now`."""
    timezone: str = "UTC"

    def real_time(self, second: Seconds) -> str | None:
        """Format the real time of a game second.

        Return None if there is no rate, for the far future, and for the past, which downtime may
        have moved.
        """
        if self.rate is None or second < self.now:
            return None
        ahead = (second - self.now) / self.rate
        if ahead > _FARTHEST_DATE:
            return None
        return _clock_face(int(self.real_now + ahead) // MINUTE, self.timezone, ahead < 6 * DAY)

    def moment(self, second: Seconds) -> str:
        """Format a game second as a real time and game day if possible, or else as game time."""
        real = self.real_time(second)
        return f"{real} (day {second // DAY})" if real else game_time(second)

    def countdown(self, second: Seconds) -> str:
        """Format a moment and the wait until it. The wait is in real time if the clock runs."""
        wait = max(0, second - self.now)
        return f"{self.moment(second)}, in {span(wait / (self.rate or 1))}"
