"""What a console may cost, counted in writes, turns and objects, never in seconds."""

import asyncio
import gc
import signal
import threading
import tracemalloc
import weakref

import pytest
from msgspec.structs import replace

from shell.console import console, keyboard
from shell.console.console import MAX_LINE

either_editor = pytest.mark.parametrize("cursor", [True, False])


async def answer_commands(rig):
    while (line := await rig.console.read_line("Kestrel> ")) is not None:
        await rig.console.interruptible(asyncio.sleep(0))
        await rig.console.show([f"did {line}"])
        rig.console.set_status(f"after {line}")


async def test_a_whole_line_is_one_write_and_needs_no_toolkit(make_rig, patient, monkeypatch):
    monkeypatch.delattr(console.FullEditor, "__init__")
    rig = make_rig()
    await rig.start(answer_commands(rig))
    await rig.send("one\r")
    rig.writes.clear()
    loop = asyncio.get_running_loop()
    with monkeypatch.context() as patch:
        patch.setattr(loop, "create_task", None)
        patch.setattr(loop, "call_at", None)
        await rig.send("two\r")
    assert len(rig.writes) == 1
    assert rig.output.endswith(b"Kestrel> ")
    assert rig.rows[2:] == ["Kestrel> two", "did two", "Kestrel>", "after two"]


@either_editor
async def test_a_key_is_one_write_which_does_not_repeat_the_prompt(make_rig, patient, cursor):
    rig = make_rig(cursor=cursor)
    await rig.start(answer_commands(rig))
    rig.writes.clear()
    await rig.send(*"go Sol\r")
    assert len(rig.writes) == 7
    assert rig.output.count(b"Kestrel") == 1


async def test_a_slow_command_still_gets_its_echo(make_rig):
    rig = make_rig()
    await rig.send("wait\r")
    await rig.console.read_line("> ")
    await rig.sees("> wait\r\n")


@either_editor
async def test_the_line_limit(make_rig, cursor):
    rig = await make_rig(cursor=cursor, emulate=False).serve()
    full = "x" * MAX_LINE
    await rig.send(f"{full}\r", f"{full}y\r", f"{full}yyy\x7f\x7f\r", f"{full}y\x15ok\r")
    assert [len(line) for line in rig.lines] == [MAX_LINE, MAX_LINE + 1, MAX_LINE + 1, 2]


async def test_yanks_stop_at_the_limit(make_rig):
    rig = await make_rig(emulate=False).serve()
    await rig.send("ab" + "\x15\x19\x19" * 100 + "\r")
    await rig.until(lambda: rig.lines)
    assert len(rig.lines[0]) == MAX_LINE + 1


async def test_a_line_taller_than_the_screen_scrolls(make_rig):
    rig = await make_rig(columns=20, rows=5).serve()
    await rig.send("x" * 500 + "end")
    assert rig.rows[-1].endswith("end")
    await rig.send("\x01")
    assert (rig.rows[0], rig.cursor) == ("> " + "x" * 17, (2, 0))


@pytest.mark.parametrize("brackets", [(b"", b""), (b"\x1b[200~", b"\x1b[201~")])
@pytest.mark.parametrize(("length", "count"), [(1_000_000, 1), (99, 10_000)])
async def test_a_megabyte_paste(make_rig, brackets, length, count):
    rig = await make_rig(emulate=False).serve()
    await rig.pour(brackets[0] + (b"x" * length + b"\n") * count + brackets[1])
    rig.console.feed_eof()
    await rig.task
    assert rig.lines == ["x" * min(length, MAX_LINE + 1)] * count
    assert not rig.paused


@pytest.mark.parametrize("key", [b"x\r", b"\x1b[D", b"\x1b[1;1R", b"\x03"])
async def test_a_flood_gives_way_to_other_players(make_rig, monkeypatch, key):
    monkeypatch.setattr(keyboard, "TURN_SECONDS", 0)
    rig = await make_rig(emulate=False).serve()
    await rig.send(key * 200 + b"end\r")
    assert "end" not in rig.lines
    await rig.until(lambda: "end" in rig.lines)


async def test_a_flood_of_edits_keeps_little(make_rig):
    rig = await make_rig(emulate=False).serve()
    await rig.send("x" * 4000)
    tracemalloc.start()
    try:
        await rig.pour(b" y\x17\x19\x7f" * 300 + b"\r")
        await rig.until(lambda: rig.lines)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 500_000


async def test_nothing_piles_up_for_a_client_that_has_stopped_reading(make_rig):
    rig = await make_rig(emulate=False).serve()
    rig.reading.clear()
    await rig.send("a")
    rig.writes.clear()
    for number in range(100):
        rig.console.notice(["Mail"])
        rig.console.set_status(str(number))
        rig.console.display = replace(rig.console.display, columns=40 + number)
        await rig.send("x" * 1000 + "\r")
    assert (rig.writes, rig.paused) == ([], True)
    rig.reading.set()
    await rig.until(lambda: len(rig.lines) == 100)
    assert not rig.paused


async def test_show_waits_for_the_client(make_rig):
    rig = make_rig(emulate=False, pager=False)
    rig.reading.clear()
    showing = await rig.start(rig.console.show(["x" * 70] * 10_000))
    assert not showing.done()
    assert len(rig.output) < 20_000


@pytest.mark.parametrize("stage", ["", "half", "w\t", "\x1b", "\x12", "wait\r"])
async def test_closing_leaves_nothing_behind(make_rig, stage):
    loop = asyncio.get_running_loop()
    before = signal.getsignal(signal.SIGINT), threading.active_count(), asyncio.all_tasks()

    async def session(console):
        await console.read_line("> ")
        await console.interruptible(asyncio.Event().wait(), lambda: "waiting")

    rig = make_rig(emulate=False)
    task = await rig.start(session(rig.console))
    await rig.send(stage)
    assert loop.get_exception_handler() is None
    rig.console.notice(["Mail"])
    rig.console.close()
    assert b"\x1b[?2004l" in rig.writes[-1]
    await rig.settle()
    assert isinstance(task.exception(), console.Interrupted)
    assert before == (
        signal.getsignal(signal.SIGINT),
        threading.active_count(),
        asyncio.all_tasks(),
    )
    assert all(timer.cancelled() for timer in loop._scheduled)


async def test_a_closed_console_is_freed_without_the_collector(make_rig):
    gc.disable()
    try:
        rig = await make_rig(emulate=False).serve()
        await rig.send("w\t", "\t")
        rig.console.close()
        await rig.task
        wire = weakref.ref(rig)
        del rig.console, rig
        assert wire() is None
    finally:
        gc.enable()
