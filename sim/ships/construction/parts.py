"""The construction tables. Tons are decimals, so that no figure passes through a float."""

from decimal import Decimal
from typing import Literal

from msgspec import Struct

from sim.core.tables import read_table
from sim.core.units import Credits
from sim.ships.construction.problems import UnknownPart


class Hull(Struct, frozen=True):
    hull_tons: int
    price_cr: Credits
    build_weeks: int


class Configuration(Struct, frozen=True):
    id: str
    hull_price_percent: int
    scoops_included: bool
    scoops_allowed: bool


class HullOption(Struct, frozen=True):
    id: str
    min_tl: int
    price_cr_per_hull_ton: Credits


class ArmorType(Struct, frozen=True):
    id: str
    min_tl: int
    points_per_layer: int
    hull_tons_percent_per_layer: int
    min_tons_per_layer: int
    base_hull_price_percent_per_layer: int
    max_points: int | None = None


class Drive(Struct, frozen=True):
    """The drives and power plant that have one drive letter."""

    drive_code: str
    maneuver_tons: Decimal
    maneuver_price_cr: Credits
    power_tons: Decimal
    power_price_cr: Credits
    power_fuel_tons_per_week: Decimal
    jump_tons: Decimal = Decimal(0)
    jump_price_cr: Credits = 0
    max_energy_weapons: int | None = None


class DriveRating(Struct, frozen=True):
    hull_tons: int
    drive_code: str
    rating: int


class FuelRule(Struct, frozen=True):
    item: str
    value: int


class Bridge(Struct, frozen=True):
    max_hull_tons: int
    tons: int
    price_cr_per_100_hull_tons: Credits


class Controls(Struct, frozen=True):
    id: str
    tons: Decimal
    crew_seats: int
    price_cr_per_started_20_hull_tons: Credits


class Computer(Struct, frozen=True):
    id: str
    min_tl: int
    rating: int
    price_cr: Credits


class ComputerOption(Struct, frozen=True):
    id: str
    extra_price_percent: int
    jump_control_rating_bonus: int


class Program(Struct, frozen=True):
    id: str
    level: int
    rating: int
    price_cr: Credits


class Part(Struct, frozen=True, kw_only=True):
    """A part with a fixed size and price for each piece."""

    id: str
    price_cr: Credits
    tons: Decimal = Decimal(0)
    min_tl: int = 0


class Electronics(Part, frozen=True):
    sensor_dm: int


class Accommodation(Part, frozen=True):
    awake_places: int
    crew_places: int
    passenger_berths: int
    low_berths: int
    monthly_provisions_cr: Credits


class Component(Part, frozen=True):
    max_count: int | None = None
    max_hull_percent: int | None = None
    needs: str | None = None
    small_craft_only: bool = False


class Hangar(Part, frozen=True):
    carried_tons: int
    clamp: bool = False


class Mount(Part, frozen=True):
    weapon_slots: int
    hardpoints: int


class Weapon(Part, frozen=True):
    energy_weapon: bool
    ammunition: str | None = None
    slots_withheld: int = 0
    """A mount holds this many fewer of the weapon than it has slots."""


class Bay(Part, frozen=True):
    kind: Literal["barbette", "bay"]
    hardpoints: int
    ammunition: str | None = None


class ScaledComponent(Struct, frozen=True):
    id: str
    basis: Literal["hull_tons", "carried_tons", "largest_craft_tons"]
    tons_percent_of_basis: int
    price_cr_per_installed_ton: Credits
    whole_tons: bool = False


class Ammunition(Struct, frozen=True):
    id: str
    min_tl: int
    pack_rounds: int
    pack_tons: int
    pack_price_cr: Credits
    stands_in_for: str | None = None
    """The id of another ammunition whose weapons can also fire this one, or None."""


class Table[R](dict[str, R]):
    """A table of rows by id. A missing id raises `UnknownPart`, naming the design's `field`."""

    def __init__(self, field: str, rows: list[R], key: str = "id") -> None:
        super().__init__((str(getattr(row, key)), row) for row in rows)
        self.field = field

    def __missing__(self, key: str) -> R:
        raise UnknownPart(self.field, key, list(self))


class SizeClass(Struct, frozen=True):
    """The tables in which ships and small craft differ."""

    hulls: list[Hull]
    maneuver_drives: Table[Drive]
    power_plants: Table[Drive]
    ratings: dict[tuple[int, str], int]
    """The Jump number or thrust for each pair of hull tons and drive letter."""
    min_power_weeks: int


def _rows[R](name: str, row_type: type[R]) -> list[R]:
    return read_table(__file__, name, row_type)


def _size_class(prefix: str, min_power_weeks: int) -> SizeClass:
    drives = _rows(f"{prefix}drives", Drive)
    ratings = _rows(f"{prefix}drive_performance", DriveRating)
    return SizeClass(
        hulls=_rows(f"{prefix}hulls", Hull),
        maneuver_drives=Table("maneuver_drive", drives, "drive_code"),
        power_plants=Table("power_plant", drives, "drive_code"),
        ratings={(row.hull_tons, row.drive_code): row.rating for row in ratings},
        min_power_weeks=min_power_weeks,
    )


_FUEL = {row.item: row.value for row in _rows("fuel", FuelRule)}
_PROGRAMS = _rows("software", Program)

JUMP_FUEL_PERCENT = _FUEL["jump_fuel"]
SHIPS = _size_class("", _FUEL["min_power_weeks_ship"])
SMALL_CRAFT = _size_class("small_craft_", _FUEL["min_power_weeks_small_craft"])

SOFTWARE = tuple(dict.fromkeys(row.id for row in _PROGRAMS))
HULLS = Table("hull_tons", SMALL_CRAFT.hulls + SHIPS.hulls, "hull_tons")
CONFIGURATIONS = Table("configuration", _rows("configurations", Configuration))
HULL_OPTIONS = Table("hull_options", _rows("hull_options", HullOption))
ARMOR = Table("armor", _rows("armor", ArmorType))
JUMP_DRIVES = Table("jump_drive", list(SHIPS.power_plants.values()), "drive_code")
BRIDGES = _rows("bridges", Bridge)
CONTROLS = Table("controls", _rows("small_craft_controls", Controls))
COMPUTERS = Table("computer", _rows("computers", Computer))
COMPUTER_OPTIONS = Table("computer_options", _rows("computer_options", ComputerOption))
ELECTRONICS = Table("electronics", _rows("electronics", Electronics))
ACCOMMODATION = Table("accommodation", _rows("accommodation", Accommodation))
COMPONENTS = Table("components", _rows("components", Component))
SCALED_COMPONENTS = Table("scaled_components", _rows("scaled_components", ScaledComponent))
HANGARS = Table("hangars", _rows("hangars", Hangar))
MOUNTS = Table("mounts", _rows("mounts", Mount))
WEAPONS = Table("weapons", _rows("weapons", Weapon))
BAYS = Table("bays", _rows("bays", Bay))
SCREENS = Table("screens", _rows("screens", Part))
AMMUNITION = Table("ammunition_rounds", _rows("ammunition", Ammunition))


def program(name: str, level: int) -> Program:
    levels = [row for row in _PROGRAMS if row.id == name]
    if not levels:
        raise UnknownPart("software", name, list(SOFTWARE))
    return Table(f"software.{name}", levels, "level")[str(level)]


def is_small_craft(hull_tons: int) -> bool:
    return hull_tons < SHIPS.hulls[0].hull_tons


def size_class(hull_tons: int) -> SizeClass:
    return SMALL_CRAFT if is_small_craft(hull_tons) else SHIPS
