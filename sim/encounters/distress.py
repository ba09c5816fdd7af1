"""A call for help, and who can answer it in time. Rulebook: Interception and response."""

import math
from contextlib import suppress
from itertools import takewhile

from msgspec.structs import replace

from models.damage import DAMAGE
from models.encounters import Contact, Meeting, Purpose, VesselRole
from models.flight import Station
from models.people import Captain
from models.ships import FlightPlan, Peril, Phase, Ship
from sim.combat.rules import MOST_TURNS
from sim.contacts import background
from sim.core import events
from sim.core.facts import Notice, Refusal
from sim.core.units import DAY, HOUR, KILOSECOND, Seconds, ceil_div
from sim.core.universe import Universe
from sim.encounters import meetings, scan
from sim.flight import intercept, stations
from sim.flight_plans import cautions, quote, radio
from sim.flight_plans.chase_steps import Engage
from sim.flight_plans.filed import filed
from sim.flight_plans.items import Chase, Stop
from sim.flight_plans.orders import response_to
from sim.flight_plans.projection import ProjectedShip
from sim.mail import knowledge
from sim.players.notices import notify
from sim.worlds import atlas
from sim.yards import jobs

MOST_RESPONDERS = 2
LONGEST_FLIGHT: Seconds = DAY
"""The longest flight that standing orders make to answer a call."""
STAND_BY_HOURS = ceil_div(MOST_TURNS * KILOSECOND, HOUR)
"""The longest that a ship waits at the scene, which is as long as a fight can last."""
_TOO_COSTLY = cautions.MayRunDry, cautions.MayGoHungry, cautions.TaskLate


class DistressHeard(Notice):
    vessel: str
    attacker: str


class AnswersDistress(Notice):
    ship: str
    vessel: str
    arrives_at: Seconds


class DistressWave(events.Event, frozen=True, tag="distress_wave"):
    system_id: int
    vessel: str
    attacker: str
    listeners: tuple[tuple[Seconds, int], ...]
    """The time at which the call reaches each captain, and their id, soonest first."""
    code: str = ""
    """The caller's code."""
    scene: Station | None = None
    """The place that the call came from. None in a call that an earlier version stored."""


def call(universe: Universe, fight_id: int, ship: Ship, caller: Contact, attacker: Contact) -> None:
    """Send a mayday to the system's other captains, from `ship`, which may be either vessel."""
    assert ship.system_id is not None
    present = {
        Ship.get_by_id(each.ship_id).captain_id for each in (caller, attacker) if each.ship_id
    }
    listeners = tuple(each for each in radio.hearers(ship, universe.now) if each[1] not in present)
    if listeners:
        wave = DistressWave(
            subject=fight_id,
            system_id=ship.system_id,
            vessel=caller.name,
            attacker=attacker.name,
            listeners=listeners,
            code=caller.code,
            scene=scan.place_of(ship, universe.now),
        )
        events.schedule(universe, wave, listeners[0][0])


@events.on_event(DistressWave)
def _spread(universe: Universe, wave: DistressWave) -> None:
    for time, captain_id in wave.listeners:
        if time <= universe.now and knowledge.whereabouts(captain_id) == wave.system_id:
            meetings.notify_if_connected(
                universe, captain_id, DistressHeard(wave.vessel, wave.attacker)
            )
            _answer(universe, Ship.get_by_id(Captain.get_by_id(captain_id).ship_id), wave)
    if farther := tuple(each for each in wave.listeners if each[0] > universe.now):
        events.schedule(universe, replace(wave, listeners=farther), farther[0][0])


def _answer(universe: Universe, ship: Ship, wave: DistressWave) -> None:
    """Divert a ship to the scene, if its orders are to assist and the flight is feasible.

    It knows only the call, so it sets out even if the fight has ended meanwhile.
    """
    diversion = None
    with suppress(Refusal, *DAMAGE):
        diversion = _quote_diversion(ship, wave, universe.now) if _may_divert(ship) else None
    if diversion is None or any(isinstance(each, _TOO_COSTLY) for _, each in diversion.found):
        return
    flight = takewhile(lambda each: not isinstance(each.step, Engage), diversion.steps)
    arrives = max((each.after.now for each in flight), default=universe.now)
    if arrives - universe.now <= LONGEST_FLIGHT:
        notify(universe, ship.captain_id, AnswersDistress(ship.name, wave.vessel, arrives))
        quote.file(universe, ship, diversion, keeps_draft=True)


def _may_divert(ship: Ship) -> bool:
    """Return whether a ship has orders to assist, and is in space with nothing to keep it."""
    if ship.peril is not Peril.NONE or ship.phase in (Phase.DOCKED, Phase.RESCUE):
        return False
    if response_to(meetings.orders_of(ship), Meeting.DISTRESS) != Purpose.ASSIST:
        return False
    plan = FlightPlan.get_by_id(ship.id)
    ahead = filed(plan).steps[plan.cursor :]
    answering = any(isinstance(step, Engage) and step.purpose is Purpose.ASSIST for step in ahead)
    busy = answering or plan.hold or jobs.job_of(ship) or quote.binding_step(ship)
    return not busy and scan.is_sound(ship.id)


def _quote_diversion(ship: Ship, wave: DistressWave, now: Seconds) -> quote.PlanQuote | None:
    """Return the plan that goes to the scene, and then finishes the filed one or comes back."""
    if wave.scene is None:
        return None
    plan = FlightPlan.get_by_id(ship.id)
    rest = [item for item, _ in filed(plan).lines[filed(plan).item_at(plan.cursor) :]]
    rest = rest or [Stop(ship.station, wave.system_id if ship.station.body else None)]
    chase = Chase(
        system_id=wave.system_id,
        station=wave.scene,
        purpose=Purpose.ASSIST,
        lawful=True,
        code=wave.code,
        name=wave.vessel,
        hours=STAND_BY_HOURS,
    )
    quoter = quote.PlanQuoter(ProjectedShip(ship, now), [chase, *rest], amends=False)
    return quoter.quote(orders=meetings.orders_of(ship))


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
    if other := scan.ship_with(contact):
        km = scan.km_apart(ship, other, now)
    else:
        positions = scan.Positions(ship, now)
        km = math.dist(positions.own, positions.of_station(contact.station))
    return km <= (now - began) * radio.LIGHT_KM_PER_SECOND
