"""The ways out of a dead end, and which to advise. All of these are house rules."""

import enum
import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import count
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from models.encounters import LossReport
from models.money import TransactionKind
from models.people import Captain, Person, PersonPlace, ServiceTerms, people_aboard
from models.ships import FlightPlan, PaymentStatus, Peril, Phase, Ship
from sim.advice import rescue_prices, stranding
from sim.charting import known
from sim.core.facts import Refusal
from sim.core.resolution import success_chance
from sim.core.units import DAY, WEEK, Credits, Seconds
from sim.core.universe import Universe
from sim.crew import hiring, roster
from sim.estate import abandonment, assistance, fleet, mortgage, succession
from sim.flight.stations import PORT
from sim.flight_plans import pilot
from sim.flight_plans.items import RescueItem, Stop
from sim.flight_plans.planning import Planner, RouteOptions
from sim.flight_plans.port_steps import BuyFuel, BuyProvisions, Deliver, Dock, Undock
from sim.flight_plans.projection import ProjectedShip
from sim.flight_plans.quote import PlanQuoter
from sim.flight_plans.rescue_steps import AwaitHelp, Help, tender_food
from sim.flight_plans.step import Step
from sim.law import enforcement
from sim.money import debts, journal
from sim.money.journal import Charge, InsufficientFunds
from sim.people.duty import DutyUncovered, Exhausted
from sim.people.health import is_conscious
from sim.ships import berth, damage, stores
from sim.worlds import atlas
from sim.worlds.charts import ChartedSystem
from sim.yards import jobs, overhaul, repair

LONGEST_ADVISED: Seconds = 25 * DAY
"""A real day at the standard clock rate, less three game days for fresh mishaps."""
SURE = 0.999
"""Field recovery is judged by the time in which it is this likely to be over."""
NEVER: Seconds = 10**9


class RescueAction(enum.StrEnum):
    """Ways out that are ordinary commands. The others are `Help`, and `DEFER`."""

    WAIT = "wait"
    REST = "rest"
    """Waiting for a set time."""
    RECOVER = "recover"
    """Waiting a day at a time, since the ship may fly before every hit is mended."""
    GO = "go"
    REPAIR = "repair"
    REPLACE = "replace"
    ASSIGN = "assign"
    HIRE = "hire"
    RECALL = "recall"
    SUCCEED = "succeed"
    END_LAYUP = "end_layup"
    RESPOND = "respond"
    FIGHT = "fight"
    REPORT = "report"
    SETTLE = "settle"
    PAY = "pay"
    BANKRUPTCY = "bankruptcy"
    DEFER = "defer"


class RescueOption(Struct, frozen=True):
    way: RescueAction | Help
    price: Credits = 0
    wait: Seconds = 0
    subject: str = ""
    """The system, installation or person that it concerns."""
    further: Seconds = 0
    """How much longer it could be, after the wait, until the ship can fly."""
    duties: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    lien: Credits = 0
    """What it adds to the ship's, beyond the price."""

    @property
    def longest(self) -> Seconds:
        return self.wait + self.further


class RescueAdvice(Struct, frozen=True):
    trouble: Refusal | None
    exits: list[RescueOption]
    """The advised one first."""


_PERILS = {
    Peril.ENCOUNTER: RescueAction.RESPOND,
    Peril.COMBAT: RescueAction.FIGHT,
    Peril.LOST: RescueAction.REPORT,
}


