"""Summaries that put many notices in a few lines.

A day of voyages brings a notice for every lot and every leg, which is too many to read.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import msgspec

from shell.screen.figures import Calendar, money, plural, span, words
from shell.wording.notices import Importance
from shell.wording.sentences import WEIGHTS, sentence
from shell.wording.trade import load_text
from sim.advice import routine
from sim.careers import commissions
from sim.core.facts import Facts, Report
from sim.encounters import hostile, interception, meetings
from sim.flight_plans import fuel_steps, pilot, port_steps, space_steps
from sim.law import enforcement
from sim.mail import mailbags
from sim.trade import custody, losses, settlement, tasks
from sim.yards import repair

MOST_NAMED = 4

_Reports = Sequence[Report]
"""A sequence of notices, with the latest first."""


class DigestLine(NamedTuple):
    weight: Importance
    text: str
    events: int
    """The number of notices that the line stands for."""


def _total(reports: _Reports, fact: str) -> int:
    return sum(report.facts.get(fact, 0) for report in reports)


def _names(reports: _Reports, fact: str = "system", many: str = "ports") -> str:
    """List the distinct values of a fact, earliest first, or count them, as in "5 ports"."""
    *others, last = dict.fromkeys(report.facts[fact] for report in reversed(reports))
    if len(others) >= MOST_NAMED:
        return f"{len(others) + 1} {many}"
    return f"{', '.join(others)} and {last}" if others else str(last)


def _paid(reports: _Reports) -> str:
    amount, offices = money(_total(reports, "amount_credits")), _names(reports, "office")
    return f"Paid {amount} for {plural(len(reports), 'task')}, by signed remittance from {offices}."


def _delivered(reports: _Reports) -> str:
    load = load_text(_total(reports, "cargo_millitons"), _total(reports, "passengers"))
    pay = money(_total(reports, "payment_credits"))
    return f"Delivered {load or 'nothing'} at {_names(reports)}, earning {pay} by mail."


def _defaulted(reports: _Reports) -> str:
    charged = money(_total(reports, "charged_credits"))
    return (
        f"{len(reports)} tasks for {_names(reports)} are in default. "
        f"You were charged {charged}. See: tasks --all"
    )


def _did_not_wake(reports: _Reports) -> str:
    return f"Of your low passengers, {_total(reports, 'passengers')} did not wake."


def _claimed(reports: _Reports) -> str:
    return f"{len(reports)} tasks lost their loads. Claims to be excused are in the mail."


def _mauled(reports: _Reports) -> str:
    hits = plural(_total(reports, "hits"), "hit")
    return f"Your ship took {hits} from {_names(reports, 'vessel', 'hostiles')}."


def _loaded(reports: _Reports) -> str:
    return f"{len(reports)} tasks that you had claimed came aboard."


def _took_work(reports: _Reports) -> str:
    loads = [report for report in reports if report.code == routine.TookWork.code]
    latest, jobs = reports[0].facts, len(reports) - len(loads)
    taken = [plural(jobs, "job")] if jobs else []
    if loads:
        taken.append(f"work for {_names(loads)}, paying {money(_total(loads, 'payment_credits'))}")
    return f"{latest['ship']} took {', and '.join(taken)}. Voyages left: {latest['voyages']}."


def _identified(reports: _Reports) -> str:
    return f"{len(reports)} vessels were identified."


def _jobs_done(reports: _Reports) -> str:
    pay, points = _total(reports, "amount_credits"), _total(reports, "points")
    earned = [money(pay)] if pay else []
    if points:
        earned.append(plural(points, "service point"))
    return f"{len(reports)} jobs were done, for {' and '.join(earned)}."


def _off_course(reports: _Reports) -> str:
    lost = span(_total(reports, "delay_seconds"))
    parts = ", ".join(dict.fromkeys(words(report.facts["installation"]) for report in reports))
    return (
        f"{reports[0].facts['ship']} emerged off course {len(reports)} times, which added {lost} "
        f"of game time. Hit: {parts}."
    )


def _bags(reports: _Reports) -> str:
    return f"{len(reports)} mailbags paid {money(_total(reports, 'amount_credits'))}."


_SUMMARISERS: dict[tuple[type[Facts], ...], Callable[[_Reports], str] | None] = {
    (settlement.Paid,): _paid,
    (custody.Delivered, custody.Landed): _delivered,
    (tasks.Defaulted,): _defaulted,
    (custody.DidNotWake,): _did_not_wake,
    (custody.Loaded,): _loaded,
    (losses.LossClaimed,): _claimed,
    (hostile.Mauled,): _mauled,
    (routine.TookWork, routine.TookJob): _took_work,
    (interception.Identified,): _identified,
    (commissions.OrderCarriedOut, commissions.CommissionPaid): _jobs_done,
    (mailbags.BagWasFirst, mailbags.BagWasBehind): _bags,
    (space_steps.EmergedOffCourse,): _off_course,
    (meetings.AwaitsResponse,): None,
    (pilot.HoldingBurnsFuel,): None,
    (repair.Repaired,): None,
    (routine.MovedOn,): None,
    (routine.LastVoyage,): None,
    (
        space_steps.Jumped,
        space_steps.Emerged,
        space_steps.PlotFailed,
        port_steps.Docked,
        fuel_steps.FuelTaken,
        fuel_steps.FuelRefined,
        commissions.EvidenceHad,
    ): None,
}
"""The function that summarises each group of notices, or None to show only the latest."""
_GROUPS = {kind.code: kinds for kinds in _SUMMARISERS for kind in kinds}


def _reason(report: Report) -> str:
    return msgspec.convert(report.facts["reason"], Report, from_attributes=True).code


def lines_in_order(reports: Sequence[Report], calendar: Calendar) -> Iterator[DigestLine]:
    """Yield a line for each notice, earliest first, but only one for a run of payments."""
    for code, same in groupby(reports, lambda report: report.code):
        run = list(same)
        if code == settlement.Paid.code and run[1:]:
            yield DigestLine(WEIGHTS[code], _paid(run[::-1]), len(run))
        else:
            yield from (DigestLine(WEIGHTS[code], sentence(each, calendar), 1) for each in run)


def summary_lines(reports: _Reports, calendar: Calendar) -> list[DigestLine]:
    """Return one line for each group of like notices, in the place of its first member."""
    groups: dict[object, list[Report]] = {}
    for report in reports:
        groups.setdefault(_GROUPS.get(report.code) or repr(report), []).append(report)
    lines = []
    for group in groups.values():
        first = group[0]
        if first.code == space_steps.Jumped.code and first.facts["emerges_at"] <= calendar.now:
            continue  # the Jump is over, and a bad emergence has its own line
        if first.code == meetings.Challenged.code and first.facts["due_at"] <= calendar.now:
            continue  # the challenge is over, and its outcome has its own line
        if first.code == pilot.PlanHeld.code and _reason(first) == enforcement.Detained.code:
            continue  # the arrest has its own line, and may be over
        kinds, text = _GROUPS.get(first.code), sentence(first, calendar)
        if group[1:] and not kinds:
            text += f" ({len(group)} times)"
        elif group[1:] and kinds and (summarise := _SUMMARISERS[kinds]):
            text = summarise(group)
        lines.append(DigestLine(WEIGHTS[first.code], text, len(group)))
    return lines
