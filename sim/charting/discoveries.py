"""Sharing, publishing and claiming a chart, and Earth's judgment. Rulebook: Survey and mapping."""

import enum
from collections.abc import Iterator

from models.discoveries import (
    ClaimState,
    Disclosure,
    Discovery,
    Observation,
    disclosures_of,
    observations_by,
    observations_of,
)
from models.money import TransactionKind
from models.people import Captain
from models.ships import Ship
from sim.charting import disclosures, known
from sim.charting.disclosures import EARTH, ChartReport, DiscoveryNotice, PublicChart
from sim.core.facts import Notice, Refusal
from sim.core.units import Credits, Position, Seconds
from sim.core.universe import Universe
from sim.mail import knowledge, letters, post, records
from sim.mail.envelopes import Envelope, Message, Party, Role, on_mail
from sim.money import debts
from sim.players.notices import notify
from sim.worlds import atlas, charts
from sim.worlds.planets import planetary_system

AWARD: Credits = 218_000


class NotYourSurvey(Refusal):
    system: str


class AlreadyPublic(Refusal):
    system: str


class AlreadyClaimed(Refusal):
    system: str


class NotSettled(Refusal):
    system: str


class NoBeacon(Refusal):
    pass


class RecordsOnTheWay(Refusal):
    system: str
    ready_at: Seconds | None


class ChartReceived(Notice):
    sender: str
    system: str


class ClaimAwarded(Notice):
    system: str
    amount_credits: Credits
    id: str


class ClaimRefused(Notice):
    system: str
    ground: str


class Ground(enum.StrEnum):
    """The reason why Earth rejects a claim."""

    ALREADY_AWARDED = "already_awarded"
    ALREADY_PUBLIC = "already_public"
    NOT_PROVEN = "not_proven"


class SharedChart(ChartReport, frozen=True, tag="chart"):
    sealed = True


class ClaimFiling(ChartReport, frozen=True, tag="discovery-claim"):
    sealed = True


class Certificate(ChartReport, frozen=True, tag="discovery-certificate"):
    award_credits: Credits = AWARD


class Rejection(Message, frozen=True, tag="claim-rejection"):
    sealed = True

    system: str
    position_pc: Position
    ground: Ground


def report[R: ChartReport](kind: type[R], seen: Observation) -> R:
    """Build a message of the given kind from an observation."""
    system = atlas.system(seen.system_id)
    stars = tuple(star.spectral_type for star in planetary_system(system).stars)
    return kind(
        system=system.name,
        position_pc=system.position_pc,
        stars=stars,
        uwp=system.profile.uwp,
        inhabitants=system.profile.inhabitants,
        captain=Party(Role.CAPTAIN, seen.captain_id).name,
        ship=seen.ship_name,
    )


def observation(captain_id: int, system_id: int) -> Observation | None:
    return next(iter(observations_of(captain_id, system_id)), None)


def own_survey(captain_id: int, system_id: int, now: Seconds) -> Observation:
    """Return the captain's survey of a system. Refuse if they have none, or lack its records."""
    name, here = atlas.system(system_id).name, knowledge.whereabouts(captain_id)
    if (seen := observation(captain_id, system_id)) is None:
        raise NotYourSurvey(name)
    if behind := records.holding(captain_id, seen.time):
        timetable = known.timetable_of(captain_id, now)
        raise RecordsOnTheWay(name, here and max(records.due(p, here, timetable) for p in behind))
    return seen


def count_awards(captain_id: int) -> int:
    """Count the discovery awards that have reached a captain."""
    return sum(seen.claim is ClaimState.AWARDED for seen in observations_by(captain_id))


def check_publishing(ship: Ship, seen: Observation, now: Seconds) -> int:
    """Check that a survey can be published, and return the id of the system to send it from."""
    if ship.system_id is None:
        raise NoBeacon
    if seen.system_id in known.known_public(ship.captain_id, now):
        raise AlreadyPublic(atlas.system(seen.system_id).name)
    return ship.system_id


def publish(universe: Universe, seen: Observation, origin_id: int) -> None:
    sender = Party(Role.CAPTAIN, seen.captain_id)
    _disclose(universe, sender, origin_id, seen, report(PublicChart, seen))


def _disclose(
    universe: Universe, sender: Party, origin_id: int, seen: Observation, message: Message
) -> None:
    post.broadcast(universe, sender, origin_id, message, seen.time)
    known.disclose(seen.system_id, origin_id, universe.now, seen.captain_id)


def share(
    universe: Universe, ship: Ship, seen: Observation, to_id: int, postage: letters.Postage
) -> None:
    """Mail a survey to one other captain, and pay the postage."""
    letters.send(
        universe,
        ship,
        to_id,
        message=report(SharedChart, seen),
        postage=postage,
        event_at=seen.time,
    )
    seen.shared += 1


def check_claim(seen: Observation, now: Seconds) -> None:
    """Refuse a discovery claim that the captain can already know to be hopeless."""
    system = atlas.system(seen.system_id)
    if not system.profile.population:
        raise NotSettled(system.name)
    # A claim can be stranded where no carrier calls, so allow filing again from another system.
    elsewhere = knowledge.whereabouts(seen.captain_id) not in (None, seen.claimed_from_id)
    if seen.claim is not ClaimState.NONE and not (seen.claim is ClaimState.FILED and elsewhere):
        raise AlreadyClaimed(system.name)
    if _reported_by_another(knowledge.view_of(seen.captain_id, now), seen):
        raise AlreadyPublic(system.name)


