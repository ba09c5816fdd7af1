"""Loading and delivering. Rulebook: Carriage and tasks."""

from collections.abc import Sequence
from contextlib import suppress

from models.money import TransactionKind
from models.people import Captain, people_aboard
from models.ships import CargoLot, Phase, Ship, lots_aboard
from models.trade import CARRIAGE, SOURCING, PassageClass, Task, TaskKind, TaskState
from sim.core import events
from sim.core.facts import Notice, Refusal
from sim.core.resolution import Difficulty, roll_task
from sim.core.units import Credits, Millitons, Seconds
from sim.core.universe import Universe
from sim.money import debts, journal
from sim.money.journal import Charge
from sim.people.duty import NobodyFit, best_of
from sim.players.notices import notify, record_roll
from sim.ships import berth, damage
from sim.ships.fitting import obligations
from sim.trade import cargo, settlement, tasks
from sim.trade.commodities import COMMODITIES
from sim.trade.offers import Offer
from sim.trade.passenger_space import Berths, NoStaff
from sim.worlds import atlas

REVIVAL_DM = 4


class NotAtOrigin(Refusal):
    task: str
    system: str


class NotAtDestination(Refusal):
    task: str
    system: str


class NotYetWanted(Refusal):
    task: str
    ready_at: Seconds


class NoGoodsForIt(Refusal):
    goods: str


class NothingToDeliver(Refusal):
    task: str


class NothingToLoad(Refusal):
    task: str


class CannotBoard(Notice):
    task: str
    skill: str


class Delivered(Notice):
    system: str
    cargo_millitons: Millitons
    payment_credits: Credits


class Landed(Notice):
    system: str
    passengers: int
    payment_credits: Credits


class Loaded(Notice):
    task: str


class OrderShort(Notice):
    task: str
    goods: str
    aboard_millitons: Millitons
    wanted_millitons: Millitons


class DidNotWake(Notice):
    task: str
    passengers: int


def brokerage_debt(ship: Ship, fees: Sequence[Credits]) -> Credits:
    """Return the debt that a load's brokerage fees would leave, or 0 if the cash covers them."""
    deferred = journal.funds_for(ship).defers(Charge(TransactionKind.BROKERAGE, sum(fees)))
    return sum(map(debts.with_surcharge, fees)) if deferred else 0


def load(universe: Universe, ship: Ship, offers: Sequence[Offer]) -> None:
    """Claim offers at their own office, which awards them at once, and take on what they carry."""
    on_credit = bool(brokerage_debt(ship, [offer.brokerage for offer in offers]))
    for offer in offers:
        assert offer.origin_id == berth.docked_at(ship).id
        tasks.record_award(universe, offer.origin_id, offer.issued, offer.code, ship.captain_id)
        for task in tasks.enter(universe, ship, offer, TaskState.AWARDED):
            if task.kind in CARRIAGE:
                take_aboard(universe, ship, task, on_credit)


def check_loading(universe: Universe, ship: Ship, task: Task) -> None:
    if task.kind not in CARRIAGE:
        raise NothingToLoad(task.code)
    check_at_origin(ship, task)
    if task.millitons:
        damage.check_working(ship.hits, "hold")
    Berths(universe, ship).check_staff(task.passage)


def check_at_origin(ship: Ship, task: Task) -> None:
    if task.ship_id != ship.id or berth.docked_at(ship).id != task.origin_id:
        raise NotAtOrigin(task.code, atlas.system(task.origin_id).name)


def take_aboard(universe: Universe, ship: Ship, task: Task, on_credit: bool = False) -> None:
    """Pay a Task's brokerage, borrowing it if need be, and load its freight or passengers."""
    if on_credit or brokerage_debt(ship, [task.brokerage]):
        debts.advance(universe, ship, task.brokerage, task.code)
    journal.pay(universe, ship, Charge(TransactionKind.BROKERAGE, task.brokerage), task.code)
    task.state, task.loaded = TaskState.ABOARD, True
    if task.kind is TaskKind.FREIGHT:
        CargoLot.create(
            code=task.code,
            ship_id=ship.id,
            commodity=task.commodity,
            millitons=task.millitons,
            origin_id=task.origin_id,
            unit_price=COMMODITIES[task.commodity].base_credits_per_ton,
            task_id=task.id,
        )
    else:
        tasks.unload_closed(universe, ship)


def load_awarded(universe: Universe, ship: Ship) -> None:
    """Load every awarded Task that waits for the ship at this berth."""
    for task in obligations(ship):
        waiting = task.state is TaskState.AWARDED and task.kind in CARRIAGE
        if waiting and task.origin_id == ship.system_id:
            try:
                check_loading(universe, ship, task)
            except damage.Disabled:
                continue  # it waits for a new hold, as the captain's status says
            except NoStaff as lack:
                notify(universe, ship.captain_id, CannotBoard(task.code, lack.skill))
            else:
                take_aboard(universe, ship, task)
                notify(universe, ship.captain_id, Loaded(task.code))


def attend(universe: Universe, task: Task) -> None:
    """Deliver and load for a Task's ship, if it is the flagship and is docked.

    A ship that was left elsewhere has not heard of the change to the Task.
    """
    ship = tasks.ship_of(task)
    if ship.phase is Phase.DOCKED and Captain.get_by_id(ship.captain_id).ship_id == ship.id:
        deliver(universe, ship)


@events.on_event(tasks.DeliveryOpens)
def _delivery_opens(universe: Universe, event: tasks.DeliveryOpens) -> None:
    attend(universe, Task.get_by_id(event.subject))


