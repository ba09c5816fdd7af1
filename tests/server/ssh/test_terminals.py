"""What odd terminals send over real SSH, and what they are sent."""

import json
import re
import time

import pytest

from shell.console.keyboard import PASTE_SILENCE_SECONDS
from tests.support.clients import Connection, execute, new_name, openssh
from tests.support.live import serving

ENTERS = [b"\r", b"\n", b"\r\n", b"\r\0"]
PROMPT = "Kestrel> "
COLOUR = re.compile(rb"\x1b\[[\d;]*[39]\dm")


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


def at_prompt(connection, *arguments, **options):
    terminal = connection.shell(*arguments, **options)
    terminal.asks(PROMPT)
    return terminal


def ship_name(connection):
    return connection.run("status")["ship_name"]


@pytest.mark.parametrize("term", ["xterm", "dumb"])
def test_every_enter_is_one_enter_however_split(player, term):
    terminal, expected = at_prompt(player, term, rows=100), []
    for enter in ENTERS:
        for first, second in ((enter, b""), (enter[:1], enter[1:])):
            expected.append(f"{PROMPT}# {len(expected)}")
            terminal.send(expected[-1].removeprefix(PROMPT).encode() + first)
            terminal.until(lambda: expected[-1] in terminal.text and terminal.line == PROMPT)
            terminal.send(second)
    assert terminal.finish() == 0
    prompts = [row for row in terminal.text.splitlines() if row.startswith("Kestrel>")]
    assert prompts == [*expected, "Kestrel>"]
    assert b"\r\r\n" not in terminal.raw
    assert not re.search(rb"(?<!\r)\n", terminal.raw)


@pytest.mark.parametrize("enter", ENTERS)
def test_a_batch_answers_at_every_enter_however_split(player, enter):
    batch = player.start("batch --json")
    replies = batch.makefile()
    for first, second in ((enter, b""), (enter[:1], enter[1:])):
        batch.sendall(b"status" + first)
        assert json.loads(replies.readline())["ok"]
        batch.sendall(second)
    batch.sendall(b"launch")
    batch.shutdown_write()
    assert json.loads(replies.readline())["error"]["line"] == 3


@pytest.mark.parametrize("size", [(0, 0), (1, 1), (65535, 65535), (2**32 - 1, 2**32 - 1)])
def test_any_size_works_at_the_start_or_later(player, size):
    player.run("set pager off")
    first, later = player.shell("xterm", *size), at_prompt(player)
    later.type("sta")
    later.channel.resize_pty(*size)
    for terminal, keys in ((first, "status --json\r"), (later, "tus --json\r")):
        terminal.type(keys)
        terminal.until(lambda t=terminal: b'"ship_name":"Kestrel"' in t.raw)
        assert terminal.finish() == 0
        assert PROMPT.encode() in terminal.raw


def test_a_resize_changes_the_layout(player):
    terminal = at_prompt(player, rows=60)
    terminal.channel.resize_pty(40, 60)
    terminal.enter("careers --help")
    assert 30 < max(map(len, terminal.text.splitlines())) < 40


def test_cursor_reports_are_never_needed_and_do_no_harm(player):
    terminal = at_prompt(player)
    for packet in (b"ship ren", b"\x1b[24;80R", b"ame He", b"\x1b[1", b"2;1R", b"ron\r\x1b[1;2R"):
        terminal.send(packet)
    terminal.asks("Heron> ")
    assert b"\x1b[6n" not in terminal.raw


def test_a_dumb_terminal_gets_no_escapes(player):
    terminal = at_prompt(player, "dumb", charset="ascii")
    terminal.type("s\t\x15\x1b[Acareerz\x7fs\r")
    terminal.sees("Space: more")
    terminal.type("q")
    terminal.asks(PROMPT)
    terminal.type("wait 1d\r")
    terminal.sees("Ctrl-C stops")
    terminal.type("\x03")
    terminal.sees("Cancelled.")
    terminal.paste("ship rename Café\r")
    terminal.asks("Cafe> ")
    assert terminal.finish() == 0
    assert b"\x1b" not in terminal.raw


