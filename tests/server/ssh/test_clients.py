"""Every client we claim can log in, and run a command, a batch and the shell."""

import json

import pytest

from tests.support.clients import (
    NETRUNNER_ALGORITHMS,
    SYNCTERM_ALGORITHMS,
    Connection,
    dropbear,
    execute,
    fingerprints,
    new_name,
    openssh,
    plink,
)
from tests.support.live import Terminal, serving

BATCH = b"captain create --ship Kestrel --yes\n# a comment\nstatus\nlaunch\nstatus\n"


def own_hosts_file(server, name):
    return ("-o", f"UserKnownHostsFile={server.folder / f'hosts-{name}'}")


def netrunner(server, name):
    return openssh(server, name, *NETRUNNER_ALGORITHMS, *own_hosts_file(server, name))


def syncterm(server, name):
    return openssh(server, name, *SYNCTERM_ALGORITHMS)


def stock_openssh(server, name):
    return openssh(server, name, "-o", "KexAlgorithms=+curve25519-sha256")


def plink_by_password(server, name):
    return plink(server, name, password="a long secret")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    yield from serving(tmp_path_factory)


def check_batch(status, output):
    created, shown, refused = map(json.loads, output.splitlines())
    assert created["ok"]
    assert shown["data"]["ship_name"] == "Kestrel"
    assert (status, refused["error"]["line"], refused["error"]["committed"]) == (2, 4, 2)


def check_shell(terminal):
    terminal.asks("Kestrel> ")
    terminal.type("ship ren\t")
    terminal.asks("ship rename ")
    terminal.type("Heron\r")
    terminal.asks("Heron> ")
    terminal.type("quit\r")
    terminal.sees("Safe voyages.")


@pytest.mark.parametrize(
    "client", [stock_openssh, netrunner, syncterm, dropbear, plink, plink_by_password]
)
def test_a_command_a_batch_and_the_shell(server, client):
    command = client(server, new_name())
    registered = execute([*command, "register --json"])
    assert (registered.returncode, json.loads(registered.stdout)["ok"]) == (0, True)
    refused = execute([*command, "status"])
    assert (refused.returncode, refused.stdout) == (1, b"")
    assert b"You need a captain" in refused.stderr
    batch = execute([*command, "batch --json"], BATCH)
    check_batch(batch.returncode, batch.stdout)
    with Terminal(command) as terminal:
        check_shell(terminal)
        terminal.until(lambda: terminal.process.poll() == 0)


def test_paramiko(server):
    with Connection(server, new_name()) as connection:
        connection.run("register")
        batch = connection.start("batch --json")
        batch.sendall(BATCH)
        check_batch(batch.recv_exit_status(), batch.makefile().read())
        terminal = connection.shell("vt100")
        check_shell(terminal)
        assert terminal.channel.recv_exit_status() == 0


@pytest.mark.parametrize("client", [openssh, dropbear, plink])
def test_piped_input_alone_runs_to_its_end(server, client):
    lines = b"register\r\n" + b"keys --json\r\n" * 3000 + b"who --json"
    *command, host = client(server, name := new_name())
    result = execute([*command, "-T", host], lines)
    assert (result.returncode, result.stdout.count(b'{"ok":true')) == (0, 3001)
    assert name in result.stdout.decode().splitlines()[-1]


def test_both_host_keys_are_served_and_survive_a_restart(new_server):
    server = new_server("--clock", "manual")
    announced = fingerprints(server)

    def served(algorithm, checking):
        options = ("-o", f"HostKeyAlgorithms={algorithm}", "-o", "UpdateHostKeys=no", "-v")
        strictness = ("-o", f"StrictHostKeyChecking={checking}")
        command = openssh(server, "ada", *options, *strictness, *own_hosts_file(server, algorithm))
        result = execute([*command, "careers"])
        assert result.returncode == 0, result
        return result.stderr.decode()

    for checking in ("accept-new", "yes"):
        assert announced["ssh-ed25519"] in served("ssh-ed25519", checking)
        assert announced["ssh-rsa"] in served("rsa-sha2-512", checking)
        if checking != "yes":
            assert server.stop() == 0
            server.start()
    assert fingerprints(server) == announced
    assert [key.stat().st_mode & 0o777 for key in server.data.glob("host_key_*")] == [0o600] * 2
