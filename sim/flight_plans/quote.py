"""The preview of a plan, and filing it. Rulebook: Flight plans; Carriage and tasks.

Filing never restarts the operation in hand. A transfer alone can be redirected.
"""

import math
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from models.flight import Orders
from models.money import TransactionKind
from models.ships import FlightPlan, Phase, Ship
from sim.core.facts import Refusal
from sim.core.units import Credits, Millitons, Seconds
from sim.core.universe import Universe
from sim.flight.jump import late_chance
from sim.flight_plans import cautions, pilot, rounds
from sim.flight_plans.cautions import Caution, Numbered, StepQuote
from sim.flight_plans.filed import ItemWithSteps, filed, step_in_hand
from sim.flight_plans.items import CoordinatesItem, Leg, PlanItem, RefineItem, Supply
from sim.flight_plans.layout import ItemInHand, Layout
from sim.flight_plans.port_steps import BuyFuel, Checkpoint, Dock
from sim.flight_plans.projection import ProjectedShip
from sim.flight_plans.provisioning import Provisioning
from sim.flight_plans.space_steps import Jump, Plot, Transfer
from sim.flight_plans.step import Step
from sim.money.journal import Charge
from sim.ships import stores
from sim.ships.stores import Grade
from sim.trade import custody
from sim.trade.offers import Offer

MOST_ITEMS = 100
"""Ahead of the ship. No more than that many finished ones are kept either."""


class UnderWay(Refusal):
    ready_at: Seconds


class OperationInHand(Refusal):
    number: int


class PlanTooLong(Refusal):
    most: int


class PlanQuote(Struct, frozen=True):
    amends: bool
    history: tuple[ItemWithSteps, ...]
    """The finished items that stay on the plan."""
    route: tuple[PlanItem, ...]
    steps: tuple[StepQuote, ...]
    start: ProjectedShip
    orders: Orders
    offers: tuple[Offer, ...]
    worst_fuel: Millitons
    """What is left at the end, after every delay."""
    found: tuple[tuple[int | None, Caution], ...]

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
    def cautions(self) -> list[Numbered]:
        return cautions.numbered(self.found, len(self.history) + 1)

    @property
    def charges_now(self) -> tuple[Charge, ...]:
        """Exact: what filing posts to the journal. Later steps' charges are estimates."""
        charges = self.start.charges
        for quoted in self.steps:
            if quoted.after.now > self.start.now or isinstance(quoted.step, Checkpoint):
                break
            charges = quoted.after.charges
        return charges

    @property
    def costs(self) -> dict[TransactionKind, Credits]:
        """What the voyage uses up, whenever it was or will be paid for."""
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
        """Of an inaccurate emergence."""
        return _any_of(self.end.delay_chances)

    @property
    def deadline(self) -> Seconds | None:
        return min((offer.deadline for offer in self.offers), default=None)

    def late_chance(self, deadline: Seconds | None, at: ProjectedShip | None = None) -> float:
        """Of reaching a point of the plan, by default its end, after a deadline."""
        at = at or self.end
        return 0 if deadline is None else late_chance(at.delay_chances, deadline - at.now)

    @property
    def worst_late_chance(self) -> float:
        """Of the freight, aboard, offered or to be collected, that the plan delivers."""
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
        """What must still hold for a reviewed preview to be filed. The time may move on."""
        plan = FlightPlan.get_by_id(self.start.ship.id)
        steps = [quoted.step.kind() for quoted in self.steps]
        warned = [caution.code for caution in self.cautions]
        route = self.route, steps, self.orders
        return plan.revision, plan.cursor, route, self.offers, self.charges_now, warned


def _fuel_cost(start: ProjectedShip, steps: Sequence[StepQuote]) -> Credits:
    """What is burnt, at the mean cost of what is in the tanks at the time."""
    tank, spent = start.tank, 0.0
    worth: float = stores.fuel_price(Grade.REFINED, tank.refined)
    worth += stores.fuel_price(Grade.UNREFINED, tank.unrefined)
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
    """The operation under way that no filing can stop."""
    plan = FlightPlan.get_by_id(ship.id)
    if ship.phase is Phase.RESCUE:
        raise UnderWay(plan.arrival or 0)
    step = step_in_hand(plan)
    return step if step and plan.due and step.binding else None


def bound_item(ship: Ship) -> PlanItem | None:
    """The item that a binding step commits the ship to.

    Refining on the way out of a berth commits it to none: it can still go anywhere, or stay.
    """
    plan, step = FlightPlan.get_by_id(ship.id), binding_step(ship)
    flown = filed(plan)
    if isinstance(step, Jump) or (step and plan.cursor + 1 in flown.ends):
        return flown.lines[flown.item_at(plan.cursor)][0]
    return None


