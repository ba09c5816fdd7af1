"""Floods, stalls, dropped connections and stopping."""

import asyncio
import gc
import json
import re
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import PIPE, Popen

import asyncssh
import pytest
import uvloop

from keys import passwords
from server.ssh.channel import Channel
from server.ssh.connection import SshConnection
from shell.session.batch import Batch
from shell.session.session import Session
from shell.syntax.parser import MAX_LINE
from tests.support.clients import Connection, execute, new_name, openssh, plink
from tests.support.hosted import ask, hosting, soon
from tests.support.live import PATIENCE, Terminal, eventually, serving

MEGABYTE = 2**20
CROWD = 200


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    yield from serving(tmp_path_factory)


@pytest.fixture
def name():
    return new_name()


@pytest.fixture
def player(server, name):
    with Connection(server, name) as connection:
        yield connection.enlist()


@pytest.fixture
def neighbour(server):
    """Another player, at the prompt."""
    with Connection(server, new_name()) as connection:
        terminal = connection.enlist().shell()
        terminal.asks("Kestrel> ")
        yield terminal


def plays_on(terminal):
    ship = new_name()
    terminal.paste(f"ship rename {ship}\r")
    terminal.asks(f"{ship}> ")


def ship_name(connection):
    return connection.run("status")["ship_name"]


def memory(server):
    status = Path(f"/proc/{server.process.pid}/status")
    if not status.exists():
        pytest.skip("needs /proc")
    return int(re.search(r"VmRSS:\s*(\d+)", status.read_text())[1]) * 1024


def settled(measure):
    """Its value once it has stopped changing."""
    values = [measure()]
    while len(values) < 4 or len(set(values[-4:])) > 1:
        time.sleep(0.1)
        values.append(measure())
    return values[-1]


def test_the_line_limit(server, name, player):
    longest = "status".ljust(MAX_LINE)
    lines = [longest, f"{longest} ", f"{' ' * MEGABYTE}quit", f"{' ' * MAX_LINE} ", "status"]
    result = server.ssh(name, "batch --json --keep-going", "\n".join(lines))
    codes = [json.loads(row).get("error", {}).get("code") for row in result.stdout.splitlines()]
    assert (result.returncode, codes) == (2, [None, *["line_too_long"] * 3, None])
    assert player.refusal(longest) == "line_too_long"


def test_a_line_that_never_ends_is_not_kept(server, player):
    before, batch = memory(server), player.start("batch --json")
    for _ in range(32):
        batch.sendall(b"x" * MEGABYTE)
    assert memory(server) - before < 16 * MEGABYTE
    batch.sendall(b"\n")
    assert json.loads(batch.makefile().readline())["error"]["code"] == "line_too_long"


@pytest.mark.parametrize("terminal", [False, True], ids=["batch", "shell"])
def test_input_behind_a_long_command_waits_at_the_sender(player, terminal):
    channel = player.shell().channel if terminal else player.start("batch")
    channel.sendall(b"wait 1d\n")
    channel.settimeout(0.5)
    sent = 0
    with pytest.raises(TimeoutError):
        while sent < 4 * MEGABYTE:
            sent += channel.send(b"status\n" * 1000)
    assert sent < MEGABYTE / 2


# plink opens its window as wide as it goes, so only TCP holds the server back.
@pytest.mark.parametrize("client", [openssh, plink])
def test_a_client_that_stops_reading_holds_up_only_itself(server, name, player, neighbour, client):
    size = len(server.ssh(name, "help --json").stdout)
    count = 40 * MEGABYTE // size
    script = server.folder / "script"
    script.write_text("".join(f"help\nship rename Ship{n}\n" for n in range(1, count + 1)))
    before, command = memory(server), [*client(server, name), "batch --json"]
    with script.open() as lines, Popen(command, stdin=lines, stdout=PIPE) as process:
        try:
            eventually(lambda: ship_name(player) != "Kestrel")
            assert settled(lambda: ship_name(player)) != f"Ship{count}"
            assert memory(server) - before < 16 * MEGABYTE
            plays_on(neighbour)
            output, _ = process.communicate(timeout=PATIENCE)
        finally:
            process.kill()
    assert (process.returncode, output.count(b"\n")) == (0, 2 * count)


def test_a_terminal_that_stops_reading_holds_up_only_itself(player, neighbour):
    channel = player.session(window_size=32768)
    channel.get_pty("xterm", 80, 24)
    channel.invoke_shell()
    channel.sendall("".join(f"careers\rship rename Ship{n}\r" for n in range(500)))
    eventually(lambda: ship_name(player) != "Kestrel")
    assert settled(lambda: ship_name(player)) != "Ship499"
    plays_on(neighbour)
    channel.shutdown_write()
    assert b"Ship499> " in channel.makefile().read()


