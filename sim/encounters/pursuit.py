"""The flights that a watching ship makes to reach its target.

Rulebook: Interception and response.
"""

import math
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from models.flight import Station, StationSide, Trajectory
from models.ships import FlightPlan, Peril, Phase, Ship
from sim.contacts import background
from sim.core.facts import Refusal
from sim.core.units import HOUR, Seconds
from sim.encounters import scan
from sim.flight import legs
from sim.flight.stations import ARRIVAL
from sim.flight_plans import radio
from sim.flight_plans.chase_steps import catch, meeting_place
from sim.flight_plans.filed import filed
from sim.flight_plans.items import Chase
from sim.flight_plans.projection import ProjectedShip
from sim.flight_plans.space_steps import Jump, Transfer, start_flight

MOST_PLOTTED = 6
"""The most targets to which one look plots a course, since a locus may be crowded."""


def _chase_of(plan: FlightPlan) -> Chase:
    route = filed(plan)
    item, _ = route.lines[route.item_at(plan.cursor)]
    assert isinstance(item, Chase)
    return item


def watched_for(ship: Ship) -> list[scan.PlayerShip]:
    """Return the players' ships that are at the place that this one watches, or are bound there.

    A watch at the arrival locus also covers the ships that have just made a standard emergence.
    """
    post = background.post_of(_chase_of(FlightPlan.get_by_id(ship.id)).station)
    free = (each for each in scan.in_space(ship) if each.peril == Peril.NONE)
    return [
        each
        for each in free
        if (background.post_of(each.station) == post or post == ARRIVAL)
        and scan.is_sound(each.ship_id)
        and (background.post_of(each.station) == post or _has_just_emerged(each))
    ]


def _has_just_emerged(other: scan.PlayerShip) -> bool:
    plan = FlightPlan.get_by_id(other.ship_id)
    last = filed(plan).steps[plan.cursor - 1] if plan.cursor else None
    standard = isinstance(last, Jump) and last.emergence == Station(StationSide.EMERGED)
    return standard and other.phase == Phase.TRANSFER


def give_chase(ship: Ship, targets: Iterable[Ship], now: Seconds) -> None:
    """Set out for the first target that the ship can reach before its watch ends.

    If there is none, a ship that has left the place that it watches flies back.
    """
    plan = FlightPlan.get_by_id(ship.id)
    chase, projected = _chase_of(plan), ProjectedShip(ship, now)
    seconds_left = (chase.hours - plan.progress.count) * HOUR

    def sets_out(to: Station, path: Trajectory) -> bool:
        if path.seconds > seconds_left:
            return False
        Transfer(to).project(projected.copy())
        projected.check_fuel(legs.power_fuel(projected.spec, path.seconds))
        start_flight(ship, plan, to, path)
        return True

    with suppress(Refusal):  # a ship that cannot fly keeps watch where it is
        for other in islice(targets, MOST_PLOTTED):
            if (course := _course_to(projected, other)) and sets_out(*course):
                return
        if not chase.code and background.post_of(ship.station) != background.post_of(chase.station):
            sets_out(chase.station, projected.flight_to(chase.station))


def _course_to(projected: ProjectedShip, other: Ship) -> tuple[Station, Trajectory] | None:
    """Return where and how to meet another ship, or None if it is better or only possible to wait.

    The ship must be tracking it, and the light of its present course must have arrived.
    """
    ship, now = projected.ship, projected.now
    positions, place = scan.Positions(ship, now), scan.place_for(ship, other, now)
    if math.dist(positions.own, positions.of_station(place)) <= scan.REACH_KM:
        return None  # it is coming here, or is at the berth
    there = ProjectedShip(other, now)
    if math.dist(positions.own, there.motion.position) > scan.SOLUTION_KM:
        return None
    if (theirs := there.trajectory) is None:
        return place, projected.flight_to(place)
    if now < theirs.began + radio.light_seconds(theirs.position, projected.motion):
        return None
    path = catch(projected.motion, projected.thrust, theirs, now)
    return (meeting_place(ship, path), path) if path else None
