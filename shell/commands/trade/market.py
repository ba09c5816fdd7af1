"""Commands to find suppliers and buyers, list them, and haggle with them."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct

from models.trade import Lead, MarketSide
from shell.arguments.rows import find_row, remember_rows
from shell.commands.trade.cargo import OWN_LOT, find_lot
from shell.context import Context
from shell.screen.figures import percent, plural, span, tonnage, tons, words
from shell.screen.page import Column, Page
from shell.screen.result import Change, Result
from shell.syntax.declaration import DOCKED, Proposal, command
from shell.syntax.kinds import Count, Flag, Suggestion, Tons, Unpaged, Word
from shell.syntax.matching import choose, matches
from shell.syntax.misuse import OptionsConflict
from shell.views.status import InHand, market_job_rows
from shell.wording.trade import UPSETS
from sim.core.units import MILLITONS_PER_TON, Credits, Millitons, Seconds
from sim.ships import berth
from sim.ships.fitting import hold_room
from sim.trade import cargo, custody, dealing, errands, prices, searches
from sim.trade.commodities import GOODS, Legality, legality
from sim.trade.errands import MarketAttempt
from sim.trade.searches import Method
from sim.worlds import local_events
from sim.worlds.local_events import LocalEventKind

PAGE = 14
_ONLINE = Flag("use Computer in place of Broker")
_PRIVATE = Flag("for prohibited goods: Streetwise, and days in place of hours")


def _leads(context: Context) -> Iterator[Suggestion]:
    for lead in searches.leads_here(context.ship, context.now):
        yield lead.code, f"{lead.side}, {tons(lead.millitons)} {GOODS[lead.commodity].name}"


LEAD = Word("a row, a code or the goods, from market", suggest=_leads, label="ROW")


def _ranked_leads(context: Context) -> list[Lead]:
    """Return the leads here: buyers, then the largest lot of each commodity, then the rest."""
    ship = context.ship
    ordered = {task.commodity for task in custody.orders(ship)}
    leads = searches.leads_here(ship, context.now)
    leads.sort(key=lambda e: (e.side, e.commodity not in ordered, -e.unit_price * e.millitons))
    largest = {e.commodity: e.code for e in reversed(leads) if e.side is MarketSide.SUPPLIER}
    return sorted(leads, key=lambda lead: (lead.side, largest.get(lead.commodity) != lead.code))


def find_lead(context: Context, typed: str, side: MarketSide | None = None) -> Lead:
    """Find a lead by its row of `market`, its code, or the name of its goods.

    A name picks the first lead for those goods, on `side` if that is given. Buyers come before
    suppliers, and among each, those who have quoted a price come first.
    """
    leads = {lead.code: lead for lead in _ranked_leads(context)}
    by_goods: dict[str, Lead] = {}
    for lead in sorted(leads.values(), key=lambda lead: (lead.side, lead.percent is None)):
        if side in (None, lead.side):
            by_goods.setdefault(GOODS[lead.commodity].name, lead)
    if typed.upper() not in leads and matches(typed, by_goods):
        return choose("goods", typed, by_goods)
    return find_row(context, "market", typed, leads)


class LeadRow(Struct, frozen=True):
    number: int
    id: str
    side: MarketSide
    commodity: str
    lot: str | None
    cargo_millitons: Millitons
    legality: Legality
    dm: int
    """The dice modifier for haggling, including that of the world's trade codes."""
    list_credits: Credits
    ton_credits: Credits | None
    """The quoted price of a ton, or None until the captain has haggled."""
    expires_at: Seconds


class Trouble(Struct, frozen=True):
    upset: LocalEventKind
    ends_at: Seconds

    def text(self, page: Page) -> str:
        return f"{UPSETS[self.upset]}, until {page.calendar.moment(self.ends_at)}"


