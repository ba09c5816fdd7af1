"""The warnings that a plan's preview shows before it is filed. Rulebook: Flight plans."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from models.flight import Orders
from models.legal_orders import instruments_against
from models.people import PersonPlace, people_of
from models.ships import Ship
from models.trade import Declaration, Task, market_jobs_of
from sim.core.facts import Facts, Report
from sim.core.units import Credits, Millitons, Seconds
from sim.flight import frontier_fuel
from sim.flight.stations import ARRIVAL, DEPARTURE
from sim.flight_plans import orders
from sim.flight_plans.belt_cycle import Belt
from sim.flight_plans.fuel_steps import Collect, Refine
from sim.flight_plans.port_steps import Checkpoint, Dock, Undock
from sim.flight_plans.projection import ProjectedShip
from sim.flight_plans.space_steps import Jump, Plot, Transfer, system_name
from sim.flight_plans.step import Step
from sim.law.forecast import Forecast
from sim.mail.acceptance import takes_bags_under
from sim.money.journal import Charge
from sim.ships import damage, wear
from sim.trade import cargo, custody, stowage
from sim.trade.commodities import GOODS, THRESHOLDS, Legality, legality
from sim.trade.offers import Offer
from sim.worlds import atlas
from sim.yards import jobs


class Caution(Facts):
    """A warning about a plan. It does not stop the plan from being filed."""


class MustAcknowledge(Caution):
    """A warning that the captain must acknowledge by its number before filing."""


class CancelsRepair(MustAcknowledge):
    pass


class MayAttack(MustAcknowledge):
    encounters: list[str]


class FliesBadPlot(MustAcknowledge):
    pass


class Contraband(MustAcknowledge):
    goods: str
    system: str
    fine_credits: Credits


class HiddenGoods(Caution):
    goods: str
    system: str
    fine_credits: Credits


class NoPermit(Caution):
    goods: str
    system: str
    fine_credits: Credits


class WantedThere(Caution):
    system: str
    warrant: str


class AbandonsErrand(Caution):
    work: str


class BrokerageOnCredit(Caution):
    debt_credits: Credits


class ReplacesItems(Caution):
    items: int


class DropsDraft(Caution):
    pass


class DeadEnd(Caution):
    system: str


class MayRunDry(Caution):
    pass


class MayGoHungry(Caution):
    pass


class WaitsForPayday(Caution):
    system: str


class OnlyAContact(Caution):
    system: str


class NoHelpAtMidpoint(Caution):
    pass


class UnrefinedFuel(Caution):
    pass


class JumpDriveDamaged(Caution):
    pass


class LeavesDamaged(Caution):
    pass


class VoidsWarranty(Caution):
    pass


class RefiningRisk(Caution):
    risk_percent: int


class WrongLane(Caution):
    pass


class WaitsInSpace(Caution):
    pass


class CycleUncertain(Caution):
    reserve_millitons: Millitons


class LeavesAshore(Caution):
    names: list[str]


class _AboutTask(Caution):
    tasks: list[str]
    system: str
    due_at: Seconds
    """The earliest of the Tasks' deadlines."""
    loss_credits: Credits


class TaskLeftBehind(_AboutTask):
    pass


class TaskLate(_AboutTask):
    pass


class WatchNeeded(_AboutTask):
    pass


class StepQuote(Struct, frozen=True):
    """A step of a preview, with its item's index, its charges and the ship's state after it."""

    item: int
    step: Step
    charges: tuple[Charge, ...]
    after: ProjectedShip


def docking_at(system_id: int, steps: Sequence[StepQuote]) -> StepQuote | None:
    """Return the first step that docks in a system, or None."""
    return next((q for q in steps if q.step == Dock(system_id)), None)


class NumberedCaution(Struct, frozen=True):
    """A warning as the preview lists it, with the number that `--ack` takes."""

    number: int
    code: str
    facts: dict[str, Any]
    items: list[int]
    """The numbers of the items that the warning applies to."""
    needs_ack: bool

    @property
    def report(self) -> Report:
        return Report(self.code, self.facts)


def numbered(found: Sequence[tuple[int | None, Caution]], first_item: int) -> list[NumberedCaution]:
    """Return the distinct warnings, numbered, starting with those that must be acknowledged.

    `found` pairs each warning with an item's index, or with None if it is about the whole plan.
    `first_item` is the number that the captain sees for index 0.
    """
    warnings: dict[str, NumberedCaution] = {}
    for item, caution in sorted(found, key=lambda pair: not isinstance(pair[1], MustAcknowledge)):
        report = caution.report()
        new = NumberedCaution(
            len(warnings) + 1, report.code, report.facts, [], isinstance(caution, MustAcknowledge)
        )
        marked = warnings.setdefault(repr(report), new).items
        if item is not None and first_item + item not in marked:
            marked.append(first_item + item)
    return list(warnings.values())


def about_steps(start: ProjectedShip, steps: Sequence[StepQuote]) -> Iterator[tuple[int, Caution]]:
    """Yield the warnings about leaving and about each step, with the index of the step's item."""
    before, left = start, False
    for quoted in steps:
        step = quoted.step
        if not left and isinstance(step, (Undock, Transfer, Jump, Collect, Belt)):
            left = True
            yield from ((quoted.item, caution) for caution in _about_leaving(start))
        yield from ((quoted.item, caution) for caution in _about_step(before, step, quoted.after))
        before = quoted.after
    if steps and not before.docked:
        yield steps[-1].item, WaitsInSpace()


