"""Who a ship meets at a checkpoint, and who was waiting for it. Rulebook: Where traffic exists."""

from collections.abc import Iterator

from models.encounters import ARMED, Contact, Meeting, Purpose, RemovedVessel, VesselRole
from models.flight import Progress, StationSide
from models.people import Captain
from models.rows import not_null
from models.ships import FlightPlan, Peril, Phase, Ship
from sim.contacts import background
from sim.contacts.security import policing_of
from sim.core.facts import Refusal
from sim.core.universe import Universe
from sim.encounters import assisting, hostile, interception, pursuit, responses, scan
from sim.flight.stations import ARRIVAL
from sim.flight_plans import pilot, signals
from sim.flight_plans.chase_steps import Engage
from sim.flight_plans.filed import current_step
from sim.flight_plans.signals import on_signal
from sim.players.notices import notify

ONE_CANDIDATE_IN = 6


@on_signal(signals.Closed)
def _close(universe: Universe, ship: Ship, signal: signals.Closed) -> None:
    """Engage the vessel that the ship seeks if it is within reach, or else fly to it."""
    if signal.purpose is Purpose.ASSIST:
        return _assist(universe, ship)
    fault: Refusal = interception.NotThere()
    out_of_reach: list[Ship] = []
    for contact in _sought(universe, ship, signal):
        try:
            _check_ambush(universe, ship, contact, signal.purpose, signal.lawful)
        except interception.NotThere:
            out_of_reach += filter(None, [scan.ship_with(contact)])
        except Refusal as refusal:
            fault = refusal if signal.code else fault
        else:
            return interception.engage(universe, ship, contact, signal.purpose)
    if signal.last_look:
        return notify(universe, ship.captain_id, interception.InterceptFailed(fault.report()))
    return pursuit.give_chase(ship, out_of_reach, universe.now)


def _assist(universe: Universe, ship: Ship) -> None:
    plan = FlightPlan.get_by_id(ship.id)
    step = current_step(plan)
    assert isinstance(step, Engage)
    if assisting.attend(universe, ship, step.code, step.name):
        plan.progress = Progress(count=step.hours)


def _sought(universe: Universe, ship: Ship, signal: signals.Closed) -> Iterator[Contact]:
    if signal.ship_id:
        if (other := Ship.get_by_id(signal.ship_id)).system_id == ship.system_id:
            yield scan.contact_of(universe, other)
    elif signal.code:
        yield from (
            each for each in scan.background_vessels(universe, ship) if each.code == signal.code
        )
    else:
        yield from (scan.contact_of(universe, other) for other in pursuit.watched_for(ship))
        vessels = filter(_is_ambush_target, scan.background_vessels(universe, ship))
        yield from (each for each in vessels if each.station == background.post_of(ship.station))


def _beside(universe: Universe, ship: Ship) -> list[scan.PlayerShip]:
    """Return the other players' ships that are at rest alongside this one, and in no peril."""
    post = background.post_of(ship.station)
    posted = (each for each in scan.in_space(ship) if each.is_posted(post))
    return [
        each
        for each in posted
        if each.peril == Peril.NONE
        and scan.is_sound(each.ship_id)
        and scan.is_alongside(ship, scan.contact_of(universe, each), universe.now)
    ]


def _is_ambush_target(contact: Contact) -> bool:
    return not contact.berthed and contact.calling not in (VesselRole.POLICE, VesselRole.NAVY)


def _check_ambush(
    universe: Universe, ship: Ship, contact: Contact, purpose: Purpose, was_lawful: bool
) -> None:
    """Refuse an interception that is out of reach, or whose authority has lapsed.

    A captain who set out with authority must not commit a crime because it ended on the way.
    """
    interception.check_within_reach(universe, ship, contact, purpose)
    if purpose in ARMED and was_lawful and not interception.authority(universe, ship, contact):
        raise interception.AuthorityLapsed(contact.name)


@on_signal(signals.Undocked)
def _undock(universe: Universe, ship: Ship, signal: signals.Undocked) -> None:
    _alert_watchers(universe, ship, _beside(universe, ship))


