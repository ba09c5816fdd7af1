"""The debt and monthly costs that follow from a ship's price.

Rulebook: Finance and title; Routine upkeep, wear, and warranty.
"""

from collections.abc import Sequence

from sim.core.units import Credits, ceil_div


def secured_debt(price: Credits) -> Credits:
    """Return the mortgage on a ship: the 80% of its price that is left after 20% equity."""
    return price * 4 // 5


def installment_principal(price: Credits, owed: Credits) -> Credits:
    return min(owed, monthly_principal(price))


def monthly_principal(price: Credits) -> Credits:
    return ceil_div(price, 240)


def monthly_insurance(price: Credits) -> Credits:
    annual = ceil_div(price * 102, 10_000) + 15_000
    return ceil_div(annual, 12)


def monthly_upkeep(price: Credits) -> Credits:
    return ceil_div(price, 12_000)


def detection_percent(forged: Credits, receipts: int, authorized: Credits) -> int:
    """Return the chance that an audit finds a month's false receipts."""
    suspicion = 5 * forged.bit_length() + min(10 * (receipts - 1), 20)
    percent = ceil_div(suspicion * (50 + 100 * forged // (forged + authorized)), 100)
    return max(1, min(percent, 90))


def shares(total: Credits, claims: Sequence[Credits]) -> list[Credits]:
    """Return what each claim gets from a total, in proportion if it cannot pay them all.

    The odd credits go to the largest remainders.
    """
    owed = sum(claims)
    if total >= owed:
        return list(claims)
    parts = [total * claim // owed for claim in claims]
    by_remainder = sorted(range(len(claims)), key=lambda i: -(total * claims[i] % owed))
    for index in by_remainder[: total - sum(parts)]:
        parts[index] += 1
    return parts
