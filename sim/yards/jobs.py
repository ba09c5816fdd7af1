"""Jobs of work on a ship, one at a time, and the yard space that they take.

Rulebook: Damage, repair, refit, and replacement; Law, legality, and services.
"""

from typing import ClassVar

from models.ships import Ship
from models.yards import YardJob, jobs_at
from sim.core import events
from sim.core.facts import Refusal
from sim.core.payloads import Handlers, Payload
from sim.core.units import Seconds
from sim.core.universe import Universe
from sim.ships.fitting import fitting
from sim.worlds import atlas


class YardWork(Payload, frozen=True):
    in_yard: ClassVar[bool] = True
    """Whether the work takes yard space, and so keeps the ship from leaving."""


on_finish: Handlers[YardWork] = Handlers()
"""The handlers of finished work. `@on_finish(Kind)` registers `handler(universe, ship, work)`."""


class WorkEnds(events.Event, frozen=True, tag="work_ends"):
    pass


class WorkInHand(Refusal):
    ship: str
    work: str
    ready_at: Seconds


class NoWorkInHand(Refusal):
    pass


class NoYard(Refusal):
    pass


class BeyondYard(Refusal):
    hull_tons: int
    most_tons: int


class BeyondLocalTech(Refusal):
    tech_level: int
    local_tech_level: int


class YardFull(Refusal):
    free_tons: int
    ready_at: Seconds


def job_of(ship: Ship) -> YardJob | None:
    return YardJob.find(ship.id)


def check_idle(ship: Ship) -> None:
    if job := job_of(ship):
        raise WorkInHand(ship.name, job.kind, job.ends)


def check_free_to_leave(ship: Ship) -> None:
    if (job := job_of(ship)) and job.tons:
        raise WorkInHand(ship.name, job.kind, job.ends)


def free_tons(system_id: int) -> int:
    return int(atlas.port(system_id).yard_max_tons - sum(job.tons for job in jobs_at(system_id)))


def check_yard(system_id: int, tons: int, tech_level: int, most_tons: int | None = None) -> None:
    """Refuse a hull that this yard cannot take, or cannot take yet."""
    capacity = atlas.port(system_id).yard_max_tons
    if not capacity:
        raise NoYard
    most = min(capacity, most_tons or capacity)
    local = atlas.system(system_id).profile.tech_level
    if tons > most:
        raise BeyondYard(tons, most)
    if tech_level > local:
        raise BeyondLocalTech(tech_level, local)
    free = room = free_tons(system_id)
    if free >= tons:
        return
    for job in sorted(jobs_at(system_id), key=lambda job: job.ends):
        room += job.tons
        if room >= tons:
            raise YardFull(free, job.ends)


def begin(universe: Universe, ship: Ship, work: YardWork, seconds: Seconds) -> None:
    ends = universe.now + seconds
    YardJob.create(
        id=ship.id,
        system_id=ship.system_id,
        tons=fitting(ship).hull_tons if work.in_yard else 0,
        kind=work.kind(),
        work=work.pack(),
        ends=ends,
    )
    events.schedule(universe, WorkEnds(ship.id), ends)


def cancel(ship: Ship) -> None:
    """Cancel a ship's job, if it has one. The work has no effect, and nothing is refunded."""
    if job := job_of(ship):
        job.delete_instance()
        events.cancel(WorkEnds, ship.id)


@events.on_event(WorkEnds)
def _finish(universe: Universe, event: WorkEnds) -> None:
    job = YardJob.get_by_id(event.subject)
    job.delete_instance()
    on_finish.run(job.kind, job.work, universe, Ship.get_by_id(job.id))
