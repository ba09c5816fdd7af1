"""A captain's standing declaration of carriage for one destination.

Rulebook: Carriage and tasks.
"""

from models.ships import Ship
from models.trade import CARRIAGE, Declaration
from sim.core.units import Millitons
from sim.ships.fitting import obligations


def declare(
    captain_id: int,
    destination_id: int,
    *,
    most_millitons: Millitons | None,
    most_passengers: int | None,
    takes_bags: bool | None,
    under_way: bool,
) -> None:
    """Replace the captain's declaration. `under_way` is whether the filed plan docks there."""
    declared = Declaration.find(captain_id) or Declaration.create(
        id=captain_id, destination_id=destination_id
    )
    declared.destination_id, declared.under_way = destination_id, under_way
    declared.most_millitons, declared.most_passengers = most_millitons, most_passengers
    declared.takes_bags = takes_bags


def withdraw(captain_id: int) -> None:
    if declared := Declaration.find(captain_id):
        declared.delete_instance()


def allowance(ship: Ship, declared: Declaration) -> tuple[Millitons | None, int | None]:
    """Return the freight and passengers that a declaration still allows, or None for no limit.

    Carriage that the ship already owes to the destination counts against the limits.
    """
    owed = [
        task
        for task in obligations(ship)
        if task.kind in CARRIAGE and task.destination_id == declared.destination_id
    ]
    return (
        _left(declared.most_millitons, sum(task.millitons for task in owed)),
        _left(declared.most_passengers, sum(task.passengers for task in owed)),
    )


def _left(most: int | None, used: int) -> int | None:
    return None if most is None else max(0, most - used)


def note_docking(captain_id: int, system_id: int) -> None:
    """End the declared voyage if the ship has docked at its destination."""
    if (declared := Declaration.find(captain_id)) and declared.destination_id == system_id:
        declared.under_way = False
