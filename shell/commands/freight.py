"""Finding freight, and taking it."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct

from shell.bridge import Bridge
from shell.commands.names import find_system, nearest_first, system_argument
from shell.commands.preview import ACK, Voyage, propose_voyage
from shell.commands.voyage import AUTHORITY, NO_TAPE, wishes_of
from shell.screen.figures import percent, plural, tonnage
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import DOCKED, Proposal, command
from shell.syntax.kinds import Count, Flag, Suggestion, Text, Tons
from shell.syntax.matching import matches
from shell.syntax.misuse import quoted
from shell.wording.sentences import worded
from sim.advice import work
from sim.advice.work import USUAL_RISK_PERCENT, Declaration, Hindrance
from sim.core.facts import Refusal
from sim.core.units import Credits, Millitons, Seconds
from sim.players import listings
from sim.ships import berth
from sim.trade.commodities import COMMODITIES
from sim.trade.offers import CODE_LENGTH, offers_for
from sim.voyage.planning import Planner
from sim.worlds import atlas

_MOST = Tons("carry no more than this", label="TONS")
_RISK = Count("the highest chance of lateness to accept; by default 2", 0, 99, label="PERCENT")
_HINDRANCES = {
    Hindrance.NO_ROUTE: "out of fuel range",
    Hindrance.DEAD_END: "no fuel to leave again",
    Hindrance.TOO_LATE: "might be late",
    Hindrance.TOO_BIG: "too big",
    Hindrance.UNAFFORDABLE: "too little cash",
    Hindrance.NO_SUPPLIES: "no supplies for the trip",
    Hindrance.UNPROFITABLE: "unprofitable",
}


class WorkOption(Struct, frozen=True):
    number: int
    id: str
    """The destination, which `take` accepts in place of the number."""
    destination: str
    hops: int
    cargo_millitons: Millitons
    payment_credits: Credits
    net_credits: Credits
    net_per_day_credits: Credits
    arrives_at: Seconds
    slack_seconds: Seconds
    late_chance: float
    misjump_chance: float
    offers: list[str]


class HiddenWork(Struct, frozen=True):
    destination: str
    reason: Hindrance
    lots: int


class Work(Result, frozen=True):
    rows_field = "options"
    options: list[WorkOption]
    hidden: list[HiddenWork]
    hidden_wanted: bool

    def show(self, page: Page) -> None:
        columns = (
            Column("#", right=True),
            Column("To"),
            Column("Net Cr", right=True),
            Column("Cr/day", right=True),
            Column("Tons", right=True, folds=True),
            Column("Docks", folds=True),
            Column("Hops", right=True, optional=True),
            Column("Late", right=True, folds=True),
            Column("Misjump", right=True, folds=True),
        )
        rows = [
            (
                str(option.number),
                option.destination,
                f"{option.net_credits:,}",
                f"{option.net_per_day_credits:,}",
                tonnage(option.cargo_millitons),
                page.calendar.moment(option.arrives_at),
                str(option.hops),
                percent(option.late_chance),
                percent(option.misjump_chance),
            )
            for option in self.options
        ]
        if rows:
            page.table(columns, rows)
        else:
            page.say("No freight here is worth taking now. More is posted each game day.")
        if self.hidden and self.hidden_wanted:
            page.blank()
            left_out = ((h.destination, _HINDRANCES[h.reason]) for h in self.hidden)
            page.table((Column("Hidden"), Column("Why", wraps=True)), left_out)
        elif self.hidden:
            counts = Counter(_HINDRANCES[hidden.reason] for hidden in self.hidden)
            reasons = ", ".join(f"{count} {reason}" for reason, count in counts.most_common())
            page.say(f"{len(self.hidden)} hidden: {reasons} (work --all).")
        page.next(f"take {self.options[0].number}" if rows else "systems, then go SYSTEM")


@command("work", topic="Trading", when=DOCKED, example="work")
def list_work(
    bridge: Bridge,
    *,
    max_: Annotated[Millitons | None, _MOST] = None,
    risk: Annotated[int, _RISK] = USUAL_RISK_PERCENT,
    all_: Annotated[bool, Flag("say why each other destination is hidden")] = False,
) -> Work:
    """Rank the freight here by what it earns a day.

    Each row is the best load for one destination. Net is the pay less brokerage, fuel,
    food, tapes and berths. Cr/day is for each game day of the voyage, allowing for the
    chance of being late. Lots too likely to be late are left out: see --risk.
    """
    planner = Planner(bridge.ship, bridge.now, wishes_of(bridge, for_tasks=True))
    quotes, hidden = work.survey(bridge.universe, planner, Declaration(max_, risk))
    options = [
        WorkOption(
            number=number,
            id=(name := quote.end.here.name),
            destination=name,
            hops=quote.hops,
            cargo_millitons=sum(offer.millitons for offer in quote.offers),
            payment_credits=quote.payment,
            net_credits=quote.net,
            net_per_day_credits=work.net_per_day(quote, bridge.now),
            arrives_at=quote.arrives,
            slack_seconds=min(offer.deadline for offer in quote.offers) - quote.arrives,
            late_chance=quote.late_chance(quote.deadline),
            misjump_chance=quote.misjump_chance,
            offers=[offer.code for offer in quote.offers],
        )
        for number, quote in enumerate(quotes, 1)
    ]
    if not bridge.leaves_no_trace:
        rows = ((option.destination, str(risk), *option.offers) for option in options)
        listings.remember(bridge.player.id, "work", rows)
    left_out = [
        HiddenWork(atlas.system(h.destination_id).name, h.hindrance, h.lots) for h in hidden
    ]
    return Work(options, left_out, all_)


def _work_rows(bridge: Bridge) -> Iterator[Suggestion]:
    for number, (destination, *_) in enumerate(listings.listed(bridge.player.id, "work"), 1):
        yield str(number), destination
    board = offers_for(bridge.universe, bridge.ship)
    for system_id, lots in Counter(offer.destination_id for offer in board).items():
        yield atlas.system(system_id).name, f"{plural(lots, 'lot')} on offer"


@worded
class NoSuchOffer(Refusal):
    """No lot {typed} is on offer here now. See: offers"""

    typed: str


@worded
class LotsDiverge(Refusal):
    """Those lots go to different systems: {systems}. Take the lots for one."""

    systems: list[str]


@worded
class LotsTooBig(Refusal):
    """That comes to {cargo_millitons}, and there is room for {room_millitons}. Take less."""

    cargo_millitons: Millitons
    room_millitons: Millitons


@worded
class LotsTooLate(Refusal):
    """That freight is over {risk_percent}% likely to be late. To allow more, raise --risk."""

    risk_percent: int


def _codes_named(bridge: Bridge, typed: str, declaration: Declaration) -> list[str]:
    """The offers' codes, checked, or none if what was typed is a row or a system."""
    board = {o.code: o for o in offers_for(bridge.universe, bridge.ship)}
    words = typed.replace(",", " ").split()
    codes = list(dict.fromkeys(word.upper() for word in words))
    if board.keys().isdisjoint(codes):
        # A lot that has gone must not be reported as an unknown system.
        like_codes = all(len(word) == CODE_LENGTH and word.isupper() for word in words)
        if not like_codes or matches(typed, [system.name for system in nearest_first(bridge)]):
            return []
    if gone := next((code for code in codes if code not in board), None):
        raise NoSuchOffer(quoted(gone))
    systems = sorted({atlas.system(board[code].destination_id).name for code in codes})
    if len(systems) > 1:
        raise LotsDiverge(systems)
    cargo, room = sum(board[code].millitons for code in codes), declaration.room(bridge.ship)
    if cargo > room:
        raise LotsTooBig(cargo, room)
    return codes


