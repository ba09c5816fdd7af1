"""Resolving space: generating the stars of a region when a ship first surveys it.

Space is resolved in cubes, and each cube only once. Rulebook: Systems and charts.
"""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from scipy.spatial import ConvexHull

from models.worlds import ResolvedSphere, last_system_id, spheres_reaching
from sim.core.units import Position
from sim.worlds import atlas, polities
from sim.worlds.catalogue import CATALOGUE
from sim.worlds.names import system_names
from sim.worlds.profiles import roll_profiles
from sim.worlds.seeds import Flags, Floats, Ints, SeededDice, enumerate_counts

SURVEY_PC = 6
CUBE_PC = 0.25
SETTLED_EXTENT_PC = 5.7
"""The radius of settled space around Sol, unless a polity's capital lies farther out.

Worlds are rolled as usual to twice this distance, and are all uninhabited from three times.
"""
SOL_DENSITY = 0.0906
"""The number of systems in a cubic parsec near Sol."""
_SOL_FROM_AXIS_PC, _SOL_ABOVE_PLANE_PC = 8178, 20.8
_BLOCK_PC = 4
"""Stars are drawn a block at a time, which gives the same Poisson scatter as cube by cube."""
_MOST_IN_A_BLOCK = 600
"""A limit on the stars in one block, far above the count at the galactic centre."""


def density(positions_pc: Floats) -> Floats:
    """Return the expected number of systems in a cubic parsec at each position."""
    return SOL_DENSITY * _disc(positions_pc) / _disc(np.zeros((1, 3)))


def from_axis_pc(positions_pc: Floats) -> Floats:
    """Return each position's distance from the galactic axis."""
    return np.hypot(_SOL_FROM_AXIS_PC - positions_pc[:, 0], positions_pc[:, 1])


def _disc(positions_pc: Floats) -> Floats:
    radius, height = from_axis_pc(positions_pc), np.abs(positions_pc[:, 2] + _SOL_ABOVE_PLANE_PC)
    layers = 0.94 * np.exp(-height / 300) + 0.06 * np.exp(-height / 900)
    profile: Floats = np.exp(-radius / 2200) * layers
    return profile


def empty_chance(parsecs_from_sol: Floats, extent_pc: float) -> Floats:
    """Return the chance that a world is uninhabited regardless of its Population roll."""
    return np.clip(parsecs_from_sol / extent_pc - 2, 0, 1)


def found(secret: bytes) -> None:
    """Create a new universe's catalogue systems, and resolve and publish the space around them."""
    atlas.found_catalogue(secret)
    resolve(secret, [star.position_pc for star in CATALOGUE], publish=True)


def resolve(
    secret: bytes,
    centres: Sequence[Position],
    radius_pc: float = SURVEY_PC,
    extent_pc: float | None = None,
    publish: bool = False,
) -> None:
    """Generate and store the systems of every unresolved cube that touches these spheres."""
    spheres = [(*centre, radius_pc) for centre in dict.fromkeys(centres)]
    reach = radius_pc + 2 * CUBE_PC
    earlier = {sphere for centre in centres for sphere in spheres_reaching(*centre, reach)}
    if earlier.issuperset(spheres):
        return
    positions, seeds = _draw(secret, _blocks(np.array(centres), reach))
    new = _touch(positions, spheres) & ~_in_catalogue(positions)
    new[new] = ~_touch(positions[new], earlier)
    positions, seeds = positions[new], seeds[new]
    close(centres, radius_pc)
    if not len(seeds):
        return

    ids, names = next_systems(secret, len(seeds))
    extent_pc = extent_pc or max(SETTLED_EXTENT_PC, polities.farthest_capital_pc())
    chance = empty_chance(np.linalg.norm(positions, axis=1), extent_pc)
    profiles = roll_profiles(seeds, SeededDice.of(seeds).uniform("settlement") < chance)
    public = np.zeros(len(ids), dtype=np.bool_)
    if publish:
        for centre in centres:
            public |= np.linalg.norm(positions - centre, axis=1) <= radius_pc
    atlas.add_systems(
        ids[0], names, positions_pc=positions, seeds=seeds, profiles=profiles, public=public
    )


def close(centres: Sequence[Position], radius_pc: float) -> None:
    """Mark these spheres as resolved, so that no more stars are generated in them."""
    for x, y, z in dict.fromkeys(centres):
        ResolvedSphere.create(x_pc=x, y_pc=y, z_pc=z, radius_pc=radius_pc)


