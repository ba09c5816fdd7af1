"""Rulebook: Systems and charts; Where traffic exists. Figures: the universe's README."""

import math
import re
from itertools import permutations

import numpy as np
import pytest
from scipy.spatial import Delaunay

from models.worlds import System
from shell.session.requests import Suggest
from sim.core.cache import forget_derived
from sim.core.units import DAY, WEEK
from sim.trade.offers import open_offers
from sim.traffic import carriage
from sim.traffic.services import departures
from sim.worlds import atlas, charts, frontier
from sim.worlds.catalogue import CATALOGUE
from sim.worlds.names import system_names
from tests.support.game import caller
from tests.support.rows import tuples_of
from tests.support.stranding import chart, put, settled_contact

STARS = np.array([star.position_pc for star in CATALOGUE])
FAR = (20.0, 15.0, -9.0)


def resolve(game, centre, radius=6, **options):
    game.do(lambda universe: frontier.resolve(universe.secret, [centre], radius, **options))


def stored(*fields):
    return tuples_of(System.select(*fields).where(System.id > len(CATALOGUE)))


def positions():
    return np.array(stored(System.x_pc, System.y_pc, System.z_pc))


def test_density_falls_off_from_the_axis_and_the_plane():
    def layers(h):
        return 0.94 * math.exp(-h / 300) + 0.06 * math.exp(-h / 900)

    points = np.array([(0, 0, 0), (2200, 0, 0), (0, 0, 279.2), (0, 0, -20.8)])
    scales = [1, math.e, layers(300) / layers(20.8), 1 / layers(20.8)]
    assert frontier.density(points) == pytest.approx([0.0906 * scale for scale in scales])


def test_counts_are_poisson_at_that_density(new_game):
    resolve(new_game(), (0, 60, 0), 30)
    # Cubes of 3 pc do not line up with the generator's blocks.
    edges = np.arange(-16.5, 17, 3)
    counts, _ = np.histogramdd(positions() - (0, 60, 0), [edges] * 3)
    mean = 0.0906 * 27
    assert counts.mean() == pytest.approx(mean, abs=4 * math.sqrt(mean / counts.size))
    assert counts.var() / counts.mean() == pytest.approx(1, abs=0.15)
    assert (counts == 0).mean() == pytest.approx(math.exp(-mean), abs=0.03)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_hull_gains_no_star_and_the_shell_is_public_but_unvisited(new_game, seed):
    game = new_game(seed)
    shell = len(positions())
    resolve(game, (0, 0, 0), 16)
    found, rows = positions(), stored(System.published_at, System.visited_at)
    assert (Delaunay(STARS).find_simplex(found) < 0).all()
    nearest = np.linalg.norm(found[:, None] - STARS, axis=2).min(axis=1)
    assert [published is not None for published, _ in rows] == (nearest <= 6).tolist()
    assert all(visited is None for _, visited in rows)
    assert (nearest[shell:] > 6).all() and shell > 200


def test_space_is_the_same_whatever_the_order_of_arrivals(new_game):
    universes = []
    for order in permutations([FAR, (23.1, 15.2, -9.9), (9.0, 6.0, -3.0)]):
        game = new_game()
        for centre in (*order, order[0], (21.0, 15.0, -9.3)):
            resolve(game, centre)
        universes.append(sorted(stored(System.x_pc, System.seed, System.population, System.law)))
    assert all(each == universes[0] for each in universes)
    assert len({row[:2] for row in universes[0]}) == len(universes[0])


def test_resolved_space_gains_no_star_even_if_the_dice_change(new_game):
    game = new_game()
    resolve(game, FAR)
    before = len(positions())
    game.do(lambda _: frontier.resolve(b"other", [(21.0, 15.0, -9.0), FAR]))
    assert (np.linalg.norm(positions()[before:] - FAR, axis=1) > 6).all()
    resolve(game, FAR, 2)  # nothing at all is new


def test_settlement_thins_from_twice_the_extent_to_nothing_at_three_times(new_game):
    game = new_game()
    shell = len(positions())
    resolve(game, (0, 0, 0), 40, extent_pc=12)
    parsecs = np.linalg.norm(positions(), axis=1)[shell:]
    inhabited = np.array(stored(System.population))[shell:, 0] > 0
    for low, high, share in ((0, 24, 1), (26, 28, 0.75), (29, 31, 0.5), (32, 34, 0.25)):
        band = inhabited[(low < parsecs) & (parsecs <= high)]
        assert band.mean() == pytest.approx(0.932 * share, abs=0.04)
    assert not inhabited[parsecs >= 36].any()
    assert frontier.SETTLED_EXTENT_PC == 5.7


