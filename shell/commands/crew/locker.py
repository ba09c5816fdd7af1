"""The ship's personal weapons and armor."""

from typing import Annotated

from msgspec import Struct
from msgspec.structs import asdict

from shell.context import Context
from shell.screen.figures import money, words
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import DOCKED, Proposal, command
from shell.syntax.kinds import Choice, Count
from sim.core.units import Credits
from sim.crew import locker, melee
from sim.crew.locker import GOODS, LockerItem, Slot
from sim.ships import berth
from sim.wounds.aftermath import WOUND_DM
from sim.wounds.gear import ARMOR, WEAPONS


class Gear(Struct, frozen=True):
    item: str
    slot: Slot
    held: int
    dice: int | None
    piercing: int | None
    armor: int | None

    @property
    def worth(self) -> str:
        """The item's armor rating, or its damage dice and armor piercing, as text."""
        dice = f"{self.dice}D6" if self.dice else ""
        piercing = f"AP {self.piercing}" if self.piercing else ""
        return f"AR {self.armor}" if self.armor else f"{dice} {piercing}".strip()


def _gear(item: LockerItem, held: int) -> Gear:
    dice = piercing = rating = None
    if armor := ARMOR.get(item.id):
        rating = armor.rating
    elif weapon := WEAPONS.get(item.id):
        dice, piercing = weapon.dice, weapon.piercing
    else:
        piercing = locker.ROUNDS_PIERCE
    return Gear(item=item.id, slot=item.slot, held=held, dice=dice, piercing=piercing, armor=rating)


class Posting(Struct, frozen=True):
    name: str
    member: int | None
    """The fighter's number in the named person's team, from 1, or None if there is no team."""
    gun_dm: int
    melee_dm: int
    kit: tuple[str, ...]

    @property
    def title(self) -> str:
        return f"{self.name} #{self.member}" if self.member else self.name


class ShipsLocker(Result, frozen=True):
    rows_field = "stock"
    stock: list[Gear]
    fighters: int
    front_line: list[Posting]

    def show(self, page: Page) -> None:
        columns = Column("In the locker"), Column("Held", right=True), Column("Worth")
        page.table(columns, ((words(g.item), f"{g.held:,}", g.worth) for g in self.stock))
        page.blank()
        page.say(f"Able to fight: {self.fighters:,}. In a boarding these go first:")
        page.table(
            (
                Column("Name"),
                Column("Gun", right=True),
                Column("Melee", right=True),
                Column("Kit", folds=True),
            ),
            (
                (
                    p.title,
                    f"{p.gun_dm:+}",
                    f"{p.melee_dm:+}",
                    ", ".join(map(words, p.kit)) or "none",
                )
                for p in self.front_line
            ),
        )
        page.say("To do better: locker shop, or crew train WHO gun_combat")


@command("locker", topic="Crew", example="locker")
def show_locker(context: Context) -> ShipsLocker:
    """Show the ship's personal weapons and armor, and who would carry them.

    In a boarding, six fight at a time: the best first, with the best kit, and the captain last.
    Gun and Melee are their DMs to hit. Armor takes a die from a hit for each point of AR.
    """
    stock = locker.stock_of(context.ship)
    line = [
        Posting(
            f.person.name,
            f.member + 1 if f.person.strength > 1 else None,
            f.gun_dm + dm,
            f.melee_dm + dm,
            f.kit.items,
        )
        for f in melee.front_line(context.universe, context.ship)
        if f.person
        for dm in [WOUND_DM * len(f.wounds)]
    ]
    held = [_gear(item, stock[item.id]) for item in GOODS.values() if item.id in stock]
    return ShipsLocker(held, melee.fighters(context.ship), line)


class Ware(Gear, frozen=True):
    price_credits: Credits
    tech_level: int
    banned_from_law: int
    sold: bool


class Outfitter(Result, frozen=True):
    rows_field = "wares"
    wares: list[Ware]
    tech_level: int
    law: int

    def show(self, page: Page) -> None:
        page.say(f"This world has Tech Level {self.tech_level} and Law {self.law}.")
        columns = (
            Column("Item"),
            Column("Worth"),
            Column("Each", right=True),
            Column("Held", right=True, optional=True),
        )
        page.table(
            columns,
            (
                (w.item, w.worth, self._price(w), f"{w.held:,}" if w.held else "")
                for w in self.wares
            ),
        )
        if any(ware.sold for ware in self.wares):
            page.next("locker buy ITEM")

    def _price(self, ware: Ware) -> str:
        if ware.sold:
            return money(ware.price_credits)
        return "banned" if self.law >= ware.banned_from_law else f"needs TL {ware.tech_level}"


@command("locker shop", topic="Crew", when=DOCKED, example="locker shop")
def shop(context: Context) -> Outfitter:
    """List the personal weapons and armor that this port sells.

    A port of class A to D sells what its world's Tech Level can make and its Law allows.
    """
    locker.check_outfitter(context.ship)
    stock = locker.stock_of(context.ship)
    world = berth.docked_at(context.ship).profile
    wares = [
        Ware(
            **asdict(_gear(item, stock.get(item.id, 0))),
            price_credits=item.price_credits,
            tech_level=item.tech_level,
            banned_from_law=item.banned_from_law,
            sold=locker.sale_refusal(item, world) is None,
        )
        for item in GOODS.values()
    ]
    return Outfitter(wares, world.tech_level, world.law)


class GearBought(Result, frozen=True):
    item: str
    count: int
    price_credits: Credits
    held: int
    """How many the locker holds after the purchase."""
    vacc_suit: int
    """The level of Vacc Suit needed to fight in the item with no penalty."""

    def show(self, page: Page) -> None:
        page.say(f"{self.count:,} x {words(self.item)} would cost {money(self.price_credits)}.")
        if self.vacc_suit:
            page.warn(
                f"Below Vacc Suit {self.vacc_suit}, its wearer fights at {melee.SUIT_DM} a level."
            )

    def done(self, page: Page) -> None:
        bought = f"{self.count:,} x {words(self.item)} for {money(self.price_credits)}"
        page.say(f"Bought {bought}. The locker has {self.held:,}.")


@command(
    "locker buy", topic="Crew", when=DOCKED, confirm=True, example="locker buy tactical_helmet 2"
)
def buy(
    context: Context,
    item: Annotated[str, Choice("see: locker shop", tuple(GOODS))],
    count: Annotated[int | None, Count("omit for one each")] = None,
) -> Proposal[GearBought]:
    """Buy personal weapons or armor for the ship's locker.

    Each fighter takes a gun, a blade, a suit and a helmet. A lot of piercing rounds keeps one
    gun supplied for good. Nothing in the locker can be sold, and it stays with the ship.
    """
    ship, goods = context.ship, GOODS[item]
    purchase = locker.quote_purchase(ship, goods, count)
    held = locker.stock_of(ship).get(item, 0) + purchase.count
    result = GearBought(item, purchase.count, purchase.price, held, goods.vacc_suit)
    return Proposal(result, lambda: locker.buy(context.universe, ship, purchase))
