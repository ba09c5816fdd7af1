"""Warrants against the captain, and the ways to answer one."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec import Struct

from models.legal_orders import Detention, LegalOrderKind
from shell.context import Context
from shell.screen.figures import game_time, money, percent, words
from shell.screen.page import Column, Page, Style
from shell.screen.result import Change, Result
from shell.syntax.declaration import ACTIVE, DOCKED, IN_PORT, ListPart, Proposal, command, in_parts
from shell.syntax.kinds import Suggestion, Unpaged, Word
from shell.wording.sentences import worded
from sim.core.facts import Refusal
from sim.core.resolution import success_chance
from sim.core.units import Credits, Seconds
from sim.law import enforcement, warrants
from sim.law.forecast import Forecast
from sim.legal_orders import orders
from sim.legal_orders.orders import Order
from sim.mail.acceptance import takes_bags
from sim.worlds import atlas
from sim.worlds.atlas import StarSystem

MOST_SYSTEMS, MOST_LISTED = 15, 10


@worded
class NotWanted(Refusal):
    """No warrant that has reached you is open. See: warrants"""


@worded
class WhichWarrant(Refusal):
    """You have {count} open warrants. Name one of them. See: warrants"""

    count: int


def _open_warrants(context: Context) -> list[Order]:
    return [each for each in warrants.served_on(context.captain.id) if each.lifted is None]


def _codes(context: Context) -> Iterator[Suggestion]:
    return ((each.id, each.cause) for each in _open_warrants(context))


_WARRANT = Word("its code; omit it if you have only one", suggest=_codes)


def _find(context: Context, code: str | None) -> Order:
    """Return the warrant with this code, or else the one arrested under, or the only open one."""
    if code is not None:
        return warrants.find(context.captain.id, code)
    if (held := Detention.find(context.captain.id)) is not None:
        return warrants.find(context.captain.id, held.warrant_id)
    if len(found := _open_warrants(context)) != 1:
        raise WhichWarrant(len(found)) if found else NotWanted
    return found[0]


class InstrumentRow(Struct, frozen=True):
    id: str
    kind: LegalOrderKind
    cause: str
    ship_name: str
    office: str
    amount_credits: Credits
    issued_at: Seconds
    lifted_at: Seconds | None
    severity: int
    evidence_percent: int
    assessment_credits: Credits | None
    """What is left to pay, to satisfy a warrant."""
    complainant: str | None


class Warrants(Result, frozen=True):
    rows_field = "instruments"
    instruments: list[InstrumentRow]
    detained_until_at: Seconds | None
    carries_mail: bool
    more: int
    """How many older warrants and impound orders are left out."""

    def show(self, page: Page) -> None:
        if not self.instruments:
            page.say("No warrant or impound order has reached you.")
        for row in self.instruments:
            page.heading(f"{words(row.kind).capitalize()} {row.id}")
            amount = "bounty" if row.kind is LegalOrderKind.WARRANT else f"{row.ship_name} owed"
            facts = [f"for {row.cause}", f"{amount} {money(row.amount_credits)}"]
            if row.complainant:
                facts += [f"brought by {row.complainant}"]
            facts += [f"signed at {row.office}", game_time(row.issued_at)]
            if row.assessment_credits is not None:
                facts += [f"severity {row.severity}", f"evidence {row.evidence_percent}%"]
                facts += [f"{money(row.assessment_credits)} to settle"]
            page.items("", [*facts, "open" if row.lifted_at is None else "lifted"], 2)
        if self.more:
            page.say(f"And {self.more} more (warrants --all).")
        if self.detained_until_at is not None:
            page.warn(
                "You are under arrest, at most until "
                f"{page.calendar.moment(self.detained_until_at)}."
            )
            page.next("warrants pay, warrants resist or wait free")
        elif any(row.assessment_credits is not None for row in self.instruments):
            if self.carries_mail:
                page.warn(
                    "Your own mailbags will bring a warrant with you. To stop: mail carry off"
                )
            page.next("warrants reach, warrants pay or warrants appeal")


@command("warrants", topic="Law", example="warrants")
def list_warrants(
    context: Context, *, all_: Annotated[bool, Unpaged("every one")] = False
) -> Warrants:
    """List the warrants and impound orders that have reached you.

    Each is signed at one office and spreads by mail, so one may exist that you have not
    yet heard of. Its code works with trace and export. See: help law
    """
    served = sorted(orders.served_on(context.captain.id), key=lambda each: each.lifted is None)
    shown = served if all_ else served[-MOST_LISTED:]
    rows = [
        InstrumentRow(
            id=each.id,
            kind=each.kind,
            cause=each.cause,
            ship_name=each.vessel,
            office=atlas.system(each.office_id).name,
            amount_credits=each.amount,
            issued_at=each.issued,
            lifted_at=each.lifted,
            severity=each.severity,
            evidence_percent=each.evidence,
            assessment_credits=warrants.still_owed(each)
            if each.kind is LegalOrderKind.WARRANT and each.lifted is None
            else None,
            complainant=each.complainant,
        )
        for each in shown
    ]
    held = Detention.find(context.captain.id)
    return Warrants(
        rows,
        held.until if held else None,
        takes_bags(context.captain.id),
        len(served) - len(shown),
    )


class ReachRow(Struct, frozen=True):
    system: str
    law: int
    """The system's Law Level, as the captain last heard it."""
    acts: bool
    """Whether the system's port would act on this warrant."""
    warrant_at: Seconds
    resolution_at: Seconds | None


