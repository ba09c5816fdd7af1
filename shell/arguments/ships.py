"""Naming one of the captain's ships, or a class of ship."""

from collections.abc import Iterable, Iterator

from models.ships import Ship, fleet_of
from shell.arguments.rows import find_numbered
from shell.context import Context
from shell.syntax.kinds import Suggestion, Text, Word
from shell.syntax.matching import choose
from sim.ships.catalogue import CatalogueShip, all_ships


def _fleet(context: Context) -> Iterator[Suggestion]:
    return ((ship.name, ship.class_name) for ship in fleet_of(context.captain.id))


def ship_argument(help: str) -> Text:
    return Text(help, suggest=_fleet, label="SHIP")


def find_ship(context: Context, typed: str | None, among: Iterable[Ship] = ()) -> Ship:
    """Return the ship meant by a name or number, or the one commanded if nothing was typed.

    The search covers `among`, or the captain's whole fleet if that is empty.
    """
    if typed is None:
        return context.ship
    fleet = {ship.number: ship for ship in among or fleet_of(context.captain.id)}
    return find_numbered("ship", typed, fleet, lambda ship: ship.name)


def _classes(context: Context) -> Iterator[Suggestion]:
    return ((each.name, f"{each.spec.hull_tons:,} t {each.line}") for each in all_ships())


def class_argument(help: str) -> Word:
    return Word(help, suggest=_classes, label="CLASS")


def find_class(typed: str) -> CatalogueShip:
    return choose("ship class", typed, {each.name: each for each in all_ships()})
