"""Where a new polity fits: a pure search of a snapshot of the sky.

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
"""No outsider lies this near a member, but for the gateways."""
MOST_GATEWAYS = 3
JITTER_PC = 0.25
MEMBERS, CAPITAL, FARM, FACTORY = 10, 2, 3, 4
"""How many of the layout's rows are members, and the rows of the three with a role."""
_LAYOUT = np.array(
    [
        *((1.75, 0, 0), (3.25, 0, 0), (4.5, 0, 0), (4.5, 0.75, 0), (4.5, -0.75, 0)),
        *((5, 1.5, 0.5), (5, -1.5, -0.5), (5, 0, 1.5), (5, 0, -1.5), (7, 0, 1.5)),
        (8.75, 0, 1.5),  # an unaligned gateway, by which the frontier beyond can be reached
    ]
)
"""In parsecs from the anchor, with x leading away from it."""
_FROM_AXIS_PC, _DENSITY = (6000, 11_000), (0.02, 0.30)
_ROLLS = 4
_JITTERS = 4
"""A sky with no room for one jittered layout may have it for another."""
_TRAIL_PC = np.array([1.9, 3.8, 5.7])
"""From the outward gateway to each star of the trail, the last of them beyond the survey."""
_NEW_LINK = 10_000
"""What a link without traffic costs a route, against 1 for a link with."""


class Sky(Struct, frozen=True, eq=False):
    """Every system as a row of these arrays, Sol first, and the space that is resolved."""

    positions_pc: Floats
    visited: Flags
    may_join: Flags
    """Whether its world would do for a member."""
    spheres: Floats
    """The centre and radius of each."""
    targets_pc: Floats
    """The capital goes as near as it can to one of these."""


class Plot(Struct, frozen=True, eq=False):
    positions_pc: Floats
    """The members, the outward gateway, and the trail if there is room for one."""
    route: list[int]
    """The rows from the anchor to Sol."""
    anchor_joins: bool
    """Whether the anchor is itself the first member."""


class _Fit(NamedTuple):
    parsecs: float
    anchor: int
    anchor_joins: bool
    positions_pc: Floats


def find_plot(sky: Sky, key: int) -> Plot | None:
    """The valid site whose capital is nearest a target. `key` seeds the jitter."""
    search = _Search(sky)
    for _, layout in zip(range(_JITTERS), _layouts(key), strict=False):
        if fit := search.best(layout):
            positions = np.concatenate([fit.positions_pc, search.trail(fit.positions_pc)])
            return Plot(positions, search.route_from(fit.anchor), fit.anchor_joins)
    return None


