import itertools

import pytest

from sim.core.dice import Dice


class Loaded(Dice):
    def __init__(self, values):
        self._words = values


@pytest.fixture
def load(game):
    """`load(purpose, *faces)` makes those dice show these faces, over and over.

    For dice that are not D6, a face of n draws n - 1.
    """
    loaded, fair = {}, game.universe.dice

    def dice(purpose, subject):
        return Loaded(loaded[purpose]) if purpose in loaded else fair(purpose, subject)

    def load(purpose, *faces):
        loaded[purpose] = itertools.cycle(face - 1 for face in faces)

    game.universe.dice = dice
    for purpose in "jump", "jump initiation", "plot":
        load(purpose, 6)
    return load


@pytest.fixture
def fly(game, load):
    """Flies to a neighbouring system, without mishap, and docks."""

    def fly(system):
        game.run(f"go {system} --yes")
        game.run("wait docked")

    return fly


@pytest.fixture
def rolls(game):
    return lambda rule: [roll for roll in game.run("why 100")["rolls"] if roll["rule"] == rule]


@pytest.fixture
def spent(game):
    return lambda kind: -sum(entry["amount_credits"] for entry in game.journal(kind=kind))


@pytest.fixture
def tender(game):
    """Buys a second ship, Petrel, which has no crew."""
    game.set_cash(900_000_000)
    game.run("ship market")
    game.run("ship buy 2 --name Petrel --yes")
