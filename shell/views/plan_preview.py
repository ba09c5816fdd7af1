"""The preview of a flight plan, which every command that files one shows."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct

from models.money import TransactionKind
from shell.context import Context
from shell.screen.figures import money, percent, plural, span, tonnage
from shell.screen.page import Column, Page, Style
from shell.screen.result import Result
from shell.syntax.declaration import Proposal
from shell.views.declaration import DeclaredCarriage, declared_carriage
from shell.views.offers import OfferRow, offer_row
from shell.wording.routes import item_text, station_text, step_text
from shell.wording.sentences import sentence, worded
from shell.wording.trade import load_text
from sim.advice.cashflow import BillsBeforePay, bills_before
from sim.advice.piracy import Piracy, risk_of
from sim.advice.routine import VOYAGES_A_DAY
from sim.charting import known
from sim.core.facts import Refusal, Report
from sim.core.units import Credits, Millitons, Seconds
from sim.flight.stations import PORT
from sim.flight_plans import quote as quoting
from sim.flight_plans.cautions import NumberedCaution, TaskLate, docking_at
from sim.flight_plans.quote import PlanQuote
from sim.flight_plans.space_steps import system_name
from sim.mail.acceptance import takes_bags_under
from sim.money.journal import Charge
from sim.trade.settlement import expected_payment

_CHARGES = {TransactionKind.HOLD: "collateral"}


@worded
class Unacknowledged(Refusal):
    """{reason} To go on all the same, add: --ack {numbers}"""

    reason: Report
    numbers: str


class PlannedItem(Struct, frozen=True):
    number: int
    item: str
    text: str
    authority: str
    done_at: Seconds
    fuel_millitons: Millitons


class PlannedStep(Struct, frozen=True):
    item: int
    step: str
    text: str
    done_at: Seconds
    fuel_millitons: Millitons
    charges: tuple[Charge, ...]


def authority(hold: bool) -> str:
    return "hold" if hold else "through"


class PlanPreview(Result, frozen=True):
    destination: str
    ends_docked: bool
    hops: int
    arrives_at: Seconds
    items: list[PlannedItem]
    steps: list[PlannedStep]
    offers: list[OfferRow]
    cargo_millitons: Millitons
    passengers: int
    payment_credits: Credits
    paid_at: Seconds | None
    """When the remittance would reach the destination, by the timetable."""
    charges_now: tuple[Charge, ...]
    costs_credits: dict[TransactionKind, Credits]
    net_credits: Credits
    misjump_chance: float
    delay_chance: float
    late_chance: float
    """The highest chance of being late, among the freight that the plan delivers."""
    cautions: list[NumberedCaution]
    carries_mail: bool
    bills: BillsBeforePay | None
    """The bills due before the pay arrives, or before the plan ends if no pay has a date."""
    piracy: Piracy | None
    """The risk from pirates, or None unless the plan's orders could surrender the ship to them."""
    further_voyages: int = 0
    """How many voyages the standing orders will take on after this one."""
    declaration: DeclaredCarriage | None = None
    """The captain's standing declaration of carriage, if the plan goes to its destination."""
    delivers_at: Seconds | None = None
    """When the ship should dock with the offers, or None if it loads none."""

    @property
    def holds(self) -> bool:
        """Whether the plan stops at a Hold checkpoint."""
        return any(step.step == "checkpoint" for step in self.steps)

    def show(self, page: Page) -> None:
        self._show_items(page)
        calendar = page.calendar
        if self.declaration:
            nothing = "" if self.offers else ". Nothing is loaded now"
            page.field("Carry", self.declaration.text() + nothing)
        if self.offers:
            due = min(lot.deadline_at for lot in self.offers)
            page.field("Load", load_text(self.cargo_millitons, self.passengers))
            page.items("", (f"{lot.id} ({lot.load})" for lot in self.offers))
            risk = money(sum(lot.default_credits for lot in self.offers))
            spare = f"{span(due - (self.delivers_at or self.arrives_at))} of game time to spare"
            page.field("Due", f"{calendar.moment(due)}, with {spare}. Default costs up to {risk}")
            paid = f" about {calendar.moment(self.paid_at)}" if self.paid_at else ""
            page.field("Pays", f"{money(self.payment_credits)}, by mail{paid}")
        if any(self.costs_credits.values()):
            page.field("Uses", _itemised(list(self.costs_credits.items())))
        if self.offers:
            page.field("Net", money(self.net_credits))
        if self.charges_now:
            paying = [(charge.kind, charge.amount_credits) for charge in self.charges_now]
            page.field("Now", f"pay {_itemised(paying)}")
        self._show_odds(page)
        if self.piracy:
            page.field("Risk", _piracy_text(self.piracy))
        if self.hops:
            page.field("Mail", "a mailbag on each Jump" if self.carries_mail else "none carried")
        if self.further_voyages:
            page.field(
                "Then",
                f"the best work at each port, for {plural(self.further_voyages, 'more voyage')}",
            )
        if self.bills:
            _show_bills(page, self.bills, "this pay comes" if self.offers else "the plan ends")
        for caution in self.cautions:
            style = Style.BAD if caution.code == TaskLate.code else Style.WARNING
            ack = f" (needs --ack {caution.number})" if caution.needs_ack else ""
            page.bullet(f"[{caution.number}]", sentence(caution.report, calendar) + ack, style)

    def _show_odds(self, page: Page) -> None:
        odds = [f"late {percent(self.late_chance)}"] if self.offers or self.late_chance else []
        if self.misjump_chance or self.delay_chance:
            odds.append(f"misjump {percent(self.misjump_chance)}")
            odds.append(f"off course {percent(self.delay_chance)} (1-6 days and a hit)")
        if odds:
            page.field("Odds", "; ".join(odds))

    def _show_items(self, page: Page) -> None:
        columns = (
            Column("#", right=True),
            Column("Item", wraps=True),
            Column("Done about", folds=True),
            Column("Fuel t", right=True, folds=True),
        )
        rows = []
        for each in self.items:
            marks = "".join(f"[{c.number}]" for c in self.cautions if each.number in c.items)
            hold = " (Hold)" if each.authority == "hold" else ""
            text = f"{each.text}{hold} {marks}".strip()
            fuel = tonnage(round(each.fuel_millitons, -2))
            rows.append((str(each.number), text, page.calendar.moment(each.done_at), fuel))
        page.table(columns, rows)

    def done(self, page: Page) -> None:
        load = f" with {load_text(self.cargo_millitons, self.passengers)}" if self.offers else ""
        travels = any(step.step in ("transfer", "jump") for step in self.steps)
        local = self.ends_docked and not self.hops
        bound = "" if local else f" for {self.destination}"
        if self.arrives_at <= page.calendar.now and not self.holds:
            page.say("Done.", Style.GOOD)
            return
        page.say(f"Under way{bound}{load}." if travels else "Filed.", Style.GOOD)
        ends = "You should dock" if self.ends_docked and travels else "The plan should end"
        page.say(f"{ends} about {page.calendar.countdown(self.arrives_at)}.")
        if self.holds:
            page.say("It will wait for you at each Hold checkpoint.")
        elif page.calendar.rate:
            page.say("The ship flies on whether or not you stay connected.")
        if self.further_voyages:
            page.say(f"Each day, keep it working with: routine set --voyages {VOYAGES_A_DAY}")
        page.next("wait, or status")


