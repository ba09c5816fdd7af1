"""What each part of a ship does in play, in the line that the shipyard shows for it."""

import enum
import re
from collections.abc import Iterable

from msgspec import Struct

from sim.core.tables import read_toml
from sim.ships.construction.bill import BillItem


class Use(enum.StrEnum):
    WORKING = "working"
    DESCRIPTIVE = "descriptive"
    """No rule reads the part."""
    UNLAUNCHED = "unlaunched"
    """The part is a carried craft or serves one, and no craft can be launched."""
    ORDINARY = "ordinary"
    """The part works, but does no more than a cheaper one."""


class Effect(Struct, frozen=True):
    use: Use
    text: str

    @property
    def has_effect(self) -> bool:
        return self.use in (Use.WORKING, Use.ORDINARY)

    @property
    def needs_warning(self) -> bool:
        return self.use is not Use.WORKING


EFFECTS = {
    part: Effect(use, text)
    for use, lines in read_toml(__file__, "effects", dict[Use, dict[str, str]]).items()
    for part, text in lines.items()
}


def effect_of(item: BillItem) -> Effect | None:
    """Return the effect of a line of a design's bill, or None for a hull, a drive and the like."""
    # The bill adds a program's level to its id, and the kind to an option's or an armor's.
    return EFFECTS.get(item.id) or EFFECTS.get(re.sub(r"_(\d|computer_option|armor)$", "", item.id))


def idle_items(items: Iterable[BillItem]) -> list[BillItem]:
    """Return the lines of a bill that a buyer must be warned of."""
    return [item for item in items if (effect := effect_of(item)) and effect.needs_warning]
