"""Standing orders, carriage claimed by mail, and the digest of a day of both."""

import pytest

from models.trade import TaskKind
from shell.display import Display
from sim.advice import work
from sim.core.units import DAY, HOUR
from sim.players.notices import notify
from sim.ships.consumption import OutOfFood
from sim.trade import offers
from tests.sim.trade.support import CODE, craft, fly, give_lot, post
from tests.support.stranding import put, stock

NEAR, GOOD, BARREN = "Alpha Centauri A", "Barnard's Star", "Proxima Centauri"
FAR = "Luhman 16 A"


def told(game, code):
    return [notice for notice in game.notices if notice.report.code == code]


def order(game, voyages):
    game.run(f"routine set --voyages {voyages}")
    game.advance(1)


def test_it_takes_the_first_row_so_many_times(game):
    best = game.run("work")["options"][0]
    order(game, 3)
    assert {task["id"] for task in game.run("tasks")["tasks"]} == set(best["offers"])
    game.advance(60 * DAY)
    assert [notice.report.facts["voyages"] for notice in told(game, "took_work")] == [2, 1, 0]
    status = game.run("status")
    assert (status["phase"], status["cargo_millitons"]) == ("docked", 0)


def test_status_counts_down_the_voyages_that_are_left(game):
    assert not any("standing orders" in line for line in game.screen("status"))
    game.run("work")
    game.run("take 1 --then 2 --yes")
    assert "Then   2 more voyages on standing orders" in game.screen("status")
    while "took_work" not in game.codes():
        game.advance(DAY)
    assert game.run("status")["further_voyages"] == 1


def test_zero_voyages_stops_it_at_the_next_berth(game):
    order(game, 3)
    order(game, voyages=0)
    game.advance(30 * DAY)
    assert len(told(game, "took_work")) == 1


def test_it_repairs_before_it_leaves(game):
    game.set_ship(hits={"sensors": 1})
    order(game, 1)
    status = game.run("status")
    assert (status["work"], told(game, "took_work")) == ("repair", [])
    game.advance_to(status["work_ends_at"] + 2)
    assert (game.ship().hits, len(told(game, "took_work"))) == ({}, 1)


@pytest.mark.parametrize(("hits", "left"), [(1, {"hold": 1}), (2, {})])
def test_with_no_shop_it_mends_only_what_another_hit_would_destroy(game, hits, left):
    put(game, "Luhman 16 B")
    game.set_ship(hits={"hold": hits})
    order(game, 1)
    while game.ship().phase == "docked" and game.now < 30 * DAY:
        game.advance(HOUR * 6)
    assert (game.ship().hits, len(told(game, "last_voyage"))) == (left, 1)


def test_it_waits_three_days_for_work_and_then_moves_on(game, monkeypatch):
    monkeypatch.setattr(work, "carriage_for", lambda universe, ship: [])
    order(game, 2)
    game.advance_to(3 * DAY - 1)
    assert (game.run("status")["phase"], game.run("routine")["voyages"]) == ("docked", 2)
    game.advance(2)
    assert told(game, "moved_on")[0].report.facts["system"] == NEAR  # the nearest class A port


