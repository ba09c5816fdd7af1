"""A worked-out ship design, for `ship` and for `cepheus design`."""

from collections.abc import Iterable

from msgspec import Struct

from shell.screen.figures import money, plural, tonnage, tons, words
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.wording.sentences import sentence
from sim.core.units import MILLITONS_PER_TON, Credits
from sim.ships.construction.calculator import BillItem, Specification
from sim.ships.effects import Use, effect_of


class ProblemRow(Struct, frozen=True):
    code: str
    message: str


class EffectRow(Struct, frozen=True):
    id: str
    """The id of one of the design's items."""
    use: Use
    effect: str


def effect_rows(items: Iterable[BillItem]) -> tuple[EffectRow, ...]:
    found = ((item.id, effect_of(item)) for item in items)
    return tuple(EffectRow(id, effect.use, effect.text) for id, effect in found if effect)


def warn_of_idle(page: Page, rows: Iterable[EffectRow]) -> None:
    for row in rows:
        page.warn(f"{words(row.id)}: {row.effect}.")


class DesignSheet(Result, frozen=True):
    cargo_tons: float
    price_credits: Credits
    hull_tons: int
    tech_level: int
    fuel_tons: float
    jump: int
    thrust: int
    hull_points: int
    structure_points: int
    armor_points: int
    hardpoints: int
    build_weeks: int
    crew: dict[str, int]
    passenger_berths: int
    low_berths: int
    items: tuple[BillItem, ...]
    problems: list[ProblemRow]
    effects: tuple[EffectRow, ...] = ()

    def show(self, page: Page) -> None:
        self.show_figures(page)
        page.blank()
        self.show_parts(page)
        for problem in self.problems:
            page.warn(problem.message)

    def show_figures(self, page: Page) -> None:
        drives = f"Jump-{self.jump}, {self.thrust} G" if self.jump else f"{self.thrust} G"
        page.field("Hull", f"{self.hull_tons:,} t, TL{self.tech_level}, {drives}")
        page.field(
            "Guard",
            f"armor {self.armor_points}, Hull {self.hull_points}, "
            f"Structure {self.structure_points}, {plural(self.hardpoints, 'hardpoint')}",
        )
        cargo, fuel = (round(t * MILLITONS_PER_TON) for t in (self.cargo_tons, self.fuel_tons))
        page.field(
            "Room",
            f"hold {tons(cargo)}, tanks {tons(fuel)}, "
            f"{plural(self.passenger_berths, 'passenger berth')}, {self.low_berths} low",
        )
        page.field("Crew", ", ".join(f"{n} {words(role)}" for role, n in self.crew.items()))
        page.field("Price", f"{money(self.price_credits)}; {self.build_weeks} weeks to build")

    def show_parts(self, page: Page) -> None:
        columns = (
            Column("Part", wraps=True),
            Column("No.", right=True),
            Column("Tons", right=True),
            Column("List Cr", right=True, optional=True),
        )
        rows = (
            (words(item.id), f"{item.count:,}", tonnage(item.millitons), f"{item.price_credits:,}")
            for item in self.items
        )
        page.table(columns, rows)
        page.blank()
        page.heading("What they do")
        for row in self.effects:
            if row.use is Use.WORKING:
                page.bullet("-", f"{words(row.id)}: {row.effect}.")
        warn_of_idle(page, (row for row in self.effects if row.use is not Use.WORKING))


def design_sheet(spec: Specification) -> DesignSheet:
    return DesignSheet(
        cargo_tons=spec.cargo_millitons / MILLITONS_PER_TON,
        price_credits=spec.price_credits,
        hull_tons=spec.hull_tons,
        tech_level=spec.tech_level,
        fuel_tons=spec.fuel_millitons / MILLITONS_PER_TON,
        jump=spec.jump,
        thrust=spec.thrust,
        hull_points=spec.hull_points,
        structure_points=spec.structure_points,
        armor_points=spec.armor_points,
        hardpoints=spec.hardpoints,
        build_weeks=spec.build_weeks,
        crew=spec.crew,
        passenger_berths=spec.passenger_berths,
        low_berths=spec.low_berths,
        items=spec.items,
        problems=[ProblemRow(problem.code, sentence(problem)) for problem in spec.problems],
        effects=effect_rows(spec.items),
    )
