"""Losing a command, and damage that stays. Rulebook: Damage, capture, and loss."""

import pytest

from models.encounters import Cause, LossReport, Meeting
from models.people import people_aboard
from models.ships import Peril, Phase
from models.trade import TaskKind
from sim.contacts import background
from sim.core.units import DAY, HOUR
from sim.encounters import loss, spoils
from tests.sim.encounters.support import (
    LOST_NARROWLY,
    file,
    fly_to_peril,
    script,
    stop,
    told,
    vessel,
)
from tests.sim.flight_plans.support import NEAR, load
from tests.sim.trade.support import CODE, TON, craft, facts, fly, give_lot, post, states, total
from tests.support import fighting
from tests.support.stranding import put, stock

SAMPHIRE_CREDITS = 52_939_000


def lose(game, cause, wreck=(6,)):
    fighting.put_at(game)
    load(game, wreck=wreck)
    game.do(
        lambda universe: loss.lose_command(universe, game.ship(), cause, vessel(), resisted=True)
    )


@pytest.mark.parametrize(
    ("cause", "days"),
    [("abandoned", 7), ("destroyed", 14), ("captured", 30), ("surrendered", 30)],
)
def test_a_survivor_returns_after(game, cause, days):
    give_lot(game)
    old, cash = game.ship().id, game.run("status")["cash_credits"]
    lose(game, Cause(cause))
    report = game.run("loss")
    assert (report["cause"], report["recovers_at"]) == (cause, days * DAY)
    assert (report["cargo_millitons"], report["captain_lives"]) == (10 * TON, True)
    assert game.refused("loss accept Bo")["code"] == "captain_lives"
    game.run("loss accept")
    game.advance(days * DAY - 1)
    assert game.run("loss")["acknowledged"] and game.run("status")["cash_credits"] == cash
    game.advance(1)
    ship = game.ship()
    assert (ship.id != old, ship.phase, ship.peril) == (True, Phase.DOCKED, Peril.NONE)
    assert (ship.principal, LossReport.find(ship.captain_id)) == (report["lien_credits"], None)


def test_no_command_is_given_until_the_report_is_acknowledged(game):
    lose(game, Cause.ABANDONED)
    report = game.run("loss")
    game.advance(20 * DAY)
    game.restart()
    assert game.run("loss") == report
    assert not any(game.envelope(line)["ok"] for line in ("wait", "work", f"go {NEAR} --yes"))
    game.run("loss accept")
    assert game.ship().phase is Phase.DOCKED


def test_wages_and_installments_fall_due_while_the_report_waits(game):
    """A month is 30 days, and logging off pauses neither."""
    game.set_cash(10**7)
    lose(game, Cause.SURRENDERED)
    game.advance(95 * DAY)
    paid = [len(game.journal(kind=kind)) for kind in ("payroll", "insurance", "upkeep")]
    assert paid == [3, 3, 0] and game.faults() == []
    game.run("loss accept")
    assert game.ship().installment_due == 120 * DAY


def test_status_shows_the_bills_and_a_lapse_after_a_loss(game):
    game.set_cash(1000)
    lose(game, Cause.SURRENDERED)
    game.advance(31 * DAY)
    assert "in_grace" in [alert["code"] for alert in game.run("status")["alerts"]]
    assert any(line.startswith("Bills") for line in game.screen("status"))


def test_a_wounded_survivor_does_not_worsen_out_of_reach_of_care(game):
    game.injure("captain", 18)
    wounds = game.person("captain").wounds
    lose(game, Cause.SURRENDERED)
    game.run("loss accept")
    game.advance(30 * DAY)
    assert game.person("captain").wounds == wounds and game.faults() == []


def test_a_captain_who_stays_lost_for_a_year_can_still_begin_again(game):
    lose(game, Cause.SURRENDERED)
    game.advance(365 * DAY)
    game.run("loss accept")
    assert game.faults() == [] and game.envelope("bankruptcy Bo --preview")["ok"]


@pytest.mark.parametrize("cause", [Cause.DESTROYED, Cause.ABANDONED])
@pytest.mark.parametrize(("class_id", "has_pods"), [("wicket", True), ("samphire", False)])
def test_escape_pods_spare_those_aboard(game, cause, class_id, has_pods):
    game.become(class_id)
    lose(game, cause, wreck=(1,))
    hurt = [bool(person.wounds) for person in people_aboard(game.ship().id)]
    assert set(hurt) == {not has_pods}


def test_a_dead_captain_needs_a_successor_who_inherits_the_record(game):
    warrant = fighting.accuse(game, value=1000)
    fighting.set_captain(game, heat=10)
    game.injure("captain", 6)
    lose(game, Cause.DESTROYED, wreck=(1, 1, 6, 6, 6, 6))
    assert not game.run("loss")["captain_lives"]
    assert game.refused("loss accept")["code"] == "needs_a_successor"
    game.run("loss accept Bo Quill")
    assert (game.person("captain").name, game.ship().phase) == ("Bo Quill", Phase.DOCKED)
    assert [each["id"] for each in game.run("warrants")["instruments"]] == [warrant]
    assert fighting.captain(game).heat == 10


