"""What a script can rely on, through the OpenSSH client."""

import contextlib
import csv
import itertools
import json
import subprocess
import threading

import pytest

from shell.views import status as status_screen
from tests.support.hosted import hosting
from tests.support.live import PATIENCE, Terminal, serving

_numbers = itertools.count()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    yield from serving(tmp_path_factory)


class Player:
    """A new trader on the shared server."""

    def __init__(self, server):
        self.server, self.name = server, f"player{next(_numbers)}"
        server.enlist(self.name)

    def ssh(self, line=None, stdin=b""):
        return self.server.ssh(self.name, line, stdin)

    def run(self, line):
        return self.server.run(self.name, line)

    def batch(self, *lines, options=""):
        """The exit status, and an envelope for each line that ran."""
        result = self.ssh(f"batch --json {options}", "\n".join(lines))
        assert result.stderr == ""
        return result.returncode, [json.loads(line) for line in result.stdout.splitlines()]

    @contextlib.contextmanager
    def script(self, request="batch --json"):
        """A channel that stays open."""
        command = [*self.server.ssh_command(self.name, "-T"), request]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, text=True, bufsize=1, **pipes) as process:
            watchdog = threading.Timer(PATIENCE, process.kill)
            watchdog.start()
            try:
                yield process
            finally:
                watchdog.cancel()
                process.kill()


@pytest.fixture
def player(server):
    return Player(server)


def receive(script):
    return json.loads(script.stdout.readline())


def ask(script, line):
    print(line, file=script.stdin)
    return receive(script)


def codes(envelopes):
    return [None if each["ok"] else each["error"]["code"] for each in envelopes]


def test_a_file_from_a_windows_editor(player):
    text = (
        "\ufeff# rename her\r\n\r\n  ship rename Zoë #1\r\n \t\r\n  # and look\r\nstatus\r\nstauts"
    )
    result = player.ssh("batch --json", text)
    renamed, status, wrong = map(json.loads, result.stdout.splitlines())
    assert renamed["data"]["ship_name"] == status["data"]["ship_name"] == "Zoë #1"
    assert (result.returncode, wrong["error"]["line"], wrong["error"]["committed"]) == (2, 7, 2)


def test_piped_input_alone_is_a_batch_and_quit_ends_it(player):
    result = player.ssh(stdin="ship rename Kestrel\nquit\nship rename Never\n")
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.startswith("Your ship is now the Kestrel.\nSafe voyages.\n")
    assert "Never" not in result.stdout


@pytest.mark.parametrize(("failing", "status"), [("fuel buy", 1), ("fule buy", 2)])
def test_a_batch_stops_at_its_first_failure(player, failing, status):
    # More lines than the scheduler takes at once, on each side of the failure.
    before = [f"ship rename Before {number}" for number in range(1, 51)]
    result = player.ssh("batch", "\n".join([*before, failing, *["ship rename After"] * 50]))
    assert result.returncode == status
    assert len(result.stdout.splitlines()) == 50
    assert result.stderr.startswith("Line 51: ")
    assert "50 commands before it done and committed" in result.stderr
    assert player.run("status")["ship_name"] == "Before 50"


def test_keep_going_answers_every_line_and_ends_with_the_worst_status(player):
    status, answers = player.batch("fuel buy", "status", options="--keep-going")
    assert (status, codes(answers)) == (1, ["tank_full", None])
    lines = b"fuel buy\n\xff\n" + b"x" * 10_000 + b"\nwho\nfuel buy\nstatus\n"
    result = player.ssh("batch --keep-going --json", lines)
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert codes(answers) == ["tank_full", "not_text", "line_too_long", None, "tank_full", None]
    assert [each["error"]["line"] for each in answers if not each["ok"]] == [1, 2, 3, 5]
    assert result.returncode == 2


def test_exit_statuses_and_streams_of_single_commands(player):
    for line, status in (("status", 0), ("fuel buy", 1), ("stauts", 2), ("batch --fast", 2)):
        result = player.ssh(line)
        assert (result.returncode, bool(result.stdout), bool(result.stderr)) == (
            status,
            status == 0,
            status != 0,
        )
    assert json.loads(player.ssh('go "Sol --json').stdout)["error"]["code"] == "unclosed_quote"


