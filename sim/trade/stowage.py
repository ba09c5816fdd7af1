"""Which of the captain's own cargo is in a vault or a concealed compartment.

The crew stow it themselves, dearest first. Freight is sealed and counted, so it stays in the hold.
Each function returns the amount of each lot, by the lot's id.
"""

from collections.abc import Iterable

from models.ships import CargoLot, Ship, lots_aboard
from sim.core.units import MILLITONS_PER_TON, Millitons
from sim.ships.fitting import fitting
from sim.trade.commodities import UNIQUE, Legality, legality

VAULT_ROOM: Millitons = 6 * MILLITONS_PER_TON


def vault_room(ship: Ship) -> Millitons:
    return fitting(ship).count_of("vault") * VAULT_ROOM


def concealed_room(ship: Ship) -> Millitons:
    return fitting(ship).count_of("concealed_compartment") * MILLITONS_PER_TON


def in_vault(ship: Ship) -> dict[int, Millitons]:
    return _fill(vault_room(ship), _dearest_first(ship))


def kept_from_pirates(ship: Ship) -> dict[int, Millitons]:
    return _fill(vault_room(ship) + concealed_room(ship), _dearest_first(ship))


def hidden_from_customs(ship: Ship, law: int) -> dict[int, Millitons]:
    """Return what is hidden at this Law Level: goods that would be seized, then those fined."""
    if not (room := concealed_room(ship)):
        return {}
    lots = [(lot, legality(lot.commodity, law)) for lot in _dearest_first(ship)]
    seized = [lot for lot, status in lots if status is Legality.PROHIBITED]
    fined = [lot for lot, status in lots if status is Legality.RESTRICTED and lot.needs_permit]
    return _fill(room, seized + fined)


def _dearest_first(ship: Ship) -> list[CargoLot]:
    own = (lot for lot in lots_aboard(ship.id) if lot.task_id is None)
    return sorted(own, key=lambda lot: -lot.unit_price)


def _fill(room: Millitons, lots: Iterable[CargoLot]) -> dict[int, Millitons]:
    stowed = {}
    for lot in lots:
        amount = min(room, lot.millitons)
        if amount and (amount == lot.millitons or lot.commodity != UNIQUE.id):
            stowed[lot.id], room = amount, room - amount
    return stowed
