"""Reading a warrant or an impound order from the letters that were signed for it.

An `Instrument` row points to those letters, and keeps the court's unsigned notes. An order whose
letter fails its check does not exist for any rule or screen, and `audit` names it.
"""

import msgspec
from msgspec import Struct

from models.legal_orders import Dispatch, Instrument, LegalOrderKind, instruments_against
from models.mail import Letter
from models.rows import until_written
from models.ships import PaymentStatus, Ship
from sim.core.units import Credits, Seconds
from sim.legal_orders.messages import (
    ImpoundOrder,
    ImpoundTerms,
    Resolution,
    Warrant,
    WarrantTerms,
    assessment,
)
from sim.mail import verification
from sim.mail.envelopes import Envelope, Party, Role

_HULL_NUMBER_BYTES = 6


class Order(Struct, frozen=True, kw_only=True):
    """A warrant or an impound order, as its office signed it."""

    row: Instrument
    """The court's notes on it, which are not signed: when it was served, and what was paid."""
    id: str
    kind: LegalOrderKind
    captain_id: int
    office_id: int
    issued: Seconds
    cause: str
    vessel: str
    amount: Credits
    """A warrant's bounty, or the installment that an impound order is for."""
    complainant: str | None
    """Who brought the complaint, or None for an order that was filed with no sealed terms."""
    severity: int = 1
    """The gravity of the offence, which is added to a port's Law Level to see whether it acts."""
    evidence: int = 100
    """The strength of the evidence, in percent."""
    assessment: Credits = 0
    """The sum that settles a warrant."""

    @property
    def resolutions(self) -> list[Dispatch]:
        """The resolutions of this warrant that an office has really signed."""
        return [each for each in self.row.resolutions if resolves(each, self.row)]

    @property
    def lifted(self) -> Seconds | None:
        """When the captain learnt that the order was settled, or None if it is open.

        Payment lifts an impound order on the spot, but only a resolution lifts a warrant.
        """
        lifted: Seconds | None = self.row.lifted
        if lifted is None or self.kind is LegalOrderKind.IMPOUND_ORDER:
            return lifted
        return lifted if self.resolutions else None


def hull_number(ship_id: int) -> str:
    """Return the number by which an impound order names a ship, which betrays no count of ships."""
    return verification.vault().digest(f"hull {ship_id}")[:_HULL_NUMBER_BYTES].hex().upper()


def resolves(sent: Dispatch, row: Instrument) -> bool:
    """Return whether an office signed a resolution of this warrant, where and when it is noted."""
    signed = verification.read(sent.letter_id, Resolution, Party(Role.CAPTAIN, row.captain_id))
    if signed is None or signed.message.warrant != row.id:
        return False
    return _is_from(signed.envelope, sent.origin_id, sent.time)


def _is_from(envelope: Envelope, office_id: int, time: Seconds) -> bool:
    is_its_office = envelope.sender == Party(Role.OFFICE, office_id)
    return is_its_office and (envelope.origin_id, envelope.dispatched) == (office_id, time)


def read(row: Instrument | None) -> Order | None:
    """Return the order that a row stands for, or None if its letter does not bear it out."""
    if row is None or not row.is_sound:
        return None
    return _warrant(row) if row.writ is LegalOrderKind.WARRANT else _impound_order(row)


def find(code: str) -> Order | None:
    return read(Instrument.find(code))


@until_written(Instrument, Letter)
def against(captain_id: int) -> tuple[Order, ...]:
    """Return every order ever filed against a captain, oldest first."""
    return tuple(filter(None, map(read, instruments_against(captain_id))))


def served_on(captain_id: int) -> list[Order]:
    """Return the orders that have reached a captain, which are the only ones they may know of."""
    return [each for each in against(captain_id) if each.row.served is not None]


def impound_of(ship: Ship) -> Order | None:
    """Return the impound order for a ship's present default, or None.

    Each default brings a new order, so that is the latest. Paying is what ends it.
    """
    if ship.lapse is not PaymentStatus.DEFAULT:
        return None
    filed = (each for each in instruments_against(ship.captain_id) if each.is_sound)
    own = [e for e in filed if e.writ is LegalOrderKind.IMPOUND_ORDER and e.ship_id == ship.id]
    return read(own[-1]) if own else None


def warrant_against(captain_id: int, code: str) -> Order | None:
    """Return the warrant with this code, or None if there is none or it names someone else."""
    order = find(code)
    is_theirs = order and (order.kind, order.captain_id) == (LegalOrderKind.WARRANT, captain_id)
    return order if is_theirs else None


def _notice[M: (Warrant, ImpoundOrder)](
    row: Instrument, kind: type[M]
) -> verification.Signed[M] | None:
    signed = verification.read(row.letter_id, kind, Party(Role.CAPTAIN, row.captain_id))
    if signed is None or signed.message.code != row.id:
        return None
    return signed if _is_from(signed.envelope, row.office_id, row.issued) else None


def _sealed_terms[T](envelope: Envelope, kind: type[T]) -> T | None:
    opened = verification.enclosure_of(envelope, envelope.sender)
    return None if opened is None else msgspec.json.decode(opened, type=kind)


def _warrant(row: Instrument) -> Order | None:
    if (signed := _notice(row, Warrant)) is None:
        return None
    notice = signed.message
    terms: WarrantTerms | None
    if signed.envelope.document.enclosure is None:
        terms = WarrantTerms("", notice.evidence_percent, assessment(notice.bounty_credits))
    elif (terms := _sealed_terms(signed.envelope, WarrantTerms)) is None:
        return None
    return Order(
        row=row,
        id=row.id,
        kind=LegalOrderKind.WARRANT,
        captain_id=row.captain_id,
        office_id=row.office_id,
        issued=row.issued,
        cause=notice.cause,
        vessel=notice.vessel or row.vessel,
        amount=notice.bounty_credits,
        complainant=terms.complainant or None,
        severity=notice.severity,
        evidence=terms.evidence_percent,
        assessment=terms.assessment_credits,
    )


def _impound_order(row: Instrument) -> Order | None:
    if (signed := _notice(row, ImpoundOrder)) is None:
        return None
    notice, hull = signed.message, hull_number(row.ship_id)
    terms: ImpoundTerms | None
    if signed.envelope.document.enclosure is None:
        terms = ImpoundTerms("", notice.ship, hull, notice.overdue_credits)
    elif (terms := _sealed_terms(signed.envelope, ImpoundTerms)) is None or terms.hull != hull:
        return None
    return Order(
        row=row,
        id=row.id,
        kind=LegalOrderKind.IMPOUND_ORDER,
        captain_id=row.captain_id,
        office_id=row.office_id,
        issued=row.issued,
        cause="default",
        vessel=terms.ship,
        amount=terms.overdue_credits,
        complainant=terms.complainant or None,
    )
