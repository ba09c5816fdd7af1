"""The dates that `accounts` forecasts are the dates on which things happen."""

import pytest

from models.money import Account
from sim.core.units import DAY, HOUR, MONTH, YEAR
from tests.sim.estate.support import MONTHLY, NEAR, buy_second, ledger, load_dice

SHORT = {"upkeep_missed", "payroll_short", "installment_missed"}


def first(game, codes, since):
    return next(n.time for n in game.notices[since:] if n.report.code in codes)


def trader(game):
    game.enlist()


def privateer(game):
    game.enlist(options="--career privateer")


def to_the_credit(game):
    game.enlist()
    game.set_cash(2 * MONTHLY)


def eating_ashore(game):
    """Only the price of the captain's meals makes the third month short."""
    game.enlist()
    game.set_ship(provisions=0)
    game.set_person("captain")
    game.set_cash(3 * MONTHLY + 3000)


def paid_by_mail(game):
    game.enlist()
    game.run(f"take {game.one_hop()['number']} --yes")
    game.run("wait docked")
    game.set_cash(MONTHLY // 2)


def in_grace(game):
    game.enlist()
    game.set_cash(0)
    game.advance(MONTH + DAY)
    game.set_cash(3 * MONTHLY)


def out_of_default(game):
    in_grace(game)
    game.set_cash(0)
    game.advance(MONTH)
    game.set_cash(3 * MONTHLY)


def with_a_hull_building(game):
    game.enlist()
    game.set_cash(10**8)
    game.run("ship commission dulse --yes")
    game.set_cash(14 * MONTHLY)


def with_a_private_ship(game):
    """The sponsor's credit pays the wages, though the captain has moved out."""
    privateer(game)
    game.advance(3 * DAY + HOUR)
    monthly = sum(buy_second(game)["monthly_credits"].values())
    game.run("fleet command Petrel --alone --yes")
    game.set_cash(3 * monthly)
    game.set_cash(10**6, account=Account.RESTRICTED)


def officer_with_a_private_ship(game):
    game.enlist(options="--career navy")
    game.set_cash(3 * sum(buy_second(game)["monthly_credits"].values()) - 18_000)


def laid_up(game):
    game.enlist()
    game.advance(10 * DAY)
    game.run("layup")
    game.advance(YEAR)


@pytest.mark.parametrize(
    "set_up",
    [
        trader,
        privateer,
        to_the_credit,
        eating_ashore,
        paid_by_mail,
        in_grace,
        out_of_default,
        with_a_hull_building,
        with_a_private_ship,
        officer_with_a_private_ship,
        laid_up,
    ],
)
def test_an_idle_captain_runs_short_and_defaults_on_the_dates_given(new_game, set_up):
    game = new_game()
    load_dice(game, "neglect", 1)
    set_up(game)
    ahead, seen, entries = game.run("accounts"), len(game.notices), ledger(game).entries
    if ahead["laid_up"]:
        game.run("layup end")
    month_ends = game.now + MONTH

    game.advance_to(ahead["default_at"])

    assert first(game, SHORT, seen) == ahead["cash_ends_at"]
    assert first(game, {"in_default"}, seen) == ahead["default_at"]
    kinds = "upkeep", "payroll", "insurance", "principal"
    paid = sum(
        entry["amount_credits"]
        for entry in game.journal()[entries:]
        if entry["time"] <= month_ends
        and entry["kind"] in kinds
        and entry["account"] != "principal"
    )
    assert -paid == sum(bill["amount_credits"] for bill in ahead["bills"] if bill["covered"])
    assert game.faults() == []


def test_an_officer_never_runs_short(new_game):
    game = new_game()
    game.enlist(options="--career navy")
    game.set_cash(0, account=Account.RESTRICTED)
    ahead = game.run("accounts")
    assert (ahead["cash_ends_at"], ahead["salary_at"]) == (None, MONTH)
    assert game.run("status")["alerts"] == []
    game.advance(YEAR)
    assert not SHORT & set(game.codes())


def test_status_does_not_count_restricted_credit_towards_a_private_ship(new_game):
    game = new_game()
    privateer(game)
    monthly = sum(buy_second(game)["monthly_credits"].values())
    game.advance_to(game.run("accounts")["bills"][-1]["due_at"] - 1)
    game.set_cash(10**9, account=Account.RESTRICTED)
    game.set_cash(monthly - 1)
    (alert,) = game.run("status")["alerts"]
    assert alert == {"code": "bills_uncovered", "facts": {"shortfall_credits": 1}}


def test_status_passes_over_a_payday_with_no_wages(new_game):
    game = new_game()
    game.enlist(options="--career navy")
    game.advance(DAY)
    game.set_cash(10**10)
    row = game.run("ship market")["ships"][0]
    monthly = game.run(f"ship buy {row['id']} --trade-in --yes")["monthly_credits"]
    status = game.run("status")
    assert (status["bills_at"], status["bills_credits"]) == (DAY + MONTH, sum(monthly.values()))


def test_pay_is_pending_and_unspendable_until_the_day_given(game):
    game.run(f"take {game.one_hop()['number']} --yes")
    game.run("wait docked")
    game.set_cash(0)
    ahead = game.run("accounts")
    (due,) = {pay["expected_at"] for pay in ahead["pending"]}
    assert game.refused("accounts repay 1 --yes")["available_credits"] == 0
    game.advance_to(due - 1)
    assert game.journal(kind="task_income") == []
    game.advance(1)
    assert (
        sum(e["amount_credits"] for e in game.journal(kind="task_income"))
        == ahead["pending_credits"]
    )


def test_fuel_and_food_end_when_it_says(game):
    game.run(f"go {NEAR} --yes")
    game.set_ship(hits={"jump_drive": 2})
    game.advance(2 * DAY)
    game.set_ship(refined=1000, provisions=52)
    game.set_person("captain")
    ahead = game.run("accounts")
    game.advance_to(ahead["fuel_ends_at"] - HOUR)
    assert game.run("status")["fuel_millitons"] > 0
    game.advance(HOUR)
    assert game.run("status")["fuel_millitons"] == 0
    game.advance_to(ahead["food_ends_at"])
    assert first(game, {"out_of_food"}, since=0) == ahead["food_ends_at"]


def test_net_worth_falls_by_the_running_costs_and_is_charted(game):
    start = game.run("accounts")["net_worth_credits"]
    assert start == ledger(game).liquid + 10_587_800  # the 20% of equity
    game.advance(2 * MONTH)
    history = [(each["time"], each["amount_credits"]) for each in game.run("accounts")["history"]]
    assert history == [(n * MONTH, start - n * (46_249 + 4_412 + 4_000)) for n in range(3)]
    *_, top, _, _, bottom, caption = game.screen("accounts")
    assert top.startswith(f"Cr{start:,} |:") and bottom.startswith(f"Cr{history[2][1]:,} |:")
    assert "since day 0" in caption
