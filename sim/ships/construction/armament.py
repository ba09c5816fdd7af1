"""Hardpoints, and the limits on what they carry."""

from collections import Counter
from collections.abc import Iterator

from sim.ships.construction import parts, problems
from sim.ships.construction.design import Design

TONS_PER_HARDPOINT = 100


def hardpoints(design: Design) -> int:
    return max(1, design.hull_tons // TONS_PER_HARDPOINT)


def armed_mounts(design: Design) -> int:
    return sum(mounts.count for mounts in design.mounts if mounts.weapons)


def armament_problems(design: Design) -> Iterator[problems.Problem]:
    needed = sum(parts.MOUNTS[mounts.id].hardpoints * mounts.count for mounts in design.mounts)
    needed += sum(parts.BAYS[name].hardpoints * count for name, count in design.bays.items())
    if needed > hardpoints(design):
        yield problems.TooFewHardpoints(needed, hardpoints(design))
    yield from _slot_problems(design)
    yield from _energy_problems(design)
    yield from _ammunition_problems(design)


def _slot_problems(design: Design) -> Iterator[problems.Problem]:
    for mounts in design.mounts:
        slots = parts.MOUNTS[mounts.id].weapon_slots
        if len(mounts.weapons) > slots:
            yield problems.MountOverloaded(mounts.id, len(mounts.weapons), slots)
            continue
        for weapon, count in Counter(mounts.weapons).items():
            most = slots - parts.WEAPONS[weapon].slots_withheld
            if count > most:
                yield problems.WeaponTooBulky(weapon, mounts.id, most)


def _energy_problems(design: Design) -> Iterator[problems.Problem]:
    plant = parts.size_class(design.hull_tons).power_plants[design.power_plant]
    if plant.max_energy_weapons is None:
        return
    fitted = sum(
        mounts.count
        for mounts in design.mounts
        for weapon in mounts.weapons
        if parts.WEAPONS[weapon].energy_weapon
    )
    # A barbette or bay that fires no ammunition draws on the plant as well.
    fitted += sum(count for name, count in design.bays.items() if not parts.BAYS[name].ammunition)
    if fitted > plant.max_energy_weapons:
        yield problems.TooManyEnergyWeapons(fitted, design.power_plant, plant.max_energy_weapons)


def _ammunition_problems(design: Design) -> Iterator[problems.Problem]:
    fired = {parts.WEAPONS[name].ammunition for mounts in design.mounts for name in mounts.weapons}
    fired |= {parts.BAYS[name].ammunition for name in design.bays}
    for name in design.ammunition_rounds:
        if (parts.AMMUNITION[name].stands_in_for or name) not in fired:
            yield problems.AmmunitionWithoutWeapon(name)
