"""The `journal` command, which lists every change to a captain's balances."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated

from msgspec import Struct

from models.money import Account, Ledger, TransactionKind, entries_between
from models.ships import ships_of
from shell.arguments.ships import find_ship
from shell.context import Context
from shell.screen.figures import game_time, words
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import PART_ROWS, ListPart, command, in_parts
from shell.syntax.kinds import Choice, Suggestion, Unpaged, Word
from sim.core.units import Credits, Seconds

JOURNAL_PAGE = 20
_SEARCH_STEP = 2000


class JournalRow(Struct, frozen=True):
    id: int
    time: Seconds
    account: Account
    kind: TransactionKind
    amount_credits: Credits
    balance_credits: Credits
    ship_name: str
    memo: str


class Journal(Result, frozen=True):
    rows_field = "entries"
    entries: list[JournalRow]
    more: bool
    """Whether earlier entries were left out."""

    def show(self, page: Page) -> None:
        if not self.entries:
            page.say("No entries match.")
            return
        wide = page.width > 60
        columns = (
            Column("When" if wide else "Day", right=not wide),
            Column("Kind"),
            Column("Cr", right=True),
            Column("Account"),
            Column("Balance", right=True, optional=True),
            Column("Note", optional=True, wraps=wide),
        )
        rows = (
            (
                game_time(entry.time) if wide else game_time(entry.time).split()[1],
                words(entry.kind if wide else entry.kind.rpartition("_")[2]),
                f"{entry.amount_credits:+,}",
                entry.account if wide or len(entry.account) < 7 else f"{entry.account[:5]}.",
                f"{entry.balance_credits:,}",
                entry.memo,
            )
            for entry in self.entries
        )
        page.table(columns, rows)
        if self.more:
            page.say("Earlier entries are under: journal --all")


def _ships(context: Context) -> Iterator[Suggestion]:
    return ((ship.name, ship.class_name) for ship in ships_of(context.captain.id))


@command("journal", topic="Money", example="journal --kind fuel")
def journal(
    context: Context,
    *,
    all_: Annotated[bool, Unpaged(f"every entry, not the last {JOURNAL_PAGE}")] = False,
    kind: Annotated[
        TransactionKind | None, Choice("one class of transaction", TransactionKind)
    ] = None,
    account: Annotated[Account | None, Choice("one account", Account)] = None,
    ship: Annotated[str | None, Word("one vessel", suggest=_ships)] = None,
) -> ListPart[Journal]:
    """List every change to your balances, oldest first.

    Liquid is your cash. Restricted credit pays only for the ship's expenses, and pays for
    them first. Reserved is held for collateral, tariff and treatment. Principal is what you owe
    on the ship.
    """
    captain_id = context.captain.id
    ships = ships_of(captain_id)
    names = {each.id: each.name for each in ships}
    ship_id = None if ship is None else find_ship(context, ship, ships).id
    count = Ledger.get_by_id(captain_id).entries

    def entries(first: int, last: int) -> list[JournalRow]:
        found = entries_between(captain_id, first, last, account, kind, ship_id)
        return [
            JournalRow(
                id=number,
                time=time,
                account=Account(stored_account),
                kind=TransactionKind(stored_kind),
                amount_credits=amount,
                balance_credits=balance,
                ship_name=names[vessel_id],
                memo=memo,
            )
            for number, time, stored_account, stored_kind, amount, balance, vessel_id, memo in found
        ]

    if all_:
        numbers = range(1, count + 1)
        return in_parts(numbers, lambda some: Journal(entries(some[0], some[-1]), more=False))
    filtered = kind or account or ship_id
    return _last_page(entries, count, later=[], step=PART_ROWS if filtered else JOURNAL_PAGE + 1)


def _last_page(
    entries: Callable[[int, int], list[JournalRow]], last: int, later: list[JournalRow], step: int
) -> ListPart[Journal]:
    """Find the last page of matching entries, searching back `step` entries from `last`.

    `later` holds the matches found so far. Each step is a separate part of the list, since a filter
    may match very few entries of a long journal.
    """
    found = entries(last - step + 1, last) + later
    if len(found) > JOURNAL_PAGE or last <= step:
        return ListPart(Journal(found[-JOURNAL_PAGE:], more=len(found) > JOURNAL_PAGE))
    search_on = partial(_last_page, entries, last - step, found, _SEARCH_STEP)
    return ListPart(Journal([], more=False), search_on)
