"""What one vessel may know of another. Rulebook: Where traffic exists; Hidden information."""

from bisect import bisect_right
from functools import cache

from sim.combat.vessel import IDENTIFIED, Battle, Build, Vessel, build_of_class
from sim.ships.catalogue import all_ships

APPROXIMATE = 6
SIZE_CLASSES = "under 100 t", "100-499 t", "500-1,999 t", "2,000 t or more"
_SIZE_STEPS = 100, 500, 2000


def size_class(tons: int) -> int:
    return bisect_right(_SIZE_STEPS, tons)


@cache
def typical(size: int) -> Build:
    """The catalogue's median in power, for a size class."""
    builds = (
        build_of_class(each.id) for each in all_ships() if size_class(each.spec.hull_tons) == size
    )
    ranked = sorted(builds, key=lambda build: build.power)
    return ranked[len(ranked) // 2]


def apparent(build: Build, sensed: int) -> Build | None:
    if sensed >= IDENTIFIED:
        return build
    return typical(size_class(build.tons)) if sensed >= APPROXIMATE else None


def as_seen(battle: Battle, observer: int, index: int) -> Vessel:
    """Never its crew, ammunition, repairs or order. An unknown is taken to be one's equal."""
    me, other = battle.vessels[observer], battle.vessels[index]
    sensed = me.sensed.get(index, 0)
    build = apparent(other.build, sensed) or me.build
    hits = dict(other.hits) if sensed >= IDENTIFIED else {}
    seen = Vessel(other.name, other.side, build, [], {}, hits, status=other.status)
    seen.fleeing, seen.offered_surrender = other.fleeing, other.offered_surrender
    return seen
