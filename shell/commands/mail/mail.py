"""Commands to send, list and read letters."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

import msgspec
from msgspec import Struct

from models.damage import DamagedRecord
from models.mail import (
    Letter,
    letters_coded,
    letters_received,
    received_before,
)
from models.players import Player
from models.rows import not_null
from shell.arguments.mail import AT, PAGE, PLAYER, WEEKS, find_player, own_party
from shell.arguments.rows import remember_rows
from shell.context import Context
from shell.screen.figures import game_time, span, words
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import PART_ROWS, ListPart, Proposal, command
from shell.syntax.kinds import Private, Suggestion, Unpaged, Word
from shell.syntax.misuse import quoted
from shell.views.postage import Posting, quote_posting
from shell.wording.sentences import message_text, worded
from sim.charting import known
from sim.core.facts import Refusal
from sim.core.units import Seconds
from sim.legal_orders import orders
from sim.mail import envelopes, letters, verification
from sim.mail.envelopes import Envelope, Party, Role
from sim.mail.letters import Personal
from sim.players import listings
from sim.worlds import atlas

MOST_NUMBERED = 2000
"""How many rows of a list can be named by number. Later rows are named by their ids."""
UNVERIFIED = "unverified"
"""What a list gives as the kind and the other party of a message that fails its check."""


@worded
class NoSuchLetter(Refusal):
    """You have no message {typed}. See: mail list"""

    typed: str


@worded
class NotGenuine(Refusal):
    """Message {id} fails its check, so nothing in it can be trusted. Tell the operator."""

    id: str


@worded
class NotFromACaptain(Refusal):
    """Only a captain's letter can be answered."""


def party_text(party: Party) -> str:
    return party.name if party.role in (Role.CAPTAIN, Role.PUBLIC) else f"{party.name} {party.role}"


def _inbox(context: Context) -> Iterator[Suggestion]:
    letters = letters_received(own_party(context).address, PAGE)
    for envelope in filter(None, map(verification.verify, letters)):
        yield envelope.code, f"{words(envelope.document.kind)} from {party_text(envelope.sender)}"


_TEXT = Private("what to say", label="TEXT")
_ID = Word("an identifier, or a row of mail list", suggest=_inbox, label="ID")


def own_letter(context: Context, code: str) -> Letter | None:
    """Return the letter with this code if the captain sent or received it, or else None."""
    address = own_party(context).address
    for letter in letters_coded(code.upper()):
        with suppress(DamagedRecord):
            if (letter.addressee == address and letter.received_at_id) or letter.sender == address:
                return letter
    return None


def genuine(letter: Letter) -> Envelope:
    """Return a letter's verified envelope, or refuse to go on with it."""
    if (envelope := verification.verify(letter)) is None:
        raise NotGenuine(letter.code)
    return envelope


def code_for(context: Context, typed: str, *listed_by: str) -> str:
    """Return the code of the message that the player named, by its code or by a row number.

    A row number refers to the player's last listing, which must be from a command in `listed_by`.
    """
    if not (typed.isascii() and typed.isdecimal()) or len(typed) == envelopes.CODE_LENGTH:
        return typed.upper()
    kind = next((k for k in listed_by if listings.listed(context.player.id, k)), listed_by[0])
    return listings.row(context.player.id, kind, int(typed))[0]


def _find(context: Context, typed: str) -> Letter:
    code = code_for(context, typed, "mail list", "mail sent")
    order = orders.find(code)
    if order and order.captain_id == context.captain.id and order.row.served is not None:
        return Letter.get_by_id(not_null(order.row.letter_id))
    if (letter := own_letter(context, code)) is None:
        raise NoSuchLetter(quoted(typed))
    return letter


def _propose(
    context: Context, to: Player, letter: Personal, at: str | None, weeks: int
) -> Proposal[Posting]:
    result, postage = quote_posting(context, to, len(letter.text.encode()), at, weeks)
    return Proposal(
        result,
        lambda: letters.send(context.universe, context.ship, to.id, letter, postage),
        (to.name, postage.price, postage.held_at_id),
    )


