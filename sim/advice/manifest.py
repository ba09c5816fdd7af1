"""The load that a declaration of carriage puts aboard a departing ship.

Rulebook: Carriage and tasks.
"""

from contextlib import suppress

from sim.advice import work
from sim.core.facts import Refusal
from sim.core.universe import Universe
from sim.flight_plans.quote import PlanQuote, QuoteWith
from sim.trade.offers import REGULAR_KINDS


def with_manifest(universe: Universe, empty: PlanQuote, quote_with: QuoteWith) -> PlanQuote:
    """Return a plan's preview with the declared load, or `empty` if there is none to take.

    `quote_with` quotes the same plan with a load. A load never stops a departure: if the plan
    cannot be flown with it, the ship leaves without.
    """
    declared, docking = empty.declaration, empty.declared_docking
    if not (declared and docking and empty.start.docked):
        return empty
    ship, limits = empty.start.ship, work.CarriageLimits()
    offers = [
        offer
        for offer in work.carriage_for(universe, ship)
        if offer.destination_id == declared.destination_id and offer.kind in REGULAR_KINDS
    ]
    load = limits.best_load(universe, ship, limits.timely(offers, empty, docking.after))
    # The plan may be unable to feed passengers, which is no reason to leave the freight.
    for attempt in filter(None, (load, [offer for offer in load if offer.tons])):
        with suppress(Refusal):
            return work.within_means(quote_with, attempt)
    return empty
