"""Rulebook: Finance and title."""

import pytest

from models.money import Account
from sim.core.units import DAY, MONTH
from sim.money import finance
from tests.sim.estate.support import (
    DEBT,
    INSTALLMENT,
    INSURANCE,
    MONTHLY,
    PAYROLL,
    PRICE,
    PRINCIPAL,
    UPKEEP,
    ledger,
    load_dice,
    postings,
    sail,
)


def default(game):
    load_dice(game, "neglect", 1)
    game.set_cash(0)
    game.advance_to(2 * MONTH)
    assert game.ship().lapse == "default"


def test_a_trader_begins_with_a_fifth_of_the_ship(game):
    assert (game.ship().price, game.ship().principal, ledger(game).principal) == (PRICE, DEBT, DEBT)
    assert game.ship().title == "owned_with_lien"


def test_the_bills_fall_after_exactly_thirty_days(game):
    before = ledger(game).entries
    game.advance_to(30 * DAY - 1)
    assert postings(game, before) == []
    game.advance(1)
    assert postings(game, before) == [
        ("liquid", "upkeep", -UPKEEP),
        ("liquid", "payroll", -PAYROLL),
        ("liquid", "insurance", -INSURANCE),
        ("liquid", "principal", -PRINCIPAL),
        ("principal", "principal", -PRINCIPAL),
    ]


def test_eighty_percent_takes_192_installments():
    owed, months = finance.secured_debt(PRICE), 0
    while owed:
        owed, months = owed - finance.installment_principal(PRICE, owed), months + 1
    assert months == 192


def test_the_last_principal_is_what_is_left_and_insurance_goes_on(game):
    game.set_cash(10**8)
    game.run(f"accounts repay {DEBT - 7} --yes")
    game.advance(2 * MONTH)
    cash = [e["amount_credits"] for e in game.journal(kind="principal") if e["account"] == "liquid"]
    assert cash == [7 - DEBT, -7]
    assert len(game.journal(kind="insurance")) == 2
    assert game.ship().title == "owned_clear"
    assert game.codes().count("lien_cleared") == 1
    assert game.refused("accounts repay 1 --yes")["code"] == "no_lien"


def test_a_repayment_is_limited_by_the_lien_and_by_cash(game):
    assert game.refused(f"accounts repay {DEBT + 1} --yes")["code"] == "more_than_owed"
    game.set_cash(MONTHLY + 10)
    assert game.refused(f"accounts repay {MONTHLY + 11} --yes")["shortfall_credits"] == 1
    short = [game.run(f"accounts repay {n} --preview")["shortfall_credits"] for n in (10, 11)]
    assert short == [0, 1]


@pytest.mark.parametrize(
    ("cash", "lapse", "left"), [(MONTHLY, "none", 0), (MONTHLY - 1, "grace", INSTALLMENT - 1)]
)
def test_principal_and_insurance_are_paid_together_or_not_at_all(game, cash, lapse, left):
    game.set_cash(cash)
    game.advance(MONTH)
    assert (game.ship().lapse, ledger(game).liquid) == (lapse, left)


def test_grace_lasts_one_month_and_then_an_impound_order_is_filed(game):
    game.set_cash(0)
    game.advance_to(2 * MONTH - 1)
    assert (game.ship().lapse, game.run("warrants")["instruments"]) == ("grace", [])
    game.advance(1)
    (order,) = game.run("warrants")["instruments"]
    assert game.ship().lapse == "default"
    assert (order["kind"], order["office"]) == ("impound_order", "Sol")
    assert (order["issued_at"], order["amount_credits"]) == (2 * MONTH, INSTALLMENT)
    game.advance(3 * MONTH)
    assert len(game.run("warrants")["instruments"]) == 1


def test_the_order_reaches_another_system_only_by_mail(game):
    sail(game)
    default(game)
    assert game.run("warrants")["instruments"] == []
    assert "impound_served" not in game.codes()
    game.advance(6 * DAY)  # less than any Jump
    assert game.run("warrants")["instruments"] == []
    game.advance(24 * DAY)
    assert len(game.run("warrants")["instruments"]) == 1
    assert game.codes().count("impound_served") == 1


def test_paying_in_grace_keeps_the_date(game):
    assert game.refused("accounts pay")["code"] == "nothing_overdue"
    game.set_cash(0)
    game.advance(MONTH + 10 * DAY)
    game.set_cash(INSTALLMENT - 1)
    assert game.refused("accounts pay")["shortfall_credits"] == 1
    game.set_cash(INSTALLMENT)
    assert game.run("accounts pay")["next_due_at"] == 2 * MONTH
    assert (game.ship().lapse, ledger(game).liquid) == ("none", 0)


@pytest.mark.parametrize(("installments", "lapse"), [(1, "grace"), (2, "none")])
def test_money_that_comes_during_grace_pays_the_oldest_first(game, installments, lapse):
    game.set_cash(UPKEEP + PAYROLL)
    game.advance(MONTH)
    game.set_cash(UPKEEP + PAYROLL + installments * INSTALLMENT)
    game.advance(MONTH)
    assert (game.ship().lapse, ledger(game).principal) == (lapse, DEBT - installments * PRINCIPAL)


def test_one_installment_clears_a_default_and_the_next_is_a_month_later(game):
    default(game)
    game.advance_to(4 * MONTH + 5 * DAY)
    game.set_cash(INSTALLMENT)
    game.run("accounts pay")
    assert (game.ship().lapse, ledger(game).principal) == ("none", DEBT - PRINCIPAL)
    assert game.run("warrants")["instruments"][0]["lifted_at"] == game.now
    game.set_cash(10**6)
    game.advance(MONTH - 1)
    assert ledger(game).principal == DEBT - PRINCIPAL
    game.advance(1)
    assert ledger(game).principal == DEBT - 2 * PRINCIPAL


def test_a_privateer_owes_insurance_which_restricted_credit_pays_first(new_game):
    game = new_game()
    game.enlist(options="--career privateer")
    # Cr128,600,000: upkeep 10,716.67; insurance (1,311,720 + 15,000) / 12. Thirteen hands.
    game.set_cash(10_717 + 13_000 + 100_000, account=Account.RESTRICTED)
    before = ledger(game).entries
    game.advance(MONTH)
    assert game.ship().title == "sponsor_owned"
    assert postings(game, before) == [
        ("restricted", "upkeep", -10_717),
        ("restricted", "payroll", -13_000),
        ("restricted", "insurance", -100_000),
        ("liquid", "insurance", -10_560),
    ]