def _alert_watchers(universe: Universe, ship: Ship, beside: list[scan.PlayerShip]) -> None:
    """Let any player who is watching here for this ship, or for any ship, engage it."""
    own = scan.contact_of(universe, ship)
    for watcher in (each for each in beside if each.phase == Phase.WORKING):
        step = current_step(FlightPlan.get_by_id(watcher.ship_id))
        if not isinstance(step, Engage) or step.purpose is Purpose.ASSIST:
            continue
        if step.code in ("", own.code) and ship.peril is Peril.NONE:
            other = Ship.get_by_id(watcher.ship_id)
            try:
                _check_ambush(universe, other, own, step.purpose, step.lawful)
            except Refusal:
                continue
            interception.engage(universe, other, own, step.purpose)
            pilot.end_watch(other)


@on_signal(signals.Reached)
def _arrive(universe: Universe, ship: Ship, signal: signals.Reached) -> None:
    _alert_watchers(universe, ship, beside := _beside(universe, ship))
    if (
        ship.peril is not Peril.NONE
        or not universe.rules.encounters
        or ship.station.side is StationSide.PRIVATE
    ):
        return
    met = _picket(universe, ship, signal.emerged)
    if met := met or _candidate(universe, ship, beside, signal.wrong_lane):
        # A routine hail on emergence does not hold the ship, which flies on to its stop.
        held = signal.held and not (signal.emerged and met[0] is Meeting.ROUTINE)
        responses.meet(universe, ship, *met, orders=FlightPlan.get_by_id(ship.id).orders, held=held)


def _picket(universe: Universe, ship: Ship, emerged: bool) -> tuple[Meeting, Contact] | None:
    """Return the encounter with this station's picket, or None.

    The picket at the arrival locus stops only ships that have just come out of Jump.
    """
    post = background.post_of(ship.station)
    if post == ARRIVAL and not emerged:
        return None
    picket = background.picket(universe, not_null(ship.system_id), post)
    if picket is None or RemovedVessel.find(picket.code):
        return None
    if picket.calling is VesselRole.POLICE:
        return Meeting.INSPECTION, picket
    return (Meeting.HOSTILE, picket) if hostile.demand_percent(universe, picket, ship) else None


def _candidate(
    universe: Universe, ship: Ship, beside: list[scan.PlayerShip], wrong_lane: bool
) -> tuple[Meeting, Contact] | None:
    """Roll for an encounter with a nearby vessel, and return its type and vessel, or None.

    Each vessel gives one chance in six, or two such chances if the ship is in the wrong lane.
    """
    post, dice = background.post_of(ship.station), universe.dice("contact", ship.id)
    about = scan.background_vessels(universe, ship)
    near = [each for each in about if each.station == post and not RemovedVessel.find(each.code)]
    checks = (len(near) + len(beside)) * (2 if wrong_lane else 1)
    if all(dice.below(ONE_CANDIDATE_IN) for _ in range(checks)):
        return None
    heat = Captain.get_by_id(ship.captain_id).heat if universe.rules.house_rules else 0
    weights = policing_of(not_null(ship.system_id)).weights(heat)
    able: dict[Meeting, list[Contact | scan.PlayerShip]] = {
        meeting: [each for each in near if _suits(universe, ship, meeting, each)]
        for meeting in weights
    }
    able[Meeting.ROUTINE] += beside
    meeting = dice.pick([kind for kind in weights if able[kind] for _ in range(weights[kind])])
    vessel = dice.pick(able[meeting])
    return meeting, vessel if isinstance(vessel, Contact) else scan.contact_of(universe, vessel)


def _suits(universe: Universe, ship: Ship, meeting: Meeting, vessel: Contact) -> bool:
    """Return whether a vessel could give rise to this type of encounter."""
    if meeting is Meeting.ROUTINE or vessel.berthed:
        return meeting is Meeting.ROUTINE
    match meeting:
        case Meeting.HOSTILE:
            deterred = policing_of(not_null(ship.system_id)).deters_pirates
            bold = vessel.calling is VesselRole.PIRATE and not deterred
            return bold and hostile.demand_percent(universe, vessel, ship) is not None
        case Meeting.INSPECTION | Meeting.TRAFFIC_CONTROL:
            return vessel.calling is VesselRole.POLICE
        case Meeting.MILITARY:
            return vessel.calling is VesselRole.NAVY
    on_business = vessel.runner or vessel.fugitive or vessel.sailing
    return vessel.calling is VesselRole.MERCHANT and not on_business
