"""Filing a warrant, where it is in force, and ending it. Rulebook: Prizes and warrants."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from models.legal_orders import (
    Detention,
    Dispatch,
    Instrument,
    LegalOrderKind,
    warrants_since,
)
from models.mail import Letter
from models.money import TransactionKind
from models.people import Captain, people_aboard
from models.rows import not_null, until_written
from models.ships import Ship
from sim.core import events
from sim.core.facts import Notice, Refusal
from sim.core.resolution import Difficulty, TaskRoll, roll_task
from sim.core.units import Credits, Seconds, ceil_div
from sim.core.universe import Universe
from sim.estate.history import record
from sim.legal_orders import filing, orders
from sim.legal_orders.messages import Resolution
from sim.legal_orders.orders import Order
from sim.mail import knowledge, post
from sim.mail.envelopes import Envelope, Message, Party, Role, on_mail
from sim.money import journal
from sim.money.journal import Charge
from sim.people.duty import best_of
from sim.players.notices import notify, record_roll
from sim.ships import berth
from sim.trade.cargo import NoAuthority

VALUE_PER_SEVERITY: Credits = 10_000_000
MOST_SEVERITY = 10
EVIDENCE_PER_DM = 25
INTERCEPTION_EVIDENCE = 75
REFUSAL_BOUNTY: Credits = 10_000
INTERCEPTION = "an unlawful armed interception"


class UnknownWarrant(Refusal):
    warrant: str


class NotReceivedHere(Refusal):
    warrant: str


class AlreadyResolved(Refusal):
    warrant: str


class AlreadyAppealed(Refusal):
    warrant: str


class WarrantResolved(Notice):
    warrant: str
    office: str
    how: str


class AppealDenied(Notice):
    warrant: str
    office: str


class Appeal(Message, frozen=True, tag="appeal"):
    sealed = True
    warrant: str
    advocate: str
    modifiers: dict[str, int]


class Judgment(Message, frozen=True, tag="appeal-judgment"):
    warrant: str
    advocate: str
    throw: TaskRoll


class Accusation(Struct, frozen=True):
    """The grounds for a warrant, from which its severity and bounty follow."""

    cause: str
    value: Credits
    evidence: int = 100
    complainant: str = "the port authority"

    @property
    def severity(self) -> int:
        return min(MOST_SEVERITY, 1 + self.value // VALUE_PER_SEVERITY)

    @property
    def bounty(self) -> Credits:
        return self.value * self.evidence // 1000


REFUSAL = Accusation("refusing a lawful challenge", 10 * REFUSAL_BOUNTY)


def interception(value: Credits, victim: str = "the vessel") -> Accusation:
    """Return the accusation for an unlawful attack on a vessel of this value."""
    return Accusation(INTERCEPTION, value, INTERCEPTION_EVIDENCE, f"the master of {victim}")


def accuse(universe: Universe, ship: Ship, charge: Accusation) -> None:
    """File a warrant against the ship's captain, in the system where the ship is."""
    filing.file_warrant(
        universe,
        ship,
        charge.cause,
        charge.bounty,
        complainant=charge.complainant,
        office_id=ship.system_id,
        severity=charge.severity,
        evidence=charge.evidence,
    )


def still_owed(warrant: Order) -> Credits:
    """Return what is unpaid of the assessment, or 0 once the captain has the resolution."""
    return max(0, warrant.assessment - int(warrant.row.collected)) if warrant.lifted is None else 0


class Office:
    """What one system's office has received."""

    def __init__(self, now: Seconds, system_id: int) -> None:
        self._horizon = knowledge.view_at(system_id, now).full_horizon(now)

    def has_mail(self, origin_id: int, dispatched: Seconds) -> bool:
        return self._horizon.get(origin_id, dispatched - 1) >= dispatched

    def holds(self, order: Order) -> bool:
        return self.has_mail(order.office_id, order.issued)

    def knows_resolved(self, warrant: Order) -> bool:
        return any(self.has_mail(each.origin_id, each.time) for each in warrant.resolutions)

    def enforces(self, warrant: Order) -> bool:
        return self.holds(warrant) and not self.knows_resolved(warrant)


