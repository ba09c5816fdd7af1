"""Commands to show a ship's wear and warranty, and to read its casualty reports."""

from typing import Annotated, Any

from msgspec import Struct

from models.ships import Ship
from models.yards import CasualtyReport, casualty_reports
from shell.arguments.ships import find_ship, ship_argument
from shell.arguments.systems import system_name
from shell.context import Context
from shell.screen.figures import game_time, money, plural, words
from shell.screen.page import Column, Page
from shell.screen.result import Change, Result
from shell.syntax.declaration import ListPart, Proposal, command, in_parts
from shell.syntax.kinds import Count, Unpaged
from shell.wording.condition import SYMPTOMS
from shell.wording.sentences import sentence, worded
from sim.core.facts import Refusal, Report
from sim.core.units import DAY, MONTH, Credits, Seconds
from sim.crew import roster
from sim.estate import ship_market
from sim.ships import casualties, damage, upkeep, wear
from sim.ships.fitting import fitting


class Installation(Struct, frozen=True):
    id: str
    state: damage.State
    hits: int
    age_seconds: Seconds
    operating_seconds: Seconds
    jumps: int
    maneuvers: int
    skims: int
    life_percent: int
    """How far it is through five years or 200 transits, in percent. Past 180 it is worn out."""
    warranty_until_at: Seconds | None
    fault: str | None
    cure: str | None
    """The cheapest command that puts the fault right."""


class Condition(Result, frozen=True):
    rows_field = "installations"
    ship_name: str
    condition_percent: int
    upkeep_credits: Credits
    missed_upkeep: int
    warranty_jumps: int
    """How many more Jumps the ship's own warranty covers."""
    installations: list[Installation]
    """The installations, with the hull last. Structure and armor are listed only if hit."""

    def show(self, page: Page) -> None:
        page.heading(f"{self.ship_name}, in {self.condition_percent}% condition")
        missed = f"; the last {self.missed_upkeep} missed" if self.missed_upkeep else ""
        page.field("Upkeep", f"{money(self.upkeep_credits)} a month{missed}", 9)
        cover = "ended"
        if until := self.installations[-1].warranty_until_at:
            cover = f"to day {until // DAY}, or for {plural(self.warranty_jumps, 'more Jump')}"
        page.field("Warranty", cover, 9)
        columns = (
            Column("Installation"),
            Column("State"),
            Column("Life", right=True),
            Column("Months", right=True, optional=True),
            Column("Jumps", right=True, optional=True),
            Column("Warranty", optional=True),
            Column("Days run", right=True, optional=True),
        )
        page.table(columns, map(self._cells, self.installations))
        for each in self.installations:
            if each.fault:
                page.warn(f"Fault: {SYMPTOMS[each.fault]}. A yard cures it with: {each.cure}")
        if damage.repairable({each.id: each.hits for each in self.installations if each.hits}):
            page.next("repair")

    @staticmethod
    def _cells(each: Installation) -> tuple[str, ...]:
        until = each.warranty_until_at
        return (
            words(each.id),
            plural(each.hits, "hit") if each.state is damage.State.DAMAGED else each.state,
            f"{each.life_percent}%",
            str(each.age_seconds // MONTH),
            str(each.jumps),
            f"to day {until // DAY}" if until else "none",
            f"{each.operating_seconds // DAY:,}",
        )


def _installation(ship: Ship, name: str, now: Seconds) -> Installation:
    age, use = wear.service_record(ship, name, now)
    hits = ship.hits.get(name, 0)
    until = wear.warranty_until(ship, name, now)
    fault = next((quirk.id for quirk in wear.symptoms(ship) if quirk.installation == name), None)
    cure = None
    if fault:
        paid_cure = "refit" if wear.QUIRKS[fault].minor else f"replace {words(name)}"
        cure = "repair" if until else paid_cure
    return Installation(
        id=name,
        state=damage.state(name, hits),
        hits=hits,
        age_seconds=age,
        operating_seconds=use.operating_seconds,
        jumps=use.jumps,
        maneuvers=use.maneuvers,
        skims=use.skims,
        life_percent=int(100 * wear.life_used(age, use)),
        warranty_until_at=until,
        fault=fault,
        cure=cure,
    )


@command("ship condition", topic="Ship", example="ship condition")
def condition(
    context: Context,
    ship: Annotated[str | None, ship_argument("by default, the one you command")] = None,
) -> Condition:
    """Show each installation's damage, age, use and warranty.

    Life is how far it is through five years or 200 transits. Faults are likeliest in the
    first 20% and after 180%, and stay hidden until use brings them out.
    """
    found = find_ship(context, ship)
    roster.check_delivered(found)
    if not upkeep.is_in_captains_system(found):
        raise roster.Elsewhere(found.name, system_name(found.system_id) or "")
    hit_plating = (name for name in damage.PLATING if name != wear.HULL and name in found.hits)
    names = *fitting(found).installations, *hit_plating, wear.HULL
    covered = wear.warranty_until(found, wear.HULL, context.now)
    return Condition(
        ship_name=found.name,
        condition_percent=int(100 * ship_market.condition(found)),
        upkeep_credits=upkeep.charge(found).amount_credits,
        missed_upkeep=found.missed_upkeep,
        warranty_jumps=wear.REFERENCE_TRANSITS - found.use.jumps if covered else 0,
        installations=[_installation(found, name, context.now) for name in names],
    )


@worded
class NoSuchReport(Refusal):
    """No such casualty report awaits you. See: reports"""


class ReportRow(Struct, frozen=True):
    id: int
    time: Seconds
    cause: str
    acknowledged: bool
    facts: dict[str, Any]


class Reports(Result, frozen=True):
    rows_field = "reports"
    reports: list[ReportRow]

    def show(self, page: Page) -> None:
        if not self.reports:
            page.say("No casualty report awaits you.")
        self.show_rows(page)
        if not all(row.acknowledged for row in self.reports):
            page.next("reports ack")

    def show_rows(self, page: Page) -> None:
        for row in self.reports:
            page.blank()
            page.heading(f"Engineering Casualty Report {row.id}, {game_time(row.time)}")
            page.say(sentence(Report(row.cause, row.facts), page.calendar))


def _row(report: CasualtyReport) -> ReportRow:
    return ReportRow(
        report.number, report.time, report.code, report.acknowledged, dict(report.facts)
    )


@command("reports", topic="Ship", example="reports")
def reports(
    context: Context, *, all_: Annotated[bool, Unpaged("those you have acknowledged too")] = False
) -> ListPart[Reports]:
    """Read your Engineering Casualty Reports.

    One is filed when a bad Jump or neglect does damage. It stays until you acknowledge it,
    and the ship flies on meanwhile.
    """
    found = casualty_reports(context.captain.id, False)
    found += casualty_reports(context.captain.id, True) if all_ else []
    found.sort(key=lambda report: report.number)
    return in_parts(found, lambda some: Reports([_row(report) for report in some]))


class Acknowledged(Change, frozen=True):
    ids: list[int]

    def describe(self, page: Page, will: str) -> None:
        page.say(f"{plural(len(self.ids), 'report')} {will} be kept under: reports --all")


@command("reports ack", topic="Ship", example="reports ack")
def acknowledge(
    context: Context, number: Annotated[int | None, Count("by default, all of them")] = None
) -> Proposal[Acknowledged]:
    """Acknowledge casualty reports."""
    waiting = [r for r in casualty_reports(context.captain.id, False) if number in (None, r.number)]
    if not waiting:
        raise NoSuchReport
    result = Acknowledged([report.number for report in waiting])
    return Proposal(result, lambda: casualties.acknowledge(waiting))
