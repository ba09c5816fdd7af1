"""Closing with a vessel on purpose, and the authority for it.

Rulebook: Interception and response.
"""

import enum

from models.encounters import ARMED, Combatant, Contact, Encounter, Meeting, Purpose
from models.legal_orders import Detention
from models.people import people_aboard
from models.ships import Phase, Ship
from sim.careers import commissions, cruises, openings, status
from sim.careers.commissions import Evidence
from sim.combat.vessel import IDENTIFIED, Objective
from sim.contacts import background
from sim.core.facts import Notice, Refusal, Report
from sim.core.resolution import roll_task
from sim.core.units import Seconds
from sim.core.universe import Universe
from sim.encounters import distress, fights, hostile, meetings, scan
from sim.law import fugitives, hunting, warrants
from sim.people.duty import NobodyFit, in_emergency
from sim.players.notices import notify, record_roll
from sim.ships import damage
from sim.ships.catalogue import catalogue_ship

DUTY_TURNS = 3
YIELDS_TO = 1.5
"""A background vessel gives up its cargo to a ship with this many times its combat power."""
_RECEIPTS = {Purpose.ESCORT: Evidence.ESCORT_RELEASE, Purpose.PATROL: Evidence.PATROL_LOG}


class Authority(enum.StrEnum):
    COMMISSION = "commission"
    WARRANT = "warrant"
    BOUNTY = "bounty"
    DEFENSE = "defense"


class AtABerth(Refusal):
    vessel: str


class NoWarrant(Refusal):
    vessel: str


class NotOrdered(Refusal):
    work: str
    vessel: str


class OtherwiseEngaged(Refusal):
    vessel: str


class AuthorityLapsed(Refusal):
    vessel: str


class NotThere(Refusal):
    pass


class OnlyAWreck(Refusal):
    vessel: str


class NeedsNoHelp(Refusal):
    vessel: str


class InterceptFailed(Notice):
    reason: Report


class Identified(Notice):
    vessel: str
    ship_class: str


class Hailed(Notice):
    vessel: str


class InspectionFailed(Notice):
    vessel: str


def _is_wanted(universe: Universe, ship: Ship, contact: Contact) -> bool:
    if not contact.ship_id:
        here = ship.system_id
        return here is not None and fugitives.warrant_for(universe, here, contact) is not None
    captain_id = Ship.get_by_id(contact.ship_id).captain_id
    return ship.system_id is not None and bool(
        warrants.in_force(universe, captain_id, ship.system_id)
    )


def authority(universe: Universe, ship: Ship, contact: Contact) -> Authority | None:
    """Return the authority for using force on a vessel that has not attacked, or None."""
    if commissions.authorizes_force(ship.captain_id, contact):
        return Authority.COMMISSION
    if contact.task_id:
        return Authority.BOUNTY
    if (engaged := fights.involving(contact)) and not engaged[0].combatants[engaged[1]].lawful:
        return Authority.DEFENSE
    return Authority.WARRANT if _is_wanted(universe, ship, contact) else None


def is_calling(ship: Ship, contact: Contact, now: Seconds) -> bool:
    """Return whether a contact is lawfully in a fight whose light has reached the ship."""
    if (engaged := fights.involving(contact)) is None:
        return False
    fight, index = engaged
    lawful = fight.combatants[index].lawful and not fight.drill
    return lawful and distress.has_reached(ship, now, contact, fight.began)


def check(universe: Universe, ship: Ship, contact: Contact, purpose: Purpose) -> None:
    """Refuse a purpose that is not allowed against this contact, wherever the ship is.

    A berthed player is allowed, since the ship can watch for them to leave.
    """
    if contact.wrecked:
        if purpose is not Purpose.ASSIST:
            raise OnlyAWreck(contact.name)
        return
    if purpose is Purpose.ASSIST and not is_calling(ship, contact, universe.now):
        raise NeedsNoHelp(contact.name)
    if purpose in _RECEIPTS:
        held = commissions.naming(ship.captain_id, contact)
        if held is None or openings.PURPOSES[held.mission] is not purpose:
            raise NotOrdered(purpose, contact.name)
    if purpose is Purpose.ARREST:
        if not _is_wanted(universe, ship, contact):
            raise NoWarrant(contact.name)
        hunting.check_cell(ship)
    if purpose in (*ARMED, Purpose.ARREST) and contact.berthed and not contact.ship_id:
        raise AtABerth(contact.name)
    if purpose in ARMED and contact.hospital:
        cruises.check_target(ship.captain_id, "hospital")


def check_within_reach(universe: Universe, ship: Ship, contact: Contact, purpose: Purpose) -> None:
    """Refuse as `check` does, and also if the contact is not alongside or is busy."""
    check(universe, ship, contact, purpose)
    if not scan.is_alongside(ship, contact, universe.now):
        raise NotThere
    forceful, engaged = purpose in (*ARMED, Purpose.ARREST), fights.involving(contact)
    if engaged and (engaged[0].drill or purpose not in (Purpose.ATTACK, Purpose.CAPTURE)):
        raise OtherwiseEngaged(contact.name)
    if contact.ship_id and forceful:
        other, encounter = Ship.get_by_id(contact.ship_id), Encounter.find(contact.ship_id)
        if other.phase is Phase.DOCKED:
            raise AtABerth(contact.name)
        facing = encounter and encounter.contact.ship_id == ship.id
        if (encounter and encounter.due and not facing) or Detention.find(other.captain_id):
            raise OtherwiseEngaged(contact.name)


