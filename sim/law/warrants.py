"""Filing a warrant, where it is in force, and ending it. Rulebook: Prizes and warrants."""

from msgspec import Struct

from models.instruments import Detention, Instrument, Writ, instruments_against
from models.mail import Letter
from models.money import Kind
from models.people import Captain, people_aboard
from models.ships import Ship
from sim.core import events
from sim.core.facts import Notice, Refusal
from sim.core.resolution import Difficulty, Throw, throw
from sim.core.units import Credits, Seconds
from sim.core.universe import Universe
from sim.estate.history import record
from sim.instruments import filing
from sim.mail import envelopes, knowledge, post
from sim.mail.envelopes import Envelope, Message, Party, Role, on_mail
from sim.money import journal
from sim.money.journal import Charge
from sim.people.duty import best_of
from sim.players.notices import notify, record_roll
from sim.ships import berth
from sim.trade.cargo import NoAuthority
from sim.traffic import carriage

VALUE_PER_SEVERITY: Credits = 10_000_000
MOST_SEVERITY = 10
EVIDENCE_PER_DM = 25
REFUSAL_BOUNTY: Credits = 10_000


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


class Resolution(Message, frozen=True, tag="resolution"):
    warrant: str
    how: str


class Appeal(Message, frozen=True, tag="appeal"):
    sealed = True
    warrant: str
    advocate: str
    modifiers: dict[str, int]


class Judgment(Message, frozen=True, tag="appeal-judgment"):
    warrant: str
    advocate: str
    throw: Throw


