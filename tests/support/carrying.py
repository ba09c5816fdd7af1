"""Simulated Jumps of any length and duration, which move the ship and its mail and nothing else."""

from models.ships import Phase
from sim.core.units import DAY
from sim.flight import survey
from sim.mail import mailbags, post
from sim.ships import berth
from sim.worlds import atlas


def system_id(name):
    return next(id for id in atlas.visited_ids() if atlas.system(id).name == name)


def depart(game, player="ada", bound_for=None):
    def jump(universe):
        ship = game.ship(player)
        mailbags.take(universe, ship, bound_for)
        post.leave_beacon(universe, ship.captain_id)
        ship.phase, ship.system_id = Phase.JUMP, None

    game.do(jump)


def emerge(game, where, player="ada"):
    """End a Jump at `where`, which is a system's id or a position in empty space."""

    def land(universe):
        ship, in_space = game.ship(player), isinstance(where, tuple)
        ship.system_id = None if in_space else where
        ship.position = where if in_space else atlas.system(where).position_pc
        survey.survey_surroundings(universe, ship)
        if in_space:
            return berth.set_phase(universe, ship, Phase.HOLDING)
        mailbags.hand_over(universe, ship)
        post.collect(universe, ship.captain_id)
        return berth.dock(universe, ship)

    game.do(land)
    game.turn()  # other captains' letters are handed over as events of the same second


def jump(game, where, player="ada", seconds=6 * DAY):
    """Jump to `where` in this many seconds. The default is quicker than any scheduled carrier."""
    depart(game, player, None if isinstance(where, tuple) else where)
    game.advance(seconds)
    emerge(game, where, player)


def times_of(game, code, player="ada"):
    """Return the time of each notice with this code that a player has had."""
    id = game.ship(player).captain_id
    return [n.time for n in game.notices if (n.report.code, n.player_id) == (code, id)]
