"""The stored systems: creating them, looking them up, and finding which lie near which.

These are the true figures. What a captain knows of them is in `charts`. Rulebook: Systems and
charts.
"""

import hmac
import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import count, product
from typing import Any

import numpy as np
from msgspec import Struct
from scipy.spatial import KDTree

from models.worlds import System, positions_in, visited_positions
from sim.core.cache import derived, forget_derived
from sim.core.units import Position, Seconds
from sim.worlds.catalogue import CATALOGUE, EARTH
from sim.worlds.ports import Port, baseline_port
from sim.worlds.profiles import Profile, Profiles, roll_profiles
from sim.worlds.seeds import Flags, Floats, Ints

SOL = 1

type Nearby = tuple[tuple[int, float], ...]
"""System ids with their distances in parsecs: nearest first, ties by id."""

_FIRST_JUMP_PC = 2
_FIRST_DESTINATIONS = 2
_CELL_PC, _CELL_BITS = 8, 16
_COLUMNS = (
    "id",
    "name",
    "x_pc",
    "y_pc",
    "z_pc",
    "cell",
    "seed",
    *Profile.__struct_fields__,
    "published_at",
    "visited_at",
)


class StarSystem(Struct, frozen=True, cache_hash=True):
    id: int
    name: str
    position_pc: Position
    seed: int
    profile: Profile


def found_catalogue(secret: bytes) -> None:
    """Roll and store the catalogue's systems, visited from the first second."""
    # House rule: the seeds are redrawn until a new trader has somewhere to go from Sol.
    for attempt in count():
        seeds = np.array([_catalogue_seed(secret, attempt, star.id) for star in CATALOGUE])
        profiles = [EARTH, *roll_profiles(seeds[1:])]
        if _first_destinations(profiles) >= _FIRST_DESTINATIONS:
            break
    add_systems(
        SOL,
        [star.name for star in CATALOGUE],
        positions_pc=np.array([star.position_pc for star in CATALOGUE]),
        seeds=seeds,
        profiles=Profiles.of(profiles),
        public=np.ones(len(CATALOGUE), dtype=np.bool_),
        visited_at=0,
    )
    forget_derived()


def add_systems(
    first_id: int,
    names: Sequence[str],
    *,
    positions_pc: Floats,
    seeds: Ints,
    profiles: Profiles,
    public: Flags,
    visited_at: Seconds | None = None,
) -> None:
    """Store new systems under consecutive ids. Those marked `public` are on every chart."""
    cells = _cell(*(positions_pc // _CELL_PC).astype(np.int64).T)
    columns = (
        range(first_id, first_id + len(names)),
        names,
        *positions_pc.T.tolist(),
        cells.tolist(),
        seeds.tolist(),
        *profiles.columns(),
        [0 if listed else None for listed in public.tolist()],
        [visited_at] * len(names),
    )
    System.create_many(_COLUMNS, zip(*columns, strict=True))


def _cell(x: Any, y: Any, z: Any) -> Any:
    """Return the number of a grid cell. Cells that are adjacent in z get consecutive numbers."""
    return (x << 2 * _CELL_BITS) + (y << _CELL_BITS) + z


def within(position: Position, parsecs: float) -> list[int]:
    """Return the sorted ids of all systems in range of a point, visited or not."""
    xs, ys, zs = (
        range(int((axis - parsecs) // _CELL_PC), int((axis + parsecs) // _CELL_PC) + 1)
        for axis in position
    )
    runs = (positions_in(_cell(x, y, zs[0]), _cell(x, y, zs[-1])) for x, y in product(xs, ys))
    return sorted(row[0] for run in runs for row in run if math.dist(position, row[1:]) <= parsecs)


@derived()
def system(system_id: int) -> StarSystem:
    row = System.get_by_id(system_id)
    profile = Profile(*(getattr(row, field) for field in Profile.__struct_fields__))
    return StarSystem(row.id, row.name, (row.x_pc, row.y_pc, row.z_pc), row.seed, profile)


@derived()
def port(system_id: int) -> Port:
    return baseline_port(system(system_id).profile)


def visited_ids() -> tuple[int, ...]:
    """Return the ids of the visited systems, in ascending order."""
    return _visited().ids


def distance_pc(a: Position, b: Position) -> float:
    return math.dist(a, b)


def era(time: Seconds) -> Seconds:
    """Return when a system was last visited for the first time, up to `time`.

    The set of visited systems is the same for all times with the same result, so the result can
    serve as a cache key.
    """
    times = _visited().times
    return times[max(0, bisect_right(times, time) - 1)]


@derived()
def neighbours(system_id: int, parsecs: int, as_of: Seconds | None = None) -> Nearby:
    """Return the other visited systems in range. A companion star can be at distance 0.

    With `as_of`, return only those that had been visited by that time.
    """
    found = near(system(system_id).position_pc, parsecs)
    visits = _visited().visits
    return tuple(
        (other, distance)
        for other, distance in found
        if other != system_id and (as_of is None or visits[other] <= as_of)
    )


def near(position: Position, parsecs: float) -> Nearby:
    """Return the visited systems in range of a point, including any at the point itself."""
    visited = _visited()
    # The tree rounds differently, so search a little wider and filter by `distance_pc`.
    rows = visited.tree.query_ball_point(position, parsecs + 1e-6)
    found = sorted((distance_pc(position, visited.positions[i]), visited.ids[i]) for i in rows)
    return tuple((other, distance) for distance, other in found if distance <= parsecs)


class _Visited:
    """The visited systems, indexed by position and by the time of their first visit."""

    def __init__(self) -> None:
        rows = visited_positions()
        self.ids: tuple[int, ...] = tuple(row[0] for row in rows)
        self.positions: list[Position] = [row[1:4] for row in rows]
        self.visits: dict[int, Seconds] = {row[0]: row[4] for row in rows}
        self.times = sorted(self.visits.values())
        self.tree = KDTree(np.array(self.positions, dtype=np.float64).reshape(-1, 3))


@derived()
def _visited() -> _Visited:
    return _Visited()


def _catalogue_seed(secret: bytes, attempt: int, system_id: int) -> int:
    digest = hmac.digest(secret, f"catalogue seed/{attempt}/{system_id}".encode(), "sha256")
    return int.from_bytes(digest[:8], signed=True)


def _first_destinations(profiles: Sequence[Profile]) -> int:
    """Count the inhabited systems within Jump-2 of Sol that sell fuel for the return."""
    sol, *others = CATALOGUE
    return sum(
        profile.population > 0 and baseline_port(profile).sells_fuel
        for star, profile in zip(others, profiles[1:], strict=True)
        if distance_pc(sol.position_pc, star.position_pc) <= _FIRST_JUMP_PC
    )