def goods_for(ship: Ship, task: Task) -> list[CargoLot]:
    """Return the captain's own lots that could fill an order, cheapest first."""
    lots = (lot for lot in cargo.own_lots(ship) if lot.commodity == task.commodity)
    usable = (lot for lot in lots if cargo.may_leave_at(lot, task.destination_id))
    return sorted(usable, key=lambda lot: lot.cost / lot.millitons)


def in_stock(ship: Ship, task: Task) -> Millitons:
    """Return how much of an order the captain's own lots could fill."""
    return min(int(task.millitons), sum(lot.millitons for lot in goods_for(ship, task)))


def tasks_aboard(ship: Ship) -> list[Task]:
    """Return the Tasks that the ship could deliver in full by docking at their destinations."""
    return [
        task
        for task in obligations(ship)
        if task.state is TaskState.ABOARD
        or (
            task.state is TaskState.AWARDED
            and task.kind in SOURCING
            and in_stock(ship, task) == task.millitons
        )
    ]


def deliver(universe: Universe, ship: Ship) -> None:
    """Deliver every Task that can be met in full at this port, and file for payment.

    Then report the orders that are short, and load what waits here.
    """
    system, due = berth.docked_at(ship), []
    for task in tasks_aboard(ship):
        # An earlier Task in this loop may have used the same goods.
        stocked = task.kind not in SOURCING or in_stock(ship, task) == task.millitons
        if stocked and task.destination_id == system.id and task.opens <= universe.now:
            due.append(task)
            complete(universe, ship, task)
    if goods := [task for task in due if task.millitons]:
        sums = sum(t.performed for t in goods), sum(t.earned for t in goods)
        notify(universe, ship.captain_id, Delivered(system.name, *sums))
    if people := [task for task in due if task.passengers]:
        sums = sum(t.performed for t in people), sum(t.earned for t in people)
        notify(universe, ship.captain_id, Landed(system.name, *sums))
    for task in orders(ship):
        due_here = task.destination_id == system.id and task.opens <= universe.now
        if due_here and (aboard := in_stock(ship, task)):
            name = COMMODITIES[task.commodity].name
            notify(universe, ship.captain_id, OrderShort(task.code, name, aboard, task.millitons))
    load_awarded(universe, ship)


def orders(ship: Ship) -> list[Task]:
    """Return the awarded Tasks for which the captain must find the goods."""
    return [t for t in obligations(ship) if t.state is TaskState.AWARDED and t.kind in SOURCING]


def still_to_buy(ship: Ship, commodity: str) -> Millitons:
    """Return how much of a commodity the ship's orders for other ports still lack."""
    wanting = [
        t for t in orders(ship) if t.commodity == commodity and t.destination_id != ship.system_id
    ]
    held = {lot.id: lot.millitons for task in wanting for lot in goods_for(ship, task)}
    return max(0, int(sum(task.millitons for task in wanting) - sum(held.values())))


def quote_delivery(ship: Ship, task: Task, now: Seconds) -> tuple[Millitons, Credits]:
    """Return how much of an order is aboard, and the pay for closing it with only that."""
    if task.kind not in SOURCING or task.ship_id != ship.id:
        raise NothingToDeliver(task.code)
    if berth.docked_at(ship).id != task.destination_id:
        raise NotAtDestination(task.code, atlas.system(task.destination_id).name)
    if now < task.opens:
        raise NotYetWanted(task.code, task.opens)
    if not (amount := in_stock(ship, task)):
        raise NoGoodsForIt(COMMODITIES[task.commodity].name)
    return amount, settlement.earned(task, amount, now)


def complete(universe: Universe, ship: Ship, task: Task) -> None:
    """Hand over a Task's goods or passengers, close it and file for payment.

    This also completes a bounty, once its fight is won in the destination system.
    """
    performed = (task.millitons or task.passengers or 1) - task.starved
    if task.kind in SOURCING:
        performed = left = in_stock(ship, task)
        for lot in goods_for(ship, task):
            if part := min(left, lot.millitons):
                cargo.take_from(universe, lot, part)
                left -= part
    elif task.kind is TaskKind.FREIGHT:
        performed = sum(lot.millitons for lot in lots_aboard(ship.id) if lot.task_id == task.id)
    elif task.passage is PassageClass.LOW:
        performed = _revive(universe, ship, task)
    task.delivered, task.performed = universe.now, performed
    task.earned = settlement.earned(task, performed, universe.now)
    tasks.close(universe, task, TaskState.DELIVERED)
    settlement.file(universe, task)


def medic_dm(effect: int) -> int:
    """Return the DM on a low passenger's revival, from the Effect of the medic's roll."""
    return 2 if effect >= 6 else 1 if effect >= 0 else -1 if effect > -6 else -2


def _revive(universe: Universe, ship: Ship, task: Task) -> int:
    """Wake a Task's low passengers, and return how many live.

    House rule: each must pass an END check, and the dead pay no fare.
    """
    dice, dms = universe.dice("revival", ship.id), {"berth": REVIVAL_DM}
    with suppress(NobodyFit):
        medic = best_of(people_aboard(ship.id), "EDU", "medicine")
        care = roll_task(dice, medic.modifiers, Difficulty.ROUTINE)
        record_roll(universe, ship.captain_id, "revival", medic.name, care)
        dms["medic"] = medic_dm(care.effect)
    woken = sum(roll_task(dice, dms).succeeded for _ in range(task.passengers))
    if woken < task.passengers:
        notify(universe, ship.captain_id, DidNotWake(task.code, task.passengers - woken))
    return woken
