"""An order or commission from acceptance to reward. Rulebook: Orders, commissions, and evidence."""

import enum

from msgspec.structs import replace

from models.careers import (
    Commission,
    Mission,
    Stage,
    commission_coded,
    commissions_of,
    prizes_of,
)
from models.core import TakenOffer
from models.encounters import Contact
from models.money import TransactionKind
from models.people import Captain
from models.ships import Ship
from sim.careers.openings import FORCEFUL, LICENSED, TAKING, Opening
from sim.contacts import background
from sim.core import events
from sim.core.facts import Notice, Refusal
from sim.core.units import Credits
from sim.core.universe import Universe
from sim.estate.history import record
from sim.mail import post, verification
from sim.mail.envelopes import Envelope, Message, Party, Role, on_mail
from sim.money import debts
from sim.players.notices import notify
from sim.ships import berth
from sim.trade import cargo
from sim.worlds import atlas


class Evidence(enum.StrEnum):
    PATROL_LOG = "patrol_log"
    SENSOR_INSPECTION = "sensor_inspection"
    ESCORT_RELEASE = "escort_release"
    ENGAGEMENT_LOG = "engagement_log"
    CAPTURE_PAPERS = "capture_papers"
    SEIZED_INVENTORY = "seized_inventory"


NEEDED = dict(zip(Mission, Evidence, strict=True))
"""The evidence that completes each mission."""


class CommissionInHand(Refusal):
    order: str


class NoCommission(Refusal):
    pass


class EvidenceHad(Notice):
    order: str
    kind: str


class CommissionFailed(Notice):
    order: str
    vessel: str


class CargoMustGoTo(Notice):
    order: str
    office: str


class OrderCarriedOut(Notice):
    order: str
    work: str
    points: int


class CommissionPaid(Notice):
    order: str
    work: str
    amount_credits: Credits


class Issued(Message, frozen=True, tag="commission", omit_defaults=True):
    order: str
    paper: str
    work: str
    vessel: str
    reward_credits: Credits
    expires_at: int
    transponder: str = ""
    """The code of the vessel. Version 0.1.0 signed neither this nor the points."""
    points: int = 0


class OperationsReport(Message, frozen=True, tag="operations-report"):
    sealed = True
    order: str
    evidence: Evidence


class Commendation(Message, frozen=True, tag="commendation"):
    order: str


class CommissionExpires(events.Event, frozen=True, tag="commission_expires"):
    pass


def current_commission(captain_id: int) -> Commission | None:
    """Return the captain's one commission that is not yet reported or failed, or None."""
    latest = commissions_of(captain_id, 1)
    open_ = (each for each in latest if each.stage in (Stage.ACCEPTED, Stage.EVIDENCED))
    return next(filter(is_signed, open_), None)


def _terms_of(held: Commission) -> Issued:
    return Issued(
        order=held.code,
        paper=held.paper,
        work=held.mission,
        vessel=held.target.name,
        reward_credits=held.reward,
        expires_at=held.expires,
        transponder=held.target.code,
        points=held.points,
    )


def is_signed(held: Commission) -> bool:
    """Return whether a commission's office signed it with just the terms that are stored."""
    if not held.is_sound:
        return False
    signed = verification.read(held.letter_id, Issued, Party(Role.CAPTAIN, held.captain_id))
    if signed is None or signed.envelope.sender != Party(Role.OFFICE, held.office_id):
        return False
    stored = _terms_of(held)
    if not signed.message.transponder:
        stored = replace(stored, transponder="", points=0)
    return signed.message == stored


def is_hopeless(universe: Universe, ship: Ship, held: Commission) -> bool:
    """Return whether the captain can tell that the target, or a needed prize, has gone."""
    if held.stage is Stage.EVIDENCED:
        return held.mission in TAKING and not _has_spoils(universe, ship, held)
    seen_to_go = ship.system_id == held.office_id and background.has_gone(held.target)
    return seen_to_go or universe.now >= held.target.leaves


def _has_spoils(universe: Universe, ship: Ship, held: Commission) -> bool:
    """Return whether the captain has the prize and, if the order was for cargo, some of that.

    The cargo may be in the prize's hold or in the ship's own.
    """
    prize = next((p for p in prizes_of(held.captain_id) if p.code == held.target.code), None)
    if prize is None or held.mission is Mission.CAPTURE:
        return prize is not None
    seized = {goods.commodity for goods in background.manifest(universe, held.target)}
    return bool(prize.cargo) or any(lot.commodity in seized for lot in cargo.own_lots(ship))


def to_do(universe: Universe, ship: Ship) -> Commission | None:
    """Return the captain's current commission, or None if there is none that can still be done."""
    held = current_commission(ship.captain_id)
    return None if held is None or is_hopeless(universe, ship, held) else held


def check_free(universe: Universe, ship: Ship) -> None:
    if held := to_do(universe, ship):
        raise CommissionInHand(held.code)


