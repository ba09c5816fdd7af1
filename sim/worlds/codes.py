"""What a profile's codes mean: its trade codes, and the tables' facts about the world.

Rulebook: Physical world codes; Population and government; Trade codes.
"""

from functools import lru_cache

from msgspec import Struct

from sim.core.tables import read_table
from sim.worlds.ports import baseline_port
from sim.worlds.profiles import Profile


class TradeCode(Struct, frozen=True):
    code: str
    name: str


class Description(Struct, frozen=True):
    diameter_km: int
    gravity_g: float
    atmosphere: str
    tainted: bool
    protection: tuple[str, ...]
    """Everything needed, from among filter, respirator, air_supply, sealed_suit and varies."""
    hydrographics_percent: tuple[int, int]
    population: str
    government: str
    law_band: str
    tech_level: str
    starport_quality: str


class _TradeRule(Struct):
    """The conditions for one trade code. An empty list of values allows any value."""

    code: str
    name: str
    sizes: tuple[int, ...] = ()
    atmospheres: tuple[int, ...] = ()
    hydrographics: tuple[int, ...] = ()
    populations: tuple[int, ...] = ()
    tl_min: int = 0

    def admits(self, profile: Profile) -> bool:
        conditions = (
            (profile.size, self.sizes),
            (profile.atmosphere, self.atmospheres),
            (profile.hydrographics, self.hydrographics),
            (profile.population, self.populations),
        )
        return profile.tech_level >= self.tl_min and all(
            code in codes for code, codes in conditions if codes
        )


class _Size(Struct):
    size: int
    diameter_km: int
    gravity_g: float


class _Atmosphere(Struct):
    code: int
    name: str
    tainted: bool
    protection: tuple[str, ...] = ()


class _Named(Struct):
    code: int
    name: str


class _LawBand(Struct):
    law_min: int
    name: str


class _TechBand(Struct):
    tl_min: int
    name: str


_TRADE_RULES = read_table(__file__, "trade_codes", _TradeRule)
_SIZES = {row.size: row for row in read_table(__file__, "world_sizes", _Size)}
_ATMOSPHERES = {row.code: row for row in read_table(__file__, "atmospheres", _Atmosphere)}
_POPULATIONS = {row.code: row.name for row in read_table(__file__, "populations", _Named)}
_GOVERNMENTS = {row.code: row.name for row in read_table(__file__, "governments", _Named)}
_LAW_BANDS = {row.law_min: row.name for row in read_table(__file__, "law_bands", _LawBand)}
_TECH_BANDS = {row.tl_min: row.name for row in read_table(__file__, "tech_levels", _TechBand)}

DIAMETER_KM_BY_SIZE = tuple(_SIZES[size].diameter_km for size in sorted(_SIZES))


@lru_cache(4096)
def trade_codes(profile: Profile) -> tuple[TradeCode, ...]:
    return tuple(TradeCode(rule.code, rule.name) for rule in _TRADE_RULES if rule.admits(profile))


def describe(profile: Profile) -> Description:
    size, atmosphere = _SIZES[profile.size], _ATMOSPHERES[profile.atmosphere]
    percent = 10 * profile.hydrographics
    return Description(
        diameter_km=size.diameter_km,
        gravity_g=size.gravity_g,
        atmosphere=atmosphere.name,
        tainted=atmosphere.tainted,
        protection=atmosphere.protection,
        hydrographics_percent=(max(percent - 4, 0), min(percent + 5, 100)),
        population=_POPULATIONS[profile.population],
        government=_GOVERNMENTS[profile.government],
        law_band=_band(_LAW_BANDS, profile.law),
        tech_level=_band(_TECH_BANDS, profile.tech_level),
        starport_quality=baseline_port(profile).quality,
    )


def _band(names_by_least_code: dict[int, str], code: int) -> str:
    return names_by_least_code[max(least for least in names_by_least_code if least <= code)]