def _piracy_text(risk: Piracy) -> str:
    if risk.system is None:
        loss = percent(risk.loss_chance)
        return f"if attacked you {risk.posture}, and may surrender the ship ({loss}). See: orders"
    return (
        f"pirates in {risk.system}. If stopped you {risk.posture}, and surrender the ship after "
        f"four lost turns ({percent(risk.loss_chance)}). See: help encounters"
    )


def _show_bills(page: Page, bills: BillsBeforePay, event: str) -> None:
    amount, due = money(bills.amount_credits), page.calendar.moment(bills.due_at)
    if short := bills.shortfall_credits:
        lack = f"You would be {money(short)} short. See: accounts"
        page.warn(f"Bills of {amount} fall due by {due}, before {event}. {lack}")
    else:
        page.field("Bills", f"{amount} from {due}, before {event}; covered")


def _itemised(amounts: Sequence[tuple[TransactionKind, Credits]]) -> str:
    parts = ", ".join(
        f"{_CHARGES.get(kind, kind)} {amount:,}" for kind, amount in amounts if amount
    )
    return f"{money(sum(amount for _, amount in amounts))}: {parts}"


def _items(quote: PlanQuote) -> list[PlannedItem]:
    planned, after = [], quote.start
    for index, item in enumerate(quote.route):
        own = [quoted for quoted in quote.steps if quoted.item == index]
        after = own[-1].after if own else after
        text = item_text(item, [quoted.step for quoted in own])
        number = len(quote.history) + index + 1
        planned.append(
            PlannedItem(
                number=number,
                item=item.kind(),
                text=text,
                authority=authority(item.hold),
                done_at=after.now,
                fuel_millitons=after.tank.fuel,
            )
        )
    return planned


