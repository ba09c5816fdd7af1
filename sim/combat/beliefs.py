"""What one vessel may know of another. Rulebook: Where traffic exists; Hidden information."""

from bisect import bisect_right
from functools import lru_cache

from sim.combat import rules
from sim.combat.vessel import IDENTIFIED, Battle, Vessel, VesselStats, build_of_class
from sim.ships.catalogue import all_ships

APPROXIMATE = 6
SIZE_CLASSES = "under 100 t", "100-499 t", "500-1,999 t", "2,000 t or more"
_SIZE_STEPS = 100, 500, 2000
_COMMONEST_SIZE = 1


def size_class(tons: int) -> int:
    return bisect_right(_SIZE_STEPS, tons)


@lru_cache(256)
def typical(size: int | None, shots: int = 0, least_power: int = 0) -> VesselStats:
    """The median in power of the vessels of a size class that best fit such a volley.

    The weaker of them are ruled out, unless that leaves none.
    """
    builds = [
        build_of_class(each.id)
        for each in all_ships()
        if size in (None, size_class(each.spec.hull_tons))
    ]
    if shots:
        closest = min(abs(each.weapons - shots) for each in builds)
        builds = [each for each in builds if abs(each.weapons - shots) == closest]
    builds = [each for each in builds if each.power >= least_power] or builds
    return sorted(builds, key=lambda build: build.power)[len(builds) // 2]


def apparent(build: VesselStats, sensed: int) -> VesselStats | None:
    if sensed >= IDENTIFIED:
        return build
    return typical(size_class(build.tons)) if sensed >= APPROXIMATE else None


def as_seen(battle: Battle, observer: int, index: int) -> Vessel:
    """Never its crew, ammunition, repairs or order. Until it is identified, it is a guess."""
    me, other = battle.vessels[observer], battle.vessels[index]
    sensed = me.sensed.get(index, 0)
    seen = Vessel(other.name, other.side, other.build, [], {}, dict(other.hits))
    if sensed < IDENTIFIED:
        size = size_class(other.build.tons) if sensed >= APPROXIMATE else None
        if other.claims and _bears_out(build_of_class(other.claims), size, other.shots):
            seen.build, seen.claims = build_of_class(other.claims), other.claims
        else:
            size = _COMMONEST_SIZE if size is None and not other.shots else size
            # Few attack a vessel that is stronger than their own.
            seen.build = typical(size, other.shots, me.build.power * other.is_aggressor)
        seen.hits = _likely_hits(seen.build, other.struck)
    seen.status, seen.fleeing, seen.struck = other.status, other.fleeing, other.struck
    seen.offered_surrender = other.offered_surrender
    return seen


def _bears_out(claimed: VesselStats, size: int | None, shots: int) -> bool:
    return size in (None, size_class(claimed.tons)) and shots <= claimed.weapons


def _likely_hits(build: VesselStats, struck: int) -> dict[str, int]:
    """The plating that so many hits would take on average, short of the last point."""
    outside, inside = rules.location_odds("external"), rules.location_odds("internal")
    to_hull = (outside["hull"] + outside["armor"] * (not build.armor)) / 36
    within = max(0, struck - build.hull / to_hull) * inside["structure"] / 36
    return {
        "hull": min(build.hull, round(struck * to_hull)),
        "structure": min(build.structure - 1, round(within)),
    }


def doing(battle: Battle, index: int) -> str:
    """What anyone in the fight can see a vessel to be about."""
    vessel = battle.vessels[index]
    if vessel.offered_surrender:
        return "yielding"
    if battle.is_grappled(index):
        return "grappled"
    return "running" if vessel.fleeing else "fighting"
