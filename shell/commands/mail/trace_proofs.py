"""Commands to export a signed message as proof, and to list the keys that verify it."""

from typing import Annotated

from msgspec import Struct

from keys import signing
from shell.arguments.mail import find_player, own_party
from shell.arguments.systems import find_system, system_option
from shell.commands.mail.mail import genuine
from shell.commands.mail.trace import MESSAGE_ID, chain_of, find_signed, fingerprint_of, key_line
from shell.context import Context
from shell.screen.page import Column, Page, wrapped
from shell.screen.result import Result
from shell.syntax.declaration import command
from shell.syntax.kinds import Choice, Count, Flag, Word
from shell.wording.sentences import worded
from sim.core.facts import Refusal
from sim.legal_orders import orders
from sim.mail import envelopes, provenance, verification
from sim.mail.envelopes import Party, Role
from sim.worlds.polities import home_polity

_SIGNERS_SHOWN = 3
_PARTS = {
    "document": "exactly what was signed",
    "signature": "in OpenSSH's form",
    "signers": "the signer's line of an allowed signers file",
    "terms": "the sealed part of an order that was served on you",
}


@worded
class NoSuchHop(Refusal):
    """Its chain of custody has {hops} hops. See: trace"""

    hops: int


@worded
class NoSealedTerms(Refusal):
    """It has no sealed terms that you can open. Only an order that was served on you has them."""


class Exported(Result, frozen=True):
    id: str
    principal: str
    namespace: str
    document: str
    signature: str
    signers: str
    part: str | None
    terms: str | None
    """The sealed part, opened. Its SHA-256 is the document's `enclosure_sha256`."""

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
        if self.terms:
            page.say(
                "To prove its sealed terms, save --part terms. The document has their SHA-256."
            )


def _show_shell_command(page: Page, text: str) -> None:
    """Show a shell command with a backslash at each line break, so that it can be copied."""
    *broken, last = wrapped(text, page.width - len(" \\"))
    page.lines += [*(f"{line} \\" for line in broken), last]


def _allowed_signers_line(context: Context, party: Party) -> str:
    return f"{party.principal} {key_line(context, party)}"


@command("export", topic="Mail", example="export K7M2QXDA")
def export(
    context: Context,
    id: Annotated[str, MESSAGE_ID],
    *,
    part: Annotated[str | None, Choice("print one part, for a file", _PARTS)] = None,
    hop: Annotated[int | None, Count("the beacon's receipt for this hop instead", 1, 9999)] = None,
) -> Exported:
    """Take away a signed message, such as a warrant or a discovery certificate.

    Stock ssh-keygen can verify it. A sealed body stays sealed. So do the terms of a warrant or an
    impound order, unless it was served on you.
    """
    envelope = genuine(find_signed(context, id))
    # Keep a warrant's own code, since the captain may not know the code of its letter.
    code = id.upper() if orders.find(id.upper()) else envelope.code
    if hop is not None:
        hops = chain.hops if (chain := chain_of(context, envelope.letter)) else ()
        if hop > len(hops):
            raise NoSuchHop(len(hops))
        envelope = genuine(provenance.custody_receipt(context.universe, envelope, hops[hop - 1]))
        code += f" --hop {hop}"
    signer, terms = envelope.sender, verification.enclosure_of(envelope, own_party(context))
    if part == "terms" and terms is None:
        raise NoSealedTerms
    return Exported(
        id=code,
        principal=signer.principal,
        namespace=envelopes.purpose(envelope.document.kind),
        document=envelope.signed_text,
        signature="\n".join([*signing.armored(envelope.letter.signature), ""]),
        signers=_allowed_signers_line(context, signer) + "\n",
        part=part,
        terms=None if terms is None else terms.decode(),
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
        Signer(p.principal, fingerprint_of(context, p), _allowed_signers_line(context, p))
        for p in parties
    ]
    return Signers(rows, file)
