"""Bounty hunting: who is wanted here, and the prisoners aboard."""

from contextlib import suppress
from itertools import islice

from msgspec import Struct

from models.damage import DAMAGE
from models.legal_orders import prisoners_aboard
from shell.context import Context
from shell.screen.figures import money
from shell.screen.page import Column, Page
from shell.screen.result import Change, Result
from shell.syntax.declaration import DOCKED, Proposal, command
from shell.wording.routes import station_text
from sim.core.units import YEAR, Credits
from sim.encounters import scan
from sim.law import fugitives, hunting, warrants
from sim.mail.envelopes import Party, Role

MOST_POSTED = 30


class WantedRow(Struct, frozen=True):
    person: str
    vessel: str
    bounty_credits: Credits
    cause: str
    warrant: str | None
    """The code of the warrant, which `trace` and `export` take."""
    place: str | None
    """Where a fugitive's vessel is, or None for a player's captain."""


class Wanted(Result, frozen=True):
    rows_field = "wanted"
    wanted: list[WantedRow]
    more: bool

    def cut_short(self) -> str | None:
        return f"More than these {MOST_POSTED} captains are wanted." if self.more else None

    def show(self, page: Page) -> None:
        if not self.wanted:
            return page.say("Nobody is posted as wanted here.")
        columns = (
            Column("Person", wraps=True),
            Column("Bounty", right=True),
            Column("Aboard", folds=True),
            Column("At", folds=True),
            Column("Warrant", folds=True),
            Column("For", folds=True),
        )
        rows = (
            (r.person, f"{r.bounty_credits:,}", r.vessel, r.place or "", r.warrant or "", r.cause)
            for r in self.wanted
        )
        page.table(columns, rows)
        if warning := self.cut_short():
            page.say(warning)
        return page.next("intercept VESSEL --to arrest")


@command("wanted", topic="Law", example="wanted")
def wanted(context: Context) -> Wanted:
    """List those who are wanted in this system, each by their gravest warrant of the past year.

    A bounty is paid for a prisoner delivered to an authority office. For another player's
    captain, it is no more than two thirds of the cash that they had when you arrested them.
    """
    universe, here = context.universe, context.ship.system_id
    everyone = warrants.posted(universe, here, context.now - YEAR) if here else ()
    posted = (each for each in everyone if each.captain_id != context.captain.id)
    rows = []
    for each in islice(posted, MOST_POSTED):
        with suppress(*DAMAGE):
            person = Party(Role.CAPTAIN, each.captain_id).name
            rows.append(
                WantedRow(
                    person=person,
                    vessel=each.vessel,
                    bounty_credits=each.amount,
                    cause=each.cause,
                    warrant=each.id,
                    place=None,
                )
            )
    for vessel in scan.background_vessels(universe, context.ship):
        if here and (notice := fugitives.warrant_for(universe, here, vessel)):
            rows.append(
                WantedRow(
                    person=notice.person,
                    vessel=notice.vessel,
                    bounty_credits=notice.bounty_credits,
                    cause=notice.cause,
                    warrant=notice.code,
                    place=station_text(vessel.station),
                )
            )
    return Wanted(rows, more=next(posted, None) is not None)


class PrisonerRow(Struct, frozen=True):
    name: str
    bounty_credits: Credits


class Prisoners(Result, frozen=True):
    rows_field = "prisoners"
    prisoners: list[PrisonerRow]

    def show(self, page: Page) -> None:
        if not self.prisoners:
            return page.say("You hold no prisoner. See: wanted")
        rows = ((each.name, money(each.bounty_credits)) for each in self.prisoners)
        page.table((Column("Prisoner", wraps=True), Column("Bounty", right=True)), rows)
        return page.next("prisoners deliver")


class HandedOver(Change, frozen=True):
    prisoners: list[PrisonerRow]

    def describe(self, page: Page, will: str) -> None:
        total = money(sum(each.bounty_credits for each in self.prisoners))
        page.say(f"You {will} have {total} for {', '.join(each.name for each in self.prisoners)}.")


@command("prisoners", topic="Law", example="prisoners")
def list_prisoners(context: Context) -> Prisoners:
    """List the prisoners aboard."""
    return Prisoners(
        [
            PrisonerRow(each.name, hunting.bounty_for(each))
            for each in prisoners_aboard(context.ship.id)
        ]
    )


@command("prisoners deliver", topic="Law", when=DOCKED, example="prisoners deliver")
def deliver(context: Context) -> Proposal[HandedOver]:
    """Hand your prisoners to this port's authority, and collect their bounties."""
    hunting.check_delivery(context.ship)
    return Proposal(
        HandedOver(list_prisoners(context).prisoners),
        lambda: hunting.deliver(context.universe, context.ship),
    )
