"""Answering an encounter, in person or by standing order.

Rulebook: Encounter posture and fallback.
"""

from contextlib import suppress

from models.encounters import Cause, Combatant, Contact, Encounter, Meeting, Purpose
from models.flight import Orders
from models.people import people_aboard
from models.ships import Ship
from sim.careers import cruises
from sim.combat.vessel import Objective
from sim.contacts.standoff import POSTURE_DMS
from sim.core import events
from sim.core.facts import Notice, Refusal
from sim.core.universe import Universe
from sim.encounters import civil, fights, hostile, interception, meetings, scan
from sim.flight_plans.orders import RESPONSES, response_to
from sim.law import warrants
from sim.people import morale
from sim.players.notices import notify

FIGHT, LEAVE, REFUSE = "fight", "leave", "refuse"
ALL = tuple(dict.fromkeys((*(each for own in RESPONSES.values() for each in own), LEAVE, FIGHT)))
RECKLESS_MORALE = -5
_AT_ONCE = "identify", "report", "meet_demand", "surrender", LEAVE
CHALLENGES = Meeting.INSPECTION, Meeting.MILITARY, Meeting.ARREST
_OBJECTIVES = {"flee": Objective.ESCAPE, REFUSE: Objective.ESCAPE, "board": Objective.CAPTURE}


class NotAResponse(Refusal):
    choices: list[str]


class ContactGone(Notice):
    vessel: str


def _ordered_as(meeting: Meeting) -> str:
    """Return the type of encounter whose responses and standing orders apply to this one."""
    return Meeting.MILITARY if meeting is Meeting.ARREST else meeting


def open_to(meeting: Meeting) -> tuple[str, ...]:
    """Return the responses that a type of encounter allows."""
    return (*((LEAVE,) if meeting is Meeting.INTERCEPT else RESPONSES[_ordered_as(meeting)]), FIGHT)


def _own_demand(ship: Ship) -> Encounter | None:
    """Return the encounter if it is the captain's own demand, or else None.

    Whether the demand was lawful was decided when it was made.
    """
    encounter = Encounter.find(ship.id)
    sought = encounter and encounter.meeting is Meeting.INTERCEPT
    return encounter if encounter and sought and encounter.purpose is Purpose.DEMAND else None


def is_crime(universe: Universe, ship: Ship, meeting: Meeting, contact: Contact) -> bool:
    """Return whether fighting would be a new unauthorized armed interception."""
    if meeting is Meeting.HOSTILE or _own_demand(ship):
        return False
    return interception.authority(universe, ship, contact) is None


def check(
    universe: Universe, ship: Ship, meeting: Meeting, contact: Contact, response: str
) -> None:
    if response not in open_to(meeting):
        raise NotAResponse(list(open_to(meeting)))
    if response == FIGHT and meeting is not Meeting.HOSTILE:
        interception.check_within_reach(universe, ship, contact, Purpose.ATTACK)
        if meeting is Meeting.DISTRESS:
            cruises.check_target(ship.captain_id, "rescue")


def standing_response(
    universe: Universe, ship: Ship, meeting: Meeting, contact: Contact, orders: Orders
) -> str:
    """Return the response that standing orders give.

    An Unknown outlook has no percentage, so only an order to always fight applies to it.
    """
    least = orders.fight_at.get(kind := _ordered_as(meeting))
    if least is not None and (scan.outlook(universe, ship, contact).outlook_percent or 0) >= least:
        with suppress(Refusal):
            check(universe, ship, meeting, contact, FIGHT)
            return FIGHT
    return response_to(orders, kind)


def meet(
    universe: Universe,
    ship: Ship,
    meeting: Meeting,
    contact: Contact,
    *,
    orders: Orders,
    held: bool,
) -> None:
    """Begin an encounter at a checkpoint, or settle it at once by standing orders.

    A `held` encounter waits for the captain. Otherwise only a hostile one gives them a turn in
    which to respond.
    """
    if held or meeting is Meeting.HOSTILE:
        encounter = meetings.begin(universe, ship, meeting, contact, timed=not held, orders=orders)
        if meeting is Meeting.HOSTILE:
            encounter.demand_percent = hostile.demand_percent(universe, contact, ship) or 0
    elif (response := standing_response(universe, ship, meeting, contact, orders)) in (
        FIGHT,
        REFUSE,
    ):
        _start_combat(universe, ship, meeting, contact, response)
    else:
        civil.conclude(universe, ship, meeting, contact, response)


def takes_time(response: str) -> bool:
    """Return whether a response that does not open fire takes a turn to carry out."""
    return response not in _AT_ONCE


