"""Finding why a ship cannot fly on, by quoting a trial voyage to the nearest fuel.

`rescue_search` finds the ways out, and tests each on a copy of the ship as that way would leave
it.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from models.people import Captain
from models.ships import Phase, Ship
from sim.core.facts import Refusal
from sim.core.units import Seconds
from sim.crew import complement
from sim.estate import fleet
from sim.flight.stations import DEPARTURE, PORT
from sim.flight_plans.items import Leg, PlanItem, Stop
from sim.flight_plans.layout import UNLIMITED
from sim.flight_plans.planning import NoRoute, Planner
from sim.flight_plans.projection import FuelShort, ProjectedShip
from sim.flight_plans.quote import PlanQuote
from sim.money.journal import Funds
from sim.people.duty import Assignment, DutyUncovered
from sim.ships import berth, consumption, damage
from sim.ships.fitting import fitting
from sim.yards import jobs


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


def disabled_installations(ship: Ship, hits: Mapping[str, int]) -> list[str]:
    """Return the installations that must be mended before the ship could fly with these hits."""
    spec, found = fitting(ship), []
    for name in filter(hits.get, ("power_plant", "bridge", "maneuver_drive", "jump_drive", "fuel")):
        try:
            damage.check_working(hits, name)
            damage.effective_thrust(spec.thrust, {name: hits[name]})
        except damage.Disabled:
            found.append(name)
    return found


def unfilled_duties(ship: Ship) -> list[str]:
    """Return the duties that flight needs and that no conscious person aboard holds."""
    spec, empty = fitting(ship), complement.vacancies_aboard(ship)
    needed = complement.FLIGHT_DUTIES if spec.jump else complement.FLIGHT_DUTIES[:1]
    return [duty for duty in needed if empty.get(duty) == complement.positions(spec, duty)]


def quote_trial(ship: Ship, now: Seconds) -> PlanQuote:
    """Return a preview of the first leg on the way to fuel, or raise what stops the ship."""
    fleet.check_captain(ship.captain_id)
    jobs.check_free_to_leave(ship)
    unfilled = unfilled_duties(ship)
    if ship.phase is Phase.DOCKED and unfilled in ([], ["navigator"]):
        complement.check_departure(ship, berth.port_of(ship).personnel)
    try:
        for installation in disabled_installations(ship, ship.hits):
            raise damage.Disabled(installation)
        # A tape can stand in for the navigator, so only the voyage can tell if one is needed.
        if unfilled in ([], ["navigator"]):
            return _quote_first_leg(Planner(ship, now))
    except Refusal:
        if not unfilled:
            raise
    # Report missing crew before any other trouble, since the advice for it allows for the rest.
    raise DutyUncovered(unfilled[0])


def _quote_first_leg(planner: Planner) -> PlanQuote:
    quote = planner.quote(first_leg(planner))
    check_way_home(planner)
    return quote


def check_way_home(planner: Planner) -> None:
    """Raise `CutOff` if a ship with a Jump drive has no route to its captain's home."""
    home = planner.present.charted(Captain.get_by_id(planner.ship.captain_id).home_id)
    if planner.ship.system_id != home.id and planner.present.spec.jump:
        try:
            planner.route_to(home)
        except NoRoute:
            raise CutOff(home.name) from None


def first_leg(planner: Planner) -> list[PlanItem]:
    """Return the plan items as far as the first berth on the way to fuel."""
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
        # The ship's design can reach no other port, and no help would change that.
        return [Stop(DEPARTURE), Stop(PORT)]
    raise NoWayToFuel


class _Crewed(ProjectedShip):
    """A projected ship that counts every duty as filled."""

    def assignment_for(self, duty: str, characteristic: str, skill: str) -> Assignment:
        with suppress(Refusal):
            return super().assignment_for(duty, characteristic, skill)
        return Assignment(duty, {})

    def check_complement(self) -> None:
        """Accept any crew."""


def what_if_planner(ship: Ship, now: Seconds, later: Seconds = 0, **changes: Any) -> Planner:
    """Return a planner for a copy of the ship, `later` seconds on, with these fields changed.

    The copy has unlimited money, and someone for every duty.
    """
    copy = Ship(**ship.__data__)
    consumption.settle(copy, now)
    for change in changes.items():
        setattr(copy, *change)
    planner = Planner(copy, now + later)
    planner.present = planner.outset = _Crewed(copy, now + later)
    planner.present.funds = Funds(liquid=UNLIMITED, restricted=0)
    return planner


def would_fly(planner: Planner) -> bool:
    """Return whether the ship could fly its first leg to fuel, and has a way home."""
    with suppress(Refusal):
        _quote_first_leg(planner)
        return True
    return False
