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
"""The length of a letter's code, which is the start of its serial and is what a captain sees."""

log = logging.getLogger(__name__)


class Role(enum.StrEnum):
    OFFICE = "office"
    BEACON = "beacon"
    CAPTAIN = "captain"
    PUBLIC = "public"


class Party(Struct, frozen=True):
    """The sender or addressee of a letter."""

    role: Role
    id: int
    """The id of a captain, or of the system of an office or a beacon."""

    @classmethod
    def at(cls, address: str) -> Party:
        """Return the party that a stored address names."""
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
        """Return the party's name for a file of allowed signers: one word, safe in a shell."""
        if self.role is Role.CAPTAIN and (name := Player.get_by_id(self.id).signing_name):
            return f"{name}@{self.role}"
        return f"{self.name.lower().replace(' ', '-').replace(chr(39), '')}@{self.role}"


PUBLIC = Party(Role.PUBLIC, 0)


class Message(Payload, frozen=True):
    """The content of a letter. Its tag is also the purpose that the signature names."""

    sealed: ClassVar[bool] = False


class Document(Struct, frozen=True, omit_defaults=True):
    """The part of a letter that is signed."""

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
        """Return the text that a seal is bound to, so that it opens in no other document."""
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
"""The decorator that registers `handler(universe, envelope, message)` for a type of message.

The handler runs once for each verified letter.
"""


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
    """Store an unsigned letter, sealed if its kind is. `terms` are `life` and `held_at_id`."""
    serial = universe.dice(f"{sender.role} serial", sender.id).code(SERIAL_LENGTH)
    seen = universe.now if event_at is None else event_at
    copy = None
    document = Document(
        serial=serial,
        kind=message.kind(),
        sender=sender.principal,
        addressee=addressee.principal,
        event_at=seen,
        observed_at=seen,
    )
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
    universe: Universe,
    serial: str,
    *,
    sender: Party,
    message: Message,
    event_at: int,
    dispatched: int,
) -> Letter:
    """Return a signed broadcast from an office or a beacon, without storing it.

    This is for messages that can be worked out again whenever they are wanted.
    """
    document = Document(
        serial=serial,
        kind=message.kind(),
        sender=sender.principal,
        addressee=PUBLIC.principal,
        event_at=event_at,
        observed_at=event_at,
        body=body_of(message),
    )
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
    """Record where and when a letter is dispatched, and sign it.

    Call this as it is handed to a beacon.
    """
    letter.origin_id, letter.dispatched = origin_id, dispatched
    letter.envelope = _routed(document_of(letter), letter).canonical()
    sender = Party.at(letter.sender)
    letter.signature = signature_of(universe.vault, sender, letter.kind, letter.envelope)


def _routed(document: Document, letter: Letter) -> Document:
    """Return a document with its routing fields set from the letter's columns."""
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
    """Return a letter's document, or None if its signature or its columns do not match it."""
    key = public_key(universe.vault, Party.at(letter.sender))
    if not signing.verifies(key, purpose(letter.kind), letter.envelope, letter.signature):
        return None
    document = document_of(letter)
    return document if document == _routed(document, letter) else None


def contents(universe: Universe, letter: Letter, reader: Party) -> dict[str, Any] | None:
    """Return a letter's body, or None if it is sealed and the reader cannot open it.

    A sealed letter opens only for its addressee and its sender.
    """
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