def preview_of(context: Context, quote: PlanQuote) -> PlanPreview:
    end, first = quote.end, len(quote.history) + 1
    lots = [offer_row(offer) for offer in quote.offers]
    paid_at = delivered_at = None
    if lots:
        origin, there = quote.offers[0].origin_id, quote.offers[0].destination_id
        delivered_at = (docking_at(there, quote.steps) or quote.steps[-1]).after.now
        timetable = known.timetable_of(end.ship.captain_id, end.began)
        paid_at = expected_payment(origin, there, delivered_at, there, timetable)
    in_system = end.system_id is not None and end.station != PORT
    return PlanPreview(
        destination=station_text(end.station) if in_system else system_name(end.system_id),
        ends_docked=end.docked,
        hops=quote.hops,
        arrives_at=quote.arrives,
        items=_items(quote),
        steps=[
            PlannedStep(
                item=first + q.item,
                step=q.step.kind(),
                text=step_text(q.step),
                done_at=q.after.now,
                fuel_millitons=q.after.tank.fuel,
                charges=q.charges,
            )
            for q in quote.steps
        ],
        offers=lots,
        cargo_millitons=sum(lot.cargo_millitons for lot in lots),
        passengers=sum(lot.passengers for lot in lots),
        payment_credits=quote.payment,
        paid_at=paid_at,
        charges_now=quote.charges_now,
        costs_credits=quote.costs,
        net_credits=quote.net,
        misjump_chance=quote.misjump_chance,
        delay_chance=quote.delay_chance,
        late_chance=quote.worst_late_chance,
        cautions=quote.cautions,
        carries_mail=bool(quote.hops and takes_bags_under(end.ship.captain_id, quote.declaration)),
        bills=bills_before(quote, paid_at or quote.arrives),
        piracy=risk_of(quote, context.universe.rules.house_rules),
        declaration=declared_carriage(quote.declaration),
        delivers_at=delivered_at,
    )


def propose_voyage(
    context: Context, quote: PlanQuote, ack: Sequence[int] | None, *, keeps_draft: bool = False
) -> Proposal[PlanPreview]:
    """Return the proposal to file a quoted plan.

    Unless this is a preview, it is refused until `ack` has the number of every warning that must be
    acknowledged.
    """
    result = preview_of(context, quote)
    needing_ack = [caution for caution in result.cautions if caution.needs_ack]
    unread = next((caution for caution in needing_ack if caution.number not in (ack or ())), None)
    if unread and not context.no_writes:
        # Name only the warnings that have been shown, or the next would be accepted unread.
        shown = (c.number for c in needing_ack if c is unread or c.number in (ack or ()))
        raise Unacknowledged(unread.report, ",".join(map(str, shown)))
    file = partial(quoting.file, context.universe, context.ship, quote, keeps_draft)
    return Proposal(result, file, quote.terms)