@command("take", topic="Trading", when=DOCKED, asks=True, example="take 1")
def take(
    bridge: Bridge,
    choice: Annotated[
        str, Text("a row of work, a system, or codes from offers", suggest=_work_rows, label="ROW")
    ],
    *,
    max_: Annotated[Millitons | None, _MOST] = None,
    risk: Annotated[int | None, _RISK] = None,
    no_tape: Annotated[bool, NO_TAPE] = False,
    authority: Annotated[str | None, AUTHORITY] = None,
    ack: Annotated[list[int] | None, ACK] = None,
) -> Proposal[Voyage]:
    """Load freight and depart with it.

    A row number takes exactly the lots that work showed. A system's name, or --max or
    --risk, takes the best lots that are on offer now. Codes take exactly those lots, which
    must share a destination. Brokerage is paid at once; the pay comes by mail after delivery.
    """
    wishes = wishes_of(bridge, no_tape=no_tape, authority=authority, for_tasks=True)
    universe, planner = bridge.universe, Planner(bridge.ship, bridge.now, wishes)
    declaration = Declaration(max_, USUAL_RISK_PERCENT if risk is None else risk)
    if codes := _codes_named(bridge, choice, declaration):
        try:
            quote = work.quote_listed(universe, planner, codes, declaration)
        except listings.Stale:  # they are open and they fit, so only the risk is left
            raise LotsTooLate(declaration.risk_percent) from None
        return propose_voyage(bridge, quote, ack)
    if choice.isascii() and choice.isdecimal():
        choice, listed_risk, *codes = listings.row(bridge.player.id, "work", int(choice))
        quote = work.quote_listed(universe, planner, codes, Declaration(None, int(listed_risk)))
        if max_ is None and risk is None:
            return propose_voyage(bridge, quote, ack)
    destination = find_system(bridge, choice)
    return propose_voyage(
        bridge, work.quote_carriage(universe, planner, destination.id, declaration), ack
    )


