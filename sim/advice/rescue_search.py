"""Finding and pricing the ways out of a stranded ship's trouble. All are house rules."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import count
from typing import Any

from msgspec.structs import replace

from models.money import TransactionKind
from models.people import Captain, Person, PersonPlace, ServiceTerms, people_aboard
from models.ships import Phase, Ship
from sim.advice import rescue_prices, stranding
from sim.advice.rescue_actions import RescueAction, RescueOption
from sim.charting import known
from sim.core.facts import Refusal
from sim.core.resolution import success_chance
from sim.core.units import DAY, WEEK, Credits, Seconds
from sim.core.universe import Universe
from sim.crew import complement, hiring, roster
from sim.estate import abandonment, assistance, fleet
from sim.flight.stations import PORT
from sim.flight_plans.items import Stop
from sim.flight_plans.planning import Planner, RouteOptions
from sim.flight_plans.port_steps import BuyFuel, BuyProvisions, Deliver, Dock, Undock
from sim.flight_plans.projection import ProjectedShip
from sim.flight_plans.quote import PlanQuoter
from sim.flight_plans.rescue_steps import AwaitHelp, Help, tender_food
from sim.flight_plans.step import Step
from sim.money.journal import Charge, InsufficientFunds
from sim.people.duty import DutyUncovered, Exhausted
from sim.people.health import is_conscious, members_up
from sim.ships import berth, damage, stores
from sim.worlds import atlas
from sim.worlds.charts import ChartedSystem
from sim.yards import jobs, overhaul, repair

LONGEST_ADVISED: Seconds = 25 * DAY
"""The longest wait to advise: a real day at the usual clock, less three game days for mishaps."""
SURE = 0.999
"""The chance of being finished that sets the longest time quoted for field recovery."""
NEVER: Seconds = 10**9
"""A wait that stands for a way out that is not known to get the ship flying."""


class RescueSearch:
    """A search for the ways out of one ship's trouble. Each method gives the cheapest first."""

    def __init__(self, universe: Universe, ship: Ship) -> None:
        self.universe, self.ship, self.now = universe, ship, universe.now
        self.projected = ProjectedShip(ship, universe.now)
        self.captain = Captain.get_by_id(ship.captain_id)
        self.disabled = stranding.disabled_installations(ship, ship.hits)

    def out_of(self, trouble: Refusal) -> Iterable[RescueOption]:
        """Return the ways out of the trouble that stopped a trial voyage."""
        match trouble:
            case fleet.CaptainDead():
                return [RescueOption(RescueAction.SUCCEED)]
            case fleet.CaptainAshore():
                return [self._recall()]
            case jobs.WorkInHand():
                return [RescueOption(RescueAction.WAIT, wait=trouble.ready_at - self.now)]
            case Exhausted():
                return [RescueOption(RescueAction.REST, wait=trouble.ready_at - self.now)]
            case DutyUncovered() | complement.ShortHanded():
                return self._or_last_resorts(list(self._crew()))
            case InsufficientFunds():
                return self._defer_leg()
        return self._or_last_resorts(self._repairs_and_stores)

    def _or_last_resorts(self, exits: list[RescueOption]) -> Iterator[RescueOption]:
        """Yield these options, then assistance and abandoning the ship if those are needed."""
        yield from exits
        if all(each.longest > rescue_prices.RETURN for each in exits):
            yield from self._assistance()
            yield self._abandon()
        elif self.disabled or any(each.action is Help.TENDER for each in exits):
            yield from self._assistance()

    def _recall(self) -> RescueOption:
        own = Person.get_by_id(self.captain.person_id)
        if own.place is PersonPlace.SURGERY and own.booked_until:
            return RescueOption(RescueAction.REST, wait=own.booked_until - self.now)
        return RescueOption(RescueAction.RECALL, subject=_who(own))

    def _defer_leg(self) -> Iterable[RescueOption]:
        """Return the option to have what the next leg needs, except a tape, on credit.

        If something other than money would also stop the ship, return the ways out of that
        instead.
        """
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
        """Yield ways to fill a position: someone skilled and idle, more people, or anyone awake."""
        ship, empty = self.ship, complement.vacancies_aboard(self.ship)
        hall = self.projected.docked and self.projected.port.personnel
        unfilled = [duty for duty in stranding.unfilled_duties(ship) if duty != "navigator"]
        held_for = complement.departure_vacancies(ship, hall) if self.projected.docked else {}
        duty = next(iter([*unfilled, *held_for]), "navigator")
        skill, further = hiring.SPECIALTIES[duty], self._seconds_until_flyable
        awake = [person for person in people_aboard(ship.id) if is_conscious(person)]

        def fitness(person: Person) -> tuple[int, ...]:
            # Whoever is already on the duty does its tasks, so a stand-in needs no skill.
            level = person.skills.get(skill, -3) if duty in unfilled or not held_for else 0
            spare = set(person.duties).isdisjoint(complement.FLIGHT_DUTIES)
            return level, -len(person.duties), spare, person.skills.get(skill, -3)

        best = max((p for p in awake if duty not in p.duties), key=fitness, default=None)
        stand_in = best and RescueOption(
            action=RescueAction.ASSIGN,
            subject=_who(best),
            further=further,
            duties=(*best.duties, duty),
        )
        if best and stand_in and skill in best.skills and not best.duties:
            yield stand_in
            return
        for team in (person for person in awake if duty in person.duties):
            with suppress(Refusal):
                hiring.quote_reinforcement(self.universe, ship, team)
                yield RescueOption(RescueAction.REINFORCE, subject=_who(team), further=further)
        # Relief crew share the places of the unconscious, of passengers and of anyone ashore.
        room = max(0, self.projected.spec.crew_places - sum(map(members_up, awake)))
        relief = tuple(Counter(empty).elements())[:room]
        if relief and (
            wait := rescue_prices.time_to_come(self.projected, lambda port: port.personnel)
        ):
            call = self._help(Help.RELIEF, price=0, wait=wait, duties=relief)
            yield replace(call, further=further)
        if stand_in:
            yield stand_in
        if hall and roster.free_places(ship):
            yield RescueOption(RescueAction.HIRE, further=further)

    @cached_property
    def _seconds_until_flyable(self) -> Seconds:
        """Return how much longer the ship would need before it could fly, once it has a crew."""
        if not self.disabled and self._flies_after(mending=0):
            return 0
        times = (each.longest for each in self._repairs_and_stores)
        return next((time for time in times if time <= LONGEST_ADVISED), NEVER)

    @cached_property
    def _repairs_and_stores(self) -> list[RescueOption]:
        """Return the repairs and deliveries of stores that would let the ship fly home."""
        exits = [*self._mend_here(), *self._reach_a_shop()] if self.disabled else []
        if (
            not self.disabled
            and (tender := self._tender())
            and self._flies_after(mending=0, restocked=True)
        ):
            exits.append(tender)
        return exits

    def _flies_after(self, mending: Seconds, restocked: bool = False) -> bool:
        """Return whether the ship could fly after repairs that take `mending` seconds.

        With `restocked`, a tender has also filled its tanks and brought food.
        """
        projected, ship = self.projected, self.ship
        changes: dict[str, Any] = {"hits": _without(ship.hits, self.disabled)}
        food = projected.provisions
        if restocked:
            food += tender_food(ship, self.now)
            changes |= {"refined": projected.tank.refined + projected.tank.room, "provisions": food}
        if food < mending // DAY * ship.mouths and not projected.docked:
            return False
        return stranding.would_fly(stranding.what_if_planner(ship, self.now, mending, **changes))

    def _tender(self) -> RescueOption | None:
        projected = self.projected
        if (projected.docked and projected.port.sells_fuel) or "fuel" in self.disabled:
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
                RescueAction.WAIT, wait=job.ends - self.now, further=self._replacement_terms[1]
            )
        for name in self._destroyed:
            with suppress(Refusal):
                quote = overhaul.quote_replacement(
                    ship, self.now, overhaul.Replacement(name, reconditioned=True)
                )
                wait = quote.weeks * WEEK
                return RescueOption(
                    RescueAction.REPLACE,
                    price=quote.price + quote.berthing,
                    wait=wait,
                    subject=name,
                    further=seconds - wait,
                )
            return None
        return RescueOption(RescueAction.REPAIR, self._berth_fee(), seconds)

    @property
    def _destroyed(self) -> list[str]:
        return [name for name in self.disabled if name not in damage.repairable(self.ship.hits)]

    @cached_property
    def _replacement_terms(self) -> tuple[Credits, Seconds]:
        """Return the price and time to replace the destroyed installations that stop the ship."""
        parts = (overhaul.component_of(self.ship, name) for name in self._destroyed)
        terms = [overhaul.replacement_terms(part, reconditioned=True) for part in parts]
        return sum(price for price, _ in terms), sum(weeks for _, weeks in terms) * WEEK

    def _yard_seconds(self, spent: Credits = 0) -> Seconds | None:
        """Return a yard's time to make the ship fit to fly, or None if its parts are unaffordable.

        `spent` is money that must be paid first, such as for a tow.
        """
        price, seconds = self._replacement_terms
        if price and not self.projected.funds.covers(Charge(TransactionKind.YARD, price + spent)):
            return None
        if len(self._destroyed) < len(self.disabled):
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
        while stranding.disabled_installations(self.ship, hits):
            name, needed = repair.recovery_order(hits)[0], needed + 1
            hits = _without(hits, [name]) | ({name: hits[name] - 1} if hits[name] > 1 else {})
        if not chance:
            return None
        usual, longest = round(needed / chance) * DAY, _days_to_succeed(needed, chance) * DAY
        if jobs.job_of(self.ship):
            return RescueOption(RescueAction.RECOVER, wait=usual, further=longest - usual)
        return RescueOption(RescueAction.REPAIR, wait=usual, further=longest - usual)

    def _on_credit(self, work: RescueOption) -> RescueOption:
        """Return `work`, or an option to defer the berth and food if cash would not cover them.

        A repair shop wants the berth paid first, and the captain must eat while it works.
        """
        projected = self.projected
        if not projected.docked or work.action is RescueAction.REPLACE:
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
            RescueAction.DEFER, self._berth_fee() + food, further=work.longest, steps=steps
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
        hits = _without(self.ship.hits, self.disabled)
        docked = stranding.what_if_planner(
            self.ship, projected.now, hits=hits, phase=Phase.DOCKED, **there
        )
        if (further := self._yard_seconds()) is None or not stranding.would_fly(docked):
            return
        if not hops:
            with suppress(Refusal):
                flight = (
                    stranding.what_if_planner(self.ship, projected.now).quote([Stop(PORT)]).arrives
                    - projected.now
                )
                # A hungry crew is better off under tow.
                fed = projected.provisions >= projected.souls * (flight // DAY)
                yield RescueOption(
                    RescueAction.GO,
                    wait=flight,
                    subject=shop.name,
                    further=further if fed else NEVER,
                )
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
            call = AwaitHelp(
                Help.ASSISTANCE, price=0, seconds=7 * WEEK // 2, destination_id=port.id
            )
            yield RescueOption(
                action=call.help,
                price=self._berth_fee(),
                wait=call.seconds,
                subject=port.name,
                further=NEVER,
                steps=_with_docking(call),
            )

    def _suits(self, system: ChartedSystem) -> bool:
        return self._can_mend(system) if self.disabled else system.sells_fuel

    def _abandon(self) -> RescueOption:
        ship, home = self.ship, self.projected.charted(self.captain.home_id)
        outfit = abandonment.outfit_price(ship)
        price = rescue_prices.CALL_OUT + rescue_prices.STORES_FACTOR * outfit
        parts, lien = abandonment.parts_terms(ship, price + self._berth_fee())
        call = AwaitHelp(Help.ABANDON, price + parts, rescue_prices.RETURN, home.id, lien=lien)
        total = call.price + self._berth_fee()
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
        steps = _with_docking(AwaitHelp(help, price, wait, berth_id, duties))
        return RescueOption(
            action=help,
            price=price + self._berth_fee(),
            wait=wait,
            subject=to.name if to else "",
            duties=duties,
            steps=steps,
        )

    def _berth_fee(self) -> Credits:
        return berth.berthing_due(self.ship, self.now) if self.projected.docked else 0


def _who(person: Person) -> str:
    """Return how a crew command names a person."""
    return "captain" if person.terms is ServiceTerms.CAPTAIN else str(person.number)


def _without(hits: Mapping[str, int], mended: list[str]) -> dict[str, int]:
    return {name: taken for name, taken in hits.items() if name not in mended}


def _days_to_succeed(times: int, chance: float) -> int:
    """Return the days within which a daily roll is almost sure to succeed this many times."""

    def short(days: int) -> float:
        ways = (math.comb(days, n) * chance**n * (1 - chance) ** (days - n) for n in range(times))
        return sum(ways)

    return next(days for days in count(times) if short(days) <= 1 - SURE)


def _with_docking(call: AwaitHelp) -> tuple[Step, ...]:
    berth_id = call.destination_id
    return (call, Dock(berth_id), Deliver(berth_id)) if berth_id else (call,)
