"""A port's board of offers, and claiming one."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct

from models.trade import CARRIAGE, SOURCING, Passage, TaskKind
from shell.bridge import Bridge
from shell.commands.names import find_system, suggest_systems, system_argument
from shell.screen.figures import money, plural, span
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import ACTIVE, Proposal, command
from shell.syntax.kinds import Choice, Suggestion, Word
from shell.syntax.misuse import quoted
from shell.wording.sentences import worded
from shell.wording.trade import KINDS, load_text
from sim.charting import known
from sim.core.facts import Refusal
from sim.core.units import Credits, Millitons, Seconds
from sim.trade import claims
from sim.trade.commodities import COMMODITIES
from sim.trade.offers import PERFORMANCE_INTERVAL, STANDING, TERMS, Offer, boards_heard_of
from sim.traffic import carriage
from sim.worlds import atlas

_KIND_GROUPS: dict[str, tuple[TaskKind, ...]] = {word: (kind,) for kind, word in KINDS.items()}
_KIND_GROUPS["contracts"] = tuple(kind for kind in TaskKind if kind not in STANDING)


@worded
class NoSuchOffer(Refusal):
    """You know of no open offer {typed}. See: offers"""

    typed: str


@worded
class NoWordFrom(Refusal):
    """No offers from {system} have reached you. They are posted only within two hops."""

    system: str


@worded
class OutOfTouch(Refusal):
    """That needs a beacon, so it must wait until you are in a system."""


class OfferRow(Struct, frozen=True):
    id: str
    kind: TaskKind
    origin: str
    destination: str
    hops: int
    commodity: str | None
    cargo_millitons: Millitons
    passage: Passage
    passengers: int
    payment_credits: Credits
    brokerage_credits: Credits
    collateral_credits: Credits
    penalty_credits: Credits
    liability_credits: Credits
    partial: bool
    grace_seconds: Seconds
    closes_at: Seconds
    deadline_at: Seconds

    @property
    def load(self) -> str:
        return load_text(self.cargo_millitons, self.passengers, self.passage)

    @property
    def default_credits(self) -> Credits:
        return self.collateral_credits + self.penalty_credits + self.liability_credits


def offer_row(offer: Offer) -> OfferRow:
    return OfferRow(
        id=offer.code,
        kind=offer.kind,
        origin=atlas.system(offer.origin_id).name,
        destination=atlas.system(offer.destination_id).name,
        hops=offer.hops,
        commodity=offer.commodity or None,
        cargo_millitons=offer.millitons,
        passage=offer.passage,
        passengers=offer.passengers,
        payment_credits=offer.payment,
        brokerage_credits=offer.brokerage,
        collateral_credits=offer.collateral,
        penalty_credits=offer.penalty,
        liability_credits=offer.liability,
        partial=offer.kind in SOURCING,
        grace_seconds=offer.grace,
        closes_at=offer.closes,
        deadline_at=offer.deadline,
    )


class Offers(Result, frozen=True):
    rows_field = "offers"
    origin: str
    reported_at: Seconds
    offers: list[OfferRow]

    def show(self, page: Page) -> None:
        if age := page.calendar.now - self.reported_at:
            page.warn(f"This word is {span(age)} old in game time, so any of it may have gone.")
        if not self.offers:
            return page.say(f"There is no such work on offer at {self.origin}.")
        columns = (
            Column("Offer"),
            Column("Load", wraps=True),
            Column("Pays Cr", right=True),
            Column("Due", folds=True),
            Column("Default", right=True, folds=True),
            Column("Closes", optional=True),
        )
        for destination in dict.fromkeys(offer.destination for offer in self.offers):
            lots = [offer for offer in self.offers if offer.destination == destination]
            page.blank()
            page.heading(f"{self.origin} to {destination}, {plural(lots[0].hops, 'hop')}")
            page.table(columns, (self._cells(page, offer) for offer in lots))
        return page.next("claim OFFER, which shows its terms first")

    @staticmethod
    def _cells(page: Page, offer: OfferRow) -> tuple[str, ...]:
        goods = COMMODITIES[offer.commodity].name if offer.commodity and offer.partial else ""
        kind = "" if offer.kind is TaskKind.PASSAGE else KINDS[offer.kind]
        return (
            offer.id,
            " ".join(filter(None, (kind, offer.load, goods))),
            f"{offer.payment_credits:,}",
            page.calendar.moment(offer.deadline_at),
            f"{offer.default_credits:,}",
            page.calendar.moment(offer.closes_at),
        )


@command("offers", topic="Trading", when=ACTIVE, example="offers Barnard's Star")
def offers(
    bridge: Bridge,
    destination: Annotated[str | None, system_argument("by default, all of them")] = None,
    *,
    kind: Annotated[str | None, Choice("only these", _KIND_GROUPS.keys())] = None,
    from_: Annotated[
        str | None, Word("another port's, as last heard", suggest=suggest_systems, label="SYSTEM")
    ] = None,
) -> Offers:
    """List the work that a port offers.

    Default is the most that failing can cost. For an order, a forward sale or a supply contract
    you must find the goods yourself. To load freight and passengers and depart, see work and take.
    """
    origin_id = bridge.ship.system_id if from_ is None else find_system(bridge, from_).id
    if origin_id is None:
        raise OutOfTouch
    origin = atlas.system(origin_id).name
    if (board := boards_heard_of(bridge.universe, bridge.ship, origin_id).get(origin_id)) is None:
        raise NoWordFrom(origin)
    wanted = None if destination is None else find_system(bridge, destination).id
    kinds = _KIND_GROUPS[kind] if kind else TaskKind
    rows = [
        offer_row(o) for o in board[1] if wanted in (None, o.destination_id) and o.kind in kinds
    ]
    return Offers(origin, board[0], sorted(rows, key=lambda row: (row.hops, row.destination)))


def show_terms(page: Page, kind: TaskKind, partial_goods: str | None, grace: Seconds) -> None:
    if partial_goods:
        goods = COMMODITIES[partial_goods]
        price = f"{goods.name}, about {money(goods.base_credits_per_ton)} a ton"
        page.field(
            "Goods", f"{price}. You buy them, at any port but the destination. Part pays part", 9
        )
    if grace:
        page.field("Late", f"a tenth off for each day begun, for up to {span(grace)}", 9)
    if kind is TaskKind.COMBAT_BOUNTY:
        page.warn("A bounty is paid for a fight, and there are none to be had yet.")


class Claimed(Result, frozen=True):
    offer: OfferRow
    arrives_at: Seconds | None
    answer_at: Seconds | None
    """By the timetable, if the ship stays in this system."""

    def show(self, page: Page) -> None:
        offer, moment = self.offer, page.calendar.moment
        page.heading(
            f"{offer.id}: {offer.kind.replace('_', ' ')}, {offer.origin} to {offer.destination}"
        )
        parts = TERMS[offer.kind].performances
        if offer.load:
            split = f", in {parts} parts {span(PERFORMANCE_INTERVAL)} apart" * (parts > 1)
            page.field("Load", offer.load + split, 9)
        broker = f", less {money(offer.brokerage_credits)} brokerage" * bool(
            offer.brokerage_credits
        )
        page.field("Pays", f"{money(offer.payment_credits)} by mail{broker}", 9)
        page.field("Due", moment(offer.deadline_at) + ", for the first" * (parts > 1), 9)
        if offer.collateral_credits:
            page.field(
                "Held", f"{money(offer.collateral_credits)} of collateral, until you are paid", 9
            )
        page.field("Default", f"costs up to {money(offer.default_credits)}", 9)
        show_terms(
            page, offer.kind, offer.commodity if offer.partial else None, offer.grace_seconds
        )
        if self.answer_at is None or self.answer_at > page.calendar.now:
            answer = f"about {moment(self.answer_at)}" if self.answer_at else "who knows when"
            page.warn(
                f"The claim goes by mail, and must reach {offer.origin} before any other and "
                f"before {moment(offer.closes_at)}. An answer would be back here {answer}."
            )
        if self.arrives_at is None or self.arrives_at >= offer.closes_at:
            page.warn(
                "By the timetable it would arrive too late, unless you carry it there yourself."
            )

    def done(self, page: Page) -> None:
        local = self.answer_at is not None and self.answer_at <= page.calendar.now
        page.say("Claimed." if local else f"Your claim is on its way to {self.offer.origin}.")
        page.next("go --tasks" if local and self.offer.kind in CARRIAGE else "tasks")


def _heard_of(bridge: Bridge) -> dict[str, Offer]:
    boards = boards_heard_of(bridge.universe, bridge.ship).values()
    return {offer.code: offer for _, board in boards for offer in board}


def _contracts(bridge: Bridge) -> Iterator[Suggestion]:
    here = bridge.ship.system_id
    for _, board in boards_heard_of(bridge.universe, bridge.ship, here).values():
        for offer in board:
            yield offer.code, f"{KINDS[offer.kind]} to {atlas.system(offer.destination_id).name}"


@command("claim", topic="Trading", when=ACTIVE, asks=True, example="claim K7M2QXD")
def claim(
    bridge: Bridge, offer: Annotated[str, Word("its code, from offers", suggest=_contracts)]
) -> Proposal[Claimed]:
    """Claim an offer, here or by mail.

    Its own office answers at once. From another system the claim races any others there, and
    your room and collateral stay reserved until the answer finds you. Freight and passengers
    come aboard when you are docked at their origin with the award in hand.
    """
    universe, ship, here = bridge.universe, bridge.ship, bridge.ship.system_id
    if here is None:
        raise OutOfTouch
    if (found := _heard_of(bridge).get(offer.upper())) is None:
        raise NoSuchOffer(quoted(offer))
    claims.check_claim(universe, ship, found)
    timetable = known.timetable_of(ship.captain_id, bridge.now)
    arrives = carriage.arrival(here, found.origin_id, bridge.now, timetable)
    answer = (
        None if arrives is None else carriage.arrival(found.origin_id, here, arrives, timetable)
    )
    return Proposal(
        Claimed(offer_row(found), arrives, answer),
        lambda: claims.claim(universe, ship, found),
        found,
    )
