"""Work a design out into a ship's figures."""

from collections.abc import Iterator

from msgspec import Struct

from sim.core.facts import Report
from sim.core.units import MILLITONS_PER_TON, Credits, Millitons
from sim.ships.construction import parts
from sim.ships.construction.armament import armament_problems, armed_mounts, hardpoints
from sim.ships.construction.bill import BillItem, BillLine, list_parts, total_price
from sim.ships.construction.crew import (
    complement,
    crew_problems,
    full_crew,
    minimum_crew,
    quarter,
)
from sim.ships.construction.design import Design
from sim.ships.construction.drives import drive_problems, rate_drives
from sim.ships.construction.fittings import fitting_problems
from sim.ships.construction.hangars import house_craft
from sim.ships.construction.problems import (
    HullOverfilled,
    PartAboveTechLevel,
    Problem,
    UnknownPart,
)

__all__ = ["BillItem", "Specification", "UnknownPart", "work_out"]

TONS_PER_HULL_POINT = 50
GALLEY_SAVING_PERCENT = 50
"""The share of the price of provisions that a galley saves for each place that it serves."""
DRIVES = ("jump_drive", "maneuver_drive", "power_plant")


class Specification(Struct, frozen=True, kw_only=True):
    """A design's figures. It may be built only if it has no `problems`."""

    tech_level: int
    hull_tons: int
    loaded_tons: int
    """The tons of the hull and its clamped craft, which set drive ratings and Jump fuel."""
    cargo_millitons: Millitons
    """The space left for cargo, which is negative if the hull is overfilled."""
    price_credits: Credits
    build_weeks: int
    fuel_millitons: Millitons
    power_millitons_per_week: Millitons
    thrust: int
    jump: int
    hull_points: int
    structure_points: int
    armor_points: int
    hardpoints: int
    sensor_dm: int
    has_scoops: bool
    processor_tons: int
    awake_places: int
    crew_places: int
    passenger_berths: int
    low_berths: int
    """The number of low berths. Emergency berths are never sold, so they are not counted."""
    monthly_provisions_credits: Credits
    ammunition: dict[str, int]
    crew: dict[str, int]
    minimum_crew: dict[str, int]
    full_crew: dict[str, int]
    installations: tuple[str, ...]
    """The parts that can take a hit. Weapon mounts are numbered in design order, bays last."""
    items: tuple[BillItem, ...]
    problems: tuple[Report, ...]

    @property
    def weapon_mounts(self) -> int:
        return sum(name.startswith("weapon_mount") for name in self.installations)

    def count_of(self, *ids: str) -> int:
        """Return the total number fitted of the parts with these ids."""
        return sum(item.count for item in self.items if item.id in ids)


def work_out(design: Design) -> Specification:
    """Return a design's figures, legal or not. Raise `UnknownPart` if it names no real part."""
    hull = parts.HULLS[str(design.hull_tons)]
    housing = house_craft(design)
    performance = rate_drives(design, housing.clamped_tons)
    lines = list_parts(design, performance.fuel_millitons)
    items = tuple(line.item() for line in lines)
    cargo = design.hull_tons * MILLITONS_PER_TON - sum(item.millitons for item in items)
    drive_millitons = sum(item.millitons for item in items if item.id in DRIVES)
    crew = complement(design)
    quarters = quarter(design, sum(crew.values()))
    rooms = [(parts.ACCOMMODATION[name], count) for name, count in design.accommodation.items()]
    awake_places = sum(room.awake_places * count for room, count in rooms)
    provisions = sum(room.monthly_provisions_cr * count for room, count in rooms)
    if served := min(awake_places, design.components.get("galley", 0)):
        provisions -= provisions * served * GALLEY_SAVING_PERCENT // (100 * awake_places)
    hull_points = max(1, design.hull_tons // TONS_PER_HULL_POINT)
    problems = [
        *_bill_problems(design, lines, cargo),
        *drive_problems(design, performance),
        *fitting_problems(design, performance.jump),
        *housing.unhoused,
        *armament_problems(design),
        *crew_problems(design, crew, quarters),
    ]
    return Specification(
        tech_level=design.tl,
        hull_tons=design.hull_tons,
        loaded_tons=performance.loaded_tons,
        cargo_millitons=cargo,
        price_credits=total_price(lines, design.standard_design),
        build_weeks=hull.build_weeks,
        fuel_millitons=performance.fuel_millitons,
        power_millitons_per_week=performance.power_millitons_per_week,
        thrust=performance.thrust,
        jump=performance.jump,
        hull_points=hull_points,
        structure_points=hull_points,
        armor_points=design.armor.points if design.armor else 0,
        hardpoints=hardpoints(design),
        sensor_dm=parts.ELECTRONICS[design.electronics].sensor_dm,
        has_scoops=any(item.id == "fuel_scoops" for item in items),
        processor_tons=design.components.get("fuel_processor", 0),
        awake_places=awake_places,
        crew_places=quarters.crew_places,
        passenger_berths=sum(quarters.passenger_berths.values()),
        low_berths=sum(room.low_berths * count for room, count in rooms),
        monthly_provisions_credits=provisions,
        ammunition=dict(design.ammunition_rounds),
        crew=crew,
        minimum_crew=minimum_crew(design),
        full_crew=full_crew(design, drive_millitons, quarters),
        installations=_installations(design, performance.fuel_millitons, cargo),
        items=items,
        problems=tuple(problem.report() for problem in problems),
    )


def _bill_problems(design: Design, lines: list[BillLine], cargo: Millitons) -> Iterator[Problem]:
    if cargo < 0:
        yield HullOverfilled(-cargo)
    for line in lines:
        if line.min_tl > design.tl:
            yield PartAboveTechLevel(line.id, line.min_tl, design.tl)


def _installations(design: Design, fuel: Millitons, cargo: Millitons) -> tuple[str, ...]:
    fitted = {
        "jump_drive": design.jump_drive is not None,
        "maneuver_drive": design.maneuver_drive is not None,
        "power_plant": True,
        "bridge": design.controls is not None or not parts.is_small_craft(design.hull_tons),
        "sensors": True,
        "fuel": fuel > 0,
        "hold": cargo > 0 or bool(design.carried_craft),
        "life_support": True,
    }
    weapon_mounts = armed_mounts(design) + sum(design.bays.values())
    return (
        *(name for name, present in fitted.items() if present),
        *(f"weapon_mount_{number}" for number in range(1, weapon_mounts + 1)),
    )
