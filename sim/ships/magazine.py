"""Buying ammunition. Rulebook: Capacity and stores."""

from models.money import TransactionKind
from models.ships import Ship
from sim.core.facts import Refusal
from sim.core.units import Credits, ceil_div
from sim.core.universe import Universe
from sim.money import journal
from sim.money.journal import Charge
from sim.ships import berth
from sim.ships.construction.parts import AMMUNITION
from sim.ships.fitting import fitting


class NoOrdnance(Refusal):
    pass


class MagazinesFull(Refusal):
    pass


def price_of(rounds: dict[str, int]) -> Credits:
    packs = ((count, AMMUNITION[name]) for name, count in rounds.items())
    return sum(ceil_div(count * pack.pack_price_cr, pack.pack_rounds) for count, pack in packs)


def quote(ship: Ship) -> dict[str, int]:
    """Return the rounds that would fill every magazine, or refuse if they cannot be bought."""
    if not berth.port_of(ship).ordnance:
        raise NoOrdnance
    lacking = {n: most - ship.ammunition.get(n, 0) for n, most in fitting(ship).ammunition.items()}
    if not (rounds := {name: count for name, count in lacking.items() if count > 0}):
        raise MagazinesFull
    journal.funds_for(ship).after(Charge(TransactionKind.AMMUNITION, price_of(rounds)))
    return rounds


def fill(universe: Universe, ship: Ship) -> None:
    charge = Charge(TransactionKind.AMMUNITION, price_of(quote(ship)))
    journal.pay(universe, ship, charge, berth.docked_at(ship).name)
    ship.ammunition = dict(fitting(ship).ammunition)
