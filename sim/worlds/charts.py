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
"""What a planner allows for a contact: a world deep in its star's zone, and no fuel."""
NO_PORT = port_of_class("X", False)
_MOST_HELD = 256
_LARGE, _MOST_PRELOADED = 2000, 10
"""A chart of this many entries takes a large part of a command's time to load."""


class ChartedSystem(Struct, frozen=True, gc=False):
    id: int
    name: str
    position_pc: Position
    port: Port | None = None
    """None for a contact."""
    inhabited: bool = False
    measured: Approaches | None = UNSURVEYED
    """None for the catalogue, whose few systems are measured when first needed."""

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
    id, name, x, y, z, starport, population, locus_km, source_km = row[:9]
    if not surveyed and id > len(CATALOGUE):
        return ChartedSystem(id, name, (x, y, z))
    measured = None if locus_km is None else Approaches(locus_km, source_km)
    inhabited = population > 0
    return ChartedSystem(
        id, name, (x, y, z), port_of_class(starport, inhabited), inhabited, measured
    )


class Chart:
    def __init__(self, entries: dict[int, ChartedSystem]) -> None:
        self.entries = entries
        self._links: dict[int, tuple[Ints, Ints, Floats]] = {}

    def with_entries(self, entries: Iterable[ChartedSystem]) -> Chart:
        """In order of id, so that ties fall alike however a chart was put together."""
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
        """Nearest first, with the parsecs to each."""
        order = np.linalg.norm(self._positions - position, axis=1).argsort(kind="stable")
        entries = map(self._listed.__getitem__, order.tolist())
        return ((entry, math.dist(position, entry.position_pc)) for entry in entries)

    def nearest_first(self, position: Position) -> list[ChartedSystem]:
        return [entry for entry, _ in self.by_distance(position)]

    def near(self, position: Position, parsecs: float) -> list[tuple[ChartedSystem, float]]:
        """With their distances. The tree only proposes: `math.dist` decides a borderline case."""
        rows = self._tree.query_ball_point(position, parsecs + 1e-6, return_sorted=True)
        found = ((e := self._listed[row], math.dist(position, e.position_pc)) for row in rows)
        return [(entry, distance) for entry, distance in found if distance <= parsecs]

    def neighbours(self, system_id: int, parsecs: int) -> Iterable[tuple[ChartedSystem, float]]:
        """The other systems in range. A search asks for many, so all are found at once."""
        if parsecs not in self._links:
            pairs = self._tree.query_pairs(parsecs, output_type="ndarray")
            ends, others = np.concatenate([pairs, pairs[:, ::-1]]).T
            order = ends.argsort(kind="stable")
            starts = ends[order].searchsorted(np.arange(len(self.entries) + 1))
            apart = np.linalg.norm(
                self._tree.data[pairs[:, 0]] - self._tree.data[pairs[:, 1]], axis=1
            )
            self._links[parsecs] = starts, others[order], np.tile(apart, 2)[order]
        starts, others, distances = self._links[parsecs]
        row = self._rows[system_id]
        own = slice(starts[row], starts[row + 1])
        found = map(self._listed.__getitem__, others[own].tolist())
        return zip(found, distances[own].tolist(), strict=True)


@derived(1, lasting=True, rests_on=[System])
def _public() -> Chart:
    return Chart({row[0]: entry_of(row, False) for row in published_systems()})


@derived(1, lasting=True, rests_on=[System, ChartEntry])
def _held() -> dict[int, Chart]:
    """By captain, the latest used last. A survey redraws only its own captain's."""
    return {}


def own_chart(captain_id: int) -> Chart:
    held = _held()
    if (chart := held.pop(captain_id, None)) is None:
        own = [entry_of(row, row[-1]) for row in systems_charted_by(captain_id)]
        chart = _public().with_entries(own) if own else _public()
    held[captain_id] = chart
    if len(held) > _MOST_HELD:
        large = len(_public().entries) + _LARGE
        small = (id for id, each in held.items() if len(each.entries) < large and id != captain_id)
        del held[next(small, next(iter(held)))]
    return chart


def hold_largest() -> None:
    for (captain_id,) in largest_charts(_LARGE, _MOST_PRELOADED):
        own_chart(captain_id)


def load_entry(system_id: int, surveyed: bool) -> ChartedSystem:
    s = System.get_by_id(system_id)
    row = s.id, s.name, s.x_pc, s.y_pc, s.z_pc, s.starport, s.population, s.locus_km, s.source_km
    return entry_of(row, surveyed)


def own_entry(captain_id: int, system_id: int) -> ChartedSystem:
    """One system that the captain is known to have charted, without loading the rest."""
    if (chart := _held().get(captain_id)) and system_id in chart.entries:
        return chart.entries[system_id]
    own = chart_entry(captain_id, system_id)
    return load_entry(system_id, bool(own and own.surveyed))


def _redraw(captain_id: int, entries: Iterable[ChartedSystem]) -> None:
    if chart := _held().get(captain_id):
        _held()[captain_id] = chart.with_entries(entries)


def is_on_own_chart(captain_id: int, system_id: int) -> bool:
    public = System.get_by_id(system_id).published_at is not None
    return public or chart_entry(captain_id, system_id) is not None


def is_surveyed_space(captain_id: int, position: Position) -> bool:
    centres = [star.position_pc for star in CATALOGUE] + survey_points_of(captain_id)
    return any(math.dist(position, centre) <= SURVEY_PC for centre in centres)


def has_sounded(captain_id: int, position: Position) -> bool:
    return position in survey_points_of(captain_id)


def observe(captain_id: int, position: Position, system_id: int | None, now: Seconds) -> int:
    """Chart what a ship sees where it emerges. Returns how many contacts are new."""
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
    _redraw(captain_id, (load_entry(each, surveyed=False) for each in new))
    return len(new)


def add_survey(captain_id: int, system_id: int, now: Seconds) -> None:
    own = chart_entry(captain_id, system_id)
    own = own or ChartEntry.create(
        captain_id=captain_id, system_id=system_id, surveyed=True, time=now
    )
    own.surveyed, own.time = True, now
    _redraw(captain_id, [load_entry(system_id, surveyed=True)])
