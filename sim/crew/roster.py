"""People joining, changing duties or ships, and leaving.

Rulebook: Watches, condition, and morale.
"""

from collections.abc import Sequence

from msgspec import Struct

from models.people import Captain, Person, PersonPlace, ServiceTerms, people_aboard
from models.ships import Phase, Ship, ShipState, Title
from sim.core import events
from sim.core.facts import Refusal
from sim.core.units import Credits
from sim.core.universe import Universe
from sim.crew import payroll
from sim.people import daily_check, training
from sim.people.traits import STARTING_RECORDS
from sim.ships import berth, consumption
from sim.ships.fitting import crew_quartered, fitting, free_berths, obligations, prisoners_quartered
from sim.worlds import atlas

MOST_PEOPLE = 200
"""The most named people that one captain can employ."""


class NoFacility(Refusal):
    pass


class Elsewhere(Refusal):
    name: str
    system: str


class NotAboard(Refusal):
    name: str


class NotForCaptain(Refusal):
    pass


class NoQuarters(Refusal):
    ship: str
    needed: int
    free: int


class NavyCrew(Refusal):
    name: str


class Undelivered(Refusal):
    ship: str


class AlreadyAboard(Refusal):
    name: str
    ship: str


class TooManyPeople(Refusal):
    most: int


class Recruit(Struct, frozen=True):
    name: str
    role: str
    positions: int
    characteristics: dict[str, int]
    skills: dict[str, int]
    course: str | None


class Contract(Struct, frozen=True):
    origin: str
    """The key of the person's row in `STARTING_RECORDS`."""
    terms: ServiceTerms
    salary: Credits = 0
    prize_share_percent: int = 0


def sign_on(universe: Universe, ship: Ship, recruit: Recruit, contract: Contract) -> Person:
    """Add a recruit to a ship's crew. Call `consumption.recount_aboard` afterwards."""
    record, captain = STARTING_RECORDS[contract.origin], Captain.get_by_id(ship.captain_id)
    captain.people += 1
    person = Person.create(
        captain_id=captain.id,
        number=captain.people,
        ship_id=ship.id,
        name=recruit.name,
        role=recruit.role,
        duties=(recruit.role,),
        strength=recruit.positions,
        complement=recruit.positions,
        characteristics=recruit.characteristics,
        skills=recruit.skills,
        terms=contract.terms,
        signed_on=universe.now,
        salary=contract.salary,
        prize_share_percent=contract.prize_share_percent,
        morale=record.morale,
        loyalty=record.loyalty,
        risk_tolerance=record.risk_tolerance,
    )
    if recruit.course:
        training.begin_course(universe, person, recruit.course)
    return person


def system_of(person: Person) -> int | None:
    aboard = person.place is PersonPlace.ABOARD
    system_id: int | None = Ship.get_by_id(person.ship_id).system_id if aboard else person.ashore_id
    return system_id


def check_in_contact(person: Person) -> None:
    """Refuse if the person was left behind in another system."""
    if person.left_day is not None:
        raise Elsewhere(person.name, atlas.system(system_of(person) or atlas.SOL).name)


def check_shared_facility(flagship: Ship, person: Person) -> None:
    """Refuse unless the flagship is at a port with berths, and the person is in contact."""
    if not berth.port_of(flagship).has_berth:
        raise NoFacility
    check_in_contact(person)


def check_not_captain(person: Person) -> None:
    if person.terms is ServiceTerms.CAPTAIN:
        raise NotForCaptain


def free_places(ship: Ship) -> int:
    """Return how many more crew a ship can house. Cabins promised to passengers are not free."""
    free = max(0, fitting(ship).crew_places - crew_quartered(ship) - prisoners_quartered(ship)[1])
    if free and any(task.passengers for task in obligations(ship)):
        return next((n for n in range(free, 0, -1) if min(free_berths(ship, n).values()) >= 0), 0)
    return free


def check_quarters(ship: Ship, positions: int) -> None:
    if positions > (free := free_places(ship)):
        raise NoQuarters(ship.name, positions, free)


def check_delivered(ship: Ship) -> None:
    if ship.standing is ShipState.BUILDING:
        raise Undelivered(ship.name)


def check_alongside(flagship: Ship, other: Ship) -> None:
    """Refuse unless the other ship has been delivered and is in the flagship's port."""
    check_delivered(other)
    if other.system_id != berth.docked_at(flagship).id:
        raise Elsewhere(other.name, atlas.system(other.system_id or atlas.SOL).name)


def check_assignment(flagship: Ship, person: Person) -> None:
    """Refuse unless a person's duties can be changed now.

    They can be anywhere on the flagship, but on another ship only at a shared port.
    """
    check_in_contact(person)
    if person.ship_id != flagship.id:
        check_shared_facility(flagship, person)
    if person.place is not PersonPlace.ABOARD:
        raise NotAboard(person.name)


def assign(universe: Universe, person: Person, duties: Sequence[str]) -> None:
    """Set a person's duties. With none, they are off watch and at full rest."""
    person.duties = tuple(duties)
    daily_check.schedule_daily_check(universe, person.captain_id)


def check_transfer(flagship: Ship, person: Person, to: Ship) -> None:
    check_not_captain(person)
    check_shared_facility(flagship, person)
    check_alongside(flagship, to)
    if person.ship_id == to.id:
        raise AlreadyAboard(person.name, to.name)
    if person.terms is ServiceTerms.SUPPLIED and to.title is not Title.INSTITUTION_OWNED:
        raise NavyCrew(person.name)
    check_quarters(to, person.strength)


def transfer(universe: Universe, people: Sequence[Person], to: Ship) -> None:
    left = {person.ship_id for person in people}
    for person in people:
        person.ship_id = to.id
        if person.place is PersonPlace.ASHORE and person.left_day is None:
            rejoin(person)
    for ship_id in (*sorted(left), to.id):
        consumption.recount_aboard(universe, Ship.get_by_id(ship_id))


def rejoin(person: Person) -> bool:
    """Put a person aboard if their ship is here and has room, and return whether it was.

    Otherwise they wait ashore. The caller must call `consumption.recount_aboard` afterwards.
    """
    ship = Ship.get_by_id(person.ship_id)
    aboard = sum(each.strength for each in people_aboard(ship.id))
    here = ship.phase is Phase.DOCKED and ship.system_id == person.ashore_id
    # In the days being played out for someone left behind, the flagship was still away.
    away = person.left_day is not None and ship.id == Captain.get_by_id(ship.captain_id).ship_id
    if here and not away and aboard + person.strength <= fitting(ship).crew_places:
        person.place, person.ashore_id = PersonPlace.ABOARD, None
    else:
        person.place = PersonPlace.ASHORE
    return person.place is PersonPlace.ABOARD


def end_service(universe: Universe, person: Person) -> None:
    """End a person's service. The wages that they have earned are still owed."""
    person.arrears += payroll.earned(person, universe.now)
    person.place, person.course = PersonPlace.DEPARTED, None
    events.cancel(training.CourseEnds, person.id)
    consumption.recount_aboard(universe, Ship.get_by_id(person.ship_id))
