"""Editing the draft of a flight plan."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Any

from msgspec.structs import replace

from models.flight import Station
from shell.arguments.flight import (
    AUTHORITY,
    BY,
    EMERGE,
    EMERGENCES,
    NO_TAPE,
    SUPPLY,
    route_options_of,
)
from shell.arguments.places import AT, BELT, PLACE, SOURCE, NoSuchBodyHere, bodies_of, find_place
from shell.commands.flight import fuel_and_mining
from shell.commands.flight.fuel_and_mining import DAYS, ICE, LODE, RAW, TAKE
from shell.commands.flight.go import FUEL_MARK, STOP_MARK
from shell.commands.flight.plan import Drafted, drafted
from shell.context import Context
from shell.syntax.declaration import ACTIVE, Proposal, command
from shell.syntax.kinds import Choice, Count, Suggestion, Text, Tons
from shell.wording.routes import item_text
from shell.wording.sentences import worded
from sim.core.facts import Refusal
from sim.core.units import Millitons
from sim.flight.routes import Aim
from sim.flight.stations import PORT
from sim.flight_plans import items
from sim.flight_plans.editing import Draft, Editor
from sim.flight_plans.items import Leg, PlanItem, Supply
from sim.flight_plans.planning import Planner, RouteOptions, station_body_name
from sim.flight_plans.quote import MOST_ITEMS, OperationInHand, PlanTooLong, bound_item
from sim.ships.stores import Grade
from sim.worlds import atlas
from sim.worlds.ephemeris import ephemeris


@worded
class NoSuchSetting(Refusal):
    """Item {number} has no {setting} to set. Only a Jump has one."""

    number: int
    setting: str


def _open_items(context: Context) -> Iterator[Suggestion]:
    editor = Editor(context.ship, context.now)
    numbered = list(enumerate(editor.draft.items, 1))[editor.locked :]
    return ((str(number), item_text(item)) for number, item in numbered)


_NUMBER = Count("an item's number", 1, 2 * MOST_ITEMS + 1, suggest=_open_items, label="ITEM")
_BEFORE = Count("put it before this item, not last", 1, 2 * MOST_ITEMS + 1, label="ITEM")
_SWITCH = ("on", "off")


def _propose(context: Context, editor: Editor, draft: Draft) -> Proposal[Drafted]:
    return Proposal(drafted(context, editor, draft), lambda: editor.save(draft), draft)


def _insert(
    context: Context,
    before: int | None,
    make: Callable[[Planner], Sequence[PlanItem]],
    route_options: RouteOptions | None = None,
) -> Proposal[Drafted]:
    """Propose adding the items from `make` to the draft, before item number `before` or last."""
    editor = Editor(context.ship, context.now)
    index = editor.index(before or len(editor.draft.items) + 1, past_end=True)
    if index == editor.locked and bound_item(context.ship):
        raise OperationInHand(index + 1)
    planner = Planner(
        context.ship, context.now, route_options or route_options_of(context), editor.before(index)
    )
    return _propose(context, editor, editor.spliced(index, index, make(planner)))


@command("plan add", topic="Planning", when=ACTIVE, example="plan add Barnard's Star")
def add(
    context: Context,
    place: Annotated[str, PLACE],
    *,
    before: Annotated[int | None, _BEFORE] = None,
    at: Annotated[str | None, AT] = None,
    by: Annotated[Aim, BY] = Aim.FASTEST,
    emerge: Annotated[str | None, EMERGE] = None,
    no_tape: Annotated[bool, NO_TAPE] = False,
    authority: Annotated[str | None, AUTHORITY] = None,
) -> Proposal[Drafted]:
    """Add a stop to the draft, with any legs that it takes to get there.

    Coordinates are parsecs from Sol, and must lie in space that you have surveyed.
    """

    def legs(planner: Planner) -> list[PlanItem]:
        return find_place(context, place, at, planner.outset.system_id).items(planner)

    return _insert(
        context,
        before,
        legs,
        route_options_of(context, by, no_tape=no_tape, authority=authority, emerge=emerge),
    )


@command("plan replace", topic="Planning", when=ACTIVE, example="plan replace 1 Wolf 359")
def replace_item(
    context: Context,
    number: Annotated[int, _NUMBER],
    place: Annotated[str, PLACE],
    *,
    at: Annotated[str | None, AT] = None,
) -> Proposal[Drafted]:
    """Give an item another destination.

    On the item in hand, this redirects a ship in normal space. In Jump you can change only
    the first stop after it.
    """
    editor = Editor(context.ship, context.now)
    index = editor.index(number)
    old = editor.draft.items[index]
    route_options = RouteOptions(hold=old.hold, supply=old.supply, tapes=getattr(old, "tape", True))
    planner = Planner(context.ship, context.now, route_options, editor.before(index) or None)
    found = find_place(context, place, at, planner.outset.system_id)
    if index == editor.locked and planner.before:
        planner = planner.redirected(found.system)
        if planner.before:
            raise OperationInHand(number)
    return _propose(context, editor, editor.spliced(index, index + 1, found.items(planner)))


@command("plan delete", topic="Planning", when=ACTIVE, example="plan delete 2")
def delete(context: Context, number: Annotated[int, _NUMBER]) -> Proposal[Drafted]:
    """Take an item out of the draft."""
    editor = Editor(context.ship, context.now)
    index = editor.index(number)
    return _propose(context, editor, editor.spliced(index, index + 1, ()))


@command("plan move", topic="Planning", when=ACTIVE, example="plan move 2 1")
def move(
    context: Context,
    number: Annotated[int, _NUMBER],
    to: Annotated[int, Count("its new number", 1, _NUMBER.most, label="TO")],
) -> Proposal[Drafted]:
    """Move an item to another place in the draft.

    Tapes, loci and purchases are worked out again. An order that would part an operation from
    its body is refused.
    """
    editor = Editor(context.ship, context.now)
    return _propose(context, editor, editor.moved(editor.index(number), editor.index(to)))


@command("plan set", topic="Planning", when=ACTIVE, example="plan set 1 --authority hold")
def set_item(
    context: Context,
    number: Annotated[int, _NUMBER],
    *,
    authority: Annotated[str | None, AUTHORITY] = None,
    supply: Annotated[Supply | None, SUPPLY] = None,
    emerge: Annotated[str | None, EMERGE] = None,
    tape: Annotated[str | None, Choice("buy one if it is sold", _SWITCH, label="on|off")] = None,
    bad_plot: Annotated[
        str | None, Choice("fly a failed plot, which always misjumps", _SWITCH, label="on|off")
    ] = None,
) -> Proposal[Drafted]:
    """Change an item's authority or settings."""
    editor = Editor(context.ship, context.now)
    index = editor.index(number)
    item = editor.draft.items[index]
    given: dict[str, Any] = {
        "hold": authority and authority == "hold",
        "supply": supply,
        "emergence": emerge and EMERGENCES[emerge],
        "tape": tape and tape == "on",
        "bad_plot": bad_plot and bad_plot == "on",
    }
    changes = {name: value for name, value in given.items() if value is not None}
    if lacking := next((name for name in changes if not hasattr(item, name)), None):
        raise NoSuchSetting(number, lacking.replace("_", " "))
    return _propose(context, editor, editor.spliced(index, index + 1, [replace(item, **changes)]))