class Accusation(Struct, frozen=True):
    cause: str
    value: Credits
    evidence: int = 100

    @property
    def severity(self) -> int:
        return min(MOST_SEVERITY, 1 + self.value // VALUE_PER_SEVERITY)

    @property
    def bounty(self) -> Credits:
        return self.value * self.evidence // 1000


REFUSAL = Accusation("refusing a lawful challenge", 10 * REFUSAL_BOUNTY)


def accuse(universe: Universe, ship: Ship, charge: Accusation) -> None:
    """In the system where the ship is."""
    terms = charge.bounty, ship.system_id, charge.severity, charge.evidence
    filing.file(universe, ship, Writ.WARRANT, charge.cause, *terms)


def assessment(warrant: Instrument) -> Credits:
    """With the bond."""
    return max(1, int(warrant.amount) // 2)


def still_owed(warrant: Instrument) -> Credits:
    return max(0, assessment(warrant) - int(warrant.collected))


def _received(universe: Universe, letter_id: int | None, system_id: int) -> dict[str, object]:
    """What an office's letter says, if it has reached a system and verifies there."""
    letter = Letter.find(letter_id) if letter_id else None
    if letter is None or letter.origin_id is None or letter.dispatched is None:
        return {}
    official = letter.sender == Party(Role.OFFICE, letter.origin_id).address
    if not knowledge.view_at(system_id, universe.now).has(letter.origin_id, letter.dispatched):
        return {}
    document = envelopes.verified(universe, letter) if official else None
    return (document and document.body) or {}


def has_reached(universe: Universe, warrant: Instrument, system_id: int) -> bool:
    """An office believes the signed letter, and nothing that differs from it."""
    body = _received(universe, warrant.letter_id, system_id)
    addressed = Party(Role.CAPTAIN, warrant.captain_id).address
    terms = envelopes.body_of(filing.terms_of(warrant))
    return body == terms and Letter.get_by_id(warrant.letter_id or 0).addressee == addressed


def is_in_force(universe: Universe, warrant: Instrument, system_id: int) -> bool:
    resolution = _received(universe, warrant.resolution_id, system_id)
    return resolution.get("warrant") != warrant.id and has_reached(universe, warrant, system_id)


def against(captain_id: int) -> list[Instrument]:
    return [each for each in instruments_against(captain_id) if each.writ is Writ.WARRANT]


def in_force(universe: Universe, captain_id: int, system_id: int) -> list[Instrument]:
    """The gravest first."""
    found = (each for each in against(captain_id) if is_in_force(universe, each, system_id))
    return sorted(found, key=lambda each: (-each.severity, -each.amount))


def due_at(letter_id: int | None, system_id: int, by: Seconds) -> Seconds:
    """When a letter really reaches a system, or `by` if that is sooner."""
    letter = Letter.find(letter_id) if letter_id else None
    if letter is None or letter.origin_id is None or letter.dispatched is None:
        return by
    return carriage.arrival_by(letter.origin_id, system_id, letter.dispatched, by)


def find(captain_id: int, code: str) -> Instrument:
    """One that the captain has been served with, and does not know to be resolved."""
    served = (each for each in against(captain_id) if each.served is not None)
    if (warrant := next((each for each in served if each.id == code.upper()), None)) is None:
        raise UnknownWarrant(code.upper())
    if warrant.lifted is not None:
        raise AlreadyResolved(warrant.id)
    return warrant


def resolve(universe: Universe, warrant: Instrument, office_id: int, how: str) -> None:
    """The resolution is a second letter, which must chase the first."""
    office, named = Party(Role.OFFICE, office_id), Party(Role.CAPTAIN, warrant.captain_id)
    letter = post.send(universe, office, named, office_id, Resolution(warrant.id, how))
    # The captain's own answer is the one to go by, since they may not have heard of another.
    if warrant.resolution_id is None or letter.closed is not None:
        warrant.resolution_id = letter.id
    if Detention.find(warrant.captain_id):
        events.schedule(universe, filing.PortLooks(warrant.captain_id), universe.now)


@on_mail(Resolution)
def _hear(universe: Universe, envelope: Envelope, resolution: Resolution) -> None:
    warrant, office = Instrument.find(resolution.warrant), envelope.sender
    if warrant and warrant.lifted is None and office.role is Role.OFFICE:
        warrant.lifted = universe.now
        record(
            universe, warrant.captain_id, WarrantResolved(warrant.id, office.name, resolution.how)
        )


def quote_payment(universe: Universe, ship: Ship, warrant: Instrument) -> Credits:
    here = berth.docked_at(ship)
    if not berth.port_of(ship).authority and not Detention.find(ship.captain_id):
        raise NoAuthority
    if not has_reached(universe, warrant, here.id):
        raise NotReceivedHere(warrant.id)
    journal.funds_for(ship).after(Charge(Kind.FINE, still_owed(warrant)))
    return still_owed(warrant)


def collect(universe: Universe, ship: Ship, warrant: Instrument, most: Credits) -> Credits:
    """As much of it as the captain has."""
    taken = max(0, min(most, journal.funds_for(ship).liquid))
    journal.pay(universe, ship, Charge(Kind.FINE, taken), f"warrant {warrant.id}")
    warrant.collected += taken
    return taken


def pay(universe: Universe, ship: Ship, warrant: Instrument) -> None:
    collect(universe, ship, warrant, still_owed(warrant))
    resolve(universe, warrant, berth.docked_at(ship).id, "paid")


def appeal_target(warrant: Instrument) -> int:
    return int(Difficulty.AVERAGE + warrant.evidence // EVIDENCE_PER_DM)


def draw_up_appeal(ship: Ship, warrant: Instrument) -> Appeal:
    if warrant.appealed:
        raise AlreadyAppealed(warrant.id)
    advocate = best_of(people_aboard(ship.id), "EDU", "advocate")
    return Appeal(warrant.id, advocate.name, advocate.modifiers)


def appeal(universe: Universe, ship: Ship, warrant: Instrument, plea: Appeal) -> None:
    warrant.appealed = True
    parties = Party(Role.CAPTAIN, ship.captain_id), Party(Role.OFFICE, warrant.office_id)
    post.send(universe, *parties, ship.system_id, plea)


@on_mail(Appeal)
def _judge(universe: Universe, envelope: Envelope, plea: Appeal) -> None:
    office, captain, warrant = envelope.addressee, envelope.sender, Instrument.find(plea.warrant)
    parties = warrant and (
        Party(Role.OFFICE, warrant.office_id),
        Party(Role.CAPTAIN, warrant.captain_id),
    )
    if warrant and parties == (office, captain):
        heard = throw(universe.dice("appeal", captain.id), plea.modifiers, appeal_target(warrant))
        post.send(universe, office, captain, office.id, Judgment(warrant.id, plea.advocate, heard))
        if heard.succeeded:
            resolve(universe, warrant, office.id, "quashed on appeal")


@on_mail(Judgment)
def _learn(universe: Universe, envelope: Envelope, judgment: Judgment) -> None:
    captain = Captain.get_by_id(envelope.addressee.id)
    record_roll(universe, captain.id, "appeal", judgment.advocate, judgment.throw)
    if not judgment.throw.succeeded:
        notify(universe, captain.id, AppealDenied(judgment.warrant, envelope.sender.name))
