"""Who a ship meets at a checkpoint, and who was waiting for it. Rulebook: Where traffic exists."""

from contextlib import suppress

from models.encounters import ARMED, Calling, Contact, Fate, Meeting, Purpose
from models.flight import Side
from models.people import Captain
from models.ships import FlightPlan, Peril, Phase, Ship
from sim.contacts import traffic
from sim.contacts.security import policing_of
from sim.core.facts import Refusal
from sim.core.universe import Universe
from sim.encounters import hostile, interception, responses, scan
from sim.flight.stations import ARRIVAL, PORT
from sim.players.notices import notify
from sim.voyage import lookout, pilot
from sim.voyage.chase_steps import Engage
from sim.voyage.filed import filed, step_in_hand
from sim.voyage.lookout import on_word

ONE_CANDIDATE_IN = 6


@on_word(lookout.Closed)
def _close(universe: Universe, ship: Ship, word: lookout.Closed) -> None:
    fault: Refusal = interception.NotThere()
    for contact in scan.contacts(universe, ship):
        if contact.code == word.code or (not word.code and _is_fair_game(contact)):
            try:
                return _spring(universe, ship, contact, word.purpose, word.lawful)
            except Refusal as refusal:
                fault = refusal if word.code else fault
    if word.last_look:
        notify(universe, ship.captain_id, interception.InterceptFailed(fault.report()))
    return None


def _is_fair_game(contact: Contact) -> bool:
    return not contact.berthed and contact.calling not in (Calling.POLICE, Calling.NAVY)


def _spring(
    universe: Universe, ship: Ship, contact: Contact, purpose: Purpose, was_lawful: bool
) -> None:
    """A captain who set out under authority commits no crime because it has lapsed meanwhile."""
    interception.check_within_reach(universe, ship, contact, purpose)
    if purpose in ARMED and was_lawful and not interception.authority(universe, ship, contact):
        raise interception.AuthorityLapsed(contact.name)
    interception.engage(universe, ship, contact, purpose)


@on_word(lookout.Undocked)
def _alert_watchers(universe: Universe, ship: Ship, word: lookout.Word) -> None:
    for other in scan.others(ship, berthed=False):
        if (
            other.phase is not Phase.WORKING
            or other.peril is not Peril.NONE
            or ship.peril is not Peril.NONE
        ):
            continue
        step, own = step_in_hand(FlightPlan.get_by_id(other.id)), scan.contact_of(universe, ship)
        if isinstance(step, Engage) and step.code in ("", own.code):
            with suppress(Refusal):
                _spring(universe, other, own, step.purpose, step.lawful)
                pilot.end_watch(other)


@on_word(lookout.Reached)
def _arrive(universe: Universe, ship: Ship, word: lookout.Reached) -> None:
    _alert_watchers(universe, ship, word)
    if ship.peril is not Peril.NONE or not universe.encounters or ship.station.side is Side.PRIVATE:
        return
    if met := _picket(universe, ship, word.emerged) or _candidate(universe, ship, word.wrong_lane):
        plan = FlightPlan.get_by_id(ship.id)
        item, _ = filed(plan).lines[filed(plan).item_at(plan.cursor - 1)]
        responses.meet(universe, ship, *met, held=item.hold)


def _picket(universe: Universe, ship: Ship, emerged: bool) -> tuple[Meeting, Contact] | None:
    post = traffic.post_of(ship.station)
    picket = (
        traffic.picket(universe, ship.system_id or 0, post) if emerged or post != ARRIVAL else None
    )
    if picket is None or Fate.find(picket.code):
        return None
    if picket.calling is Calling.POLICE:
        return Meeting.INSPECTION, picket
    return (Meeting.HOSTILE, picket) if hostile.asking(universe, picket, ship) else None


def _candidate(universe: Universe, ship: Ship, wrong_lane: bool) -> tuple[Meeting, Contact] | None:
    """One in six for each vessel near, and twice as many checks in the wrong lane."""
    post, dice = traffic.post_of(ship.station), universe.dice("contact", ship.id)
    near = [
        v for v in scan.background(universe, ship) if v.station == post and not Fate.find(v.code)
    ]
    for other in scan.others(ship, berthed=False):
        if (
            traffic.post_of(other.station) == post
            and other.peril is Peril.NONE
            and not scan.is_in_flight(other)
        ):
            near.append(scan.contact_of(universe, other))
    if all(dice.below(ONE_CANDIDATE_IN) for _ in range(len(near) * (1 + wrong_lane))):
        return None
    heat = Captain.get_by_id(ship.captain_id).heat * universe.house_rules
    able = {meeting: [v for v in near if _suits(universe, ship, meeting, v)] for meeting in Meeting}
    weights = policing_of(ship.system_id or 0).weights(heat).items()
    meeting = dice.pick(
        [meeting for meeting, weight in weights if able[meeting] for _ in range(weight)]
    )
    return meeting, dice.pick(able[meeting])


def _suits(universe: Universe, ship: Ship, meeting: Meeting, vessel: Contact) -> bool:
    """A type of encounter needs a vessel that could really give rise to it."""
    if meeting is Meeting.ROUTINE or vessel.berthed:
        return meeting is Meeting.ROUTINE
    match meeting:
        case Meeting.HOSTILE:
            pirate = vessel.calling is Calling.PIRATE and vessel.station != PORT
            return pirate and hostile.asking(universe, vessel, ship) is not None
        case Meeting.INSPECTION | Meeting.TRAFFIC_CONTROL:
            return vessel.calling is Calling.POLICE
        case Meeting.MILITARY:
            return vessel.calling is Calling.NAVY
    return vessel.calling is Calling.MERCHANT and not (
        vessel.runner or vessel.fugitive or vessel.sailing
    )
