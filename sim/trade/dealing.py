"""Negotiating with a counterparty, and accepting the quote. Rulebook: Markets and negotiation."""

from msgspec import Struct

from models.money import Account, TransactionKind
from models.people import people_aboard
from models.ships import CargoLot, Ship
from models.trade import Lead, MarketSide
from sim.core.facts import Notice, Refusal
from sim.core.resolution import Difficulty, TaskRoll
from sim.core.units import MILLITONS_PER_TON, MINUTE, WEEK, Credits, Millitons
from sim.core.universe import Universe
from sim.money import debts, journal
from sim.money.journal import Charge
from sim.people.duty import Assignment, best_of, is_fit
from sim.players.notices import notify, record_roll
from sim.ships import berth
from sim.ships.fitting import hold_room
from sim.trade import cargo, errands, prices
from sim.trade.commodities import GOODS, THRESHOLDS, UNIQUE, Legality, legality, trade_dm
from sim.trade.errands import Business, MarketAttempt
from sim.trade.searches import leads_here
from sim.worlds.profiles import Profile

ONE_DIFFICULTY = 2
TRADE_CODE = "trade code"
MOST_LOTS = 100


class AlreadyQuoted(Refusal):
    lead: str


class NoQuoteYet(Refusal):
    lead: str


class WrongSide(Refusal):
    lead: str
    side: str


class MoreThanOffered(Refusal):
    most_millitons: Millitons


class Indivisible(Refusal):
    pass


class HoldTooSmall(Refusal):
    room_millitons: Millitons


class TooManyLots(Refusal):
    most: int


class Quoted(Notice):
    lead: str
    goods: str
    ton_credits: Credits
    percent: int
    least_credits: Credits
    q1_credits: Credits
    median_credits: Credits
    q3_credits: Credits
    most_credits: Credits


class SupplierQuoted(Quoted):
    pass


class BuyerQuoted(Quoted):
    pass


class Negotiation(Business, frozen=True, tag="negotiation"):
    lead: str


class CargoPurchase(Struct, frozen=True):
    amount: Millitons
    total: Credits
    """The price of the goods, including the loader's fee."""
    tariff: Credits


def terms_at(
    ship: Ship, commodity: str, side: MarketSide, profile: Profile
) -> tuple[Assignment, Difficulty]:
    """Return who would negotiate on a world, with its trade-code DM, and the difficulty."""
    goods = GOODS[commodity]
    broker = best_of(people_aboard(ship.id), "CHA", "broker")
    if dm := trade_dm(
        goods.purchase_dms if side is MarketSide.SUPPLIER else goods.sale_dms, profile
    ):
        broker = Assignment(broker.name, broker.modifiers | {TRADE_CODE: dm})
    prohibited = legality(commodity, profile.law) is Legality.PROHIBITED
    return broker, Difficulty.DIFFICULT if prohibited else Difficulty.AVERAGE


def quote_negotiation(universe: Universe, ship: Ship, lead: Lead) -> MarketAttempt:
    errands.check_market(universe, ship)
    if lead.percent is not None:
        raise AlreadyQuoted(lead.code)
    errands.check_free(ship, Negotiation)
    broker, target = terms_at(ship, lead.commodity, lead.side, berth.docked_at(ship).profile)
    harder = ONE_DIFFICULTY if universe.now < lead.harder_until else 0
    return MarketAttempt(Negotiation(lead.code), broker, target + harder, MINUTE)


def lot_wanted(ship: Ship, lead: Lead) -> CargoLot:
    """Return the lot aboard that a buyer wants."""
    return next(lot for lot in cargo.own_lots(ship) if lot.code == lead.lot)


def ton_price(ship: Ship, lead: Lead) -> Credits | None:
    """Return a lead's quoted price for a ton, before fees, or None if it has not quoted."""
    if lead.percent is None:
        return None
    if lead.side is MarketSide.SUPPLIER:
        return prices.value_rounded_up(lead.unit_price, MILLITONS_PER_TON, lead.percent)
    basis = lot_wanted(ship, lead).basis_percent
    return prices.proceeds(lead.unit_price, MILLITONS_PER_TON, basis, lead.percent)


@errands.on_finish(Negotiation)
def _finish_negotiation(
    universe: Universe, ship: Ship, actor: str, roll: TaskRoll, negotiation: Negotiation
) -> None:
    lead = next(
        (each for each in leads_here(ship, universe.now) if each.code == negotiation.lead), None
    )
    if lead is None:
        return
    outcome, buying = prices.outcome_of(roll.effect), lead.side is MarketSide.SUPPLIER
    record_roll(
        universe,
        ship.captain_id,
        "negotiation",
        actor=actor,
        roll=roll,
        outcome=outcome.outcome.replace("_", " "),
    )
    lead.percent = outcome.purchase_percent_of_catalog if buying else outcome.sale_percent_of_basis
    quote = lead.code, GOODS[lead.commodity].name, ton_price(ship, lead) or 0, lead.percent
    notice = SupplierQuoted if buying else BuyerQuoted
    notify(universe, ship.captain_id, notice(*quote, *prices.price_range(lead.unit_price, buying)))


