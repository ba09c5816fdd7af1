"""What a ship finds where it comes out of Jump. Rulebook: Survey and mapping."""

from models.discoveries import Observation, observations_of
from models.ships import Ship
from models.worlds import System
from sim.core.cache import forget_map_caches
from sim.core.facts import Notice
from sim.core.universe import Universe
from sim.players.notices import notify
from sim.traffic.network import LEG
from sim.traffic.services import open_services
from sim.worlds import atlas, charts, frontier
from sim.worlds.ephemeris import approaches
from sim.worlds.polities import FEDERATION, polity_of


class Surveyed(Notice):
    system: str
    uwp: str
    contacts: int


class Sounded(Notice):
    """The ship has surveyed the space around it, but not a frontier system."""

    contacts: int


def survey_surroundings(universe: Universe, ship: Ship) -> None:
    """Generate and chart the space around a ship, unless its captain already has."""
    captain_id, system_id = ship.captain_id, ship.system_id
    # A system in a polity cannot be discovered, so it leaves no observation to claim or sell.
    frontier_id = None if system_id is None or polity_of(system_id) else system_id
    if system_id in FEDERATION.members:
        return None
    if frontier_id is None and charts.has_surveyed_from(captain_id, ship.position):
        return None
    if frontier_id is not None and observations_of(captain_id, frontier_id):
        return None
    frontier.resolve(universe.secret, [ship.position])
    if frontier_id is not None:
        _open_to_traffic(universe, System.get_by_id(frontier_id))
        Observation.create(
            captain_id=captain_id, system_id=frontier_id, ship_name=ship.name, time=universe.now
        )
    contacts = charts.observe(captain_id, ship.position, system_id, universe.now)
    if frontier_id is None:
        return notify(universe, captain_id, Sounded(contacts))
    system = atlas.system(frontier_id)
    return notify(universe, captain_id, Surveyed(system.name, system.profile.uwp, contacts))


def _open_to_traffic(universe: Universe, row: System) -> None:
    """Record a system's first visit, and schedule the carriers that will serve it."""
    if row.visited_at is None:
        row.visited_at = universe.now
        row.locus_km, row.source_km = approaches(atlas.system(row.id))
        forget_map_caches()
        # News of the system takes at least one leg to reach any carrier.
        open_services(universe, [row.id], opens=universe.now + LEG)
