"""The command that lists what a captain has sent."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated

from msgspec import Struct

from models.mail import (
    Letter,
    letters_aboard,
    sent_before,
)
from shell.arguments.mail import PAGE, own_party
from shell.arguments.rows import remember_rows
from shell.commands.mail.mail import MOST_NUMBERED, UNVERIFIED, LetterKey, party_text, read_part
from shell.context import Context
from shell.screen.figures import game_time
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import ListPart, command
from shell.syntax.kinds import Unpaged
from sim.core.units import Seconds
from sim.mail import verification
from sim.mail.envelopes import Party


class SentRow(Struct, frozen=True):
    number: int
    id: str
    addressee: str
    kind: str
    written_at: Seconds
    state: str
    """What the sender knows: aboard, sent, received, expired with no receipt, or unverified."""


class Outbox(Result, frozen=True):
    rows_field = "messages"
    messages: list[SentRow]
    more: bool

    def show(self, page: Page) -> None:
        if not self.messages:
            return page.say("You have sent nothing.")
        self.show_rows(page)
        if self.more:
            page.say("There are older ones (mail sent --all).")
        return page.next("trace 1")

    def show_rows(self, page: Page) -> None:
        columns = (
            Column("#", right=True),
            Column("To", wraps=True),
            Column("Kind", folds=True),
            Column("State"),
            Column("Written", folds=True),
            Column("Id", optional=True),
        )
        rows = (
            (
                str(m.number),
                m.addressee,
                m.kind.rpartition("-")[2],
                m.state,
                game_time(m.written_at),
                m.id,
            )
            for m in self.messages
        )
        page.table(columns, rows)


def _state(letter: Letter, now: Seconds) -> str:
    if letter.dispatched is None:
        return "aboard"
    if letter.receipted is not None:
        return "received"
    return "expired" if letter.life and now > letter.dispatched + letter.life else "sent"


@command("mail sent", topic="Mail", example="mail sent")
def outbox(
    context: Context,
    *,
    all_: Annotated[bool, Unpaged(f"every one, not the last {PAGE}")] = False,
) -> ListPart[Outbox]:
    """List the letters and filings that you have sent, latest first."""
    sender, now = own_party(context), context.now
    address = sender.address
    search = partial(sent_before, address)
    aboard = [(now, each.id, each.code) for each in reversed(letters_aboard(address))]
    sent = search(now + 1, 0, MOST_NUMBERED if all_ else PAGE + 1)
    more = not all_ and len(sent) > PAGE
    found = aboard + (sent if all_ else sent[:PAGE])
    remember_rows(context, "mail sent", (code for *_, code in found))

    def read(keys: Iterable[tuple[int, LetterKey]]) -> Outbox:
        return Outbox([_sent_row(number, key, sender, now) for number, key in keys], more)

    return read_part(found, first_number=1, search=search if all_ and sent else None, read=read)


def _sent_row(number: int, key: LetterKey, sender: Party, now: Seconds) -> SentRow:
    time, letter_id, code = key
    letter = Letter.get_by_id(letter_id)
    if not verification.verify(letter) and verification.body_aboard(letter, sender) is None:
        return SentRow(
            number=number,
            id=code,
            addressee=UNVERIFIED,
            kind=UNVERIFIED,
            written_at=time,
            state=UNVERIFIED,
        )
    return SentRow(
        number=number,
        id=letter.code,
        addressee=party_text(Party.at(letter.addressee)),
        kind=letter.kind,
        written_at=letter.written,
        state=_state(letter, now),
    )
