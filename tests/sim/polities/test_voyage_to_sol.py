"""Every capital has a Jump-2 route to Sol. Rulebook: Systems and charts."""

import pytest

from models.polities import Polity
from sim.charting import depots
from sim.flight_plans import long_voyages
from sim.worlds import atlas
from tests.shell import stage
from tests.support import polities
from tests.support.carrying import jump
from tests.support.stranding import put

_saved = {}


@pytest.fixture
def game(new_game):
    """Seed 7's first polity, whose route has a stop with no fuel at all."""
    game = new_game(seed=7)
    if not _saved:
        polities.found(game, "Marches")
        _saved["game"] = game.saved()
    game.restore(_saved["game"])
    return game


def depot():
    (system_id,) = depots.capitals_by_depot().keys() & Polity.get_by_id(1).route
    return atlas.system(system_id)


@pytest.mark.parametrize("career", ["trader", "privateer", "navy"])
def test_each_starter_can_plan_the_voyage(game, career):
    polities.enlist(game, 1, "bo", f"--career {career}")
    preview = game.run("go Sol --preview", "bo")
    assert preview["destination"] == "Sol"
    assert any(depot().name in item["text"] for item in preview["items"])


def test_a_depot_serves_those_who_have_the_politys_charts(game):
    game.enlist()
    polities.enlist(game, 1, "bo")
    put(game, depot().id)
    assert not game.run("system")["has_depot"]
    assert game.refused("fuel buy --yes")["code"] == "fuel_not_sold"

    jump(game, depot().id, "bo", seconds=1)  # This takes the capital's news along.
    put(game, depot().id, "bo")
    dossier = game.run("system", "bo")
    assert dossier["has_depot"] and not dossier["port"]["unrefined_fuel"]
    stage.check_fits(game.reply("system", "bo"))
    game.set_ship("bo", refined=0)
    assert game.run("fuel buy unrefined 10 --yes", "bo")["price_credits"] == 1000


def test_a_naval_ship_waits_for_its_credit_and_flies_on(new_game):
    game = new_game(seed=3)
    polities.enlist(game, polities.found(game, "Marches", chaos_order=0), "bo", "--career navy")
    assert "waits_for_payday" in [c["code"] for c in game.run("go Sol --yes", "bo")["cautions"]]
    assert polities.fly_plan(game, "bo") is None
    assert game.run("status", "bo")["system"] == "Sol" and "plan_held" in game.codes()


def test_a_route_too_long_for_one_plan_stops_at_a_port_with_fuel(game, monkeypatch):
    monkeypatch.setattr(long_voyages, "MOST_ITEMS", 6)
    polities.enlist(game, 1, "bo")
    preview = game.run("go Sol --preview", "bo")
    assert len(preview["items"]) <= 6 and preview["cautions"][0]["code"] == "stops_short"
    assert game.run(f"system {preview['destination']}", "bo")["summary"]["fuel"].endswith("refined")
