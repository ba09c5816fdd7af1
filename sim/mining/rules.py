"""The pure rules for belts, finds and yields. Rulebook: Belt prospecting and mining."""

from msgspec import Struct
from msgspec.structs import asdict

from sim.core.dice import Dice
from sim.core.tables import read_table
from sim.core.units import HOUR, MILLITONS_PER_TON, Millitons, Seconds, ceil_div
from sim.ships.construction.calculator import Specification

WATCH: Seconds = 6 * HOUR
RESERVE_PER_JUMP: Seconds = 184 * HOUR
EXCEPTIONAL_EFFECT = 4
ORE = "basic_unrefined_ore"
ICE = "water_ice"
USUAL_YIELD: Millitons = 35 * MILLITONS_PER_TON
"""The mean feedstock that one drone set mines in a day."""
USUAL_GRADE_PERCENT = 35
_YIELD_PER_PIP: Millitons = 10 * MILLITONS_PER_TON


class _Composition(Struct):
    belt: str
    roll_min: int
    roll_max: int
    carbonaceous_percent: int
    silicate_percent: int
    metal_percent: int
    water_ice_percent: int
    hydrocarbons_percent: int


class LodeKind(Struct, frozen=True):
    kind: str
    grade_dice: int
    grade_percent_multiplier: int
    refined_commodity: str
    exceptional_roll_1d6: int | None = None


class _Size(Struct):
    roll_2d6: int
    feedstock_tons: int


class _Refinery(Struct):
    id: str
    output_millitons_per_ton_day: int


class Find(Struct, frozen=True):
    kind: str
    grade_percent: int
    extent: Millitons


class Plant(Struct, frozen=True):
    """A ship's mining gear."""

    drone_sets: int
    daily_output: Millitons
    """The total that the ship's refineries can produce in a day, or 0 if it has none."""


KINDS = {row.kind: row for row in read_table(__file__, "lode_kinds", LodeKind)}
_COMPOSITIONS = read_table(__file__, "belt_composition", _Composition)
_SIZES = {row.roll_2d6: row.feedstock_tons for row in read_table(__file__, "lode_sizes", _Size)}
_REFINERIES = {
    row.id: row.output_millitons_per_ton_day
    for row in read_table(__file__, "refineries", _Refinery)
}


def plant_of(spec: Specification) -> Plant:
    output = sum(spec.count_of(id) * daily for id, daily in _REFINERIES.items())
    return Plant(spec.count_of("mining_drones"), output)


def composition(icy: bool, roll: int) -> dict[str, int]:
    """Return the percentage of each ordinary kind of lode, given a belt's 2D6 roll."""
    belt = "icy" if icy else "rocky"
    row = next(r for r in _COMPOSITIONS if r.belt == belt and r.roll_min <= roll <= r.roll_max)
    cells = asdict(row).items()
    return {name.removesuffix("_percent"): n for name, n in cells if name.endswith("_percent")}


def roll_find(dice: Dice, mix: dict[str, int], effect: int) -> Find:
    kind = KINDS[dice.pick([name for name, percent in mix.items() for _ in range(percent)])]
    if effect >= EXCEPTIONAL_EFFECT:
        die = dice.roll()
        kind = next((each for each in KINDS.values() if each.exceptional_roll_1d6 == die), kind)
    grade = dice.roll(kind.grade_dice) * kind.grade_percent_multiplier
    return Find(kind.kind, grade, _SIZES[dice.roll(2)] * MILLITONS_PER_TON)


def days_yield(pips: int, effect: int) -> Millitons:
    """Return a day's feedstock, or 0 for a breakdown. `pips` totals 1D6 for each drone set."""
    full = pips * _YIELD_PER_PIP
    return full if effect >= 0 else full // 2 if effect == -1 else 0


def refined(feedstock: Millitons, grade_percent: int) -> Millitons:
    return feedstock * grade_percent // 100


def feedstock_for(output: Millitons, grade_percent: int) -> Millitons:
    """Return the least feedstock that refines to `output`."""
    return ceil_div(output * 100, grade_percent)
