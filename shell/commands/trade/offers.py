"""Commands to list the work that a port offers, and to claim an offer."""

from collections.abc import Iterator
from typing import Annotated

from models.trade import CARRIAGE, SOURCING, TaskKind
from shell.arguments.systems import find_system, system_argument, system_option
from shell.context import Context
from shell.screen.figures import money, plural, span, words
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import ACTIVE, Proposal, command
from shell.syntax.kinds import Choice, Suggestion, Unpaged, Word
from shell.syntax.misuse import quoted
from shell.views.offers import OfferRow, offer_row
from shell.wording.sentences import worded
from shell.wording.trade import KINDS
from sim.charting import known
from sim.core.facts import Refusal
from sim.core.units import MILLITONS_PER_TON, Credits, Seconds
from sim.trade import claims, reach
from sim.trade.commodities import COMMODITIES, Legality, legality
from sim.trade.offers import PERFORMANCE_INTERVAL, REGULAR_KINDS, TERMS, Offer, boards_heard_of
from sim.trade.tasks import offers_tried
from sim.traffic import carriage
from sim.worlds import atlas

MOST_UNSUMMARISED = 20
_KIND_GROUPS: dict[str, tuple[TaskKind, ...]] = {word: (kind,) for kind, word in KINDS.items()}
_KIND_GROUPS["contracts"] = tuple(kind for kind in TaskKind if kind not in REGULAR_KINDS)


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


class Offers(Result, frozen=True):
    rows_field = "offers"
    origin: str
    reported_at: Seconds
    offers: list[OfferRow]
    too_late: list[str]
    """The codes of the offers that this ship could not perform in time. Only --all lists them."""
    summarised: bool
    remote: bool
    """Whether the offers are those of another system."""

    def show(self, page: Page) -> None:
        if age := page.calendar.now - self.reported_at:
            page.warn(f"This word is {span(age)} old in game time, so any of it may have gone.")
        listed = [offer.id for offer in self.offers]
        if not self.offers:
            in_time = " that you can do" if self.too_late else ""
            page.say(f"{self.origin} has no such work{in_time}.")
        elif self.summarised:
            self._summarise(page)
        else:
            self._list(page)
        if set(listed) & set(self.too_late):
            page.warn("You could not deliver this in time.")
        elif self.too_late:
            page.say(
                f"Offers left out: would be late ({len(self.too_late)}). To see them, add --all"
            )
        there = f' --from "{self.origin}"' if self.remote else ""
        if self.offers and self.summarised:
            page.next(f"offers SYSTEM{there}, or offers --kind contracts{there}")
        elif self.offers:
            page.next("claim OFFER, which shows its terms first")

    def _by_destination(self) -> dict[str, list[OfferRow]]:
        groups: dict[str, list[OfferRow]] = {}
        for offer in self.offers:
            groups.setdefault(offer.destination, []).append(offer)
        return groups

    def _summarise(self, page: Page) -> None:
        columns = (
            Column(f"{self.origin} to", wraps=True),
            Column("Hops", right=True, optional=True),
            Column("Tons", right=True),
            Column("Pax", right=True),
            Column("Contracts", right=True),
        )
        rows = []
        for destination, group in self._by_destination().items():
            standing = [offer for offer in group if offer.kind in REGULAR_KINDS]
            counts = (
                sum(offer.cargo_millitons for offer in standing) // MILLITONS_PER_TON,
                sum(offer.passengers for offer in standing),
                len(group) - len(standing),
            )
            rows.append((destination, str(group[0].hops), *(str(n or "") for n in counts)))
        page.table(columns, rows)

    def _list(self, page: Page) -> None:
        groups = self._by_destination()
        if len(groups) == 1:
            first = self.offers[0]
            page.heading(f"{self.origin} to {first.destination}, {plural(first.hops, 'hop')}")
        columns = (
            Column("Offer"),
            Column("Work", wraps=True),
            Column("Pays Cr", right=True),
            Column("Costs", right=True, folds=True),
            Column("Due", folds=True),
            Column("Default", right=True, folds=True),
        )
        page.table(columns, (self._cells(page, o, len(groups) > 1) for o in self.offers))
        if any(offer.brokerage_credits or offer.partial for offer in self.offers):
            page.say("Costs is the brokerage, or the catalogue price of goods that you must find.")

    def _cells(self, page: Page, offer: OfferRow, with_place: bool) -> tuple[str, ...]:
        goods = COMMODITIES[offer.commodity].name if offer.commodity and offer.partial else ""
        kind = "" if offer.kind is TaskKind.PASSAGE else KINDS[offer.kind]
        load = "" if offer.kind is TaskKind.COURIER else offer.load
        place = f"to {offer.destination}" if with_place else ""
        late_mark = "!" if offer.id in self.too_late else ""
        cost = offer.brokerage_credits + offer.goods_credits
        return (
            offer.id,
            " ".join(filter(None, (kind, load, goods, place))),
            f"{offer.payment_credits:,}",
            f"{cost:,}" if cost else "",
            late_mark + page.calendar.moment(offer.deadline_at),
            f"{offer.default_credits:,}",
        )


