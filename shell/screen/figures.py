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
    """The figure alone, for a column."""
    return f"{amount / 1_000_000:,.1f}"


def tonnage(amount: Millitons) -> str:
    """The figure alone, to the milliton."""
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
    return identifier.replace("_", " ").replace("jump", "Jump")


def span(seconds: float) -> str:
    """A length of time in its two largest units."""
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
    """Turns game seconds into a player's real time. With no rate there is only game time."""

    now: Seconds = 0
    rate: float | None = None
    real_now: float = 0
    timezone: str = "UTC"

    def real_time(self, second: Seconds) -> str | None:
        """None for the past, which downtime may have moved."""
        if self.rate is None or second < self.now:
            return None
        ahead = (second - self.now) / self.rate
        if ahead > _FARTHEST_DATE:
            return None
        return _clock_face(int(self.real_now + ahead) // MINUTE, self.timezone, ahead < 6 * DAY)

    def moment(self, second: Seconds) -> str:
        real = self.real_time(second)
        return f"{real} (day {second // DAY})" if real else game_time(second)

    def countdown(self, second: Seconds) -> str:
        """A moment with the wait for it: in real time, if the clock runs."""
        wait = max(0, second - self.now)
        return f"{self.moment(second)}, in {span(wait / (self.rate or 1))}"
