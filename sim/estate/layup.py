"""House rule: a docked captain can stop the books, with no bills and no new income."""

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
    """Nothing may be running that the free days would pay for."""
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
    _restart(universe, captain)


def end(universe: Universe, captain: Captain) -> None:
    """Every date moves on by the length of the lay-up."""
    assert captain.laid_up_at is not None
    away, captain.laid_up_at = universe.now - captain.laid_up_at, None
    captain.payday += away
    for ship in fleet_of(captain.id):
        if ship.standing is ShipState.IN_SERVICE:
            ship.upkeep_due += away
            ship.installment_due += away
            ship.berthed_at += away
    for person in people_of(captain.id):
        person.signed_on += away
    _restart(universe, captain)


def _restart(universe: Universe, captain: Captain) -> None:
    bills.reschedule(universe, captain.id)
    consumption.muster(universe, Ship.get_by_id(captain.ship_id))
