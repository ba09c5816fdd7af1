"""No cache may outlive a rollback that falsifies it, and the costly ones outlive any other."""

from models import database
from models.ships import Phase
from server.storage.folder import open_folder
from shell.context import ServerOptions
from shell.session.scheduler_client import SchedulerClient
from sim.charting import discoveries, known
from sim.core.cache import derived
from sim.core.facts import Refusal
from sim.core.universe import Rules, WoundRules
from sim.flight import survey
from sim.traffic import services
from sim.traffic.network import network
from sim.worlds import atlas, charts
from tests.support.game import Call
from tests.support.stranding import chart, put, settled_contact


class Undone(Refusal):
    pass


def undone(game, action):
    def attempt(universe):
        action(universe)
        raise Undone

    assert game.attempt(attempt).refusal.code == "undone"


def test_charts_and_carriers_outlive_a_rollback_of_something_else(game):
    put(game, settled_contact(game).id)
    before = chart(game), network()
    undone(game, lambda universe: (setattr(game.ship(), "name", "Lark"), database.flush()))
    assert game.ship().name != "Lark"
    assert chart(game) is before[0] and network() is before[1]


def test_an_undone_survey_leaves_no_chart_or_service(game):
    found = settled_contact(game)

    def visit(universe):
        ship = game.ship()
        ship.system_id, ship.position, ship.phase = found.id, found.position_pc, Phase.HOLDING
        survey.survey_surroundings(universe, ship)
        assert known.chart_of(1, universe.now).entries[found.id].surveyed
        assert services.departures(found.id)

    undone(game, visit)
    assert not chart(game).entries[found.id].surveyed
    assert not services.departures(found.id) and found.id not in atlas.visited_ids()


def test_an_undone_disclosure_or_loss_is_forgotten(game):
    put(game, (found := settled_contact(game)).id)

    def publish(universe):
        discoveries.publish(universe, discoveries.observation(1, found.id), found.id)
        assert known.known_public(1, universe.now) == {found.id}

    undone(game, publish)
    assert not known.known_public(1, game.now)
    line = services.departures(atlas.SOL)[0]
    undone(game, lambda u: services.lose_vessel(u, line, line.next_departure(u.now), atlas.SOL))
    assert not network().gaps


def test_a_large_chart_is_loaded_at_the_start_and_dropped_last(game, monkeypatch):
    monkeypatch.setattr(charts, "_LARGE", 1)
    monkeypatch.setattr(charts, "_MOST_HELD", 2)
    for name in ("bo", "cy"):
        game.enlist(name)
    put(game, (9.0, 6.0, -3.0))
    game.restart()
    loaded = []
    monkeypatch.setattr(charts, "systems_charted_by", lambda id: loaded.append(id) or [])
    for player in ("ada", "bo", "cy", "ada"):
        chart(game, player)
    assert loaded == [2, 3]


def test_a_snapshot_neither_fills_nor_reads_the_schedulers_caches(game):
    @derived()
    def ship_name():
        return game.ship().name

    old = game.ship().name
    assert game.on_snapshot(lambda: (ship_name(), network() is network())).answer == (old, True)
    game.run("ship rename Two")
    assert ship_name() == "Two"
    game.run("ship rename Three")
    assert game.on_snapshot(ship_name).answer == "Three"
    assert game.on_snapshot(network).answer is not network()


async def test_a_snapshot_sees_the_same_rules_as_the_scheduler(tmp_path):
    rules = Rules(house_rules=False, wounds=WoundRules.QUICK, encounters=False)
    scheduler_client = SchedulerClient(
        *open_folder(tmp_path, seed=1, rate=None, rules=rules), ServerOptions(rate=None)
    )
    try:
        assert (
            await scheduler_client.ask_on_snapshot(
                Call(caller=None, function=lambda universe: universe.rules)
            )
        ).answer == rules
    finally:
        await scheduler_client.stop()
