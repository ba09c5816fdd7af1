"""Being issued a warship, which is also how a captain joins the navy."""

from collections import Counter

from models.money import Account, TransactionKind
from models.people import Captain, Career, people_aboard
from models.ships import Ship, Title
from sim.careers import status
from sim.core.facts import Notice, Refusal
from sim.core.universe import Universe
from sim.crew import roster
from sim.estate import creation, fleet, navy, ship_sales, starters
from sim.estate.history import record
from sim.money import journal
from sim.ships import berth, consumption
from sim.ships.catalogue import CatalogueShip, ShipLine, all_ships
from sim.ships.fitting import fitting
from sim.ships.names import vessel_name
from sim.trade.cargo import NoAuthority
from sim.worlds.polities import polity_of
from sim.yards import jobs


class NoAdmiralty(Refusal):
    pass


class BeyondGrade(Refusal):
    grade: str
    most_tons: int


class NotLarger(Refusal):
    hull_tons: int


class NotAWarship(Refusal):
    pass


class LeaveFromIssuedShip(Refusal):
    ship: str


class NotAcceptable(Refusal):
    career: str


class Appointed(Notice):
    ship: str
    ship_class: str


def open_to(captain: Captain) -> list[CatalogueShip]:
    """Return the Jump-capable warships that the captain's grade may command."""
    most = navy.GRADES[captain.grade].command_max_tons
    warships = (each for each in all_ships() if each.line is ShipLine.WARSHIP and each.spec.jump)
    return [each for each in warships if most is None or each.spec.hull_tons <= most]


def quote(universe: Universe, ship: Ship, wanted: CatalogueShip) -> fleet.Hull:
    """Check that the captain may be issued this warship, and return its hull."""
    captain = Captain.get_by_id(ship.captain_id)
    grade = navy.GRADES[captain.grade]
    fleet.check_captain(captain.id)
    if not berth.port_of(ship).authority:
        raise NoAuthority
    if polity_of(berth.docked_at(ship).id) is None:
        raise NoAdmiralty
    if captain.career in (Career.PIRATE, Career.PRIVATEER):
        raise NotAcceptable(captain.career)
    status.check_unwanted(universe, ship)
    if wanted.line is not ShipLine.WARSHIP or not wanted.spec.jump:
        raise NotAWarship
    if wanted not in open_to(captain):
        raise BeyondGrade(grade.name, grade.command_max_tons or 0)
    if (issued := navy.issued_command(captain)) is None:
        fleet.check_room(captain.id)
    elif issued is not ship:
        raise LeaveFromIssuedShip(issued.name)
    else:
        status.check_empty(ship)
        jobs.check_free_to_leave(ship)
        if wanted.spec.hull_tons <= fitting(ship).hull_tons:
            raise NotLarger(fitting(ship).hull_tons)
        if (
            aboard := sum(p.strength for p in fleet.crew_for(ship, ship.title))
        ) > wanted.spec.crew_places:
            raise roster.NoQuarters(wanted.name, aboard, wanted.spec.crew_places)
    name = vessel_name(universe.stream("ship name", captain.id, captain.ships))
    return fleet.Hull(
        name, wanted.name, wanted.design, wanted.spec.price_credits, Title.INSTITUTION_OWNED
    )


def appoint(universe: Universe, old: Ship, hull: fleet.Hull) -> None:
    """Issue a warship, fill out its crew and put the captain in command.

    A serving captain brings the crew and gives up the old ship. Anyone else leaves their crew with
    their own ship.
    """
    captain = Captain.get_by_id(old.captain_id)
    serving, credit = navy.issued_command(captain) is old, journal.funds_for(old).restricted
    ship = fleet.add_ship(universe, captain, hull, berth.docked_at(old).id)
    fleet.deliver(universe, ship)
    fleet.take_command(
        universe, ship, people_aboard(old.id) if serving else [fleet.check_captain(captain.id)]
    )
    lacking = Counter(starters.split_positions(fitting(ship))[1])
    for person in people_aboard(ship.id):
        if person.id != captain.person_id:
            lacking[person.role] -= person.strength
    dice = universe.stream("crew names", captain.id, ship.number)
    for recruit in creation.recruits(dice, +lacking, names={}, courses={}):
        if recruit.positions <= roster.free_places(ship):
            roster.sign_on(universe, ship, recruit, starters.CONTRACTS[Career.NAVY])
    consumption.recount_aboard(universe, ship)
    if serving:
        ship_sales.remove_from_fleet(universe, old)
        journal.post(
            universe,
            ship,
            Account.RESTRICTED,
            kind=TransactionKind.ALLOWANCE,
            amount=credit,
            memo=ship.name,
        )
    elif captain.career is not Career.NAVY:
        # Naval credit comes only on payday, or joining and leaving would refill it at will.
        status.enter(universe, captain, Career.NAVY)
    record(universe, captain.id, Appointed(ship.name, hull.class_name))
