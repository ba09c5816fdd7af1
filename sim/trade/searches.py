"""Finding suppliers and buyers. Rulebook: Markets and negotiation; Prohibited trade."""

import enum
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate

from msgspec import Struct

from models.people import Captain, people_aboard
from models.ships import CargoLot, Ship
from models.trade import Lead, MarketSide, SearchCount, leads_of
from sim.core.dice import Dice, sum_odds
from sim.core.facts import Notice, Refusal
from sim.core.resolution import Difficulty, TaskRoll
from sim.core.tables import read_table
from sim.core.units import DAY, HOUR, MILLITONS_PER_TON, MONTH, WEEK, Credits, Millitons, Seconds
from sim.core.universe import Universe
from sim.people.duty import Assignment, best_of
from sim.players.notices import notify, record_roll
from sim.ships import berth, equipment
from sim.trade import cargo, errands
from sim.trade.commodities import COMMODITIES, GOODS, UNIQUE, Commodity, Legality, legality
from sim.trade.errands import Business, MarketAttempt
from sim.worlds.ports import Port

SPECTACULAR = 6
LEAD_CODE_LENGTH = 4
UNIQUE_PRICE_PER_PIP: Credits = 25_000
AUCTION_PORT = "A"
_COMMON = [each for each in COMMODITIES.values() if each.common]
_TRADE = [each for each in GOODS.values() if each.d66]
_MOST_LOT_DICE = max(each.lot_dice for each in _TRADE)

MOST_STANDING_DM = 2


class Method(enum.StrEnum):
    PHYSICAL = "physical"
    ONLINE = "online"
    PRIVATE = "private"


class _SearchOutcome(Struct):
    common_lots_multiplier: int
    trade_lots_multiplier: int
    effect_min: int | None = None


_SEARCH_OUTCOMES = read_table(__file__, "supplier_search_outcomes", _SearchOutcome)


class NothingProhibited(Refusal):
    pass


class NeedsIntroduction(Refusal):
    goods: str


class BoughtHere(Refusal):
    pass


class OnlyByAuction(Refusal):
    pass


class NotForAuction(Refusal):
    pass


class AlreadyAuctioned(Refusal):
    ready_at: Seconds


class SuppliersFound(Notice):
    lots: int
    system: str


class BuyerFound(Notice):
    lead: str
    goods: str
    cargo_millitons: Millitons


class NobodyFound(Notice):
    side: str
    system: str


class MetAnAgent(Notice):
    system: str


class SupplierSearch(Business, frozen=True, tag="supplier_search"):
    method: Method
    most_tons: int


class BuyerSearch(Business, frozen=True, tag="buyer_search"):
    method: Method
    lot: str
    most: Millitons


def _search_count_key(ship: Ship, what: str, now: Seconds) -> str:
    return f"{ship.captain_id} {ship.system_id} {what} {now // MONTH}"


def _searches_so_far(ship: Ship, what: str, now: Seconds) -> int:
    return row.count if (row := SearchCount.find(_search_count_key(ship, what, now))) else 0


def _count_search(ship: Ship, what: str, now: Seconds) -> None:
    key = _search_count_key(ship, what, now)
    (SearchCount.find(key) or SearchCount.create(id=key)).count += 1


def task_of(method: Method, prohibited: bool) -> tuple[str, str, Difficulty, Seconds]:
    """Return the characteristic, skill, difficulty and unit of time for a search."""
    if method is Method.PRIVATE:
        return "CHA", "streetwise", Difficulty.VERY_DIFFICULT, DAY
    skill = "broker" if method is Method.PHYSICAL else "computer"
    return "EDU", skill, Difficulty.DIFFICULT if prohibited else Difficulty.AVERAGE, HOUR


def searcher_for(ship: Ship, method: Method, prohibited: bool) -> Assignment:
    """Return who would make a search. An office helps with any but a private one."""
    characteristic, skill, _, _ = task_of(method, prohibited)
    best = best_of(people_aboard(ship.id), characteristic, skill)
    office = {} if method is Method.PRIVATE else equipment.task_dms(ship, "market search")
    return Assignment(best.name, best.modifiers | office)


def _attempt(
    universe: Universe, ship: Ship, search: SupplierSearch | BuyerSearch, prohibited: bool
) -> MarketAttempt:
    errands.check_market(universe, ship)
    errands.check_free(ship, type(search))
    _, _, target, unit = task_of(search.method, prohibited)
    searcher = searcher_for(ship, search.method, prohibited)
    if earlier := _searches_so_far(ship, search.kind(), universe.now):
        searcher = Assignment(searcher.name, searcher.modifiers | {"earlier searches": -earlier})
    standing = Captain.get_by_id(ship.captain_id).underworld
    if universe.rules.house_rules and search.method is Method.PRIVATE and standing:
        dm = max(-MOST_STANDING_DM, min(standing, MOST_STANDING_DM))
        searcher = Assignment(searcher.name, searcher.modifiers | {"underworld standing": dm})
    return MarketAttempt(search, searcher, target, unit)


