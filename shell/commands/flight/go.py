"""Flying somewhere with one command, and comparing the routes there."""

from functools import partial
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from models.trade import TaskState
from shell.arguments.flight import ACK, AUTHORITY, BY, EMERGE, NO_TAPE, SUPPLY, route_options_of
from shell.arguments.places import AT, PLACE, find_place
from shell.arguments.systems import find_system, system_argument
from shell.context import Context
from shell.screen.figures import percent, span
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import ACTIVE, Proposal, command
from shell.syntax.kinds import Flag
from shell.syntax.misuse import MissingArgument, OptionsConflict
from shell.views.plan_preview import PlanPreview, propose_voyage
from shell.wording.sentences import worded
from sim.advice.manifest import with_manifest
from sim.core.facts import Refusal
from sim.core.units import Credits, Seconds
from sim.flight.routes import Aim
from sim.flight_plans import long_voyages
from sim.flight_plans.cautions import Caution
from sim.flight_plans.items import CollectItem, CoordinatesItem, Leg, PlanItem, Supply
from sim.flight_plans.planning import Planner, with_dead_end
from sim.flight_plans.quote import MOST_ITEMS
from sim.flight_plans.space_steps import system_name

STOP_MARK, FUEL_MARK = "/", "+fuel"


@worded
class AwaitsAnswer(Refusal):
    """{task} starts here, and your claim has no answer yet. Wait, or: tasks cancel {task}"""

    task: str


@worded
class NotLoaded(Refusal):
    """{task} starts here, and is not yet aboard. First: tasks load {task}"""

    task: str


@worded
class StopsShort(Caution):
    """A plan takes up to {most} items, so this one ends at {system}. Use go again from there."""

    most: int
    system: str


@command("go", topic="Flying", when=ACTIVE, confirm=True, example="go Barnard's Star")
def go(
    context: Context,
    destination: Annotated[str | None, PLACE] = None,
    *,
    tasks: Annotated[bool, Flag("collect and deliver all your carriage")] = False,
    by: Annotated[Aim, BY] = Aim.FASTEST,
    at: Annotated[str | None, AT] = None,
    emerge: Annotated[str | None, EMERGE] = None,
    no_tape: Annotated[bool, NO_TAPE] = False,
    authority: Annotated[str | None, AUTHORITY] = None,
    supply: Annotated[Supply | None, SUPPLY] = None,
    ack: Annotated[list[int] | None, ACK] = None,
) -> Proposal[PlanPreview]:
    """Plan a course and depart.

    The plan stops for fuel where it must, and buys the food and tapes it needs. If funds are
    short, it refines its own fuel and plots aboard. Under way, it
    replaces the rest of your plan: a ship in normal space turns at once, and one in Jump goes
    on from where it emerges. It takes on new freight and passengers only if you have declared
    them for a port where it docks. See: help routine set
    """
    if destination is not None and tasks:
        raise OptionsConflict("PLACE", "--tasks")
    if destination is None and not tasks:
        raise MissingArgument("PLACE", command.commands["go"].usage)
    route_options = route_options_of(
        context,
        by,
        no_tape=no_tape,
        authority=authority,
        supply=supply,
        emerge=emerge,
        for_tasks=tasks,
    )
    planner = Planner(context.ship, context.now, route_options)
    if destination is None:
        if waiting := planner.uncollected():
            claimed = waiting[0].state is TaskState.CLAIMED
            raise (AwaitsAnswer if claimed else NotLoaded)(waiting[0].code)
        items = planner.items_for_tasks()
    else:
        place = find_place(context, destination, at, planner.outset.system_id)
        planner = planner.redirected(place.system)
        items = place.items(planner)
    stage = long_voyages.first_stage(planner, items)
    if supply is None:
        quote, quote_with = long_voyages.affordable(planner, stage)
    else:
        quote, quote_with = planner.quote(stage), partial(planner.quote, stage)
    quote = with_manifest(context.universe, quote, quote_with)
    if len(stage) < len(items):
        short = StopsShort(MOST_ITEMS, quote.end.here.name)
        quote = replace(quote, found=((len(quote.route) - 1, short), *quote.found))
    return propose_voyage(context, with_dead_end(quote), ack)


class RouteRow(Struct, frozen=True):
    aim: Aim
    hops: int
    arrives_at: Seconds
    costs_credits: Credits
    misjump_chance: float
    course: str
    """The route's stops, in the form that `plan import` reads."""


class Routes(Result, frozen=True):
    rows_field = "routes"
    destination: str
    routes: list[RouteRow]

    def show(self, page: Page) -> None:
        columns = (
            Column("By"),
            Column("Jumps", right=True),
            Column("Game time", right=True, optional=True),
            Column("Cr", right=True),
            Column("Misjump", right=True),
            Column("Docks", folds=True),
        )
        now, moment = page.calendar.now, page.calendar.moment
        rows = (
            (
                r.aim,
                str(r.hops),
                span(r.arrives_at - now),
                f"{r.costs_credits:,}",
                percent(r.misjump_chance),
                moment(r.arrives_at),
            )
            for r in self.routes
        )
        page.table(columns, rows)
        for course in dict.fromkeys(route.course for route in self.routes):
            aims = [route.aim for route in self.routes if route.course == course]
            page.say(
                f"{'Course' if len(aims) == len(Aim) else ', '.join(aims).capitalize()}: {course}"
            )
        page.next(f"go {self.destination} --by AIM, or map {self.destination}")


def course_text(items: list[PlanItem]) -> str:
    """Return the stops of these plan items, in the form that `plan import` reads."""
    stops: list[str] = []
    for item in items:
        if isinstance(item, Leg):
            stops.append(system_name(item.system_id))
        elif isinstance(item, CoordinatesItem):
            stops.append(",".join(f"{axis:.6f}" for axis in item.position))
        elif isinstance(item, CollectItem):
            stops[-1:] = [f"{system_name(item.system_id)} {FUEL_MARK}"]
    return f" {STOP_MARK} ".join(stops)


@command("route", topic="Flying", when=ACTIVE, example="route Barnard's Star")
def route(
    context: Context, destination: Annotated[str, system_argument("where to dock")]
) -> Routes:
    """Compare the fastest, cheapest and safest ways to a system.

    The cheapest plots aboard, and refines its own fuel if it can. The safest keeps clear of
    unrefined fuel, empty space and unsurveyed systems. Each course can be given to plan import.
    """
    system, rows = find_system(context, destination), []
    for aim in Aim:
        planner = Planner(
            context.ship, context.now, route_options_of(context, aim)
        ).regardless_of_cash()
        items = planner.items_to(system)
        quote = planner.quote(items)
        rows.append(
            RouteRow(
                aim=aim,
                hops=quote.hops,
                arrives_at=quote.arrives,
                costs_credits=sum(quote.costs.values()),
                misjump_chance=quote.misjump_chance,
                course=course_text(items),
            )
        )
    return Routes(system.name, rows)
