"""Waiting for something to happen."""

import enum
from typing import Annotated

from models.encounters import Encounter, Fight, LossReport
from models.legal_orders import Detention
from models.people import people_of
from models.rows import not_null
from models.ships import Peril, Phase
from models.trade import market_jobs_of
from shell.arguments.systems import system_name
from shell.commands.events.events import TIMEOUT
from shell.context import Context
from shell.screen.figures import money
from shell.screen.page import Page
from shell.screen.result import Result
from shell.syntax.declaration import RunAgain, command
from shell.syntax.kinds import Choice, Span, Unreadable
from shell.views.status import whereabouts, why_held
from shell.wording.sentences import worded
from sim.advice import alerts
from sim.advice.income import pending_income
from sim.core import events
from sim.core.facts import Refusal, Report
from sim.core.units import DAY, Credits, Seconds
from sim.crew import care
from sim.flight_plans import pilot
from sim.flight_plans.port_steps import AwaitsWatch
from sim.money.journal import funds_of
from sim.ships import damage
from sim.yards import jobs


class Goal(enum.StrEnum):
    DOCKED = "docked"
    PAID = "paid"
    REPAIRED = "repaired"
    CREW = "crew"
    MARKET = "market"
    FREE = "free"


_GOALS = {
    Goal.DOCKED: "the flight plan ends",
    Goal.PAID: "the ship has docked and all pay in the mail has come",
    Goal.REPAIRED: "repairs or yard work are finished",
    Goal.MARKET: "searches and haggling are over",
    Goal.FREE: "an arrest is over",
    Goal.CREW: "leave and treatment here are over",
}


@worded
class Held(Refusal):
    """The plan is held, so that will not happen by itself. {reason}"""

    reason: Report


@worded
class AwaitsYou(Refusal):
    """Nothing will happen until you act. {reason}"""

    reason: Report


@worded
class OutOfReach(Refusal):
    """No carrier can bring your pay here. It will act when you reach a served system."""


@worded
class Overdue(Refusal):
    """That is overdue, through a fault of ours. Ask the operator to run an audit."""


class _Until(Choice):
    name = "condition or duration"
    greedy = True

    def read(self, text: str) -> str | Seconds:  # type: ignore[override]
        try:
            return Span("").read(text) if text[:1].isdecimal() else super().read(text)
        except Unreadable:
            raise Unreadable(
                "docked, paid, repaired, crew, market, free, or a game duration such as 6h or 2d"
            ) from None


class Waited(Result, frozen=True):
    phase: Phase
    system: str | None
    cash_credits: Credits
    pending_credits: Credits
    damaged: bool
    at_checkpoint: bool
    trading: bool
    peril: Peril

    def show(self, page: Page) -> None:
        now = page.calendar.moment(page.calendar.now)
        place = whereabouts(self.phase, self.system)
        if self.peril is Peril.COMBAT:
            page.say("The fight goes on.")
            return page.next("act ACTIONS, combat, or wait")
        page.say(f"It is {now}; you are {place}, with {money(self.cash_credits)}.")
        if self.peril is not Peril.NONE:
            page.next("loss" if self.peril is Peril.LOST else self.peril)
        elif self.at_checkpoint:
            page.next("plan resume")
        elif self.trading:
            page.next("market")
        elif self.phase is Phase.DOCKED:
            after = "work, or wait for your pay" if self.pending_credits else "work"
            page.next("repair, then work" if self.damaged else after)
        return None


