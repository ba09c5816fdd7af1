"""What can be wrong with a design."""

from sim.core.facts import Facts, Refusal
from sim.core.units import Millitons


class UnknownPart(Refusal):
    """The design names something no table has, so it cannot be worked out at all."""

    field: str
    value: str
    choices: list[str]


class Problem(Facts):
    """A rule that a design breaks. Its figures can still be worked out."""


class PartAboveTechLevel(Problem):
    part: str
    needed: int
    tech_level: int


class HullOverfilled(Problem):
    excess_millitons: Millitons


class ArmorTooThick(Problem):
    points: int
    most: int


class DriveUnsuitedToHull(Problem):
    """A drive has no rating at `loaded_tons`, the tons of the hull and its clamped craft."""

    drive: str
    letter: str
    loaded_tons: int


class PowerPlantTooSmall(Problem):
    letter: str
    needed: str


class TooLittlePowerFuel(Problem):
    weeks: int
    needed: int


class JumpFuelBeyondDrive(Problem):
    jump_number: int
    jump: int


class JumpControlTooLow(Problem):
    jump: int


class ProgramTooLarge(Problem):
    program: str
    level: int
    needed: int
    rating: int


class ControlsMissing(Problem):
    choices: list[str]


class PartForShipsOnly(Problem):
    part: str


class PartForSmallCraftOnly(Problem):
    part: str


class PartOverLimit(Problem):
    part: str
    count: int
    most: int


class PartNeedsAnother(Problem):
    part: str
    needed: str


class ScoopsUnsuitedToHull(Problem):
    configuration: str


class CraftUnhoused(Problem):
    craft: str
    count: int
    hull_tons: int


class TooFewHardpoints(Problem):
    needed: int
    hardpoints: int


class MountOverloaded(Problem):
    mount: str
    weapons: int
    slots: int


class WeaponTooBulky(Problem):
    weapon: str
    mount: str
    most: int


class TooManyEnergyWeapons(Problem):
    weapons: int
    letter: str
    most: int


class AmmunitionWithoutWeapon(Problem):
    ammunition: str


class CrewBelowMinimum(Problem):
    role: str
    positions: int
    needed: int


class CrewUnquartered(Problem):
    positions: int
    places: int
