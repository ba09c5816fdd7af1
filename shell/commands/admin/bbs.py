"""Commands to enrol and manage BBSes, which the game calls boards.

The operator has them all. A league's coordinator has some, for that league's boards only.
"""

import re
from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct

from models.boards import Board, Coordinator, all_boards, all_coordinators, users_of
from models.polities import League, Polity
from shell.context import Context
from shell.screen.figures import plural
from shell.screen.page import Column, Page, Style
from shell.screen.result import Change, Result
from shell.syntax.declaration import (
    ALWAYS,
    Proposal,
    RunAgain,
    coordinator_command,
    operator_command,
)
from shell.syntax.kinds import ArgumentKind, Count, Suggestion, Text, Unreadable, Word
from shell.syntax.matching import UnknownName, near_misses
from shell.syntax.misuse import quoted
from shell.wording.sentences import worded
from sim.core.facts import Refusal
from sim.core.names import clean_name
from sim.players import bbs
from sim.polities import founding
from sim.worlds.polities import NEUTRAL
from sim.worlds.sites import Site

MOST_LEAGUE_BOARDS = 50
EXAMPLE_KEYS = [f"SHA256:{letter * 42}A" for letter in "DSN"]
_ENROL = "board add EMBER {} {} Ember Station".format(*EXAMPLE_KEYS)
TOPIC = "Operating"


@worded
class LeagueFull(Refusal):
    """A league has at most {most} boards."""

    most: int


@worded
class NothingToSet(Refusal):
    """That would change nothing. Give at least one of: {options}"""

    options: list[str]


class Fingerprint(ArgumentKind):
    name = "fingerprint"

    def read(self, text: str) -> str:
        if not (found := re.fullmatch(r"(?i:SHA256:)?([A-Za-z0-9+/]{43})=?", text)):
            raise Unreadable("a key's SHA256:... fingerprint, as ssh-keygen -l prints it")
        return f"SHA256:{found[1]}"


TRADE = Count("its leaning from trade, 0, to combat, 100", 0, founding.MOST_ORIENTATION)
ORDER = Count("its leaning from chaos, 0, to order, 100", 0, founding.MOST_ORIENTATION)


def _league_id(context: Context) -> int | None:
    """Return the id of the league that the caller coordinates, or None for the operator."""
    return Coordinator.get_by_id(context.bbs_login.tag).league_id if context.bbs_login else None


def _managed_boards(context: Context) -> list[Board]:
    """Return every board for the operator, or their league's boards for a coordinator."""
    league_id = _league_id(context)
    return [each for each in all_boards() if league_id in (None, bbs.league_of(each))]


def _tags(context: Context) -> Iterator[Suggestion]:
    return ((each.id, Polity.get_by_id(each.polity_id).board) for each in _managed_boards(context))


_BOARD = Word("the board's tag", suggest=_tags, label="TAG")
NEW_TAG = Word("from 2 to 8 letters or digits")
_DOOR_KEY, _SYSOP_KEY = Fingerprint("the door's key"), Fingerprint("the sysop's key")
_POLITY = Word("its polity's name; by default, the board's", label="NAME")


def _find_board(context: Context, typed: str) -> Board:
    """Find a board by its tag. Another league's board is refused as if it did not exist."""
    by_tag = {each.id: each for each in _managed_boards(context)}
    if (board := by_tag.get(typed.strip("[]").upper())) is None:
        raise UnknownName("board", quoted(typed), near_misses(typed, by_tag))
    return board


def find_coordinator(typed: str) -> Coordinator:
    if (found := Coordinator.find(typed.upper())) is None:
        tags = [each.id for each in all_coordinators()]
        raise UnknownName("league", quoted(typed), near_misses(typed, tags))
    return found


class BoardRow(Struct, frozen=True):
    tag: str
    name: str
    polity: str
    league: str | None
    players: int
    nodes: int
    disabled: str | None
    """Why the board is disabled and by whom, or None if it is enabled."""
    door_key: str
    sysop_key: str


def board_row(board: Board) -> BoardRow:
    polity = Polity.get_by_id(board.polity_id)
    return BoardRow(
        tag=board.id,
        name=polity.board,
        polity=polity.name,
        league=None if polity.league_id is None else League.get_by_id(polity.league_id).name,
        players=len(users_of(board.id)),
        nodes=board.nodes,
        disabled=board.disabled_by and f"{board.disabled_why} ({board.disabled_by})",
        door_key=board.door_key,
        sysop_key=board.sysop_key,
    )


