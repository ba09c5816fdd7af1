"""A captain's career: its record, changing it, naval commands and pirate cruises."""

from typing import Annotated

from msgspec import Struct

from models.careers import Cruise, Stage, commissions_of, milestones_of
from models.people import Career
from shell.arguments.ships import class_argument, find_class
from shell.arguments.systems import find_system, suggest_systems
from shell.context import Context
from shell.screen.figures import game_time, money, plural
from shell.screen.page import Page
from shell.screen.result import Change, Result
from shell.syntax.declaration import ACTIVE, DOCKED, Proposal, command
from shell.syntax.kinds import Choice, Count, Several, Span, Unpaged, Word
from shell.views.career_jobs import CommissionRow, job_row
from shell.wording.sentences import sentence
from sim.careers import appointments, commissions, cruises, status
from sim.core.facts import Report
from sim.core.units import MONTH, Credits, Seconds
from sim.estate import navy
from sim.ships import berth
from sim.worlds import atlas

RECENT, MOST_LISTED = 5, 500
_CAREERS_BY_NAME = {str(career): career for career in Career} | {"independent": Career.TRADER}
_CAREERS = tuple(_CAREERS_BY_NAME)


class Articles(Change, frozen=True):
    system: str
    ends_at: Seconds
    crew_percent: int
    fund_percent: int
    spared: tuple[str, ...]

    def text(self, page: Page) -> str:
        shares = f"{self.crew_percent}% to the crew, {self.fund_percent}% to the ship"
        return (
            f"in {self.system} until {page.calendar.moment(self.ends_at)}; {shares}; sparing "
            f"{', '.join(self.spared) or 'nobody'}"
        )

    def describe(self, page: Page, will: str) -> None:
        page.say(f"You {will} cruise {self.text(page)}.")


class HistoryRow(Struct, frozen=True):
    at: Seconds
    code: str
    text: str


class CareerRecord(Result, frozen=True):
    career: Career
    revision: int
    heat: int
    underworld_standing: int
    crew_pressure: int
    grade: str | None
    service_points: int
    eligible_grade: str | None
    board_at: Seconds | None
    commissions: list[CommissionRow]
    cruise: Articles | None
    history: list[HistoryRow]
    more: bool
    """Whether earlier history was left out."""

    def show(self, page: Page) -> None:
        page.heading(self.career.capitalize() + (f", {self.grade}" if self.grade else ""))
        if self.board_at is not None:
            due = (
                f"; eligible for {self.eligible_grade}" if self.eligible_grade != self.grade else ""
            )
            board = page.calendar.moment(self.board_at)
            page.field(
                "Service", f"{plural(self.service_points, 'point')}{due}; next board {board}", 8
            )
        pressure = f", crew pressure {self.crew_pressure}" if self.career is Career.PIRATE else ""
        page.field(
            "Record",
            f"heat {self.heat}, underworld standing {self.underworld_standing}{pressure}",
            8,
        )
        if self.cruise:
            page.field("Cruise", self.cruise.text(page), 8)
        for row in self.commissions:
            page.field("Job", row.text(page), 8)
        if self.more and len(self.history) == MOST_LISTED:
            page.say(f"Only the last {MOST_LISTED} entries of the history are listed.")
        for entry in self.history:
            page.bullet("-", f"{game_time(entry.at)}: {entry.text}")
        if self.career is not Career.TRADER and not any(row.blocks for row in self.commissions):
            page.next("work")


def _articles(cruise: Cruise) -> Articles:
    system = atlas.system(cruise.system_id).name
    return Articles(system, cruise.ends, cruise.crew_percent, cruise.fund_percent, cruise.spared)


@command("career", topic="Career", example="career")
def show_career(
    context: Context,
    *,
    all_: Annotated[bool, Unpaged(f"up to {MOST_LISTED} past entries")] = False,
) -> CareerRecord:
    """Show your career, the job in hand, and your history.

    The record outlasts any one captain. See: help service
    """
    captain, cruise = context.captain, Cruise.find(context.captain.id)
    naval = captain.career is Career.NAVY
    recent = filter(commissions.is_signed, commissions_of(captain.id, RECENT))
    jobs = [job_row(context, c) for c in recent if c.stage not in (Stage.SETTLED, Stage.FAILED)]
    most = MOST_LISTED if all_ else RECENT
    past = milestones_of(captain.id, most + 1)
    more, past = len(past) > most, past[:most]
    return CareerRecord(
        career=captain.career,
        revision=captain.career_revision,
        heat=captain.heat,
        underworld_standing=captain.underworld,
        crew_pressure=captain.pressure,
        grade=navy.GRADES[captain.grade].name if naval else None,
        service_points=captain.points,
        eligible_grade=navy.eligible_grade(captain.points).name if naval else None,
        board_at=navy.next_board(captain) if naval else None,
        commissions=jobs,
        more=more,
        cruise=None if cruise is None else _articles(cruise),
        history=[
            HistoryRow(each.time, each.code, sentence(Report(each.code, dict(each.facts))))
            for each in past[::-1]
        ],
    )


class Changed(Change, frozen=True):
    career: Career
    handed_back: list[str]
    bounty_credits: Credits
    """The bounty on the warrant for mutiny, or 0 if the change is not mutiny."""

    def describe(self, page: Page, will: str) -> None:
        page.say(f"Your career {will} be: {self.career}.")
        if self.handed_back:
            page.warn(f"You {will} hand back {', '.join(self.handed_back)}.")
        if self.bounty_credits:
            warrant = f"a warrant with a bounty of {money(self.bounty_credits)}"
            page.warn(
                f"That is mutiny: a stolen ship, {status.MUTINY_HEAT} heat, {warrant}, and "
                "a crew to pay."
            )
        elif self.career is Career.PIRATE:
            page.say("That is no crime yet, but each vessel that you attack brings a warrant.")

    def done(self, page: Page) -> None:
        super().done(page)
        usual = "cruise begin, or work" if self.career is Career.PIRATE else "work"
        page.next("warrants" if self.bounty_credits else usual)


