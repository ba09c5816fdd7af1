"""Previewing a plan, and filing it. Rulebook: Flight plans; Carriage and tasks.

Filing never restarts the operation under way. Only a transfer can be redirected.
"""

import math
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from models.flight import Orders
from models.money import TransactionKind
from models.ships import FlightPlan, Phase, Ship
from models.trade import Declaration, PassageClass, Task
from sim.core.facts import Refusal
from sim.core.units import Credits, Millitons, Seconds
from sim.core.universe import Universe
from sim.flight.fuel_costs import worth_of
from sim.flight.jump import late_chance
from sim.flight_plans import cautions, pilot, rounds
from sim.flight_plans.cautions import Caution, NumberedCaution, StepQuote
from sim.flight_plans.filed import ItemWithSteps, current_step, filed
from sim.flight_plans.items import CoordinatesItem, Leg, PlanItem, RefineItem, Supply
from sim.flight_plans.layout import CurrentItem, Layout
from sim.flight_plans.port_steps import BuyFuel, Checkpoint, Dock
from sim.flight_plans.projection import ProjectedShip
from sim.flight_plans.provisioning import Provisioning
from sim.flight_plans.space_steps import Jump, Plot, Transfer
from sim.flight_plans.step import Step
from sim.money.journal import Charge, InsufficientFunds
from sim.ships import stores
from sim.trade import custody
from sim.trade.offers import Offer

MOST_ITEMS = 100
"""The most items that a plan may have still to fly, and the most finished ones that it keeps."""
_MOST_PAYDAYS = 3
"""The most paydays that a plan will wait for at one step."""


class UnderWay(Refusal):
    ready_at: Seconds


class OperationInHand(Refusal):
    number: int


class PlanTooLong(Refusal):
    most: int


class PlanQuote(Struct, frozen=True):
    """A plan that is ready to file, with its projected steps, costs and warnings."""

    amends: bool
    history: tuple[ItemWithSteps, ...]
    """The finished items that stay on the plan."""
    route: tuple[PlanItem, ...]
    steps: tuple[StepQuote, ...]
    start: ProjectedShip
    orders: Orders
    offers: tuple[Offer, ...]
    """The offers that are loaded when the plan is filed."""
    worst_fuel: Millitons
    """The fuel left at the end, if every delay happens."""
    found: tuple[tuple[int | None, Caution], ...]
    """Each warning, with its item's index in `route`, or None if it is about the whole plan."""

    @property
    def end(self) -> ProjectedShip:
        return self.steps[-1].after if self.steps else self.start

    @property
    def arrives(self) -> Seconds:
        return self.end.now

    @property
    def hops(self) -> int:
        return sum(isinstance(quoted.step, Jump) for quoted in self.steps)

    @property
    def declared_docking(self) -> StepQuote | None:
        """Return the step that docks at the captain's declared destination, or None."""
        declared = Declaration.find(self.start.ship.captain_id)
        return cautions.docking_at(declared.destination_id, self.steps) if declared else None

    @property
    def declaration(self) -> Declaration | None:
        """Return the captain's declaration of carriage, if the plan Jumps to its destination."""
        applies = self.declared_docking and self.hops
        return Declaration.get_by_id(self.start.ship.captain_id) if applies else None

    @property
    def cautions(self) -> list[NumberedCaution]:
        return cautions.numbered(self.found, len(self.history) + 1)

    @property
    def charges_now(self) -> tuple[Charge, ...]:
        """Return the exact charges that filing posts to the journal. Later ones are estimates."""
        charges = self.start.charges
        for quoted in self.steps:
            if quoted.after.now > self.start.now or isinstance(quoted.step, Checkpoint):
                break
            charges = quoted.after.charges
        return charges

    @property
    def costs(self) -> dict[TransactionKind, Credits]:
        """Return the cost of what the voyage uses up, by kind, whenever it is paid for."""
        projected = self.end
        costs = {
            TransactionKind.FUEL: _fuel_cost(self.start, self.steps),
            TransactionKind.PROVISIONS: stores.provisions_value(projected.spec, projected.meals),
        }
        for charge in projected.charges:
            # Stores count as they are used, not as they are bought, and collateral comes back.
            if charge.kind not in (
                TransactionKind.FUEL,
                TransactionKind.PROVISIONS,
                TransactionKind.HOLD,
            ):
                costs[charge.kind] = costs.get(charge.kind, 0) + charge.amount_credits
        return costs

    @property
    def misjump_chance(self) -> float:
        return _any_of(self.end.misjump_chances)

    @property
    def delay_chance(self) -> float:
        """Return the chance of at least one inaccurate emergence."""
        return _any_of(self.end.delay_chances)

    @property
    def deadline(self) -> Seconds | None:
        return min((offer.deadline for offer in self.offers), default=None)

    def late_chance(self, deadline: Seconds | None, at: ProjectedShip | None = None) -> float:
        """Return the chance of reaching `at`, by default the plan's end, after a deadline."""
        at = at or self.end
        return 0 if deadline is None else late_chance(at.delay_chances, deadline - at.now)

    @property
    def worst_late_chance(self) -> float:
        """Return the highest chance of being late, among all carriage that the plan delivers."""
        docks = {q.step.system_id: q.after for q in self.steps[::-1] if isinstance(q.step, Dock)}
        freight = [(t.destination_id, t.deadline) for t in custody.tasks_aboard(self.start.ship)]
        freight += [(offer.destination_id, offer.deadline) for offer in self.offers]
        chances = [self.late_chance(due, docks[to]) for to, due in freight if to in docks]
        for task in rounds.awaited(self.start.ship):
            if docking := rounds.docking_for(task, self.steps):
                chances.append(self.late_chance(task.deadline, docking.after))
        return max(chances, default=0)

    @property
    def payment(self) -> Credits:
        return sum(offer.payment for offer in self.offers)

    @property
    def net(self) -> Credits:
        return self.payment - sum(self.costs.values())

    @property
    def terms(self) -> object:
        """Return what must be unchanged for a reviewed preview to be filed. The time may change."""
        plan = FlightPlan.get_by_id(self.start.ship.id)
        steps = [quoted.step.kind() for quoted in self.steps]
        warned = [caution.code for caution in self.cautions]
        route = self.route, steps, self.orders
        return plan.revision, plan.cursor, route, self.offers, self.charges_now, warned


