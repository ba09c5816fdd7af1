"""Searches and negotiations, which run at a berth while the captain does other things.

Each is rolled once, as it ends. Leaving the berth abandons it.
"""

from msgspec import Struct

from models.people import Captain
from models.ships import Phase, Ship
from models.trade import MarketJob, market_jobs_of
from sim.core import events
from sim.core.facts import Refusal
from sim.core.payloads import Handlers, Payload
from sim.core.resolution import roll_task, success_chance
from sim.core.units import Seconds
from sim.core.universe import Universe
from sim.people.duty import Assignment
from sim.ships import berth
from sim.worlds import local_events
from sim.worlds.local_events import LocalEventKind


class Business(Payload, frozen=True):
    """What a search or negotiation is for. A captain has at most one of each kind under way."""


class MarketAttempt(Struct, frozen=True):
    """A search or negotiation that is ready to begin."""

    business: Business
    hand: Assignment
    """The person who makes the attempt, and their modifiers."""
    target: int
    unit: Seconds
    """The unit of time. The attempt takes 1D6 of these."""

    @property
    def chance(self) -> float:
        return success_chance(self.hand.dm, self.target)


on_finish: Handlers[Business] = Handlers()
"""The decorator that registers `handler(universe, ship, actor, roll, business)`."""


class ErrandEnds(events.Event, frozen=True, tag="errand_ends"):
    pass


class NoMarket(Refusal):
    pass


class ErrandInHand(Refusal):
    work: str
    ready_at: Seconds


def check_market(universe: Universe, ship: Ship) -> None:
    here = berth.docked_at(ship)
    if not (here.profile.population and berth.port_of(ship).trade_lots_dice):
        raise NoMarket
    local_events.check_open(universe, here.id, LocalEventKind.EXCHANGE_CLOSED)


def check_free(ship: Ship, business: type[Business]) -> None:
    """Refuse if the captain already has business of this kind under way."""
    for errand in market_jobs_of(ship.captain_id):
        if errand.kind == business.kind():
            raise ErrandInHand(errand.kind, errand.ends)


def begin(universe: Universe, ship: Ship, attempt: MarketAttempt) -> None:
    errand = MarketJob.create(
        captain_id=ship.captain_id,
        system_id=ship.system_id,
        kind=attempt.business.kind(),
        terms=attempt.business.pack(),
        actor=attempt.hand.name,
        modifiers=tuple(attempt.hand.modifiers.items()),
        target=attempt.target,
        ends=universe.now + universe.dice("errand time", ship.captain_id).time(attempt.unit),
    )
    events.schedule(universe, ErrandEnds(errand.id), errand.ends)


def abandon(captain_id: int) -> None:
    for errand in market_jobs_of(captain_id):
        events.cancel(ErrandEnds, errand.id)
        errand.delete_instance()


@events.on_event(ErrandEnds)
def _finish(universe: Universe, event: ErrandEnds) -> None:
    errand = MarketJob.get_by_id(event.subject)
    errand.delete_instance()
    ship = Ship.get_by_id(Captain.get_by_id(errand.captain_id).ship_id)
    if ship.phase is Phase.DOCKED and ship.system_id == errand.system_id:
        dice = universe.dice(errand.kind, errand.captain_id)
        roll = roll_task(dice, dict(errand.modifiers), errand.target)
        on_finish.run(errand.kind, errand.terms, universe, ship, errand.actor, roll)
