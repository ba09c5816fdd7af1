"""The `work` and `take` commands, which rank the loads and jobs here and depart with one."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from models.careers import Stage
from models.mail import Mailbox
from models.trade import CARRIAGE, Declaration
from shell.arguments.flight import ACK, AUTHORITY, NO_TAPE, route_options_of
from shell.arguments.systems import find_system, nearest_first
from shell.commands.trade.offers import NoSuchOffer
from shell.commands.trade.routine import ON_OFF
from shell.context import Context
from shell.screen.figures import money, percent, plural, tonnage
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import DOCKED, Proposal, command
from shell.syntax.kinds import Choice, Count, Flag, Suggestion, Text, Tons
from shell.syntax.matching import matches
from shell.syntax.misuse import quoted
from shell.views.career_jobs import (
    CommissionRow,
    DutyTerms,
    chosen_job,
    job_in_hand,
    show_jobs,
    terms_of,
    why_no_jobs,
)
from shell.views.declaration import DeclaredCarriage, declared_carriage
from shell.views.plan_preview import PlanPreview, propose_voyage
from shell.wording.sentences import worded
from sim.advice import career_jobs, routine, runway, work
from sim.advice.outlook import posts_carriage
from sim.advice.work import USUAL_RISK_PERCENT, CarriageLimits, SkipReason
from sim.careers import commissions
from sim.careers.openings import LICENSED
from sim.core.facts import Refusal
from sim.core.units import DAY, Credits, Millitons, Seconds
from sim.flight_plans.planning import Planner, with_dead_end
from sim.flight_plans.quote import PlanQuote
from sim.players import listings
from sim.trade.offers import CODE_LENGTH, Offer, offers_for
from sim.trade.tasks import LotsTooBig
from sim.worlds import atlas

_MOST = Tons("carry no more than this", label="TONS")
_RISK = Count("the highest chance of lateness to accept; by default 2", 0, 99, label="PERCENT")
_PASSENGERS = Count("carry no more than this many", 0, work.MOST_PASSENGERS, label="N")
_THEN = Count("voyages to take on afterwards, unattended", 0, routine.MOST_VOYAGES, label="N")
_SKIP_REASONS = {
    SkipReason.NO_ROUTE: "out of fuel range",
    SkipReason.DEAD_END: "no fuel to leave again",
    SkipReason.TOO_LATE: "might be late",
    SkipReason.TOO_BIG: "no room",
    SkipReason.UNAFFORDABLE: "too little cash",
    SkipReason.NO_SUPPLIES: "no supplies for the trip",
    SkipReason.CONTRABAND: "customs would seize your cargo",
    SkipReason.UNPROFITABLE: "unprofitable",
}


class WorkOption(Struct, frozen=True):
    number: int
    id: str
    """The destination's name or the job's code, which `take` accepts in place of the number."""
    destination: str
    hops: int
    cargo_millitons: Millitons
    passengers: int
    payment_credits: Credits
    net_credits: Credits
    net_per_day_credits: Credits
    onward_millitons: Millitons | None
    """The freight that the destination usually has for this hold. None if it is unsurveyed."""
    outlook_per_day_credits: Credits
    """The net pay a day over this voyage and one hop onward, by which loads are ranked."""
    arrives_at: Seconds
    slack_seconds: Seconds
    late_chance: float
    misjump_chance: float
    offers: list[str]
    duty: DutyTerms | None = None
    """The terms of a career job (an order, a commission or a lead), or None for a load."""


class HiddenWork(Struct, frozen=True):
    destination: str
    reason: SkipReason
    lots: int


class WorkList(Result, frozen=True):
    rows_field = "options"
    options: list[WorkOption]
    hidden: list[HiddenWork]
    hidden_wanted: bool
    """Whether --all was given, to say why each hidden port is left out."""
    bills_per_day_credits: Credits
    contracts: int
    """The number of other offers here, which need goods or a fight."""
    posts_work: bool
    """Whether this port ever posts freight or passengers."""
    better_port: str | None
    """A port worth flying to empty, given only if there is no work here."""
    further_voyages: int
    """The number of voyages that standing orders will still take on."""
    can_repair: bool
    """Whether the ship has damage that the shop here could mend."""
    job_in_hand: CommissionRow | None
    no_jobs: str | None
    """Why a captain whose career has jobs is offered none."""
    declaration: DeclaredCarriage | None = None
    """The captain's standing declaration, which limits the load for its destination."""

    def _falls_short(self, option: WorkOption) -> bool:
        return not option.duty and option.outlook_per_day_credits < self.bills_per_day_credits

    def show(self, page: Page) -> None:
        columns = (
            Column("#", right=True),
            Column("To"),
            Column("Net Cr", right=True),
            Column("Cr/day", right=True, note="Cr/day counts the next voyage too."),
            Column("Next", right=True, optional=True, note="Next is the usual tons offered there."),
            Column("Tons", right=True, optional=True),
            Column("Pax", right=True, optional=True),
            Column("Docks", folds=True),
            Column("Late", right=True, folds=True),
            Column("Hops", right=True, optional=True),
            Column("Misjump", right=True, optional=True),
        )
        rows = [
            (
                str(option.number),
                option.destination,
                f"{option.net_credits:,}",
                f"{'!' if self._falls_short(option) else ''}{option.outlook_per_day_credits:,}",
                _onward_text(option.onward_millitons),
                tonnage(option.cargo_millitons),
                str(option.passengers or ""),
                page.calendar.moment(option.arrives_at),
                percent(option.late_chance),
                str(option.hops),
                percent(option.misjump_chance),
            )
            for option in self.options
            if option.duty is None
        ]
        jobs = [(o.number, o.net_credits, o.arrives_at, o.duty) for o in self.options if o.duty]
        if self.job_in_hand:
            page.warn(f"Job in hand: {self.job_in_hand.text(page)}")
        elif self.no_jobs:
            page.say(self.no_jobs)
        show_jobs(page, jobs)
        if rows:
            page.table(columns, rows)
        elif jobs:
            pass
        elif self.posts_work:
            page.say("No work here is worth taking now. More is posted each game day.")
        else:
            page.say("This port never posts freight or passengers.")
        if any(map(self._falls_short, self.options)):
            page.warn(f"Below your bills of {money(self.bills_per_day_credits)} a game day.")
        if self.declaration:
            page.say(f"Declared {self.declaration.text()}. See: routine")
        if self.contracts:
            page.say(f"Also {plural(self.contracts, 'contract')}. See: offers --kind contracts")
        if self.hidden and self.hidden_wanted:
            page.blank()
            left_out = ((h.destination, _SKIP_REASONS[h.reason]) for h in self.hidden)
            page.table((Column("Hidden"), Column("Why", wraps=True)), left_out)
        elif self.hidden:
            counts = Counter(_SKIP_REASONS[hidden.reason] for hidden in self.hidden)
            reasons = ", ".join(f"{reason} ({count})" for reason, count in counts.most_common())
            page.say(f"Ports left out: {reasons}. See: work --all")
        page.next(self._next())

    def _next(self) -> str:
        if self.can_repair:
            return "repair, then work"
        if self.job_in_hand and self.job_in_hand.stage is Stage.ACCEPTED:
            return "intercept, or career drop"
        if self.options and (job := self.options[0].duty) and job.kind not in LICENSED:
            return f"take {self.options[0].number}"
        if self.options:
            then = "" if self.further_voyages else f" --then {routine.VOYAGES_A_DAY - 1}"
            return f"take {self.options[0].number}{then}"
        go = f"go {self.better_port}" if self.better_port else "systems, then go SYSTEM"
        return f"wait 1d, or {go}" if self.posts_work else go


