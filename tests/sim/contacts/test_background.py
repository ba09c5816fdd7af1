"""Who is about, and what a captain makes of them. Rulebook: Where traffic exists."""

from collections import Counter

import pytest

from models.encounters import VesselRole
from models.flight import Station, StationSide
from shell.commands.combat import contacts
from sim.contacts import background
from sim.core.units import DAY, HOUR
from sim.encounters import scan
from sim.flight.stations import ARRIVAL, DEPARTURE, PORT
from sim.traffic import services
from tests.sim.encounters.support import fix_streams, populate, vessel
from tests.sim.flight_plans.support import NEAR, fly_until, load
from tests.sim.trade.support import system_id
from tests.support import fighting
from tests.support.stranding import put, settled_contact


def over_days(game, find, days):
    """What `find(universe)` gives at noon of each, with no event run."""

    def look(universe):
        found, today = [], universe.now
        for day in days:
            universe.now = day * DAY + DAY // 2
            found.append(find(universe))
        universe.now = today
        return found

    return game.do(look)


def test_local_traffic_is_55_30_and_15_percent_at_ports_loci_and_bodies(game):
    sol = game.ship().system_id
    days = over_days(game, lambda universe: background.local(universe, sol), range(0, 800, 8))
    places = {PORT: "port", ARRIVAL: "loci", DEPARTURE: "loci"}
    counts = Counter(places.get(vessel.station, "bodies") for day in days for vessel in day)
    shares = {place: 100 * count / counts.total() for place, count in counts.items()}
    assert shares == pytest.approx({"port": 55, "loci": 30, "bodies": 15}, abs=3)


def test_a_scheduled_vessel_is_seen_for_an_hour_each_side_of_its_edge(game):
    sol = game.ship().system_id
    line = next(iter(services.departures(sol)))
    edge, seen = line.next_departure(2 * HOUR), []
    for time in (edge - HOUR - 1, edge - HOUR, edge + HOUR, edge + HOUR + 1):
        game.advance_to(time)
        about = game.do(lambda universe: list(background.scheduled(universe, sol)))
        seen.append([v.station for v in about if v.sailing == (sol, line.destination_id, edge)])
    assert seen == [[], [DEPARTURE], [DEPARTURE], []]


def test_no_traffic_goes_before_the_first_visitor(game):
    frontier = settled_contact(game).id
    assert not any(
        over_days(game, lambda universe: background.local(universe, frontier), range(30))
    )
    game.advance(DAY)
    put(game, frontier)
    assert game.run("contacts")["contacts"] == []


def test_jump_space_is_empty(game):
    load(game)
    game.run(f"go {NEAR} --yes")
    fly_until(game, "jump")
    assert game.run("contacts")["contacts"] == []


@pytest.mark.parametrize(
    ("system", "post", "calling", "percent"),
    [
        (NEAR, ARRIVAL, VesselRole.POLICE, 20),  # security 60
        ("Ross 248", ARRIVAL, VesselRole.PIRATE, 42),  # 40
        ("Sol", Station(body="Jupiter"), VesselRole.PIRATE, 32),  # 50
        ("Sol", ARRIVAL, None, 0),
        ("Sol", Station(body="Ganymede"), None, 0),
        ("Ross 248", PORT, None, 0),
    ],
)
def test_pickets(game, system, post, calling, percent):
    where = system_id(game, system)
    days = over_days(game, lambda universe: background.picket(universe, where, post), range(500))
    pickets = [each for each in days if each]
    assert len(pickets) / 5 == pytest.approx(percent, abs=5)
    assert all((p.calling, bool(p.declared)) == (calling, calling == "police") for p in pickets)


@pytest.mark.parametrize(
    ("faces", "class_id", "sensor_hits", "sensed", "confidence"),
    [
        ([6, 6], "bodkin", 0, "Bodkin", 80),
        ([6, 5], "bodkin", 0, "100-499 t", 75),
        ([4, 4], "bodkin", 0, "100-499 t", 45),
        ([4, 3], "bodkin", 0, None, 25),
        ([6, 6], "bodkin", 1, "100-499 t", 65),
        ([6, 6], "skua", 0, "under 100 t", 75),
    ],
)
def test_a_claim_is_shown_apart_from_what_is_sensed(
    game, faces, class_id, sensor_hits, sensed, confidence
):
    """The trader's electronics are at DM -2."""
    game.set_rules(house_rules=False)
    fighting.put_at(game)
    game.set_ship(hits={"sensors": 1} if sensor_hits else {})
    fix_streams(game, sensors=faces)
    fighting.challenge(game, contact=fighting.stranger(game, class_id=class_id, declared="Dulse"))
    row = game.run("encounter")["contact"]
    assert (row["declared_class"], row["sensed_class"]) == ("Dulse", sensed)
    assert row["confidence_percent"] == confidence
    assert (row["outlook_percent"] is None) == (sensed is None)


def test_under_house_rules_the_best_electronics_skill_is_added(game):
    game.teach("captain", electronics=4)
    fighting.put_at(game)
    fix_streams(game, sensors=[4])
    fighting.challenge(game)
    assert game.run("encounter")["contact"]["confidence_percent"] == 80


def test_looking_again_rolls_nothing_new(game):
    first = game.run("contacts --all")
    game.restart()
    assert game.run("contacts --all") == first
    assert any(row["in_range"] for row in first["contacts"])


def players_seen(game):
    return [row for row in game.run("contacts --all")["contacts"] if row["flag"] == "captain"]


def test_a_crowd_of_players_does_not_hide_the_traffic(game, monkeypatch):
    monkeypatch.setattr(contacts, "PAGE", 2)
    populate(monkeypatch, vessel(VesselRole.PIRATE), vessel(code="SECOND"))
    for player in ("bob", "cy"):
        game.enlist(player)
        fighting.put_at(game, player=player)
    listed = game.run("contacts")
    assert ([row["flag"] for row in listed["contacts"]], listed["more"]) == (
        [None, "captain"],
        True,
    )


def test_a_player_is_seen_at_the_port_and_its_loci_but_not_far_off(game):
    game.enlist("bob")
    assert [row["state"] for row in players_seen(game)] == ["berthed"]
    fighting.put_at(game, DEPARTURE, "bob")
    assert [(row["in_range"], row["sensed_class"]) for row in players_seen(game)] == [(False, None)]
    fighting.put_at(game, DEPARTURE)
    assert [row["in_range"] for row in players_seen(game)] == [True]
    for km, seen in ((0.9 * scan.SOLUTION_KM, 1), (1.1 * scan.SOLUTION_KM, 0)):
        fighting.put_at(game, Station(StationSide.PRIVATE, offset_km=(km, 0, 0)), "bob")
        assert len(players_seen(game)) == seen
    put(game, NEAR, "bob")
    assert players_seen(game) == []
