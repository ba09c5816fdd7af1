"""The turns of a hostile encounter short of vessel combat, and their odds.

Rulebook: Encounter posture and fallback.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from sim.core.dice import sum_odds
from sim.core.resolution import UNTRAINED_DM

SKILLS = "pilot_spacecraft", "tactics_naval", "gunner_turrets"
POSTURE_DMS = {"flee": 2, "board": 1}
OPPONENT_DM, MARGIN, LAST_TURN = 2, 2, 4
INTERVENTION_LAW, ONE_INTERVENTION_IN, INTERVENTION_DM = 6, 4, 3
DESTROYED, BROKE_AWAY = "destroyed", "broke_away"
LOSSES = DESTROYED, "surrender", "abandon"


class Standoff(Struct, frozen=True):
    """The state of a hostile encounter before a turn."""

    posture: str
    skill: int
    law: int
    hull: int
    structure: int
    """The points of structure that are left, as `hull` is of the hull."""
    fallbacks: tuple[str, ...]
    turn: int = 1

    @property
    def modifiers(self) -> dict[str, int]:
        return {"best skill": self.skill, self.posture: POSTURE_DMS[self.posture]}

    @property
    def law_may_come(self) -> bool:
        return self.turn > 1 and self.law >= INTERVENTION_LAW

    def lost_by(self, lead: int) -> tuple[Standoff, str | None]:
        """Return the state after losing a turn by `lead`, and the ending, or None to go on."""
        hits = 1 + max(0, lead) // 3
        after = replace(
            self,
            posture="flee" if "break_off" in self.fallbacks else self.posture,
            hull=max(0, self.hull - hits),
            structure=max(0, self.structure - max(0, hits - self.hull)),
            turn=self.turn + 1,
        )
        if not after.structure:
            return after, DESTROYED
        last = self.turn >= LAST_TURN
        applies = {"jettison": True, "surrender": last, "abandon": not after.hull}
        return after, next(filter(applies.get, self.fallbacks), BROKE_AWAY if last else None)


class Odds(Struct, frozen=True):
    """The chances of escaping or boarding, and of losing the ship, over all remaining turns.

    Any other outcome costs hits or cargo, but not the ship.
    """

    success: float
    loss: float


def best_skill(skills: Mapping[str, int]) -> int:
    return max((skills[skill] for skill in SKILLS if skill in skills), default=UNTRAINED_DM)


def usable(fallbacks: Sequence[str], laden: bool, house_rules: bool) -> tuple[str, ...]:
    """Return the fallbacks that can apply, given the ship's cargo and the rules in force."""
    barred: set[str] = set()
    if not laden:
        barred.add("jettison")
    if not house_rules:
        barred.update(("abandon", "break_off"))
    return tuple(each for each in fallbacks if each not in barred)


def _leads(standoff: Standoff) -> Iterator[tuple[int, float]]:
    """Yield each lead that the opponent may have in a turn, with its chance."""
    helped = 1 / ONE_INTERVENTION_IN if standoff.law_may_come else 0.0
    dm = OPPONENT_DM - sum(standoff.modifiers.values())
    # The difference between two rolls of 2D6 has the same odds as 4D6 - 14.
    for total, chance in sum_odds(4).items():
        yield total - 14 + dm, chance * (1 - helped)
        yield total - 14 + dm - INTERVENTION_DM, chance * helped


@lru_cache(1024)
def odds(standoff: Standoff) -> Odds:
    success = loss = 0.0
    onward: dict[Standoff, float] = defaultdict(float)
    for lead, chance in _leads(standoff):
        if lead <= -MARGIN:
            success += chance
            continue
        after, ending = standoff.lost_by(lead)
        if ending is None:
            onward[after] += chance
        elif ending in LOSSES:
            loss += chance
    for after, chance in onward.items():
        success += chance * odds(after).success
        loss += chance * odds(after).loss
    return Odds(success, loss)
