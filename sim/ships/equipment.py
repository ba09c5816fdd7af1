"""What a ship's rooms and gear add to its people's tasks. Rulebook: Tasks.

The rulebook has an equipment DM but gives none for these, so each figure is ours.
"""

from models.ships import Ship
from sim.core.universe import Universe
from sim.ships.fitting import fitting

SICKBAYS = "sickbay", "autodoc"
WORKSHOP = "workshop"
SICKBAY_DM = 1
FIELD_TOOLS_DM = -1
OPERATING_THEATER = "operating_theater"
GYMNASIUM_HEALING = 1
_AIDS = {
    "astrogation": ("cartography_room", 1),
    "engineer_jump": ("cartography_room", 1),
    "engineer_power": ("laboratory", 1),
    "mining": ("laboratory", 1),
    "prospecting": ("probe_drones", 1),
    "investigate": ("probe_drones", 1),
    "market search": ("office", 1),
    "permit": ("office", 1),
    "fatigue": ("gymnasium", 2),
}
"""The fitting that helps each task, and its DM. A flight duty's task is named by its skill."""


def task_dms(ship: Ship, task: str) -> dict[str, int]:
    """Return the DM that a ship's fittings give a task, if any. A second of a kind adds nothing."""
    if task not in _AIDS:
        return {}
    part, dm = _AIDS[task]
    return {part.replace("_", " "): dm} if fitting(ship).count_of(part) else {}


def first_aid_dms(universe: Universe, ship: Ship) -> dict[str, int]:
    equipped = universe.rules.house_rules and fitting(ship).count_of(*SICKBAYS)
    return {"sickbay": SICKBAY_DM} if equipped else {}


def recovery_dms(universe: Universe, ship: Ship) -> dict[str, int]:
    """Return the equipment DMs for a repair made away from a yard."""
    equipped = universe.rules.house_rules and fitting(ship).count_of(WORKSHOP)
    return {} if equipped else {"field tools": FIELD_TOOLS_DM}
