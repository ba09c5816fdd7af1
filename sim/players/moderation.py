"""What the operator or a sysop may do to a player, and the log of who did it.

`actor` is the acting party's name. The caller decides whom that party may reach.
"""

import secrets
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

from msgspec.structs import replace

from models.damage import DAMAGE
from models.players import Action, CredentialKind, Player, Sanction, credentials_of
from sim.core.facts import Notice, Refusal
from sim.core.universe import Universe
from sim.players import logins
from sim.players.notices import notify

OPERATOR = "the operator"
"""The name under which the operator acts. No player can have it."""
LONGEST_TEXT = 500
"""The most characters in a reason or a notice."""

SanctionKind = Literal["mute", "suspension"]


class Muted(Refusal):
    by: str
    why: str


class Suspended(Refusal):
    by: str
    why: str


class NoSanction(Refusal):
    player: str
    sanction: str


class OperatorsSanction(Refusal):
    player: str
    sanction: str


class TextTooLong(Refusal):
    most: int


class MuteImposed(Notice):
    by: str
    why: str


class SuspensionImposed(Notice):
    """The session layer ends the player's channels when this is committed."""

    by: str
    why: str


class SanctionLifted(Notice):
    by: str
    sanction: str


class LoginRestored(Notice):
    by: str
    login: str


class Announcement(Notice):
    by: str
    text: str


def record(universe: Universe, actor: str, action: str, subject: str = "", note: str = "") -> None:
    """Add to the log. `subject` is the name of the player or board that it was done to."""
    Action.create(
        time=universe.now,
        unix_time=int(time.time()),
        actor=actor,
        action=action,
        subject=subject,
        note=note,
    )


def check_voice(player_id: int) -> None:
    """Refuse letters and radio from a muted player."""
    if mute := Player.get_by_id(player_id).sanctions.mute:
        raise Muted(mute.by, mute.why)


def check_admitted(player: Player) -> None:
    if suspension := player.sanctions.suspension:
        raise Suspended(suspension.by, suspension.why)


def check_text(text: str) -> None:
    if len(text) > LONGEST_TEXT:
        raise TextTooLong(LONGEST_TEXT)


def check_imposing(actor: str, player: Player, kind: SanctionKind, why: str = "") -> None:
    """Refuse a sysop who would replace the operator's sanction, and so be able to lift it."""
    check_text(why)
    standing: Sanction | None = getattr(player.sanctions, kind)
    if standing and standing.by == OPERATOR != actor:
        raise OperatorsSanction(player.name, kind)


def check_lifting(actor: str, player: Player, kind: SanctionKind) -> None:
    if getattr(player.sanctions, kind) is None:
        raise NoSanction(player.name, kind)
    check_imposing(actor, player, kind)


def mute(universe: Universe, actor: str, player: Player, why: str = "") -> None:
    _impose(universe, actor, player, "mute", why)


def unmute(universe: Universe, actor: str, player: Player) -> None:
    _lift(universe, actor, player, "mute")


def suspend(universe: Universe, actor: str, player: Player, why: str = "") -> None:
    """Shut a player out. Their ships fly on, and their bills still fall due."""
    _impose(universe, actor, player, "suspension", why)


def unsuspend(universe: Universe, actor: str, player: Player) -> None:
    _lift(universe, actor, player, "suspension")


_VERBS = {"mute": "mute", "suspension": "suspend"}


def _impose(universe: Universe, actor: str, player: Player, kind: SanctionKind, why: str) -> None:
    check_imposing(actor, player, kind, why)
    sanction = Sanction(actor, why.strip() or "none given")
    player.sanctions = replace(player.sanctions, **{kind: sanction})
    notice = MuteImposed if kind == "mute" else SuspensionImposed
    notify(universe, player.id, notice(actor, sanction.why))
    record(universe, actor, _VERBS[kind], player.name, why.strip())


def _lift(universe: Universe, actor: str, player: Player, kind: SanctionKind) -> None:
    check_lifting(actor, player, kind)
    player.sanctions = replace(player.sanctions, **{kind: None})
    notify(universe, player.id, SanctionLifted(actor, kind))
    record(universe, actor, f"un{_VERBS[kind]}", player.name)


def recover_key(
    universe: Universe,
    actor: str,
    player: Player,
    fingerprint: str,
    label: str,
    *,
    only: bool = False,
) -> None:
    """Let a key log in as the player. `only` removes every other login, for a stolen one."""
    _remove_logins(player, CredentialKind if only else ())
    logins.check_new_credential(player, fingerprint)
    logins.add_credential(player, CredentialKind.KEY, fingerprint, label=label)
    _tell_of_recovery(universe, actor, player, f"the key {fingerprint}", only)


def recover_password(
    universe: Universe, actor: str, player: Player, password_hash: str, only: bool = False
) -> None:
    """Replace the player's password. Connections that used the old one become guests."""
    _remove_logins(player, CredentialKind if only else [CredentialKind.PASSWORD])
    token = secrets.token_hex(16)
    logins.add_credential(player, CredentialKind.PASSWORD, token, password_hash=password_hash)
    _tell_of_recovery(universe, actor, player, "a new password", only)


def _remove_logins(player: Player, kinds: Iterable[CredentialKind]) -> None:
    doomed = set(kinds) & {CredentialKind.KEY, CredentialKind.PASSWORD}
    for credential in credentials_of(player.id):
        if credential.kind in doomed:
            credential.delete_instance()


def _tell_of_recovery(
    universe: Universe, actor: str, player: Player, login: str, only: bool
) -> None:
    login += " in place of every other login" * only
    notify(universe, player.id, LoginRestored(actor, login))
    record(universe, actor, "recover", player.name, login)


def announce(
    universe: Universe, actor: str, players: Iterable[Player], text: str, audience: str = ""
) -> None:
    """Tell players something, outside the game and at once. `audience` names them in the log."""
    check_text(text)
    for player in players:
        with suppress(*DAMAGE):
            notify(universe, player.id, Announcement(actor, text))
    record(universe, actor, "notice", audience, text)
