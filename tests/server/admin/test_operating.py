"""The operator's commands on a live server, its log, its stop and its idle limit."""

import asyncio
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from server.admin.client import as_word
from server.ssh.idle import end_idle_sessions
from server.storage import paths
from shell.syntax import parser
from tests.support.hosted import ask, hosting, soon
from tests.support.live import PATIENCE, cepheus


def test_an_operators_day(new_server):
    server = new_server("--clock", "manual", settings='registration = "invite"')

    def admin(*words):
        status, envelope = server.admin(*words)
        assert status == 0, envelope
        return envelope["data"]

    kept, withdrawn = admin("invite", "--note=Ada L"), admin("invite")
    admin("uninvite", withdrawn["code"].upper())
    assert admin("invitations")["invitations"] == [{"id": kept["id"], "note": "Ada L"}]
    assert server.ssh("ada", f"register {withdrawn['code']}").returncode == 1
    server.run("ada", f"register {kept['code']}")

    assert server.ssh("ada", "keys", key="new").returncode == 255
    admin("recover", "key", "ADA", Path(f"{server.key('new')}.pub").read_text().strip(), "--only")
    admin("recover", "password", "ada", "a long secret")
    assert server.ssh("ada", "keys").returncode == 255
    admin("notice", 'It\'s "late"')
    assert 'the operator: It\'s "late"' in server.ssh("ada", "events", key="new").stdout
    assert server.admin("suspend", "ad")[1]["error"]["suggestions"] == ["ada"]
    admin("suspend", "ada", "Cheating")
    (row,) = admin("players", "--where", "suspended~cheat")["players"]
    assert (row["name"], row["keys"], row["password"]) == ("ada", 1, True)

    done = [row["action"] for row in admin("log")["actions"]]
    assert done == ["invite", "invite", "uninvite", "recover", "recover", "notice", "suspend"]
    health = admin("health")["server"]
    assert 0 < health["latency_p50_ms"] <= health["latency_p99_ms"]
    assert health["database_bytes"] > health["grown_bytes"] >= health["queue_depth"] == 0
    narrow = cepheus("admin", "--data", server.data, "health", env=os.environ | {"COLUMNS": "40"})
    assert "0 parked" in narrow.stdout and max(map(len, narrow.stdout.splitlines())) < 40

    assert (server.stop(), server.errors()) == (0, "")
    log = (server.data / paths.LOG).read_text()
    lines = [json.loads(line) for line in log.splitlines()]
    assert (lines[0]["message"], lines[-1]["message"]) == ("started", "stopped")
    logins = {(line["player"], line["address"]) for line in lines if line["message"] == "login"}
    assert logins == {("ada", "127.0.0.1")}
    assert "a long secret" not in log and kept["code"] not in log


@given(st.lists(st.text("ab '\"\\=~é", max_size=6), max_size=4))
def test_the_server_reads_the_words_that_the_operators_shell_made(words):
    line = " ".join(map(as_word, words))
    assert [token.text for token in parser.tokenize(line)] == words


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_server_cleanly(new_server, number):
    server = new_server("--clock", "28")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*server.ssh_command("ada", "-T"), "batch"], **pipes) as client:
        client.stdin.write(b"register\n")
        client.stdin.flush()
        client.stdout.readline()
        server.process.send_signal(number)
        assert b"The server is stopping" in client.stderr.read()
    assert (server.process.wait(PATIENCE), server.errors()) == (0, "")
    # With no write-ahead log left, the folder can be copied as it is.
    assert not {paths.ADMIN_SOCKET, f"{paths.DATABASE}-wal"} & {
        p.name for p in server.data.iterdir()
    }


async def test_idle_sessions_and_connections_are_closed_but_a_wait_is_not(tmp_path):
    async with hosting(tmp_path) as host, host.connect("ada") as ada, host.connect("bo") as bo:
        await ask(ada, "register")
        following = await ada.create_process("events --follow")
        idle = [await ada.create_process(term_type="xterm"), await ada.create_process("batch")]
        await soon(lambda: len(host.state.scheduler_client.sessions) == 3)
        await ask(ada, "help")  # behind the stream's first run
        sweeping = asyncio.create_task(end_idle_sessions(host.state, 0.05))
        for session in idle:
            ended = await session.wait()
            assert "with no command" in ended.stdout + ended.stderr
        await bo.wait_closed()
        sweeping.cancel()
        assert len(host.state.connections) == 1 and following.exit_status is None
