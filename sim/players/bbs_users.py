"""A board's callers as players. Boards reuse user numbers, so number and alias must agree."""

import itertools
import unicodedata
from collections.abc import Iterator

from models.boards import BbsUser, Board, user_numbered, user_with_handle
from models.players import (
    CredentialKind,
    Player,
    credentials_of,
    player_named,
    player_signing_as,
    retries_through,
)
from sim.core.facts import Refusal
from sim.core.names import MAX_NAME_LENGTH, is_text
from sim.core.universe import Universe
from sim.players import bbs, logins, moderation
from sim.players.logins import MAX_PLAYER_NAME, BbsLogin, Caller, Registration

LONGEST_ALIAS = 100
_NAMELESS = "caller"


class UnusableAlias(Refusal):
    most: int


class NumberReused(Refusal):
    """The user number belongs to another alias. The refusal does not say whose it was."""

    user: str


class NumberChanged(Refusal):
    alias: str
    user: str


class AliasHeld(Refusal):
    alias: str


class NumberHeld(Refusal):
    user: str
    alias: str


def clean_alias(typed: str) -> str:
    spaced = " ".join(unicodedata.normalize("NFC", typed).split())
    if not 0 < len(alias := " ".join("".join(filter(is_text, spaced)).split())) <= LONGEST_ALIAS:
        raise UnusableAlias(LONGEST_ALIAS)
    return alias


def clean_user(typed: str) -> str:
    """Return a user number in the one form that is stored, however it was padded."""
    user = typed.strip()
    if not user or not user.isprintable():
        raise UnusableAlias(LONGEST_ALIAS)
    return (user.lstrip("0") or "0") if user.isascii() and user.isdecimal() else user


def fold(alias: str) -> str:
    return unicodedata.normalize("NFC", alias).casefold()


def find(tag: str, user: str | None, alias: str) -> BbsUser | None:
    """Return a caller's account, or None for a newcomer. Refuse one who may be someone else."""
    named = user_with_handle(tag, fold(alias))
    numbered = None if user is None else user_numbered(tag, user)
    if named and named.user != user:
        raise NumberChanged(alias, user or "none")
    if numbered and numbered is not named:
        raise NumberReused(user or "")
    return named


def _word(alias: str) -> str:
    kept = (c if c in ".-" or unicodedata.category(c)[0] in "LMN" else " " for c in alias)
    return "_".join("".join(kept).split())[:MAX_PLAYER_NAME] or _NAMELESS


def _numbered(name: str) -> Iterator[str]:
    return itertools.chain([name], (f"{name}.{number}" for number in itertools.count(2)))


def player_name(tag: str, alias: str, own: Player | None = None, ending: str = "") -> str:
    """Return a free player name of one word, so that commands take it without quotes."""
    names = _numbered(f"[{tag}]{_word(alias)}{ending}")
    return next(name for name in names if player_named(logins.fold(name)) in (None, own))


def captain_name(player: Player) -> str:
    """Return the name that a player's captain has unless they choose one."""
    if (bbs_user := BbsUser.find(player.id)) is None:
        return player.name
    name = bbs_user.handle[:MAX_NAME_LENGTH].strip()
    return name if any(map(str.isalnum, name)) else _NAMELESS.title()


def check_newcomer(mode: Registration) -> None:
    """Refuse a new caller if registration is closed. A board's callers need no invitation."""
    if mode is Registration.CLOSED:
        raise logins.RegistrationClosed


def create(board: Board, user: str | None, alias: str) -> BbsUser:
    name = player_name(board.id, alias)
    signing_names = _numbered(f"{board.id}+{_word(alias)}".lower())
    player = Player.create(
        name=name,
        folded_name=logins.fold(name),
        signing_name=next(each for each in signing_names if not player_signing_as(each)),
        home_polity_id=board.polity_id,
    )
    _vouch(player)
    return BbsUser.create(
        id=player.id, board_id=board.id, user=user, handle=alias, folded_handle=fold(alias)
    )


def caller_for(bbs_user: BbsUser, door: BbsLogin) -> Caller:
    player = Player.get_by_id(bbs_user.id)
    return Caller(player.name, CredentialKind.BOARD, _token(player), bbs_login=door)


def _token(player: Player) -> str:
    # With the id in it, an open session cannot pass to a later holder of the name.
    return f"seat:{player.id}"


def _vouch(player: Player) -> None:
    logins.add_credential(player, CredentialKind.BOARD, _token(player))


def _change_name(player: Player, name: str) -> None:
    # These rows are found by the name, which someone else may now take.
    for row in (*credentials_of(player.id), *retries_through(player.id, player.retries)):
        row.delete_instance()
    player.name, player.folded_name = name, logins.fold(name)


def check_rename(bbs_user: BbsUser, alias: str) -> None:
    if user_with_handle(bbs_user.board_id, fold(alias)) not in (None, bbs_user):
        raise AliasHeld(alias)


def rename(universe: Universe, by: str, bbs_user: BbsUser, alias: str) -> None:
    check_rename(bbs_user, alias)
    player = Player.get_by_id(bbs_user.id)
    was = player.name
    _change_name(player, player_name(bbs_user.board_id, alias, player))
    _vouch(player)
    bbs_user.handle, bbs_user.folded_handle = alias, fold(alias)
    moderation.record(universe, by, "rename", player.name, f"was {was}")
    bbs.access_changed(universe, bbs_user.board_id)


def check_renumber(bbs_user: BbsUser, user: str | None) -> None:
    holder = None if user is None else user_numbered(bbs_user.board_id, user)
    if holder and holder is not bbs_user:
        raise NumberHeld(user or "", holder.handle)


def renumber(universe: Universe, by: str, bbs_user: BbsUser, user: str | None) -> None:
    check_renumber(bbs_user, user)
    note = f"from {bbs_user.user or 'none'} to {user or 'none'}"
    bbs_user.user = user
    moderation.record(universe, by, "renumber", Player.get_by_id(bbs_user.id).name, note)


def check_retirement(by: str, bbs_user: BbsUser) -> None:
    """Refuse to retire a caller who would shed the operator's sanction by starting afresh."""
    for kind in ("mute", "suspension"):
        moderation.check_imposing(by, Player.get_by_id(bbs_user.id), kind)


def retire(universe: Universe, by: str, bbs_user: BbsUser) -> None:
    """Free the number and the alias. Nobody can play that captain again."""
    check_retirement(by, bbs_user)
    player = Player.get_by_id(bbs_user.id)
    moderation.record(universe, by, "retire", player.name, f"user {bbs_user.user or 'none'}")
    _change_name(player, player_name(bbs_user.board_id, bbs_user.handle, ending="~retired"))
    bbs_user.delete_instance()
    bbs.access_changed(universe, bbs_user.board_id)
