"""Power-plant fuel and meals. Rulebook: Capacity and stores; Jump range and fuel.

Both are computed from the time since the last call of `settle`, so a ship needs no event until
its food runs out. Meals are taken as each game day begins.
"""

from msgspec.structs import replace

from models.money import TransactionKind
from models.people import Captain, Person, ServiceTerms, people_aboard
from models.ships import Phase, Ship
from sim.core import events
from sim.core.facts import Notice
from sim.core.units import DAY, MONTH, WEEK, Seconds
from sim.core.universe import Universe
from sim.money import journal
from sim.people import daily_check, health
from sim.players.notices import notify
from sim.ships import damage, passengers
from sim.ships.fitting import fitting
from sim.ships.stores import Tank, ashore_meal_price

IDLE_MEALS = 10
"""The meals bought at once after a month at a berth, so that an idle captain needs few events."""
_PLANT_OFF = (Phase.DOCKED, Phase.RESCUE)
"""The phases that burn no fuel. House rule: a ship that waits for rescue shuts down."""


class LarderEmpty(events.Event, frozen=True, tag="larder_empty"):
    """The start of a day on which the provisions cannot feed everyone."""


class OutOfFood(Notice):
    ship: str


def tank_at(ship: Ship, now: Seconds) -> Tank:
    """Return a ship's tank as it is at `now`, after what the power plant has burned."""
    spec = fitting(ship)
    tank = Tank(spec.fuel_millitons, ship.refined, ship.unrefined, ship.burn_remainder)
    if ship.phase not in _PLANT_OFF:
        tank = tank.after_running(spec.power_millitons_per_week, now - ship.settled_at)
    # A destroyed tank keeps its fuel, but cannot be filled.
    return replace(tank, capacity=tank.fuel) if damage.is_destroyed(ship.hits, "fuel") else tank


def provisions_at(ship: Ship, now: Seconds) -> int:
    """Return the person-days of food that a ship has left at `now`."""
    return ship.provisions - ship.mouths * _days_fed(ship, now)


def fuel_ends(ship: Ship, now: Seconds) -> Seconds | None:
    """Return when the power plant alone would empty the tanks, or None while it is shut down."""
    if ship.phase in _PLANT_OFF:
        return None
    return now + tank_at(ship, now).fuel * WEEK // fitting(ship).power_millitons_per_week


def food_ends(ship: Ship) -> Seconds | None:
    """Return the start of the first day without food for all, or None if nobody eats aboard."""
    return int(ship.fed_day + ship.provisions // ship.mouths + 1) * DAY if ship.mouths else None


def settle(ship: Ship, now: Seconds) -> None:
    """Bring the stores up to date. Call it before changing them or the phase."""
    set_tank(ship, tank_at(ship, now))
    ship.provisions, ship.fed_day = provisions_at(ship, now), ship.fed_day + _days_fed(ship, now)
    if ship.phase not in _PLANT_OFF:
        running = ship.use.operating_seconds + now - ship.settled_at
        ship.use = replace(ship.use, operating_seconds=running)
    ship.settled_at = now


def set_tank(ship: Ship, tank: Tank) -> None:
    ship.refined, ship.unrefined, ship.burn_remainder = tank.refined, tank.unrefined, tank.remainder


def recount_aboard(universe: Universe, ship: Ship) -> None:
    """Recount who is aboard and who eats, and reschedule the day when the food runs out.

    Call this after changing the people aboard, the provisions or the phase.
    """
    settle(ship, universe.now)
    aboard, eaters = people_aboard(ship.id), _eaters(ship)
    ship.souls = sum(person.strength for person in aboard) + ship.passengers
    ship.mouths = sum(person.strength for person in eaters)
    if ship.phase not in _PLANT_OFF:
        ship.mouths += ship.passengers
    if ship.passenger_hunger and (ship.phase in _PLANT_OFF or ship.mouths <= ship.provisions):
        ship.passenger_hunger = ()
    _schedule_larder_empty(universe, ship)
    for person in aboard:
        if person.hungry_days and (ship.mouths <= ship.provisions or person not in eaters):
            health.feed(person)
    daily_check.schedule_daily_check(universe, ship.captain_id)


def _schedule_larder_empty(universe: Universe, ship: Ship) -> None:
    if ends := food_ends(ship):
        events.schedule(universe, LarderEmpty(ship.id), ends)
    else:
        events.cancel(LarderEmpty, ship.id)


def _eaters(ship: Ship) -> list[Person]:
    aboard = people_aboard(ship.id)
    if ship.phase is Phase.RESCUE:
        return []  # house rule: those who wait for help live on emergency rations
    if ship.phase is not Phase.DOCKED:
        return aboard
    # At a berth the crew find their own meals, and only the captain draws on the stores.
    laid_up = Captain.get_by_id(ship.captain_id).laid_up_at is not None
    return [] if laid_up else [person for person in aboard if person.terms is ServiceTerms.CAPTAIN]


def _days_fed(ship: Ship, now: Seconds) -> int:
    """Return the number of days since `fed_day` on which everyone has eaten."""
    days = now // DAY - ship.fed_day
    return min(days, ship.provisions // ship.mouths) if ship.mouths else days


@events.on_event(LarderEmpty)
def _ration_food(universe: Universe, event: LarderEmpty) -> None:
    """Feed as many as the food allows, crew before passengers, and let the rest go hungry."""
    ship = Ship.get_by_id(event.subject)
    settle(ship, universe.now)
    ship.fed_day = universe.now // DAY
    eaters = _eaters(ship)
    was_hungry = any(person.hungry_days for person in eaters)
    for person in eaters:
        if _try_to_feed(universe, ship, person):
            health.feed(person)
        else:
            health.go_hungry(universe, person)
    served = ship.passengers and ship.phase not in _PLANT_OFF
    dead = passengers.feed(universe, ship) if served else 0
    hungry = any(person.hungry_days for person in eaters)
    if hungry and not was_hungry:
        notify(universe, ship.captain_id, OutOfFood(ship.name))
    # Only hunger changes who is aboard, or who needs the daily check.
    if hungry or was_hungry or dead:
        recount_aboard(universe, ship)
    else:
        _schedule_larder_empty(universe, ship)


def _try_to_feed(universe: Universe, ship: Ship, person: Person) -> bool:
    """Feed a person from the stores, or else buy a meal in port. Return whether they ate."""
    if ship.provisions >= person.strength:
        ship.provisions -= person.strength
        return True
    price = ashore_meal_price(fitting(ship))
    cash = journal.funds_for(ship).liquid
    if ship.phase is not Phase.DOCKED or cash < price:
        return False
    idle = universe.now - ship.berthed_at > MONTH and cash >= IDLE_MEALS * price
    meals = IDLE_MEALS if idle else 1
    journal.pay(universe, ship, journal.Charge(TransactionKind.MEAL, meals * price), person.name)
    ship.provisions += meals - 1
    return True
