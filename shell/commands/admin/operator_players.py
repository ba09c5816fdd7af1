"""The operator's commands for players: invitations, lost logins, sanctions and notices."""

from collections.abc import Callable, Collection
from typing import Annotated

from msgspec import Struct

from models.damage import DAMAGE
from models.people import Captain
from models.players import (
    CredentialKind,
    Invitation,
    Player,
    Sanction,
    all_invitations,
    all_players,
    credentials_of,
    player_named,
)
from models.ships import Ship
from shell.arguments.credentials import EXAMPLE_KEY, MAX_LABEL, Password, PublicKey
from shell.context import Context
from shell.screen.figures import plural
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import ALWAYS, ListPart, Proposal, in_parts, operator_command
from shell.syntax.kinds import Flag, Text, Unreadable, Word
from shell.syntax.matching import near_misses
from shell.syntax.misuse import quoted
from shell.wording.sentences import worded
from sim.core.facts import Refusal
from sim.players import logins, moderation
from sim.players.bbs import actor
from sim.players.logins import Registration
from sim.players.moderation import OPERATOR, SanctionKind

INVITATION_ID_LENGTH = 6
_PLAYER = Word("a player's whole name")
_REASON = Text("what the player is told")
_ONLY = Flag("remove every other key and password, if one was stolen")


@worded
class NoSuchPlayer(Refusal):
    """No player is called {typed}.{suggestions} For the list, run: players"""

    typed: str
    suggestions: list[str]


@worded
class NoSuchInvitation(Refusal):
    """No unused invitation has that code or id. For the list, run: invitations"""


def _find_player(typed: str) -> Player:
    """Find a player by their whole name, since a prefix could pick the wrong player."""
    if player := player_named(logins.fold(typed)):
        return player
    raise NoSuchPlayer(quoted(typed), near_misses(typed, [each.name for each in all_players()]))


class PlayerRow(Struct, frozen=True):
    name: str
    online: bool
    ship_name: str | None
    keys: int
    password: bool
    muted: str | None
    """Why the player is muted and by whom, or None if they are not."""
    suspended: str | None
    damaged: bool = False
    """Whether a damaged record could not be read, so that only `name` and `online` are known."""


def _player_row(player: Player, online: bool) -> PlayerRow:
    def describe(sanction: Sanction | None) -> str | None:
        return f"{sanction.why} ({sanction.by})" if sanction else None

    captain = Captain.find(player.id)
    kinds = [credential.kind for credential in credentials_of(player.id)]
    return PlayerRow(
        name=player.name,
        online=online,
        ship_name=Ship.get_by_id(captain.ship_id).name if captain else None,
        keys=kinds.count(CredentialKind.KEY),
        password=CredentialKind.PASSWORD in kinds,
        muted=describe(player.sanctions.mute),
        suspended=describe(player.sanctions.suspension),
    )


def _row_even_if_damaged(player: Player, online: Collection[str]) -> PlayerRow:
    try:
        return _player_row(player, player.name in online)
    except DAMAGE:
        return PlayerRow(
            name=player.name,
            online=player.name in online,
            ship_name=None,
            keys=0,
            password=False,
            muted=None,
            suspended=None,
            damaged=True,
        )


class Players(Result, frozen=True):
    rows_field = "players"
    players: list[PlayerRow]

    def show(self, page: Page) -> None:
        if not self.players:
            return page.say("Nobody has registered.")
        columns = (
            Column("Name"),
            Column("Ship", optional=True),
            Column("Logins", folds=True),
            Column("State", wraps=True),
        )
        return page.table(columns, map(self._cells, self.players))

    @staticmethod
    def _cells(row: PlayerRow) -> tuple[str, ...]:
        credentials = (
            plural(row.keys, "key") if row.keys else "",
            "password" if row.password else "",
        )
        states = (
            "online" if row.online else "",
            "damaged: see audit" if row.damaged else "",
            row.muted and f"muted: {row.muted}",
            row.suspended and f"suspended: {row.suspended}",
        )
        joined = (", ".join(filter(None, parts)) for parts in (credentials, states))
        return row.name, row.ship_name or "", *joined


@operator_command("players", topic="Operating", when=ALWAYS, on_snapshot=True, example="players")
def players(context: Context, *, _online: tuple[str, ...] = ()) -> ListPart[Players]:
    """List every player, with their logins and any mute or suspension."""
    online = set(_online)
    return in_parts(
        all_players(), lambda some: Players([_row_even_if_damaged(each, online) for each in some])
    )