class Boards(Result, frozen=True):
    rows_field = "boards"
    boards: list[BoardRow]

    def show(self, page: Page) -> None:
        if not self.boards:
            return page.say("No board is enrolled.")
        columns = (
            Column("Tag"),
            Column("Board", wraps=True),
            Column("Players", right=True),
            Column("Polity", folds=True),
            Column("", folds=True),
        )
        return page.table(columns, map(self._cells, self.boards))

    @staticmethod
    def _cells(row: BoardRow) -> tuple[str, ...]:
        polity = f"{row.polity} ({row.league})" if row.league else row.polity
        state = f"Disabled: {row.disabled}" if row.disabled else ""
        return row.tag, row.name, f"{row.players:,}", polity, state


@operator_command("boards", topic=TOPIC, when=ALWAYS, example="boards")
@coordinator_command("boards", topic=TOPIC, when=ALWAYS, example="boards")
def list_boards(context: Context) -> Boards:
    """List the enrolled boards."""
    return Boards([board_row(each) for each in _managed_boards(context)])


class Enrolment(Result, frozen=True):
    tag: str
    name: str
    polity: str
    league: str | None
    capital: str
    members: list[str]
    trade_combat: int
    chaos_order: int
    distance_pc: float
    """The distance from Sol to the capital, in parsecs."""

    def show(self, page: Page) -> None:
        page.field("Board", f"[{self.tag}] {self.name}", 9)
        page.field("Polity", f"{self.polity} ({self.league})" if self.league else self.polity, 9)
        page.field("Capital", f"{self.capital}, {self.distance_pc:.1f} pc from Sol", 9)
        page.items("Members", self.members, 9)
        page.field("Leanings", f"combat {self.trade_combat}, order {self.chaos_order}", 9)
        page.say("A polity, once founded, cannot be removed.")

    def done(self, page: Page) -> None:
        page.say(f"{self.name} is enrolled as [{self.tag}], and its door can open.", Style.GOOD)
        page.say(f"Its callers begin at {self.capital}, the capital of {self.polity}.")


def _enrol(
    context: Context,
    tag: str,
    name: str,
    *,
    door_key: str,
    sysop_key: str,
    polity: str | None,
    trade: int,
    order: int,
    league_id: int | None,
    site: Site | None,
) -> Proposal[Enrolment] | RunAgain[Enrolment]:
    """Propose enrolling a board and founding its polity.

    If there is no free site for the polity yet, search for one on a snapshot and run again.
    """
    universe, tag, name = context.universe, bbs.clean_tag(tag), clean_name(name)
    if Board.find(tag):
        raise bbs.TagTaken(tag)
    bbs.check_keys(door_key, sysop_key)
    if league_id is not None and len(members_of(league_id)) >= MOST_LEAGUE_BOARDS:
        raise LeagueFull(MOST_LEAGUE_BOARDS)
    terms = founding.draw_up(
        universe,
        site,
        name=polity or name,
        board=name,
        league_id=league_id,
        trade_combat=trade,
        chaos_order=order,
    )
    if terms is None:
        return RunAgain({}, snapshot_reads={"_site": founding.search_for(universe, league_id)})
    league = None if league_id is None else League.get_by_id(league_id).name
    result = Enrolment(
        tag=tag,
        name=name,
        polity=terms.name,
        league=league,
        capital=terms.capital,
        members=terms.members,
        trade_combat=trade,
        chaos_order=order,
        distance_pc=round(terms.parsecs_from_sol, 2),
    )
    by = bbs.actor(context.bbs_login)

    def commit() -> None:
        founded = founding.found(universe, terms)
        bbs.enrol(universe, by, tag, polity=founded, door_key=door_key, sysop_key=sysop_key)

    return Proposal(result, commit)


def members_of(league_id: int) -> list[str]:
    """Return the tags of a league's boards."""
    return [each.id for each in all_boards() if bbs.league_of(each) == league_id]


@operator_command("board add", topic=TOPIC, when=ALWAYS, confirm=True, example=_ENROL)
def add_board(
    context: Context,
    tag: Annotated[str, NEW_TAG],
    door_key: Annotated[str, _DOOR_KEY],
    sysop_key: Annotated[str, _SYSOP_KEY],
    name: Annotated[str, Text("the board's name")],
    *,
    polity: Annotated[str | None, _POLITY] = None,
    trade: Annotated[int, TRADE] = NEUTRAL,
    order: Annotated[int, ORDER] = NEUTRAL,
    league: Annotated[str | None, Word("the league that it joins, for good", label="TAG")] = None,
    _site: Site | None = None,
) -> Proposal[Enrolment] | RunAgain[Enrolment]:
    """Enrol a BBS, and found its home polity.

    `cepheus door setup` prints this line for its sysop to send you.
    """
    league_id = None if league is None else find_coordinator(league).league_id
    return _enrol(
        context,
        tag,
        name,
        door_key=door_key,
        sysop_key=sysop_key,
        polity=polity,
        trade=trade,
        order=order,
        league_id=league_id,
        site=_site,
    )


