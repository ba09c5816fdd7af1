"""A sysop's commands, which affect only their own BBS, its polity and its callers."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct

from models.boards import BbsUser, Board, user_with_handle, users_of
from models.damage import DAMAGE
from models.players import Player, player_named
from models.polities import Polity
from shell.commands.admin.bbs import (
    EXAMPLE_KEYS,
    ORDER,
    TOPIC,
    TRADE,
    BoardRow,
    BoardSet,
    Fingerprint,
    NothingToSet,
    board_row,
    set_board,
)
from shell.commands.admin.operator_players import (
    Announced,
    NoSuchPlayer,
    NoticeText,
    Sanctioned,
    propose_lifting,
    propose_sanction,
)
from shell.context import Context
from shell.screen.page import Column, Page
from shell.screen.result import Change, Result
from shell.syntax.declaration import ALWAYS, Proposal, sysop_command
from shell.syntax.kinds import Suggestion, Text, Word
from shell.syntax.matching import near_misses
from shell.syntax.misuse import quoted
from shell.views.help import Help, help_on
from sim.players import bbs, bbs_users, logins, moderation
from sim.polities import founding
from sim.worlds import atlas

NO_NUMBER = "none"


def _own_board(context: Context) -> Board:
    assert context.bbs_login
    return Board.get_by_id(context.bbs_login.tag)


def _actor(context: Context) -> str:
    return bbs.actor(context.bbs_login)


def _names(context: Context) -> Iterator[Suggestion]:
    for bbs_user in users_of(_own_board(context).id):
        yield (
            _player(bbs_user).name.partition("]")[2],
            f"user {bbs_user.user}" if bbs_user.user else "",
        )


def _player(bbs_user: BbsUser) -> Player:
    return Player.get_by_id(bbs_user.id)


def _find_user(context: Context, typed: str) -> BbsUser:
    """Find one of this board's users by their whole player name or their alias.

    A player who is not this board's is refused as if they did not exist.
    """
    tag = _own_board(context).id
    for name in (typed, f"[{tag}]{typed}"):
        player = player_named(logins.fold(name))
        if player and (bbs_user := BbsUser.find(player.id)) and bbs_user.board_id == tag:
            return bbs_user
    if bbs_user := user_with_handle(tag, bbs_users.fold(typed)):
        return bbs_user
    raise NoSuchPlayer(quoted(typed), near_misses(typed, [name for name, _ in _names(context)]))


_PLAYER = Word("a name from `players`, with or without your tag", suggest=_names)
_REASON = Text("what the player is told")


class BoardSheet(Result, frozen=True):
    board: BoardRow
    capital: str
    trade_combat: int
    chaos_order: int

    def show(self, page: Page) -> None:
        row = self.board
        page.heading(f"[{row.tag}] {row.name}")
        page.field("Polity", f"{row.polity} ({row.league})" if row.league else row.polity, 9)
        page.field("Capital", self.capital, 9)
        page.field("Leanings", f"combat {self.trade_combat}, order {self.chaos_order}", 9)
        page.field("Players", f"{row.players:,}; {row.nodes} may play at once", 9)
        page.field("Door", row.door_key, 9)
        page.field("Sysop", row.sysop_key, 9)


@sysop_command("board", topic=TOPIC, when=ALWAYS, example="board")
def show_board(context: Context) -> BoardSheet:
    """Show your board, its polity and its keys."""
    board = _own_board(context)
    polity = Polity.get_by_id(board.polity_id)
    policy, capital = polity.policies[-1], atlas.system(polity.capital_id).name
    return BoardSheet(board_row(board), capital, policy.trade_combat, policy.chaos_order)


@sysop_command(
    "board set", topic=TOPIC, when=ALWAYS, example=f"board set --door-key {EXAMPLE_KEYS[2]}"
)
def change_board(
    context: Context,
    *,
    door_key: Annotated[str | None, Fingerprint("the door's new key")] = None,
    sysop_key: Annotated[str | None, Fingerprint("your own new key")] = None,
) -> Proposal[BoardSet]:
    """Replace a key. Sessions that used the old one are ended."""
    if not (door_key or sysop_key):
        raise NothingToSet(["--door-key", "--sysop-key"])
    return set_board(context, _own_board(context), door_key, sysop_key, nodes=None)


class PolitySet(Change, frozen=True):
    name: str
    trade_combat: int
    chaos_order: int

    def describe(self, page: Page, will: str) -> None:
        leanings = f"combat {self.trade_combat} and order {self.chaos_order}"
        page.say(f"Your polity {will} be {self.name}, with {leanings}.")


@sysop_command("polity set", topic=TOPIC, when=ALWAYS, example="polity set --trade 20 --order 70")
def change_polity(
    context: Context,
    *,
    name: Annotated[str | None, Word("its new name")] = None,
    trade: Annotated[int | None, TRADE] = None,
    order: Annotated[int | None, ORDER] = None,
) -> Proposal[PolitySet]:
    """Rename your polity, or change its leanings.

    New leanings hold at the capital at once, and in each other system when the mail brings them.
    """
    if name is None and trade is None and order is None:
        raise NothingToSet(["--name", "--trade", "--order"])
    board = _own_board(context)
    polity = Polity.get_by_id(board.polity_id)
    result = PolitySet(
        founding.check_name(name or polity.name, polity),
        polity.policies[-1].trade_combat if trade is None else trade,
        polity.policies[-1].chaos_order if order is None else order,
    )

    def commit() -> None:
        founding.rename(polity, result.name)
        founding.reorient(context.universe, polity, result.trade_combat, result.chaos_order)
        note = f"{result.name}, {result.trade_combat}, {result.chaos_order}"
        moderation.record(context.universe, _actor(context), "polity set", board.id, note)

    return Proposal(result, commit)


class CallerRow(Struct, frozen=True):
    name: str
    alias: str
    user: str | None
    """The caller's user number on the BBS, or None if it gave none."""
    online: bool
    muted: bool
    suspended: bool


