"""What sensors reveal, and the combat outlook based on it. Rulebook: Where traffic exists."""

from bisect import bisect_right

from msgspec import Struct

from sim.combat import beliefs
from sim.combat.beliefs import APPROXIMATE
from sim.combat.vessel import IDENTIFIED, VesselStats
from sim.core.tables import read_table

HIT_DM = -2
LEAST_PIRATE_SHARE = 50
_SIZE_STEPS = 100, 1000, 5000


class Outlook(Struct, frozen=True):
    assessment: str
    loss_claim_dm: int
    opponent_share_max: int | None = None
    outlook_percent: int | None = None


class _Demand(Struct):
    pirate_share_max: int
    owned_cargo_percent: int


*_OUTLOOKS, UNKNOWN = read_table(__file__, "combat_outlook", Outlook)
_DEMANDS = read_table(__file__, "hostile_demands", _Demand)


def size_dm(tons: int) -> int:
    return bisect_right(_SIZE_STEPS, tons) - 1


def confidence(total: int) -> int:
    """Return the confidence of a sensor total, in percent."""
    if total >= IDENTIFIED:
        return min(100, 80 + 5 * (total - IDENTIFIED))
    return min(75, 45 + 10 * (total - APPROXIMATE)) if total >= APPROXIMATE else 25


def share(power: int, against: int) -> int:
    """Return one vessel's percentage of the combat power of the two."""
    return 100 * power // (power + against)


def outlook(own: VesselStats, other: VesselStats, sensed: int) -> Outlook:
    if (apparent := beliefs.apparent(other, sensed)) is None:
        return UNKNOWN
    theirs = share(apparent.power, own.power)
    return next(row for row in _OUTLOOKS if theirs <= (row.opponent_share_max or 0))


def demand_of(pirate: VesselStats, prey: VesselStats, sensed: int) -> int | None:
    """Return the percentage of owned cargo that a pirate demands, or None if it holds off."""
    apparent = beliefs.apparent(prey, sensed)
    if apparent is None or (own := share(pirate.power, apparent.power)) < LEAST_PIRATE_SHARE:
        return None
    return next(row.owned_cargo_percent for row in _DEMANDS if own <= row.pirate_share_max)
