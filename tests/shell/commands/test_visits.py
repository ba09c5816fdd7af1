"""What a captain is told on arriving, at a glance, and on leaving."""

import pytest

from shell.context import ServerOptions
from shell.display import Display
from shell.screen.figures import Calendar, game_time
from shell.session.prompt import status_line
from shell.session.requests import GetPromptState
from shell.wording.digest import lines_in_order
from sim.core.units import DAY, WEEK
from tests.shell import stage, stage_combat
from tests.support import fighting
from tests.support.game import caller


def text(game, line):
    return " ".join(" ".join(game.screen(line)).split())


@pytest.fixture
def lasting(new_game):
    return new_game(options=ServerOptions(None))


def test_quit_says_when_to_come_back(lasting):
    lasting.enlist()
    assert "is idle, and the bills run on" in text(lasting, "quit")
    arrival = lasting.run(f"go {stage.NEAR} --yes")["arrives_at"]
    assert f"Come back about {game_time(arrival)}" in text(lasting, "quit")
    lasting.run("routine set --voyages 3")
    assert f"3 more voyages. Come back about {game_time(arrival + 3 * WEEK)}" in text(
        lasting, "quit"
    )


@pytest.mark.parametrize(
    ("set_up", "told"),
    [
        (stage.holding, "Waiting in space burns fuel"),
        (stage_combat.engaged, "answers for itself"),
        (stage_combat.lost, "Your command is lost"),
    ],
)
def test_quit_warns_of_what_is_left_undone(lasting, set_up, told):
    set_up(lasting)
    assert told in text(lasting, "quit")


def test_quit_has_no_advice_for_a_guest_a_laid_up_ship_or_practice(lasting, new_game):
    assert lasting.screen("quit") == ["Safe voyages."]
    lasting.enlist()
    lasting.run("layup --yes")
    assert lasting.screen("quit") == ["Safe voyages."]
    practice = new_game()
    practice.enlist()
    assert practice.screen("quit") == ["Safe voyages."]


def take_an_escort(game, options=""):
    game.enlist(options="--career privateer")
    row = game.run("work")["options"][0]
    assert row["duty"]["objective"] == "escort"
    game.run(f"take 1 --yes {options}")
    return row["duty"]["target"]


def test_an_escort_is_not_shown_as_a_danger(new_game):
    game = new_game()
    vessel = take_an_escort(game)
    prompt_state = game.ask(GetPromptState(caller("ada"))).answer.ship
    assert status_line(prompt_state, Calendar(game.now), 80).startswith(f"alongside {vessel}")
    assert f"Alongside {vessel} (escort)" in text(game, "status")
    assert "!" not in text(game, "status")
    assert text(game, "encounter").endswith("It needs no response. Next: wait")
    assert "To go: intercept" not in text(game, "career")


def test_a_pirate_is_shown_as_a_danger(new_game):
    stage_combat.engaged(game := new_game())
    assert "! You are in an encounter" in text(game, "status")
    assert not game.run("encounter")["peaceful"]


def test_the_digest_counts_jobs_and_loads_together(new_game):
    game = new_game()
    take_an_escort(game, "--then 3")
    game.advance(14 * DAY)
    told = text(game, "digest")
    assert "jobs, and work for" in told and told.count("Voyages left") == 1
    assert "when you dock" not in told


def test_a_plan_stopped_by_an_arrest_says_when_that_is_over(new_game):
    game = new_game()
    stage_combat.wanted(game)
    game.teach("captain", stealth=-20)
    fighting.put_at(game)
    game.set_ship(refined=10_000)  # so that the plan must call at the port
    game.run(f"go {stage.NEAR} --yes")
    game.advance(2 * DAY)
    assert "You are under arrest" in text(game, "plan")
    game.advance(60 * DAY)
    for line in ("status", "plan", "wait docked"):
        assert "that is over. To go on: plan resume" in text(game, line)
    assert "You are under arrest" not in text(game, "digest")
    game.run("plan resume --yes")


def test_the_pay_for_one_load_is_one_notice(game):
    row = game.one_hop()
    game.run(f"take {row['number']} --yes")
    game.run("wait paid")
    reports = [notice.report for notice in game.notices]
    lines = list(lines_in_order(reports, Calendar(game.now)))
    (paid,) = (line.text for line in lines if line.text.startswith("Paid"))
    assert paid.startswith(f"Paid Cr{row['payment_credits']:,} for {len(row['offers'])} tasks,")
    assert sum(line.events for line in lines) == len(reports)


def test_narrow_work_takes_two_lines_a_row_and_explains_only_what_it_shows(game):
    rows = len(game.run("work")["options"])
    lines = game.screen("work", display=Display(40))
    assert lines[1 + 2 * rows].startswith("Cr/day counts")
    assert lines[2].index("Docks") == lines[0].index("To")
    assert "Next is" not in " ".join(lines) and "Next is" in text(game, "work")


def test_the_fuel_gauge_reads_in_tenths_but_never_hides_the_last_drop(game):
    for fuel, shown in (47_982, "47.9"), (40, "0.04"):
        game.set_ship(refined=fuel)
        assert f"fuel {shown}/48 t" in text(game, "status")


def test_ore_in_the_hold_leads_to_a_buyer(new_game):
    (lot,) = stage.miner("mine --yes", "wait docked")(game := new_game()).values()
    assert text(game, "cargo").endswith(f"market buyers {lot}")
    game.run(f"market buyers {lot}")


def test_turning_pirate_says_what_follows(game):
    assert "brings a warrant" in text(game, "career change pirate --preview")
