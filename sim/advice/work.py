"""The carriage on offer at a port, grouped by destination and ranked by what it nets a day."""

import enum
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from msgspec import Struct

from models.money import TransactionKind
from models.ships import Ship
from models.trade import CARRIAGE, Declaration
from sim.advice.loads import best_freight, best_parties
from sim.advice.outlook import Outlook, UsualLoad, posts_carriage
from sim.core.facts import Refusal
from sim.core.units import DAY, WEEK, Credits, Millitons, Seconds
from sim.core.universe import Universe
from sim.flight import jump
from sim.flight.routes import Route
from sim.flight_plans.cautions import Contraband, NoPermit
from sim.flight_plans.items import PlanItem
from sim.flight_plans.planning import AlreadyThere, NoRoute, Planner, is_dead_end
from sim.flight_plans.port_steps import Dock
from sim.flight_plans.projection import ProjectedShip
from sim.flight_plans.quote import PlanQuote, QuoteWith
from sim.money.journal import InsufficientFunds
from sim.players.listings import Stale
from sim.ships import damage
from sim.ships.fitting import hold_room, obligations
from sim.trade import declarations, tasks
from sim.trade.offers import Offer, offers_for
from sim.trade.passenger_space import Berths, NoBerths, NoStaff
from sim.worlds import atlas

USUAL_RISK_PERCENT = 2
"""The default limit on the chance of being late.

It is low because freight has no grace period, and one default can take all a captain's cash.
"""
MOST_PASSENGERS = 10_000
USUAL_HOP: Seconds = jump.USUAL_DURATION + DAY // 2
"""The usual time from one system's Jump locus to a berth in the next."""
PORTS_COMPARED = 8
SEARCH_MARGIN: Seconds = 2 * WEEK
"""How far past a deadline to search for a route.

The search's times are rough, and it puts a safe route before a quick one.
"""


class SkipReason(enum.StrEnum):
    NO_ROUTE = "no_route"
    DEAD_END = "dead_end"
    TOO_LATE = "too_late"
    TOO_BIG = "too_big"
    UNAFFORDABLE = "unaffordable"
    NO_SUPPLIES = "no_supplies"
    CONTRABAND = "contraband"
    UNPROFITABLE = "unprofitable"


class NoFreight(Refusal):
    system: str


class LotsTooLate(Refusal):
    risk_percent: int


class SkippedPort(Struct, frozen=True):
    destination_id: int
    reason: SkipReason
    lots: int


class Option(Struct, frozen=True):
    """A voyage that `work` lists, with the best load for one destination."""

    quote: PlanQuote
    onward: UsualLoad
    """The load that the destination usually has for this ship."""
    outlook_per_day: Credits
    """The expected credits a day over this voyage and one hop onward, by which it is ranked."""


class CarriageLimits(Struct, frozen=True):
    """The limits on what a captain is willing to carry. None means no limit."""

    most: Millitons | None = None
    risk_percent: int = USUAL_RISK_PERCENT
    """The highest chance of missing a lot's deadline."""
    passengers: int | None = None

    def room(self, ship: Ship) -> Millitons:
        room = hold_room(ship)
        return room if self.most is None else min(room, self.most)

    @property
    def most_passengers(self) -> int:
        return MOST_PASSENGERS if self.passengers is None else self.passengers

    def outlook(self, universe: Universe, ship: Ship) -> Outlook:
        return Outlook(universe, ship, self.room(ship), self.most_passengers)

    def timely(
        self, offers: Sequence[Offer], voyage: PlanQuote, at: ProjectedShip | None = None
    ) -> list[Offer]:
        """Return the offers within the risk limit, if delivered at `at` or the voyage's end."""
        risk, deadlines = self.risk_percent / 100, {offer.deadline for offer in offers}
        met = {deadline for deadline in deadlines if voyage.late_chance(deadline, at) <= risk}
        return [offer for offer in offers if offer.deadline in met]

    def best_load(self, universe: Universe, ship: Ship, offers: Sequence[Offer]) -> list[Offer]:
        """Return the load that pays best within these limits and the captain's declaration.

        A limit that is given here replaces the declared one.
        """
        if declared := Declaration.find(ship.captain_id):
            most, passengers = declarations.allowance(ship, declared)
            limits = CarriageLimits(
                most=most if self.most is None else self.most,
                passengers=passengers if self.passengers is None else self.passengers,
            )
            bound_there = [o for o in offers if o.destination_id == declared.destination_id]
            others = [o for o in offers if o.destination_id != declared.destination_id]
            offers = limits._fill(universe, ship, bound_there) + others
        return self._fill(universe, ship, offers)

    def _fill(self, universe: Universe, ship: Ship, offers: Sequence[Offer]) -> list[Offer]:
        freight = best_freight([offer for offer in offers if offer.tons], self.room(ship))
        parties = [offer for offer in offers if offer.passengers]
        load = freight + best_parties(parties, Berths(universe, ship), self.most_passengers)
        return load[: tasks.MOST_OBLIGATIONS - len(obligations(ship))]


