"""What one vessel may know of another. Rulebook: Where traffic exists; Hidden information."""

from bisect import bisect_right
from functools import cache, lru_cache

from sim.combat import rules
from sim.combat.vessel import IDENTIFIED, Battle, Objective, Vessel, VesselStats, build_of_class
from sim.ships.catalogue import ShipLine, all_ships

APPROXIMATE = 6
"""The lowest sensor total that reveals a vessel's size class."""
USUAL_DM = 1
"""The DM that another vessel's crew is assumed to have."""
SIZE_CLASSES = "under 100 t", "100-499 t", "500-1,999 t", "2,000 t or more"
_SIZE_STEPS = 100, 500, 2000
_COMMONEST_SIZE = 1
_LINE_OBJECTIVES = {
    ShipLine.PRIVATEER: Objective.CAPTURE,
    ShipLine.WARSHIP: Objective.DEFEAT,
    ShipLine.CRAFT: Objective.DEFEAT,
}
"""The objective expected of each line of fighting ships. The other lines are expected to run."""


def size_class(tons: int) -> int:
    return bisect_right(_SIZE_STEPS, tons)


@lru_cache(256)
def typical(size: int | None, shots: int = 0, least_power: int = 0) -> VesselStats:
    """Return the catalogue vessel of median power among those that fit what has been seen.

    A vessel fits if it is of the size class (None allows any) and its number of weapons is the
    closest to `shots` (0 allows any). Those below `least_power` are ruled out, unless that leaves
    none.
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
    """Return the figures that a sensor total suggests for a vessel, or None if it is too low."""
    if sensed >= IDENTIFIED:
        return build
    return typical(size_class(build.tons)) if sensed >= APPROXIMATE else None


def as_seen(battle: Battle, observer: int, index: int) -> Vessel:
    """Return a copy of a vessel with only what the observer can know of it.

    The copy never has its crew, ammunition, repairs or order. Until the vessel is identified, its
    figures and damage are guesses. So is an enemy's objective.
    """
    me, other = battle.vessels[observer], battle.vessels[index]
    sensed = me.sensed.get(index, 0)
    seen = Vessel(
        name=other.name,
        side=other.side,
        build=other.build,
        hands=[],
        ammunition={},
        hits=dict(other.hits),
    )
    if sensed < IDENTIFIED:
        size = size_class(other.build.tons) if sensed >= APPROXIMATE else None
        if other.claims and _is_plausible(build_of_class(other.claims), size, other.shots):
            seen.build, seen.claims = build_of_class(other.claims), other.claims
        else:
            size = _COMMONEST_SIZE if size is None and not other.shots else size
            # Few attack a vessel that is stronger than their own.
            least_power = me.build.power if other.is_aggressor else 0
            seen.build = typical(size, other.shots, least_power)
        seen.hits = _likely_hits(seen.build, other.struck)
    seen.status, seen.fleeing, seen.struck = other.status, other.fleeing, other.struck
    seen.offered_surrender = other.offered_surrender
    seen.objective = other.objective if other.side == me.side else _likely_objective(seen)
    return seen


@cache
def _class_objectives() -> dict[VesselStats, Objective]:
    return {
        build_of_class(each.id): _LINE_OBJECTIVES.get(each.line, Objective.ESCAPE)
        for each in all_ships()
    }


def _likely_objective(seen: Vessel) -> Objective:
    """Guess an enemy's objective from its class. One that began the fight means to fight."""
    by_armor = Objective.DEFEAT if seen.build.armor else Objective.ESCAPE
    likely = _class_objectives().get(seen.build, by_armor)
    return Objective.DEFEAT if likely is Objective.ESCAPE and seen.is_aggressor else likely


def weapons_of(vessel: Vessel) -> tuple[str, ...]:
    """Return the weapons that a vessel can fire beyond adjacent range, sorted.

    Another vessel, whose crew and ammunition cannot be seen, is assumed never to run out.
    """
    working = [w for _, own in vessel.usable_mounts() for w in own if vessel.works("sensors")]
    empty = {w for w in set(working) if vessel.hands and vessel.round_for(w) is None}
    return tuple(sorted(weapon for weapon in working if weapon not in empty))


def attack_dm_of(seen: Vessel) -> float:
    """Return the mean DM expected of another vessel's gunners, with its Fire Control."""
    return USUAL_DM + seen.fire_control_level / max(1, seen.build.weapons)


def _is_plausible(claimed: VesselStats, size: int | None, shots: int) -> bool:
    return size in (None, size_class(claimed.tons)) and shots <= claimed.weapons


def _likely_hits(build: VesselStats, struck: int) -> dict[str, int]:
    """Estimate the hull and structure lost to `struck` hits, leaving at least 1 structure."""
    outside, inside = rules.location_odds("external"), rules.location_odds("internal")
    to_hull = (outside["hull"] + (0 if build.armor else outside["armor"])) / 36
    within = max(0, struck - build.hull / to_hull) * inside["structure"] / 36
    return {
        "hull": min(build.hull, round(struck * to_hull)),
        "structure": min(build.structure - 1, round(within)),
    }


def doing(battle: Battle, index: int) -> str:
    """Return a word for what everyone in the fight can see a vessel doing."""
    vessel = battle.vessels[index]
    if vessel.offered_surrender:
        return "yielding"
    if battle.is_grappled(index):
        return "grappled"
    return "running" if vessel.fleeing else "fighting"