def accept(universe: Universe, ship: Ship, opening: Opening) -> None:
    give_up(universe, ship.captain_id)
    TakenOffer.create(id=opening.code)
    office = Party(Role.OFFICE, berth.docked_at(ship).id)
    named = Party(Role.CAPTAIN, ship.captain_id)
    held = Commission.create(
        code=opening.code,
        captain_id=ship.captain_id,
        paper=opening.paper,
        mission=opening.mission,
        office_id=office.id,
        target=opening.target,
        reward=opening.reward,
        points=opening.points,
        expires=opening.expires,
    )
    events.schedule(universe, CommissionExpires(held.id), held.expires)
    held.letter_id = post.send(universe, office, named, office.id, _terms_of(held)).id


@on_mail(Issued)
def _keep(universe: Universe, envelope: Envelope, terms: Issued) -> None:
    """Do nothing, since the signed commission only needs to be kept with the captain's mail."""


def naming(captain_id: int, vessel: Contact) -> Commission | None:
    """Return the captain's current commission if this vessel is its target, or else None."""
    held = current_commission(captain_id)
    return held if held and held.target.code == vessel.code else None


def authorizes_force(captain_id: int, vessel: Contact) -> bool:
    """Return whether the captain holds a lawful order to intercept or take this vessel."""
    held = naming(captain_id, vessel)
    return held is not None and held.paper in LICENSED and held.mission in FORCEFUL


def record_evidence(
    universe: Universe, captain_id: int, vessel: Contact, evidence: Evidence
) -> None:
    """Record evidence about a vessel, if it is what the captain's current commission needs."""
    held = naming(captain_id, vessel)
    if held and held.stage is Stage.ACCEPTED and evidence is NEEDED[held.mission]:
        held.stage = Stage.EVIDENCED
        events.cancel(CommissionExpires, held.id)
        notify(universe, captain_id, EvidenceHad(held.code, evidence))


def give_up(universe: Universe, captain_id: int) -> None:
    if held := current_commission(captain_id):
        held.stage = Stage.FAILED
        events.cancel(CommissionExpires, held.id)
        record(universe, captain_id, CommissionFailed(held.code, held.target.name))


@events.on_event(CommissionExpires)
def _expire(universe: Universe, event: CommissionExpires) -> None:
    give_up(universe, Commission.get_by_id(event.subject).captain_id)


def awaited_prize(ship: Ship) -> str | None:
    """Return the code of a prize whose cargo must be taken to another port, or None."""
    held = current_commission(ship.captain_id)
    away = held and held.mission is Mission.SEIZE_CARGO and held.office_id != ship.system_id
    return held.target.code if held and away else None


def report(universe: Universe, ship: Ship) -> None:
    """Mail the report of a finished commission, or give up a hopeless one. Call this on docking."""
    if (held := to_do(universe, ship)) is None:
        return give_up(universe, ship.captain_id)
    if held.stage is not Stage.EVIDENCED:
        return None
    if awaited_prize(ship):
        return notify(
            universe, held.captain_id, CargoMustGoTo(held.code, atlas.system(held.office_id).name)
        )
    held.stage = Stage.REPORTED
    parties = Party(Role.CAPTAIN, held.captain_id), Party(Role.OFFICE, held.office_id)
    post.send(universe, *parties, ship.system_id, OperationsReport(held.code, NEEDED[held.mission]))
    return None


def _between(captain: Party, office: Party, code: str) -> Commission | None:
    """Return the commission with this code, if that office issued it to that captain."""
    held = commission_coded(captain.id, code) if captain.role is Role.CAPTAIN else None
    is_theirs = held and is_signed(held) and office == Party(Role.OFFICE, held.office_id)
    return held if is_theirs else None


@on_mail(OperationsReport)
def _judge(universe: Universe, envelope: Envelope, filing: OperationsReport) -> None:
    office, captain = envelope.addressee, envelope.sender
    held = _between(captain, office, filing.order)
    if held and not held.judged and filing.evidence is NEEDED[held.mission]:
        held.judged = True
        post.send(universe, office, captain, office.id, Commendation(held.code))


@on_mail(Commendation)
def _reward(universe: Universe, envelope: Envelope, commendation: Commendation) -> None:
    held = _between(envelope.addressee, envelope.sender, commendation.order)
    if held is None or held.stage is not Stage.REPORTED:
        return
    held.stage, captain = Stage.SETTLED, Captain.get_by_id(held.captain_id)
    captain.points += held.points
    debts.earn(
        universe,
        Ship.get_by_id(captain.ship_id),
        TransactionKind.COMMISSION,
        held.reward,
        held.code,
    )
    naval = OrderCarriedOut(held.code, held.mission, held.points)
    record(
        universe,
        captain.id,
        naval if held.points else CommissionPaid(held.code, held.mission, held.reward),
    )