type QuoteWith = Callable[[Sequence[Offer]], PlanQuote]
"""A function that quotes one plan with any load."""


def with_boarders(present: ProjectedShip, parties: Iterable[Offer | Task]) -> ProjectedShip:
    """Return a copy of the ship that must also feed these parties, unless they travel frozen."""
    fed = present.copy()
    fed.souls += sum(party.passengers for party in parties if party.passage is not PassageClass.LOW)
    return fed


def _fuel_cost(start: ProjectedShip, steps: Sequence[StepQuote]) -> Credits:
    """Return the cost of the fuel burnt, at the mean cost of what is in the tanks at the time."""
    worth, spent = float(worth_of(start.tank)), 0.0
    before = start
    for quoted in steps:
        after = quoted.after
        burnt = after.refined_burnt + after.unrefined_burnt
        burnt -= before.refined_burnt + before.unrefined_burnt
        used = worth * burnt / max(before.tank.fuel, burnt, 1)
        bought = quoted.charges[0].amount_credits if quoted.charges else 0
        worth += (bought if isinstance(quoted.step, BuyFuel) else 0) - used
        spent, before = spent + used, after
    return round(spent)


def _any_of(chances: Sequence[float]) -> float:
    return 1 - math.prod(1 - chance for chance in chances)


def binding_step(ship: Ship) -> Step | None:
    """Return the step under way if no new plan can stop it, or None. Refuse during a rescue."""
    plan = FlightPlan.get_by_id(ship.id)
    if ship.phase is Phase.RESCUE:
        raise UnderWay(plan.arrival or 0)
    step = current_step(plan)
    return step if step and plan.due and step.binding else None


def bound_item(ship: Ship) -> PlanItem | None:
    """Return the item that a binding step commits the ship to, or None.

    Refining before departure commits it to none: it can still go anywhere, or stay.
    """
    plan, step = FlightPlan.get_by_id(ship.id), binding_step(ship)
    flown = filed(plan)
    if isinstance(step, Jump) or (step and plan.cursor + 1 in flown.ends):
        return flown.lines[flown.item_at(plan.cursor)][0]
    return None


def check_operation_kept(ship: Ship, route: Sequence[PlanItem]) -> None:
    """Refuse a route that drops a binding step's item, or leaves a ship in flight with no plan."""
    plan, bound = FlightPlan.get_by_id(ship.id), bound_item(ship)
    if bound:
        kept = bool(route) and _fixed_part(route[0]) == _fixed_part(bound)
    else:
        kept = bool(route or not plan.trajectory)
    if not kept:
        raise OperationInHand(filed(plan).item_at(plan.cursor) + 1)


def _fixed_part(item: PlanItem) -> object:
    """Return the part of an item that cannot change once its operation has begun."""
    if isinstance(item, Leg):
        return item.system_id, item.emergence
    if isinstance(item, CoordinatesItem):
        return item.position
    return replace(item, hold=False, supply=Supply.BEST)


