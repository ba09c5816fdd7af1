import asyncio

import pytest

from shell.console import keyboard, questions
from shell.console.console import Interrupted

either_editor = pytest.mark.parametrize("cursor", [True, False])


async def ask(rig, **options):
    task = await rig.start(rig.console.ask("Sure? ", **options))
    await rig.sees("Sure? ")
    return task


@either_editor
async def test_lines_typed_ahead_are_discarded(make_rig, cursor):
    rig = make_rig(cursor=cursor)
    await rig.send("y\rstatus\r\x1b[1;1Rye")
    answer = await ask(rig)
    await rig.send("n\r")
    assert await answer == "n"
    rig.console.close()
    assert rig.rows == ["Ignored 3 lines typed ahead.", "Sure? n"]


async def test_a_paste_still_arriving_is_discarded(make_rig, monkeypatch):
    now = 0.0
    for module in (keyboard, questions):
        monkeypatch.setattr(module, "monotonic", lambda: now)
    rig = make_rig()
    await rig.send("take 1\r")
    assert await rig.console.read_line("> ") == "take 1"
    answer = await rig.start(rig.console.ask("Sure? "))
    for _ in range(5):
        now += 0.004
        await rig.send("y\r")
    assert b"Sure" not in rig.output
    now += 1
    await rig.sees("Sure? ")
    assert "Ignored 5 lines typed ahead." in rig.rows
    assert not answer.done()


async def test_a_stalled_bracketed_paste_is_discarded_to_its_end(make_rig):
    rig = make_rig()
    await rig.send("\x1b[200~take 1\r")
    await rig.console.read_line("> ")
    answer = await ask(rig)
    await rig.send("y\r", "y\r\x1b[20", "1~", "n\r")
    assert await answer == "n"


async def test_a_bracketed_paste_gives_text_but_not_enter(make_rig):
    rig = make_rig()
    answer = await ask(rig)
    await rig.send("\x1b[200~Kestrel\rmore\r\x1b[201~")
    assert not answer.done()
    await rig.send("\r")
    assert await answer == "Kestrel"


@either_editor
async def test_a_secret_is_not_shown_or_kept(make_rig, cursor):
    rig = make_rig(cursor=cursor)
    answer = await ask(rig, secret=True)
    await rig.send("wrong\x15hunter3", "\x7f2\r")
    assert await answer == "hunter2"
    await rig.serve()
    await rig.send("\x19\x1f\x1b[A\r")
    assert rig.lines == [""]
    assert rig.rows == ["Sure?", ">", ">"]


async def test_no_history_or_completion(make_rig):
    rig = make_rig()
    rig.console.remember("status")
    answer = await ask(rig)
    await rig.send("\x1b[Asta\t\x1b[C\r")
    assert (await answer, rig.completed) == ("sta", [])


@pytest.mark.parametrize("early", [True, False])
@pytest.mark.parametrize(
    "end", [lambda c: c.feed(b"\x03"), lambda c: c.feed_eof(), lambda c: c.close()]
)
async def test_interruptions(make_rig, early, end):
    rig = make_rig()
    answer = asyncio.create_task(rig.console.ask("Sure? "))
    if not early:
        await rig.sees("Sure? ")
    end(rig.console)
    with pytest.raises(Interrupted):
        await answer


async def test_a_long_question_wraps_between_words(make_rig):
    rig = make_rig(columns=30)
    await rig.start(rig.console.ask("Accept this work and depart for Sol? [y/N] "))
    assert (rig.rows, rig.cursor) == (["Accept this work and", "depart for Sol? [y/N]"], (22, 1))