@command("plan import", topic="Planning", when=ACTIVE, example="plan import Barnard's Star / Sol")
def import_course(
    context: Context,
    course: Annotated[str, Text("systems or x,y,z, with / between them")],
    *,
    before: Annotated[int | None, _BEFORE] = None,
) -> Proposal[Drafted]:
    """Add a plotted course to the draft, Jump for Jump.

    It is written as route prints it, so captains can pass courses to each other. After a
    system, +fuel stops at its frontier fuel in place of its port.
    """
    stops = [stop.strip() for stop in course.split(STOP_MARK) if stop.strip()]
    if len(stops) > MOST_ITEMS:
        raise PlanTooLong(MOST_ITEMS)

    def legs(planner: Planner) -> list[PlanItem]:
        return [item for stop in stops for item in _course_stop(context, planner, stop)]

    return _insert(context, before, legs)


def _course_stop(context: Context, planner: Planner, stop: str) -> list[PlanItem]:
    """Return the plan items for one stop of an imported course."""
    scoops = stop.lower().endswith(FUEL_MARK)
    hold = planner.route_options.hold
    name = stop[: -len(FUEL_MARK)].strip() if scoops else stop
    place = find_place(context, name, at=None, from_id=None)
    if (system := place.system) is None:
        return place.items(planner)
    if not scoops:
        return [Leg(system.id, PORT, hold=hold)]
    bodies_of(system)  # Refuses an unsurveyed system.
    if (source := ephemeris(atlas.system(system.id)).best_source()) is None:
        raise NoSuchBodyHere(system.name, fuel_and_mining.FRONTIER_FUEL)
    body, refine = station_body_name(source), planner.present.refines_safely
    scoop = items.CollectItem(None, refine, system_id=system.id, body=body)
    return [Leg(system.id, Station(body=body), hold=hold), scoop]


