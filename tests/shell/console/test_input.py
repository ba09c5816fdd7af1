"""From bytes to lines."""

import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shell.console import keyboard
from shell.display import Charset

either_editor = pytest.mark.parametrize("cursor", [True, False])


def singly(data):
    return [bytes([byte]) for byte in data]


@either_editor
@pytest.mark.parametrize("enter", [b"\r", b"\n", b"\r\n", b"\r\0"])
async def test_every_enter_is_one_enter_however_split(make_rig, cursor, enter):
    rig = await make_rig(cursor=cursor).serve()
    data = "é星".encode() + enter + enter + b"b" + enter
    await rig.send(data, *singly(data))
    assert rig.lines == ["é星", "", "b"] * 2
    assert b"\r\r\n" not in rig.output


@either_editor
@pytest.mark.parametrize(
    "reply", [b"\x1b[10;1R", b"\x1b[1;2R", b"\x1b[=67;84;101;114;109;1;332c", b"\x1b[?1;2c"]
)
async def test_replies_from_the_terminal_are_swallowed(make_rig, cursor, reply):
    rig = await make_rig(cursor=cursor).serve()
    await rig.send(reply + b"a" + reply + b"b", *singly(reply), "\r")
    assert rig.lines == ["ab"]
    assert b"[6n" not in rig.output


async def test_a_sequence_survives_a_long_gap_after_its_escape(make_rig, monkeypatch):
    monkeypatch.setattr(keyboard, "ESCAPE_SECONDS", 0)
    rig = await make_rig().serve()
    await rig.send("ac", "\x1b", "[D", "b", "\x1b", "b\r")
    assert rig.lines == ["abbc"]


async def test_syncterm_keys_and_characters(make_rig):
    rig = await make_rig(charset=Charset.CP437, bbs_keys=True).serve()
    await rig.send(b"xcaf", b"\x1b[H\x7f", b"\x1b[V\x1b[U\x1b[@", b"\x1b[K", b"\x82z\x08\r")
    assert rig.lines == ["café"]
    assert rig.rows == ["> café", ">"]


@either_editor
async def test_bad_bytes_and_controls(make_rig, cursor):
    rig = await make_rig(cursor=cursor).serve()
    await rig.send(b"a\x82\r", "b\x00\x1c\x16\x18\x9b\u202ec\u00a0d\r")
    assert rig.lines == ["a\ufffd", "bc d"]


@either_editor
@pytest.mark.parametrize("paste", ["one\ntwo\nthr", "\x1b[200~one\rtwo\rthr\x1b[201~"])
async def test_a_paste_runs_a_line_at_a_time(make_rig, cursor, paste):
    rig = await make_rig(cursor=cursor).serve()
    await rig.send(paste)
    assert rig.lines == ["one", "two"]
    assert rig.rows == ["> one", "> two", "> thr"]


async def test_keys_in_a_bracketed_paste_do_nothing(make_rig):
    rig = await make_rig().serve()
    await rig.send("\x1b[200~sta\tb\x15\x1b[D\x04c\x1b[201~\r")
    assert rig.lines == ["sta bc"]


@either_editor
async def test_input_before_the_prompt_is_read_before_the_end(make_rig, cursor):
    rig = make_rig(cursor=cursor)
    rig.console.feed(b"one\rtwo\runfinished")
    rig.console.feed_eof()
    await (await rig.serve()).task
    assert rig.lines == ["one", "two"]


@either_editor
async def test_ctrl_c_prompts_again_and_ctrl_d_ends_only_an_empty_line(make_rig, cursor):
    rig = await make_rig(cursor=cursor).serve()
    await rig.send("oops", "\x03", "\x03", "a\x04\r")
    assert rig.rows == ["> oops^C", "> ^C", "> a", ">"]
    await rig.send("b\r\x04c\r")
    await rig.task
    assert rig.lines == ["a", "b"]


KEYS = [*singly(bytes(range(32))), b"\x1b[", b"\x1b[A", b"\x1b[200~", b"\x1b[201~", b"\x7f"]
PIECES = st.binary(max_size=12) | st.sampled_from([*KEYS, b"s", b"w", "星e\u0301".encode() * 9])


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(
    packets=st.lists(PIECES, max_size=40),
    cursor=st.booleans(),
    charset=st.sampled_from(Charset),
    size=st.sampled_from([(20, 5), (40, 24), (80, 24)]),
)
def test_random_bytes(make_rig, packets, cursor, charset, size):
    async def run():
        rig = make_rig(cursor=cursor, charset=charset, columns=size[0], rows=size[1])
        rig.console.load_history(["status", "ship rename 星"])
        rig.console.set_status("docked")
        await rig.serve()
        for packet in packets:
            await rig.send(packet)
            assert all(row[size[0] - 1].data == " " for row in rig.screen.buffer.values())
        rig.console.feed_eof()
        await rig.task
        assert all(line.isprintable() for line in rig.lines)
        assert cursor or b"\x1b" not in rig.output

    asyncio.run(run())
