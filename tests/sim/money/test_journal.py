"""Rulebook: Finance and title."""

import pytest

from models.money import TransactionKind
from sim.money import finance
from sim.money.journal import Charge, Funds, InsufficientFunds


def test_the_monthly_terms_of_a_ship():
    price = 52_479_000
    assert finance.monthly_principal(price) == 218_663
    assert finance.monthly_insurance(price) == 45_858
    assert finance.monthly_upkeep(price) == 4_374
    assert finance.secured_debt(price) == 41_983_200


def test_each_term_rounds_up():
    assert [finance.monthly_principal(price) for price in (240, 241)] == [1, 2]
    assert [finance.monthly_upkeep(price) for price in (12_000, 12_001)] == [1, 2]
    # 1.02% of a million is 10,200; with 15,000 that is exactly 2,100 a month.
    assert [finance.monthly_insurance(price) for price in (10**6, 10**6 + 1)] == [2100, 2101]


def test_restricted_credit_pays_ship_expenses_first_and_nothing_else():
    funds = Funds(liquid=100, restricted=50)
    assert funds.after(Charge(TransactionKind.FUEL, 70)) == Funds(80, 0)
    assert funds.after(Charge(TransactionKind.BROKERAGE, 70)) == Funds(30, 50)
    with pytest.raises(InsufficientFunds) as refusal:
        funds.after(Charge(TransactionKind.CARGO_PURCHASE, 101))
    assert refusal.value.shortfall_credits == 1


def test_every_entry_carries_its_resulting_balance_and_can_be_filtered(new_game):
    game = new_game()
    game.enlist(options="--career privateer --ship Kestrel")
    game.run("provisions buy")
    balances = {}
    for entry in game.journal():
        balances[entry["account"]] = balances.get(entry["account"], 0) + entry["amount_credits"]
        assert entry["balance_credits"] == balances[entry["account"]]
    (bought,) = game.run("journal --kind provisions --ship kes")["entries"]
    assert bought["account"] == "restricted"
