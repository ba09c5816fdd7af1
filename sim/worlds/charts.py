"""The charts that a ship carries. Rulebook: Systems and charts; Survey and mapping.

A contact is a name and a position; a surveyed system is known in full. `sim.charting` adds the
charts that arrive as news.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from msgspec import Struct
from scipy.spatial import KDTree

from models.worlds import (
    ChartEntry,
    SurveyPoint,
    System,
    chart_entry,
    largest_charts,
    published_systems,
    survey_points_of,
    systems_charted_by,
)
from sim.core.cache import derived
from sim.core.units import Position, Seconds
from sim.worlds import atlas
from sim.worlds.catalogue import CATALOGUE
from sim.worlds.ephemeris import Approaches, approaches
from sim.worlds.frontier import SURVEY_PC
from sim.worlds.ports import Port, port_of_class
from sim.worlds.seeds import Floats, Ints

UNSURVEYED = Approaches(100_000_000, None)
"""The distances assumed for a contact: a long flight to clear space, and no fuel source."""
NO_PORT = port_of_class("X", inhabited=False)
_MOST_HELD = 256
"""The number of captains whose charts are cached."""
_MOST_PRELOADED = 10
_LARGE = 2000
"""A chart of this many entries takes a large part of a command's time to load."""


class ChartedSystem(Struct, frozen=True, gc=False):
    id: int
    name: str
    position_pc: Position
    port: Port | None = None
    """The starport, or None for a contact."""
    inhabited: bool = False
    measured: Approaches | None = UNSURVEYED
    """The stored approach distances, or None if `approaches` must work them out."""

    @property
    def surveyed(self) -> bool:
        return self.port is not None

    @property
    def sells_fuel(self) -> bool:
        return self.port is not None and self.port.sells_fuel

    @property
    def approaches(self) -> Approaches:
        return self.measured or approaches(atlas.system(self.id))


def entry_of(row: Sequence[Any], surveyed: bool) -> ChartedSystem:
    """Build a chart entry from a query's row. A catalogue system always counts as surveyed."""
    id, name, x, y, z, starport, population, locus_km, source_km = row[:9]
    if not surveyed and id > len(CATALOGUE):
        return ChartedSystem(id, name, (x, y, z))
    measured = None if locus_km is None else Approaches(locus_km, source_km)
    inhabited = population > 0
    return ChartedSystem(
        id=id,
        name=name,
        position_pc=(x, y, z),
        port=port_of_class(starport, inhabited),
        inhabited=inhabited,
        measured=measured,
    )


class Chart:
    """A set of charted systems that can be searched by name or distance. It is never changed."""

    def __init__(self, entries: dict[int, ChartedSystem]) -> None:
        self.entries = entries
        self._neighbours_by_range: dict[int, tuple[Ints, Ints, Floats]] = {}

    def with_entries(self, entries: Iterable[ChartedSystem]) -> Chart:
        """Return a copy with these entries added or replaced.

        It is sorted by id, so that ties are broken alike however a chart was put together.
        """
        merged = self.entries | {entry.id: entry for entry in entries}
        return Chart({system_id: merged[system_id] for system_id in sorted(merged)})

    @cached_property
    def by_name(self) -> dict[str, ChartedSystem]:
        return {entry.name: entry for entry in self.entries.values()}

    @cached_property
    def _listed(self) -> list[ChartedSystem]:
        return list(self.entries.values())

    @cached_property
    def _rows(self) -> dict[int, int]:
        return {system_id: row for row, system_id in enumerate(self.entries)}

    @cached_property
    def _positions(self) -> Floats:
        axes = chain.from_iterable(entry.position_pc for entry in self._listed)
        return np.fromiter(axes, np.float64).reshape(-1, 3)

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self._positions, balanced_tree=False)

    def by_distance(self, position: Position) -> Iterator[tuple[ChartedSystem, float]]:
        """Yield every entry with its distance in parsecs, nearest first."""
        order = np.linalg.norm(self._positions - position, axis=1).argsort(kind="stable")
        entries = map(self._listed.__getitem__, order.tolist())
        return ((entry, math.dist(position, entry.position_pc)) for entry in entries)

    def nearest_first(self, position: Position) -> list[ChartedSystem]:
        return [entry for entry, _ in self.by_distance(position)]

    def near(self, position: Position, parsecs: float) -> list[tuple[ChartedSystem, float]]:
        """Return the entries in range of a point, each with its distance in parsecs."""
        # The tree rounds differently, so search a little wider and filter by `math.dist`.
        rows = self._tree.query_ball_point(position, parsecs + 1e-6, return_sorted=True)
        found = ((e := self._listed[row], math.dist(position, e.position_pc)) for row in rows)
        return [(entry, distance) for entry, distance in found if distance <= parsecs]

    def neighbours(self, system_id: int, parsecs: int) -> Iterable[tuple[ChartedSystem, float]]:
        """Return the other systems in range, each with its distance in parsecs.

        A route search asks about many systems, so the first call finds and caches every pair.
        """
        if parsecs not in self._neighbours_by_range:
            pairs = self._tree.query_pairs(parsecs, output_type="ndarray")
            ends, others = np.concatenate([pairs, pairs[:, ::-1]]).T
            order = ends.argsort(kind="stable")
            starts = ends[order].searchsorted(np.arange(len(self.entries) + 1))
            apart = np.linalg.norm(
                self._tree.data[pairs[:, 0]] - self._tree.data[pairs[:, 1]], axis=1
            )
            self._neighbours_by_range[parsecs] = starts, others[order], np.tile(apart, 2)[order]
        starts, others, distances = self._neighbours_by_range[parsecs]
        row = self._rows[system_id]
        own = slice(starts[row], starts[row + 1])
        found = map(self._listed.__getitem__, others[own].tolist())
        return zip(found, distances[own].tolist(), strict=True)


