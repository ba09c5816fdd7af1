"""Addressing a letter."""

from collections.abc import Iterator

from models.mail import letters_received
from models.players import Player, player_named
from shell.arguments.systems import system_option
from shell.context import Context
from shell.syntax.kinds import Count, Suggestion, Word
from shell.syntax.matching import UnknownName
from shell.syntax.misuse import quoted
from sim.mail import letters, verification
from sim.mail.envelopes import Party, Role
from sim.news import standings
from sim.players import logins

PAGE = 20


def own_party(context: Context) -> Party:
    """Return the caller's captain as a sender or addressee of mail."""
    return Party(Role.CAPTAIN, context.captain.id)


def _correspondents(context: Context) -> Iterator[Suggestion]:
    """Suggest the captains who have written to this one, or are in the standings heard here."""
    heard = (place.filing for place in standings.as_heard_by(context.captain.id, context.now, 200))
    found = {Party(Role.CAPTAIN, each.captain_id): each.ship_name for each in heard}
    for letter in letters_received(own_party(context).address, 10 * PAGE):
        from_captain = letter.is_sound and letter.sender.startswith(Role.CAPTAIN)
        if from_captain and (envelope := verification.verify(letter)):
            found.setdefault(envelope.sender, "has written")
    return ((party.name, about) for party, about in found.items() if party != own_party(context))


PLAYER = Word("a player's whole name", suggest=_correspondents, label="PLAYER")
AT = system_option("hold it at this system, which costs less")
WEEKS = Count("how long it lives; 8 by default", 1, letters.MOST_WEEKS, label="WEEKS")


def find_player(typed: str) -> Player:
    """Return the player with this whole name.

    Players' names are outside the game, so finding one reveals nothing about their captain.
    """
    if (player := player_named(logins.fold(typed))) is None:
        raise UnknownName("player", quoted(typed), [])
    return player
