"""Filing a warrant or an impound order against a captain. Rulebook: Finance and title.

Each is a letter to the captain, and such a letter spreads to every system. So the order has reached
a port, or the captain, exactly when they have all the mail that its office had sent by then.
"""

from typing import Any

from models.legal_orders import Instrument, LegalOrderKind, instruments_against
from models.mail import Letter
from models.people import Captain
from models.ships import Ship
from sim.core import events
from sim.core.facts import Notice
from sim.core.units import Credits, Seconds
from sim.core.universe import Universe
from sim.mail import envelopes, post
from sim.mail.envelopes import Envelope, Message, Party, Role, on_mail
from sim.players.notices import notify
from sim.worlds import atlas

CODE_LENGTH = 8


class ImpoundOrder(Message, frozen=True, tag="impound-order"):
    code: str
    ship: str
    overdue_credits: Credits


class Warrant(Message, frozen=True, tag="warrant"):
    code: str
    cause: str
    bounty_credits: Credits
    severity: int
    evidence_percent: int


class WarrantCheckDue(events.Event, frozen=True, tag="port_looks"):
    """A port checks its warrants against a captain, since new mail may have arrived."""


class ImpoundServed(Notice):
    order: str
    ship: str
    office: str


class WarrantServed(Notice):
    warrant: str
    cause: str
    office: str
    bounty_credits: Credits


def file(
    universe: Universe,
    ship: Ship,
    writ: LegalOrderKind,
    cause: str,
    *,
    amount: Credits,
    office_id: int | None = None,
    severity: int = 1,
    evidence: int = 100,
) -> None:
    """File a warrant or an impound order, and mail it. The default office is the captain's home."""
    captain = Captain.get_by_id(ship.captain_id)
    office_id = office_id or captain.home_id
    # Each office has its own dice, or a code would reveal what other offices have filed.
    code = universe.dice(f"instrument at {office_id}", captain.id).code(CODE_LENGTH)
    instrument = Instrument.create(
        id=code,
        writ=writ,
        cause=cause,
        vessel=ship.name,
        captain_id=captain.id,
        ship_id=ship.id,
        office_id=office_id,
        amount=amount,
        issued=universe.now,
        severity=severity,
        evidence=evidence,
    )
    office, named = Party(Role.OFFICE, instrument.office_id), Party(Role.CAPTAIN, captain.id)
    instrument.letter_id = post.send(universe, office, named, office.id, terms_of(instrument)).id
    events.schedule(universe, WarrantCheckDue(captain.id), universe.now)


def terms_of(filed: Instrument) -> Message:
    """Return the message that the order's letter should hold."""
    if filed.writ is LegalOrderKind.IMPOUND_ORDER:
        return ImpoundOrder(filed.id, filed.vessel, filed.amount)
    return Warrant(filed.id, filed.cause, filed.amount, filed.severity, filed.evidence)


def signed_by_office(
    universe: Universe, letter_id: int | None, office_id: int, sent: Seconds, captain_id: int
) -> dict[str, Any]:
    """Return a letter's body if that office signed and sent it then to that captain, or {}."""
    letter = Letter.find(letter_id) if letter_id else None
    parties = Party(Role.OFFICE, office_id).address, Party(Role.CAPTAIN, captain_id).address
    if letter is None or (letter.sender, letter.addressee, letter.dispatched) != (*parties, sent):
        return {}
    document = envelopes.verified(universe, letter)
    return (document and document.body) or {}


def verifies(universe: Universe, filed: Instrument) -> bool:
    """Return whether the order's terms match the letter that its office signed."""
    body = signed_by_office(
        universe, filed.letter_id, filed.office_id, filed.issued, filed.captain_id
    )
    return body == envelopes.body_of(terms_of(filed))


def lift_impound(universe: Universe, ship: Ship) -> None:
    for order in instruments_against(ship.captain_id):
        if (
            order.writ is LegalOrderKind.IMPOUND_ORDER
            and order.ship_id == ship.id
            and order.lifted is None
        ):
            order.lifted = universe.now


def served_on(captain_id: int) -> list[Instrument]:
    """Return the orders that have reached a captain, which are the only ones they may know of."""
    return [each for each in instruments_against(captain_id) if each.served is not None]


def _serve(universe: Universe, envelope: Envelope, code: str) -> Instrument | None:
    """Mark an order as served if its own office sent the letter. Return it if still in force."""
    instrument = Instrument.find(code)
    if instrument is None or envelope.sender != Party(Role.OFFICE, instrument.office_id):
        return None
    instrument.served = universe.now
    return instrument if instrument.lifted is None else None


@on_mail(ImpoundOrder)
def _serve_order(universe: Universe, envelope: Envelope, order: ImpoundOrder) -> None:
    if served := _serve(universe, envelope, order.code):
        office = atlas.system(envelope.origin_id).name
        notify(universe, served.captain_id, ImpoundServed(order.code, order.ship, office))


@on_mail(Warrant)
def _serve_warrant(universe: Universe, envelope: Envelope, warrant: Warrant) -> None:
    if served := _serve(universe, envelope, warrant.code):
        office = atlas.system(envelope.origin_id).name
        notice = WarrantServed(warrant.code, warrant.cause, office, warrant.bounty_credits)
        notify(universe, served.captain_id, notice)
