"""Pronounceable names for frontier systems.

A name is a keyed shuffle of the system's id, so no two are alike and none reveals the id.
"""

import numpy as np

from sim.worlds.seeds import Ints, SeededDice

_VOWELS = ("a", "e", "i", "o", "u")
_OPENINGS = "B C D J K L M N R S T V W Y Z Br Gr Tr Dr Gl Kr Pr St Th".split()  # noqa: SIM905
_MIDDLES = "b d l m n r s v sh th nd ll rr st lm rv".split()  # noqa: SIM905
_ENDINGS = ("", "n", "r", "s", "l", "th", "m", "x")
_FIRST = [opening + vowel for opening in _OPENINGS for vowel in _VOWELS]
_LATER = [middle + vowel for middle in _MIDDLES for vowel in _VOWELS]
_LAST = [syllable + ending for ending in _ENDINGS for syllable in _LATER]
_HALF_BITS = 11
_NAMES = 1 << 2 * _HALF_BITS
assert len(_FIRST) * len(_LATER) * len(_LAST) >= _NAMES


def system_names(key: int, ids: Ints) -> list[str]:
    dice = SeededDice.of(np.array([key]))
    series, number = np.divmod(ids, _NAMES)
    left, right = np.divmod(number, 1 << _HALF_BITS)
    for round_number in range(4):  # a Feistel network: a permutation, whatever the hash
        mixed = dice.fork(f"name {round_number}", np.zeros_like(right), right).uniform("half")
        left, right = right, left ^ (mixed * (1 << _HALF_BITS)).astype(np.int64)
    rest, first = np.divmod(left << _HALF_BITS | right, len(_FIRST))
    last, second = np.divmod(rest, len(_LATER))
    parts = zip(first.tolist(), second.tolist(), last.tolist(), series.tolist(), strict=True)
    return [
        _FIRST[a] + _LATER[b] + _LAST[c] + (f" {repeat + 1}" if repeat else "")
        for a, b, c, repeat in parts
    ]