def expected_net(quote: PlanQuote) -> Credits:
    """Return a voyage's net pay, less customs fines and the expected cost of defaults."""
    at_risk = sum(
        quote.late_chance(offer.deadline + offer.grace) * (offer.payment + offer.default_cost)
        for offer in quote.offers
    )
    fines = sum(c.fine_credits for _, c in quote.found if isinstance(c, NoPermit))
    return quote.net - fines - round(at_risk)


def net_per_day(quote: PlanQuote, now: Seconds) -> Credits:
    return expected_net(quote) * DAY // (quote.arrives - now)


def carriage_for(universe: Universe, ship: Ship) -> list[Offer]:
    """Return the carriage on offer at this berth, less any that the captain claimed before."""
    tried = tasks.offers_tried(ship.captain_id, universe.now)
    return [o for o in offers_for(universe, ship) if o.kind in CARRIAGE and o.code not in tried]


def rank_work(
    universe: Universe, planner: Planner, limits: CarriageLimits
) -> tuple[list[Option], list[SkippedPort]]:
    """Return the voyages worth making, best first, and why each other destination is left out."""
    ship = planner.ship
    board: dict[int, list[Offer]] = defaultdict(list)
    for offer in carriage_for(universe, ship):
        board[offer.destination_id].append(offer)
    damage.check_working(ship.hits, "jump_drive", "bridge")
    planner.present.check_complement()
    options, skipped, outlook = [], [], limits.outlook(universe, ship)
    for destination_id, offers in sorted(board.items()):
        found = _quote_or_skip(universe, planner, offers, limits)
        if isinstance(found, SkipReason):
            skipped.append(SkippedPort(destination_id, found, len(offers)))
        else:
            options.append(_with_outlook(planner, found, outlook.at(found.end.here)))
    options.sort(key=lambda option: -option.outlook_per_day)
    return options, skipped


def _with_outlook(planner: Planner, quote: PlanQuote, onward: UsualLoad) -> Option:
    """Rate a voyage together with one hop onward, which is taken to cost the same as its hops."""
    running = sum(
        cost for kind, cost in quote.costs.items() if kind is not TransactionKind.BROKERAGE
    )
    net = expected_net(quote) + onward.takings - running // quote.hops
    seconds = quote.arrives - planner.now + planner.seconds_to_leave(quote.end.here) + USUAL_HOP
    return Option(quote, onward, round(net * DAY / seconds))


def better_port(universe: Universe, planner: Planner) -> Route | None:
    """Return the route to the nearby port that is most worth flying to empty, or None.

    Only the nearest ports that post work and sell fuel are compared.
    """
    outlook = CarriageLimits().outlook(universe, planner.ship)

    def takings_a_second(route: Route) -> float:
        seconds = route.seconds + planner.seconds_to_leave(route.end) + USUAL_HOP
        return outlook.at(route.end).takings / seconds

    ports = (
        candidate
        for candidate in planner.outward()
        if posts_carriage(candidate.end) and candidate.end.sells_fuel
    )
    return max(islice(ports, PORTS_COMPARED), key=takings_a_second, default=None)


