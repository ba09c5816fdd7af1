"""The fuel depots on the polities' contact routes.

House rule: the rulebook promises each capital a Jump-2 route to Sol, and a ship with tanks for one
Jump cannot pass a stop that has no fuel at all. The polity keeps a depot at each such stop. Its
place is published with the polity's charts, so only a captain who has those can find it.
"""

from collections import defaultdict
from collections.abc import Collection

from msgspec.structs import replace

from models.polities import Polity, all_capitals, all_polities
from sim.core.cache import derived
from sim.worlds import charts, polities
from sim.worlds.charts import ChartedSystem
from sim.worlds.siting import CAPITAL


def capitals_by_depot() -> dict[int, set[int]]:
    """Return each system that has a depot, with the capitals of the polities that keep it."""
    return _capitals_by_depot(len(all_capitals()))


@derived(1, lasting=True, rests_on=[Polity])
def _capitals_by_depot(count: int) -> dict[int, set[int]]:
    """Work out `capitals_by_depot`. `count` is only a cache key."""
    found = defaultdict(set)
    for polity in all_polities():
        # The members that come before the capital in the layout lead from it to the route.
        inner = sorted(polities.polity_members(polity.capital_id))[:CAPITAL]
        for system_id in (*inner, *polity.route):
            stop = charts.load_entry(system_id, surveyed=True)
            if not stop.sells_fuel and stop.approaches.source_km is None:
                found[system_id].add(polity.capital_id)
    return dict(found)


def heard_of(public: Collection[int]) -> list[int]:
    """Return the systems whose depots are known to a captain who has these public charts."""
    depots = capitals_by_depot().items()
    return [system_id for system_id, capitals in depots if any(id in public for id in capitals)]


def with_depot(entry: ChartedSystem) -> ChartedSystem:
    """Return a system's chart entry with the unrefined fuel that its depot sells."""
    return replace(entry, port=entry.port and replace(entry.port, unrefined_fuel=True))