def _onward_text(amount: Millitons | None) -> str:
    return "?" if amount is None else tonnage(amount) if amount else "none"


def _row(number: int, option: work.Option) -> WorkOption:
    quote, there = option.quote, option.quote.end.here
    return WorkOption(
        number=number,
        id=there.name,
        destination=there.name,
        hops=quote.hops,
        cargo_millitons=sum(offer.millitons for offer in quote.offers),
        passengers=sum(offer.passengers for offer in quote.offers),
        payment_credits=quote.payment,
        net_credits=quote.net,
        net_per_day_credits=work.net_per_day(quote, quote.start.now),
        onward_millitons=option.onward.millitons if there.surveyed else None,
        outlook_per_day_credits=option.outlook_per_day,
        arrives_at=quote.arrives,
        slack_seconds=min(offer.deadline for offer in quote.offers) - quote.arrives,
        late_chance=quote.late_chance(quote.deadline),
        misjump_chance=quote.misjump_chance,
        offers=[offer.code for offer in quote.offers],
    )


def _duty_row(number: int, duty: career_jobs.JobQuote) -> WorkOption:
    opening, quote = duty.opening, duty.quote
    daily = duty.net * DAY // max(DAY, quote.arrives - quote.start.now)
    return WorkOption(
        number=number,
        id=opening.code,
        destination=quote.start.here.name,
        hops=0,
        cargo_millitons=0,
        passengers=0,
        payment_credits=opening.reward,
        net_credits=duty.net,
        net_per_day_credits=daily,
        onward_millitons=None,
        outlook_per_day_credits=daily,
        arrives_at=quote.arrives,
        slack_seconds=opening.expires - quote.arrives,
        late_chance=0,
        misjump_chance=0,
        offers=[],
        duty=terms_of(duty),
    )