def check_operation_kept(ship: Ship, route: Sequence[PlanItem]) -> None:
    """The active physical operation cannot simply disappear."""
    plan, bound = FlightPlan.get_by_id(ship.id), bound_item(ship)
    if bound:
        kept = bool(route) and _essence(route[0]) == _essence(bound)
    else:
        kept = bool(route or not plan.trajectory)
    if not kept:
        raise OperationInHand(filed(plan).item_at(plan.cursor) + 1)


def _essence(item: PlanItem) -> object:
    """What can no longer change once an item's operation has begun."""
    if isinstance(item, Leg):
        return item.system_id, item.emergence
    if isinstance(item, CoordinatesItem):
        return item.position
    return replace(item, hold=False, supply=Supply.BEST)


class PlanQuoter:
    """A route laid out from where a ship is now. `amends` keeps the filed plan's history."""

    def __init__(
        self,
        present: ProjectedShip,
        route: Sequence[PlanItem],
        amends: bool,
        in_hand: ItemInHand | None = None,
    ) -> None:
        if len(route) > MOST_ITEMS:
            raise PlanTooLong(MOST_ITEMS)
        check_operation_kept(present.ship, route)
        under_way = binding_step(present.ship)
        if under_way and not route:
            route = [RefineItem()]  # the processor runs on, though the voyage is off
        self._present, self.route = present, tuple(route)
        self._plan = plan = FlightPlan.get_by_id(present.ship.id)
        self._amends, self._in_hand = amends, in_hand or ItemInHand()
        self._history = filed(plan).lines[: filed(plan).item_at(plan.cursor)] if amends else ()
        ends_item = not isinstance(under_way, Jump) and bound_item(present.ship) is not None
        self._layout = layout = Layout(present, route, under_way, ends_item, self._in_hand)
        self.scout = layout.scout
        self.stores = Provisioning(present, route, layout.timed_steps)

    def quote(self, offers: Sequence[Offer] = (), orders: Orders | None = None) -> PlanQuote:
        self._layout.check_egress()
        ship, plan, stores = self._present.ship, self._plan, self.stores
        start = self._present.copy()
        start.pay(TransactionKind.BROKERAGE, sum(offer.brokerage for offer in offers))
        start.pay(TransactionKind.HOLD, sum(offer.collateral for offer in offers))
        start.room -= sum(offer.millitons for offer in offers)
        projected = start
        steps: list[StepQuote] = []
        for item, own in enumerate(stores.steps):
            self._in_hand.index = item
            for step in own:
                paid, projected = len(projected.charges), projected.copy()
                if not steps and _carries_on(plan, step):
                    step.project_rest(projected, plan)
                else:
                    step.project(projected)
                steps.append(StepQuote(item, step, projected.charges[paid:], projected))
        orders = orders or (plan.orders if self._amends else ship.orders)
        found = (
            *cautions.about_orders(orders),
            *cautions.about_tasks(ship, offers, steps),
            *((item, cautions.MayRunDry()) for item in stores.may_run_dry),
            *((item, cautions.MayGoHungry()) for item in stores.may_go_hungry),
            *cautions.about_steps(start, steps),
            *cautions.about_customs(start, steps),
            *cautions.about_warrants(start, steps),
        )
        return PlanQuote(
            self._amends,
            self._history,
            self.route,
            tuple(steps),
            start,
            orders,
            tuple(offers),
            stores.fuel,
            found,
        )


def _carries_on(plan: FlightPlan, first: Step) -> bool:
    """Whether a new plan's first step is the one already under way."""
    active = step_in_hand(plan) if plan.due else None
    if isinstance(active, Transfer) and isinstance(first, Transfer):
        return active.to == first.to and type(active) is type(first) is Transfer
    if isinstance(active, Plot) and isinstance(first, Plot):
        return active.position == first.position
    return active is not None and (active.binding or active == first)


def file(universe: Universe, ship: Ship, quote: PlanQuote, keeps_draft: bool = False) -> None:
    plan = FlightPlan.get_by_id(ship.id)
    draft = plan.draft if keeps_draft else None
    custody.load(universe, ship, quote.offers)
    lines = [
        (item, tuple(quoted.step for quoted in quote.steps if quoted.item == index))
        for index, item in enumerate(quote.route)
    ]
    history, done = quote.history[-MOST_ITEMS:], filed(plan).done_of(plan.cursor)
    # The item in hand keeps the steps that it has flown, even if it now leads elsewhere.
    if not (quote.amends and lines):
        done = ()
    if done:
        lines[0] = lines[0][0], done + lines[0][1]
    cursor = sum(len(steps) for _, steps in history) + len(done)
    carries_on = bool(quote.steps) and _carries_on(plan, quote.steps[0].step)
    pilot.file_plan(universe, ship, [*history, *lines], cursor, quote.orders, carries_on)
    plan.draft = draft