def engage(universe: Universe, ship: Ship, contact: Contact, purpose: Purpose) -> None:
    """Start the encounter or fight for a purpose, and file a warrant if it is unlawful."""
    lawful = purpose not in ARMED or authority(universe, ship, contact) is not None
    if not lawful:
        status.turn_outlaw(universe, ship, contact.name, scan.value_of(contact))
    if purpose in (Purpose.ATTACK, Purpose.CAPTURE):
        objective = Objective.DEFEAT if purpose is Purpose.ATTACK else Objective.CAPTURE
        return attack(universe, ship, contact, lawful, objective)
    if contact.ship_id and purpose in (Purpose.DEMAND, Purpose.ARREST):
        other, own = Ship.get_by_id(contact.ship_id), scan.contact_of(universe, ship)
        meeting = Meeting.ARREST if purpose is Purpose.ARREST else Meeting.HOSTILE
        challenge = meetings.begin(universe, other, meeting, own, purpose=purpose)
        percent = hostile.demand_percent(universe, own, other) or hostile.LEAST_DEMAND_PERCENT
        challenge.demand_percent, challenge.lawful = percent, lawful
    meetings.begin(universe, ship, Meeting.INTERCEPT, contact, purpose=purpose).lawful = lawful
    return None


def attack(
    universe: Universe, ship: Ship, contact: Contact, lawful: bool, objective: Objective
) -> None:
    """Start a fight with a contact, or join the one that it is already in."""
    attacker = Combatant(scan.contact_of(universe, ship), lawful, objective)
    if engaged := fights.involving(contact):
        return fights.join(universe, engaged[0], attacker, engaged[1])
    return fights.start(universe, ship, attacker, Combatant(contact, lawful=not lawful))


def take_turn(universe: Universe, ship: Ship, encounter: Encounter) -> None:
    """Play one turn of an encounter that the captain sought."""
    contact, purpose = encounter.contact, encounter.purpose
    encounter.turn += 1
    if contact.ship_id and purpose in (Purpose.DEMAND, Purpose.ARREST):
        return meetings.queue(universe, encounter)  # the other captain has yet to answer
    if purpose in _RECEIPTS and encounter.turn < DUTY_TURNS:
        return meetings.queue(universe, encounter)
    if purpose in _RECEIPTS:
        commissions.record_evidence(universe, ship.captain_id, contact, _RECEIPTS[purpose])
    elif purpose is Purpose.INSPECT and not _inspect(universe, ship, contact):
        if encounter.turn < DUTY_TURNS:
            return meetings.queue(universe, encounter)
        notify(universe, ship.captain_id, InspectionFailed(contact.name))
    elif purpose is Purpose.ARREST and hunting.hunt_aboard(universe, ship, contact):
        background.remove_from_traffic(contact)
    elif purpose is Purpose.DEMAND:
        outgunned = scan.own_build(ship).power >= YIELDS_TO * scan.build_of(contact).power
        if contact.task_id or not outgunned:
            return attack(universe, ship, contact, encounter.lawful, Objective.CAPTURE)
        background.remove_from_traffic(contact)
        hostile.plunder(universe, ship, contact.name, background.manifest(universe, contact))
    elif purpose is Purpose.HAIL:
        _hail(universe, ship, contact)
    return meetings.end(universe, ship)


def _identify(universe: Universe, ship: Ship, contact: Contact) -> None:
    real = catalogue_ship(contact.class_id).name if contact.class_id else contact.declared
    notify(universe, ship.captain_id, Identified(contact.name, real))


def _hail(universe: Universe, ship: Ship, contact: Contact) -> None:
    if scan.sensed_by(universe, ship, contact) >= IDENTIFIED:
        _identify(universe, ship, contact)
    else:
        notify(universe, ship.captain_id, Hailed(contact.name))
    if contact.ship_id:
        meetings.notify_if_connected(
            universe, Ship.get_by_id(contact.ship_id).captain_id, Hailed(ship.name)
        )


def _inspect(universe: Universe, ship: Ship, contact: Contact) -> bool:
    try:
        damage.check_working(ship.hits, "sensors")
        operator = in_emergency(people_aboard(ship.id), "EDU", "communications")
    except NobodyFit, damage.Disabled:
        return False
    task = roll_task(universe.dice("inspection", ship.id), operator.modifiers)
    record_roll(universe, ship.captain_id, "inspection", operator.name, task)
    if task.succeeded:
        _identify(universe, ship, contact)
        commissions.record_evidence(universe, ship.captain_id, contact, Evidence.SENSOR_INSPECTION)
    return task.succeeded
