"""What a hit on a ship does to the people inside. Rulebook: Damage."""

from typing import Literal

from msgspec import Struct

from sim.core.tables import read_table

RADS_PER_PIP = 10
RADS_PER_POINT = 20


class CrewHit(Struct, frozen=True):
    victims: Literal["none", "one", "all"]
    damage_dice: int
    radiation_dice_x10_rads: int
    roll_min: int | None = None


_CREW_HITS = read_table(__file__, "crew_hits", CrewHit)


def crew_hit_for(roll: int) -> CrewHit:
    return [row for row in _CREW_HITS if row.roll_min is None or roll >= row.roll_min][-1]
