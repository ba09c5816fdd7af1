"""Dice are a keyed hash, so the same attempt always rolls the same way.

Rulebook: Reading the rules.
"""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import count

from sim.core.units import Seconds

CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # nothing that reads as another character


def _words(secret: bytes, key: bytes) -> Iterator[int]:
    for block in count():
        digest = hashlib.blake2b(key, key=secret, salt=block.to_bytes(16, "little")).digest()
        for start in range(0, len(digest), 8):
            yield int.from_bytes(digest[start : start + 8], "little")


class Dice:
    """A repeatable sequence of random numbers, fixed by a secret and a key."""

    def __init__(self, secret: bytes, *key: str | int) -> None:
        self._words = _words(secret, "\0".join(map(str, key)).encode())

    def below(self, bound: int) -> int:
        # With 64-bit words, the bias of a remainder is too small ever to be seen.
        return next(self._words) % bound

    def between(self, low: int, high: int) -> int:
        """Return a number from `low` to `high`, both included."""
        return low + self.below(high - low + 1)

    def faces(self, number: int) -> tuple[int, ...]:
        """Roll this many D6, and return each one's face."""
        return tuple(self.below(6) + 1 for _ in range(number))

    def roll(self, number: int = 1) -> int:
        """Roll this many D6, and return their sum."""
        return sum(self.faces(number))

    def d66(self) -> int:
        tens, units = self.faces(2)
        return 10 * tens + units

    def time(self, unit: Seconds) -> Seconds:
        """Roll 1D6, and return that many units of time."""
        return self.roll() * unit

    def pick[T](self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]

    def code(self, length: int) -> str:
        """Return a random identifier, which unlike a row id reveals no count of anything."""
        return "".join(self.pick(CODE_ALPHABET) for _ in range(length))


@cache
def sum_odds(number: int) -> Mapping[int, float]:
    """Return the exact chance of each sum of this many D6."""
    ways = {0: 1}
    for _ in range(number):
        totals = range(min(ways) + 1, max(ways) + 7)
        ways = {t: sum(ways.get(t - face, 0) for face in range(1, 7)) for t in totals}
    return {total: n / 6**number for total, n in ways.items()}
