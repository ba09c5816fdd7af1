"""Writing, sealing and signing a letter. `verification` reads one.

What is signed is one line of ASCII JSON. It names people and places, since an id would betray
how many there are.
"""

import enum
import hashlib
import json
import secrets
from functools import lru_cache
from typing import Any, ClassVar

import msgspec
from msgspec import Struct

from keys import sealing, signing
from keys.vault import Vault
from models.mail import Letter
from models.players import Player
from sim.core.payloads import Handlers, Payload
from sim.core.units import Seconds
from sim.core.universe import Universe
from sim.worlds import atlas

SERIAL_LENGTH = 20
CODE_LENGTH = 8
"""The length of a letter's code, which is the start of its serial and is what a captain sees."""

OFFICES = "offices"
"""The owner of the sealing key that every office holds."""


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
    enclosure: bytes | None = None
    """The part of an open notice that is sealed to the offices."""
    enclosure_sha256: str | None = None
    """The digest of that part unsealed, by which whoever is shown it can check it."""

    @property
    def context(self) -> str:
        """Return the text that a seal is bound to, so that it opens in no other document."""
        return f"{self.serial} {self.kind} {self.sender} {self.addressee}"

    def canonical(self) -> bytes:
        return json.dumps(msgspec.to_builtins(self), separators=(",", ":")).encode() + b"\n"


class Envelope(Struct, frozen=True):
    """A letter that has been verified. Only `verification.verify` makes one."""

    code: str
    sender: Party
    addressee: Party
    origin_id: int
    dispatched: Seconds
    document: Document
    letter: Letter

    @property
    def signed_text(self) -> str:
        """Exactly what was signed."""
        return bytes(self.letter.envelope).decode()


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


def as_body(message: Message) -> dict[str, Any]:
    return {k: v for k, v in msgspec.to_builtins(message).items() if k != "type"}


def write(
    universe: Universe,
    sender: Party,
    addressee: Party,
    message: Message,
    event_at: Seconds | None = None,
    *,
    life: Seconds | None = None,
    held_at_id: int | None = None,
    enclosure: Struct | None = None,
) -> Letter:
    """Store an unsigned letter, sealed if its kind is. An `enclosure` is sealed to the offices."""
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
        body = msgspec.json.encode(as_body(message))
        sealed = seal(universe.vault, addressee.address, document, body)
        copy = seal(universe.vault, sender.address, document, body)
        document = msgspec.structs.replace(document, sealed=sealed)
    else:
        document = msgspec.structs.replace(document, body=as_body(message))
    if enclosure is not None:
        # Without the salt, anyone could find the terms by trying likely ones against the digest.
        terms = msgspec.to_builtins(enclosure) | {"salt": secrets.token_hex(16)}
        plain = json.dumps(terms, separators=(",", ":")).encode() + b"\n"
        document = msgspec.structs.replace(
            document,
            enclosure=seal(universe.vault, OFFICES, document, plain),
            enclosure_sha256=hashlib.sha256(plain).hexdigest(),
        )
    return Letter.create(
        code=serial[:CODE_LENGTH],
        kind=message.kind(),
        sender=sender.address,
        addressee=addressee.address,
        written=universe.now,
        envelope=document.canonical(),
        copy=copy,
        life=life,
        held_at_id=held_at_id,
    )


def stamp(vault: Vault, letter: Letter) -> bytes:
    """Return the keyed digest that vouches for a letter until it is signed.

    Without it, the beacon would sign whatever someone had put in the row meanwhile.
    """
    parties = letter.sender, letter.addressee
    terms = letter.written, letter.life, letter.held_at_id
    digest = hashlib.sha256(letter.envelope).hexdigest()
    return vault.digest(json.dumps(["unsent", letter.code, letter.kind, *parties, *terms, digest]))


def seal(vault: Vault, owner: str, document: Document, plain: bytes) -> bytes:
    """Seal a part of a document to the owner of a key."""
    return sealing.seal(sealing.public_key(vault.sealing_key(owner)), document.context, plain)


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
        body=as_body(message),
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


def sign(universe: Universe, letter: Letter, origin_id: int, dispatched: Seconds) -> None:
    """Record where and when a letter is dispatched, and sign it.

    Call this as it is handed to a beacon.
    """
    letter.origin_id, letter.dispatched = origin_id, dispatched
    document = msgspec.json.decode(letter.envelope, type=Document)
    letter.envelope = routed(document, letter).canonical()
    sender = Party.at(letter.sender)
    letter.signature = signature_of(universe.vault, sender, letter.kind, letter.envelope)


def routed(document: Document, letter: Letter) -> Document:
    """Return a document with its place and time of dispatch set from the letter's columns."""
    assert letter.origin_id is not None and letter.dispatched is not None
    return msgspec.structs.replace(
        document,
        origin=atlas.system(letter.origin_id).name,
        dispatched_at=letter.dispatched,
        expires_at=None if letter.life is None else letter.dispatched + letter.life,
        held_at=None if letter.held_at_id is None else atlas.system(letter.held_at_id).name,
    )