@command("offers", topic="Trading", when=ACTIVE, example="offers Barnard's Star")
def offers(
    context: Context,
    destination: Annotated[str | None, system_argument("by default, a summary of each")] = None,
    *,
    kind: Annotated[str | None, Choice("only these", _KIND_GROUPS.keys())] = None,
    from_: Annotated[str | None, system_option("another port's, as last heard")] = None,
    all_: Annotated[bool, Unpaged("every offer, even if it is too late")] = False,
) -> Offers:
    """List the work that a port offers.

    Default is the most that failing can cost. For an order, a forward sale or a supply contract
    you must find the goods yourself. To load freight and passengers and depart, see work and take.
    """
    ship, now = context.ship, context.now
    if ship.system_id is None:
        raise OutOfTouch
    origin_id = ship.system_id if from_ is None else find_system(context, from_).id
    origin = atlas.system(origin_id).name
    if (board := boards_heard_of(context.universe, ship, origin_id).get(origin_id)) is None:
        raise NoWordFrom(origin)
    wanted = None if destination is None else find_system(context, destination).id
    kinds = _KIND_GROUPS[kind] if kind else TaskKind
    tried = offers_tried(ship.captain_id, now)
    found = [
        offer
        for offer in board[1]
        if wanted in (None, offer.destination_id)
        and offer.kind in kinds
        and offer.code not in tried
    ]
    late = reach.too_late(ship, found, now)
    rows = [offer_row(offer) for offer in found if all_ or offer.code not in late]
    rows.sort(key=lambda row: (row.hops, row.destination, row.kind not in REGULAR_KINDS, row.kind))
    summarised = not (all_ or wanted or kind) and len(rows) > MOST_UNSUMMARISED
    return Offers(
        origin=origin,
        reported_at=board[0],
        offers=rows,
        too_late=late,
        summarised=summarised,
        remote=origin_id != ship.system_id,
    )


def default_text(cost: Credits) -> str:
    """Say what it would cost to default on a task."""
    return f"costs up to {money(cost)}" if cost else "costs nothing"


def show_terms(page: Page, kind: TaskKind, partial_goods: str | None, grace: Seconds) -> None:
    """Show the terms that only some work has: goods to buy, days of grace, or a fight."""
    if partial_goods:
        goods = COMMODITIES[partial_goods]
        price = f"{goods.name}, about {money(goods.base_credits_per_ton)} a ton"
        page.field(
            "Goods", f"{price}. You buy them, at any port but the destination. Part pays part", 9
        )
    if grace:
        page.field("Late", f"a tenth off for each day begun, for up to {span(grace)}", 9)
    if kind is TaskKind.COMBAT_BOUNTY:
        page.warn("A raider waits at the destination's departure locus. Beat it in a fight.")