def assess(universe: Universe, ship: Ship) -> RescueAdvice:
    plan, captain = FlightPlan.get_by_id(ship.id), Captain.get_by_id(ship.captain_id)
    if ship.peril is Peril.LOST and (report := LossReport.get_by_id(captain.id)).acknowledged:
        return RescueAdvice(
            None, [RescueOption(RescueAction.WAIT, wait=report.recovers - universe.now)]
        )
    if ship.peril is not Peril.NONE:
        return RescueAdvice(None, [RescueOption(_PERILS[ship.peril])])
    if captain.laid_up_at is not None:
        return RescueAdvice(None, [RescueOption(RescueAction.END_LAYUP)])
    if plan.due:
        return RescueAdvice(
            None, [RescueOption(RescueAction.WAIT, wait=(plan.arrival or plan.due) - universe.now)]
        )
    try:
        if ship.phase is Phase.DOCKED:
            enforcement.check_free(ship, universe.now)
    except enforcement.Detained as held:
        return RescueAdvice(
            held,
            [
                RescueOption(RescueAction.SETTLE),
                RescueOption(RescueAction.WAIT, wait=held.ready_at - universe.now),
            ],
        )
    except enforcement.Impounded as held:
        return RescueAdvice(held, list(_out_of_default(universe, ship, captain)))
    trouble: Refusal | None = None
    exits: list[RescueOption] = []
    try:
        trial = stranding.trial(ship, universe.now)
    except Refusal as refusal:
        trouble, exits = refusal, list(_RescueOptions(universe, ship).out_of(refusal))
        exits.sort(key=lambda each: each.longest > LONGEST_ADVISED)
    else:
        if not (trial.start.docked and trial.start.port.sells_fuel):
            trouble = stranding.NoFuelHere() if trial.start.docked else stranding.InOpenSpace()
            exits = [
                RescueOption(RescueAction.GO, 0, trial.arrives - universe.now, trial.end.here.name)
            ]
    if ship.lapse is PaymentStatus.DEFAULT:
        trouble = trouble or stranding.LienInDefault()
        exits += _out_of_default(universe, ship, captain)
    return RescueAdvice(trouble, exits)


def _out_of_default(universe: Universe, ship: Ship, captain: Captain) -> Iterator[RescueOption]:
    if mortgage.can_pay(ship):
        yield RescueOption(RescueAction.PAY, mortgage.installment_total(ship))
    with suppress(Refusal):
        succession.quote_bankruptcy(universe, captain, "")
        yield RescueOption(RescueAction.BANKRUPTCY)