def test_names_are_unique_and_pronounceable():
    ids = np.concatenate([np.arange(44, 100_000), 2**22 + np.arange(44, 1000)])
    names = system_names(7, ids)
    assert len(set(names) | {star.name for star in CATALOGUE}) == len(ids) + 43
    syllables = re.compile(r"([^aeiou]{1,2}[aeiou]){3}[^aeiou]{0,2}( 2)?")
    assert all(syllables.fullmatch(name.lower()) for name in names)


def test_an_arrival_surveys_the_system_and_charts_six_parsecs(game):
    before = set(chart(game).entries)
    put(game, FAR)
    around = set(atlas.within(FAR, 6))
    assert set(chart(game).entries) == before | around
    assert not any(chart(game).entries[each].surveyed for each in around)
    assert charts.is_surveyed_space(1, (25.9, 15, -9))
    assert not charts.is_surveyed_space(1, (26.1, 15, -9))
    put(game, min(around))
    game.restart()
    assert game.run("system")["summary"]["uwp"] == atlas.system(min(around)).profile.uwp


def test_traffic_opens_only_after_a_visit_and_the_past_stands(game):
    contact = settled_contact(game)
    ports = [port for port, _ in atlas.near(contact.position_pc, 4)]

    def boards():
        return game.do(lambda universe: [open_offers(universe, port) for port in ports])

    game.advance(3 * DAY)
    before, mail = boards(), [carriage.horizon(((port, game.now),), 0) for port in ports]
    assert departures(contact.id) == []
    assert all(line.destination_id != contact.id for port in ports for line in departures(port))
    put(game, contact.id)
    assert (boards(), [carriage.horizon(((port, game.now),), 0) for port in ports]) == (
        before,
        mail,
    )
    assert min(line.first for line in departures(contact.id)) >= 3 * DAY + WEEK
    game.run("layup" if atlas.port(contact.id).has_berth else "status")
    game.advance(4 * WEEK - DAY)
    assert all(offer.destination_id != contact.id for board in boards() for offer in board)


def everything_seen(game, name, position, player="ada"):
    lines = ["systems --all", "map --range 60", "services", "work --all", "rescue", "lodes"]
    lines += [f"{command} {name}" for command in ("system", "orbits", "map", "route")]
    lines += [f"system {name[:4]}", f"system {name}x", f"plan add {name} --preview"]
    lines += [f"take {name} --preview", f"go {name} --preview", f"go {name} --at II --preview"]
    lines += [f"plan import {name} +fuel --preview", f"go {position} --preview"]
    seen = {line: (game.envelope(line, player), game.screen(line, player)) for line in lines}
    return seen | {"completion": game.ask(Suggest(caller(player), "go", "destination")).answer}


def test_one_captains_chart_shows_to_no_other(game):
    game.enlist("bo")
    game.advance(DAY)
    secret = game.do(lambda u: frontier.resolve(u.secret, [FAR]) or atlas.within(FAR, 6)[0])
    name, shared = atlas.system(secret).name, settled_contact(game)
    asked = [(name, "20,15,-9"), (shared.name, "1,1,1")]
    before = [everything_seen(game, *each) for each in asked]
    for place in (FAR, secret, shared.id):
        put(game, place, "bo")
    assert game.run(f"system {name}", "bo") and game.run(f"system {shared.name}", "bo")
    for each, seen in zip(asked, before, strict=True):
        assert [k for k, now in everything_seen(game, *each).items() if now != seen[k]] == []
    assert game.refused(f"system {name}")["code"] == "unknown_name"


def test_a_service_to_an_uncharted_system_is_not_listed(game):
    game.enlist("bo")
    secret = settled_contact(game)
    game.do(lambda _: setattr(System.get_by_id(secret.id), "published_at", None))
    forget_derived()
    put(game, secret.id, "bo")
    put(game, departures(secret.id)[0].destination_id)
    game.advance(40 * DAY)
    assert secret.name not in str([game.run("services"), game.run("work --all")])


def test_a_contacts_profile_shows_nowhere_before_a_visit(game):
    contact = settled_contact(game)
    before = everything_seen(game, contact.name, "1,1,1")

    def swap(_):
        row = System.get_by_id(contact.id)
        row.seed, row.starport = row.seed // 2, "A" if row.starport != "A" else "X"
        row.population, row.size, row.tech_level = 10, 1 + (row.size == 1), 15
        forget_derived()

    game.do(swap)
    assert everything_seen(game, contact.name, "1,1,1") == before
    assert before[f"go {contact.name} --preview"][0]["ok"]
