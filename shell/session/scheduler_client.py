"""The event loop's end of the scheduler thread."""

import asyncio
import functools
import itertools
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Protocol

from models import database
from shell.context import ServerOptions
from shell.screen.figures import Calendar
from shell.session.requests import Request, serve
from shell.session.turns import OPERATOR, Owners
from sim.core.clock import Clock
from sim.core.facts import Refusal
from sim.core.scheduler import Committed, Finished, Job, Outcome, Scheduler, fault
from sim.core.units import Seconds
from sim.core.universe import Posted, Universe
from sim.players.bbs import ACCESS_CHANGED
from sim.players.moderation import SuspensionImposed


class Watcher(Protocol):
    """A session, as the client sees it."""

    def wake(self, notice: Posted | None) -> None:
        """React to a notice for the player or, given None, to another channel's command."""

    def suspended(self, player_id: int) -> None:
        """End the channel if it belongs to the player who has just been suspended."""

    def end_if_idle(self, cutoff: float, reason: str) -> None:
        """End the channel, if its last command was over before this monotonic time."""


def run_on_snapshot(
    scheduler: Scheduler[Request], now: Seconds, read: Callable[[], object]
) -> Outcome:
    """Run a read on a snapshot. The calling thread must have no connection of its own."""
    try:
        with database.snapshot():
            return Outcome(now, read())
    except Refusal as refusal:
        return Outcome(now, refusal=refusal.report())
    except Exception as error:
        report = fault("a read")
        if database.is_damaged_page(error):
            scheduler.damage_reference = report.facts["reference"]
        return Outcome(now, refusal=report)


class SchedulerClient:
    """Starts the scheduler thread, sends it requests and delivers its answers and notices.

    Make it, and use it, on the event loop.
    """

    def __init__(self, universe: Universe, clock: Clock, options: ServerOptions) -> None:
        self.options = options
        self.now = universe.now
        """The latest time that is safely stored."""
        self.online: dict[int, str] = {}
        self.owners = Owners()
        self.sessions: set[Watcher] = set()
        """Every open channel, whether or not its player is known yet."""
        self.on_access_changed: Callable[[str], None] = lambda tag: None
        """Called when someone may have lost the use of a board or league with this tag."""
        self._real_now = time.time()
        self._loop = asyncio.get_running_loop()
        self.ended: asyncio.Future[None] = self._loop.create_future()
        """A future that is done when the scheduler thread ends, with its exception if it broke."""
        self.scheduler = Scheduler(universe, clock, functools.partial(serve, options))
        self._tickets = itertools.count()
        self._unsent: list[Job[Request]] = []
        self._awaited: dict[int, asyncio.Future[Finished]] = {}
        self._watchers: dict[int, set[Watcher]] = defaultdict(set)
        self._alarms: dict[asyncio.Event, Seconds] = {}
        threading.Thread(target=self._run_thread, name="scheduler").start()

    async def stop(self) -> None:
        """Finish what is queued, and store the clock."""
        self._submit()
        self.scheduler.stop()
        await self.ended

    def send(
        self,
        requests: Sequence[Request],
        keep_going: bool = False,
        closing: Request | None = None,
        owner: str = OPERATOR,
    ) -> asyncio.Future[Finished]:
        """Queue a job. It runs after its owner's earlier ones, whether or not anyone awaits it."""
        ticket = next(self._tickets)
        future = self._awaited[ticket] = self._loop.create_future()
        # One handover for each pass of the loop spares both threads most of their wake-ups.
        if not self._unsent:
            self._loop.call_soon(self._submit)
        self._unsent.append(Job(ticket, requests, keep_going, closing, owner))
        return future

    async def ask(self, request: Request, owner: str = OPERATOR) -> Outcome:
        return (await self.send([request], owner=owner)).outcomes[0]

    async def ask_on_snapshot(self, request: Request) -> Outcome:
        """Run a long read on a snapshot, holding up nobody."""
        writer = self.scheduler.universe
        universe = Universe(writer.secret, writer.vault, writer.rules, self.now)
        return await self.read_on_snapshot(
            functools.partial(serve, self.options, universe, request)
        )

    async def read_on_snapshot(self, read: Callable[[], object]) -> Outcome:
        return await asyncio.to_thread(run_on_snapshot, self.scheduler, self.now, read)

    def calendar(self, timezone: str) -> Calendar:
        return Calendar(self.now, self.options.rate, self._real_now, timezone)

    def real_seconds_until(self, second: Seconds) -> float | None:
        """Return the real seconds until a game second, or None on a manual clock."""
        if self.options.rate is None:
            return None
        return max(0, (second - self.now) / self.options.rate - (time.time() - self._real_now))

    def watch(self, player_id: int, name: str, watcher: Watcher) -> None:
        self.online[player_id] = name
        self._watchers[player_id].add(watcher)

    def unwatch(self, player_id: int, watcher: Watcher) -> None:
        self._watchers[player_id].discard(watcher)
        if not self._watchers[player_id]:
            del self._watchers[player_id], self.online[player_id]

    def wake_others(self, player_id: int, source: Watcher) -> None:
        for watcher in self._watchers[player_id]:
            if watcher is not source:
                watcher.wake(None)

    async def sleep(self, woken: asyncio.Event, until: Seconds | None) -> None:
        """Wait for an event to be set, or for a game second."""
        if until is not None and until <= self.now:
            return
        timer = None
        if until is not None:
            self._alarms[woken] = until
            if (real := self.real_seconds_until(until)) is not None:
                timer = self._loop.call_later(real, woken.set)
        try:
            await woken.wait()
        finally:
            self._alarms.pop(woken, None)
            if timer:
                timer.cancel()

    def _submit(self) -> None:
        jobs, self._unsent = self._unsent, []
        self.scheduler.submit(jobs)

    def _run_thread(self) -> None:
        post = self._loop.call_soon_threadsafe
        try:
            self.scheduler.run(lambda committed: post(self._deliver, committed))
        except BaseException as error:
            post(self.ended.set_exception, error)
        else:
            post(self.ended.set_result, None)

    def _deliver(self, committed: Committed) -> None:
        moved = committed.time > self.now
        self.now, self._real_now = committed.time, time.time()
        for notice in committed.notices:
            if notice.report.code == ACCESS_CHANGED:
                self.on_access_changed(notice.report.facts["tag"])
                continue
            if notice.report.code == SuspensionImposed.code:
                for session in list(self.sessions):
                    session.suspended(notice.player_id)
                continue
            for watcher in self._watchers.get(notice.player_id, ()):
                watcher.wake(notice)
        for finished in committed.jobs:
            future = self._awaited.pop(finished.ticket)
            if not future.cancelled():
                future.set_result(finished)
        if moved:
            for woken, until in self._alarms.items():
                if until <= self.now:
                    woken.set()