class Callers(Result, frozen=True):
    rows_field = "players"
    players: list[CallerRow]

    def show(self, page: Page) -> None:
        if not self.players:
            return page.say("None of your callers has played yet.")
        columns = (
            Column("Name"),
            Column("Alias", optional=True),
            Column("User", right=True, folds=True),
            Column("State", wraps=True),
        )
        return page.table(columns, map(self._cells, self.players))

    @staticmethod
    def _cells(row: CallerRow) -> tuple[str, ...]:
        states = (name for name in ("online", "muted", "suspended") if getattr(row, name))
        return row.name, row.alias, row.user or NO_NUMBER, ", ".join(states)


@sysop_command("players", topic=TOPIC, when=ALWAYS, on_snapshot=True, example="players")
def list_players(context: Context, *, _online: tuple[str, ...] = ()) -> Callers:
    """List your callers who have played."""
    rows, online = [], set(_online)
    for bbs_user in users_of(_own_board(context).id):
        player = _player(bbs_user)
        try:
            muted, suspended = bool(player.sanctions.mute), bool(player.sanctions.suspension)
        except DAMAGE:  # a player whose sanctions cannot be read cannot log in
            muted = suspended = True
        rows.append(
            CallerRow(
                name=player.name,
                alias=bbs_user.handle,
                user=bbs_user.user,
                online=player.name in online,
                muted=muted,
                suspended=suspended,
            )
        )
    return Callers(rows)


class CallerChange(Change, frozen=True):
    name: str
    alias: str
    user: str | None

    def describe(self, page: Page, will: str) -> None:
        user = f"user number {self.user}" if self.user else "no user number"
        page.say(f"The caller with the alias {self.alias} and {user} {will} play as {self.name}.")


@sysop_command("rename", topic=TOPIC, when=ALWAYS, example="rename Void_Runner Star Drifter")
def rename(
    context: Context, player: Annotated[str, _PLAYER], alias: Annotated[str, Text("the new alias")]
) -> Proposal[CallerChange]:
    """Follow a caller's change of alias on your board. They keep their captain."""
    bbs_user, alias = _find_user(context, player), bbs_users.clean_alias(alias)
    bbs_users.check_rename(bbs_user, alias)
    result = CallerChange(
        bbs_users.player_name(bbs_user.board_id, alias, _player(bbs_user)), alias, bbs_user.user
    )
    return Proposal(
        result, lambda: bbs_users.rename(context.universe, _actor(context), bbs_user, alias)
    )


