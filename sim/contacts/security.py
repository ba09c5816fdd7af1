"""How well a system is policed, and so what a ship meets there. Rulebook: Where traffic exists."""

from msgspec import Struct

from models.encounters import Meeting
from sim.core.tables import read_table
from sim.worlds import atlas
from sim.worlds.polities import NEUTRAL, Authority, polity_of

CROWDED = 12
"""Pirates keep away from an arrival locus with this many ships about."""
HEAT_PER_WEIGHT = 10


class _Weight(Struct):
    kind: str
    unaligned_weight: int
    polity_base: int
    combat_divisor: int | None = None
    trade_divisor: int | None = None
    order_divisor: int | None = None
    chaos_divisor: int | None = None


_WEIGHTS = read_table(__file__, "encounter_weights", _Weight)


class Policing(Struct, frozen=True):
    """A system's Law Level and its polity's orientations, which decide what a ship meets."""

    law: int
    combat: int = NEUTRAL
    order: int = NEUTRAL
    aligned: bool = False

    @property
    def security(self) -> int:
        return (self.order + 10 * min(self.law, 10)) // 2

    @property
    def inspection_percent(self) -> int:
        """Return the percent chance that a customs picket meets a ship out of Jump."""
        return min(self.security - 40, 55) if self.security >= 60 else 0

    @property
    def _piracy_percent(self) -> int:
        return min(70 - self.security + self.combat // 4, 60)

    @property
    def deters_pirates(self) -> bool:
        """Return whether security is so high that pirates here do not attack."""
        return self.security >= 70

    def pirates_at_arrival(self, ships: int) -> int:
        return self._piracy_percent if self.security < 45 and ships < CROWDED else 0

    @property
    def pirates_at_giant(self) -> int:
        return self._piracy_percent if self.security >= 35 and not self.deters_pirates else 0

    @property
    def pirates_at_port(self) -> int:
        return self._piracy_percent if self.security < 25 else 0

    def weights(self, heat: int = 0) -> dict[Meeting, int]:
        """Return the relative chance of each type of encounter. Heat adds to inspections."""
        weights = {Meeting(row.kind): self._weight(row) for row in _WEIGHTS}
        weights[Meeting.INSPECTION] += heat // HEAT_PER_WEIGHT
        return weights

    def _weight(self, row: _Weight) -> int:
        if not self.aligned:
            return row.unaligned_weight
        terms = (
            (self.combat, row.combat_divisor),
            (100 - self.combat, row.trade_divisor),
            (self.order, row.order_divisor),
            (100 - self.order, row.chaos_divisor),
        )
        return row.polity_base + sum(value // divisor for value, divisor in terms if divisor)


def policing_under(polity: Authority | None, law: int) -> Policing:
    if polity is None:
        return Policing(law)
    return Policing(law, polity.trade_combat, polity.chaos_order, aligned=True)


def policing_of(system_id: int) -> Policing:
    return policing_under(polity_of(system_id), atlas.system(system_id).profile.law)
