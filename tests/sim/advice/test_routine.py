"""Standing orders, carriage claimed by mail, and the digest of a day of both."""


from sim.advice import work
from sim.core.units import DAY, HOUR
from sim.trade import offers
from tests.support.stranding import chart, put, stock

NEAR, GOOD, BARREN = "Alpha Centauri A", "Barnard's Star", "Proxima Centauri"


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


def test_zero_voyages_stops_it_at_the_next_berth(game):
    order(game, 3)
    order(game, 0)
    game.advance(30 * DAY)
    assert len(told(game, "took_work")) == 1


def test_it_repairs_before_it_leaves(game):
    game.set_ship(hits={"sensors": 1})
    order(game, 1)
    status = game.run("status")
    assert (status["work"], told(game, "took_work")) == ("repair", [])
    game.advance_to(status["work_ends_at"] + 2)
    assert (game.ship().hits, len(told(game, "took_work"))) == ({}, 1)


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


def claim_abroad(game, kind, to):
    """From Sol, an offer of Alpha Centauri A's, posted late enough to be reached in time."""
    ids = {name: entry.id for name, entry in chart(game).by_name.items()}
    for _ in range(60):
        game.advance(DAY)
        boards = game.do(lambda universe: offers.boards_heard_of(universe, game.ship()))
        for offer in boards.get(ids[NEAR], (0, []))[1]:
            fresh = offer.closes > game.now + 9 * DAY and offer.deadline > game.now + 17 * DAY
            if offer.kind in kind and fresh and to in (None, offer.destination_id):
                game.run(f"claim {offer.code} --yes")
                return offer
    raise AssertionError("no such offer")


def state_of(game, offer):
    return next(t["state"] for t in game.run("tasks --all")["tasks"] if t["id"] == offer.code)


def calls(voyage):
    return [step["text"] for step in voyage["steps"] if step["step"] == "dock"]
