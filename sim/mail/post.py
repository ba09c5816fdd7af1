"""Carrying letters. Rulebook: Light and carriage.

Mail to an office schedules only its next hop. Mail to a captain spreads everywhere, and
acts as soon as the captain's horizon passes it.
"""

from models.mail import CaptainHorizon, Letter, letters_awaiting
from models.people import Captain
from models.ships import Ship
from sim.core import events
from sim.core.units import WEEK
from sim.core.universe import Universe
from sim.mail import envelopes
from sim.mail.envelopes import Message, Party, Role
from sim.traffic import carriage
from sim.traffic.carriage import Horizon

UNROUTED_RETRY = WEEK


class LetterLands(events.Event, frozen=True, tag="letter_lands"):
    system_id: int
    office_id: int


class MailDue(events.Event, frozen=True, tag="mail_due"):
    """A carrier with something for the captain reaches the captain's system."""


def send(
    universe: Universe, sender: Party, addressee: Party, origin_id: int, message: Message
) -> Letter:
    letter = envelopes.write(universe, sender, addressee, origin_id, message)
    if addressee.role is Role.OFFICE:
        _forward(universe, LetterLands(letter.id, origin_id, addressee.id))
    else:
        collect(universe, addressee.id)
    return letter


@events.on_event(LetterLands)
def _forward(universe: Universe, event: LetterLands) -> None:
    hops = carriage.quickest(event.system_id, event.office_id, universe.now)
    if hops is None:
        # An obligation never expires: it waits for a service to open.
        events.schedule(universe, event, universe.now + UNROUTED_RETRY)
    elif hops:
        onward = LetterLands(event.subject, hops[0].line.destination_id, event.office_id)
        events.schedule(universe, onward, hops[0].arrives)
    else:
        letter = Letter.get_by_id(event.subject)
        envelopes.receive(universe, letter, Party(Role.OFFICE, event.office_id))


def horizon_of(universe: Universe, captain_id: int) -> Horizon:
    """What has reached a captain: what the ship carries, and what the local beacon holds."""
    stored = CaptainHorizon.find(captain_id)
    carried = stored.marks if stored else {}
    system_id = _whereabouts(captain_id)
    if system_id is None:
        return carried
    return carriage.merged(carried, carriage.horizon(system_id, universe.now))


def leave_beacon(universe: Universe, captain_id: int) -> None:
    """Take on what the beacon holds. Call it as the ship is about to Jump."""
    collect(universe, captain_id)
    marks = horizon_of(universe, captain_id)
    if stored := CaptainHorizon.find(captain_id):
        stored.marks = marks
    else:
        CaptainHorizon.create(id=captain_id, marks=marks)
    events.cancel(MailDue, captain_id)


def collect(universe: Universe, captain_id: int) -> None:
    """Act on every letter that has reached a captain, and wait for the next."""
    captain = Party(Role.CAPTAIN, captain_id)
    system_id = _whereabouts(captain_id)
    letters = letters_awaiting(captain.address)
    if not letters or system_id is None:
        return
    horizon = horizon_of(universe, captain_id)
    for letter in letters:
        # A handler may send mail of its own, and so have collected the later ones already.
        if letter.received is None and horizon.get(letter.origin_id, -1) >= letter.dispatched:
            envelopes.receive(universe, letter, captain)
    coming = (
        carriage.arrival(letter.origin_id, system_id, letter.dispatched)
        or universe.now + UNROUTED_RETRY
        for letter in letters_awaiting(captain.address)
    )
    if due := min(coming, default=None):
        events.schedule(universe, MailDue(captain_id), due)


@events.on_event(MailDue)
def _carrier_arrives(universe: Universe, event: MailDue) -> None:
    collect(universe, event.subject)


def _whereabouts(captain_id: int) -> int | None:
    return Ship.get_by_id(Captain.get_by_id(captain_id).ship_id).system_id