class OfferRow(Struct, frozen=True):
    id: str
    destination: str
    hops: int
    commodity: str
    cargo_millitons: Millitons
    payment_credits: Credits
    brokerage_credits: Credits
    penalty_credits: Credits
    liability_credits: Credits
    closes_at: Seconds
    deadline_at: Seconds


class Offers(Result, frozen=True):
    rows_field = "offers"
    origin: str
    offers: list[OfferRow]

    def show(self, page: Page) -> None:
        if not self.offers:
            page.say(f"There is no such freight on offer at {self.origin}.")
            return
        columns = (
            Column("Offer"),
            Column("Tons", right=True),
            Column("Pays Cr", right=True),
            Column("Deliver by", folds=True),
            Column("Broker", right=True, folds=True),
            Column("Default", right=True, folds=True),
            Column("Closes", optional=True),
            Column("Goods", optional=True),
        )
        for destination in dict.fromkeys(offer.destination for offer in self.offers):
            lots = [offer for offer in self.offers if offer.destination == destination]
            page.blank()
            page.heading(f"{self.origin} to {destination}, {plural(lots[0].hops, 'hop')}")
            page.table(columns, (self._cells(page, offer) for offer in lots))
        page.say("Freight needs no collateral, has no grace, and must be delivered whole.")

    @staticmethod
    def _cells(page: Page, offer: OfferRow) -> tuple[str, ...]:
        return (
            offer.id,
            tonnage(offer.cargo_millitons),
            f"{offer.payment_credits:,}",
            page.calendar.moment(offer.deadline_at),
            f"{offer.brokerage_credits:,}",
            f"{offer.penalty_credits + offer.liability_credits:,}",
            page.calendar.moment(offer.closes_at),
            COMMODITIES[offer.commodity].name,
        )


@command("offers", topic="Trading", when=DOCKED, example="offers Barnard's Star")
def offers(
    bridge: Bridge,
    destination: Annotated[str | None, system_argument("by default, all of them")] = None,
) -> Offers:
    """List each lot of freight on offer here, with its terms.

    Broker is the fee for loading a lot. Default is the most that missing its deadline
    can cost: the penalty, and liability for the goods. Give take the codes of the lots you want.
    """
    here = berth.docked_at(bridge.ship)
    wanted = None if destination is None else find_system(bridge, destination).id
    rows = [
        OfferRow(
            id=offer.code,
            destination=atlas.system(offer.destination_id).name,
            hops=offer.hops,
            commodity=offer.commodity,
            cargo_millitons=offer.millitons,
            payment_credits=offer.payment,
            brokerage_credits=offer.brokerage,
            penalty_credits=offer.penalty,
            liability_credits=offer.liability,
            closes_at=offer.closes,
            deadline_at=offer.deadline,
        )
        for offer in offers_for(bridge.universe, bridge.ship)
        if wanted in (None, offer.destination_id)
    ]
    return Offers(here.name, sorted(rows, key=lambda row: (row.hops, row.destination)))