class InvitationRow(Struct, frozen=True):
    id: str
    note: str


def _invitation_row(invitation: Invitation) -> InvitationRow:
    return InvitationRow(invitation.id[:INVITATION_ID_LENGTH], invitation.note)


class Invited(Result, frozen=True):
    code: str
    id: str
    registration: Registration

    def show(self, page: Page) -> None:
        page.say("This would make a code that admits one player.")

    def done(self, page: Page) -> None:
        page.say(f"One player can now join with: register {self.code}")
        if self.registration is not Registration.INVITE:
            page.warn(f'Registration is {self.registration}. Codes count once it is "invite".')


@operator_command("invite", topic="Operating", when=ALWAYS, example="invite --note Grace")
def invite(
    context: Context, *, note: Annotated[str, Word("whom it is for, to show in the list")] = ""
) -> Proposal[Invited]:
    """Make a code that admits one player to an invite-only server.

    The code is shown once, and only its digest is stored.
    """
    code = logins.new_invitation()
    id = logins.code_digest(code)[:INVITATION_ID_LENGTH]

    def commit() -> None:
        logins.invite(code, note)
        moderation.record(context.universe, OPERATOR, "invite", id, note)

    return Proposal(Invited(code, id, context.options.registration), commit, terms=())


class Invitations(Result, frozen=True):
    rows_field = "invitations"
    invitations: list[InvitationRow]

    def show(self, page: Page) -> None:
        if not self.invitations:
            return page.say("No invitation is unused.")
        columns = Column("Id"), Column("Note", wraps=True)
        return page.table(columns, ((row.id, row.note) for row in self.invitations))


@operator_command("invitations", topic="Operating", when=ALWAYS, example="invitations")
def invitations(context: Context) -> Invitations:
    """List the invitations that nobody has used."""
    return Invitations([_invitation_row(each) for each in all_invitations()])


class Withdrawn(Result, frozen=True):
    id: str

    def show(self, page: Page) -> None:
        page.say(f"This would withdraw invitation {self.id}.")

    def done(self, page: Page) -> None:
        page.say(f"Invitation {self.id} is withdrawn.")


@operator_command("uninvite", topic="Operating", when=ALWAYS, example="uninvite 3fa9c1")
def uninvite(
    context: Context, id: Annotated[str, Word("its id in the list, or its code")]
) -> Proposal[Withdrawn]:
    """Withdraw an unused invitation."""
    listed = (each for each in all_invitations() if _invitation_row(each).id == id.lower())
    if (found := Invitation.find(logins.code_digest(id)) or next(listed, None)) is None:
        raise NoSuchInvitation
    row = _invitation_row(found)

    def commit() -> None:
        found.delete_instance()
        moderation.record(context.universe, OPERATOR, "uninvite", row.id, row.note)

    return Proposal(Withdrawn(row.id), commit)


class Recovered(Result, frozen=True):
    player: str
    fingerprint: str | None
    """The fingerprint of the new key, or None if a password was set."""
    only: bool
    """Whether every other key and password is removed."""

    def _login(self) -> str:
        login = f"the key {self.fingerprint}" if self.fingerprint else "that password"
        return f"{login}, and no other way" if self.only else login

    def show(self, page: Page) -> None:
        page.say(f"This would let {self.player} log in with {self._login()}.")

    def done(self, page: Page) -> None:
        page.say(f"{self.player} can now log in with {self._login()}.")


@operator_command(
    "recover key", topic="Operating", when=ALWAYS, example=f"recover key ada {EXAMPLE_KEY}"
)
def recover_key(
    context: Context,
    player: Annotated[str, _PLAYER],
    key: Annotated[tuple[str, str], PublicKey("the line in its .pub file")],
    *,
    only: Annotated[bool, _ONLY] = False,
) -> Proposal[Recovered]:
    """Let a new key log in as a player who has lost theirs.

    Be sure who is asking. The player is told of it in the game.
    """
    found = _find_player(player)
    fingerprint, label = key[0], key[1][:MAX_LABEL]
    logins.check_direct(found)
    if not only:
        logins.check_new_credential(found, fingerprint)
    return Proposal(
        Recovered(found.name, fingerprint, only),
        lambda: moderation.recover_key(
            context.universe, OPERATOR, found, fingerprint=fingerprint, label=label, only=only
        ),
    )


