"""Estimates of distant markets, made only from a captain's chart and the news."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from models.ships import Ship
from models.trade import MarketSide
from sim.charting import known
from sim.core.resolution import success_chance
from sim.core.units import DAY, MILLITONS_PER_TON, Credits, Seconds
from sim.core.universe import Universe
from sim.mail import knowledge
from sim.trade import cargo, dealing, offers, prices, searches
from sim.trade.commodities import COMMODITIES, UNIQUE, Legality, legality, trade_dm
from sim.trade.searches import Method
from sim.worlds import atlas, local_events
from sim.worlds.atlas import StarSystem
from sim.worlds.charts import ChartedSystem
from sim.worlds.local_events import LocalEvent

REPORT_LIFE: Seconds = 120 * DAY


class TradeGoods(Struct, frozen=True):
    """Goods that a captain holds, or might buy."""

    commodity: str
    unit_price: Credits
    basis_percent: int
    landed: Credits
    """The cost of a ton, with the loader's fee and the export tariff."""
    bought_at: int | None
    """The id of the system where the goods are bought, which is left out of their prospects."""
    needs_permit: bool

    def fetches(self, percent: int) -> Credits:
        """Return what a ton sells for at this percentage."""
        return prices.proceeds(self.unit_price, MILLITONS_PER_TON, self.basis_percent, percent)


class Prospect(Struct, frozen=True):
    """The odds of selling some goods at a profit in one system."""

    system: StarSystem
    legality: Legality
    seized: bool
    """Whether customs, which inspects every ship there, would take the goods on docking."""
    trade_dm: int
    buyer_chance: float
    """The chance that the month's first search finds a buyer."""
    profit_chance: float
    """The chance that any one buyer offers a profit."""
    mean_profit: Credits
    """The mean profit on a ton, if the first quote is taken, after any fine that is certain."""


class MarketReport(Struct, frozen=True):
    """What a captain last heard of a system's market."""

    system: StarSystem
    as_of: Seconds | None
    """The date of the news, or None if no recent news has reached the captain."""
    events: list[LocalEvent]
    """The local events that were in force on that date."""
    offers: int
    """The number of offers that were open on that date, and have not closed since."""


def has_market(entry: ChartedSystem) -> bool:
    return bool(entry.inhabited and entry.port and entry.port.trade_lots_dice)


def known_markets(ship: Ship, now: Seconds) -> Iterator[StarSystem]:
    """Yield the charted systems that have a market, nearest first."""
    for entry in known.chart_of(ship.captain_id, now).nearest_first(ship.position):
        if has_market(entry):
            yield atlas.system(entry.id)


def prospects(ship: Ship, now: Seconds, stake: TradeGoods, most: int) -> list[Prospect]:
    """Return the odds of a profit at each of the `most` nearest markets."""
    others = (system for system in known_markets(ship, now) if system.id != stake.bought_at)
    search_chances = {banned: _search_chance(ship, banned) for banned in (False, True)}
    return [_prospect(ship, stake, system, search_chances) for system in islice(others, most)]


def _prospect(
    ship: Ship, stake: TradeGoods, system: StarSystem, search_chances: dict[bool, float]
) -> Prospect:
    status, cost = legality(stake.commodity, system.profile.law), stake.landed
    banned, inspects = status is Legality.PROHIBITED, system.profile.law >= cargo.CLEARANCE_LAW
    negotiator, target = dealing.terms_at(ship, stake.commodity, MarketSide.BUYER, system.profile)
    dm = negotiator.modifiers.get(dealing.TRADE_CODE, 0)
    if inspects and (banned or (status is Legality.RESTRICTED and stake.needs_permit)):
        cost += prices.value_rounded_up(stake.unit_price, MILLITONS_PER_TON, prices.FINE_PERCENT)
    if inspects and banned:
        return Prospect(
            system=system,
            legality=status,
            seized=True,
            trade_dm=dm,
            buyer_chance=0,
            profit_chance=0,
            mean_profit=-cost,
        )
    gains = [
        (stake.fetches(outcome.sale_percent_of_basis) - cost, chance)
        for outcome, chance in prices.outcome_odds(negotiator.dm, target).items()
    ]
    buyer_chance = search_chances[banned]
    if stake.commodity == UNIQUE.id:
        buyer_chance = float(system.profile.starport == searches.AUCTION_PORT)
    return Prospect(
        system=system,
        legality=status,
        seized=False,
        trade_dm=dm,
        buyer_chance=buyer_chance,
        profit_chance=min(1, sum(chance for gain, chance in gains if gain > 0)),
        mean_profit=round(sum(gain * chance for gain, chance in gains)),
    )


def _search_chance(ship: Ship, prohibited: bool) -> float:
    """Return the chance of finding a buyer, by the method that the crew is best at."""
    margins = []
    for method in (Method.PRIVATE if prohibited else Method.PHYSICAL, Method.ONLINE):
        _, _, target, _ = searches.task_of(method, prohibited)
        margins.append(searches.searcher_for(ship, method, prohibited).dm - target)
    return min(1, success_chance(max(margins), target=0))


def reports(universe: Universe, ship: Ship, systems: list[StarSystem]) -> list[MarketReport]:
    now = universe.now
    marks = knowledge.view_of(ship.captain_id, now).horizon((now - REPORT_LIFE) // DAY * DAY, now)
    heard = offers.boards_heard_of(universe, ship)
    return [
        MarketReport(
            system,
            as_of := marks.get(system.id),
            [] if as_of is None else local_events.in_force(universe, system.id, as_of),
            len(heard[system.id][1]) if system.id in heard else 0,
        )
        for system in systems
    ]


def favoured(system: StarSystem, side: MarketSide) -> list[tuple[str, int]]:
    """Return the goods that a world's trade codes give a DM for, with the DM, highest first."""
    dms = (
        (
            each.name,
            trade_dm(
                each.purchase_dms if side is MarketSide.SUPPLIER else each.sale_dms, system.profile
            ),
        )
        for each in COMMODITIES.values()
    )
    return sorted((pair for pair in dms if pair[1]), key=lambda pair: -pair[1])
