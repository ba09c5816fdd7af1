"""What a ship's rooms and gear add to its people's tasks. Rulebook: Tasks.

The rulebook has an equipment DM but gives none for these, so each is a house rule.
"""

from models.ships import Ship
from sim.core.universe import Universe
from sim.ships.fitting import fitting

SICKBAYS = "sickbay", "autodoc"
WORKSHOP = "workshop"
SICKBAY_DM = 1
FIELD_TOOLS_DM = -1


def first_aid_dms(universe: Universe, ship: Ship) -> dict[str, int]:
    equipped = universe.rules.house_rules and fitting(ship).count_of(*SICKBAYS)
    return {"sickbay": SICKBAY_DM} if equipped else {}


def recovery_dms(universe: Universe, ship: Ship) -> dict[str, int]:
    """Return the equipment DMs for a repair made away from a yard."""
    equipped = universe.rules.house_rules and fitting(ship).count_of(WORKSHOP)
    return {} if equipped else {"field tools": FIELD_TOOLS_DM}
