"""The `ammunition buy` command."""

from shell.context import Context
from shell.screen.figures import money, plural, words
from shell.screen.page import Page
from shell.screen.result import Change
from shell.syntax.declaration import DOCKED, Proposal, command
from sim.core.units import Credits
from sim.ships import magazine


class Rearmed(Change, frozen=True):
    rounds: dict[str, int]
    price_credits: Credits

    def describe(self, page: Page, will: str) -> None:
        load = ", ".join(plural(count, words(name)) for name, count in self.rounds.items())
        page.say(f"You {will} take on {load}, for {money(self.price_credits)}.")


@command("ammunition buy", topic="Combat", when=DOCKED, example="ammunition buy")
def buy_ammunition(context: Context) -> Proposal[Rearmed]:
    """Fill the magazines, at a port that sells ordnance."""
    rounds = magazine.quote(context.ship)
    return Proposal(
        Rearmed(rounds, magazine.price_of(rounds)),
        lambda: magazine.fill(context.universe, context.ship),
    )
