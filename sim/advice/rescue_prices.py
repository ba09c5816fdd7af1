"""House rules: where help comes from, how long it takes, and what it charges."""

import math
from collections.abc import Callable, Iterator

from sim.charting import known
from sim.core.units import DAY, WEEK, Credits, Seconds, ceil_div
from sim.flight.intercept import travel_seconds
from sim.flight_plans.projection import ProjectedShip
from sim.traffic.lanes import LANE_PARSECS
from sim.traffic.network import LEG
from sim.worlds import atlas
from sim.worlds.charts import ChartedSystem
from sim.worlds.ephemeris import ephemeris
from sim.worlds.ports import Port

CALL_OUT: Credits = 10_000
STORES_FACTOR = 2
TOW_PER_TON_HOP: Credits = 500
MOST_TOW_HOPS = 2
RETURN: Seconds = 7 * DAY
"""The time that a crew takes to get home after abandoning its ship."""
_HELP_THRUST = 2


def call_out(wait: Seconds) -> Credits:
    """Return the fee for calling help, which is charged for each week or part of the wait."""
    return CALL_OUT * ceil_div(wait, WEEK)


def time_to_come(projected: ProjectedShip, serves: Callable[[Port], bool]) -> Seconds | None:
    """Return how long help takes to come from a port that `serves` accepts, or None if none can.

    It comes from this system's port, or else from a neighbour's, with one Jump for the call and
    one for the help.
    """
    if projected.system_id is None:
        return None
    if projected.here.port and serves(projected.here.port):
        return _local_seconds(projected)
    near = known.chart_of(projected.ship.captain_id, projected.began).near(
        projected.position, LANE_PARSECS
    )
    return 2 * LEG if any(system.port and serves(system.port) for system, _ in near) else None


def in_towing_range(projected: ProjectedShip) -> Iterator[tuple[ChartedSystem, int]]:
    """Yield each system that a tug can reach, with the hops to it, fewest first.

    A tug goes only by way of systems that are surveyed on the captain's chart.
    """
    chart = known.chart_of(projected.ship.captain_id, projected.began)
    rim, seen = [projected.here], {projected.here.id}
    yield projected.here, 0
    for hops in range(1, MOST_TOW_HOPS + 1):
        near = (other for each in rim for other, _ in chart.near(each.position_pc, LANE_PARSECS))
        rim = list({s.id: s for s in near if s.surveyed and s.id not in seen}.values())
        seen.update(system.id for system in rim)
        yield from ((system, hops) for system in rim)


def tow(projected: ProjectedShip, hops: int) -> tuple[Seconds, Credits]:
    """Return the time and the price of a tow, without the call-out fee."""
    wait = (1 + hops) * LEG if hops else 2 * _local_seconds(projected)
    return wait, TOW_PER_TON_HOP * projected.spec.hull_tons * hops


def _local_seconds(projected: ProjectedShip) -> Seconds:
    port = ephemeris(atlas.system(projected.here.id)).motion("", projected.now).position
    flight = travel_seconds(math.dist(port, projected.motion.position), _HELP_THRUST)
    return min(max(flight, DAY), WEEK)
