"""What a ship's price commits its captain to.

Rulebook: Finance and title; Routine upkeep, wear, and warranty.
"""

from sim.core.units import Credits, ceil_div


def secured_debt(price: Credits) -> Credits:
    """The 80% that is left after 20% equity."""
    return price * 4 // 5


def monthly_principal(price: Credits) -> Credits:
    return ceil_div(price, 240)


def monthly_insurance(price: Credits) -> Credits:
    annual = ceil_div(price * 102, 10_000) + 15_000
    return ceil_div(annual, 12)


def monthly_upkeep(price: Credits) -> Credits:
    return ceil_div(price, 12_000)