def test_syncterm(server, name, player):
    player.run('password set "a long secret"')
    with Connection(server, banner="SSH-2.0-SyncTERM_1.10a") as connection:
        assert not connection.log_in(name, key="self-made")
        assert connection.log_in(name, password="a long secret")
        terminal = at_prompt(connection, "syncterm", charset="cp437")
        attributes, home, end = b"\x1b[=67;84;101;114;109;1;332c", b"\x1b[H", b"\x1b[K"
        page_up, page_down, insert = b"\x1b[V", b"\x1b[U", b"\x1b[@"
        delete, backspace = b"\x7f", b"\x08"
        for packet in (
            attributes,
            page_up,
            page_down,
            insert,
            b"xship rename Cag",
            backspace,
            home,
            delete,
            end,
            b"f\x82\r",
        ):
            terminal.send(packet)
        terminal.asks("Café> ")
        assert ship_name(player) == "Café"

        terminal.send(b"careers\r")
        terminal.sees("Space: more")
        before = terminal.text
        terminal.send(page_down)
        terminal.until(lambda: terminal.text.splitlines()[0] != before.splitlines()[0])
        assert terminal.finish() == 0
    # It wraps as soon as the last column is written, and knows 16 colours.
    assert max(map(len, terminal.text.splitlines())) < 80
    assert COLOUR.search(terminal.raw)
    assert not re.search(rb"\x1b\[[\d;]*(38;|48;|9\dm|10\dm)", terminal.raw)


def test_netrunner_is_cp437_and_24_rows_whatever_it_claims(server, name, player):
    with Connection(server, name, banner="SSH-2.0-cryptlib") as connection:
        terminal = at_prompt(connection, "xterm", 80, 48, "cp437")
        terminal.send(b"ship rename Caf\x82\r")
        terminal.asks("Café> ")
        terminal.enter("careers", "q: stop")
        assert terminal.screen.cursor.y <= 24


def test_bytes_that_are_not_utf8_end_nothing(player):
    terminal = at_prompt(player)
    terminal.send(b"\x82\xff\x15ship rename Caf\xc3")
    terminal.send(b"\xa9\r")
    terminal.asks("Café> ")


def test_overrides_act_at_once_and_last(player):
    player.run("ship rename Café")
    terminal = player.shell(charset="cp437")

    def after(setting, line):
        """What a line prints once a setting has been typed."""
        terminal.send(f"set {setting}\r# set {setting}\r".encode())
        terminal.sees(f"# set {setting}")
        mark = len(terminal.raw)
        terminal.send(f"{line}\r# ran {setting}\r".encode())
        terminal.sees(f"# ran {setting}")
        return terminal.raw[mark:]

    assert b"Caf\x82> " in after("charset cp437", "status")
    assert b"Cafe> " in after("charset ascii", "status")
    assert COLOUR.search(after("colour on", "status"))
    assert not COLOUR.search(after("colour off", "status"))
    plain = after("cursor off", "careers")
    assert b"\x1b" not in plain
    assert max(map(len, plain.splitlines())) > 60
    assert max(map(len, after("width 40", "careers").splitlines())) < 40

    player.run("set pager off")
    later = player.shell(charset="ascii")
    later.asks("Cafe> ")
    later.enter("careers")
    assert b"\x1b" not in later.raw
    assert b"Space: more" not in later.raw


def test_a_terminal_we_do_not_know_can_be_given_colour(player):
    terminal = at_prompt(player, "mystery")
    assert b"\x1b" not in terminal.raw
    terminal.paste("set cursor on\rset colour on\rstatus\r")
    terminal.until(lambda: COLOUR.search(terminal.raw))


@pytest.mark.parametrize(
    ("command", "status"), [([], 0), (["batch"], 2)], ids=["the shell", "a batch"]
)
def test_a_forced_terminal_with_piped_input_runs_all_of_it_and_exits(server, name, command, status):
    lines = b"register\ncaptain create --yes\ncareers\nship rename Heron\nlaunch"
    result = execute([*openssh(server, name, "-tt"), *command], lines)
    assert result.returncode == status
    assert b"Heron" in result.stdout
    assert not re.search(rb"(?<!\r)\n|\r\r\n", result.stdout)


def test_a_question_at_the_end_of_piped_input_is_cancelled(server, name):
    result = execute(openssh(server, name, "-tt"), b"register\ncaptain create --career navy\ny\n")
    assert (result.returncode, b"Cancelled." in result.stdout) == (0, True)
    assert server.ssh(name, "status").returncode == 1


@pytest.mark.parametrize(("key", "status"), [(b"\x04", 0), (b"\x03", 1)])
def test_a_batch_typed_at_a_terminal_can_be_ended(player, key, status):
    terminal = player.shell(command="batch")
    terminal.send(b"ship rename Heron\r")
    terminal.sees("Heron")
    terminal.send(key if status == 0 else b"wait 1d\r" + key)
    terminal.until(terminal.channel.exit_status_ready)
    assert terminal.channel.recv_exit_status() == status


