"""Founding polities with no BBS behind them."""

from models.players import player_named
from sim.core.units import WEEK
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


def fly_plan(game, player):
    """Let a long plan run, and return the code of the hold that stops it, or None if it ends."""
    weeks_held = 0
    while (plan := game.run("plan", player))["arrives_at"] or plan["hold"]:
        weeks_held = weeks_held + 1 if plan["hold"] else 0
        # These two holds end by themselves, after sleep or a naval payday.
        lifts = plan["hold"] and plan["hold"]["code"] in ("exhausted", "insufficient_funds")
        if weeks_held > (14 if lifts else 0):
            return plan["hold"]["code"]
        game.advance(WEEK)
    return None