def check_quoted(lead: Lead, side: MarketSide | None = None) -> int:
    """Return a lead's quoted percentage. Refuse if it has none, or is not on this side."""
    if side not in (None, lead.side):
        raise WrongSide(lead.code, lead.side)
    if lead.percent is None:
        raise NoQuoteYet(lead.code)
    return int(lead.percent)


def reject(universe: Universe, lead: Lead) -> None:
    """Reject a quote. A buyer leaves, and a supplier is harder to deal with for a week."""
    if lead.side is MarketSide.BUYER:
        lead.delete_instance()
    else:
        lead.percent, lead.harder_until = None, universe.now + WEEK


def _amount(lead: Lead, most: Millitons, wanted: Millitons | None) -> Millitons:
    if wanted and wanted > most:
        raise MoreThanOffered(most)
    if lead.commodity == UNIQUE.id and (wanted or most) != most:
        raise Indivisible
    return wanted or most


def loader_percent(universe: Universe, ship: Ship) -> int:
    """Return the loader's fee, as a percentage of the price.

    House rule: each level of Trade (Cargomaster) takes a point off.
    """
    if not universe.rules.house_rules:
        return prices.LOADER_PERCENT
    levels = (p.skills.get("trade_cargomaster", 0) for p in people_aboard(ship.id) if is_fit(p))
    return max(0, prices.LOADER_PERCENT - max(levels, default=0))


def price_purchase(
    universe: Universe, ship: Ship, lead: Lead, percent: int, amount: Millitons
) -> CargoPurchase:
    goods = lead.unit_price, amount, percent
    total = prices.purchase_total(*goods, loader_percent(universe, ship))
    return CargoPurchase(
        amount, total, prices.export_tariff(*goods, berth.docked_at(ship).profile.law)
    )


def quote_purchase(
    universe: Universe, ship: Ship, lead: Lead, wanted: Millitons | None
) -> CargoPurchase:
    """Price a purchase from a supplier, or refuse it.

    If `wanted` is None, buy as much of the lot as the hold and the cash allow, in whole tons.
    """
    errands.check_market(universe, ship)
    percent = check_quoted(lead, MarketSide.SUPPLIER)
    if len(cargo.own_lots(ship)) >= MOST_LOTS:
        raise TooManyLots(MOST_LOTS)
    room, funds = hold_room(ship), journal.funds_for(ship)
    amount = _amount(lead, lead.millitons, wanted)
    if wanted is None:
        ton = price_purchase(universe, ship, lead, percent, MILLITONS_PER_TON)
        within = min(room // MILLITONS_PER_TON, funds.liquid // (ton.total + ton.tariff))
        amount = min(amount, max(1, within) * MILLITONS_PER_TON)
    if amount > room:
        raise HoldTooSmall(room)
    purchase = price_purchase(universe, ship, lead, percent, amount)
    funds.after(Charge(TransactionKind.CARGO_PURCHASE, purchase.total + purchase.tariff))
    return purchase


def buy(universe: Universe, ship: Ship, lead: Lead, purchase: CargoPurchase) -> None:
    dice = universe.dice("lot", ship.captain_id)
    taken = {lot.code for lot in cargo.own_lots(ship)}
    while (code := dice.code(cargo.LOT_CODE_LENGTH)) in taken:
        pass
    journal.pay(universe, ship, Charge(TransactionKind.CARGO_PURCHASE, purchase.total), code)
    journal.move(
        universe,
        ship,
        (Account.LIQUID, Account.RESERVED),
        kind=TransactionKind.HOLD,
        amount=purchase.tariff,
        memo=code,
    )
    CargoLot.create(
        code=code,
        ship_id=ship.id,
        commodity=lead.commodity,
        millitons=purchase.amount,
        origin_id=lead.system_id,
        unit_price=lead.unit_price,
        purchased=True,
        needs_permit=universe.rules.house_rules and lead.commodity in THRESHOLDS,
        basis_percent=lead.percent,
        cost=purchase.total + purchase.tariff,
        tariff=purchase.tariff,
    )
    _use_up(lead, purchase.amount)


def quote_sale(
    universe: Universe, ship: Ship, lead: Lead, wanted: Millitons | None
) -> tuple[Millitons, Credits]:
    """Return the amount that would be sold to a buyer, and the proceeds."""
    errands.check_market(universe, ship)
    percent = check_quoted(lead, MarketSide.BUYER)
    lot = lot_wanted(ship, lead)
    amount = _amount(lead, min(lead.millitons, lot.millitons), wanted)
    return amount, prices.proceeds(lot.unit_price, amount, lot.basis_percent, percent)


def sell(universe: Universe, ship: Ship, lead: Lead, amount: Millitons, proceeds: Credits) -> None:
    cargo.take_from(universe, lot_wanted(ship, lead), amount)
    debts.earn(universe, ship, TransactionKind.CARGO_SALE, proceeds, lead.lot)
    _use_up(lead, amount)


def _use_up(lead: Lead, amount: Millitons) -> None:
    lead.millitons -= amount
    if not lead.millitons:
        lead.delete_instance()
