"""Commands that file a whole plan to collect fuel, refine it or mine a belt."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct

from models.mining import Lode, LodeObservation, lode_observations_of
from shell.arguments.flight import ACK, route_options_of
from shell.arguments.places import BELT, SOURCE, bodies_of, find_body
from shell.context import Context
from shell.screen.figures import game_time, tonnage, words
from shell.screen.page import Column, Page
from shell.screen.result import Change, Result
from shell.syntax.declaration import ACTIVE, STOPPED, ListPart, Proposal, command, in_parts
from shell.syntax.kinds import Count, Flag, Suggestion, Tons, Word
from shell.syntax.matching import choose
from shell.views.plan_preview import PlanPreview, propose_voyage
from shell.wording.sentences import worded
from sim.core.facts import Refusal
from sim.core.units import Millitons, Seconds
from sim.flight.stations import PORT
from sim.flight_plans import belt_cycle, items, pilot
from sim.flight_plans.layout import Detached
from sim.flight_plans.planning import Planner, nearest_source, with_dead_end
from sim.flight_plans.space_steps import system_name
from sim.mining import lodes
from sim.worlds.planets import Body, BodyKind

FRONTIER_FUEL = "gas giant, or water or ice that is free to take"


def _lodes(context: Context) -> Iterator[Suggestion]:
    for seen, lode in lodes.known_lodes(context.captain.id):
        if seen.remaining:
            yield lode.code, f"{words(lode.kind)}, {lode.belt}"


TAKE = Tons("take this much, in place of filling the tanks", label="TONS")
RAW = Flag("leave it unrefined, though you have a processor")
DAYS = Count("mine for no longer than this", 1, 999, label="DAYS")
LODE = Word("work this known lode, without prospecting", suggest=_lodes, label="LODE")
ICE = Flag("put the refinery's ice in the tanks, as unrefined fuel")


@worded
class NothingToRefine(Refusal):
    """There is no unrefined fuel aboard that can be spared."""


@worded
class NotMining(Refusal):
    """No Belt Cycle is under way. See: plan"""


def collect_item(
    planner: Planner, typed: str | None, amount: Millitons | None, raw: bool
) -> items.CollectItem:
    """Return the plan item that collects fuel at the named body, or at the nearest source."""

    def nearest() -> Body | None:
        return found[0] if (found := nearest_source(planner.outset)) else None

    system, body = find_body(planner, typed, FRONTIER_FUEL, nearest)
    refine = not raw and planner.present.spec.processor_tons > 0
    hold = planner.route_options.hold
    return items.CollectItem(amount, refine, system_id=system.id, body=body, hold=hold)


def mine_item(
    planner: Planner, typed: str | None, days: int | None, code: str | None, ice: bool
) -> items.Mine:
    """Return the plan item that mines the lode `code`, or else the named or the innermost belt."""
    lode = None
    if code is not None:
        known = {each.code: each for _, each in lodes.known_lodes(planner.ship.captain_id)}
        lode = choose("lode", code, known)
        if lode.system_id != planner.outset.system_id:
            raise Detached(lode.belt, system_name(lode.system_id))

    def innermost() -> Body | None:
        return next((b for b in bodies_of(planner.outset.here) if b.kind is BodyKind.BELT), None)

    system, body = find_body(planner, lode.belt if lode else typed, "belt", innermost)
    lode_id, hold = lode.id if lode else None, planner.route_options.hold
    return items.Mine(days, lode_id, ice, system_id=system.id, body=body, hold=hold)


@command("fuel collect", topic="Frontier", when=ACTIVE, confirm=True, example="fuel collect Europa")
def collect(
    context: Context,
    body: Annotated[str | None, SOURCE] = None,
    *,
    tons: Annotated[Millitons | None, TAKE] = None,
    raw: Annotated[bool, RAW] = False,
    stay: Annotated[bool, Flag("stay there, in place of docking afterwards")] = False,
    ack: Annotated[list[int] | None, ACK] = None,
) -> Proposal[PlanPreview]:
    """Skim a gas giant, or take on water or ice, and then dock.

    It needs scoops. Water and ice are free only on an uninhabited body or in an icy belt.
    Skimming takes 1D6 hours for each 40 tons, wears the ship and voids its warranty. A
    processor refines the fuel as it comes in.
    """
    planner = Planner(context.ship, context.now, route_options_of(context))
    home = [] if stay else [items.Stop(PORT, hold=planner.route_options.hold)]
    quote = planner.quote([collect_item(planner, body, tons, raw), *home])
    return propose_voyage(context, with_dead_end(quote), ack)


@command("fuel refine", topic="Frontier", when=STOPPED, confirm=True, example="fuel refine")
def refine(
    context: Context,
    amount: Annotated[Millitons | None, Tons("omit for all of it", label="TONS")] = None,
    *,
    ack: Annotated[list[int] | None, ACK] = None,
) -> Proposal[PlanPreview]:
    """Refine the unrefined fuel aboard.

    Each ton of processor does 20 tons a day, or half that if your engineer fails on EDU and
    Engineer (Power). A failure by 6 damages a drive. Away from a berth, enough other fuel
    must be left to run the plant meanwhile.
    """
    quote = Planner(context.ship, context.now).quote([items.RefineItem(amount)])
    if quote.arrives == context.now:
        raise NothingToRefine
    return propose_voyage(context, quote, ack)


@command("mine", topic="Frontier", when=ACTIVE, confirm=True, example="mine Main Belt --days 5")
def mine(
    context: Context,
    belt: Annotated[str | None, BELT] = None,
    *,
    days: Annotated[int | None, DAYS] = None,
    lode: Annotated[str | None, LODE] = None,
    ice_for_fuel: Annotated[bool, ICE] = False,
    ack: Annotated[list[int] | None, ACK] = None,
) -> Proposal[PlanPreview]:
    """Prospect and mine a belt in this system, and come back to port.

    It needs mining drones, and someone with Trade (Prospector). The work goes on while the
    lode, the hold, the food and the fuel for the way back all last. See: help mining
    """
    planner = Planner(context.ship, context.now, route_options_of(context))
    home = items.Stop(PORT, hold=planner.route_options.hold)
    quote = planner.quote([mine_item(planner, belt, days, lode, ice_for_fuel), home])
    return propose_voyage(context, with_dead_end(quote), ack)


class Recalled(Change, frozen=True):
    def describe(self, page: Page, will: str) -> None:
        page.say(f"The drones {will} come in once this day's work is stowed, and the ship fly on.")


@command("mine stop", topic="Frontier", when=ACTIVE, example="mine stop")
def stop_mining(context: Context) -> Proposal[Recalled]:
    """End the Belt Cycle as soon as the work in hand is done."""
    if not context.plan.progress.stage:
        raise NotMining

    def recall() -> None:
        belt_cycle.recall(context.plan)
        pilot.estimate_arrival(context.ship, context.plan, context.now)

    return Proposal(Recalled(), recall)


class LodeRow(Struct, frozen=True):
    id: str
    system: str
    belt: str
    kind: str
    grade_percent: int
    remaining_millitons: Millitons
    seen_at: Seconds


class Lodes(Result, frozen=True):
    rows_field = "lodes"
    lodes: list[LodeRow]

    def show(self, page: Page) -> None:
        if not self.lodes:
            return page.say("You know of no lodes. See: help mining")
        columns = (
            Column("Lode"),
            Column("Kind"),
            Column("Grade", right=True),
            Column("Tons left", right=True, folds=True),
            Column("In", folds=True),
            Column("Seen", optional=True),
        )
        rows = (
            (
                row.id,
                words(row.kind),
                f"{row.grade_percent}%",
                tonnage(row.remaining_millitons),
                row.belt if row.system in row.belt else f"{row.belt}, {row.system}",
                game_time(row.seen_at),
            )
            for row in self.lodes
        )
        return page.table(columns, rows)


@command("lodes", topic="Frontier", example="lodes")
def list_lodes(context: Context) -> ListPart[Lodes]:
    """List the lodes that you have found, as you last saw them.

    A find is no claim: other crews may have worked one since.
    """
    return in_parts(
        lode_observations_of(context.captain.id),
        lambda some: Lodes([_lode_row(seen) for seen in some]),
        uses_caches=True,
    )


def _lode_row(seen: LodeObservation) -> LodeRow:
    lode = Lode.get_by_id(seen.lode_id)
    return LodeRow(
        id=lode.code,
        system=system_name(lode.system_id),
        belt=lode.belt,
        kind=lode.kind,
        grade_percent=lode.grade_percent,
        remaining_millitons=seen.remaining,
        seen_at=seen.time,
    )
