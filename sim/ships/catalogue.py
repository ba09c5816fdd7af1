"""The standard ship classes, and which of them new captains are offered."""

from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from sim.ships.construction.calculator import Specification, work_out
from sim.ships.construction.design import Design


class CatalogueShip(Struct, frozen=True):
    id: str
    name: str
    design: Design
    spec: Specification


class _Entry(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    design: Design


class _Catalogue(Struct, frozen=True, forbid_unknown_fields=True):
    starters: dict[str, dict[str, str]]
    """Ship ids by polity cell, then by career."""
    ships: dict[str, _Entry]


@cache
def _catalogue() -> _Catalogue:
    path = Path(__file__).parent / "data" / "designs.toml"
    return msgspec.toml.decode(path.read_bytes(), type=_Catalogue)


@cache
def catalogue_ship(id: str) -> CatalogueShip:
    """One class, worked out on first use. An id not in the catalogue is a KeyError."""
    entry = _catalogue().ships[id]
    return CatalogueShip(id, entry.name, entry.design, work_out(entry.design))


def all_ships() -> tuple[CatalogueShip, ...]:
    return tuple(catalogue_ship(id) for id in _catalogue().ships)


def starter_for(career: str, cell: str = "mixed_contested") -> CatalogueShip:
    """The first command that a polity of this cell offers a trader, privateer or navy captain.

    Rulebook: Creating a command.
    """
    return catalogue_ship(_catalogue().starters[cell][career])