def quote_carriage(
    universe: Universe, planner: Planner, destination_id: int, limits: CarriageLimits
) -> PlanQuote:
    """Return the preview of a voyage with the best freight and passengers for one destination."""
    ship = planner.ship
    board = carriage_for(universe, ship)
    if destination_id == ship.system_id:
        raise AlreadyThere(atlas.system(destination_id).name)
    if not (offers := [offer for offer in board if offer.destination_id == destination_id]):
        raise NoFreight(atlas.system(destination_id).name)
    route = _items_to(planner, destination_id)
    timely = limits.timely(offers, planner.quote(route))
    if not (load := limits.best_load(universe, ship, timely)):
        raise NoFreight(atlas.system(destination_id).name)
    return within_means(partial(planner.quote, route), load)


def quote_along(universe: Universe, planner: Planner, route: list[PlanItem]) -> PlanQuote:
    """Return the preview of a given route, with the best load for the ports where it docks."""
    empty, limits, ship = planner.quote(route), CarriageLimits(), planner.ship
    docks = {q.step.system_id: q.after for q in empty.steps[::-1] if isinstance(q.step, Dock)}
    board, timely = carriage_for(universe, ship), []
    for system_id, docked in docks.items():
        offers = [offer for offer in board if offer.destination_id == system_id]
        timely += limits.timely(offers, empty, docked)
    with suppress(Refusal):
        return within_means(partial(planner.quote, route), limits.best_load(universe, ship, timely))
    return empty


def quote_offers(
    universe: Universe, planner: Planner, offers: Sequence[Offer], risk_percent: int
) -> PlanQuote:
    """Return the preview of a voyage with exactly these offers, which share a destination."""
    tasks.check_capacity(universe, planner.ship, offers)
    quote = planner.quote(_items_to(planner, offers[0].destination_id), offers)
    if CarriageLimits(risk_percent=risk_percent).timely(offers, quote) != list(offers):
        raise LotsTooLate(risk_percent)
    return quote


def quote_listed(
    universe: Universe, planner: Planner, codes: Sequence[str], risk_percent: int
) -> PlanQuote:
    """Return the preview of a row that `rank_work` listed.

    Raise `Stale` unless every offer is still open, still fits and would still be in time.
    """
    board = {offer.code: offer for offer in carriage_for(universe, planner.ship)}
    if not board.keys() >= set(codes):
        raise Stale("work")
    try:
        return quote_offers(universe, planner, [board[code] for code in codes], risk_percent)
    except LotsTooLate, tasks.LotsTooBig, NoBerths, NoStaff:
        raise Stale("work") from None


def _items_to(planner: Planner, destination_id: int) -> list[PlanItem]:
    return planner.items_of(planner.nearby_route(destination_id))


def within_means(quote_with: QuoteWith, load: list[Offer]) -> PlanQuote:
    """Quote a load, dropping offers until it is affordable.

    The first to go are those that need the most cash for their pay.
    """
    load = list(load)
    while True:
        try:
            return quote_with(load)
        except InsufficientFunds:
            if len(load) <= 1:
                raise
            load.remove(max(load, key=lambda o: (o.brokerage + o.collateral + 1) / o.payment))


def _quote_or_skip(
    universe: Universe, planner: Planner, offers: Sequence[Offer], limits: CarriageLimits
) -> PlanQuote | SkipReason:
    """Return the preview of the best load for one destination, or the reason to leave it out."""
    time_left = max(offer.deadline for offer in offers) - planner.now
    try:
        if not planner.is_near(offers[0].destination_id, time_left + SEARCH_MARGIN):
            return SkipReason.TOO_LATE
        route = _items_to(planner, offers[0].destination_id)
        if is_dead_end(empty := planner.quote(route)):
            return SkipReason.DEAD_END
        if any(isinstance(caution, Contraband) for _, caution in empty.found):
            return SkipReason.CONTRABAND
        if not (timely := limits.timely(offers, empty)):
            return SkipReason.TOO_LATE
        if not (load := limits.best_load(universe, planner.ship, timely)):
            return SkipReason.TOO_BIG
        quote = within_means(partial(planner.quote, route), load)
    except NoRoute:
        return SkipReason.NO_ROUTE
    except InsufficientFunds:
        return SkipReason.UNAFFORDABLE
    except Refusal:
        return SkipReason.NO_SUPPLIES
    return quote if net_per_day(quote, planner.now) > 0 else SkipReason.UNPROFITABLE
