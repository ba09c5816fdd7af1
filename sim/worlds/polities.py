"""Which polity truly holds a system. What a captain has heard is in `sim.charting`.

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
"""The value of both orientations in the Federation, and wherever there is no polity."""
UNALIGNED = "unaligned"


class Authority(Struct, frozen=True):
    """A polity, with the orientations that are in force in one of its systems."""

    id: int
    """The id of the `Polity` row, or 0 for the Federation."""
    name: str
    capital_id: int
    members: Collection[int]
    trade_combat: int = NEUTRAL
    chaos_order: int = NEUTRAL
    board: str | None = None
    """The name of the BBS whose home this is, or None for the Federation."""
    league: str | None = None

    @property
    def title(self) -> str:
        return f"{self.name} ({self.league})" if self.league else self.name


FEDERATION = Authority(0, "Federation", atlas.SOL, range(1, len(CATALOGUE) + 1))


def polity_of(system_id: int) -> Authority | None:
    """Return the polity that holds a system, or None if the system is unaligned.

    The orientations are those of the latest order to reach that system.
    """
    return FEDERATION if system_id in FEDERATION.members else _polities_by_system().get(system_id)


def home_polity(polity_id: int | None) -> Authority:
    """Return a polity as it stands at its capital. An id of None means the Federation."""
    return (
        _polities_by_system()[Polity.get_by_id(polity_id).capital_id] if polity_id else FEDERATION
    )


def polity_members(system_id: int) -> Collection[int]:
    """Return all members of a system's polity, itself included, or none if it is unaligned."""
    polity = polity_of(system_id)
    return polity.members if polity else ()


@derived(1)
def farthest_capital_pc() -> float:
    capitals = (atlas.system(capital_id) for capital_id, _ in all_capitals())
    return max((math.hypot(*capital.position_pc) for capital in capitals), default=0)


@derived(1)
def _polities_by_system() -> dict[int, Authority]:
    """Return the polity of each member system outside the Federation.

    Call `forget_map_caches` after changing a polity or a league.
    """
    arrived: dict[int, dict[int, int]] = defaultdict(dict)
    for system_id, polity_id, policy in all_memberships():
        arrived[polity_id][system_id] = policy
    by_system = {}
    for polity_id, policies in arrived.items():
        row, members = Polity.get_by_id(polity_id), tuple(policies)
        league = League.get_by_id(row.league_id).name if row.league_id else None
        for system_id, policy in policies.items():
            _, trade_combat, chaos_order = row.policies[policy]
            by_system[system_id] = Authority(
                id=row.id,
                name=row.name,
                capital_id=row.capital_id,
                members=members,
                trade_combat=trade_combat,
                chaos_order=chaos_order,
                board=row.board,
                league=league,
            )
    return by_system
