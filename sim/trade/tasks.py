"""Recording, finding, closing and defaulting on Tasks. `custody` loads and delivers them.

Rulebook: Carriage and tasks.
"""

from collections.abc import Sequence

from models.money import Account, TransactionKind
from models.ships import Phase, Ship, lots_aboard
from models.trade import (
    CARRIAGE,
    OBLIGED,
    Award,
    PassageClass,
    Task,
    TaskKind,
    TaskState,
    awards_of,
    offers_claimed,
    tasks_under,
)
from sim.core import events
from sim.core.facts import Notice, Refusal
from sim.core.units import DAY, Credits, Millitons, Seconds
from sim.core.universe import Universe
from sim.money import journal
from sim.money.journal import Charge
from sim.players.notices import notify
from sim.ships import consumption
from sim.ships.fitting import hold_room, obligations
from sim.trade.offers import CONTRACT_DAYS, PERFORMANCE_INTERVAL, Offer
from sim.trade.passenger_space import Berths
from sim.worlds import atlas

MOST_OBLIGATIONS = 200


class UnknownTask(Refusal):
    task: str


class NotAtThatStage(Refusal):
    task: str
    state: str


class AlreadyTried(Refusal):
    task: str


class TooManyTasks(Refusal):
    most: int


class LotsTooBig(Refusal):
    cargo_millitons: Millitons
    room_millitons: Millitons


class Defaulted(Notice):
    task: str
    system: str
    charged_credits: Credits


class ClaimLapsed(Notice):
    task: str


class DeadlinePasses(events.Event, frozen=True, tag="deadline_passes"):
    pass


class DeliveryOpens(events.Event, frozen=True, tag="delivery_opens"):
    """The moment from which a later performance of a supply commitment can be made."""


def offers_tried(captain_id: int, now: Seconds) -> set[str]:
    """Return the codes of the offers that a captain has claimed and that could still be open."""
    return {code for (code,) in offers_claimed(captain_id, now - CONTRACT_DAYS * DAY)}


def find(captain_id: int, code: str, *states: TaskState) -> Task:
    """Return a captain's Task by its code.

    Refuse if it is unknown, or in none of any `states`. A supply commitment's own code means its
    next performance that is in one of them.
    """
    code = code.upper()
    named = [
        t for t in tasks_under(captain_id, code.partition("-")[0]) if code in (t.code, t.offer)
    ]
    if not named:
        raise UnknownTask(code)
    task = next((each for each in named if each.state in (states or OBLIGED)), named[-1])
    if states and task.state not in states:
        raise NotAtThatStage(task.code, task.state)
    return task


def check_capacity(universe: Universe, ship: Ship, offers: Sequence[Offer]) -> None:
    if len(obligations(ship)) + len(offers) > MOST_OBLIGATIONS:
        raise TooManyTasks(MOST_OBLIGATIONS)
    for offer in offers:
        if tasks_under(ship.captain_id, offer.code):
            raise AlreadyTried(offer.code)
    freight = sum(offer.millitons for offer in offers if offer.kind is TaskKind.FREIGHT)
    if freight > hold_room(ship):
        raise LotsTooBig(freight, hold_room(ship))
    Berths(universe, ship).book((offer.passage, offer.passengers) for offer in offers)


