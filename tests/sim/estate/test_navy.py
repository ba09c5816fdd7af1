"""Rulebook: Finance and title."""

import pytest

from models.money import Account
from sim.core.units import DAY, MONTH
from sim.estate import navy
from sim.money.finance import detection_percent
from tests.sim.estate.support import ledger, load_dice, postings, sail


@pytest.fixture
def officer(new_game):
    game = new_game()
    game.enlist(options="--career navy")
    yield game
    assert game.faults() == []


@pytest.mark.parametrize(
    ("forged", "receipts", "legitimate", "percent"),
    [
        (1, 1, 0, 8),  # 5 x 150%
        (1, 1, 10**6, 3),  # 5 x 50%
        (2, 1, 10**6, 5),
        (3, 1, 10**6, 5),
        (4, 1, 10**6, 8),
        (7, 1, 10**6, 8),
        (8, 1, 10**6, 10),
        (8, 2, 10**6, 15),
        (8, 3, 10**6, 20),
        (8, 4, 10**6, 20),  # the count adds 20 at most
        (1000, 1, 1000, 50),  # 50 x (50 + 50)%
        (1000, 1, 1001, 50),  # 50 x (50 + 49)% = 49.5
        (1000, 1, 2000, 42),  # 50 x (50 + 33)% = 41.5
        (2047, 1, 0, 83),  # 55 x 150%
        (2048, 1, 0, 90),
        (4096, 1, 0, 90),  # 97.5, limited
    ],
)
def test_the_chance_of_detection(forged, receipts, legitimate, percent):
    assert detection_percent(forged, receipts, legitimate) == percent


def test_the_bounty_is_double_and_at_least_100():
    assert [navy.bounty(forged) for forged in (1, 50, 51)] == [100, 100, 102]


def test_only_the_navy_can_forge(game):
    assert game.refused("accounts forge 1 --yes")["code"] == "not_in_navy"


def test_a_receipt_is_positive_and_within_the_service_balance(officer):
    balance = ledger(officer).restricted
    officer.refused("accounts forge 0 --yes")
    assert officer.refused(f"accounts forge {balance + 1} --yes")["code"] == "beyond_service_funds"
    officer.run(f"accounts forge {balance} --yes")
    assert (ledger(officer).liquid, ledger(officer).restricted) == (balance, 0)


@pytest.mark.parametrize(("roll", "bounties"), [(60, [2000]), (61, [])])
def test_the_audit_takes_the_months_receipts_together(officer, roll, bounties):
    officer.set_ship(refined=officer.ship().refined - 2000)
    officer.run("accounts forge 400 --yes")
    officer.run("fuel buy refined 2")
    # A = 1,000, N = 2, E = 1,000: (50 + 10) x (50 + 50)%.
    assert officer.run("accounts forge 600 --yes")["detection_percent"] == 60
    load_dice(officer, "audit", roll)
    officer.advance(MONTH - 1)
    assert officer.run("warrants")["instruments"] == []
    officer.advance(1)
    assert [each["amount_credits"] for each in officer.run("warrants")["instruments"]] == bounties


def test_the_totals_reset_at_the_boundary(officer):
    officer.run("provisions buy")
    officer.run("accounts forge 5,000 --yes")
    load_dice(officer, "audit", 100)
    officer.advance(MONTH)
    # Only the new month's upkeep stands: Cr206,505,000 / 12,000.
    books = ledger(officer)
    assert (books.forged, books.forgeries, books.authorized) == (0, 0, 17_209)
    load_dice(officer, "audit", 1)
    officer.advance(MONTH)
    assert officer.run("warrants")["instruments"] == []


def test_a_warrant_is_unknown_until_the_mail_brings_it(officer):
    sail(officer)
    officer.run("accounts forge 10 --yes")
    load_dice(officer, "audit", 1)
    officer.advance_to(MONTH + 6 * DAY)
    assert officer.run("warrants")["instruments"] == []
    assert "warrant_served" not in officer.codes()
    officer.advance(MONTH)
    (warrant,) = officer.run("warrants")["instruments"]
    assert (warrant["office"], warrant["issued_at"]) == ("Sol", MONTH)
    assert warrant["amount_credits"] == 100


def test_a_month_brings_salary_and_credit_and_no_insurance(officer):
    balance = ledger(officer).restricted
    officer.set_cash(0, account=Account.RESTRICTED)
    before = ledger(officer).entries
    officer.advance(MONTH)
    assert postings(officer, before) == [
        ("liquid", "salary", 6000),
        ("restricted", "allowance", balance),
        ("restricted", "upkeep", -17_209),
    ]