@operator_command(
    "recover password",
    topic="Operating",
    when=ALWAYS,
    example="recover password ada change-me-soon",
)
def recover_password(
    context: Context,
    player: Annotated[str, _PLAYER],
    password: Annotated[str, Password("one for them to replace at once")],
    *,
    only: Annotated[bool, _ONLY] = False,
) -> Proposal[Recovered]:
    """Set the password of a player who has lost theirs.

    Other users of this machine may see it in the list of processes.
    """
    logins.check_direct(found := _find_player(player))
    return Proposal(
        Recovered(found.name, fingerprint=None, only=only),
        lambda: moderation.recover_password(context.universe, OPERATOR, found, password, only),
    )


class Sanctioned(Result, frozen=True):
    player: str
    sanction: SanctionKind
    lifted: bool

    def _state(self) -> str:
        state = "muted" if self.sanction == "mute" else "suspended"
        return f"no longer {state}" if self.lifted else state

    def show(self, page: Page) -> None:
        page.say(f"After this, {self.player} is {self._state()}.")

    def done(self, page: Page) -> None:
        page.say(f"{self.player} is {self._state()}.")


def propose_sanction(
    context: Context, player: Player, kind: SanctionKind, reason: str, impose: Callable[..., None]
) -> Proposal[Sanctioned]:
    """Propose muting or suspending a player. `impose` is the function that does it."""
    by = actor(context.bbs_login)
    moderation.check_imposing(by, player, kind, reason)
    result = Sanctioned(player.name, kind, lifted=False)
    return Proposal(result, lambda: impose(context.universe, by, player, reason))


def propose_lifting(
    context: Context, player: Player, kind: SanctionKind, lift: Callable[..., None]
) -> Proposal[Sanctioned]:
    """Propose lifting a player's mute or suspension. `lift` is the function that does it."""
    by = actor(context.bbs_login)
    moderation.check_lifting(by, player, kind)
    result = Sanctioned(player.name, kind, lifted=True)
    return Proposal(result, lambda: lift(context.universe, by, player))


@operator_command("mute", topic="Operating", when=ALWAYS, example="mute ada Flooding the radio")
def mute(
    context: Context, player: Annotated[str, _PLAYER], reason: Annotated[str, _REASON] = ""
) -> Proposal[Sanctioned]:
    """Stop a player from sending letters and radio."""
    return propose_sanction(context, _find_player(player), "mute", reason, moderation.mute)


@operator_command("unmute", topic="Operating", when=ALWAYS, example="unmute ada")
def unmute(context: Context, player: Annotated[str, _PLAYER]) -> Proposal[Sanctioned]:
    """Lift a mute."""
    return propose_lifting(context, _find_player(player), "mute", moderation.unmute)


@operator_command("suspend", topic="Operating", when=ALWAYS, example="suspend ada Harassment")
def suspend(
    context: Context, player: Annotated[str, _PLAYER], reason: Annotated[str, _REASON] = ""
) -> Proposal[Sanctioned]:
    """End a player's sessions, and refuse new ones.

    Their ships fly on, and their bills still fall due.
    """
    return propose_sanction(context, _find_player(player), "suspension", reason, moderation.suspend)


@operator_command("unsuspend", topic="Operating", when=ALWAYS, example="unsuspend ada")
def unsuspend(context: Context, player: Annotated[str, _PLAYER]) -> Proposal[Sanctioned]:
    """Lift a suspension."""
    return propose_lifting(context, _find_player(player), "suspension", moderation.unsuspend)


class NoticeText(Text):
    def read(self, text: str) -> str:
        if not text.strip():
            raise Unreadable("some text")
        return text.strip()


class Announced(Result, frozen=True):
    players: int

    def show(self, page: Page) -> None:
        page.say(f"This would tell {plural(self.players, 'player')}.")

    def done(self, page: Page) -> None:
        page.say(f"Told {plural(self.players, 'player')}.")


@operator_command("notice", topic="Operating", when=ALWAYS, example="notice Restarting at 22:00")
def notice(
    context: Context,
    text: Annotated[str, NoticeText("what to say")],
    *,
    to: Annotated[str | None, Word("one player; by default, all", label="PLAYER")] = None,
) -> Proposal[Announced]:
    """Tell players something, at once or when they next log in."""
    moderation.check_text(text)
    audience = all_players() if to is None else [_find_player(to)]
    named = "" if to is None else audience[0].name
    return Proposal(
        Announced(len(audience)),
        lambda: moderation.announce(context.universe, OPERATOR, audience, text, named),
    )
