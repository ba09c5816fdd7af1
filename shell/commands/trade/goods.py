"""Commands to read the commodity catalogue and the reports from other markets."""

from itertools import islice
from typing import Annotated

from msgspec import Struct

from models.trade import MarketSide
from shell.arguments.systems import find_system, system_argument
from shell.commands.trade.market import Trouble
from shell.context import Context
from shell.screen.figures import span
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import REGISTERED, command
from shell.syntax.kinds import Text, Unpaged
from shell.syntax.matching import choose, matches
from shell.wording.sentences import worded
from sim.advice import markets
from sim.core.facts import Refusal
from sim.core.units import Credits, Seconds
from sim.trade import cargo, prices
from sim.trade.commodities import (
    COMMODITIES,
    PROHIBITED_ABOVE,
    THRESHOLDS,
    Commodity,
    Legality,
    legality,
)
from sim.worlds import atlas

PAGE, MOST_LISTED = 12, 200
_BY_NAME = {goods.name: goods for goods in COMMODITIES.values()}


@worded
class NoKnownMarket(Refusal):
    """You know of no market at {system}. See those that you do: market report"""

    system: str


class GoodsRow(Struct, frozen=True):
    id: str
    name: str
    base_credits: Credits
    lot: str
    purchase_dms: str
    sale_dms: str
    restricted_from_law: int | None
    prohibited_from_law: int | None


def _row(goods: Commodity) -> GoodsRow:
    law = THRESHOLDS.get(goods.id)
    dice = f"{goods.lot_dice}D x {goods.lot_tons_multiplier}"
    buying, selling = (
        " ".join(f"{code}{int(dm):+}" for code, _, dm in (each.partition(":") for each in dms))
        for dms in (goods.purchase_dms, goods.sale_dms)
    )
    return GoodsRow(
        id=goods.id,
        name=goods.name,
        base_credits=goods.base_credits_per_ton,
        lot="by port" if goods.common else dice.removesuffix(" x 1"),
        purchase_dms=buying,
        sale_dms=selling,
        restricted_from_law=law,
        prohibited_from_law=law and law + PROHIBITED_ABOVE,
    )


class Goods(Result, frozen=True):
    rows_field = "goods"
    goods: list[GoodsRow]

    def show(self, page: Page) -> None:
        columns = (
            Column("Goods", wraps=True),
            Column("Cr/ton", right=True),
            Column("Lot t", folds=True),
            Column("Buy", folds=True),
            Column("Sell", folds=True),
            Column("Law", folds=True),
        )
        rows = (
            (
                row.name,
                f"{row.base_credits:,}",
                row.lot,
                row.purchase_dms,
                row.sale_dms,
                f"{row.restricted_from_law}/{row.prohibited_from_law}"
                if row.restricted_from_law
                else "",
            )
            for row in self.goods
        )
        page.table(columns, rows)


@command("goods", topic="Trading", when=REGISTERED, example="goods Radioactive Ore")
def goods(
    context: Context,
    name: Annotated[
        str | None, Text("by default, all 41", suggest=lambda _: ((name, "") for name in _BY_NAME))
    ] = None,
) -> Goods:
    """Read the commodity catalogue.

    Buy and Sell are the DMs that a world's trade codes give to haggling; only the strongest
    counts. Law is the level from which the goods are restricted, and then prohibited.
    """
    names = (
        _BY_NAME
        if name is None
        else matches(name, _BY_NAME) or [choose("commodity", name, _BY_NAME).name]
    )
    return Goods([_row(_BY_NAME[each]) for each in names])


class ReportRow(Struct, frozen=True):
    system: str
    distance_pc: float
    starport: str
    law: int
    tariff_percent: float
    reported_at: Seconds | None
    offers: int
    events: list[Trouble]
    buy: dict[str, int]
    """The dice modifier for haggling with a supplier, for each commodity that has one."""
    sell: dict[str, int]
    restricted: list[str]
    prohibited: list[str]


