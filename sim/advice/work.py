"""The freight on offer here, bundled by destination and ranked by what it nets a day."""

import enum
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from models.ships import Ship
from sim.core.facts import Refusal
from sim.core.units import DAY, MILLITONS_PER_TON, Credits, Millitons, Seconds
from sim.core.universe import Universe
from sim.money.journal import InsufficientFunds
from sim.players.listings import Stale
from sim.ships import damage
from sim.ships.fitting import hold_room
from sim.trade.offers import Offer, offers_for
from sim.voyage.items import Item
from sim.voyage.planning import AlreadyThere, NoRoute, Planner, is_dead_end
from sim.voyage.quote import VoyageQuote
from sim.worlds import atlas

USUAL_RISK_PERCENT = 2
"""Freight has no grace, and one default can take all a captain's cash."""


class Hindrance(enum.StrEnum):
    NO_ROUTE = "no_route"
    DEAD_END = "dead_end"
    TOO_LATE = "too_late"
    TOO_BIG = "too_big"
    UNAFFORDABLE = "unaffordable"
    NO_SUPPLIES = "no_supplies"
    UNPROFITABLE = "unprofitable"


class NoFreight(Refusal):
    system: str


class Hidden(Struct, frozen=True):
    destination_id: int
    hindrance: Hindrance
    lots: int


class Declaration(Struct, frozen=True):
    """What a captain is willing to carry."""

    most: Millitons | None = None
    risk_percent: int = USUAL_RISK_PERCENT
    """The highest chance of missing a lot's deadline."""

    def room(self, ship: Ship) -> Millitons:
        room = hold_room(ship)
        return room if self.most is None else min(room, self.most)

    def timely(self, offers: Sequence[Offer], voyage: VoyageQuote) -> list[Offer]:
        risk = self.risk_percent / 100
        return [offer for offer in offers if voyage.late_chance(offer.deadline) <= risk]


def net_per_day(quote: VoyageQuote, now: Seconds) -> Credits:
    """Allowing for the chance that a lot is late, and so defaults in place of paying."""
    at_risk = sum(
        quote.late_chance(offer.deadline) * (offer.payment + offer.penalty + offer.liability)
        for offer in quote.offers
    )
    return (quote.net - round(at_risk)) * DAY // (quote.arrives - now)


def survey(
    universe: Universe, planner: Planner, declaration: Declaration
) -> tuple[list[VoyageQuote], list[Hidden]]:
    """The voyages worth making, best first, and why each other destination is not one."""
    ship = planner.ship
    board: dict[int, list[Offer]] = defaultdict(list)
    for offer in offers_for(universe, ship):
        board[offer.destination_id].append(offer)
    damage.check_working(ship.hits, "jump_drive", "bridge")
    options, hidden = [], []
    for destination_id, offers in sorted(board.items()):
        found = _weigh(planner, offers, declaration)
        if isinstance(found, Hindrance):
            hidden.append(Hidden(destination_id, found, len(offers)))
        else:
            options.append(found)
    options.sort(key=lambda quote: -net_per_day(quote, universe.now))
    return options, hidden


def quote_carriage(
    universe: Universe, planner: Planner, destination_id: int, declaration: Declaration
) -> VoyageQuote:
    """A standing declaration: the best freight for one destination."""
    ship = planner.ship
    board = offers_for(universe, ship)
    if destination_id == ship.system_id:
        raise AlreadyThere(atlas.system(destination_id).name)
    route = _items_to(planner, destination_id)
    offers = [offer for offer in board if offer.destination_id == destination_id]
    timely = declaration.timely(offers, planner.quote(route))
    if not (load := best_load(timely, declaration.room(ship))):
        raise NoFreight(atlas.system(destination_id).name)
    return planner.quote(route, load)


def quote_listed(
    universe: Universe, planner: Planner, codes: Sequence[str], declaration: Declaration
) -> VoyageQuote:
    """Exactly these offers, if every one is still open and still suits the declaration."""
    ship = planner.ship
    board = {offer.code: offer for offer in offers_for(universe, ship)}
    offers = [board[code] for code in codes if code in board]
    if len(offers) < len(codes) or sum(offer.millitons for offer in offers) > hold_room(ship):
        raise Stale("work")
    quote = planner.quote(_items_to(planner, offers[0].destination_id), offers)
    if declaration.timely(offers, quote) != offers:
        raise Stale("work")
    return quote


def _items_to(planner: Planner, destination_id: int) -> list[Item]:
    return planner.items_of(planner.nearby_route(destination_id))


def best_load(offers: Sequence[Offer], room: Millitons) -> list[Offer]:
    """The whole lots that pay most, after brokerage, within the room."""
    tons = min(room // MILLITONS_PER_TON, sum(offer.tons for offer in offers))
    best = np.zeros((len(offers) + 1, tons + 1), dtype=np.int64)
    for index, offer in enumerate(offers):
        before, after = best[index], best[index + 1]
        after[:] = before
        if offer.tons <= tons:
            with_it = before[: -offer.tons] + offer.payment - offer.brokerage
            np.maximum(before[offer.tons :], with_it, out=after[offer.tons :])
    load = []
    for index, offer in reversed(list(enumerate(offers))):
        if best[index + 1, tons] != best[index, tons]:
            load.append(offer)
            tons -= offer.tons
    return load[::-1]


def _weigh(
    planner: Planner, offers: Sequence[Offer], declaration: Declaration
) -> VoyageQuote | Hindrance:
    try:
        route = _items_to(planner, offers[0].destination_id)
        if is_dead_end(empty := planner.quote(route)):
            return Hindrance.DEAD_END
        if not (timely := declaration.timely(offers, empty)):
            return Hindrance.TOO_LATE
        if not (load := best_load(timely, declaration.room(planner.ship))):
            return Hindrance.TOO_BIG
        quote = planner.quote(route, load)
    except NoRoute:
        return Hindrance.NO_ROUTE
    except InsufficientFunds:
        return Hindrance.UNAFFORDABLE
    except Refusal:
        return Hindrance.NO_SUPPLIES
    return quote if net_per_day(quote, planner.now) > 0 else Hindrance.UNPROFITABLE
