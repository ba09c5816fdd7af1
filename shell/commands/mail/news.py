"""Commands to read the news and the standings, use the radio, and see scheduled traffic."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Annotated

from msgspec import Struct

from models.damage import DAMAGE
from models.mail import Transmission, receptions_of
from shell.arguments.rows import remember_rows
from shell.arguments.systems import find_system, system_option
from shell.commands.mail.mail import origin_name
from shell.context import Context
from shell.screen.figures import game_time, megacredits, span
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import ListPart, Proposal, command, in_parts
from shell.syntax.kinds import Choice, Text, Unpaged, Unreadable
from shell.wording.sentences import message_text
from sim.core.units import DAY, MINUTE, Credits, Seconds
from sim.flight_plans import radio
from sim.mail.background import MailKind
from sim.mail.envelopes import Party, Role
from sim.news import standings
from sim.news.reader import NewsItem, Reader
from sim.traffic import services
from sim.worlds import atlas

PAGE, MOST_LISTED = 12, 200
_SECTIONS = {
    "events": "what captains have really done",
    "stories": "the worlds' own news",
    "offers": "contracts posted within two hops",
    "sailings": "carriers posted within one",
}
_KINDS = {
    "stories": (MailKind.NEWS, MailKind.NOTICE),
    "offers": (MailKind.OFFER,),
    "sailings": (MailKind.TRAFFIC,),
}


def _age(seconds: Seconds) -> str:
    if seconds < MINUTE:
        return "new"
    return f"{seconds // DAY}d" if seconds >= DAY else span(seconds).split()[0]


class NewsRow(Struct, frozen=True):
    number: int
    id: str
    kind: str
    origin: str
    event_at: Seconds
    dispatched_at: Seconds
    real: bool
    """Whether this reports a real event in play, and is not generated background news."""
    text: str


class News(Result, frozen=True):
    rows_field = "items"
    items: list[NewsRow]
    more: bool
    """Whether there were more items than even --all lists."""

    def cut_short(self) -> str | None:
        if not self.more:
            return None
        return f"News stops at {MOST_LISTED} items. For others, name a section or add --from."

    def show(self, page: Page) -> None:
        if not self.items:
            return page.say("No such news has reached you.")
        for row in self.items:
            age = page.calendar.now - row.dispatched_at
            lead = f"{row.origin}, {f'{_age(age)} ago' if age >= MINUTE else 'just now'}"
            page.bullet(f"{row.number:>2}{'*' if row.real else ' '}", f"{lead}: {row.text}")
        if warning := self.cut_short():
            page.say(warning)
        oldest = min(self.items, key=lambda row: row.dispatched_at)
        return page.next(f"trace {oldest.number}, for how it came")


@command("news", topic="Mail", example="news")
def news(
    context: Context,
    section: Annotated[str | None, Choice("by default, the front page", _SECTIONS)] = None,
    *,
    from_: Annotated[str | None, system_option("one system's")] = None,
    all_: Annotated[bool, Unpaged(f"up to {MOST_LISTED} items")] = False,
) -> News:
    """Read the news that has reached you.

    The front page has what captains have done, marked *, and then the latest word from each
    system. The age of each shows how far behind you are.
    """
    reader = Reader(context.universe, context.captain.id)
    most = MOST_LISTED + 1 if all_ else PAGE
    origin_id = None if from_ is None else find_system(context, from_).id
    items: list[NewsItem]
    if section is None:
        items = reader.front_page(most, origin_id)
    elif section == "events":
        items = list(islice(reader.events(origin_id), most))
    else:
        items = list(islice(reader.background(_KINDS[section], origin_id), most))
    more, items = len(items) > MOST_LISTED, items[:MOST_LISTED]
    remember_rows(context, "news", (item.code for item in items))
    return News(
        [
            NewsRow(
                number=number,
                id=item.code,
                kind=item.kind,
                origin=origin_name(context, item.origin_id) or "",
                event_at=item.event_at,
                dispatched_at=item.dispatched,
                real=item.letter is not None,
                text=message_text(item.kind, item.body),
            )
            for number, item in enumerate(items, 1)
        ],
        more,
    )


class StandingRow(Struct, frozen=True):
    rank: int
    player: str
    ship_name: str
    net_worth_credits: Credits
    discoveries: int
    system: str
    filed_at: Seconds


class Standings(Result, frozen=True):
    rows_field = "standings"
    standings: list[StandingRow]

    def show(self, page: Page) -> None:
        self.show_rows(page)
        page.say("Net worth and discoveries, as last heard here.")

    def show_rows(self, page: Page) -> None:
        columns = (
            Column("#", right=True),
            Column("Player", wraps=True),
            Column("MCr", right=True),
            Column("Found", right=True),
            Column("Age", right=True),
            Column("Filed at", optional=True),
            Column("Ship", optional=True),
        )
        rows = (
            (
                str(s.rank),
                s.player,
                megacredits(s.net_worth_credits),
                str(s.discoveries),
                _age(page.calendar.now - s.filed_at),
                s.system,
                s.ship_name,
            )
            for s in self.standings
        )
        page.table(columns, rows)


@command("standings", topic="Mail", example="standings")
def show_standings(
    context: Context, *, all_: Annotated[bool, Unpaged("everyone, not the first 20")] = False
) -> ListPart[Standings]:
    """Rank the captains, as last heard here.

    Each files a return about once a game month, which travels as news does. One not heard from
    in 180 days drops off.
    """
    rankings = standings.as_heard_by(context.captain.id, context.now, 10**9 if all_ else 20)

    def read(some: Sequence[standings.Ranking]) -> Standings:
        rows = []
        for ranking in some:
            with suppress(*DAMAGE):
                rows.append(_standing_row(context, ranking))
        return Standings(rows)

    return in_parts(rankings, read, uses_caches=True)


def _standing_row(context: Context, ranking: standings.Ranking) -> StandingRow:
    filed = ranking.filing
    return StandingRow(
        rank=ranking.rank,
        player=Party(Role.CAPTAIN, filed.captain_id).name,
        ship_name=filed.ship_name,
        net_worth_credits=filed.worth,
        discoveries=filed.discoveries,
        system=origin_name(context, filed.origin_id) or "",
        filed_at=filed.dispatched,
    )


class Heard(Struct, frozen=True):
    player: str
    ship_name: str
    system: str
    sent_at: Seconds
    heard_at: Seconds
    text: str


class RadioLog(Result, frozen=True):
    rows_field = "transmissions"
    transmissions: list[Heard]

    def show(self, page: Page) -> None:
        if not self.transmissions:
            page.say("You have heard nothing this game week. To call: radio send TEXT")
        for each in self.transmissions:
            delay = each.heard_at - each.sent_at
            lag = f", {span(delay)} away" if delay > 0 else ""
            page.heading(f"{each.player} ({each.ship_name}), {game_time(each.heard_at)}{lag}")
            page.bullet(" ", each.text)


@command("radio", topic="Mail", example="radio")
def radio_log(context: Context) -> RadioLog:
    """Show the last 20 transmissions that you heard."""
    rows = []
    for transmission_id, time in reversed(receptions_of(context.captain.id, 20)):
        sent = Transmission.get_by_id(transmission_id)
        rows.append(
            Heard(
                player=Party(Role.CAPTAIN, sent.captain_id).name,
                ship_name=sent.ship_name,
                system=atlas.system(sent.system_id).name,
                sent_at=sent.time,
                heard_at=time,
                text=sent.text,
            )
        )
    return RadioLog(rows)


class _RadioText(Text):
    def read(self, text: str) -> str:
        if not 0 < len(text.strip()) <= radio.LONGEST_TEXT:
            raise Unreadable(f"from 1 to {radio.LONGEST_TEXT} characters")
        return text


class Transmitted(Result, frozen=True):
    def show(self, page: Page) -> None:
        page.say("Every ship in this system would hear that.")

    def done(self, page: Page) -> None:
        page.say("Sent.")


@command("radio send", topic="Mail", example="radio send Anyone bound for Ross 154?")
def radio_send(
    context: Context, text: Annotated[str, _RadioText("what to say")]
) -> Proposal[Transmitted]:
    """Call every ship in this system.

    It is free and open, and travels at the speed of light: about eight game minutes for each AU.
    """
    radio.check(context.ship, context.now)
    return Proposal(Transmitted(), lambda: radio.transmit(context.universe, context.ship, text))


class TrafficRow(Struct, frozen=True):
    vessel: str
    inbound: bool
    system: str
    edge_at: Seconds
    """The time at which an inbound vessel emerges from Jump, or an outbound one Jumps."""
    place: str


class Traffic(Result, frozen=True):
    rows_field = "vessels"
    vessels: list[TrafficRow]

    def show(self, page: Page) -> None:
        if not self.vessels:
            return page.say("No scheduled vessel is in sight. See: services")
        columns = Column("Vessel"), Column("Route", wraps=True), Column("Near", folds=True)
        rows = (
            (v.vessel, f"{'from' if v.inbound else 'for'} {v.system}", v.place)
            for v in self.vessels
        )
        return page.table(columns, rows)


@command("traffic", topic="Flying", example="traffic")
def traffic(context: Context) -> Traffic:
    """List the scheduled vessels within a game hour of arriving or leaving."""
    here = context.ship.system_id
    seen = sorted(services.in_sight(context.universe, here), key=lambda s: s.edge) if here else []
    return Traffic(
        [
            TrafficRow(s.vessel, s.inbound, origin_name(context, s.other_id) or "", s.edge, s.place)
            for s in seen
        ]
    )