@command("mail send", topic="Mail", confirm=True, example="mail send ada Meet me at Ross 154")
def send(
    context: Context,
    player: Annotated[str, PLAYER],
    text: Annotated[str, _TEXT],
    *,
    at: Annotated[str | None, AT] = None,
    weeks: Annotated[int, WEEKS] = letters.USUAL_WEEKS,
) -> Proposal[Posting]:
    """Send a sealed letter to another captain.

    It spreads by every carrier until it finds them or expires, and a receipt comes back the
    same way. Postage is Cr1 for each KiB, hop and week of life, counting the hops to every
    system it may reach. The text is kept out of your history.
    """
    return _propose(context, find_player(player), Personal(text), at, weeks)


@command("mail reply", topic="Mail", confirm=True, example="mail reply K7M2QXDA On my way")
def reply(
    context: Context,
    id: Annotated[str, _ID],
    text: Annotated[str, _TEXT],
    *,
    at: Annotated[str | None, AT] = None,
    weeks: Annotated[int, WEEKS] = letters.USUAL_WEEKS,
) -> Proposal[Posting]:
    """Answer a letter."""
    letter = _find(context, id)
    _contents(letter, own_party(context))  # which refuses a letter whose sender is in doubt
    other = Party.at(
        letter.sender if letter.addressee == own_party(context).address else letter.addressee
    )
    if other.role is not Role.CAPTAIN:
        raise NotFromACaptain
    return _propose(context, Player.get_by_id(other.id), Personal(text, letter.code), at, weeks)


class InboxRow(Struct, frozen=True):
    number: int
    id: str
    sender: str
    kind: str
    dispatched_at: Seconds
    received_at: Seconds
    unread: bool


class Inbox(Result, frozen=True):
    rows_field = "messages"
    messages: list[InboxRow]
    more: bool

    def show(self, page: Page) -> None:
        if not self.messages:
            return page.say("No mail has reached you. To write some: mail send PLAYER TEXT")
        self.show_rows(page)
        if self.more:
            page.say("There are older ones (mail list --all).")
        unread = next((m for m in self.messages if m.unread), None)
        if unread is None:
            return None
        named = unread.number if unread.number <= MOST_NUMBERED else unread.id
        return page.next(f"mail read {named} (* is unread)")

    def show_rows(self, page: Page) -> None:
        columns = (
            Column("#", right=True),
            Column("From", wraps=True),
            Column("Kind"),
            Column("Came", folds=True),
            Column("Took", right=True, optional=True),
            Column("Id", optional=True),
        )
        rows = (
            (
                f"*{m.number}" if m.unread else str(m.number),
                m.sender,
                m.kind.rpartition("-")[2],
                game_time(m.received_at),
                span(m.received_at - m.dispatched_at),
                m.id,
            )
            for m in self.messages
        )
        page.table(columns, rows)


def is_unread(letter: Letter) -> bool:
    """Return whether this is a captain's letter that has not been opened.

    An office's message never counts as unread, since a notice gives its news on arrival.
    """
    return letter.kind == Personal.kind() and not letter.read


@command("mail list", topic="Mail", example="mail list")
def inbox(
    context: Context,
    *,
    all_: Annotated[bool, Unpaged(f"every one, not the last {PAGE}")] = False,
) -> ListPart[Inbox]:
    """List the mail that has reached you, latest first."""
    search = partial(received_before, own_party(context).address)
    found = search(context.now + 1, 0, MOST_NUMBERED if all_ else PAGE + 1)
    more = not all_ and len(found) > PAGE
    found = found if all_ else found[:PAGE]
    remember_rows(context, "mail list", (code for *_, code in found))

    def read(keys: Iterable[tuple[int, LetterKey]]) -> Inbox:
        return Inbox([_inbox_row(number, key) for number, key in keys], more)

    return read_part(found, first_number=1, search=search if all_ else None, read=read)


def _inbox_row(number: int, key: LetterKey) -> InboxRow:
    received, letter_id, code = key
    envelope = verification.verify(Letter.get_by_id(letter_id))
    return InboxRow(
        number=number,
        id=code,
        sender=party_text(envelope.sender) if envelope else UNVERIFIED,
        kind=envelope.document.kind if envelope else UNVERIFIED,
        dispatched_at=envelope.dispatched if envelope else received,
        received_at=received,
        unread=envelope is not None and is_unread(envelope.letter),
    )


