"""A system as a row of a list."""

from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from models.ships import Ship
from shell.screen.page import Column, Page
from sim.charting.affiliations import Affiliations
from sim.core.units import Position, jump_number
from sim.ships import stores
from sim.worlds import atlas
from sim.worlds.charts import ChartedSystem
from sim.worlds.codes import trade_codes
from sim.worlds.profiles import Profile


class SystemRow(Struct, frozen=True):
    name: str
    position_pc: Position
    distance_pc: float
    jump_number: int
    """The Jump rating needed to reach the system from the ship, or 0 if the ship is there."""
    surveyed: bool
    """False for a contact, whose name and position are all that is known."""
    fuel: str
    uwp: str | None = None
    starport: str | None = None
    population: int | None = None
    law: int | None = None
    tech_level: int | None = None
    trade_codes: str = ""
    polity: str | None = None
    """The system's polity, which is known only once its chart is public."""


def system_table(page: Page, listed: list[SystemRow]) -> None:
    columns = (
        Column("System"),
        Column("Jump", right=True),
        Column("Port"),
        Column("Fuel"),
        Column("Parsecs", right=True, optional=True),
        Column("Pop", right=True, optional=True),
        Column("TL", right=True, optional=True),
        Column("Law", right=True, optional=True),
        Column("Trade", optional=True),
    )
    narrow = page.width < 60
    rows = (
        (
            s.name,
            str(s.jump_number or "here"),
            s.starport or "?",
            s.fuel.removesuffix("ined") if narrow else s.fuel,
            f"{s.distance_pc:.2f}",
            *("" if n is None else str(n) for n in (s.population, s.tech_level, s.law)),
            s.trade_codes,
        )
        for s in listed
    )
    page.table(columns, rows)


def fuel_of(system: ChartedSystem) -> str:
    """Return the best grade of fuel that the port sells, or else "wild" or "none".

    "wild" means that there is only frontier fuel. An unsurveyed system gives "?".
    """
    if system.port is None:
        return "?"
    grades = stores.grades_sold(system.port)
    return grades[0] if grades else "none" if system.approaches.source_km is None else "wild"


class Origin(NamedTuple):
    """The place from which a list's distances are measured."""

    position: Position
    system_id: int | None

    @classmethod
    def of(cls, ship: Ship) -> Origin:
        return cls(ship.position, ship.system_id)


def system_row(origin: Origin, heard: Affiliations, system: ChartedSystem) -> SystemRow:
    parsecs = atlas.distance_pc(origin.position, system.position_pc)
    number = 0 if system.id == origin.system_id else jump_number(parsecs)
    contact = system.name, system.position_pc, parsecs, number, system.surveyed, fuel_of(system)
    if not system.surveyed:
        return SystemRow(*contact)
    cells = _profile_cells(atlas.system(system.id).profile)
    return SystemRow(*contact, *cells, heard.title_of(system.id))


@lru_cache(4096)
def _profile_cells(p: Profile) -> tuple[str, str, int, int, int, str]:
    codes = " ".join(code.code for code in trade_codes(p))
    return p.uwp, p.starport, p.population, p.law, p.tech_level, codes
