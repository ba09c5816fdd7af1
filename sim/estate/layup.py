"""Lay-up, a house rule: a docked captain can pause all bills and new income."""

from models.people import Captain, PersonPlace, people_of
from models.ships import PaymentStatus, Ship, ShipState, fleet_of
from sim.core.facts import Refusal
from sim.core.universe import Universe
from sim.crew.roster import NoFacility
from sim.estate import bills, fleet
from sim.estate.ship_sales import StillCommitted
from sim.ships import berth, consumption
from sim.ships.fitting import obligations
from sim.trade import errands
from sim.yards import jobs


class InArrears(Refusal):
    ship: str


class BookedAshore(Refusal):
    name: str


def check(flagship: Ship) -> None:
    """Refuse a lay-up while work, Tasks, arrears or shore bookings could gain from the pause."""
    if not berth.port_of(flagship).has_berth:
        raise NoFacility
    fleet.check_captain(flagship.captain_id)
    for ship in bills.in_service(flagship.captain_id):
        jobs.check_idle(ship)
        if obligations(ship):
            raise StillCommitted(ship.name)
        if ship.lapse is not PaymentStatus.NONE:
            raise InArrears(ship.name)
    for person in people_of(flagship.captain_id):
        if person.left_day is None and person.place not in (PersonPlace.ABOARD, PersonPlace.ASHORE):
            raise BookedAshore(person.name)


def begin(universe: Universe, captain: Captain) -> None:
    captain.laid_up_at = universe.now
    errands.abandon(captain.id)
    _reschedule(universe, captain)


def end(universe: Universe, captain: Captain) -> None:
    """End a lay-up, and postpone every due date by its length."""
    assert captain.laid_up_at is not None
    away = universe.now - captain.laid_up_at
    captain.laid_up_at = None
    captain.payday += away
    for ship in fleet_of(captain.id):
        if ship.standing is ShipState.IN_SERVICE:
            ship.upkeep_due += away
            ship.installment_due += away
            ship.berthed_at += away
    for person in people_of(captain.id):
        person.signed_on += away
    _reschedule(universe, captain)


def _reschedule(universe: Universe, captain: Captain) -> None:
    bills.reschedule(universe, captain.id)
    consumption.recount_aboard(universe, Ship.get_by_id(captain.ship_id))