def _banned(ship: Ship) -> list[Commodity]:
    law = berth.docked_at(ship).profile.law
    return [each for each in COMMODITIES.values() if legality(each.id, law) is Legality.PROHIBITED]


def quote_suppliers(
    universe: Universe, ship: Ship, method: Method, most_tons: int
) -> MarketAttempt:
    if method is Method.PRIVATE and not _banned(ship):
        raise NothingProhibited
    return _attempt(universe, ship, SupplierSearch(method, most_tons), prohibited=False)


def quote_buyers(
    universe: Universe, ship: Ship, method: Method, lot: CargoLot, most: Millitons
) -> MarketAttempt:
    goods = GOODS[lot.commodity]
    if goods is UNIQUE:
        raise OnlyByAuction
    if not cargo.may_leave_at(lot, berth.docked_at(ship).id):
        raise BoughtHere
    prohibited = goods in _banned(ship)
    if prohibited and method is Method.PHYSICAL:
        raise NeedsIntroduction(goods.name)
    if method is Method.PRIVATE and not prohibited:
        raise NothingProhibited
    return _attempt(universe, ship, BuyerSearch(method, lot.code, most), prohibited)


def begin(universe: Universe, ship: Ship, attempt: MarketAttempt) -> None:
    _count_search(ship, attempt.business.kind(), universe.now)
    errands.begin(universe, ship, attempt)


def leads_here(ship: Ship, now: Seconds) -> list[Lead]:
    """Return the captain's unexpired leads in this system, less buyers for lots now gone."""
    held = {lot.code for lot in cargo.own_lots(ship)}
    open_ = (
        e for e in leads_of(ship.captain_id) if e.system_id == ship.system_id and now < e.expires
    )
    return [lead for lead in open_ if lead.side is MarketSide.SUPPLIER or lead.lot in held]


def _lead_codes(ship: Ship, now: Seconds, dice: Dice) -> Iterator[str]:
    """Delete expired leads, and yield unused codes that cannot be taken for row numbers."""
    held = leads_of(ship.captain_id)
    taken = {lead.code for lead in held}
    for old in held:
        if old.expires <= now:
            old.delete_instance()
    while True:
        if (code := dice.code(LEAD_CODE_LENGTH)) not in taken and not code.isdecimal():
            taken.add(code)
            yield code


