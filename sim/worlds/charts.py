"""What a captain knows of the map. Rulebook: Systems and charts.

Screens, completion and planners ask here, and never the atlas, which systems exist.
"""

from sim.worlds import atlas
from sim.worlds.atlas import StarSystem


def known_systems(captain_id: int) -> list[StarSystem]:
    """Every ship carries the public charts, which hold the whole settled catalogue."""
    return [atlas.system(system_id) for system_id in atlas.visited_ids()]
