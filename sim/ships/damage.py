"""Hits on installations, what they impair, and proper repair.

Rulebook: Damage, repair, refit, and replacement.
"""

from collections.abc import Mapping

from msgspec import Struct

from models.money import Kind
from models.ships import Ship
from sim.core import events
from sim.core.dice import Dice
from sim.core.facts import Notice, Refusal
from sim.core.units import DAY, Credits, Seconds
from sim.core.universe import Universe
from sim.money.journal import Charge, funds_of
from sim.players.notices import notify
from sim.ships import berth
from sim.ships.fitting import fitting

DESTROYED_AT = 3
_DISABLED_AT = {"jump_drive": 2, "bridge": 2, "maneuver_drive": 3, "power_plant": 3}


class Disabled(Refusal):
    installation: str


class NothingToRepair(Refusal):
    pass


class NoRepairShop(Refusal):
    tech_level: int


class RepairUnderWay(Refusal):
    ready_at: Seconds


class Repaired(Notice):
    ship: str


class RepairDone(events.Event, frozen=True, tag="repair_done"):
    pass


class RepairQuote(Struct, frozen=True):
    hits: dict[str, int]
    seconds: Seconds
    berthing: Credits


def check_working(hits: Mapping[str, int], *installations: str) -> None:
    for installation in installations:
        if hits.get(installation, 0) >= _DISABLED_AT[installation]:
            raise Disabled(installation)


def effective_thrust(thrust: int, hits: Mapping[str, int]) -> float:
    """The first hit takes 1 G, and the second halves what is left."""
    check_working(hits, "maneuver_drive", "power_plant")
    taken = hits.get("maneuver_drive", 0)
    left = (thrust - min(taken, 1)) / (2 if taken > 1 else 1)
    if left <= 0:
        raise Disabled("maneuver_drive")
    return left


def hit_at_random(ship: Ship, dice: Dice) -> str:
    """Put one hit on an installation that is not yet destroyed, and name it."""
    whole = [name for name in fitting(ship).installations if ship.hits.get(name, 0) < DESTROYED_AT]
    struck = dice.pick(whole)
    ship.hits = ship.hits | {struck: ship.hits.get(struck, 0) + 1}
    return struck


def repair_due(ship: Ship) -> Seconds | None:
    return events.due_time(RepairDone, ship.id) if ship.hits else None


def quote_repair(ship: Ship, now: Seconds) -> RepairQuote:
    if ready := repair_due(ship):
        raise RepairUnderWay(ready)
    hits = {name: taken for name, taken in ship.hits.items() if taken < DESTROYED_AT}
    if not hits:
        raise NothingToRepair
    needed = fitting(ship).tech_level
    if not berth.port_of(ship).repair_shop or berth.docked_at(ship).profile.tech_level < needed:
        raise NoRepairShop(needed)
    berthing = berth.berthing_due(ship, now)
    funds_of(ship.captain_id).after(Charge(Kind.BERTHING, berthing))
    return RepairQuote(hits, sum(hits.values()) * DAY, berthing)


def begin_repair(universe: Universe, ship: Ship, quote: RepairQuote) -> None:
    berth.pay_berthing(universe, ship)
    events.schedule(universe, RepairDone(ship.id), universe.now + quote.seconds)


def cancel_repair(ship: Ship) -> None:
    events.cancel(RepairDone, ship.id)


@events.on_event(RepairDone)
def _finish_repair(universe: Universe, event: RepairDone) -> None:
    ship = Ship.get_by_id(event.subject)
    ship.hits = {name: taken for name, taken in ship.hits.items() if taken >= DESTROYED_AT}
    notify(universe, ship.captain_id, Repaired(ship.name))
