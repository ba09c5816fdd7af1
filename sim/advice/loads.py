"""Choosing the best load among one destination's offers."""

from collections.abc import Sequence

import numpy as np

from sim.core.units import MILLITONS_PER_TON, Millitons
from sim.trade.offers import Offer
from sim.trade.passenger_space import Berths


def best_freight(offers: Sequence[Offer], room: Millitons) -> list[Offer]:
    """Return the set of whole lots that fits in `room` and pays most after brokerage."""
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


def best_parties(offers: Sequence[Offer], berths: Berths, most: int) -> list[Offer]:
    """Choose whole parties, by best fare and then by size, and take their places in `berths`."""
    parties = []
    for offer in sorted(offers, key=lambda o: (-o.payment // o.passengers, -o.passengers)):
        if offer.passengers <= min(most, berths.room_for(offer.passage)):
            berths.take(offer.passage, offer.passengers)
            most -= offer.passengers
            parties.append(offer)
    return parties
