"""What a speculator can work out from the chart and the news, without going there."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from models.people import people_aboard
from models.ships import Ship
from models.trade import MarketSide
from sim.charting import known
from sim.charting.affiliations import Affiliations
from sim.core.resolution import success_chance
from sim.core.units import DAY, MILLITONS_PER_TON, Credits, Seconds
from sim.core.universe import Universe
from sim.mail import knowledge
from sim.people.duty import best_of
from sim.trade import cargo, dealing, offers, prices, searches
from sim.trade.commodities import COMMODITIES, UNIQUE, Legality, legality, trade_dm
from sim.trade.searches import Method
from sim.worlds import local_events
from sim.worlds.atlas import StarSystem
from sim.worlds.charts import ChartedSystem
from sim.worlds.local_events import LocalEvent

REPORT_LIFE: Seconds = 120 * DAY


class Stake(Struct, frozen=True):
    """Goods that a captain holds, or might buy."""

    commodity: str
    unit_price: Credits
    basis_percent: int
    landed: Credits
    """What a ton costs, with the loader's fee and the export tariff."""
    bought_at: int | None
    needs_permit: bool

    def fetches(self, percent: int) -> Credits:
        return prices.proceeds(self.unit_price, MILLITONS_PER_TON, self.basis_percent, percent)


class Prospect(Struct, frozen=True):
    system: StarSystem
    legality: Legality
    seized: bool
    """Customs inspects every ship there, and would take the goods as it docks."""
    trade_dm: int
    buyer_chance: float
    """Of the month's first search."""
    profit_chance: float
    """With each buyer found."""
    mean_profit: Credits
    """For a ton, if the first quote is taken, after any fine that is certain."""


class MarketReport(Struct, frozen=True):
    system: StarSystem
    as_of: Seconds | None
    """None if no recent word of it has reached the captain."""
    events: list[LocalEvent]
    """Those that had not ended then."""
    offers: int
    """Those that were open then, and have not closed since."""


def has_market(entry: ChartedSystem) -> bool:
    return bool(entry.inhabited and entry.port and entry.port.trade_lots_dice)


def known_markets(ship: Ship, now: Seconds) -> Iterator[StarSystem]:
    """Nearest first, and as last heard."""
    heard = Affiliations(ship.captain_id, now)
    for entry in known.chart_of(ship.captain_id, now).nearest_first(ship.position):
        if has_market(entry):
            yield heard.system(entry.id)


def prospects(ship: Ship, now: Seconds, stake: Stake, most: int) -> list[Prospect]:
    others = (system for system in known_markets(ship, now) if system.id != stake.bought_at)
    searching = {banned: _search_chance(ship, banned) for banned in (False, True)}
    return [_prospect(ship, stake, system, searching) for system in islice(others, most)]


def _prospect(
    ship: Ship, stake: Stake, system: StarSystem, searching: dict[bool, float]
) -> Prospect:
    status, cost = legality(stake.commodity, system.profile.law), stake.landed
    banned, inspects = status is Legality.PROHIBITED, system.profile.law >= cargo.CLEARANCE_LAW
    hand, target = dealing.terms_at(ship, stake.commodity, MarketSide.BUYER, system.profile)
    dm = hand.modifiers.get(dealing.TRADE_CODE, 0)
    if inspects and (banned or (status is Legality.RESTRICTED and stake.needs_permit)):
        cost += prices.share_up(stake.unit_price, MILLITONS_PER_TON, prices.FINE_PERCENT)
    if inspects and banned:
        return Prospect(system, status, True, dm, 0, profit_chance=0, mean_profit=-cost)
    gains = [
        (stake.fetches(outcome.sale_percent_of_basis) - cost, chance)
        for outcome, chance in prices.outcome_odds(hand.dm, target).items()
    ]
    buyer_chance = searching[banned]
    if stake.commodity == UNIQUE.id:
        buyer_chance = float(system.profile.starport == searches.AUCTION_PORT)
    return Prospect(
        *(system, status, False, dm, buyer_chance),
        profit_chance=min(1, sum(chance for gain, chance in gains if gain > 0)),
        mean_profit=round(sum(gain * chance for gain, chance in gains)),
    )


def _search_chance(ship: Ship, prohibited: bool) -> float:
    """Of finding a buyer, by the crew's best way of looking."""
    margins = []
    for method in (Method.PRIVATE if prohibited else Method.PHYSICAL, Method.ONLINE):
        characteristic, skill, target, _ = searches.task_of(method, prohibited)
        margins.append(best_of(people_aboard(ship.id), characteristic, skill).dm - target)
    return min(1, success_chance(max(margins), 0))


def reports(universe: Universe, ship: Ship, systems: list[StarSystem]) -> list[MarketReport]:
    now = universe.now
    marks = knowledge.view_of(ship.captain_id, now).marks((now - REPORT_LIFE) // DAY * DAY, now)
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
    """The goods that a world's trade codes help with, the strongest DM first."""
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
