"""The scheduler: the one thread that writes to the database.

It runs due events and commands in turns. A turn is one transaction, in which each event or command
has a savepoint of its own.
"""

import logging
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Sequence

from msgspec import Struct

from models import database
from models.core import ScheduledEvent, UniverseRow, next_event
from sim.core.cache import forget_everything, forget_undone
from sim.core.clock import Clock
from sim.core.events import on_event
from sim.core.facts import Refusal, Report
from sim.core.queue import FairQueue
from sim.core.units import Seconds
from sim.core.universe import Posted, Universe

EVENT_BUDGET = 0.010
"""The real seconds of a turn that events may take before commands run."""
COMMAND_BUDGET = 0.010
JOB_BUDGET = 0.003
"""The real seconds after which a job stops. Its remaining requests are sent again."""
HEARTBEAT = 30
"""The real seconds between stores of the clock when idle, and so the most that a crash loses."""
STORAGE_RETRY = 1
"""The real seconds for which game time stands still after a failed write."""
MEASURED_JOBS = 1000

log = logging.getLogger(__name__)


class Internal(Refusal):
    reference: str


class StorageFailed(Refusal):
    pass


class _PageDamaged(Exception):
    """An action met a damaged page, so the turn must be run again without it."""


def fault(what: str) -> Report:
    """Log the exception being handled, under a reference that the player can quote."""
    reference = secrets.token_hex(4)
    log.exception("fault %s in %s", reference, what, extra={"reference": reference})
    return Internal(reference).report()


class Job[Q](Struct):
    """One channel's requests, run in order until one is refused or time is up."""

    ticket: int
    requests: Sequence[Q]
    keep_going: bool = False
    """Whether to run the remaining requests after a refusal."""
    closing: Q | None = None
    """A read-only request that runs last, even if another was refused."""
    owner: str = ""
    """The player whose share of the scheduler's time the job counts against."""
    queued_at: float = 0


class Outcome(Struct, frozen=True):
    """The answer to one request, or its refusal."""

    time: Seconds
    answer: object = None
    refusal: Report | None = None


class Finished(Struct, frozen=True):
    """A job's results. There are fewer outcomes than requests if it stopped early."""

    ticket: int
    outcomes: list[Outcome]
    closing: object = None
    notices: Sequence[Posted] = ()
    """The notices that this job caused."""


class Committed(Struct, frozen=True):
    """The results and notices of one turn, whose changes are all on disk."""

    time: Seconds
    jobs: list[Finished]
    notices: list[Posted]


