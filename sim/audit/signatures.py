"""Checks that every letter verifies and opens, and that every record has its signed letter."""

from collections.abc import Callable, Iterator
from typing import Any

from models.careers import AWARDED, Commission, Prize
from models.discoveries import Disclosure, Discovery
from models.legal_orders import Detention, Instrument, Prisoner
from models.mail import Letter
from models.rows import Row
from sim.audit.books import Fault
from sim.careers import commissions, prizes
from sim.charting import disclosures, discoveries
from sim.core.facts import Report
from sim.legal_orders import orders
from sim.legal_orders.messages import ImpoundOrder, Resolution, Warrant
from sim.mail import verification
from sim.mail.envelopes import Envelope, Party, Role
from sim.worlds import atlas


class LetterForged(Fault):
    letter: str
    record: int


class SealBroken(Fault):
    letter: str
    record: int


class LetterIgnored(Fault):
    letter: str
    record: int


class RecordUnsigned(Fault):
    table: str
    record: str


def _sound_rows[R: Row](model: type[R]) -> Iterator[R]:
    """Yield a private copy of each readable row. The storage check names the others."""
    return (model(**values) for _, values, damaged in model.scan() if not damaged)


def _letter_faults(letter: Letter) -> Iterator[Fault]:
    if letter.dispatched is None:
        if not _is_readable_aboard(letter):
            yield LetterForged(letter.code, letter.id)
    elif (envelope := verification.verify(letter)) is None:
        yield LetterForged(letter.code, letter.id)
    elif not _seals_open(envelope):
        yield SealBroken(letter.code, letter.id)
    elif not _is_on_file(envelope):
        yield LetterIgnored(letter.code, letter.id)


def _is_on_file(envelope: Envelope) -> bool:
    """Return False for a legal order or a resolution that the court's notes have lost."""
    kind, body = envelope.document.kind, envelope.document.body or {}
    if kind in (Warrant.kind(), ImpoundOrder.kind()):
        row = Instrument.find(body["code"])
        return row is not None and (not row.is_sound or row.letter_id == envelope.letter.id)
    if kind == Resolution.kind() and (row := Instrument.find(body["warrant"])) and row.is_sound:
        return any(each.letter_id == envelope.letter.id for each in row.resolutions)
    return True


def _is_readable_aboard(letter: Letter) -> bool:
    try:
        writer = Party.at(letter.sender)
    except ValueError:
        return False
    return writer.role is Role.CAPTAIN and verification.body_aboard(letter, writer) is not None


def _seals_open(envelope: Envelope) -> bool:
    """Return whether each sealed part opens for everyone who should be able to read it."""
    body = verification.body_of(envelope, envelope.addressee)
    if body is None or body != verification.body_of(envelope, envelope.sender):
        return False
    if envelope.document.enclosure is None:
        return True
    readers = [Party(Role.OFFICE, atlas.SOL)]
    if envelope.letter.received_at_id is not None:
        readers.append(envelope.addressee)
    return all(verification.enclosure_of(envelope, reader) for reader in readers)


def _order_is_signed(row: Instrument) -> bool:
    if (order := orders.read(row)) is None:
        return False
    return order.lifted == row.lifted and len(order.resolutions) == len(row.resolutions)


def _award_is_signed(prize: Prize) -> bool:
    return prize.state not in AWARDED or prizes.signed_award(prize) is not None


_IS_SIGNED: dict[type[Row], Callable[[Any], bool]] = {
    Instrument: _order_is_signed,
    Detention: lambda row: bool(orders.warrant_against(row.id, row.warrant_id)),
    Prisoner: lambda row: row.warrant_id is None or bool(orders.find(row.warrant_id)),
    Commission: commissions.is_signed,
    Prize: _award_is_signed,
    Disclosure: lambda row: bool(
        disclosures.publisher(row.system_id, row.origin_id, row.dispatched)
    ),
    Discovery: lambda row: discoveries.is_awarded(row.id),
}
"""The tables whose rows stand for a signed letter, each with its check."""


def signature_faults() -> Iterator[Report]:
    for letter in _sound_rows(Letter):
        yield from (fault.report() for fault in _letter_faults(letter))
    for model, is_signed in _IS_SIGNED.items():
        for row in _sound_rows(model):
            if not is_signed(row):
                yield RecordUnsigned(model._meta.table_name, str(row.id)).report()
