"""Commands to show and set what the ship does by itself when it docks."""

from typing import Annotated

from models.trade import Declaration
from shell.arguments.systems import find_system, system_option
from shell.context import Context
from shell.screen.figures import plural
from shell.screen.page import Page
from shell.screen.result import Result
from shell.syntax.declaration import Proposal, command
from shell.syntax.kinds import Choice, Count, Flag, Tons
from shell.syntax.misuse import OptionsConflict
from shell.views.declaration import DeclaredCarriage, declared_carriage
from shell.wording.sentences import worded
from sim.advice import routine, work
from sim.advice.routine import MOST_VOYAGES
from sim.core.facts import Refusal
from sim.core.units import Millitons
from sim.flight_plans.filed import docks_ahead
from sim.players import listings
from sim.trade import declarations


class _TonsOrZero(Tons):
    def read(self, text: str) -> Millitons:
        return 0 if text == "0" else super().read(text)


ON_OFF = "on", "off"
_DECLARE = system_option("carry freight and passengers whenever you leave for there")
_MOST = _TonsOrZero("the most freight to carry there, or 0 for none", label="TONS")
_PASSENGERS = Count("the most passengers to carry there", 0, work.MOST_PASSENGERS, label="N")
_MAIL = Choice("carry mailbags on the way there", ON_OFF, label="on|off")


@worded
class NothingDeclared(Refusal):
    """You have declared no carriage. Name its destination with: routine set --declare SYSTEM"""


class Routine(Result, frozen=True):
    voyages: int
    refuel: bool
    seek_buyers: bool
    declaration: DeclaredCarriage | None = None
    """The standing declaration of carriage, or None if the captain has made none."""

    def show(self, page: Page) -> None:
        page.heading("When a plan ends at a berth")
        more = f"repair, then take the best work, for {plural(self.voyages, 'more voyage')}"
        page.field("Work", more if self.voyages else "take none", 8)
        fuel = "fill with refined, if staying" if self.refuel else "only what a voyage needs"
        page.field("Fuel", fuel, 8)
        page.field("Buyers", "start a search, if staying" if self.seek_buyers else "seek none", 8)
        if self.declaration:
            page.heading("When you leave a berth")
            page.field("Carry", self.declaration.text(), 8)


@command("routine", topic="Trading", example="routine")
def show(context: Context) -> Routine:
    """Show what your ship does by itself at a berth, and what you have declared.

    Change that with: routine set
    """
    orders = routine.orders_of(context.captain.id)
    declared = declared_carriage(Declaration.find(context.captain.id))
    return Routine(orders.voyages, orders.refuel, orders.seek_buyers, declared)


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
    declare: Annotated[str | None, _DECLARE] = None,
    max_: Annotated[Millitons | None, _MOST] = None,
    passengers: Annotated[int | None, _PASSENGERS] = None,
    mail: Annotated[str | None, _MAIL] = None,
    withdraw: Annotated[bool, Flag("withdraw the declaration")] = False,
) -> Proposal[Routine]:
    """Give standing orders for a berth, or declare what to carry.

    For each voyage it repairs any damage and takes the first row of work, with fuel and food. If
    there is none for three days, or the port posts none, it moves to a better one. Carriage that
    you have claimed comes first. It stops, and tells you, at anything that needs a
    decision. A voyage takes 7 to 15 real hours at the usual clock, so 4 fill a day.
    A ship that is idle at a berth starts at once.

    A naval captain first takes any job with no fight in it, and a privateer any that pays better
    than freight. Each game week of such jobs counts as one voyage.

    With --declare, every departure for that system, by go, a plan, take or these orders, loads the
    best that is on offer for it within your limits, and its preview lists the load. A declaration
    replaces the last one, and stands until you change it. It never causes a voyage. Alone, --max,
    --passengers and --mail amend it.
    """
    old, captain_id = show(context), context.captain.id
    declares = (declare, max_, passengers, mail) != (None, None, None, None)
    if withdraw and declares:
        raise OptionsConflict("--withdraw", "a declaration")
    declared = None if withdraw else old.declaration
    if declare is not None:
        declared = DeclaredCarriage(find_system(context, declare).name, None, None, None)
    if declares:
        declared = _amended(declared, max_, passengers, mail)
    new = Routine(
        old.voyages if voyages is None else voyages,
        old.refuel if refuel is None else refuel == "on",
        old.seek_buyers if buyers is None else buyers == "on",
        declared,
    )

    def commit() -> None:
        if declared != old.declaration:
            _store(context, declared)
        # Orders act at once on an idle ship, which a declaration alone must not cause.
        if (voyages, refuel, buyers) != (None, None, None) or not (declares or withdraw):
            orders = {"voyages": new.voyages, "refuel": new.refuel, "seek_buyers": new.seek_buyers}
            routine.set_orders(context.universe, captain_id, **orders)

    return Proposal(new, commit)


def _amended(
    old: DeclaredCarriage | None, most: Millitons | None, passengers: int | None, mail: str | None
) -> DeclaredCarriage:
    if old is None:
        raise NothingDeclared
    return DeclaredCarriage(
        destination=old.destination,
        most_millitons=old.most_millitons if most is None else most,
        most_passengers=old.most_passengers if passengers is None else passengers,
        mail=old.mail if mail is None else mail == "on",
    )


def _store(context: Context, declared: DeclaredCarriage | None) -> None:
    # The rows that `work` last listed were chosen under the old limits.
    listings.forget(context.player.id, "work")
    if declared is None:
        return declarations.withdraw(context.captain.id)
    destination_id = find_system(context, declared.destination).id
    return declarations.declare(
        context.captain.id,
        destination_id,
        most_millitons=declared.most_millitons,
        most_passengers=declared.most_passengers,
        takes_bags=declared.mail,
        under_way=docks_ahead(context.plan, destination_id),
    )
