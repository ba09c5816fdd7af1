"""Destination assistance. Rulebook: Light and carriage; its benefit is a house rule."""

from models.money import TransactionKind
from models.people import Captain
from models.ships import Ship
from sim.core.facts import Refusal
from sim.core.units import YEAR, Credits, Seconds
from sim.core.universe import Universe
from sim.money import journal
from sim.money.journal import Charge
from sim.ships import berth

PREMIUM: Credits = 350_000


class NoBank(Refusal):
    pass


class AlreadyAssisted(Refusal):
    ends_at: Seconds


class NoPolicy(Refusal):
    pass


def covered_until(captain: Captain, now: Seconds) -> Seconds | None:
    """Return when the captain's policy ends, or None if they have none in force."""
    return captain.assisted_until if captain.assisted_until > now else None


def check_binding(ship: Ship, now: Seconds) -> None:
    """Refuse unless the captain can buy a policy here and now."""
    if not berth.port_of(ship).banking:
        raise NoBank
    if until := covered_until(Captain.get_by_id(ship.captain_id), now):
        raise AlreadyAssisted(until)
    journal.funds_for(ship).after(Charge(TransactionKind.ASSISTANCE, PREMIUM))


def bind(universe: Universe, ship: Ship) -> None:
    """Buy a year's policy."""
    journal.pay(universe, ship, Charge(TransactionKind.ASSISTANCE, PREMIUM), "a year's policy")
    Captain.get_by_id(ship.captain_id).assisted_until = universe.now + YEAR


def end(captain: Captain) -> None:
    """End a policy that has been cancelled or used. Nothing is refunded."""
    captain.assisted_until = 0
