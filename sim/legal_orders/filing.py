"""Filing a warrant or an impound order against a captain. Rulebook: Finance and title.

Each is a letter to the captain, and such a letter spreads to every system. So the order has reached
a port, or the captain, exactly when they have all the mail that its office had sent by then.
"""

from msgspec import Struct

from models.legal_orders import Instrument, LegalOrderKind, instruments_against
from models.people import Captain
from models.ships import Ship
from sim.core import events
from sim.core.facts import Notice
from sim.core.units import Credits
from sim.core.universe import Universe
from sim.legal_orders import orders
from sim.legal_orders.messages import ImpoundOrder, ImpoundTerms, Warrant, WarrantTerms, assessment
from sim.legal_orders.orders import Order
from sim.mail import post
from sim.mail.envelopes import Envelope, Message, Party, Role, on_mail
from sim.players.notices import notify

CODE_LENGTH = 8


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


def file_warrant(
    universe: Universe,
    ship: Ship,
    cause: str,
    bounty: Credits,
    *,
    complainant: str,
    office_id: int | None = None,
    severity: int = 1,
    evidence: int = 100,
) -> None:
    """File a warrant against a ship's captain, and mail it. The default office is their home."""
    row = _new_row(universe, ship, LegalOrderKind.WARRANT, office_id)
    row.amount, row.severity = bounty, severity
    notice = Warrant(
        code=row.id,
        cause=cause,
        bounty_credits=bounty,
        severity=severity,
        person=Party(Role.CAPTAIN, ship.captain_id).name,
        vessel=ship.name,
    )
    _send(universe, row, notice, WarrantTerms(complainant, evidence, assessment(bounty)))


def file_impound(universe: Universe, ship: Ship, overdue: Credits) -> None:
    """File the lender's impound order at the captain's home, and mail it."""
    row = _new_row(universe, ship, LegalOrderKind.IMPOUND_ORDER, office_id=None)
    terms = ImpoundTerms("the lender", ship.name, orders.hull_number(ship.id), overdue)
    _send(universe, row, ImpoundOrder(row.id), terms)


def _new_row(
    universe: Universe, ship: Ship, kind: LegalOrderKind, office_id: int | None
) -> Instrument:
    captain = Captain.get_by_id(ship.captain_id)
    office_id = office_id or captain.home_id
    # Each office has its own dice, or a code would reveal what other offices have filed.
    code = universe.dice(f"instrument at {office_id}", captain.id).code(CODE_LENGTH)
    return Instrument.create(
        id=code,
        writ=kind,
        vessel="",
        captain_id=captain.id,
        ship_id=ship.id,
        office_id=office_id,
        amount=0,
        issued=universe.now,
    )


def _send(universe: Universe, row: Instrument, notice: Message, terms: Struct) -> None:
    office, named = Party(Role.OFFICE, row.office_id), Party(Role.CAPTAIN, row.captain_id)
    # The letter is served at once if the captain is here, and the row must point to it by then.
    letter = post.send(universe, office, named, None, notice, enclosure=terms)
    row.letter_id = letter.id
    post.dispatch(universe, letter, office.id)
    events.schedule(universe, WarrantCheckDue(row.captain_id), universe.now)


def lift_impound(universe: Universe, ship: Ship) -> None:
    for row in instruments_against(ship.captain_id):
        is_impound = row.is_sound and row.writ is LegalOrderKind.IMPOUND_ORDER
        if is_impound and row.ship_id == ship.id and row.lifted is None:
            row.lifted = universe.now


def _serve(universe: Universe, envelope: Envelope, code: str) -> Order | None:
    """Mark an order as served if this is its own letter. Return it if it is still in force."""
    order = orders.find(code)
    if order is None or order.row.letter_id != envelope.letter.id:
        return None
    order.row.served = universe.now
    return order if order.lifted is None else None


@on_mail(ImpoundOrder)
def _serve_order(universe: Universe, envelope: Envelope, notice: ImpoundOrder) -> None:
    if order := _serve(universe, envelope, notice.code):
        served = ImpoundServed(order.id, order.vessel, envelope.sender.name)
        notify(universe, order.captain_id, served)


@on_mail(Warrant)
def _serve_warrant(universe: Universe, envelope: Envelope, notice: Warrant) -> None:
    if order := _serve(universe, envelope, notice.code):
        served = WarrantServed(order.id, order.cause, envelope.sender.name, order.amount)
        notify(universe, order.captain_id, served)
