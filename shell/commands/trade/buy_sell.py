"""Commands to see the odds of a profit, and to buy, sell or reject at a quoted price."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated

from msgspec import Struct

from models.ships import CargoLot
from models.trade import Lead, MarketSide
from shell.commands.trade.market import LEAD, find_lead
from shell.context import Context
from shell.screen.figures import money, percent, tons
from shell.screen.page import Column, Page, Style
from shell.screen.result import Change, Result
from shell.syntax.declaration import DOCKED, Proposal, command
from shell.syntax.kinds import Money, Suggestion, Text, Tons, Unpaged
from shell.syntax.matching import choose
from shell.wording.sentences import worded
from sim.advice import markets
from sim.advice.markets import TradeGoods
from sim.advice.runway import next_bills
from sim.core.facts import Refusal
from sim.core.units import MILLITONS_PER_TON, Credits, Millitons, ceil_div
from sim.money.journal import funds_of
from sim.trade import cargo, custody, dealing, prices, searches
from sim.trade.commodities import COMMODITIES, GOODS, THRESHOLDS, Legality
from sim.worlds import atlas

PAGE, MOST_LISTED, BEST_SHOWN = 12, 200, 4
_AMOUNT = Tons("by default, as much as you can", label="TONS")
_RANGE = "least", "Q1", "median", "Q3", "most"


@worded
class PastLimit(Refusal):
    """The quote is {ton_credits} a ton, which is past your limit of {limit_credits}."""

    ton_credits: Credits
    limit_credits: Credits


class ProspectRow(Struct, frozen=True):
    system: str
    distance_pc: float
    legality: Legality
    seized: bool
    """Whether customs there would seize the goods when the ship docks."""
    trade_dm: int
    buyer_chance: float
    profit_chance: float
    mean_profit_credits: Credits
    """The mean profit on a ton."""


def _prospects(context: Context, stake: TradeGoods, most: int) -> list[ProspectRow]:
    """Return a row for each of the `most` nearest markets, with the best profit first."""
    rows = [
        ProspectRow(
            system=each.system.name,
            distance_pc=round(atlas.distance_pc(context.ship.position, each.system.position_pc), 2),
            legality=each.legality,
            seized=each.seized,
            trade_dm=each.trade_dm,
            buyer_chance=each.buyer_chance,
            profit_chance=each.profit_chance,
            mean_profit_credits=each.mean_profit,
        )
        for each in markets.prospects(context.ship, context.now, stake, most)
    ]
    return sorted(rows, key=lambda row: (not row.buyer_chance, -row.mean_profit_credits))


def _law_note(row: ProspectRow) -> str:
    if row.seized:
        return " (seized)"
    return "" if row.legality is Legality.LEGAL else f" ({row.legality})"


def _show_prospects(page: Page, prospects: list[ProspectRow]) -> None:
    columns = (
        Column("Sell at", wraps=True),
        Column("Buyer", right=True),
        Column("Profit", right=True),
        Column("Cr/t", right=True),
        Column("pc", right=True, optional=True),
        Column("DM", right=True, optional=True),
    )
    rows = (
        (
            row.system + _law_note(row),
            percent(row.buyer_chance),
            percent(row.profit_chance),
            f"{row.mean_profit_credits:+,}",
            f"{row.distance_pc:.1f}",
            f"{row.trade_dm:+}",
        )
        for row in prospects
    )
    page.table(columns, rows)
    page.say(
        "Buyer is the chance of finding one, and Profit that their price beats your cost. "
        "Cr/t is the mean gain."
    )


def _break_even(stake: TradeGoods) -> float:
    """Return the quote, as a percentage, at which a sale would just cover the goods' cost."""
    return round(100 * stake.landed / stake.fetches(100), 1)


def _show_cost(page: Page, landed: Credits, break_even_percent: float) -> None:
    needs = f"a buyer must pay {break_even_percent:g}% of the price, and they pay 100% to 130%"
    page.field("Landed", f"{money(landed)} a ton. To break even, {needs}" if landed else "nothing")


def _show_range(page: Page, ton: Credits, numbers: list[Credits]) -> None:
    page.field("Quote", f"{money(ton)} a ton")
    page.items("Range", (f"{name} {n:,}" for name, n in zip(_RANGE, numbers, strict=True)))


def _stake_if_bought(
    context: Context, commodity: str, price: Credits, quoted: int | None
) -> TradeGoods:
    """Cost goods as if bought in this system, at `quoted` percent of `price` or else at 100."""
    here, basis = context.ship.system_id, quoted or 100
    law = atlas.system(here).profile.law if here else 0
    ton = price, MILLITONS_PER_TON, basis
    total = prices.purchase_total(*ton, dealing.loader_percent(context.universe, context.ship))
    return TradeGoods(
        commodity=commodity,
        unit_price=price,
        basis_percent=basis,
        landed=total + prices.export_tariff(*ton, law),
        bought_at=here,
        needs_permit=commodity in THRESHOLDS and context.universe.rules.house_rules,
    )


