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
from sim.flight_plans.filed import current_step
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


def notify_if_connected(universe: Universe, captain_id: int, notice: Notice) -> None:
    """Show a notice to the captain if they are connected, without storing it."""
    universe.outbox.append(Posted(captain_id, cursor=0, time=universe.now, report=notice.report()))


def orders_of(ship: Ship) -> Orders:
    """Return the standing orders in force: the plan's while it has a step, or else the ship's."""
    plan = FlightPlan.get_by_id(ship.id)
    return plan.orders if current_step(plan) else ship.orders


def begin(
    universe: Universe,
    ship: Ship,
    meeting: Meeting,
    contact: Contact,
    *,
    purpose: Purpose = Purpose.HAIL,
    timed: bool = True,
    orders: Orders | None = None,
) -> Encounter:
    """Stop the ship for an encounter, in place of any that it is already in.

    A `timed` encounter moves on after one turn. Any other waits for the captain.
    """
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
    """Schedule the encounter's next turn."""
    encounter.due = universe.now + KILOSECOND
    events.schedule(universe, EncounterDue(encounter.id), encounter.due)


def leave(ship: Ship) -> None:
    """Delete the ship's encounter, if any, and clear its peril.

    The caller must then start another peril, or have the pilot carry on.
    """
    if encounter := Encounter.find(ship.id):
        events.cancel(EncounterDue, ship.id)
        encounter.delete_instance()
    ship.peril = Peril.NONE


def end(universe: Universe, ship: Ship) -> None:
    """End the encounter and fly on. If the ship is left holding, start any field repairs."""
    leave(ship)
    pilot.resume_after_peril(universe, ship)
    if ship.phase is Phase.HOLDING and ship.peril is Peril.NONE and not jobs.job_of(ship):
        with suppress(Refusal):
            repair.next_attempt(universe, ship)
            repair.begin_recovery(universe, ship)
            pilot.resume_once_mended(universe, ship)


def is_facing(ship_id: int, other: Ship) -> bool:
    """Return whether a ship is in an encounter with `other`."""
    encounter = Encounter.find(ship_id)
    return encounter is not None and encounter.contact.ship_id == other.id


def is_still_there(ship: Ship, encounter: Encounter, now: Seconds) -> bool:
    """Return whether the other vessel is still available for the encounter."""
    contact = encounter.contact
    if not contact.ship_id:
        return RemovedVessel.find(contact.code) is None
    if encounter.purpose in (Purpose.DEMAND, Purpose.ARREST):
        return is_facing(contact.ship_id, ship)
    if encounter.meeting is Meeting.INTERCEPT:  # a hail or a sensor pass, with speeds matched
        return bool(Ship.get_by_id(contact.ship_id).system_id == ship.system_id)
    return scan.is_alongside(ship, contact, now)
