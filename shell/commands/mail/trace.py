"""The command to show who signed a message and how it travelled."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated

from msgspec import Struct

from keys import signing, ssh_keys
from models.mail import Letter, letters_received, letters_sent
from models.rows import not_null
from shell.arguments.mail import PAGE, own_party
from shell.commands.mail.mail import (
    UNVERIFIED,
    code_for,
    origin_name,
    own_letter,
    party_text,
)
from shell.context import Context
from shell.screen.figures import game_time, span
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import command
from shell.syntax.kinds import Suggestion, Word
from shell.syntax.misuse import quoted
from shell.wording.sentences import worded
from sim.charting import known
from sim.core.facts import Refusal
from sim.core.units import Seconds
from sim.law import fugitives, warrants
from sim.mail import envelopes, provenance, verification
from sim.mail.envelopes import Party, Role
from sim.news.reader import Reader
from sim.traffic import carriage
from sim.traffic.network import Hop

_SPREAD_SHOWN = 12


@worded
class NothingToTrace(Refusal):
    """Nothing that has reached you is called {typed}. See: mail list, or news"""

    typed: str


@worded
class NotYetSigned(Refusal):
    """It waits aboard, and is signed when it is handed to a beacon."""


def _messages(context: Context) -> Iterator[Suggestion]:
    address = own_party(context).address
    letters = *letters_received(address, PAGE), *letters_sent(address, 0, PAGE)
    for envelope in filter(None, map(verification.verify, letters)):
        yield envelope.code, envelope.document.kind


MESSAGE_ID = Word(
    "an identifier, or a row of the last mail or news list", suggest=_messages, label="ID"
)


def find_signed(context: Context, typed: str) -> Letter:
    """Find a signed letter, warrant or news item that the captain has, by its code or row."""
    code = code_for(context, typed, "mail list", "mail sent", "news")
    letter = own_letter(context, code) or warrants.letter_of(
        context.universe, context.captain.id, code
    )
    if letter is None and (here := context.ship.system_id):
        letter = fugitives.letter_coded(context.universe, here, code)
    if letter is None:
        if (item := Reader(context.universe, context.captain.id).find(code)) is None:
            raise NothingToTrace(quoted(typed))
        letter = item.signed(context.universe)
    if verification.body_aboard(letter, own_party(context)) is not None:
        raise NotYetSigned
    return letter


def fingerprint_of(context: Context, party: Party) -> str:
    return ssh_keys.read_public_key(key_line(context, party))[0]


def key_line(context: Context, party: Party) -> str:
    return signing.public_line(envelopes.public_key(context.universe.vault, party))


class HopRow(Struct, frozen=True):
    origin: str
    destination: str
    carrier: str
    player: str | None
    """The player who carried it, or None for a scheduled vessel."""
    departs_at: Seconds
    arrives_at: Seconds


class Trace(Result, frozen=True):
    rows_field = "hops"
    id: str
    kind: str
    signer: str
    principal: str
    fingerprint: str
    verifies: bool
    sealed: bool
    origin: str
    event_at: Seconds
    observed_at: Seconds
    dispatched_at: Seconds
    expires_at: Seconds | None
    arrived_at: Seconds | None
    """When it reached the beacon where the captain got it. None if the captain sent it."""
    receipted_at: Seconds | None
    """When the addressee received it, or None until their receipt has come back."""
    expected: bool
    """Whether the hops are predicted from the timetable, as for a message that the captain sent."""
    spreads: bool
    """Whether the hops are the first of many that spread outward, and not a single path."""
    hops: list[HopRow]

    def show(self, page: Page) -> None:
        if not self.verifies:
            page.heading(f"Message {self.id}")
            page.field("Check", "the signature is FALSE", 9)
            page.warn("It is not as it was signed, so nothing in it can be trusted.")
            return
        page.heading(f"{self.kind.replace('-', ' ').capitalize()} {self.id}")
        sealed = ", and sealed" if self.sealed else ""
        page.field("Signed", f"by {self.signer}{sealed}", 9)
        page.field("Check", "the signature verifies", 9)
        if self.event_at != self.dispatched_at:
            page.field("Event", game_time(self.event_at), 9)
        page.field("Sent", f"{game_time(self.dispatched_at)}, from {self.origin}", 9)
        if self.arrived_at is not None:
            took = (
                f"{game_time(self.arrived_at)}, after {span(self.arrived_at - self.dispatched_at)}"
            )
            page.field("Came", took if self.hops else "at once", 9)
        if self.receipted_at is not None:
            page.field("Receipt", f"they had it on {game_time(self.receipted_at)}", 9)
        elif self.expected and self.expires_at is not None:
            page.field("Expires", game_time(self.expires_at), 9)
        if self.hops:
            page.blank()
            self._show_hops(page)
            if self.spreads and len(self.hops) == _SPREAD_SHOWN:
                page.say("It spreads on from those.")
        elif self.expected:
            page.say("No service that you know of takes it farther.")

    def _show_hops(self, page: Page) -> None:
        columns = (
            Column("Expected at" if self.expected else "Landed at", wraps=True),
            Column("When"),
            Column("Carrier", folds=True),
            Column("From", optional=True),
        )
        rows = (
            (
                hop.destination,
                page.calendar.moment(hop.arrives_at),
                f"{hop.carrier} ({hop.player})" if hop.player else hop.carrier,
                hop.origin,
            )
            for hop in self.hops
        )
        page.table(columns, rows)


def _destination_id(letter: Letter) -> int | None:
    """Return the one system that a letter is going to, or None if it spreads outward."""
    to = Party.at(letter.addressee)
    return to.id if to.role is Role.OFFICE else letter.held_at_id


def _expected_hops(context: Context, letter: Letter) -> list[Hop]:
    """Predict a letter's hops: its path to its destination, or the first hops of its spread."""
    timetable = known.timetable_of(context.captain.id, context.now)
    origin_id, dispatched = not_null(letter.origin_id), not_null(letter.dispatched)
    if destination_id := _destination_id(letter):
        return list(carriage.quickest(origin_id, destination_id, dispatched, timetable) or ())
    spread = (hop for _, _, hop in carriage.spread(origin_id, dispatched, timetable) if hop)
    ends = dispatched + letter.life if letter.life else None
    return [hop for hop in islice(spread, _SPREAD_SHOWN) if ends is None or hop.arrives <= ends]