def test_a_loss_makes_the_news_as_the_mail_brings_it(game):
    game.enlist("bob")
    put(game, NEAR, "bob")
    name = game.ship().name
    lose(game, Cause.CAPTURED)
    game.advance(DAY)
    assert name not in str(game.run("news events", "bob"))
    game.advance(9 * DAY)
    assert f"{name} has been lost" in " ".join(" ".join(game.screen("news events", "bob")).split())


def test_a_combat_bounty_is_earned_by_beating_its_raider(game, monkeypatch):
    post(monkeypatch, craft(game, TaskKind.COMBAT_BOUNTY))
    game.enlist("bob")
    game.run(f"claim {CODE} --yes")
    game.advance(HOUR)
    fly(game, NEAR)
    put(game, NEAR, "bob")
    (target,) = (row for row in game.run("contacts")["contacts"] if row["is_target"])
    assert target["id"] not in str(game.run("contacts --all", "bob"))
    file(game, "intercept")
    fly_to_peril(game)
    assert (game.ship().peril, fighting.captain(game).heat) == (Peril.COMBAT, 0)

    def win(universe):
        ship = game.ship()
        (raider,) = background.bounty_targets(universe, ship.system_id, ship.captain_id)
        spoils.defeat(
            universe,
            ship.system_id,
            raider,
            cause=Cause.DESTROYED,
            hits={},
            captor=ship,
            lawful=True,
        )

    game.do(win)
    assert states(game) == ["delivered"] and "bounty_earned" in told(game)
    assert total(game, "task_pay") == 0


def test_the_routine_mends_the_ship_and_goes_on_after_an_encounter(game, monkeypatch):
    script(monkeypatch, game, Meeting.HOSTILE)
    load(game, hostile=LOST_NARROWLY)
    game.run("orders fallbacks jettison")
    game.run("routine set --voyages 3")
    game.advance(40 * DAY)
    assert {"jettisoned", "loss_claimed", "repaired"} <= set(told(game))
    assert (len(facts(game, "took_work")), game.ship().hits) == (3, {})


def test_the_routine_ends_with_the_command(game, monkeypatch):
    script(monkeypatch, game, Meeting.HOSTILE)
    game.run("orders set hostile surrender")
    game.run("routine set --voyages 3")
    game.advance(2 * DAY)
    game.run("loss accept")
    game.advance(40 * DAY)
    assert (len(facts(game, "took_work")), game.ship().phase) == (1, Phase.DOCKED)


def test_the_routine_stops_for_a_destroyed_tank(game):
    game.set_ship(hits={"fuel": 3})
    game.run("routine set --voyages 3")
    game.advance(5 * DAY)
    (stopped,) = facts(game, "routine_stopped")
    assert stopped["reason"].facts == {"installation": "fuel"}


def test_the_routine_carries_only_passengers_with_a_destroyed_hold(game):
    game.set_ship(hits={"hold": 3})
    game.run("routine set --voyages 1")
    game.advance(HOUR)
    status = game.run("status")
    assert status["passengers"] and not status["cargo_millitons"]
    assert "needs_replacing" in [alert["code"] for alert in status["alerts"]]


def test_a_ship_left_in_space_starts_to_mend_itself(game):
    stop(game)
    load(game, hostile=LOST_NARROWLY, field_recovery=[6])
    game.run("respond flee --fallbacks none")
    game.advance(DAY)
    assert game.ship().hits == {"hull": 4}
    game.advance(4 * DAY)
    assert game.ship().hits == {}


def test_a_destroyed_tank_or_hold_takes_nothing_until_replaced(game):
    stock(game, refined=10 * TON)
    game.set_ship(hits={"fuel": 3, "hold": 3})
    game.set_cash(10**7)
    status = game.run("status")
    assert (status["fuel_capacity_millitons"], status["cargo_capacity_millitons"]) == (10 * TON, 0)
    for line in ("fuel buy refined --yes", f"go {NEAR} --yes"):
        assert game.refused(line)["code"] == "disabled"
    for installation in ("fuel", "hold"):
        game.run(f"replace {installation} --yes")
        game.run("wait repaired")
    status = game.run("status")
    assert (status["fuel_capacity_millitons"], status["cargo_capacity_millitons"]) == (
        48_000,
        83_000,
    )


@pytest.mark.parametrize("work", ["repair", "refit"])
def test_plating_is_mended_however_much_is_gone(game, work):
    game.set_ship(hits={"hull": 4, "structure": 3})
    assert not game.envelope("replace hull --yes")["ok"]
    game.run(f"{work} --yes")
    game.run("wait repaired")
    assert game.ship().hits == {} and (work == "refit" or game.now == 7 * DAY)


def test_lost_plating_lowers_a_trade_in(game):
    game.set_ship(hits={"hull": 4})
    assert game.run("ship market")["trade_in_credits"] == SAMPHIRE_CREDITS * 55 // 200
