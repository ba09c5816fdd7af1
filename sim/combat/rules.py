"""The tables of vessel combat, which the real turn and the controller's projections share."""

import enum
from collections import Counter
from functools import cache

from msgspec import Struct

from sim.core.tables import read_table

TARGET = 8
SPECTACULAR = 6
SMALL_CRAFT_BELOW = 100
DAMAGED_DM = -2
"""The DM for a task that uses a damaged mount, sensors or bridge."""
DODGE_DM = -2
BOARDING_EDGE = 2
LATE_INITIATIVE = 7
MOST_TURNS = 40
"""The last turn of a fight. Ships that are still fighting then draw apart."""
COVER_ORDER = "power_plant", "maneuver_drive", "jump_drive", "bridge", "sensors", "fuel", "hold"
"""The order in which damage control repairs installations. Weapon mounts come last."""
OVERFLOWS_TO_HULL = "maneuver_drive", "sensors", "weapon_mount"


class Action(enum.StrEnum):
    COORDINATE = "coordinate"
    INCREASE_INITIATIVE = "increase_initiative"
    EVASIVE_MANEUVERS = "evasive_maneuvers"
    LINE_UP_SHOT = "line_up_shot"
    BREAK_PURSUIT = "break_pursuit"
    CLOSE_RANGE = "close_range"
    OPEN_RANGE = "open_range"
    PREPARE_JUMP = "prepare_jump"
    SENSOR_TARGETING = "sensor_targeting"
    INSPECT_CONTACT = "inspect_contact"
    ELECTRONIC_WARFARE = "electronic_warfare"
    DAMAGE_CONTROL = "damage_control"
    ATTACK = "attack"
    BOARD = "board"
    LAUNCH_ESCAPE_CRAFT = "launch_escape_craft"
    OFFER_SURRENDER = "offer_surrender"
    ACCEPT_SURRENDER = "accept_surrender"


class Reaction(enum.StrEnum):
    POINT_DEFENSE = "point_defense"
    DODGE = "dodge"
    FIRE_SAND = "fire_sand"
    TRIGGER_NUCLEAR_DAMPER = "trigger_nuclear_damper"
    TRIGGER_MESON_SCREEN = "trigger_meson_screen"


class Task(Struct, frozen=True):
    id: str
    station: tuple[str, ...]
    characteristic: str = ""
    skill: str = ""


class Band(Struct, frozen=True):
    id: str
    km_min: int
    missile_turns: int | None = None


class Weapon(Struct, frozen=True):
    id: str
    damage_dice: int
    damage_modifier: int
    traits: tuple[str, ...]
    ammunition: str | None = None
    dm_adjacent: int | None = None
    dm_close: int | None = None
    dm_short: int | None = None
    dm_medium: int | None = None
    dm_long: int | None = None
    dm_very_long: int | None = None
    dm_distant: int | None = None

    def range_dm(self, band: int) -> int | None:
        """Return the attack DM at a range band, or None if the weapon cannot attack there."""
        dm: int | None = getattr(self, f"dm_{BANDS[band].id}")
        return dm

    def armor_met(self, armor: int) -> int:
        """Return the armor that counts against the weapon. A meson gun ignores it all."""
        return 0 if "meson" in self.traits else armor


class _Reactions(Struct):
    reactions: int
    initiative_max: int | None = None


class _Penetration(Struct):
    damage_max: int
    singles: int
    doubles: int
    triples: int


class _Location(Struct):
    roll_2d6: int
    external: str
    internal: str
    small_craft: str
    srd_internal: str
    srd_small_craft: str


TASKS = {row.id: row for row in read_table(__file__, "combat_actions", Task)}
BANDS = read_table(__file__, "range_bands", Band)
WEAPONS = {row.id: row for row in read_table(__file__, "weapons", Weapon)}
ADJACENT, SHORT, DISTANT = 0, 2, len(BANDS) - 1
_REACTIONS = read_table(__file__, "reactions_by_initiative", _Reactions)
_PENETRATION = read_table(__file__, "penetration_hits", _Penetration)
_LOCATIONS = {row.roll_2d6: row for row in read_table(__file__, "hit_locations", _Location)}


@cache
def station_of(action: Action) -> str:
    return "gunner" if action is Action.ATTACK else TASKS[action].station[0]


def reactions_for(initiative: int) -> int:
    fits = (
        row for row in _REACTIONS if row.initiative_max is None or initiative <= row.initiative_max
    )
    return next(fits).reactions


def bonus_for(effect: int) -> int:
    """Return the bonus that evasion, lining up a shot or sensor targeting earns for an Effect."""
    return 2 if effect >= SPECTACULAR else int(effect >= 0)


def repairs_for(effect: int) -> int:
    """Return how many hits damage control covers for an Effect."""
    return 3 if effect >= SPECTACULAR else 2 if effect >= 3 else int(effect >= 0)


def missile_target(launch_effect: int) -> int:
    """Return the 2D6 roll that a missile needs to hit, given the Effect of its launch."""
    if launch_effect < 0:
        return 11 if launch_effect <= -SPECTACULAR else 10
    return 6 if launch_effect >= SPECTACULAR else 7 if launch_effect else 8


def jump_plot_dm(jump_number: int) -> int:
    return 4 - 1 - jump_number


def hit_groups(penetrating: int) -> list[int]:
    """Return the number of hits in each group that damage causes. A group has one location."""
    row = next((row for row in _PENETRATION if penetrating <= row.damage_max), _PENETRATION[-1])
    doubles, rest = divmod(max(0, penetrating - row.damage_max), 6)
    return [1] * (row.singles + rest // 3) + [2] * (row.doubles + doubles) + [3] * row.triples


def column_for(tons: int, hull_left: int, meson: bool, house_rules: bool) -> str:
    """Return the column of the hit location table to roll on."""
    if hull_left > 0 and not meson and tons >= SMALL_CRAFT_BELOW:
        return "external"
    column = "small_craft" if hull_left > 0 and not meson else "internal"
    return f"srd_{column}" if house_rules else column


def location(column: str, roll: int) -> str:
    return str(getattr(_LOCATIONS[roll], column))


@cache
def location_odds(column: str) -> Counter[str]:
    """Return the chance of each hit location in a column, in 36ths."""
    return Counter(location(column, one + other) for one in range(1, 7) for other in range(1, 7))
