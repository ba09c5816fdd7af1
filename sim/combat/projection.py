"""Simulate the next three rounds many times, for each of a few orders at once.

Attack odds, penetration, hit locations and impairment all come from the rules that the real turn
uses. Reactions, the crew's repairs and the flight of missiles are left out; `calibration` makes up
for them.
"""

from collections import Counter
from functools import lru_cache

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from sim.combat import rules
from sim.combat.fittings import reflec_armor
from sim.combat.rules import BANDS, DISTANT, TARGET, WEAPONS
from sim.core.dice import sum_odds
from sim.core.resolution import success_chance

PLAYS, ROUNDS = 256, 3
LEAST_DM, MOST_DM = -6, 8
_QUANTILES = 64
_SHARPNESS = 2.5
"""The exponent that turns a ratio of two survival times into a chance of winning."""

type Array = NDArray[np.float64]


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
def _hits_if_struck(weapon: str, armor: int, reflec: int) -> Array:
    """Return the chance of each number of hits from a shot that strikes this armor."""
    each, odds = WEAPONS[weapon], np.zeros(16)
    stopped = each.armor_met(armor) + reflec_armor(weapon, reflec)
    for total, chance in sum_odds(each.damage_dice).items():
        odds[sum(rules.hit_groups(total + each.damage_modifier - stopped))] += chance
    return odds


@lru_cache(4096)
def mean_of_shot(weapon: str, armor: int, reflec: int, dm: int) -> Array:
    """Return the mean hits from one shot, by range band."""
    odds = _hits_if_struck(weapon, armor, reflec)
    column = min(MOST_DM, max(LEAST_DM, dm)) - LEAST_DM
    return np.asarray(_hit_chances(weapon)[:, column] * (odds @ np.arange(len(odds))))


