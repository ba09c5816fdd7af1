"""Housing carried craft, one to each hangar or clamp."""

from collections import Counter

from msgspec import Struct

from sim.ships.construction import parts
from sim.ships.construction.design import Design
from sim.ships.construction.problems import CraftUnhoused


class Housing(Struct, frozen=True):
    clamped_tons: int
    unhoused: list[CraftUnhoused]


def house_craft(design: Design) -> Housing:
    """Place the largest craft first, and in hangars before clamps.

    That order houses every craft if any order does, and leaves the drives least to haul.
    """
    hangars: Counter[int] = Counter()
    clamps: Counter[int] = Counter()
    for name, count in design.hangars.items():
        hangar = parts.HANGARS[name]
        (clamps if hangar.clamp else hangars)[hangar.carried_tons] += count
    for scaled in design.scaled_components:
        if parts.SCALED_COMPONENTS[scaled.id].basis == "carried_tons":
            hangars[scaled.basis_tons] += scaled.count

    clamped_tons = 0
    unhoused = []
    for craft in sorted(design.carried_craft, key=lambda craft: -craft.hull_tons):
        outside = craft.count - _occupy(hangars, craft.hull_tons, craft.count)
        clamped = _occupy(clamps, craft.hull_tons, outside)
        clamped_tons += clamped * craft.hull_tons
        if outside > clamped:
            unhoused.append(CraftUnhoused(craft.id, outside - clamped, craft.hull_tons))
    return Housing(clamped_tons, unhoused)


def _occupy(free_by_tons: Counter[int], craft_tons: int, wanted: int) -> int:
    """Take up to `wanted` places that are large enough, and return how many were taken."""
    taken = 0
    for tons, free in free_by_tons.items():
        if tons >= craft_tons:
            used = min(free, wanted - taken)
            free_by_tons[tons] -= used
            taken += used
    return taken
