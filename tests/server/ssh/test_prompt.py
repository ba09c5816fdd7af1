"""The shell as a person meets it, through OpenSSH and an emulated screen."""

import re

import pytest

from tests.support.live import Terminal, serving


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    yield from serving(tmp_path_factory)


def shell(server, name, *size):
    """The prompt of a new trader, whose ship is the Kestrel."""
    lines = "register\ncaptain create --ship Kestrel --yes\n"
    assert server.ssh(name, "batch", lines).returncode == 0
    return Terminal(server.ssh_command(name), *size)


def answer(terminal, question, keys):
    terminal.asks(question)
    terminal.type(f"{keys}\r")


def test_captain_creation_asks_again_after_a_bad_answer_and_can_be_cancelled(server):
    server.run("maker", "register")
    with Terminal(server.ssh_command("maker"), 80, 50) as terminal:
        terminal.sees("Next: captain create")
        terminal.enter("capt cr", "[trader] ")
        terminal.type("\x03")
        terminal.sees("Cancelled.")

        terminal.enter("captain create", "[trader] ")
        terminal.type("pirate\r")
        terminal.sees("Type trader, privateer or navy.")
        answer(terminal, "[trader] ", "2")
        answer(terminal, "[yours] ", "!!!")
        terminal.sees("A name takes")
        answer(terminal, "[yours] ", "--yes O'Neil")
        answer(terminal, "[any] ", 'The "Ox"')
        terminal.sees("A sponsor owns the ship")
        answer(terminal, "[y/N] ", "y")
        terminal.asks('The "Ox"> ')
    sheet = server.run("maker", "captain")
    assert (sheet["career"], sheet["captain"]["name"]) == ("privateer", "--yes O'Neil")


def test_only_a_typed_yes_to_the_terms_shown_commits(server):
    with shell(server, "wary", 80, 50) as terminal:
        terminal.asks("Kestrel> ")
        terminal.paste("go barn\ry\r")
        terminal.sees("Ignored 1 line typed ahead")
        answer(terminal, "[y/N] ", "")
        terminal.sees("Cancelled.")

        terminal.enter("take barn", "[y/N] ")
        server.admin("advance", "8d")
        terminal.type("y\r")
        terminal.sees("That has changed, or you have yet to see it")
    assert server.run("wary", "status")["phase"] == "docked"


def test_aliases_take_further_words_and_complete(server):
    with shell(server, "brief", 80, 50) as terminal:
        terminal.asks("Kestrel> ")
        terminal.enter("alias look system")
        terminal.type("\x0clook barn\t")
        terminal.asks("look Barnard's Star ")
        terminal.type("\r")
        terminal.sees("pc away, Jump-2")
        terminal.enter("stauts")
        terminal.sees("Did you mean status")


def test_history_is_stored_without_secrets(server):
    with shell(server, "keeper") as terminal:
        terminal.asks("Kestrel> ")
        terminal.enter("crew navigator")
        terminal.enter("password set hunter2hunter2")
        terminal.enter("password set hunter2 hunter2")
        terminal.enter("alias p password set hunter2hunter2")
        terminal.type("\x04")
        terminal.until(lambda: terminal.process.poll() == 0)
    with Terminal(server.ssh_command("keeper")) as terminal:
        terminal.asks("Kestrel> ")
        terminal.type("\x1b[A")
        terminal.asks("Kestrel> crew navigator")


def test_the_prompt_follows_the_ship_without_a_command(server):
    with shell(server, "renamed", 80, 50) as terminal:
        terminal.asks("Kestrel> ")
        server.run("renamed", "ship rename Tern")
        terminal.asks("Tern> ")


def test_a_notice_keeps_the_half_typed_line_and_is_told_once(server):
    with shell(server, "flier", 80, 50) as terminal:
        terminal.asks("Kestrel> ")
        terminal.enter("go barn --yes")
        terminal.type("\x0cdist\x1b[D\x1b[D")
        terminal.asks("Kestrel> di")
        server.admin("advance", "2d")
        terminal.sees("Kestrel jumped for Barnard's Star")
        terminal.type("ge\r")
        terminal.sees("Nothing new has happened")

        terminal.type("\x0cevents --follow\r")
        terminal.until(lambda: re.search(r"day \d+ [\d:]+ Kestrel jumped", terminal.text))
        server.admin("advance", "20d")
        terminal.until(lambda: re.search(r"day \d+ [\d:]+ Kestrel docked", terminal.text))
        terminal.type("\x03")
        terminal.asks("Kestrel> ")
        assert terminal.text.count("Kestrel docked") == 1
        terminal.sees("docked at Barnard's Star | Cr")


def test_a_returning_player_gets_the_digest_and_status_on_one_screen(server):
    server.enlist("absent")
    server.run("absent", "take Alpha Centauri A --yes")
    server.admin("advance", "60d")
    with Terminal(server.ssh_command("absent"), 40, 24) as terminal:
        terminal.asks("> ")
        terminal.sees("| Cr")
        assert terminal.text.startswith("While you were away")
        terminal.sees(": events --since 0")
        terminal.sees("docked at Alpha Centauri A (port A)")
    assert server.run("absent", "digest")["events"] == []


def test_a_player_overrides_what_the_terminal_claims(server):
    with shell(server, "plain", 80, 50) as terminal:
        terminal.asks("Kestrel> ")
        for line in ("set width 40", "set charset ascii", "set colour off", "set cursor off"):
            terminal.enter(line)
        server.run("plain", "ship rename Zoë")
        mark = len(terminal.raw)
        terminal.type("ship\r")
        terminal.asks("Zoe> ")
        shown = terminal.raw[mark:]
    assert shown.isascii() and b"\x1b" not in shown
    assert b"Zoe, " in shown and max(map(len, shown.splitlines())) < 40


def test_deadlines_show_real_time_when_the_clock_runs(new_server):
    server = new_server("--seed", "1")
    with shell(server, "ada", 80, 50) as terminal:
        terminal.asks("Kestrel> ")
        terminal.enter("take barn --yes")
        assert re.search(r"Due +\w{3} \d\d:\d\d \(day \d+\)", terminal.text)
        terminal.type("\x0cwait\r")
        terminal.until(lambda: re.search(r"Waiting, about \d+h", terminal.text))
        terminal.type("\x03")
        terminal.asks("Kestrel> ")