@sysop_command("renumber", topic=TOPIC, when=ALWAYS, example="renumber Void_Runner 17")
def renumber(
    context: Context,
    player: Annotated[str, _PLAYER],
    number: Annotated[str, Word(f"the new user number, or {NO_NUMBER} for DORINFO and RLogin")],
) -> Proposal[CallerChange]:
    """Follow a caller's change of user number on your board. They keep their captain."""
    bbs_user = _find_user(context, player)
    user = None if number.lower() == NO_NUMBER else bbs_users.clean_user(number)
    bbs_users.check_renumber(bbs_user, user)
    result = CallerChange(_player(bbs_user).name, bbs_user.handle, user)
    return Proposal(
        result, lambda: bbs_users.renumber(context.universe, _actor(context), bbs_user, user)
    )


class Retirement(Change, frozen=True):
    player: str

    def describe(self, page: Page, will: str) -> None:
        page.say(f"Nobody {will} be able to play as {self.player} again.")
        page.say(f"The next caller with that alias or number {will} start afresh.")


@sysop_command("retire", topic=TOPIC, when=ALWAYS, confirm=True, example="retire Void_Runner")
def retire(context: Context, player: Annotated[str, _PLAYER]) -> Proposal[Retirement]:
    """Free the alias and number of a caller who has left your board. It cannot be undone."""
    bbs_user = _find_user(context, player)
    bbs_users.check_retirement(_actor(context), bbs_user)
    result = Retirement(_player(bbs_user).name)
    return Proposal(result, lambda: bbs_users.retire(context.universe, _actor(context), bbs_user))


@sysop_command("mute", topic=TOPIC, when=ALWAYS, example="mute Void_Runner Flooding the radio")
def mute(
    context: Context, player: Annotated[str, _PLAYER], reason: Annotated[str, _REASON] = ""
) -> Proposal[Sanctioned]:
    """Stop one of your callers from sending letters and radio."""
    found = _player(_find_user(context, player))
    return propose_sanction(context, found, "mute", reason, moderation.mute)


@sysop_command("unmute", topic=TOPIC, when=ALWAYS, example="unmute Void_Runner")
def unmute(context: Context, player: Annotated[str, _PLAYER]) -> Proposal[Sanctioned]:
    """Lift a mute, unless it is the operator's."""
    found = _player(_find_user(context, player))
    return propose_lifting(context, found, "mute", moderation.unmute)


@sysop_command("suspend", topic=TOPIC, when=ALWAYS, example="suspend Void_Runner Harassment")
def suspend(
    context: Context, player: Annotated[str, _PLAYER], reason: Annotated[str, _REASON] = ""
) -> Proposal[Sanctioned]:
    """End the sessions of one of your callers, and refuse new ones."""
    found = _player(_find_user(context, player))
    return propose_sanction(context, found, "suspension", reason, moderation.suspend)


@sysop_command("unsuspend", topic=TOPIC, when=ALWAYS, example="unsuspend Void_Runner")
def unsuspend(context: Context, player: Annotated[str, _PLAYER]) -> Proposal[Sanctioned]:
    """Lift a suspension, unless it is the operator's."""
    found = _player(_find_user(context, player))
    return propose_lifting(context, found, "suspension", moderation.unsuspend)


@sysop_command("notice", topic=TOPIC, when=ALWAYS, example="notice The board is down on Sunday")
def notice(
    context: Context,
    text: Annotated[str, NoticeText("what to say")],
    *,
    to: Annotated[str | None, Word("one player; by default, all", suggest=_names)] = None,
) -> Proposal[Announced]:
    """Tell your callers something, at once or when they next play."""
    moderation.check_text(text)
    tag = _own_board(context).id
    audience = list(map(_player, users_of(tag) if to is None else [_find_user(context, to)]))
    named = tag if to is None else audience[0].name
    return Proposal(
        Announced(len(audience)),
        lambda: moderation.announce(context.universe, _actor(context), audience, text, named),
    )


@sysop_command("help", topic=TOPIC, when=ALWAYS, example="help rename")
def show_help(context: Context, subject: Annotated[str | None, Text("a command")] = None) -> Help:
    """List a sysop's commands, or explain one."""
    return help_on(sysop_command, {}, subject)
