"""Standing orders for encounters: the ship's defaults, and a flight plan's own."""

from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from models.flight import Orders
from shell.context import Context
from shell.screen.figures import words
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import ACTIVE, Proposal, command
from shell.syntax.kinds import Choice, Count, Flag, Several, Unreadable, Word
from shell.syntax.misuse import BadValue, quoted
from shell.wording.encounters import fallbacks_text
from sim.flight_plans.editing import Editor
from sim.flight_plans.filed import current_step
from sim.flight_plans.orders import ALWAYS, FALLBACKS, RESPONSES, response_to, with_fallbacks

_PLAN = Flag("the flight plan's, in place of the ship's defaults")
_NEVER = -1


class _Fight(Count):
    name = "condition"

    def read(self, text: str) -> int:
        try:
            named = {"never": _NEVER, "always": ALWAYS}.get(text.lower())
            return super().read(text.removesuffix("%")) if named is None else named
        except Unreadable:
            raise Unreadable("never, always, or a percentage from 1 to 100") from None


class OrderRow(Struct, frozen=True):
    encounter: str
    response: str
    fight_at_percent: int | None
    """The least combat outlook at which to fight: 0 for always, and None for never."""


class StandingOrders(Result, frozen=True):
    of: str
    """Whose orders these are: ship, plan or draft."""
    orders: list[OrderRow]
    fallbacks: tuple[str, ...]

    def show(self, page: Page) -> None:
        headings = {
            "ship": "The ship's defaults",
            "plan": "The filed plan's orders",
            "draft": "The draft's orders",
        }
        page.heading(headings[self.of])
        rows = (
            (words(row.encounter), words(row.response), _fight_text(row.fight_at_percent))
            for row in self.orders
        )
        page.table((Column("Encounter"), Column("Response"), Column("Fight")), rows)
        page.say(f"Hostile fallbacks: {fallbacks_text(self.fallbacks)}.")
        if self.of == "draft":
            page.next("plan file")


def _fight_text(least: int | None) -> str:
    return "never" if least is None else f"at {least}%" if least else "always"


def _shown(of: str, orders: Orders) -> StandingOrders:
    rows = [OrderRow(k, response_to(orders, k), orders.fight_at.get(k)) for k in RESPONSES]
    return StandingOrders(of, rows, orders.fallbacks)


def _current(context: Context, plan: bool) -> Orders:
    """Return the draft plan's orders if `plan` is true, or else the ship's defaults."""
    return Editor(context.ship, context.now).draft.orders if plan else context.ship.orders


def _change(context: Context, plan: bool, orders: Orders) -> Proposal[StandingOrders]:
    """Propose storing orders in the draft plan if `plan` is true, or else as the defaults."""
    if not plan:
        return Proposal(_shown("ship", orders), lambda: setattr(context.ship, "orders", orders))
    editor = Editor(context.ship, context.now)
    draft = replace(editor.draft, orders=orders)
    return Proposal(_shown("draft", orders), lambda: editor.save(draft))


@command("orders", topic="Planning", example="orders")
def show_orders(context: Context, *, plan: Annotated[bool, _PLAN] = False) -> StandingOrders:
    """Show your standing orders for encounters.

    A new flight plan begins with the ship's defaults. Changing those does not rewrite a plan
    that is filed.
    """
    filed = "plan" if current_step(context.plan) else "ship"
    of = "ship" if not plan else "draft" if context.plan.draft else filed
    return _shown(of, _current(context, plan))


@command("orders set", topic="Planning", when=ACTIVE, example="orders set distress assist")
def set_order(
    context: Context,
    encounter: Annotated[str, Choice("its type", {k: "/".join(v) for k, v in RESPONSES.items()})],
    response: Annotated[str | None, Word("the ordinary one; omit to keep it")] = None,
    *,
    fight: Annotated[
        int | None, _Fight("never, always, or at this combat outlook", 1, 100, label="WHEN")
    ] = None,
    plan: Annotated[bool, _PLAN] = False,
) -> Proposal[StandingOrders]:
    """Set the response to one type of encounter, and when to fight it.

    With distress set to assist, a ship in space also flies up to a day to answer a mayday, and
    then goes on with its plan. It joins the fight if the outlook meets your Fight condition for
    hostiles, or is 50% or better if you have none.
    """
    orders = _current(context, plan)
    if response is not None:
        chosen = Choice("", RESPONSES[encounter])
        try:
            orders = replace(
                orders, responses={**orders.responses, encounter: chosen.read(response)}
            )
        except Unreadable as expected:
            raise BadValue("RESPONSE", quoted(response), str(expected)) from None
    if fight is not None:
        fights = {**orders.fight_at, encounter: fight}
        orders = replace(orders, fight_at={k: v for k, v in fights.items() if v != _NEVER})
    return _change(context, plan, orders)


@command(
    "orders fallbacks", topic="Planning", when=ACTIVE, example="orders fallbacks jettison,surrender"
)
def set_fallbacks(
    context: Context,
    fallbacks: Annotated[list[str], Several("in order, or none", Choice("", (*FALLBACKS, "none")))],
    *,
    plan: Annotated[bool, _PLAN] = False,
) -> Proposal[StandingOrders]:
    """Set what may be done when a hostile encounter goes badly.

    After each turn that you lose, the first that applies is taken. Jettison drops half of every
    lot and ends it. Surrender gives up the ship after the fourth turn, and abandon once its Hull
    is gone. Break off turns boarding into flight. With none, the hostile leaves after four turns.
    """
    return _change(context, plan, with_fallbacks(_current(context, plan), fallbacks))


@command("orders load", topic="Planning", when=ACTIVE, example="orders load")
def load(context: Context) -> Proposal[StandingOrders]:
    """Give the draft plan the ship's default orders."""
    return _change(context, plan=True, orders=context.ship.orders)


@command("orders save", topic="Planning", when=ACTIVE, example="orders save")
def save(context: Context) -> Proposal[StandingOrders]:
    """Make the flight plan's orders the ship's defaults."""
    return _change(context, plan=False, orders=_current(context, plan=True))
