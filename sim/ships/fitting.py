"""A ship's installed capacity. Rulebook: Capacity and stores; Creating a command."""

from collections import Counter
from functools import lru_cache

import msgspec

from models.legal_orders import prisoners_aboard
from models.people import people_of
from models.ships import Ship, lots_aboard
from models.trade import OBLIGED, PassageClass, Task, TaskKind, open_tasks
from sim.core.units import MILLITONS_PER_TON, Millitons
from sim.ships import damage
from sim.ships.construction.calculator import Specification, work_out
from sim.ships.construction.crew import quarter
from sim.ships.construction.design import Design

ENDURANCE_REFIT: Millitons = 10 * MILLITONS_PER_TON
CELLS = "brig_cell", "detention_cell"
POOLS = {
    PassageClass.HIGH: "cabin",
    PassageClass.MIDDLE: "cabin",
    PassageClass.STEERAGE: "steerage",
    PassageClass.LOW: "low",
}


def with_endurance_refit(spec: Specification) -> Specification:
    return msgspec.structs.replace(
        spec,
        cargo_millitons=spec.cargo_millitons - ENDURANCE_REFIT,
        fuel_millitons=spec.fuel_millitons + ENDURANCE_REFIT,
    )


def fitting(ship: Ship) -> Specification:
    return _fitting(ship.design, ship.endurance_refit)


@lru_cache(1024)
def _fitting(design: str, endurance_refit: bool) -> Specification:
    spec = work_out(msgspec.json.decode(design, type=Design))
    return with_endurance_refit(spec) if endurance_refit else spec


def cargo_aboard(ship: Ship) -> Millitons:
    return sum(lot.millitons for lot in lots_aboard(ship.id))


def obligations(ship: Ship) -> list[Task]:
    return [t for t in open_tasks(ship.captain_id) if t.ship_id == ship.id and t.state in OBLIGED]


def hold_room(ship: Ship) -> Millitons:
    """Freight that is claimed or awarded has its room kept. A destroyed hold takes nothing."""
    if damage.is_destroyed(ship.hits, "hold"):
        return 0
    freight = (task for task in obligations(ship) if task.kind is TaskKind.FREIGHT)
    kept = sum(task.millitons for task in freight if not task.loaded)
    return fitting(ship).cargo_millitons - cargo_aboard(ship) - kept


def passengers_aboard(ship: Ship) -> int:
    asleep = (t for t in obligations(ship) if t.loaded and t.passage is PassageClass.LOW)
    return int(ship.passengers + sum(task.passengers for task in asleep))


def crew_quartered(ship: Ship) -> int:
    """Those who are ashore keep their places."""
    return sum(p.strength for p in people_of(ship.captain_id) if p.ship_id == ship.id)


def free_cells(ship: Ship) -> int:
    """Negative by the prisoners who have none."""
    return fitting(ship).count_of(*CELLS) - len(prisoners_aboard(ship.id))


def prisoners_quartered(ship: Ship) -> tuple[int, int]:
    """Those with no cell: how many are in spare low berths, and how many in crew places."""
    if not prisoners_aboard(ship.id):
        return 0, 0
    loose = max(0, -free_cells(ship))
    booked = sum(task.passengers for task in obligations(ship) if task.passage is PassageClass.LOW)
    asleep = min(loose, max(0, fitting(ship).low_berths - booked))
    return asleep, loose - asleep


def free_berths(ship: Ship, joining: int = 0) -> Counter[str]:
    """By pool, after crew, prisoners and passengers aboard or promised. Negative if overbooked."""
    asleep, awake = prisoners_quartered(ship)
    free = _berths(ship.design, crew_quartered(ship) + awake + joining).copy()
    free["low"] = fitting(ship).low_berths - asleep
    for task in obligations(ship):
        if task.passengers:
            occupy(free, task.passage, task.passengers)
    return free


def occupy(free: Counter[str], passage: PassageClass, passengers: int) -> None:
    """Steerage passengers take cabins once steerage is full."""
    free[POOLS[passage]] -= passengers
    if (overflow := free["steerage"]) < 0:
        free["steerage"], free["cabin"] = 0, free["cabin"] + overflow


@lru_cache(1024)
def _berths(design: str, crew: int) -> Counter[str]:
    pools: Counter[str] = Counter()
    quarters = quarter(msgspec.json.decode(design, type=Design), crew)
    for room, berths in quarters.passenger_berths.items():
        pools["steerage" if room == "steerage" else "cabin"] += berths
    return pools
