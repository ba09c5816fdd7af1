"""Taking a prize, and each way of settling one. Rulebook: Prizes and warrants."""

import msgspec
from msgspec import Struct

from models.careers import AWARDED, Goods, Particulars, Prize, PrizeState, prizes_of
from models.encounters import Contact
from models.money import Account, TransactionKind
from models.people import Captain, Career, people_of
from models.rows import not_null
from models.ships import Ship, Title
from sim.careers import commissions, cruises
from sim.careers.commissions import Evidence
from sim.core.facts import Notice, Refusal
from sim.core.units import Credits
from sim.core.universe import Universe
from sim.estate import fleet
from sim.estate.history import record
from sim.estate.starters import PRIVATEER_SHARE_PERCENT
from sim.law import enforcement
from sim.mail import post, verification
from sim.mail.envelopes import Envelope, Message, Party, Role, on_mail
from sim.money import debts, journal
from sim.money.journal import Charge
from sim.news import standings
from sim.people import morale
from sim.players.notices import notify
from sim.ships import berth, damage
from sim.ships.construction.calculator import work_out
from sim.ships.construction.design import Design
from sim.trade import losses
from sim.worlds import atlas

SHARE_PERCENTS = {Career.PRIVATEER: (10, 20, 30), Career.NAVY: (5, 10, 15)}
SALVAGE_PERCENTS = 1, 2, 3
"""The possible awards for a lawful prize of a captain in any other career."""
SHARED_MORALE = 5
LAUNDERED_PERCENT = 20
"""The best condition that brokers allow a laundered ship, since its papers are forged."""


class UnknownPrize(Refusal):
    prize: str


class NotLawful(Refusal):
    prize: str


class IsLawful(Refusal):
    prize: str


class NotYetAdjudicated(Refusal):
    prize: str
    office: str


class NotYetLodged(Refusal):
    prize: str


class BeyondAdvance(Refusal):
    most_credits: Credits


class OnlyPrivateersKeep(Refusal):
    pass


class LodgedElsewhere(Refusal):
    system: str


class NoFence(Refusal):
    pass


class NoAdvanceHere(Refusal):
    pass


class PrizeTaken(Notice):
    prize: str
    vessel: str
    realizable_credits: Credits


class PrizeAdjudicated(Notice):
    prize: str
    vessel: str
    settlement_credits: Credits


class PrizeSettled(Notice):
    vessel: str
    how: str


class Captured(Message, frozen=True, tag="prize"):
    vessel: str
    by: str


class PrizeClaim(Message, frozen=True, tag="prize-claim"):
    prize: str
    vessel: str


class Adjudication(Message, frozen=True, tag="adjudication"):
    prize: str
    settlement_credits: Credits


class TakenVessel(Struct, frozen=True):
    """A vessel as it passes to its captor."""

    class_name: str
    design: str
    hits: dict[str, int]
    cargo: list[Goods]
    particulars: Particulars
    most: Credits | None = None
    """The most that the captor can get for it. None means its list price."""


def _design(packed: str) -> Design:
    return msgspec.json.decode(packed, type=Design)


def secure(
    universe: Universe, ship: Ship, vessel: Contact, taken: TakenVessel, lawful: bool
) -> None:
    """Record a captured vessel as the captain's prize, and announce the capture.

    A lawful prize keeps its cargo for the court. From any other, the captor takes what fits.
    """
    assert ship.system_id is not None
    captain, spec = Captain.get_by_id(ship.captain_id), work_out(_design(taken.design))
    condition = damage.plating_percent(spec.hull_points + spec.structure_points, taken.hits)
    shares = SHARE_PERCENTS.get(captain.career, SALVAGE_PERCENTS)
    prize = Prize.create(
        code=vessel.code,
        captain_id=captain.id,
        name=vessel.name,
        class_name=taken.class_name,
        design=taken.design,
        hits=taken.hits,
        cargo=tuple(taken.cargo)
        if lawful
        else losses.stow(universe, ship, taken.cargo, ship.system_id),
        particulars=taken.particulars,
        gross=spec.price_credits,
        realizable=spec.price_credits * condition // 100,
        most=spec.price_credits if taken.most is None else taken.most,
        career=captain.career,
        lawful=lawful,
        share_percent=universe.stream("prize share", vessel.code).pick(shares),
        court_id=ship.system_id if atlas.port(ship.system_id).authority else captain.home_id,
    )
    record(universe, captain.id, PrizeTaken(prize.code, prize.name, prize.realizable))
    commissions.record_evidence(universe, captain.id, vessel, Evidence.CAPTURE_PAPERS)
    if taken.cargo:
        commissions.record_evidence(universe, captain.id, vessel, Evidence.SEIZED_INVENTORY)
    cruises.count_prize(captain.id)
    standings.announce(universe, ship.system_id, Captured(vessel.name, ship.name))


