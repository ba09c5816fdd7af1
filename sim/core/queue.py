"""A queue that shares the scheduler's time equally among players."""

import heapq
import itertools
from collections import deque
from dataclasses import dataclass, field

MOST_IDLE_OWNERS = 10_000


@dataclass(slots=True)
class _Share[T]:
    """One owner's waiting items, and the time that their earlier ones took."""

    items: deque[T] = field(default_factory=deque)
    used_until: float = 0
    last_seconds: float = 0


class FairQueue[T]:
    """A queue that serves first the owner who has had least time lately.

    Each owner's items stay in order. This is start-time fair queuing. Any thread may `put`; only
    one may do anything else.
    """

    def __init__(self) -> None:
        self._arrived: deque[tuple[str, T]] = deque()
        self._shares: dict[str, _Share[T]] = {}
        self._waiting: list[tuple[float, int, _Share[T]]] = []
        self._order = itertools.count()
        self._virtual_time = 0.0
        """How much time the owner being served had used.

        An idle owner rejoins at this figure, and so cannot save up time.
        """
        self._in_shares = 0
        """The number of items that have moved from `_arrived` to their owners' shares."""

    def __len__(self) -> int:
        return len(self._arrived) + self._in_shares

    def put(self, owner: str, item: T) -> None:
        self._arrived.append((owner, item))

    def peek(self) -> tuple[T, float]:
        """Return the next item, and the seconds that its owner's last one took."""
        while self._arrived:
            self._add_to_share(*self._arrived.popleft())
        share = self._waiting[0][2]
        return share.items[0], share.last_seconds

    def remove(self, seconds: float) -> None:
        """Remove the item that `peek` returned, and count the time it took against its owner."""
        self._virtual_time, _, share = heapq.heappop(self._waiting)
        share.items.popleft()
        self._in_shares -= 1
        share.used_until, share.last_seconds = self._virtual_time + seconds, seconds
        if share.items:
            self._add_to_waiting(share)
        if len(self._shares) > len(self._waiting) + MOST_IDLE_OWNERS:
            self._shares = {owner: kept for owner, kept in self._shares.items() if kept.items}

    def _add_to_share(self, owner: str, item: T) -> None:
        share = self._shares.get(owner) or self._shares.setdefault(owner, _Share())
        share.items.append(item)
        self._in_shares += 1
        if len(share.items) == 1:
            self._add_to_waiting(share)

    def _add_to_waiting(self, share: _Share[T]) -> None:
        start = max(self._virtual_time, share.used_until)
        heapq.heappush(self._waiting, (start, next(self._order), share))