def next_systems(secret: bytes, count: int) -> tuple[range, list[str]]:
    """Return the ids and names that the next systems to be stored will have."""
    ((last_id,),) = last_system_id()
    ids = range(last_id + 1, last_id + 1 + count)
    return ids, system_names(key_for(secret, "names"), np.arange(ids.start, ids.stop))


def key_for(secret: bytes, purpose: str) -> int:
    """Derive a seed for `SeededDice` from the universe's secret and a purpose."""
    return int(_keys(secret, [purpose])[0, 0])


def resolved(positions: Floats, spheres: Floats) -> Flags:
    """Return whether each position's cube touches any of the spheres. Far ones cost little."""
    if not len(positions):
        return np.zeros(0, dtype=np.bool_)
    middle = positions.mean(axis=0)
    spread = np.linalg.norm(positions - middle, axis=1).max() + 2 * CUBE_PC
    gaps = np.linalg.norm(spheres[:, :3] - middle, axis=1) - spheres[:, 3]
    nearest_first = gaps.argsort()[: np.count_nonzero(gaps <= spread)]
    return _touch(positions, spheres[nearest_first].tolist())


def _blocks(centres: Floats, reach_pc: float) -> Ints:
    """Return every block that could hold a point within reach of the centres."""
    middle = centres.mean(axis=0)
    reach_pc += np.linalg.norm(centres - middle, axis=1).max()
    low, high = ((middle + way * reach_pc) // _BLOCK_PC for way in (-1, 1))
    grid = np.indices([int(side) for side in high - low + 1]).reshape(3, -1).T + low
    blocks: Floats = grid[_gap((grid + 0.5) * _BLOCK_PC, _BLOCK_PC, middle) <= reach_pc]
    return blocks.astype(np.int64)


def _keys(secret: bytes, purposes: Iterable[object]) -> Ints:
    """Derive two 64-bit keys for each purpose.

    `SeededDice` can be inverted, so each block has its own keys and reveals nothing of another.
    """
    digests = (
        hashlib.blake2b(f"frontier {purpose}".encode(), key=secret, digest_size=16).digest()
        for purpose in purposes
    )
    return np.frombuffer(b"".join(digests), dtype="<i8").reshape(-1, 2)


def _draw(secret: bytes, blocks: Ints) -> tuple[Floats, Ints]:
    """Return the position and seed of every star in these blocks."""
    place_keys, seed_keys = _keys(secret, blocks.tolist()).T
    dice = SeededDice.of(place_keys)
    mean = density((blocks + 0.5) * _BLOCK_PC) * _BLOCK_PC**3
    block, number = enumerate_counts(_poisson(mean, dice.uniform("stars")))
    star = dice.fork("star", block, number)
    within = np.stack([star.uniform(axis) for axis in "xyz"], axis=1)
    seeds = SeededDice.of(seed_keys).fork("star", block, number).seeds()
    return (blocks[block] + within) * _BLOCK_PC, seeds


def _poisson(mean: Floats, quantile: Floats) -> Ints:
    counts, chance = np.zeros(len(mean), dtype=np.int64), np.exp(-mean)
    left = quantile - chance
    for count in range(1, _MOST_IN_A_BLOCK):
        if not (more := left >= 0).any():
            break
        counts += more
        chance *= mean / count
        left -= chance
    return counts


def _gap(middles: Floats, side_pc: float, point: Floats) -> Floats:
    """Return the distance from a point to the nearest part of each cube."""
    outside = np.maximum(np.abs(middles - point) - side_pc / 2, 0)
    gaps: Floats = np.linalg.norm(outside, axis=1)
    return gaps


def _touch(positions: Floats, spheres: Iterable[tuple[float, ...]]) -> Flags:
    middles = (positions // CUBE_PC + 0.5) * CUBE_PC
    touching = np.zeros(len(positions), dtype=np.bool_)
    for *centre, radius in spheres:
        if touching.all():  # soon true in well-travelled space
            break
        touching |= _gap(middles, CUBE_PC, np.array(centre)) <= radius
    return touching


def _in_catalogue(positions: Floats) -> Flags:
    faces = _catalogue_faces()
    beyond: Floats = (positions @ faces[:, :3].T + faces[:, 3]).max(axis=1)
    return beyond <= 0


@cache
def _catalogue_faces() -> Floats:
    return np.array(ConvexHull([star.position_pc for star in CATALOGUE]).equations)
