"""Many quick plays of the next three rounds, for each of a few orders at once.

They use the real tables. What they leave out (reactions, repairs, the grouping of hits and the
flight of missiles) is small beside the dice.
"""

from collections import Counter
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from sim.combat import rules
from sim.combat.rules import BANDS, DISTANT, TARGET, WEAPONS
from sim.core.dice import sum_odds
from sim.core.resolution import success_chance

PLAYS, ROUNDS = 256, 3
LEAST_DM, MOST_DM = -6, 8
_QUANTILES = 64
_SHARPNESS = 2.5
"""How surely a longer life than the enemy's becomes a win. Fitted to duels."""

Array: TypeAlias = NDArray[np.float64]


class Volley(Struct, frozen=True):
    """The hits that one turn's fire lands, by range band and DM."""

    quantiles: Array
    mean: Array


def _hit_chance(weapon: str, band: int, dm: int) -> float:
    if (range_dm := WEAPONS[weapon].range_dm(band)) is None:
        return 0
    if "missile" not in WEAPONS[weapon].traits:
        return success_chance(dm + range_dm)
    launches = sum_odds(2).items()
    return sum(
        p * success_chance(0, rules.missile_target(n + dm + range_dm - TARGET)) for n, p in launches
    )


@lru_cache(64)
def _hit_chances(weapon: str) -> Array:
    dms = range(LEAST_DM, MOST_DM + 1)
    return np.array([[_hit_chance(weapon, band, dm) for dm in dms] for band in range(len(BANDS))])


@lru_cache(1024)
def _hits_if_struck(weapon: str, armor: int) -> Array:
    each, odds = WEAPONS[weapon], np.zeros(16)
    stopped = 0 if "meson" in each.traits else armor
    for total, chance in sum_odds(each.damage_dice).items():
        odds[sum(rules.hit_groups(total + each.damage_modifier - stopped))] += chance
    return odds


