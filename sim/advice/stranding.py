"""Why a ship cannot fly on: whatever stops a trial voyage to the nearest fuel.

`exits` has the ways out. It tries each on a ship as that way would leave it.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from models.people import Captain, people_aboard
from models.ships import Ship
from sim.core.facts import Refusal
from sim.core.units import Seconds
from sim.estate import fleet
from sim.flight.stations import DEPARTURE, PORT
from sim.flight_plans.items import Leg, PlanItem, Stop
from sim.flight_plans.layout import ENOUGH
from sim.flight_plans.planning import NoRoute, Planner
from sim.flight_plans.projection import FuelShort, ProjectedShip
from sim.flight_plans.quote import PlanQuote
from sim.money.journal import Funds
from sim.people.duty import Assignment, DutyUncovered
from sim.people.health import is_conscious
from sim.ships import consumption, damage
from sim.ships.fitting import fitting
from sim.yards import jobs

FLIGHT_DUTIES = ("pilot", "engineer", "navigator")


class NoWayToFuel(Refusal):
    pass


class CutOff(Refusal):
    home: str


class InOpenSpace(Refusal):
    pass


class NoFuelHere(Refusal):
    pass


class LienInDefault(Refusal):
    pass


def grounding(ship: Ship, hits: Mapping[str, int]) -> list[str]:
    """The installations that must be mended before it could fly with these hits."""
    spec, found = fitting(ship), []
    for name in filter(hits.get, ("power_plant", "bridge", "maneuver_drive", "jump_drive", "fuel")):
        try:
            damage.check_working(hits, name)
            damage.effective_thrust(spec.thrust, {name: hits[name]})
        except damage.Disabled:
            found.append(name)
    return found


def unfilled_duties(ship: Ship) -> list[str]:
    stood = {d for person in people_aboard(ship.id) if is_conscious(person) for d in person.duties}
    needed = FLIGHT_DUTIES if fitting(ship).jump else FLIGHT_DUTIES[:1]
    return [duty for duty in needed if duty not in stood]


def trial(ship: Ship, now: Seconds) -> PlanQuote:
    """The first leg on the way to fuel. It is refused with the ship's first trouble."""
    fleet.check_captain(ship.captain_id)
    jobs.check_free_to_leave(ship)
    unfilled = unfilled_duties(ship)
    try:
        for installation in grounding(ship, ship.hits):
            raise damage.Disabled(installation)
        # A tape can stand in for the navigator, so only the voyage can tell if one is needed.
        if unfilled in ([], ["navigator"]):
            return _fly(Planner(ship, now))
    except Refusal:
        if not unfilled:
            raise
    # The crew comes first, since how long it can be waited for depends on all the rest.
    raise DutyUncovered(unfilled[0])


def _fly(planner: Planner) -> PlanQuote:
    quote = planner.quote(first_leg(planner))
    check_way_home(planner)
    return quote


def check_way_home(planner: Planner) -> None:
    home = planner.present.charted(Captain.get_by_id(planner.ship.captain_id).home_id)
    if planner.ship.system_id != home.id and planner.present.spec.jump:
        try:
            planner.route_to(home)
        except NoRoute:
            raise CutOff(home.name) from None


def first_leg(planner: Planner) -> list[PlanItem]:
    """As far as the first berth on the way to fuel."""
    projected = planner.present
    at_fuel = projected.system_id is not None and projected.here.sells_fuel
    if at_fuel and not projected.docked:
        with suppress(FuelShort):
            planner.quote([Stop(PORT)])
            return [Stop(PORT)]
    if route := planner.route_to_fuel():
        items = planner.items_of(route)
        ends = (
            n for n, i in enumerate(items, 1) if isinstance(i, Leg | Stop) and i.station == PORT
        )
        return items[: next(ends)]
    at_home = projected.system_id == Captain.get_by_id(projected.ship.captain_id).home_id
    if at_fuel and projected.docked and (at_home or not projected.spec.jump):
        # Its design reaches no other port, and no help would change that.
        return [Stop(DEPARTURE), Stop(PORT)]
    raise NoWayToFuel


class _Crewed(ProjectedShip):
    def hand(self, duty: str, characteristic: str, skill: str) -> Assignment:
        with suppress(Refusal):
            return super().hand(duty, characteristic, skill)
        return Assignment(duty, {})


def supposing(ship: Ship, now: Seconds, later: Seconds = 0, **changes: Any) -> Planner:
    """For a copy of the ship with a crew, with money and with these changes, some time on."""
    copy = Ship(**ship.__data__)
    consumption.settle(copy, now)
    for change in changes.items():
        setattr(copy, *change)
    planner = Planner(copy, now + later)
    planner.present = planner.outset = _Crewed(copy, now + later)
    planner.present.funds = Funds(ENOUGH, 0)
    return planner


def would_fly(planner: Planner) -> bool:
    with suppress(Refusal):
        _fly(planner)
        return True
    return False
