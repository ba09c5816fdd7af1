"""House rule: a stranded crew can leave the ship, and come home to another of its design.

The terms leave no profit in it. The lien, its arrears and its dates carry over, equity beyond a
fifth is lost, and the new stores and anything that had been destroyed are charged for. Parts can
cost more than years of income, so what cannot be paid for them goes on the lien, which bankruptcy
clears. For an issued ship, the sponsor or navy bears that remainder.
"""

import msgspec

from models.money import Account, TransactionKind
from models.people import Captain, people_of
from models.ships import ISSUED_TITLES, PaymentStatus, Peril, Ship, Title, lots_aboard
from sim.core.units import Credits
from sim.core.universe import Universe
from sim.estate import bills, fleet, mortgage, succession
from sim.estate.fleet import Hull
from sim.legal_orders import filing
from sim.money import debts, finance, journal
from sim.ships import consumption, damage, stores
from sim.ships.construction.design import Design
from sim.ships.fitting import fitting
from sim.ships.names import vessel_name
from sim.yards import overhaul


def wreckage_price(ship: Ship) -> Credits:
    """Return the price of replacing every destroyed installation with a new one."""
    destroyed = ship.hits.keys() - damage.repairable(ship.hits).keys()
    parts = (overhaul.component_of(ship, name) for name in destroyed)
    return sum(overhaul.replacement_terms(part, reconditioned=False)[0] for part in parts)


def parts_terms(ship: Ship, other_charges: Credits) -> tuple[Credits, Credits]:
    """Return what is paid now for destroyed parts, and what is added to the lien."""
    price = wreckage_price(ship)
    paid = min(
        price, max(0, journal.funds_for(ship).available(TransactionKind.RESCUE) - other_charges)
    )
    return paid, 0 if ship.title in ISSUED_TITLES else debts.with_surcharge(price - paid)


def add_to_lien(universe: Universe, ship: Ship, amount: Credits) -> None:
    ship.title = Title.OWNED_WITH_LIEN
    mortgage.change_lien(universe, ship, TransactionKind.FINANCING, amount)


def outfit_price(ship: Ship) -> Credits:
    """Return the price of a full tank of refined fuel and one package of provisions."""
    spec = fitting(ship)
    fuel = stores.fuel_price(stores.Grade.REFINED, spec.fuel_millitons)
    return fuel + spec.monthly_provisions_credits


def replacement_for(universe: Universe, ship: Ship) -> Hull:
    """Return the new ship, with its title and debt, that would replace an abandoned one."""
    captain = Captain.get_by_id(ship.captain_id)
    price = fitting(ship).price_credits
    name = vessel_name(universe.stream("ship name", captain.id, captain.ships))
    title = Title.SPONSOR_OWNED if ship.title is Title.STOLEN_REGISTRY else ship.title
    debt = 0
    if title not in ISSUED_TITLES:
        # A ship bought used is replaced by a new one, so the lien takes the difference.
        owed = ship.principal + max(0, price - ship.price)
        title, debt = Title.OWNED_WITH_LIEN, max(owed, finance.secured_debt(price))
    design = msgspec.json.decode(ship.design, type=Design)
    return Hull(
        name=name,
        class_name=ship.class_name,
        design=design,
        price=price,
        title=title,
        debt=debt,
        endurance_refit=ship.endurance_refit,
    )


def equity_lost(universe: Universe, ship: Ship) -> Credits:
    """Return the captain's equity in a ship, less what they would have in its replacement."""
    if ship.title in ISSUED_TITLES:
        return 0
    hull = replacement_for(universe, ship)
    return int(max(0, ship.price - ship.principal - (hull.price - hull.debt)))


def replace_ship(universe: Universe, old: Ship) -> Ship:
    """Write off an abandoned ship, move its people to a replacement at home, and return that."""
    captain = Captain.get_by_id(old.captain_id)
    hull = replacement_for(universe, old)
    credit = journal.funds_for(old).restricted
    # All that is still aboard a ship lost to force is what its vault has saved.
    saved = lots_aboard(old.id) if old.peril is Peril.LOST else []
    succession.write_off(universe, old, saved)
    ship = fleet.add_ship(universe, captain, hull, captain.home_id)
    captain.ship_id = ship.id
    fleet.deliver(universe, ship)
    journal.post(
        universe,
        ship,
        Account.RESTRICTED,
        kind=TransactionKind.ALLOWANCE,
        amount=credit,
        memo=ship.name,
    )
    ship.orders, ship.lapse, ship.ammunition = old.orders, old.lapse, old.ammunition
    ship.objective, ship.threshold = old.objective, old.threshold
    ship.upkeep_due, ship.installment_due = old.upkeep_due, old.installment_due
    if ship.lapse is PaymentStatus.DEFAULT:
        filing.file_impound(universe, ship, mortgage.installment_total(ship))
    for lot in saved:
        lot.ship_id = ship.id
    for person in people_of(captain.id):
        if person.ship_id == old.id:
            person.ship_id = ship.id
    consumption.recount_aboard(universe, ship)
    bills.reschedule(universe, captain.id)
    succession.catch_up_at_port(universe, ship)
    return ship