@lru_cache(1024)
def volley(weapons: tuple[str, ...], armor: int) -> Volley:
    counts = Counter(weapons).items()
    most = sum(n * int(np.flatnonzero(_hits_if_struck(w, armor))[-1]) for w, n in counts)
    size = 1 << max(4, most.bit_length())
    spectrum = np.ones((len(BANDS), MOST_DM - LEAST_DM + 1, size // 2 + 1), dtype=np.complex128)
    for weapon, count in counts:
        chance = _hit_chances(weapon)[..., None]
        spectrum *= (
            1 - chance + chance * np.fft.rfft(_hits_if_struck(weapon, armor), size)
        ) ** count
    odds = np.fft.irfft(spectrum, size)
    levels = (np.arange(_QUANTILES) + 0.5) / _QUANTILES
    rows = odds.cumsum(axis=-1).reshape(-1, size)
    quantiles = np.array([np.searchsorted(row, levels) for row in rows], dtype=np.float64)
    return Volley(
        quantiles.reshape(*odds.shape[:2], -1), np.maximum(0, odds @ np.arange(size)).round(6)
    )


class Fighter(Struct, frozen=True):
    """One side, as the projecting captain believes it to be."""

    volley: Volley
    weight: float
    """The whole side's fire, as a multiple of that volley."""
    hull: int
    structure: int
    mounts: int
    drive_hits_left: int
    power_hits_left: int
    outside: Counter[str]
    inside: Counter[str]


class Conduct(Struct, frozen=True):
    """What a side does each round. Each field is a column, with a row for each order."""

    close: Array
    opens: Array
    """The mean number of bands."""
    attack_dm: Array
    """The mean, with the gunners' own."""
    evasion: Array
    fires: Array


class Estimate(Struct, frozen=True):
    """A chance for each order."""

    beaten: Array
    """The enemy is helpless or destroyed."""
    driven_off: Array
    escaped: Array
    lost: Array


class _State:
    def __init__(self, fighter: Fighter, conduct: Conduct, shape: tuple[int, int]) -> None:
        self.fighter, self.conduct = fighter, conduct
        self.hull, self.structure = np.full(shape, fighter.hull), np.full(shape, fighter.structure)
        self.drive, self.power = (
            np.full(shape, fighter.drive_hits_left),
            np.full(shape, fighter.power_hits_left),
        )
        self.mount_hits = np.zeros(shape)

    @property
    def down(self) -> NDArray[np.bool_]:
        return np.asarray((self.structure <= 0) | (self.power <= 0))

    @property
    def firepower(self) -> Array:
        """It takes about two and a half hits to silence a mount."""
        working = np.maximum(0, 1 - self.mount_hits / (2.5 * max(1, self.fighter.mounts)))
        return np.asarray(working * self.fighter.weight * self.conduct.fires * ~self.down)

    def take(self, hits: NDArray[np.int64], rng: np.random.Generator) -> None:
        out, inside, hulled = self.fighter.outside, self.fighter.inside, self.hull > 0
        plating = rng.binomial(hits, np.where(hulled, out["hull"], inside["structure"]) / 36)
        vital = rng.binomial(
            hits, np.where(hulled, out["maneuver_drive"], inside["power_plant"]) / 36
        )
        self.structure = self.structure - np.maximum(0, plating - self.hull)
        self.hull = np.maximum(0, self.hull - plating)
        self.drive, self.power = self.drive - vital * hulled, self.power - vital * ~hulled
        self.mount_hits = self.mount_hits + hits * (out["weapon_mount"] / 36)

    def life(self, hits_a_turn: Array) -> Array:
        """In turns, under such fire."""
        out, inside = self.fighter.outside, self.fighter.inside
        within = np.minimum(
            self.structure / inside["structure"], self.power / inside["power_plant"]
        )
        hits = 36 * (self.hull / out["hull"] + np.maximum(within, 0.01))
        return np.asarray(hits / np.maximum(hits_a_turn, 1e-3))


def _whole(mean: Array, noise: Array) -> NDArray[np.int64]:
    """Rounded up or down at random, so that it keeps its mean."""
    return np.floor(mean + noise).astype(np.int64)


def _dm_index(dm: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.clip(dm - LEAST_DM, 0, MOST_DM - LEAST_DM)


def _odds(longer: Array, shorter: Array) -> Array:
    return np.asarray(1 / (1 + (shorter / longer) ** _SHARPNESS))


def project(
    fighters: tuple[Fighter, Fighter],
    conducts: tuple[Conduct, Conduct],
    band: int,
    turns_left: int,
    seed: int,
) -> Estimate:
    """The first of each pair is the projecting side's."""
    rng, shape = np.random.default_rng(seed), (len(conducts[0].close), PLAYS)
    me, foe = (_State(*each, shape) for each in zip(fighters, conducts, strict=True))
    bands, gone = np.full(shape, band), [np.zeros(shape, dtype=np.bool_) for _ in range(2)]
    for _ in range(ROUNDS):
        # Every order meets the same luck, so that the differences between them are real.
        noise = rng.random((2, 5, 1, PLAYS))
        live = ~(me.down | foe.down | gone[0] | gone[1])
        for n, side in enumerate((me, foe)):
            moves = _whole(side.conduct.opens, noise[n, 0]) - (noise[n, 1] < side.conduct.close)
            bands = np.maximum(0, bands + moves * (live & (side.drive > 0)))
            gone[n] |= bands > DISTANT
            bands = np.minimum(bands, DISTANT)
        live &= ~(gone[0] | gone[1])
        hits = []
        for n, (side, other) in enumerate(((me, foe), (foe, me))):
            dm = _whole(side.conduct.attack_dm - other.conduct.evasion, noise[n, 2])
            landed = side.fighter.volley.quantiles[
                bands, _dm_index(dm), (noise[n, 3] * _QUANTILES).astype(int)
            ]
            hits.append(_whole(landed * side.firepower * live, noise[n, 4]))
        foe.take(hits[0], rng)
        me.take(hits[1], rng)
    return _play_out(me, foe, bands, gone, turns_left - ROUNDS)


def _play_out(
    me: _State, foe: _State, bands: NDArray[np.int64], gone: list[NDArray[np.bool_]], turns: int
) -> Estimate:
    """What is still undecided is a race between two lives and the opening range."""

    def fire(side: _State, other: _State) -> Array:
        dm = _dm_index(np.rint(side.conduct.attack_dm - other.conduct.evasion).astype(np.int64))
        return np.asarray(side.fighter.volley.mean[bands, dm] * side.firepower)

    mine, theirs = me.life(fire(foe, me)), foe.life(fire(me, foe))
    pace = [(side.conduct.opens - side.conduct.close) * (side.drive > 0) for side in (me, foe)]
    apart = np.minimum((DISTANT + 1 - bands) / np.maximum(pace[0] + pace[1], 1e-3), max(turns, 0.1))
    parted, stronger = _odds(np.minimum(mine, theirs), apart), _odds(mine, theirs)
    live = ~(me.down | foe.down | gone[0] | gone[1])
    return Estimate(
        beaten=((foe.down & ~me.down) + live * (1 - parted) * stronger).mean(axis=1),
        driven_off=((gone[1] & ~gone[0]) + live * parted * (pace[1] > pace[0])).mean(axis=1),
        escaped=(gone[0] + live * parted * (pace[1] <= pace[0])).mean(axis=1),
        lost=(me.down + live * (1 - parted) * (1 - stronger)).mean(axis=1),
    )
