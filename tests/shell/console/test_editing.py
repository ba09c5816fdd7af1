"""Keys, history and completion, in both editors."""

import re

import pytest
from msgspec.structs import replace

from shell.console import console, keyboard
from shell.console.completion import Candidate, complete
from shell.console.history import MAX_LINES, History

UP, DOWN, RIGHT, LEFT, END = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[F"
HISTORY = ["go Sol", "status", "go Ross 154", "work", "status"]

either_editor = pytest.mark.parametrize("cursor", [True, False])


@pytest.mark.parametrize(
    ("keys", "line"),
    [
        ("bc\x01a\x05d", "abcd"),
        (f"ac{LEFT}b{RIGHT}d\x7f", "abc"),
        ("abc\x02\x02\x04\x1b[3~", "a"),
        ("one two\x17\x01\x19 ", "two one "),
        ("one two\x1bb\x0b\x01\x1bd\x19\x1by", "two "),
        ("one two\x1b\x7f\x15x", "x"),
        ("ab\x14", "ba"),
        ("one two\x01\x1bu\x1bf!", "ONE two!"),
        ("one\x15\x1f", "one"),
        ("x \x1b.\x1b.", "x work"),
        ("\x1b9\x1b9\x1b9x\x18\x05\x1b!", "x"),
        (UP * 3, "go Ross 154"),
        (UP * 9, "go Sol"),
        (f"G{UP}{UP}{DOWN}", "go Ross 154"),
        (f"go{UP}{DOWN}{DOWN}", "go"),
        ("\x12ross", "go Ross 154"),
        ("\x12go\x12", "go Sol"),
        ("\x12sx\x7fol\x05!", "go Sol!"),
        ("\x12sol\t", "go Sol"),
        ("wo\x12\x07", "wo"),
        ("\x12nothing", ""),
        ("go", "go"),
        *[(f"go{key}", "go Ross 154") for key in (RIGHT, END, "\x06")],
        ("go\x1bf", "go Ross"),
    ],
)
async def test_keys(make_rig, keys, line):
    rig = await make_rig().serve()
    rig.console.load_history(HISTORY)
    await rig.send(*keys, "\r", keys + "\r")
    assert rig.lines == [line, line]
    assert rig.rows == [f"> {line}".rstrip()] * 2 + [">"]


async def test_the_suggestion_is_grey_and_only_what_was_remembered(make_rig):
    rig = await make_rig().serve()
    await rig.send("stow\r")
    rig.console.remember("status")
    await rig.send("st")
    assert (rig.rows[-1], rig.cursor) == ("> status", (4, 1))
    assert [rig.screen.buffer[1][x].fg for x in (3, 4)] == ["default", "brightblack"]
    assert not re.search(rb"[34]8;[25]", rig.output)


async def test_without_colour_there_is_no_suggestion_and_no_colour_code(make_rig):
    rig = make_rig(colour=False)
    rig.console.remember("status")
    rig.console.set_status("\x1b[31mdocked\x1b[0m")
    await rig.serve("\x1b[1m>\x1b[0m ")
    await rig.send("s", RIGHT, "\t", "\t")
    assert rig.rows[2].startswith("  ship ")
    assert rig.rows[1].startswith("> status ")
    assert not re.search(rb"\x1b\[[0-9;]*m", rig.output)


async def test_search_shows_its_query(make_rig):
    rig = await make_rig().serve()
    rig.console.load_history(HISTORY)
    await rig.send("\x12", "sol")
    assert (rig.rows, rig.cursor) == (["> go Sol", "search: sol"], (11, 1))
    await rig.send("x")
    assert rig.rows == [">", "no match: solx"]


def test_history_is_bounded():
    history = History()
    for number in range(2 * MAX_LINES):
        history.add(str(number))
    assert len(history.get_strings()) == MAX_LINES
    for number in range(20):
        history.add(f"{number:4000}")
    assert len(history.get_strings()) == 5


async def test_ctrl_l_clears_the_screen(make_rig):
    rig = await make_rig().serve()
    await rig.send("one\r", "tw", "\x0c")
    assert rig.rows == ["> tw"]


@either_editor
async def test_long_lines_stay_out_of_the_last_column(make_rig, cursor):
    rig = await make_rig(columns=20, cursor=cursor).serve()
    text = "a" * 16 + "星" + "b" * 17
    await rig.send(text + "\r", *text, "\r")
    assert rig.rows == ["> " + "a" * 16, "星" + "b" * 17] * 2 + [">"]


async def test_the_plain_editor(make_rig):
    rig = make_rig(cursor=False, columns=20)
    rig.console.set_status("docked")
    await rig.serve()
    await rig.send(*"junk\x15go tox\x7f Sol  \x17Ross", UP, LEFT)
    assert rig.rows == ["> go to Ross"]
    await rig.send(" 15400000", "\x08" * 5)
    assert rig.rows[-1] == "> go to Ross 154"
    await rig.send("\r")
    assert rig.lines == ["go to Ross 154"]
    assert b"\x1b" not in rig.output


@either_editor
async def test_keys_after_tab_wait_for_the_completion(make_rig, cursor):
    rig = await make_rig(cursor=cursor).serve()
    rig.completer_ready.clear()
    await rig.send("sta\t", "now\r")
    assert rig.lines == []
    rig.completer_ready.set()
    await rig.send("go bar\tS\r")
    assert rig.lines == ["status now", "go Barnard's S"]
    assert rig.completed == ["sta", "go bar"]


async def test_a_completion_is_dropped_after_ctrl_c_or_too_long(make_rig, monkeypatch):
    rig = await make_rig().serve()
    rig.completer_ready.clear()
    await rig.send("sta\t", "\x03")
    monkeypatch.setattr(console, "COMPLETION_SECONDS", 0)
    await rig.send("shi\t\r")
    assert rig.rows == ["> sta^C", "> shi", ">"]


async def test_completing_in_the_middle_of_a_line(make_rig):
    rig = await make_rig().serve()
    await rig.send("sta now\x1bb\x02\t!\r")
    assert rig.lines == ["status !now"]


def test_candidates_may_replace_different_amounts():
    candidates = [Candidate("Ross 154", "", 6), Candidate("155", "", 1)]
    assert complete("go ross 1", candidates) == (
        "go Ross 15",
        [Candidate("Ross 154", "", 7), Candidate("155", "", 2)],
    )


async def test_the_menu_at_forty_columns(make_rig, monkeypatch):
    monkeypatch.setattr(keyboard, "ESCAPE_SECONDS", 0)
    rig = await make_rig(columns=40).serve()
    await rig.send("sh\t")
    assert rig.rows == [
        "> ship",
        "  ship      Your ship and its fittings",
        "  shipyard  Hulls for sale at this p...",
    ]
    await rig.send("\t", DOWN)
    assert rig.rows[0] == "> shipyard"
    assert rig.rows[2].startswith("> shipyard")
    await rig.send("\x1b")
    assert rig.rows == ["> ship"]
    await rig.send("\t", "\x1b[Z", "\r")
    assert rig.rows == ["> shipyard", ">"]


async def test_a_long_menu_has_columns_and_pages(make_rig):
    rig = await make_rig(columns=40).serve()
    await rig.send(f"w\t\t{RIGHT}")
    assert rig.rows[:2] == ["> world10", "  world00  Port 0 > world10  Port 10"]
    assert rig.rows[-1] == "  1-20 of 60"
    await rig.send(RIGHT)
    assert rig.rows[-1] == "  21-40 of 60"


async def test_the_plain_editor_lists_candidates(make_rig):
    rig = await make_rig(cursor=False).serve()
    await rig.send("bar\t")
    assert rig.rows == [
        "> Barnard's",
        "  Barnard's Star  1.8 pc",
        "  Barnard's Loop  440 pc",
        "> Barnard's",
    ]


async def test_a_new_display_redraws_the_line(make_rig):
    rig = await make_rig().serve()
    await rig.send("a" * 30)
    rig.console.display = replace(rig.console.display, columns=20)
    await rig.settle()
    assert rig.rows == ["> " + "a" * 17, "a" * 13]
    rig.console.display = replace(rig.console.display, columns=80, cursor=False)
    await rig.settle()
    rig.writes.clear()
    await rig.send("b", "\r")
    assert rig.rows == ["> " + "a" * 30 + "b", ">"]
    assert b"\x1b" not in rig.output
