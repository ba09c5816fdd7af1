"""A day's recovery, fatigue and quitting. Rulebook: Watches, condition, and morale.

No news of people who are left behind can reach the captain, so their days wait, and are
played out when the ship next docks where they are.
"""

from models.people import OUT_OF_SERVICE, Captain, Person, PersonPlace, people_aboard, people_of
from models.ships import Peril, Ship
from sim.core import events
from sim.core.facts import Notice
from sim.core.resolution import roll_task
from sim.core.units import DAY, Credits, Seconds
from sim.core.universe import Universe
from sim.crew import care, roster, shore, sickbay
from sim.people import daily_check, health, injuries, morale, training
from sim.players.notices import notify, record_roll
from sim.ships import consumption, equipment
from sim.ships.fitting import fitting

CREW_PER_RECREATION_PLACE = 3
"""The crew that one place serves, since one watch in three is off duty."""


class Quit(Notice):
    name: str
    arrears_credits: Credits


class Worsened(Notice):
    name: str
    damage: int


class Healed(Notice):
    name: str


@events.on_event(daily_check.CrewDay)
def _midnight(universe: Universe, event: daily_check.CrewDay) -> None:
    captain = Captain.get_by_id(event.subject)
    # The survivors of a loss cannot be given care, so their wounds wait until they are home.
    if captain.laid_up_at is not None or Ship.get_by_id(captain.ship_id).peril is Peril.LOST:
        return
    beds = sickbay.beds_given(Ship.get_by_id(captain.ship_id))
    for person in people_of(event.subject):
        if person.left_day is None and daily_check.needs_check(universe, person):
            _pass_day(universe, person, beds.get(person.id, 0))
    daily_check.schedule_daily_check(universe, event.subject)


def spend_jump(universe: Universe, ship: Ship, seconds: Seconds) -> None:
    """Give those aboard what a library and recreation do for a Jump. Call this as it begins."""
    spec, aboard = fitting(ship), people_aboard(ship.id)
    for person in aboard if spec.count_of("library") else ():
        training.study_twice_as_fast(universe, person, seconds)
    places = spec.count_of("crew_recreation") * CREW_PER_RECREATION_PLACE
    for person in sorted(aboard, key=lambda person: person.morale):
        if person.strength <= places:
            places -= person.strength
            morale.shift(person, morale.LEAVE_COMPLETED)


def leave_behind(universe: Universe, flagship: Ship) -> None:
    """Mark everyone who is not aboard the flagship as left behind. Call this as it Jumps."""
    for person in people_of(flagship.captain_id):
        carried = person.ship_id == flagship.id and person.place is PersonPlace.ABOARD
        if not carried and person.left_day is None:
            person.left_day = universe.now // DAY


def meet_again(universe: Universe, flagship: Ship) -> None:
    """Play out the missed days of the people left in this system, and take back any who wait.

    Call this as the flagship docks.
    """
    for person in people_of(flagship.captain_id):
        if roster.system_of(person) != flagship.system_id:
            continue
        if person.left_day is not None:
            _catch_up(universe, person, person.left_day)
        if person.place is PersonPlace.ASHORE and roster.rejoin(person):
            ship = Ship.get_by_id(person.ship_id)
            consumption.recount_aboard(universe, ship)
            notify(universe, person.captain_id, shore.Rejoined(person.name, ship.name))
    daily_check.schedule_daily_check(universe, flagship.captain_id)


def _catch_up(universe: Universe, person: Person, left_day: int) -> None:
    began = left_day
    for changed, change in person.morale_since:
        _pass_days(universe, person, range(began + 1, changed + 1))
        morale.shift(person, change)
        began = changed
    _pass_days(universe, person, range(began + 1, universe.now // DAY + 1))
    _end_booking_by(universe, person, universe.now)
    person.left_day, person.morale_since, person.untended_since = None, (), None


def _pass_days(universe: Universe, person: Person, days: range) -> None:
    for day in days:
        _end_booking_by(universe, person, day * DAY)
        if person.place in OUT_OF_SERVICE:
            return
        if daily_check.needs_check(universe, person):
            _pass_day(universe, person)
        elif person.booked_until is None:
            return


def _end_booking_by(universe: Universe, person: Person, time: Seconds) -> None:
    if person.booked_until is None or person.booked_until > time:
        return
    if person.place is PersonPlace.SURGERY:
        care.operate(universe, person, care.PORT_SURGEON)
    else:
        shore.complete_booking(universe, person)


def _pass_day(universe: Universe, person: Person, beds: int = 0) -> None:
    # Read before fatigue changes, since the day that exhausts someone was not a day of rest.
    resting, mending = health.is_at_full_rest(person), health.may_change_overnight(person)
    if person.fatigue and daily_check.recovers_from_fatigue(universe, person):
        person.fatigue = 0
    elif not resting and daily_check.is_overworked(universe, person):
        _tire(universe, person)
    if mending or beds:
        _recover(universe, person, resting, beds)
    if daily_check.may_quit(universe, person):
        chance = morale.quit_chance(person, universe.rules.house_rules)
        if universe.dice("quit", person.id).below(10_000) < chance:
            shore.discharge(universe, person)
            notify(universe, person.captain_id, Quit(person.name, person.arrears))


def _tire(universe: Universe, person: Person) -> None:
    exercise = equipment.task_dms(Ship.get_by_id(person.ship_id), "fatigue")
    modifiers = health.endurance_modifiers(person) | exercise
    check = roll_task(universe.dice("fatigue", person.id), modifiers)
    record_roll(universe, person.captain_id, "fatigue", person.name, check)
    person.fatigue += 0 if check.succeeded else 1


def _has_gymnasium(person: Person) -> bool:
    aboard = person.place is PersonPlace.ABOARD
    return aboard and fitting(Ship.get_by_id(person.ship_id)).count_of("gymnasium") > 0


def _recover(universe: Universe, person: Person, resting: bool, beds: int) -> None:
    if person.place is PersonPlace.HOSPITAL:
        if not care.treat_for_a_day(universe, person):
            shore.complete_booking(universe, person)
    else:
        at_rest = health.heals_at_resting_rate(person, resting)
        injuries.mend(person, resting, health.endurance_dm(person))
        serious = health.is_seriously_wounded(person)
        die = universe.dice("rest", person.id).roll()
        points = health.natural_recovery(serious, at_rest, health.endurance_dm(person), die)
        if not serious and _has_gymnasium(person):
            points += equipment.GYMNASIUM_HEALING
        if points >= 0 or beds:  # a wound that is nursed does not get worse
            health.restore_scores(person, points)
            health.heal(person, beds * sickbay.POINTS_PER_BED)
        else:
            untended_since = person.untended_since  # a wound that worsens is not a new one
            notify(universe, person.captain_id, Worsened(person.name, -points))
            health.injure(universe, person, -points)
            person.untended_since = untended_since if health.is_hurt(person) else None
            if person.place is PersonPlace.DEAD:
                shore.end_booking(universe, person)
            consumption.recount_aboard(universe, Ship.get_by_id(person.ship_id))
            return  # a team whose patient died has no wounds left, but must not be called healed
    if not health.is_hurt(person):
        notify(universe, person.captain_id, Healed(person.name))
