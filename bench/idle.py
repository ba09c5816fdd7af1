"""A game year of 1,000 healthy, solvent captains who stay docked and type nothing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.worlds import timed
from models import database
from models.core import ScheduledEvent
from models.money import Account, TransactionKind
from models.people import Captain
from models.players import CredentialKind
from models.ships import Ship
from sim.audit.books import book_faults
from sim.core.scheduler import Job, Scheduler
from sim.core.units import MONTH, YEAR
from sim.core.universe import Rules, Universe
from sim.estate import creation
from sim.game import open_universe
from sim.money import journal
from sim.players import logins
from sim.ships import consumption

CAPTAINS = 1000
SAVINGS = 5_000_000
Action = Callable[[Universe], object]


class _CountingScheduler(Scheduler[Action]):
    events = 0

    def _run_event(self, event: ScheduledEvent) -> None:
        self.events += 1
        super()._run_event(event)

    def finish(self, action: Action) -> None:
        """Run one action, and every event on the way to any time that it skips to."""
        self.submit([Job(0, [action])])
        while not (jobs := self.turn().jobs):
            pass
        assert jobs[0].outcomes[0].refusal is None
        while self.universe.now < self.clock.reading():
            self.turn()


def _enlist(number: int, stocked: bool, universe: Universe) -> None:
    caller = logins.Caller(f"p{number}", CredentialKind.KEY, f"SHA256:{number}")
    player = logins.register(caller, invitation=None)
    creation.create(universe, player, creation.draw_up(universe, player, creation.CaptainOptions()))
    ship = Ship.get_by_id(Captain.get_by_id(player.id).ship_id)
    journal.post(
        universe,
        ship,
        account=Account.LIQUID,
        kind=TransactionKind.OPENING,
        amount=SAVINGS,
        memo="savings",
    )
    if not stocked:
        ship.provisions = 0
        consumption.recount_aboard(universe, ship)
    # Captains join at different times, so their bills do not share a second.
    universe.skip_to(universe.now + MONTH // CAPTAINS)


def _year(stocked: bool) -> None:
    with TemporaryDirectory() as folder:
        database.use_file(Path(folder) / "idle.db")
        with database.connected():
            universe, clock = open_universe(bytes(32), seed=1, rate=None, rules=Rules())
            scheduler = _CountingScheduler(
                universe, clock, lambda universe, action: action(universe)
            )
            for number in range(CAPTAINS):
                scheduler.finish(partial(_enlist, number, stocked))
            scheduler.events = 0
            food = "eating from stores" if stocked else "buying meals ashore"
            with timed(f"A game year of {CAPTAINS:,} idle captains, {food}"):
                scheduler.finish(lambda universe: universe.skip_to(universe.now + YEAR))
            monthly = scheduler.events / CAPTAINS * MONTH / YEAR
            print(f"  {scheduler.events:,} events, {monthly:.1f} a captain a month")
            assert not list(book_faults())


def main() -> None:
    # A new trader's stores feed a docked captain for more than a year.
    _year(stocked=True)
    _year(stocked=False)


if __name__ == "__main__":
    main()