def chain_of(context: Context, letter: Letter) -> provenance.Chain | None:
    """Return the chain of custody that brought a letter to the captain.

    Return None for a letter that they sent, since they cannot see how far it has got.
    """
    if letter.sender == own_party(context).address:
        return None
    return provenance.chain_to(context.captain.id, letter, context.now)


def _hop_row(context: Context, hop: Hop) -> HopRow:
    carrier, player = provenance.carrier_of(context.universe, hop)
    return HopRow(
        origin=origin_name(context, hop.origin_id) or "",
        destination=origin_name(context, hop.destination_id) or "",
        carrier=carrier,
        player=player,
        departs_at=hop.departs,
        arrives_at=hop.arrives,
    )


def _false_trace(code: str) -> Trace:
    """Return the trace of a message that fails its check, which repeats none of its claims."""
    return Trace(
        id=code,
        kind=UNVERIFIED,
        signer=UNVERIFIED,
        principal="",
        fingerprint="",
        verifies=False,
        sealed=False,
        origin="",
        event_at=0,
        observed_at=0,
        dispatched_at=0,
        expires_at=None,
        arrived_at=None,
        receipted_at=None,
        expected=False,
        spreads=False,
        hops=[],
    )


@command("trace", topic="Mail", example="trace K7M2QXDA")
def trace(context: Context, id: Annotated[str, MESSAGE_ID]) -> Trace:
    """Show who signed a message or a news item, and each carrier that brought it.

    For something that you sent, this is the path that the timetable promises.
    """
    letter = find_signed(context, id)
    if (envelope := verification.verify(letter)) is None:
        return _false_trace(letter.code)
    signer, document, chain = envelope.sender, envelope.document, chain_of(context, letter)
    return Trace(
        id=letter.code,
        kind=letter.kind,
        signer=party_text(signer),
        principal=signer.principal,
        fingerprint=fingerprint_of(context, signer),
        verifies=True,
        sealed=document.sealed is not None or document.enclosure is not None,
        origin=origin_name(context, letter.origin_id) or "",
        event_at=document.event_at,
        observed_at=document.observed_at,
        dispatched_at=not_null(letter.dispatched),
        expires_at=document.expires_at,
        arrived_at=chain.arrived if chain else None,
        receipted_at=None if chain else letter.receipted,
        expected=chain is None,
        spreads=chain is None and _destination_id(letter) is None,
        hops=[
            _hop_row(context, hop)
            for hop in (chain.hops if chain else _expected_hops(context, letter))
        ],
    )