def against(captain_id: int) -> list[Order]:
    """Return every warrant ever filed against a captain, the most severe first."""
    own = (each for each in orders.against(captain_id) if each.kind is LegalOrderKind.WARRANT)
    return sorted(own, key=lambda each: (-each.severity, -each.amount))


def served_on(captain_id: int) -> list[Order]:
    """Return the warrants that have reached a captain, oldest first."""
    return [each for each in orders.served_on(captain_id) if each.kind is LegalOrderKind.WARRANT]


@until_written(Instrument)
def count_open(captain_id: int) -> int:
    """Count the warrants that a captain knows of, and does not know to be resolved.

    Every `status` asks this, so it is not counted again for each letter that anyone writes.
    """
    return sum(each.lifted is None for each in served_on(captain_id))


def in_force(universe: Universe, captain_id: int, system_id: int) -> list[Order]:
    """Return a list of the most severe warrant in force in a system, or an empty list."""
    if not (own := against(captain_id)):
        return []
    return list(islice(filter(Office(universe.now, system_id).enforces, own), 1))


def posted(universe: Universe, system_id: int, since: Seconds) -> Iterator[Order]:
    """Yield the most severe warrant in force here against each captain, of those filed `since`."""
    office, named = Office(universe.now, system_id), set()
    for code, captain_id, origin_id, issued in warrants_since(since):
        if (
            captain_id not in named
            and isinstance(issued, int)
            and office.has_mail(origin_id, issued)
            and (warrant := orders.find(code))
            and office.enforces(warrant)
        ):
            named.add(captain_id)
            yield warrant


def letter_of(universe: Universe, captain_id: int, code: str) -> Letter | None:
    """Return the letter of a legal order, or None if the captain may not see it.

    A captain may see an order that was served on them, and another captain's warrant that has
    reached the system where they are.
    """
    if (order := orders.find(code)) is None:
        return None
    if order.captain_id == captain_id:
        seen = order.row.served is not None
    else:
        here = knowledge.whereabouts(captain_id) if order.kind is LegalOrderKind.WARRANT else None
        seen = here is not None and Office(universe.now, here).holds(order)
    return Letter.get_by_id(not_null(order.row.letter_id)) if seen else None


def find(captain_id: int, code: str) -> Order:
    """Return a warrant that the captain has been served with and does not know to be resolved."""
    served = served_on(captain_id)
    if (warrant := next((each for each in served if each.id == code.upper()), None)) is None:
        raise UnknownWarrant(code.upper())
    if warrant.lifted is not None:
        raise AlreadyResolved(warrant.id)
    return warrant


def resolve(universe: Universe, warrant: Order, office_id: int, how: str) -> None:
    """Mail a warrant's resolution. Each office enforces the warrant until that letter arrives."""
    office, named = Party(Role.OFFICE, office_id), Party(Role.CAPTAIN, warrant.captain_id)
    # It is delivered at once if the captain is here, and the row must point to it by then.
    letter = post.send(universe, office, named, None, Resolution(warrant.id, how))
    row = warrant.row
    row.resolutions = (*row.resolutions, Dispatch(letter.id, office_id, universe.now))
    post.dispatch(universe, letter, office_id)
    if Detention.find(warrant.captain_id):
        events.schedule(universe, filing.WarrantCheckDue(warrant.captain_id), universe.now)


@on_mail(Resolution)
def _receive_resolution(universe: Universe, envelope: Envelope, resolution: Resolution) -> None:
    warrant, office = orders.find(resolution.warrant), envelope.sender
    if warrant is None or warrant.row.lifted is not None:
        return
    if any(each.letter_id == envelope.letter.id for each in warrant.resolutions):
        warrant.row.lifted = universe.now
        record(
            universe, warrant.captain_id, WarrantResolved(warrant.id, office.name, resolution.how)
        )