@coordinator_command("board add", topic=TOPIC, when=ALWAYS, confirm=True, example=_ENROL)
def add_member(
    context: Context,
    tag: Annotated[str, NEW_TAG],
    door_key: Annotated[str, _DOOR_KEY],
    sysop_key: Annotated[str, _SYSOP_KEY],
    name: Annotated[str, Text("the board's name")],
    *,
    polity: Annotated[str | None, _POLITY] = None,
    trade: Annotated[int, TRADE] = NEUTRAL,
    order: Annotated[int, ORDER] = NEUTRAL,
    _site: Site | None = None,
) -> Proposal[Enrolment] | RunAgain[Enrolment]:
    """Enrol a new BBS in your league for good, and found its home polity.

    `cepheus door setup` prints this line for its sysop to send you.
    """
    return _enrol(
        context,
        tag,
        name,
        door_key=door_key,
        sysop_key=sysop_key,
        polity=polity,
        trade=trade,
        order=order,
        league_id=_league_id(context),
        site=_site,
    )


class Switched(Change, frozen=True):
    tag: str
    enabled: bool

    def describe(self, page: Page, will: str) -> None:
        state = "be let in again" if self.enabled else "be shut out"
        page.say(f"The callers and sysop of {self.tag} {will} {state}.")


_DISABLE = "board disable EMBER Its key was stolen"


@operator_command("board disable", topic=TOPIC, when=ALWAYS, example=_DISABLE)
@coordinator_command("board disable", topic=TOPIC, when=ALWAYS, example=_DISABLE)
def disable_board(
    context: Context,
    tag: Annotated[str, _BOARD],
    reason: Annotated[str, Text("what its callers are told")] = "",
) -> Proposal[Switched]:
    """End a board's sessions, and refuse new ones.

    Its polity and its captains carry on.
    """
    board, by = _find_board(context, tag), bbs.actor(context.bbs_login)
    bbs.check_disabling(by, board, reason)
    result = Switched(board.id, enabled=False)
    return Proposal(result, lambda: bbs.disable(context.universe, by, board, reason))


@operator_command("board enable", topic=TOPIC, when=ALWAYS, example="board enable EMBER")
@coordinator_command("board enable", topic=TOPIC, when=ALWAYS, example="board enable EMBER")
def enable_board(context: Context, tag: Annotated[str, _BOARD]) -> Proposal[Switched]:
    """Let a disabled board in again."""
    board, by = _find_board(context, tag), bbs.actor(context.bbs_login)
    bbs.check_enabling(by, board)
    result = Switched(board.id, enabled=True)
    return Proposal(result, lambda: bbs.enable(context.universe, by, board))


class BoardSet(Change, frozen=True):
    tag: str
    door_key: str
    sysop_key: str
    nodes: int

    def describe(self, page: Page, will: str) -> None:
        page.say(f"{self.tag} {will} take {plural(self.nodes, 'caller')} at once, with these keys:")
        page.field("Door", self.door_key)
        page.field("Sysop", self.sysop_key)


def set_board(
    context: Context, board: Board, door_key: str | None, sysop_key: str | None, nodes: int | None
) -> Proposal[BoardSet]:
    """Propose new keys or a new limit on callers for a board. None keeps the present value."""
    door_key = door_key or board.door_key
    sysop_key = sysop_key or board.sysop_key
    nodes = nodes or board.nodes
    bbs.check_keys(door_key, sysop_key)
    by = bbs.actor(context.bbs_login)
    return Proposal(
        BoardSet(board.id, door_key, sysop_key, nodes),
        lambda: bbs.change(
            context.universe, by, board, door_key=door_key, sysop_key=sysop_key, nodes=nodes
        ),
    )


@operator_command("board set", topic=TOPIC, when=ALWAYS, example="board set EMBER --nodes 40")
def change_board(
    context: Context,
    tag: Annotated[str, _BOARD],
    *,
    door_key: Annotated[str | None, _DOOR_KEY] = None,
    sysop_key: Annotated[str | None, _SYSOP_KEY] = None,
    nodes: Annotated[int | None, Count("how many may play at once", 1, bbs.MOST_NODES)] = None,
) -> Proposal[BoardSet]:
    """Replace a board's keys, or change how many callers it may bring.

    Sessions that used a replaced key are ended.
    """
    if not (door_key or sysop_key or nodes):
        raise NothingToSet(["--door-key", "--sysop-key", "--nodes"])
    return set_board(context, _find_board(context, tag), door_key, sysop_key, nodes)
