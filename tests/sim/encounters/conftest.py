import pytest

from tests.sim.encounters.support import populate


@pytest.fixture
def rivals(game, monkeypatch):
    """With bob, a privateer of 4 G, and no background traffic."""
    populate(monkeypatch)
    game.enlist("bob", "--career privateer")
    game.run("ship rename Hare")
    game.run("ship rename Hound", "bob")
    return game
