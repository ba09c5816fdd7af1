"""What a responder does if it arrives after the fight. Rulebook: Interception and response."""

from models.encounters import Contact, Fight, Meeting, RemovedVessel
from models.flight import Station
from models.ships import Peril, Phase, Ship
from sim.core import events
from sim.core.facts import Notice
from sim.core.universe import Universe
from sim.encounters import meetings
from sim.flight_plans import pilot
from sim.law import warrants
from sim.players.notices import notify
from sim.ships import damage
from sim.yards import jobs, repair

_AT_REST = Phase.HOLDING, Phase.PLOTTING, Phase.WORKING


class ResponderArrives(events.Event, frozen=True, tag="responder_arrives"):
    responder: Contact
    system_id: int
    scene: Station


class ResponderMended(Notice):
    vessel: str
    installation: str


def await_responder(universe: Universe, fight: Fight, ship: Ship) -> None:
    """Schedule the first responder's arrival. Call this before the ship flies on from a fight."""
    for time, contact in fight.coming[:1]:
        arrival = ResponderArrives(ship.id, contact, fight.system_id, ship.station)
        events.schedule(universe, arrival, max(time, universe.now))


@events.on_event(ResponderArrives)
def _arrive(universe: Universe, event: ResponderArrives) -> None:
    """Challenge a wanted ship that is still at the scene, or mend a hit on one that is holding."""
    ship, responder = Ship.get_by_id(event.subject), event.responder
    stayed = (ship.system_id, ship.station) == (event.system_id, event.scene)
    free = ship.peril is Peril.NONE and RemovedVessel.find(responder.code) is None
    if not (stayed and free and ship.phase in _AT_REST):
        return
    if warrants.in_force(universe, ship.captain_id, event.system_id):
        meetings.begin(universe, ship, Meeting.MILITARY, responder)
    elif ship.phase is Phase.HOLDING and (order := repair.recovery_order(ship.hits)):
        jobs.cancel(ship)
        damage.remove_hits(ship, {order[0]: 1})
        notify(universe, ship.captain_id, ResponderMended(responder.name, order[0]))
        meetings.end(universe, ship)
        pilot.resume_once_mended(universe, ship)
