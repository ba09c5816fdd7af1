"""Signing and sealing a message, and checking one before it is acted on.

What is signed is one line of ASCII JSON. It names people and places, since an id would betray
how many there are.
"""

import enum
import json
import logging
from functools import lru_cache
from typing import Any, ClassVar

import msgspec
from msgspec import Struct

from keys import sealing, signing
from keys.vault import Vault
from models.mail import Letter, Receipt
from models.players import Player
from sim.core.payloads import Handlers, Payload
from sim.core.units import Seconds
from sim.core.universe import Universe
from sim.worlds import atlas

SERIAL_LENGTH = 20
CODE_LENGTH = 8
"""The start of its serial, by which a captain knows it."""

log = logging.getLogger(__name__)


class Role(enum.StrEnum):
    OFFICE = "office"
    BEACON = "beacon"
    CAPTAIN = "captain"
    PUBLIC = "public"


class Party(Struct, frozen=True):
    role: Role
    id: int
    """A captain, or the system of an office or a beacon."""

    @classmethod
    def at(cls, address: str) -> Party:
        role, _, id = address.partition(":")
        return cls(Role(role), int(id))

    @property
    def address(self) -> str:
        return f"{self.role}:{self.id}"

    @property
    def name(self) -> str:
        if self.role is Role.CAPTAIN:
            return Player.get_by_id(self.id).name
        return "everyone" if self.role is Role.PUBLIC else atlas.system(self.id).name

    @property
    def principal(self) -> str:
        """As a file of allowed signers has it: one word that a shell leaves alone."""
        if self.role is Role.CAPTAIN and (name := Player.get_by_id(self.id).signing_name):
            return f"{name}@{self.role}"
        return f"{self.name.lower().replace(' ', '-').replace(chr(39), '')}@{self.role}"


PUBLIC = Party(Role.PUBLIC, 0)


class Message(Payload, frozen=True):
    """What a letter says. Its tag is also the purpose that the signature names."""

    sealed: ClassVar[bool] = False


class Document(Struct, frozen=True, omit_defaults=True):
    serial: str
    kind: str
    sender: str
    addressee: str
    event_at: Seconds
    observed_at: Seconds
    origin: str = ""
    dispatched_at: Seconds | None = None
    expires_at: Seconds | None = None
    held_at: str | None = None
    body: dict[str, Any] | None = None
    sealed: bytes | None = None

    @property
    def context(self) -> str:
        """What a seal is bound to."""
        return f"{self.serial} {self.kind} {self.sender} {self.addressee}"

    def canonical(self) -> bytes:
        return json.dumps(msgspec.to_builtins(self), separators=(",", ":")).encode() + b"\n"


class Envelope(Struct, frozen=True):
    """A verified letter, as its handler sees it."""

    code: str
    sender: Party
    addressee: Party
    origin_id: int
    dispatched: Seconds


on_mail: Handlers[Message] = Handlers()
"""Decorates `handler(universe, envelope, message)`, which runs once for a verified letter."""


def purpose(kind: str) -> str:
    return f"{kind}@cepheus-shell"


@lru_cache(4096)
def public_key(vault: Vault, party: Party) -> bytes:
    return signing.public_key(vault.signing_key(party.address))


def signature_of(vault: Vault, signer: Party, kind: str, document: bytes) -> bytes:
    return signing.sign(vault.signing_key(signer.address), purpose(kind), document)


def body_of(message: Message) -> dict[str, Any]:
    return {k: v for k, v in msgspec.to_builtins(message).items() if k != "type"}