@command(
    "career change", topic="Career", when=DOCKED, confirm=True, example="career change privateer"
)
def change(
    context: Context,
    to: Annotated[str, Choice("a trader is an independent", _CAREERS, label="CAREER")],
) -> Proposal[Changed]:
    """File a change of career. Any job or cruise in hand ends.

    A privateer needs a private or sponsor's ship, a polity's port of Law 4 or more, and no warrant
    there. To leave the navy or a sponsor, first command a ship of your own; theirs then goes back.
    To join the navy, use: career command
    """
    universe, ship, career = context.universe, context.ship, _CAREERS_BY_NAME[to]
    lent = [each.name for each in status.quote_change(universe, ship, career)]
    bounty = status.mutiny(ship).bounty if status.is_mutiny(ship, career) else 0
    result = Changed(career, lent, bounty)
    return Proposal(
        result,
        lambda: status.change(universe, ship, career),
        (result, context.captain.career_revision),
    )


class Appointment(Change, frozen=True):
    ship_name: str
    ship_class: str
    old_ship: str
    joins: bool

    def describe(self, page: Page, will: str) -> None:
        joining = "join the navy, and " if self.joins else ""
        page.say(f"You {will} {joining}command {self.ship_name}, a {self.ship_class}.")
        fate = "stay here with its crew and its bills" if self.joins else "go back to the navy"
        page.say(f"{self.old_ship} {will} {fate}.")


@command(
    "career command", topic="Career", when=DOCKED, confirm=True, example="career command postern"
)
def request_command(
    context: Context, warship: Annotated[str, class_argument("a class of warship")]
) -> Proposal[Appointment]:
    """Ask the navy for a larger ship, or for your first.

    A Lieutenant may have up to 400 tons, a Lieutenant Commander 1,000 and a Commander 3,000. An
    independent captain with no warrant here joins the navy this way.
    """
    universe, ship = context.universe, context.ship
    hull = appointments.quote(universe, ship, find_class(warship))
    result = Appointment(
        hull.name, hull.class_name, ship.name, navy.issued_command(context.captain) is None
    )
    return Proposal(
        result,
        lambda: appointments.appoint(universe, ship, hull),
        (result, context.captain.career_revision),
    )


class Dropped(Change, frozen=True):
    id: str
    target: str

    def describe(self, page: Page, will: str) -> None:
        page.say(
            f"Job {self.id} {will} be recorded as failed, and any authority over "
            f"{self.target} {will} end."
        )


@command("career drop", topic="Career", when=ACTIVE, confirm=True, example="career drop")
def drop(context: Context) -> Proposal[Dropped]:
    """Give up the order, commission or lead in hand."""
    if (held := commissions.current_commission(context.captain.id)) is None:
        raise commissions.NoCommission
    return Proposal(
        Dropped(held.code, held.target.name),
        lambda: commissions.give_up(context.universe, held.captain_id),
    )


@command(
    "cruise begin", topic="Career", when=DOCKED, confirm=True, example="cruise begin --for 60d"
)
def begin_cruise(
    context: Context,
    *,
    in_: Annotated[
        str | None,
        Word("the hunting system; by default this one", suggest=suggest_systems, label="SYSTEM"),
    ] = None,
    for_: Annotated[Seconds, Span("up to a year; by default 90d", label="TIME")] = 3 * MONTH,
    crew: Annotated[
        int, Count("their share of each prize", 0, 100, label="PERCENT")
    ] = cruises.CREW_PERCENT,
    fund: Annotated[int, Count("the ship's share", 0, 100, label="PERCENT")] = cruises.FUND_PERCENT,
    spare: Annotated[
        list[str] | None, Several("by default all three", Choice("", (*cruises.SPARED, "none")))
    ] = None,
) -> Proposal[Articles]:
    """Sign articles with your crew, as a pirate.

    Each month with a prize takes 20 off their pressure, and each without adds 10. A cruise that
    ends with none adds 15 more. At 100 they will not sail again. They take their share of each
    prize that you fence.
    """
    cruises.check(context.captain, for_, crew, fund)
    system = find_system(context, in_) if in_ else berth.docked_at(context.ship)
    ends = context.now + for_
    spared = tuple(each for each in cruises.SPARED if spare is None or each in spare)
    articles = {
        "system_id": system.id,
        "ends": ends,
        "crew_percent": crew,
        "fund_percent": fund,
        "spared": spared,
    }
    result = Articles(system.name, ends, crew, fund, spared)
    return Proposal(
        result,
        lambda: cruises.begin(context.universe, context.captain, **articles),
        (system.id, for_, crew, fund, spared),
    )


class CruiseOver(Change, frozen=True):
    prizes: int

    def describe(self, page: Page, will: str) -> None:
        cost = ""
        if not self.prizes:
            cost = f" That {will} add {cruises.EMPTY_CRUISE} pressure, and cost 1 standing."
        page.say(f"The cruise {will} end, with {plural(self.prizes, 'prize')}.{cost}")


@command("cruise end", topic="Career", when=DOCKED, confirm=True, example="cruise end")
def end_cruise(context: Context) -> Proposal[CruiseOver]:
    """End your cruise early."""
    if (cruise := Cruise.find(context.captain.id)) is None:
        raise cruises.NoCruise
    return Proposal(CruiseOver(cruise.prizes), lambda: cruises.end(context.universe, cruise))
