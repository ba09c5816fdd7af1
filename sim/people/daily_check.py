"""Whether a captain's people need a daily check. A fit, paid crew needs none.

`sim.crew.day` runs the check. It is scheduled from here so that the stores can ask for it.
"""

from models.people import OUT_OF_SERVICE, Captain, Person, PersonPlace, people_of
from models.ships import Phase, Ship
from sim.core import events
from sim.core.units import DAY
from sim.core.universe import Universe
from sim.people import health
from sim.people.morale import quit_chance
from sim.worlds import atlas


class CrewDay(events.Event, frozen=True, tag="crew_day"):
    """The midnight check of one captain's people."""


def is_under_way(person: Person) -> bool:
    return (
        person.place is PersonPlace.ABOARD
        and Ship.get_by_id(person.ship_id).phase is not Phase.DOCKED
    )


def is_overworked(universe: Universe, person: Person) -> bool:
    """Return whether a person is being tired by their duties.

    House rule: two or more duties are tiring, except at a berth.
    """
    return universe.rules.house_rules and len(person.duties) > 1 and is_under_way(person)


def recovers_from_fatigue(universe: Universe, person: Person) -> bool:
    """Return whether a person loses their fatigue overnight.

    House rule: one duty leaves time to sleep. Otherwise a fight would leave an absent player's crew
    tired for good.
    """
    return health.is_at_full_rest(person) or (
        universe.rules.house_rules and not is_overworked(universe, person)
    )


def may_quit(universe: Universe, person: Person) -> bool:
    """Return whether a person might quit today. Nobody does under way, or where no port is."""
    if not quit_chance(person, universe.rules.house_rules) or is_under_way(person):
        return False
    system_id = person.ashore_id or Ship.get_by_id(person.ship_id).system_id
    free = person.place not in (*OUT_OF_SERVICE, PersonPlace.SURGERY)
    return free and atlas.port(system_id or atlas.SOL).has_berth


def needs_check(universe: Universe, person: Person) -> bool:
    """Return whether the midnight check could change anything for a person."""
    return (
        health.may_change_overnight(person)
        or health.bed_patients(person) > 0
        or (person.fatigue > 0 and recovers_from_fatigue(universe, person))
        or is_overworked(universe, person)
        or may_quit(universe, person)
    )


def schedule_daily_check(universe: Universe, captain_id: int) -> None:
    """Schedule the next midnight check, if any of the captain's people needs one.

    Call this after any change that could make someone need it.
    """
    in_contact = (person for person in people_of(captain_id) if person.left_day is None)
    if (
        any(needs_check(universe, person) for person in in_contact)
        and Captain.get_by_id(captain_id).laid_up_at is None
        and events.due_time(CrewDay, captain_id) is None
    ):
        events.schedule(universe, CrewDay(captain_id), (universe.now // DAY + 1) * DAY)