def test_one_command_at_a_terminal_may_ask(server, name):
    with Connection(server, name) as connection:
        connection.run("register")
        terminal = connection.shell(rows=60, command="captain create --ship Kestrel")
        terminal.asks("[y/N] ")
        terminal.type("y\r")
        assert terminal.channel.recv_exit_status() == 0
        assert ship_name(connection) == "Kestrel"


@pytest.mark.parametrize(
    "packets",
    [
        [b"take 1\ry\ryes\r"],
        [b"work\rtake 1\r", b"y\r", b"y\r"],
        [b"\x1b[200~take 1\ry\r\x1b[201~"],
        [b"\x1b[200~take 1\r", PASTE_SILENCE_SECONDS + 0.2, b"y\r\x1b[201~"],
    ],
    ids=["one packet", "several", "bracketed", "bracketed and stalled"],
)
def test_pasted_lines_never_answer_a_confirmation(player, packets):
    player.run("work")
    terminal = at_prompt(player, rows=100)
    for packet in packets:
        terminal.send(packet) if isinstance(packet, bytes) else time.sleep(packet)
    terminal.asks("[y/N] ")
    terminal.type("\r")
    terminal.sees("Cancelled.")
    assert player.run("status")["phase"] == "docked"


@pytest.mark.parametrize("term", ["xterm", "dumb"])
def test_ctrl_c_cancels_and_never_disconnects(player, term):
    terminal = at_prompt(player, term)
    for keys, stage in (
        ("", PROMPT),
        ("ship ren", "ship ren"),
        ("wait 1d\r", "Ctrl-C stops"),
        ("events --follow\r", "Ctrl-C stops"),
        ("careers\r", "Space: more"),
        ("password set\r", "New password:"),
    ):
        terminal.screen.reset()
        terminal.paste(f"\r{keys}")
        terminal.sees(stage.strip())
        mark = len(terminal.raw)
        terminal.type("\x03")
        terminal.until(lambda at=mark: PROMPT.encode() in terminal.raw[at:])
    terminal.send(b"\x03" * 100)
    terminal.paste("ship rename Heron\r")
    terminal.asks("Heron> ")


def test_the_pager_shows_every_line_once(player):
    whole = at_prompt(player, rows=200)
    whole.enter("careers")
    expected = whole.text.splitlines()[1:-2]

    terminal, seen = at_prompt(player, rows=10), []
    terminal.enter("careers", "q: stop")
    while len(seen) + 9 < len(expected):
        page = expected[len(seen) : len(seen) + 9]
        terminal.until(lambda p=page: terminal.text.splitlines()[:9] == p)
        terminal.asks("q: stop")
        seen += page
        terminal.type(" ")
    terminal.asks(PROMPT)
    assert seen
    assert expected[-1] in terminal.text
    assert "Space: more" not in terminal.text


def test_the_status_line_follows_a_script_and_spares_the_typing(player):
    terminal = at_prompt(player)

    def status_line():
        return terminal.screen.display[terminal.screen.cursor.y + 1].strip()

    terminal.type("\x0csta")
    terminal.until(lambda: re.fullmatch(r"docked at Sol \| .*\d.*", status_line()))
    player.run("work")
    destination = player.run("take 1 --yes")["destination"]
    terminal.until(lambda: status_line().startswith(f"to {destination}"))
    terminal.asks(f"{PROMPT}sta")
    player.run("set statusline off")
    terminal.until(lambda: not status_line())
    terminal.asks(f"{PROMPT}sta")


def test_a_narrow_status_line_drops_whole_fields(player):
    player.run("take Alpha Centauri A --yes")
    cash = f"Cr{player.run('status')['cash_credits']:,}"
    terminal = player.shell()
    terminal.asks(PROMPT)

    def status_line():
        return terminal.screen.display[terminal.screen.cursor.y + 1].strip()

    terminal.until(lambda: re.fullmatch(rf"to Alpha Centauri A, day .* \| {cash}", status_line()))
    for columns, shown in ((40, f"to Alpha Centauri A | {cash}"), (30, "to Alpha Centauri A")):
        terminal.channel.resize_pty(columns, 24)
        terminal.until(lambda shown=shown: status_line() == shown)