def _stake_of_lot(lot: CargoLot) -> TradeGoods:
    return TradeGoods(
        commodity=lot.commodity,
        unit_price=lot.unit_price,
        basis_percent=lot.basis_percent,
        landed=ceil_div(lot.cost * MILLITONS_PER_TON, lot.millitons),
        bought_at=lot.origin_id if lot.purchased else None,
        needs_permit=lot.needs_permit,
    )


class ProfitOdds(Result, frozen=True):
    rows_field = "markets"
    commodity: str
    landed_credits: Credits
    """The cost of a ton, with loading and export tariff."""
    break_even_percent: float
    markets: list[ProspectRow]
    more: bool = False
    """Whether there were more distant markets than even --all lists."""

    def cut_short(self) -> str | None:
        return f"Only the nearest {MOST_LISTED} markets are listed." if self.more else None

    def show(self, page: Page) -> None:
        page.heading(GOODS[self.commodity].name)
        _show_cost(page, self.landed_credits, self.break_even_percent)
        _show_prospects(page, self.markets)
        if warning := self.cut_short():
            page.say(warning)


def _stakes(context: Context) -> Iterator[Suggestion]:
    yield from ((lot.code, GOODS[lot.commodity].name) for lot in cargo.own_lots(context.ship))
    yield from ((goods.name, "") for goods in COMMODITIES.values())


def _find_stake(context: Context, typed: str) -> TradeGoods:
    ship = context.ship
    if lot := next((lot for lot in cargo.own_lots(ship) if lot.code == typed.upper()), None):
        return _stake_of_lot(lot)
    if typed.isdecimal() or any(
        e.code == typed.upper() for e in searches.leads_here(ship, context.now)
    ):
        lead = find_lead(context, typed)
        if lead.side is MarketSide.BUYER:
            return _stake_of_lot(dealing.lot_wanted(ship, lead))
        return _stake_if_bought(context, lead.commodity, lead.unit_price, lead.percent)
    goods = choose("commodity", typed, {goods.name: goods for goods in COMMODITIES.values()})
    return _stake_if_bought(context, goods.id, goods.base_credits_per_ton, quoted=None)


@command("market odds", topic="Trading", example="market odds Radioactive Ore")
def odds(
    context: Context,
    goods: Annotated[str, Text("a row of market, a lot of yours, or a commodity", suggest=_stakes)],
    *,
    all_: Annotated[bool, Unpaged(f"the nearest {MOST_LISTED} markets")] = False,
) -> ProfitOdds:
    """See where goods might sell at a profit.

    The odds are exact for your present crew, on the worlds that you have charted. Goods that
    have no quote yet are costed at their catalogue price.
    """
    stake = _find_stake(context, goods)
    rows = _prospects(context, stake, MOST_LISTED if all_ else PAGE)
    farther = islice(markets.known_markets(context.ship, context.now), MOST_LISTED, None)
    more = all_ and next(farther, None) is not None
    return ProfitOdds(stake.commodity, stake.landed, _break_even(stake), rows, more)


class Bought(Result, frozen=True):
    commodity: str
    cargo_millitons: Millitons
    ton_credits: Credits
    range_credits: list[Credits]
    total_credits: Credits
    tariff_credits: Credits
    landed_credits: Credits
    break_even_percent: float
    markets: list[ProspectRow]
    ordered_millitons: Millitons
    """How much more of these goods the captain needs to fill their orders."""
    cash_left_credits: Credits
    bills_credits: Credits

    def show(self, page: Page) -> None:
        page.heading(f"Buy {tons(self.cargo_millitons)} of {GOODS[self.commodity].name}")
        _show_range(page, self.ton_credits, self.range_credits)
        tariff = f"{money(self.tariff_credits)} set aside for export tariff"
        page.field("Pay", f"{money(self.total_credits)} with loading, and {tariff}")
        page.field("Leaves", f"{money(self.cash_left_credits)} in cash")
        if self.ordered_millitons:
            page.field("Orders", f"need {tons(self.ordered_millitons)} more")
        if self.cargo_millitons > self.ordered_millitons:
            self._show_resale(page)
        if self.cash_left_credits < self.bills_credits:
            page.warn(f"That leaves less than your next bills, of {money(self.bills_credits)}.")

    def _show_resale(self, page: Page) -> None:
        _show_cost(page, self.landed_credits, self.break_even_percent)
        _show_prospects(page, self.markets[:BEST_SHOWN])
        if all(row.mean_profit_credits <= 0 for row in self.markets):
            page.warn("With your crew, this should lose money at every market nearby.")

    def done(self, page: Page) -> None:
        goods = f"{tons(self.cargo_millitons)} of {GOODS[self.commodity].name}"
        page.say(f"Bought {goods} for {money(self.total_credits)}.", Style.GOOD)
        page.next("work, to fill the rest of the hold")


