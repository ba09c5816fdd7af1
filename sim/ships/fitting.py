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
"""The kind of berth that each class of passage uses."""


def with_endurance_refit(spec: Specification) -> Specification:
    return msgspec.structs.replace(
        spec,
        cargo_millitons=spec.cargo_millitons - ENDURANCE_REFIT,
        fuel_millitons=spec.fuel_millitons + ENDURANCE_REFIT,
    )


def fitting(ship: Ship) -> Specification:
    """Return the figures of a ship as built, including any endurance refit."""
    return _fitting(ship.design, ship.endurance_refit)


@lru_cache(1024)
def _fitting(design: str, endurance_refit: bool) -> Specification:
    spec = work_out(msgspec.json.decode(design, type=Design))
    return with_endurance_refit(spec) if endurance_refit else spec


def cargo_aboard(ship: Ship) -> Millitons:
    return sum(lot.millitons for lot in lots_aboard(ship.id))


def obligations(ship: Ship) -> list[Task]:
    """Return the open Tasks that this ship is committed to perform."""
    return [t for t in open_tasks(ship.captain_id) if t.ship_id == ship.id and t.state in OBLIGED]


def hold_room(ship: Ship) -> Millitons:
    """Return the free cargo space, less that kept for freight not yet loaded.

    A destroyed hold has none.
    """
    if damage.is_destroyed(ship.hits, "hold"):
        return 0
    freight = (task for task in obligations(ship) if task.kind is TaskKind.FREIGHT)
    kept = sum(task.millitons for task in freight if not task.loaded)
    return fitting(ship).cargo_millitons - cargo_aboard(ship) - kept


def passengers_aboard(ship: Ship) -> int:
    """Count the passengers aboard, including those in low berths."""
    asleep = (t for t in obligations(ship) if t.loaded and t.passage is PassageClass.LOW)
    return int(ship.passengers + sum(task.passengers for task in asleep))


def crew_quartered(ship: Ship) -> int:
    """Count the crew assigned to a ship. Those who are ashore keep their places."""
    return sum(p.strength for p in people_of(ship.captain_id) if p.ship_id == ship.id)


def free_cells(ship: Ship) -> int:
    """Return the number of empty cells, which is negative if prisoners outnumber the cells."""
    return fitting(ship).count_of(*CELLS) - len(prisoners_aboard(ship.id))


def prisoners_quartered(ship: Ship) -> tuple[int, int]:
    """Count the prisoners with no cell: those in spare low berths, and those in crew places."""
    if not prisoners_aboard(ship.id):
        return 0, 0
    loose = max(0, -free_cells(ship))
    booked = sum(task.passengers for task in obligations(ship) if task.passage is PassageClass.LOW)
    asleep = min(loose, max(0, fitting(ship).low_berths - booked))
    return asleep, loose - asleep


def free_berths(ship: Ship, joining: int = 0) -> Counter[str]:
    """Return the free passenger berths in each pool. An overbooked pool is negative.

    This allows for the crew, `joining` more crew, prisoners, and passengers aboard or booked.
    """
    asleep, awake = prisoners_quartered(ship)
    free = _berths(ship.design, crew_quartered(ship) + awake + joining).copy()
    free["low"] = fitting(ship).low_berths - asleep
    for task in obligations(ship):
        if task.passengers:
            occupy(free, task.passage, task.passengers)
    return free


def occupy(free: Counter[str], passage: PassageClass, passengers: int) -> None:
    """Subtract passengers from `free` in place. Steerage overflows into cabins."""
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
