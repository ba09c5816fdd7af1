"""What the drives achieve in a hull, and the fuel that takes."""

from collections.abc import Iterator

from msgspec import Struct

from sim.core.units import MILLITONS_PER_TON, Millitons, ceil_div
from sim.ships.construction import parts, problems
from sim.ships.construction.design import Design


class Performance(Struct, frozen=True):
    """The drives' ratings and fuel needs. A drive that does not suit the hull is rated 0."""

    loaded_tons: int
    """The tons of the hull and its clamped craft."""
    jump: int
    thrust: int
    power_millitons_per_week: Millitons
    fuel_millitons: Millitons


def rate_drives(design: Design, clamped_tons: int) -> Performance:
    size = parts.size_class(design.hull_tons)
    loaded_tons = design.hull_tons + clamped_tons
    plant = size.power_plants[design.power_plant]
    weekly = int(plant.power_fuel_tons_per_week * MILLITONS_PER_TON)
    parsecs = design.fuel.jump_number * design.fuel.jumps
    jump_fuel = ceil_div(loaded_tons * MILLITONS_PER_TON * parsecs * parts.JUMP_FUEL_PERCENT, 100)
    return Performance(
        loaded_tons=loaded_tons,
        jump=_rating(size, loaded_tons, design.jump_drive),
        thrust=_rating(size, loaded_tons, design.maneuver_drive),
        power_millitons_per_week=weekly,
        fuel_millitons=jump_fuel + weekly * design.fuel.power_weeks,
    )


def _rating(size: parts.SizeClass, loaded_tons: int, letter: str | None) -> int:
    # A load between two hull sizes performs as the larger.
    hull = next((hull for hull in size.hulls if hull.hull_tons >= loaded_tons), None)
    if hull is None or letter is None:
        return 0
    return size.ratings.get((hull.hull_tons, letter), 0)


def drive_problems(design: Design, performance: Performance) -> Iterator[problems.Problem]:
    size = parts.size_class(design.hull_tons)
    drives = [("maneuver_drive", design.maneuver_drive, performance.thrust)]
    if not parts.is_small_craft(design.hull_tons):
        drives.append(("jump_drive", design.jump_drive, performance.jump))
    elif design.jump_drive:
        yield problems.PartForShipsOnly("jump_drive")
    for drive, letter, rating in drives:
        if letter and not rating:
            yield problems.DriveUnsuitedToHull(drive, letter, performance.loaded_tons)

    # The tables give no TL above Jump-2. Ours is TL12 for Jump-3, and one more for each after.
    if performance.jump > 2 and design.tl < (needed := performance.jump + 9):
        yield problems.PartAboveTechLevel(f"Jump-{performance.jump} drive", needed, design.tl)

    # Letters run alphabetically, smallest first.
    largest = max(letter or "" for _, letter, _ in drives)
    if design.power_plant < largest:
        yield problems.PowerPlantTooSmall(design.power_plant, largest)

    if design.fuel.power_weeks < size.min_power_weeks:
        yield problems.TooLittlePowerFuel(design.fuel.power_weeks, size.min_power_weeks)
    if design.fuel.jump_number > performance.jump:
        yield problems.JumpFuelBeyondDrive(design.fuel.jump_number, performance.jump)
