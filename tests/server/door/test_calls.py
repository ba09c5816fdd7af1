"""The real door, launched by a stand-in BBS against a live server."""

import itertools
import json
import os
import pty
import re
import shutil
import signal
import socket
import subprocess
import termios

import asyncssh
import pytest

from tests.support import bbs as stand_in
from tests.support.bbs import CHANNELS, EXPECTED, FORMATS, PASSWORD, SAMPLES, Bbs, write_drop
from tests.support.live import CEPHEUS, cepheus, eventually, serving


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    yield from serving(tmp_path_factory)


@pytest.fixture(scope="module")
def bbs(live):
    options = "--polity", "Ember Reach", "--order", "80"
    board = Bbs(live, "ember", "Odo's Ember Station", *options)
    assert "Send its operator the line" in board.door("test").stderr
    board.enrolment = board.enrol()
    return board


def play(caller, ship):
    """From a first call to a ship that answers to its name."""
    caller.asks("> ")
    caller.paste(f"captain create --yes --ship {ship}\r")
    caller.asks(f"{ship}> ")
    caller.paste("quit\r")
    assert caller.status() == 0


def copy_of(bbs, folder, **changes):
    """The door's folder, with other settings."""
    settings = shutil.copytree(bbs.data, folder / "door") / "door.toml"
    for key, value in changes.items():
        settings.write_text(re.sub(rf"{key} = .*", f"{key} = {value}", settings.read_text()))
    return settings.parent


def test_from_nothing_to_a_captain_at_the_boards_capital(bbs):
    assert (bbs.enrolment["name"], bbs.enrolment["chaos_order"]) == ("Odo's Ember Station", 80)
    assert {path.stat().st_mode & 0o077 for path in (bbs.data, *bbs.data.iterdir())} == {0}
    tested = bbs.door("test", write_drop(bbs.folder, alias="First One", user=1))
    assert "would play as [EMBER]First_One" in tested.stdout and tested.returncode == 0

    with bbs.call(alias="First One", user=1) as caller:
        play(caller, "Petrel")
    with bbs.call(alias="FIRST ONE", user=1) as caller:
        caller.asks("Petrel> ")
        assert bbs.enrolment["capital"] in caller.text
        assert re.search(r"First_One +First One +1 +online", bbs.door("sysop", "players").stdout)


@pytest.mark.parametrize(("name", "channel"), list(zip(FORMATS, CHANNELS, strict=True)))
def test_each_format_and_channel(bbs, name, channel):
    drop = write_drop(bbs.folder, name, alias=f"Jö {channel}", user=10 + FORMATS.index(name))
    with bbs.call(drop, channel) as caller:
        caller.asks(f"[EMBER]Jö_{channel}> ")
        play(caller, "Élan")
    for path in (*bbs.data.iterdir(), *bbs.server.data.iterdir()):
        assert not path.is_file() or PASSWORD.encode() not in path.read_bytes()


@pytest.mark.parametrize(
    ("name", "channel"), list(zip(EXPECTED.get("files", ()), itertools.cycle(CHANNELS)))
)
def test_what_real_packages_write(bbs, tmp_path, name, channel):
    drop = tmp_path / name.partition("/")[2]
    # One sample has a deadline, which must not be left to pass.
    drop.write_bytes((SAMPLES / name).read_bytes().replace(b"2030-03-14T", b"2999-03-14T"))
    player = "[EMBER]" + EXPECTED["files"][name]["handle"].replace(" ", "_")
    with bbs.call(drop, channel) as caller:
        caller.asks(f"{player}> ")
        play(caller, "Skua")
    assert bbs.sysop(f"retire {player} --yes")["ok"]  # the samples share their callers


@pytest.mark.parametrize(
    ("screen", "options"),
    [
        ({"columns": 40, "charset": "utf-8"}, ()),
        ({"columns": 40, "mute": True}, ("--columns", "40")),
    ],
)
def test_the_callers_size_and_character_set(bbs, screen, options):
    with bbs.call(alias="Zoë", user=20, screen=screen, options=options) as caller:
        caller.asks("[EMBER]Zoë> ")
        assert "Trade among the near stars, where no\nnews" in caller.text


def test_the_drop_files_socket_and_a_syncterm_that_answers_late(bbs):
    ours, its = socket.socketpair()
    with its:
        drop = write_drop(bbs.folder, alias="Slow", user=25, handle=its.fileno())
        command = [CEPHEUS, "door", "run", drop, "--data", bbs.data, "--socket"]
        process = subprocess.Popen(command, pass_fds=[its.fileno()])
    ours.sendall(b"\x1b[=67;84;101;114;109;1;332c\x1b[1;4R")
    with stand_in.on_socket(process, ours, mute=True) as caller:
        caller.asks("> ")
        caller.send(b"\x1b[25;40R")
        caller.send(b"statusX\x1b[D\x7f\r")  # on SyncTERM, 0x7F deletes forwards
        caller.until(lambda: "a captain and a ship first.\nMake" in caller.text)


