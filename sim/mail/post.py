"""Delivering letters. Rulebook: Light and carriage.

A letter is acted on as soon as a carrier has brought it to its addressee's system. Only a player
who lands there can bring it without warning. One who lands elsewhere is still a whole scheduled leg
away, so each letter's arrival is checked again within that time.
"""

import logging

import msgspec

from models.mail import (
    Letter,
    Mailbox,
    Parting,
    Receipt,
    blocks_by,
    letters_aboard,
    letters_awaited_at,
    letters_awaiting,
)
from models.people import Captain
from models.ships import Phase, Ship
from sim.core import events
from sim.core.units import Seconds
from sim.core.universe import Universe
from sim.mail import envelopes, knowledge, records, verification
from sim.mail.envelopes import PUBLIC, Envelope, Message, Party, Role, on_mail
from sim.traffic import carriage
from sim.traffic.network import LEG

log = logging.getLogger(__name__)


class LetterDue(events.Event, frozen=True, tag="letter_due"):
    pass


class RecordsDue(events.Event, frozen=True, tag="records_due"):
    pass


def send(
    universe: Universe,
    sender: Party,
    addressee: Party,
    origin_id: int | None,
    message: Message,
    *,
    event_at: Seconds | None = None,
    life: Seconds | None = None,
    held_at_id: int | None = None,
    enclosure: msgspec.Struct | None = None,
) -> Letter:
    """Write and dispatch a letter. With no origin, it waits aboard for the next beacon."""
    letter = envelopes.write(
        universe,
        sender,
        addressee,
        message,
        event_at,
        life=life,
        held_at_id=held_at_id,
        enclosure=enclosure,
    )
    if origin_id is None:
        letter.signature = envelopes.stamp(universe.vault, letter)
    else:
        dispatch(universe, letter, origin_id)
    return letter


def broadcast(
    universe: Universe,
    sender: Party,
    origin_id: int,
    message: Message,
    event_at: Seconds | None = None,
) -> Letter:
    """Send a public letter. It is stored once, and known wherever carriers have brought it."""
    return send(universe, sender, PUBLIC, origin_id=origin_id, message=message, event_at=event_at)


def dispatch(universe: Universe, letter: Letter, origin_id: int) -> None:
    """Hand a written letter to a system's beacon, where it is signed and starts to spread."""
    envelopes.sign(universe, letter, origin_id, universe.now)
    addressee = Party.at(letter.addressee)
    if addressee.role is Role.OFFICE:
        _deliver_or_wait(universe, letter, addressee.id)
    elif addressee.role is Role.CAPTAIN:
        _deliver_or_wait(universe, letter, knowledge.whereabouts(addressee.id))


def _deliver_or_wait(universe: Universe, letter: Letter, system_id: int | None) -> None:
    """Deliver a letter if it has reached this system, or else schedule the next check.

    An expired or forged letter is closed. With no system, the letter stops being awaited.
    """
    if letter.is_sound and (letter.closed is not None or letter.dispatched is None):
        return
    now, letter.awaited_at_id = universe.now, None
    events.cancel(LetterDue, letter.id)
    if (envelope := verification.verify(letter)) is None:
        letter.closed = now
        log.warning("rejected letter %s, which fails its check", letter.id)
    elif letter.life is not None and now > envelope.dispatched + letter.life:
        letter.closed = now
    elif system_id is not None and letter.held_at_id in (None, system_id):
        due = carriage.arrival_by(envelope.origin_id, system_id, envelope.dispatched, now + LEG)
        if due > now:
            letter.awaited_at_id = system_id
            events.schedule(universe, LetterDue(letter.id), due)
            return
        letter.closed = now
        if not _is_blocked(envelope):
            receive(universe, envelope, system_id)


def _is_blocked(envelope: Envelope) -> bool:
    sender, addressee = envelope.sender, envelope.addressee
    if not (sender.role is addressee.role is Role.CAPTAIN):
        return False
    return any(block.player_id == sender.id for block in blocks_by(addressee.id))


