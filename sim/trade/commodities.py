"""The commodity catalogue. Rulebook: Commodity reference."""

from msgspec import Struct, field

from sim.core.tables import read_table
from sim.core.units import Credits


class Commodity(Struct, frozen=True):
    id: str
    name: str
    base_credits_per_ton: Credits = field(name="base_cr_per_ton")


COMMODITIES = {row.id: row for row in read_table(__file__, "commodities", Commodity)}
