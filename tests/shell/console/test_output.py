"""The pager, notices, the status line and waits."""

import asyncio

import pytest

from shell.console.console import Interrupted
from shell.console.screen import MAX_NOTICE_LINES

LINES = [f"row {number}" for number in range(30)]

either_editor = pytest.mark.parametrize("cursor", [True, False])


async def paging(rig):
    async def session():
        await rig.console.show(LINES)
        rig.lines.append(await rig.console.read_line("> "))

    await rig.start(session())
    return rig


@either_editor
@pytest.mark.parametrize("stop", ["q", "\x03"])
async def test_the_pager(make_rig, cursor, stop):
    rig = await paging(make_rig(rows=10, cursor=cursor))
    assert rig.rows == [*LINES[:9], "-- 30% -- Space: more, q: stop"]
    await rig.send("\r", "\x1b[5;5R")
    assert rig.rows[:-1] == LINES[1:10]
    await rig.send(" ")
    assert rig.rows[:-1] == LINES[10:19]
    await rig.send(stop)
    assert rig.rows == [*LINES[10:19], ">"]
    assert cursor or b"\x1b" not in rig.output


@pytest.mark.parametrize(
    ("packets", "line"),
    [(["s", "tow\r"], "stow"), (["quit\r"], "quit"), (["\x1b[200~q\r\x1b[201~"], "q")],
)
async def test_typing_ends_paging_and_begins_a_command(make_rig, packets, line):
    rig = await paging(make_rig(rows=10))
    await rig.send(*packets)
    await rig.sees("row 29")
    assert rig.lines == [line]


@pytest.mark.parametrize(
    ("pager", "ahead", "pauses"),
    [(False, "", False), (True, "x", False), (True, "\x1b[1;1R", True)],
)
async def test_when_the_pager_pauses(make_rig, pager, ahead, pauses):
    rig = make_rig(rows=10, pager=pager)
    await rig.send(ahead)
    await paging(rig)
    assert (b"row 29" not in rig.output) == pauses
    rig.console.feed_eof()
    await rig.task
    await rig.sees("row 29")


@pytest.mark.parametrize(("colour", "shown"), [(True, b"\x1b[31ma\x1b[0m"), (False, b"a")])
async def test_only_colour_gets_through(make_rig, colour, shown):
    rig = make_rig(colour=colour)
    await rig.console.show(["\x1b[31ma\x1b[0m\x1b[6n\x07\r"])
    rig.console.close()
    assert rig.output == shown + b"[6n\r\n"


@either_editor
@pytest.mark.parametrize("typed", ["", "half"])
async def test_a_notice_keeps_the_line(make_rig, cursor, typed):
    rig = await make_rig(cursor=cursor).serve()
    await rig.send(typed)
    rig.console.notice(["Mail", "News"])
    await rig.settle()
    assert (rig.rows, rig.cursor) == (["Mail", "News", f"> {typed}".strip()], (2 + len(typed), 2))
    await rig.send("!\r")
    assert rig.lines == [typed + "!"]


async def test_notices_wait_for_the_pager_and_are_bounded(make_rig):
    rig = await paging(make_rig(rows=10))
    for number in range(MAX_NOTICE_LINES + 7):
        rig.console.notice([f"notice {number}."])
    await rig.settle()
    assert b"notice" not in rig.output
    await rig.send("q")
    assert b"(7 lines of notices skipped)\r\nnotice 7." in rig.output


@either_editor
async def test_the_pager_says_that_a_notice_is_waiting(make_rig, cursor):
    rig = await paging(make_rig(columns=40, rows=10, cursor=cursor))
    rig.console.notice(["Attacked"])
    await rig.settle()
    assert rig.rows == [*LINES[:9], "! Notice waiting. Space: more, q: read"]
    await rig.send("q")
    assert rig.rows[-3:] == [LINES[8], "Attacked", ">"]


