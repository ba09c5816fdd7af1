"""What a responder does if it arrives after the fight. Rulebook: Interception and response."""

import math

from msgspec.structs import replace

from models.encounters import Contact, Fight, Meeting, RemovedVessel, VesselRole
from models.flight import Station
from models.ships import Peril, Phase, Ship
from models.traffic import wrecks_in
from sim.combat.vessel import Battle
from sim.contacts import background
from sim.core import events
from sim.core.facts import Notice
from sim.core.units import KILOSECOND, Seconds
from sim.core.universe import Universe
from sim.encounters import meetings, scan, wrecks
from sim.flight import stations
from sim.flight_plans import pilot
from sim.flight_plans.chase_steps import catch, meeting_place
from sim.flight_plans.projection import ProjectedShip
from sim.law import warrants
from sim.players.notices import notify
from sim.ships import damage
from sim.worlds import atlas
from sim.yards import jobs, repair

_OUT_OF_REACH = Phase.DOCKED, Phase.RESCUE


class ResponderArrives(events.Event, frozen=True, tag="responder_arrives"):
    responder: Contact
    system_id: int
    scene: Station
    pursuing: bool = False
    """Whether it has followed the ship from the fight, and `scene` is where it aimed to meet it."""


class Pursued(Notice):
    vessel: str
    arrives_at: Seconds


class ResponderMended(Notice):
    vessel: str
    installation: str


def await_responder(universe: Universe, fight: Fight, ship: Ship) -> None:
    """Schedule the first responder's arrival. Call this before the ship flies on from a fight."""
    for time, contact in fight.coming[:1]:
        arrival = ResponderArrives(ship.id, contact, fight.system_id, ship.station)
        events.schedule(universe, arrival, max(time, universe.now))


def send_rescuer(universe: Universe, fight: Fight, battle: Battle) -> None:
    """Have a finished fight's wrecks cleared by a patrol that survived it, or the first to come."""
    present = (
        (universe.now + KILOSECOND, each.contact)
        for each, vessel in zip(fight.combatants, battle.vessels, strict=True)
        if vessel.is_fighting and each.contact.calling in (VesselRole.POLICE, VesselRole.NAVY)
    )
    codes = {each.contact.code for each in fight.combatants}
    for time, rescuer in [*present, *fight.coming][:1]:
        for wreck in wrecks_in(fight.system_id):
            if wreck.contact.code in codes:
                cleared = wrecks.WreckCleared(wreck.id, rescuer.name)
                events.schedule(universe, cleared, max(time, universe.now))


@events.on_event(ResponderArrives)
def _arrive(universe: Universe, event: ResponderArrives) -> None:
    """Challenge or pursue a wanted ship, or mend a hit on any other that is holding there."""
    ship, responder = Ship.get_by_id(event.subject), event.responder
    free = ship.peril is Peril.NONE and RemovedVessel.find(responder.code) is None
    if not free or ship.system_id != event.system_id or ship.phase in _OUT_OF_REACH:
        return
    positions = scan.Positions(ship, universe.now)
    km = math.dist(positions.own, positions.of_station(event.scene))
    met = km <= scan.REACH_KM and (event.pursuing or not scan.is_in_flight(ship))
    if not warrants.in_force(universe, ship.captain_id, event.system_id):
        if met and not event.pursuing:
            _mend(universe, ship, responder)
    elif met:
        encounter = meetings.begin(universe, ship, Meeting.MILITARY, responder)
        encounter.contact = replace(responder, station=background.post_of(ship.station))
    elif km <= scan.SOLUTION_KM and not event.pursuing:
        _pursue(universe, ship, event)


def _pursue(universe: Universe, ship: Ship, event: ResponderArrives) -> None:
    """Send a responder from the scene after a ship, on the course that the ship is now flying.

    It catches the ship on the way if its thrust allows, and otherwise follows it to its stop.
    """
    now, theirs = universe.now, ProjectedShip(ship, universe.now)
    system, thrust = atlas.system(event.system_id), scan.build_of(event.responder).thrust
    offset = stations.offset_of(theirs.here, event.scene, theirs.spec.thrust)
    start = stations.motion_at(system, event.scene.body, offset, now)
    if theirs.trajectory and (path := catch(start, thrust, theirs.trajectory, now)):
        place, arrives = meeting_place(ship, path), now + path.seconds
    else:
        place = ship.station
        offset = stations.offset_of(theirs.here, place, theirs.spec.thrust)
        flight = stations.flight_to(
            system, start, place.body, offset=offset, thrust=thrust, now=now
        )
        arrives = now + max(flight.seconds, theirs.seconds_to(place))
    events.schedule(universe, replace(event, scene=place, pursuing=True), arrives)
    notify(universe, ship.captain_id, Pursued(event.responder.name, arrives))


def _mend(universe: Universe, ship: Ship, responder: Contact) -> None:
    if ship.phase is Phase.HOLDING and (order := repair.recovery_order(ship.hits)):
        jobs.cancel(ship)
        damage.remove_hits(ship, {order[0]: 1})
        notify(universe, ship.captain_id, ResponderMended(responder.name, order[0]))
        meetings.end(universe, ship)
        pilot.resume_once_mended(universe, ship)
