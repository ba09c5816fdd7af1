"""The main job, end to end, through the OpenSSH client."""

import json

import pytest

from tests.support.live import CEPHEUS, Terminal

DAY = 86_400


def incomes(server):
    entries = server.run("ada", "journal --all")["entries"]
    return [entry for entry in entries if entry["kind"] == "task_income"]


def test_freight_is_paid_only_when_a_carrier_brings_the_remittance(server):
    assert server.run("ada", "register")["fingerprint"].startswith("SHA256:")
    server.run("ada", "captain create --career trader --yes")
    home = server.run("ada", "status")
    assert (home["system"], home["phase"]) == ("Sol", "docked")
    best = server.run("ada", "work")["options"][0]
    assert best["net_credits"] > 0

    unconfirmed = server.ssh("ada", "take 1 --json")
    assert unconfirmed.returncode == 1
    error = json.loads(unconfirmed.stdout)["error"]
    assert (error["code"], error["preview"]["destination"]) == ("confirm", best["destination"])
    voyage = server.run("ada", f"take 1 --yes --revision {error['revision']}")
    cash = home["cash_credits"] - sum(c["amount_credits"] for c in voyage["charges_now"])
    assert server.run("ada", "status")["cash_credits"] == cash

    server.admin("advance", "5d")
    assert server.run("ada", "status")["phase"] == "jump"
    server.admin("advance", "10d")
    away = server.run("ada", "status")
    assert (away["system"], away["phase"]) == (best["destination"], "docked")
    (bag,) = (e for e in server.run("ada", "journal --all")["entries"] if e["kind"] == "mail")
    cash += bag["amount_credits"]
    assert (away["cash_credits"], away["pending_credits"]) == (cash, best["payment_credits"])

    # The filing rides one carrier for a week, and the remittance another.
    delivered = server.run("ada", "tasks")["tasks"][0]["delivered_at"]
    assert away["pending_at"] >= delivered + 14 * DAY
    server.admin("advance", f"{away['pending_at'] - 15 * DAY - 1}s")
    assert incomes(server) == []
    server.admin("advance", "1s")
    assert sum(entry["amount_credits"] for entry in incomes(server)) == best["payment_credits"]
    assert server.run("ada", "status")["cash_credits"] == cash + best["payment_credits"]
    assert server.admin("audit")[0] == 0


@pytest.mark.parametrize("columns", [80, 40])
def test_the_voyage_can_be_typed_at_the_shell(server, columns):
    with Terminal(server.ssh_command("ada"), columns, 50) as terminal:
        terminal.sees("Next: register")
        terminal.enter("reg\t", "ada> ")
        terminal.enter("captain create", "[trader] ")
        terminal.type("\r")
        terminal.asks("[yours] ")
        terminal.type("Ada Quill\r")
        terminal.asks("[any] ")
        terminal.type("Kestrel\r")
        terminal.asks("[y/N] ")
        terminal.type("y\r")
        terminal.asks("Kestrel> ")

        terminal.type("system barn\t")
        terminal.asks("system Barnard's Star ")
        terminal.type("\x03")
        terminal.enter("work")
        terminal.sees("Next: take 1")
        terminal.enter("take 1", "[y/N] ")
        terminal.type("y\r")
        terminal.sees("Under way for")

        terminal.type("\x0csta")
        server.admin("advance", "15d")
        terminal.sees("will come by mail")
        assert terminal.line == "Kestrel> sta"
        terminal.type("tus\r")
        terminal.sees("in the mail, due about")
        assert incomes(server) == []

        terminal.type("\x0cwait\r")
        terminal.sees("Ctrl-C stops")
        server.admin("advance", "30d")
        terminal.sees("by signed remittance from Sol")
        terminal.asks("Kestrel> ")
        terminal.enter("journal")
        terminal.sees("income")
        terminal.type("\x04")
        terminal.until(lambda: terminal.process.poll() == 0)

    with Terminal(server.ssh_command("ada"), columns) as terminal:
        terminal.asks("Kestrel> ")
        terminal.type("\x1b[A")
        terminal.asks("Kestrel> journal")


def test_practice_skips_ahead_to_the_pay():
    with Terminal([CEPHEUS, "play", "--seed", "1"]) as terminal:
        terminal.sees("This is practice")
        terminal.paste("captain create --yes\rwork\rtake 1 --yes\rwait paid\r")
        terminal.sees("by signed remittance from Sol")
        terminal.paste("exit\r")
        terminal.until(lambda: terminal.process.poll() == 0)
