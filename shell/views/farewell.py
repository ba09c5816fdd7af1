"""What a player is told on leaving."""

from models.ships import Peril
from shell.screen.figures import plural
from shell.screen.page import Page
from shell.screen.result import Result
from shell.views.status import Status
from shell.wording.sentences import sentence
from sim.advice.routine import VOYAGES_A_DAY
from sim.core.units import WEEK


class Farewell(Result, frozen=True):
    status: Status | None = None
    """Of the ship that is left behind. Null if there is none, or in a practice universe."""

    def show(self, page: Page) -> None:
        page.say("Safe voyages.")
        if self.status:
            _show_outlook(page, self.status)


def _show_outlook(page: Page, left: Status) -> None:
    calendar, name = page.calendar, left.ship_name
    if left.peril is not Peril.NONE and not left.alongside:
        for alert in left.alerts:
            page.warn(sentence(alert, calendar))
        if left.peril is not Peril.LOST:
            page.say(f"{name} answers for itself while you are away.")
    elif left.hold or left.dry_at is not None:
        left.show_stoppage(page)
    elif (ends := max(left.arrives_at or 0, left.work_ends_at or 0)) or left.further_voyages:
        # A Jump takes a week, and a week of jobs counts as a voyage.
        ends = max(ends, calendar.now) + left.further_voyages * WEEK
        more = f", with {plural(left.further_voyages, 'more voyage')}" * bool(left.further_voyages)
        page.say(f"{name} carries on{more}. Come back about {calendar.countdown(ends)}.")
    elif left.is_idle:
        page.warn(
            f"{name} is idle, and the bills run on. "
            f"Next time: routine set --voyages {VOYAGES_A_DAY}, or layup"
        )
