"""A call for help, and who can answer it in time. Rulebook: Interception and response."""

import math

from models.encounters import Contact, VesselRole
from models.ships import Ship
from sim.combat.rules import MOST_TURNS
from sim.contacts import background
from sim.core import events
from sim.core.facts import Notice
from sim.core.units import KILOSECOND, Seconds
from sim.core.universe import Universe
from sim.encounters import meetings, scan
from sim.flight import intercept, stations
from sim.flight_plans import radio
from sim.flight_plans.projection import ProjectedShip
from sim.mail import knowledge
from sim.worlds import atlas

MOST_RESPONDERS = 2


class DistressHeard(Notice):
    vessel: str
    attacker: str


class DistressWave(events.Event, frozen=True, tag="distress_wave"):
    system_id: int
    vessel: str
    attacker: str
    listeners: tuple[tuple[Seconds, int], ...]
    """The time at which the call reaches each captain, and their id, soonest first."""


def call(universe: Universe, fight_id: int, ship: Ship, caller: Contact, attacker: Contact) -> None:
    """Send a mayday to the system's other captains, from `ship`, which may be either vessel."""
    assert ship.system_id is not None
    present = {
        Ship.get_by_id(each.ship_id).captain_id for each in (caller, attacker) if each.ship_id
    }
    listeners = tuple(each for each in radio.hearers(ship, universe.now) if each[1] not in present)
    _spread(universe, DistressWave(fight_id, ship.system_id, caller.name, attacker.name, listeners))


@events.on_event(DistressWave)
def _spread(universe: Universe, wave: DistressWave) -> None:
    for time, captain_id in wave.listeners:
        if time <= universe.now and knowledge.whereabouts(captain_id) == wave.system_id:
            meetings.notify_if_connected(
                universe, captain_id, DistressHeard(wave.vessel, wave.attacker)
            )
    if farther := tuple(each for each in wave.listeners if each[0] > universe.now):
        onward = DistressWave(wave.subject, wave.system_id, wave.vessel, wave.attacker, farther)
        events.schedule(universe, onward, farther[0][0])


def responders(universe: Universe, ship: Ship, engaged: str) -> tuple[tuple[Seconds, Contact], ...]:
    """Return the first police or naval vessels that could come, each with its time of arrival.

    `engaged` is the code of a vessel that is already in the fight.
    """
    projected, found = ProjectedShip(ship, universe.now), []
    for vessel in scan.background_vessels(universe, ship):
        on_patrol = vessel.calling in (VesselRole.POLICE, VesselRole.NAVY) and not vessel.berthed
        if not on_patrol or vessel.code == engaged:
            continue
        if (seconds := _seconds_to_come(projected, vessel)) < MOST_TURNS * KILOSECOND:
            found.append((universe.now + max(seconds, KILOSECOND), vessel))
    return tuple(sorted(found, key=lambda each: (each[0], each[1].code))[:MOST_RESPONDERS])


def _seconds_to_come(projected: ProjectedShip, vessel: Contact) -> Seconds:
    """Return the time that the call takes to reach a vessel, plus that vessel's flight."""
    if vessel.station == background.post_of(projected.station):
        return 0
    thrust, here = scan.build_of(vessel).thrust, projected.motion.position
    offset = stations.offset_of(projected.here, vessel.station, thrust)
    there = stations.motion_at(
        atlas.system(projected.here.id), vessel.station.body, offset, projected.now
    )
    flight = intercept.travel_seconds(math.dist(there.position, here), thrust)
    return radio.light_seconds(here, there) + flight


def has_reached(ship: Ship, now: Seconds, contact: Contact, began: Seconds) -> bool:
    """Return whether light from the start of a contact's fight has reached the ship."""
    if contact.ship_id:
        km = scan.km_apart(ship, Ship.get_by_id(contact.ship_id), now)
    else:
        positions = scan.Positions(ship, now)
        km = math.dist(positions.own, positions.of_station(contact.station))
    return km <= (now - began) * radio.LIGHT_KM_PER_SECOND