def _about_leaving(projected: ProjectedShip) -> Iterator[Caution]:
    ship = projected.ship
    if jobs.job_of(ship):
        yield CancelsRepair()
    elif projected.docked and damage.repairable(ship.hits).keys() - {"jump_drive"}:
        yield LeavesDamaged()
    yield from (AbandonsErrand(errand.kind) for errand in market_jobs_of(ship.captain_id))
    here = (p for p in people_of(ship.captain_id) if p.ashore_id == ship.system_id)
    if projected.docked and (ashore := [p.name for p in here if p.place is not PersonPlace.ABOARD]):
        yield LeavesAshore(ashore)


def _about_step(before: ProjectedShip, step: Step, after: ProjectedShip) -> Iterator[Caution]:
    ship = before.ship
    match step:
        case Plot(accept_bad=True):
            yield FliesBadPlot()
        case Checkpoint() if not after.docked:
            yield WaitsInSpace()
        case Jump() if len(after.misjump_chances) > len(before.misjump_chances):
            yield from _about_jump(before, step, after)
        case Belt():
            yield CycleUncertain(step.reserve)
    if isinstance(step, Collect) and step.skims(before) and _under_warranty(ship, before.now):
        yield VoidsWarranty()
    refines = isinstance(step, Refine) or (isinstance(step, Collect) and step.refine)
    begun = before.now == before.began and ship.feedstock
    if refines and not begun and (risk := frontier_fuel.mishap_chance(before.refiner.dm)):
        yield RefiningRisk(round(100 * risk))


def _under_warranty(ship: Ship, now: Seconds) -> bool:
    return wear.warranty_until(ship, wear.HULL, now) is not None


def _about_jump(before: ProjectedShip, step: Jump, after: ProjectedShip) -> Iterator[Caution]:
    if before.bad_plot:
        yield FliesBadPlot()
    if before.hits.get("jump_drive"):
        yield JumpDriveDamaged()
    if after.burns_unrefined:
        yield UnrefinedFuel()
    if step.destination_id is None:
        yield NoHelpAtMidpoint()
    elif not after.here.surveyed:
        yield OnlyAContact(after.here.name)
    if before.is_at(ARRIVAL) or step.emergence == DEPARTURE:
        yield WrongLane()


def about_tasks(
    ship: Ship, offers: Sequence[Offer], steps: Sequence[StepQuote]
) -> Iterator[tuple[int | None, Caution]]:
    """Yield warnings of brokerage on credit, and of Tasks that the plan may not deliver in time."""
    if debt := custody.brokerage_debt(ship, [offer.brokerage for offer in offers]):
        yield None, BrokerageOnCredit(debt)
    dockings = {q.step.system_id: q for q in reversed(steps) if isinstance(q.step, Dock)}
    holds = [q for q in steps if isinstance(q.step, Checkpoint)]
    freight: list[Task | Offer] = [*custody.tasks_aboard(ship), *offers]
    groups: dict[tuple[int, bool], list[Task | Offer]] = {}
    for task in freight:
        docking = dockings.get(task.destination_id)
        late = docking is not None and docking.after.now > task.deadline
        groups.setdefault((task.destination_id, late), []).append(task)
    for (system_id, late), lots in groups.items():
        due = min(t.deadline for t in lots)
        loss = sum(t.collateral + t.penalty + t.liability for t in lots)
        facts = [task.code for task in lots], system_name(system_id), due, loss
        if (docking := dockings.get(system_id)) is None:
            yield None, TaskLeftBehind(*facts)
        elif late:
            yield docking.item, TaskLate(*facts)
        else:
            yield from ((q.item, WatchNeeded(*facts)) for q in holds if q.item <= docking.item)


def about_customs(
    start: ProjectedShip, steps: Sequence[StepQuote]
) -> Iterator[tuple[int, Caution]]:
    """Yield a warning for each lot that customs would fine or seize where the plan docks."""
    lots = [lot for lot in cargo.own_lots(start.ship) if lot.commodity in THRESHOLDS]
    for quoted in steps if lots else ():
        if isinstance(quoted.step, Dock) and quoted.after.here.surveyed:
            system = atlas.system(quoted.step.system_id)
            hidden = stowage.hidden_from_customs(start.ship, system.profile.law)
            for lot in lots if system.profile.law >= cargo.CLEARANCE_LAW else ():
                status = legality(lot.commodity, system.profile.law)
                goods = GOODS[lot.commodity].name
                fine = cargo.fine_for(lot, hidden.get(lot.id, 0))
                if lot.id in hidden:
                    yield quoted.item, HiddenGoods(goods, system.name, cargo.fine_for(lot))
                if hidden.get(lot.id) == lot.millitons:
                    continue
                if status is Legality.PROHIBITED:
                    yield quoted.item, Contraband(goods, system.name, fine)
                elif status is Legality.RESTRICTED and lot.needs_permit:
                    yield quoted.item, NoPermit(goods, system.name, fine)


def about_warrants(
    start: ProjectedShip, steps: Sequence[StepQuote]
) -> Iterator[tuple[int, Caution]]:
    """Yield a warning for each docking at which the captain can expect arrest."""
    captain_id = start.ship.captain_id
    forecast = Forecast(captain_id, start.began)
    declared = Declaration.find(captain_id)
    delivery = declared and docking_at(declared.destination_id, steps)
    for quoted in steps if instruments_against(captain_id) else ():
        docked = quoted.after
        on_the_way = delivery and quoted.item <= delivery.item
        bags = takes_bags_under(captain_id, declared if on_the_way else None)
        surveyed = isinstance(quoted.step, Dock) and docked.here.surveyed
        if surveyed and (warrant := forecast.arrest_at(docked.here.id, docked.now, bags)):
            yield quoted.item, WantedThere(docked.here.name, warrant.id)


def about_orders(filed: Orders) -> Iterator[tuple[None, Caution]]:
    if provoked := orders.provocations(filed):
        yield None, MayAttack([kind.replace("_", " ") for kind in provoked])