@command("work", topic="Trading", when=DOCKED, example="work")
def list_work(
    context: Context,
    *,
    max_: Annotated[Millitons | None, _MOST] = None,
    passengers: Annotated[int | None, _PASSENGERS] = None,
    risk: Annotated[int, _RISK] = USUAL_RISK_PERCENT,
    all_: Annotated[bool, Flag("say why each other destination is hidden")] = False,
) -> WorkList:
    """Rank the freight and passengers here by what they earn a day.

    Each row is the best load for one destination. Net is the pay less brokerage, fuel,
    food, tapes and berths. Cr/day is for each game day of this voyage and one hop more, with
    the load that a port of that class usually has, and allows for the chance of being late.
    Lots too likely to be late are left out: see --risk.

    For the navy, a privateer or a pirate, the jobs against vessels in this system come first.
    """
    planner = Planner(context.ship, context.now, route_options_of(context, for_tasks=True))
    found, hidden = work.rank_work(
        context.universe, planner, CarriageLimits(max_, risk, passengers)
    )
    jobs = career_jobs.rank_jobs(context.universe, planner)
    options = [_duty_row(number, duty) for number, duty in enumerate(jobs, 1)]
    options += [_row(number, option) for number, option in enumerate(found, len(jobs) + 1)]
    if not context.no_writes:
        rows = ((option.id, str(risk), *option.offers) for option in options)
        listings.remember(context.player.id, "work", rows)
    left_out = [HiddenWork(atlas.system(h.destination_id).name, h.reason, h.lots) for h in hidden]
    contracts = sum(
        offer.kind not in CARRIAGE for offer in offers_for(context.universe, context.ship)
    )
    better = None if options else work.better_port(context.universe, planner)
    return WorkList(
        options=options,
        hidden=left_out,
        hidden_wanted=all_,
        bills_per_day_credits=runway.daily_bills(context.captain),
        contracts=contracts,
        posts_work=posts_carriage(planner.present.here),
        better_port=better.end.name if better else None,
        job_in_hand=(held := job_in_hand(context)),
        no_jobs=None if jobs or held else why_no_jobs(context),
        further_voyages=routine.orders_of(context.captain.id).voyages,
        can_repair=routine.can_repair(context.ship),
        declaration=declared_carriage(Declaration.find(context.captain.id)),
    )


def _work_rows(context: Context) -> Iterator[Suggestion]:
    for number, (destination, *_) in enumerate(listings.listed(context.player.id, "work"), 1):
        yield str(number), destination
    board = offers_for(context.universe, context.ship)
    for system_id, lots in Counter(offer.destination_id for offer in board).items():
        yield atlas.system(system_id).name, f"{plural(lots, 'lot')} on offer"


@worded
class LotsDiverge(Refusal):
    """Those lots go to different systems: {systems}. Take the lots for one."""

    systems: list[str]


