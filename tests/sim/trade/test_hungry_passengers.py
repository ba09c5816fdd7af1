"""Rulebook: Capacity and stores. The crew's dice are loaded, so that only passengers starve."""

import pytest

from models.trade import PassageClass, TaskKind
from sim.core.units import DAY
from sim.ships import consumption
from tests.sim.estate.support import load_dice
from tests.sim.trade.support import CODE, NEAR, craft, post


def stock(game, provisions):
    def restock(universe):
        ship = game.ship()
        consumption.settle(ship, universe.now)
        ship.provisions = provisions
        consumption.recount_aboard(universe, ship)

    game.do(restock)


@pytest.fixture
def unfed(game, monkeypatch):
    """Two passengers, a week from port, with no food."""
    post(monkeypatch, craft(game, TaskKind.PASSAGE, passage=PassageClass.MIDDLE, units=2))
    game.run(f"claim {CODE} --yes")
    for purpose in ("hunger", "jump", "jump initiation", "plot"):
        load_dice(game, purpose, 6)
    game.run(f"go {NEAR} --yes")
    stock(game, 0)
    return game


def damage(game):
    return [each.damage for each in game.ship().passenger_hunger]


def test_checks_begin_on_the_fourth_day_and_grow_harder(unfed):
    load_dice(unfed, "passenger hunger", 3)  # a 6 meets Routine, until the first DM-1
    seen = []
    for _ in range(5):
        unfed.advance(DAY)
        seen.append(damage(unfed))
    assert seen == [[0, 0]] * 4 + [[3, 3]]
    stock(unfed, 100)
    assert damage(unfed) == []


def test_a_passenger_who_starves_pays_no_fare(unfed):
    # One takes 6 a day, and has lost all 21 points on the seventh. The other rolls 12s.
    load_dice(unfed, "passenger hunger", 1, 1, 6, 6)
    unfed.advance(6 * DAY)
    assert (damage(unfed), unfed.run("status")["passengers"]) == ([18, 0], 2)
    unfed.advance(DAY)
    assert unfed.run("status")["passengers"] == 1 and "passengers_starved" in unfed.codes()
    stock(unfed, 100)
    unfed.run("wait docked")
    assert unfed.run("tasks")["tasks"][0]["earned_credits"] == 50_000
    assert unfed.run("status")["passengers"] == 0 and unfed.faults() == []
