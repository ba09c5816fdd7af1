"""How much a player's commands may add to the database."""

from collections.abc import Callable

from models.database import work
from models.players import StorageUse
from sim.core.facts import Refusal
from sim.core.units import DAY, Seconds, ceil_div
from sim.players.logins import fold

MOST_AT_ONCE_BYTES = 16 * 1024**2
DAILY_BYTES = 64 * 1024
"""What comes back each game day. An active captain uses about a fortieth of it."""


class StorageLimit(Refusal):
    ready_at: Seconds


def use_by(name: str) -> StorageUse:
    return StorageUse.find(fold(name)) or StorageUse.create(id=fold(name))


def check(name: str, now: Seconds) -> None:
    """Refuse a change from someone who has used the whole allowance."""
    use = StorageUse.find(fold(name))
    if use and (excess := _used(use, now) - MOST_AT_ONCE_BYTES) > 0:
        raise StorageLimit(now + ceil_div(excess * DAY, DAILY_BYTES))


def run_counted(name: str, now: Seconds, change: Callable[[], object]) -> None:
    """Make a change, and count the rows that it adds against the allowance."""
    before = work.bytes_added
    change()
    added = work.bytes_added - before
    if added > 0 or (added and StorageUse.find(fold(name))):
        use = use_by(name)
        use.added_bytes, use.counted_at = max(0, _used(use, now) + added), now


def _used(use: StorageUse, now: Seconds) -> int:
    # Each time is rounded on its own, or frequent commands would lose what comes back.
    restored = now * DAILY_BYTES // DAY - use.counted_at * DAILY_BYTES // DAY
    return max(0, use.added_bytes - restored)
