"""The departure preview, and departing on it. Rulebook: Flight plans; Carriage and tasks."""

import math
from collections.abc import Iterator, Sequence

from msgspec import Struct

from models.money import Kind
from models.people import Person, Place, people_of
from models.ships import FlightPlan, Ship
from sim.core.facts import Facts, Report
from sim.core.units import Credits, Millitons, Seconds
from sim.core.universe import Universe
from sim.flight.jump import late_chance
from sim.flight.routes import Route, is_dead_end
from sim.money.journal import Charge
from sim.ships import stores
from sim.ships.stores import Grade
from sim.trade import custody
from sim.trade.offers import Offer
from sim.voyage import pilot
from sim.voyage.pilot import AnyStep
from sim.voyage.planning import Planner
from sim.voyage.port_steps import Dock
from sim.voyage.reckoning import Reckoning
from sim.worlds import atlas
from sim.yards import jobs


class Caution(Facts):
    """Something to weigh before filing."""


class DeadEnd(Caution):
    system: str


class UnrefinedFuel(Caution):
    pass


class JumpDriveDamaged(Caution):
    pass


class CancelsRepair(Caution):
    pass


class LeavesAshore(Caution):
    names: list[str]


class TaskLeftBehind(Caution):
    task: str
    system: str
    due_at: Seconds
    loss_credits: Credits


class TaskLate(TaskLeftBehind):
    pass


class StepQuote(Struct, frozen=True):
    step: AnyStep
    done_at: Seconds
    fuel_left: Millitons
    charges: tuple[Charge, ...]


class VoyageQuote(Struct, frozen=True):
    destination_id: int
    hops: int
    plan_revision: int
    offers: tuple[Offer, ...]
    steps: tuple[StepQuote, ...]
    charges_now: tuple[Charge, ...]
    """Exact: what filing posts to the journal. Later steps' charges are estimates."""
    costs: dict[Kind, Credits]
    """What the voyage uses up, whenever it was or will be paid for."""
    misjump_chance: float
    delay_chances: tuple[float, ...]
    """Of an inaccurate emergence, for each Jump."""
    cautions: tuple[Report, ...]

    @property
    def arrives(self) -> Seconds:
        return self.steps[-1].done_at

    @property
    def delay_chance(self) -> float:
        return _any_of(self.delay_chances)

    @property
    def deadline(self) -> Seconds | None:
        return min((offer.deadline for offer in self.offers), default=None)

    def late_chance(self, deadline: Seconds | None) -> float:
        return 0 if deadline is None else late_chance(self.delay_chances, deadline - self.arrives)

    @property
    def payment(self) -> Credits:
        return sum(offer.payment for offer in self.offers)

    @property
    def net(self) -> Credits:
        return self.payment - sum(self.costs.values())

    @property
    def terms(self) -> object:
        """What must still hold for a reviewed preview to be filed. The time may move on."""
        steps = [quoted.step for quoted in self.steps]
        cautions = [caution.code for caution in self.cautions]
        return self.plan_revision, self.offers, steps, self.charges_now, cautions


def quote_voyage(planner: Planner, route: Route, offers: Sequence[Offer] = ()) -> VoyageQuote:
    ship = planner.ship
    reckoning = Reckoning(ship, planner.now)
    reckoning.pay(Kind.BROKERAGE, sum(offer.brokerage for offer in offers))
    charges_now = list(reckoning.charges)
    steps = []
    for step in planner.steps(route):
        paid = len(reckoning.charges)
        step.reckon(reckoning)
        charges = tuple(reckoning.charges[paid:])
        steps.append(StepQuote(step, reckoning.now, reckoning.tank.fuel, charges))
        if reckoning.now == planner.now:
            charges_now += charges
    return VoyageQuote(
        destination_id=route.destination_id,
        hops=len(route.legs),
        plan_revision=FlightPlan.get_by_id(ship.id).revision,
        offers=tuple(offers),
        steps=tuple(steps),
        charges_now=tuple(charges_now),
        costs=_costs(reckoning),
        misjump_chance=_any_of(reckoning.misjump_chances),
        delay_chances=tuple(reckoning.delay_chances),
        cautions=tuple(c.report() for c in _cautions(planner, route, reckoning, steps)),
    )


def depart(universe: Universe, ship: Ship, quote: VoyageQuote) -> None:
    custody.load(universe, ship, quote.offers)
    pilot.file_plan(universe, ship, [quoted.step for quoted in quote.steps])


def _costs(r: Reckoning) -> dict[Kind, Credits]:
    costs = {
        Kind.FUEL: stores.fuel_price(Grade.REFINED, r.refined_burnt)
        + stores.fuel_price(Grade.UNREFINED, r.unrefined_burnt),
        Kind.PROVISIONS: stores.provisions_value(r.spec, r.meals),
    }
    for charge in r.charges:
        # Stores count as they are used, not as they are bought.
        if charge.kind not in (Kind.FUEL, Kind.PROVISIONS):
            costs[charge.kind] = costs.get(charge.kind, 0) + charge.amount_credits
    return costs


def _any_of(chances: Sequence[float]) -> float:
    return 1 - math.prod(1 - chance for chance in chances)


def _is_left_behind(ship: Ship, person: Person) -> bool:
    return bool(person.place is not Place.ABOARD and person.ashore_id == ship.system_id)


def _cautions(
    planner: Planner, route: Route, reckoning: Reckoning, steps: Sequence[StepQuote]
) -> Iterator[Caution]:
    ship = planner.ship
    if is_dead_end(planner.start, route, planner.charted):
        yield DeadEnd(atlas.system(route.destination_id).name)
    dockings = {q.step.system_id: q.done_at for q in reversed(steps) if isinstance(q.step, Dock)}
    for task in custody.tasks_aboard(ship):
        docks = dockings.get(task.destination_id)
        if docks is None or docks > task.deadline:
            caution = TaskLeftBehind if docks is None else TaskLate
            system = atlas.system(task.destination_id).name
            yield caution(task.code, system, task.deadline, task.penalty + task.liability)
    if jobs.job_of(ship):
        yield CancelsRepair()
    ashore = [p.name for p in people_of(ship.captain_id) if _is_left_behind(ship, p)]
    if route.legs and ashore:
        yield LeavesAshore(ashore)
    if route.legs and ship.hits.get("jump_drive"):
        yield JumpDriveDamaged()
    if route.legs and reckoning.unrefined_burnt:
        yield UnrefinedFuel()
