"""Hits on installations, and what they impair. Rulebook: Damage, capture, and loss."""

import enum
from collections.abc import Mapping

from models.ships import Ship
from sim.core.facts import Refusal

DESTROYED_AT = 3
PLATING = "structure", "hull", "armor"
"""The parts that lose a point for each hit, and can always be repaired."""
_DISABLED_AT = {"jump_drive": 2, "bridge": 2, "sensors": 2, "weapon_mount": 2}


class State(enum.StrEnum):
    SOUND = "sound"
    DAMAGED = "damaged"
    DISABLED = "disabled"
    DESTROYED = "destroyed"


class Disabled(Refusal):
    installation: str


def kind_of(installation: str) -> str:
    """Return an installation's name without its number: weapon_mount for weapon_mount_2."""
    return installation.rstrip("_0123456789")


def state(installation: str, hits: int) -> State:
    if installation in PLATING:
        return State.DAMAGED if hits else State.SOUND
    if hits >= DESTROYED_AT:
        return State.DESTROYED
    if hits >= _DISABLED_AT.get(kind_of(installation), DESTROYED_AT):
        return State.DISABLED
    return State.DAMAGED if hits else State.SOUND


def is_destroyed(hits: Mapping[str, int], installation: str) -> bool:
    return hits.get(installation, 0) >= DESTROYED_AT


def plating_percent(points: int, hits: Mapping[str, int]) -> int:
    """Return the percentage that is left of `points`, the total of Hull and Structure."""
    return 100 * (points - hits.get("hull", 0) - hits.get("structure", 0)) // points


def check_working(hits: Mapping[str, int], *installations: str) -> None:
    """Raise `Disabled` if any of the installations is disabled or destroyed."""
    for name in installations:
        if name in hits and state(name, hits[name]) is not State.DAMAGED:
            raise Disabled(name)


def effective_thrust(thrust: int, hits: Mapping[str, int]) -> float:
    """Return the thrust in G after damage, or raise `Disabled` if there is none.

    The first hit on the maneuver drive takes 1 G, and the second halves what is left.
    """
    check_working(hits, "maneuver_drive", "power_plant")
    taken = hits.get("maneuver_drive", 0)
    left = (thrust - min(taken, 1)) / (2 if taken > 1 else 1)
    if left <= 0:
        raise Disabled("maneuver_drive")
    return left


def repairable(hits: Mapping[str, int]) -> dict[str, int]:
    """Return the hits that repair can remove: all but those on destroyed installations."""
    return {name: taken for name, taken in hits.items() if taken < DESTROYED_AT or name in PLATING}


def remove_hits(ship: Ship, mended: Mapping[str, int]) -> None:
    """Remove the given number of hits from each installation that is not destroyed."""
    fixable = repairable(ship.hits)
    left = {
        name: n - (mended.get(name, 0) if name in fixable else 0) for name, n in ship.hits.items()
    }
    ship.hits = {name: taken for name, taken in left.items() if taken > 0}