def opens_fire(encounter: Encounter, response: str) -> bool:
    """Return whether a response starts vessel combat, as fleeing or boarding a player does."""
    duel = bool(encounter.contact.ship_id) and response in POSTURE_DMS
    return duel or response in (FIGHT, REFUSE)


def respond(
    universe: Universe, ship: Ship, encounter: Encounter, response: str, waited: bool = False
) -> None:
    """Carry out a response. One that takes a turn is done at once if the ship has `waited` one."""
    other_id = encounter.contact.ship_id
    _carry_out(universe, ship, encounter, response, waited)
    # Release the other player too, if this response has ended their side of the encounter.
    if other_id and meetings.is_facing(other_id, ship):
        other = Ship.get_by_id(other_id)
        if _has_gone(universe, other, Encounter.get_by_id(other_id)):
            meetings.end(universe, other)


def _carry_out(
    universe: Universe, ship: Ship, encounter: Encounter, response: str, waited: bool
) -> None:
    meeting, contact = encounter.meeting, encounter.contact
    if response == LEAVE or _has_gone(universe, ship, encounter):
        return meetings.end(universe, ship)
    if opens_fire(encounter, response):
        return _start_combat(universe, ship, meeting, contact, response)
    if response == "meet_demand":
        return hostile.meet_demand(universe, ship, encounter)
    if response == "surrender":
        return hostile.give_up(universe, ship, encounter, Cause.SURRENDERED)
    encounter.response = response
    if takes_time(response) and not waited:
        return None if encounter.due else meetings.queue(universe, encounter)
    if meeting is Meeting.HOSTILE:
        return hostile.take_turn(universe, ship, encounter)
    meetings.leave(ship)
    civil.conclude(universe, ship, meeting, contact, response)
    return meetings.end(universe, ship)


def _has_gone(universe: Universe, ship: Ship, encounter: Encounter) -> bool:
    """Return whether the other vessel has gone, and tell the captain if that is unexpected."""
    gone = not meetings.is_still_there(ship, encounter, universe.now)
    challenge = encounter.contact.ship_id and encounter.purpose in (Purpose.DEMAND, Purpose.ARREST)
    answered = challenge and encounter.meeting is Meeting.INTERCEPT
    if gone and not answered:
        notify(universe, ship.captain_id, ContactGone(encounter.contact.name))
    return gone


def _start_combat(
    universe: Universe, ship: Ship, meeting: Meeting, contact: Contact, response: str
) -> None:
    if response == FIGHT:
        _unsettle_crew(universe, ship, contact)
    if meeting in CHALLENGES:
        warrants.accuse(universe, ship, warrants.REFUSAL)
    if demand := _own_demand(ship):
        return interception.attack(universe, ship, contact, demand.lawful, Objective.DEFEAT)
    if meeting is not Meeting.HOSTILE and response != REFUSE:
        return interception.engage(universe, ship, contact, Purpose.ATTACK)
    resists = meeting in CHALLENGES or Encounter.get_by_id(ship.id).lawful
    objective = _OBJECTIVES.get(response, Objective.DEFEAT)
    own = Combatant(scan.contact_of(universe, ship), lawful=not resists, objective=objective)
    other = Combatant(
        contact, lawful=resists, objective=Objective.CAPTURE, arresting=meeting is Meeting.ARREST
    )
    # The lawful side defends, so that it is the one which may call for help.
    attacker, defender = (own, other) if resists else (other, own)
    return fights.start(universe, ship, attacker, defender)


def _unsettle_crew(universe: Universe, ship: Ship, contact: Contact) -> None:
    """Lower the morale of each person for whom the odds are too poor (a house rule)."""
    percent = scan.outlook(universe, ship, contact).outlook_percent or 0
    for person in people_aboard(ship.id) if universe.rules.house_rules else ():
        if percent < 100 - person.risk_tolerance:
            morale.shift(person, RECKLESS_MORALE)


@events.on_event(meetings.EncounterDue)
def _proceed(universe: Universe, event: meetings.EncounterDue) -> None:
    ship, encounter = Ship.get_by_id(event.subject), Encounter.get_by_id(event.subject)
    if _has_gone(universe, ship, encounter):
        return meetings.end(universe, ship)
    if encounter.meeting is Meeting.INTERCEPT:
        return interception.take_turn(universe, ship, encounter)
    response = encounter.response or standing_response(
        universe, ship, encounter.meeting, encounter.contact, encounter.orders
    )
    return respond(universe, ship, encounter, response, waited=True)
