"""Lists of many parts arrive whole, in every form, and a long advance can be stopped."""

import csv
import json
import signal
import subprocess

import pytest

from tests.support.clients import Connection
from tests.support.live import CEPHEUS, PATIENCE, eventually, serving

REPAYMENTS = 450
ENTRIES = 2 + 2 * REPAYMENTS
"""A trader opens with cash and a loan, and each repayment changes both."""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    for server in serving(tmp_path_factory):
        server.enlist("ada")
        assert server.ssh("ada", "batch", "accounts repay 1 --yes\n" * REPAYMENTS).returncode == 0
        yield server


def test_the_whole_journal_is_one_line_of_json_and_a_batch_goes_on_after_it(server):
    lines = server.ssh("ada", "batch --json", "journal --all\nstatus\n").stdout.splitlines()
    journal, status = map(json.loads, lines)
    assert lines[0].startswith('{"ok":true,"time":')
    assert [entry["id"] for entry in journal["data"]["entries"]] == list(range(1, ENTRIES + 1))
    assert (journal["data"]["more"], status["data"]["system"]) == (False, "Sol")


def test_csv_has_one_header_and_every_row(server):
    rows = list(csv.DictReader(server.ssh("ada", "journal --csv").stdout.splitlines()))
    assert [int(row["id"]) for row in rows] == list(range(1, ENTRIES + 1))


def test_text_has_every_row(server):
    assert server.ssh("ada", "journal --all").stdout.count(" -1  ") == 2 * REPAYMENTS


@pytest.mark.parametrize(
    ("tests", "ids"),
    [
        ("id=1", [1]),
        (f"id={ENTRIES}", [ENTRIES]),
        ("id=0", []),
        ("id<=400", list(range(1, 401))),
        ("id>300,id<=750", list(range(301, 751))),
    ],
)
def test_a_filter_reads_every_part(server, tests, ids):
    data = server.run("ada", f"journal --where {tests}")
    assert [entry["id"] for entry in data["entries"]] == ids


def test_the_last_page_of_a_rare_kind_is_found_however_far_back(server):
    data = server.run("ada", "journal --kind opening")
    assert ([entry["id"] for entry in data["entries"]], data["more"]) == ([2], False)


def test_too_many_tests_are_refused(server):
    result = server.ssh("ada", f"journal --json --where {','.join(['id~1'] * 21)}")
    assert (result.returncode, json.loads(result.stdout)["error"]["code"]) == (2, "bad_value")


def test_the_pager_reads_on_only_as_far_as_it_is_asked(server):
    with Connection(server, "ada") as connection:
        terminal = connection.shell()
        terminal.asks("> ")
        terminal.paste("journal --all\r")
        terminal.asks("-- line 23 -- Space: more, q: stop")
        for page in range(2, 12):
            terminal.paste(" ")
            terminal.asks(f"-- line {23 * page} -- Space: more, q: stop")
        terminal.paste("q")
        terminal.asks("> ")


def test_json_at_the_prompt_is_one_line(server):
    command = [*server.ssh_command("ada", "-tt"), "journal --all --json"]
    output = subprocess.run(command, capture_output=True, input=b"", timeout=PATIENCE).stdout
    (line,) = output.splitlines()
    assert len(json.loads(line)["data"]["entries"]) == ENTRIES


def test_following_ends_after_a_count_of_the_events_that_match(server):
    server.enlist("bo")
    for text in ("one", "two", "three"):
        server.admin("notice", text, "--to", "bo")
    result = server.ssh("bo", "events --since 0 --follow --count 2 --where message~t --json")
    heard = [json.loads(line)["data"]["cursor"] for line in result.stdout.splitlines()]
    assert (result.returncode, len(heard)) == (0, 2)
    assert server.ssh("bo", "events --count 2").returncode == 2


def test_ctrl_c_stops_an_advance_where_the_clock_stands(server):
    command = [CEPHEUS, "admin", "--data", server.data, "advance", "5000w", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as advance:
        eventually(lambda: server.admin("parked")[1]["time"])
        advance.send_signal(signal.SIGINT)
        error = json.loads(advance.communicate(timeout=PATIENCE)[0])["error"]
    assert (advance.returncode, error["code"]) == (130, "stopped")
    assert server.admin("advance", "1s")[1]["time"] == error["stopped_at"] + 1
