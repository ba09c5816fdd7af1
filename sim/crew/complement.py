"""The positions that a ship's design needs filled. Rulebook: Watches, condition, and morale.

A ship is held to them only as it leaves a berth. Under way it carries on short-handed, at a DM,
so that a casualty never leaves an absent captain's ship waiting in space.
"""

from collections.abc import Sequence

from models.people import Person, people_aboard
from models.rows import until_written
from models.ships import Ship
from sim.core.facts import Refusal
from sim.core.units import Seconds
from sim.people import duty
from sim.people.duty import Assignment
from sim.people.health import members_up
from sim.ships import equipment
from sim.ships.construction.calculator import Specification
from sim.ships.fitting import fitting

DEPARTURE_DUTIES = ("pilot", "engineer")
"""The duties whose every position must be filled to leave a berth."""
FLIGHT_DUTIES = (*DEPARTURE_DUTIES, "navigator")


class ShortHanded(Refusal):
    ship: str
    vacancies: dict[str, int]


def positions(spec: Specification, role: str) -> int:
    """Return how many people a design needs on a flight duty. A Jump needs only one navigator."""
    return spec.crew.get(role, 0) if role in DEPARTURE_DUTIES else min(1, spec.jump)


def vacancies(
    spec: Specification,
    people: Sequence[Person],
    changed: Person | None = None,
    to: tuple[str, ...] = (),
) -> dict[str, int]:
    """Return the flight positions that these people leave empty, if `changed` had the duties `to`.

    Each conscious person fills one position in each of their duties.
    """
    empty = {role: positions(spec, role) for role in FLIGHT_DUTIES}
    for person in people:
        for role in to if person is changed else person.duties:
            if role in empty:
                empty[role] -= members_up(person)
    return {role: count for role, count in empty.items() if count > 0}


def vacancies_aboard(ship: Ship) -> dict[str, int]:
    return dict(_vacancies_aboard(ship.id))


# Every `status`, and every departure in every plan that is quoted, asks this.
@until_written(Person, Ship)
def _vacancies_aboard(ship_id: int) -> dict[str, int]:
    return vacancies(fitting(Ship.get_by_id(ship_id)), people_aboard(ship_id))


def departure_vacancies(ship: Ship, hiring_hall: bool = True) -> dict[str, int]:
    """Return the empty positions that would hold a ship at a berth.

    A port with no hiring hall asks for no more people than are conscious aboard, or the ship could
    never leave it.
    """
    empty = {role: n for role, n in vacancies_aboard(ship).items() if role in DEPARTURE_DUTIES}
    if hiring_hall or not empty:
        return empty
    conscious = sum(map(members_up, people_aboard(ship.id)))
    for role in empty:
        empty[role] -= max(0, positions(fitting(ship), role) - max(1, conscious))
    return {role: count for role, count in empty.items() if count > 0}


def check_departure(ship: Ship, hiring_hall: bool) -> None:
    """Refuse unless the design's pilot and engineer positions are filled."""
    if empty := departure_vacancies(ship, hiring_hall):
        raise ShortHanded(ship.name, empty)


def on_duty(ship: Ship, role: str, characteristic: str, skill: str, now: Seconds) -> Assignment:
    """Return who does a flight duty's task, with the DMs for empty positions and for fittings."""
    best = duty.on_duty(ship.id, role, characteristic, skill, now)
    standing = (p for p in people_aboard(ship.id) if role in p.duties and duty.is_fit(p))
    working = sum(map(duty.members_at_work, standing))
    # The duty is measured against the design, in place of one team against its own complement.
    modifiers = {name: dm for name, dm in best.modifiers.items() if name != duty.SHORT_TEAM}
    if dm := duty.team_dm(working, positions(fitting(ship), role)):
        modifiers[duty.SHORT_TEAM] = dm
    return Assignment(best.name, modifiers | equipment.task_dms(ship, skill))