async def test_a_notice_appears_while_a_command_runs(make_rig):
    rig = make_rig()
    rig.console.notice(["Mail"])
    await rig.sees("Mail")


@pytest.mark.parametrize("packets", [["go\r"], ["g", "o", "\r"]])
async def test_the_status_stays_under_the_line_and_out_of_scrollback(make_rig, packets):
    rig = make_rig(columns=20, rows=5)
    rig.console.set_status(lambda: f"{len(rig.lines)} done, and much more besides")
    await rig.serve()
    await rig.send(*packets * 8, "x")
    assert (rig.rows, rig.cursor) == (["> go"] * 3 + ["> x", "8 done, and much mo"], (3, 3))
    assert {row[0].data for row in rig.screen.history.top} == {">"}


@pytest.mark.parametrize("typed", ["", "x"])
async def test_the_status_is_redrawn_only_when_it_changes(make_rig, typed):
    rig = await make_rig().serve()
    await rig.send(typed)
    for text, writes in [("docked", 1), ("docked", 0), ("away", 1), ("", 1)]:
        rig.writes.clear()
        rig.console.set_status(text)
        await rig.settle()
        assert (len(rig.writes), rig.rows[1:]) == (writes, [text] if text else [])


@pytest.mark.parametrize("cursor", [True, False])
@pytest.mark.parametrize("typed", ["", "go"])
async def test_a_new_prompt_replaces_the_old_and_keeps_the_line(make_rig, typed, cursor):
    rig = await make_rig(cursor=cursor).serve()
    await rig.send(typed)
    rig.console.set_prompt("Tern> ")
    await rig.settle()
    assert rig.rows == [f"Tern> {typed}".strip()]
    await rig.send("x\r")
    assert rig.lines == [f"{typed}x"]


async def test_the_status_can_be_switched_off(make_rig):
    rig = make_rig(status_line=False)
    rig.console.set_status("docked")
    assert (await rig.serve()).rows == [">"]


async def test_ctrl_c_cancels_a_wait_and_drops_what_was_typed_ahead(make_rig):
    rig = make_rig()
    work = asyncio.get_running_loop().create_future()
    waiting = await rig.start(rig.console.interruptible(work))
    await rig.send("dropped\r", "\x03kept\r")
    with pytest.raises(Interrupted):
        await waiting
    assert work.cancelled()
    assert (await rig.serve()).lines == ["kept"]


async def test_ctrl_c_just_before_a_wait_cancels_it(make_rig):
    rig = make_rig()
    await rig.send("\x03")
    with pytest.raises(Interrupted):
        await rig.console.interruptible(asyncio.Event().wait())


async def test_ctrl_c_during_any_command_drops_what_was_typed_ahead(make_rig):
    rig = make_rig()
    await rig.send("dropped\r", "\x03", "kept\r")
    assert (await rig.serve()).lines == ["kept"]


async def test_a_wait_passes_on_its_own_timeout_and_cancellation(make_rig):
    rig = make_rig()
    with pytest.raises(TimeoutError):
        await rig.console.interruptible(asyncio.wait_for(asyncio.Event().wait(), 0))
    waiting = await rig.start(rig.console.interruptible(asyncio.Event().wait()))
    waiting.cancel()
    with pytest.raises(asyncio.CancelledError):
        await waiting


@either_editor
async def test_progress(make_rig, cursor):
    rig = make_rig(cursor=cursor)
    work, state = asyncio.get_running_loop().create_future(), "10 s to go"
    waiting = await rig.start(rig.console.interruptible(work, lambda: state))
    await rig.sees(state)
    state = "9 s"
    rig.console.notice(["Mail"])
    await rig.sees("Mail")
    state = "8 s"
    if cursor:
        await rig.until(lambda: rig.rows == ["Mail", "8 s"])
    work.set_result(42)
    assert await waiting == 42
    await rig.serve()
    assert rig.rows == (["Mail", ">"] if cursor else ["10 s to go", "Mail", ">"])