class _Search:
    def __init__(self, sky: Sky) -> None:
        self.sky, self.stars, self.targets = sky, KDTree(sky.positions_pc), KDTree(sky.targets_pc)
        one, other = self.stars.query_pairs(JUMP_PC, output_type="ndarray").T
        apart = np.linalg.norm(sky.positions_pc[one] - sky.positions_pc[other], axis=1)
        cost = np.where(sky.visited[one] & sky.visited[other], 1, _NEW_LINK) + apart / 1000
        links = coo_array((cost, (one, other)), shape=(self.stars.n, self.stars.n))
        (costs,), (self.toward_sol,) = dijkstra(links, False, [0], return_predecessors=True)
        self.anchors = self._near_the_edge(np.flatnonzero(np.isfinite(costs) & ~sky.visited))

    def _near_the_edge(self, rows: Ints) -> Ints:
        """Those from which one Jump might leave resolved space."""
        tree, deep = KDTree(self.sky.positions_pc[rows]), np.zeros(len(rows), dtype=np.bool_)
        for *centre, radius in self.sky.spheres:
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
        turned = {False: layout @ _frames(), True: (layout - layout[0]) @ _frames()}
        reach = np.linalg.norm(layout[CAPITAL])
        away = self._from_targets(self.sky.positions_pc[self.anchors])
        best: _Fit | None = None
        for parsecs, anchor in sorted(zip(away.tolist(), self.anchors.tolist(), strict=True)):
            if best and parsecs - reach > best.parsecs:
                break
            for joins in (False, True) if self.sky.may_join[anchor] else (False,):
                best = self._fit(anchor, joins, turned[joins], best) or best
        return best

    def _fit(self, anchor: int, joins: bool, turned: Floats, best: _Fit | None) -> _Fit | None:
        """The best way to turn the layout about one anchor, if that beats the best so far."""
        plots, own = self.sky.positions_pc[anchor] + turned, anchor if joins else -1
        if joins and not self._secluded(plots[:1, :1], own)[0]:
            return None
        # The first new member rules out most turns, and costs least to test.
        plots = plots[self._open(plots[:, int(joins)])]
        plots = plots[self._secluded(plots[:, :2], own)]
        parsecs = self._from_targets(plots[:, CAPITAL])
        fit = parsecs < (best.parsecs if best else math.inf)
        fit[fit] = self._secluded(plots[fit, :MEMBERS], own)
        fit[fit] = self._open(plots[fit, int(joins) :]).all(axis=1)
        if not fit.any():
            return None
        turn = np.where(fit, parsecs, math.inf).argmin()
        return _Fit(parsecs[turn], anchor, joins, plots[turn])

    def trail(self, positions: Floats) -> Floats:
        """House rule: a line of stars from the outward gateway toward the most open space.

        The frontier is barely dense enough for Jump-2, so by chance alone Sol's network often
        ends inside surveyed space, and then no later polity could be founded.
        """
        members, gateway, ways = positions[:MEMBERS], positions[MEMBERS], _directions()
        trails = gateway + ways[:, None] * _TRAIL_PC[:, None]
        beyond_core = np.asarray(KDTree(members).query(trails)[0]) > CORE_PC
        fit = (self._open(trails) & beyond_core).all(axis=1)
        surveyed = np.vstack([self.sky.spheres, np.insert(members, 3, frontier.SURVEY_PC, axis=1)])
        next_capitals = trails[fit, -1] + ways[fit] * _LAYOUT[CAPITAL, 0]
        room = (cdist(next_capitals, surveyed[:, :3]) - surveyed[:, 3]).min(axis=1)
        trail: Floats = trails[fit][room.argmax()] if fit.any() else positions[:0]
        return trail

    def _open(self, points: Floats) -> Flags:
        """Whether each is undecided space, in the settled part of the disc."""
        positions = points.reshape(-1, 3)
        from_axis, density = frontier.from_axis_pc(positions), frontier.density(positions)
        fit = (from_axis >= _FROM_AXIS_PC[0]) & (from_axis <= _FROM_AXIS_PC[1])
        fit &= (density >= _DENSITY[0]) & (density <= _DENSITY[1])
        return (fit & ~frontier.resolved(positions, self.sky.spheres)).reshape(points.shape[:-1])

    def _secluded(self, members: Floats, own: int) -> Flags:
        """For each set, whether the only older systems in its core are a few unvisited gateways."""
        found = self.stars.query(members, MOST_GATEWAYS + 1, distance_upper_bound=CORE_PC + 1e-6)
        apart, rows = map(np.asarray, found)
        inside = np.isfinite(apart) & (rows != own)
        barred = inside & ((apart > JUMP_PC) | self.sky.visited.take(rows, mode="clip"))
        # The outward gateway makes one pair more.
        few: Flags = (inside.sum(axis=(1, 2)) < MOST_GATEWAYS) & ~barred.any(axis=(1, 2))
        return few


def _layouts(key: int) -> Iterator[Floats]:
    """Jittered layouts that keep the plain one's links and gaps."""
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
    """The 98 from the middle of a 5 x 5 x 5 lattice to its other points."""
    ways = np.array([way for way in product(range(-2, 3), repeat=3) if math.gcd(*way) == 1])
    units: Floats = ways / np.linalg.norm(ways, axis=1, keepdims=True)
    return units


@cache
def _frames() -> Floats:
    """A rotation for each direction and each roll about it."""
    ahead = _directions()
    side = np.cross(ahead, np.eye(3)[np.abs(ahead).argmin(axis=1)])
    side /= np.linalg.norm(side, axis=1, keepdims=True)
    frames = []
    for _ in range(_ROLLS):
        frames.append(np.stack([ahead, side, up := np.cross(ahead, side)], axis=1))
        side = up
    return np.concatenate(frames)
