"""A captain's career history, which survives succession."""

from models.careers import Milestone
from sim.core.facts import Notice
from sim.core.universe import Universe
from sim.players.notices import notify


def record(universe: Universe, captain_id: int, notice: Notice) -> None:
    """Send a notice to the captain, and keep it permanently in their history."""
    report = notice.report()
    Milestone.create(captain_id=captain_id, time=universe.now, code=report.code, facts=report.facts)
    notify(universe, captain_id, notice)