class Market(Result, frozen=True):
    rows_field = "leads"
    system: str
    law: int
    tariff_percent: float
    events: list[Trouble]
    in_hand: list[InHand]
    leads: list[LeadRow]
    """The buyers, then the largest lot for sale of each commodity, then the other lots."""
    unsold: list[str]
    """The codes of the captain's own lots that could be offered here, and have no buyer."""
    all_wanted: bool
    """Whether --all was given."""

    def show(self, page: Page) -> None:
        page.heading(f"{self.system}: law {self.law}, export tariff {self.tariff_percent:g}%")
        for event in self.events:
            page.warn(f"Here {event.text(page)}.")
        shown = self.leads if self.all_wanted else self._best()
        for side, title in ((MarketSide.BUYER, "Wanted"), (MarketSide.SUPPLIER, "For sale")):
            if leads := [lead for lead in shown if lead.side is side]:
                self._table(page, title, leads)
        if rest := len(self.leads) - len(shown):
            page.say(f"Also {plural(rest, 'lesser lot')} (market --all).")
        if self.leads:
            until = page.calendar.moment(min(lead.expires_at for lead in self.leads))
            page.say(f"List is the catalogue price of a ton. All will deal until {until}.")
        for each in self.in_hand:
            page.field("Doing", each.text(page))
        if not self.leads and not self.in_hand:
            page.say("You know nobody here yet. Goods and buyers must be searched for.")
        page.next(self._next())

    def _best(self) -> list[LeadRow]:
        """Return every buyer and quote, and the largest lot of the first PAGE commodities."""
        largest: dict[str, LeadRow] = {}
        for lead in self.leads:
            if lead.side is MarketSide.SUPPLIER and len(largest) < PAGE:
                largest.setdefault(lead.commodity, lead)
        return [
            lead
            for lead in self.leads
            if lead.side is MarketSide.BUYER or lead.ton_credits or lead in largest.values()
        ]

    def _next(self) -> str:
        if quoted := next((lead for lead in self.leads if lead.ton_credits), None):
            return f"{'buy' if quoted.side is MarketSide.SUPPLIER else 'sell'} {quoted.number}"
        if self.in_hand:
            return "wait market"
        if self.leads and self.leads[0].side is MarketSide.BUYER:
            return f"haggle {self.leads[0].number}"
        if self.unsold:
            return f"market buyers {self.unsold[0]}"
        return "market odds ROW, then haggle ROW" if self.leads else "market search"

    @staticmethod
    def _table(page: Page, title: str, leads: list[LeadRow]) -> None:
        columns = (
            Column("#", right=True),
            Column(title, wraps=True),
            Column("Tons", right=True),
            Column("List Cr", right=True),
            Column("DM", right=True, optional=True),
            Column("Quote", right=True, folds=True),
        )
        rows = (
            (
                str(lead.number),
                goods_text(lead.commodity, lead.legality),
                tonnage(lead.cargo_millitons),
                f"{lead.list_credits:,}",
                f"{lead.dm:+}",
                f"{lead.ton_credits:,}" if lead.ton_credits else "",
            )
            for lead in leads
        )
        page.table(columns, rows)


def goods_text(commodity: str, status: Legality) -> str:
    return GOODS[commodity].name + ("" if status is Legality.LEGAL else f" ({status})")


@command("market", topic="Trading", when=DOCKED, example="market")
def market(
    context: Context, *, all_: Annotated[bool, Unpaged("every lot, not just the best")] = False
) -> Market:
    """List the suppliers and buyers that you have found here.

    Goods that your orders need come first, and then the most valuable, with one lot of each. None
    has a price until you haggle. DM is what your best negotiator would add to the roll.
    See: help speculation
    """
    ship, here = context.ship, berth.docked_at(context.ship)
    leads = _ranked_leads(context)
    remember_rows(context, "market", (lead.code for lead in leads))
    rows = [
        LeadRow(
            number=number,
            id=lead.code,
            side=lead.side,
            commodity=lead.commodity,
            lot=lead.lot or None,
            cargo_millitons=lead.millitons,
            legality=legality(lead.commodity, here.profile.law),
            dm=dealing.terms_at(ship, lead.commodity, lead.side, here.profile)[0].dm,
            list_credits=lead.unit_price,
            ton_credits=dealing.ton_price(ship, lead),
            expires_at=lead.expires,
        )
        for number, lead in enumerate(leads, 1)
    ]
    wanted = {lead.lot for lead in leads}
    return Market(
        system=here.name,
        law=here.profile.law,
        tariff_percent=prices.tariff_tenths(here.profile.law) / 10,
        events=[
            Trouble(event.upset, event.ends)
            for event in local_events.in_force(context.universe, here.id, context.now)
        ],
        in_hand=market_job_rows(ship.captain_id),
        leads=rows,
        unsold=[
            lot.code
            for lot in cargo.own_lots(ship)
            if lot.code not in wanted and cargo.may_leave_at(lot, here.id)
        ],
        all_wanted=all_,
    )