@lru_cache(1024)
def volley(weapons: tuple[str, ...], armor: int, reflec: int) -> Volley:
    """Return the distribution of hits from firing all the weapons once, convolved by FFT."""
    counts = Counter(weapons).items()
    most = sum(n * int(np.flatnonzero(_hits_if_struck(w, armor, reflec))[-1]) for w, n in counts)
    size = 1 << max(4, most.bit_length())
    spectrum = np.ones((len(BANDS), MOST_DM - LEAST_DM + 1, size // 2 + 1), dtype=np.complex128)
    for weapon, count in counts:
        chance = _hit_chances(weapon)[..., None]
        spectrum *= (
            1 - chance + chance * np.fft.rfft(_hits_if_struck(weapon, armor, reflec), size)
        ) ** count
    odds = np.fft.irfft(spectrum, size)
    levels = (np.arange(_QUANTILES) + 0.5) / _QUANTILES
    quantiles = (odds.cumsum(axis=-1)[..., None, :] < levels[:, None]).sum(axis=-1)
    return Volley(quantiles.astype(np.float64), np.maximum(0, odds @ np.arange(size)).round(6))


def mean_hits(fire: Volley, band: Array | int, dm: Array | float) -> Array:
    """Return a volley's mean hits at a range band, interpolating for a fractional DM."""
    place = np.clip(dm, LEAST_DM, MOST_DM - 1) - LEAST_DM
    low, bands = place.astype(np.int64), np.asarray(band, dtype=np.int64)
    return np.asarray(
        fire.mean[bands, low] * (low + 1 - place) + fire.mean[bands, low + 1] * (place - low)
    )


class ProjectedSide(Struct, frozen=True):
    """One side, as the projecting captain believes it to be."""

    volley: Volley
    weight: float
    """The whole side's fire, as a multiple of that volley."""
    hull: int
    structure: int
    mount_hits_left: int
    drive_hits_left: int
    power_hits_left: int
    outside: Counter[str]
    """The chance of each hit location while there is hull, in 36ths."""
    inside: Counter[str]
    """The chance of each hit location once the hull is gone, in 36ths."""
    repairs: float
    """The mean number of hits that Auto-Repair covers in a round."""

    @property
    def hits_to_destroy(self) -> float:
        """Return the mean number of hits that would destroy the vessel."""
        return 36 * (self.hull / self.outside["hull"] + self.structure / self.inside["structure"])


class Conduct(Struct, frozen=True):
    """What a side does. Each field is a column, with a row for each order."""

    close: Array
    """The chance of closing by one range band in a round."""
    opens: Array
    """The mean number of range bands opened in a round."""
    attack_dm: Array
    """The mean attack DM, including the gunners' own."""
    evasion: Array
    fires: Array
    """The share of the working mounts that fire."""
    jumps: Array
    """The chance of plotting a Jump in a round."""
    steers: Array
    """The astrogator's chance of moving towards `goal`, in each round after the first."""
    goal: Array
    """The range band that the side wants. A band beyond Distant means that it runs."""


class Estimate(Struct, frozen=True):
    """The chance of each outcome, with an entry for each order."""

    beaten: Array
    """The chance that the enemy is left helpless or destroyed."""
    driven_off: Array
    escaped: Array
    lost: Array


class _State:
    """One side's condition, in arrays with a row for each order and a column for each play."""

    def __init__(self, fighter: ProjectedSide, conduct: Conduct, shape: tuple[int, int]) -> None:
        self.fighter, self.conduct = fighter, conduct
        self.hull, self.structure = np.full(shape, fighter.hull), np.full(shape, fighter.structure)
        self.drive, self.power = (
            np.full(shape, fighter.drive_hits_left),
            np.full(shape, fighter.power_hits_left),
        )
        self.mount_hits = np.zeros(shape)
        self.gone = self.plotted = np.zeros(shape, dtype=np.bool_)

    def course(self, bands: NDArray[np.int64], first: bool) -> Array:
        """Return the mean number of bands by which the side opens the range in a round."""
        conduct = self.conduct
        steered = np.sign(conduct.goal - bands) * conduct.steers
        literal = first | (conduct.goal > DISTANT)
        return np.where(literal, conduct.opens - conduct.close, steered) * (self.drive > 0)

    @property
    def down(self) -> NDArray[np.bool_]:
        return np.asarray((self.structure <= 0) | (self.power <= 0))

    @property
    def firepower(self) -> Array:
        working = np.maximum(0, 1 - self.mount_hits / max(1, self.fighter.mount_hits_left))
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

    def auto_repair(self, noise: Array) -> None:
        """Cover hits on the power plant, then the drive, then the mounts."""
        fighter = self.fighter
        left = _round_at_random(np.asarray(fighter.repairs), noise) * ~self.down
        to_power = np.minimum(left, fighter.power_hits_left - self.power)
        to_drive = np.minimum(left - to_power, fighter.drive_hits_left - self.drive)
        self.power, self.drive = self.power + to_power, self.drive + to_drive
        self.mount_hits = np.maximum(0, self.mount_hits - (left - to_power - to_drive))

    def turns_left_under(self, hits_a_turn: Array) -> Array:
        """Return the number of turns that the side would last under this many hits a turn."""
        out, inside = self.fighter.outside, self.fighter.inside
        power = self.power / inside["power_plant"]
        if self.fighter.repairs:
            # Repairs go to the power plant first, which loses only the hits that outrun them.
            plant_hits = np.maximum(hits_a_turn, 1e-3) * inside["power_plant"] / 36
            power = power / np.maximum(1 - self.fighter.repairs / plant_hits, 1e-3)
        within = np.minimum(self.structure / inside["structure"], power)
        hits = 36 * (self.hull / out["hull"] + np.maximum(within, 0.01))
        return np.asarray(hits / np.maximum(hits_a_turn, 1e-3))


def _round_at_random(mean: Array, noise: Array) -> NDArray[np.int64]:
    """Round up or down at random, in a way that preserves the mean."""
    return np.floor(mean + noise).astype(np.int64)


def _dm_index(dm: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.clip(dm - LEAST_DM, 0, MOST_DM - LEAST_DM)


def _odds(longer: Array, shorter: Array) -> Array:
    """Return the chance that the first of two expected durations turns out to be the longer."""
    return np.asarray(1 / (1 + (shorter / longer) ** _SHARPNESS))


def project(
    fighters: tuple[ProjectedSide, ProjectedSide],
    conducts: tuple[Conduct, Conduct],
    band: int,
    turns_left: int,
    seed: int,
) -> Estimate:
    """Estimate the outcomes of each order. The projecting side comes first in each pair."""
    rng, shape = np.random.default_rng(seed), (len(conducts[0].close), PLAYS)
    me, foe = (_State(*each, shape) for each in zip(fighters, conducts, strict=True))
    bands = np.full(shape, band)
    for played in range(ROUNDS):
        # All orders share the same random numbers, so that luck does not decide between them.
        noise = rng.random((2, 5, 1, PLAYS))
        live = ~(me.down | foe.down | me.gone | foe.gone)
        for n, side in enumerate((me, foe)):
            bands = np.maximum(
                0,
                bands + _round_at_random(side.course(bands, first=not played), noise[n, 0]) * live,
            )
            side.gone = side.gone | (bands > DISTANT) | (side.plotted & live)
            side.plotted = noise[n, 1] < side.conduct.jumps
            bands, live = np.minimum(bands, DISTANT), live & ~side.gone
        hits = []
        for n, (side, other) in enumerate(((me, foe), (foe, me))):
            dm = _round_at_random(side.conduct.attack_dm - other.conduct.evasion, noise[n, 2])
            landed = side.fighter.volley.quantiles[
                bands, _dm_index(dm), (noise[n, 3] * _QUANTILES).astype(int)
            ]
            hits.append(_round_at_random(landed * side.firepower * live, noise[n, 4]))
        foe.take(hits[0], rng)
        me.take(hits[1], rng)
        for side in (each for each in (me, foe) if each.fighter.repairs):
            side.auto_repair(rng.random((1, PLAYS)))
    return _play_out(me, foe, bands, turns_left - ROUNDS)


def _play_out(me: _State, foe: _State, bands: NDArray[np.int64], turns: int) -> Estimate:
    """Estimate the outcomes, from how long each side would last and how soon they would part."""

    def fire(side: _State, other: _State) -> Array:
        dm = side.conduct.attack_dm - other.conduct.evasion
        return mean_hits(side.fighter.volley, bands.astype(np.float64), dm) * side.firepower

    mine, theirs = me.turns_left_under(fire(foe, me)), foe.turns_left_under(fire(me, foe))
    runs = [side.conduct.goal > DISTANT for side in (me, foe)]
    pace = (me.course(bands, first=False) + foe.course(bands, first=False)) * (runs[0] | runs[1])
    apart = np.minimum((DISTANT + 1 - bands) / np.maximum(pace, 1e-3), max(turns, 0.1))
    apart = np.minimum(apart, 1 / np.maximum(me.conduct.jumps, 1e-3))
    parted, stronger = _odds(np.minimum(mine, theirs), apart), _odds(mine, theirs)
    live, routed = ~(me.down | foe.down | me.gone | foe.gone), runs[1] & ~runs[0] & (pace > 0)
    return Estimate(
        beaten=((foe.down & ~me.down) + live * (1 - parted) * stronger).mean(axis=1),
        driven_off=(foe.gone + live * parted * routed).mean(axis=1),
        escaped=(me.gone + live * parted * ~routed).mean(axis=1),
        lost=(me.down + live * (1 - parted) * (1 - stronger)).mean(axis=1),
    )
