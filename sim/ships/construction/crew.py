"""The crew a design needs, and the berths left once they are quartered."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil

from msgspec import Struct

from sim.core.units import MILLITONS_PER_TON, Millitons, ceil_div
from sim.ships.construction import parts, problems
from sim.ships.construction.armament import armed_mounts
from sim.ships.construction.design import Design

ROLES = (
    "command",
    "pilot",
    "navigator",
    "engineer",
    "sensors_operator",
    "screen_operator",
    "turret_gunner",
    "bay_gunner",
    "flight_crew",
    "medic",
    "marine",
    "steward",
    "other",
)

SOLO_CRAFT_TONS = 50
LARGE_SHIP_TONS = 1000
DRIVE_TONS_PER_ENGINEER = 35
PEOPLE_PER_MEDIC = 120
MARINES_PER_THOUSAND_TONS = 30
PASSENGERS_PER_STEWARD = {"high_class_stateroom": 4, "stateroom": 10, "compact_stateroom": 10}


class Quarters(Struct, frozen=True):
    crew_places: int
    passenger_berths: dict[str, int]
    """The berths left for passengers once the crew are housed, by kind of accommodation."""


def complement(design: Design) -> dict[str, int]:
    """Return the crew positions that the design states, or else the minimum crew."""
    if design.crew is None:
        return minimum_crew(design)
    for role in design.crew:
        if role not in ROLES:
            raise problems.UnknownPart("crew", role, list(ROLES))
    return _roster(design.crew)


def minimum_crew(design: Design) -> dict[str, int]:
    if parts.is_small_craft(design.hull_tons):
        return {"pilot": 1 if design.hull_tons <= SOLO_CRAFT_TONS else 2}
    bays = sum(count for name, count in design.bays.items() if parts.BAYS[name].kind == "bay")
    barbettes = sum(design.bays.values()) - bays
    return _roster(
        {
            "pilot": 1,
            "navigator": 1,
            "engineer": 1,
            "screen_operator": sum(design.screens.values()),
            "turret_gunner": armed_mounts(design) + barbettes,
            "bay_gunner": bays,
        }
    )


def full_crew(design: Design, drive_millitons: Millitons, quarters: Quarters) -> dict[str, int]:
    """Return the crew needed for every watch and service, rounding each role up."""
    minimum = minimum_crew(design)
    if parts.is_small_craft(design.hull_tons):
        return minimum
    craft = sum(carried.count for carried in design.carried_craft)
    stewards = sum(
        Fraction(quarters.passenger_berths.get(kind, 0), served)
        for kind, served in PASSENGERS_PER_STEWARD.items()
    )
    crew = minimum | {
        "pilot": 3,
        "engineer": ceil_div(drive_millitons, DRIVE_TONS_PER_ENGINEER * MILLITONS_PER_TON),
        "sensors_operator": 1,
        "screen_operator": 4 * minimum.get("screen_operator", 0),
        "bay_gunner": 2 * minimum.get("bay_gunner", 0),
        "flight_crew": craft + ceil_div(craft, 3),
        "steward": ceil(stewards),
    }
    if design.hull_tons > LARGE_SHIP_TONS:
        crew["command"] = 5  # The captain, an executive officer and three staff.
        crew["marine"] = design.hull_tons * MARINES_PER_THOUSAND_TONS // 1000
    aboard = sum(crew.values()) + sum(quarters.passenger_berths.values())
    crew["medic"] = ceil_div(aboard, PEOPLE_PER_MEDIC)
    return _roster(crew)


def quarter(design: Design, positions: int) -> Quarters:
    """Assign rooms to the crew, and return what is left. A room with any crew cannot be sold."""
    places = parts.CONTROLS[design.controls].crew_seats if design.controls else 0
    berths = {}
    rooms = [parts.ACCOMMODATION[name] for name in design.accommodation]
    # Bunks and barracks fill first, since no passenger would pay for them.
    for room in sorted(rooms, key=lambda room: (room.passenger_berths, room.tons)):
        count = design.accommodation[room.id]
        waiting = max(0, positions - places)
        taken = min(count, ceil_div(waiting, room.crew_places)) if room.crew_places else 0
        places += count * room.crew_places
        berths[room.id] = (count - taken) * room.passenger_berths
    return Quarters(places, berths)


def crew_problems(
    design: Design, crew: dict[str, int], quarters: Quarters
) -> Iterator[problems.Problem]:
    positions = sum(crew.values())
    minimum = minimum_crew(design)
    if parts.is_small_craft(design.hull_tons):
        # A small craft's second crew member need not be a pilot.
        others = positions - crew.get("pilot", 0)
        minimum["pilot"] = max(1, minimum["pilot"] - others)
    for role, needed in minimum.items():
        if crew.get(role, 0) < needed:
            yield problems.CrewBelowMinimum(role, crew.get(role, 0), needed)
    if positions > quarters.crew_places:
        yield problems.CrewUnquartered(positions, quarters.crew_places)


def _roster(positions: dict[str, int]) -> dict[str, int]:
    """Return the roles that have any positions, in the order of `ROLES`."""
    return {role: positions[role] for role in ROLES if positions.get(role)}
