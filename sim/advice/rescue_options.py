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
from models.money import Kind
from models.people import Captain, Person, Place, Terms, people_aboard
from models.ships import FlightPlan, Lapse, Peril, Phase, Ship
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
from sim.flight_plans.items import Stop, Succour
from sim.flight_plans.planning import Planner, Wishes
from sim.flight_plans.port_steps import BuyFuel, BuyProvisions, Deliver, Dock, Undock
from sim.flight_plans.projection import Reckoning
from sim.flight_plans.quote import Voyage
from sim.flight_plans.rescue_steps import AwaitHelp, Help, tender_food
from sim.flight_plans.step import Step
from sim.law import enforcement
from sim.money import debts, journal
from sim.money.journal import Charge, InsufficientFunds
from sim.people.duty import DutyUncovered, Exhausted
from sim.people.health import is_conscious
from sim.ships import berth, damage, stores
from sim.worlds import atlas
from sim.worlds.charts import Entry
from sim.yards import jobs, overhaul, repair

LONGEST_ADVISED: Seconds = 25 * DAY
"""A real day at the standard clock rate, less three game days for fresh mishaps."""
SURE = 0.999
"""Field recovery is judged by the time in which it is this likely to be over."""
NEVER: Seconds = 10**9


class Way(enum.StrEnum):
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


class Exit(Struct, frozen=True):
    way: Way | Help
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


class Plight(Struct, frozen=True):
    trouble: Refusal | None
    exits: list[Exit]
    """The advised one first."""


_PERILS = {Peril.ENCOUNTER: Way.RESPOND, Peril.COMBAT: Way.FIGHT, Peril.LOST: Way.REPORT}


def assess(universe: Universe, ship: Ship) -> Plight:
    plan, captain = FlightPlan.get_by_id(ship.id), Captain.get_by_id(ship.captain_id)
    if ship.peril is Peril.LOST and (report := LossReport.get_by_id(captain.id)).acknowledged:
        return Plight(None, [Exit(Way.WAIT, wait=report.recovers - universe.now)])
    if ship.peril is not Peril.NONE:
        return Plight(None, [Exit(_PERILS[ship.peril])])
    if captain.laid_up_at is not None:
        return Plight(None, [Exit(Way.END_LAYUP)])
    if plan.due:
        return Plight(None, [Exit(Way.WAIT, wait=(plan.arrival or plan.due) - universe.now)])
    try:
        if ship.phase is Phase.DOCKED:
            enforcement.check_free(ship, universe.now)
    except enforcement.Detained as held:
        return Plight(held, [Exit(Way.SETTLE), Exit(Way.WAIT, wait=held.ready_at - universe.now)])
    except enforcement.Impounded as held:
        return Plight(held, list(_out_of_default(universe, ship, captain)))
    trouble: Refusal | None = None
    exits: list[Exit] = []
    try:
        trial = stranding.trial(ship, universe.now)
    except Refusal as refusal:
        trouble, exits = refusal, list(_Exits(universe, ship).out_of(refusal))
        exits.sort(key=lambda each: each.longest > LONGEST_ADVISED)
    else:
        if not (trial.start.docked and trial.start.port.sells_fuel):
            trouble = stranding.NoFuelHere() if trial.start.docked else stranding.InOpenSpace()
            exits = [Exit(Way.GO, 0, trial.arrives - universe.now, trial.end.here.name)]
    if ship.lapse is Lapse.DEFAULT:
        trouble = trouble or stranding.LienInDefault()
        exits += _out_of_default(universe, ship, captain)
    return Plight(trouble, exits)


def _out_of_default(universe: Universe, ship: Ship, captain: Captain) -> Iterator[Exit]:
    if mortgage.can_pay(ship):
        yield Exit(Way.PAY, mortgage.installment_total(ship))
    with suppress(Refusal):
        succession.quote_bankruptcy(universe, captain, "")
        yield Exit(Way.BANKRUPTCY)


