"""Rulebook: Jump range and fuel."""

import math

import pytest

from models.ships import FlightPlan
from sim.core.dice import Dice
from sim.core.units import DAY, HOUR
from sim.flight import jump
from sim.flight.jump import Emergence


def test_fuel_tapes_and_plots_follow_the_jump_number():
    assert [jump.jump_fuel(200, number) for number in (1, 2)] == [20_000, 40_000]
    assert [jump.tape_price(number) for number in (1, 2)] == [1000, 2000]
    assert [jump.plot_equipment_dm(number) for number in (1, 2, 6)] == [3, 2, -2]


def test_the_three_outcomes():
    assert [jump.emergence(total) for total in (0, 1, 7, 8)] == [
        Emergence.MISJUMP,
        Emergence.INACCURATE,
        Emergence.INACCURATE,
        Emergence.ACCURATE,
    ]
    assert sum(jump.success_dms(2, burns_unrefined=True).values()) == -6


@pytest.mark.parametrize(("unrefined", "ways"), [(False, 15), (True, 70)])
def test_the_odds_of_a_misjump_for_an_engineer_at_plus_two(unrefined, ways):
    odds = jump.emergence_odds(2, jump.success_dms(drive_hits=0, burns_unrefined=unrefined))
    assert odds[Emergence.MISJUMP] == pytest.approx(ways / 6**4)
    assert sum(odds.values()) == pytest.approx(1)


def test_a_jump_lasts_148_and_six_dice_of_hours():
    dice = Dice(b"secret", "test")
    hours = [jump.duration(dice) / HOUR for _ in range(2000)]
    assert min(hours) >= 154
    assert max(hours) <= 184
    assert sum(hours) / len(hours) == pytest.approx(169, abs=0.5)


def test_the_chance_of_being_late():
    # With no emergence off course, only six sixes take more than 14 hours over the usual.
    assert jump.late_chance((0,), 14 * HOUR) == pytest.approx(6**-6)
    assert jump.late_chance((0,), 15 * HOUR) == 0
    assert jump.late_chance((0.3,), 5 * DAY + 15 * HOUR) == pytest.approx(0.3 / 6, rel=0.02)
    assert jump.late_chance((0,), -16 * HOUR) == pytest.approx(1)


def jump_with(game, dm):
    """Fly to the second of emergence, with the Jump's roll shifted so far."""
    game.run("go barnard --yes")
    game.advance(2 * DAY)
    game.do(lambda _: setattr(FlightPlan.get_by_id(game.ship().id), "jump_dms", (("test", dm),)))
    game.advance_to(game.run("plan")["step_ends_at"])
    return game.run("status")


def test_an_accurate_jump_burns_its_fuel_and_does_no_harm(game):
    tanks = game.run("status")["fuel_millitons"]
    status = jump_with(game, 6)
    assert (status["system"], status["hits"]) == ("Barnard's Star", {})
    # A class B plant burns two tons a week.
    assert status["fuel_millitons"] == tanks - 40_000 - 2000 * game.now // (7 * DAY)


def test_an_inaccurate_jump_costs_days_and_a_hit(game, monkeypatch):
    monkeypatch.setattr(jump, "ACCURATE_TOTAL", 99)
    status = jump_with(game, dm=0)
    (facts,) = [n.report.facts for n in game.notices if n.report.code == "emerged_off_course"]
    assert (status["system"], sum(status["hits"].values())) == ("Barnard's Star", 1)
    assert facts["delay_seconds"] in range(DAY, 7 * DAY, DAY)
    assert status["arrives_at"] >= game.now + facts["delay_seconds"] + DAY // 2


def test_a_misjump_holds_in_empty_space(game):
    status = jump_with(game, -12)
    assert (status["system"], status["phase"]) == (None, "holding")
    assert (status["hold"]["code"], sum(status["hits"].values())) == ("adrift", 1)
    products = {one * other for one in range(1, 7) for other in range(1, 7)}
    assert round(math.hypot(*game.ship().position), 6) in products


def test_a_tape_replaces_the_plot(game):
    def steps(line):
        return [step["step"] for step in game.run(f"{line} --preview")["steps"]]

    assert "plot" not in steps("go barnard")
    assert "plot" in steps("go barnard --no-tape")
    game.run("go barnard --no-tape --yes")
    game.advance(2 * DAY)
    plot = next(roll for roll in game.run("why 20")["rolls"] if roll["rule"] == "jump_plot")
    assert (plot["target"], plot["modifiers"]["equipment"]) == (8, 2)
    assert game.journal(kind="tape") == []


def test_any_unrefined_fuel_in_the_burn_is_minus_two(game):
    game.set_ship(refined=game.ship().refined - 1000)
    game.run("fuel buy unrefined")
    cautions = game.run("go barnard --supply raw --yes")["cautions"]
    assert "unrefined_fuel" in [caution["code"] for caution in cautions]
    game.advance(9 * DAY)
    assert game.run("why 1")["rolls"][0]["modifiers"]["unrefined fuel"] == -2