class Reach(Result, frozen=True):
    rows_field = "systems"
    warrant: str
    systems: list[ReachRow]
    more: int
    carries_mail: bool

    def show(self, page: Page) -> None:
        self.show_rows(page)
        if self.more:
            page.say(f"{self.more} more are farther off. See: warrants reach --all")
        page.say("A captain with a mailbag can bring it sooner.")
        if self.carries_mail and not self._is_resolved():
            page.warn("So will you, unless you first say: mail carry off")

    def _is_resolved(self) -> bool:
        return any(row.resolution_at is not None for row in self.systems)

    def show_rows(self, page: Page) -> None:
        def when(time: Seconds | None) -> str:
            if time is None:
                return ""
            return "there" if time <= page.calendar.now else page.calendar.moment(time)

        columns = [
            Column("System", wraps=True),
            Column("Law", right=True, optional=True),
            Column("Acts"),
            Column("Warrant"),
        ]
        if self._is_resolved():
            columns.append(Column("Resolution", folds=True))
        cells = (
            (
                r.system,
                str(r.law),
                "yes" if r.acts else "no",
                when(r.warrant_at),
                when(r.resolution_at),
            )
            for r in self.systems
        )
        page.heading(f"Warrant {self.warrant}, by the timetable")
        page.table(columns, (row[: len(columns)] for row in cells))


@command("warrants reach", topic="Law", example="warrants reach")
def reach(
    context: Context,
    warrant: Annotated[str | None, Word("its code; by default the latest", suggest=_codes)] = None,
    *,
    all_: Annotated[bool, Unpaged("every system that you have surveyed")] = False,
) -> ListPart[Reach]:
    """Estimate where a warrant has got to, and its resolution if it has one.

    A port with an authority acts when its Law Level and the severity add up to 8 in the polity
    that issued it, or 14 elsewhere (17, on evidence under 75%). The port that issued it always
    acts, unless it is for an attack on a ship.
    """
    served = warrants.served_on(context.captain.id)
    if warrant is not None:
        served = [each for each in served if each.id == warrant.upper()]
    if not served:
        raise NotWanted if warrant is None else warrants.UnknownWarrant(warrant.upper())
    found = max(served, key=lambda each: (each.lifted is None, each.issued))
    forecast = Forecast(context.captain.id, context.now)
    warrant_times = forecast.warrant_arrives(found)
    resolution_times = forecast.resolution_arrives(found)
    nearest = sorted(
        map(atlas.system, warrant_times),
        key=lambda system: atlas.distance_pc(system.position_pc, context.ship.position),
    )
    listed = nearest if all_ else nearest[:MOST_SYSTEMS]
    bags = takes_bags(context.captain.id)

    def read(systems: Sequence[StarSystem]) -> Reach:
        rows = [
            ReachRow(
                system=each.name,
                law=forecast.law_at(each.id),
                acts=forecast.would_act(found, each.id),
                warrant_at=warrant_times[each.id],
                resolution_at=resolution_times.get(each.id),
            )
            for each in systems
        ]
        return Reach(found.id, rows, len(nearest) - len(listed), bags)

    return in_parts(listed, read, uses_caches=True)


class Assessed(Change, frozen=True):
    warrant: str
    amount_credits: Credits

    def describe(self, page: Page, will: str) -> None:
        page.say(
            f"Assessment and bond of {money(self.amount_credits)} {will} satisfy warrant "
            f"{self.warrant} here."
        )
        page.say("Other offices go on enforcing it until the resolution reaches them.")


@command("warrants pay", topic="Law", when=IN_PORT, confirm=True, example="warrants pay")
def pay(context: Context, warrant: Annotated[str | None, _WARRANT] = None) -> Proposal[Assessed]:
    """Satisfy a warrant by paying half its bounty, at an office that has received it."""
    universe, ship, found = context.universe, context.ship, _find(context, warrant)
    return Proposal(
        Assessed(found.id, warrants.quote_payment(universe, ship, found)),
        lambda: warrants.pay(universe, ship, found),
    )


class Appealed(Change, frozen=True):
    warrant: str
    office: str
    advocate: str
    chance: float

    def describe(self, page: Page, will: str) -> None:
        odds = f"with a {percent(self.chance)} chance"
        page.say(
            f"{self.advocate}'s appeal against {self.warrant} {will} go by mail to "
            f"{self.office}, {odds}."
        )


@command("warrants appeal", topic="Law", when=ACTIVE, confirm=True, example="warrants appeal")
def appeal(context: Context, warrant: Annotated[str | None, _WARRANT] = None) -> Proposal[Appealed]:
    """Appeal once to the office that issued a warrant.

    It takes EDU and Advocate against 8, and 1 more for each 25% of evidence. The warrant is
    enforced meanwhile.
    """
    found = _find(context, warrant)
    plea = warrants.draw_up_appeal(context.ship, found)
    chance = success_chance(sum(plea.modifiers.values()), warrants.appeal_target(found))
    result = Appealed(found.id, atlas.system(found.office_id).name, plea.advocate, chance)
    return Proposal(result, lambda: warrants.appeal(context.universe, context.ship, found, plea))


class Resisted(Result, frozen=True):
    police: int
    bounty_credits: Credits

    def show(self, page: Page) -> None:
        page.say(f"Your crew would fight {self.police} police, with what is in the locker.")
        page.warn(
            "People can die. Win or lose, it adds a warrant with a bounty of "
            f"{money(self.bounty_credits)}."
        )

    def done(self, page: Page) -> None:
        page.say("Your crew have fought the police.", Style.WARNING)
        page.next("status")


@command("warrants resist", topic="Law", when=DOCKED, confirm=True, example="warrants resist")
def resist(context: Context) -> Proposal[Resisted]:
    """Fight your way out of an arrest. If you win, you are left alone until you next dock."""
    charge = enforcement.quote_resistance(context.ship)
    police = enforcement.police_for(context.ship)
    return Proposal(
        Resisted(police.hands, charge.bounty),
        lambda: enforcement.resist(context.universe, context.ship),
    )