class PlanQuoter:
    """A route laid out and provisioned from where a ship is now, ready to be priced.

    With `amends`, the new plan keeps the filed plan's finished items and its orders.
    """

    def __init__(
        self,
        present: ProjectedShip,
        route: Sequence[PlanItem],
        amends: bool,
        current: CurrentItem | None = None,
    ) -> None:
        if len(route) > MOST_ITEMS:
            raise PlanTooLong(MOST_ITEMS)
        check_operation_kept(present.ship, route)
        under_way = binding_step(present.ship)
        if under_way and not route:
            route = [RefineItem()]  # refining goes on, though the voyage is cancelled
        self._present, self.route = present, tuple(route)
        self._plan = plan = FlightPlan.get_by_id(present.ship.id)
        self._amends, self._current = amends, current or CurrentItem()
        self._history = filed(plan).lines[: filed(plan).item_at(plan.cursor)] if amends else ()
        ends_item = not isinstance(under_way, Jump) and bound_item(present.ship) is not None
        self._layout = layout = Layout(present, route, under_way, ends_item, self._current)
        self.projected = layout.projected
        self.provisioning = Provisioning(present, route, layout.timed_steps)

    def quote(self, offers: Sequence[Offer] = (), orders: Orders | None = None) -> PlanQuote:
        """Return the plan's preview, or raise the refusal of the first step that cannot run."""
        self._layout.check_egress()
        ship, plan, provisioning = self._present.ship, self._plan, self.provisioning
        start = self._present.copy()
        start.pay(TransactionKind.BROKERAGE, sum(offer.brokerage for offer in offers))
        start.pay(TransactionKind.HOLD, sum(offer.collateral for offer in offers))
        start.room -= sum(offer.millitons for offer in offers)
        projected = start
        steps: list[StepQuote] = []
        waits: list[tuple[int, Caution]] = []
        for item, item_steps in enumerate(provisioning.steps):
            self._current.index = item
            for step in item_steps:
                paid, projected = len(projected.charges), projected.copy()
                if not steps and _carries_on(plan, step):
                    step.project_rest(projected, plan)
                elif projected.may_wait_for_payday:
                    if _wait_until_affordable(step, projected):
                        waits.append((item, cautions.WaitsForPayday(projected.here.name)))
                    step.project(projected)
                else:
                    step.project(projected)
                steps.append(StepQuote(item, step, projected.charges[paid:], projected))
        orders = orders or (plan.orders if self._amends else ship.orders)
        found = (
            *cautions.about_orders(orders),
            *cautions.about_tasks(ship, offers, steps),
            *((item, cautions.MayRunDry()) for item in provisioning.may_run_dry),
            *((item, cautions.MayGoHungry()) for item in provisioning.may_go_hungry),
            *waits,
            *cautions.about_steps(start, steps),
            *cautions.about_customs(start, steps),
            *cautions.about_warrants(start, steps),
        )
        return PlanQuote(
            amends=self._amends,
            history=self._history,
            route=self.route,
            steps=tuple(steps),
            start=start,
            orders=orders,
            offers=tuple(offers),
            worst_fuel=provisioning.fuel,
            found=found,
        )


def _wait_until_affordable(step: Step, projected: ProjectedShip) -> bool:
    """Pass the paydays that the ship must wait at a port on the way, and return whether any did.

    The pilot waits likewise, by holding the plan and trying again after each.
    """
    for waited in range(_MOST_PAYDAYS):
        if projected.exact or not projected.docked or projected.payday is None:
            return False
        try:
            step.project(projected.copy())
        except InsufficientFunds:
            projected.pass_time(projected.payday - projected.now)
        else:
            return waited > 0
    return True


def _carries_on(plan: FlightPlan, first: Step) -> bool:
    """Return whether a new plan's first step is the one already under way."""
    active = current_step(plan) if plan.due else None
    if isinstance(active, Transfer) and isinstance(first, Transfer):
        return active.to == first.to and type(active) is type(first) is Transfer
    if isinstance(active, Plot) and isinstance(first, Plot):
        return active.position == first.position
    return active is not None and (active.binding or active == first)


def file(universe: Universe, ship: Ship, quote: PlanQuote, keeps_draft: bool = False) -> None:
    """Load the quote's offers and start flying its plan. Any draft is lost unless `keeps_draft`."""
    plan = FlightPlan.get_by_id(ship.id)
    draft = plan.draft if keeps_draft else None
    custody.load(universe, ship, quote.offers)
    if declared := Declaration.find(ship.captain_id):
        declared.under_way = quote.declaration is not None
    lines = [
        (item, tuple(quoted.step for quoted in quote.steps if quoted.item == index))
        for index, item in enumerate(quote.route)
    ]
    history, done = quote.history[-MOST_ITEMS:], filed(plan).done_of(plan.cursor)
    # The current item keeps the steps that it has flown, even if it now leads elsewhere.
    if not (quote.amends and lines):
        done = ()
    if done:
        lines[0] = lines[0][0], done + lines[0][1]
    cursor = sum(len(steps) for _, steps in history) + len(done)
    carries_on = bool(quote.steps) and _carries_on(plan, quote.steps[0].step)
    pilot.file_plan(
        universe,
        ship,
        [*history, *lines],
        cursor=cursor,
        orders=quote.orders,
        carries_on=carries_on,
    )
    plan.draft = draft
