"""The words for the symptoms of a ship's faults, and for the effects of damage."""

SYMPTOMS = {
    "jump_engagement_fault": "the Jump drive hesitates as it engages",
    "thrust_vibration": "the frame shudders under thrust",
    "temperature_drift": "life support will not hold its temperature",
    "turret_tracking_fault": "a weapon mount lags its target",
    "bridge_seating_fault": "the bridge couches will not lock",
    "slow_air_leak": "the hull loses air slowly",
}

_EFFECTS = {
    "jump_drive:damaged": "Jumps are at -2.",
    "jump_drive:disabled": "the ship cannot Jump.",
    "jump_drive:destroyed": "the ship cannot Jump until it is replaced.",
    "maneuver_drive:damaged": "thrust is reduced.",
    "maneuver_drive:destroyed": "the ship cannot move until it is replaced.",
    "power_plant:destroyed": "the ship cannot move until it is replaced.",
    "bridge:disabled": "the ship cannot Jump.",
    "bridge:destroyed": "the ship cannot Jump until it is replaced.",
    "fuel:destroyed": "the ship cannot refuel or Jump until it is replaced.",
    "hold:destroyed": "nothing can be loaded until it is replaced.",
    "sensors:damaged": "sensor tasks are at -2.",
    "weapon_mount:damaged": "its attacks are at -2.",
    "damaged": "it still works.",
    "disabled": "it is out of action.",
    "destroyed": "it must be replaced.",
}


def effect(code: str) -> str:
    """Say what a hit does, given its installation and state, as in "bridge:disabled"."""
    return _EFFECTS.get(code) or _EFFECTS[code.partition(":")[2]]
