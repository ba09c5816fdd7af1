"""Quoting plans that intercept a vessel, and ranking the career jobs that need them."""

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from models.careers import Mission
from models.encounters import ARMED, Contact, Purpose
from models.flight import Station
from models.ships import FlightPlan, Ship
from sim.careers import commissions, openings, status
from sim.careers.openings import Opening
from sim.combat.vessel import IDENTIFIED
from sim.contacts import sensors
from sim.core.facts import Refusal
from sim.core.units import DAY, HOUR, Credits, Seconds, ceil_div
from sim.core.universe import Universe
from sim.encounters import distress, interception, scan
from sim.flight.stations import PORT
from sim.flight_plans import cautions
from sim.flight_plans.chase_steps import Engage
from sim.flight_plans.filed import filed
from sim.flight_plans.items import Chase, PlanItem, Stop
from sim.flight_plans.planning import Planner
from sim.flight_plans.quote import PlanQuote

USUAL_WATCH: Seconds = DAY
LONGEST_WATCH: Seconds = 7 * DAY
MOST_LISTED, FIGHTS_LISTED = 6, 2
SLACK: Seconds = 2 * HOUR
"""The time to spare that a job must have before its target leaves, unless it is an escort."""


class WatchTooLong(Refusal):
    most_seconds: Seconds


class WouldBeGone(Refusal):
    vessel: str


class UnlawfulForce(cautions.MustAcknowledge):
    vessel: str
    heat: int


class UnderOrders(cautions.Caution):
    kind: str
    work: str
    vessel: str
    reward_credits: Credits


class UnderNavalOrders(cautions.Caution):
    work: str
    vessel: str
    points: int


class PoorOdds(cautions.MustAcknowledge):
    vessel: str
    assessment: str


class JobQuote(Struct, frozen=True):
    """A career job that is on offer, with the plan that would do it."""

    opening: Opening
    quote: PlanQuote
    outlook: sensors.Outlook | None
    """The odds against the target's true class, or None if the job has no fight."""

    @property
    def net(self) -> Credits:
        return self.opening.reward + self.quote.net

    @property
    def is_safe(self) -> bool:
        return self.opening.mission not in openings.FORCEFUL

    def beats(self, credits_per_day: Credits) -> bool:
        """Return whether the job pays more than this rate. One with service points always does."""
        seconds = self.quote.arrives - self.quote.start.now
        return bool(self.opening.points) or self.net * DAY > credits_per_day * seconds


def _with_cautions(quote: PlanQuote, *found: cautions.Caution) -> PlanQuote:
    return replace(quote, found=(*((0, each) for each in found), *quote.found))


def _quote(planner: Planner, chase: Chase, returns: bool) -> PlanQuote:
    # An interception always has Through authority, so it never waits at a checkpoint.
    items: list[PlanItem] = [chase, Stop(PORT)] if returns else [chase]
    quote = planner.quote(items)
    return (
        quote
        if chase.lawful
        else _with_cautions(
            quote, UnlawfulForce(chase.name or "whoever comes", status.INTERCEPTION_HEAT)
        )
    )


def _hours(span: Seconds) -> int:
    if span > LONGEST_WATCH:
        raise WatchTooLong(LONGEST_WATCH)
    return ceil_div(span, HOUR)


def _chase(
    planner: Planner, contact: Contact, purpose: Purpose, lawful: bool, watch: Seconds | None
) -> Chase:
    """Return the plan item that intercepts a contact.

    If `watch` is None, only a player's ship is waited for, since it may be at a berth or on its
    way. A ship that assists waits for the fight to end.
    """
    other = scan.ship_with(contact)
    assists = purpose is Purpose.ASSIST  # it makes for the scene, wherever the vessel goes next
    usual = USUAL_WATCH if contact.ship_id else 0
    if assists and not contact.wrecked:
        usual = distress.STAND_BY_HOURS * HOUR
    return Chase(
        system_id=planner.outset.here.id,
        station=scan.place_for(planner.ship, other, planner.now) if other else contact.station,
        purpose=purpose,
        lawful=lawful,
        code=contact.code,
        name=contact.name,
        ship_id=0 if assists else contact.ship_id,
        hours=_hours(usual if watch is None else watch),
    )