class Claimed(Result, frozen=True):
    offer: OfferRow
    arrives_at: Seconds | None
    """When the claim should reach the offer's office, or None if no known service goes there."""
    answer_at: Seconds | None
    """When the answer should be back in this system, or None if no known service brings it."""
    too_late: bool
    prohibited: bool
    """Whether the destination bans the goods that it wants."""

    def show(self, page: Page) -> None:
        offer, moment = self.offer, page.calendar.moment
        page.heading(f"{offer.id}: {words(offer.kind)}, {offer.origin} to {offer.destination}")
        parts = TERMS[offer.kind].performances
        if offer.load:
            split = f", in {parts} parts {span(PERFORMANCE_INTERVAL)} apart" if parts > 1 else ""
            page.field("Load", offer.load + split, 9)
        fee = offer.brokerage_credits
        broker = f", less {money(fee)} brokerage" if fee else ""
        page.field("Pays", f"{money(offer.payment_credits)} by mail{broker}", 9)
        page.field("Due", moment(offer.deadline_at) + (", for the first" if parts > 1 else ""), 9)
        page.field("Closes", moment(offer.closes_at), 9)
        if offer.collateral_credits:
            page.field(
                "Held", f"{money(offer.collateral_credits)} of collateral, until you are paid", 9
            )
        page.field("Default", default_text(offer.default_credits), 9)
        show_terms(
            page, offer.kind, offer.commodity if offer.partial else None, offer.grace_seconds
        )
        if offer.goods_credits >= offer.payment_credits:
            page.warn(
                f"The goods list at {money(offer.goods_credits)}, which is more than it pays."
            )
        if self.prohibited:
            page.warn(f"{offer.destination} prohibits these goods, and customs may seize them.")
        if self.too_late:
            page.warn("You could not deliver this in time, even by leaving now.")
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
        if local and self.offer.kind in CARRIAGE:
            page.next("go --tasks")
        else:
            page.next("market search" if local and self.offer.partial else "tasks")


def _heard_of(context: Context) -> dict[str, Offer]:
    """Return every offer that the captain has heard of, by its code."""
    boards = boards_heard_of(context.universe, context.ship).values()
    return {offer.code: offer for _, board in boards for offer in board}


def _contracts(context: Context) -> Iterator[Suggestion]:
    here, tried = context.ship.system_id, offers_tried(context.captain.id, context.now)
    for _, board in boards_heard_of(context.universe, context.ship, here).values():
        for offer in (each for each in board if each.code not in tried):
            yield offer.code, f"{KINDS[offer.kind]} to {atlas.system(offer.destination_id).name}"


@command("claim", topic="Trading", when=ACTIVE, confirm=True, example="claim K7M2QXD")
def claim(
    context: Context, offer: Annotated[str, Word("its code, from offers", suggest=_contracts)]
) -> Proposal[Claimed]:
    """Claim an offer, here or by mail.

    Its own office answers at once. From another system the claim races any others there, and
    your room and collateral stay reserved until the answer finds you. Freight and passengers
    come aboard when you are docked at their origin with the award in hand.
    """
    universe, ship, here = context.universe, context.ship, context.ship.system_id
    if here is None:
        raise OutOfTouch
    if (found := _heard_of(context).get(offer.upper())) is None:
        raise NoSuchOffer(quoted(offer))
    claims.check_claim(universe, ship, found)
    timetable = known.timetable_of(ship.captain_id, context.now)
    arrives = carriage.arrival(here, found.origin_id, context.now, timetable)
    answer = (
        None if arrives is None else carriage.arrival(found.origin_id, here, arrives, timetable)
    )
    late = bool(reach.too_late(ship, [found], context.now))
    banned = _is_banned(context, found)
    result = Claimed(offer_row(found), arrives, answer, late, banned)
    return Proposal(result, lambda: claims.claim(universe, ship, found), found)


def _is_banned(context: Context, offer: Offer) -> bool:
    """Return whether the captain's chart shows that the destination bans the goods ordered."""
    entry = known.entry_for(context.captain.id, offer.destination_id, context.now)
    if offer.kind not in SOURCING or not entry.surveyed:
        return False
    law = atlas.system(entry.id).profile.law
    return legality(offer.commodity, law) is Legality.PROHIBITED
