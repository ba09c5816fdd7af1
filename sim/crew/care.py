"""First aid, surgery and inpatient care. Rulebook: Watches, condition, and morale."""

from contextlib import suppress

from msgspec import Struct

from models.money import Account, TransactionKind
from models.people import Captain, Person, PersonPlace, people_aboard
from models.ships import Phase, Ship
from sim.core import events
from sim.core.facts import Notice, Refusal
from sim.core.resolution import roll_task
from sim.core.units import DAY, HOUR, Credits, Seconds
from sim.core.universe import Universe
from sim.crew import roster, shore
from sim.money import journal
from sim.money.journal import Charge
from sim.people import daily_check, health
from sim.people.duty import Assignment, NobodyFit, in_emergency
from sim.players.notices import notify, record_roll
from sim.ships import berth, consumption, equipment
from sim.ships.fitting import fitting
from sim.worlds import atlas

CREDITS_PER_POINT = 5000
SURGERY_RATING = 3
SURGERY_EQUIPMENT_DM = 1
_EQUIPMENT = {"equipment": SURGERY_EQUIPMENT_DM}
PORT_SURGEON = Assignment("the port's surgeon", {"Medicine": SURGERY_RATING - 1} | _EQUIPMENT)


class Unhurt(Refusal):
    name: str


class TooLateForAid(Refusal):
    name: str


class Unfed(Refusal):
    name: str


class NotSeriouslyWounded(Refusal):
    name: str


class NoHospital(Refusal):
    rating: int


class TheaterBusy(Refusal):
    ready_at: Seconds


class AidGiven(Notice):
    medic: str
    name: str
    points: int


class SurgeryWorked(Notice):
    name: str
    points: int
    fee_credits: Credits


class SurgeryFailed(Notice):
    name: str
    damage: int


class SurgeryEnds(events.Event, frozen=True, tag="surgery_ends"):
    surgeon: str
    modifiers: dict[str, int]


class SurgeryAboardEnds(events.Event, frozen=True, tag="surgery_aboard_ends"):
    surgeon: str
    modifiers: dict[str, int]


class CareQuote(Struct, frozen=True):
    most: Credits
    """The fee for every point lost, or for as many as the funds will cover."""
    hold: Credits
    """The part of that fee which is reserved from cash."""


def medic_for(universe: Universe, flagship: Ship, person: Person) -> Assignment:
    """Return who would give a person first aid, or refuse if it cannot be given."""
    if person.ship_id != flagship.id or person.place is not PersonPlace.ABOARD:
        raise roster.NotAboard(person.name)
    _check_hurt(person)
    since = person.untended_since
    if since is None or universe.now - since > health.FIRST_AID_WINDOW:
        raise TooLateForAid(person.name)
    if not health.healable_points(person):
        raise Unfed(person.name)
    medic = in_emergency(people_aboard(flagship.id), "EDU", "medicine")
    return Assignment(medic.name, medic.modifiers | equipment.first_aid_dms(universe, flagship))


def give_first_aid(universe: Universe, person: Person, medic: Assignment) -> None:
    aid = roll_task(universe.dice("first aid", person.id), medic.modifiers)
    record_roll(universe, person.captain_id, "first_aid", medic.name, aid)
    delay = universe.now - (person.untended_since or 0)
    points = health.heal(person, health.first_aid_points(aid.effect, delay), closing=False)
    person.untended_since = None
    daily_check.schedule_daily_check(universe, person.captain_id)
    notify(universe, person.captain_id, AidGiven(medic.name, person.name, points))


def quote_hospital(flagship: Ship, person: Person, rating: int = 1) -> CareQuote:
    shore.check_booking(flagship, person)
    _check_hurt(person)
    if berth.port_of(flagship).medical < rating:
        raise NoHospital(rating)
    funds = journal.funds_for(Ship.get_by_id(person.ship_id))
    funds.after(Charge(TransactionKind.MEDICAL, CREDITS_PER_POINT))
    affordable = funds.available(TransactionKind.MEDICAL) // CREDITS_PER_POINT
    most = CREDITS_PER_POINT * min(health.points_lost(person), affordable)
    return CareQuote(most, max(0, most - funds.restricted))


def admit(universe: Universe, person: Person, quote: CareQuote, days: int) -> None:
    _reserve(universe, person, quote)
    # The extra second keeps a stay that begins at midnight from ending before its last day.
    shore.go_ashore(universe, person, PersonPlace.HOSPITAL, universe.now + days * DAY + 1)


def treat_for_a_day(universe: Universe, person: Person) -> bool:
    """Give a day's hospital care, and return whether another is needed and can be paid for."""
    rating = atlas.port(person.ashore_id or atlas.SOL).medical
    _treat(universe, person, health.facility_recovery(health.endurance_dm(person), rating))
    return health.is_hurt(person) and _budget(person) >= CREDITS_PER_POINT


def quote_surgery(flagship: Ship, person: Person) -> tuple[CareQuote, Assignment]:
    """Return the cost of surgery and the surgeon: the port's, unless someone aboard is better."""
    quote = quote_hospital(flagship, person, SURGERY_RATING)
    if not health.is_operable(person):
        raise NotSeriouslyWounded(person.name)
    with suppress(NobodyFit):
        if (ours := _own_surgeon(flagship, person)).dm > PORT_SURGEON.dm:
            return quote, ours
    return quote, PORT_SURGEON


def _own_surgeon(flagship: Ship, patient: Person) -> Assignment:
    others = (each for each in people_aboard(flagship.id) if each is not patient)
    medic = in_emergency(others, "EDU", "medicine")
    return Assignment(medic.name, medic.modifiers | _EQUIPMENT)


