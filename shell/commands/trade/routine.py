"""Commands to show and set what the ship does by itself when it docks."""

from typing import Annotated

from shell.context import Context
from shell.screen.figures import plural
from shell.screen.page import Page
from shell.screen.result import Result
from shell.syntax.declaration import Proposal, command
from shell.syntax.kinds import Choice, Count
from sim.advice import routine
from sim.advice.routine import MOST_VOYAGES

ON_OFF = "on", "off"


class Routine(Result, frozen=True):
    voyages: int
    refuel: bool
    seek_buyers: bool

    def show(self, page: Page) -> None:
        page.heading("When a plan ends at a berth")
        more = f"repair, then take the best work, for {plural(self.voyages, 'more voyage')}"
        page.field("Work", more if self.voyages else "take none", 8)
        fuel = "fill with refined, if staying" if self.refuel else "only what a voyage needs"
        page.field("Fuel", fuel, 8)
        page.field("Buyers", "start a search, if staying" if self.seek_buyers else "seek none", 8)


@command("routine", topic="Trading", example="routine")
def show(context: Context) -> Routine:
    """Show what your ship does by itself when it docks.

    Change that with: routine set
    """
    orders = routine.orders_of(context.captain.id)
    return Routine(orders.voyages, orders.refuel, orders.seek_buyers)


@command("routine set", topic="Trading", example="routine set --voyages 4 --buyers on")
def set_(
    context: Context,
    *,
    voyages: Annotated[
        int | None, Count("how many to take on; 0 stops", 0, MOST_VOYAGES, label="N")
    ] = None,
    refuel: Annotated[str | None, Choice("fill the tanks", ON_OFF, label="on|off")] = None,
    buyers: Annotated[
        str | None, Choice("search for your dearest lot", ON_OFF, label="on|off")
    ] = None,
) -> Proposal[Routine]:
    """Give standing orders for when your ship docks.

    For each voyage it repairs any damage and takes the first row of work, with fuel and food. If
    there is none for three days, or the port posts none, it moves to a better one. Carriage that
    you have claimed comes first. It stops, and tells you, at anything that needs a
    decision. A voyage takes 7 to 15 real hours at the usual clock, so 4 fill a day.
    A ship that is idle at a berth starts at once.

    A naval captain first takes any job with no fight in it, and a privateer any that pays better
    than freight. Each game week of such jobs counts as one voyage.
    """
    old = show(context)
    new = Routine(
        old.voyages if voyages is None else voyages,
        old.refuel if refuel is None else refuel == "on",
        old.seek_buyers if buyers is None else buyers == "on",
    )
    orders = {"voyages": new.voyages, "refuel": new.refuel, "seek_buyers": new.seek_buyers}
    return Proposal(new, lambda: routine.set_orders(context.universe, context.captain.id, **orders))
