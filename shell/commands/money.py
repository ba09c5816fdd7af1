"""Balances, and the journal behind them."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct

from models.money import Account, Kind, Ledger, latest_entries
from models.ships import ships_of
from shell.bridge import Bridge
from shell.screen.figures import game_time, money, words
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import command
from shell.syntax.kinds import Choice, Suggestion, Unpaged, Word
from shell.syntax.matching import choose
from sim.advice.income import pending_income
from sim.core.units import Credits, Seconds
from sim.worlds import atlas

JOURNAL_PAGE = 20


class PendingPay(Struct, frozen=True):
    task: str
    office: str
    amount_credits: Credits
    expected_at: Seconds | None


class Accounts(Result, frozen=True):
    rows_field = "pending"
    cash_credits: Credits
    restricted_credits: Credits
    reserved_credits: Credits
    principal_credits: Credits
    pending_credits: Credits
    pending: list[PendingPay]

    def show(self, page: Page) -> None:
        page.field("Cash", money(self.cash_credits), 11)
        for label, amount, meaning in (
            ("Restricted", self.restricted_credits, "for ship's expenses"),
            ("Reserved", self.reserved_credits, "held as collateral"),
            ("Principal", self.principal_credits, "owed on the ship"),
            ("Pending", self.pending_credits, "in the mail"),
        ):
            if amount:
                page.field(label, f"{money(amount)} {meaning}", 11)
        if self.pending:
            columns = (
                Column("Task"),
                Column("Cr", right=True),
                Column("Expected"),
                Column("From", optional=True),
            )
            rows = (
                (
                    pay.task,
                    f"{pay.amount_credits:,}",
                    page.calendar.moment(pay.expected_at) if pay.expected_at else "unknown",
                    pay.office,
                )
                for pay in self.pending
            )
            page.blank()
            page.table(columns, rows)


@command("accounts", topic="Trading", example="accounts")
def accounts(bridge: Bridge) -> Accounts:
    """Show your balances, and pay that is in the mail.

    A filing must reach the office that issued the work, and its remittance must then reach
    you. The dates come from the carriers' timetable, and move if you do.
    """
    ledger = Ledger.get_by_id(bridge.captain.id)
    pending = [
        PendingPay(p.task.code, atlas.system(p.task.origin_id).name, p.task.payment, p.expected)
        for p in pending_income(bridge.ship, bridge.now)
    ]
    owed = sum(pay.amount_credits for pay in pending)
    return Accounts(
        ledger.liquid, ledger.restricted, ledger.reserved, ledger.principal, owed, pending
    )


class Entry(Struct, frozen=True):
    id: int
    time: Seconds
    account: Account
    kind: Kind
    amount_credits: Credits
    balance_credits: Credits
    ship_name: str
    memo: str


class Journal(Result, frozen=True):
    rows_field = "entries"
    entries: list[Entry]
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
                words(entry.kind if wide else entry.kind.removeprefix("task_")),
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


def _ships(bridge: Bridge) -> Iterator[Suggestion]:
    return ((ship.name, ship.class_name) for ship in ships_of(bridge.captain.id))


@command("journal", topic="Trading", example="journal --kind fuel")
def journal(
    bridge: Bridge,
    *,
    all_: Annotated[bool, Unpaged(f"every entry, not the last {JOURNAL_PAGE}")] = False,
    kind: Annotated[Kind | None, Choice("one class of transaction", Kind)] = None,
    account: Annotated[Account | None, Choice("one account", Account)] = None,
    ship: Annotated[str | None, Word("one vessel", suggest=_ships)] = None,
) -> Journal:
    """List every change to your balances, oldest first.

    Liquid is your cash. Restricted credit pays only for the ship's expenses, and pays for
    them first. Principal is what you owe on the ship.
    """
    captain_id = bridge.captain.id
    names = {each.id: each.name for each in ships_of(captain_id)}
    ship_id = None if ship is None else choose("ship", ship, {n: i for i, n in names.items()})
    most = Ledger.get_by_id(captain_id).entries if all_ else JOURNAL_PAGE
    found = latest_entries(captain_id, account, kind, ship_id, most + 1)
    entries = [
        Entry(number, time, Account(book), Kind(sort), amount, balance, names[vessel], memo)
        for number, time, book, sort, amount, balance, vessel, memo in reversed(found[:most])
    ]
    return Journal(entries, more=len(found) > most)