class Begun(Change, frozen=True):
    work: str
    actor: str
    dm: int
    target: int
    chance: float
    longest_seconds: Seconds

    def describe(self, page: Page, will: str) -> None:
        longest = span(self.longest_seconds / (page.calendar.rate or 1))
        page.say(
            f"{self.actor} {will} take up to {longest} over the {words(self.work)}, needing "
            f"{self.target} on 2D6{self.dm:+} ({percent(self.chance)}). Leaving port abandons it."
        )

    def done(self, page: Page) -> None:
        self.describe(page, "will")
        page.next("wait market")


def _begun(attempt: MarketAttempt) -> Begun:
    return Begun(
        work=attempt.business.kind(),
        actor=attempt.hand.name,
        dm=attempt.hand.dm,
        target=int(attempt.target),
        chance=attempt.chance,
        longest_seconds=6 * attempt.unit,
    )


def _method(online: bool, private: bool) -> Method:
    if online and private:
        raise OptionsConflict("--online", "--private")
    return Method.ONLINE if online else Method.PRIVATE if private else Method.PHYSICAL


@command("market search", topic="Trading", when=DOCKED, example="market search --max 20")
def search(
    context: Context,
    *,
    max_: Annotated[
        int | None, Count("the largest lot; by default, your free hold", label="TONS")
    ] = None,
    online: Annotated[bool, _ONLINE] = False,
    private: Annotated[bool, _PRIVATE] = False,
) -> Proposal[Begun]:
    """Look for suppliers, in the background.

    It takes 1 to 6 game hours, and costs nothing. Even a failure usually finds common goods.
    Each search here in the same month is 1 harder than the last.
    """
    universe, ship = context.universe, context.ship
    most = max_ or max(1, hold_room(ship) // MILLITONS_PER_TON)
    attempt = searches.quote_suppliers(universe, ship, _method(online, private), most)
    return Proposal(_begun(attempt), lambda: searches.begin(universe, ship, attempt))


@command("market buyers", topic="Trading", when=DOCKED, example="market buyers K7M2Q")
def buyers(
    context: Context,
    lot: Annotated[str, OWN_LOT],
    *,
    max_: Annotated[Millitons | None, Tons("offer no more than this", label="TONS")] = None,
    online: Annotated[bool, _ONLINE] = False,
    private: Annotated[bool, _PRIVATE] = False,
) -> Proposal[Begun]:
    """Look for a buyer for one of your lots, in the background.

    A buyer may want only part of it. Each search here in the same month is 1 harder than the last.
    """
    universe, ship, found = context.universe, context.ship, find_lot(context, lot)
    method = _method(online, private)
    attempt = searches.quote_buyers(universe, ship, method, found, max_ or found.millitons)
    return Proposal(_begun(attempt), lambda: searches.begin(universe, ship, attempt))


@command("haggle", topic="Trading", when=DOCKED, example="haggle 1")
def haggle(context: Context, row: Annotated[str, LEAD]) -> Proposal[Begun]:
    """Get a price from a supplier or a buyer.

    It takes 1 to 6 game minutes, and commits you to nothing. The price then stands for as long
    as they do.
    """
    universe, ship = context.universe, context.ship
    attempt = dealing.quote_negotiation(universe, ship, find_lead(context, row))
    return Proposal(_begun(attempt), lambda: errands.begin(universe, ship, attempt))


class Auctioned(Change, frozen=True):
    lot: str

    def describe(self, page: Page, will: str) -> None:
        page.say(f"The auction {will} find one bidder for {self.lot}, to haggle with. See: market")


@command("market auction", topic="Trading", when=DOCKED, example="market auction K7M2Q")
def auction(context: Context, lot: Annotated[str, OWN_LOT]) -> Proposal[Auctioned]:
    """Put a unique object up for sale, at a class A port.

    Each port will do that once a month.
    """
    universe, ship, found = context.universe, context.ship, find_lot(context, lot)
    searches.check_auction(universe, ship, found)
    return Proposal(Auctioned(found.code), lambda: searches.auction(universe, ship, found))
