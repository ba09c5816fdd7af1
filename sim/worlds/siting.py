"""The geometric search for a place where a new polity fits. It does not use the database.

A fixed layout of systems is rotated about an anchor: an unvisited system that can be reached from
Sol by Jump-2. The core is the space near the members, and a gateway is an outside system within
one Jump of a member.

Rulebook: Systems and charts. The layout and its limits are Cepheus Trader's.
"""

import math
from collections.abc import Iterator
from functools import cache
from itertools import count, product
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from sim.worlds import frontier
from sim.worlds.seeds import Flags, Floats, Ints, SeededDice

JUMP_PC = 2
CORE_PC = 3
"""The radius around each member in which the only outside systems are gateways."""
MOST_GATEWAYS = 3
JITTER_PC = 0.25
MEMBERS, CAPITAL, FARM, FACTORY = 10, 2, 3, 4
"""The number of the layout's rows that are members, and the rows of the three with a role."""
_LAYOUT = np.array(
    [
        (1.75, 0, 0),
        (3.25, 0, 0),
        (4.5, 0, 0),
        (4.5, 0.75, 0),
        (4.5, -0.75, 0),
        (5, 1.5, 0.5),
        (5, -1.5, -0.5),
        (5, 0, 1.5),
        (5, 0, -1.5),
        (7, 0, 1.5),
        (8.75, 0, 1.5),  # an unaligned gateway, by which the frontier beyond can be reached
    ]
)
"""The position of each new system, in parsecs from the anchor, with x leading away from it."""
_FROM_AXIS_PC, _DENSITY = (6000, 11_000), (0.02, 0.30)
_ROLLS = 4
_JITTERS = 4
"""The number of jittered layouts to try, since one may fit where another does not."""
_TRAIL_PC = np.array([1.9, 3.8, 5.7])
"""The distances from the outward gateway to the trail's stars. The last is beyond the survey."""
_NEW_LEG_COST = 10_000
"""The cost to a route of a leg with an unvisited end. A leg between visited systems costs 1."""


class StarMap(Struct, frozen=True, eq=False):
    """The search's input: every system as a row of these arrays, Sol first, and resolved space."""

    positions_pc: Floats
    visited: Flags
    may_join: Flags
    """Whether each system's world qualifies as a member."""
    spheres: Floats
    """The centre and radius of each resolved sphere."""
    targets_pc: Floats
    """The target positions. The capital goes as near as it can to one of them."""


class Placement(Struct, frozen=True, eq=False):
    positions_pc: Floats
    """The positions of the members, the outward gateway, and the trail if there is room."""
    route: list[int]
    """The rows from the anchor to Sol."""
    anchor_joins: bool
    """Whether the anchor is itself the first member."""


class _Fit(NamedTuple):
    parsecs: float
    anchor: int
    anchor_joins: bool
    positions_pc: Floats


def find_placement(star_map: StarMap, key: int) -> Placement | None:
    """Return the valid placement whose capital is nearest a target, or None if none is valid.

    `key` seeds the jitter.
    """
    search = _Search(star_map)
    for _, layout in zip(range(_JITTERS), _layouts(key), strict=False):
        if fit := search.best(layout):
            positions = np.concatenate([fit.positions_pc, search.trail(fit.positions_pc)])
            return Placement(positions, search.route_from(fit.anchor), fit.anchor_joins)
    return None


