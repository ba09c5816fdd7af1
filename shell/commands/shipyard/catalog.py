"""Commands to browse and compare the standard ship classes."""

from collections.abc import Callable
from functools import cache
from typing import Annotated

from msgspec import Struct

from shell.arguments.ships import class_argument, find_class
from shell.context import Context
from shell.screen.figures import megacredits, money, tonnage
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import ALWAYS, IN_COMMAND, command
from shell.syntax.kinds import Choice
from shell.syntax.misuse import MissingArgument
from shell.views.design_sheet import DesignSheet, design_sheet
from sim.core.units import Credits, Millitons
from sim.estate import starters
from sim.money import finance
from sim.ships.catalogue import CatalogueShip, ShipLine, all_ships
from sim.ships.construction.calculator import Specification
from sim.ships.fitting import fitting


class ClassRow(Struct, frozen=True):
    name: str
    line: str
    summary: str
    hull_tons: int
    tech_level: int
    jump: int
    thrust: int
    cargo_millitons: Millitons
    fuel_millitons: Millitons
    passenger_berths: int
    crew: int
    armor_points: int
    weapon_mounts: int
    price_credits: Credits
    monthly_credits: Credits
    """The monthly principal, insurance and upkeep, if bought at list price on a lien."""


def _row(name: str, line: str, summary: str, spec: Specification) -> ClassRow:
    running = sum(starters.running_costs(spec, insured=True, payroll=0).values())
    return ClassRow(
        name=name,
        line=line,
        summary=summary,
        hull_tons=spec.hull_tons,
        tech_level=spec.tech_level,
        jump=spec.jump,
        thrust=spec.thrust,
        cargo_millitons=spec.cargo_millitons,
        fuel_millitons=spec.fuel_millitons,
        passenger_berths=spec.passenger_berths,
        crew=sum(spec.crew.values()),
        armor_points=spec.armor_points,
        weapon_mounts=spec.weapon_mounts,
        price_credits=spec.price_credits,
        monthly_credits=running + finance.monthly_principal(spec.price_credits),
    )


def _class_row(each: CatalogueShip) -> ClassRow:
    return _row(each.name, each.line, each.summary, each.spec)


@cache
def _all_rows() -> tuple[ClassRow, ...]:
    return tuple(map(_class_row, all_ships()))


class Catalog(Result, frozen=True):
    rows_field = "classes"
    classes: list[ClassRow]
    design: DesignSheet | None = None
    """The full design if one class was asked for, or else None."""

    def show(self, page: Page) -> None:
        if self.design:
            (one,) = self.classes
            page.heading(f"{one.name}, {one.line}")
            page.say(one.summary)
            self.design.show_figures(page)
            page.field("Bills", f"{money(one.monthly_credits)} a month on a lien, before wages")
            page.blank()
            return self.design.show_parts(page)
        columns = (
            Column("Class"),
            *(Column(title, right=True) for title in ("Tons", "J/G", "Hold", "MCr")),
            Column("Line", optional=True),
            *(
                Column(title, right=True, optional=True)
                for title in ("TL", "Crew", "Berths", "Mounts")
            ),
            Column("For", optional=True),
        )
        page.table(columns, map(self._cells, self.classes))
        return page.next("catalog CLASS, or compare")

    @staticmethod
    def _cells(row: ClassRow) -> tuple[str, ...]:
        counts = row.tech_level, row.crew, row.passenger_berths, row.weapon_mounts
        size = f"{row.hull_tons:,}", f"{row.jump}/{row.thrust}", f"{row.cargo_millitons // 1000:,}"
        price = megacredits(row.price_credits)
        return row.name, *size, price, row.line, *map(str, counts), row.summary


@command("catalog", topic="Shipyard", when=ALWAYS, example="catalog --line trader")
def catalog(
    context: Context,
    name: Annotated[str | None, class_argument("one class, for its whole record")] = None,
    *,
    line: Annotated[ShipLine | None, Choice("only these", ShipLine)] = None,
) -> Catalog:
    """Browse the standard ship classes.

    J/G is Jump rating and thrust, and Hold is in tons. Filter on anything, as in
    catalog --where jump>2,price_credits<200,000,000
    """
    if name is not None:
        found = find_class(name)
        return Catalog([_class_row(found)], design_sheet(found.spec))
    return Catalog([row for row in _all_rows() if line in (None, row.line)])


_FIGURES: dict[str, Callable[[ClassRow], object]] = {
    "Tons": lambda row: f"{row.hull_tons:,}",
    "TL": lambda row: row.tech_level,
    "Jump": lambda row: row.jump,
    "Thrust": lambda row: row.thrust,
    "Hold t": lambda row: tonnage(row.cargo_millitons),
    "Tanks t": lambda row: tonnage(row.fuel_millitons),
    "Berths": lambda row: row.passenger_berths,
    "Crew": lambda row: row.crew,
    "Armor": lambda row: row.armor_points,
    "Mounts": lambda row: row.weapon_mounts,
    "MCr": lambda row: megacredits(row.price_credits),
    "Cr/month": lambda row: f"{row.monthly_credits:,}",
}


class Comparison(Result, frozen=True):
    rows_field = "classes"
    classes: list[ClassRow]

    def show(self, page: Page) -> None:
        columns = Column(""), *(Column(row.name, right=True) for row in self.classes)
        rows = (
            (label, *(str(figure(row)) for row in self.classes))
            for label, figure in _FIGURES.items()
        )
        page.table(columns, rows)


@command("compare", topic="Shipyard", when=ALWAYS, example="compare Samphire Burdock")
def compare(
    context: Context,
    first: Annotated[str, class_argument("alone, it is set beside your own ship")],
    second: Annotated[str | None, class_argument("another")] = None,
    third: Annotated[str | None, class_argument("and another")] = None,
) -> Comparison:
    """Set ship classes side by side."""
    rows = [_class_row(find_class(name)) for name in (first, second, third) if name is not None]
    if second is None:
        if context.situation not in IN_COMMAND:
            raise MissingArgument("a second class", command.commands["compare"].usage)
        rows.insert(0, _row("Yours", "", context.ship.name, fitting(context.ship)))
    return Comparison(rows)