@command("wait", topic="Happenings", example="wait docked --timeout 8h")
def wait(
    context: Context,
    until: Annotated[
        Goal | Seconds | None, _Until("a condition, or a game duration", _GOALS)
    ] = None,
    *,
    timeout: Annotated[int | None, TIMEOUT] = None,
    _ends: Seconds | None = None,
    _goal: Goal | None = None,
) -> Waited | RunAgain[Waited]:
    """Wait until you dock, are paid, are repaired, or hear from your crew or the market.

    By default this waits for the first of those that lies ahead, or for a Hold checkpoint
    or an encounter. In an encounter or a fight it waits one turn, and after a loss, until you
    are home. It can also wait for a game duration, as in wait 6h. Ctrl-C stops waiting; the ship
    flies on either way. In a practice universe, time skips ahead.
    """
    ship, now, hold = context.ship, context.now, why_held(context)
    at_checkpoint = hold is not None and hold.code == AwaitsWatch.code
    if isinstance(until, int):
        ends = now + until if _ends is None else _ends
        step = expected = ends if now < ends else None
        again: dict[str, object] = {"_ends": ends}
    elif until is None and _goal is not None and ship.peril is not Peril.NONE:
        step = expected = None
    elif until is None and (ship.peril is not Peril.NONE or _ends is not None):
        ends = _peril_ends(context) if _ends is None else _ends
        step = expected = ends if now < ends else None
        again = {"_ends": ends}
    elif until is None and at_checkpoint:
        step = expected = None
    else:
        goal = until or _goal or _first_goal(context)
        step, expected = _next_step(context, goal)
        again = {"_goal": goal}
    if step is None:
        pending = sum(each.task.earned for each in pending_income(ship, now))
        damaged = bool(damage.repairable(ship.hits)) and not jobs.job_of(ship)
        cash = funds_of(ship.captain_id).liquid
        return Waited(
            phase=ship.phase,
            system=system_name(ship.system_id),
            cash_credits=cash,
            pending_credits=pending,
            damaged=damaged,
            at_checkpoint=at_checkpoint,
            trading=(until or _goal) is Goal.MARKET,
            peril=ship.peril,
        )
    if step <= now:
        raise Overdue
    if context.options.practice and not context.no_writes:
        step = context.universe.skip_towards(step)
    return RunAgain(again, step, expected, timeout)


def _peril_ends(context: Context) -> Seconds:
    """Return when the encounter's or fight's turn ends, or when the captain is home after a loss.

    Raise AwaitsYou if nothing will happen until the captain acts.
    """
    ship, due = context.ship, None
    if ship.peril is Peril.ENCOUNTER:
        due = Encounter.get_by_id(ship.id).due
    elif ship.peril is Peril.COMBAT:
        due = Fight.get_by_id(not_null(context.captain.fight_id)).due
    elif (report := LossReport.get_by_id(ship.captain_id)).acknowledged:
        due = report.recovers
    if due is None and (alert := alerts.peril_of(ship)):
        raise AwaitsYou(alert.report())
    return due or context.now


def _first_goal(context: Context) -> Goal:
    """Choose what to wait for when the player has named nothing."""
    if market_jobs_of(context.captain.id):
        return Goal.MARKET
    if jobs.job_of(context.ship):
        return Goal.REPAIRED
    if Detention.find(context.captain.id):
        return Goal.FREE
    if context.plan.due or context.plan.hold:
        return Goal.DOCKED
    return Goal.CREW if _bookings(context) else Goal.PAID


def _bookings(context: Context) -> list[Seconds]:
    """Return when each leave or treatment ends, for the crew who have not been left behind."""
    here = (person for person in people_of(context.captain.id) if person.left_day is None)
    return [ends for p in here if (ends := p.booked_until or care.surgery_aboard_ends(p))]


def _next_step(context: Context, goal: Goal) -> tuple[Seconds | None, Seconds | None]:
    """Return when to check the goal again, and when it should be met.

    Both are None if it is met already. The second is also None if it is not known.
    """
    ship, plan = context.ship, context.plan
    if goal is Goal.MARKET:
        ends = [errand.ends for errand in market_jobs_of(ship.captain_id)]
        return min(ends, default=None), max(ends, default=None)
    if goal is Goal.REPAIRED:
        job = jobs.job_of(ship)
        return (job.ends, job.ends) if job else (None, None)
    if goal is Goal.CREW:
        # A patient may be let out at any midnight.
        last = max(_bookings(context), default=None)
        return last and min(*_bookings(context), (context.now // DAY + 1) * DAY), last
    if ship.peril is not Peril.NONE:
        return _peril_ends(context), None
    if plan.due:
        return plan.due, plan.arrival
    if goal is Goal.FREE and (held := Detention.find(ship.captain_id)):
        return min(held.until, context.now + DAY), held.until
    if resumes := events.due_time(pilot.PlanResumes, ship.id):
        return resumes, None
    hold = why_held(context)
    if hold and (goal is Goal.DOCKED or ship.phase is not Phase.DOCKED):
        raise Held(hold)
    pending = pending_income(ship, context.now) if goal is Goal.PAID else []
    times = [each.expected for each in pending if each.expected and each.expected > context.now]
    if pending and not times:
        raise OutOfReach
    return min(times, default=None), max(times, default=None)
