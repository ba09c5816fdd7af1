"""Checks that each captain's books, ships and events add up."""

from collections import Counter
from collections.abc import Iterator

from models import database
from models.core import parked_events
from models.encounters import Encounter, LossReport
from models.money import Account, Ledger, TransactionKind, postings_of
from models.people import Captain, PersonPlace, captain_ids, people_aboard, people_of
from models.ships import FlightPlan, Peril, Phase, Ship, ShipState, lots_aboard, ships_of
from models.trade import OBLIGED, TaskState, all_tasks, open_tasks
from sim.core import events
from sim.core.facts import Facts, Report
from sim.core.scheduler import fault
from sim.encounters.fights import FightTurn
from sim.encounters.loss import Recovery
from sim.encounters.meetings import EncounterDue
from sim.estate import bills
from sim.flight_plans.filed import current_step, hold_of
from sim.flight_plans.pilot import Engaged, StepEnds
from sim.ships import stores
from sim.ships.fitting import cargo_aboard, fitting
from sim.trade.tasks import DeadlinePasses
from sim.yards import jobs


class Fault(Facts):
    """An inconsistency or damage that the audit found."""


class JournalBroken(Fault):
    captain: int
    entry: int


class BalanceDiffers(Fault):
    captain: int
    account: str
    ledger_credits: int
    journal_credits: int


class IncomeDiffers(Fault):
    captain: int
    tasks_credits: int
    journal_credits: int


class OverCapacity(Fault):
    ship: int
    store: str


class HeadcountDiffers(Fault):
    ship: int


class NoNextEvent(Fault):
    ship: int


class TaskAstray(Fault):
    captain: int
    task: str


class Unexplained(Fault):
    captain: int
    account: str


class NoNextAccounts(Fault):
    captain: int


class PersonAstray(Fault):
    captain: int
    person: int


class EventParked(Fault):
    event: int
    kind: str
    reference: str


class CaptainUnchecked(Fault):
    captain: int
    reference: str


def book_faults() -> Iterator[Report]:
    """Yield every parked event, and every fault of every captain."""
    for event in parked_events():
        yield EventParked(event.id, event.kind, event.fault or "").report()
    for (captain_id,) in captain_ids():
        try:
            yield from (each.report() for each in _faults_of(Captain.get_by_id(captain_id)))
        except Exception:
            reference = fault(f"the audit of captain {captain_id}").facts["reference"]
            yield CaptainUnchecked(captain_id, reference).report()
        database.forget()  # or the audit would hold the whole universe in memory


def _faults_of(captain: Captain) -> Iterator[Fault]:
    yield from _journal_and_task_faults(captain)
    yield from _estate_faults(captain)
    for ship in ships_of(captain.id):
        if ship.standing is not ShipState.GONE:
            yield from _ship_faults(ship)


def _journal_and_task_faults(captain: Captain) -> Iterator[Fault]:
    ledger = Ledger.get_by_id(captain.id)
    balances: Counter[str] = Counter()
    income = 0
    for expected, (number, account, kind, amount, balance) in enumerate(postings_of(ledger.id), 1):
        balances[account] += amount
        income += amount if kind == TransactionKind.TASK_INCOME else 0
        if number != expected or balance != balances[account] or balance < 0:
            yield JournalBroken(captain.id, number)
            return
    for account in Account:
        if getattr(ledger, account) != balances[account]:
            yield BalanceDiffers(captain.id, account, getattr(ledger, account), balances[account])
    tasks = all_tasks(captain.id)
    if (paid := sum(t.earned for t in tasks if t.state is TaskState.PAID)) != income:
        yield IncomeDiffers(captain.id, paid, income)
    for task in tasks:
        if task.state in OBLIGED:
            stowed = sum(
                lot.millitons for lot in lots_aboard(task.ship_id) if lot.task_id == task.id
            )
            carried = task.millitons if task.state is TaskState.ABOARD else 0
            if stowed != carried or events.due_time(DeadlinePasses, task.id) is None:
                yield TaskAstray(captain.id, task.code)


def _estate_faults(captain: Captain) -> Iterator[Fault]:
    ledger, people = Ledger.get_by_id(captain.id), people_of(captain.id)
    if ledger.principal != sum(ship.principal for ship in ships_of(captain.id)):
        yield Unexplained(captain.id, Account.PRINCIPAL)
    held = sum(person.care_hold for person in people)
    held += sum(task.collateral for task in open_tasks(captain.id))
    held += sum(lot.tariff for ship in ships_of(captain.id) for lot in lots_aboard(ship.id))
    if ledger.reserved != held:
        yield Unexplained(captain.id, Account.RESERVED)
    due = bills.next_due(captain) if captain.laid_up_at is None else None
    if events.due_time(bills.AccountsDue, captain.id) != due:
        yield NoNextAccounts(captain.id)
    for person in people:
        ashore = person.place is not PersonPlace.ABOARD
        in_service = Ship.get_by_id(person.ship_id).standing is ShipState.IN_SERVICE
        if not in_service or ashore != (person.ashore_id is not None):
            yield PersonAstray(captain.id, person.number)


def _is_stuck(ship: Ship) -> bool:
    """Return whether a ship's peril disagrees with its rows, or nothing is left to end it.

    A peril ends by an event or by its captain's choice.
    """
    encounter, report = Encounter.find(ship.id), LossReport.find(ship.captain_id)
    if (encounter is None) == (ship.peril is Peril.ENCOUNTER):
        return True
    if encounter:
        return events.due_time(EncounterDue, ship.id) != encounter.due
    if ship.peril is Peril.COMBAT:
        return events.due_time(FightTurn, Captain.get_by_id(ship.captain_id).fight_id or 0) is None
    if ship.peril is Peril.LOST:
        return report is None or report.acknowledged != bool(events.due_time(Recovery, report.id))
    hold = hold_of(FlightPlan.get_by_id(ship.id))
    return hold is not None and hold.code == Engaged.code


def _ship_faults(ship: Ship) -> Iterator[Fault]:
    spec = fitting(ship)
    fuel = ship.refined + ship.unrefined + ship.feedstock
    within = {
        "hold": cargo_aboard(ship) <= spec.cargo_millitons,
        "tanks": 0 <= ship.refined <= fuel <= spec.fuel_millitons,
        "larder": 0 <= ship.provisions <= stores.MOST_STORED_DAYS * spec.awake_places,
    }
    yield from (OverCapacity(ship.id, store) for store, fits in within.items() if not fits)
    if ship.souls != sum(person.strength for person in people_aboard(ship.id)) + ship.passengers:
        yield HeadcountDiffers(ship.id)
    plan, due = FlightPlan.get_by_id(ship.id), events.due_time(StepEnds, ship.id)
    moving = ship.phase not in (Phase.DOCKED, Phase.HOLDING) or ship.feedstock > 0
    moving &= ship.peril is not Peril.LOST
    unexplained = not moving and plan.hold is None and current_step(plan) is not None
    job = jobs.job_of(ship)
    stalled = events.due_time(jobs.WorkEnds, ship.id) != (job and job.ends)
    if due != plan.due or moving != (due is not None) or unexplained or stalled or _is_stuck(ship):
        yield NoNextEvent(ship.id)