class _RescueOptions:
    """Each method gives the cheapest first."""

    def __init__(self, universe: Universe, ship: Ship) -> None:
        self.universe, self.ship, self.now = universe, ship, universe.now
        self.projected = ProjectedShip(ship, universe.now)
        self.captain = Captain.get_by_id(ship.captain_id)
        self.grounding = stranding.grounding(ship, ship.hits)

    def out_of(self, trouble: Refusal) -> Iterable[RescueOption]:
        match trouble:
            case fleet.CaptainDead():
                return [RescueOption(RescueAction.SUCCEED)]
            case fleet.CaptainAshore():
                return [self._recall()]
            case jobs.WorkInHand():
                return [RescueOption(RescueAction.WAIT, wait=trouble.ready_at - self.now)]
            case Exhausted():
                return [RescueOption(RescueAction.REST, wait=trouble.ready_at - self.now)]
            case DutyUncovered():
                return self._or_last_resorts(list(self._crew()))
            case InsufficientFunds():
                return self._defer_leg()
        return self._or_last_resorts(self._for_the_ship)

    def _or_last_resorts(self, exits: list[RescueOption]) -> Iterator[RescueOption]:
        yield from exits
        if all(each.longest > rescue_prices.RETURN for each in exits):
            yield from self._assistance()
            yield self._abandon()
        elif self.grounding or any(each.way is Help.TENDER for each in exits):
            yield from self._assistance()

    def _recall(self) -> RescueOption:
        own = Person.get_by_id(self.captain.person_id)
        if own.place is PersonPlace.SURGERY and own.booked_until:
            return RescueOption(RescueAction.REST, wait=own.booked_until - self.now)
        return RescueOption(RescueAction.RECALL, subject=_who(own))

    def _defer_leg(self) -> Iterable[RescueOption]:
        """What the next leg needs from this port, less the tape."""
        planner = Planner(self.ship, self.now, RouteOptions(tapes=False)).regardless_of_cash()
        try:
            quote = PlanQuoter(planner.present, stranding.first_leg(planner), amends=False).quote()
            stranding.check_way_home(planner)
        except Refusal as next_trouble:
            return self.out_of(next_trouble)
        owed = [q for q in quote.steps if isinstance(q.step, (BuyFuel, BuyProvisions, Undock))]
        price = sum(charge.amount_credits for q in owed for charge in q.charges)
        steps = tuple(q.step for q in owed if not isinstance(q.step, Undock))
        return [RescueOption(RescueAction.DEFER, price, steps=steps)]

    def _crew(self) -> Iterator[RescueOption]:
        """Someone skilled who is idle, or relief crew, or whoever is left."""
        ship, lacking = self.ship, stranding.unfilled_duties(self.ship)
        skill, further = hiring.SPECIALTIES[lacking[0]], self._until_sound
        awake = (person for person in people_aboard(ship.id) if is_conscious(person))
        hand = max(awake, key=lambda p: (p.skills.get(skill, -3), -len(p.duties)), default=None)
        if hand and skill in hand.skills and not hand.duties:
            yield RescueOption(RescueAction.ASSIGN, 0, 0, _who(hand), further, (lacking[0],))
            return
        relief = tuple(lacking[: roster.free_places(ship)])
        if relief and (
            wait := rescue_prices.time_to_come(self.projected, lambda port: port.personnel)
        ):
            again = wait if len(relief) < len(lacking) else 0  # for those there is no room for
            yield replace(self._help(Help.RELIEF, 0, wait, duties=relief), further=further + again)
        elif not hand and self.projected.docked and self.projected.port.personnel:
            # The unconscious fill every place. They will wake, or die, within days.
            yield RescueOption(RescueAction.REST, wait=DAY, further=further)
        if hand:
            yield RescueOption(
                RescueAction.ASSIGN, 0, 0, _who(hand), further, (*hand.duties, lacking[0])
            )
        if relief and self.projected.docked and self.projected.port.personnel:
            yield RescueOption(RescueAction.HIRE, further=further)

    @cached_property
    def _until_sound(self) -> Seconds:
        """What would be left to wait for, once there is a crew."""
        if not self.grounding and self._flies_after(0):
            return 0
        times = (each.longest for each in self._for_the_ship)
        return next((time for time in times if time <= LONGEST_ADVISED), NEVER)

    @cached_property
    def _for_the_ship(self) -> list[RescueOption]:
        """Mending and stores, and only such as would let it fly home."""
        exits = [*self._mend_here(), *self._reach_a_shop()] if self.grounding else []
        if not self.grounding and (tender := self._tender()) and self._flies_after(0, True):
            exits.append(tender)
        return exits

    def _flies_after(self, mending: Seconds, restocked: bool = False) -> bool:
        projected, ship = self.projected, self.ship
        changes: dict[str, Any] = {"hits": _without(ship.hits, self.grounding)}
        food = projected.provisions
        if restocked:
            food += tender_food(ship, self.now)
            changes |= {"refined": projected.tank.refined + projected.tank.room, "provisions": food}
        if food < mending // DAY * ship.mouths and not projected.docked:
            return False
        return stranding.would_fly(stranding.supposing(ship, self.now, mending, **changes))

    def _tender(self) -> RescueOption | None:
        projected = self.projected
        if (projected.docked and projected.port.sells_fuel) or "fuel" in self.grounding:
            return None
        if not (wait := rescue_prices.time_to_come(projected, lambda port: port.sells_fuel)):
            return None
        goods = stores.fuel_price(stores.Grade.REFINED, projected.tank.room)
        goods += stores.provisions_value(projected.spec, tender_food(self.ship, projected.now))
        return self._help(Help.TENDER, rescue_prices.STORES_FACTOR * goods, wait)

    def _mend_here(self) -> Iterator[RescueOption]:
        if not (work := self._at_this_yard() or self._field_recovery()):
            return
        if self._flies_after(work.wait):
            yield self._on_credit(work)
        elif (tender := self._tender()) and self._flies_after(work.wait, restocked=True):
            yield replace(tender, further=work.longest)

    def _at_this_yard(self) -> RescueOption | None:
        ship, job = self.ship, jobs.job_of(self.ship)
        if not repair.has_shop(ship) or (seconds := self._yard_seconds()) is None:
            return None
        if job:
            return RescueOption(
                RescueAction.WAIT, wait=job.ends - self.now, further=self._replacing[1]
            )
        for name in self._destroyed:
            with suppress(Refusal):
                quote = overhaul.quote_replacement(ship, self.now, overhaul.Replacement(name, True))
                wait = quote.weeks * WEEK
                return RescueOption(
                    RescueAction.REPLACE, quote.price + quote.berthing, wait, name, seconds - wait
                )
            return None
        return RescueOption(RescueAction.REPAIR, self._fee(), seconds)

    @property
    def _destroyed(self) -> list[str]:
        return [name for name in self.grounding if name not in damage.repairable(self.ship.hits)]

    @cached_property
    def _replacing(self) -> tuple[Credits, Seconds]:
        parts = (overhaul.component_of(self.ship, name) for name in self._destroyed)
        terms = [overhaul.replacement_terms(part, reconditioned=True) for part in parts]
        return sum(price for price, _ in terms), sum(weeks for _, weeks in terms) * WEEK

    def _yard_seconds(self, spent: Credits = 0) -> Seconds | None:
        """For all that grounds the ship, unless its parts cannot be paid for."""
        price, seconds = self._replacing
        if price and not self.projected.funds.covers(Charge(TransactionKind.YARD, price + spent)):
            return None
        if len(self._destroyed) < len(self.grounding):
            seconds += sum(damage.repairable(self.ship.hits).values()) * DAY
        return seconds

    def _field_recovery(self) -> RescueOption | None:
        if self._destroyed:
            return None
        try:
            chance = success_chance(repair.next_attempt(self.universe, self.ship)[1].dm)
        except Refusal:
            return None
        hits, needed = dict(self.ship.hits), 0
        while stranding.grounding(self.ship, hits):
            name, needed = repair.recovery_order(hits)[0], needed + 1
            hits = _without(hits, [name]) | ({name: hits[name] - 1} if hits[name] > 1 else {})
        if not chance:
            return None
        usual, longest = round(needed / chance) * DAY, _days_to_succeed(needed, chance) * DAY
        if jobs.job_of(self.ship):
            return RescueOption(RescueAction.RECOVER, wait=usual, further=longest - usual)
        return RescueOption(RescueAction.REPAIR, wait=usual, further=longest - usual)

    def _on_credit(self, work: RescueOption) -> RescueOption:
        """A shop wants the berth paid first, and the captain must eat while it works."""
        projected = self.projected
        if not projected.docked or work.way is RescueAction.REPLACE:
            return work
        food = 0
        if projected.port.chandlery and projected.provisions < work.longest // DAY:
            food = projected.spec.monthly_provisions_credits
        if projected.funds.covers(
            Charge(TransactionKind.BERTHING, work.price), Charge(TransactionKind.MEAL, food)
        ):
            return work
        steps = (BuyProvisions(1),) if food else ()
        return RescueOption(
            RescueAction.DEFER, self._fee() + food, further=work.longest, steps=steps
        )

    def _reach_a_shop(self) -> Iterator[RescueOption]:
        projected = self.projected
        if projected.system_id is None or repair.has_shop(self.ship):
            return
        shops = (
            found for found in rescue_prices.in_towing_range(projected) if self._can_mend(found[0])
        )
        shop, hops = next(shops, (None, 0))
        if shop is None:
            return
        wait, price = rescue_prices.tow(projected, hops)
        tow = self._help(Help.TOW, price, wait, shop)
        there: dict[str, Any] = {
            "system_id": shop.id,
            "position": shop.position_pc,
            "station": PORT,
        }
        hits = _without(self.ship.hits, self.grounding)
        docked = stranding.supposing(
            self.ship, projected.now, hits=hits, phase=Phase.DOCKED, **there
        )
        if (further := self._yard_seconds()) is None or not stranding.would_fly(docked):
            return
        if not hops:
            with suppress(Refusal):
                flight = (
                    stranding.supposing(self.ship, projected.now).quote([Stop(PORT)]).arrives
                    - projected.now
                )
                # A hungry crew is better off under tow.
                fed = projected.provisions >= projected.souls * (flight // DAY)
                yield RescueOption(RescueAction.GO, 0, flight, shop.name, further if fed else NEVER)
        if self._yard_seconds(tow.price) is not None:
            yield replace(tow, further=further)

    def _can_mend(self, system: ChartedSystem) -> bool:
        if system.port is None or not system.port.repair_shop:
            return False
        return atlas.system(system.id).profile.tech_level >= self.projected.spec.tech_level

    def _assistance(self) -> Iterator[RescueOption]:
        projected = self.projected
        if not assistance.covered_until(self.captain, projected.now):
            return
        systems = known.chart_of(self.captain.id, projected.began).by_distance(projected.position)
        port = next((s for s, _ in systems if self._suits(s)), None)
        if port and not (projected.docked and port.id == projected.system_id):
            call = AwaitHelp(Help.ASSISTANCE, 0, 7 * WEEK // 2, port.id)
            yield RescueOption(
                call.help, self._fee(), call.seconds, port.name, NEVER, steps=_docking(call)
            )

    def _suits(self, system: ChartedSystem) -> bool:
        return self._can_mend(system) if self.grounding else system.sells_fuel

    def _abandon(self) -> RescueOption:
        ship, home = self.ship, self.projected.charted(self.captain.home_id)
        price = rescue_prices.CALL_OUT + rescue_prices.STORES_FACTOR * abandonment.outfit_price(
            ship
        )
        parts, lien = abandonment.parts_terms(ship, price + self._fee())
        call = AwaitHelp(Help.ABANDON, price + parts, rescue_prices.RETURN, home.id, lien=lien)
        total = call.price + self._fee()
        return RescueOption(call.help, total, call.seconds, home.name, steps=(call,), lien=lien)

    def _help(
        self,
        help: Help,
        price: Credits,
        wait: Seconds,
        to: ChartedSystem | None = None,
        duties: tuple[str, ...] = (),
    ) -> RescueOption:
        price += rescue_prices.call_out(wait)
        berth_id = to.id if to else self.projected.system_id if self.projected.docked else None
        steps = _docking(AwaitHelp(help, price, wait, berth_id, duties))
        return RescueOption(
            help, price + self._fee(), wait, to.name if to else "", 0, duties, steps
        )

    def _fee(self) -> Credits:
        return berth.berthing_due(self.ship, self.now) if self.projected.docked else 0


def _who(person: Person) -> str:
    return "captain" if person.terms is ServiceTerms.CAPTAIN else str(person.number)


def _without(hits: Mapping[str, int], mended: list[str]) -> dict[str, int]:
    return {name: taken for name, taken in hits.items() if name not in mended}


def _days_to_succeed(times: int, chance: float) -> int:
    def short(days: int) -> float:
        ways = (math.comb(days, n) * chance**n * (1 - chance) ** (days - n) for n in range(times))
        return sum(ways)

    return next(days for days in count(times) if short(days) <= 1 - SURE)


def _docking(call: AwaitHelp) -> tuple[Step, ...]:
    berth_id = call.destination_id
    return (call, Dock(berth_id), Deliver(berth_id)) if berth_id else (call,)


def take(universe: Universe, ship: Ship, way: RescueOption) -> None:
    """Call for help, or have this port's charges deferred."""
    if isinstance(way.way, Help):
        return pilot.file_plan(universe, ship, [(RescueItem(way.way), way.steps)])
    port, plan = berth.docked_at(ship).name, FlightPlan.get_by_id(ship.id)
    debts.cover(universe, ship, way.price, port)
    before = journal.funds_for(ship).available(TransactionKind.BERTHING)
    for step in way.steps:
        step.begin(universe, ship, plan)
    # The rest is the berth, up to the hour of leaving.
    fee = way.price - (before - journal.funds_for(ship).available(TransactionKind.BERTHING))
    journal.pay(universe, ship, Charge(TransactionKind.BERTHING, fee), port)
    ship.berth_paid += fee
    return None
