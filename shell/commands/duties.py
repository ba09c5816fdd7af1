"""The part of `work` and `take` that serves the navy, privateers and pirates."""

from collections.abc import Sequence

from msgspec import Struct

from models.careers import Mission, Paper
from models.people import Career
from shell.bridge import Bridge
from shell.commands.preview import Voyage, propose_voyage
from shell.screen.figures import words
from shell.screen.page import Column, Page
from shell.syntax.declaration import Proposal
from sim.advice import duties
from sim.careers import commissions, openings
from sim.core.units import Credits, Seconds
from sim.encounters import scan
from sim.players import listings
from sim.voyage.planning import Planner


class DutyTerms(Struct, frozen=True):
    kind: Paper
    objective: Mission
    target: str
    target_tons: int
    points: int
    assessment: str | None
    """The combat outlook, if there will be a fight."""
    expires_at: Seconds


def terms_of(duty: duties.Duty) -> DutyTerms:
    job = duty.opening
    target = job.target.name, scan.build_of(job.target).tons
    return DutyTerms(
        job.paper,
        job.mission,
        *target,
        job.points,
        duty.outlook.assessment if duty.outlook else None,
        job.expires,
    )


def show_duties(page: Page, jobs: Sequence[tuple[int, Credits, Seconds, DutyTerms]]) -> None:
    """Each has its row, its net, and when it should be over."""
    if not jobs:
        return
    naval = jobs[0][3].kind is Paper.NAVAL_ORDER
    columns = (
        *(
            Column("#", right=True),
            Column("Job", wraps=True),
            Column("Points" if naval else "Net Cr", right=True),
        ),
        *(
            Column("Tons", right=True, optional=True),
            Column("Fight", folds=True),
            Column("Done", folds=True),
        ),
    )
    rows = (
        (
            *(
                str(number),
                f"{words(job.objective)}: {job.target}",
                f"{job.points if naval else net:,}",
            ),
            *(f"{job.target_tons:,}", job.assessment or "", page.calendar.moment(ends)),
        )
        for number, net, ends, job in jobs
    )
    page.table(columns, rows)
    if any(job.objective in (Mission.CAPTURE, Mission.SEIZE_CARGO) for *_, job in jobs):
        page.say("A vessel that you take is a prize as well.")
    page.blank()


def propose_duty(bridge: Bridge, choice: str, ack: Sequence[int] | None) -> Proposal[Voyage] | None:
    """None if what was typed is not such a job."""
    universe, ship, code = bridge.universe, bridge.ship, choice.upper()
    if bridge.captain.career is Career.TRADER:
        return None
    if listed := choice.isascii() and choice.isdecimal():
        code, _, *offers = listings.row(bridge.player.id, "work", int(choice))
        if offers:
            return None
    if (
        opening := next(
            (each for each in openings.at_berth(universe, ship) if each.code == code), None
        )
    ) is None:
        if listed:
            raise listings.Stale("work")
        return None
    commissions.check_free(ship.captain_id)
    voyage = propose_voyage(
        bridge, duties.quote_duty(Planner(ship, bridge.now), opening).quote, ack
    )

    def depart() -> None:
        commissions.accept(universe, ship, opening)
        voyage.commit()

    return Proposal(voyage.result, depart, voyage.terms)
