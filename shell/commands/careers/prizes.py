"""Prizes, and each way of settling one."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct

from models.careers import Prize, PrizeState, prizes_of
from models.people import Career
from shell.context import Context
from shell.screen.figures import money, tons
from shell.screen.page import Page
from shell.screen.result import Change, Result
from shell.syntax.declaration import ACTIVE, DOCKED, Proposal, command
from shell.syntax.kinds import Money, Suggestion, Text
from shell.wording.sentences import worded
from sim.careers import prizes
from sim.core.facts import Refusal
from sim.core.units import Credits, Millitons
from sim.worlds import atlas


@worded
class NoPrize(Refusal):
    """You have no prize to settle."""


@worded
class WhichPrize(Refusal):
    """You have {count} prizes. Name one of them. See: prizes"""

    count: int


def _suggest(context: Context) -> Iterator[Suggestion]:
    return ((prize.code, prize.name) for prize in prizes_of(context.captain.id))


_PRIZE = Text("its code or name; omit it if you have only one", suggest=_suggest)


def _find(context: Context, typed: str | None) -> Prize:
    if typed is not None:
        return prizes.find(context.captain.id, typed)
    if len(held := prizes_of(context.captain.id)) != 1:
        raise WhichPrize(len(held)) if held else NoPrize
    return held[0]


class PrizeRow(Struct, frozen=True):
    id: str
    name: str
    ship_class: str
    state: PrizeState
    lawful: bool
    may_keep: bool
    realizable_credits: Credits
    settlement_credits: Credits | None
    advance_credits: Credits
    cargo_millitons: Millitons
    court: str | None

    @property
    def step(self) -> str:
        """The advice on what to do next with the prize."""
        if not self.lawful:
            return "At a port that will not arrest you (warrants reach): prizes fence, or launder"
        if self.state is PrizeState.CUSTODY:
            return "Dock at a port with an authority, which lodges your claim."
        if self.state is PrizeState.FILED:
            return f"{self.court} will rule by mail. Meanwhile: prizes advance"
        return "Adjudicated: prizes sell" + (", or prizes keep" if self.may_keep else "")


class Prizes(Result, frozen=True):
    rows_field = "prizes"
    prizes: list[PrizeRow]

    def show(self, page: Page) -> None:
        if not self.prizes:
            page.say("You have no prize to settle.")
        for row in self.prizes:
            page.heading(f"{row.id} {row.name} ({row.ship_class})")
            facts = [f"worth {money(row.realizable_credits)}"]
            if row.settlement_credits is not None:
                facts.append(f"your award {money(row.settlement_credits)}")
            if row.advance_credits:
                facts.append(f"{money(row.advance_credits)} advanced")
            if row.cargo_millitons:
                facts.append(f"{tons(row.cargo_millitons)} of cargo")
            page.items("", facts, 2)
            page.bullet(" ", row.step)


@command("prizes", topic="Career", example="prizes")
def list_prizes(context: Context) -> Prizes:
    """List the vessels that you have taken and not yet settled.

    A prize in your custody follows you under a prize crew, and is lost if you are.
    See: help service
    """
    return Prizes(
        [
            PrizeRow(
                id=p.code,
                name=p.name,
                ship_class=p.class_name,
                state=p.state,
                lawful=p.lawful,
                may_keep=p.lawful and p.career is Career.PRIVATEER,
                realizable_credits=p.realizable,
                settlement_credits=prizes.settlement(p) if p.lawful else None,
                advance_credits=p.advance,
                cargo_millitons=sum(each.millitons for each in p.cargo),
                court=atlas.system(p.court_id).name if p.lawful else None,
            )
            for p in prizes_of(context.captain.id)
        ]
    )


class PaidOut(Change, frozen=True):
    prize: str
    amount_credits: Credits
    crew_credits: Credits = 0

    def describe(self, page: Page, will: str) -> None:
        crew = f", after {money(self.crew_credits)} to the crew" if self.crew_credits else ""
        page.say(f"You {will} have {money(self.amount_credits)} for {self.prize}{crew}.")


def _paid(prize: Prize, payout: prizes.Payout) -> PaidOut:
    return PaidOut(prize.name, payout.total - payout.crew, payout.crew)


@command(
    "prizes advance",
    topic="Career",
    when=DOCKED,
    confirm=True,
    example="prizes advance --amount 10,000",
)
def advance(
    context: Context,
    prize: Annotated[str | None, _PRIZE] = None,
    *,
    amount: Annotated[Credits | None, Money("by default, all that is allowed")] = None,
) -> Proposal[PaidOut]:
    """Draw up to half a lawful prize's award now, at a bank. It comes off the final payment."""
    found = _find(context, prize)
    drawn = prizes.quote_advance(context.ship, found, amount)
    return Proposal(
        PaidOut(found.name, drawn),
        lambda: prizes.advance(context.universe, context.ship, found, drawn),
    )


@command("prizes sell", topic="Career", when=ACTIVE, confirm=True, example="prizes sell")
def sell(context: Context, prize: Annotated[str | None, _PRIZE] = None) -> Proposal[PaidOut]:
    """Take the award for an adjudicated prize."""
    universe, found = context.universe, _find(context, prize)
    return Proposal(
        _paid(found, prizes.quote_sale(universe, found)),
        lambda: prizes.sell(universe, context.ship, found),
    )


@command("prizes fence", topic="Career", when=DOCKED, confirm=True, example="prizes fence")
def fence(context: Context, prize: Annotated[str | None, _PRIZE] = None) -> Proposal[PaidOut]:
    """Sell an unlawful prize for 10% to 30% of its worth, the more where the Law is low.

    The crew take their share under the articles, or half if there are none.
    """
    universe, ship, found = context.universe, context.ship, _find(context, prize)
    return Proposal(
        _paid(found, prizes.quote_fence(universe, ship, found)),
        lambda: prizes.fence(universe, ship, found),
    )


class Acquired(Change, frozen=True):
    prize: str
    price_credits: Credits
    lien_credits: Credits

    def describe(self, page: Page, will: str) -> None:
        terms = []
        if self.price_credits:
            terms.append(f"for {money(self.price_credits)}")
        if self.lien_credits:
            terms.append(f"under a lien of {money(self.lien_credits)}")
        page.say(f"{self.prize} {will} join your fleet {', '.join(terms) or 'at no cost'}.")
        page.warn("It comes as it was taken, with no crew, and its bills start at once.")


@command("prizes keep", topic="Career", when=DOCKED, confirm=True, example="prizes keep")
def keep(context: Context, prize: Annotated[str | None, _PRIZE] = None) -> Proposal[Acquired]:
    """Keep an adjudicated prize, as a privateer. Your award is the equity, and the rest a lien."""
    universe, ship, found = context.universe, context.ship, _find(context, prize)
    hull = prizes.quote_keeping(universe, ship, found)
    return Proposal(
        Acquired(found.name, price_credits=0, lien_credits=hull.debt),
        lambda: prizes.keep(universe, ship, found, hull),
    )


@command("prizes launder", topic="Career", when=DOCKED, confirm=True, example="prizes launder")
def launder(context: Context, prize: Annotated[str | None, _PRIZE] = None) -> Proposal[Acquired]:
    """Buy an unlawful prize a clean registry, for the value that its damage has cost it.

    Brokers pay little for such a hull. One taken from a player brings its lender's lien along.
    """
    ship, found = context.ship, _find(context, prize)
    price, hull = prizes.quote_laundering(ship, found)
    return Proposal(
        Acquired(found.name, price, hull.debt),
        lambda: prizes.launder(context.universe, ship, found),
    )
