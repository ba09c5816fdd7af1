"""The four careers, heat, and changing career. Rulebook: Career status and naval service."""

from models.careers import Cruise
from models.legal_orders import prisoners_aboard
from models.money import Account, TransactionKind
from models.people import Captain, Career, PersonPlace, ServiceTerms, people_of
from models.ships import ISSUED_TITLES, Ship, Title, fleet_of, lots_aboard
from sim.careers import commissions, cruises
from sim.core.facts import Notice, Refusal
from sim.core.units import Credits
from sim.core.universe import Universe
from sim.estate import fleet, ship_sales, starters
from sim.estate.history import record
from sim.law import warrants
from sim.law.warrants import Accusation
from sim.money import journal
from sim.ships import berth
from sim.ships.fitting import obligations
from sim.worlds.polities import polity_of

INTERCEPTION_HEAT, MUTINY_HEAT = 10, 50
LEAST_PRIVATEER_LAW = 4
_LENT_TO = {Career.NAVY: Title.INSTITUTION_OWNED, Career.PRIVATEER: Title.SPONSOR_OWNED}


class SameCareer(Refusal):
    career: str


class WantedHere(Refusal):
    warrant: str


class NoIssuedCommand(Refusal):
    pass


class NeedsPrivateVessel(Refusal):
    pass


class NoLettersOfMarque(Refusal):
    law: int


class CareerChanged(Notice):
    career: str


class TurnedPirate(Notice):
    vessel: str


def turn_outlaw(universe: Universe, ship: Ship, vessel: str, value: Credits) -> None:
    """Add heat and a warrant for an unlawful armed interception, and make a trader a pirate."""
    captain = Captain.get_by_id(ship.captain_id)
    captain.heat += INTERCEPTION_HEAT
    warrants.accuse(universe, ship, warrants.interception(value, vessel))
    if captain.career is Career.TRADER:
        captain.career, captain.career_revision = Career.PIRATE, captain.career_revision + 1
        record(universe, captain.id, TurnedPirate(vessel))


def check_unwanted(universe: Universe, ship: Ship) -> None:
    for warrant in warrants.in_force(universe, ship.captain_id, berth.docked_at(ship).id):
        raise WantedHere(warrant.id)


def is_mutiny(ship: Ship, to: Career) -> bool:
    return to is Career.PIRATE and ship.title is Title.INSTITUTION_OWNED


def mutiny(ship: Ship) -> Accusation:
    return Accusation("mutiny and theft", ship.price, complainant="the navy")


def quote_change(universe: Universe, ship: Ship, to: Career) -> list[Ship]:
    """Check a change of career, and return the lent ships that would go back to their owners."""
    captain, here = Captain.get_by_id(ship.captain_id), berth.docked_at(ship)
    fleet.check_captain(captain.id)
    if to is captain.career:
        raise SameCareer(to)
    if to is Career.NAVY and ship.title is not Title.INSTITUTION_OWNED:
        raise NoIssuedCommand
    barred = {
        Career.TRADER: ISSUED_TITLES,
        Career.PRIVATEER: (Title.INSTITUTION_OWNED, Title.STOLEN_REGISTRY),
    }
    if ship.title in barred.get(to, ()):
        raise NeedsPrivateVessel
    if to is Career.PRIVATEER and (
        polity_of(here.id) is None or here.profile.law < LEAST_PRIVATEER_LAW
    ):
        raise NoLettersOfMarque(LEAST_PRIVATEER_LAW)
    if to in (Career.NAVY, Career.PRIVATEER):
        check_unwanted(universe, ship)
    # A stolen ship goes back too, or one mutiny after another would gather a fleet.
    others = (each for each in fleet_of(captain.id) if each is not ship)
    lent = [s for s in others if s.title in ISSUED_TITLES and s.title is not _LENT_TO.get(to)]
    for each in lent:
        check_empty(each)
        if any(p.place is PersonPlace.ABOARD for p in fleet.crew_for(each, Title.OWNED_CLEAR)):
            raise ship_sales.StillCrewed(each.name)
    return lent


def check_empty(ship: Ship) -> None:
    if lots_aboard(ship.id) or obligations(ship) or prisoners_aboard(ship.id):
        raise ship_sales.StillCommitted(ship.name)


def change(universe: Universe, ship: Ship, to: Career) -> None:
    for lent in quote_change(universe, ship, to):
        ship_sales.remove_from_fleet(universe, lent)
    if is_mutiny(ship, to):
        _steal(universe, ship)
    enter(universe, Captain.get_by_id(ship.captain_id), to)


def enter(universe: Universe, captain: Captain, career: Career) -> None:
    """Start a career, with no checks, and end any commission or cruise."""
    commissions.give_up(universe, captain.id)
    if cruise := Cruise.find(captain.id):
        cruises.end(universe, cruise)
    captain.career, captain.career_revision = career, captain.career_revision + 1
    record(universe, captain.id, CareerChanged(career))


def _steal(universe: Universe, ship: Ship) -> None:
    """Make a naval ship a stolen one: stop its credit, put its crew on pay and file a warrant."""
    credit = journal.funds_for(ship).restricted
    journal.post(
        universe,
        ship,
        Account.RESTRICTED,
        kind=TransactionKind.ALLOWANCE,
        amount=-credit,
        memo="mutiny",
    )
    ship.title = Title.STOLEN_REGISTRY
    for person in people_of(ship.captain_id):
        if person.terms is ServiceTerms.SUPPLIED:
            person.terms, person.salary = ServiceTerms.SALARIED, starters.SALARY_PER_POSITION
            person.signed_on = universe.now
    Captain.get_by_id(ship.captain_id).heat += MUTINY_HEAT
    warrants.accuse(universe, ship, mutiny(ship))
