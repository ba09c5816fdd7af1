"""Rulebook: Where traffic exists. Figures: the universe's README."""

from collections import Counter

import pytest

from sim.contacts import background
from sim.core.units import DAY, HOUR
from sim.flight.stations import PORT
from sim.traffic import carriage, services
from sim.traffic.lanes import daily_departures
from sim.worlds import atlas
from tests.support.carrying import system_id
from tests.support.stranding import put, settled_contact


def all_lines():
    return [line for id in atlas.visited_ids() for line in services.departures(id)]


def test_every_link_is_served_and_the_island_once_a_month(game):
    def parsecs(line):
        ends = (atlas.system(id).position_pc for id in (line.origin_id, line.destination_id))
        return atlas.distance_pc(*ends)

    long = [line for line in all_lines() if parsecs(line) > 2]
    assert len(all_lines()) - len(long) == 2 * 90
    assert [(round(parsecs(line), 3), line.period) for line in long] == [(2.858, 30 * DAY)] * 2
    assert len(list(carriage.spread(atlas.SOL, 0))) == 43


def test_volume_follows_the_worlds(game):
    assert daily_departures(atlas.system(atlas.SOL).profile) == 34.5
    wanted = sum(daily_departures(atlas.system(id).profile) for id in atlas.visited_ids())
    # A through voyage departs again at each stop, and few are of more than two hops.
    assert wanted <= sum(DAY / line.period for line in all_lines()) <= 2 * wanted


def test_a_vessel_is_in_sight_for_an_hour_either_side_of_its_edge(game):
    sailing = game.run("services")["sailings"][-1]
    edge, seen = sailing["departs_at"], []
    for time in (edge - HOUR - 1, edge - HOUR, edge + HOUR, edge + HOUR + 1):
        game.advance_to(time)
        vessels = game.run("traffic")["vessels"]
        seen.append((sailing["vessel"], edge) in [(v["vessel"], v["edge_at"]) for v in vessels])
    assert seen == [False, True, True, False]


def test_local_traffic_is_55_30_and_15_percent_at_ports_loci_and_other_bodies(game):
    places = Counter()
    for time in range(0, 3000 * DAY, 7 * DAY):
        game.universe.now = time
        stations = (each.station for each in background.local(game.universe, atlas.SOL))
        places.update(
            "other body" if s.body else "port" if s == PORT else "locus" for s in stations
        )
    shares = [places[place] / places.total() for place in ("port", "locus", "other body")]
    assert shares == pytest.approx([0.55, 0.30, 0.15], abs=0.03)


def test_a_new_service_is_posted_next_door_only_when_it_opens(game):
    game.enlist("bo")
    found = settled_contact(game)
    put(game, atlas.near(found.position_pc, 2)[0][0])
    put(game, found.id, "bo")

    def posted():
        return found.name in [each["destination"] for each in game.run("services")["sailings"]]

    game.advance(7 * DAY - 1)
    assert not posted()
    game.advance(1)
    assert posted()


def test_a_loss_is_known_only_where_its_news_has_come(game):
    near = system_id("Barnard's Star")
    line = next(each for each in services.departures(atlas.SOL) if each.destination_id == near)
    before = game.run("services")
    game.do(lambda u: services.lose_vessel(u, line, line.next_departure(0), near))
    assert game.run("services") == before
