"""Putting a ship among other vessels, into trouble, and in possession of a prize."""

from msgspec.structs import replace

from models.encounters import Cause, Contact, Meeting, VesselRole
from models.people import Captain
from models.ships import Phase, Ship
from sim.encounters import hostile, meetings, scan, spoils
from sim.flight.stations import DEPARTURE
from sim.law import warrants
from sim.ships import berth
from sim.ships.catalogue import catalogue_ship


def captain(game, player="ada"):
    return Captain.get_by_id(game.ship(player).captain_id)


def set_captain(game, player="ada", **fields):
    game.do(lambda _: [setattr(captain(game, player), *field) for field in fields.items()])


def put_at(game, station=DEPARTURE, player="ada"):
    """Put the ship at rest at a station in space, beside any ship there, with no time passing."""

    def move(universe):
        ship = game.ship(player)
        berth.set_phase(universe, ship, Phase.HOLDING)
        ship.station = station
        for other in [each for each in scan.in_space(ship) if each.is_posted(station)][:1]:
            ship.station = scan.place_for(ship, Ship.get_by_id(other.ship_id), universe.now)

    game.do(move)


def stranger(game, calling=VesselRole.PIRATE, class_id="bodkin", player="ada", **fields):
    """Return a vessel beside the ship, without adding it to the system's traffic."""
    contact = Contact(
        code=game.do(lambda universe: universe.dice("stranger", 0).code(6)),
        name="Red Gannet",
        calling=calling,
        class_id=class_id,
        declared=catalogue_ship(class_id).name,
        station=game.ship(player).station,
    )
    return replace(contact, **fields)


def challenge(game, meeting=Meeting.HOSTILE, contact=None, player="ada", timed=True):
    """Begin an encounter, by default with a pirate, and return the other vessel."""
    contact = contact or stranger(game, player=player)

    def begin(universe):
        encounter = meetings.begin(universe, game.ship(player), meeting, contact, timed=timed)
        encounter.demand_percent = hostile.demand_percent(universe, contact, game.ship(player)) or 0

    game.do(begin)
    return contact


def take_prize(game, lawful=True, hits=None, contact=None, player="ada"):
    contact = contact or stranger(game, VesselRole.MERCHANT, "samphire", player)

    def capture(universe):
        ship = game.ship(player)
        spoils.defeat(
            universe,
            ship.system_id,
            contact,
            cause=Cause.CAPTURED,
            hits=hits or {},
            captor=ship,
            lawful=lawful,
        )

    game.do(capture)
    return contact


def accuse(game, value=50_000_000, evidence=75, player="ada"):
    """File a warrant against the captain where the ship is, and return its code."""
    charge = warrants.Accusation("a test", value, evidence)
    game.do(lambda universe: warrants.accuse(universe, game.ship(player), charge))
    return game.run("warrants", player)["instruments"][-1]["id"]
