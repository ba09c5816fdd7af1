"""Two contacts that differ only in what the sensors have missed must look alike.

Rulebook: Where traffic exists; Hidden information.
"""

import json

import pytest

from models.encounters import Meeting, VesselRole
from shell.screen.figures import Calendar
from shell.session.requests import GetPromptState, Suggest
from sim.encounters import scan
from sim.flight.stations import ARRIVAL, DEPARTURE
from sim.ships.catalogue import all_ships
from tests.shell import stage
from tests.sim.encounters.support import fix_streams, fly_to_peril, populate, vessel
from tests.support import fighting
from tests.support.game import caller

AT_LARGE = (
    "contacts",
    "contacts --csv",
    "traffic",
    "wanted",
    "status",
    "watch --preview",
    *(f"intercept GANNET --to {to} --preview" for to in ("hail", "arrest", "demand", "attack")),
)
FACING = (
    "encounter",
    "contacts",
    "status",
    "rescue",
    "respond fight --preview",
    "digest",
    "events",
    "why",
)
FAINT, APPROXIMATE = [1], [4]
"""Sensor dice. The second makes 7, and neither depends on a size DM here."""


def seen(game, lines):
    replies = [game.reply(line) for line in lines]
    shown = [(json.loads(each.envelope(Calendar())), stage.screen(each)) for each in replies]
    assert all(envelope.get("error", {}).get("code") != "internal" for envelope, _ in shown)
    requests = Suggest(caller("ada"), "intercept", "vessel", ""), GetPromptState(caller("ada"))
    return [*shown, *(game.ask(each).answer for each in requests)]


def view_of(game, monkeypatch, saved, contact, faces, meeting):
    game.restore(saved)
    populate(monkeypatch, contact)
    fix_streams(game, sensors=faces)
    found = seen(game, AT_LARGE)
    if contact.station == DEPARTURE:
        fighting.challenge(game, meeting, contact)
        found += seen(game, FACING)
    return found


@pytest.mark.parametrize("declared", ["Dulse", ""])
@pytest.mark.parametrize(
    ("station", "faces", "meeting", "alike"),
    [
        (ARRIVAL, [6], None, True),
        (DEPARTURE, FAINT, Meeting.ROUTINE, True),
        (DEPARTURE, APPROXIMATE, Meeting.DERELICT, True),
        (DEPARTURE, APPROXIMATE, Meeting.HOSTILE, True),
        (DEPARTURE, [6], Meeting.ROUTINE, False),
    ],
)
def test_a_pirate_looks_like_a_merchant_until_identified(
    game, monkeypatch, declared, station, faces, meeting, alike
):
    fighting.put_at(game)
    saved, claims = game.saved(), {"station": station, "declared": declared}
    merchant = vessel(VesselRole.MERCHANT, "dulse", **claims)
    pirate = vessel(VesselRole.PIRATE, "ricasso", skill=2, runner=True, **claims)
    views = [
        view_of(game, monkeypatch, saved, contact=each, faces=faces, meeting=meeting)
        for each in (merchant, pirate)
    ]
    assert (views[0] == views[1]) == alike
    assert ("Ricasso" in str(views[1])) != alike


def test_nothing_shows_of_what_another_player_has_aboard(game, monkeypatch):
    populate(monkeypatch)
    game.enlist("bob")
    for player in ("ada", "bob"):
        fighting.put_at(game, player=player)
    # Its position is no secret, so it must not follow from its thrust.
    game.set_ship("bob", station=scan.place_of(game.ship("bob"), game.now))
    name, saved, views = game.run("ship rename GANNET", "bob")["ship_name"], game.saved(), []
    for armed in (False, True):
        game.restore(saved)
        if armed:
            game.become("ricasso", "bob")
            game.set_ship("bob", hits={"hull": 2})
            game.set_cash(10**7, "bob")
            game.run("orders set hostile --fight always", "bob")
        fix_streams(game, sensors=APPROXIMATE)
        views.append(seen(game, AT_LARGE))
        game.run(f"intercept {name} --yes")
        fly_to_peril(game)
        views[-1] += seen(game, FACING)
    assert views[0] == views[1]


def test_a_stealth_coating_takes_four_from_the_sensor_total(game):
    """The two hulls have the same size DM."""
    fix_streams(game, sensors=[6])
    coated = next(each.id for each in all_ships() if "stealth" in each.design.hull_options)
    plain, stealthy = (
        scan.sensed_by(game.universe, game.ship(), vessel(class_id=each))
        for each in ("bodkin", coated)
    )
    assert stealthy == plain - 4
