"""A list that is read in parts loses no row, and one that has a limit says so."""

import json

import pytest
from msgspec.structs import replace

from shell.commands.mail import mail
from shell.dispatch import Answer
from shell.screen.figures import Calendar
from shell.session.long_lists import with_rest
from shell.session.replies import Reply
from shell.syntax.declaration import PART_ROWS, ListPart
from shell.syntax.parser import Invocation
from sim.core.scheduler import Internal, Outcome
from sim.core.units import DAY
from sim.players import moderation
from sim.players.notices import notify


def announce(game, number):
    notice = moderation.Announcement("operator", "Hello")
    game.do(lambda universe: [notify(universe, 1, notice) for _ in range(number)])
    return game.run("events")["cursor"]


@pytest.mark.parametrize("options", ["--csv", "--since 0 --csv"])
def test_an_export_of_events_has_them_all(game, options):
    latest = announce(game, 1200)
    lines = game.screen(f"events {options}")
    assert [int(line.split(",")[0]) for line in lines[1:]] == list(range(1, latest + 1))


def test_a_page_of_events_gives_the_cursor_for_the_rest(game):
    announce(game, 1200)
    page = game.run("events --since 100")
    assert [event["cursor"] for event in page["events"]] == list(range(101, 601))
    assert (page["cursor"], page["more"]) == (600, True)


def test_the_digest_counts_what_it_leaves_out(game):
    latest = announce(game, 1200)
    digest = game.run("digest")
    assert len(digest["events"]) + digest["left_out"] == latest


@pytest.mark.parametrize("box", ["list", "sent"])
def test_all_mail_is_listed_past_the_rows_that_have_numbers(game, monkeypatch, box):
    monkeypatch.setattr(mail, "MOST_NUMBERED", 4)
    monkeypatch.setattr(mail, "PART_ROWS", 3)
    for number in range(11):
        game.run("mail send ada Hello --yes")
        game.advance(number % 2 * 60)
    page = game.run(f"mail {box}")["messages"]
    assert len(page) >= 11
    assert game.run(f"mail {box} --all")["messages"] == page


def test_the_whole_log_is_listed(game):
    notes = [str(number) for number in range(2 * PART_ROWS + 1)]
    game.do(lambda universe: [moderation.record(universe, "op", "x", note=n) for n in notes])
    assert [row["note"] for row in game.run("log --all", None)["actions"]] == notes
    assert [row["note"] for row in game.run("log", None)["actions"]] == notes[-20:]


def test_an_export_says_when_its_list_has_a_limit(game):
    game.advance(DAY)
    assert game.run("news stories --all")["more"]
    assert game.screen("news stories --csv")[201].startswith("News stops at 200 items.")


async def test_a_list_that_breaks_off_cannot_pass_for_the_whole(game):
    announce(game, PART_ROWS)
    events = game.reply("events --all").answer.result
    part = ListPart(events, read_next=lambda: None)
    outcomes = [Outcome(0, part), Outcome(0, refusal=Internal("abc").report())]

    async def read_next(_):
        return outcomes.pop(0)

    call = Invocation("events", {}, json=True)
    first = await with_rest(Reply(0, Answer(events, 0, part=part), json=True), call, read_next)
    replies = [replace(first, rest=None), *[reply async for reply in first.rest]]
    broken, refusal = b"".join(reply.envelope(Calendar()) for reply in replies).splitlines()

    with pytest.raises(json.JSONDecodeError):
        json.loads(broken)
    assert (json.loads(refusal)["error"]["reference"], replies[-1].status) == ("abc", 70)
