"""The one way to read a letter: verify it, and then use only what was signed.

A `Letter` row is a claim that anyone with the database could have altered. `verify` turns it into
an `Envelope`, or None, and every function that gives a letter's contents takes that envelope. A
test checks that nothing outside this package looks at a row's signed bytes.
"""

import hashlib
import hmac
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct

from keys import sealing, signing
from keys.vault import Vault
from models.damage import DAMAGE
from models.mail import Letter
from sim.mail import envelopes
from sim.mail.envelopes import Document, Envelope, Message, Party, Role

UNREADABLE = (*DAMAGE, ValueError, LookupError, OverflowError)
"""What reading an altered row can raise."""
_MOST_CACHED = 8192

_vault: Vault


def use_vault(vault: Vault) -> None:
    """Name the keys of the open database, so that any code that can load a letter can verify it."""
    global _vault
    _vault = vault


def vault() -> Vault:
    return _vault


class Signed[M: Message](Struct, frozen=True):
    """A message, with the verified envelope that it came in."""

    envelope: Envelope
    message: M


def verify(letter: Letter | None) -> Envelope | None:
    """Return a letter's envelope, or None unless its sender signed it just as it is stored."""
    if letter is None or not letter.is_sound:
        return None
    if letter.origin_id is None or letter.dispatched is None:
        return None
    try:
        sender, addressee = Party.at(letter.sender), Party.at(letter.addressee)
        document = _signed_document(_vault, sender, letter.kind, letter.envelope, letter.signature)
        if document is None or not _describes(document, letter):
            return None
    except UNREADABLE:
        return None
    return Envelope(
        code=letter.code,
        sender=sender,
        addressee=addressee,
        origin_id=letter.origin_id,
        dispatched=letter.dispatched,
        document=document,
        letter=letter,
    )


# The keys of these two caches hold every byte that is checked, so no result can go stale.
@lru_cache(_MOST_CACHED)
def _signed_document(
    vault: Vault, sender: Party, kind: str, signed: bytes, signature: bytes
) -> Document | None:
    key = envelopes.public_key(vault, sender)
    if not signing.verifies(key, envelopes.purpose(kind), signed, signature):
        return None
    return msgspec.json.decode(signed, type=Document)


@lru_cache(_MOST_CACHED)
def _unseal(vault: Vault, owner: str, context: str, sealed: bytes | None) -> bytes | None:
    if sealed is None:
        return None
    return sealing.unseal(vault.sealing_key(owner), context, sealed)


def _describes(document: Document, letter: Letter) -> bool:
    """Return whether every column that routes a letter agrees with its signed document."""
    return (
        document.serial[: envelopes.CODE_LENGTH] == letter.code
        and document.kind == letter.kind
        and _is_party(document.sender, letter.sender)
        and _is_party(document.addressee, letter.addressee)
        and document == envelopes.routed(document, letter)
        and document.event_at <= letter.written <= (document.dispatched_at or 0)
    )


def _is_party(principal: str, address: str) -> bool:
    party = Party.at(address)
    return party.address == address and party.principal == principal


def body_of(envelope: Envelope, reader: Party) -> dict[str, Any] | None:
    """Return a letter's body, or None if it is sealed and does not open for this reader.

    A sealed body opens only for the letter's addressee and its sender.
    """
    document = envelope.document
    if document.sealed is None:
        return document.body
    sealed = document.sealed if reader == envelope.addressee else envelope.letter.copy
    return _decoded(_unseal(_vault, reader.address, document.context, sealed))


def _decoded(body: bytes | None) -> dict[str, Any] | None:
    return None if body is None else msgspec.json.decode(body, type=dict[str, Any])


def read[M: Message](letter_id: int | None, kind: type[M], addressee: Party) -> Signed[M] | None:
    """Return a stored message, or None unless it verifies, is of this kind, and is to this party.

    The caller must still check that `envelope.sender` has the authority to say it.
    """
    return opened(Letter.find(letter_id), kind, addressee) if letter_id else None


def opened[M: Message](letter: Letter | None, kind: type[M], addressee: Party) -> Signed[M] | None:
    """Return what `read` would, for a letter that is at hand and need not be stored."""
    envelope = verify(letter)
    if envelope is None or (envelope.document.kind, envelope.addressee) != (kind.kind(), addressee):
        return None
    body = body_of(envelope, addressee)
    return None if body is None else Signed(envelope, msgspec.convert(body, kind))


def enclosure_of(envelope: Envelope, reader: Party) -> bytes | None:
    """Return the sealed part of a notice, or None if it does not open for this reader.

    It opens for every office, and for the addressee once the letter has been served on them.
    """
    document = envelope.document
    if document.enclosure is None:
        return None
    if reader.role is Role.OFFICE:
        plain = _unseal(_vault, envelopes.OFFICES, document.context, document.enclosure)
    else:
        plain = _unseal(_vault, reader.address, document.context, envelope.letter.copy)
    if plain is None or hashlib.sha256(plain).hexdigest() != document.enclosure_sha256:
        return None
    return plain


def body_aboard(letter: Letter, writer: Party) -> dict[str, Any] | None:
    """Return the body of a letter that its writer has not yet handed to a beacon, or None.

    Such a letter has only a stamp, so show it only to its writer, and never act on it.
    """
    if not letter.is_sound or letter.dispatched is not None or letter.sender != writer.address:
        return None
    if not hmac.compare_digest(letter.signature, envelopes.stamp(_vault, letter)):
        return None
    document = msgspec.json.decode(letter.envelope, type=Document)
    if document.sealed is None:
        return document.body
    return _decoded(_unseal(_vault, writer.address, document.context, letter.copy))