def _broadcasts_of(system_id: int) -> Iterator[tuple[Disclosure, Envelope]]:
    """Yield each disclosure of a system that was really signed, with its broadcast."""
    for row in disclosures_of(system_id):
        if row.is_sound and (
            sent := disclosures.publisher(system_id, row.origin_id, row.dispatched)
        ):
            yield row, sent


def is_awarded(system_id: int) -> bool:
    """Return whether Earth has signed a notice of this system's discovery."""
    return any(disclosures.is_award(sent) for _, sent in _broadcasts_of(system_id))


def _reported_by_another(view: knowledge.View, seen: Observation) -> bool:
    """Return whether anyone but the surveyor has published a system, as far as a view has heard."""
    surveyor = Party(Role.CAPTAIN, seen.captain_id)
    for row, sent in _broadcasts_of(seen.system_id):
        # Earth signs the notice of a captain's own award.
        own = (
            row.captain_id == seen.captain_id
            if disclosures.is_award(sent)
            else sent.sender == surveyor
        )
        if not own and view.has(sent.origin_id, sent.dispatched):
            return True
    return False


def claim(universe: Universe, ship: Ship, seen: Observation) -> None:
    """Mail a discovery claim to Earth."""
    sender = Party(Role.CAPTAIN, ship.captain_id)
    seen.claim = ClaimState.FILED
    seen.claimed_from_id = ship.system_id
    post.send(
        universe,
        sender,
        EARTH,
        origin_id=ship.system_id,
        message=report(ClaimFiling, seen),
        event_at=seen.time,
    )


def _system_in(message: ChartReport | Rejection) -> int | None:
    """Return the id of the system that a message describes, or None if there is none.

    Companion stars can share a position, so the name must match too.
    """
    near = atlas.within(message.position_pc, 0)
    return next((id for id in near if atlas.system(id).name == message.system), None)


@on_mail(SharedChart)
def _file_chart(universe: Universe, envelope: Envelope, chart: SharedChart) -> None:
    if (system_id := _system_in(chart)) is not None:
        charts.add_survey(envelope.addressee.id, system_id, universe.now)
        notify(universe, envelope.addressee.id, ChartReceived(envelope.sender.name, chart.system))
        letters.acknowledge(universe, envelope)


@on_mail(ClaimFiling)
def _judge(universe: Universe, envelope: Envelope, filing: ClaimFiling) -> None:
    claimant, system_id = envelope.sender, _system_in(filing)
    if envelope.addressee != EARTH or claimant.role is not Role.CAPTAIN:
        return
    seen = observation(claimant.id, system_id) if system_id else None
    ground = None
    if seen is None or filing != report(ClaimFiling, seen) or not filing.inhabitants:
        ground = Ground.NOT_PROVEN
    elif is_awarded(seen.system_id):
        if (won := Discovery.find(seen.system_id)) and won.captain_id == claimant.id:
            return  # a rejection could overtake their certificate
        ground = Ground.ALREADY_AWARDED
    elif _reported_by_another(knowledge.view_at(atlas.SOL, universe.now), seen):
        ground = Ground.ALREADY_PUBLIC
    if ground or seen is None:
        rejection = Rejection(filing.system, filing.position_pc, ground or Ground.NOT_PROVEN)
        post.send(universe, EARTH, claimant, EARTH.id, rejection)
        return
    if unsigned := Discovery.find(seen.system_id):
        unsigned.delete_instance()
    Discovery.create(id=seen.system_id, captain_id=claimant.id, judged=universe.now)
    _disclose(universe, EARTH, EARTH.id, seen, report(DiscoveryNotice, seen))
    post.send(
        universe,
        EARTH,
        claimant,
        origin_id=EARTH.id,
        message=report(Certificate, seen),
        event_at=seen.time,
    )


def _awaiting_judgment(envelope: Envelope, message: ChartReport | Rejection) -> Observation | None:
    seen = observation(envelope.addressee.id, _system_in(message) or 0)
    return seen if envelope.sender == EARTH and seen and seen.claim is ClaimState.FILED else None


@on_mail(Certificate)
def _bank_award(universe: Universe, envelope: Envelope, award: Certificate) -> None:
    if seen := _awaiting_judgment(envelope, award):
        seen.claim = ClaimState.AWARDED
        ship = Ship.get_by_id(Captain.get_by_id(seen.captain_id).ship_id)
        debts.earn(universe, ship, TransactionKind.AWARD, award.award_credits, award.system)
        notice = ClaimAwarded(award.system, award.award_credits, envelope.code)
        notify(universe, seen.captain_id, notice)


@on_mail(Rejection)
def _note_rejection(universe: Universe, envelope: Envelope, rejection: Rejection) -> None:
    if seen := _awaiting_judgment(envelope, rejection):
        seen.claim = ClaimState.REFUSED
        notify(universe, seen.captain_id, ClaimRefused(rejection.system, rejection.ground))
