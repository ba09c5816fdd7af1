"""The vessels that a ship can find, players included, and what it makes of them.

Rulebook: Where traffic exists.
"""

import math
from collections.abc import Iterator
from functools import lru_cache

import msgspec

from models.encounters import Calling, Contact
from models.flight import Side
from models.mail import commands_in
from models.people import people_aboard
from models.ships import FlightPlan, Phase, Ship
from sim.combat import vessel
from sim.combat.rules import BANDS, DISTANT
from sim.combat.vessel import Build
from sim.contacts import sensors, traffic
from sim.core.units import DAY, Credits, Seconds
from sim.core.universe import Universe
from sim.people.duty import is_fit
from sim.ships.catalogue import all_ships, catalogue_ship
from sim.ships.construction.calculator import work_out
from sim.ships.construction.design import Design
from sim.ships.fitting import fitting
from sim.voyage.reckoning import Reckoning

SOLUTION_KM = 36_000_000
"""Two light minutes. A ship away from the port and its loci can be tracked this far."""


def contact_of(universe: Universe, ship: Ship) -> Contact:
    return Contact(
        code=universe.stream("transponder", ship.id).code(traffic.CODE_LENGTH),
        name=ship.name,
        calling=Calling.CAPTAIN,
        declared=ship.class_name,
        station=ship.station,
        berthed=ship.phase is Phase.DOCKED,
        ship_id=ship.id,
    )


@lru_cache(1024)
def _build(packed: str) -> Build:
    design = msgspec.json.decode(packed, type=Design)
    return vessel.build_of(design, work_out(design))


def own_build(ship: Ship) -> Build:
    return _build(ship.design)


def build_of(contact: Contact) -> Build:
    if contact.ship_id:
        return own_build(Ship.get_by_id(contact.ship_id))
    return vessel.build_of_class(contact.class_id)


def value_of(contact: Contact) -> Credits:
    if contact.ship_id:
        return fitting(Ship.get_by_id(contact.ship_id)).price_credits
    return catalogue_ship(contact.class_id).spec.price_credits


def declared_value(contact: Contact) -> Credits:
    claimed = (each.spec.price_credits for each in all_ships() if each.name == contact.declared)
    return next(claimed, None) or value_of(contact)


def is_in_flight(ship: Ship) -> bool:
    return bool(FlightPlan.get_by_id(ship.id).trajectory)


def _km_apart(ship: Ship, other: Ship, now: Seconds) -> float:
    return math.dist(Reckoning(ship, now).motion.position, Reckoning(other, now).motion.position)


def is_alongside(ship: Ship, contact: Contact, now: Seconds) -> bool:
    """Each ship's locus lies at its own distance, but those at one locus are together."""
    post = traffic.post_of(ship.station)
    if not contact.ship_id:
        return post == contact.station and not is_in_flight(ship)
    other = Ship.get_by_id(contact.ship_id)
    if other.system_id != ship.system_id or other.phase is Phase.RESCUE:
        return False
    at_rest = not (is_in_flight(ship) or is_in_flight(other))
    if at_rest and post == traffic.post_of(other.station):
        return True
    return _km_apart(ship, other, now) <= BANDS[DISTANT].km_min


def others(ship: Ship, berthed: bool) -> Iterator[Ship]:
    """The other commands in its system: those at a berth, or those in space."""
    for _, ship_id, phase in commands_in(ship.system_id) if ship.system_id else ():
        if ship_id != ship.id and phase != Phase.RESCUE and (phase == Phase.DOCKED) == berthed:
            yield Ship.get_by_id(ship_id)


def _is_tracked(ship: Ship, other: Ship, now: Seconds) -> bool:
    in_lane = not (other.station.body or other.station.side is Side.PRIVATE or is_in_flight(other))
    return in_lane or _km_apart(ship, other, now) <= SOLUTION_KM


def background(universe: Universe, ship: Ship) -> list[Contact]:
    if ship.system_id is None:
        return []
    post = None if is_in_flight(ship) else traffic.post_of(ship.station)
    return traffic.in_system(universe, ship.system_id, ship.captain_id, post)


def contacts(universe: Universe, ship: Ship) -> Iterator[Contact]:
    """Players at a berth come last, since there may be very many."""
    tracked = (each for each in others(ship, False) if _is_tracked(ship, each, universe.now))
    yield from (contact_of(universe, each) for each in tracked)
    yield from background(universe, ship)
    yield from (contact_of(universe, each) for each in others(ship, True))


def sense(universe: Universe, observer: Contact, contact: Contact) -> int:
    """The sensor total, which is the same however often it is looked at in a day."""
    dm = build_of(observer).sensor_dm + sensors.size_dm(build_of(contact).tons)
    if observer.ship_id:
        dm += sensors.HIT_DM * Ship.get_by_id(observer.ship_id).hits.get("sensors", 0)
        hands = filter(is_fit, people_aboard(observer.ship_id) if universe.house_rules else ())
        dm += max((hand.skills.get("electronics", 0) for hand in hands), default=0)
    return universe.stream("sensors", observer.code, contact.code, universe.now // DAY).roll(2) + dm


def sensed_by(universe: Universe, ship: Ship, contact: Contact) -> int:
    return sense(universe, contact_of(universe, ship), contact)


def outlook(universe: Universe, ship: Ship, contact: Contact) -> sensors.Outlook:
    return sensors.outlook(own_build(ship), build_of(contact), sensed_by(universe, ship, contact))