@command("plan fuel", topic="Planning", when=ACTIVE, example="plan fuel refined")
def add_fuel(
    context: Context,
    grade: Annotated[Grade | None, Choice("by default the best sold", Grade)] = None,
    amount: Annotated[Millitons | None, Tons("omit to fill the tanks", label="TONS")] = None,
    *,
    before: Annotated[int | None, _BEFORE] = None,
) -> Proposal[Drafted]:
    """Add a purchase of fuel to the draft, at the port before it."""
    return _insert(context, before, lambda _: [items.FuelItem(grade, amount)])


@command("plan provisions", topic="Planning", when=ACTIVE, example="plan provisions 1")
def add_provisions(
    context: Context,
    packages: Annotated[int, Count("monthly packages", 1, 6)] = 1,
    *,
    before: Annotated[int | None, _BEFORE] = None,
) -> Proposal[Drafted]:
    """Add a purchase of food to the draft, at the port before it."""
    return _insert(context, before, lambda _: [items.ProvisionsItem(packages)])


@command("plan collect", topic="Planning", when=ACTIVE, example="plan collect Jupiter")
def add_collection(
    context: Context,
    body: Annotated[str | None, SOURCE] = None,
    *,
    tons: Annotated[Millitons | None, TAKE] = None,
    raw: Annotated[bool, RAW] = False,
    before: Annotated[int | None, _BEFORE] = None,
) -> Proposal[Drafted]:
    """Add skimming, or taking on water or ice, to the draft."""
    return _insert(
        context, before, lambda planner: [fuel_and_mining.collect_item(planner, body, tons, raw)]
    )


@command("plan refine", topic="Planning", when=ACTIVE, example="plan refine")
def add_refining(
    context: Context,
    amount: Annotated[Millitons | None, Tons("omit for all of it", label="TONS")] = None,
    *,
    before: Annotated[int | None, _BEFORE] = None,
) -> Proposal[Drafted]:
    """Add refining of the fuel aboard to the draft."""
    return _insert(context, before, lambda _: [items.RefineItem(amount)])


@command("plan mine", topic="Planning", when=ACTIVE, example="plan mine Main Belt")
def add_mining(
    context: Context,
    belt: Annotated[str | None, BELT] = None,
    *,
    days: Annotated[int | None, DAYS] = None,
    lode: Annotated[str | None, LODE] = None,
    ice_for_fuel: Annotated[bool, ICE] = False,
    before: Annotated[int | None, _BEFORE] = None,
) -> Proposal[Drafted]:
    """Add a Belt Cycle to the draft. A port must follow it."""
    return _insert(
        context,
        before,
        lambda planner: [fuel_and_mining.mine_item(planner, belt, days, lode, ice_for_fuel)],
    )
