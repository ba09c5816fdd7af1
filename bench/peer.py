"""Evennia, the peer, installed in bench/.peer and served over SSH on loopback."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from bench.load import Client, connect

VERSION = "6.1.0"
PORT = 14104
PLAYERS = 50
PASSWORD = "bench-password-1"
ROOM = "Nothing but bulkheads."
_HOME = Path(__file__).parent / ".peer"
_GAME = _HOME / "game"
_BIN = _HOME / "venv" / "bin"

# Evennia keeps its default, unsynced storage. Throttles and Nagle's delay are off, in its favour.
_SETTINGS = f"""
TELNET_ENABLED = WEBSERVER_ENABLED = WEBCLIENT_ENABLED = WEBSOCKET_CLIENT_ENABLED = False
SSH_ENABLED = LOCKDOWN_MODE = True
SSH_PORTS, SSH_INTERFACES = [{PORT}], ["127.0.0.1"]
AMP_PORT, AMP_HOST, AMP_INTERFACE = {PORT + 2}, "127.0.0.1", "127.0.0.1"
MAX_COMMAND_RATE = MAX_CONNECTION_RATE = 1_000_000
LOGIN_THROTTLE_LIMIT = CREATION_THROTTLE_LIMIT = None
DELAY_CMD_LOGINSTART = 0

from twisted.internet.tcp import Connection as _Connection

def _without_nagle(construct):
    def construct_then_set(self, *args, **options):
        construct(self, *args, **options)
        self.setTcpNoDelay(True)
    return construct_then_set

_Connection.__init__ = _without_nagle(_Connection.__init__)
"""

# Each player gets their own room, so that nobody hears anybody else.
_POPULATE = f"""
import evennia
evennia._init()
for number in range({PLAYERS}):
    cabin = evennia.create_object("typeclasses.rooms.Room", key=f"Berth {{number}}")
    cabin.db.desc = {ROOM!r}
    player = evennia.create_account(f"p{{number}}", None, {PASSWORD!r})
    player.db._last_puppet, _ = player.create_character(location=cabin, home=cabin)
"""


def _run(*command: str | Path, folder: Path = _GAME) -> None:
    environment = os.environ | {
        "PATH": f"{_BIN}{os.pathsep}{os.environ['PATH']}",
        "EVENNIA_SUPERUSER_USERNAME": "owner",
        "EVENNIA_SUPERUSER_PASSWORD": PASSWORD,
        "EVENNIA_SUPERUSER_EMAIL": "owner@example.invalid",
    }
    quiet = subprocess.DEVNULL
    subprocess.run(command, cwd=folder, env=environment, check=True, stdin=quiet, stdout=quiet)


def _install() -> None:
    _HOME.mkdir(exist_ok=True)
    _run(sys.executable, "-m", "venv", _BIN.parent, folder=_HOME)
    packages = f"evennia=={VERSION}", "bcrypt", "cryptography", "pyasn1"
    _run(_BIN / "pip", "install", "-q", *packages, folder=_HOME)
    _run("evennia", "--init", _GAME.name, folder=_HOME)
    with (_GAME / "server/conf/settings.py").open("a") as settings:
        settings.write(_SETTINGS)
    _run("evennia", "migrate")
    # Its first start builds the world, and restarts itself.
    _run("evennia", "start")
    time.sleep(10)
    _run("evennia", "stop")
    manage = "-m", "django", "shell", "--settings", "server.conf.settings"
    _run(_BIN / "python", *manage, "-c", f"exec({_POPULATE!r}, {{}})")
    (_HOME / "ready").touch()


@dataclass
class Peer:
    processes: list[psutil.Process]

    async def shell(self, number: int) -> Client:
        client = await connect(PORT, f"p{number}", password=PASSWORD)
        await client.exchange("", "re-show this screen")
        await client.exchange(f"connect p{number} {PASSWORD}\r", ROOM)
        return client


@contextmanager
def serving() -> Iterator[Peer]:
    if not (_HOME / "ready").exists():
        print(f"Installing Evennia {VERSION} in {_HOME}, once.", flush=True)
        _install()
    _run("evennia", "start")
    try:
        pids = (int((_GAME / f"server/{part}.pid").read_text()) for part in ("portal", "server"))
        yield Peer([psutil.Process(pid) for pid in pids])
    finally:
        _run("evennia", "stop")
