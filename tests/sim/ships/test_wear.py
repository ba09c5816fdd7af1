"""Rulebook: Routine upkeep, wear, and warranty."""

from fractions import Fraction

import pytest

from models.ships import Quirk, Use
from sim.core.units import DAY, MONTH, YEAR
from sim.ships import wear
from tests.sim.estate.support import NEAR, load_dice, rebuild_sol, sail

HIDDEN = Quirk("jump_engagement_fault", "jump_drive")
SHOWN = Quirk("jump_engagement_fault", "jump_drive", manifested=True)


def faults(game):
    return [row["fault"] for row in game.run("ship condition")["installations"] if row["fault"]]


@pytest.mark.parametrize(
    ("age", "use", "life"),
    [
        (YEAR, Use(jumps=39), Fraction(1, 5)),
        (YEAR, Use(jumps=50), Fraction(1, 4)),
        (YEAR, Use(jumps=50, skims=50, maneuvers=999), Fraction(1, 2)),
        (9 * YEAR, Use(), Fraction(9, 5)),
    ],
)
def test_life_is_the_further_of_five_years_and_200_transits(age, use, life):
    assert wear.life_used(age, use) == life


@pytest.mark.parametrize(
    ("life", "odds"),
    [(0, 2000), (0.1, 515), (0.19, 25), (0.2, 20), (1, 20), (1.8, 20), (1.9, 30), (2.8, 1020)],
)
def test_the_monthly_odds_in_a_million(life, odds):
    assert wear.quirk_odds(life) == odds


@pytest.mark.parametrize(("draw", "quirks"), [(20, (HIDDEN,)), (21, ())])
def test_a_quirk_attaches_unseen_at_the_monthly_boundary(game, draw, quirks):
    game.set_ship(use=Use(jumps=40))
    load_dice(game, "quirk", 1, draw)
    game.advance(MONTH)
    assert (game.ship().quirks, faults(game)) == (quirks, [])


def test_only_relevant_use_shows_a_quirk(game):
    game.set_ship(quirks=(HIDDEN, Quirk("turret_tracking_fault", "weapon_mount_1")))
    game.advance(DAY)
    assert faults(game) == []
    sail(game)
    assert faults(game) == ["jump_engagement_fault"]
    game.run("fuel buy")
    game.run("go Sol --yes")
    assert game.codes().count("quirk_shows") == 1


def test_use_is_recorded(game):
    game.advance(DAY)
    sail(game)
    away = game.now - DAY
    game.advance(DAY)
    drive = game.run("ship condition")["installations"][0]
    assert (drive["age_seconds"], drive["operating_seconds"]) == (game.now, away)
    assert (drive["jumps"], drive["skims"]) == (1, 0) and drive["maneuvers"] >= 2


@pytest.mark.parametrize(
    ("age", "use", "covered"),
    [
        (5 * YEAR - 1, Use(jumps=199), True),
        (5 * YEAR, Use(), False),
        (0, Use(jumps=200), False),
        (0, Use(skims=1), False),
    ],
)
def test_warranty_ends_at_five_years_200_transits_or_a_skim(game, age, use, covered):
    game.set_ship(built_at=-age, use=use, quirks=(SHOWN,))
    drive = game.run("ship condition")["installations"][0]
    assert drive["cure"] == ("repair" if covered else "replace Jump drive")
    assert game.envelope("repair")["ok"] == covered


@pytest.mark.parametrize(
    ("quirk", "die", "cured"),
    [(SHOWN, 4, True), (SHOWN, 5, False), (HIDDEN, 1, True), (HIDDEN, 2, False)],
)
def test_paid_upkeep_at_a_shop_may_cure_a_covered_quirk(game, monkeypatch, quirk, die, cured):
    rebuild_sol(monkeypatch, "C")
    game.set_ship(quirks=(quirk,))
    load_dice(game, "warranty", die)
    game.advance(MONTH)
    assert game.ship().quirks == (() if cured else (quirk,))
    assert ("warranty_fix" in game.codes()) == (cured and quirk.manifested)


@pytest.mark.parametrize("lacking", ["cash", "shop", "berth", "cover"])
def test_otherwise_upkeep_cures_nothing(game, monkeypatch, lacking):
    game.set_ship(quirks=(SHOWN,), use=Use(jumps=200 if lacking == "cover" else 0))
    load_dice(game, "warranty", 1)
    game.advance(MONTH - DAY)
    if lacking == "cash":
        game.set_cash(0)
    elif lacking == "shop":
        rebuild_sol(monkeypatch, "D")
    elif lacking == "berth":
        game.run(f"go {NEAR} --yes")
    game.advance(DAY)
    assert game.ship().quirks == (SHOWN,)
