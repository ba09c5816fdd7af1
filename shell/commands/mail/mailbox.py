"""Commands to block other players, and to choose whether to carry mailbags."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from models.mail import Mailbox
from models.players import Player
from shell.arguments.mail import PLAYER, find_player
from shell.context import Context
from shell.screen.page import Page
from shell.screen.result import Change, Result
from shell.syntax.declaration import Proposal, command
from shell.syntax.kinds import Choice, Suggestion, Word
from sim.mail import letters


class Blocked(Result, frozen=True):
    blocked: list[str]

    def show(self, page: Page) -> None:
        page.say(f"Blocked: {', '.join(self.blocked) or 'nobody'}.")


def _blocked(ids: Iterable[int]) -> Blocked:
    return Blocked(sorted((Player.get_by_id(id).name for id in ids), key=str.lower))


@command("mail block", topic="Mail", example="mail block ada")
def block(
    context: Context, player: Annotated[str | None, PLAYER] = None
) -> Proposal[Blocked] | Blocked:
    """Refuse a player's letters, charts and radio, or list those you block.

    They are not told, and get no receipts.
    """
    captain_id = context.captain.id
    ids = letters.blocked_by(captain_id)
    if player is None:
        return _blocked(ids)
    other = find_player(player).id
    letters.check_blocking(captain_id, other)
    return Proposal(_blocked({*ids, other}), lambda: letters.block(captain_id, other))


def _blocked_names(context: Context) -> Iterator[Suggestion]:
    return ((name, "") for name in _blocked(letters.blocked_by(context.captain.id)).blocked)


@command("mail unblock", topic="Mail", example="mail unblock ada")
def unblock(
    context: Context,
    player: Annotated[str, Word(PLAYER.help, suggest=_blocked_names, label="PLAYER")],
) -> Proposal[Blocked]:
    """Hear from a player again."""
    captain_id, other = context.captain.id, find_player(player).id
    left = set(letters.blocked_by(captain_id)) - {other}
    return Proposal(_blocked(left), lambda: letters.unblock(captain_id, other))


class Carriage(Change, frozen=True):
    takes_bags: bool

    def describe(self, page: Page, will: str) -> None:
        page.say(f"You {will} {'take' if self.takes_bags else 'decline'} the mailbag at each Jump.")


@command("mail carry", topic="Mail", example="mail carry on")
def carry(
    context: Context, choice: Annotated[str, Choice("on by default", ("on", "off"), label="on|off")]
) -> Proposal[Carriage]:
    """Choose whether to carry the beacons' mailbags.

    A bag pays Cr100 and Cr1 an envelope. It holds all the news, pay and warrants that the
    beacon has, your own among them, so if you outrun the scheduled carrier they arrive with you.
    """
    mailbox, wanted = Mailbox.get_by_id(context.captain.id), choice == "on"
    return Proposal(Carriage(wanted), lambda: setattr(mailbox, "takes_bags", wanted))