def write(
    universe: Universe,
    sender: Party,
    addressee: Party,
    message: Message,
    event_at: Seconds | None = None,
    **terms: int | None,
) -> Letter:
    """Store a letter, sealed if its kind is. `terms` are its `life` and `held_at_id`."""
    serial = universe.dice(f"{sender.role} serial", sender.id).code(SERIAL_LENGTH)
    seen, copy = universe.now if event_at is None else event_at, None
    document = Document(serial, message.kind(), sender.principal, addressee.principal, seen, seen)
    if message.sealed:
        body = msgspec.json.encode(body_of(message))
        keys = (
            sealing.public_key(universe.vault.sealing_key(p.address)) for p in (addressee, sender)
        )
        sealed, copy = (sealing.seal(key, document.context, body) for key in keys)
        document = msgspec.structs.replace(document, sealed=sealed)
    else:
        document = msgspec.structs.replace(document, body=body_of(message))
    return Letter.create(
        code=serial[:CODE_LENGTH],
        kind=message.kind(),
        sender=sender.address,
        addressee=addressee.address,
        written=universe.now,
        envelope=document.canonical(),
        copy=copy,
        **terms,
    )


def derived_letter(
    universe: Universe, serial: str, sender: Party, message: Message, event_at: int, dispatched: int
) -> Letter:
    """A broadcast from an office or a beacon that follows from the seed. It is never stored."""
    parties = sender.principal, PUBLIC.principal
    document = Document(serial, message.kind(), *parties, event_at, event_at, body=body_of(message))
    letter = Letter(
        code=serial[:CODE_LENGTH],
        kind=message.kind(),
        sender=sender.address,
        addressee=PUBLIC.address,
        written=dispatched,
        envelope=document.canonical(),
    )
    sign(universe, letter, sender.id, dispatched)
    return letter


def document_of(letter: Letter) -> Document:
    return msgspec.json.decode(letter.envelope, type=Document)


def sign(universe: Universe, letter: Letter, origin_id: int, dispatched: Seconds) -> None:
    """As it is handed to a beacon."""
    letter.origin_id, letter.dispatched = origin_id, dispatched
    letter.envelope = _routed(document_of(letter), letter).canonical()
    sender = Party.at(letter.sender)
    letter.signature = signature_of(universe.vault, sender, letter.kind, letter.envelope)


def _routed(document: Document, letter: Letter) -> Document:
    """A document with everything that a letter's columns say."""
    assert letter.origin_id is not None and letter.dispatched is not None
    return msgspec.structs.replace(
        document,
        serial=letter.code + document.serial[CODE_LENGTH:],
        kind=letter.kind,
        sender=Party.at(letter.sender).principal,
        addressee=Party.at(letter.addressee).principal,
        origin=atlas.system(letter.origin_id).name,
        dispatched_at=letter.dispatched,
        expires_at=None if letter.life is None else letter.dispatched + letter.life,
        held_at=None if letter.held_at_id is None else atlas.system(letter.held_at_id).name,
    )


def verified(universe: Universe, letter: Letter) -> Document | None:
    """The document, if its sender signed just this, for this purpose."""
    key = public_key(universe.vault, Party.at(letter.sender))
    if not signing.verifies(key, purpose(letter.kind), letter.envelope, letter.signature):
        return None
    document = document_of(letter)
    return document if document == _routed(document, letter) else None


def contents(universe: Universe, letter: Letter, reader: Party) -> dict[str, Any] | None:
    """What it says. A sealed letter opens only for its addressee and its sender."""
    document = document_of(letter)
    if document.sealed is None:
        return document.body
    sealed = document.sealed if reader.address == letter.addressee else letter.copy or b""
    body = sealing.unseal(universe.vault.sealing_key(reader.address), document.context, sealed)
    return None if body is None else msgspec.json.decode(body, type=dict[str, Any])


def receive(universe: Universe, letter: Letter, receiver: Party, system_id: int) -> None:
    """Act on a letter, unless it is forged, misdirected or a copy."""
    document = verified(universe, letter) if letter.addressee == receiver.address else None
    body = contents(universe, letter, receiver) if document else None
    if document is None or body is None or Receipt.find(document.serial):
        log.warning("%s rejected letter %s", receiver.address, letter.id)
        return
    Receipt.create(id=document.serial)
    letter.received_at_id = system_id
    assert letter.origin_id is not None and letter.dispatched is not None
    route = letter.origin_id, letter.dispatched
    envelope = Envelope(letter.code, Party.at(letter.sender), receiver, *route)
    on_mail.run(letter.kind, msgspec.json.encode(body), universe, envelope)
