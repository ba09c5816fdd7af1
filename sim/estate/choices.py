"""The choices that make a captain, and their limits. Rulebook: Creating a command."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct

from models.people import Career
from sim.core.facts import Refusal
from sim.core.tables import read_toml
from sim.people.traits import CHARACTERISTICS, JACK, SKILL_NAMES

LOWEST_SCORE, HIGHEST_SCORE, SCORE_TOTAL = 2, 12, 54
SKILLS_AT_LEVEL = {2: 3, 1: 6, 0: 3}


class BadCharacteristics(Refusal):
    given: int
    total: int


class WrongSkillCount(Refusal):
    level: int
    needed: int
    given: int


class SkillRepeated(Refusal):
    skill: str


class JackAtLevelZero(Refusal):
    pass


class CannotTrain(Refusal):
    name: str
    skill: str
    choices: list[str]


class _Defaults(Struct):
    characteristics: list[int]
    skills: list[str]


_DEFAULTS = read_toml(__file__, "captains", dict[Career, _Defaults])


def characteristics(career: Career, scores: Sequence[int] | None) -> dict[str, int]:
    """Check the chosen scores, or take the career's defaults, and return them by name."""
    scores = scores or _DEFAULTS[career].characteristics
    in_range = all(LOWEST_SCORE <= score <= HIGHEST_SCORE for score in scores)
    if len(scores) != len(CHARACTERISTICS) or sum(scores) != SCORE_TOTAL or not in_range:
        raise BadCharacteristics(len(scores), sum(scores))
    return dict(zip(CHARACTERISTICS, scores, strict=True))


def skills(career: Career, chosen: Mapping[int, Sequence[str]]) -> dict[str, int]:
    """Check the skills chosen for each level, and return the level of each skill.

    A level with no choice is filled from the career's usual skills that were not chosen.
    """
    # Check the counts first: too many at one level would leave too few defaults for another.
    for level, group in chosen.items():
        if len(group) != SKILLS_AT_LEVEL[level]:
            raise WrongSkillCount(level, SKILLS_AT_LEVEL[level], len(group))
    named = Counter(skill for group in chosen.values() for skill in group)
    for skill, times in named.items():
        if times > 1:
            raise SkillRepeated(SKILL_NAMES[skill])
    if JACK in chosen.get(0, ()):
        raise JackAtLevelZero
    usual = (skill for skill in _DEFAULTS[career].skills if skill not in named)
    levels: dict[str, int] = {}
    for level, needed in SKILLS_AT_LEVEL.items():
        group = chosen.get(level) or [next(usual) for _ in range(needed)]
        levels |= dict.fromkeys(group, level)
    return levels


def course(name: str, known: Mapping[str, int], chosen: str | None) -> str:
    """Return the skill that a person will train: the chosen one, or else their first (best) one.

    It must be a skill that they already have, other than Jack of All Trades.
    """
    trainable = [skill for skill in known if skill != JACK]
    if chosen is not None and chosen not in trainable:
        raise CannotTrain(name, SKILL_NAMES[chosen], trainable)
    return chosen or trainable[0]
