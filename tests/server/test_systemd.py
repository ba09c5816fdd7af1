"""The server's side of the systemd unit, run by the unit's own command line."""

import configparser
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from server import serve
from server.errors import Failure
from server.storage import paths
from tests.support.folders import new_folder
from tests.support.live import PATIENCE, cepheus

UNIT = configparser.ConfigParser(interpolation=None)
UNIT.read(Path(__file__).parents[2] / "packaging/cepheus.service")
FINAL_STATUSES = {int(status) for status in UNIT["Service"]["RestartPreventExitStatus"].split()}


def test_the_unit_is_ready_when_it_says_so_and_outlives_a_hangup(tmp_path):
    data = new_folder(tmp_path / "data")
    places = {"/opt/cepheus": sys.prefix, "/var/lib/cepheus": str(data)}
    command = [*UNIT["Service"]["ExecStart"].split(), "--listen", "127.0.0.1:0"]
    for place, ours in places.items():
        command = [word.replace(place, ours) for word in command]
    for package in ("models", "server"):
        (tmp_path / f"{package}.py").touch()
    address = str(tmp_path / "n")
    environment = os.environ | {"NOTIFY_SOCKET": address, "PYTHONPATH": str(tmp_path)}

    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(address)
        manager.settimeout(PATIENCE)
        process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
        try:
            assert (UNIT["Service"]["Type"], manager.recv(100)) == ("notify", b"READY=1")
            process.send_signal(signal.SIGHUP)
            assert cepheus("admin", "--data", data, "health", "--check").returncode == 0
            process.terminate()
            assert (manager.recv(100), process.wait(PATIENCE)) == (b"STOPPING=1", 0)
        finally:
            process.kill()
            process.wait()


def test_a_refusal_to_start_is_final(tmp_path):
    data = new_folder(tmp_path / "data")
    (data / paths.MASTER_KEY).write_bytes(bytes(32))
    with pytest.raises(Failure) as failure:
        serve.run(data, "127.0.0.1:0", None, None)
    assert failure.value.status in FINAL_STATUSES


def test_a_crash_is_restarted(tmp_path):
    script = "import sys; from server import cli, serve; serve.Schedule = 0; sys.exit(cli.main())"
    data = new_folder(tmp_path / "data")
    command = [sys.executable, "-c", script, "serve", "--data", data]
    crashed = subprocess.run(command, capture_output=True, timeout=PATIENCE)
    assert crashed.returncode == 70 and 70 not in FINAL_STATUSES
    assert "TypeError" in (data / paths.LOG).read_text()
