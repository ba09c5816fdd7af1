"""What the tests of encounters share. In the universe of seed 1, Sol has Law 5."""

from models.encounters import Contact, Meeting, VesselRole
from models.ships import FlightPlan, Peril
from sim.contacts import background
from sim.core.units import DAY
from sim.encounters import checkpoints, interception, scan
from sim.flight.stations import DEPARTURE
from sim.flight_plans.chase_steps import open_space
from sim.flight_plans.projection import ProjectedShip
from tests.sim.flight_plans.support import _Loaded
from tests.support import fighting
from tests.support.game import acknowledging

WON, LOST_NARROWLY, LOST_BADLY = [1, 1, 6, 6], [3, 3, 1, 1], [6, 6, 1, 1]
"""A hostile turn's dice, the opponent's first. At Pilot 2 a flight is lost by 2, and by 8."""
_CALLINGS = {
    Meeting.HOSTILE: VesselRole.PIRATE,
    Meeting.INSPECTION: VesselRole.POLICE,
    Meeting.TRAFFIC_CONTROL: VesselRole.POLICE,
    Meeting.MILITARY: VesselRole.NAVY,
}


def file(game, line, player="ada"):
    preview = game.envelope(f"{line} --preview", player)
    assert preview["ok"], preview
    return game.run(f"{line} --yes{acknowledging(preview)}", player)


def plan_of(game, player="ada"):
    return FlightPlan.get_by_id(game.ship(player).id)


def fix_streams(game, **faces):
    """As `load`, for the dice that count no attempts."""
    universe = game.universe

    def stream(purpose, *subject):
        fixed = faces.get(purpose)
        return _Loaded(fixed) if fixed else type(universe).stream(universe, purpose, *subject)

    universe.stream = stream


def populate(monkeypatch, *vessels, picket=None):
    """Make these the only background vessels anywhere."""
    monkeypatch.setattr(background, "local", lambda *_: list(vessels))
    monkeypatch.setattr(background, "scheduled", lambda *_: [])
    monkeypatch.setattr(background, "picket", lambda *_: picket)


def vessel(
    calling=VesselRole.MERCHANT, class_id="dulse", station=DEPARTURE, code="GANNET", **facts
):
    claims = {"name": "Red Gannet", "declared": "Dulse", "leaves": 100 * DAY}
    return Contact(code=code, calling=calling, class_id=class_id, station=station, **claims | facts)


def stop(game, meeting=Meeting.HOSTILE, timed=True, **facts):
    """At the departure locus, with both ships identified."""
    fighting.put_at(game)
    fix_streams(game, sensors=[6], demand=[2])
    calling = _CALLINGS.get(meeting, VesselRole.MERCHANT)
    contact = vessel(calling, **{"class_id": "bodkin"} | facts)
    fighting.challenge(game, meeting, contact, timed=timed)


def bounties(game, player="ada"):
    return sorted(each["amount_credits"] for each in game.run("warrants", player)["instruments"])


def script(monkeypatch, game, meeting, at=0, class_id="bodkin"):
    """Have ada meet this at her checkpoint of that number, and nothing at any other."""
    passed = []

    def candidate(universe, ship, beside, wrong_lane):
        passed.append(wrong_lane)
        if len(passed) != at + 1:
            return None
        calling, post = (
            _CALLINGS.get(meeting, VesselRole.MERCHANT),
            background.post_of(ship.station),
        )
        return meeting, vessel(calling, class_id, post)

    game.set_rules(encounters=True)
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
        station = game.do(
            lambda u: open_space(ship, ProjectedShip(ship, u.now).motion.position, u.now)
        )
    fighting.put_at(game, station, by)

    def close(universe):
        terms = game.ship(by), scan.contact_of(universe, game.ship(prey)), purpose
        interception.check_within_reach(universe, *terms)
        interception.engage(universe, *terms)

    game.do(close)


def told(game, player="ada"):
    own = game.ship(player).captain_id
    return [notice.report.code for notice in game.notices if notice.player_id == own]