class _Exits:
    """Each method gives the cheapest first."""

    def __init__(self, universe: Universe, ship: Ship) -> None:
        self.universe, self.ship, self.now = universe, ship, universe.now
        self.r = Reckoning(ship, universe.now)
        self.captain = Captain.get_by_id(ship.captain_id)
        self.grounding = stranding.grounding(ship, ship.hits)

    def out_of(self, trouble: Refusal) -> Iterable[Exit]:
        match trouble:
            case fleet.CaptainDead():
                return [Exit(Way.SUCCEED)]
            case fleet.CaptainAshore():
                return [self._recall()]
            case jobs.WorkInHand():
                return [Exit(Way.WAIT, wait=trouble.ready_at - self.now)]
            case Exhausted():
                return [Exit(Way.REST, wait=trouble.ready_at - self.now)]
            case DutyUncovered():
                return self._or_last_resorts(list(self._crew()))
            case InsufficientFunds():
                return self._defer_leg()
        return self._or_last_resorts(self._for_the_ship)

    def _or_last_resorts(self, exits: list[Exit]) -> Iterator[Exit]:
        yield from exits
        if all(each.longest > rescue_prices.RETURN for each in exits):
            yield from self._assistance()
            yield self._abandon()
        elif self.grounding or any(each.way is Help.TENDER for each in exits):
            yield from self._assistance()

    def _recall(self) -> Exit:
        own = Person.get_by_id(self.captain.person_id)
        if own.place is Place.SURGERY and own.booked_until:
            return Exit(Way.REST, wait=own.booked_until - self.now)
        return Exit(Way.RECALL, subject=_who(own))

    def _defer_leg(self) -> Iterable[Exit]:
        """What the next leg needs from this port, less the tape."""
        planner = Planner(self.ship, self.now, Wishes(tapes=False)).regardless_of_cash()
        try:
            quote = Voyage(planner.present, stranding.first_leg(planner), amends=False).quote()
            stranding.check_way_home(planner)
        except Refusal as next_trouble:
            return self.out_of(next_trouble)
        owed = [q for q in quote.steps if isinstance(q.step, (BuyFuel, BuyProvisions, Undock))]
        price = sum(charge.amount_credits for q in owed for charge in q.charges)
        steps = tuple(q.step for q in owed if not isinstance(q.step, Undock))
        return [Exit(Way.DEFER, price, steps=steps)]

    def _crew(self) -> Iterator[Exit]:
        """Someone skilled who is idle, or relief crew, or whoever is left."""
        ship, lacking = self.ship, stranding.unfilled_duties(self.ship)
        skill, further = hiring.SPECIALTIES[lacking[0]], self._until_sound
        awake = (person for person in people_aboard(ship.id) if is_conscious(person))
        hand = max(awake, key=lambda p: (p.skills.get(skill, -3), -len(p.duties)), default=None)
        if hand and skill in hand.skills and not hand.duties:
            yield Exit(Way.ASSIGN, 0, 0, _who(hand), further, (lacking[0],))
            return
        relief = tuple(lacking[: roster.free_places(ship)])
        if relief and (wait := rescue_prices.time_to_come(self.r, lambda port: port.personnel)):
            again = wait if len(relief) < len(lacking) else 0  # for those there is no room for
            yield replace(self._help(Help.RELIEF, 0, wait, duties=relief), further=further + again)
        elif not hand and self.r.docked and self.r.port.personnel:
            # The unconscious fill every place. They will wake, or die, within days.
            yield Exit(Way.REST, wait=DAY, further=further)
        if hand:
            yield Exit(Way.ASSIGN, 0, 0, _who(hand), further, (*hand.duties, lacking[0]))
        if relief and self.r.docked and self.r.port.personnel:
            yield Exit(Way.HIRE, further=further)

    @cached_property
    def _until_sound(self) -> Seconds:
        """What would be left to wait for, once there is a crew."""
        if not self.grounding and self._flies_after(0):
            return 0
        times = (each.longest for each in self._for_the_ship)
        return next((time for time in times if time <= LONGEST_ADVISED), NEVER)

    @cached_property
    def _for_the_ship(self) -> list[Exit]:
        """Mending and stores, and only such as would let it fly home."""
        exits = [*self._mend_here(), *self._reach_a_shop()] if self.grounding else []
        if not self.grounding and (tender := self._tender()) and self._flies_after(0, True):
            exits.append(tender)
        return exits

    def _flies_after(self, mending: Seconds, restocked: bool = False) -> bool:
        r, ship = self.r, self.ship
        changes: dict[str, Any] = {"hits": _without(ship.hits, self.grounding)}
        food = r.provisions
        if restocked:
            food += tender_food(ship, self.now)
            changes |= {"refined": r.tank.refined + r.tank.room, "provisions": food}
        if food < mending // DAY * ship.mouths and not r.docked:
            return False
        return stranding.would_fly(stranding.supposing(ship, self.now, mending, **changes))

    def _tender(self) -> Exit | None:
        r = self.r
        if (r.docked and r.port.sells_fuel) or "fuel" in self.grounding:
            return None
        if not (wait := rescue_prices.time_to_come(r, lambda port: port.sells_fuel)):
            return None
        goods = stores.fuel_price(stores.Grade.REFINED, r.tank.room)
        goods += stores.provisions_value(r.spec, tender_food(self.ship, r.now))
        return self._help(Help.TENDER, rescue_prices.STORES_FACTOR * goods, wait)

    def _mend_here(self) -> Iterator[Exit]:
        if not (work := self._at_this_yard() or self._field_recovery()):
            return
        if self._flies_after(work.wait):
            yield self._on_credit(work)
        elif (tender := self._tender()) and self._flies_after(work.wait, restocked=True):
            yield replace(tender, further=work.longest)

    def _at_this_yard(self) -> Exit | None:
        ship, job = self.ship, jobs.job_of(self.ship)
        if not repair.has_shop(ship) or (seconds := self._yard_seconds()) is None:
            return None
        if job:
            return Exit(Way.WAIT, wait=job.ends - self.now, further=self._replacing[1])
        for name in self._destroyed:
            with suppress(Refusal):
                quote = overhaul.quote_replacement(ship, self.now, overhaul.Replacement(name, True))
                wait = quote.weeks * WEEK
                return Exit(Way.REPLACE, quote.price + quote.berthing, wait, name, seconds - wait)
            return None
        return Exit(Way.REPAIR, self._fee(), seconds)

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
        if price and not self.r.funds.covers(Charge(Kind.YARD, price + spent)):
            return None
        if len(self._destroyed) < len(self.grounding):
            seconds += sum(damage.repairable(self.ship.hits).values()) * DAY
        return seconds

    def _field_recovery(self) -> Exit | None:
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
            return Exit(Way.RECOVER, wait=usual, further=longest - usual)
        return Exit(Way.REPAIR, wait=usual, further=longest - usual)

    def _on_credit(self, work: Exit) -> Exit:
        """A shop wants the berth paid first, and the captain must eat while it works."""
        r = self.r
        if not r.docked or work.way is Way.REPLACE:
            return work
        food = 0
        if r.port.chandlery and r.provisions < work.longest // DAY:
            food = r.spec.monthly_provisions_credits
        if r.funds.covers(Charge(Kind.BERTHING, work.price), Charge(Kind.MEAL, food)):
            return work
        steps = (BuyProvisions(1),) if food else ()
        return Exit(Way.DEFER, self._fee() + food, further=work.longest, steps=steps)

    def _reach_a_shop(self) -> Iterator[Exit]:
        r = self.r
        if r.system_id is None or repair.has_shop(self.ship):
            return
        shops = (found for found in rescue_prices.in_towing_range(r) if self._can_mend(found[0]))
        shop, hops = next(shops, (None, 0))
        if shop is None:
            return
        wait, price = rescue_prices.tow(r, hops)
        tow = self._help(Help.TOW, price, wait, shop)
        there: dict[str, Any] = {
            "system_id": shop.id,
            "position": shop.position_pc,
            "station": PORT,
        }
        hits = _without(self.ship.hits, self.grounding)
        docked = stranding.supposing(self.ship, r.now, hits=hits, phase=Phase.DOCKED, **there)
        if (further := self._yard_seconds()) is None or not stranding.would_fly(docked):
            return
        if not hops:
            with suppress(Refusal):
                flight = stranding.supposing(self.ship, r.now).quote([Stop(PORT)]).arrives - r.now
                # A hungry crew is better off under tow.
                fed = r.provisions >= r.souls * (flight // DAY)
                yield Exit(Way.GO, 0, flight, shop.name, further if fed else NEVER)
        if self._yard_seconds(tow.price) is not None:
            yield replace(tow, further=further)

    def _can_mend(self, system: Entry) -> bool:
        if system.port is None or not system.port.repair_shop:
            return False
        return atlas.system(system.id).profile.tech_level >= self.r.spec.tech_level

    def _assistance(self) -> Iterator[Exit]:
        r = self.r
        if not assistance.covered_until(self.captain, r.now):
            return
        systems = known.chart_of(self.captain.id, r.began).by_distance(r.position)
        port = next((s for s, _ in systems if self._suits(s)), None)
        if port and not (r.docked and port.id == r.system_id):
            call = AwaitHelp(Help.ASSISTANCE, 0, 7 * WEEK // 2, port.id)
            yield Exit(call.help, self._fee(), call.seconds, port.name, NEVER, steps=_docking(call))

    def _suits(self, system: Entry) -> bool:
        return self._can_mend(system) if self.grounding else system.sells_fuel

    def _abandon(self) -> Exit:
        ship, home = self.ship, self.r.charted(self.captain.home_id)
        price = rescue_prices.CALL_OUT + rescue_prices.STORES_FACTOR * abandonment.outfit_price(
            ship
        )
        parts, lien = abandonment.parts_terms(ship, price + self._fee())
        call = AwaitHelp(Help.ABANDON, price + parts, rescue_prices.RETURN, home.id, lien=lien)
        total = call.price + self._fee()
        return Exit(call.help, total, call.seconds, home.name, steps=(call,), lien=lien)

    def _help(
        self,
        help: Help,
        price: Credits,
        wait: Seconds,
        to: Entry | None = None,
        duties: tuple[str, ...] = (),
    ) -> Exit:
        price += rescue_prices.call_out(wait)
        berth_id = to.id if to else self.r.system_id if self.r.docked else None
        steps = _docking(AwaitHelp(help, price, wait, berth_id, duties))
        return Exit(help, price + self._fee(), wait, to.name if to else "", 0, duties, steps)

    def _fee(self) -> Credits:
        return berth.berthing_due(self.ship, self.now) if self.r.docked else 0


def _who(person: Person) -> str:
    return "captain" if person.terms is Terms.CAPTAIN else str(person.number)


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
