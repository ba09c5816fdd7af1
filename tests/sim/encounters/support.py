"""What the tests of encounters share. In the universe of seed 1, Sol has Law 5."""

from models.encounters import Calling, Contact, Meeting
from models.ships import FlightPlan, Peril
from sim.encounters import checkpoints, interception, scan
from sim.voyage.chase_steps import open_space
from sim.voyage.reckoning import Reckoning
from tests.support.fighting import put_at
from tests.support.game import acknowledging

WON, LOST_NARROWLY, LOST_BADLY = [1, 1, 6, 6], [3, 3, 1, 1], [6, 6, 1, 1]
"""A hostile turn's dice, the opponent's first. At Pilot 2 a flight is lost by 2, and by 8."""
_CALLINGS = {
    Meeting.HOSTILE: Calling.PIRATE,
    Meeting.INSPECTION: Calling.POLICE,
    Meeting.TRAFFIC_CONTROL: Calling.POLICE,
    Meeting.MILITARY: Calling.NAVY,
}


def file(game, line, player="ada"):
    preview = game.envelope(f"{line} --preview", player)
    assert preview["ok"], preview
    return game.run(f"{line} --yes{acknowledging(preview)}", player)


def plan_of(game, player="ada"):
    return FlightPlan.get_by_id(game.ship(player).id)


def script(monkeypatch, game, meeting, at=0, class_id="bodkin"):
    """Have ada meet this at her checkpoint of that number, and nothing at any other."""
    passed = []

    def candidate(universe, ship, beside, wrong_lane):
        passed.append(wrong_lane)
        if len(passed) != at + 1:
            return None
        calling, post = _CALLINGS.get(meeting, Calling.MERCHANT), scan.traffic.post_of(ship.station)
        facts = {"calling": calling, "class_id": class_id, "station": post}
        return meeting, Contact(code="GANNET", name="Red Gannet", **facts)

    game.encounters = game.universe.encounters = True
    monkeypatch.setattr(checkpoints, "_picket", lambda *_: None)
    monkeypatch.setattr(checkpoints, "_candidate", candidate)
    return passed


def fly_to_peril(game, player="ada"):
    while game.ship(player).peril is Peril.NONE and (due := plan_of(game, player).due):
        game.advance_to(due)


def set_upon(game, purpose, by="bob", prey="ada"):
    """From alongside, wherever the prey is."""
    ship = game.ship(prey)
    station = ship.station
    if plan_of(game, prey).trajectory:
        station = game.do(lambda u: open_space(ship, Reckoning(ship, u.now).motion.position, u.now))
    put_at(game, station, by)

    def close(universe):
        terms = game.ship(by), scan.contact_of(universe, game.ship(prey)), purpose
        interception.check_within_reach(universe, *terms)
        interception.engage(universe, *terms)

    game.do(close)


def told(game, player="ada"):
    own = game.ship(player).captain_id
    return [notice.report.code for notice in game.notices if notice.player_id == own]
