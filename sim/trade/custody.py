"""Freight from loading to delivery, return or default. Rulebook: Carriage and tasks."""

from collections.abc import Sequence

from models.money import Kind
from models.ships import CargoLot, Phase, Ship, lots_aboard
from models.trade import Task, TaskState, open_tasks
from sim.core import events
from sim.core.facts import Notice, Refusal
from sim.core.units import Credits, Millitons
from sim.core.universe import Universe
from sim.money import journal
from sim.money.journal import Charge
from sim.players.notices import notify
from sim.ships import berth
from sim.ships.fitting import hold_room
from sim.trade import settlement
from sim.trade.offers import Offer
from sim.worlds import atlas


class UnknownTask(Refusal):
    task: str


class NotAtOrigin(Refusal):
    task: str
    system: str


class Delivered(Notice):
    system: str
    cargo_millitons: Millitons
    payment_credits: Credits


class Defaulted(Notice):
    task: str
    system: str
    charged_credits: Credits


class DeadlinePasses(events.Event, frozen=True, tag="deadline_passes"):
    pass


def load(universe: Universe, ship: Ship, offers: Sequence[Offer]) -> None:
    """Claim offers at their own office, which awards them at once, and stow the lots."""
    assert sum(offer.millitons for offer in offers) <= hold_room(ship)
    for offer in offers:
        assert offer.origin_id == berth.docked_at(ship).id
        journal.pay(universe, ship, Charge(Kind.BROKERAGE, offer.brokerage), offer.code)
        task = Task.create(
            code=offer.code,
            captain_id=ship.captain_id,
            ship_id=ship.id,
            origin_id=offer.origin_id,
            destination_id=offer.destination_id,
            issued=offer.issued,
            deadline=offer.deadline,
            commodity=offer.commodity,
            millitons=offer.millitons,
            payment=offer.payment,
            penalty=offer.penalty,
            liability=offer.liability,
        )
        CargoLot.create(
            ship_id=ship.id,
            commodity=offer.commodity,
            millitons=offer.millitons,
            origin_id=offer.origin_id,
            task_id=task.id,
        )
        # Docking in the deadline's own second is on time.
        events.schedule(universe, DeadlinePasses(task.id), offer.deadline + 1)


def tasks_aboard(ship: Ship) -> list[Task]:
    tasks = open_tasks(ship.captain_id)
    return [t for t in tasks if t.ship_id == ship.id and t.state is TaskState.ABOARD]


def own_lots(ship: Ship) -> list[CargoLot]:
    """Ordinary cargo, which belongs to the captain's estate."""
    return [lot for lot in lots_aboard(ship.id) if lot.task_id is None]


def take_from(lot: CargoLot, amount: Millitons) -> None:
    if amount < lot.millitons:
        lot.millitons -= amount
    else:
        lot.delete_instance()


def deliver(universe: Universe, ship: Ship) -> None:
    """Hand over everything that is due at this port, and file for payment."""
    system = berth.docked_at(ship)
    due = [task for task in tasks_aboard(ship) if task.destination_id == system.id]
    for task in due:
        _close(ship, task, TaskState.DELIVERED)
        task.delivered = universe.now
        settlement.file(universe, task)
    if due:
        cargo, payment = sum(t.millitons for t in due), sum(t.payment for t in due)
        notify(universe, ship.captain_id, Delivered(system.name, cargo, payment))


def returnable(ship: Ship, code: str) -> Task:
    task = next((task for task in tasks_aboard(ship) if task.code == code.upper()), None)
    if task is None:
        raise UnknownTask(code)
    if berth.docked_at(ship).id != task.origin_id:
        raise NotAtOrigin(task.code, atlas.system(task.origin_id).name)
    return task


def give_back(ship: Ship, task: Task) -> None:
    _close(ship, task, TaskState.RETURNED)


def _close(ship: Ship, task: Task, state: TaskState) -> None:
    task.state = state
    events.cancel(DeadlinePasses, task.id)
    if ship.phase is Phase.DOCKED:
        unload_closed(ship)


def unload_closed(ship: Ship) -> None:
    """Put ashore the lots of Tasks that have ended. One that defaults in flight waits for this."""
    for lot in lots_aboard(ship.id):
        if lot.task_id and Task.get_by_id(lot.task_id).state is not TaskState.ABOARD:
            lot.delete_instance()


def forfeit(universe: Universe, ship: Ship) -> None:
    """Default on everything aboard a ship that is lost or liquidated."""
    for task in tasks_aboard(ship):
        _default(universe, DeadlinePasses(task.id))
    unload_closed(ship)


@events.on_event(DeadlinePasses)
def _default(universe: Universe, event: DeadlinePasses) -> None:
    task = Task.get_by_id(event.subject)
    ship = Ship.get_by_id(task.ship_id)
    _close(ship, task, TaskState.DEFAULTED)
    charged = min(task.penalty + task.liability, journal.funds_of(task.captain_id).liquid)
    journal.pay(universe, ship, Charge(Kind.TASK_PENALTY, charged), task.code)
    destination = atlas.system(task.destination_id).name
    notify(universe, task.captain_id, Defaulted(task.code, destination, charged))
