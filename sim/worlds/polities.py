"""Which polity holds a system. This is the truth, not what any captain has heard.

Rulebook: Systems and charts; Where traffic exists.
"""

import math
from collections import defaultdict
from collections.abc import Collection

from msgspec import Struct

from models.polities import League, Polity, all_capitals, all_memberships
from sim.core.cache import derived
from sim.worlds import atlas
from sim.worlds.catalogue import CATALOGUE

NEUTRAL = 50
"""Either orientation, in the Federation and wherever there is no polity."""
HIGHEST_LAW = 15
UNALIGNED = "unaligned"


class Authority(Struct, frozen=True):
    """A polity, as it stands in one of its systems."""

    id: int
    """Of its row, or 0 for the Federation."""
    name: str
    capital_id: int
    members: Collection[int]
    trade_combat: int = NEUTRAL
    chaos_order: int = NEUTRAL
    board: str | None = None
    league: str | None = None

    @property
    def title(self) -> str:
        return f"{self.name} ({self.league})" if self.league else self.name


FEDERATION = Authority(0, "Federation", atlas.SOL, range(1, len(CATALOGUE) + 1))


def polity_of(system_id: int) -> Authority | None:
    """None is unaligned. The orientations are those of the latest order to reach that system."""
    return FEDERATION if system_id in FEDERATION.members else _held().get(system_id)


def home_polity(polity_id: int | None) -> Authority:
    """As it stands at its capital. A direct player has no id, and belongs to the Federation."""
    return _held()[Polity.get_by_id(polity_id).capital_id] if polity_id else FEDERATION


def fellows(system_id: int) -> Collection[int]:
    """Every member of a system's polity, itself included. An unaligned one has none."""
    polity = polity_of(system_id)
    return polity.members if polity else ()


def shifted_law(rolled_law: int, chaos_order: int) -> int:
    return max(0, min(rolled_law + 15 * chaos_order // 100 - 7, HIGHEST_LAW))


@derived(1)
def farthest_capital_pc() -> float:
    capitals = (atlas.system(capital_id) for capital_id, _ in all_capitals())
    return max((math.hypot(*capital.position_pc) for capital in capitals), default=0)


@derived(1)
def _held() -> dict[int, Authority]:
    """Whoever changes a polity or a league calls `forget_map_caches`."""
    arrived: dict[int, dict[int, int]] = defaultdict(dict)
    for system_id, polity_id, policy in all_memberships():
        arrived[polity_id][system_id] = policy
    held = {}
    for polity_id, policies in arrived.items():
        row, members = Polity.get_by_id(polity_id), tuple(policies)
        league = League.get_by_id(row.league_id).name if row.league_id else None
        for system_id, policy in policies.items():
            _, trade_combat, chaos_order = row.policies[policy]
            held[system_id] = Authority(
                *(row.id, row.name, row.capital_id, members),
                *(trade_combat, chaos_order, row.board, league),
            )
    return held
