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
    """The status of the player's ship, or None with no captain or in a practice universe."""

    def show(self, page: Page) -> None:
        page.say("Safe voyages.")
        if self.status:
            _show_outlook(page, self.status)


def _show_outlook(page: Page, status: Status) -> None:
    """Say what the ship will do while the player is away."""
    calendar, name = page.calendar, status.ship_name
    voyages = status.further_voyages
    if status.peril is not Peril.NONE and not status.alongside:
        for alert in status.alerts:
            page.warn(sentence(alert, calendar))
        if status.peril is not Peril.LOST:
            page.say(f"{name} answers for itself while you are away.")
    elif status.hold or status.dry_at is not None:
        status.show_stoppage(page)
    elif (ends := max(status.arrives_at or 0, status.work_ends_at or 0)) or voyages:
        # A Jump takes a week, and a week of jobs counts as a voyage.
        ends = max(ends, calendar.now) + voyages * WEEK
        more = f", with {plural(voyages, 'more voyage')}" if voyages else ""
        page.say(f"{name} carries on{more}. Come back about {calendar.countdown(ends)}.")
    elif status.is_idle:
        page.warn(
            f"{name} is idle, and the bills run on. "
            f"Next time: routine set --voyages {VOYAGES_A_DAY}, or layup"
        )