@pytest.mark.parametrize("width", [64, MEGABYTE], ids=["lines", "one line"])
def test_a_megabyte_paste(server, name, player, neighbour, width):
    paste = (b"#".ljust(width - 1, b"x") + b"\r") * (MEGABYTE // width)
    before, command = memory(server), ["env", "TERM=xterm", *openssh(server, name, "-tt")]
    with ThreadPoolExecutor() as pool:
        pasting = pool.submit(execute, command, paste + b"ship rename Heron\r")
        while not pasting.done():
            plays_on(neighbour)
    assert (pasting.result().returncode, ship_name(player)) == (0, "Heron")
    assert memory(server) - before < 16 * MEGABYTE


def test_a_batch_of_100_000_lines(server, name, player, neighbour):
    lines, before = "".join(f"ship rename Ship{n}\n" for n in range(100_000)), memory(server)
    with ThreadPoolExecutor() as pool:
        batch = pool.submit(server.ssh, name, "batch", lines)
        eventually(lambda: ship_name(player) != "Kestrel")
        plays_on(neighbour)
        assert ship_name(player) != "Ship99999", "the neighbour waited for the whole batch"
    assert (batch.result().returncode, batch.result().stdout.count("\n")) == (0, 100_000)
    assert ship_name(player) == "Ship99999"
    assert memory(server) - before < 16 * MEGABYTE


@pytest.mark.parametrize("dropped", ["channel", "connection"])
@pytest.mark.parametrize("terminal", [False, True], ids=["batch", "shell"])
def test_the_partial_last_line_of_a_dropped_client_never_runs(server, name, terminal, dropped):
    server.enlist(name)
    with Connection(server, name) as connection:
        channel = connection.shell().channel if terminal else connection.start("batch")
        channel.sendall(b"ship rename Heron\nship rename Her")
        eventually(lambda: ship_name(connection) == "Heron")
        # paramiko's own close would first say that the input is complete.
        channel.eof_sent = True
        channel.close() if dropped == "channel" else connection.transport.close()
        with Connection(server, new_name()) as other:
            other.run("register")
            eventually(lambda: name not in json.dumps(other.run("who")).split('"'))
    assert server.run(name, "status")["ship_name"] == "Heron"


async def test_the_connection_limit(tmp_path):
    async with hosting(tmp_path, connections=3) as server:
        held = [await server.connect("ada") for _ in range(3)]
        with pytest.raises(asyncssh.DisconnectError, match="Too many connections"):
            await server.connect("bob")
        assert (await ask(held[0], "register"))["ok"]
        held[0].close()
        await soon(lambda: len(server.state.connections) == 2)
        assert await server.admits("bob")


@pytest.mark.parametrize("limit", [2, 15])
async def test_the_channel_limit(tmp_path, limit):
    async with hosting(tmp_path, channels_per_connection=limit) as server:
        ada = await server.connect("ada")
        held = [await ada.create_process("batch") for _ in range(limit)]
        with pytest.raises(asyncssh.ChannelOpenError):
            await ada.create_process("batch")
        held[0].close()
        await held[0].wait_closed()
        assert (await ask(ada, "register"))["ok"]


async def test_a_channel_closed_with_input_waiting_is_let_go(tmp_path):
    async with hosting(tmp_path) as server, server.connect("ada") as ada:
        await ada.run("batch", input="register\ncaptain create --yes\n", check=True)
        batch = await ada.create_process("batch")
        batch.stdin.write("status\nwait 1d\n" + "status\n" * 100_000)
        await batch.stdout.readline()
        batch.channel.abort()
        await soon(lambda: not server.state.scheduler_client.online)
        assert (await ask(ada, "status"))["ok"]


async def test_the_login_time_limit(tmp_path):
    async with hosting(tmp_path, login_seconds=2) as server, server.connect("ada") as ada:
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        assert (await reader.read()).startswith(b"SSH-2.0-")
        writer.close()
        assert (await ask(ada, "register"))["ok"]


async def drop_before_login(server):
    for greeting in (None, b"", b"SSH-2.0-", b"SSH-2.0-test\r\n"):
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        if greeting is not None:
            await reader.readline()
            writer.write(greeting)
        if greeting and greeting.endswith(b"\n"):
            await reader.read(1)  # the key exchange has begun
        writer.transport.abort()


async def drop_at_the_password(server):
    class Leaver(asyncssh.SSHClient):
        def connection_made(self, conn):
            self.connection = conn

        def password_auth_requested(self):
            asyncio.get_running_loop().call_later(0.005, self.connection.abort)
            return "a wrong guess"

    await server.connect("ada", client_factory=Leaver, preferred_auth="password")


async def drop_after_login(server):
    (await server.connect("ada")).abort()


async def drop_in_every_kind_of_session(server):
    connection = await server.connect("ada")

    async def reach(command, terminal, keys, sign):
        process = await connection.create_process(
            command, term_type=terminal, term_size=(80, 24), window=4096
        )
        process.stdin.write(keys)
        if sign:
            await process.stdout.readuntil(sign)

    await asyncio.gather(
        reach(None, "xterm", "sta\t", "status"),
        reach("careers", "xterm", "", "Space: more"),
        reach("password set", "xterm", "", "New password"),
        reach("wait 1d", "xterm", "", "Ctrl-C stops"),
        reach("batch --json", None, "status\nship ren", "\n"),
        reach("batch", None, "careers\n" * 20_000, "\n"),
        reach("events --follow", None, "", None),
    )
    await reach(None, "xterm", "", None)
    connection.abort()


def leftovers():
    gc.collect()
    kept = sum(type(each) in (SshConnection, Channel, Session) for each in gc.get_objects())
    return len(asyncio.all_tasks()), len([*Path("/dev/fd").iterdir()]), kept


@pytest.mark.parametrize(
    "drop",
    [drop_before_login, drop_at_the_password, drop_after_login, drop_in_every_kind_of_session],
)
def test_dropped_connections_leave_nothing_behind(tmp_path, caplog, drop):
    async def scenario():
        async with hosting(tmp_path) as server:
            state, setup = server.state, "register\ncaptain create --yes\npassword set 12345678"
            async with server.connect("ada") as ada:
                await ada.run("batch", input=setup, check=True)
            await soon(lambda: not state.connections)
            before = leftovers()
            for _ in range(CROWD // 50):
                await asyncio.gather(*(drop(server) for _ in range(50)))
            await soon(lambda: not state.connections)
            await soon(lambda: all(a <= b for a, b in zip(leftovers(), before, strict=True)))
            assert not state.by_source
            assert not state.scheduler_client.online
            assert await server.admits("ada")

    uvloop.run(scenario())
    assert caplog.text == ""


async def test_a_batch_and_its_unread_answers_are_freed_with_no_collection(tmp_path):
    def batches():
        return sum(type(each) is Batch for each in gc.get_objects())

    async with hosting(tmp_path) as server:
        gc.collect()
        before = batches()
        gc.disable()
        try:
            async with server.connect("ada") as ada:
                batch = await ada.create_process("batch --json")
                batch.stdin.write("help\n" * 100)
                await batch.stdout.read(1)
                assert batches() > before
                ada.abort()
            await soon(lambda: not server.state.connections)
            await soon(lambda: batches() == before)
        finally:
            gc.enable()


async def test_one_players_password_hashing_holds_up_nobody_elses(tmp_path, monkeypatch):
    hashed, hash_password = [], passwords.hash_password

    def slow_hash(password):
        hashed.append(password)
        time.sleep(0.05)
        return hash_password(password)

    async with hosting(tmp_path) as server, server.connect("ada") as ada:
        await ask(ada, "register")
        monkeypatch.setattr(passwords, "password_matches", lambda typed, _: not slow_hash(typed))
        monkeypatch.setattr(passwords, "hash_password", slow_hash)
        await ask(ada, "password set first-password --yes")
        guesses = [asyncio.create_task(server.admits("ada", "a wrong guess")) for _ in range(10)]
        await soon(lambda: "a wrong guess" in hashed)
        assert await server.admits("bo", "a guest's password")
        await asyncio.gather(*guesses)
        assert hashed.index("a guest's password") < len(hashed) - 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["SIGINT", "SIGTERM"])
def test_a_signal_stops_the_server_cleanly(new_server, number):
    server = new_server("--clock", "manual")
    server.enlist("ada")
    with (
        Terminal(server.ssh_command("ada")) as terminal,
        Connection(server, "ada") as script,
        socket.create_connection(("127.0.0.1", server.port)),
    ):
        terminal.asks("> ")
        terminal.enter("ship rename Heron")
        waiting = script.start("wait 1d")
        script.start("batch", window_size=32768).sendall(b"careers\n" * 5000)
        server.process.send_signal(number)
        assert server.process.wait(PATIENCE) == 0
        assert waiting.recv_exit_status() == 255
        assert waiting.recv_stderr(100) == b"The server is stopping.\n"
        terminal.until(lambda: terminal.process.poll() == 255)
        terminal.sees("The server is stopping.")
    assert terminal.raw.rfind(b"\x1b[?2004l") > terminal.raw.rfind(b"\x1b[?2004h")
    assert (server.stop(), server.errors()) == (0, "")

    server.start()
    with Connection(server, "ada") as connection:
        terminal = connection.shell()
        terminal.asks("Heron> ")
        terminal.paste("\x1b[A")
        terminal.asks("ship rename Heron")
