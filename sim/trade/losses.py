"""Cargo lost to force, and the piracy-loss claim that follows. Rulebook: Carriage and tasks."""

from contextlib import suppress

from models.careers import Goods
from models.people import people_aboard
from models.ships import CargoLot, Ship, lots_aboard
from models.trade import Task, TaskState
from sim.core import events
from sim.core.facts import Notice
from sim.core.units import Credits, Millitons
from sim.core.universe import Universe
from sim.people.duty import NobodyFit, best_of
from sim.players.notices import notify
from sim.ships.fitting import hold_room, obligations
from sim.trade import cargo, claims, stowage, tasks
from sim.trade.commodities import THRESHOLDS, UNIQUE

PIRACY_DM = 2
BONDED_CREDITS_PER_TON: Credits = 3000
"""The most that a ton of stolen freight is worth, since it is sealed and numbered.

This is less than its carriage would have paid.
"""


class LossClaimed(Notice):
    task: str


def take(universe: Universe, lot: CargoLot, amount: Millitons, dms: dict[str, int]) -> Goods:
    """Take some of a lot by force, and return it as goods.

    Freight is owed in full, so the loss of any of it files a claim, with these `dms`.
    """
    price = lot.unit_price
    if lot.task_id is None:
        cargo.take_from(universe, lot, amount)
    else:
        price = min(price, BONDED_CREDITS_PER_TON)
        lot.millitons -= amount
        if not lot.millitons:
            lot.delete_instance()
        claim(universe, Task.get_by_id(lot.task_id), dms)
    return Goods(lot.commodity, amount, price, lot.basis_percent)


def lose_share(universe: Universe, ship: Ship, percent: int, dms: dict[str, int]) -> Millitons:
    """Take a percentage of every lot outside a vault, and return the amount lost.

    A unique object goes whole or not at all.
    """
    lost, safe = 0, stowage.in_vault(ship)
    for lot in lots_aboard(ship.id):
        whole = lot.commodity == UNIQUE.id
        exposed = lot.millitons - safe.get(lot.id, 0)
        if amount := exposed * (percent // 100 * 100 if whole else percent) // 100:
            lost += take(universe, lot, amount, dms).millitons
    return lost


def lose_all(
    universe: Universe, ship: Ship, dms: dict[str, int], wrecked: bool = False
) -> list[Goods]:
    """Take all of a ship's cargo, and return it as goods.

    Its passengers' Tasks become claims too, and what was never loaded is cancelled. If the ship
    is `wrecked`, and so has no captor, what is in its vault stays aboard.
    """
    safe = stowage.in_vault(ship) if wrecked else {}
    exposed = [(lot, lot.millitons - safe.get(lot.id, 0)) for lot in lots_aboard(ship.id)]
    goods = [take(universe, lot, amount, dms) for lot, amount in exposed if amount]
    for task in obligations(ship):
        claim(universe, task, dms)
    tasks.forfeit(universe, ship)
    return goods


def claim(universe: Universe, task: Task, dms: dict[str, int]) -> None:
    """File a piracy-loss claim for a Task that is aboard.

    The Task waits for the ruling, and defaults only if that goes against it.
    """
    if task.state is not TaskState.ABOARD:
        return
    ship, bonuses = tasks.ship_of(task), {"piracy": PIRACY_DM, **dms}
    pleas = [(ship.name, bonuses)]
    with suppress(NobodyFit):
        authors = [best_of(people_aboard(ship.id), "EDU", skill) for skill in ("admin", "advocate")]
        pleas = [(author.name, author.modifiers | bonuses) for author in authors]
    task.state = TaskState.STOLEN
    events.cancel(tasks.DeadlinePasses, task.id)
    notify(universe, task.captain_id, LossClaimed(task.code))
    claims.dispute(universe, ship, task, claims.Dispute(task.code, "piracy", tuple(pleas)))


def stow(universe: Universe, ship: Ship, goods: list[Goods], system_id: int) -> tuple[Goods, ...]:
    """Stow as much of some goods as there is room for, dearest first, and return the rest."""
    left = []
    for each in sorted(goods, key=lambda each: -each.unit_price * each.basis_percent):
        amount = max(0, min(each.millitons, hold_room(ship)))
        if each.commodity == UNIQUE.id and amount < each.millitons:
            amount = 0
        if amount:
            CargoLot.create(
                code=universe.dice("spoils", ship.captain_id).code(cargo.LOT_CODE_LENGTH),
                ship_id=ship.id,
                commodity=each.commodity,
                millitons=amount,
                origin_id=system_id,
                unit_price=each.unit_price,
                purchased=True,  # so that it cannot be sold in the system where it was taken
                basis_percent=each.basis_percent,
                needs_permit=universe.rules.house_rules and each.commodity in THRESHOLDS,
            )
        if rest := each.millitons - amount:
            left.append(Goods(each.commodity, rest, each.unit_price, each.basis_percent))
    return tuple(left)
