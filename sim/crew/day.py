"""A day's recovery, fatigue and quitting. Rulebook: Watches, condition, and morale.

No news of people who are left behind can reach the captain, so their days wait, and are
played out when the ship next docks where they are.
"""

from models.people import OUT_OF_SERVICE, Captain, Person, Place, people_of
from models.ships import Ship
from sim.core import events
from sim.core.facts import Notice
from sim.core.resolution import throw
from sim.core.units import DAY, Credits
from sim.core.universe import Universe
from sim.crew import care, roster, shore
from sim.people import health, morale, routine
from sim.players.notices import notify, record_roll
from sim.ships import consumption


class Quit(Notice):
    name: str
    arrears_credits: Credits


class Healed(Notice):
    name: str


@events.on_event(routine.CrewDay)
def _midnight(universe: Universe, event: routine.CrewDay) -> None:
    if Captain.get_by_id(event.subject).laid_up_at is not None:
        return
    for person in people_of(event.subject):
        if person.left_day is None and routine.needs_check(universe, person):
            _pass_day(universe, person)
    routine.keep_watch(universe, event.subject)


def leave_behind(universe: Universe, flagship: Ship) -> None:
    """Call it as the ship Jumps."""
    for person in people_of(flagship.captain_id):
        carried = person.ship_id == flagship.id and person.place is Place.ABOARD
        if not carried and person.left_day is None:
            person.left_day = universe.now // DAY


def meet_again(universe: Universe, flagship: Ship) -> None:
    """Call it as the ship docks."""
    for person in people_of(flagship.captain_id):
        if roster.system_of(person) != flagship.system_id:
            continue
        if person.left_day is not None:
            _catch_up(universe, person, person.left_day)
        if person.place is Place.ASHORE and roster.rejoin(person):
            ship = Ship.get_by_id(person.ship_id)
            consumption.muster(universe, ship)
            notify(universe, person.captain_id, shore.Rejoined(person.name, ship.name))
    routine.keep_watch(universe, flagship.captain_id)


def _catch_up(universe: Universe, person: Person, left_day: int) -> None:
    person.left_day = None
    for day in range(left_day + 1, universe.now // DAY + 1):
        if person.place in OUT_OF_SERVICE or not routine.needs_check(universe, person):
            break
        if person.booked_until is not None and person.booked_until < day * DAY:
            shore.complete_booking(universe, person)
        before = person.wounds
        _pass_day(universe, person)
        # A wound that neither heals nor worsens by rule would take every day since to show it.
        stuck = person.wounds == before and not health.is_at_full_rest(person)
        if stuck and not morale.quit_chance(person, universe.house_rules):
            break
    if person.booked_until is not None and person.booked_until <= universe.now:
        shore.complete_booking(universe, person)


def _pass_day(universe: Universe, person: Person) -> None:
    resting = health.is_at_full_rest(person)
    if resting and person.fatigue:
        person.fatigue = 0
    elif not resting and routine.is_overworked(universe, person):
        _tire(universe, person)
    if person.wounds and not person.hungry_days and person.place is not Place.SURGERY:
        _recover(universe, person, resting)
    chance = morale.quit_chance(person, universe.house_rules)
    free = person.place not in (*OUT_OF_SERVICE, Place.SURGERY) and routine.is_in_port(person)
    if chance and free and universe.dice("quit", person.id).below(10_000) < chance:
        shore.discharge(universe, person)
        notify(universe, person.captain_id, Quit(person.name, person.arrears))


def _tire(universe: Universe, person: Person) -> None:
    check = throw(universe.dice("fatigue", person.id), {"END": health.endurance_dm(person)})
    record_roll(universe, person.captain_id, "fatigue", person.name, check)
    person.fatigue += not check.succeeded


def _recover(universe: Universe, person: Person, resting: bool) -> None:
    if person.place is Place.HOSPITAL:
        if not care.nurse(universe, person):
            shore.complete_booking(universe, person)
    else:
        serious, die = health.is_seriously_wounded(person), universe.dice("rest", person.id).roll()
        points = health.natural_recovery(serious, resting, health.endurance_dm(person), die)
        if points >= 0:
            health.heal(person, points)
        else:
            health.injure(universe, person, -points)
            person.untended_since = None  # a wound that worsens is not a new one
            if person.place is Place.DEAD:
                shore.end_booking(universe, person)
            consumption.muster(universe, Ship.get_by_id(person.ship_id))
    if not person.wounds:
        notify(universe, person.captain_id, Healed(person.name))