def quote_payment(universe: Universe, ship: Ship, warrant: Order) -> Credits:
    here = berth.docked_at(ship)
    if not berth.port_of(ship).authority and not Detention.find(ship.captain_id):
        raise NoAuthority
    if not Office(universe.now, here.id).holds(warrant):
        raise NotReceivedHere(warrant.id)
    journal.funds_for(ship).after(Charge(TransactionKind.FINE, still_owed(warrant)))
    return still_owed(warrant)


def collect(universe: Universe, ship: Ship, warrant: Order, most: Credits) -> Credits:
    """Take up to `most` of the captain's cash towards a warrant, and return the sum taken."""
    taken = max(0, min(most, journal.funds_for(ship).liquid))
    journal.pay(universe, ship, Charge(TransactionKind.FINE, taken), f"warrant {warrant.id}")
    warrant.row.collected += taken
    return taken


def seize(universe: Universe, ship: Ship, warrant: Order) -> Credits:
    """Take the assessment and the bounty, as far as the cash goes, and return the bounty taken.

    The hunter is paid by the captain alone, and the court has its third first, so that being
    arrested by a friend is never cheaper than paying.
    """
    if not (owed := still_owed(warrant)):
        return 0
    bounty, cash = warrant.amount - 2 * warrant.row.collected, journal.funds_for(ship).liquid
    court = collect(universe, ship, warrant, min(owed, ceil_div(cash, 3)))
    bounty = max(0, min(bounty, cash - court))
    journal.pay(universe, ship, Charge(TransactionKind.FINE, bounty), f"bounty on {warrant.id}")
    return int(bounty)


def pay(universe: Universe, ship: Ship, warrant: Order) -> None:
    collect(universe, ship, warrant, still_owed(warrant))
    resolve(universe, warrant, berth.docked_at(ship).id, "paid")


def appeal_target(warrant: Order) -> int:
    return int(Difficulty.AVERAGE + warrant.evidence // EVIDENCE_PER_DM)


def draw_up_appeal(ship: Ship, warrant: Order) -> Appeal:
    if warrant.row.appealed:
        raise AlreadyAppealed(warrant.id)
    advocate = best_of(people_aboard(ship.id), "EDU", "advocate")
    return Appeal(warrant.id, advocate.name, advocate.modifiers)


def appeal(universe: Universe, ship: Ship, warrant: Order, plea: Appeal) -> None:
    warrant.row.appealed = True
    parties = Party(Role.CAPTAIN, ship.captain_id), Party(Role.OFFICE, warrant.office_id)
    post.send(universe, *parties, ship.system_id, plea)


@on_mail(Appeal)
def _judge(universe: Universe, envelope: Envelope, plea: Appeal) -> None:
    office, captain, warrant = envelope.addressee, envelope.sender, orders.find(plea.warrant)
    parties = warrant and (
        Party(Role.OFFICE, warrant.office_id),
        Party(Role.CAPTAIN, warrant.captain_id),
    )
    if warrant and parties == (office, captain):
        heard = roll_task(
            universe.dice("appeal", captain.id), plea.modifiers, appeal_target(warrant)
        )
        post.send(universe, office, captain, office.id, Judgment(warrant.id, plea.advocate, heard))
        if heard.succeeded:
            resolve(universe, warrant, office.id, "quashed on appeal")


@on_mail(Judgment)
def _receive_judgment(universe: Universe, envelope: Envelope, judgment: Judgment) -> None:
    captain = Captain.get_by_id(envelope.addressee.id)
    record_roll(universe, captain.id, "appeal", judgment.advocate, judgment.throw)
    if not judgment.throw.succeeded:
        notify(universe, captain.id, AppealDenied(judgment.warrant, envelope.sender.name))
