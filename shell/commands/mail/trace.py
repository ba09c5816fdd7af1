"""Commands to show who signed a message and how it travelled, and to export it as proof."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated

from msgspec import Struct

from keys import signing, ssh_keys
from models.legal_orders import Instrument
from models.mail import Letter, letters_received, letters_sent
from models.rows import not_null
from shell.arguments.mail import PAGE, find_player, own_party
from shell.arguments.systems import find_system, system_option
from shell.commands.mail.mail import code_for, origin_name, own_letter, party_text
from shell.context import Context
from shell.screen.figures import game_time, span
from shell.screen.page import Column, Page, wrapped
from shell.screen.result import Result
from shell.syntax.declaration import command
from shell.syntax.kinds import Choice, Count, Flag, Suggestion, Word
from shell.syntax.misuse import quoted
from shell.wording.sentences import worded
from sim.charting import known
from sim.core.facts import Refusal
from sim.core.units import Seconds
from sim.law import warrants
from sim.mail import envelopes, provenance
from sim.mail.envelopes import Party, Role
from sim.news.reader import Reader
from sim.traffic import carriage
from sim.traffic.network import Hop
from sim.worlds.polities import home_polity

_SPREAD_SHOWN, _SIGNERS_SHOWN = 12, 3
_PARTS = {
    "document": "exactly what was signed",
    "signature": "in OpenSSH's form",
    "signers": "the signer's line of an allowed signers file",
}


@worded
class NothingToTrace(Refusal):
    """Nothing that has reached you is called {typed}. See: mail list, or news"""

    typed: str


@worded
class NotYetSigned(Refusal):
    """It waits aboard, and is signed when it is handed to a beacon."""


@worded
class NoSuchHop(Refusal):
    """Its chain of custody has {hops} hops. See: trace"""

    hops: int


def _messages(context: Context) -> Iterator[Suggestion]:
    address = own_party(context).address
    for letter in (*letters_received(address, PAGE), *letters_sent(address, 0, PAGE)):
        yield letter.code, letter.kind


_ID = Word("an identifier, or a row of the last mail or news list", suggest=_messages, label="ID")


def _find(context: Context, typed: str) -> Letter:
    """Find a signed letter, warrant or news item that the captain has, by its code or row."""
    code = code_for(context, typed, "mail list", "mail sent", "news")
    letter = own_letter(context, code) or warrants.letter_of(
        context.universe, context.captain.id, code
    )
    if letter is None:
        if (item := Reader(context.universe, context.captain.id).find(code)) is None:
            raise NothingToTrace(quoted(typed))
        letter = item.signed(context.universe)
    if letter.dispatched is None:
        raise NotYetSigned
    return letter


def _fingerprint(context: Context, party: Party) -> str:
    return ssh_keys.read_public_key(_key_line(context, party))[0]


def _key_line(context: Context, party: Party) -> str:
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
        page.heading(f"{self.kind.replace('-', ' ').capitalize()} {self.id}")
        sealed = ", and sealed" if self.sealed else ""
        page.field("Signed", f"by {self.signer}{sealed}", 9)
        page.field("Check", "the signature " + ("verifies" if self.verifies else "is FALSE"), 9)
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


def _chain(context: Context, letter: Letter) -> provenance.Chain | None:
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


@command("trace", topic="Mail", example="trace K7M2QXDA")
def trace(context: Context, id: Annotated[str, _ID]) -> Trace:
    """Show who signed a message or a news item, and each carrier that brought it.

    For something that you sent, this is the path that the timetable promises.
    """
    letter, universe = _find(context, id), context.universe
    signer, chain = Party.at(letter.sender), _chain(context, letter)
    document = envelopes.document_of(letter)
    return Trace(
        id=letter.code,
        kind=letter.kind,
        signer=party_text(signer),
        principal=signer.principal,
        fingerprint=_fingerprint(context, signer),
        verifies=envelopes.verified(universe, letter) is not None,
        sealed=document.sealed is not None,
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


class Exported(Result, frozen=True):
    id: str
    principal: str
    namespace: str
    document: str
    signature: str
    signers: str
    part: str | None

    def show(self, page: Page) -> None:
        if self.part:  # this is saved to a file, so it must not be wrapped
            page.lines += getattr(self, self.part).splitlines()
            return
        page.say("Save each of its three parts to a file of that name, as in:")
        _show_shell_command(page, f"ssh NAME@HOST export {self.id} --part document > document")
        page.say("Then anyone can check it with:")
        names = f"-I {self.principal} -n {self.namespace}"
        _show_shell_command(
            page, f"ssh-keygen -Y verify -f signers -s signature {names} < document"
        )


def _show_shell_command(page: Page, text: str) -> None:
    """Show a shell command with a backslash at each line break, so that it can be copied."""
    *broken, last = wrapped(text, page.width - len(" \\"))
    page.lines += [*(f"{line} \\" for line in broken), last]


def _allowed_signers_line(context: Context, party: Party) -> str:
    return f"{party.principal} {_key_line(context, party)}"


@command("export", topic="Mail", example="export K7M2QXDA")
def export(
    context: Context,
    id: Annotated[str, _ID],
    *,
    part: Annotated[str | None, Choice("print one part, for a file", _PARTS)] = None,
    hop: Annotated[int | None, Count("the beacon's receipt for this hop instead", 1, 9999)] = None,
) -> Exported:
    """Take away a signed message, such as a warrant or a discovery certificate.

    Stock ssh-keygen can verify it. A sealed body stays sealed.
    """
    letter = _find(context, id)
    # Keep a warrant's own code, since the captain may not know the code of its letter.
    code = id.upper() if Instrument.find(id.upper()) else letter.code
    if hop is not None:
        hops = chain.hops if (chain := _chain(context, letter)) else ()
        if hop > len(hops):
            raise NoSuchHop(len(hops))
        letter = provenance.custody_receipt(context.universe, letter, hops[hop - 1])
        code += f" --hop {hop}"
    signer = Party.at(letter.sender)
    return Exported(
        id=code,
        principal=signer.principal,
        namespace=envelopes.purpose(letter.kind),
        document=bytes(letter.envelope).decode(),
        signature="\n".join([*signing.armored(letter.signature), ""]),
        signers=_allowed_signers_line(context, signer) + "\n",
        part=part,
    )


class Signer(Struct, frozen=True):
    principal: str
    fingerprint: str
    line: str


class Signers(Result, frozen=True):
    rows_field = "signers"
    signers: list[Signer]
    as_file: bool

    def show(self, page: Page) -> None:
        if self.as_file:
            page.lines += [signer.line for signer in self.signers]
        else:
            columns = Column("Signer"), Column("Key", wraps=True)
            shown, rest = self.signers[:_SIGNERS_SHOWN], self.signers[_SIGNERS_SHOWN:]
            page.table(columns, ((signer.principal, signer.fingerprint) for signer in shown))
            if rest:
                page.say(f"{len(rest)} more are in: signers --file. For one: signers --system NAME")


@command("signers", topic="Mail", example="signers --system Sol")
def signers(
    context: Context,
    *,
    system: Annotated[str | None, system_option("its office and beacon")] = None,
    player: Annotated[str | None, Word("their captain")] = None,
    file: Annotated[bool, Flag("print an allowed signers file, for ssh-keygen")] = False,
) -> Signers:
    """List this universe's published keys.

    By default these are yours, and those of your home polity's offices and beacons.
    """
    home = home_polity(context.player.home_polity_id).members
    systems = [find_system(context, system).id] if system else [] if player else home
    parties = [Party(role, id) for id in systems for role in (Role.OFFICE, Role.BEACON)]
    if player or not system:
        parties.insert(
            0, Party(Role.CAPTAIN, find_player(player).id) if player else own_party(context)
        )
    rows = [
        Signer(p.principal, _fingerprint(context, p), _allowed_signers_line(context, p))
        for p in parties
    ]
    return Signers(rows, file)