def receive(universe: Universe, envelope: Envelope, system_id: int) -> None:
    """Have a letter's addressee act on it, unless its seal is broken or they already have."""
    letter, document, addressee = envelope.letter, envelope.document, envelope.addressee
    body = verification.body_of(envelope, addressee)
    if body is None or Receipt.find(document.serial):
        log.warning("%s rejected letter %s", addressee.address, letter.id)
        return
    Receipt.create(id=document.serial)
    letter.received_at_id = system_id
    # The office that serves an order opens its terms, and seals them again to its subject.
    if terms := verification.enclosure_of(envelope, Party(Role.OFFICE, system_id)):
        letter.copy = envelopes.seal(universe.vault, addressee.address, document, terms)
    on_mail.run(document.kind, msgspec.json.encode(body), universe, envelope)


@events.on_event(LetterDue)
def _check_letter(universe: Universe, event: LetterDue) -> None:
    letter = Letter.get_by_id(event.subject)
    _deliver_or_wait(universe, letter, letter.awaited_at_id if letter.is_sound else None)


def bag_lands(universe: Universe, system_id: int) -> None:
    """Deliver the letters that a player's mailbag has just brought to a system."""
    awaited = (each for each in letters_awaited_at(system_id) if each.is_sound)
    letters = [
        (each, each.origin_id, each.dispatched)
        for each in awaited
        if each.origin_id is not None and each.dispatched is not None
    ]
    if letters:
        since = min(dispatched for *_, dispatched in letters)
        marks = knowledge.view_at(system_id, universe.now).horizon(since, universe.now)
        for letter, origin_id, dispatched in letters:
            if marks.get(origin_id, -1) < dispatched:
                continue
            if letter.addressee.startswith(Role.CAPTAIN):
                # Use a separate event, so that a fault in one captain's records blocks no other.
                events.schedule(universe, LetterDue(letter.id), universe.now)
            else:
                _deliver_or_wait(universe, letter, system_id)


def _ship_of(captain_id: int) -> Ship:
    return Ship.get_by_id(Captain.get_by_id(captain_id).ship_id)


def collect(universe: Universe, captain_id: int) -> None:
    """Exchange mail with the beacon. Call this whenever a captain comes into a system."""
    captain, ship = Party(Role.CAPTAIN, captain_id), _ship_of(captain_id)
    if (system_id := ship.system_id) is None:
        return
    mailbox, now = Mailbox.get_by_id(captain_id), universe.now
    for parting in mailbox.left:
        mailbox.left = ()
        # A ship that Jumped here is still in the Jump phase. Any other was brought here.
        if ship.phase is not Phase.JUMP:
            records.leave_behind(mailbox, parting, now)
    if due := records.catch_up(mailbox, system_id, now):
        events.schedule(universe, RecordsDue(captain_id), min(due, now + LEG))
    knowledge.forget_superseded(mailbox, system_id, now)
    for letter in letters_awaiting(captain.address):
        _deliver_or_wait(universe, letter, system_id)
    for letter in letters_aboard(captain.address):
        is_readable = verification.body_aboard(letter, captain) is not None
        if is_readable and not records.holding(captain_id, letter.written):
            dispatch(universe, letter, system_id)


@events.on_event(RecordsDue)
def _check_records(universe: Universe, event: RecordsDue) -> None:
    collect(universe, event.subject)


def leave_beacon(universe: Universe, captain_id: int) -> None:
    """Take a copy of what the beacon holds.

    Call this as a captain sets out, even from empty space.
    """
    collect(universe, captain_id)
    mailbox, ship = Mailbox.get_by_id(captain_id), _ship_of(captain_id)
    if ship.system_id is not None:
        mailbox.beacons = (*mailbox.beacons, (ship.system_id, universe.now))
    mailbox.left = (Parting(ship.system_id, ship.position, universe.now),)
    for letter in letters_awaiting(Party(Role.CAPTAIN, captain_id).address):
        _deliver_or_wait(universe, letter, system_id=None)
