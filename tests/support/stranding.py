"""Putting a ship where a voyage could have left it, without flying there."""

from models.flight import Station
from models.people import PersonPlace, ServiceTerms, people_aboard
from models.ships import Phase
from sim.charting import known
from sim.crew import shore
from sim.flight import survey
from sim.people import health
from sim.ships import berth, consumption
from sim.worlds import atlas


def chart(game, player="ada"):
    return game.do(lambda universe: known.chart_of(game.ship(player).captain_id, universe.now))


def settled_contact(game, near=(0, 0, 0), player="ada"):
    """Return the nearest inhabited, unvisited system that is within Jump-2 of a visited one."""

    def suits(entry):
        fresh = entry.id not in atlas.visited_ids() and atlas.near(entry.position_pc, 2)
        return fresh and atlas.system(entry.id).profile.population

    return next(filter(suits, chart(game, player).nearest_first(near)))


def put(game, where, player="ada", docked=True, station=None):
    """Move the ship at once to `where`: a system's name or id, or a position in empty space."""
    if isinstance(where, str):
        where = chart(game, player).by_name[where].id

    def move(universe):
        ship, in_space = game.ship(player), isinstance(where, tuple)
        ship.system_id, ship.station = None if in_space else where, station or Station()
        ship.position = where if in_space else atlas.system(where).position_pc
        survey.survey_surroundings(universe, ship)
        if docked and not in_space and station is None:
            berth.dock(universe, ship)
        else:
            berth.set_phase(universe, ship, Phase.HOLDING)

    game.do(move)


def stock(game, player="ada", **stores):
    """Set the ship's stores, such as fuel and provisions, by field name."""

    def change(universe):
        ship = game.ship(player)
        consumption.settle(ship, universe.now)
        for field in stores.items():
            setattr(ship, *field)
        consumption.recount_aboard(universe, ship)

    game.do(change)


def lose_people(game, doomed, fate):
    """Make everyone aboard for whom `doomed` is true "dead", "gone" or "unconscious"."""

    def change(universe):
        for person in filter(doomed, people_aboard(game.ship().id)):
            if fate == "gone" and person.terms is not ServiceTerms.CAPTAIN:
                shore.discharge(universe, person)
            while fate == "dead" and person.place is PersonPlace.ABOARD:
                health.injure(universe, person, 99)
            while fate == "unconscious" and health.is_conscious(person):
                health.injure(universe, person, 1)
        consumption.recount_aboard(universe, game.ship())

    game.do(change)
