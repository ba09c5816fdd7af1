"""Drop files as boards write them, and as they are after an editor or a fault."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from server.door import dropfiles, telnet
from server.door.options import Profile
from server.door.run import visitor_of
from server.errors import Failure
from tests.support.bbs import EXPECTED, FORMATS, PASSWORD, SAMPLES, drop_lines, write_drop
from tests.support.live import cepheus

NOW = datetime(2031, 5, 1, 12, 0, tzinfo=UTC)


def read(folder, name, changes=(), **caller):
    lines = drop_lines(name, **caller)
    for number, text in dict(changes).items():
        lines[number - 1] = text
    return dropfiles.read(write_drop(folder, name, lines), NOW)


@pytest.mark.parametrize("name", EXPECTED.get("files", ()))
def test_what_real_packages_write(name):
    wanted = {key: value for key, value in EXPECTED["files"][name].items() if key != "note"}
    drop = dropfiles.read(SAMPLES / name, datetime.fromisoformat(EXPECTED["now"]))
    assert {key: getattr(drop, key) for key in wanted} == wanted


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("ansi", [True, False])
def test_each_format(tmp_path, name, ansi):
    drop = read(tmp_path, name, alias="Söt Åke", user=12, minutes=41, ansi=ansi)
    assert (drop.handle, drop.ansi) == ("Söt Åke", ansi)
    assert drop.user_number == {"DORINFO1.DEF": None, "BBSDEV.DRP": "12"}.get(name, 12)
    assert drop.minutes_left == (None if name == "BBSDEV.DRP" else 41)


@pytest.mark.parametrize(
    ("name", "changes", "field", "value"),
    [
        ("DOOR32.SYS", {4: "WWIV 5.8", 9: "659"}, "minutes_left", 10),
        ("DOOR32.SYS", {9: "-3"}, "minutes_left", 0),
        ("DOOR32.SYS", {2: "0"}, "socket_handle", None),
        ("DOOR32.SYS", {2: "8"}, "socket_handle", 8),
        ("DOOR32.SYS", {1: "0", 2: "8"}, "socket_handle", None),
        ("DOOR32.SYS", {7: ""}, "handle", "Real Name"),
        ("DOOR.SYS", {18: "600", 19: "999"}, "minutes_left", 10),
        ("DOOR.SYS", {18: "32767", 19: "4"}, "minutes_left", 4),
        ("DOOR.SYS", {1: "COM0"}, "comm", "local"),
        ("DOOR.SYS", {20: "7E"}, "ansi", False),
        ("DOOR.SYS", {36: " "}, "handle", "Real Name"),
        ("DORINFO1.DEF", {8: "Tern"}, "handle", "Tern"),
        ("DORINFO1.DEF", {4: "0"}, "comm", "local"),
        ("CHAIN.TXT", {9: "40", 15: "0"}, "columns", 40),
        ("BBSDEV.DRP", {1: "1.12", 11: "2031-05-01T12:20:59Z"}, "minutes_left", 20),
        ("BBSDEV.DRP", {11: "2031-05-01T11:00:00Z"}, "minutes_left", 0),
        ("BBSDEV.DRP", {12: "UTF-8"}, "charset", "utf-8"),
        ("BBSDEV.DRP", {12: "x-petscii"}, "charset", "ascii"),
        ("BBSDEV.DRP", {2: "socket", 3: "11"}, "socket_handle", 11),
    ],
)
def test_the_habits_of_packages(tmp_path, name, changes, field, value):
    assert getattr(read(tmp_path, name, changes), field) == value


def test_a_door_sys_may_stop_at_line_31(tmp_path):
    path = write_drop(tmp_path, "DOOR.SYS", drop_lines("DOOR.SYS")[:31])
    assert dropfiles.read(path).handle == "Real Name"


@pytest.mark.parametrize("name", FORMATS)
def test_line_ends_marks_padding_and_the_case_of_the_name_do_not_matter(tmp_path, name):
    usual, lines = read(tmp_path, name), drop_lines(name)
    (tmp_path / name).unlink()
    for text in (
        "\n".join(lines),
        "\r".join(lines),
        "\N{BYTE ORDER MARK}" + " \r\n\t".join(lines) + "\x1a",
        "".join(line + ("\n", "\r\n", "\r\r\n")[i % 3] for i, line in enumerate(lines)),
    ):
        (tmp_path / name.lower()).write_bytes(text.encode())
        assert dropfiles.read(tmp_path / name, NOW) == usual


@pytest.mark.parametrize("shift", [-4, -1, 1, 4, 22])
def test_a_shifted_door_sys_is_refused_without_quoting_the_password(tmp_path, shift):
    lines = drop_lines("DOOR.SYS")
    lines[1 : 1 + max(0, -shift)] = ["0"] * max(0, shift)
    with pytest.raises(Failure, match=r"line \d+ should be") as refused:
        dropfiles.read(write_drop(tmp_path, "DOOR.SYS", lines))
    assert PASSWORD not in refused.value.message


@pytest.mark.parametrize(
    ("name", "contents", "words"),
    [
        ("DOOR32.SYS", b"", "line 1 should be 0, 1 or 2, but the file ends"),
        ("DOOR32.SYS", b"2\n5\n9600\nX\n3\nA\nB\n50\n", "line 9 should be the minutes left"),
        ("DOOR.SYS", b"x" * 20_000, "over 16 KB"),
        ("BBSDEV.DRP", b"2.0\n", "line 1 should be a version"),
        ("BBSDEV.DRP", b"1.0\n\x94", "not UTF-8"),
        ("PCBOARD.SYS", b"", "not named as a drop file"),
        ("CHAIN.TXT", None, "There is no file"),
    ],
)
def test_a_bad_file_is_named(tmp_path, name, contents, words):
    if contents is not None:
        (tmp_path / name).write_bytes(contents)
    with pytest.raises(Failure, match=words):
        dropfiles.read(tmp_path / name)


def test_options_can_shorten_a_call_but_never_lengthen_it(tmp_path):
    drop = read(tmp_path, "DOOR32.SYS", minutes=30)
    seconds = [visitor_of(drop, Profile(minutes=m)).call.seconds for m in (None, 0, 10, 99)]
    assert seconds == [1800, 0, 600, 1800]


def test_inspect(tmp_path):
    path = write_drop(tmp_path, "DOOR.SYS", minutes=12)
    shown = cepheus("door", "inspect", path, "--json")
    answer = json.loads(shown.stdout)
    assert answer["ok"] and PASSWORD not in shown.stdout
    assert {"handle": "Tern", "minutes_left": 12, "ansi": True}.items() <= answer["data"].items()
    missing = cepheus("door", "inspect", tmp_path / "CHAIN.TXT", "--json")
    assert (missing.returncode, json.loads(missing.stdout)["error"]["code"]) == (1, "no_drop_file")


@given(st.binary(max_size=30), st.binary(max_size=30), st.integers(1, 9))
def test_telnet_commands_are_stripped_wherever_packets_break(before, after, size):
    commands = b"\xff\xfb\x1f\xff\xf1\xff\xfa\x1f\x00\xff\xff\x00\xf0\xff\xf0\xff\xfe\xff"
    sent, sizes = telnet.escape(before) + commands + telnet.escape(after), []
    reader = telnet.Unframer(lambda *size: sizes.append(size))
    typed = b"".join(reader.feed(sent[i : i + size]) for i in range(0, len(sent), size))
    assert (typed, sizes) == (before + after, [(255, 240)])
