"""A ship's personal weapons and armor: its first stock, buying more, and handing them out."""

import enum
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, repeat

from msgspec import Struct
from msgspec.structs import replace

from models.lockers import Locker
from models.money import TransactionKind
from models.people import Captain, Career
from models.ships import Ship, Title
from sim.core.facts import Refusal
from sim.core.tables import read_table
from sim.core.units import Credits
from sim.core.universe import Universe
from sim.money import journal
from sim.money.journal import Charge
from sim.ships import berth
from sim.ships.fitting import crew_quartered, fitting
from sim.worlds.profiles import Profile
from sim.wounds.gear import ARMOR, WEAPONS, Armor, Weapon

PAID_AS = TransactionKind.YARD
ROUNDS_PIERCE = 1


class Slot(enum.StrEnum):
    """A kind of gear. A fighter takes one item of each kind."""

    GUN = "gun"
    ROUNDS = "rounds"
    BLADE = "blade"
    SUIT = "suit"
    HELMET = "helmet"


class LockerItem(Struct, frozen=True):
    id: str
    slot: Slot
    price_credits: Credits
    tech_level: int
    banned_from_law: int
    vacc_suit: int = 0
    """The level of Vacc Suit skill that is needed to fight in this item."""


class _Stock(Struct):
    """The items that a kind of ship first stocks for each of its ordinary crew and marines."""

    role: str
    hands: tuple[str, ...]
    marines: tuple[str, ...] = ()


GOODS = {item.id: item for item in read_table(__file__, "locker_goods", LockerItem)}
"""The items that a locker can hold, by id. Within a slot, the best comes first."""
_STOCKS = {stock.role: stock for stock in read_table(__file__, "locker_stock", _Stock)}


class NoOutfitter(Refusal):
    pass


class GearTooAdvanced(Refusal):
    gear: str
    needed: int
    tech_level: int


class GearBanned(Refusal):
    gear: str
    banned_from: int
    law: int


class LockerFull(Refusal):
    gear: str
    most: int
    held: int


class Kit(Struct, frozen=True):
    """The weapons and armor that one fighter carries."""

    items: tuple[str, ...]
    gun: Weapon | None
    blade: Weapon
    worn: tuple[Armor, ...]
    vacc_suit: int


class LockerPurchase(Struct, frozen=True):
    item: str
    count: int
    price: Credits


def role_of(ship: Ship) -> str:
    """Return which first stock a ship gets: navy, privateer or merchant."""
    if ship.title is Title.INSTITUTION_OWNED:
        return "navy"
    raider = Captain.get_by_id(ship.captain_id).career in (Career.PRIVATEER, Career.PIRATE)
    return "privateer" if raider or ship.title is Title.SPONSOR_OWNED else "merchant"


def stock_of(ship: Ship) -> dict[str, int]:
    """Return how many of each item a ship's locker holds.

    The first stock is for the crew that the design calls for, so hiring adds nothing to it.
    """
    if locker := Locker.find(ship.id):
        return dict(locker.stock)
    issue, crew = _STOCKS[role_of(ship)], fitting(ship).crew
    stock: Counter[str] = Counter()
    for role, positions in crew.items():
        stock.update(dict.fromkeys(issue.marines if role == "marine" else issue.hands, positions))
    return dict(+stock)


def kit_of(items: Iterable[str]) -> Kit:
    held = {GOODS[item].slot: item for item in items}
    gun = WEAPONS[held[Slot.GUN]] if Slot.GUN in held else None
    if gun and Slot.ROUNDS in held:
        gun = replace(gun, piercing=gun.piercing + ROUNDS_PIERCE)
    worn = tuple(ARMOR[held[slot]] for slot in (Slot.SUIT, Slot.HELMET) if slot in held)
    skill = max((GOODS[item].vacc_suit for item in held.values()), default=0)
    return Kit(tuple(held.values()), gun, WEAPONS[held.get(Slot.BLADE, "fists")], worn, skill)


def usual_kit(role: str) -> Kit:
    return kit_of(_STOCKS[role].hands)


def hand_out(stock: Mapping[str, int]) -> Iterator[Kit]:
    """Yield kits without end, the best of each slot first. They are empty once stock runs out."""

    def items_in(slot: Slot) -> Iterator[str]:
        held = (repeat(i.id, stock.get(i.id, 0)) for i in GOODS.values() if i.slot is slot)
        return chain(*held, repeat(""))

    return (kit_of(filter(None, items)) for items in zip(*map(items_in, Slot), strict=True))


def most_of_each(ship: Ship) -> int:
    return max(fitting(ship).crew_places, sum(fitting(ship).crew.values()))


def check_outfitter(ship: Ship) -> None:
    if not berth.port_of(ship).chandlery:
        raise NoOutfitter


def sale_refusal(item: LockerItem, world: Profile) -> Refusal | None:
    """Return the refusal that stops a world from selling an item, or None."""
    if world.law >= item.banned_from_law:
        return GearBanned(item.id, item.banned_from_law, world.law)
    if world.tech_level < item.tech_level:
        return GearTooAdvanced(item.id, item.tech_level, world.tech_level)
    return None


def quote_purchase(ship: Ship, item: LockerItem, count: int | None) -> LockerPurchase:
    """Price a purchase, or refuse it. With no count, buy enough for everyone to have one."""
    check_outfitter(ship)
    if refusal := sale_refusal(item, berth.docked_at(ship).profile):
        raise refusal
    held, most = stock_of(ship).get(item.id, 0), most_of_each(ship)
    if count is None:
        most = min(most, crew_quartered(ship))
        count = most - held
    if not 0 < count <= most - held:
        raise LockerFull(item.id, most, held)
    journal.funds_for(ship).after(Charge(PAID_AS, count * item.price_credits))
    return LockerPurchase(item.id, count, count * item.price_credits)


def buy(universe: Universe, ship: Ship, purchase: LockerPurchase) -> None:
    memo = f"locker, {purchase.count} {purchase.item.replace('_', ' ')}"
    journal.pay(universe, ship, Charge(PAID_AS, purchase.price), memo)
    stock = stock_of(ship)
    stock[purchase.item] = stock.get(purchase.item, 0) + purchase.count
    locker = Locker.find(ship.id) or Locker.create(id=ship.id, stock=stock)
    locker.stock = stock
