"""Whether a captain's people need a daily check. A fit, paid crew needs none.

`sim.crew.day` runs the check. It is scheduled from here so that the stores can ask for it.
"""

from models.people import Captain, Person, Place, people_of
from models.ships import Phase, Ship
from sim.core import events
from sim.core.units import DAY
from sim.core.universe import Universe
from sim.people.morale import quit_chance


class CrewDay(events.Event, frozen=True, tag="crew_day"):
    """Midnight, for one captain's people."""


def is_in_port(person: Person) -> bool:
    return person.place is not Place.ABOARD or Ship.get_by_id(person.ship_id).phase is Phase.DOCKED


def is_overworked(universe: Universe, person: Person) -> bool:
    """House rule: doubled duties tire, though not at a berth."""
    return universe.house_rules and len(person.duties) > 1 and not is_in_port(person)


def needs_check(universe: Universe, person: Person) -> bool:
    restless = quit_chance(person, universe.house_rules) and is_in_port(person)
    return bool(person.wounds or person.fatigue or restless or is_overworked(universe, person))


def keep_watch(universe: Universe, captain_id: int) -> None:
    """Call it after any change that could give someone need of the daily check."""
    in_contact = (person for person in people_of(captain_id) if person.left_day is None)
    if (
        any(needs_check(universe, person) for person in in_contact)
        and Captain.get_by_id(captain_id).laid_up_at is None
        and events.due_time(CrewDay, captain_id) is None
    ):
        events.schedule(universe, CrewDay(captain_id), (universe.now // DAY + 1) * DAY)
