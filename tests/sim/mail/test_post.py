"""Rulebook: Light and carriage."""

import pytest

from models.mail import Mailbag
from sim.core.units import DAY, WEEK
from sim.legal_orders import filing
from sim.mail import knowledge, post
from sim.mail.envelopes import Party, Role
from sim.traffic import carriage, services
from sim.worlds import atlas
from tests.sim.mail.notes import Note, heard
from tests.support.carrying import depart, emerge, jump, system_id, times_of
from tests.support.stranding import put

ADA, EARTH = Party(Role.CAPTAIN, 1), Party(Role.OFFICE, atlas.SOL)
NEAR = "Barnard's Star"


@pytest.fixture
def afar(game):
    """The office of a system that is one Jump from Sol."""
    heard.clear()
    return Party(Role.OFFICE, system_id(NEAR))


def next_sailing(game):
    return next(s for s in game.run("services")["sailings"] if s["destination"] == NEAR)


def test_a_letter_acts_when_the_posted_carrier_arrives(game, afar):
    game.do(lambda universe: post.send(universe, ADA, afar, atlas.SOL, Note(1)))
    leaves = next_sailing(game)["departs_at"]
    game.advance(20 * DAY)
    assert heard == [(leaves + 7 * DAY, 1)]


def test_nothing_reaches_a_ship_in_jump(game, afar):
    game.run("go barnard --yes")
    game.advance(2 * DAY)
    game.do(lambda universe: post.send(universe, afar, ADA, afar.id, Note(1)))
    emerges = game.run("plan")["step_ends_at"]
    game.advance(10 * DAY)
    assert heard == [(emerges, 1)]


def test_a_player_brings_the_mail_first_and_is_paid_once(game, afar):
    island = Party(Role.OFFICE, system_id("Struve 2398 A"))
    put(game, NEAR)
    game.do(lambda universe: post.send(universe, afar, island, afar.id, Note(1)))
    scheduled = carriage.arrival(afar.id, island.id, 0)
    jump(game, island.id)
    game.advance(10 * WEEK)

    assert heard == [(6 * DAY, 1)] and scheduled >= 7 * DAY
    (notice,) = (n.report.facts for n in game.notices if n.report.code == "bag_was_first")
    assert [e["amount_credits"] for e in game.journal(kind="mail")] == [100 + notice["envelopes"]]


@pytest.mark.parametrize("bags", ["on", "off"])
def test_only_a_bag_gives_the_beacon_what_its_captain_knows(game, afar, bags):
    game.run(f"mail carry {bags}")
    game.advance(1)
    jump(game, afar.id)
    assert knowledge.view_of(1, game.now).has(atlas.SOL, 1)
    assert knowledge.view_at(afar.id, game.now).has(atlas.SOL, 1) is (bags == "on")
    assert len(game.journal(kind="mail")) == (bags == "on")


def test_a_bag_brought_back_to_its_own_beacon_pays_nothing(game):
    jump(game, (1.0, 0.0, 0.0))
    jump(game, atlas.SOL)
    assert game.journal(kind="mail") == [] and Mailbag.find(game.ship().id) is None


def test_a_bag_crosses_empty_space(game, afar):
    game.do(lambda universe: post.send(universe, EARTH, afar, atlas.SOL, Note(1)))
    jump(game, (1.0, 0.0, 0.0), seconds=DAY)
    jump(game, afar.id, seconds=DAY)
    assert heard == [(2 * DAY, 1)]


def test_what_a_lost_vessel_held_goes_by_the_next(game, afar):
    game.do(lambda universe: post.send(universe, EARTH, afar, atlas.SOL, Note(1)))
    sailing = next_sailing(game)
    line = next(each for each in services.departures(atlas.SOL) if each.destination_id == afar.id)
    game.advance_to(sailing["departs_at"] - 1)
    game.do(lambda u: services.lose_vessel(u, line, sailing["departs_at"], atlas.SOL))
    leaves = next_sailing(game)["departs_at"]
    game.advance(30 * DAY)
    assert leaves == sailing["departs_at"] + sailing["period_seconds"]
    assert heard == [(leaves + 7 * DAY, 1)]


def test_a_player_who_never_lands_delays_nothing(game, afar):
    game.do(lambda universe: post.send(universe, EARTH, afar, atlas.SOL, Note(1)))
    due = next_sailing(game)["arrives_at"]
    depart(game, bound_for=afar.id)
    game.advance(20 * DAY)
    assert heard == [(due, 1)] and game.journal(kind="mail") == []
    emerge(game, afar.id)
    assert heard == [(due, 1)] and len(times_of(game, "bag_was_behind")) == 1


def test_horizons_agree_with_the_quickest_carriage(game):
    checked = 0
    # The later ones start from a checkpoint, and the last from before it.
    for now in (90 * DAY, 91 * DAY, 99 * DAY, 95 * DAY):
        for place in atlas.visited_ids()[::8]:
            for origin, mark in carriage.horizon(((place, now),), 0).items():
                assert carriage.arrival(origin, place, mark) <= now
                assert carriage.arrival(origin, place, mark + 1) > now
                checked += 1
    assert checked > 100


def test_a_passing_player_brings_anothers_pay_and_warrant_first(game):
    game.enlist("bo")
    game.run("take Alpha Centauri A --yes")
    game.run("wait docked")
    there, delivered = game.ship().system_id, game.now
    game.do(
        lambda u: filing.file_warrant(
            u,
            game.ship(),
            "forgery",
            5000,
            complainant="a test",
            office_id=atlas.SOL,
        )
    )
    jump(game, there, "bo", seconds=1)
    assert times_of(game, "warrant_served") == [delivered + 1]
    jump(game, atlas.SOL, "bo", seconds=1)
    assert not game.journal(kind="task_income")
    jump(game, there, "bo", seconds=1)
    paid = game.journal(kind="task_income")
    assert paid and not game.run("tasks")["tasks"]
    game.advance(15 * DAY)  # the scheduled carriers bring their copies
    assert game.journal(kind="task_income") == paid
    assert len(times_of(game, "warrant_served")) == 1
