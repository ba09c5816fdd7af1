"""Random names for vessels."""

from sim.core.dice import Dice
from sim.core.tables import read_toml

_WORDS = read_toml(__file__, "names", dict[str, list[str]])


def vessel_name(dice: Dice) -> str:
    return f"{dice.pick(_WORDS['qualities'])} {dice.pick(_WORDS['things'])}"