def _offers_named(context: Context, typed: str) -> list[Offer]:
    """Return the offers whose codes were typed, or an empty list for a row or a system."""
    board = {o.code: o for o in offers_for(context.universe, context.ship)}
    words = typed.replace(",", " ").split()
    codes = list(dict.fromkeys(word.upper() for word in words))
    if board.keys().isdisjoint(codes):
        # A lot that has gone must not be reported as an unknown system.
        like_codes = all(len(word) == CODE_LENGTH and word.isupper() for word in words)
        if not like_codes or matches(typed, [system.name for system in nearest_first(context)]):
            return []
    if gone := next((code for code in codes if code not in board), None):
        raise NoSuchOffer(quoted(gone))
    if other := next((code for code in codes if board[code].kind not in CARRIAGE), None):
        raise NotCarriage(other)
    systems = sorted({atlas.system(board[code].destination_id).name for code in codes})
    if len(systems) > 1:
        raise LotsDiverge(systems)
    return [board[code] for code in codes]


@worded
class NotCarriage(Refusal):
    """{offer} is not freight or passengers. See its terms with: claim {offer}"""

    offer: str


def _quote_choice(
    context: Context, planner: Planner, choice: str, given_limits: CarriageLimits | None
) -> PlanQuote:
    """Quote the voyage for a row of `work`, a system, or offer codes.

    With no limits given, a row means exactly the load that `work` showed.
    """
    universe, limits = context.universe, given_limits or CarriageLimits()
    if offers := _offers_named(context, choice):
        cargo = sum(offer.millitons for offer in offers)
        room = limits.room(context.ship)
        if cargo > room:
            raise LotsTooBig(cargo, room)
        return work.quote_offers(universe, planner, offers, limits.risk_percent)
    if choice.isascii() and choice.isdecimal():
        choice, risk, *codes = listings.row(context.player.id, "work", int(choice))
        quote = work.quote_listed(universe, planner, codes, int(risk))
        if given_limits is None:
            return quote
    return work.quote_carriage(universe, planner, find_system(context, choice).id, limits)


@command("take", topic="Trading", when=DOCKED, confirm=True, example="take 1")
def take(
    context: Context,
    choice: Annotated[
        str, Text("a row of work, a system, or codes from offers", suggest=_work_rows, label="ROW")
    ],
    *,
    then: Annotated[int | None, _THEN] = None,
    max_: Annotated[Millitons | None, _MOST] = None,
    passengers: Annotated[int | None, _PASSENGERS] = None,
    mail: Annotated[
        str | None, Choice("carry mailbags, from now on", ON_OFF, label="on|off")
    ] = None,
    risk: Annotated[int | None, _RISK] = None,
    no_tape: Annotated[bool, NO_TAPE] = False,
    authority: Annotated[str | None, AUTHORITY] = None,
    ack: Annotated[list[int] | None, ACK] = None,
) -> Proposal[PlanPreview]:
    """Load freight and passengers, or accept a job, and depart.

    A row number takes exactly what work showed. A system's name, or --max, --passengers or
    --risk, takes the best that is on offer now. Codes take exactly those offers, which must share
    a destination. Brokerage is paid at once; the pay comes by mail after delivery.

    With --then, the ship goes on taking the best work by itself. A declaration of carriage limits
    the load for its destination, unless you give limits or codes here. See: help routine set
    """
    route_options = route_options_of(context, no_tape=no_tape, authority=authority, for_tasks=True)
    given_limits = None
    if (max_, risk, passengers) != (None, None, None):
        given_limits = CarriageLimits(
            max_, USUAL_RISK_PERCENT if risk is None else risk, passengers
        )
    if duty := chosen_job(context, choice):
        quote = duty.quote
    else:
        quote = _quote_choice(
            context, Planner(context.ship, context.now, route_options), choice, given_limits
        )
    voyage = propose_voyage(context, with_dead_end(quote), ack)
    captain_id = context.captain.id

    def depart() -> None:
        if mail:
            Mailbox.get_by_id(captain_id).takes_bags = mail == "on"
            if quote.declaration and quote.declaration.takes_bags is not None:
                quote.declaration.takes_bags = mail == "on"
        if duty:
            commissions.accept(context.universe, context.ship, duty.opening)
        voyage.commit()
        if then is not None:
            routine.set_orders(context.universe, captain_id, voyages=then)

    ahead = routine.orders_of(captain_id).voyages if then is None else then
    bags = voyage.result.carries_mail if mail is None else mail == "on"
    result = replace(voyage.result, further_voyages=ahead, carries_mail=bags)
    return Proposal(result, depart, voyage.terms)
