"""Dice for whole arrays of systems at once.

A roll is a hash of a seed and the roll's purpose. Nothing is consumed, so a system comes
out the same in any batch, and a new kind of roll disturbs none of the others. A purpose is
therefore part of the saved game: rewording one changes every universe's stars and bodies.
"""

from collections.abc import Sequence
from functools import cache
from hashlib import blake2b
from itertools import product

import numpy as np
from numpy.typing import NDArray

type Ints = NDArray[np.int64]
type Floats = NDArray[np.float64]
type Flags = NDArray[np.bool_]
type Texts = NDArray[np.str_]
type _Bits = NDArray[np.uint64]

_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MULTIPLIER = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MULTIPLIER = np.uint64(0x94D049BB133111EB)


class SeededDice:
    """One set of dice for each subject in an array. The same purpose gives the same roll."""

    def __init__(self, keys: _Bits) -> None:
        self._keys = keys

    @classmethod
    def of(cls, seeds: Ints) -> SeededDice:
        return cls(_mix(seeds.astype(np.uint64)))

    def __len__(self) -> int:
        return len(self._keys)

    def fork(self, purpose: str, rows: Ints, counters: Ints | int) -> SeededDice:
        """Return new dice for numbered parts of the subjects at `rows`, such as their moons."""
        steps = np.asarray(counters, dtype=np.uint64) * _GOLDEN_RATIO
        return SeededDice(_mix(_mix(self._keys[rows] ^ _salt(purpose)) + steps))

    def roll(self, purpose: str, count: int = 1, sides: int = 6) -> Ints:
        """Return the sum of `count` dice for each subject."""
        sums = _sums(count, sides)
        return sums[(self.uniform(purpose) * len(sums)).astype(np.int64)]

    def uniform(self, purpose: str) -> Floats:
        """Return a uniform number in [0, 1) for each subject."""
        bits = _mix(self._keys ^ _salt(purpose))
        return (bits >> 11).view(np.int64).astype(np.float64) * 2.0**-53

    def seeds(self) -> Ints:
        """Return a seed for each subject, in a form that can be stored."""
        return self._keys.view(np.int64)

    def between(self, purpose: str, low: Floats | float, high: Floats | float) -> Floats:
        return low + (high - low) * self.uniform(purpose)

    def choose(self, purpose: str, percents: Sequence[int]) -> Ints:
        """Return a weighted random index into `percents`, which must sum to 100."""
        assert sum(percents) == 100
        return np.cumsum(percents).searchsorted(self.uniform(purpose) * 100, side="right")


def enumerate_counts(counts: Ints) -> tuple[Ints, Ints]:
    """Return the row and the index within that row of each thing counted.

    For example, counts of [2, 0, 1] give rows [0, 0, 2] and indexes [0, 1, 0].
    """
    rows = np.repeat(np.arange(len(counts)), counts)
    return rows, np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]


def _mix(bits: _Bits) -> _Bits:
    """Apply SplitMix64's finaliser, in which every input bit affects every output bit."""
    bits = (bits ^ (bits >> 30)) * _FIRST_MULTIPLIER
    bits ^= bits >> 27
    bits *= _SECOND_MULTIPLIER
    bits ^= bits >> 31
    return bits


@cache
def _salt(purpose: str) -> np.uint64:
    return np.uint64(int.from_bytes(blake2b(purpose.encode(), digest_size=8).digest()))


@cache
def _sums(count: int, sides: int) -> Ints:
    """Return the total of each possible fall of the dice, so that one hash can roll them all."""
    return np.array([sum(faces) for faces in product(range(1, sides + 1), repeat=count)])
