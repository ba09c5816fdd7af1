"""Holding a ship in an encounter, and letting it go."""

from contextlib import suppress

from models.encounters import Contact, Encounter, Meeting, Purpose, RemovedVessel
from models.flight import Orders
from models.ships import FlightPlan, Peril, Phase, Ship
from sim.core import events
from sim.core.facts import Notice, Refusal
from sim.core.units import KILOSECOND, Seconds
from sim.core.universe import Posted, Universe
from sim.encounters import scan
from sim.flight_plans import pilot
from sim.flight_plans.filed import step_in_hand
from sim.players.notices import notify
from sim.yards import jobs, repair


class EncounterDue(events.Event, frozen=True, tag="encounter_due"):
    pass


class Challenged(Notice):
    vessel: str
    meeting: str
    due_at: Seconds


class AwaitsResponse(Notice):
    vessel: str
    meeting: str


def mention(universe: Universe, captain_id: int, notice: Notice) -> None:
    """Show it to whoever is connected, and keep no record."""
    universe.outbox.append(Posted(captain_id, 0, universe.now, notice.report()))


def orders_of(ship: Ship) -> Orders:
    plan = FlightPlan.get_by_id(ship.id)
    return plan.orders if step_in_hand(plan) else ship.orders


def begin(
    universe: Universe,
    ship: Ship,
    meeting: Meeting,
    contact: Contact,
    purpose: Purpose = Purpose.HAIL,
    timed: bool = True,
    orders: Orders | None = None,
) -> Encounter:
    leave(ship)
    pilot.suspend(universe, ship, Peril.ENCOUNTER)
    orders = orders or orders_of(ship)
    encounter = Encounter.create(
        id=ship.id, meeting=meeting, contact=contact, purpose=purpose, due=None, orders=orders
    )
    if timed:
        queue(universe, encounter)
    if meeting is not Meeting.INTERCEPT:
        challenge = Challenged(contact.name, meeting, universe.now + KILOSECOND)
        notify(
            universe, ship.captain_id, challenge if timed else AwaitsResponse(contact.name, meeting)
        )
    return encounter


def queue(universe: Universe, encounter: Encounter) -> None:
    encounter.due = universe.now + KILOSECOND
    events.schedule(universe, EncounterDue(encounter.id), encounter.due)


def leave(ship: Ship) -> None:
    """The caller then starts another peril, or has the pilot carry on."""
    if encounter := Encounter.find(ship.id):
        events.cancel(EncounterDue, ship.id)
        encounter.delete_instance()
    ship.peril = Peril.NONE


def end(universe: Universe, ship: Ship) -> None:
    """Fly on or, if the ship has nowhere to go or cannot, start to mend it."""
    leave(ship)
    pilot.carry_on(universe, ship)
    if ship.phase is Phase.HOLDING and ship.peril is Peril.NONE and not jobs.job_of(ship):
        with suppress(Refusal):
            repair.next_attempt(universe, ship)
            repair.begin_recovery(universe, ship)
            pilot.resume_once_mended(universe, ship)


def is_facing(ship_id: int, other: Ship) -> bool:
    encounter = Encounter.find(ship_id)
    return encounter is not None and encounter.contact.ship_id == other.id


def is_still_there(ship: Ship, encounter: Encounter, now: Seconds) -> bool:
    contact = encounter.contact
    if not contact.ship_id:
        return RemovedVessel.find(contact.code) is None
    if encounter.purpose in (Purpose.DEMAND, Purpose.ARREST):
        return is_facing(contact.ship_id, ship)
    if encounter.meeting is Meeting.INTERCEPT:  # a hail or a sensor pass, with speeds matched
        return bool(Ship.get_by_id(contact.ship_id).system_id == ship.system_id)
    return scan.is_alongside(ship, contact, now)