def _check_in_time(quote: PlanQuote, contact: Contact, slack: Seconds = 0) -> None:
    """Raise `WouldBeGone` if a background vessel would leave before the ship reaches it."""
    before = quote.start
    for quoted in quote.steps:
        if (
            isinstance(quoted.step, Engage)
            and not contact.ship_id
            and before.now + slack >= contact.leaves
        ):
            raise WouldBeGone(contact.name)
        before = quoted.after


def quote_intercept(
    universe: Universe,
    planner: Planner,
    contact: Contact,
    *,
    purpose: Purpose,
    watch: Seconds | None,
    returns: bool | None,
) -> PlanQuote:
    """Return the preview of a plan to intercept a contact.

    If `returns` is None, the plan ends at the port unless the interception is unlawful.
    """
    ship = planner.ship
    interception.check(universe, ship, contact, purpose)
    lawful = purpose not in ARMED or interception.authority(universe, ship, contact) is not None
    quote = _quote(
        planner,
        _chase(planner, contact, purpose, lawful, watch),
        lawful if returns is None else returns,
    )
    _check_in_time(quote, contact)
    return quote


def quote_watch(
    planner: Planner, station: Station, purpose: Purpose, span: Seconds, returns: bool | None
) -> PlanQuote:
    """Return the preview of a plan to wait at a station and intercept any vessel that comes."""
    lawful = purpose not in ARMED
    chase = Chase(
        system_id=planner.outset.here.id,
        station=station,
        purpose=purpose,
        lawful=lawful,
        hours=_hours(span),
    )
    return _quote(planner, chase, lawful if returns is None else returns)


def quote_job(planner: Planner, opening: Opening) -> JobQuote:
    purpose, target = openings.PURPOSES[opening.mission], opening.target
    lawful = opening.paper in openings.LICENSED
    quote = _quote(planner, _chase(planner, target, purpose, lawful, watch=None), returns=lawful)
    _check_in_time(quote, target, slack=0 if opening.mission is Mission.ESCORT else SLACK)
    paid = UnderOrders(opening.paper, opening.mission, target.name, opening.reward)
    quote = _with_cautions(
        quote,
        UnderNavalOrders(opening.mission, target.name, opening.points) if opening.points else paid,
    )
    outlook = None
    if purpose in ARMED:
        outlook = sensors.outlook(scan.own_build(planner.ship), scan.build_of(target), IDENTIFIED)
        if (outlook.outlook_percent or 0) < 50:
            quote = _with_cautions(quote, PoorOdds(target.name, outlook.assessment))
    return JobQuote(opening, quote, outlook)


def is_chasing(ship: Ship, target: Contact) -> bool:
    plan = FlightPlan.get_by_id(ship.id)
    ahead = filed(plan).steps[plan.cursor :]
    return any(isinstance(step, Engage) and step.code == target.code for step in ahead)


def rank_jobs(universe: Universe, planner: Planner) -> list[JobQuote]:
    """Return the jobs that the ship can reach in time, safest first and then best rewarded."""
    ship: Ship = planner.ship
    found = []
    for opening in [] if commissions.to_do(universe, ship) else openings.at_berth(universe, ship):
        with suppress(Refusal):
            found.append(quote_job(planner, opening))

    def rank(duty: JobQuote) -> tuple[int, float]:
        odds = duty.outlook.outlook_percent or 0 if duty.outlook else 70
        days = max(duty.quote.arrives - universe.now, DAY) / DAY
        return -odds, -(duty.opening.points or duty.net) / days

    # Prizes come only from fights, so a port full of safe jobs must not crowd those out.
    fights = sorted((duty for duty in found if not duty.is_safe), key=rank)[:FIGHTS_LISTED]
    rest = sorted((duty for duty in found if duty not in fights), key=rank)
    return sorted([*fights, *rest][:MOST_LISTED], key=rank)
