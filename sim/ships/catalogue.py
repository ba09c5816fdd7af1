"""The standard ship classes, and which of them new captains are offered.

Saved games hold class ids, so never rename or remove one.
"""

from enum import StrEnum
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from sim.ships.construction.calculator import Specification, work_out
from sim.ships.construction.design import CarriedCraft, Design

_DESIGNS = Path(__file__).parent / "data" / "designs"

_OUTLOOKS = ("trade", "mixed", "combat")
_ORDERS = ("orderly", "contested", "chaotic")
CELLS = tuple(f"{outlook}_{order}" for outlook in _OUTLOOKS for order in _ORDERS)
"""The nine kinds of home polity, each with its own starter offers."""


class ShipLine(StrEnum):
    """The purpose for which a class is built. Each line has its own file of designs."""

    TRADER = "trader"
    LINER = "liner"
    MINER = "miner"
    SCOUT = "scout"
    PRIVATEER = "privateer"
    WARSHIP = "warship"
    CRAFT = "craft"


class CatalogueShip(Struct, frozen=True):
    id: str
    name: str
    line: ShipLine
    summary: str
    design: Design
    spec: Specification


class _Entry(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    summary: str
    design: Design
    carries: dict[str, int] = {}
    """The number of each craft by catalogue id. Tons and prices come from the craft's entry."""


@cache
def _entries() -> dict[str, tuple[ShipLine, _Entry]]:
    return {
        id: (line, entry)
        for line in ShipLine
        for id, entry in msgspec.toml.decode(
            (_DESIGNS / f"{line}.toml").read_bytes(), type=dict[str, _Entry]
        ).items()
    }


@cache
def _starters() -> dict[str, dict[str, str]]:
    path = _DESIGNS / "starters.toml"
    return msgspec.toml.decode(path.read_bytes(), type=dict[str, dict[str, str]])


@cache
def catalogue_ship(id: str) -> CatalogueShip:
    """Return a class by id, working it out on first use. Raise KeyError for an unknown id."""
    line, entry = _entries()[id]
    craft = tuple(_carried(craft_id, count) for craft_id, count in entry.carries.items())
    design = msgspec.structs.replace(entry.design, carried_craft=craft)
    return CatalogueShip(
        id=id,
        name=entry.name,
        line=line,
        summary=entry.summary,
        design=design,
        spec=work_out(design),
    )


def _carried(id: str, count: int) -> CarriedCraft:
    spec = catalogue_ship(id).spec
    return CarriedCraft(id, spec.hull_tons, spec.price_credits, count)


def all_ships() -> tuple[CatalogueShip, ...]:
    """Return every class, grouped by line, with the smallest hull first in each."""
    return tuple(catalogue_ship(id) for id in _entries())


def cell_of(trade_combat: int, chaos_order: int) -> str:
    """Return which of the `CELLS` a polity's two orientations fall in.

    Each orientation runs from 0 (trade, or chaos) to 100 (combat, or order).
    """
    return f"{_OUTLOOKS[_band(trade_combat)]}_{_ORDERS[2 - _band(chaos_order)]}"


def _band(orientation: int) -> int:
    if not 0 <= orientation <= 100:
        raise ValueError(f"an orientation runs from 0 to 100, not {orientation}")
    return (orientation >= 34) + (orientation >= 67)


def starter_for(career: str, cell: str = "mixed_contested") -> CatalogueShip:
    """Return the starting ship that a polity of this cell offers for a career.

    The career is trader, privateer or navy. Rulebook: Creating a command.
    """
    return catalogue_ship(_starters()[cell][career])
