"""Adding and removing a captain's ships, and changing command. Rulebook: Finance and title."""

import msgspec
from msgspec import Struct

from models.money import Account, TransactionKind
from models.people import Captain, Person, PersonPlace, ServiceTerms, people_aboard, people_of
from models.ships import FlightPlan, Ship, ShipState, Title, fleet_of
from sim.core import events
from sim.core.facts import Refusal
from sim.core.units import DAY, MONTH, Credits
from sim.core.universe import Universe
from sim.crew import roster
from sim.estate import bills, mortgage
from sim.legal_orders import filing
from sim.money import journal
from sim.ships import berth, consumption, stores
from sim.ships.construction.design import Design
from sim.ships.fitting import fitting
from sim.worlds import atlas
from sim.yards import jobs

MOST_SHIPS = 20


class FleetFull(Refusal):
    most: int


class CaptainDead(Refusal):
    pass


class CaptainAshore(Refusal):
    pass


class AlreadyInCommand(Refusal):
    ship: str


class Hull(Struct, frozen=True):
    """The design and terms of a ship that is about to join a fleet."""

    name: str
    class_name: str
    design: Design
    price: Credits
    title: Title
    debt: Credits = 0
    endurance_refit: bool = False


def check_captain(captain_id: int) -> Person:
    """Return the captain's `Person`, or refuse if they are dead or not aboard."""
    person = Person.get_by_id(Captain.get_by_id(captain_id).person_id)
    if person.place is not PersonPlace.ABOARD:
        raise CaptainDead if person.place is PersonPlace.DEAD else CaptainAshore
    return person


def check_room(captain_id: int) -> None:
    if len(fleet_of(captain_id)) >= MOST_SHIPS:
        raise FleetFull(MOST_SHIPS)


def add_ship(universe: Universe, captain: Captain, hull: Hull, system_id: int) -> Ship:
    """Add a ship and its lien to the fleet. It is not in service until `deliver` is called."""
    captain.ships += 1
    ship = Ship.create(
        captain_id=captain.id,
        number=captain.ships,
        name=hull.name,
        class_name=hull.class_name,
        design=msgspec.json.encode(hull.design).decode(),
        endurance_refit=hull.endurance_refit,
        title=hull.title,
        price=hull.price,
        system_id=system_id,
        position=atlas.system(system_id).position_pc,
    )
    FlightPlan.create(id=ship.id)
    mortgage.change_lien(universe, ship, TransactionKind.FINANCING, hull.debt)
    return ship


def deliver(universe: Universe, ship: Ship) -> None:
    """Fuel, arm and provision a ship, and start its warranty, berth and bills."""
    spec, now = fitting(ship), universe.now
    ship.standing, ship.built_at = ShipState.IN_SERVICE, now
    ship.refined, ship.ammunition = spec.fuel_millitons, spec.ammunition
    ship.provisions = stores.package_person_days(spec)
    ship.fed_day = now // DAY
    ship.settled_at = now
    ship.berthed_at = berth.billing_time(ship.captain_id, now)
    ship.upkeep_due = ship.installment_due = ship.berthed_at + MONTH
    bills.reschedule(universe, ship.captain_id)


def dispose(universe: Universe, ship: Ship) -> None:
    """Remove a ship from the fleet, once its lien is settled and the captain is elsewhere."""
    assert not ship.principal
    ship.standing = ShipState.GONE
    jobs.cancel(ship)
    events.cancel(consumption.LarderEmpty, ship.id)
    filing.lift_impound(universe, ship)
    unspent = journal.funds_for(ship).restricted
    journal.post(
        universe,
        ship,
        Account.RESTRICTED,
        kind=TransactionKind.ALLOWANCE,
        amount=-unspent,
        memo="handed back",
    )


def crew_for(old: Ship, title: Title) -> list[Person]:
    """Return the people of `old` who would follow the captain to a ship with this title.

    People supplied by the navy move only to another naval ship.
    """
    assigned = (person for person in people_of(old.captain_id) if person.ship_id == old.id)
    naval = title is Title.INSTITUTION_OWNED
    return [person for person in assigned if naval or person.terms is not ServiceTerms.SUPPLIED]


def quote_command(flagship: Ship, to: Ship, alone: bool) -> list[Person]:
    """Check a change of flagship, and return who would move, including the captain."""
    captain = check_captain(flagship.captain_id)
    if to is flagship:
        raise AlreadyInCommand(to.name)
    roster.check_alongside(flagship, to)
    roster.check_shared_facility(flagship, captain)
    aboard = people_aboard(flagship.id)
    moving = [captain] if alone else [p for p in crew_for(flagship, to.title) if p in aboard]
    roster.check_quarters(to, sum(person.strength for person in moving))
    return moving


def take_command(universe: Universe, to: Ship, moving: list[Person]) -> None:
    Captain.get_by_id(to.captain_id).ship_id = to.id
    roster.transfer(universe, moving, to)
