"""Buying, commissioning and giving up ships. Rulebook: Finance and title."""

import msgspec
from msgspec import Struct

from models.core import TakenOffer
from models.legal_orders import prisoners_aboard
from models.money import Account, TransactionKind
from models.people import Captain, PersonPlace, ServiceTerms, people_of
from models.ships import ISSUED_TITLES, PaymentStatus, Ship, Title, lots_aboard
from sim.core.facts import Notice, Refusal, Report
from sim.core.units import WEEK, Credits, Millitons, Seconds
from sim.core.universe import Universe
from sim.crew import roster, shore
from sim.estate import bills, fleet, mortgage, ship_market
from sim.estate.fleet import Hull
from sim.estate.history import record
from sim.estate.ship_market import ShipOffer
from sim.money import finance, journal
from sim.money.journal import Charge
from sim.players.notices import notify
from sim.ships import berth
from sim.ships.construction.calculator import work_out
from sim.ships.construction.design import Design
from sim.ships.fitting import cargo_aboard, obligations
from sim.trade.cargo import own_lots
from sim.worlds import atlas
from sim.yards import jobs


class StillCommitted(Refusal):
    ship: str


class CargoLeftOver(Refusal):
    ship: str
    excess_millitons: Millitons


class StillCrewed(Refusal):
    ship: str


class OwnCommand(Refusal):
    pass


class NotSponsored(Refusal):
    ship: str


class InsuranceOverdue(Refusal):
    ship: str


class IllegalDesign(Refusal):
    reason: Report


class HullDelivered(Notice):
    ship: str
    system: str


class BoughtOut(Notice):
    ship: str
    price_credits: Credits


class Construction(jobs.YardWork, frozen=True, tag="construction"):
    pass


class Sale(Struct, frozen=True):
    ship: Ship
    value: Credits
    """The price paid for the ship, or 0 if it is handed back to its owner."""
    lien: Credits
    berthing: Credits
    insurance: Credits
    """The insurance part of an overdue installment. The principal part is counted in `lien`."""

    @property
    def credit_returned(self) -> Credits:
        """The unspent restricted credit of an issued ship, which goes back with it."""
        return max(0, journal.funds_for(self.ship).restricted - self.berthing - self.insurance)

    @property
    def net(self) -> Credits:
        """The change in cash."""
        drawn = journal.funds_for(self.ship).restricted - self.credit_returned
        return self.value + drawn - self.lien - self.berthing - self.insurance


class Deal(Struct, frozen=True):
    hull: Hull
    trade_in: Sale | None = None

    @property
    def deposit(self) -> Credits:
        return self.hull.price - self.hull.debt


def _hull(name: str, class_name: str, design: Design, price: Credits, outright: bool) -> Hull:
    if outright:
        return Hull(name, class_name, design, price, Title.OWNED_CLEAR)
    return Hull(
        name=name,
        class_name=class_name,
        design=design,
        price=price,
        title=Title.OWNED_WITH_LIEN,
        debt=finance.secured_debt(price),
    )


def _appraise(ship: Ship, now: Seconds, room: Millitons = 0) -> Sale:
    """Check that a ship can be sold, and return the terms.

    `room` is how much of the captain's own cargo can move to the new ship.
    """
    if lots_aboard(ship.id) != own_lots(ship) or obligations(ship) or prisoners_aboard(ship.id):
        raise StillCommitted(ship.name)
    if (cargo := cargo_aboard(ship)) > room:
        raise CargoLeftOver(ship.name, cargo - room)
    jobs.check_free_to_leave(ship)
    value = 0 if ship.title in ISSUED_TITLES else ship_market.trade_in_value(ship)
    insurance = 0 if ship.lapse is PaymentStatus.NONE else bills.installment(ship)[0].amount_credits
    return Sale(ship, value, ship.principal, berth.berthing_due(ship, now), insurance)


def _check_funds(flagship: Ship, sale: Sale | None, deposit: Credits) -> None:
    cash = journal.funds_for(flagship).liquid
    needed = deposit - (sale.net if sale else 0)
    if needed > cash:
        kind = "the whole deal" if sale else "the down payment"
        raise journal.InsufficientFunds(kind, needed, cash, needed - cash)


def quote_purchase(
    flagship: Ship, now: Seconds, offer: ShipOffer, *, name: str, trade_in: bool, outright: bool
) -> Deal:
    fleet.check_captain(flagship.captain_id)
    hull = _hull(name, offer.ship.name, offer.ship.design, offer.price, outright)
    deal = Deal(
        hull, _appraise(flagship, now, offer.ship.spec.cargo_millitons) if trade_in else None
    )
    if trade_in:
        needed = sum(person.strength for person in fleet.crew_for(flagship, hull.title))
        if needed > offer.ship.spec.crew_places:
            raise roster.NoQuarters(name, needed, offer.ship.spec.crew_places)
    else:
        fleet.check_room(flagship.captain_id)
    _check_funds(flagship, deal.trade_in, deal.deposit)
    return deal


