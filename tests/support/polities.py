"""Founding polities with no BBS behind them."""

from models.players import player_named
from sim.polities import founding


def find_site(game, league_id=None):
    searched = game.on_snapshot(founding.search_for(game.universe, league_id))
    assert searched.refusal is None, searched.refusal
    return searched.answer


def found_on(game, site, name, league_id=None, **orientations):
    """Found a polity on this site, and return its id."""

    def found(universe):
        terms = founding.draw_up(
            universe, site, name, board=f"{name} BBS", league_id=league_id, **orientations
        )
        return founding.found(universe, terms).id

    return game.do(found)


def found(game, name, league_id=None, **orientations):
    return found_on(game, find_site(game, league_id), name, league_id, **orientations)


def enlist(game, polity_id, player, options=""):
    """Register a player with this home polity, as its BBS would, and create their captain."""
    game.run("register", player)
    game.do(lambda _: setattr(player_named(player), "home_polity_id", polity_id))
    return game.run(f"captain create --yes {options}", player)
