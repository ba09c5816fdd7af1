"""Contact needs real position. Rulebook: Interception and response; Jump range and fuel."""

import math

import pytest

from models.encounters import VesselRole
from models.flight import StationSide
from models.ships import Peril
from sim.contacts import background
from sim.core.units import DAY, HOUR
from sim.encounters import scan
from sim.flight.stations import ARRIVAL, DEPARTURE
from tests.sim.encounters.support import (
    file,
    fly_to_peril,
    plan_of,
    populate,
    told,
    vessel,
)
from tests.sim.flight_plans.support import NEAR, fly_until, load
from tests.support import fighting
from tests.support.stranding import put

DISTANT_KM = 50_000
INACCURATE = [1]


def km_apart(game):
    return scan.km_apart(game.ship(), game.ship("bob"), game.now)


def jump_to_sol(game, options, **dice):
    """Leave ada two days from emerging."""
    put(game, NEAR)
    load(game, **dice)
    file(game, f"go Sol {options}")
    fly_until(game, "jump")
    game.advance_to(plan_of(game).due - 2 * DAY)


@pytest.mark.parametrize("options", ["", "--at Neptune"])
def test_an_emergence_is_not_alongside_a_watch_at_the_arrival_locus(rivals, options):
    game = rivals
    jump_to_sol(game, options)
    file(game, "watch arrival --for 3d --to attack", "bob")
    game.advance_to(plan_of(game).due + HOUR)
    assert game.ship().peril is Peril.NONE and km_apart(game) > DISTANT_KM


@pytest.mark.parametrize(
    ("options", "faces", "challenged"),
    [
        ("", [6], True),
        ("--emerge private", [6], False),
        ("--emerge private", INACCURATE, False),
        ("", INACCURATE, False),
        ("--at Neptune", [6], False),
    ],
)
def test_a_picket_meets_only_a_ship_that_emerges_near_it(
    game, monkeypatch, options, faces, challenged
):
    populate(monkeypatch)
    jump_to_sol(game, options, jump=faces, jump_initiation=[5])
    customs = vessel(VesselRole.POLICE, "wicket", ARRIVAL)
    monkeypatch.setattr(background, "picket", lambda _, __, at: customs if at == ARRIVAL else None)
    game.set_rules(encounters=True)
    game.advance_to(plan_of(game).due)
    assert ("emerged_off_course" in told(game)) == (faces == INACCURATE)
    assert ("passed" in told(game)) == challenged


@pytest.mark.parametrize("line", ["intercept Hare", "watch departure"])
def test_a_ship_at_the_same_locus_must_be_flown_to(rivals, line):
    """Each locus is half a day out at the ship's own thrust. Bob flies the gap at 4 G."""
    game = rivals
    for player in ("ada", "bob"):
        file(game, "go departure", player)
    game.advance(DAY)
    began, km = game.now, km_apart(game)
    file(game, f"{line} --to attack", "bob")
    fly_to_peril(game, "bob")
    assert game.now - began == pytest.approx(2 * math.sqrt(1000 * km / (4 * 9.81)), rel=0.02)
    assert game.ship().peril is Peril.COMBAT and km_apart(game) < 1 < DISTANT_KM < km


def test_a_watch_flies_back_when_its_target_turns_away(rivals):
    game = rivals
    fighting.put_at(game, DEPARTURE, "bob")
    file(game, "go departure")
    file(game, "watch departure --for 3d --to demand", "bob")
    game.advance(2 * HOUR)
    assert game.ship("bob").station.side is StationSide.PRIVATE and game.faults() == []
    file(game, "go port")
    game.advance(2 * DAY)
    assert (game.ship("bob").station, game.ship().peril) == (DEPARTURE, Peril.NONE)


def test_a_watch_too_short_for_the_flight_stays_where_it_is(rivals):
    game = rivals
    for player in ("ada", "bob"):
        file(game, "go departure", player)
    game.advance(DAY)
    file(game, "watch --for 2h --to attack", "bob")
    game.advance(DAY)
    assert "intercept_failed" in told(game, "bob") and game.ship("bob").station == DEPARTURE
