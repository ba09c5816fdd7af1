import pytest

from tests.sim.estate.support import load_dice


@pytest.fixture
def start(new_game):
    """Return a function that opens a universe with ada in a career. No port ever finds her."""
    games = []

    def begin(career):
        games.append(game := new_game())
        game.enlist(options=f"--career {'privateer' if career == 'pirate' else career}")
        game.teach("captain", stealth=20)
        load_dice(game, "neglect", 1)
        if career == "pirate":
            game.run("career change pirate --yes")
        return game

    yield begin
    assert all(game.faults() == [] for game in games[-1:])
