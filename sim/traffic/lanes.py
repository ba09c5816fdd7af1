"""The operational routes of ordinary Jump-2 commerce, and how busy each is.

Rulebook: Where traffic exists.
"""

import math

from msgspec import Struct

from sim.core.cache import derived
from sim.core.tables import read_toml
from sim.core.units import Seconds, jump_number
from sim.worlds import atlas
from sim.worlds.profiles import Profile

LANE_PARSECS = 2
MOST_HOPS = 4
"""The most hops in a lane. It keeps the cost of working out traffic from growing with the map."""


class _Volume(Struct):
    base_by_population: list[float]
    port_factor: dict[str, float]
    port_draw: dict[str, int]


_VOLUME = read_toml(__file__, "volume", _Volume)


class Lane(Struct, frozen=True):
    """A commercial route from one system to another."""

    stops: tuple[int, ...]
    """The ids of the systems from the origin to the destination, both included."""
    parsecs: float = 0
    dry_run: int = 0
    """The sum of the Jump numbers flown since the last chance to refuel."""
    longest_dry_run: int = 0

    @property
    def hops(self) -> int:
        return len(self.stops) - 1

    @property
    def scarcity(self) -> int:
        """Return how far the longest run without fuel exceeds one Jump-2."""
        return max(0, self.longest_dry_run - LANE_PARSECS)

    def extended(self, system_id: int, parsecs: float) -> Lane:
        run = self.dry_run + jump_number(parsecs)
        return Lane(
            (*self.stops, system_id),
            self.parsecs + parsecs,
            0 if atlas.port(system_id).sells_fuel else run,
            max(run, self.longest_dry_run),
        )


@derived()
def lanes_from(origin_id: int, as_of: Seconds | None = None) -> tuple[Lane, ...]:
    """Return the fewest-hop lane to each system in reach, nearest first.

    With `as_of`, only the systems that had been visited by then count.
    """
    found = {origin_id: Lane((origin_id,))}
    outermost = list(found.values())
    for _ in range(MOST_HOPS):
        onward = [
            lane.extended(system_id, parsecs)
            for lane in outermost
            for system_id, parsecs in atlas.neighbours(lane.stops[-1], LANE_PARSECS, as_of)
            if system_id not in found
        ]
        onward.sort(key=lambda lane: (lane.scarcity, lane.parsecs, lane.stops))
        outermost = [lane for lane in onward if found.setdefault(lane.stops[-1], lane) is lane]
    del found[origin_id]
    return tuple(sorted(found.values(), key=lambda lane: (lane.hops, lane.parsecs, lane.stops)))


def daily_departures(profile: Profile) -> float:
    base = _VOLUME.base_by_population[profile.population]
    rate = base * (0.5 + 0.05 * min(profile.tech_level, 15)) * _VOLUME.port_factor[profile.starport]
    return math.floor(round(rate * 100, 6)) / 100


def daily_flows(origin_id: int, as_of: Seconds) -> list[tuple[Lane, float]]:
    """Return each lane from a system, with its share of the system's daily departures."""
    origin = atlas.system(origin_id).profile
    lanes = lanes_from(origin_id, as_of)
    weights = [_lane_weight(origin, lane) for lane in lanes]
    share = daily_departures(origin) / (sum(weights) or 1)
    return [(lane, weight * share) for lane, weight in zip(lanes, weights, strict=True)]


def _lane_weight(origin: Profile, lane: Lane) -> float:
    world = atlas.system(lane.stops[-1]).profile
    contrast = 3 if (origin.population >= 6) != (world.population >= 6) else 2
    pull = (world.population + 1) * _VOLUME.port_draw[world.starport] * contrast
    return pull / (lane.hops**2 << lane.scarcity)
