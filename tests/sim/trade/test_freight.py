"""Rulebook: Carriage and tasks."""

from collections import Counter

import pytest

from sim.core.units import DAY
from sim.flight_plans.port_steps import AwaitsWatch, Undock
from sim.trade import offers


def test_scarcity_raises_the_pay():
    assert [offers.scarce_pay(70_000, c) for c in (0, 1, 2)] == [70_000, 108_500, 154_000]


def test_the_preview_is_what_the_journal_records(game):
    game.set_ship(refined=10_000)
    game.run("work")
    preview, before = game.run("take 1 --preview"), len(game.journal())
    assert game.run("take 1 --yes") == preview
    charged = Counter()
    for entry in game.journal()[before:]:
        charged[entry["kind"]] -= entry["amount_credits"]
    assert charged == {c["kind"]: c["amount_credits"] for c in preview["charges_now"]}
    assert {"fuel", "brokerage", "berthing", "tape"} <= charged.keys()


def test_a_lot_goes_to_the_first_claim_and_the_second_must_look_again(game):
    game.enlist("bo")
    assert (
        game.run("work")["options"][0]["offers"] == game.run("work", "bo")["options"][0]["offers"]
    )
    game.run("take 1 --yes")
    before = game.journal("bo")
    assert game.refused("take 1 --yes", "bo")["code"] == "stale"
    assert game.journal("bo") == before


def test_a_listing_goes_stale_when_its_offers_close(game):
    game.run("work")
    game.advance(7 * DAY)
    assert game.refused("take 1 --yes")["code"] == "stale"


def stall_with_freight(game, monkeypatch):
    """Load, and be held at the berth."""
    with monkeypatch.context() as patch:
        patch.setattr(Undock, "begin", lambda *_: AwaitsWatch())
        return game.run(f"take {game.one_hop()['id']} --passengers 0 --yes")["offers"]


def test_default_comes_the_second_after_the_deadline(game, monkeypatch):
    first = min(stall_with_freight(game, monkeypatch), key=lambda lot: lot["deadline_at"])
    game.advance_to(first["deadline_at"])
    assert game.journal(kind="task_penalty") == []
    game.advance(1)
    charged = {e["memo"]: -e["amount_credits"] for e in game.journal(kind="task_penalty")}
    assert charged[first["id"]] == first["penalty_credits"] + first["liability_credits"]


def test_default_never_takes_more_than_the_cash(game, monkeypatch):
    lots = stall_with_freight(game, monkeypatch)
    game.set_cash(123)
    game.advance_to(max(lot["deadline_at"] for lot in lots) + 1)
    assert [entry["amount_credits"] for entry in game.journal(kind="task_penalty")] == [-123]
    assert game.run("status")["cargo_millitons"] == 0


def test_freight_can_be_returned_only_at_its_origin(game, monkeypatch):
    kept, *others = stall_with_freight(game, monkeypatch)
    for lot in others:
        game.run(f"tasks return {lot['id']} --yes")
    assert game.run("status")["cargo_millitons"] == kept["cargo_millitons"]
    bound = game.run("tasks")["tasks"][0]["destination"]
    elsewhere = next(o for o in game.run("offers")["offers"] if o["destination"] != bound)
    game.run(f"go {elsewhere['destination']} --yes")
    game.run("wait docked")
    assert game.refused(f"tasks return {kept['id']} --yes")["code"] == "not_at_origin"


def test_pay_is_pending_until_it_arrives_once_whatever_the_restarts(game):
    voyage = game.run(f"take {game.one_hop()['number']} --yes")
    cash = game.run("wait docked")["cash_credits"]
    accounts = game.run("accounts")
    assert accounts["pending_credits"] == voyage["payment_credits"]
    assert accounts["cash_credits"] == cash
    for _ in range(20):
        game.restart()
        game.advance(DAY)
    paid = game.journal(kind="task_income")
    assert sorted(entry["memo"] for entry in paid) == sorted(lot["id"] for lot in voyage["offers"])
    assert {entry["time"] for entry in paid} == {accounts["pending"][0]["expected_at"]}


@pytest.mark.parametrize("first", range(0, 100, 25))
def test_every_new_trader_has_a_profitable_first_job(new_game, first):
    for seed in range(first, first + 25):
        game = new_game(seed)
        game.enlist()
        best = game.run("work")["options"][0]
        assert best["net_credits"] > 0, seed
        assert best["late_chance"] <= 0.02, seed
        assert game.run("take 1 --yes")["net_credits"] == best["net_credits"], seed