def _add_lead(
    universe: Universe,
    ship: Ship,
    *,
    code: str,
    side: MarketSide,
    commodity: str,
    unit_price: Credits,
    amount: Millitons,
) -> Lead:
    return Lead.create(
        code=code,
        captain_id=ship.captain_id,
        system_id=ship.system_id,
        side=side,
        commodity=commodity,
        unit_price=unit_price,
        millitons=amount,
        expires=max((universe.now // MONTH + 1) * MONTH, universe.now + WEEK),
    )


def _lot_rule(goods: Commodity, port: Port) -> tuple[int, int]:
    """Return the number of dice for the size of a lot, and the tons for each pip."""
    if goods is UNIQUE:
        return 0, 0
    if goods.common:
        return port.common_lot_size_dice, port.common_lot_tons_multiplier
    return goods.lot_dice, goods.lot_tons_multiplier


def _draw_lots(
    category: Sequence[Commodity], port: Port, most: int, lots: int, dice: Dice
) -> list[tuple[Commodity, int]]:
    """Return the commodity and tons of each of `lots` random lots of at most `most` tons.

    The rulebook's broker rolls until a lot fits. Drawing once among the lots that fit has the same
    odds. If none could fit, the list is empty.
    """
    fits, ways = [], []
    for goods in category:
        number, multiplier = _lot_rule(goods, port)
        for pips, chance in sum_odds(number).items():
            if pips * multiplier <= most:
                fits.append((goods, max(1, pips * multiplier)))
                ways.append(round(chance * 6**_MOST_LOT_DICE))
    ends = list(accumulate(ways))
    return [fits[bisect(ends, dice.below(ends[-1]))] for _ in range(lots if fits else 0)]


def _stock(
    universe: Universe, ship: Ship, search: SupplierSearch, effect: int, dice: Dice
) -> list[tuple[Commodity, int]]:
    port, banned, most = berth.port_of(ship), _banned(ship), search.most_tons
    if search.method is Method.PRIVATE:
        return _draw_lots(banned, port, most, effect + 1, dice)
    outcome = next(
        row for row in _SEARCH_OUTCOMES if row.effect_min is None or effect >= row.effect_min
    )
    common = dice.roll(port.common_lots_dice) * outcome.common_lots_multiplier
    trade = dice.roll(port.trade_lots_dice) * outcome.trade_lots_multiplier
    openly = [
        g for g in _TRADE if g not in banned and (g is not UNIQUE or universe.rules.house_rules)
    ]
    common_lots = _draw_lots(_COMMON, port, most, common, dice)
    return common_lots + _draw_lots(openly, port, most, trade, dice)


def _meets_an_agent(universe: Universe, ship: Ship, method: Method, roll: TaskRoll) -> bool:
    """Inspect the ship if a private search failed spectacularly, and return whether it did."""
    if caught := method is Method.PRIVATE and roll.effect <= -SPECTACULAR:
        notify(universe, ship.captain_id, MetAnAgent(berth.docked_at(ship).name))
        cargo.inspect(universe, ship)
    return caught


@errands.on_finish(SupplierSearch)
def _find_suppliers(
    universe: Universe, ship: Ship, actor: str, roll: TaskRoll, search: SupplierSearch
) -> None:
    record_roll(universe, ship.captain_id, "supplier_search", actor, roll)
    if _meets_an_agent(universe, ship, search.method, roll):
        return
    dice, here = universe.dice("suppliers", ship.captain_id), berth.docked_at(ship).name
    stock = _stock(universe, ship, search, roll.effect, dice)
    codes = _lead_codes(ship, universe.now, dice)
    for goods, tons in stock:
        price = goods.base_credits_per_ton or dice.roll(2) * UNIQUE_PRICE_PER_PIP
        _add_lead(
            universe,
            ship,
            code=next(codes),
            side=MarketSide.SUPPLIER,
            commodity=goods.id,
            unit_price=price,
            amount=tons * MILLITONS_PER_TON,
        )
    found = SuppliersFound(len(stock), here) if stock else NobodyFound(MarketSide.SUPPLIER, here)
    notify(universe, ship.captain_id, found)


@errands.on_finish(BuyerSearch)
def _find_buyer(
    universe: Universe, ship: Ship, actor: str, roll: TaskRoll, search: BuyerSearch
) -> None:
    record_roll(universe, ship.captain_id, "buyer_search", actor, roll)
    if _meets_an_agent(universe, ship, search.method, roll):
        return
    lot = next((lot for lot in cargo.own_lots(ship) if lot.code == search.lot), None)
    if lot is None or not roll.succeeded:
        notify(universe, ship.captain_id, NobodyFound(MarketSide.BUYER, berth.docked_at(ship).name))
        return
    dice = universe.dice("buyers", ship.captain_id)
    number, multiplier = _lot_rule(GOODS[lot.commodity], berth.port_of(ship))
    wanted = dice.roll(number) * multiplier * MILLITONS_PER_TON
    _add_buyer(universe, ship, dice, lot, min(wanted, lot.millitons, search.most))


def _add_buyer(
    universe: Universe, ship: Ship, dice: Dice, lot: CargoLot, amount: Millitons
) -> None:
    code = next(_lead_codes(ship, universe.now, dice))
    lead = _add_lead(
        universe,
        ship,
        code=code,
        side=MarketSide.BUYER,
        commodity=lot.commodity,
        unit_price=lot.unit_price,
        amount=amount,
    )
    lead.lot = lot.code
    notify(universe, ship.captain_id, BuyerFound(lead.code, GOODS[lot.commodity].name, amount))


def check_auction(universe: Universe, ship: Ship, lot: CargoLot) -> None:
    """Refuse unless a lot can be auctioned here.

    House rule: no search finds a buyer for a unique object, but a class A port can auction it once
    a month.
    """
    errands.check_market(universe, ship)
    if lot.commodity != UNIQUE.id or berth.port_of(ship).starport != AUCTION_PORT:
        raise NotForAuction
    if not cargo.may_leave_at(lot, berth.docked_at(ship).id):
        raise BoughtHere
    if _searches_so_far(ship, lot.code, universe.now):
        raise AlreadyAuctioned((universe.now // MONTH + 1) * MONTH)


def auction(universe: Universe, ship: Ship, lot: CargoLot) -> None:
    _count_search(ship, lot.code, universe.now)
    _add_buyer(universe, ship, universe.dice("buyers", ship.captain_id), lot, lot.millitons)
