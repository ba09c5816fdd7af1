"""The example bot, against a live server."""

import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.support.live import PATIENCE, serving

HAULER = Path(__file__).parents[3] / "examples" / "hauler.py"
# Runs ssh, but loses the answer to the first committed `take`, as a dropped connection would.
LOSSY = """
if [ ! -e "$0" ] && echo "$*" | grep -q 'take.*--once'; then "$@" > "$0"; exit 255; fi
exec "$@"
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    yield from serving(tmp_path_factory)


def haul(server, ssh, voyages):
    """Run the bot, moving the clock whenever it waits. Returns its status and what it said."""
    # -S leaves it only the standard library.
    command = [sys.executable, "-IS", HAULER, "--voyages", str(voyages), "--", *ssh]
    said = []
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as bot:
        watchdog = threading.Timer(PATIENCE, bot.kill)
        watchdog.start()
        for line in bot.stdout:
            said.append(line)
            if line.startswith("Waiting"):
                server.admin("advance", "30d")
        watchdog.cancel()
    return bot.returncode, said


def test_the_hauler_earns_money_though_an_answer_is_lost(server, tmp_path):
    lost = tmp_path / "lost"
    status, said = haul(server, ["sh", "-c", LOSSY, lost, *server.ssh_command("ada")], voyages=2)

    assert status == 0, said
    assert '"ok":true' in lost.read_text()
    assert sum(line.startswith("Took") for line in said) == 2
    assert said[-1].startswith("Docked at")
    tasks = server.run("ada", "tasks --all")["tasks"]
    assert len({task["origin"] for task in tasks}) == 2
    assert "paid" in {task["state"] for task in tasks} <= {"paid", "delivered"}


def test_the_hauler_stops_with_the_reason_for_a_refusal(server):
    status, said = haul(server, server.ssh_command("no+such+name"), voyages=1)
    assert status == 1
    assert said[0].startswith("Stopped: A player's name takes")