def buy(universe: Universe, flagship: Ship, offer: ShipOffer, deal: Deal) -> None:
    TakenOffer.create(id=offer.code)
    if deal.trade_in:
        _settle(universe, deal.trade_in)
    ship = _acquire(universe, flagship, deal)
    fleet.deliver(universe, ship)
    if offer.past:
        ship_market.apply_history(ship, offer.past)
    if deal.trade_in:
        fleet.take_command(universe, ship, fleet.crew_for(flagship, ship.title))
        for lot in own_lots(flagship):
            lot.ship_id = ship.id
        remove_from_fleet(universe, flagship)


def _acquire(universe: Universe, flagship: Ship, deal: Deal) -> Ship:
    captain = Captain.get_by_id(flagship.captain_id)
    ship = fleet.add_ship(universe, captain, deal.hull, berth.docked_at(flagship).id)
    journal.pay(universe, ship, Charge(TransactionKind.SHIP_PURCHASE, deal.deposit), ship.name)
    return ship


def quote_sale(flagship: Ship, ship: Ship, now: Seconds) -> Sale:
    fleet.check_captain(flagship.captain_id)
    if ship is flagship:
        raise OwnCommand
    roster.check_alongside(flagship, ship)
    if not berth.port_of(flagship).yard_max_tons:
        raise jobs.NoYard
    if any(p.place is PersonPlace.ABOARD for p in fleet.crew_for(ship, Title.OWNED_CLEAR)):
        raise StillCrewed(ship.name)
    sale = _appraise(ship, now)
    _check_funds(flagship, sale, deposit=0)
    return sale


def sell(universe: Universe, sale: Sale) -> None:
    _settle(universe, sale)
    remove_from_fleet(universe, sale.ship)


def _settle(universe: Universe, sale: Sale) -> None:
    ship = sale.ship
    journal.post(
        universe,
        ship,
        Account.LIQUID,
        kind=TransactionKind.SHIP_SALE,
        amount=sale.value,
        memo=ship.name,
    )
    berth.pay_berthing(universe, ship)
    journal.pay(universe, ship, Charge(TransactionKind.INSURANCE, sale.insurance), ship.name)
    journal.pay(universe, ship, Charge(TransactionKind.PRINCIPAL, sale.lien), ship.name)
    mortgage.change_lien(universe, ship, TransactionKind.PRINCIPAL, -sale.lien)


def remove_from_fleet(universe: Universe, ship: Ship) -> None:
    """Remove a ship from the fleet, and deal with the people still assigned to it.

    Those supplied by the navy are discharged, and the rest are assigned to the flagship.
    """
    for person in people_of(ship.captain_id):
        if person.ship_id == ship.id and person.terms is ServiceTerms.SUPPLIED:
            shore.discharge(universe, person)
        elif person.ship_id == ship.id:
            person.ship_id = Captain.get_by_id(ship.captain_id).ship_id
    fleet.dispose(universe, ship)
    bills.reschedule(universe, ship.captain_id)


def quote_buyout(ship: Ship, outright: bool) -> Deal:
    """Return the terms for buying a sponsor's ship at its original price, as if it were new."""
    fleet.check_captain(ship.captain_id)
    if ship.title is not Title.SPONSOR_OWNED:
        raise NotSponsored(ship.name)
    if ship.lapse is not PaymentStatus.NONE:
        raise InsuranceOverdue(ship.name)
    design = msgspec.json.decode(ship.design, type=Design)
    deal = Deal(_hull(ship.name, ship.class_name, design, ship.price, outright))
    _check_funds(ship, sale=None, deposit=deal.deposit)
    return deal


def buy_out(universe: Universe, ship: Ship, deal: Deal) -> None:
    credit = journal.funds_for(ship).restricted
    journal.post(
        universe,
        ship,
        Account.RESTRICTED,
        kind=TransactionKind.ALLOWANCE,
        amount=-credit,
        memo="handed back",
    )
    ship.title = deal.hull.title
    journal.pay(universe, ship, Charge(TransactionKind.SHIP_PURCHASE, deal.deposit), ship.name)
    mortgage.change_lien(universe, ship, TransactionKind.FINANCING, deal.hull.debt)
    record(universe, ship.captain_id, BoughtOut(ship.name, deal.hull.price))


def quote_commission(
    flagship: Ship, name: str, class_name: str, design: Design, outright: bool
) -> Deal:
    fleet.check_captain(flagship.captain_id)
    spec = work_out(design)
    if spec.problems:
        raise IllegalDesign(spec.problems[0])
    jobs.check_yard(berth.docked_at(flagship).id, spec.hull_tons, spec.tech_level)
    fleet.check_room(flagship.captain_id)
    deal = Deal(_hull(name, class_name, design, spec.price_credits, outright))
    _check_funds(flagship, sale=None, deposit=deal.deposit)
    return deal


def commission(universe: Universe, flagship: Ship, deal: Deal) -> None:
    weeks = work_out(deal.hull.design).build_weeks
    jobs.begin(universe, _acquire(universe, flagship, deal), Construction(), weeks * WEEK)


@jobs.on_finish(Construction)
def _launch(universe: Universe, ship: Ship, work: Construction) -> None:
    fleet.deliver(universe, ship)
    yard = atlas.system(ship.system_id or atlas.SOL).name
    notify(universe, ship.captain_id, HullDelivered(ship.name, yard))
