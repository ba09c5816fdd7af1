"""The event loop and the worker threads are shared by player, not by channel."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from weakref import WeakValueDictionary

from sim.players.logins import Caller, fold

OPERATOR = ""
"""The owner of what the operator and the server itself ask for."""
# Hashing has threads of its own, so that it holds up no read, and leaves the game half the cores.
_HASHERS = ThreadPoolExecutor(max(1, (os.process_cpu_count() or 1) // 2), "hasher")


class Turns:
    """One owner's channels take turns, so that together they get the share of one."""

    def __init__(self, owner: str) -> None:
        self.owner = owner
        self.snapshot = asyncio.Lock()
        """Held while a thread reads a snapshot for this owner."""
        self._event_loop = asyncio.Lock()
        self._hasher = asyncio.Lock()
        self._last_channel = 0

    async def take(self, channel: object) -> None:
        """Wait for a pass of the event loop in which no other channel of the owner's starts."""
        # A channel that follows itself has no rival, and a player with one channel never waits.
        if self._last_channel != id(channel) or self._event_loop.locked():
            async with self._event_loop:
                await asyncio.sleep(0)
            self._last_channel = id(channel)

    async def run_hash[T](self, function: Callable[..., T], *texts: str) -> T:
        """Hash or check a password on a thread, after the owner's earlier ones."""
        async with self._hasher:
            return await asyncio.get_running_loop().run_in_executor(_HASHERS, function, *texts)


class Owners:
    """Says whose turns a channel takes: its player's, or for a guest, its address's."""

    def __init__(self) -> None:
        self.registered: set[str] = set()
        """The folded names that have been seen to be registered."""
        self._turns = WeakValueDictionary[str, Turns]()

    def turns_of(self, caller: Caller | None, address: str | None) -> Turns:
        if caller is None:
            owner = OPERATOR
        elif caller.bbs_login or fold(caller.name) in self.registered:
            owner = fold(caller.name)
        else:
            # A guest may take any number of names. No name holds a slash.
            owner = f"guest/{address}"
        return self._turns.setdefault(owner, Turns(owner))
