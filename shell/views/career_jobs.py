"""The part of `work` and `take` that serves the navy, privateers and pirates."""

from collections.abc import Sequence

from msgspec import Struct

from models.careers import Commission, CommissionKind, Mission, Stage
from models.encounters import Encounter
from models.people import Career
from models.ships import Title
from shell.context import Context
from shell.screen.figures import words
from shell.screen.page import Column, Page
from sim.advice import career_jobs
from sim.careers import commissions, openings
from sim.core.units import Credits, Seconds
from sim.encounters import scan
from sim.flight_plans.planning import Planner
from sim.players import listings
from sim.worlds import atlas


class CommissionRow(Struct, frozen=True):
    id: str
    kind: CommissionKind
    objective: Mission
    target: str
    office: str
    reward_credits: Credits
    points: int
    expires_at: Seconds
    stage: Stage
    blocks: bool
    """Whether it must be finished or dropped before another is taken."""
    under_way: bool
    """Whether the flight plan leads to the job's target, or the ship has already met it."""

    def text(self, page: Page) -> str:
        if self.stage is Stage.REPORTED:
            step = f"Reported by mail to {self.office}."
        elif not self.blocks:
            step = "It can no longer be done."
        elif self.stage is Stage.ACCEPTED:
            due = page.calendar.moment(self.expires_at)
            go = "The ship is on it." if self.under_way else "To go: intercept"
            step = f"Due in {self.office} by {due}. {go}"
        elif self.objective is Mission.SEIZE_CARGO:
            step = f"Bring the prize and its cargo to {self.office}."
        else:
            step = "Done: dock to report it."
        return f"{self.id}, {words(self.objective)}: {self.target}. {step}"


def job_row(context: Context, job: Commission) -> CommissionRow:
    encounter = Encounter.find(context.ship.id)
    alongside = encounter is not None and encounter.contact.code == job.target.code
    return CommissionRow(
        id=job.code,
        kind=job.paper,
        objective=job.mission,
        target=job.target.name,
        office=atlas.system(job.office_id).name,
        reward_credits=job.reward,
        points=job.points,
        expires_at=job.expires,
        stage=job.stage,
        blocks=job is commissions.to_do(context.universe, context.ship),
        under_way=career_jobs.is_chasing(context.ship, job.target) or alongside,
    )


def job_in_hand(context: Context) -> CommissionRow | None:
    held = commissions.to_do(context.universe, context.ship)
    return job_row(context, held) if held else None


def why_no_jobs(context: Context) -> str | None:
    """Return the reason why no career job is on offer, or None for a trader."""
    career, ship = context.captain.career, context.ship
    if career is Career.TRADER:
        return None
    if career is Career.NAVY and ship.title is not Title.INSTITUTION_OWNED:
        return "Orders are given only aboard a navy ship."
    if career is not Career.PIRATE and not openings.has_office(ship):
        return "Only a polity's port with an authority gives orders or commissions."
    return "No job is in reach here now. Vessels come and go each game day."


class DutyTerms(Struct, frozen=True):
    kind: CommissionKind
    objective: Mission
    target: str
    target_tons: int
    points: int
    assessment: str | None
    """The combat outlook, if there will be a fight."""
    expires_at: Seconds


def terms_of(duty: career_jobs.JobQuote) -> DutyTerms:
    job = duty.opening
    tons = scan.build_of(job.target).tons
    return DutyTerms(
        kind=job.paper,
        objective=job.mission,
        target=job.target.name,
        target_tons=tons,
        points=job.points,
        assessment=duty.outlook.assessment if duty.outlook else None,
        expires_at=job.expires,
    )


def show_jobs(page: Page, jobs: Sequence[tuple[int, Credits, Seconds, DutyTerms]]) -> None:
    """Show a table of career jobs, each given as (row number, net pay, end time, terms)."""
    if not jobs:
        return
    naval = jobs[0][3].kind is CommissionKind.NAVAL_ORDER
    fights = any(job.assessment for *_, job in jobs)
    columns = [
        Column("#", right=True),
        Column("Job", wraps=True),
        Column("Points" if naval else "Net Cr", right=True),
        Column("Hull t", right=True, optional=True),
        Column("Done about", folds=True),
    ]
    if fights:
        columns.append(Column("Fight", folds=True))
    rows = []
    for number, net, ends, job in jobs:
        row = [
            str(number),
            f"{words(job.objective)}: {job.target}",
            f"{job.points if naval else net:,}",
            f"{job.target_tons:,}",
            page.calendar.moment(ends),
        ]
        if fights:
            row.append(job.assessment or "none")
        rows.append(row)
    page.table(columns, rows)
    if any(job.objective in (Mission.CAPTURE, Mission.SEIZE_CARGO) for *_, job in jobs):
        page.say("A vessel that you take is a prize as well.")
    if jobs[0][3].kind not in openings.LICENSED:
        page.warn("Each is piracy, and brings a warrant. See: help service")
    page.blank()


def chosen_job(context: Context, choice: str) -> career_jobs.JobQuote | None:
    """Quote the career job meant by a row of `work` or a code, or return None if it is not one."""
    universe, ship, code = context.universe, context.ship, choice.upper()
    if listed := choice.isascii() and choice.isdecimal() and len(choice) < openings.CODE_LENGTH:
        code, _, *offers = listings.row(context.player.id, "work", int(choice))
        if offers:
            return None
    opening = next((each for each in openings.at_berth(universe, ship) if each.code == code), None)
    if opening is None:
        if listed:
            raise listings.Stale("work")
        return None
    commissions.check_free(universe, ship)
    return career_jobs.quote_job(Planner(ship, context.now), opening)
