"""Limits by address. None is by name, so nobody can lock another player out."""

import ipaddress
import math
import time

from shell.wording.sentences import worded
from sim.core.facts import Refusal

REAL_HOUR = 3600
MOST_ADDRESSES = 100_000
LOOPBACK = "loopback"


@worded
class Throttled(Refusal):
    """Too many tries have come from your address. Try again in {retry_seconds} of real time."""

    retry_seconds: int


def source_of(host: str) -> str:
    """Say what an address is counted as. All of this machine's count as one."""
    address = ipaddress.ip_address(host)
    if isinstance(address, ipaddress.IPv6Address):
        address = address.ipv4_mapped or address
    if address.is_loopback:
        return LOOPBACK
    # One subscriber holds a whole /64.
    return str(
        ipaddress.ip_network((int(address) >> 64 << 64, 64)) if address.version == 6 else address
    )


class Throttle:
    """Allows each source so many tries an hour, even all at once. A source of None is exempt."""

    def __init__(self, per_hour: int) -> None:
        self._cost = REAL_HOUR / per_hour
        self._clear_at: dict[str, float] = {}

    def spend(self, source: str | None) -> None:
        if source is None:
            return
        now = time.monotonic()
        clear_at = max(now, self._clear_at.get(source, now)) + self._cost
        if (early := round(clear_at - now - REAL_HOUR, 3)) > 0:
            raise Throttled(math.ceil(early))
        self._clear_at.pop(source, None)
        self._clear_at[source] = clear_at
        if len(self._clear_at) > MOST_ADDRESSES:
            del self._clear_at[next(iter(self._clear_at))]

    def refund(self, source: str | None) -> None:
        if source in self._clear_at:
            self._clear_at[source] -= self._cost