def find(captain_id: int, typed: str) -> Prize:
    wanted = typed.casefold()
    found = (p for p in prizes_of(captain_id) if wanted in (p.code.casefold(), p.name.casefold()))
    if (prize := next(found, None)) is None:
        raise UnknownPrize(typed)
    return prize


def signed_award(prize: Prize) -> Credits | None:
    """Return the sum that the prize's court has signed for, or None if no such award has come."""
    if not prize.is_sound:
        return None
    signed = verification.read(prize.letter_id, Adjudication, Party(Role.CAPTAIN, prize.captain_id))
    if signed is None or signed.envelope.sender != Party(Role.OFFICE, prize.court_id):
        return None
    return signed.message.settlement_credits if signed.message.prize == prize.code else None


def settlement(prize: Prize) -> Credits:
    """Return the court's award for a lawful prize, before any advance or crew's share.

    Until the court's signed award has come, this is what the rules say that it will be.
    """
    if prize.state in AWARDED:
        return signed_award(prize) or 0
    return int(min(prize.most, prize.realizable * prize.share_percent // 100))


def lodge(universe: Universe, ship: Ship) -> None:
    """Leave each lawful prize with the port's authority, and mail its claim, on docking."""
    for prize in prizes_of(ship.captain_id) if berth.port_of(ship).authority else ():
        if (
            prize.lawful
            and prize.state is PrizeState.CUSTODY
            and prize.code != commissions.awaited_prize(ship)
        ):
            prize.state, prize.lodged_id = PrizeState.FILED, ship.system_id
            parties = Party(Role.CAPTAIN, ship.captain_id), Party(Role.OFFICE, prize.court_id)
            post.send(universe, *parties, ship.system_id, PrizeClaim(prize.code, prize.name))


def _filed(captain: Party, court: Party, code: str) -> Prize | None:
    own = prizes_of(captain.id) if captain.role is Role.CAPTAIN else []
    filed = (p for p in own if p.code == code and p.state is PrizeState.FILED)
    return next((p for p in filed if court == Party(Role.OFFICE, p.court_id)), None)


@on_mail(PrizeClaim)
def _adjudicate(universe: Universe, envelope: Envelope, claim: PrizeClaim) -> None:
    court, captain = envelope.addressee, envelope.sender
    if prize := _filed(captain, court, claim.prize):
        post.send(universe, court, captain, court.id, Adjudication(prize.code, settlement(prize)))


@on_mail(Adjudication)
def _receive_adjudication(universe: Universe, envelope: Envelope, award: Adjudication) -> None:
    if prize := _filed(envelope.addressee, envelope.sender, award.prize):
        prize.state, prize.letter_id = PrizeState.ADJUDICATED, envelope.letter.id
        notify(
            universe, prize.captain_id, PrizeAdjudicated(prize.code, prize.name, settlement(prize))
        )


def _check_lawful(prize: Prize) -> None:
    if not prize.lawful:
        raise NotLawful(prize.code)


def _check_adjudicated(prize: Prize) -> None:
    _check_lawful(prize)
    if prize.state is PrizeState.CUSTODY:
        raise NotYetLodged(prize.code)
    if prize.state is not PrizeState.ADJUDICATED or signed_award(prize) is None:
        raise NotYetAdjudicated(prize.code, atlas.system(prize.court_id).name)


def quote_advance(ship: Ship, prize: Prize, wanted: Credits | None) -> Credits:
    _check_lawful(prize)
    if not berth.port_of(ship).banking:
        raise NoAdvanceHere
    most = settlement(prize) // 2 - int(prize.advance)
    if not 0 < (wanted or most) <= most:
        raise BeyondAdvance(most)
    return wanted or most


def advance(universe: Universe, ship: Ship, prize: Prize, amount: Credits) -> None:
    prize.advance += amount
    debts.earn(universe, ship, TransactionKind.PRIZE, amount, f"advance on {prize.name}")


class Payout(Struct, frozen=True):
    """The money still to be paid for a prize, and the part of it that goes to the crew."""

    total: Credits
    crew: Credits


def quote_sale(universe: Universe, prize: Prize) -> Payout:
    _check_adjudicated(prize)
    shared = universe.rules.house_rules and prize.career is Career.PRIVATEER
    crew = settlement(prize) * PRIVATEER_SHARE_PERCENT // 100 if shared else 0
    return Payout(settlement(prize) - prize.advance, crew)


def _close(universe: Universe, prize: Prize, state: PrizeState) -> None:
    prize.state = state
    record(universe, prize.captain_id, PrizeSettled(prize.name, state))


def _pay_out(universe: Universe, ship: Ship, prize: Prize, payout: Payout) -> None:
    journal.post(
        universe,
        ship,
        Account.LIQUID,
        kind=TransactionKind.PRIZE,
        amount=payout.crew,
        memo=prize.name,
    )
    journal.pay(universe, ship, Charge(TransactionKind.CREW_SHARE, payout.crew), prize.name)
    debts.earn(universe, ship, TransactionKind.PRIZE, payout.total - payout.crew, prize.name)
    for person in people_of(ship.captain_id) if payout.crew and universe.rules.house_rules else ():
        morale.shift_when_met(person, SHARED_MORALE, universe.now)


def sell(universe: Universe, ship: Ship, prize: Prize) -> None:
    _pay_out(universe, ship, prize, quote_sale(universe, prize))
    _close(universe, prize, PrizeState.SOLD)


def _hull(prize: Prize, lien: Credits) -> fleet.Hull:
    title = Title.OWNED_WITH_LIEN if lien else Title.OWNED_CLEAR
    return fleet.Hull(
        name=prize.name,
        class_name=prize.class_name,
        design=_design(prize.design),
        price=prize.realizable,
        title=title,
        debt=lien,
    )


def quote_keeping(universe: Universe, ship: Ship, prize: Prize) -> fleet.Hull:
    """Check that a privateer may keep a prize, and return its hull.

    The award, less the advance and the crew's share, is the equity. The rest is a lien.
    """
    payout = quote_sale(universe, prize)
    if prize.career is not Career.PRIVATEER:
        raise OnlyPrivateersKeep
    if berth.docked_at(ship).id != prize.lodged_id:
        raise LodgedElsewhere(atlas.system(not_null(prize.lodged_id)).name)
    fleet.check_room(ship.captain_id)
    return _hull(prize, prize.realizable - (payout.total - payout.crew))


def _add_to_fleet(universe: Universe, flagship: Ship, prize: Prize, hull: fleet.Hull) -> Ship:
    """Add a prize to the fleet, with the damage, stores and cargo that it was taken with."""
    here = berth.docked_at(flagship).id
    ship = fleet.add_ship(universe, Captain.get_by_id(flagship.captain_id), hull, here)
    fleet.deliver(universe, ship)
    ship.hits = prize.hits
    for name, value in msgspec.structs.asdict(prize.particulars).items():
        setattr(ship, name, value)
    ship.advertised_percent = 100 * prize.realizable // prize.gross
    losses.stow(universe, ship, list(prize.cargo), here)
    return ship


def keep(universe: Universe, flagship: Ship, prize: Prize, hull: fleet.Hull) -> None:
    crew = quote_sale(universe, prize).crew
    _pay_out(universe, flagship, prize, Payout(crew, crew))
    _add_to_fleet(universe, flagship, prize, hull)
    _close(universe, prize, PrizeState.KEPT)


def _check_underworld(ship: Ship, prize: Prize) -> None:
    if prize.lawful:
        raise IsLawful(prize.code)
    enforcement.check_at_large(ship.captain_id)
    if not (berth.docked_at(ship).profile.population and berth.port_of(ship).has_berth):
        raise NoFence


def fence_percent(universe: Universe, prize: Prize, system_id: int) -> int:
    luck = universe.stream("fence", prize.code, system_id).between(0, 15)
    return 10 + luck + max(0, 15 - atlas.system(system_id).profile.law) // 3


def quote_fence(universe: Universe, ship: Ship, prize: Prize) -> Payout:
    _check_underworld(ship, prize)
    percent = fence_percent(universe, prize, berth.docked_at(ship).id)
    total = min(prize.most, prize.realizable * percent // 100)
    return Payout(total, total * cruises.crew_percent(ship.captain_id) // 100)


def fence(universe: Universe, ship: Ship, prize: Prize) -> None:
    captain = Captain.get_by_id(ship.captain_id)
    _pay_out(universe, ship, prize, quote_fence(universe, ship, prize))
    cruises.change_pressure(captain, cruises.FENCED)
    captain.underworld += 1
    _close(universe, prize, PrizeState.FENCED)


def quote_laundering(ship: Ship, prize: Prize) -> tuple[Credits, fleet.Hull]:
    """Return the price of laundering a prize, and the hull with any lien that stays on it."""
    _check_underworld(ship, prize)
    fleet.check_room(ship.captain_id)
    journal.funds_for(ship).after(
        Charge(TransactionKind.SHIP_PURCHASE, price := prize.gross - prize.realizable)
    )
    return price, _hull(prize, max(0, prize.realizable - prize.most))


def launder(universe: Universe, flagship: Ship, prize: Prize) -> None:
    price, hull = quote_laundering(flagship, prize)
    journal.pay(universe, flagship, Charge(TransactionKind.SHIP_PURCHASE, price), prize.name)
    ship = _add_to_fleet(universe, flagship, prize, hull)
    ship.advertised_percent = min(ship.advertised_percent, LAUNDERED_PERCENT)
    _close(universe, prize, PrizeState.LAUNDERED)
