"""Lay-up, buying out a sponsor, bankruptcy and succession."""

from typing import Annotated

from models.money import Ledger
from models.ships import Ship, fleet_of
from shell.bridge import Bridge
from shell.commands.fleet import OUTRIGHT
from shell.commands.names import system_name
from shell.screen.figures import money
from shell.screen.page import Page, Style
from shell.screen.result import Change, Result
from shell.syntax.declaration import ACTIVE, DOCKED, LAID_UP, Proposal, command
from shell.syntax.kinds import Text
from sim.advice.runway import next_bills
from sim.core.names import clean_name
from sim.core.units import Credits, Seconds
from sim.estate import layup, ship_sales, succession
from sim.estate.succession import Succession
from sim.money import finance, journal

_SUCCESSOR = Text("your successor's name", label="NAME")


class LayUp(Change, frozen=True):
    ship_name: str

    def tell(self, page: Page, will: str) -> None:
        page.say(f"{self.ship_name} {will} lie idle, with no bills and no work, until: layup end")


@command("layup", topic="Money", when=DOCKED, example="layup")
def begin_layup(bridge: Bridge) -> Proposal[LayUp]:
    """Stop the books while you are away.

    Installments, upkeep, wages, berths, meals and salary all stand still, and so does
    healing. Pay already in the mail still arrives, courses go on, and the ship still ages.
    You must have no freight aboard, no work in hand and no installment overdue.
    """
    layup.check(bridge.ship)
    return Proposal(LayUp(bridge.ship.name), lambda: layup.begin(bridge.universe, bridge.captain))


class Resumed(Change, frozen=True):
    bills_credits: Credits
    bills_at: Seconds

    def tell(self, page: Page, will: str) -> None:
        due = f"{money(self.bills_credits)} is due {page.calendar.moment(self.bills_at)}"
        page.say(f"The books {will} run again from now: {due}.")


@command("layup end", topic="Money", when=LAID_UP, example="layup end")
def end_layup(bridge: Bridge) -> Proposal[Resumed]:
    """Go back to work.

    Every bill is as far off as it was when you laid up.
    """
    captain = bridge.captain
    (due, total), away = next_bills(captain), bridge.now - (captain.laid_up_at or 0)
    return Proposal(Resumed(total, due + away), lambda: layup.end(bridge.universe, captain), total)


class Buyout(Change, frozen=True):
    ship_name: str
    price_credits: Credits
    deposit_credits: Credits
    debt_credits: Credits
    monthly_principal_credits: Credits
    credit_returned_credits: Credits

    def tell(self, page: Page, will: str) -> None:
        page.say(f"{self.ship_name} {will} be yours, for {money(self.price_credits)}.")
        page.field("Now", f"pay {money(self.deposit_credits)}")
        if self.debt_credits:
            monthly = money(self.monthly_principal_credits)
            page.field("Lien", f"{money(self.debt_credits)}, at {monthly} a month")
        if credit := self.credit_returned_credits:
            page.field("Return", f"the sponsor's {money(credit)} of credit")


@command("ship buyout", topic="Shipyard", when=DOCKED, asks=True, example="ship buyout")
def buy_out(bridge: Bridge, *, outright: Annotated[bool, OUTRIGHT] = False) -> Proposal[Buyout]:
    """Buy the ship that you command from its sponsor, at its full price, for 20% down.

    You stay a privateer, and may then become an independent with: career change
    """
    ship, deal = bridge.ship, ship_sales.quote_buyout(bridge.ship, outright)
    price, debt = deal.hull.price, deal.hull.debt
    monthly, credit = (
        finance.monthly_principal(price) * bool(debt),
        journal.funds_for(ship).restricted,
    )
    result = Buyout(ship.name, price, deal.deposit, debt, monthly, credit)
    return Proposal(result, lambda: ship_sales.buy_out(bridge.universe, ship, deal))


class Successor(Result, frozen=True):
    name: str
    system: str | None
    ship_name: str
    ships_lost: list[str]
    cash_lost_credits: Credits
    ship_class: str | None = None
    """Of the replacement command, if there is one."""
    debt_credits: Credits = 0
    advance_credits: Credits = 0

    def show(self, page: Page) -> None:
        page.heading(f"Captain {self.name} of the {self.ship_name}")
        page.field(
            "Skills", "9 in every score; Jack of All Trades 2, Leadership 1, and little else"
        )
        if self.ship_class is None:
            return
        cash = [money(self.cash_lost_credits)] if self.cash_lost_credits else []
        page.field("Lost", ", ".join([*self.ships_lost, *cash, "the crew and any freight"]))
        page.field("Ship", f"{self.ship_class} class, with a new crew, at {self.system}")
        if self.debt_credits:
            advance = f"{money(self.advance_credits)} advanced in cash"
            page.field("Lien", f"{money(self.debt_credits)}, which includes {advance}")
        page.warn("This cannot be undone. Warrants and wage claims follow you.")

    def done(self, page: Page) -> None:
        page.say(f"Captain {self.name} has taken command.", Style.GOOD)


def _successor(bridge: Bridge, terms: Succession, lost: list[Ship], cash: Credits) -> Successor:
    system, hull = system_name(terms.system_id), terms.hull
    if hull is None:
        return Successor(terms.name, system, bridge.ship.name, [], 0)
    names = [ship.name for ship in lost]
    return Successor(
        terms.name, system, hull.name, names, cash, hull.class_name, hull.debt, terms.advance
    )


@command("bankruptcy", topic="Money", when=DOCKED, asks=True, example="bankruptcy Bo Quill")
def bankruptcy(bridge: Bridge, name: Annotated[str, _SUCCESSOR]) -> Proposal[Successor]:
    """Give up everything, and begin again under a successor.

    It is open only to a captain in default who cannot pay. The fleet, its liens, deferred
    charges, unsettled prizes and your cash go. The successor gets a ship of your first class under
    a new lien, with one month's costs advanced against it.
    """
    universe, captain = bridge.universe, bridge.captain
    terms = succession.quote_bankruptcy(universe, captain, clean_name(name))
    ledger = Ledger.get_by_id(captain.id)
    result = _successor(bridge, terms, fleet_of(captain.id), ledger.liquid + ledger.reserved)
    return Proposal(result, lambda: succession.go_bankrupt(universe, captain, terms))


@command(
    "captain succeed", topic="Crew", when=ACTIVE, asks=True, example="captain succeed Bo Quill"
)
def succeed(bridge: Bridge, name: Annotated[str, _SUCCESSOR]) -> Proposal[Successor]:
    """Name the successor to a captain who has died.

    They take over the ship and the books. If nobody is left alive on a ship in space, it is
    lost, and one like it is supplied at home under a new lien.
    """
    universe, captain = bridge.universe, bridge.captain
    terms = succession.quote_succession(universe, captain, clean_name(name))
    result = _successor(bridge, terms, [bridge.ship], 0)
    return Proposal(result, lambda: succession.succeed(universe, captain, terms))
