"""The polities and leagues that a captain has heard of."""

from collections.abc import Iterator
from itertools import groupby
from typing import Annotated

from msgspec import Struct

from models.polities import Polity
from shell.context import Context
from shell.screen.figures import plural, words
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import IN_COMMAND, REGISTERED, command
from shell.syntax.kinds import Suggestion, Text
from shell.syntax.matching import choose
from shell.views.systems import Origin, SystemRow, system_row, system_table
from sim.charting import known
from sim.charting.affiliations import Affiliations
from sim.estate.starters import outlook_of
from sim.worlds import atlas
from sim.worlds.polities import Authority, home_polity


class PolityRow(Struct, frozen=True):
    name: str
    league: str | None
    title: str
    """The polity's name and league together, as charts show them."""
    board: str | None
    home: bool
    capital: str | None
    """The name of the capital, or None until its chart reaches the captain."""
    systems: int
    """How many systems are known to be members."""
    trade_combat: int
    chaos_order: int
    outlook: str


def _heard_of(context: Context) -> list[Authority]:
    """Return the polities that the player knows of, home first. With no captain, only home."""
    if context.situation in IN_COMMAND:
        return Affiliations(context.captain.id, context.now).all()
    return [home_polity(context.player.home_polity_id)]


def _row(context: Context, polity: Authority) -> PolityRow:
    charted = polity.capital_id in polity.members
    return PolityRow(
        name=polity.name,
        league=polity.league,
        title=polity.title,
        board=polity.board,
        home=polity.id == (context.player.home_polity_id or 0),
        capital=atlas.system(polity.capital_id).name if charted else None,
        systems=len(polity.members),
        trade_combat=polity.trade_combat,
        chaos_order=polity.chaos_order,
        outlook=outlook_of(polity),
    )


class Polities(Result, frozen=True):
    rows_field = "polities"
    polities: list[PolityRow]

    def show(self, page: Page) -> None:
        columns = (
            Column("Polity"),
            Column("Capital", folds=True),
            Column("Combat", right=True, folds=True),
            Column("Order", right=True, folds=True),
            Column("Systems", right=True, optional=True),
            Column("BBS", folds=True),
        )
        rows = (
            (
                f"{p.title}, home" if p.home else p.title,
                p.capital or "?",
                str(p.trade_combat),
                str(p.chaos_order),
                str(p.systems),
                p.board or "",
            )
            for p in self.polities
        )
        page.table(columns, rows)


@command("polities", topic="Frontier", when=REGISTERED, example="polities")
def polities(context: Context) -> Polities:
    """List the polities that you have heard of.

    Each BBS has one of its own, far from Sol. You learn of it when a public chart of one of its
    systems reaches you by mail. Combat and Order are its two orientations, from 0 to 100: low
    numbers lean to trade and to chaos. For one in full, see: polity
    """
    return Polities([_row(context, polity) for polity in _heard_of(context)])


class PolityDossier(Result, frozen=True):
    rows_field = "members"
    polity: PolityRow
    members: list[SystemRow]
    """The known member systems, nearest first. It is empty until the player has a captain."""
    route: list[str]
    """The contact route, from the first system outside the polity to Sol. Empty unless home."""

    def show(self, page: Page) -> None:
        p = self.polity
        page.heading(f"{p.title}: your home" if p.home else p.title)
        if p.board:
            page.field("BBS", p.board, 8)
        page.field("Capital", p.capital or "not on any chart that has reached you", 8)
        leanings = f"Trade-Combat {p.trade_combat}, Chaos-Order {p.chaos_order}"
        page.field("Outlook", f"{', '.join(words(p.outlook).split())}: {leanings}", 8)
        if self.route:
            *stops, _ = self.route
            page.field("To Sol", f"past {plural(len(stops), 'system')}: {', '.join(stops)}", 8)
        if self.members:
            page.blank()
            system_table(page, self.members)


def _suggest(context: Context) -> Iterator[Suggestion]:
    return ((polity.name, polity.board or "") for polity in _heard_of(context))


@command("polity", topic="Frontier", when=REGISTERED, example="polity Federation")
def polity(
    context: Context,
    name: Annotated[str | None, Text("by default, your home", suggest=_suggest)] = None,
) -> PolityDossier:
    """Describe a polity, and list its systems.

    Its outlook decides which three commands it offers to new captains. Chaos-Order and each
    world's own Law decide how well its space is policed. A new order from the capital takes effect
    in each member as the mail brings it, and you see the latest that has reached you.
    """
    heard_of = _heard_of(context)
    # Names that differ only in punctuation are matched alike, so one typed exactly comes first.
    named = {each.name: each for each in heard_of}
    titles = {each.title: each for each in heard_of}
    found = heard_of[0] if name is None else (titles | named).get(name)
    found = found or choose("polity", name or "", named)
    row, members = _row(context, found), []
    if context.situation in IN_COMMAND:
        heard = Affiliations(context.captain.id, context.now)
        entries = (known.entry_for(context.captain.id, id, context.now) for id in found.members)
        members = [system_row(Origin.of(context.ship), heard, entry) for entry in entries]
        members.sort(key=lambda member: member.distance_pc)
    route = Polity.get_by_id(found.id).route if row.home and found.id else ()
    return PolityDossier(row, members, [atlas.system(id).name for id in route])


class LeagueRow(Struct, frozen=True):
    name: str
    polities: list[str]


class Leagues(Result, frozen=True):
    rows_field = "leagues"
    leagues: list[LeagueRow]

    def show(self, page: Page) -> None:
        if not self.leagues:
            return page.say("No polity that you have heard of is in a league.")
        columns = Column("League", wraps=True), Column("Polities", wraps=True)
        return page.table(columns, ((row.name, ", ".join(row.polities)) for row in self.leagues))


@command("leagues", topic="Frontier", when=REGISTERED, example="leagues")
def leagues(context: Context) -> Leagues:
    """List the leagues that you have heard of.

    A league is a group of BBSs, whose polities are founded as near one another as there is room.
    It may have members whose charts have not reached you.
    """
    pairs = sorted((each.league, each.name) for each in _heard_of(context) if each.league)
    grouped = groupby(pairs, key=lambda pair: pair[0])
    return Leagues([LeagueRow(league, [name for _, name in own]) for league, own in grouped])