def _price_within_limit(context: Context, lead: Lead, limit: Credits | None) -> Credits:
    """Return the lead's quote for a ton, or refuse if it is worse than `limit`."""
    ton = dealing.ton_price(context.ship, lead) or 0
    if limit and (ton > limit if lead.side is MarketSide.SUPPLIER else ton < limit):
        raise PastLimit(ton, limit)
    return ton


@command("buy", topic="Trading", when=DOCKED, confirm=True, example="buy 1 2.5")
def buy(
    context: Context,
    row: Annotated[str, LEAD],
    amount: Annotated[Millitons | None, _AMOUNT] = None,
    *,
    limit: Annotated[Credits | None, Money("refuse a higher price a ton", label="CREDITS")] = None,
) -> Proposal[Bought]:
    """Buy goods at a supplier's quote.

    Loading adds a tenth. The export tariff is set aside now, and collected as you leave. The range
    shows where any quote could fall, and is not odds. Keep enough cash to fuel the ship.
    """
    universe, ship = context.universe, context.ship
    lead = find_lead(context, row, MarketSide.SUPPLIER)
    deal = dealing.quote_purchase(universe, ship, lead, amount)
    stake = _stake_if_bought(context, lead.commodity, lead.unit_price, lead.percent)
    result = Bought(
        commodity=lead.commodity,
        cargo_millitons=deal.amount,
        ton_credits=_price_within_limit(context, lead, limit),
        range_credits=prices.price_range(lead.unit_price, buying=True),
        total_credits=deal.total,
        tariff_credits=deal.tariff,
        landed_credits=stake.landed,
        break_even_percent=_break_even(stake),
        markets=_prospects(context, stake, PAGE),
        ordered_millitons=custody.still_to_buy(ship, lead.commodity),
        cash_left_credits=funds_of(ship.captain_id).liquid - deal.total - deal.tariff,
        bills_credits=next_bills(context.captain)[1],
    )
    return Proposal(result, lambda: dealing.buy(universe, ship, lead, deal))


class Sold(Result, frozen=True):
    commodity: str
    cargo_millitons: Millitons
    ton_credits: Credits
    range_credits: list[Credits]
    proceeds_credits: Credits
    profit_credits: Credits

    def show(self, page: Page) -> None:
        page.heading(f"Sell {self._goods}")
        _show_range(page, self.ton_credits, self.range_credits)
        page.field("Pays", self._outcome)

    def done(self, page: Page) -> None:
        page.say(f"Sold {self._goods} for {self._outcome}.", Style.GOOD)

    @property
    def _goods(self) -> str:
        return f"{tons(self.cargo_millitons)} of {GOODS[self.commodity].name}"

    @property
    def _outcome(self) -> str:
        result = "loss" if self.profit_credits < 0 else "profit"
        return f"{money(self.proceeds_credits)}, a {result} of {money(abs(self.profit_credits))}"


@command("sell", topic="Trading", when=DOCKED, confirm=True, example="sell 1")
def sell(
    context: Context,
    row: Annotated[str, LEAD],
    amount: Annotated[Millitons | None, _AMOUNT] = None,
    *,
    limit: Annotated[Credits | None, Money("refuse a lower price a ton", label="CREDITS")] = None,
) -> Proposal[Sold]:
    """Sell goods at a buyer's quote.

    You are paid at once, and the buyer pays the import tariff.
    """
    universe, ship = context.universe, context.ship
    lead = find_lead(context, row, MarketSide.BUYER)
    sold, proceeds = dealing.quote_sale(universe, ship, lead, amount)
    lot = dealing.lot_wanted(ship, lead)
    result = Sold(
        commodity=lead.commodity,
        cargo_millitons=sold,
        ton_credits=_price_within_limit(context, lead, limit),
        range_credits=prices.price_range(lead.unit_price, buying=False),
        proceeds_credits=proceeds,
        profit_credits=proceeds - lot.cost * sold // lot.millitons,
    )
    return Proposal(result, lambda: dealing.sell(universe, ship, lead, sold, proceeds))


class Rejected(Change, frozen=True):
    id: str
    side: MarketSide

    def describe(self, page: Page, will: str) -> None:
        if self.side is MarketSide.BUYER:
            page.say(f"This buyer {will} be gone for good. Another takes a new search.")
        else:
            page.say(f"For a week, haggling with this supplier again {will} be 2 harder.")


@command("market reject", topic="Trading", when=DOCKED, confirm=True, example="market reject 1")
def reject(context: Context, row: Annotated[str, LEAD]) -> Proposal[Rejected]:
    """Turn down a quote.

    A supplier will haggle again, but is harder for a week. A buyer leaves. A quote that you
    simply leave alone stands.
    """
    lead = find_lead(context, row)
    dealing.check_quoted(lead)
    return Proposal(Rejected(lead.code, lead.side), lambda: dealing.reject(context.universe, lead))