@derived(1, lasting=True, rests_on=[System])
def _public() -> Chart:
    return Chart({row[0]: entry_of(row, surveyed=False) for row in published_systems()})


@derived(1, lasting=True, rests_on=[System, ChartEntry])
def _cached_charts() -> dict[int, Chart]:
    """Return the cache of charts by captain id, with the most recently used last."""
    return {}


def own_chart(captain_id: int) -> Chart:
    """Return the initial public chart plus the systems that the captain has charted."""
    cached = _cached_charts()
    if (chart := cached.pop(captain_id, None)) is None:
        own = [entry_of(row, surveyed=row[-1]) for row in systems_charted_by(captain_id)]
        chart = _public().with_entries(own) if own else _public()
    cached[captain_id] = chart
    if len(cached) > _MOST_HELD:
        # Evict the least recently used small chart, since large ones are slow to reload.
        large = len(_public().entries) + _LARGE
        small = (
            id for id, each in cached.items() if len(each.entries) < large and id != captain_id
        )
        del cached[next(small, next(iter(cached)))]
    return chart


def preload_largest() -> None:
    """Load the largest charts into the cache, so that no command has to wait for them."""
    for (captain_id,) in largest_charts(_LARGE, _MOST_PRELOADED):
        own_chart(captain_id)


def load_entry(system_id: int, surveyed: bool) -> ChartedSystem:
    s = System.get_by_id(system_id)
    row = s.id, s.name, s.x_pc, s.y_pc, s.z_pc, s.starport, s.population, s.locus_km, s.source_km
    return entry_of(row, surveyed)


def own_entry(captain_id: int, system_id: int) -> ChartedSystem:
    """Return the entry of a system on the captain's chart, without loading the whole chart."""
    if (chart := _cached_charts().get(captain_id)) and system_id in chart.entries:
        return chart.entries[system_id]
    own = chart_entry(captain_id, system_id)
    return load_entry(system_id, surveyed=bool(own and own.surveyed))


def _update_cached_chart(captain_id: int, entries: Iterable[ChartedSystem]) -> None:
    if chart := _cached_charts().get(captain_id):
        _cached_charts()[captain_id] = chart.with_entries(entries)


def is_on_own_chart(captain_id: int, system_id: int) -> bool:
    public = System.get_by_id(system_id).published_at is not None
    return public or chart_entry(captain_id, system_id) is not None


def is_surveyed_space(captain_id: int, position: Position) -> bool:
    """Return whether a point is in survey range of a catalogue star or the captain's surveys."""
    centres = [star.position_pc for star in CATALOGUE] + survey_points_of(captain_id)
    return any(math.dist(position, centre) <= SURVEY_PC for centre in centres)


def has_surveyed_from(captain_id: int, position: Position) -> bool:
    """Return whether the captain has made a survey from exactly this position."""
    return position in survey_points_of(captain_id)


def observe(captain_id: int, position: Position, system_id: int | None, now: Seconds) -> int:
    """Chart what a ship sees where it emerges, and return how many contacts are new."""
    x, y, z = position
    SurveyPoint.create(captain_id=captain_id, x_pc=x, y_pc=y, z_pc=z)
    if system_id is not None:
        add_survey(captain_id, system_id, now)
    new = [
        each for each in atlas.within(position, SURVEY_PC) if not is_on_own_chart(captain_id, each)
    ]
    ChartEntry.create_many(
        ("captain_id", "system_id", "surveyed", "time"),
        ((captain_id, each, False, now) for each in new),
    )
    _update_cached_chart(captain_id, (load_entry(each, surveyed=False) for each in new))
    return len(new)


def add_survey(captain_id: int, system_id: int, now: Seconds) -> None:
    """Mark a system as surveyed on the captain's chart, adding it if necessary."""
    own = chart_entry(captain_id, system_id)
    own = own or ChartEntry.create(
        captain_id=captain_id, system_id=system_id, surveyed=True, time=now
    )
    own.surveyed, own.time = True, now
    _update_cached_chart(captain_id, [load_entry(system_id, surveyed=True)])
