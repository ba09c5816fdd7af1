"""The captain who follows one who is dead or bankrupt."""

from models.ships import Ship
from shell.arguments.systems import system_name
from shell.context import Context
from shell.screen.figures import money
from shell.screen.page import Page, Style
from shell.screen.result import Result
from shell.syntax.kinds import Text
from sim.core.units import Credits
from sim.estate.succession import Succession

SUCCESSOR = Text("your successor's name", label="NAME")


class Successor(Result, frozen=True):
    name: str
    system: str | None
    ship_name: str
    ships_lost: list[str]
    cash_lost_credits: Credits
    ship_class: str | None = None
    """The class of the replacement ship, or None if the successor keeps the present ship."""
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


def successor(context: Context, terms: Succession, lost: list[Ship], cash: Credits) -> Successor:
    """Return the preview of a succession. `lost` and `cash` count only if the ship is replaced."""
    system, hull = system_name(terms.system_id), terms.hull
    if hull is None:
        return Successor(
            name=terms.name,
            system=system,
            ship_name=context.ship.name,
            ships_lost=[],
            cash_lost_credits=0,
        )
    names = [ship.name for ship in lost]
    return Successor(
        name=terms.name,
        system=system,
        ship_name=hull.name,
        ships_lost=names,
        cash_lost_credits=cash,
        ship_class=hull.class_name,
        debt_credits=hull.debt,
        advance_credits=terms.advance,
    )