def surgery_aboard_ends(person: Person) -> Seconds | None:
    return events.due_time(SurgeryAboardEnds, person.id)


def surgeon_aboard(flagship: Ship, person: Person) -> Assignment | None:
    """Return who would operate in the ship's own theater, or None if it is left to a port.

    A port operates only if the ship has no theater, or the port's surgeon is the better.
    """
    theaters = fitting(flagship).count_of(equipment.OPERATING_THEATER)
    if not theaters or person not in people_aboard(flagship.id):
        return None
    if ends := surgery_aboard_ends(person):
        raise shore.InSurgery(person.name, ends)
    _check_hurt(person)
    if not health.is_operable(person):
        raise NotSeriouslyWounded(person.name)
    docked = flagship.phase is Phase.DOCKED
    at_hospital = docked and berth.port_of(flagship).medical >= SURGERY_RATING
    busy = [ends for each in people_aboard(flagship.id) if (ends := surgery_aboard_ends(each))]
    try:
        surgeon = _own_surgeon(flagship, person)
        if len(busy) >= theaters:
            raise TheaterBusy(min(busy))
    except NobodyFit, TheaterBusy:
        if at_hospital:
            return None
        raise
    return None if at_hospital and surgeon.dm < PORT_SURGEON.dm else surgeon


def begin_surgery_aboard(universe: Universe, person: Person, surgeon: Assignment) -> None:
    ends = universe.now + universe.dice("surgery time", person.id).time(HOUR)
    events.schedule(universe, SurgeryAboardEnds(person.id, surgeon.name, surgeon.modifiers), ends)


@events.on_event(SurgeryAboardEnds)
def _end_surgery_aboard(universe: Universe, event: SurgeryAboardEnds) -> None:
    person = Person.get_by_id(event.subject)
    ship = Ship.get_by_id(person.ship_id)
    # Meanwhile the patient may have died, gone ashore or been left behind.
    if person.place is not PersonPlace.ABOARD or person.left_day is not None:
        return
    if (points := _roll_surgery(universe, person, Assignment(event.surgeon, event.modifiers))) > 0:
        worked = SurgeryWorked(person.name, health.heal(person, points), fee_credits=0)
        notify(universe, person.captain_id, worked)
    consumption.recount_aboard(universe, ship)


def begin_surgery(
    universe: Universe, person: Person, quote: CareQuote, surgeon: Assignment
) -> None:
    _reserve(universe, person, quote)
    ends = universe.now + universe.dice("surgery time", person.id).time(HOUR)
    shore.go_ashore(universe, person, PersonPlace.SURGERY, ends)
    events.schedule(universe, SurgeryEnds(person.id, surgeon.name, surgeon.modifiers), ends)


@events.on_event(SurgeryEnds)
def _end_surgery(universe: Universe, event: SurgeryEnds) -> None:
    person = Person.get_by_id(event.subject)
    if person.place is not PersonPlace.SURGERY or person.left_day is not None:
        return
    flagship = Ship.get_by_id(Captain.get_by_id(person.captain_id).ship_id)
    # A ship that has left took its medic with it.
    stayed = flagship.phase is Phase.DOCKED
    surgeon = Assignment(event.surgeon, event.modifiers) if stayed else PORT_SURGEON
    operate(universe, person, surgeon)


def operate(universe: Universe, person: Person, surgeon: Assignment) -> None:
    if (points := _roll_surgery(universe, person, surgeon)) > 0:
        points = _treat(universe, person, points)
        fee = points * CREDITS_PER_POINT
        notify(universe, person.captain_id, SurgeryWorked(person.name, points, fee))
    shore.end_booking(universe, person)


def _roll_surgery(universe: Universe, person: Person, surgeon: Assignment) -> int:
    """Roll an operation, and return the points that it may restore. A failure does its damage."""
    operation = roll_task(universe.dice("surgery", person.id), surgeon.modifiers)
    record_roll(universe, person.captain_id, "surgery", surgeon.name, operation)
    points = health.surgery_points(operation.effect)
    if not operation.succeeded:
        notify(universe, person.captain_id, SurgeryFailed(person.name, -points))
        health.injure(universe, person, -points)
    return points


def _check_hurt(person: Person) -> None:
    if not health.is_hurt(person):
        raise Unhurt(person.name)


def _reserve(universe: Universe, person: Person, quote: CareQuote) -> None:
    ship, accounts = Ship.get_by_id(person.ship_id), (Account.LIQUID, Account.RESERVED)
    journal.move(
        universe, ship, accounts, kind=TransactionKind.HOLD, amount=quote.hold, memo=person.name
    )
    person.care_hold = quote.hold


def _budget(person: Person) -> Credits:
    return int(person.care_hold + journal.funds_for(Ship.get_by_id(person.ship_id)).restricted)


def _treat(universe: Universe, person: Person, points: int) -> int:
    """Restore what the budget allows, and pay for what was restored."""
    ship = Ship.get_by_id(person.ship_id)
    restored = health.heal(person, min(points, _budget(person) // CREDITS_PER_POINT))
    fee = restored * CREDITS_PER_POINT
    drawn = min(fee, journal.funds_for(ship).restricted)
    journal.pay(universe, ship, Charge(TransactionKind.MEDICAL, drawn), person.name)
    journal.post(
        universe,
        ship,
        Account.RESERVED,
        kind=TransactionKind.MEDICAL,
        amount=drawn - fee,
        memo=person.name,
    )
    person.care_hold -= fee - drawn
    return restored
