"""Whether an offer could still be performed, by a rule of thumb that needs no route search."""

import math
from collections.abc import Iterable

from models.ships import Ship
from models.trade import CARRIAGE
from sim.charting import known
from sim.core.units import DAY, WEEK, Seconds
from sim.ships.fitting import fitting
from sim.trade.offers import Offer
from sim.traffic import carriage
from sim.traffic.lanes import LANE_PARSECS
from sim.worlds import atlas

QUICK_HOP: Seconds = WEEK + DAY
"""The time for a usual Jump, with the shortest flights out and in."""


def _flight_time(ship: Ship, start_id: int, end_id: int, lane_hops: int = 0) -> Seconds:
    """Estimate the time to fly between two systems.

    The lane's hops count only for a ship that cannot Jump further than the carriers.
    """
    reach = max(1, fitting(ship).jump)
    parsecs = math.dist(atlas.system(start_id).position_pc, atlas.system(end_id).position_pc)
    hops = math.ceil(parsecs / reach)
    return QUICK_HOP * (max(hops, lane_hops) if reach <= LANE_PARSECS else hops)


def _soonest(ship: Ship, offer: Offer, now: Seconds) -> tuple[Seconds, Seconds]:
    """Return how soon a claim could be lodged, by mail or in person, and the work be done."""
    here, origin, destination = ship.system_id, offer.origin_id, offer.destination_id
    assert here is not None
    onward = _flight_time(ship, origin, destination, offer.hops)
    fetched = lodged = now + _flight_time(ship, here, origin)
    delivered = fetched + onward
    if here != origin:
        timetable = known.timetable_of(ship.captain_id, now)
        if (mailed := carriage.arrival(here, origin, now, timetable)) is not None:
            lodged = min(fetched, mailed)
            # Goods need not come from the origin, so the award can meet them at the destination.
            awarded = carriage.arrival(origin, destination, mailed, timetable)
            if offer.kind not in CARRIAGE and awarded is not None:
                delivered = min(
                    delivered, max(awarded, now + _flight_time(ship, here, destination))
                )
    return lodged, delivered


def too_late(ship: Ship, offers: Iterable[Offer], now: Seconds) -> list[str]:
    """Return the codes of offers that would close or default, even if claimed and flown now."""
    times: dict[tuple[int, int, bool], tuple[Seconds, Seconds]] = {}
    late = []
    for offer in offers:
        if (key := (offer.origin_id, offer.destination_id, offer.kind in CARRIAGE)) not in times:
            times[key] = _soonest(ship, offer, now)
        lodged, delivered = times[key]
        if lodged >= offer.closes or delivered > offer.deadline + offer.grace:
            late.append(offer.code)
    return late
