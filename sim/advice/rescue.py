"""Why a ship cannot fly on, and every way out. All of these are house rules.

The trouble is whatever stops a trial voyage to the nearest fuel.
"""

import enum
import math
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from models.money import Kind
from models.people import Captain, people_aboard
from models.ships import FlightPlan, Lapse, Phase, Ship
from sim.core.facts import Refusal
from sim.core.resolution import success_chance
from sim.core.units import DAY, WEEK, Credits, Seconds, ceil_div
from sim.core.universe import Universe
from sim.crew import roster
from sim.estate import abandonment, assistance, fleet, mortgage
from sim.flight.intercept import travel_seconds
from sim.flight.stations import PORT
from sim.money import debts, journal
from sim.money.journal import Charge, InsufficientFunds
from sim.people.duty import DutyUncovered, is_fit
from sim.ships import berth, damage, stores
from sim.ships.fitting import fitting
from sim.traffic.lanes import LANE_PARSECS, lanes_from
from sim.traffic.services import LEG
from sim.voyage import pilot
from sim.voyage.items import Item, Leg, Stop, Succour
from sim.voyage.planning import NoRoute, Planner, Wishes
from sim.voyage.port_steps import BuyFuel, BuyProvisions, Deliver, Dock, ProvisionsShort, Undock
from sim.voyage.quote import Voyage, VoyageQuote
from sim.voyage.reckoning import FuelShort, Reckoning
from sim.voyage.rescue_steps import AwaitHelp, Help, tender_food
from sim.voyage.step import Step
from sim.worlds import atlas, charts
from sim.worlds.charts import Entry
from sim.worlds.ephemeris import ephemeris
from sim.yards import jobs, overhaul, repair

CALL_OUT: Credits = 10_000
"""For each week, or part of one, that help takes to come."""
STORES_FACTOR = 2
TOW_PER_TON_HOP: Credits = 500
MOST_TOW_HOPS = 2
RETURN: Seconds = 7 * DAY
REAL_DAY: Seconds = 28 * DAY
"""At the standard clock rate. The way that is advised is over within this."""
FLIGHT_DUTIES = ("pilot", "engineer", "navigator")
_HELP_THRUST = 2


class NoWayToFuel(Refusal):
    pass


class CutOff(Refusal):
    home: str


class InOpenSpace(Refusal):
    pass


class Way(enum.StrEnum):
    """Ways out that are ordinary commands. The others are `Help`, and `DEFER`."""

    WAIT = "wait"
    GO = "go"
    REPAIR = "repair"
    REPLACE = "replace"
    DOUBLE_UP = "double_up"
    HIRE = "hire"
    RECALL = "recall"
    SUCCEED = "succeed"
    END_LAYUP = "end_layup"
    PAY = "pay"
    BANKRUPTCY = "bankruptcy"
    DEFER = "defer"


class Exit(Struct, frozen=True):
    way: Way | Help
    price: Credits = 0
    wait: Seconds = 0
    subject: str = ""
    """The system, installation or duties that it concerns."""
    further_wait: Seconds = 0
    """For repairs, once there."""
    steps: tuple[Step, ...] = ()


class Plight(Struct, frozen=True):
    trouble: Refusal | None
    exits: list[Exit]
    """The advised one first."""


def assess(universe: Universe, ship: Ship) -> Plight:
    plan, captain = FlightPlan.get_by_id(ship.id), Captain.get_by_id(ship.captain_id)
    if captain.laid_up_at is not None:
        return Plight(None, [Exit(Way.END_LAYUP)])
    if plan.due:
        return Plight(None, [Exit(Way.WAIT, wait=(plan.arrival or plan.due) - universe.now)])
    trouble: Refusal | None = None
    exits: list[Exit] = []
    try:
        fleet.check_captain(captain.id)
        trial = _trial(Planner(ship, universe.now))
        if ship.phase is Phase.DOCKED:
            _check_way_home(Planner(ship, universe.now), captain)
        else:
            wait = trial.arrives - universe.now
            trouble, exits = InOpenSpace(), [Exit(Way.GO, 0, wait, trial.end.here.name)]
    except Refusal as refusal:
        trouble, exits = refusal, list(_Exits(universe, ship, refusal))
    exits.sort(key=lambda each: each.wait + each.further_wait > REAL_DAY - RETURN)
    if ship.lapse is Lapse.DEFAULT and mortgage.can_pay(ship):
        exits.append(Exit(Way.PAY, mortgage.installment_total(ship)))
    elif ship.lapse is Lapse.DEFAULT and ship.phase is Phase.DOCKED:
        exits.append(Exit(Way.BANKRUPTCY))
    return Plight(trouble, exits)


def _next_port(planner: Planner) -> list[Item]:
    """As far as the first berth on the way to fuel."""
    r = planner.present
    if r.system_id is not None and not r.docked and r.here.sells_fuel:
        with suppress(FuelShort):
            planner.quote([Stop(PORT)])
            return [Stop(PORT)]
    if (route := planner.route_to_fuel()) is None:
        raise NoWayToFuel
    items = planner.items_of(route)
    berths = (n for n, i in enumerate(items, 1) if isinstance(i, (Leg, Stop)) and i.station == PORT)
    return items[: next(berths)]


