"""Rescue for a stranded ship, and the insurance that pays for it."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct

from shell.context import Context
from shell.screen.figures import money, span, words
from shell.screen.page import Page, Style
from shell.screen.result import Change, Result
from shell.syntax.declaration import DOCKED, STOPPED, Proposal, command
from shell.syntax.kinds import Choice, Suggestion
from shell.wording.crew import head_count
from shell.wording.sentences import sentence, worded
from sim.advice.rescue_options import RescueAction, RescueOption, assess, take
from sim.core.facts import Refusal, Report
from sim.core.units import YEAR, Credits, Seconds
from sim.estate import assistance
from sim.flight_plans.rescue_steps import Help
from sim.money import debts

_CALLS: tuple[RescueAction | Help, ...] = (*Help, RescueAction.DEFER)
_ABOUT: dict[RescueAction | Help, tuple[str, str]] = {
    RescueAction.WAIT: ("wait", "Let the voyage or the work in hand finish."),
    RescueAction.REST: ("wait {wait}s", "Nobody can take the duty until then."),
    RescueAction.RECOVER: ("wait 1d", "Field recovery is in hand. Look here again each day."),
    RescueAction.GO: ("go {}", "Fly on to {}."),
    RescueAction.REPAIR: ("repair", "Mend the damage here."),
    RescueAction.REPLACE: ("replace {} --reconditioned", "Have the yard replace the {}."),
    RescueAction.ASSIGN: (
        "crew assign {} {duties}",
        "Fill the post from those aboard. Two duties tire.",
    ),
    RescueAction.HIRE: ("crew market", "Hire someone here."),
    RescueAction.REINFORCE: ("crew reinforce {}", "Bring the team back to its complement here."),
    RescueAction.RECALL: ("crew recall {}", "Come back aboard."),
    RescueAction.SUCCEED: ("captain succeed NAME", "Name a successor."),
    RescueAction.END_LAYUP: ("layup end", "End the lay-up."),
    RescueAction.RESPOND: ("encounter", "Answer the encounter."),
    RescueAction.FIGHT: ("combat", "Win the fight, or get away."),
    RescueAction.REPORT: ("loss", "Acknowledge the report, and come home to a new ship."),
    RescueAction.SETTLE: (
        "warrants",
        "Pay the assessment, appeal, or resist. Otherwise serve your time.",
    ),
    RescueAction.PAY: ("accounts pay", "Post one installment, which clears your default."),
    RescueAction.BANKRUPTCY: (
        "bankruptcy NAME",
        "You are in default. Give up all, and begin again.",
    ),
    RescueAction.DEFER: ("", "Have the berth, and the fuel and food for one leg, on credit."),
    Help.TENDER: ("", "A tender fills the tanks and the larder."),
    Help.RELIEF: ("", "Relief crew come out, at twice the usual wage: {duties}."),
    Help.TOW: ("", "A tug takes the ship to {}, where mending it takes {further} more."),
    Help.ASSISTANCE: ("", "Your policy brings the ship to {} in 1D6 weeks, and is then spent."),
    Help.ABANDON: (
        "",
        "Leave the ship and its cargo. The crew come home to {}, and to a ship of the same "
        "design. Unless that is issued to you, it has your lien or one of 80%, whichever is more.",
    ),
}


@worded
class NotAWayOut(Refusal):
    """That is not open to you now. See: rescue"""


class ExitRow(Struct, frozen=True):
    id: str
    command: str
    about: str
    price_credits: Credits
    debt_credits: Credits
    """What would be owed, for the part of the price that cannot be paid now."""
    wait_seconds: Seconds

    def terms(self, page: Page) -> str:
        price = money(self.price_credits) if self.price_credits else "No charge"
        if self.debt_credits:
            price += f", leaving {money(self.debt_credits)} owed from future income"
        rate, wait = page.calendar.rate, self.wait_seconds
        real = f" ({span(wait / rate)} real)" if rate else ""
        return f"{price}; about {span(wait)} of game time{real}." if wait else f"{price}."


def _row(context: Context, option: RescueOption) -> ExitRow:
    line, about = _ABOUT[option.action]
    subject = words(option.subject) if option.action is RescueAction.REPLACE else option.subject
    line = line.format(option.subject, wait=option.wait, duties=",".join(option.duties))
    people = head_count(Counter(option.duties)) if option.duties else ""
    about = about.format(subject, duties=people, further=span(option.further))
    debt = debts.debt_for(context.ship, option.price) if option.action in _CALLS else 0
    return ExitRow(
        id=option.action,
        command=line or f"rescue call {option.action}",
        about=about,
        price_credits=option.price,
        debt_credits=debt,
        wait_seconds=option.wait,
    )


class Rescue(Result, frozen=True):
    rows_field = "exits"
    trouble: Report | None
    exits: list[ExitRow]
    """The ways out, with the advised one first."""
    assisted_until_at: Seconds | None

    def show(self, page: Page) -> None:
        if self.trouble:
            page.warn(sentence(self.trouble, page.calendar))
        elif not self.exits:
            page.say("You need no rescue: the ship can fly on.", Style.GOOD)
        for row in self.exits:
            page.heading(row.command)
            page.bullet(" ", f"{row.about} {row.terms(page)}")
        if until := self.assisted_until_at:
            page.say(f"You have destination assistance until {page.calendar.moment(until)}.")
        if self.exits and self.exits[0].id == Help.ABANDON and self.exits[1:]:
            page.say("Abandoning is advised only because it is quickest.")
        if self.exits:
            page.next(self.exits[0].command)


@command("rescue", topic="Frontier", example="rescue")
def ways_out(context: Context) -> Rescue:
    """List the ways out, if your ship cannot fly on.

    The first is the cheapest that should have you flying within 25 game days, and one always
    works with no cash. What you cannot pay is owed, with a quarter added, and half of each
    later income goes to it. Waiting for help takes no fuel or food.
    """
    advice = assess(context.universe, context.ship)
    return Rescue(
        advice.trouble.report() if advice.trouble else None,
        [_row(context, option) for option in advice.exits],
        assistance.covered_until(context.captain, context.now),
    )


class Called(Result, frozen=True):
    exit: ExitRow

    def show(self, page: Page) -> None:
        page.say(f"{self.exit.about} {self.exit.terms(page)}")
        if self.exit.wait_seconds:
            page.warn("Once called, it cannot be called off. Your bills go on meanwhile.")

    def done(self, page: Page) -> None:
        if not self.exit.wait_seconds:
            page.say("The port has deferred its charges.", Style.GOOD)
            return page.next("work, or go SYSTEM")
        page.say("Help is on its way.", Style.GOOD)
        return page.next("wait")


def _open_calls(context: Context) -> Iterator[Suggestion]:
    exits = assess(context.universe, context.ship).exits
    return ((option.action, money(option.price)) for option in exits if option.action in _CALLS)


@command("rescue call", topic="Frontier", when=STOPPED, confirm=True, example="rescue call tender")
def call(
    context: Context,
    way: Annotated[str, Choice("one that rescue lists", _CALLS, suggest=_open_calls)],
) -> Proposal[Called]:
    """Take one of the ways out."""
    exits = assess(context.universe, context.ship).exits
    if (chosen := next((each for each in exits if each.action == way), None)) is None:
        raise NotAWayOut
    return Proposal(
        Called(_row(context, chosen)),
        lambda: take(context.universe, context.ship, chosen),
        # A tender's price rises as fuel burns, so round it to keep a preview valid.
        (way, chosen.subject, chosen.price // 1000),
    )


class Assisted(Change, frozen=True):
    price_credits: Credits
    ends_at: Seconds

    def describe(self, page: Page, will: str) -> None:
        until = page.calendar.moment(self.ends_at)
        page.say(f"For {money(self.price_credits)}, one stranding {will} be covered until {until}.")


@command("assistance buy", topic="Frontier", when=DOCKED, confirm=True, example="assistance buy")
def buy_assistance(context: Context) -> Proposal[Assisted]:
    """Bind a year's destination assistance, at a bank.

    Once in that year it brings a stranded ship to the nearest port free, even from empty
    space, in 1D6 weeks.
    """
    assistance.check_binding(context.ship, context.now)
    result = Assisted(assistance.PREMIUM, context.now + YEAR)
    return Proposal(result, lambda: assistance.bind(context.universe, context.ship), "bind")


class Unassisted(Change, frozen=True):
    def describe(self, page: Page, will: str) -> None:
        page.say(f"The policy {will} end now, with no refund.")


@command(
    "assistance cancel", topic="Frontier", when=DOCKED, confirm=True, example="assistance cancel"
)
def cancel_assistance(context: Context) -> Proposal[Unassisted]:
    """Cancel your destination assistance."""
    if not assistance.covered_until(context.captain, context.now):
        raise assistance.NoPolicy
    return Proposal(Unassisted(), lambda: assistance.end(context.captain))
