"""Pure functions for what goods cost and fetch. Rulebook: Markets and negotiation."""

from msgspec import Struct

from sim.core.dice import sum_odds
from sim.core.tables import read_table
from sim.core.units import MILLITONS_PER_TON, Credits, Millitons, ceil_div

LOADER_PERCENT = 10
EXPORT_SHARE_PERCENT = 100
"""The share of the ordinary tariff that is charged on export.

The rulebook does not divide the tariff between export and import.
"""
FINE_PERCENT = 10
PERMIT_PERCENT = 2


class Outcome(Struct, frozen=True):
    outcome: str
    purchase_percent_of_catalog: int
    sale_percent_of_basis: int
    effect_min: int | None = None


OUTCOMES = read_table(__file__, "negotiation_outcomes", Outcome)


def outcome_of(effect: int) -> Outcome:
    return next(row for row in OUTCOMES if row.effect_min is None or effect >= row.effect_min)


def outcome_odds(dm: int, target: int) -> dict[Outcome, float]:
    odds = dict.fromkeys(OUTCOMES, 0.0)
    for total, chance in sum_odds(2).items():
        odds[outcome_of(total + dm - target)] += chance
    return odds


def price_range(unit_price: Credits, buying: bool) -> list[Credits]:
    """Return the least and most that a ton could be quoted at, and three even steps between.

    They divide the range of prices, and say nothing of the odds.
    """
    low, high = unit_price * 80 // 100, unit_price * (120 if buying else 156) // 100
    return [low + (high - low) * quarter // 4 for quarter in range(5)]


def tariff_tenths(law: int) -> int:
    """Return the tariff at a Law Level, in tenths of a percent."""
    return 50 + 5 * law


def value_rounded_up(unit_price: Credits, amount: Millitons, *percents: int) -> Credits:
    """Return the value of some goods multiplied by each percentage, rounded up."""
    numerator, denominator = unit_price * amount, MILLITONS_PER_TON
    for percent in percents:
        numerator, denominator = numerator * percent, denominator * 100
    return ceil_div(numerator, denominator)


def purchase_total(unit_price: Credits, amount: Millitons, percent: int, loader: int) -> Credits:
    return value_rounded_up(unit_price, amount, percent, 100 + loader)


def export_tariff(unit_price: Credits, amount: Millitons, percent: int, law: int) -> Credits:
    return ceil_div(
        value_rounded_up(unit_price, amount, percent, EXPORT_SHARE_PERCENT, tariff_tenths(law)), 10
    )


def proceeds(unit_price: Credits, amount: Millitons, basis_percent: int, percent: int) -> Credits:
    return unit_price * amount * basis_percent * percent // (MILLITONS_PER_TON * 100 * 100)
