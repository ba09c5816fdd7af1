import asyncio
import functools
import inspect
import os
import shutil

import pytest
from hypothesis import settings

from tests.support.game import Game
from tests.support.live import Server

# Tests start a hundred servers, and each would otherwise compile the whole game again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem):
    test = pyfuncitem.obj
    if inspect.iscoroutinefunction(test):
        pyfuncitem.obj = functools.wraps(test)(lambda **fixtures: asyncio.run(test(**fixtures)))
    return (yield)


@pytest.fixture
def new_game(tmp_path):
    """Open universes one after another. Only the latest is live."""
    games = []

    def new(seed=1, **options):
        if games:
            games[-1].close()
        games.append(Game(tmp_path / f"{len(games)}.db", seed, **options))
        return games[-1]

    yield new
    if games:
        games[-1].close()


@pytest.fixture
def game(new_game):
    """Return a universe with one new trader, ada, docked at Sol."""
    game = new_game()
    game.enlist()
    yield game
    assert game.faults() == []


@pytest.fixture
def new_server(tmp_path):
    if not shutil.which("ssh"):
        pytest.skip("needs the OpenSSH client")
    servers = []

    def new(*options, **keywords):
        folder = tmp_path / f"server{len(servers)}"
        folder.mkdir()
        servers.append(Server(folder, *options, **keywords))
        return servers[-1]

    yield new
    for server in servers:
        server.kill()


@pytest.fixture
def server(new_server):
    """Start a server on a manual clock, which must log nothing and stop cleanly."""
    server = new_server("--seed", "1", "--clock", "manual")
    yield server
    assert server.stop() == 0
    assert server.errors() == ""
