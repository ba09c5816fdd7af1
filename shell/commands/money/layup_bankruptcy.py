"""Commands to begin and end a lay-up, and to declare bankruptcy."""

from typing import Annotated

from models.money import Ledger
from models.ships import fleet_of
from shell.context import Context
from shell.screen.figures import money
from shell.screen.page import Page
from shell.screen.result import Change
from shell.syntax.declaration import DOCKED, LAID_UP, Proposal, command
from shell.views.successor import SUCCESSOR, Successor, successor
from sim.advice.runway import next_bills
from sim.core.names import clean_name
from sim.core.units import Credits, Seconds
from sim.estate import layup, succession


class LayUp(Change, frozen=True):
    ship_name: str

    def describe(self, page: Page, will: str) -> None:
        page.say(f"{self.ship_name} {will} lie idle, with no bills and no work, until: layup end")


@command("layup", topic="Money", when=DOCKED, example="layup")
def begin_layup(context: Context) -> Proposal[LayUp]:
    """Stop the books while you are away.

    Installments, upkeep, wages, berths, meals and salary all stand still, and so does
    healing. Pay already in the mail still arrives, courses go on, and the ship still ages.
    You must have no freight aboard, no work in hand and no installment overdue.
    """
    layup.check(context.ship)
    return Proposal(
        LayUp(context.ship.name), lambda: layup.begin(context.universe, context.captain)
    )


class Resumed(Change, frozen=True):
    bills_credits: Credits
    bills_at: Seconds

    def describe(self, page: Page, will: str) -> None:
        due = f"{money(self.bills_credits)} is due {page.calendar.moment(self.bills_at)}"
        page.say(f"The books {will} run again from now: {due}.")


@command("layup end", topic="Money", when=LAID_UP, example="layup end")
def end_layup(context: Context) -> Proposal[Resumed]:
    """Go back to work.

    Every bill is as far off as it was when you laid up.
    """
    captain = context.captain
    due, total = next_bills(captain)
    away = context.now - (captain.laid_up_at or 0)
    return Proposal(Resumed(total, due + away), lambda: layup.end(context.universe, captain), total)


@command("bankruptcy", topic="Money", when=DOCKED, confirm=True, example="bankruptcy Bo Quill")
def bankruptcy(context: Context, name: Annotated[str, SUCCESSOR]) -> Proposal[Successor]:
    """Give up everything, and begin again under a successor.

    It is open only to a captain in default who cannot pay. The fleet, its liens, deferred
    charges, unsettled prizes and your cash go. The successor gets a ship of your first class under
    a new lien, with one month's costs advanced against it.
    """
    universe, captain = context.universe, context.captain
    terms = succession.quote_bankruptcy(universe, captain, clean_name(name))
    ledger = Ledger.get_by_id(captain.id)
    result = successor(context, terms, fleet_of(captain.id), ledger.liquid + ledger.reserved)
    return Proposal(result, lambda: succession.go_bankrupt(universe, captain, terms))
