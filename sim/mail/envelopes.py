"""Signing a message, and checking one before it is acted on."""

import enum
import logging

import msgspec
from msgspec import Struct

from keys import signing
from models.mail import Identity, Letter, Receipt
from sim.core.payloads import Handlers, Payload
from sim.core.units import Seconds
from sim.core.universe import Universe

SERIAL_LENGTH = 20

log = logging.getLogger(__name__)


class Role(enum.StrEnum):
    OFFICE = "office"
    CAPTAIN = "captain"


class Party(Struct, frozen=True):
    role: Role
    id: int
    """An office's system, or a captain."""

    @property
    def address(self) -> str:
        return f"{self.role}:{self.id}"


class Message(Payload, frozen=True):
    """What a letter says. Its tag is also the purpose that the signature names."""


class Envelope(Struct, frozen=True):
    serial: str
    kind: str
    sender: Party
    addressee: Party
    origin_id: int
    dispatched: Seconds
    body: msgspec.Raw


on_mail: Handlers[Message] = Handlers()
"""Decorates `handler(universe, envelope, message)`, which runs once for a verified letter."""


def purpose(kind: str) -> str:
    return f"{kind}@cepheus-shell"


def write(
    universe: Universe, sender: Party, addressee: Party, origin_id: int, message: Message
) -> Letter:
    serial = universe.dice(f"{sender.role} serial", sender.id).code(SERIAL_LENGTH)
    body = msgspec.Raw(message.pack())
    envelope = msgspec.json.encode(
        Envelope(serial, message.kind(), sender, addressee, origin_id, universe.now, body)
    )
    return Letter.create(
        addressee=addressee.address,
        origin_id=origin_id,
        dispatched=universe.now,
        envelope=envelope,
        signature=signing.sign(_private_key(universe, sender), purpose(message.kind()), envelope),
    )


def receive(universe: Universe, letter: Letter, receiver: Party) -> None:
    """Act on a letter, unless it is forged, misdirected or a copy."""
    letter.received = universe.now
    envelope = verified(letter)
    if envelope is None or envelope.addressee != receiver or Receipt.find(envelope.serial):
        log.warning("%s rejected letter %s", receiver.address, letter.id)
        return
    Receipt.create(id=envelope.serial)
    on_mail.run(envelope.kind, envelope.body, universe, envelope)


def verified(letter: Letter) -> Envelope | None:
    try:
        envelope = msgspec.json.decode(letter.envelope, type=Envelope)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
    signer = Identity.find(envelope.sender.address)
    genuine = signer and signing.verifies(
        signer.public_key, purpose(envelope.kind), letter.envelope, letter.signature
    )
    routed = envelope.origin_id == letter.origin_id and envelope.dispatched == letter.dispatched
    return envelope if genuine and routed else None


def _private_key(universe: Universe, party: Party) -> bytes:
    if identity := Identity.find(party.address):
        return universe.vault.unwrap(party.address, identity.wrapped_key)
    private_key, public_key = signing.new_identity()
    wrapped_key = universe.vault.wrap(party.address, private_key)
    Identity.create(id=party.address, public_key=public_key, wrapped_key=wrapped_key)
    return private_key
