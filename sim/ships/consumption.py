"""Power-plant fuel and meals. Rulebook: Capacity and stores; Jump range and fuel.

Both are arithmetic from the last settlement, so a ship needs no event until its food runs
out. Meals are taken as each game day begins.
"""

from models.money import Kind
from models.people import Captain, Person, people_aboard
from models.ships import Phase, Ship
from sim.core import events
from sim.core.facts import Notice
from sim.core.units import DAY, Seconds
from sim.core.universe import Universe
from sim.money import journal
from sim.people import health
from sim.players.notices import notify
from sim.ships.fitting import fitting
from sim.ships.stores import Tank, ashore_meal_price


class LarderEmpty(events.Event, frozen=True, tag="larder_empty"):
    """A day begins with too little in store for everyone."""


class OutOfFood(Notice):
    ship: str


class Starving(Notice):
    name: str
    damage: int


class Died(Notice):
    name: str


def tank_at(ship: Ship, now: Seconds) -> Tank:
    spec = fitting(ship)
    tank = Tank(spec.fuel_millitons, ship.refined, ship.unrefined, ship.burn_remainder)
    if ship.phase is Phase.DOCKED:
        return tank
    return tank.after_running(spec.power_millitons_per_week, now - ship.settled_at)


def provisions_at(ship: Ship, now: Seconds) -> int:
    return ship.provisions - _mouths(ship) * _days_fed(ship, now)


def settle(ship: Ship, now: Seconds) -> None:
    """Bring the stores up to date. Call it before changing them, the phase or the crew."""
    set_tank(ship, tank_at(ship, now))
    ship.provisions, ship.fed_day = provisions_at(ship, now), ship.fed_day + _days_fed(ship, now)
    ship.settled_at = now


def set_tank(ship: Ship, tank: Tank) -> None:
    ship.refined, ship.unrefined, ship.burn_remainder = tank.refined, tank.unrefined, tank.remainder


def muster(universe: Universe, ship: Ship) -> None:
    """Count who is aboard and when their food ends. Call it after changing either, or docking."""
    living = [person for person in people_aboard(ship.id) if health.is_alive(person)]
    ship.souls = sum(person.strength for person in living)
    if mouths := _mouths(ship):
        short_day = ship.fed_day + ship.provisions // mouths + 1
        events.schedule(universe, LarderEmpty(ship.id), short_day * DAY)
    else:
        events.cancel(LarderEmpty, ship.id)
    fed_from_store = mouths <= ship.provisions
    for person in living:
        if person.hungry_days and (fed_from_store or not _eats_aboard(ship, person)):
            person.hungry_days = 0


def _mouths(ship: Ship) -> int:
    # At a berth the crew find their own meals, and only the captain draws on the stores.
    return min(1, ship.souls) if ship.phase is Phase.DOCKED else ship.souls


def _eats_aboard(ship: Ship, person: Person) -> bool:
    return (
        ship.phase is not Phase.DOCKED or person.id == Captain.get_by_id(ship.captain_id).person_id
    )


def _days_fed(ship: Ship, now: Seconds) -> int:
    """Whole days on which everyone has eaten since `fed_day`."""
    days, mouths = now // DAY - ship.fed_day, _mouths(ship)
    return min(days, ship.provisions // mouths) if mouths else days


@events.on_event(LarderEmpty)
def _share_out(universe: Universe, event: LarderEmpty) -> None:
    ship = Ship.get_by_id(event.subject)
    settle(ship, universe.now)
    ship.fed_day = universe.now // DAY
    eaters = [p for p in people_aboard(ship.id) if health.is_alive(p) and _eats_aboard(ship, p)]
    was_hungry = any(person.hungry_days for person in eaters)
    for person in eaters:
        if _finds_a_meal(universe, ship, person):
            person.hungry_days = 0
        elif damage := health.go_hungry(universe, person):
            harm = Starving(person.name, damage) if health.is_alive(person) else Died(person.name)
            notify(universe, ship.captain_id, harm)
    if not was_hungry and any(person.hungry_days for person in eaters):
        notify(universe, ship.captain_id, OutOfFood(ship.name))
    muster(universe, ship)


def _finds_a_meal(universe: Universe, ship: Ship, person: Person) -> bool:
    if ship.provisions >= person.strength:
        ship.provisions -= person.strength
        return True
    price = ashore_meal_price(fitting(ship))
    if ship.phase is not Phase.DOCKED or journal.funds_of(ship.captain_id).liquid < price:
        return False
    journal.pay(universe, ship, journal.Charge(Kind.MEAL, price), person.name)
    return True