class Reports(Result, frozen=True):
    rows_field = "markets"
    markets: list[ReportRow]
    more: bool = False
    """Whether there were more distant markets than even --all lists."""

    def cut_short(self) -> str | None:
        return f"Only the nearest {MOST_LISTED} markets are listed." if self.more else None

    def show(self, page: Page) -> None:
        if len(self.markets) == 1:
            return self._show_one(page, self.markets[0])
        columns = (
            Column("Market", wraps=True),
            Column("pc", right=True),
            Column("Port"),
            Column("Age", right=True),
            Column("Law", right=True),
            Column("Offers", right=True, optional=True),
        )
        rows = (
            (
                m.system,
                f"{m.distance_pc:.1f}",
                m.starport,
                _age(page, m),
                str(m.law),
                str(m.offers or ""),
            )
            for m in self.markets
        )
        page.table(columns, rows)
        for market in self.markets:
            for event in market.events:
                page.warn(f"At {market.system}, {event.text(page)}.")
        if warning := self.cut_short():
            page.say(warning)
        return page.next("market report SYSTEM")

    @staticmethod
    def _show_one(page: Page, market: ReportRow) -> None:
        page.heading(f"{market.system}, port {market.starport}, {market.distance_pc:.1f} pc")
        page.field("Age", _age(page, market), 11)
        inspects = "; every ship is inspected" if market.law >= cargo.CLEARANCE_LAW else ""
        page.field("Law", f"{market.law}, tariff {market.tariff_percent:g}%{inspects}", 11)
        lists = {
            "Buy": [f"{name} {dm:+}" for name, dm in market.buy.items()],
            "Sell": [f"{name} {dm:+}" for name, dm in market.sell.items()],
            "Restricted": market.restricted,
            "Prohibited": market.prohibited,
        }
        for label, items in lists.items():
            if items:
                page.items(label, items, 11)
        if market.offers:
            page.field("Offers", f'{market.offers}; see: offers --from "{market.system}"', 11)
        for event in market.events:
            page.warn(f"There {event.text(page)}.")


def _age(page: Page, market: ReportRow) -> str:
    if market.reported_at is None:
        return "no word"
    age = page.calendar.now - market.reported_at
    return span(age).split()[0] if age else "now"


@command("market report", topic="Trading", example="market report Barnard's Star")
def report(
    context: Context,
    system: Annotated[str | None, system_argument("by default, the nearest markets")] = None,
    *,
    all_: Annotated[bool, Unpaged(f"the nearest {MOST_LISTED}")] = False,
) -> Reports:
    """Read the last word from other markets.

    A report comes by mail, so Age is how far out of date it is in game time. Offers are posted
    only within two hops. No report has prices, since each is haggled for.
    """
    ship = context.ship
    if system is None:
        systems = list(
            islice(markets.known_markets(ship, context.now), MOST_LISTED + 1 if all_ else PAGE)
        )
    elif markets.has_market(entry := find_system(context, system)):
        systems = [atlas.system(entry.id)]
    else:
        raise NoKnownMarket(entry.name)
    reports = markets.reports(context.universe, ship, systems[:MOST_LISTED])
    return Reports([_report_row(context, each) for each in reports], len(systems) > MOST_LISTED)


def _report_row(context: Context, report: markets.MarketReport) -> ReportRow:
    system, law = report.system, report.system.profile.law
    controlled = {COMMODITIES[id].name: legality(id, law) for id in THRESHOLDS}
    return ReportRow(
        system=system.name,
        distance_pc=round(atlas.distance_pc(context.ship.position, system.position_pc), 2),
        starport=system.profile.starport,
        law=law,
        tariff_percent=prices.tariff_tenths(law) / 10,
        reported_at=report.as_of,
        offers=report.offers,
        events=[Trouble(event.upset, event.ends) for event in report.events],
        buy=dict(markets.favoured(system, MarketSide.SUPPLIER)),
        sell=dict(markets.favoured(system, MarketSide.BUYER)),
        restricted=[name for name, s in controlled.items() if s is Legality.RESTRICTED],
        prohibited=[name for name, s in controlled.items() if s is Legality.PROHIBITED],
    )
