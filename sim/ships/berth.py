"""What a docked ship buys and owes. Rulebook: Capacity and stores."""

from models.money import TransactionKind
from models.people import Captain
from models.ships import Phase, Ship
from sim.core.facts import Refusal
from sim.core.units import Credits, Millitons, Seconds
from sim.core.universe import Universe
from sim.money import journal
from sim.money.journal import Charge
from sim.ships import consumption, damage, stores
from sim.ships.fitting import fitting
from sim.ships.stores import FuelQuote, Grade, ProvisionsQuote
from sim.worlds import atlas
from sim.worlds.atlas import StarSystem
from sim.worlds.ports import Port


class NotDocked(Refusal):
    pass


def docked_at(ship: Ship) -> StarSystem:
    """Return the system where a ship is docked, or raise `NotDocked`."""
    if ship.phase is not Phase.DOCKED or ship.system_id is None:
        raise NotDocked
    return atlas.system(ship.system_id)


def port_of(ship: Ship) -> Port:
    return atlas.port(docked_at(ship).id)


def quote_fuel(
    ship: Ship,
    now: Seconds,
    grade: Grade | None,
    wanted: Millitons | None,
    charted: Port | None = None,
) -> FuelQuote:
    """Price fuel at the berth. `charted` is the port on the captain's chart, with any depot."""
    damage.check_working(ship.hits, "fuel")
    port = port_of(ship)
    quote = stores.quote_fuel(charted or port, consumption.tank_at(ship, now), grade, wanted)
    journal.funds_for(ship).after(Charge(TransactionKind.FUEL, quote.price))
    return quote


def buy_fuel(universe: Universe, ship: Ship, quote: FuelQuote) -> None:
    memo = f"{quote.grade}, {docked_at(ship).name}"
    journal.pay(universe, ship, Charge(TransactionKind.FUEL, quote.price), memo)
    tank = consumption.tank_at(ship, universe.now)
    consumption.set_tank(ship, tank.plus(quote.grade, quote.amount))


def quote_provisions(ship: Ship, now: Seconds, packages: int) -> ProvisionsQuote:
    stored = consumption.provisions_at(ship, now)
    quote = stores.quote_provisions(port_of(ship), fitting(ship), stored, packages)
    journal.funds_for(ship).after(Charge(TransactionKind.PROVISIONS, quote.price))
    return quote


def buy_provisions(universe: Universe, ship: Ship, quote: ProvisionsQuote) -> None:
    journal.pay(
        universe, ship, Charge(TransactionKind.PROVISIONS, quote.price), docked_at(ship).name
    )
    consumption.settle(ship, universe.now)
    ship.provisions += quote.person_days
    consumption.recount_aboard(universe, ship)


def billing_time(captain_id: int, now: Seconds) -> Seconds:
    """Return the time that a captain's bills go by: now, or the start of their lay-up."""
    laid_up_at: Seconds | None = Captain.get_by_id(captain_id).laid_up_at
    return now if laid_up_at is None else laid_up_at


def berthing_due(ship: Ship, now: Seconds) -> Credits:
    stay = billing_time(ship.captain_id, now) - ship.berthed_at
    return max(0, stores.berthing_charge(port_of(ship), stay) - ship.berth_paid)


def pay_berthing(universe: Universe, ship: Ship) -> None:
    due = berthing_due(ship, universe.now)
    journal.pay(universe, ship, Charge(TransactionKind.BERTHING, due), docked_at(ship).name)
    ship.berth_paid += due


def dock(universe: Universe, ship: Ship) -> None:
    ship.berthed_at, ship.berth_paid = universe.now, 0
    set_phase(universe, ship, Phase.DOCKED)


def undock(universe: Universe, ship: Ship) -> None:
    pay_berthing(universe, ship)
    set_phase(universe, ship, Phase.HOLDING)


def set_phase(universe: Universe, ship: Ship, phase: Phase) -> None:
    """Change a ship's phase, settling its stores first and recounting who eats afterwards."""
    consumption.settle(ship, universe.now)
    ship.phase = phase
    consumption.recount_aboard(universe, ship)
