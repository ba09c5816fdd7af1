"""The commodity catalogue, and what a world's codes and law make of it.

Rulebook: Commodity reference; Trade codes; Law, legality, and services.
"""

import enum

from msgspec import Struct, field

from sim.core.tables import read_table
from sim.core.units import Credits
from sim.worlds.codes import trade_codes
from sim.worlds.profiles import Profile

PROHIBITED_ABOVE = 3


class Legality(enum.StrEnum):
    LEGAL = "legal"
    RESTRICTED = "restricted"
    PROHIBITED = "prohibited"


class Commodity(Struct, frozen=True):
    id: str
    name: str
    common: bool
    base_credits_per_ton: Credits = field(name="base_cr_per_ton")
    d66: int | None = None
    lot_dice: int = 0
    lot_tons_multiplier: int = 0
    purchase_dms: tuple[str, ...] = ()
    sale_dms: tuple[str, ...] = ()


class _Control(Struct):
    commodity: str
    restricted_from_law: int


COMMODITIES = {row.id: row for row in read_table(__file__, "commodities", Commodity)}
UNIQUE = Commodity(
    id="unique_object", name="Unique Object", common=False, base_credits_per_ton=0, d66=66
)
"""The unique object, which is D66 result 66. Each one has a price of its own."""
GOODS = COMMODITIES | {UNIQUE.id: UNIQUE}
THRESHOLDS = {
    row.commodity: row.restricted_from_law
    for row in read_table(__file__, "controlled_goods", _Control)
}
"""The Law Level from which each controlled commodity is restricted."""


def legality(commodity: str, law: int) -> Legality:
    if commodity not in THRESHOLDS or law < THRESHOLDS[commodity]:
        return Legality.LEGAL
    banned = law >= THRESHOLDS[commodity] + PROHIBITED_ABOVE
    return Legality.PROHIBITED if banned else Legality.RESTRICTED


def trade_dm(dms: tuple[str, ...], profile: Profile) -> int:
    """Return the highest of these "code:DM" entries that matches a world's trade codes, or 0."""
    held = {each.code for each in trade_codes(profile)}
    return max(
        (int(dm) for code, _, dm in (e.partition(":") for e in dms) if code in held), default=0
    )