def enter(universe: Universe, ship: Ship, offer: Offer, state: TaskState) -> list[Task]:
    """Create one Task for each performance of an offer, and reserve its collateral."""
    accounts, parts = (Account.LIQUID, Account.RESERVED), offer.terms.performances
    journal.move(
        universe,
        ship,
        accounts,
        kind=TransactionKind.HOLD,
        amount=offer.collateral,
        memo=offer.code,
    )
    sums = {
        "payment": offer.payment,
        "collateral": offer.collateral,
        "penalty": offer.penalty,
        "liability": offer.liability,
        "millitons": offer.millitons,
    }
    tasks = []
    for part in range(parts):
        deadline = offer.deadline + part * PERFORMANCE_INTERVAL
        task = Task.create(
            code=f"{offer.code}-{part + 1}" if parts > 1 else offer.code,
            offer=offer.code,
            kind=offer.kind,
            captain_id=ship.captain_id,
            ship_id=ship.id,
            origin_id=offer.origin_id,
            destination_id=offer.destination_id,
            issued=offer.issued,
            opens=deadline - PERFORMANCE_INTERVAL if part else offer.issued,
            deadline=deadline,
            grace=offer.grace,
            commodity=offer.commodity,
            passage=offer.passage,
            passengers=offer.passengers,
            brokerage=offer.brokerage,
            state=state,
            **{name: (total + parts - 1 - part) // parts for name, total in sums.items()},
        )
        # Docking in the deadline's own second is on time.
        events.schedule(universe, DeadlinePasses(task.id), deadline + offer.grace + 1)
        if task.opens > universe.now:
            events.schedule(universe, DeliveryOpens(task.id), task.opens)
        tasks.append(task)
    return tasks


def record_award(
    universe: Universe, origin_id: int, issued: int, code: str, captain_id: int
) -> Award:
    return Award.create(
        origin_id=origin_id, issued=issued, offer=code, captain_id=captain_id, awarded=universe.now
    )


def award_of(task: Task) -> Award | None:
    """Return the office's record of a Task's award, or None if it has none in force.

    Only the office may act on this, since the captain learns of it by mail.
    """
    awards = awards_of(task.origin_id, task.issued, task.offer)
    return next((a for a in awards if a.captain_id == task.captain_id and a.released is None), None)


def release_collateral(universe: Universe, task: Task) -> None:
    accounts = Account.RESERVED, Account.LIQUID
    journal.move(
        universe,
        ship_of(task),
        accounts,
        kind=TransactionKind.RELEASE,
        amount=task.collateral,
        memo=task.code,
    )


def ship_of(task: Task) -> Ship:
    return Ship.get_by_id(task.ship_id)


def close(universe: Universe, task: Task, state: TaskState) -> None:
    """End a Task. Its collateral is released, unless that waits on payment or is forfeit."""
    task.state, ship = state, ship_of(task)
    events.cancel(DeadlinePasses, task.id)
    events.cancel(DeliveryOpens, task.id)
    if state not in (TaskState.DELIVERED, TaskState.DEFAULTED):
        release_collateral(universe, task)
    if task.loaded and ship.phase is Phase.DOCKED:
        unload_closed(universe, ship)


def unload_closed(universe: Universe, ship: Ship) -> None:
    """Put ashore the freight of Tasks that have ended, and recount the passengers awake.

    The load of a Task that ends in flight stays aboard until this is called.
    """
    for lot in lots_aboard(ship.id):
        if lot.task_id and Task.get_by_id(lot.task_id).state is not TaskState.ABOARD:
            lot.delete_instance()
    aboard = (task for task in obligations(ship) if task.state is TaskState.ABOARD)
    awake = sum(t.passengers - t.starved for t in aboard if t.passage is not PassageClass.LOW)
    if awake != ship.passengers:
        ship.passengers = awake
        consumption.recount_aboard(universe, ship)


def default_cost(task: Task) -> Credits:
    """Return the most that a default could cost, including the collateral.

    Carriage that was never loaded leaves no liability.
    """
    liable = task.loaded or task.kind not in CARRIAGE
    return int(task.collateral + task.penalty + (task.liability if liable else 0))


def default(universe: Universe, task: Task) -> None:
    """Close a Task as defaulted. Take its collateral, and as much of the rest as cash allows."""
    ship = ship_of(task)
    close(universe, task, TaskState.DEFAULTED)
    journal.post(
        universe,
        ship,
        Account.RESERVED,
        kind=TransactionKind.TASK_PENALTY,
        amount=-task.collateral,
        memo=task.code,
    )
    assessed = min(default_cost(task) - task.collateral, journal.funds_of(task.captain_id).liquid)
    journal.pay(universe, ship, Charge(TransactionKind.TASK_PENALTY, assessed), task.code)
    task.charged = task.collateral + assessed
    destination = atlas.system(task.destination_id).name
    notify(universe, task.captain_id, Defaulted(task.code, destination, task.charged))


def forfeit(universe: Universe, ship: Ship) -> None:
    """Default on the Tasks that a lost or sold ship carries, and cancel its others."""
    for task in obligations(ship):
        if task.loaded:
            default(universe, task)
        else:
            close(universe, task, TaskState.CANCELLED)
    unload_closed(universe, ship)


@events.on_event(DeadlinePasses)
def _expire(universe: Universe, event: DeadlinePasses) -> None:
    task = Task.get_by_id(event.subject)
    if task.state is not TaskState.CLAIMED:
        return default(universe, task)
    close(universe, task, TaskState.CANCELLED)
    return notify(universe, task.captain_id, ClaimLapsed(task.code))
