"""Leave, recall and discharge. Rulebook: Watches, condition, and morale."""

from models.money import Account, TransactionKind
from models.people import OUT_OF_SERVICE, Person, PersonPlace
from models.ships import Ship
from sim.core import events
from sim.core.facts import Notice, Refusal
from sim.core.units import Credits, Seconds
from sim.core.universe import Universe
from sim.crew import payroll, roster
from sim.money import journal
from sim.people import health, morale
from sim.players.notices import notify
from sim.ships import consumption
from sim.worlds import atlas

LONGEST_BOOKING_DAYS = 30


class BookingEnds(events.Event, frozen=True, tag="booking_ends"):
    """The end of a person's leave or stay in hospital."""


class NotAshore(Refusal):
    name: str


class InSurgery(Refusal):
    name: str
    ready_at: Seconds


class Rejoined(Notice):
    name: str
    ship: str


class WaitsAshore(Notice):
    name: str
    system: str


def check_leave(flagship: Ship, person: Person) -> None:
    roster.check_not_captain(person)
    check_booking(flagship, person)


def check_booking(flagship: Ship, person: Person) -> None:
    roster.check_shared_facility(flagship, person)
    if person.place not in (PersonPlace.ABOARD, PersonPlace.ASHORE):
        raise roster.NotAboard(person.name)


def go_ashore(universe: Universe, person: Person, place: PersonPlace, until: Seconds) -> None:
    person.ashore_id = roster.system_of(person)
    person.place, person.booked_until = place, until
    health.feed(person)
    if place is not PersonPlace.SURGERY:
        events.schedule(universe, BookingEnds(person.id), until)
    consumption.recount_aboard(universe, Ship.get_by_id(person.ship_id))


def check_recall(flagship: Ship, person: Person) -> None:
    roster.check_shared_facility(flagship, person)
    _check_not_in_surgery(person)
    if person.place is PersonPlace.ABOARD:
        raise NotAshore(person.name)
    ship = Ship.get_by_id(person.ship_id)
    roster.check_alongside(flagship, ship)
    if person.place is PersonPlace.ASHORE:  # they would have rejoined, had there been room
        raise roster.NoQuarters(ship.name, person.strength, roster.free_places(ship))


def recall(universe: Universe, person: Person) -> None:
    if person.place is PersonPlace.LEAVE:
        morale.shift(person, morale.RECALLED_EARLY)
    end_booking(universe, person)


def complete_booking(universe: Universe, person: Person) -> None:
    """End a booking that has run its course, and tell the captain. Leave raises morale."""
    if person.place is PersonPlace.LEAVE:
        carouses = universe.rules.house_rules and "carouse" in person.skills
        morale.shift(person, morale.LEAVE_COMPLETED + (morale.CAROUSING if carouses else 0))
    port = atlas.system(person.ashore_id or atlas.SOL).name
    end_booking(universe, person)
    if person.place is PersonPlace.ABOARD:
        ship = Ship.get_by_id(person.ship_id)
        notify(universe, person.captain_id, Rejoined(person.name, ship.name))
    elif person.place is PersonPlace.ASHORE and person.left_day is None:
        notify(universe, person.captain_id, WaitsAshore(person.name, port))


def end_booking(universe: Universe, person: Person) -> None:
    """Release the unspent money held for care, and put the person aboard if their ship is here."""
    ship, accounts = Ship.get_by_id(person.ship_id), (Account.RESERVED, Account.LIQUID)
    journal.move(
        universe,
        ship,
        accounts,
        kind=TransactionKind.RELEASE,
        amount=person.care_hold,
        memo=person.name,
    )
    person.care_hold, person.booked_until = 0, None
    events.cancel(BookingEnds, person.id)
    if person.place not in OUT_OF_SERVICE and person.place is not PersonPlace.ABOARD:
        roster.rejoin(person)
    consumption.recount_aboard(universe, ship)


@events.on_event(BookingEnds)
def _booking_ends(universe: Universe, event: BookingEnds) -> None:
    person = Person.get_by_id(event.subject)
    if person.left_day is None:
        complete_booking(universe, person)


def quote_discharge(flagship: Ship, person: Person, now: Seconds) -> tuple[Credits, Credits]:
    """Return what a person is owed on discharge, and how much of it can be paid now."""
    roster.check_not_captain(person)
    roster.check_shared_facility(flagship, person)
    _check_not_in_surgery(person)
    owed = person.arrears + payroll.earned(person, now)
    return owed, payroll.payable(person.captain_id, [person], [owed])[0]


def discharge(universe: Universe, person: Person, paid: Credits = 0) -> None:
    roster.end_service(universe, person)
    payroll.pay_arrears(universe, [person], [paid])
    end_booking(universe, person)


def _check_not_in_surgery(person: Person) -> None:
    if person.place is PersonPlace.SURGERY:
        raise InSurgery(person.name, person.booked_until or 0)
