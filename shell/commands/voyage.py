"""Filing a flight plan, and following it."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Struct

from models.money import Kind
from shell.bridge import Bridge
from shell.commands.names import find_system, system_argument
from shell.screen.figures import money, percent, plural, span, tonnage, tons
from shell.screen.page import Column, Page, Style
from shell.screen.result import Result
from shell.syntax.declaration import STOPPED, Proposal, command
from shell.syntax.kinds import Flag
from shell.wording.sentences import sentence
from sim.core.facts import Report
from sim.core.units import Credits, Millitons, Seconds
from sim.money.journal import Charge
from sim.trade.settlement import expected_payment
from sim.voyage import pilot
from sim.voyage.pilot import AnyStep
from sim.voyage.planning import Planner
from sim.voyage.port_steps import BuyFuel, BuyProvisions, Deliver, Dock, Undock
from sim.voyage.quote import VoyageQuote, depart, quote_voyage
from sim.voyage.space_steps import Jump, Locus, Plot, Transfer
from sim.worlds import atlas

NO_TAPE = Flag("plot each Jump aboard, in place of buying a tape")


def step_text(step: AnyStep) -> str:
    match step:
        case BuyFuel(grade):
            return f"Fill up with {grade} fuel"
        case BuyProvisions(packages):
            return f"Buy {plural(packages, 'package')} of food"
        case Undock(_, tape):
            return f"Buy a Jump-{tape} tape, undock" if tape else "Undock"
        case Transfer(to):
            return "Fly in to port" if to is Locus.PORT else "Fly to the Jump locus"
        case Plot():
            return "Plot the Jump"
        case Jump(destination_id):
            return f"Jump to {atlas.system(destination_id).name}"
        case Dock(system_id):
            return f"Dock (port {atlas.port(system_id).starport})"
        case Deliver():
            return "Deliver what is due"


class PlannedStep(Struct, frozen=True):
    step: str
    text: str
    done_at: Seconds
    fuel_millitons: Millitons
    charges: tuple[Charge, ...]


class Lot(Struct, frozen=True):
    id: str
    commodity: str
    cargo_millitons: Millitons
    payment_credits: Credits
    brokerage_credits: Credits
    deadline_at: Seconds
    default_credits: Credits
    """The most that missing the deadline can cost."""


class Voyage(Result, frozen=True):
    destination: str
    hops: int
    arrives_at: Seconds
    steps: list[PlannedStep]
    offers: list[Lot]
    cargo_millitons: Millitons
    payment_credits: Credits
    paid_at: Seconds | None
    """When the remittance would reach the destination, by the timetable."""
    charges_now: tuple[Charge, ...]
    costs_credits: dict[Kind, Credits]
    net_credits: Credits
    misjump_chance: float
    delay_chance: float
    late_chance: float
    cautions: tuple[Report, ...]

    def show(self, page: Page) -> None:
        self._show_steps(page)
        calendar = page.calendar
        if self.offers:
            due = min(lot.deadline_at for lot in self.offers)
            page.field("Load", f"{tons(self.cargo_millitons)} in {plural(len(self.offers), 'lot')}")
            risk = money(sum(lot.default_credits for lot in self.offers))
            page.field(
                "Due",
                f"{calendar.moment(due)}, {span(due - self.arrives_at)} of game time to spare; "
                f"late {percent(self.late_chance)}, which costs up to {risk}",
            )
            paid = f" about {calendar.moment(self.paid_at)}" if self.paid_at else ""
            page.field("Pays", f"{money(self.payment_credits)}, by mail{paid}")
        page.field("Costs", _itemised(list(self.costs_credits.items())))
        if self.offers:
            page.field("Net", money(self.net_credits))
        if self.charges_now:
            page.field(
                "Now", "pay " + _itemised([(c.kind, c.amount_credits) for c in self.charges_now])
            )
        if self.hops:
            page.field(
                "Odds",
                f"misjump {percent(self.misjump_chance)}; off course {percent(self.delay_chance)}, "
                "which costs 1-6 days and a hit",
            )
        for caution in self.cautions:
            page.warn(sentence(caution, calendar))

    def _show_steps(self, page: Page) -> None:
        """One row for each spell of flight, with the instant steps before or after it."""
        rows: list[tuple[list[str], PlannedStep]] = []
        for step in self.steps:
            if step.step == Deliver.kind():
                continue
            if rows and not _starts_row(step, rows[-1][1]):
                rows[-1] = [*rows[-1][0], step.text[0].lower() + step.text[1:]], step
            else:
                rows.append(([step.text], step))
        columns = (
            Column("Step", wraps=True),
            Column("Done about"),
            Column("Fuel t", right=True, optional=True),
        )
        page.table(
            columns,
            (
                (", ".join(texts), page.calendar.moment(last.done_at), _fuel(last))
                for texts, last in rows
            ),
        )

    def done(self, page: Page) -> None:
        load = f" with {tons(self.cargo_millitons)} of freight" if self.offers else ""
        page.say(f"Under way for {self.destination}{load}.", Style.GOOD)
        page.say(f"You should dock about {page.calendar.countdown(self.arrives_at)}.")
        if page.calendar.rate:
            page.say("The ship flies on whether or not you stay connected.")
        page.next("wait, or status")


def _starts_row(step: PlannedStep, before: PlannedStep) -> bool:
    return step.step == Jump.kind() or before.step in (Jump.kind(), Dock.kind())


def _fuel(step: PlannedStep) -> str:
    return tonnage(round(step.fuel_millitons, -2))


def _itemised(amounts: Sequence[tuple[Kind, Credits]]) -> str:
    parts = ", ".join(f"{kind} {amount:,}" for kind, amount in amounts if amount)
    return f"{money(sum(amount for _, amount in amounts))}: {parts}"


def propose_voyage(bridge: Bridge, quote: VoyageQuote) -> Proposal[Voyage]:
    end = quote.destination_id
    lots = [
        Lot(
            o.code,
            o.commodity,
            o.millitons,
            o.payment,
            o.brokerage,
            o.deadline,
            o.penalty + o.liability,
        )
        for o in quote.offers
    ]
    origin = quote.offers[0].origin_id if lots else None
    result = Voyage(
        destination=atlas.system(end).name,
        hops=quote.hops,
        arrives_at=quote.arrives,
        steps=[
            PlannedStep(q.step.kind(), step_text(q.step), q.done_at, q.fuel_left, q.charges)
            for q in quote.steps
        ],
        offers=lots,
        cargo_millitons=sum(lot.cargo_millitons for lot in lots),
        payment_credits=quote.payment,
        paid_at=origin and expected_payment(origin, end, quote.arrives, end),
        charges_now=quote.charges_now,
        costs_credits=quote.costs,
        net_credits=quote.net,
        misjump_chance=quote.misjump_chance,
        delay_chance=quote.delay_chance,
        late_chance=quote.late_chance(quote.deadline),
        cautions=quote.cautions,
    )
    return Proposal(result, lambda: depart(bridge.universe, bridge.ship, quote), quote.terms)


@command("go", topic="Flying", when=STOPPED, asks=True, example="go Barnard's Star")
def go(
    bridge: Bridge,
    destination: Annotated[str, system_argument("where to dock")],
    *,
    no_tape: Annotated[bool, NO_TAPE] = False,
) -> Proposal[Voyage]:
    """Plan a course to a system and depart.

    The plan takes the quickest route that your tanks allow, docks at every stop, and buys
    the fuel, food and tapes it needs. It takes on no new freight: for that, see work.
    """
    system = find_system(bridge, destination)
    planner = Planner(bridge.ship, bridge.now, tapes=not no_tape)
    return propose_voyage(bridge, quote_voyage(planner, planner.route_to(system.id)))


class FiledStep(Struct, frozen=True):
    number: int
    step: str
    text: str
    state: str
    """done, active, held or ahead."""


class Plan(Result, frozen=True):
    rows_field = "steps"
    revision: int
    steps: list[FiledStep]
    step_ends_at: Seconds | None
    arrives_at: Seconds | None
    hold: Report | None

    def show(self, page: Page) -> None:
        if not self.revision:
            page.say("You have filed no flight plan yet.")
            page.next("work, or go SYSTEM")
            return
        columns = Column("#", right=True), Column("Step", wraps=True), Column("State")
        page.table(columns, ((str(s.number), s.text, s.state) for s in self.steps))
        if self.step_ends_at and self.arrives_at:
            page.field("Step", f"ends {page.calendar.countdown(self.step_ends_at)}")
            page.field("Plan", f"ends about {page.calendar.countdown(self.arrives_at)}")
        if self.hold:
            page.warn(sentence(self.hold, page.calendar))


@command("plan", topic="Flying", example="plan")
def show_plan(bridge: Bridge) -> Plan:
    """Show your flight plan, step by step.

    A step that is no longer valid when the ship reaches it holds the plan. Put that right,
    then file again with go.
    """
    plan = bridge.plan
    current = "held" if plan.hold else "active"
    steps = [
        FiledStep(
            number=index + 1,
            step=step.kind(),
            text=step_text(step),
            state="done" if index < plan.cursor else "ahead" if index > plan.cursor else current,
        )
        for index, step in enumerate(pilot.steps_of(plan))
    ]
    return Plan(plan.revision, steps, plan.due, plan.arrival, pilot.hold_of(plan))