def _trial(planner: Planner) -> VoyageQuote:
    return planner.quote(_next_port(planner))


def _check_way_home(planner: Planner, captain: Captain) -> None:
    home = planner.present.charted(captain.home_id)
    if planner.ship.system_id != home.id:
        try:
            planner.route_to(home)
        except NoRoute:
            raise CutOff(home.name) from None


class _Exits:
    def __init__(self, universe: Universe, ship: Ship, trouble: Refusal) -> None:
        self.universe, self.ship, self.trouble = universe, ship, trouble
        self.r = Reckoning(ship, universe.now)
        self.captain = Captain.get_by_id(ship.captain_id)

    def __iter__(self) -> Iterator[Exit]:
        trouble, r = self.trouble, self.r
        job = jobs.job_of(self.ship)
        if job and isinstance(trouble, (damage.Disabled, jobs.WorkInHand)):
            yield Exit(Way.WAIT, wait=job.ends - r.now)
            if job.tons:
                return
        match trouble:
            case fleet.CaptainDead():
                yield Exit(Way.SUCCEED)
            case fleet.CaptainAshore():
                yield Exit(Way.RECALL)
            case InsufficientFunds():
                yield from self._defer()
            case DutyUncovered():
                yield from self._crew()
            case damage.Disabled():
                yield from self._mend(trouble.installation, in_hand=job is not None)
                yield from self._last_resorts()
            case NoWayToFuel() | FuelShort() | ProvisionsShort():
                yield from self._tender()
                yield from self._last_resorts()
            case CutOff():
                yield from self._last_resorts()
            case _:
                ready = getattr(trouble, "ready_at", r.now)
                yield Exit(Way.WAIT, wait=ready - r.now, subject="time")

    def _defer(self) -> Iterator[Exit]:
        """What the next leg needs from this port, less the tape."""
        planner = Planner(self.ship, self.r.now, Wishes(tapes=False)).regardless_of_cash()
        try:
            quote = Voyage(planner.present, _next_port(planner), amends=False).quote()
        except Refusal as next_trouble:
            self.trouble = next_trouble
            yield from self
            return
        owed = [q for q in quote.steps if isinstance(q.step, (BuyFuel, BuyProvisions, Undock))]
        price = sum(charge.amount_credits for q in owed for charge in q.charges)
        steps = tuple(q.step for q in owed if not isinstance(q.step, Undock))
        yield Exit(Way.DEFER, price, steps=steps)

    def _crew(self) -> Iterator[Exit]:
        fit = [person for person in people_aboard(self.ship.id) if is_fit(person)]
        lacking = tuple(d for d in FLIGHT_DUTIES if not any(d in person.duties for person in fit))
        relief = lacking[: roster.free_places(self.ship)]
        if relief and (wait := self._time_to_come("personnel")):
            yield self._help(Help.RELIEF, 0, wait, ",".join(relief), duties=relief)
        if self.r.docked and self.r.port.personnel:
            yield Exit(Way.HIRE)
        own = fleet.check_captain(self.captain.id)
        if own in fit:
            yield Exit(Way.DOUBLE_UP, subject=",".join(dict.fromkeys((*own.duties, *lacking))))
        elif not relief or not wait:
            yield from self._last_resorts()

    def _tender(self) -> Iterator[Exit]:
        r = self.r
        food = tender_food(self.ship, r.now)
        if r.tank.room < r.tank.capacity // 20 and not isinstance(self.trouble, ProvisionsShort):
            return
        if r.docked and r.port.sells_fuel and r.port.chandlery:
            return
        if wait := self._time_to_come("sells_fuel"):
            fuel = r.tank.room + r.spec.power_millitons_per_week * wait // WEEK
            goods = stores.fuel_price(stores.Grade.REFINED, fuel)
            goods += stores.provisions_value(r.spec, food)
            yield self._help(Help.TENDER, STORES_FACTOR * goods, wait)

    def _mend(self, installation: str, in_hand: bool) -> Iterator[Exit]:
        ship, r = self.ship, self.r
        hits = damage.repairable(ship.hits)
        if installation in hits and not in_hand:
            yield from self._repair(sum(hits.values()) * DAY)
        further = sum(hits.values()) * DAY
        if installation not in hits:
            part = overhaul.component_of(ship, installation)
            price, weeks = overhaul.replacement_terms(part, reconditioned=True)
            further = weeks * WEEK
            if not r.funds.covers(Charge(Kind.YARD, price)):
                return
            with suppress(Refusal):
                overhaul.quote_replacement(ship, r.now, overhaul.Replacement(installation, True))
                yield Exit(Way.REPLACE, price, further, installation)
                return
        if not (repair.has_shop(ship) and installation in hits):
            yield from self._tow(further)

    def _repair(self, seconds: Seconds) -> Iterator[Exit]:
        if repair.has_shop(self.ship):
            fee = berth.berthing_due(self.ship, self.r.now)
            paid = self.r.funds.covers(Charge(Kind.BERTHING, fee))
            yield Exit(Way.REPAIR, fee, seconds) if paid else Exit(Way.DEFER, fee)
            return
        with suppress(Refusal):
            _, hand = repair.next_attempt(self.universe, self.ship)
            if chance := success_chance(hand.dm):
                yield Exit(Way.REPAIR, wait=int(seconds / chance))

    def _tow(self, further: Seconds) -> Iterator[Exit]:
        r = self.r
        if r.system_id is None:
            return
        lanes = [(0, r.system_id)] * (not r.docked)
        lanes += [(lane.hops, lane.stops[-1]) for lane in lanes_from(r.system_id)]
        for hops, system_id in lanes:
            known = hops <= MOST_TOW_HOPS and charts.is_charted(self.captain.id, system_id)
            if known and self._can_mend(system := r.charted(system_id)):
                wait = (1 + hops) * LEG if hops else 2 * self._local_seconds()
                price = TOW_PER_TON_HOP * r.spec.hull_tons * hops
                yield self._help(Help.TOW, price, wait, system.name, system.id, further=further)
                return

    def _can_mend(self, system: Entry) -> bool:
        if system.port is None or not system.port.repair_shop:
            return False
        return atlas.system(system.id).profile.tech_level >= fitting(self.ship).tech_level

    def _last_resorts(self) -> Iterator[Exit]:
        ship, r = self.ship, self.r
        if assistance.covered_until(self.captain, r.now):
            damaged = isinstance(self.trouble, damage.Disabled)
            for system in charts.chart_of(self.captain.id).nearest_first(r.position):
                suits = self._can_mend(system) if damaged else system.sells_fuel
                if suits and not (r.docked and system.id == r.system_id):
                    call = AwaitHelp(Help.ASSISTANCE, 0, 7 * WEEK // 2, system.id)
                    yield Exit(Help.ASSISTANCE, 0, call.seconds, system.name, steps=_and_dock(call))
                    break
        home = r.charted(self.captain.home_id)
        price = STORES_FACTOR * abandonment.outfit_price(ship) + abandonment.wreckage_price(ship)
        call = AwaitHelp(Help.ABANDON, CALL_OUT + price, RETURN, home.id)
        yield Exit(Help.ABANDON, call.price + self._fee(), RETURN, home.name, steps=(call,))

    def _help(
        self,
        help: Help,
        price: Credits,
        wait: Seconds,
        subject: str = "",
        destination_id: int | None = None,
        duties: tuple[str, ...] = (),
        further: Seconds = 0,
    ) -> Exit:
        price += CALL_OUT * ceil_div(wait, WEEK)
        berth_id = self.r.system_id if self.r.docked else None
        call = AwaitHelp(help, price, wait, destination_id or berth_id, duties)
        return Exit(help, price + self._fee(), wait, subject, further, _and_dock(call))

    def _fee(self) -> Credits:
        return berth.berthing_due(self.ship, self.r.now) if self.r.docked else 0

    def _time_to_come(self, service: str) -> Seconds | None:
        """From a port with some service: this system's, or a neighbour's, out and back."""
        r = self.r
        if r.system_id is None:
            return None
        if getattr(r.here.port, service):
            return self._local_seconds()
        near = charts.chart_of(self.captain.id).near(r.position, LANE_PARSECS)
        served = any(system.port and getattr(system.port, service) for system, _ in near)
        return 2 * LEG if served else None

    def _local_seconds(self) -> Seconds:
        r = self.r
        port = ephemeris(atlas.system(r.here.id)).motion("", r.now).position
        flight = travel_seconds(math.dist(port, r.motion.position), _HELP_THRUST)
        return min(max(flight, DAY), WEEK)


def _and_dock(call: AwaitHelp) -> tuple[Step, ...]:
    berth_id = call.destination_id
    return (call, Dock(berth_id), Deliver(berth_id)) if berth_id else (call,)


def take(universe: Universe, ship: Ship, way: Exit) -> None:
    """Call for help, or have this port's charges deferred."""
    if isinstance(way.way, Help):
        return pilot.file_plan(universe, ship, [(Succour(way.way), way.steps)])
    port, plan = berth.docked_at(ship).name, FlightPlan.get_by_id(ship.id)
    debts.cover(universe, ship, way.price, port)
    before = journal.funds_for(ship).available(Kind.BERTHING)
    for step in way.steps:
        step.begin(universe, ship, plan)
    # The rest is the berth, up to the hour of leaving.
    fee = way.price - (before - journal.funds_for(ship).available(Kind.BERTHING))
    journal.pay(universe, ship, Charge(Kind.BERTHING, fee), port)
    ship.berth_paid += fee
    return None