class Scheduler[Q]:
    def __init__(
        self, universe: Universe, clock: Clock, serve: Callable[[Universe, Q], object]
    ) -> None:
        self.universe = universe
        self.clock = clock
        self._serve = serve
        self._queue = FairQueue[Job[Q]]()
        self._rolled_back: deque[Job[Q]] = deque()
        """The jobs of a turn that met a damaged page. They run again before any others."""
        self._damaged_actions: dict[Hashable, Report] = {}
        """The actions that met a damaged page, and the fault that each reports when rerun."""
        self._files: object = None
        self._wake = threading.Event()
        self._stopping = False
        self._next_due: Seconds | None = 0
        self._stalled_until = 0.0
        self._reading_only = False
        self.storage_failing = False
        """Whether a write has failed, and none has been stored since."""
        self.damage_reference: str | None = None
        """The reference of the latest fault on a damaged page, since the server started."""
        self.latencies: deque[float] = deque(maxlen=MEASURED_JOBS)
        """The real seconds from queuing to commit, for each of the latest jobs."""

    @property
    def queue_depth(self) -> int:
        return len(self._queue) + len(self._rolled_back)

    def submit(self, jobs: Sequence[Job[Q]]) -> None:
        """Queue jobs from any thread. A channel has one at a time, which bounds the queue."""
        queued_at = time.monotonic()
        for job in jobs:
            job.queued_at = queued_at
            self._queue.put(job.owner, job)
        self._wake.set()

    def stop(self) -> None:
        self._stopping = True
        self._wake.set()

    def run(self, deliver: Callable[[Committed], object]) -> None:
        """Run turns until stopped, passing each result to `deliver`. Sleep while idle."""
        with database.connected():
            while self.queue_depth or not self._stopping:
                self._wake.clear()
                deliver(self.turn())
                if not self.queue_depth and not self._stopping:
                    self._wake.wait(self._idle_seconds())
            # After a clean stop the clock resumes where it stood, not at the ceiling's lead.
            self._commit_ceiling()

    def turn(self) -> Committed:
        """Run one transaction, on the calling thread's connection."""
        universe, before = self.universe, self.universe.now
        universe.outbox = []
        taken: list[Job[Q]] = []
        written = database.rows_written()
        try:
            database.begin()
            # While the disk refuses writes, time stands still so that reads still work.
            may_run_jobs = time.monotonic() < self._stalled_until or self._run_events()
            finished = self._run_jobs(taken) if may_run_jobs else []
            upcoming, floor = next_event(), UniverseRow.only().floor
            self._next_due = upcoming.due if upcoming else None
            wrote = database.rows_written() > written
            if wrote or self._files is None:
                self._files = database.check_files(self._files)
            database.commit()
        except _PageDamaged:
            database.rollback()
            forget_everything()
            universe.now = self._next_due = before
            self._rolled_back.extendleft(reversed(taken))
            return Committed(before, [], [])
        except Exception as error:
            self._abandon(error)
            universe.now = before
            # Nobody can act, so no deadline may pass.
            self.clock.hold_at(before)
            self._stalled_until = time.monotonic() + STORAGE_RETRY
            return Committed(before, self._run_reads(taken), [])
        if not self._rolled_back:
            self._damaged_actions.clear()
        if self.storage_failing and wrote:
            self.storage_failing = False
            log.warning("storage recovered")
        committed_at = time.monotonic()
        self.latencies.extend([committed_at - job.queued_at for job in taken])
        self.clock.skip_to(floor)
        if universe.now < floor:
            self._next_due = universe.now
        return Committed(universe.now, finished, universe.outbox)

    def _abandon(self, error: Exception) -> None:
        """Roll back a transaction that could not be finished, and report why the first time."""
        if not self.storage_failing:
            self.storage_failing = True
            unexpected = not database.is_storage_failure(error)
            log.error("storage failed, and changes are refused: %s", error, exc_info=unexpected)
        database.rollback()
        forget_everything()

    def _run_reads(self, jobs: list[Job[Q]]) -> list[Finished]:
        """Run a lost turn's jobs again, refusing each write, so that logins and reads go on."""
        self._reading_only = True
        try:
            with database.reading_only():
                return [self._run_job(job) for job in jobs]
        except Exception as error:
            self._abandon(error)
            refused = Outcome(self.universe.now, refusal=StorageFailed().report())
            return [Finished(job.ticket, [refused]) for job in jobs]
        finally:
            self._reading_only = False

    def _idle_seconds(self) -> float:
        idle: float = HEARTBEAT
        if self._next_due is not None:
            idle = min(idle, self.clock.real_seconds_until(self._next_due))
        return max(idle, self._stalled_until - time.monotonic())

    def _commit_ceiling(self) -> None:
        try:
            database.begin()
            UniverseRow.only().ceiling = self.clock.reading()
            database.commit()
        except Exception as error:
            self._abandon(error)  # the ceiling that is stored will do

    def _run_events(self) -> bool:
        """Run due events until the budget is spent.

        Return whether commands may run now without overtaking an event that is due.
        """
        universe, target = self.universe, self.clock.reading()
        stored = UniverseRow.only()
        if target > stored.ceiling:
            stored.ceiling = target + self.clock.lead
            database.flush()
        deadline, first = time.monotonic() + EVENT_BUDGET, True
        while (event := next_event()) and event.due <= target:
            if not first and time.monotonic() > deadline:
                return event.due > universe.now
            first = False
            universe.now = event.due
            self._run_event(event)
        universe.now = target
        return True

    def _run_event(self, event: ScheduledEvent) -> None:
        def run() -> None:
            event.delete_instance()
            on_event.run(event.kind, event.payload, self.universe)

        what = f"event {event.kind} {event.subject}"
        if refusal := self._attempt(run, what, key=what).refusal:
            reference = refusal.facts.get("reference", refusal.code)
            ScheduledEvent.get_by_id(event.id).fault = reference
            database.flush()
            facts = {"reference": reference, "facts": refusal.facts}
            log.error("parked event %s, a %s: %s", event.id, event.kind, reference, extra=facts)

    def _run_jobs(self, taken: list[Job[Q]]) -> list[Finished]:
        finished = []
        deadline = time.monotonic() + COMMAND_BUDGET
        while self.queue_depth and (began := time.monotonic()) < deadline:
            if self._rolled_back:
                taken.append(self._rolled_back.popleft())
                finished.append(self._run_job(taken[-1]))
            else:
                job, likely_seconds = self._queue.peek()
                if finished and began + likely_seconds > deadline:
                    break  # the replies that are ready should not wait for a slow job
                taken.append(job)
                try:
                    finished.append(self._run_job(job))
                finally:
                    self._queue.remove(time.monotonic() - began)
            if UniverseRow.only().floor > self.clock.reading():
                break  # the next command belongs after the skip
        return finished

    def _run_job(self, job: Job[Q]) -> Finished:
        outcomes, posted = [], len(self.universe.outbox)
        deadline = time.monotonic() + JOB_BUDGET
        for request in job.requests:
            outcomes.append(self._run_request(request))
            if (outcomes[-1].refusal and not job.keep_going) or time.monotonic() > deadline:
                break
        closing = None if job.closing is None else self._run_request(job.closing).answer
        return Finished(job.ticket, outcomes, closing, self.universe.outbox[posted:])

    def _run_request(self, request: Q) -> Outcome:
        return self._attempt(lambda: self._serve(self.universe, request), "a command", id(request))

    def _attempt(self, action: Callable[[], object], what: str, key: Hashable) -> Outcome:
        """Run one action so that either all of it happens or none.

        `key` identifies the action if its turn has to be run again.
        """
        universe = self.universe
        if key in self._damaged_actions:
            return Outcome(universe.now, refusal=self._damaged_actions[key])
        notices, refused = len(universe.outbox), False
        database.savepoint()
        try:
            answer = action()
            database.release()
            return Outcome(universe.now, answer)
        except Refusal as refusal:
            report, refused = refusal.report(), True
        except Exception as error:
            if database.is_damaged_page(error) and not self._reading_only:
                self._damaged_actions[key] = fault(f"{what}, on a damaged page. Restore a backup")
                self.damage_reference = self._damaged_actions[key].facts["reference"]
                raise _PageDamaged from error
            if not database.is_storage_failure(error):
                report = fault(what)
            elif self._reading_only:
                report = StorageFailed().report()
            else:
                raise
        if tables := database.undo():
            if refused:
                forget_undone(tables)
            else:  # a fault may strike between a change to a cache and the write that goes with it
                forget_everything()
        del universe.outbox[notices:]
        return Outcome(universe.now, refusal=report)