type LetterKey = tuple[Seconds, int, str]
"""The time, id and code of a letter, which place it in a list."""


def read_part[R: Result](
    found: list[LetterKey],
    first_number: int,
    search: Callable[[Seconds, int, int], list[LetterKey]] | None,
    read: Callable[[Iterable[tuple[int, LetterKey]]], R],
) -> ListPart[R]:
    """Read the next part of a list of letters.

    When `found` runs out, `search`, if given, finds the letters that are older than its last.
    """
    shown, rest = found[:PART_ROWS], found[PART_ROWS:]
    if search and shown and not rest:
        time, letter_id, _ = shown[-1]
        rest = search(time, letter_id, PART_ROWS)
    read_next = partial(read_part, rest, first_number + len(shown), search, read) if rest else None
    return ListPart(read(enumerate(shown, first_number)), read_next, uses_caches=True)


@command("mail", topic="Mail", example="mail")
def latest(context: Context) -> ListPart[Inbox]:
    """List your latest mail, as mail list does."""
    return inbox(context)


class Opened(Result, frozen=True):
    id: str
    kind: str
    sender: str
    addressee: str
    origin: str | None
    written_at: Seconds
    dispatched_at: Seconds | None
    received_at: Seconds | None
    incoming: bool
    replying_to: str | None
    body: str

    def show(self, page: Page) -> None:
        page.heading(f"{words(self.kind).replace('-', ' ').capitalize()} {self.id}")
        page.field("From", self.sender + (f", at {self.origin}" if self.origin else ""))
        page.field(
            "To", self.addressee + (f", answering {self.replying_to}" if self.replying_to else "")
        )
        if self.dispatched_at is None:
            page.field("Sent", "not yet: it waits for a beacon")
        else:
            came = f"; came {game_time(self.received_at)}" if self.received_at is not None else ""
            page.field("Sent", game_time(self.dispatched_at) + came)
        page.blank()
        page.say(self.body)
        answerable = self.kind == Personal.kind() and self.incoming
        if self.dispatched_at is not None:
            answer = f"mail reply {self.id} TEXT, or " if answerable else ""
            page.next(f"{answer}trace {self.id}")


def origin_name(context: Context, system_id: int | None) -> str | None:
    """Return a system's name, or "an uncharted system" if it is not on the captain's chart."""
    if system_id is None:
        return None
    charted = known.is_charted(context.captain.id, system_id, context.now)
    return atlas.system(system_id).name if charted else "an uncharted system"


def _contents(letter: Letter, reader: Party) -> dict[str, Any]:
    """Return all that a captain can read in their own message, or refuse if any fails its check."""
    if (unsent := verification.body_aboard(letter, reader)) is not None:
        return unsent
    envelope = genuine(letter)
    if (body := verification.body_of(envelope, reader)) is None:
        raise NotGenuine(envelope.code)
    if envelope.document.enclosure is None:
        return body
    if (terms := verification.enclosure_of(envelope, reader)) is None:
        raise NotGenuine(envelope.code)
    return body | msgspec.json.decode(terms, type=dict[str, Any])


@command("mail read", topic="Mail", example="mail read K7M2QXDA")
def read(context: Context, id: Annotated[str, _ID]) -> Opened:
    """Open a message that you have received or sent."""
    letter, reader = _find(context, id), own_party(context)
    body = _contents(letter, reader)
    incoming = letter.addressee == reader.address and letter.received_at_id is not None
    if incoming and is_unread(letter) and not context.no_writes:
        letter.read = True
    return Opened(
        id=letter.code,
        kind=letter.kind,
        sender=party_text(Party.at(letter.sender)),
        addressee=party_text(Party.at(letter.addressee)),
        origin=origin_name(context, letter.origin_id),
        written_at=letter.written,
        dispatched_at=letter.dispatched,
        received_at=letter.closed if incoming else letter.receipted,
        incoming=incoming,
        replying_to=body.get("replying_to"),
        body=message_text(letter.kind, body),
    )