def test_it_takes_work_that_is_posted_while_it_waits(game, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(work, "carriage_for", lambda universe, ship: [])
        order(game, 1)
    game.advance(DAY)
    assert [notice.time for notice in told(game, "took_work")] == [DAY]


def test_it_leaves_a_port_that_posts_nothing_at_once(game):
    put(game, BARREN)
    order(game, 2)
    (moved,) = told(game, "moved_on")
    assert moved.time == 0
    game.advance(20 * DAY)
    assert told(game, "took_work")


@pytest.mark.parametrize("setting", ["on", "off"])
def test_a_ship_that_stays_refuels_and_seeks_a_buyer_if_told_to(game, setting):
    game.teach("ada", broker=9)  # no search fails
    give_lot(game, "textiles", origin="Sol", code="CHEAP")
    give_lot(game, "electronics", origin="Sol", code="DEAR1")
    game.run(f"routine set --refuel {setting} --buyers {setting}")
    fly(game, NEAR)
    game.advance(1)
    status = game.run("status")
    full = status["fuel_millitons"] == status["fuel_capacity_millitons"]
    assert (full, len(status["in_hand"])) == ((True, 1) if setting == "on" else (False, 0))
    game.advance(6 * HOUR)
    found = [notice.report.facts["goods"] for notice in told(game, "buyer_found")]
    assert found == (["Electronics"] if setting == "on" else [])


def stopped_by(game):
    order(game, 2)
    (notice,) = told(game, "routine_stopped")
    assert (game.run("routine")["voyages"], game.run("status")["phase"]) == (0, "docked")
    return notice.report.facts["reason"].code


def test_it_stops_for_a_contract_that_needs_goods(game):
    board = game.do(lambda universe: offers.offers_for(universe, game.ship()))
    game.run(f"claim {next(o.code for o in board if o.kind == 'purchase_order')} --yes")
    assert stopped_by(game) == "tasks_waiting"


def test_it_stops_rather_than_leave_someone_ashore(game):
    game.run("crew leave steward 5 --yes")
    assert stopped_by(game) == "needs_review"


def test_it_stops_where_no_port_is_in_reach(game):
    put(game, BARREN)
    stock(game, refined=0)
    assert stopped_by(game) == "no_work_in_reach"


def test_a_restart_changes_nothing(new_game):
    def month(restarts):
        game = new_game()
        game.enlist()
        game.set_ship(hits={"sensors": 1})
        game.run("routine set --voyages 3")
        for time in (HOUR, 5 * DAY, 9 * DAY, 17 * DAY, 40 * DAY):
            if restarts:
                game.restart()
            game.advance_to(time)
        assert game.faults() == [] and len(told(game, "took_work")) == 3
        return game.journal(), game.run("status")

    assert month(restarts=True) == month(restarts=False)


# Carriage claimed by mail.


@pytest.fixture
def courier(game, monkeypatch):
    """Claimed from Sol: one passenger from NEAR to Luhman 16 A, due on day 35."""
    offer = craft(game, TaskKind.COURIER, origin=NEAR, to=FAR, hops=3)
    freight = offers.carriage_on
    post(monkeypatch, offer)
    monkeypatch.setattr(offers, "carriage_on", freight)
    while not game.envelope(f"claim {CODE} --yes")["ok"]:
        assert game.now < 14 * DAY
        game.advance(DAY)
    game.teach("engineer", engineer_jump=9)  # no Jump goes astray
    return offer


def state_of(game):
    return next(t["state"] for t in game.run("tasks --all")["tasks"] if t["id"] == CODE)


def docked_at(game):
    return [notice.report.facts["system"] for notice in told(game, "docked")]


def test_a_plan_for_tasks_collects_what_was_claimed(game, courier):
    game.run("go --tasks --yes")
    game.run("wait")
    assert (docked_at(game), state_of(game)) == ([NEAR, FAR], "delivered")


def test_any_other_plan_is_warned_of_it(game, courier):
    (caution,) = game.run(f"go {GOOD} --preview")["cautions"]
    assert (caution["code"], caution["facts"]["system"]) == ("task_left_behind", NEAR)


def test_it_collects_what_was_claimed_and_fills_the_hold_on_the_way(game, courier):
    order(game, 2)
    assert game.run("status")["cargo_millitons"] > 0
    game.advance_to(courier.deadline)
    assert docked_at(game) == [NEAR, FAR] and state_of(game) in ("delivered", "paid")
    assert len(told(game, "took_work")) == 2 and not told(game, "defaulted")


def test_it_stops_while_a_hopeless_task_can_still_be_cancelled(game, courier):
    game.advance_to(courier.deadline - 10 * DAY)
    assert state_of(game) == "awarded"
    assert stopped_by(game) == "needs_review"
    assert f"on {CODE}" in " ".join(" ".join(digest(game)).split())


# The digest.


def digest(game, columns=80):
    return game.screen("digest", display=Display(columns, 24))


@pytest.mark.parametrize("columns", [40, 80])
def test_a_day_of_voyages_fits_one_screen_with_nothing_left_out(game, columns):
    order(game, 4)
    game.advance(28 * DAY)
    lines = digest(game, columns)
    assert len(game.notices) > 24 and len(lines) <= 22
    assert lines[-1] == "In full: events --since 0"


def test_the_digest_adds_up_what_the_journal_shows(game):
    order(game, 4)
    game.advance(56 * DAY)
    paid = [entry["amount_credits"] for entry in game.journal(kind="task_income")]
    assert f"Paid Cr{sum(paid):,} for {len(paid)} tasks" in " ".join(digest(game))


def test_the_digest_says_when_the_orders_have_run_out(game):
    order(game, 2)
    assert not told(game, "last_voyage")
    game.advance(40 * DAY)
    assert "To keep it working: routine set --voyages 4" in " ".join(" ".join(digest(game)).split())


def test_the_digest_tells_any_repeat_once(game):
    for _ in range(3):
        game.do(lambda universe: notify(universe, 1, OutOfFood("Kestrel")))
    assert " ".join(digest(game)).count("out of food") == 1