def test_a_caller_without_ansi_gets_no_escapes(bbs):
    with bbs.call(alias="Plain é", user=21, ansi=False) as caller:
        play(caller, "Auk")
    assert b"\x1b" not in caller.raw and caller.raw.isascii()


@pytest.mark.parametrize("how", ["pty", "socket", signal.SIGHUP])
def test_a_hang_up_ends_the_door_and_the_session(bbs, how):
    channel = how if how in CHANNELS else "pipes"
    with bbs.call(channel=channel, alias="Leaver", user=22) as caller:
        caller.asks("> ")
        caller.hang_up() if how in CHANNELS else caller.process.send_signal(how)
        assert caller.status() == 0
    eventually(lambda: not bbs.sysop("players --where online=true")["data"]["players"])


def test_the_boards_terminal_is_left_as_it_was(bbs):
    master, slave = pty.openpty()
    before = termios.tcgetattr(slave)
    drop = write_drop(bbs.folder, alias="Tidy", user=23)
    command = [CEPHEUS, "door", "run", drop, "--data", bbs.data]
    process = subprocess.Popen(command, stdin=slave, stdout=slave)
    with stand_in.Caller(process, master, os.dup(master)) as caller:
        play(caller, "Tern")
        assert (termios.tcgetattr(slave), os.get_blocking(slave)) == (before, True)
    os.close(slave)


def test_a_reused_number_is_told_to_ask_the_sysop(bbs):
    with bbs.call(alias="Old Hand", user=24) as caller:
        play(caller, "Heirloom")
    with bbs.call(alias="New Face", user=24) as caller:
        caller.sees("Ask your sysop")
        assert caller.dismiss() == 1 and "Old Hand" not in caller.text
    assert json.loads(bbs.log.splitlines()[-1])["event"] == "number_reused"


def test_no_time_left_is_not_unlimited(bbs):
    with bbs.call(minutes=0) as caller:
        caller.sees("no time left")
        assert caller.dismiss() == 1


def test_the_caller_is_told_when_the_server_is_down(bbs, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        data = copy_of(bbs, tmp_path, port=closed.getsockname()[1])
        command = [CEPHEUS, "door", "run", write_drop(tmp_path), "--data", data]
        with stand_in.launch(command, "socket") as caller:
            caller.sees("server cannot be reached")
            assert caller.dismiss() == 1
    assert "Connection refused" in (data / "door.log").read_text()


def test_another_host_key_is_trusted_only_by_its_fingerprint(bbs, tmp_path):
    other = asyncssh.generate_private_key("ssh-ed25519").export_public_key().decode().strip()
    data = copy_of(bbs, tmp_path, host_key=f'"{other}"')
    setup = "door", "setup", f"127.0.0.1:{bbs.server.port}", "EMBER", "--data", data

    for command in (("door", "test", "--data", data), setup):
        assert "does not have the host key that the door pinned" in cepheus(*command).stderr
    right = re.search(r"ssh-ed25519 (\S+)", bbs.server.banner)[1]
    assert cepheus(*setup, "--fingerprint", right).returncode == 0
    assert cepheus("door", "test", "--data", data).returncode == 0
    (data / "door_key").chmod(0o644)
    assert "chmod 600" in cepheus("door", "test", "--data", data).stderr


def test_rlogin(bbs):
    (secret := bbs.folder / "secret").write_text(PASSWORD + "\r\n")
    options = "--alias", "second", "--port", "0", "--secret-file", secret, "--data", bbs.data
    command = [CEPHEUS, "door", "rlogin", *options]

    def dial(first, second):
        connection = socket.create_connection(("127.0.0.1", port))
        connection.sendall(f"\0{first}\0{second}\0ansi/38400\0".encode())
        assert connection.recv(1) == b"\0"
        return stand_in.on_socket(process=None, connection=connection)

    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as listener:
        try:
            port = int(listener.stdout.readline().rpartition("127.0.0.1:")[2])
            with dial(PASSWORD, "[ember]Ro") as one, dial(PASSWORD, "[FAR]Ro") as two:
                one.asks("[EMBER]Ro> ")
                two.asks("[EMBER]FAR_Ro> ")
                one.enter("who")
                assert "[EMBER]FAR_Ro" in one.text
            with dial("a guess", "Ro") as stranger:
                stranger.sees("not set up correctly")
        finally:
            listener.terminate()
    assert listener.returncode == 0 and PASSWORD not in bbs.log
