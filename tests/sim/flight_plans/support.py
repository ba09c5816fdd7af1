"""What the tests of flight share."""

import itertools

from models.ships import FlightPlan
from sim.core.dice import Dice

NEAR = "Alpha Centauri A"


class _Loaded(Dice):
    def __init__(self, faces):
        self._words = itertools.cycle(face - 1 for face in faces)


def load(game, **faces):
    """Make the dice for each purpose show these faces. Unless told, Jumps and plots go well."""
    faces = {"jump": [6], "jump_initiation": [6], "plot": [6]} | faces
    universe = game.universe

    def dice(purpose, subject):
        fixed = faces.get(purpose.replace(" ", "_"))
        return _Loaded(fixed) if fixed else type(universe).dice(universe, purpose, subject)

    universe.dice = dice


def plan_of(game):
    return FlightPlan.get_by_id(game.ship().id)


def fly_until(game, step):
    """To the second at which a step of this kind begins."""
    while not any(s["step"] == step and s["state"] == "active" for s in game.run("plan")["steps"]):
        game.advance_to(plan_of(game).due)


def steps(data):
    return [step["step"] for step in data["steps"]]


def cautions(data):
    return {caution["code"]: caution for caution in data["cautions"]}


def rolls(game, rule):
    return [roll for roll in game.run("why 100")["rolls"] if roll["rule"] == rule]