class _Search:
    def __init__(self, star_map: StarMap) -> None:
        self.star_map = star_map
        self.stars = KDTree(star_map.positions_pc)
        self.targets = KDTree(star_map.targets_pc)
        one, other = self.stars.query_pairs(JUMP_PC, output_type="ndarray").T
        apart = np.linalg.norm(star_map.positions_pc[one] - star_map.positions_pc[other], axis=1)
        cost = (
            np.where(star_map.visited[one] & star_map.visited[other], 1, _NEW_LEG_COST)
            + apart / 1000
        )
        links = coo_array((cost, (one, other)), shape=(self.stars.n, self.stars.n))
        (costs,), (self.toward_sol,) = dijkstra(
            links, directed=False, indices=[0], return_predecessors=True
        )
        self.anchors = self._near_the_edge(np.flatnonzero(np.isfinite(costs) & ~star_map.visited))

    def _near_the_edge(self, rows: Ints) -> Ints:
        """Return the rows from which one Jump might leave resolved space."""
        tree, deep = KDTree(self.star_map.positions_pc[rows]), np.zeros(len(rows), dtype=np.bool_)
        for *centre, radius in self.star_map.spheres:
            deep[tree.query_ball_point(centre, max(0, radius - JUMP_PC))] = True
        return rows[~deep]

    def _from_targets(self, positions: Floats) -> Floats:
        return np.asarray(self.targets.query(positions)[0])

    def route_from(self, row: int) -> list[int]:
        route = [row]
        while route[-1]:
            route.append(int(self.toward_sol[route[-1]]))
        return route

    def best(self, layout: Floats) -> _Fit | None:
        rotated = {False: layout @ _rotations(), True: (layout - layout[0]) @ _rotations()}
        reach = np.linalg.norm(layout[CAPITAL])
        away = self._from_targets(self.star_map.positions_pc[self.anchors])
        best: _Fit | None = None
        for parsecs, anchor in sorted(zip(away.tolist(), self.anchors.tolist(), strict=True)):
            if best and parsecs - reach > best.parsecs:
                break
            for joins in (False, True) if self.star_map.may_join[anchor] else (False,):
                best = self._fit(anchor, joins, rotated[joins], best) or best
        return best

    def _fit(self, anchor: int, joins: bool, rotated: Floats, best: _Fit | None) -> _Fit | None:
        """Return the layout's best rotation about one anchor, or None unless it beats `best`."""
        candidates = self.star_map.positions_pc[anchor] + rotated
        own = anchor if joins else -1
        if joins and not self._secluded(candidates[:1, :1], own)[0]:
            return None
        # The first new member rules out most rotations, and costs least to test.
        candidates = candidates[self._open(candidates[:, int(joins)])]
        candidates = candidates[self._secluded(candidates[:, :2], own)]
        parsecs = self._from_targets(candidates[:, CAPITAL])
        fit = parsecs < (best.parsecs if best else math.inf)
        fit[fit] = self._secluded(candidates[fit, :MEMBERS], own)
        fit[fit] = self._open(candidates[fit, int(joins) :]).all(axis=1)
        if not fit.any():
            return None
        rotation = np.where(fit, parsecs, math.inf).argmin()
        return _Fit(parsecs[rotation], anchor, joins, candidates[rotation])

    def trail(self, positions: Floats) -> Floats:
        """Return a line of stars from the outward gateway toward the most open space.

        The result is empty if there is no room. This is a house rule: the frontier is barely dense
        enough for Jump-2, so by chance alone Sol's network often ends inside surveyed space, and
        then no later polity could be founded.
        """
        members, gateway, ways = positions[:MEMBERS], positions[MEMBERS], _directions()
        trails = gateway + ways[:, None] * _TRAIL_PC[:, None]
        beyond_core = np.asarray(KDTree(members).query(trails)[0]) > CORE_PC
        fit = (self._open(trails) & beyond_core).all(axis=1)
        surveyed = np.vstack(
            [self.star_map.spheres, np.insert(members, 3, frontier.SURVEY_PC, axis=1)]
        )
        next_capitals = trails[fit, -1] + ways[fit] * _LAYOUT[CAPITAL, 0]
        room = (cdist(next_capitals, surveyed[:, :3]) - surveyed[:, 3]).min(axis=1)
        trail: Floats = trails[fit][room.argmax()] if fit.any() else positions[:0]
        return trail

    def _open(self, points: Floats) -> Flags:
        """Return whether each point is unresolved and in the part of the disc open to polities."""
        positions = points.reshape(-1, 3)
        from_axis, density = frontier.from_axis_pc(positions), frontier.density(positions)
        fit = (from_axis >= _FROM_AXIS_PC[0]) & (from_axis <= _FROM_AXIS_PC[1])
        fit &= (density >= _DENSITY[0]) & (density <= _DENSITY[1])
        return (fit & ~frontier.resolved(positions, self.star_map.spheres)).reshape(
            points.shape[:-1]
        )

    def _secluded(self, members: Floats, own: int) -> Flags:
        """Return whether each set of members has only a few unvisited gateways in its core.

        `own` is the row of an anchor that joins, which is ignored, or else -1.
        """
        found = self.stars.query(members, MOST_GATEWAYS + 1, distance_upper_bound=CORE_PC + 1e-6)
        apart, rows = map(np.asarray, found)
        inside = np.isfinite(apart) & (rows != own)
        barred = inside & ((apart > JUMP_PC) | self.star_map.visited.take(rows, mode="clip"))
        # The outward gateway makes one pair more.
        few: Flags = (inside.sum(axis=(1, 2)) < MOST_GATEWAYS) & ~barred.any(axis=(1, 2))
        return few


def _layouts(key: int) -> Iterator[Floats]:
    """Yield jittered layouts that keep the Jump-2 legs and the gaps of the original."""
    rows = np.arange(len(_LAYOUT))
    rows[[FARM, FACTORY]] = CAPITAL  # these three move together
    for attempt in count():
        dice = SeededDice.of(np.array([key])).fork(f"jitter {attempt}", np.zeros_like(rows), rows)
        way = np.stack([dice.between(axis, -1, 1) for axis in "xyz"], axis=1)
        length = JITTER_PC * dice.uniform("length") / np.linalg.norm(way, axis=1)
        layout = _LAYOUT + way * length[:, None]
        members = layout[:MEMBERS]
        to_anchor, to_gateway = cdist(np.array([(0, 0, 0), layout[-1]]), members)
        networks, _ = connected_components(cdist(members, members) <= JUMP_PC)
        linked = max(to_anchor[0], to_gateway[-1]) <= JUMP_PC and networks == 1
        if linked and min(*to_anchor[1:], *to_gateway[:-1]) > CORE_PC:
            yield layout


def _directions() -> Floats:
    """Return the 98 unit vectors from the middle of a 5 x 5 x 5 lattice to its other points."""
    ways = np.array([way for way in product(range(-2, 3), repeat=3) if math.gcd(*way) == 1])
    units: Floats = ways / np.linalg.norm(ways, axis=1, keepdims=True)
    return units


@cache
def _rotations() -> Floats:
    """Return a rotation matrix for each direction and each roll about it."""
    ahead = _directions()
    side = np.cross(ahead, np.eye(3)[np.abs(ahead).argmin(axis=1)])
    side /= np.linalg.norm(side, axis=1, keepdims=True)
    rotations = []
    for _ in range(_ROLLS):
        rotations.append(np.stack([ahead, side, up := np.cross(ahead, side)], axis=1))
        side = up
    return np.concatenate(rotations)