async def test_our_fault_is_exit_70_with_a_reference_to_the_log(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(status_screen, "funds_of", None)
    async with hosting(tmp_path) as server, server.connect("ada") as ada:
        await ada.run("batch", input="register\ncaptain create --yes\n", check=True)
        alone = await ada.run("status --json")
        error = json.loads(alone.stdout)["error"]
        assert (alone.exit_status, error["code"]) == (70, "internal")
        assert error["reference"] in caplog.text

        batch = await ada.run("batch --json --keep-going", input="status\nstauts\nwho\n")
        answers = map(json.loads, batch.stdout.splitlines())
        assert (batch.exit_status, codes(answers)) == (70, ["internal", "unknown_command", None])


def test_the_next_line_never_answers_a_confirmation(player):
    status, answers = player.batch("go Barnard's Star", "y", "status", options="--keep-going")
    assert (status, codes(answers)) == (2, ["confirm", "no_question", None])
    assert answers[0]["error"]["preview"]["destination"] == "Barnard's Star"
    assert answers[2]["data"]["phase"] == "docked"


def test_a_revision_commits_only_what_was_previewed(player):
    with player.script("batch --json --keep-going") as script:
        status = ask(script, "status")["data"]
        first = ask(script, "provisions buy --preview")
        assert first["preview"] and ask(script, "status")["data"] == status

        line = f"provisions buy --revision {first['revision']}"
        bought = ask(script, line)
        assert bought["data"] == first["data"] and "preview" not in bought
        assert ask(script, line)["error"]["code"] == "stale"


def test_a_resent_batch_pays_once(player):
    lines = "provisions buy --once food", "go Barnard's Star --yes --once out"
    first = player.batch(*lines)
    paid = player.run("journal --all")
    player.server.admin("advance", "1h")
    assert first[0] == 0 and player.batch(*lines) == first
    assert player.run("journal --all") == paid
    assert codes(player.batch("provisions buy 2 --once food")[1]) == ["key_reused"]
    assert Player(player.server).batch("provisions buy 2 --once food")[0] == 0


def test_a_refusal_does_not_use_up_its_key(player):
    status, answers = player.batch(
        "go Barnard's Star --once k", "go Barnard's Star --once k --yes", options="--keep-going"
    )
    assert (status, codes(answers)) == (1, ["confirm", None])


def test_a_refusal_carries_its_shortfall(server):
    lines = "register\ncaptain create --career navy --yes\nassistance buy --yes\n"
    error = json.loads(server.ssh("pauper", "batch --json", lines).stdout.splitlines()[-1])["error"]
    assert error["code"] == "insufficient_funds"
    assert error["shortfall_credits"] == error["needed_credits"] - error["available_credits"] > 0


def test_a_wait_that_times_out_stops_the_batch_and_says_when_to_return(player):
    status, answers = player.batch("go Barnard's Star --yes", "wait docked --timeout 1s", "status")
    assert (status, codes(answers)) == (1, [None, "timeout"])
    assert answers[1]["error"]["ready_at"] == answers[0]["data"]["arrives_at"]


def test_a_wait_holds_the_later_lines_until_its_condition_is_met(player):
    with player.script() as script:
        print("go Barnard's Star --yes\nwait docked --timeout 1h\nstatus", file=script.stdin)
        assert receive(script)["ok"]
        player.server.admin("advance", "20d")
        assert receive(script)["data"]["phase"] == "docked"
        assert receive(script)["data"]["system"] == "Barnard's Star"


def test_following_events_misses_and_repeats_nothing(player):
    player.run("go Barnard's Star --yes")
    player.server.admin("advance", "2d")
    with player.script("events --since 0 --follow --json") as script:
        followed = [receive(script)["data"]]
        player.server.admin("advance", "20d")
        while followed[-1]["code"] != "docked":
            followed.append(receive(script)["data"])
    assert len(followed) >= 3 and followed == player.run("events --since 0")["events"]

    status, answers = player.batch("events --since 1 --follow --where code!=docked --timeout 1s")
    assert [each["data"] for each in answers[:-1]] == followed[1:-1]
    assert (status, codes(answers)[-1]) == (1, "timeout")


def test_a_list_is_filtered_and_exported(player):
    result = player.ssh("systems --where jump_number=2,starport=B --csv")
    rows = list(csv.DictReader(result.stdout.splitlines()))
    assert "Barnard's Star" in [row["name"] for row in rows]
    assert {(row["jump_number"], row["starport"]) for row in rows} == {("2", "B")}
    assert player.ssh("offers --where hops>99").stdout == "No rows match.\n"


def test_an_alias_cannot_change_what_a_script_means(player):
    status, answers = player.batch("alias stat work", "stat")
    assert status == 0 and "phase" in answers[1]["data"]


def test_a_script_runs_beside_its_players_live_shell(player):
    with Terminal(player.server.ssh_command(player.name)) as terminal:
        terminal.asks("> ")
        terminal.type("acc")
        status, answers = player.batch("ship rename Kestrel", "go Barnard's Star --yes", "who")
        assert status == 0 and answers[2]["data"]["players"].count(player.name) == 1
        terminal.sees("to Barnard's Star, day")
        assert terminal.line.endswith("> acc")
        terminal.type("ounts\r")
        terminal.sees("Net worth")
        terminal.asks("Kestrel> ")
